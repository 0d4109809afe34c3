"""One step of the solver: the pair's box in one chart, and D along the step in the other."""

from typing import Any

import bqplot as bq
import numpy as np

from svm_widgets.session.scene import Scene
from svm_widgets.traces.notation import number
from svm_widgets.traces.steps import PHASES, Parabola, parabola
from svm_widgets.viewdata.axes import decade_ticks, span
from svm_widgets.viewdata.outlines import boxes, segments
from svm_widgets.viewdata.step import Lanes, PairBox, box, clearances, lanes, step_label
from svm_widgets.widgets.panels.side import SideView
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.chart import (
    NARROW,
    AxisSpec,
    Chart,
    Size,
    set_labels,
    set_points,
)

CHOOSE, SOLVE, CLIP, UPDATE = range(len(PHASES))


class MoveChart(Chart):
    """A shaded feasible region, and the places of a step, which slow motion reveals."""

    def __init__(self) -> None:
        super().__init__()
        self.allowed = theme.area(self.scales, theme.MUTED, 0.14)
        self.path = theme.line(self.scales, theme.MOVED, stroke_width=4)
        self.start = theme.dots(self.scales, theme.INK, 60)
        self.unclipped = theme.rings(self.scales, theme.MOVED, 170)
        self.end = theme.dots(self.scales, theme.MOVED, 70)

    def build(self, *marks: bq.Mark) -> bq.Figure:
        return super().build(self.allowed, *marks, self.path, self.start, self.unclipped, self.end)

    def frame(self, size: Size, x: AxisSpec, y: AxisSpec, note: str) -> None:
        """The axes change at every step, so the margin is wide enough for most of them."""
        is_narrow = size[0] < NARROW
        self.lay_out(size, x, y, "" if is_narrow else note, left=44 if is_narrow else 72, right=12)

    def draw_move(self, start: Any, unclipped: Any, end: Any, path: Any, stage: int) -> None:
        set_points(self.start, start)
        set_points(self.unclipped, unclipped if stage >= SOLVE else [])
        set_points(self.end, end if stage >= CLIP else [])
        set_points(self.path, path if stage >= UPDATE else [])


class BoxChart(MoveChart):
    def __init__(self) -> None:
        super().__init__()
        self.contours = theme.line(self.scales, theme.MUTED, stroke_width=1, opacities=[0.6])
        self.line = theme.line(self.scales, line_style="dashed", stroke_width=1.5)
        self.segment = theme.line(self.scales)
        self.build(self.contours, self.line, self.segment)

    def draw_pair(self, size: Size, pair: PairBox, stage: int) -> None:
        x, y = (
            AxisSpec(tuple(limits), name)
            for limits, name in zip(pair.limits, pair.names, strict=True)
        )
        self.frame(size, x, y, "Box and contours of D")
        right, top = np.minimum(pair.upper, pair.limits[:, 1])
        set_points(self.allowed, boxes(0, right, 0, top))
        set_points(self.contours, pair.contours)
        set_points(self.line, pair.line)
        set_points(self.segment, pair.allowed)
        unclipped = _within(pair.unclipped[None], *pair.limits)
        self.draw_move(pair.start, unclipped, pair.end, [pair.start, pair.end], stage)

    def draw_lanes(self, size: Size, moved: Lanes, n_moved: int, stage: int, target: str) -> None:
        count = len(moved.start)
        x, x_limits = np.arange(count, dtype=float), (-1.0, float(count))
        several = f"{count} move" if count == n_moved else f"{count} of {n_moved:,}"
        name = {(count - 1) / 2: "alone" if n_moved == 1 else several}
        self.frame(
            size,
            AxisSpec(x_limits, ticks=name),
            AxisSpec(moved.limits, moved.name),
            f"○ {target}" if target else "",
        )
        tops = np.minimum(moved.upper, moved.limits[1])
        set_points(self.allowed, boxes(x - 0.35, x + 0.35, 0, tops))
        theme.clear(self.contours, self.line, self.segment)
        start, unclipped, end = (
            np.column_stack([x[: len(y)], y]) for y in (moved.start, moved.unclipped, moved.end)
        )
        path = segments(x, moved.start, x, moved.end)
        self.draw_move(start, _within(unclipped, x_limits, moved.limits), end, path, stage)


