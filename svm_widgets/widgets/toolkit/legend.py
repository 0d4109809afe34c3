"""A chart's key, as one line of text above its plot."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from svm_widgets.widgets.toolkit import theme

GAP = 12
# How far a key that is too long may reach into the figure's left margin, in pixels.
OVERHANG = 38
LONGEST_LABEL = 11


class Legend:
    def __init__(self, width: float) -> None:
        """`width` is the plot's usual width in pixels."""
        self.width = width
        self.mark = theme.text(theme.scales(), y_offset=-13)
        self._drawn: object = None

    def draw(self, entries: Sequence[tuple[str, str]]) -> None:
        """Write (text, colour) entries from left to right, leaving out those with no room."""
        if self._drawn == (drawn := (entries, self.width)):
            return
        self._drawn = drawn
        edges = np.cumsum([0, *(_width(text) + GAP for text, _ in entries)])
        count = int(np.count_nonzero(edges[1:] - GAP <= self.width + OVERHANG))
        overhang = max(edges[count] - GAP - self.width, 0)
        # Neighbours of one colour are one text, which cannot overlap however narrow the plot is.
        runs = [list(run) for _, run in groupby(range(count), lambda k: entries[k][1])]
        firsts = [run[0] for run in runs]
        theme.put(
            self.mark,
            x=(edges[firsts] - overhang) / self.width,
            y=np.ones(len(runs)),
            text=np.array(["\N{EN SPACE} ".join(entries[k][0] for k in run) for run in runs]),
            colors=[entries[k][1] for k in firsts] or [theme.INK],
        )


def shortened(text: str, length: int = LONGEST_LABEL) -> str:
    return text if len(text) <= length else text[: max(length - 1, 1)] + "…"


def _width(text: str) -> float:
    """A generous guess in pixels, since the browser's text cannot be measured from here."""
    return sum(
        7.8 if char.islower() else 9 if char.isalnum() else 4.5 if char in " ." else 12
        for char in text
    )
