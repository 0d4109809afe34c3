"""Parts of the charts that explain themselves in place: labels, a line of text, and points."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import bqplot as bq
import ipywidgets as widgets
import numpy as np

from svm_widgets.traces.optimality import tolerance
from svm_widgets.viewdata.axes import Limits, sample, sample_note
from svm_widgets.widgets.panels.base import View
from svm_widgets.widgets.toolkit import theme

if TYPE_CHECKING:
    from svm_widgets.session.scene import Scene
    from svm_widgets.traces.frame import Frame

# The margin above a chart that has a line of text there, in pixels.
NOTE_MARGIN = 24
AXIS_MARGIN = 68


def write(mark: bq.Label, labels: Iterable[tuple[float, float, str]]) -> None:
    """Show these (x, y, text) on a label mark."""
    x, y, text = list(zip(*labels, strict=True)) or ((), (), ())
    theme.put(mark, x=np.array(x, float), y=np.array(y, float), text=np.array(text, str))


def trace_out(mark: bq.Mark, points: Any) -> None:
    """Give a mark these (x, y) rows."""
    x, y = np.reshape(np.asarray(points, float), (-1, 2)).T
    theme.put(mark, x=x, y=y)


def outlines(mark: bq.Lines, rectangles: Iterable[tuple[Any, Any]]) -> None:
    """Give a line mark these rectangles, each as ((left, right), (bottom, top))."""
    corners = []
    for (x0, x1), (y0, y1) in rectangles:
        corners += [(np.nan, np.nan), (x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0)]
    trace_out(mark, corners[1:])


def value_axis(scale: bq.Scale) -> bq.Axis:
    """A left axis whose label clears ticks of six characters, given `AXIS_MARGIN`."""
    return theme.axis(scale, side="left", label_offset="53px")


def fit_axis(axis: bq.Axis, limits: Limits | np.ndarray, label: str, ticks: int) -> None:
    """Set an axis, with exponents if its ticks would otherwise run into the label."""
    low, high = limits
    values, style = theme.round_ticks(low, high, ticks), "~g"
    is_long = any(len(f"{value:.10f}".rstrip("0").rstrip(".")) > 5 for value in values)
    # Ticks that straddle 0 are round enough for two digits. The one at 0 would read 0e+0.
    if low <= 0 <= high and (is_long or max(-low, high) < 1e-9):
        values, style = values[values != 0], ".1~e"
    theme.set_range(axis.scale, low, high)
    theme.put(axis, label=label, tick_values=values, tick_format=style)


def note_mark() -> bq.Label:
    """A line of text above a chart's top left corner."""
    return theme.text(theme.scales(), theme.MUTED, x=[0], y=[1], text=[""], y_offset=-14)


def say(mark: bq.Label, text: str, color: str = theme.MUTED) -> None:
    theme.put(mark, text=np.array([text]), colors=[color])


class ControlledPanel(View):
    """A view that its own controls can redraw, from the `scene` that `draw` has kept."""

    scene: Scene | None = None
    _is_adjusting = False

    def redraw_on(self, *controls: widgets.ValueWidget) -> None:
        for control in controls:
            control.observe(self._on_control, "value")

    @contextmanager
    def adjusting(self) -> Iterator[None]:
        """Change the controls without setting off a redraw."""
        self._is_adjusting = True
        try:
            yield
        finally:
            self._is_adjusting = False

    def _on_control(self, change: dict) -> None:
        if not self._is_adjusting:
            self.host.post(self.on_control, change["owner"])

    def on_control(self, control: widgets.ValueWidget) -> None:
        if self.scene is not None:
            self.draw(self.scene)
            self.highlight(self.pointer.point)
            self.host.refresh()