class ParabolaChart(MoveChart):
    def __init__(self) -> None:
        super().__init__()
        self.curve = theme.line(self.scales)
        self.labels = theme.text(self.scales, theme.MOVED, align="middle", y_offset=17)
        self.build(self.curve, self.labels)

    def draw(self, size: Size, along: Parabola, label: str, stage: int) -> None:
        low, high = along.limits
        t = np.linspace(low, high, 41)
        bottom, top = span(along.at(t))
        # Room for the word under the minimum.
        bottom -= (top - bottom) * 24 / max(size[1] - 95, 40)
        lowest = along.points(np.array([along.unclipped] if low <= along.unclipped <= high else []))
        is_far = stage >= SOLVE and along.unclipped > high
        note = "Minimum far to the right" if is_far else "Shaded: within bounds"
        self.frame(size, AxisSpec((low, high), label), AxisSpec((bottom, top), "change in D"), note)
        left, right = np.clip(along.allowed, low, high)
        set_points(self.allowed, boxes(left, right, bottom, top))
        set_points(self.curve, along.points(t) if stage >= SOLVE else [])
        path = along.points(np.linspace(0, along.length, 12))
        self.draw_move(path[0], lowest, path[-1], path, stage)
        is_clear = stage >= SOLVE and along.unclipped < 0.7 * high and self.plot_size[0] > 70
        set_labels(self.labels, [(x, y, "minimum") for x, y in lowest if is_clear])


class ClearanceChart(Chart):
    """An interior-point step: each variable's distance from its nearest bound, which is never 0."""

    def __init__(self) -> None:
        super().__init__()
        self.before = theme.dots(self.scales, theme.MUTED, 14)
        self.after = theme.dots(self.scales, theme.MOVED, 22)
        self.build(self.before, self.after)

    def draw(self, size: Size, exponents: np.ndarray) -> None:
        x = np.arange(exponents.shape[1], dtype=float)
        low, high = np.floor(exponents.min()) - 0.3, np.ceil(exponents.max()) + 0.3
        y = AxisSpec((low, high), "to a bound", decade_ticks(low, high, max(int(size[1] // 50), 3)))
        key = [("● before", theme.MUTED), ("● after", theme.MOVED)]
        self.lay_out(size, AxisSpec((-1, len(x)), ticks={(len(x) - 1) / 2: "variables"}), y, key)
        for mark, values in zip((self.before, self.after), exponents, strict=True):
            theme.put(mark, x=x, y=values)


class StepPanel(SideView):
    name = "step"
    title = "This step"

    def build(self) -> None:
        self.box, self.line, self.clearance = BoxChart(), ParabolaChart(), ClearanceChart()
        self.assemble()

    def draw(self, scene: Scene) -> None:
        frame, notation = scene.frame, scene.notation
        stage = UPDATE if scene.phase is None else PHASES.index(scene.phase)
        is_preview = frame.kind == "start" and not frame.is_last
        if is_preview:
            frame, stage = frame.trace[1], CHOOSE
        if frame.kind == "qp" and not is_preview:
            self.clearance.draw(self.arrange(self.clearance), clearances(frame, notation))
            self.headline = "Nearer to the bounds, but never on one"
            if frame.step == 1:
                self.headline = "The start, well inside the box"
            return
        along = parabola(frame, notation)
        if along is None:
            reason = "Only the last digits changed" if frame.moved else "Nothing moved"
            self.headline = reason if frame.step else "The start is optimal"
            self.box.blank(self.arrange(self.box), "No step to draw")
            return
        size, target = self.arrange(self.box, self.line), frame.trace.solver.target
        if pair := box(frame, notation, along):
            self.box.draw_pair(size, pair, stage)
        else:
            moved = lanes(frame, notation, along, most=max(int(size[0] - 70) // 15, 4))
            self.box.draw_lanes(size, moved, len(frame.moved), stage, target if stage else "")
        self.line.draw(size, along, step_label(frame, notation), stage)
        if is_preview:
            self.headline = "The first step, not yet taken"
        elif frame.plan is not None:
            self.headline = _headline(along, stage)
        elif frame.aim is not None:
            self.headline = f"{number(100 * along.length, 2)}% of the way to {target}"
        elif frame.kind == "newton":
            self.headline = "A Newton round; go back for SMO"
        else:
            change = float(along.at(along.length))
            self.headline = f"D {'rises' if change > 0 else 'falls'} by {number(abs(change))}"


def _within(points: np.ndarray, x_limits: Any, y_limits: Any) -> np.ndarray:
    low, high = np.transpose([x_limits, y_limits])
    return points[np.all((low <= points) & (points <= high), axis=1)]


def _headline(along: Parabola, stage: int) -> str:
    if stage == CHOOSE:
        return f"D falls with slope {number(along.slope)}"
    if stage == SOLVE or not along.is_clipped:
        return f"The minimum is at t = {number(along.unclipped)}"
    return f"t is clipped from {number(along.unclipped)} to {number(along.length)}"
