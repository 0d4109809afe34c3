"""A place on screen for one view, under its title or a chooser."""

import time
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any

import ipywidgets as widgets

from svm_widgets.session.scene import Scene, Setup
from svm_widgets.variants import VARIANTS
from svm_widgets.widgets.controller import Controller
from svm_widgets.widgets.panels import GROUPS, panel_class
from svm_widgets.widgets.panels.base import View
from svm_widgets.widgets.toolkit.browser import HEADING, SizeSensor
from svm_widgets.widgets.toolkit.inputs import Kit, set_class, write
from svm_widgets.widgets.toolkit.theme import put


class Slot:
    def __init__(
        self,
        controller: Controller,
        kit: Kit,
        *classes: str,
        choose: Callable[[Any], None] | None = None,
        has_heading: bool = True,
    ) -> None:
        """With `choose`, the title is a menu of views."""
        self.controller = controller
        self.view: Any = None
        """The entry of the `views` setting that `panel` was made from."""
        self.panel: View | None = None
        self.is_showing = False
        self.chooser = choose and kit.input(
            widgets.Dropdown, choose, "svmw-chooser", tooltip="View"
        )
        self.title = self.chooser.widget if self.chooser else kit.text("svmw-title")
        self.headline = kit.text("svmw-headline")
        self.heading = kit.row([self.title, self.headline], "svmw-slot-heading")
        self.enlarge = kit.button("Enlarge", self._toggle_enlarged, "svmw-icon", "svmw-enlarge")
        self.sensor = SizeSensor(layout=kit.layout)
        self.sensor.observe(lambda _: controller.post(controller.change, key=SizeSensor), "size")
        self.body = kit.row([], "svmw-body")
        parts = [self.heading] if has_heading else []
        parts += [kit.row([self.sensor, self.body], "svmw-measured"), self.enlarge]
        self.widget = kit.column(parts, "svmw-slot", *classes)
        self._lit: int | None = None
        self._drawn_at = 0.0
        self._excuse = ""

    def show(self, view: Any, panel: View, choices: Sequence[Any] = ()) -> None:
        if panel is not self.panel:
            # Whatever it had lit when it was last on screen may still be lit.
            self.view, self.panel, self.is_showing, self._lit = view, panel, False, -1
            self.body.children = (panel.widget,)
        if self.chooser is None:
            write(self.title, panel.title)
        else:
            self.chooser.show(view, options=tuple(_menu(choices)))
        display = self.controller.session.display
        is_enlarged = display.enlarged == view
        put(self.enlarge, tooltip="Show all views" if is_enlarged else "Enlarge")
        set_class(self.enlarge, "svmw-on", is_enlarged)
        set_class(self.enlarge, "svmw-hidden", len(display.views) == 1)

    def draw(self, setup: Setup) -> None:
        """With no fit the view is hidden, so that a stale one is not taken for the answer."""
        panel, controller = self.panel, self.controller
        if panel is None:
            return
        if controller.player.playing and panel.refresh_limit and self.is_showing:
            if time.monotonic() - self._drawn_at < 1 / panel.refresh_limit:
                return
            self._drawn_at = time.monotonic()
        panel.size = self.sensor.size or panel.size
        applies = panel.applies(VARIANTS[setup.experiment.settings.variant])
        self.is_showing = False
        try:
            if applies and isinstance(setup, Scene):
                panel.draw(setup)
                self.is_showing = True
            elif applies and not panel.needs_fit:
                panel.draw_unsolved(setup)
                self.is_showing = True
        finally:
            set_class(self.body, "svmw-blank", not self.is_showing)
        self._excuse = "Solving…" if setup.experiment.is_pending else "No fit to show"
        if not applies:
            self._excuse = "Not part of this variant"

    def write_headline(self) -> None:
        if self.panel is not None:
            words = self.panel.headline if self.is_showing else self._excuse
            write(self.headline, words.replace(" = ", "\xa0=\xa0"))

    def highlight(self, point: int | None) -> None:
        if self.panel is not None and self.is_showing and (point, self._lit) != (None, None):
            self.panel.highlight(point)
            self._lit = point

    def _toggle_enlarged(self) -> None:
        is_enlarged = self.controller.session.display.enlarged == self.view
        self.controller.update(enlarged=None if is_enlarged else self.view)


def _menu(views: Sequence[Any]) -> Iterator[tuple[str, Any]]:
    """The (label, value) of each view, under the heading of its group."""
    headings = {view: heading for heading, group in GROUPS.items() for view in group}
    for heading, group in groupby(views, lambda view: headings.get(view, "Your own")):
        yield f"{HEADING} {heading} {HEADING}", heading
        yield from ((panel_class(view).title, view) for view in group)
