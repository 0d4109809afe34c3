"""Solves one problem at value after value of a parameter, each time starting from the last."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from svm_widgets.dual import growth, repair
from svm_widgets.errors import Unsolvable
from svm_widgets.estimators.problems import Problem
from svm_widgets.solvers import Solution


def solve_along(
    problem: Problem, name: str, values: Iterable[float]
) -> Iterator[tuple[Problem, Solution | Unsolvable]]:
    """Each value's problem with its solution, or with the reason that it has none."""
    last: Solution | None = None
    for value in values:
        current = problem.with_parameter(name, value)
        try:
            last = current.solve(**({} if last is None else _start_from(last, current)))
        except Unsolvable as refusal:
            yield current, refusal
        else:
            yield current, last


def _start_from(last: Solution, problem: Problem) -> dict[str, Any]:
    old, dual = last.readout.iterate, problem.dual
    factor = growth(dual, old.alpha, float(old.dual.upper[0]))
    scaled = factor * old.alpha
    alpha = repair(dual, scaled)
    if old.gram is not problem.gram:
        return {"alpha": alpha}
    # g scales along with α, so only the variables that had to be repaired need kernel values.
    change = alpha - scaled
    change[np.abs(change) <= 1e-14 * alpha] = 0.0
    g = factor * old.g + problem.gram.times(dual.beta(change))
    return {"alpha": alpha, "g": g, "travel": factor**2 * last.travel}
