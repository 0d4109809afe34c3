"""A view with a marker for each point, on axes that stay still while a solve plays."""

from collections.abc import Callable
from typing import Any

import bqplot as bq
import ipywidgets as widgets
import numpy as np

from svm_widgets.session.scene import Scene
from svm_widgets.traces.frame import Frame
from svm_widgets.traces.optimality import tolerance
from svm_widgets.viewdata.axes import Limits, sample_note, thin
from svm_widgets.widgets.panels.side import SideView
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.chart import AxisSpec, Chart, Entries, set_points


class PointChart(SideView):
    """A point outside the axes is drawn on their border."""

    rows: np.ndarray
    """The caller's number for the point of each marker."""

    def build(self) -> None:
        self.chart = Chart()
        self.scales = scales = self.chart.scales
        markers: dict[str, Any] = {"size": 40, "opacities": [0.8], "apply_clip": False}
        self.positives = theme.dots(scales, theme.POSITIVE, **markers)
        self.negatives = theme.dots(scales, theme.NEGATIVE, marker=theme.NEGATIVE_MARKER, **markers)
        self.moved = theme.rings(scales, theme.MOVED, 190, apply_clip=False)
        self.selected = theme.rings(scales, theme.SELECTED, 260, apply_clip=False)
        self.labels = theme.text(scales, theme.LABEL, align="middle")
        self.limits: tuple[Limits, Limits] = ((0.0, 1.0), (0.0, 1.0))
        self._xy, self._points = np.empty((0, 2)), np.empty(0, int)
        self._drawn = self._points

    def assemble_chart(self, under: list[bq.Mark], *controls: widgets.Widget) -> None:
        """Build the widget, with these marks under the markers."""
        self.chart.build(
            *under, self.positives, self.negatives, self.moved, self.selected, self.labels
        )
        self.surface = self.listen(self.chart)
        self.assemble(*controls)

    def hold_limits(
        self, scene: Scene, find: Callable[[Frame], tuple[Limits, Limits]], mode: object = None
    ) -> None:
        """Take `limits`, and the points to draw, from the solved frame."""
        if self.is_new("limits", scene.frame.trace, scene.notation, mode):
            solved = scene.frame.trace[-1]
            self.limits, self._drawn = find(solved), thin(solved.iterate.beta != 0)

    def lay_out(self, x_label: str, y_label: str, key: Entries) -> None:
        note = [*key, (sample_note(len(self._drawn), len(self.rows)), theme.MUTED)]
        size = self.arrange(self.chart)
        if self.is_new("axes", size, self.limits, x_label, y_label, note):
            x, y = AxisSpec(self.limits[0], x_label), AxisSpec(self.limits[1], y_label)
            self.chart.lay_out(size, x, y, note, top=27)

    def place(
        self, scene: Scene, x: np.ndarray, y: np.ndarray, variables: np.ndarray | None = None
    ) -> np.ndarray:
        """After the axes, draw markers at (x, y), and return the indices of those drawn.

        There is one for each point, or else for each of `variables`. Its colour is the point's
        class, its side of the curve in regression, or the variable's sign.
        """
        frame = scene.frame
        if variables is None:
            points, drawn = np.arange(len(x)), self._drawn
            signs, moved = frame.trace.y, scene.spotlight
            if frame.variant.task == "regression":  # On the curve, rounding must not pick the side.
                signs = np.where(np.abs(x) > tolerance(frame), x, frame.iterate.beta)
        else:
            points, drawn = frame.trace.dual.point[variables], np.arange(len(x))
            signs = frame.trace.dual.sign[variables]
            is_moved = np.isin(variables, frame.moved if scene.spotlight else [])
            moved = np.flatnonzero(is_moved).tolist()
        self._points = points
        self._xy = np.column_stack([np.clip(x, *self.limits[0]), np.clip(y, *self.limits[1])])
        set_points(self.positives, self._xy[drawn[signs[drawn] >= 0]])
        set_points(self.negatives, self._xy[drawn[signs[drawn] < 0]])
        self.surface.set_targets(self._xy[drawn], keys=points[drawn])
        set_points(self.moved, self._xy[moved])
        return drawn

    def describe(self, elements: np.ndarray) -> str:
        """What this view has to say of the lit point, whose markers these are."""
        raise NotImplementedError

    def highlight(self, point: int | None) -> None:
        elements = np.flatnonzero(self._points == point) if point is not None else np.empty(0, int)
        set_points(self.selected, self._xy[elements])
        self.chart.say(self.describe(elements) if len(elements) else "", theme.SELECTED)
