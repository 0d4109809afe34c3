"""Solves one problem at value after value of a parameter, each time starting from the last."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from svm_widgets.dual import growth, repair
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
            with current.naming_itself():
                start = {} if last is None else _start_from(last, current, name)
            last = current.solve(**start)
        except Unsolvable as refusal:
            yield current, refusal
        else:
            yield current, last


def _start_from(last: Solution, problem: Problem, name: str) -> dict[str, Any]:
    old, dual = last.readout.iterate, problem.dual
    factor = growth(dual, old.alpha, float(old.dual.upper[0]))
    alpha, g = factor * old.alpha, factor * old.g
    if name == "C":  # The box and the total grow alike, so α stays feasible but for rounding.
        at_cap = old.alpha == old.dual.upper
        # Where most support vectors are free, the fit hardly depends on C, and nor do they.
        is_loose = 2 * np.count_nonzero(at_cap) < np.count_nonzero(alpha)
        if is_loose and factor > 1 and dual.total is None and dual.n_points > ONE_BLOCK:
            return {"alpha": repair(dual, np.where(at_cap, dual.upper, old.alpha))}
        alpha = np.where(at_cap, dual.upper, np.minimum(alpha, dual.upper))
    elif name == "gamma":
        return {"alpha": repair(dual, alpha)}
    else:
        scaled, alpha = alpha, repair(dual, alpha)
        g += problem.gram.times(dual.beta(alpha - scaled))
    return {"alpha": alpha, "g": g, "travel": factor**2 * last.travel}
