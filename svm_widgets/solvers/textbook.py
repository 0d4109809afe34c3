"""SMO as lecture notes have it, in plain NumPy. Read this file first.

Every variant is the problem

    minimise  D(α) = ½ αᵀQα + pᵀα   subject to  0 ≤ αᵢ ≤ Cᵢ  and  Σ yᵢαᵢ = constant.

For C-SVC, y holds the labels, Qᵢⱼ = yᵢyⱼKᵢⱼ and p = −1. Then Eᵢ = yᵢ ∂D/∂αᵢ is Platt's error,
f(xᵢ) − yᵢ, less the b that cancels in every difference. Other variants differ only in their data:

- A regression has two variables per point, α with y = +1 and α* with y = −1.
- The ν variants also fix Σ αᵢ, so both variables of a pair must have the same y.
- Without an intercept every y is +1. If Σ αᵢ is not fixed either, one variable moves alone.

The compiled loop in `block/smo.py` takes the same steps on a faster layout.

Platt (1998) gives the step, and Keerthi et al. (2001) the choice of a pair.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.dual import Iterate

# Below this share of the largest kernel value, a step's parabola counts as a straight line.
FLAT, LEAST_CURVATURE = 1e-14, 1e-100


class Segment(NamedTuple):
    """D along the line on which a step moves αⱼ. It is a parabola, cut off at L and H."""

    slope: float
    eta: float
    """The second derivative."""
    unclipped: float
    """The change in αⱼ that leads to the parabola's lowest point."""
    L: float
    H: float


def segment(it: Iterate, i: int | None, j: int) -> Segment:
    """The line on which αⱼ moves, with αᵢ keeping the equality; or alone, if `i` is None."""
    alpha, C, y, E = it.alpha, it.dual.upper, it.z, -it.v
    Q = it.part_of_Q([j] if i is None else [i, j])
    if i is None:
        slope, eta = y[j] * E[j], Q[0, 0]
        L, H = 0.0, C[j]
    else:
        slope, eta = y[j] * (E[j] - E[i]), Q[0, 0] + Q[1, 1] - 2 * y[i] * y[j] * Q[0, 1]
        if y[i] == y[j]:
            L, H = max(0.0, alpha[i] + alpha[j] - C[i]), min(C[j], alpha[i] + alpha[j])
        else:
            L, H = max(0.0, alpha[j] - alpha[i]), min(C[j], C[i] + alpha[j] - alpha[i])
    # Two equal points have η = 0. The floor then sends the step to an end of the segment.
    floor = max(LEAST_CURVATURE, FLAT * np.abs(Q.diagonal()).max())
    return Segment(*map(float, (slope, eta, -slope / max(eta, floor), L, H)))


def smo_step(it: Iterate, i: int | None, j: int) -> Floats:
    """The new α after minimising D over αᵢ and αⱼ."""
    old, C, y = it.alpha, it.dual.upper, it.z
    line = segment(it, i, j)
    alpha = old.copy()
    alpha[j] = np.clip(old[j] + line.unclipped, line.L, line.H)
    if i is not None:
        alpha[i] = old[i] + y[i] * y[j] * (old[j] - alpha[j])
        # Rounding can leave a variable a hair from its bound, where it would seem free to move.
        hair = 1e-15 * max(old[i], old[j], alpha[i], alpha[j])
        for k in (i, j):
            alpha[k] = 0.0 if alpha[k] <= hair else C[k] if alpha[k] >= C[k] - hair else alpha[k]
    return alpha


def select_pair(it: Iterate) -> tuple[int | None, int]:
    """The maximal violating pair: of all that can move, the one along which D falls fastest."""
    E = -it.v
    up = np.where(it.can_go_up, E, np.inf)  # Where yα can rise, a low E is a violation.
    down = np.where(it.can_go_down, E, -np.inf)
    if not it.dual.moves_in_pairs:
        return None, int(np.maximum(-up, down).argmax())
    pairs = [
        (int(members[up[members].argmin()]), int(members[down[members].argmax()]))
        for members, _ in it.dual.equalities
    ]
    return max(pairs, key=lambda pair: down[pair[1]] - up[pair[0]])


def smo(it: Iterate, tol: float = 1e-6) -> Iterator[Floats]:
    """Yield α after each step, until the KKT conditions hold within `tol`."""
    while it.violation > tol:
        it = it.moved_to(smo_step(it, *select_pair(it)))
        yield it.alpha
