"""One step of the solver: the pair's box on the left, D along the step on the right."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from svm_widgets.experiments.notation import number
from svm_widgets.experiments.scene import PHASES
from svm_widgets.experiments.standing import span
from svm_widgets.experiments.step_geometry import Box, Parabola, box, parabola, step_label
from svm_widgets.widgets import theme
from svm_widgets.widgets.panels.annotated import (
    NOTE_MARGIN,
    note_mark,
    outlines,
    say,
    trace_out,
    write,
)
from svm_widgets.widgets.panels.base import Panel

if TYPE_CHECKING:
    import bqplot as bq

    from svm_widgets.experiments.scene import Scene
    from svm_widgets.widgets.selection import Selection

CHOOSE, SOLVE, CLIP, UPDATE = range(len(PHASES))


class _Move:
    """The three places of a step, which appear one by one in slow motion."""

    def __init__(self, scales: theme.Scales) -> None:
        self.start = theme.dots(scales, theme.INK, 60)
        self.unclipped = theme.rings(scales, theme.MOVED, 170)
        self.end = theme.dots(scales, theme.MOVED, 70)
        self.path = theme.line(scales, theme.MOVED, stroke_width=4)
        self.marks = [self.path, self.start, self.unclipped, self.end]

    def draw(self, path: np.ndarray, unclipped: np.ndarray, stage: int) -> None:
        trace_out(self.start, path[0])
        trace_out(self.unclipped, unclipped if stage >= SOLVE else [])
        trace_out(self.end, path[-1] if stage >= CLIP else [])
        trace_out(self.path, path if stage >= UPDATE else [])


class _Chart:
    def __init__(self) -> None:
        self.scales = theme.scales()
        self.x_axis = theme.axis(self.scales["x"])
        self.y_axis = theme.axis(self.scales["y"], side="left", tick_format=".3~g")
        self.x_axis.tick_format = ".3~g"
        self.allowed = theme.area(self.scales, theme.MUTED, 0.16)
        self.move = _Move(self.scales)
        self.note = note_mark()

    def build(self, *marks: bq.Mark) -> bq.Figure:
        return theme.figure(
            [self.allowed, *marks, *self.move.marks, self.note],
            [self.x_axis, self.y_axis],
            top=NOTE_MARGIN,
        )


class _BoxChart(_Chart):
    def __init__(self) -> None:
        super().__init__()
        self.contours = theme.line(self.scales, theme.MUTED, stroke_width=1, opacities=[0.7])
        self.line = theme.line(self.scales, line_style="dashed")
        self.segment = theme.line(self.scales)
        self.figure = self.build(self.contours, self.line, self.segment)

    def draw(self, pair: Box, stage: int) -> None:
        for axis, limits, name in zip(
            (self.x_axis, self.y_axis), pair.limits, pair.names, strict=True
        ):
            theme.set_axis(axis, limits[0], limits[1], name, ticks=4)
        right, top = np.minimum(pair.upper, pair.limits[:, 1])
        outlines(self.allowed, [((0, right), (0, top))])
        trace_out(self.contours, pair.contours)
        trace_out(self.line, pair.line)
        trace_out(self.segment, pair.allowed)
        self.move.draw(np.array([pair.start, pair.end]), pair.unclipped, stage)
        say(self.note, "Box, equality, contours of D")


class _LineChart(_Chart):
    def __init__(self) -> None:
        super().__init__()
        self.curve = theme.line(self.scales)
        self.labels = theme.text(self.scales, theme.MOVED, align="middle", y_offset=-19)
        self.message = theme.text(theme.scales(), theme.MUTED, align="middle")
        self.figure = self.build(self.curve, self.labels, self.message)
        self.y_axis.label_offset = "52px"
        self.figure.fig_margin = self.figure.fig_margin | {"left": 68}

    def draw(self, along: Parabola, label: str, stage: int) -> None:
        low, high = along.limits
        t = np.linspace(low, high, 41)
        bottom, top = span(along.at(t), padding=0.12)
        self._show_axes(True)
        write(self.message, [])
        theme.set_axis(self.x_axis, low, high, label, ticks=3)
        theme.set_axis(self.y_axis, bottom, top, "change in D", ticks=4)
        outlines(self.allowed, [(np.clip(along.allowed, low, high), (bottom, top))])
        trace_out(self.curve, along.points(t) if stage >= SOLVE else [])
        lowest = along.points(np.array([along.unclipped] if along.unclipped <= high else []))
        self.move.draw(along.points(np.linspace(0, along.length, 12)), lowest, stage)
        labels = [(x, y, "minimum") for x, y in lowest if stage >= SOLVE]
        write(self.labels, labels)
        is_far = stage >= SOLVE and not len(lowest)
        say(self.note, "The minimum is far to the right" if is_far else "Shaded: within bounds")

    def explain(self, message: str) -> None:
        self._show_axes(False)
        theme.clear(self.allowed, self.curve, *self.move.marks)
        write(self.labels, [])
        say(self.note, "")
        write(self.message, [(0.45, 0.5, message)])

    def _show_axes(self, visible: bool) -> None:
        for axis in (self.x_axis, self.y_axis):
            theme.put(axis, visible=visible)


class StepPanel(Panel):
    name = "step"
    title = "This step"

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.box, self.line = _BoxChart(), _LineChart()
        self.show(self.box.figure, self.line.figure)

    def draw(self, scene: Scene) -> None:
        frame, notation = scene.frame, scene.notation
        stage = UPDATE if scene.phase is None else PHASES.index(scene.phase)
        is_preview = frame.kind == "start" and not frame.is_last
        if is_preview:
            frame, stage = frame.trace[1], CHOOSE
        along = parabola(frame, notation)
        pair = None if along is None else box(frame, notation, along)
        theme.put(self.box.figure.layout, display="none" if pair is None else None)
        self.figures = [self.line.figure] if pair is None else [self.box.figure, self.line.figure]
        if along is None:
            reasons = {"qp": "cvxopt takes no SMO steps.", "start": "The start is already optimal."}
            self.line.explain(reasons.get(frame.kind, "This round changed only the last digits."))
            self.headline = ""
            return
        if pair is not None:
            self.box.draw(pair, stage)
        self.line.draw(along, step_label(frame, notation), stage)
        self.headline = "The first step, not yet taken" if is_preview else _headline(along, stage)


def _headline(along: Parabola, stage: int) -> str:
    if stage == CHOOSE:
        return f"D falls with slope {number(along.slope)}"
    if stage == SOLVE or not along.is_clipped:
        return f"The minimum is at t = {number(along.unclipped)}"
    return f"t is clipped from {number(along.unclipped)} to {number(along.length)}"
