"""A chart's key, as one line of text above its plot."""

from collections.abc import Sequence

import numpy as np

from svm_widgets.widgets import theme

Entry = tuple[str, str]
GAP = 1.5


class Key:
    def __init__(self) -> None:
        self.mark = theme.text(theme.scales(), y_offset=-13)

    def draw(self, first: Sequence[Entry], second: Sequence[Entry], compact: bool) -> None:
        """Write (text, colour) entries from left to right, leaving out those with no room."""
        # The plot's width in characters; an SVG text cannot be measured from here.
        room = 21 if compact else 42
        entries = [*first, *second]
        ends = np.cumsum([len(text) + GAP for text, _ in entries])
        entries = entries[: np.count_nonzero(ends - GAP <= room + 4)]
        overhang = max(ends[len(entries) - 1] - GAP - room, 0) if entries else 0
        starts = np.append(0, ends)[: len(entries)] - overhang
        theme.put(
            self.mark,
            x=starts / room,
            y=np.ones(len(entries)),
            text=np.array([text for text, _ in entries]),
            colors=[color for _, color in entries] or [theme.INK],
        )
