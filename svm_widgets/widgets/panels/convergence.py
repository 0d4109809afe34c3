"""The primal and the dual closing in on each other, and the gap between them."""

import numpy as np

from svm_widgets.session.scene import Scene
from svm_widgets.traces.notation import number
from svm_widgets.viewdata.convergence import Convergence
from svm_widgets.widgets.panels.base import View
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.gap_chart import GapChart
from svm_widgets.widgets.toolkit.theme import put


class ConvergencePanel(View):
    name = "convergence"
    title = "Convergence"

    def build(self) -> None:
        self._drawn: tuple[object, object] = (None, None)
        self.gap = GapChart()
        scales = {"x": self.gap.steps, "y": theme.scale()}
        self.objectives = theme.line(scales, colors=[theme.CHECK, theme.INK], stroke_width=2.5)
        self.names = theme.text(
            {"x": self.gap.cursor.scales["y"], "y": self.gap.cursor.scales["y"]},
            colors=[theme.CHECK, theme.INK],
            text=["primal", "dual"],
            x=[0.76, 0.76],
            y=[0.92, 0.1],
            align="end",
        )
        self.axis = theme.axis(scales["y"], "objective", "left", label_offset="56px")
        # The cursor and the step axis are in both figures, so one message moves both.
        marks = [self.objectives, self.names, self.gap.cursor]
        self.show(theme.figure(marks, [self.gap.step_axis, self.axis], left=72), self.gap.figure)

    def draw(self, scene: Scene) -> None:
        frame, notation = scene.current, scene.notation
        if self._drawn[0] is not frame.trace or self._drawn[1] is not notation:
            self._drawn = (frame.trace, notation)
            progress = Convergence.of(frame.trace, notation)
            low, high = progress.limits
            theme.set_axis(self.axis, low, high, "objective", ticks=5)
            # A browser gives up on a path with huge coordinates.
            primal = np.minimum(progress.primal, [np.inf, high + 20 * (high - low)])
            put(self.objectives, **theme.paths(primal, progress.dual))
            self.gap.draw([progress.gap], len(frame.trace) - 1)
        self.gap.draw_cursor(frame.step)
        unit = notation.units(frame).objective
        self.headline = (
            f"gap {number(unit * frame.gap, 2)} = primal {number(unit * frame.primal_objective)} − "
            f"dual {number(unit * frame.dual_objective)}"
        )
