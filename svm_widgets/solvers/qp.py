"""The same dual, handed to cvxopt's interior-point method.

It starts strictly inside the feasible set, so each of its iterates is feasible. No variable ever
reaches a bound that way, so a last step by the default solver puts them there.
"""

import contextlib
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.linalg import cho_solve

from svm_widgets.arrays import Floats
from svm_widgets.dual import Dual, Iterate, cold_start, read_out, repair
from svm_widgets.errors import Unsolvable
from svm_widgets.kernels import Gram
from svm_widgets.solvers.decomposition import AUTO
from svm_widgets.solvers.interface import USE_AUTO, Ending, Solution, Solver, SolverOptions, Start
from svm_widgets.solvers.log import StepLog
from svm_widgets.solvers.progress import Progress, announce
from svm_widgets.solvers.work import newton_work

MAX_QP_VARIABLES = 3000
SNAP = 1e-7
TOLERANCES = {"abstol": 1e-10, "reltol": 1e-9, "feastol": 1e-10}


def run(
    dual: Dual, gram: Gram, options: SolverOptions, start: Start, log: StepLog | None
) -> Solution:
    first = cold_start(dual, gram) if start.alpha is None else start.alpha
    last = Iterate.at(dual, gram, first)
    path, count = interior_points(last), len(dual.sign)
    is_cut_short = options.max_steps is not None and options.max_steps <= len(path)
    path = path[: options.max_steps]
    if log is not None:
        for step, alpha in enumerate(path):
            before, last = last, last.moved_to(repair(dual, alpha))
            # The first is the start. Each later one is a predictor and a corrector on one factor.
            log.add_jump("qp", before, last, newton_work(count, 2 * count) if step else 0.0)
    alpha = path[-1] if path else last.alpha
    if is_cut_short:
        shortfall = (
            f"The solver stopped at its cap of {len(path):,} steps, before its exact finish."
        )
        return Solution(
            read_out(last.moved_to(repair(dual, alpha))), len(path), Ending.CAP, shortfall
        )

    near = SNAP * np.minimum(alpha.max(), dual.upper)
    alpha = np.where(alpha < near, 0.0, np.where(alpha > dual.upper - near, dual.upper, alpha))
    own_log, finishing = StepLog(), SolverOptions(tol=options.tol, cache_bytes=options.cache_bytes)
    solution = AUTO.run(dual, gram, finishing, Start(repair(dual, alpha)), own_log)
    if log is not None:
        log.add_jump("finish", last, solution.readout.iterate, float(own_log.steps().work.sum()))
    return solution._replace(n_steps=len(path) + 1)


