"""The dual variables as one bar per point."""

from dataclasses import dataclass

import numpy as np

from svm_widgets.arrays import Floats, Indices
from svm_widgets.traces.frame import Frame, Snapshot
from svm_widgets.traces.notation import Notation
from svm_widgets.traces.shown import Shown
from svm_widgets.viewdata.axes import round_up
from svm_widgets.viewdata.outlines import boxes, segments

HALF_WIDTH = 0.4
MOST_BARS = 300
# A cap further above the tallest bar than this would flatten the bars, so it is left off the axis.
FARTHEST_CAP = 3.0


@dataclass(frozen=True)
class BarLimits:
    """How far the bars of one solve are drawn, so that their axis stands still during play."""

    tallest: float
    caps: Floats | None
    """The upper bounds, if there are any: a row for each variable of a point."""

    @classmethod
    def of(cls, solved: Frame, notation: Notation) -> "BarLimits":
        tallest = float(np.abs(Shown(solved, notation).heights).max())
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
class BarLayout:
    """Where the points stand along the axis, and which of them have a bar.

    Few points stand at their row numbers. A crowd is sorted by class and by its final multiplier,
    and each short run of it, all of one role, shares the bar of its first point.
    """

    places: np.ndarray
    points: Indices
    """Those with a bar, from left to right."""
    centres: Floats
    half_widths: Floats
    stretches: list[tuple[float, str]]
    """Of a crowd: the middle and the role of each stretch of like points, the longest first."""

    @classmethod
    def of(cls, solved: Frame, notation: Notation) -> "BarLayout":
        rows, n = solved.trace.rows, len(solved.trace.rows)
        if n <= MOST_BARS:
            # A problem's rows may be spread among many others, and a bar must stay visible.
            half_width = max(HALF_WIDTH, float(np.ptp(rows)) / 900)
            return cls(rows, np.arange(n), rows.astype(float), np.full(n, half_width), [])
        values, role = Shown(solved, notation).heights, solved.role
        side = solved.trace.y if solved.variant.task == "classification" else np.zeros(n)
        stage = np.sign(values) * np.select([role == "bounded", role == "free"], [2, 1])
        order = np.lexsort([-values, -stage, -side])
        firsts = np.flatnonzero(np.diff((8 * side + stage)[order], prepend=np.nan))
        starts = np.union1d(firsts, np.arange(MOST_BARS) * n // MOST_BARS)
        widths, lengths = np.diff(starts, append=n), np.diff(firsts, append=n)
        middles, roles = firsts + (lengths - 1) / 2, role[order[firsts]]
        stretches = [(float(middles[k]), str(roles[k])) for k in np.argsort(-lengths)]
        return cls(order.argsort(), order[starts], starts + (widths - 1) / 2, widths / 2, stretches)

    def outlines(self, frame: Snapshot, values: Floats) -> list[Floats]:
        """A path round the bars of the points that raise f, and one for those that lower it."""
        beta, values = frame.iterate.beta[self.points], values[self.points]
        left, right = self.centres - self.half_widths, self.centres + self.half_widths
        return [boxes(left[own], right[own], 0.0, values[own]) for own in (beta > 0, beta < 0)]

    def tops(self, values: Floats) -> Floats:
        """A level stroke across each bar at its value, unless that is 0."""
        values, reach = values[self.points], np.maximum(self.half_widths, 0.5)
        at, reach, values = (each[values != 0] for each in (self.centres, reach, values))
        return segments(at - reach, values, at + reach, values)

    def ceiling(self, caps: Floats) -> Floats:
        """One stepped line over all bars, with a corner only where the cap changes."""
        caps, lefts = caps[self.points], self.places[self.points] - 0.5
        starts = np.flatnonzero(np.diff(caps, prepend=np.nan))
        edges = np.append(lefts[starts], self.places.max() + 0.5)
        return np.column_stack([np.repeat(edges, 2)[1:-1], np.repeat(caps[starts], 2)])
