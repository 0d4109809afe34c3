"""A plain sentence, with its numbers, on what a step of the solver did and why."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from svm_widgets.errors import choose, count
from svm_widgets.solvers import Ending
from svm_widgets.traces.notation import Notation, apart, as_notation, number
from svm_widgets.traces.optimality import offsets
from svm_widgets.traces.shown import Shown
from svm_widgets.traces.steps import PHASES, parabola, variable_name

if TYPE_CHECKING:
    from svm_widgets.dual import Iterate
    from svm_widgets.solvers import StepPlan
    from svm_widgets.traces.frame import Frame

# Steps that move many variables at once. Those that are named after a solver have its caption.
_JUMPS = {
    "newton": "A Newton round moves {} at once, by solving linear equations.",
    "sweep": "Sweeps of one-variable steps, which read f from w, move {}.",
    "finish": "The exact finish puts each variable that is near a bound on it.",
    "primal": "SMO is stuck on this badly scaled dual, so w is solved for directly.",
}


def caption(frame: Frame, notation: str | Notation = "alpha", phase: str | None = None) -> str:
    """Describe the step that led to `frame`, or one of the `PHASES` of a pair or single step.

    Points are named by the caller's row numbers.
    """
    notation = as_notation(notation)
    choose("phase", phase, (None, *PHASES))
    if frame.plan is not None and frame.before is not None:
        step = _Step(frame, notation, frame.plan, frame.before)
        if phase is not None:
            return getattr(step, phase)()
        if frame.is_last:
            return f"{step.moves()} {_verdict(frame, notation)}"
        return f"{step.choose(is_past=True)} {step.update()}"
    if frame.before is None:
        return f"{_start(frame, notation)} {_verdict(frame, notation)}"
    opening = _JUMPS.get(frame.kind, frame.trace.solver.caption)
    opening = opening.format(count(len(frame.moved), "variable"))
    if frame.kind == "qp" and frame.step == 1:
        opening = "cvxopt takes no SMO steps, and starts well inside the box."
    if frame.kind == "newton" and not frame.is_last:
        gain = frame.before.objective - frame.iterate.objective
        return f"{opening} {_gain(frame, notation, gain)}"
    return f"{opening} {_verdict(frame, notation)}"


class _Step:
    """The sentences of a pair or single step, with a method for each phase."""

    def __init__(self, frame: Frame, notation: Notation, plan: StepPlan, before: Iterate) -> None:
        self.frame, self.notation, self.plan, self.before = frame, notation, plan, before
        self.units = notation.units(frame)
        self.rows = [frame.trace.rows[frame.trace.dual.point[k]] for k in plan.variables]
        article = "the " if frame.variant.geometry.by_hulls else ""
        self.names = [article + variable_name(frame, notation, k) for k in plan.variables]

    def choose(self, is_past: bool = False) -> str:
        """Once the step is taken, the views show what the points need next."""
        needs, misses, is_ = ("needed", "missed", "was") if is_past else ("needs", "misses", "is")
        rows, miss = self.rows, number(self.units.level * self.plan.slope)
        if len(rows) == 1:
            who = f"You picked point {rows[0]}, which" if self.frame.by_hand else f"Point {rows[0]}"
            return (
                f"{who} {misses} its optimality condition by {miss}, "
                f"and with no equality to keep, {self.names[0]} moves alone."
            )
        opening = "You picked a pair: point" if self.frame.by_hand else "Point"
        # The variable with the larger v bounds the offset from below, the other from above.
        order = np.argsort(-self.before.v[list(self.plan.variables)], kind="stable")
        first, second = (self.plan.variables[i] for i in order)
        one, other = (rows[i] for i in order)
        if self.frame.variant.geometry.by_hulls:
            taker, giver = rows if self.plan.direction[0] > 0 else rows[::-1]
            return f"{opening} {taker} {is_} classified less safely than point {giver}."
        found = offsets(self.frame, self.notation, self.before)
        offset = next(each for each in found if each.members[first])
        low, high = apart(*(offset.shift + offset.scale * self.before.v)[[first, second]])
        above, below = "≥≤" if offset.scale > 0 else "≤≥"
        return (
            f"{opening} {one} {needs} {offset.name} {above} {low}, "
            f"but point {other} {needs} {offset.name} {below} {high}."
        )

    def solve(self) -> str:
        along = parabola(self.frame, self.notation)
        assert along is not None
        changes = " and ".join(
            f"{name} {'rises' if direction > 0 else 'falls'}"
            for name, direction in zip(self.names, self.plan.direction, strict=True)
        )
        kept = ", the equality holds and" if len(self.names) == 2 else ","
        if along.unclipped > 1e8 * along.length:
            return f"If {changes} by t{kept} D falls in a straight line: only a bound can stop it."
        return (
            f"If {changes} by t{kept} D is a parabola in t. Its minimum is at t = slope ÷ "
            f"curvature = {number(along.slope)} ÷ {number(along.curvature)} "
            f"= {number(along.unclipped)}."
        )

    def clip(self) -> str:
        plan = self.plan
        wanted, length = (self.units.multiplier * t for t in (plan.unclipped, plan.length))
        stops = [
            f"{name} reaches {bound}"
            for name, k in zip(self.names, plan.variables, strict=True)
            if (bound := self._bound(k))
        ]
        if plan.length >= plan.unclipped or not stops:
            return f"The minimum, t = {number(length)}, is within the bounds: nothing is clipped."
        return (
            f"The minimum is out of bounds: {' and '.join(stops)} first, "
            "so t is clipped from {} to {}.".format(*apart(wanted, length))
        )

    def update(self) -> str:
        return f"{self.moves()} {_gain(self.frame, self.notation, self.plan.gain)}"

    def moves(self) -> str:
        if self.frame.variant.geometry.by_hulls:
            return self._rescaled_moves()
        parts = []
        for name, k in zip(self.names, self.plan.variables, strict=True):
            old, new = (self.units.multiplier * it.alpha[k] for it in (self.before, self.after))
            verb, (old_text, new_text) = "rises" if new > old else "falls", apart(old, new)
            if bound := self._bound(k):
                parts.append(f"{name} {verb} from {old_text} and stops at {bound}")
            else:
                parts.append(f"{name} {verb} from {old_text} to {new_text}")
        return _sentence("; ".join(parts))

    def _rescaled_moves(self) -> str:
        """A step on hull weights changes ρ, and so every multiplier on screen."""
        frames = (self.frame.trace[self.frame.step - 1], self.frame)
        old, new = (Shown(frame, self.notation).heights for frame in frames)
        names = {k: self.notation.variable(self.frame, k) for k in self.plan.variables}
        changes = [f"{names[k]} goes from {number(old[k])} to {number(new[k])}" for k in names]
        return _sentence("; ".join([*changes, "the others are rescaled"]))

    @property
    def after(self) -> Iterate:
        return self.frame.iterate

    def _bound(self, variable: int) -> str:
        """The bound on which the variable ends, or "" if it ends between them."""
        value = self.after.alpha[variable]
        if value == self.frame.trace.dual.upper[variable]:
            cap = self.notation.cap(self.frame, variable)
            return cap if cap == "C" else f"its cap of {cap}"
        return "0" if value == 0 else ""


def _start(frame: Frame, notation: Notation) -> str:
    dual, symbol = frame.trace.dual, notation.symbols(frame.variant).multipliers[0][0]
    if dual.total is None:
        return f"Start: every {symbol} is 0, so w = 0 and f is flat."
    filled = count(int(np.count_nonzero(frame.iterate.alpha)), "variable")
    if frame.variant.geometry.by_hulls:
        return f"Start: to find the nearest points of convex hulls, {filled} take all weight."
    total = number(dual.total * notation.factor(frame))
    return f"Start: the {symbol} must add up to {total}, so the first {filled} hold that much."


def _gain(frame: Frame, notation: Notation, gain: float) -> str:
    if frame.variant.geometry.by_hulls:
        return f"The margin can be at most {number(np.sqrt(frame.readout.w_squared))} wide."
    return f"The dual objective gains {number(gain * notation.units(frame).objective)}."


def _verdict(frame: Frame, notation: Notation) -> str:
    """How far there is to go, or what the solve has found."""
    shown = Shown(frame, notation)
    gap = number(shown.gap, 2)
    if not frame.is_last:
        return f"The gap between primal and dual is {gap}."
    steps = f" after {count(frame.step, 'step')}"
    ending = frame.trace.solution.ending
    if ending is Ending.GAP_CLOSED:
        return f"Stopped{steps}: the gap of {gap} is within tol of the objective."
    if ending is Ending.CAP:
        return f"Stopped{steps} without converging, at its cap: the gap is still {gap}."
    if not frame.trace.converged:
        return f"Stopped{steps} without converging: the gap is still {gap}."
    free, bounded = frame.count("free"), frame.count("bounded")
    cap, n = notation.cap(frame), len(frame.role)
    kinds = f" ({bounded:,} at {cap if cap == 'C' else 'the cap'})" if bounded else ""
    return (
        f"Solved{steps}: {free + bounded:,} of {n:,} points are support vectors{kinds}, "
        f"and primal and dual meet at {number(shown.dual_objective, 4)}."
    )


def _sentence(text: str) -> str:
    """Greek letters keep their case: a capital α would read as A."""
    return (text[0].upper() if text[0].isascii() else text[0]) + text[1:] + "."
