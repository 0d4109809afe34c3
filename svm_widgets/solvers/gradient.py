"""Projected gradient: all variables go downhill at once, and are put back in the feasible set."""

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.dual import Iterate
from svm_widgets.solvers.interface import Solver, SolverOptions
from svm_widgets.solvers.iterative import Moves, UntilGapCloses, line_search, refuse_large
from svm_widgets.solvers.work import product_work

# No step size is more than this many times the first, even where D has no curvature.
LONGEST = 1e8


def step_size(it: Iterate, before: Iterate | None) -> float:
    """1 over the curvature of D along the last step (Barzilai and Borwein, 1988)."""
    first = 1 / (float(np.abs(it.gram.diagonal).max() + it.dual.ridge.max()) or 1.0)
    if before is None:
        return first
    step = it.alpha - before.alpha
    curvature = float(step @ (it.gradient - before.gradient)) / (float(step @ step) or 1.0)
    return 1 / max(curvature, 1 / (LONGEST * first))


def projected(it: Iterate, before: Iterate | None) -> Floats:
    return it.project(it.alpha - step_size(it, before) * it.gradient)


def moves(it: Iterate, _: SolverOptions) -> Moves:
    before = None
    while after := line_search(it, projected(it, before)):
        yield after, product_work(int(np.count_nonzero(after.beta != it.beta)), len(it.g))
        before, it = it, after


GRADIENT = Solver(
    "gradient",
    "Projected gradient",
    "All variables move down the gradient, and are projected back into the feasible set.",
    UntilGapCloses("gradient", moves),
    refuse_large,
    aim=lambda at, step: projected(at(step - 1), at(step - 2) if step > 1 else None),
    target="the projection",
)
