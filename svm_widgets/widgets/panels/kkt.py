"""Each multiplier against its point's position, with the curve that the optimum puts them on."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from svm_widgets.traces.notation import number
from svm_widgets.traces.optimality import standing
from svm_widgets.viewdata.kkt import height_label, heights, staircase, staircase_limits
from svm_widgets.widgets.panels.point_chart import PointChart, write
from svm_widgets.widgets.toolkit import theme

if TYPE_CHECKING:
    from svm_widgets.session.scene import Scene


class KKTPanel(PointChart):
    name = "kkt"
    title = "Optimality (KKT)"

    def build(self) -> None:
        super().build()
        self.staircase = theme.line(self.scales)
        self.misses = theme.line(self.scales, theme.MUTED, line_style="dotted")
        self.show(self.make_figure(self.staircase, self.misses))

    def draw(self, scene: Scene) -> None:
        frame, notation = scene.current, scene.notation
        self.hold_limits(scene, lambda last: staircase_limits(last, standing(last, notation)))
        self.state = state = standing(frame, notation)
        self.rows, self.heights = frame.trace.rows, heights(frame, state)
        self.name_axes(state.axis, height_label(frame, notation))

        curve = staircase(frame, notation, state, *self.limits)
        theme.put(self.staircase, x=curve.x, y=curve.y)
        write(self.labels, curve.labels)
        edge = state.edges[0]
        is_named = edge.name not in ("", "1")
        note = "At the optimum all lie on the line"
        if is_named:
            value = f"{edge.name} = {number(edge.position)}"
            is_in_sight = self.limits[0][0] < edge.position < self.limits[0][1]
            note = (
                f"{note}; {value}" if is_in_sight else f"The line turns off the chart, at {value}"
            )
        drawn = self.place(scene, state.position, self.heights, note)

        off = drawn[state.violates[drawn]]
        x, y = np.clip(state.position[off], *self.limits[0]), self.heights[off]
        theme.put(self.misses, **theme.segments(x, y, state.target[off], y))
        count = int(state.violates.sum())
        self.headline = (
            f"{count:,} off the line, by up to {number(state.violation.max(), 2)}"
            if count
            else "Every point meets its condition"
        )

    def describe(self, elements: np.ndarray) -> str:
        point, state = elements[0], self.state
        verdict = f"off by {number(state.violation[point], 2)}" if state.violates[point] else "met"
        return (
            f"Point {self.rows[point]} at {number(state.position[point])}: "
            f"{self.y_axis.label} = {number(self.heights[point])}, condition {verdict}"
        )
