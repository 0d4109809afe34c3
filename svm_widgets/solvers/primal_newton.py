"""A Newton round for squared losses, where the feature space is small enough to write down.

Under a squared loss most variables are free: too many for one block, so SMO crawls. But the primal
is then a piecewise quadratic in (w, b), which Newton's method minimises in a few small solves
(Keerthi and DeCoste, 2005). The dual variables follow from the slack, as α = ξ / ridge.
"""

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.dual import Dual, repair
from svm_widgets.kernels.linear import DOT_PRODUCT
from svm_widgets.kernels.strips import aligned, padded
from svm_widgets.solvers import cholesky

MOST_SOLVES = 50


def minimise_primal(dual: Dual, features: Floats) -> Floats:
    """A feasible α at or near the optimum, for K = features @ features.T."""
    A = np.vstack([features.T, np.ones(len(features))]) if dual.balanced else features.T.copy()
    is_w = np.arange(len(A)) < features.shape[1]

    def assess(theta: Floats) -> tuple[Floats, float]:
        f = dual.per_variable(np.einsum("i,ij->j", theta, A))
        slack = np.maximum(-dual.linear - dual.sign * f, 0.0)
        alpha = slack / dual.ridge
        return alpha, float((theta[is_w] ** 2).sum() + (alpha * slack).sum()) / 2

    theta = np.zeros(len(A))
    alpha, primal = assess(theta)
    for _ in range(MOST_SOLVES):
        stiffness = dual.per_point((alpha > 0) / dual.ridge)
        taut = stiffness.nonzero()[0]
        scaled = A.take(taut, axis=1) * np.sqrt(stiffness[taut])
        hessian = DOT_PRODUCT.matrix(scaled, scaled) + np.diag(np.maximum(is_w, 1e-12))
        step = _solve(hessian, np.einsum("ij,j->i", A, dual.beta(alpha)) - is_w * theta)
        for length in 0.5 ** np.arange(20):
            new_alpha, new_primal = assess(theta + length * step)
            if new_primal <= primal * (1 + 1e-14):
                break
        is_settled = not new_primal < primal * (1 - 1e-14)
        theta, alpha, primal = theta + length * step, new_alpha, new_primal
        if is_settled:
            break
    return repair(dual, np.nan_to_num(alpha))


def _solve(matrix: Floats, right: Floats) -> Floats:
    """Not by LAPACK, whose last digits depend on its number of threads."""
    size = len(right)
    R, solution = aligned(size, padded(size + 1)), np.zeros((1, padded(size)))
    R.fill(0.0)
    R[:, :size], R[:, size] = matrix, right
    cholesky.factor(R, size, size + 1, 1e-14)
    cholesky.solve_backwards(R, size, size, solution, 0)
    return solution[0, :size]
