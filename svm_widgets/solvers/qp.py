"""The same dual, handed to cvxopt's interior-point method."""

import itertools
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.linalg import cho_solve

from svm_widgets.arrays import Floats
from svm_widgets.dual import Iterate, repair
from svm_widgets.errors import Unsolvable
from svm_widgets.solvers.progress import WATCHERS, Progress

MAX_QP_VARIABLES = 3000
SNAP = 1e-7


def require_small(n_variables: int) -> None:
    if n_variables > MAX_QP_VARIABLES:
        raise Unsolvable(
            f"solver='qp' takes at most {MAX_QP_VARIABLES:,} dual variables, since its work is "
            f"cubic in their number, and this problem has {n_variables:,}; use solver='auto'."
        )


def interior_point(start: Iterate) -> Floats:
    """A feasible point at or very near the optimum, with variables exactly on their bounds."""
    import cvxopt

    dual, Q = start.dual, start.Q
    count, is_capped = len(dual.sign), bool(np.isfinite(dual.upper[0]))
    # cvxopt's tolerances are partly absolute, so bring the variables and the objective near 1.
    stiffness = max(float(np.abs(Q.diagonal()).max()), 1e-100)
    pull = float(np.abs(dual.linear).max())
    if dual.total is not None:
        unit = dual.total / count
    else:
        natural = pull / stiffness or 1.0
        cap = float(dual.upper.max())
        unit = min(cap, (natural * cap) ** 0.5) if is_capped else natural
    size = max(unit * pull, unit * unit * stiffness if dual.total is not None else 0.0) or 1.0

    identity = cvxopt.spmatrix(1.0, range(count), range(count))
    bounds = cvxopt.sparse([-identity, identity]) if is_capped else -identity
    limits = np.concatenate([np.zeros(count), dual.upper / unit if is_capped else []])
    equalities = [(dual.sign, 0.0)] * dual.balanced
    if dual.total is not None:
        equalities.append((np.ones(count), dual.total / unit))
    # A trace of a ridge keeps cvxopt's factorisation alive when Q has low rank.
    Q[np.diag_indices(count)] += 1e-13 * stiffness
    P = Q * (unit * unit / size)
    problem = [P, dual.linear * (unit / size), bounds, limits]
    problem += [np.array(part) for part in zip(*equalities, strict=True)]
    A = np.reshape([row for row, _ in equalities], (-1, count))
    options = {"show_progress": False, "abstol": 1e-11, "reltol": 1e-11, "feastol": 1e-10}
    try:
        result = cvxopt.solvers.qp(
            *(cvxopt.matrix(part) if isinstance(part, np.ndarray) else part for part in problem),
            kktsolver=_kkt_solver(P, A),
            options=options,
        )
    except (ValueError, ArithmeticError) as failure:
        raise Unsolvable(
            f"cvxopt cannot factor this problem, whose kernel values reach {stiffness:.1e}; "
            "standardise the features, or use solver='auto'."
        ) from failure

    # Its status can be "unknown" with good numbers or bad, so the caller judges by the violation.
    alpha = np.nan_to_num(np.array(result["x"]).ravel() * unit, posinf=0.0, neginf=0.0)
    near = SNAP * np.minimum(alpha.max(), dual.upper)
    alpha = np.where(alpha < near, 0.0, np.where(alpha > dual.upper - near, dual.upper, alpha))
    return repair(dual, alpha)


def _kkt_solver(P: Floats, A: Floats) -> Callable[[dict[str, Any]], Callable[..., None]]:
    """The linear algebra of one of cvxopt's iterations, and the only place to stop it from.

    Given the diagonal scaling W, it overwrites the right sides (x, y, z) with (u, v, Ww), where
    Pu + A'v + G'w = x,  Au = y  and  Gu - W²w = z.  G is -I, and under it I if there are caps.
    """
    watchers, iterations = WATCHERS.get(), itertools.count()

    def factor(W: dict[str, Any]) -> Callable[..., None]:
        progress = Progress(next(iterations), math.inf, math.inf, 0.0)
        for watcher in watchers:
            watcher(progress)
        inverse_W = np.reshape(W["di"], (-1, len(P)))
        scaled_G = inverse_W * np.array([[-1.0], [1.0]])[: len(inverse_W)]
        H = P.copy()
        H[np.diag_indices(len(P))] += (scaled_G**2).sum(axis=0)
        over_H = _inverse(H)
        pulls = over_H(A.T)
        over_equalities = _inverse(A @ pulls)

        def solve(*sides: Any) -> None:
            x, y, z = (np.asarray(side).ravel() for side in sides)  # Views of cvxopt's memory.
            scaled_z = inverse_W * z.reshape(inverse_W.shape)
            unconstrained = over_H(x + (scaled_G * scaled_z).sum(axis=0))
            y[:] = over_equalities(A @ unconstrained - y)
            x[:] = unconstrained - pulls @ y
            z[:] = (scaled_G * x - scaled_z).ravel()

        return solve

    return factor


def _inverse(matrix: Floats) -> Callable[[Floats], Floats]:
    try:
        upper = np.linalg.cholesky(matrix).T
    except np.linalg.LinAlgError as failure:
        # On this error cvxopt ends with its last iterate.
        raise ArithmeticError from failure
    return lambda right: cho_solve((upper, False), right, check_finite=False)
