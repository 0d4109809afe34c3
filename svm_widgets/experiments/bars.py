"""The dual variables as one bar per point."""

from dataclasses import dataclass

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.experiments import outlines
from svm_widgets.experiments.frame import Frame
from svm_widgets.experiments.notation import Notation
from svm_widgets.experiments.snapshot import Snapshot

HALF_WIDTH = 0.4
# A cap further above the tallest bar than this would flatten the bars, so it is left off the axis.
FARTHEST_CAP = 3.0


def heights(frame: Snapshot, notation: Notation) -> Floats:
    """Each point's multiplier; where a point has two, the upper one less the lower one."""
    dual = frame.iterate.dual
    return notation.factor(frame) * (dual.beta(frame.alpha) if dual.paired else frame.alpha)


def round_up(value: float) -> float:
    """The next of ten steps in each decade, so that an axis holds still under a small change."""
    return float(10 ** (np.ceil(10 * np.log10(value)) / 10)) if value > 0 else 0.0


@dataclass(frozen=True)
class Reach:
    """How far the bars of one solve are drawn, so that their axis stands still during play."""

    tallest: float
    caps: Floats | None
    """Each point's upper bound, if there is one."""

    @classmethod
    def of(cls, solved: Frame, notation: Notation) -> "Reach":
        tallest = float(np.abs(heights(solved, notation)).max())
        caps = notation.factor(solved) * solved.upper[: solved.trace.dual.n_points]
        if not np.isfinite(caps).all():
            return cls(round_up(1.1 * tallest) or 1.0, None)
        within_sight = caps.max() <= FARTHEST_CAP * tallest or not tallest
        return cls(float(caps.max()) if within_sight else round_up(1.1 * tallest), caps)

    @property
    def shows_caps(self) -> bool:
        return self.caps is not None and self.caps.min() <= self.tallest


def outline(positions: np.ndarray, values: Floats, half_width: float = HALF_WIDTH) -> Floats:
    """One path round a bar from 0 to each value."""
    corners = np.empty((len(positions), 4, 2))
    corners[..., 0] = positions[:, None] + half_width * np.array([-1, -1, 1, 1])
    corners[..., 1] = values[:, None] * np.array([0, 1, 1, 0])
    return outlines.chain(corners)


def tops(positions: np.ndarray, values: Floats) -> Floats:
    """A level stroke across the full width of each bar, at its value."""
    return outlines.chain(
        np.stack([np.column_stack([positions + side, values]) for side in (-0.5, 0.5)], axis=1)
    )


def ceiling(positions: np.ndarray, values: Floats) -> Floats:
    """One stepped line over all bars, with a corner only where the value changes."""
    starts = np.flatnonzero(np.diff(values, prepend=np.nan))
    edges = np.append(positions[starts] - 0.5, positions[-1] + 0.5)
    return np.column_stack([np.repeat(edges, 2)[1:-1], np.repeat(values[starts], 2)])
