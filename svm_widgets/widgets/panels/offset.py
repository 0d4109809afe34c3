"""The value of b, ρ, ε or R² that each point implies or allows."""

import numpy as np

from svm_widgets.session.scene import Scene
from svm_widgets.traces.notation import number
from svm_widgets.viewdata.offset import demand_limits, demands
from svm_widgets.viewdata.outlines import boxes, segments
from svm_widgets.widgets.panels.point_chart import PointChart
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.chart import LINE, AxisSpec, set_labels, set_points, text_width


class OffsetPanel(PointChart):
    name = "offset"
    title = "Offset (b, ρ, ε)"

    def build(self) -> None:
        super().build()
        self.bands = theme.area(self.scales, theme.MUTED, 0.22)
        self.tails = theme.line(self.scales, theme.MUTED, stroke_width=1)
        self.values = theme.line(self.scales)
        theme.put(self.labels, align="start", x_offset=6)
        self.assemble_chart([self.bands, self.tails, self.values])

    def draw(self, scene: Scene) -> None:
        frame, notation = scene.current, scene.notation
        self.hold_limits(scene, lambda last: demand_limits(demands(last, notation)))
        self.state = state = demands(frame, notation)
        self.rows = frame.trace.rows[frame.trace.dual.point[state.variables]]
        (_, right), (low, high) = self.limits
        names = [band.name for band in state.bands]
        if self.is_new("axes", frame.trace, notation):
            x = AxisSpec(self.limits[0], ticks=dict(state.groups))
            y = AxisSpec((low, high), "implied " + ("value" if len(names) > 1 else names[0]))
            note = [("A tail: the side that it allows", theme.MUTED), (state.note, theme.MUTED)]
            room = 10 + int(max(map(text_width, names)))
            self.chart.lay_out(self.arrange(self.chart), x, y, note, right=room)
        self.place(scene, state.column, state.implied, state.variables)

        loose = state.at_least != state.at_most
        x_tails, y_tails = state.column[loose], np.clip(state.implied[loose], low, high)
        reach = np.where(state.at_least[loose], 0.1, -0.1) * (high - low)
        set_points(self.tails, segments(x_tails, y_tails, x_tails, y_tails + reach))

        starts, ends = np.transpose([band.columns for band in state.bands])
        spans = np.clip([(band.floor, band.ceiling) for band in state.bands], low, high)
        set_points(self.bands, boxes(starts, ends, *spans.T))
        values = np.clip([band.value for band in state.bands], low, high)
        set_points(self.values, segments(starts, values, right, values))
        # Two names that would overlap are pushed apart.
        line = (high - low) * LINE / self.chart.plot_size[1]
        if len(values) == 2 and np.ptp(values) < line:
            values = values.mean() + line * (np.argsort(values) - 0.5)
        set_labels(self.labels, [(right, y, name) for y, name in zip(values, names, strict=True)])
        self.headline = state.summary

    def describe(self, elements: np.ndarray) -> str:
        state, needs = self.state, []
        for element in elements:
            band = next(band for band in state.bands if element < band.columns[1])
            relation = "≤≥="[int(state.at_least[element]) * (1 + int(state.at_most[element]))]
            needs.append(f"{band.name} {relation} {number(state.implied[element])}")
        return f"Point {self.rows[elements[0]]} needs {', '.join(needs)}"
