"""A place for one view, under its title or a chooser."""

import time
from collections.abc import Callable, Sequence

import ipywidgets as widgets

from svm_widgets.session.experiment import Experiment
from svm_widgets.session.scene import Scene
from svm_widgets.traces.notation import Notation
from svm_widgets.variants import VARIANTS
from svm_widgets.widgets.panels import panel_class
from svm_widgets.widgets.panels.base import Panel
from svm_widgets.widgets.toolkit.inputs import Kit, set_class, write


class Slot:
    def __init__(self, kit: Kit, choose: Callable[[str], None] | None = None) -> None:
        """With no `choose`, the slot has no heading."""
        self.panel: Panel | None = None
        self.body = kit.row([], "svmw-body")
        self.chooser = self.headline = None
        children = [self.body]
        if choose is not None:
            self.chooser = kit.input(widgets.Dropdown, choose, "svmw-chooser", tooltip="View")
            self.headline = kit.text("svmw-headline")
            children.insert(0, kit.row([self.chooser.widget, self.headline], "svmw-row"))
        self.widget = kit.column(children, "svmw-slot")
        self.is_showing = False
        self._lit: int | None = None
        self._drawn_at = 0.0
        self._excuse = ""

    def show(self, panel: Panel, choices: Sequence[str] = ()) -> None:
        if panel is not self.panel:
            # Whatever it had lit when it was last on screen may still be lit.
            self.panel, self.is_showing, self._lit = panel, False, -1
            self.body.children = (panel.widget,)
        if self.chooser is not None:
            options = tuple((panel_class(name).title, name) for name in choices)
            self.chooser.show(panel.name, options=options)

    def draw(
        self, scene: Scene | None, playing: bool, experiment: Experiment, notation: Notation
    ) -> None:
        """With no scene the view is hidden, so that a stale fit is not taken for the answer."""
        panel = self.panel
        if panel is None:
            return
        if playing and panel.refresh_limit and self.is_showing:
            if time.monotonic() - self._drawn_at < 1 / panel.refresh_limit:
                return
            self._drawn_at = time.monotonic()
        applies = panel.applies(VARIANTS[experiment.settings.variant])
        self.is_showing = False
        try:
            if scene is not None and applies:
                panel.draw(scene)
                self.is_showing = True
            elif applies and not panel.needs_fit:
                panel.draw_unsolved(experiment, notation)
                self.is_showing = True
        finally:
            set_class(self.body, "svmw-blank", not self.is_showing)
        self._excuse = (
            "Not part of this variant"
            if not applies
            else "Solving…"
            if experiment.is_pending
            else "No fit to show"
        )

    def write_headline(self) -> None:
        if self.headline is not None and self.panel is not None:
            write(self.headline, self.panel.headline if self.is_showing else self._excuse)

    def highlight(self, point: int | None) -> None:
        if self.panel is not None and self.is_showing and (point, self._lit) != (None, None):
            self.panel.highlight(point)
            self._lit = point
