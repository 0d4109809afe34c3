"""The training points as markers that report hovers, clicks and drags."""

from collections.abc import Callable
from functools import partial

import numpy as np

from svm_widgets.datasets import Dataset
from svm_widgets.experiments.plane import Plane
from svm_widgets.widgets import theme
from svm_widgets.widgets.selection import Selection

LONGEST_LABEL = 11
ROOMY = 70


class Points:
    """Two marks, for the positive and the negative class; points with no class use the first."""

    def __init__(self, scales: theme.Scales, selection: Selection, size: int) -> None:
        self.selection, self.size = selection, size
        self.dataset: Dataset | None = None
        self.plane: Plane | None = None
        self.places = np.empty((0, 2))
        self.rows = np.empty(0, dtype=int)
        """The data's row for each point of the fit."""
        self.on_click: Callable[[int], None] = self.click
        self.on_drag: Callable[[int, float, float, object], None] = lambda *_: None
        """Called with the row, its new place, and a token that is the same throughout a drag."""
        self._drag: object = None
        self._members = [self.rows, self.rows]

        markers = (theme.POSITIVE_MARKER, theme.NEGATIVE_MARKER)
        self.marks = [
            theme.dots(scales, color, size, marker=marker, stroke=theme.PAPER, stroke_width=0.75)
            for color, marker in zip((theme.POSITIVE, theme.NEGATIVE), markers, strict=True)
        ]
        for side, mark in enumerate(self.marks):
            mark.observe(partial(self._hovered, side), "hovered_point")
            mark.on_element_click(partial(self._clicked, side))
            mark.on_drag(partial(self._dragged, side))
            mark.on_drag_end(partial(self._dragged, side))

    def draw(self, dataset: Dataset, plane: Plane) -> None:
        self.dataset, self.plane, self.places = dataset, plane, plane.places(dataset)
        negative = np.zeros(len(dataset.X), dtype=bool)
        if dataset.classes is not None:
            negative = dataset.y == dataset.classes[0]
        members = [np.flatnonzero(~negative), np.flatnonzero(negative)]
        # The browser moves a dragged marker itself; sending it our older place would pull it back.
        if self._drag is not None and all(map(np.array_equal, members, self._members)):
            return
        self._members, self._drag = members, None
        color = theme.MUTED if dataset.classes is None else theme.POSITIVE
        theme.put(self.marks[0], colors=[color])
        for mark, rows in zip(self.marks, members, strict=True):
            x, y = self.places[rows].T
            theme.put(mark, x=x, y=y, default_size=round(self.size * self.zoom))

    @property
    def zoom(self) -> float:
        """Markers and rings shrink as the points get crowded."""
        return round(float(np.clip(np.sqrt(ROOMY / max(len(self.places), 1)), 0.5, 1.0)), 1)

    def key(self) -> list[tuple[str, str]]:
        if self.dataset is None or self.dataset.classes is None:
            return []
        negative, positive = (_short(label) for label in self.dataset.classes[[0, -1]].tolist())
        if (negative, positive) == ("-1", "1"):
            negative, positive = "−1", "+1"
        return [(f"● {positive}", theme.POSITIVE), (f"▲ {negative}", theme.NEGATIVE)]

    def click(self, row: int) -> None:
        """Pass a click on to the shared selection."""
        if (point := self._point(row)) is not None:
            self.selection.click(point)

    def _point(self, row: int | None) -> int | None:
        found = np.flatnonzero(self.rows == row)
        return int(found[0]) if len(found) else None

    def _row(self, side: int, element: int | None) -> int | None:
        """None for a marker that has gone while its event was on the way."""
        members = self._members[side]
        return None if element is None or element >= len(members) else int(members[element])

    def _hovered(self, side: int, change: dict) -> None:
        if self._drag is None:
            self.selection.hover(self._point(self._row(side, change["new"])))

    def _clicked(self, side: int, _: object, event: dict) -> None:
        if (row := self._row(side, event["data"]["index"])) is not None:
            self.on_click(row)

    def _dragged(self, side: int, _: object, event: dict) -> None:
        ended = event["event"] == "drag_end"
        # A plain click also ends a drag, one with no moves in it.
        if (row := self._row(side, event["index"])) is None or (ended and self._drag is None):
            return
        token = self._drag or object()
        self._drag = None if ended else token
        self.on_drag(row, event["point"]["x"], event["point"]["y"], token)


def _short(label: object) -> str:
    text = f"{label:g}" if isinstance(label, float) else str(label)
    return text if len(text) <= LONGEST_LABEL else text[: LONGEST_LABEL - 1] + "…"
