"""Solves one problem at value after value of a parameter, each time starting from the last."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from svm_widgets.arrays import Mask
from svm_widgets.dual import Iterate, growth, repair
from svm_widgets.errors import Unsolvable
from svm_widgets.estimators.problems import Problem
from svm_widgets.solvers import Solution
from svm_widgets.solvers.methods import ONE_BLOCK


def solve_along(
    problem: Problem, name: str, values: Iterable[float]
) -> Iterator[tuple[Problem, Solution | Unsolvable]]:
    """Each value's problem with its solution, or with the reason that it has none."""
    last: Solution | None = None
    for value in values:
        current = problem.with_parameter(name, value)
        try:
            start = {} if last is None else _start_from(last, current, name)
            last = current.solve(**start, is_near=bool(start))
        except Unsolvable as refusal:
            yield current, refusal
        else:
            yield current, last


def _start_from(last: Solution, problem: Problem, name: str) -> dict[str, Any]:
    old, dual = last.readout.iterate, problem.dual
    factor = growth(dual, old.alpha, float(old.dual.upper[0]))
    alpha, g = factor * old.alpha, factor * old.g
    if name == "gamma":
        return {"alpha": repair(dual, alpha)}
    if name == "C":  # The box and the total grow alike, so α stays feasible but for rounding.
        at_cap = old.alpha == old.dual.upper
        if dual.n_points > ONE_BLOCK and dual.total is None and _is_loose(old, at_cap, factor):
            return {"alpha": repair(dual, np.where(at_cap, dual.upper, old.alpha))}
        np.minimum(alpha, dual.upper, out=alpha)
        np.copyto(alpha, dual.upper, where=at_cap)
    else:
        scaled, alpha = alpha, repair(dual, alpha)
        g += problem.gram.times(dual.beta(alpha - scaled))
    return {"alpha": alpha, "g": g, "travel": factor**2 * last.travel}


def _is_loose(old: Iterate, at_cap: Mask, factor: float) -> bool:
    """Where most support vectors are free, the fit hardly depends on C, and nor do they."""
    return factor > 1 and bool(2 * np.count_nonzero(at_cap) < np.count_nonzero(old.alpha > 0))
