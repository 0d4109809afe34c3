"""The dual variables as one bar per point."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.traces.frame import Frame, Snapshot
from svm_widgets.traces.notation import Notation
from svm_widgets.traces.shown import Shown
from svm_widgets.viewdata import outlines
from svm_widgets.viewdata.axes import round_up

HALF_WIDTH = 0.4
MOST_BARS, BINS = 300, 75
# A cap further above the tallest bar than this would flatten the bars, so it is left off the axis.
FARTHEST_CAP = 3.0


def heights(frame: Snapshot, notation: Notation) -> Floats:
    """Each point's multiplier; where a point has two, the upper one less the lower one."""
    return Shown(frame, notation).heights


@dataclass(frozen=True)
class Reach:
    """How far the bars of one solve are drawn, so that their axis stands still during play."""

    tallest: float
    caps: Floats | None
    """The upper bounds, if there are any: a row for each variable of a point."""

    @classmethod
    def of(cls, solved: Frame, notation: Notation) -> "Reach":
        tallest = float(np.abs(heights(solved, notation)).max())
        caps = notation.factor(solved) * solved.upper.reshape(-1, solved.trace.dual.n_points)
        if not np.isfinite(caps).all():
            return cls(round_up(1.1 * tallest) or 1.0, None)
        within_sight = caps.max() <= FARTHEST_CAP * tallest or not tallest
        return cls(float(caps.max()) if within_sight else round_up(1.1 * tallest), caps)

    def caps_in_sight(self) -> dict[int, Floats]:
        """The caps of each side that the axis reaches; those of side 1 hang below 0."""
        sides = enumerate([] if self.caps is None else self.caps)
        return {side: -caps if side else caps for side, caps in sides if caps.min() <= self.tallest}


def cap_ticks(frame: Frame, notation: Notation, caps: dict[int, Floats]) -> dict[float, str]:
    """A tick such as "C" for each side whose points share one cap."""
    ticks = {}
    for side, values in caps.items():
        if not np.ptp(values):
            name = notation.bound(frame, abs(values[0]), side)
            ticks[float(values[0])] = "−" + name if side else name
    return ticks


@dataclass(frozen=True)
class Bins:
    """Runs of neighbouring points that share a bar; of few points, each has its own."""

    rows: np.ndarray
    size: int

    @classmethod
    def of(cls, rows: np.ndarray) -> "Bins":
        return cls(rows, 1 if len(rows) <= MOST_BARS else -(-len(rows) // BINS))

    @cached_property
    def starts(self) -> np.ndarray:
        return np.arange(0, len(self.rows), self.size)

    @cached_property
    def centres(self) -> Floats:
        counts = np.diff(self.starts, append=len(self.rows))
        return np.add.reduceat(self.rows, self.starts) / counts

    @cached_property
    def half_width(self) -> float:
        """A problem's rows may be spread among many others, and a bar must stay visible."""
        if self.size > 1:
            return HALF_WIDTH * float(np.median(np.diff(self.centres)))
        return max(HALF_WIDTH, float(np.ptp(self.rows)) / 900)

    def bars(self, heights: Floats, beta: Floats) -> list[tuple[Floats, Floats, Floats]]:
        """Places, heights and half widths of the bars of the positive and of the negative points.

        A run's bar is its tallest point's. Where both signs rise from 0, they stand side by side.
        """
        sides = [
            np.maximum.reduceat(np.abs(heights) * own, self.starts) for own in (beta > 0, beta < 0)
        ]
        hangs = heights.min() < 0
        is_shared = (sides[0] > 0) & (sides[1] > 0) & (not hangs)
        half_widths = self.half_width / (1 + is_shared)
        found = []
        for sign, tallest in zip((1, -1), sides, strict=True):
            places, used = self.centres + sign * half_widths * is_shared, tallest > 0
            found.append((places[used], tallest[used] * (sign if hangs else 1), half_widths[used]))
        return found

    def tallest_point(self, heights: Floats, bar: int) -> int:
        first = bar * self.size
        return first + int(np.abs(heights[first : first + self.size]).argmax())


def outline(
    positions: np.ndarray, values: Floats, half_width: float | Floats = HALF_WIDTH
) -> Floats:
    """One path round a bar from 0 to each value."""
    corners = np.empty((len(positions), 4, 2))
    corners[..., 0] = positions[:, None] + np.outer(half_width, [-1, -1, 1, 1])
    corners[..., 1] = values[:, None] * np.array([0, 1, 1, 0])
    return outlines.chain(corners)


def tops(positions: np.ndarray, values: Floats, half_width: float | Floats = HALF_WIDTH) -> Floats:
    """A level stroke across the full width of each bar, at its value."""
    reach = half_width / HALF_WIDTH / 2
    return outlines.chain(
        np.stack([np.column_stack([positions + side, values]) for side in (-reach, reach)], axis=1)
    )


def ceiling(positions: np.ndarray, values: Floats) -> Floats:
    """One stepped line over all bars, with a corner only where the value changes."""
    starts = np.flatnonzero(np.diff(values, prepend=np.nan))
    edges = np.append(positions[starts] - 0.5, positions[-1] + 0.5)
    return np.column_stack([np.repeat(edges, 2)[1:-1], np.repeat(values[starts], 2)])
