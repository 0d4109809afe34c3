"""A table of shaded cells, for the views that are heat maps."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.viewdata.axes import short_names
from svm_widgets.viewdata.outlines import boxes
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.chart import (
    AxisSpec,
    Chart,
    Entries,
    Size,
    set_labels,
    set_paths,
    text_width,
)

# From the faintest shade to the strongest, on which the text must still be easy to read.
OPACITIES = (0.04 + 0.56 * np.linspace(0, 1, 10) ** 1.6).tolist()
# The smallest text that is worth writing, in pixels.
SMALLEST_TEXT = 9


def squares(cells: Any) -> Floats:
    """One path round each of these (row, column) cells."""
    y, x = np.reshape(cells, (-1, 2)).T
    return boxes(x - 0.5, x + 0.5, y - 0.5, y + 0.5)


def _fitted(names: Sequence[str], room: float) -> list[str]:
    """The names, cut as little as lets each fit in `room` pixels, but to no less than 3 letters."""
    for length in range(min(max(map(len, names), default=0), 40), 3, -1):
        if max(map(text_width, cut := short_names(names, length))) <= room:
            return cut
    return short_names(names, 3)


class CellChart(Chart):
    """Cell (row, column) is centred on x = column, y = row, and may hold a number."""

    def __init__(self, from_top: bool) -> None:
        super().__init__()
        self.scales["y"].reverse = from_top
        self.shape = (0, 0)
        self.numbers = theme.text(self.scales, align="middle")

    def name_cells(
        self,
        size: Size,
        columns: Sequence[str],
        rows: Sequence[str],
        labels: tuple[str, str] = ("", ""),
        note: str | Entries = "",
        are_classes: bool = False,
    ) -> None:
        """Names of classes are cut to fit. If names still lack room, some are left out."""
        self.shape = (len(rows), len(columns))
        if are_classes:
            rows = _fitted(rows, 0.3 * size[0])
            width = size[0] - (48 if labels[1] else 28) - max(map(text_width, rows), default=0)
            columns = _fitted(columns, width / max(len(columns), 1) - 5)
        x_limits, y_limits = ((-0.5, max(count, 1) - 0.5) for count in self.shape[::-1])
        # Where names crowd, those that come first stay, and the last column's should.
        names: dict[float, str] = dict(reversed(list(enumerate(columns))))
        x = AxisSpec(x_limits, labels[0], names, "" if are_classes else ": ")
        y = AxisSpec(y_limits, labels[1], dict(enumerate(rows)))
        self.lay_out(size, x, y, note, right=8 if are_classes else 14)

    def write_cells(self, *texts: Callable[[int, int], str]) -> bool:
        """Write the first of `texts` that has room, as large as fits, and say whether any had."""
        return any(map(self._write, texts))

    def _write(self, text: Callable[[int, int], str]) -> bool:
        width, height = np.divide(self.plot_size, np.maximum(self.shape[::-1], 1))
        shape = self.shape if height >= SMALLEST_TEXT else (0, 0)
        cells = [(c, r, words) for r, c in np.ndindex(shape) if (words := text(r, c))]
        widest = max((text_width(words, 1) for *_, words in cells), default=1.0)
        size = int(min(16, height, (width - 4) / widest))
        set_labels(self.numbers, cells if size >= SMALLEST_TEXT else [])
        theme.put(self.numbers, default_size=max(size, SMALLEST_TEXT))
        return size >= SMALLEST_TEXT


class HeatMap(CellChart):
    def __init__(self, from_top: bool, *frames: str) -> None:
        """`frames` are the colours of marks that outline cells; the marks are kept in `frames`."""
        super().__init__(from_top)
        self.shading = theme.area(self.scales, theme.CHECK, stroke_width=1, colors=[theme.PAPER])
        self.shading.fill_colors = [theme.CHECK] * len(OPACITIES)
        self.shading.fill_opacities = OPACITIES
        self.frames = [theme.line(self.scales, color, apply_clip=False) for color in frames]
        self.build(self.shading, *self.frames, self.numbers)

    def shade(self, shades: Floats) -> None:
        """`shades` run from 0 to 1, with NaN for a cell that stays clear."""
        levels = np.rint(shades * (len(OPACITIES) - 1))
        layers = [squares(np.argwhere(levels == level)) for level in range(len(OPACITIES))]
        set_paths(self.shading, *layers)