def interior_points(start: Iterate) -> list[Floats]:
    """cvxopt's iterates, from its starting point to its last."""
    cvxopt, dual, Q = _import_cvxopt(), start.dual, start.Q
    # cvxopt's tolerances are partly absolute, so bring the variables and the objective near 1.
    stiffness = max(float(np.abs(Q.diagonal()).max()), 1e-100)
    pull = float(np.abs(dual.centred_linear).max())
    centre = _centre(dual, pull / stiffness or 1.0)
    unit = float(centre.mean())
    size = max(unit * pull, unit * unit * stiffness if dual.total is not None else 0.0) or 1.0

    # Where ν is at its limit, an equality holds a whole group at its caps and leaves no interior.
    moves = centre < dual.upper
    count, is_capped = int(moves.sum()), bool(np.isfinite(dual.upper[0]))
    if count == 0:
        return [centre]
    x = centre[moves] / unit
    q = (dual.centred_linear + Q[:, ~moves] @ centre[~moves])[moves] * (unit / size)
    P = Q if moves.all() else Q[np.ix_(moves, moves)]
    P *= unit * unit / size
    # A trace of a ridge keeps cvxopt's factorisation alive when Q has low rank.
    P[np.diag_indices(count)] += 1e-13 * stiffness * unit * unit / size
    identity = cvxopt.spmatrix(1.0, range(count), range(count))
    G = cvxopt.sparse([-identity, identity]) if is_capped else -identity
    h = np.append(np.zeros(count), dual.upper[moves] / unit if is_capped else [])
    groups = [group for group, _ in dual.equalities if moves[group].all()]
    A = np.reshape(
        [dual.z * np.bincount(k, minlength=len(moves)) for k in groups], (-1, len(moves))
    )
    A = A[:, moves]
    s = h - np.append(-x, x if is_capped else [])
    first = {"x": x, "s": s, "z": (float(np.mean(np.abs(P @ x + q) * x)) or 1.0) / s}

    path = []

    def times_P(vector: Any, out: Any, alpha: float = 1.0, beta: float = 0.0) -> None:
        """cvxopt calls this once for each iterate, which is how they are seen without reruns."""
        own, result = np.asarray(vector).ravel(), np.asarray(out).ravel()
        if not np.isfinite(own).all():
            raise ArithmeticError
        result[:] = alpha * (P @ own) + beta * result
        path.append(centre.copy())
        path[-1][moves] = own * unit
        announce(Progress(len(path), math.inf, math.inf, 0.0))

    # It may fail to factor a badly scaled problem. The finish goes on from its last iterate.
    with contextlib.suppress(ValueError, ArithmeticError):
        cvxopt.solvers.coneqp(
            times_P,
            cvxopt.matrix(q),
            G,
            cvxopt.matrix(h),
            A=cvxopt.matrix(A) if groups else None,
            b=cvxopt.matrix(A @ x) if groups else None,
            initvals={name: cvxopt.matrix(value) for name, value in first.items()},
            kktsolver=_kkt_solver(P, A),
            options={"show_progress": False, **TOLERANCES},
        )
    return path


def _centre(dual: Dual, natural: float) -> Floats:
    """A feasible point far from the bounds. `natural` is the size of α without caps."""
    upper = dual.upper
    if np.isinf(upper[0]):
        centre = np.full(len(upper), natural)
    else:
        centre = upper * min(0.5, (natural / upper.max()) ** 0.5)
    if dual.total is not None:
        for members, total in dual.equalities:
            centre[members] *= abs(total) / centre[members].sum()
    elif dual.balanced:
        sums = np.bincount(dual.sign > 0, centre)
        centre *= sums.min() / sums[(dual.sign > 0).astype(np.intp)]
    return np.where(centre > upper * (1 - 1e-9), upper, centre)


def _import_cvxopt() -> Any:
    try:
        import cvxopt
    except ImportError as absent:
        raise Unsolvable(
            "solver='qp' and the check need cvxopt, which is not installed: it has no wheel for "
            "this system. Get it with `conda install -c conda-forge cvxopt`, or with "
            "`pip install cvxopt` and a C compiler.",
            USE_AUTO,
        ) from absent
    return cvxopt


def _kkt_solver(P: Floats, A: Floats) -> Callable[[dict[str, Any]], Callable[..., None]]:
    """The linear algebra of one of cvxopt's iterations.

    Given the diagonal scaling W, it overwrites the right sides (x, y, z) with (u, v, Ww), where
    Pu + A'v + G'w = x,  Au = y  and  Gu - W²w = z.  G is -I, and under it I if there are caps.
    """

    def factor(W: dict[str, Any]) -> Callable[..., None]:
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


def refusal(dual: Dual) -> Unsolvable | None:
    if len(dual.sign) <= MAX_QP_VARIABLES:
        return None
    return Unsolvable(
        f"solver='qp' takes at most {MAX_QP_VARIABLES:,} dual variables, since its work is cubic "
        f"in their number, and this problem has {len(dual.sign):,}.",
        USE_AUTO,
    )


QP = Solver(
    "qp",
    "Interior point (cvxopt)",
    "A Newton step of cvxopt moves every variable along the central path, inside the box.",
    run,
    refusal,
)
