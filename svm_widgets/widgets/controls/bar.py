"""The few controls that are always on show, and the panel behind More that holds the rest."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import ipywidgets as widgets

from svm_widgets.widgets.controls.control import BAR, GROUPS, Control, Extra, Slider
from svm_widgets.widgets.controls.settings import CONTROLS, applicable
from svm_widgets.widgets.toolkit.inputs import Input, Kit, set_class, show_if, write
from svm_widgets.widgets.toolkit.theme import put

if TYPE_CHECKING:
    from svm_widgets.widgets.controller import Controller


class ControlBar:
    """A control is built when it is first shown."""

    def __init__(self, controller: Controller, kit: Kit, extras: Sequence[Extra]) -> None:
        self.controller, self.kit, self.extras = controller, kit, extras
        self.inputs: dict[str, Input] = {}
        self.more = kit.input(
            widgets.ToggleButton, self._open, "svmw-more-button", description="More"
        )
        # The browser acts on this one itself: only a click may ask for the full screen.
        full_screen = kit.make(
            widgets.Button, "svmw-icon", "svmw-full-screen", tooltip="Full screen"
        )
        # The sliders move to a second line together, where they get long tracks.
        self.menus, self.sliders = kit.row([], "svmw-menus"), kit.row([], "svmw-sliders")
        self.shown = kit.row([self.menus, self.sliders], "svmw-shown")
        self.panel = kit.row([], "svmw-more", "svmw-hidden")
        buttons = kit.row([self.more.widget, full_screen], "svmw-corner")
        self.widget = kit.row([self.shown, buttons, self.panel], "svmw-bar")
        self._groups: dict[str, widgets.VBox] = {}
        self._is_open = False

    def draw(self) -> None:
        session = self.controller.session
        named, places = session.display.controls, {}
        for name in applicable(session):
            is_named = named is not None and CONTROLS[name].goes_by(name) & set(named)
            places[name] = BAR if is_named else CONTROLS[name].place(session)
        in_bar = tuple(self._draw_one(name, BAR) for name in places if places[name] == BAR)
        sliders = tuple(each for each in in_bar if isinstance(each, Slider.kind))
        put(self.menus, children=tuple(each for each in in_bar if each not in sliders))
        put(self.sliders, children=sliders)
        show_if(self.widget, in_bar or session.display.shows_transport)
        set_class(self.widget, "svmw-bare", not in_bar)
        if self._is_open:
            groups = [self._draw_group(title, places) for title in GROUPS]
            put(self.panel, children=tuple(group for group in groups if len(group.children) > 1))
        show_if(self.panel, self._is_open)

    def _draw_group(self, title: str, places: dict[str, str]) -> widgets.VBox:
        if title not in self._groups:
            self._groups[title] = self.kit.column([self.kit.text("svmw-title")], "svmw-group")
        group = self._groups[title]
        write(group.children[0], title)
        own = [self._draw_one(name, title) for name in places if places[name] == title]
        extras = [extra.widget for extra in self.extras if extra.group == title and extra.applies()]
        put(group, children=(group.children[0], *own, *extras))
        return group

    def _draw_one(self, name: str, place: str) -> widgets.Widget:
        control: Control = CONTROLS[name]
        if name not in self.inputs:
            self.inputs[name] = control.build(name, self.controller, self.kit)
        control.draw(name, self.inputs[name], self.controller.session, is_labelled=place != BAR)
        return self.inputs[name].widget

    def _open(self, is_open: bool) -> None:
        self._is_open = is_open
        self.draw()
