"""Checks and describes the SMO steps that a person, or a selection rule in Python, chooses."""

import itertools
import operator
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.dual import Iterate
from svm_widgets.solvers.block.table import ROUNDING
from svm_widgets.solvers.textbook import segment, smo_step


@dataclass(frozen=True)
class StepPlan:
    """The parabola that a step follows: D(t) = D(0) - slope · t + curvature · t² / 2.

    Each variable changes by t times its `direction`, for t up to `room`.
    """

    variables: tuple[int, ...]
    direction: tuple[float, ...]
    slope: float
    curvature: float
    unclipped: float
    room: float
    obstacle: str | None = None

    @property
    def length(self) -> float:
        return 0.0 if self.obstacle else min(self.unclipped, self.room)

    @property
    def gain(self) -> float:
        return self.length * (self.slope - self.length * self.curvature / 2)


def _checked(iterate: Iterate, variables: Sequence[int] | int) -> tuple[int, ...]:
    count, needed = len(iterate.alpha), 2 if iterate.dual.moves_in_pairs else 1
    try:
        chosen = tuple(operator.index(k) for k in np.atleast_1d(variables))
    except TypeError:
        chosen = ()
    if len(chosen) != needed or not all(0 <= k < count for k in chosen):
        what = "two variables, since an equality ties them" if needed == 2 else "one variable"
        raise ValueError(
            f"A step of this dual moves {what}, numbered 0 to {count - 1}; got {variables!r}."
        )
    return chosen


def _as_pair(variables: tuple[int, ...]) -> tuple[int | None, int]:
    return variables[0] if len(variables) == 2 else None, variables[-1]


def plan_step(iterate: Iterate, variables: Sequence[int] | int) -> StepPlan:
    """What an SMO step on these variables would do, going whichever way is downhill."""
    dual, chosen = iterate.dual, _checked(iterate, variables)
    at, line = np.array(chosen), segment(iterate, *_as_pair(chosen))
    last, way = chosen[-1], -1.0 if line.slope > 0 else 1.0
    direction = way * iterate.z[last] * iterate.z[at] * (-1.0, 1.0)[-len(at) :]
    room = float(way * ((line.H if way > 0 else line.L) - iterate.alpha[last]))
    plan = StepPlan(
        chosen, tuple(direction.tolist()), abs(line.slope), line.eta, abs(line.unclipped), room
    )

    noise = 100 * ROUNDING * float(np.abs(iterate.g).max() + np.abs(dual.linear[at]).max())
    if len(set(chosen)) < len(chosen):
        return replace(plan, obstacle="a variable cannot be its own partner; choose two")
    if dual.balanced and dual.total is not None and len(set(dual.sign[at])) > 1:
        return replace(plan, obstacle="each side's sum is fixed; choose two from the same side")
    if plan.slope <= noise:
        return replace(plan, obstacle="the dual is already at its best along this line")
    if np.where(direction > 0, iterate.alpha[at] >= dual.upper[at], iterate.alpha[at] <= 0).any():
        return replace(plan, obstacle="the only way to improve the dual leads out of the box")
    return plan


def take_step(iterate: Iterate, plan: StepPlan) -> Floats:
    """α after a step that has no obstacle."""
    return smo_step(iterate, *_as_pair(plan.variables))


def best_step(iterate: Iterate, points: Sequence[int]) -> StepPlan:
    """The step that gains most among those that move one variable of each point."""
    owned = (np.flatnonzero(iterate.dual.point == point).tolist() for point in points)
    plans = [plan_step(iterate, variables) for variables in itertools.product(*owned)]
    if not plans:
        raise ValueError(f"Points are numbered 0 to {iterate.dual.n_points - 1}; got {points!r}.")
    return max(plans, key=lambda plan: plan.gain)
