"""A solver of the user's own: a generator that is given the first `Iterate`, and yields each α."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.dual import Dual, Iterate
from svm_widgets.errors import Unsolvable
from svm_widgets.solvers.interface import Solver, SolverOptions
from svm_widgets.solvers.iterative import Moves, UntilGapCloses, refuse_large
from svm_widgets.solvers.work import product_work

# A constraint may be missed by this share of the variables' size, for rounding.
LEEWAY = 1e-9


def moves(it: Iterate, options: SolverOptions) -> Moves:
    assert callable(options.solver)
    answers = options.solver(it.moved_to(it.alpha.copy()))  # It may write to its own α.
    if isinstance(answers, np.ndarray) or not isinstance(answers, Iterable):
        raise Unsolvable(
            "Your solver must be a generator: `yield` α after each step, not `return`."
        )
    for step, answer in enumerate(answers, 1):
        after = it.moved_to(_feasible(it.dual, getattr(answer, "alpha", answer), step))
        yield after, product_work(int(np.count_nonzero(after.beta != it.beta)), len(it.g))
        it = after


def _feasible(dual: Dual, answer: Any, step: int) -> Floats:
    """A copy of the answer, if it is a feasible α."""

    def refuse(fault: str, cure: str = "Project it back with `it.project(alpha)`.") -> Unsolvable:
        return Unsolvable(f"Step {step:,} of your solver {fault}. {cure}")

    alpha = np.asarray(answer)
    if alpha.shape != dual.sign.shape or alpha.dtype.kind not in "fiu":
        found = f"shape {alpha.shape}" if alpha.ndim else repr(answer)
        raise refuse(f"yields {found}", f"Yield α, an array of {len(dual.sign):,} numbers.")
    if not np.isfinite(alpha).all():
        raise refuse("yields NaN or infinity", "Look for a division by 0, or too long a step.")
    inside, size = np.clip(alpha, 0.0, dual.upper), float(np.abs(alpha).sum())
    k = int(np.abs(alpha - inside).argmax())
    if abs(alpha[k] - inside[k]) > LEEWAY * np.abs(alpha).max():
        raise refuse(f"leaves the box: α[{k}] is {alpha[k]:.10g}, not in [0, {dual.upper[k]:g}]")
    if dual.balanced and abs(balance := dual.sign @ inside) > LEEWAY * size:
        raise refuse(f"breaks the intercept's equality: Σ sign·α is {balance:.3g}, not 0")
    if dual.total is not None and abs(inside.sum() - dual.total) > LEEWAY * dual.total:
        raise refuse(f"breaks an equality: Σ α is {inside.sum():.10g}, not {dual.total:.10g}")
    return inside


CUSTOM = Solver(
    "custom",
    "Your solver",
    "Your solver yields its next α.",
    UntilGapCloses("custom", moves),
    refuse_large,
    finds_support=False,
)
