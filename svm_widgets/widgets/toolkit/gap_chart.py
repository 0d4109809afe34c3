"""The duality gap of one or more solves on a log scale, with a cursor at the current step."""

import math
from collections.abc import Sequence

import bqplot as bq

from svm_widgets.arrays import Floats
from svm_widgets.viewdata.convergence import decades
from svm_widgets.viewdata.duals import round_up
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.theme import put

STROKES = [
    (theme.INK, "solid", "━"),
    (theme.CHECK, "dashed", "╍"),
    (theme.MUTED, "dotted", "┉"),
    (theme.SELECTED, "dash_dotted", "╸╺"),
]


class GapChart:
    def __init__(self, count: int = 1, **margin: int) -> None:
        unit = theme.scales()
        self.steps = unit["x"]
        scales = {"x": self.steps, "y": bq.LogScale(min=0.1, max=1.0, allow_padding=False)}
        self.curves = [
            theme.line(scales, color, line_style=style, stroke_width=2.5)
            for color, style, _ in STROKES[:count]
        ]
        self.cursor = theme.line(unit, theme.MOVED, x=[0, 0], y=[0, 1])
        self.step_axis = theme.axis(self.steps, "step", tick_format="~s")
        self.gap_axis = theme.axis(
            scales["y"], "gap", "left", tick_format=".0e", grid_lines="solid", label_offset="54px"
        )
        marks, axes = [*self.curves, self.cursor], [self.step_axis, self.gap_axis]
        self.figure = theme.figure(marks, axes, **({"left": 72} | margin))

    def draw(self, gaps: Sequence[Floats], last_step: int) -> None:
        """`gaps` holds a path of (step, gap) for each solve."""
        ticks = decades(gaps)
        least = min(gap[:, 1].min(initial=ticks[-1] / 10) for gap in gaps)
        floor = 10.0 ** math.floor(math.log10(least))
        theme.set_range(self.gap_axis.scale, floor, ticks[-1])
        put(self.gap_axis, tick_values=ticks[ticks > floor / 2])
        # Rounded up, so that the axis mostly holds still under a slider or a drag.
        reach = round_up(1.01 * max(last_step, 1))
        theme.set_range(self.steps, 0, reach)
        steps = theme.round_ticks(0, reach, 4)
        put(self.step_axis, tick_values=steps[steps % 1 == 0])
        for curve, gap in zip(self.curves, gaps, strict=True):
            put(curve, x=gap[:, 0], y=gap[:, 1])

    def draw_cursor(self, step: int) -> None:
        put(self.cursor, x=[step, step])
