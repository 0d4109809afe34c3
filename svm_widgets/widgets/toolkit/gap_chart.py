"""The duality gap of one or more solves on a log scale, with a cursor at the current step."""

from collections.abc import Sequence

import numpy as np

from svm_widgets.traces.notation import Notation
from svm_widgets.traces.trace import Trace
from svm_widgets.viewdata.axes import decade_ticks
from svm_widgets.viewdata.convergence import Convergence, StepScale, WorkScale, gap_by_work
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.chart import LOW, AxisSpec, Chart, Entries, Size

STROKES = [
    (theme.INK, "solid", "━"),
    (theme.CHECK, "dashed", "╍"),
    (theme.NEGATIVE, "dotted", "┉"),
    (theme.SELECTED, "dash_dotted", "╸╺"),
]


class StepChart(Chart):
    """A chart along the steps of some solves, with a cursor."""

    steps = StepScale(1.0, 1.0)
    work: WorkScale | None = None
    """The scale of the x axis, if that is not one of steps."""

    def __init__(self) -> None:
        super().__init__()
        self.cursor = theme.line(self.shares, theme.MOVED, apply_clip=False)

    def along(self, traces: Sequence[Trace], size: Size) -> AxisSpec:
        """Take the scale of these solves, and return the axis for it."""
        self.steps = StepScale.of(traces) if traces else StepChart.steps
        return AxisSpec((0, 1), "step", self.steps.ticks(size[0] - 80), joiner=" ")

    def draw_cursor(self, at: float) -> None:
        theme.put(self.cursor, x=(self.work or self.steps).place([at, at]), y=np.arange(2.0))


class GapChart(StepChart):
    def __init__(self) -> None:
        super().__init__()
        self.curves = [
            theme.line(self.scales, color, line_style=style, stroke_width=2.5)
            for color, style, _ in STROKES
        ]
        self.y_axis.grid_lines = "solid"
        self.build(*self.curves, self.cursor)

    def draw(
        self,
        traces: Sequence[Trace | None],
        notation: Notation,
        size: Size,
        key: Entries = (),
        by_work: bool = False,
    ) -> None:
        """A curve for each trace; None stands for a model with no fit."""
        solved = [trace for trace in traces if trace]
        self.work = WorkScale.of(solved) if by_work and solved else None
        if self.work is None:
            x = self.along(solved, size)
        else:
            label = "work" if size[1] < LOW else "work, in multiplications"
            x = AxisSpec((0, 1), label, self.work.ticks(size[0] - 80), joiner=" ")
        theme.clear(*self.curves[len(traces) :])
        for curve, trace in zip(self.curves, traces, strict=False):
            gap = np.empty((0, 2))
            if trace:
                gap = (
                    gap_by_work(trace, notation) if by_work else Convergence.of(trace, notation).gap
                )
            theme.put(curve, x=(self.work or self.steps).place(gap[:, 0]), y=np.log10(gap[:, 1]))
        exponents = np.concatenate([curve.y for curve in self.curves])
        high = np.ceil(exponents.max()) if len(exponents) else 0.0
        low = np.floor(exponents.min(initial=high - 1)) - 0.2
        ticks = decade_ticks(low, high, max(int(size[1] // 50), 3))
        self.lay_out(size, x, AxisSpec((low, high + 0.04 * (high - low)), "gap", ticks), key)
