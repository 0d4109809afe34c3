"""A table of shaded cells, for the views that are heat maps."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import bqplot as bq
import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.viewdata.outlines import chain
from svm_widgets.widgets.panels.point_chart import NOTE_MARGIN, note_mark, trace_out, write
from svm_widgets.widgets.toolkit import theme

# From the faintest shade to the strongest, on which the text must still be easy to read.
OPACITIES = (0.04 + 0.56 * np.linspace(0, 1, 10) ** 1.6).tolist()
_CORNERS = 0.5 * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]])


def squares(cells: Any) -> Floats:
    """One path round each of these (row, column) cells."""
    return chain(np.reshape(cells, (-1, 1, 2))[..., ::-1] + _CORNERS)


def notes(*offsets: int, height: int = 14) -> list[bq.Label]:
    """Lines of text above a chart, at these distances in pixels from its top left corner."""
    marks = [note_mark() for _ in offsets]
    for mark, offset in zip(marks, offsets, strict=True):
        theme.put(mark, x_offset=offset, y_offset=-height)
    return marks


def name_ticks(axis: bq.Axis, limits: tuple[float, float], names: dict[int, str]) -> None:
    """Give an axis this range, and ticks at whole numbers with these names."""
    # The names go first: moving the ticks starts a transition that would restore the old ones.
    theme.put(axis, tick_labels=names)
    theme.set_range(axis.scale, *limits)
    theme.put(axis, tick_values=np.array(list(names)))


class HeatMap:
    """Cell (row, column) is centred on x = column, y = row."""

    def __init__(self, from_top: bool, *front: Callable[[theme.Scales], bq.Mark], **margin: int):
        """Each of `front` makes a mark that lies over the cells; they are kept in `front`."""
        self.scales = theme.scales()
        self.scales["y"].reverse = from_top
        self.shape = (0, 0)
        self.shading = theme.area(self.scales, theme.CHECK, stroke_width=1, colors=[theme.PAPER])
        self.shading.fill_colors = [theme.CHECK] * len(OPACITIES)
        self.shading.fill_opacities = OPACITIES
        self.numbers = theme.text(self.scales, align="middle", default_size=13)
        self.front = [make(self.scales) for make in front]
        self.note = note_mark()
        self.backdrop = theme.backdrop(self.scales)
        self.x_axis = theme.axis(self.scales["x"])
        self.y_axis = theme.axis(self.scales["y"], side="left")
        marks = [self.shading, *self.front, self.numbers, self.note, self.backdrop]
        self.figure = theme.figure(
            marks, [self.x_axis, self.y_axis], **({"top": NOTE_MARGIN, "right": 4} | margin)
        )

    def on_click(self, action: Callable[[int, int], object]) -> None:
        """Call `action(row, column)`, on whichever thread the click arrives."""

        def clicked(_: bq.Image, event: dict) -> None:
            action(round(event["data"]["click_y"]), round(event["data"]["click_x"]))

        self.backdrop.on_element_click(clicked)
        self.figure.add_class("svmw-clickable")

    def holds(self, row: int, column: int) -> bool:
        return 0 <= row < self.shape[0] and 0 <= column < self.shape[1]

    def name_axes(
        self, x_label: str, columns: Sequence[str], y_label: str, rows: Sequence[str]
    ) -> None:
        self.shape = (len(rows), len(columns))
        for axis, label, names, most in (
            (self.x_axis, x_label, columns, 13),
            (self.y_axis, y_label, rows, 10),
        ):
            ticks = range(0, len(names), -(-len(names) // most) or 1)
            name_ticks(axis, (-0.5, max(len(names), 1) - 0.5), {at: names[at] for at in ticks})
            theme.put(axis, label=label, visible=bool(names))
        clearance = min(
            22 + 8 * max(map(len, rows), default=0), self.figure.fig_margin["left"] - 14
        )
        theme.put(self.y_axis, label_offset=f"{clearance}px")
        theme.put(
            self.backdrop,
            x=np.array([-0.5, len(columns) - 0.5]),
            y=np.array([-0.5, len(rows) - 0.5])[:: -1 if self.scales["y"].reverse else 1],
        )

    def draw(self, shades: Floats, text: Callable[[int, int], str] | None, size: int = 13) -> None:
        """`shades` run from 0 to 1, with NaN for a cell that stays clear."""
        levels = np.rint(shades * (len(OPACITIES) - 1))
        layers = [squares(np.argwhere(levels == level)) for level in range(len(OPACITIES))]
        theme.put(self.shading, **theme.paths(*layers))
        cells = [] if text is None else [(c, r, text(r, c)) for r, c in np.ndindex(shades.shape)]
        theme.put(self.numbers, default_size=size)
        write(self.numbers, [cell for cell in cells if cell[2]])

    def clear(self) -> None:
        self.name_axes("", [], "", [])
        self.draw(np.empty((0, 0)), None)
        for mark in self.front:
            trace_out(mark, [])
