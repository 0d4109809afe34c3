"""The training points as markers that report hovers, clicks and drags."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from html import escape

import ipywidgets as widgets
import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.session import edits
from svm_widgets.session.class_problems import label_text
from svm_widgets.session.history import is_made_up
from svm_widgets.session.plane import Plane
from svm_widgets.viewdata.points import DrawnPoints, row_name, row_values
from svm_widgets.widgets.panels.data.palette import point_colors
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.legend import shortened
from svm_widgets.widgets.toolkit.pointer import Pointer

ROOMY = 70
# As a share of the window: less than a pixel, and more than any rounding.
SAME_PLACE = 1e-3


@dataclass(eq=False)
class Grab:
    """One drag, from start to end. It holds no row if its marker had gone."""

    row: int | None = None
    has_moved: bool = False


class Points:
    """A mark each for the positive class or no class, the negative class, and any other classes.

    Held-out points are hollow, and take no pointer.
    """

    def __init__(self, scales: theme.Scales, pointer: Pointer, size: int) -> None:
        self.pointer, self.size = pointer, size
        self.cast: DrawnPoints | None = None
        self.plane: Plane | None = None
        self.places = np.empty((0, 2))
        self.rows = np.empty(0, dtype=int)
        """The data's row for each point of the fit."""
        self.on_click: Callable[[int], None] = self.click
        self.on_drag: Callable[[Grab, float, float], None] = lambda *_: None
        self._grab = Grab()
        self._is_dragged = False
        self._members = [self.rows] * 3

        self.marks = [
            theme.dots(scales, size=size, marker=marker, stroke=theme.PAPER, stroke_width=0.75)
            for marker in (theme.POSITIVE_MARKER, theme.NEGATIVE_MARKER, "square")
        ]
        self.held_out = theme.rings(scales, theme.MUTED, size, marker="diamond", stroke_width=1.25)
        self.tooltip = theme.styled(widgets.HTML(), "svmw-tooltip")
        for side, mark in enumerate(self.marks):
            mark.observe(partial(self._hovered, side), "hovered_point")
            mark.on_element_click(partial(self._clicked, side))
            mark.on_drag_start(partial(self._grabbed, side))
            mark.on_drag(self._dragged)
            mark.on_drag_end(self._dragged)

    def draw(
        self, cast: DrawnPoints, plane: Plane, places: Floats, held_out: Floats | None
    ) -> None:
        """`places` has a row for each row of the data, NaN where that is not to be drawn."""
        self.cast, self.plane, self.places, dataset = cast, plane, places, cast.data.dataset
        members = [rows[~np.isnan(places[rows, 0])] for rows in cast.members]
        # The browser moves a dragged marker itself; sending it our older place would pull it back.
        if self._is_dragged and all(map(np.array_equal, members, self._members)):
            return
        self._members, self._is_dragged = members, False
        size = round(self.size * self.zoom)
        # A made-up point has nothing to tell that the axes and the status line do not.
        tooltip = None if is_made_up(dataset.name) else self.tooltip
        for mark, rows in zip(self.marks, members, strict=True):
            if len(rows) or len(mark.x):
                x, y = places[rows].T
                colors = point_colors(cast, plane, edits.keep(dataset, rows)) or mark.colors
                theme.put(mark, x=x, y=y, colors=colors, default_size=size, tooltip=tooltip)
        if held_out is None or cast.held_out is None:
            theme.clear(self.held_out)
        else:
            (x, y), colors = held_out.T, point_colors(cast, plane, cast.held_out)
            theme.put(self.held_out, x=x, y=y, colors=colors, default_size=size)

    @property
    def count(self) -> int:
        return sum(map(len, self._members))

    @property
    def zoom(self) -> float:
        """Markers and rings shrink as the points get crowded."""
        return round(float(np.clip(np.sqrt(ROOMY / max(self.count, 1)), 0.4, 1.0)), 1)

    def key(self) -> list[tuple[str, str]]:
        if self.cast is None or (classes := self.cast.data.dataset.classes) is None:
            return []
        positive, negative = (
            "the rest" if code is None else shortened(label_text(classes[code]))
            for code in self.cast.sides
        )
        if (negative, positive) == ("-1", "1"):
            negative, positive = "−1", "+1"
        color = theme.MUTED if self.cast.sides[1] is None else theme.NEGATIVE
        return [(f"● {positive}", theme.POSITIVE), (f"▲ {negative}", color)]

    def click(self, row: int) -> None:
        """Pass a click on to the shared selection."""
        if (point := self._point(row)) is not None:
            self.pointer.click(point)

    def _point(self, row: int | None) -> int | None:
        found = np.flatnonzero(self.rows == row)
        return int(found[0]) if len(found) else None

    def _row(self, side: int, element: int | None) -> int | None:
        """None for a marker that has gone while its event was on the way."""
        members = self._members[side]
        return None if element is None or element >= len(members) else int(members[element])

    def _hovered(self, side: int, change: dict) -> None:
        if not self._is_dragged:
            row = self._row(side, change["new"])
            self.pointer.hover(self._point(row))
            if row is not None and self.marks[side].tooltip is not None:
                self.pointer.post(self._describe, row)

    def _describe(self, row: int) -> None:
        if self.cast is None or self.plane is None or row >= len(self.places):
            return
        dataset = self.cast.data.dataset
        values = row_values(dataset, row, self.plane.projection.labels)
        cells = "".join(f"<tr><td>{escape(k)}</td><td>{escape(v)}</td></tr>" for k, v in values)
        self.tooltip.value = f"<b>{escape(row_name(dataset, row))}</b><table>{cells}</table>"

    def _clicked(self, side: int, _: object, event: dict) -> None:
        self.pointer.post(self._click_marker, side, event["data"])

    def _click_marker(self, side: int, marker: dict) -> None:
        if (row := self._row_at(side, marker)) is not None:
            self.on_click(row)

    def _row_at(self, side: int, marker: dict) -> int | None:
        """While a cell runs, gestures wait; each may then renumber the markers of the next."""
        row = self._row(side, marker["index"])
        if self.plane is None or self.plane.is_exact:
            return row
        offsets = np.abs(self.places - (marker["x"], marker["y"])) / self.plane.size
        there = np.flatnonzero((offsets < SAME_PLACE).all(axis=1)).tolist()
        return row if row in there else next(iter(there), None)

    def _grabbed(self, side: int, _: object, event: dict) -> None:
        self._grab = Grab()
        self.pointer.post(self._take_hold, self._grab, side, {**event, **event["point"]})

    def _take_hold(self, grab: Grab, side: int, marker: dict) -> None:
        grab.row = self._row_at(side, marker)

    def _dragged(self, _: object, event: dict) -> None:
        ended = event["event"] == "drag_end"
        self._grab.has_moved |= not ended
        self._is_dragged = not ended
        if self._grab.has_moved:  # A plain click also ends a drag, one with no moves in it.
            self.on_drag(self._grab, event["point"]["x"], event["point"]["y"])
