"""A Newton round for squared losses, where the feature space is small enough to write down.

Under a squared loss most variables are free: too many for one block, so SMO crawls. But the primal
is then a piecewise quadratic in (w, b), which Newton's method minimises in a few small solves
(Keerthi and DeCoste, 2005). The dual variables follow from the slack, as α = ξ / ridge.
"""

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.compiled.simd import aligned, padded
from svm_widgets.dual import Iterate, read_out, repair
from svm_widgets.kernels.linear import DOT_PRODUCT
from svm_widgets.solvers.block import cholesky

MOST_SOLVES, POINTS_AT_ONCE = 50, 512


def primal_newton_round(start: Iterate, features: Floats) -> Iterate:
    """A feasible iterate at or near the optimum, for K = features.T @ features."""
    dual, size = start.dual, len(features) + start.dual.balanced
    is_w = np.arange(size) < len(features)

    def pull_of(beta: Floats) -> Floats:
        return np.append(np.einsum("ij,j->i", features, beta), beta.sum())[:size]

    def values_of(theta: Floats) -> Floats:
        return np.einsum("i,ij->j", theta[is_w], features) + theta[~is_w].sum()

    def assess(theta: Floats, f: Floats) -> tuple[Floats, float]:
        slack = np.maximum(-dual.linear - dual.sign * dual.per_variable(f), 0.0)
        alpha = slack / dual.ridge
        return alpha, float((theta[is_w] ** 2).sum() + (alpha * slack).sum()) / 2

    theta = np.where(is_w, pull_of(start.beta), read_out(start).b)
    f = values_of(theta)
    alpha, primal = assess(theta, f)
    curvature = _Curvature(features, size)
    for _ in range(MOST_SOLVES):
        hessian = curvature.at(dual.per_point((alpha > 0) / dual.ridge))
        hessian = hessian + np.diag(np.maximum(is_w, 1e-12))
        step = _solve(hessian, pull_of(dual.beta(alpha)) - is_w * theta)
        change = values_of(step)
        for length in 0.5 ** np.arange(20):
            new_alpha, new_primal = assess(theta + length * step, f + length * change)
            if new_primal <= primal * (1 + 1e-14):
                break
        is_settled = not new_primal < primal * (1 - 1e-14)
        theta, f, alpha, primal = theta + length * step, f + length * change, new_alpha, new_primal
        if is_settled:
            break
    alpha = repair(dual, np.nan_to_num(alpha))
    return Iterate(dual, start.gram, alpha, times_through(features, dual.beta(alpha)))


def times_through(features: Floats, beta: Floats) -> Floats:
    """K @ beta, by way of w."""
    return np.einsum("i,ij->j", np.einsum("ij,j->i", features, beta), features)


class _Curvature:
    """The loss's part of the Hessian. Few points go slack or taut at a time, so it is updated."""

    def __init__(self, features: Floats, size: int) -> None:
        self.features, self.matrix = features, np.zeros((size, size))
        self.stiffness = np.zeros(features.shape[1])

    def at(self, stiffness: Floats) -> Floats:
        change, self.stiffness = stiffness - self.stiffness, stiffness
        if np.count_nonzero(change) >= np.count_nonzero(stiffness):
            change, self.matrix = stiffness, np.zeros_like(self.matrix)
        changed = change.nonzero()[0]
        for first in range(0, len(changed), POINTS_AT_ONCE):
            points = changed[first : first + POINTS_AT_ONCE]
            part = np.ones((len(self.matrix), len(points)))  # A last row of ones stands for b.
            part[: len(self.features)] = self.features.take(points, axis=1)
            self.matrix += DOT_PRODUCT.matrix(part * change[points], part)
        return self.matrix


def _solve(matrix: Floats, right: Floats) -> Floats:
    """Not by LAPACK, whose last digits depend on its number of threads."""
    size = len(right)
    R, solution = aligned(size, padded(size + 1)), np.zeros((1, padded(size)))
    R.fill(0.0)
    R[:, :size], R[:, size] = matrix, right
    cholesky.factor(R, size, size + 1, 1e-14)
    cholesky.solve_backwards(R, size, size, solution, 0)
    return solution[0, :size]