class PointChart(ControlledPanel):
    """A chart with a marker for each point, on axes that stay still while a solve plays.

    A point outside the axes is drawn on their border.
    """

    def build(self) -> None:
        self.scales = theme.scales()
        self.x_axis = theme.axis(self.scales["x"])
        self.y_axis = value_axis(self.scales["y"])
        markers: dict[str, Any] = {"size": 44, "opacities": [0.85], "apply_clip": False}
        self.positives = theme.dots(self.scales, theme.POSITIVE, **markers)
        self.negatives = theme.dots(
            self.scales, theme.NEGATIVE, marker=theme.NEGATIVE_MARKER, **markers
        )
        self.moved = theme.rings(self.scales, theme.MOVED, 190, apply_clip=False)
        self.selected = theme.rings(self.scales, theme.SELECTED, 260, apply_clip=False)
        self.labels = theme.text(self.scales, align="middle")
        self.note = note_mark()
        self.limits: tuple[Limits, Limits] = ((0.0, 1.0), (0.0, 1.0))
        self._limits_of: tuple[object, object] = (None, None)
        self._xy, self._points = np.empty((0, 2)), np.empty(0, int)
        self._shown = [self._points, self._points]
        self._note = ""
        self.link(self.positives, lambda: self._shown[0])
        self.link(self.negatives, lambda: self._shown[1])

    def make_figure(
        self, *behind: bq.Mark, front: Sequence[bq.Mark] = (), **margin: int
    ) -> bq.Figure:
        points = (self.positives, self.negatives, self.moved, self.selected)
        marks = [*behind, *points, self.labels, *front, self.note]
        return theme.figure(
            marks, [self.x_axis, self.y_axis], top=NOTE_MARGIN, left=AXIS_MARGIN, **margin
        )

    def hold_limits(
        self, scene: Scene, find: Callable[[Frame], tuple[Limits, Limits]], mode: object = None
    ) -> None:
        """Set `limits` from the solved frame, once for each trace, notation and `mode`."""
        trace, style = scene.frame.trace, (scene.notation.name, mode)
        if trace is not self._limits_of[0] or style != self._limits_of[1]:
            self._limits_of = (trace, style)
            self.limits = find(scene.frame if scene.frame.is_last else trace[-1])

    def name_axes(self, x_label: str, y_label: str) -> None:
        fit_axis(self.x_axis, self.limits[0], x_label, ticks=7)
        fit_axis(self.y_axis, self.limits[1], y_label, ticks=4)

    def place(
        self,
        scene: Scene,
        x: np.ndarray,
        y: np.ndarray,
        note: str,
        variables: np.ndarray | None = None,
    ) -> np.ndarray:
        """Draw markers at (x, y), and return the indices of those drawn.

        There is one for each point, or else for each of `variables`. Its colour is the point's
        class, its side of the curve in regression, or the variable's sign.
        """
        frame = scene.frame
        if variables is None:
            points, drawn = np.arange(len(x)), sample(len(x))
            signs = frame.trace.y
            if frame.variant.task == "regression":  # On the curve, rounding must not pick the side.
                signs = np.where(np.abs(x) > tolerance(frame), x, frame.iterate.beta)
            note = sample_note(len(drawn), len(x)) or note
            moved = scene.spotlight
        else:
            points, drawn = frame.trace.dual.point[variables], np.arange(len(x))
            signs = frame.trace.dual.sign[variables]
            moved = (
                np.flatnonzero(np.isin(variables, frame.moved)).tolist() if scene.spotlight else []
            )
        self._xy = np.column_stack([np.clip(x, *self.limits[0]), np.clip(y, *self.limits[1])])
        self._points, self._note = points, note
        sides = [drawn[signs[drawn] >= 0], drawn[signs[drawn] < 0]]
        self._shown = [points[side] for side in sides]
        trace_out(self.positives, self._xy[sides[0]])
        trace_out(self.negatives, self._xy[sides[1]])
        trace_out(self.moved, self._xy[moved])
        if self.pointer.point is None:
            say(self.note, note)
        return drawn

    def describe(self, elements: np.ndarray) -> str:
        """The numbers of the lit point, whose markers these are."""
        raise NotImplementedError

    def highlight(self, point: int | None) -> None:
        elements = np.flatnonzero(self._points == point) if point is not None else np.empty(0, int)
        trace_out(self.selected, self._xy[elements])
        if len(elements):
            say(self.note, self.describe(elements), theme.SELECTED)
        else:
            say(self.note, self._note)
