"""Each multiplier against its point's position, with the curve that the optimum puts them on."""

import numpy as np

from svm_widgets.session.scene import Scene
from svm_widgets.traces.notation import number
from svm_widgets.traces.optimality import Optimality
from svm_widgets.viewdata.kkt import height_label, heights, staircase, staircase_limits
from svm_widgets.viewdata.outlines import segments
from svm_widgets.widgets.panels.point_chart import PointChart
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.chart import set_labels, set_points


class KKTPanel(PointChart):
    name = "kkt"
    title = "Optimality (KKT)"

    def build(self) -> None:
        super().build()
        self.staircase = theme.line(self.scales)
        self.misses = theme.line(self.scales, theme.MUTED, line_style="dotted")
        self.assemble_chart([self.staircase, self.misses])

    def draw(self, scene: Scene) -> None:
        frame, notation = scene.current, scene.notation
        self.hold_limits(scene, lambda last: staircase_limits(last, Optimality.of(last, notation)))
        self.state = state = Optimality.of(frame, notation)
        self.rows, y = frame.trace.rows, heights(frame, state)
        self.lay_out(state.axis, height_label(frame, notation), [("━ optimal", theme.INK)])

        drawn = self.place(scene, state.position, y)
        curve = staircase(frame, notation, state, *self.limits, self.chart.plot_size)
        theme.put(self.staircase, x=curve.x, y=curve.y)
        set_labels(self.labels, curve.labels if self.chart.plot_size[0] > 130 else [])
        off = drawn[state.violates[drawn]]
        x = np.clip(state.position[off], *self.limits[0])
        set_points(self.misses, segments(x, y[off], state.target[off], y[off]))
        count, worst = int(state.violates.sum()), number(state.violation.max(), 2)
        self.headline = (
            f"{count:,} off the line, by up to {worst}" if count else "All are on the line"
        )

    def describe(self, elements: np.ndarray) -> str:
        point, state = elements[0], self.state
        verdict = f"off by {number(state.violation[point], 2)}" if state.violates[point] else "met"
        return f"Point {self.rows[point]} at {number(state.position[point])}: {verdict}"
