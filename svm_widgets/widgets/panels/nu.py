"""The shares of margin errors and of support vectors, on either side of ν."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from svm_widgets.traces.notation import number
from svm_widgets.viewdata.nu import FeasibleRange, shares
from svm_widgets.widgets.panels.base import View
from svm_widgets.widgets.panels.point_chart import NOTE_MARGIN, outlines, write
from svm_widgets.widgets.toolkit import theme

if TYPE_CHECKING:
    from svm_widgets.session.scene import Scene
    from svm_widgets.variants import Variant

_ROWS = np.array([0.85, 0.6, 0.35])
_HALF_BAR = 0.085
_RANGE_ROW = 0.1


class NuPanel(View):
    name = "nu"
    title = "What ν bounds"

    @classmethod
    def applies(cls, variant: Variant) -> bool:
        return "nu" in variant.parameters

    def build(self) -> None:
        scales = theme.scales()
        self.feasible_range = FeasibleRange()
        self.bars = theme.area(scales, theme.MUTED, 0.55)
        self.feasible = theme.line(scales, theme.CHECK, stroke_width=6)
        self.nu = theme.line(scales, stroke_width=3)
        self.nu_label = theme.text(scales, align="middle", y_offset=-12, font_weight="bold")
        self.names = theme.text(scales, align="end", x_offset=-8)
        self.numbers = theme.text(scales, x_offset=8)
        self.axis = theme.axis(scales["x"], grid_lines="solid")
        marks = [self.bars, self.feasible, self.nu, self.nu_label, self.names, self.numbers]
        self.show(theme.figure(marks, [self.axis], top=NOTE_MARGIN, left=128, right=102))

    def draw(self, scene: Scene) -> None:
        frame = scene.current
        found = shares(frame, scene.notation)
        values = (found.errors, found.bounded, found.support)
        outside = "margin errors" if frame.variant.task == "classification" else "outside"
        low, high = self.feasible_range.of(frame.trace)
        rows = [*_ROWS, _RANGE_ROW]

        bars = [
            ((0, v), (y - _HALF_BAR, y + _HALF_BAR)) for v, y in zip(values, _ROWS, strict=True)
        ]
        outlines(self.bars, bars)
        theme.put(self.feasible, x=np.array([low or 0.0, high]), y=np.full(2, _RANGE_ROW))
        theme.put(self.nu, x=np.full(2, found.nu), y=np.array([0.0, 1.0]))
        write(self.nu_label, [(found.nu, 1.0, f"ν = {number(found.nu)}")])
        names = (outside, "at the cap", "support vectors", "feasible ν")
        write(self.names, [(0.0, y, name) for y, name in zip(rows, names, strict=True)])
        extent = f"up to {high:.2f}" if low is None else f"{low:.2f} to {high:.2f}"
        texts = [*(f"{value:.3f}" for value in values), extent]
        write(self.numbers, [(1.0, y, text) for y, text in zip(rows, texts, strict=True)])
        theme.set_axis(self.axis, 0, 1, f"share of the points: {found.statement}", ticks=6)
        self.headline = found.equivalent
