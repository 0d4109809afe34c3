"""Solves one problem at value after value of a parameter, each time starting from the last."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from svm_widgets.arrays import Floats, Mask
from svm_widgets.dual import Dual, Iterate, growth, repair
from svm_widgets.errors import Unsolvable
from svm_widgets.estimators.problems import Problem
from svm_widgets.solvers import Solution
from svm_widgets.solvers.block.methods import ONE_BLOCK
from svm_widgets.variants import TUNABLE

REMEMBERED = 3


def solve_along(
    problem: Problem, name: str, values: Iterable[float]
) -> Iterator[tuple[Problem, Solution | Unsolvable]]:
    """Each value's problem with its solution, or with the reason that it has none."""
    recent: deque[Solution] = deque(maxlen=REMEMBERED)
    for value in values:
        current = problem.with_parameter(name, value)
        try:
            start = _start_from(recent, current, name) if recent else {}
            solution = current.solve(**start, is_near=bool(start))
        except Unsolvable as refusal:
            yield current, refusal
        else:
            if solution.readout.iterate.w is None:
                recent.append(solution)
            else:  # Its α is too coarse to start from.
                recent.clear()
            yield current, solution


def _start_from(recent: Sequence[Solution], problem: Problem, name: str) -> dict[str, Any]:
    last, dual = recent[-1], problem.dual
    old = last.readout.iterate
    if dual.squared and name == "C" and dual.n_points > ONE_BLOCK and len(recent) > 1:
        return {"alpha": _best_blend([each.readout.iterate for each in recent], dual)}
    factor = growth(dual, old.alpha, float(old.dual.upper[0]))
    alpha, g = factor * old.alpha, factor * old.g
    if TUNABLE[name].of_kernel:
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
    errors = {"travel": factor**2 * last.travel, "rounding": factor * last.rounding}
    return {"alpha": alpha, "g": g, **errors}


def _best_blend(earlier: list[Iterate], dual: Dual) -> Floats:
    """The weighted sum of earlier solutions with the least D. Without caps, α moves smoothly."""
    alphas, betas = (
        np.array([old.alpha for old in earlier]),
        np.array([old.beta for old in earlier]),
    )
    pulls = np.array([old.g + dual.ridge[: dual.n_points] * old.beta for old in earlier])
    curvature = np.einsum("ik,jk->ij", betas, pulls)
    slope = np.einsum("ik,k->i", alphas, dual.linear)
    weights = np.linalg.lstsq(curvature + curvature.T, -2 * slope, rcond=1e-12)[0]
    beta = np.einsum("i,ik->k", weights, betas) * (betas[-1] != 0)
    return repair(dual, np.maximum(dual.sign * dual.per_variable(beta), 0.0))


def _is_loose(old: Iterate, at_cap: Mask, factor: float) -> bool:
    """Where most support vectors are free, the fit hardly depends on C, and nor do they."""
    return factor > 1 and bool(2 * np.count_nonzero(at_cap) < np.count_nonzero(old.alpha > 0))
