"""One step of the solver: the pair's box on the left, D along the step on the right."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from svm_widgets.session.scene import PHASES
from svm_widgets.traces.notation import number
from svm_widgets.viewdata.axes import span
from svm_widgets.viewdata.step import (
    Box,
    Lanes,
    Parabola,
    box,
    lanes,
    parabola,
    step_label,
)
from svm_widgets.widgets.panels.base import View
from svm_widgets.widgets.panels.point_chart import (
    AXIS_MARGIN,
    NOTE_MARGIN,
    fit_axis,
    note_mark,
    outlines,
    say,
    trace_out,
    value_axis,
    write,
)
from svm_widgets.widgets.toolkit import theme

if TYPE_CHECKING:
    import bqplot as bq

    from svm_widgets.session.scene import Scene

CHOOSE, SOLVE, CLIP, UPDATE = range(len(PHASES))


class _Chart:
    """Axes, a shaded feasible region, and the places of a step, which slow motion reveals."""

    def __init__(self) -> None:
        self.scales = scales = theme.scales()
        self.x_axis, self.y_axis = theme.axis(scales["x"]), value_axis(scales["y"])
        self.allowed = theme.area(scales, theme.MUTED, 0.16)
        self.path = theme.line(scales, theme.MOVED, stroke_width=4)
        self.start = theme.dots(scales, theme.INK, 60)
        self.unclipped = theme.rings(scales, theme.MOVED, 170)
        self.end = theme.dots(scales, theme.MOVED, 70)
        self.note = note_mark()

    def build(self, *marks: bq.Mark) -> bq.Figure:
        move = (self.path, self.start, self.unclipped, self.end)
        return theme.figure(
            [self.allowed, *marks, *move, self.note],
            [self.x_axis, self.y_axis],
            top=NOTE_MARGIN,
            left=AXIS_MARGIN,
        )

    def draw_move(self, start: Any, unclipped: Any, end: Any, path: Any, stage: int) -> None:
        trace_out(self.start, start)
        trace_out(self.unclipped, unclipped if stage >= SOLVE else [])
        trace_out(self.end, end if stage >= CLIP else [])
        trace_out(self.path, path if stage >= UPDATE else [])

    def show_axes(self, x: bool, y: bool) -> None:
        theme.put(self.x_axis, visible=x)
        theme.put(self.y_axis, visible=y)

    def blank(self, note: str = "") -> None:
        self.show_axes(False, False)
        self.draw_move([], [], [], [], UPDATE)
        theme.clear(self.allowed)
        say(self.note, note)


class _BoxChart(_Chart):
    def __init__(self) -> None:
        super().__init__()
        self.contours = theme.line(self.scales, theme.MUTED, stroke_width=1, opacities=[0.7])
        self.line = theme.line(self.scales, line_style="dashed")
        self.segment = theme.line(self.scales)
        self.figure = self.build(self.contours, self.line, self.segment)

    def draw_pair(self, pair: Box, stage: int) -> None:
        self.show_axes(True, True)
        fit_axis(self.x_axis, pair.limits[0], pair.names[0], ticks=3)
        fit_axis(self.y_axis, pair.limits[1], pair.names[1], ticks=3)
        right, top = np.minimum(pair.upper, pair.limits[:, 1])
        outlines(self.allowed, [((0, right), (0, top))])
        trace_out(self.contours, pair.contours)
        trace_out(self.line, pair.line)
        trace_out(self.segment, pair.allowed)
        unclipped = _within(pair.unclipped[None], *pair.limits)
        self.draw_move(pair.start, unclipped, pair.end, [pair.start, pair.end], stage)
        say(self.note, "Box and contours of D")

    def draw_lanes(self, moved: Lanes, n_moved: int, stage: int) -> None:
        count = len(moved.start)
        x, x_limits = np.arange(count, dtype=float), (-1.0, float(count))
        self.show_axes(False, True)
        theme.set_range(self.scales["x"], *x_limits)
        fit_axis(self.y_axis, moved.limits, moved.name, ticks=3)
        tops = np.minimum(moved.upper, moved.limits[1])
        outlines(self.allowed, [((i - 0.35, i + 0.35), (0, top)) for i, top in enumerate(tops)])
        theme.clear(self.contours, self.line, self.segment)
        start, unclipped, end = (
            np.column_stack([x[: len(y)], y]) for y in (moved.start, moved.unclipped, moved.end)
        )
        path = np.column_stack(list(theme.segments(x, moved.start, x, moved.end).values()))
        self.draw_move(start, _within(unclipped, x_limits, moved.limits), end, path, stage)
        several = f"{count} variables move" if count == n_moved else f"{count} of {n_moved:,} moves"
        say(self.note, "It moves alone" if n_moved == 1 else several)

    def blank(self, note: str = "") -> None:
        super().blank(note)
        theme.clear(self.contours, self.line, self.segment)


class _LineChart(_Chart):
    def __init__(self) -> None:
        super().__init__()
        self.curve = theme.line(self.scales)
        self.labels = theme.text(self.scales, theme.MOVED, align="middle", y_offset=17)
        self.figure = self.build(self.curve, self.labels)

    def draw(self, along: Parabola, label: str, stage: int) -> None:
        low, high = along.limits
        t = np.linspace(low, high, 41)
        bottom, top = span(along.at(t))
        bottom -= 0.2 * (top - bottom)  # Room for the label under the minimum.
        self.show_axes(True, True)
        fit_axis(self.x_axis, (low, high), label, ticks=3)
        fit_axis(self.y_axis, (bottom, top), "change in D", ticks=4)
        outlines(self.allowed, [(np.clip(along.allowed, low, high), (bottom, top))])
        trace_out(self.curve, along.points(t) if stage >= SOLVE else [])
        lowest = along.points(np.array([along.unclipped] if along.unclipped <= high else []))
        path = along.points(np.linspace(0, along.length, 12))
        self.draw_move(path[0], lowest, path[-1], path, stage)
        write(self.labels, [(x, y, "minimum") for x, y in lowest if stage >= SOLVE])
        is_far = stage >= SOLVE and not len(lowest)
        say(self.note, "Minimum far to the right" if is_far else "Shaded: within bounds")

    def blank(self, note: str = "") -> None:
        super().blank(note)
        theme.clear(self.curve)
        write(self.labels, [])


class StepPanel(View):
    name = "step"
    title = "This step"

    def build(self) -> None:
        self.box, self.line = _BoxChart(), _LineChart()
        self.show(self.box.figure, self.line.figure)

    def draw(self, scene: Scene) -> None:
        frame, notation = scene.frame, scene.notation
        stage = UPDATE if scene.phase is None else PHASES.index(scene.phase)
        is_preview = frame.kind == "start" and not frame.is_last
        if is_preview:
            frame, stage = frame.trace[1], CHOOSE
        along = parabola(frame, notation)
        if along is None:
            reasons = {"qp": "cvxopt takes no SMO steps", "start": "The start is already optimal"}
            self.headline = reasons.get(frame.kind, "Only the last digits changed")
            self.box.blank("No step to draw")
            self.line.blank()
            return
        if pair := box(frame, notation, along):
            self.box.draw_pair(pair, stage)
        else:
            self.box.draw_lanes(lanes(frame, notation, along), len(frame.moved), stage)
        self.line.draw(along, step_label(frame, notation), stage)
        if frame.plan is None:
            self.headline = "A Newton round; go back for SMO steps"
        else:
            self.headline = (
                "The first step, not yet taken" if is_preview else _headline(along, stage)
            )


def _within(points: np.ndarray, x_limits: Any, y_limits: Any) -> np.ndarray:
    low, high = np.transpose([x_limits, y_limits])
    return points[np.all((low <= points) & (points <= high), axis=1)]


def _headline(along: Parabola, stage: int) -> str:
    if stage == CHOOSE:
        return f"D falls with slope {number(along.slope)}"
    if stage == SOLVE or not along.is_clipped:
        return f"The minimum is at t = {number(along.unclipped)}"
    return f"t is clipped from {number(along.unclipped)} to {number(along.length)}"
