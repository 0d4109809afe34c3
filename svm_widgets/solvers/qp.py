"""The same dual, handed to cvxopt's interior-point method."""

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.dual import Iterate, repair
from svm_widgets.errors import Unsolvable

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
    problem = [Q * (unit * unit / size), dual.linear * (unit / size), bounds, limits]
    problem += [np.array(part) for part in zip(*equalities, strict=True)]
    options = {"show_progress": False, "abstol": 1e-11, "reltol": 1e-11, "feastol": 1e-10}
    try:
        result = cvxopt.solvers.qp(
            *(cvxopt.matrix(part) if isinstance(part, np.ndarray) else part for part in problem),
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
