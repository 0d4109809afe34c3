"""Solves for w itself, where the feature space can be written down and the dual fails.

If one feature is 10⁸ times another, the small one is lost in K, and w = Σ β φ(x) would need more
digits of β than float64 has. The primal has no such trouble: scaling a feature only changes the
price of its weight. So this is a primal-dual interior-point method (Mehrotra, 1992) that keeps
θ = (w, b, μ) and α as separate unknowns, and solves a system as small as θ at each step:

    Aθ + ridge·α + p = s − ξ      A has the row (sign·φ(x), sign, 1) for each variable
    Aᵀα = (w, 0, total)
    α·s = (upper − α)·ξ = 0       with α, s, upper − α and ξ all ≥ 0
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.linalg import cho_solve, qr

from svm_widgets.arrays import Floats
from svm_widgets.dual import Dual, Iterate, read_out, repair
from svm_widgets.solvers import accuracy
from svm_widgets.solvers.block.table import ROUNDING
from svm_widgets.solvers.interface import Ending, Solution
from svm_widgets.solvers.progress import Progress, announce
from svm_widgets.solvers.work import primal_work

MOST_ITERATIONS, MOST_IN_VAIN = 150, 5
TO_BOUNDARY = 0.995
# A feature whose own part is below this share of its size is a combination of the others.
DEPENDENT = 1e-14
# Σ β φ(x) may miss w by this share of its terms; and below the second share it counts as 0.
MOST_MISMATCH, CANCELLED = 1e-6, 1e-11
# Iterations stop once both errors are this share of what is allowed.
AMPLE = 1e-4


class Basis(NamedTuple):
    """Orthonormal directions in the feature space, in which no coordinate hides another."""

    directions: Floats
    coordinates: Floats
    """A row for each point."""
    lost: float
    """The size of the largest part of a feature that could not be told from rounding."""

    def mismatch(self, w: Floats | float, dual: Dual, alpha: Floats) -> float:
        """By what share of its terms Σ β φ(x) misses w, in the worst direction."""
        terms = dual.per_point(alpha) @ np.abs(self.coordinates) + np.abs(w) + 1e-300
        return float((np.abs(w - dual.beta(alpha) @ self.coordinates) / terms).max(initial=0.0))


def solve_in_primal(last: Iterate, features: Floats, tol: float) -> tuple[Solution | None, float]:
    """The solution, with its w, or None if float64 cannot confirm one; and the work that it took.

    `last` is where the dual solver gave up. `features` has a column for each point.
    """
    dual = last.dual
    basis = _basis_of(features, is_centred=dual.balanced)
    step_work, work = primal_work(basis.coordinates.shape[1], len(dual.sign)), 0.0

    def proves_overlap(alpha: Floats) -> bool:
        return dual.needs_margin and basis.mismatch(0.0, dual, alpha) <= CANCELLED

    if proves_overlap(last.alpha):
        return Solution(read_out(last), 0, Ending.NO_MARGIN), work
    best, least, in_vain, overlap = None, 1.0, 0, None
    with np.errstate(all="ignore"):
        for count, (own_w, alpha, room) in enumerate(_central_path(dual, basis.coordinates)):
            announce(Progress(count, math.inf, math.inf, 0.0))
            work += step_work
            w = basis.directions @ own_w
            g = np.einsum("i,ij->j", w, features)
            inner = read_out(Iterate(dual, last.gram, np.minimum(alpha, dual.upper), g, w))
            allowed = accuracy.allowed_violation(inner, tol)
            if dual.needs_margin and not (inner.primal < 0 < allowed):
                feasible = repair(dual, alpha)
                overlap = feasible if proves_overlap(feasible) else overlap
                continue
            alpha = _on_bounds(dual, alpha, room, AMPLE * allowed)
            end = Iterate(dual, last.gram, alpha, g, w)
            hidden = basis.lost**2 * float(np.linalg.norm(end.beta))
            mismatch = basis.mismatch(own_w, dual, alpha)
            error = max(mismatch / MOST_MISMATCH, max(end.violation, hidden) / (allowed or 1e-300))
            if error <= least:
                best, least, in_vain = end, error, 0
            in_vain += best is not None
            if least <= AMPLE or in_vain > MOST_IN_VAIN:
                break
    if best is not None:
        terms = np.einsum("i,ij->j", np.abs(np.asarray(best.w)), np.abs(features))
        rounding = ROUNDING * float(np.median(terms) + np.median(np.abs(dual.centred_linear)))
        return Solution(read_out(best), 0, Ending.CONVERGED, rounding=rounding), work
    if overlap is not None:
        return Solution(read_out(last.moved_to(overlap)), 0, Ending.NO_MARGIN), work
    return None, work


def _on_bounds(dual: Dual, alpha: Floats, room: Floats, noise: float) -> Floats:
    """Put each variable on its bound if its constraint has room, or is missed, by over `noise`."""
    alpha = np.where(room > noise, 0.0, np.where(room < -noise, dual.upper, alpha))
    if dual.paired and dual.total is None:  # With no tube, α and α* may both be positive.
        alpha = np.maximum(dual.sign * dual.per_variable(dual.beta(alpha)), 0.0)
    return repair(dual, alpha)


def _basis_of(features: Floats, is_centred: bool) -> Basis:
    points = features.T
    if is_centred:  # Subtracting a point first leaves a constant feature exactly 0.
        points = points - points[0]
        points -= points.mean(axis=0)
    used = np.flatnonzero(points.any(axis=0))
    if len(used) == 0:
        return Basis(np.zeros((len(features), 0)), points[:, :0], 0.0)
    # Find the rank with all features at one size, so that the small ones count.
    sizes = np.linalg.norm(features[used], axis=1)
    U, T, order = qr(points[:, used] / sizes, mode="economic", pivoting=True)
    rank = int(np.count_nonzero(np.abs(T.diagonal()) > DEPENDENT))
    used, sizes = used[order], sizes[order]
    is_complete = rank >= min(len(used), len(points) - is_centred)
    lost = 0.0 if is_complete else ROUNDING * float(sizes[rank:].max())
    # Householder's QR keeps the digits of small rows if the large rows come first.
    by_size = np.argsort(-sizes, kind="stable")
    Q, L, order = qr((T[:rank] * sizes).T[by_size], mode="economic", pivoting=True)
    directions = np.zeros((len(features), rank))
    directions[used[by_size]] = Q
    return Basis(directions, U[:, order] @ L.T, lost)


def _central_path(dual: Dual, points: Floats) -> Iterator[tuple[Floats, Floats, Floats]]:
    """Each iterate's w, α, and s − ξ: the room that each variable's constraint has."""
    count, size, p = len(dual.sign), points.shape[1], dual.centred_linear
    offsets = [dual.sign] * dual.balanced + [np.ones(count)] * (dual.total is not None)
    A = np.column_stack([points[dual.point] * dual.sign[:, None], *offsets])
    is_w, totals = np.arange(A.shape[1]) < size, np.zeros(A.shape[1])
    if dual.total is not None:
        totals[-1] = dual.total

    # Row 0 of `gaps` is α and row 1, if there are caps, is upper − α. `prices` has s and ξ.
    level = float(np.abs(p).max())
    if np.isfinite(dual.upper[0]):
        gaps = np.array([dual.upper, dual.upper]) / 2
    else:
        gaps = np.full((1, count), dual.total / count if dual.total else level / dual.ridge)
    level = level or float(np.square(points).sum(axis=1).max() * gaps[0].sum()) or 1.0
    theta, prices = np.zeros(A.shape[1]), np.full(gaps.shape, level)
    ways = np.array([[1.0], [-1.0]])[: len(gaps)]

    for _ in range(MOST_ITERATIONS):
        stiffness = dual.ridge + (prices / gaps).sum(axis=0)
        if not (np.isfinite(stiffness).all() and stiffness.all()):
            return
        # RᵀR = diag(is_w) + Aᵀ A / stiffness, without squaring the condition number.
        R = np.linalg.qr(np.vstack([A / np.sqrt(stiffness)[:, None], np.diag(is_w)]), mode="r")
        gradient = A @ theta + dual.ridge * gaps[0] + p
        products, aim = gaps * prices, np.zeros(gaps.shape)
        for is_corrector in (False, True):
            change = ((ways * aim / gaps).sum(axis=0) - gradient) / stiffness
            step = np.zeros_like(theta)
            for _ in range(3):  # One solve, and two more to refine it.
                missed = (gaps[0] + change) @ A - totals - is_w * (theta + step)
                more = cho_solve((R, False), missed, check_finite=False)
                step, change = step + more, change - A @ more / stiffness
            gap_steps = ways * change
            price_steps = (aim - prices * gap_steps) / gaps - prices
            steepest = max((-gap_steps / gaps).max(), (-price_steps / prices).max())
            length = min(1.0, TO_BOUNDARY / steepest) if steepest > 0 else 1.0
            new_gaps, new_prices = gaps + length * gap_steps, prices + length * price_steps
            if not is_corrector:
                shrink = (new_gaps * new_prices).sum() / products.sum()
                aim = shrink**3 * products.mean() - gap_steps * price_steps
        theta, gaps, prices = theta + length * step, new_gaps, new_prices
        if not np.isfinite(theta).all():
            return
        yield theta[is_w], gaps[0], (ways * prices).sum(axis=0)
