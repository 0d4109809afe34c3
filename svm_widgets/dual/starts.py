"""Feasible points to start a solver from."""

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.dual.problem import Dual
from svm_widgets.kernels import Gram

NEGLIGIBLE = 1e-12
FEW_POINTS, SAMPLE = 1500, 64


def cold_start(dual: Dual, gram: Gram | None = None) -> Floats:
    """Zero, or where the variables must have a total, the first ones filled to their caps.

    In a large one-class problem, those first ones are the points that a sample shows to lie
    furthest out. Most of them stay, and each that does saves two passes over all points.
    """
    alpha, n = np.zeros(len(dual.sign)), dual.n_points
    if dual.total is None:
        return alpha
    if gram is None or n <= FEW_POINTS or dual.sign.min() < 0:
        return repair(dual, alpha)
    sample = np.arange(0, n, n // SAMPLE)
    weights = np.minimum(dual.upper[sample], dual.total)
    g = gram.product(np.arange(n), sample, weights * (dual.total / weights.sum()))
    order = (g + dual.linear).argsort(kind="stable")
    alpha[order] = _with_total(alpha[order], dual.upper[order], dual.total)
    return alpha


def warm_start(dual: Dual, alpha: Floats, old_cap: float) -> Floats:
    """A feasible point near `alpha`, which solved a dual whose first cap was `old_cap`."""
    return repair(dual, alpha * growth(dual, alpha, old_cap))


def growth(dual: Dual, alpha: Floats, old_cap: float) -> float:
    """Variables follow their caps, so that those at a cap stay at it when C changes."""
    cap = float(dual.upper[0])
    if max(cap, old_cap) < np.inf:
        return cap / old_cap
    return dual.total / float(alpha.sum()) if dual.total and alpha.any() else 1.0


def repair(dual: Dual, alpha: Floats) -> Floats:
    """Clip `alpha` to the box and restore the equalities."""
    alpha = _in_box(alpha, dual.upper)
    if dual.balanced:
        sides = [dual.sign > 0, dual.sign < 0]
        lighter = min(alpha[side].sum() for side in sides)
        for side in sides:
            total = lighter if dual.total is None else dual.total / 2
            alpha[side] = _with_total(alpha[side], dual.upper[side], total)
    elif dual.total is not None:
        alpha = _with_total(alpha, dual.upper, dual.total)
    return alpha


def _with_total(alpha: Floats, upper: Floats, total: float) -> Floats:
    """Change as few variables as possible: free ones first, so that the others keep their role."""
    missing = total - alpha.sum()
    if abs(missing) <= 4 * np.finfo(float).eps * total:
        return alpha
    is_free = (alpha > 0) & (alpha < upper)
    order = np.argsort(~is_free, kind="stable")
    room = np.minimum(upper - alpha if missing > 0 else alpha, abs(missing))[order]
    still_needed = abs(missing) - (room.cumsum() - room)
    # A remainder of rounding must not turn a variable at its bound into a free one.
    crumb = np.where(is_free[order], 0.0, NEGLIGIBLE * total)
    change = np.where(still_needed >= room - crumb, room, still_needed)
    change[still_needed <= crumb] = 0.0
    alpha[order] += np.copysign(change, missing)
    return _in_box(alpha, upper)


def _in_box(alpha: Floats, upper: Floats) -> Floats:
    return np.where(alpha >= upper * (1 - NEGLIGIBLE), upper, np.maximum(alpha, 0.0))
