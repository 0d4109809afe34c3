"""The value of b, ρ, ε or R² that each point implies or allows."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from svm_widgets.traces.notation import number
from svm_widgets.viewdata.offset import demand_limits, demands
from svm_widgets.widgets.panels.point_chart import PointChart, outlines, write
from svm_widgets.widgets.toolkit import theme

if TYPE_CHECKING:
    from svm_widgets.session.scene import Scene

_KEY = "A tail shows what a point allows; one with none fixes it"


class OffsetPanel(PointChart):
    name = "offset"
    title = "Offset (b, ρ, ε)"

    def build(self) -> None:
        super().build()
        self.bands = theme.area(self.scales, theme.MUTED, 0.22)
        self.tails = theme.line(self.scales, theme.MUTED)
        self.values = theme.line(self.scales)
        self.value_labels = theme.text(self.scales, x_offset=6)
        self.x_axis.visible = False
        self.labels.y_offset = 14
        self.show(
            self.make_figure(
                self.bands, self.tails, self.values, front=[self.value_labels], bottom=26, right=56
            )
        )

    def draw(self, scene: Scene) -> None:
        frame, notation = scene.current, scene.notation
        self.hold_limits(scene, lambda last: demand_limits(demands(last, notation)))
        self.state = state = demands(frame, notation)
        self.rows = frame.trace.rows[frame.trace.dual.point[state.variables]]
        low, high = self.limits[1]
        self.name_axes("", "implied " + ("value" if len(state.bands) > 1 else state.bands[0].name))
        self.place(scene, state.column, state.implied, state.note or _KEY, state.variables)
        write(self.labels, [(x, low, name) for x, name in state.groups])

        loose = state.at_least != state.at_most
        x, y = state.column[loose], np.clip(state.implied[loose], low, high)
        reach = np.where(state.at_least[loose], 0.1, -0.1) * (high - low)
        theme.put(self.tails, **theme.segments(x, y, x, y + reach))

        spans = [np.clip([band.floor, band.ceiling], low, high) for band in state.bands]
        outlines(self.bands, zip((band.columns for band in state.bands), spans, strict=True))
        values = np.clip([band.value for band in state.bands], low, high)
        starts = [band.columns[0] for band in state.bands]
        right = self.limits[0][1]
        theme.put(self.values, **theme.segments(starts, values, right, values))
        # Two names that would overlap are pushed apart.
        heights = values
        if len(values) == 2 and np.ptp(values) < (room := 0.12 * (high - low)):
            heights = values.mean() + room * (np.argsort(values) - 0.5)
        write(
            self.value_labels,
            [(right, y, band.name) for y, band in zip(heights, state.bands, strict=True)],
        )
        self.headline = state.summary

    def describe(self, elements: np.ndarray) -> str:
        state, needs = self.state, []
        for element in elements:
            band = next(band for band in state.bands if element < band.columns[1])
            relation = "≤≥="[int(state.at_least[element]) * (1 + int(state.at_most[element]))]
            needs.append(f"{band.name} {relation} {number(state.implied[element])}")
        return f"Point {self.rows[elements[0]]} needs {' and '.join(needs)}"
