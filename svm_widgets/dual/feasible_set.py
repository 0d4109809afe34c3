"""Two questions about the dual's box and equalities, which first-order solvers ask at each step."""

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.dual.problem import Dual
from svm_widgets.dual.starts import repair


def project(dual: Dual, alpha: Floats) -> Floats:
    """The feasible point nearest to `alpha`.

    With no equality that is `alpha`, clipped to the box. An equality first shifts all of its z·a by
    one amount, which is its multiplier.
    """
    if not dual.moves_in_pairs:
        return np.clip(alpha, 0.0, dual.upper)
    # No variable can end above this, so it can stand for an absent cap.
    low, high = _limits(dual, dual.total or float(np.abs(alpha).sum()))
    values = dual.z * alpha
    for members, total in dual.equalities:
        own, floor, ceiling = values[members], low[members], high[members]
        # The clipped sum is piecewise linear in the shift, with a kink at each bound.
        kinks = np.concatenate([floor - own, ceiling - own])
        order = kinks.argsort()
        kinks, slopes = kinks[order], np.where(order < len(own), 1.0, -1.0).cumsum()
        sums = floor.sum() + np.append(0.0, (slopes[:-1] * (kinks[1:] - kinks[:-1])).cumsum())
        values[members] = np.minimum(
            np.maximum(own + np.interp(total, sums, kinks), floor), ceiling
        )
    return repair(dual, dual.z * values)


def best_corner(dual: Dual, gradient: Floats) -> Floats:
    """The feasible point with the least gradient · a, for a dual that is bounded.

    Each equality starts with all z·a at their lowest, and raises the cheapest until it holds.
    """
    if not dual.moves_in_pairs:
        return np.where(gradient < 0, dual.upper, 0.0)
    values, high = _limits(dual, dual.total or np.inf)
    for members, total in dual.equalities:
        order = members[(dual.z * gradient)[members].argsort(kind="stable")]
        room = high[order] - values[order]
        missing = total - values[members].sum()
        values[order] += np.minimum(np.maximum(missing - (room.cumsum() - room), 0.0), room)
    return np.abs(values)


def _limits(dual: Dual, most: float) -> tuple[Floats, Floats]:
    """The lowest and highest z·a of each variable, if no variable is above `most`."""
    ends = dual.z * np.minimum(dual.upper, most)
    return np.minimum(ends, 0.0), np.maximum(ends, 0.0)
