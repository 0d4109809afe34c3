"""Hands the gestures on the data view to the layers' handles, the point tools or the selection."""

from collections.abc import Callable, Sequence

import bqplot as bq
import numpy as np

from svm_widgets.datasets import is_made_up
from svm_widgets.viewdata.canvas import Canvas
from svm_widgets.widgets.panels.base import Host
from svm_widgets.widgets.panels.data.layer import Layer
from svm_widgets.widgets.panels.data.tooltip import tooltip
from svm_widgets.widgets.toolkit.surface import Drag, PointerSurface

# In pixels: a handle wins a gesture from a point that is this much nearer.
HANDLE_RADIUS = 12


class Gestures:
    """The surface's targets are the handles, and then the rows on screen."""

    def __init__(self, figure: bq.Figure, host: Host) -> None:
        self.host = host
        self.surface = surface = PointerSurface(figure, host.post)
        surface.on_hover, surface.on_click, surface.on_drag = self._hover, self._click, self._drag
        self.on_click: Callable[[int | None, float, float], object] = lambda row, x, y: None
        self.on_drag: Callable[[int, Drag], object] = lambda row, drag: None
        self._can_move = True
        self.is_dragging = False
        self._handles: list[tuple[Layer, int]] = []
        self._held: tuple[Drag | None, tuple[Layer, int] | int] = (None, 0)
        self._aimed_at: object = None

    def follow(self, canvas: Canvas, layers: Sequence[Layer]) -> None:
        """Aim at what has just been drawn."""
        self.canvas = canvas
        self._handles = [(layer, k) for layer in layers for k in range(len(layer.handles))]
        self._aim()

    def allow(self, moving: bool, adding: bool) -> None:
        """Say what the tool in use does, so that the browser knows what a press may start."""
        self._can_move, self.surface.cursor = moving, "crosshair" if adding else ""
        if self._aimed_at is not None:
            self._aim()

    def _aim(self) -> None:
        canvas, count = self.canvas, len(self._handles)
        handles = [layer.handles[k].tolist() for layer, k in self._handles]
        can_move = self._can_move and not canvas.setup.plane.is_exact
        state = (canvas.points, canvas.plane, canvas.plane.is_exact and canvas.frame)
        if self.is_dragging or self._aimed_at == (aimed_at := (*state, handles, can_move)):
            return
        self._aimed_at, rows = aimed_at, canvas.rows
        is_users = rows < len(canvas.points.data.points.X)  # A sampler's points cannot be edited.
        self.surface.set_targets(
            np.vstack([*handles, canvas.places[rows]]),
            movable=np.r_[[True] * count, is_users & can_move],
            radii=np.r_[[HANDLE_RADIUS] * count, np.zeros(len(rows))],
            keys=np.r_[np.e * (1 + np.arange(count)), canvas.points.keys(rows)],
        )

    def point_of(self, row: int | None) -> int | None:
        """The number that the views give a row, if it is part of the problem."""
        return next(iter(np.flatnonzero(self.canvas.setup.experiment.rows == row).tolist()), None)

    def _row(self, target: int | None) -> int | None:
        at = -1 if target is None else target - len(self._handles)
        return int(self.canvas.rows[at]) if at >= 0 else None

    def _hover(self, target: int | None) -> str | None:
        row, dataset = self._row(target), self.canvas.setup.dataset
        self.is_dragging = False  # In case the page was left in the middle of a drag.
        self.host.pointer.hover(self.point_of(row))
        # A made-up point has nothing to tell that the axes and the status line do not.
        if row is None or is_made_up(dataset.name):
            return None
        return tooltip(dataset, row, self.canvas.plane.projection.labels)

    def _click(self, target: int | None, x: float, y: float) -> None:
        if target is None or target >= len(self._handles):
            self.on_click(self._row(target), x, y)

    def _drag(self, drag: Drag) -> None:
        if self._held[0] is not drag and drag.target is not None:
            row = self._row(drag.target)
            self._held = (drag, self._handles[drag.target] if row is None else row)
        self.is_dragging, held = not drag.is_over, self._held[1]
        if isinstance(held, int):
            self.on_drag(held, drag)
        elif held in self._handles:
            held[0].drag(self.canvas, held[1], drag.place)
        self._aim()
