"""What an explorer and a comparison both have on screen."""

import time
from collections.abc import Callable, Iterator
from typing import Any

import ipywidgets as widgets

from svm_widgets.widgets.controller import Controller
from svm_widgets.widgets.controls.bar import ControlBar
from svm_widgets.widgets.controls.code_box import CodeBox
from svm_widgets.widgets.controls.point_tools import PointTools
from svm_widgets.widgets.controls.transport import Transport
from svm_widgets.widgets.model_display import ModelDisplay
from svm_widgets.widgets.notes import Notes
from svm_widgets.widgets.panels import panel_class
from svm_widgets.widgets.panels.base import View
from svm_widgets.widgets.panels.data import DataPanel
from svm_widgets.widgets.recipe import to_code
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.browser import Viewport
from svm_widgets.widgets.toolkit.courier import Courier
from svm_widgets.widgets.toolkit.inputs import Kit, set_class, show_if

# Nobody reads text that changes more often than this in a second.
READING_RATE = 10


class Dashboard:
    """All the widgets inside an explorer. It holds no state worth keeping, so it can be freed.

    From top to bottom: the bar, the views, the words and the transport, which together fit the
    window, and then what does not fit. A subclass fills `main`, `words` and `below` in `arrange`.
    """

    def __init__(self, controller: Controller, on_draw: Callable[[], None]) -> None:
        self.controller, self.session, self._on_draw = controller, controller.session, on_draw
        self.kit = kit = Kit(controller.dispatcher)
        self.displays = [ModelDisplay(controller, kit) for _ in self.session.settings]
        self.tools = PointTools(controller, kit)
        self.transport = Transport(controller, kit)
        self.code = CodeBox(controller, kit, lambda: to_code(controller, self.panels()))
        self.notes = Notes(controller, kit)
        self.bar = ControlBar(
            controller, kit, [*self.transport.extras, *self.tools.extras, *self.code.extras]
        )
        self.main = kit.row([], "svmw-main")
        self.words = kit.row([], "svmw-words")
        self.below = kit.row([], "svmw-below")
        # The browser builds anew all that follows a changed child, which would take the focus
        # and any drag from a control. So the rows are always there, and hidden when empty.
        rows = [self.bar.widget, self.tools.form_row, self.main, self.words, self.transport.widget]
        self.stage = kit.column(rows, "svmw-stage")
        self.courier = Courier(layout=kit.layout, _dom_classes=["svmw-hidden"])
        parts = [
            Viewport(layout=kit.layout),
            self.stage,
            self.below,
            self.code.widget,
            self.courier,
        ]
        self.children = (theme.style_sheet(), *parts)
        self._written_at = 0.0

    def arrange(self) -> None:
        """Put the views in their places."""
        raise NotImplementedError

    def columns_to_keep(self) -> list[list[View]]:
        """The panels on screen, as the columns of a saved picture."""
        raise NotImplementedError

    def panel(self, view: Any, model: int = 0) -> View:
        """One model's panel of a view, which is built when it is first asked for."""
        own = {panel_class(each).name: each for each in self.session.display.views}
        panels, kind = self.displays[model].panels, panel_class(own.get(view, view))
        if kind not in panels:
            panel = panels[kind] = kind(self.controller)
            if isinstance(panel, DataPanel):
                self.tools.attach(panel)
        return panels[kind]

    def panels(self) -> list[list[View]]:
        """Each model's panels that are on screen."""
        return [display.showing for display in self.displays]

    def draw(self) -> None:
        """Bring everything up to date."""
        self.arrange()
        # The charts go first: they are what the hand is waiting for.
        self.draw_step()
        self.transport.draw()
        self.bar.draw()
        self.tools.draw()
        self.draw_notes()
        self.code.draw()
        show_if(self.below, self.below.children)

    def draw_step(self) -> None:
        """Bring up to date all that depends on the step."""
        player = self.controller.player
        fleeting = player.playing and player.rate() > READING_RATE
        with self.courier.frame(player.playing or self._is_dragged()):
            self.draw_charts(fleeting)
            if not fleeting or time.monotonic() - self._written_at >= 1 / READING_RATE:
                self._written_at = time.monotonic()
                for display in self.displays:
                    display.write(self.session.remark if display is self.displays[0] else None)
                self.transport.draw_position()
        self._on_draw()

    def _is_dragged(self) -> bool:
        panels = (panel for display in self.displays for panel in display.panels.values())
        return any(isinstance(each, DataPanel) and each.gestures.is_dragging for each in panels)

    def draw_charts(self, fleeting: bool) -> None:
        for display, experiment in zip(self.displays, self.session.experiments, strict=True):
            display.draw(self.session.scene(experiment, fleeting))

    def draw_notes(self) -> None:
        self.notes.draw(
            [name for shown in self.panels() for panel in shown for name in panel.tuned]
        )
        has_error = any(each.trace is None for each in self.session.experiments)
        show_if(self.words, self.session.display.caption or has_error)
        set_class(self.stage, "svmw-stepping", self.session.is_stepping)

    def draw_progress(self) -> None:
        self.transport.draw()

    def draw_words(self) -> None:
        self.highlight()
        self.draw_notes()
        self.code.draw()
        self._on_draw()

    def highlight(self) -> None:
        for display in self.displays:
            display.highlight()
        self.tools.draw_form()

    def alarm(self, words: str) -> None:
        self.displays[0].say(words, alarm=True)
        show_if(self.words, True)

    def all_widgets(self) -> list[widgets.Widget]:
        """Every widget, on screen or not."""
        return list(_widgets_under(self, {id(self.controller)}))

    def close(self) -> None:
        """Close every widget; closing a container leaves its parts alive in kernel and browser."""
        self.notes.stop()
        self.tools.detach()
        for display in self.displays:
            display.hide_all_but([])
        for widget in self.all_widgets():
            widget.close()


def _widgets_under(value: Any, seen: set[int]) -> Iterator[widgets.Widget]:
    """Every widget that `value` holds, on screen or not, each before its own parts."""
    if id(value) in seen:
        return
    is_ours = isinstance(value, View) or type(value).__module__.startswith(__package__)
    if isinstance(value, widgets.Widget):
        parts = [getattr(value, key) for key in value.keys]
    elif isinstance(value, dict):
        parts = list(value.values())
    elif isinstance(value, list | tuple):
        parts = list(value)
    elif is_ours and hasattr(value, "__dict__"):
        parts = list(vars(value).values())
    else:
        return
    seen.add(id(value))
    if isinstance(value, widgets.Widget):
        yield value
    for part in parts:
        yield from _widgets_under(part, seen)
