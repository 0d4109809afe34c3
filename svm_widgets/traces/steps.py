"""One step of the solver as a parabola along a line, in one notation's units."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from svm_widgets.traces.frame import Frame
    from svm_widgets.traces.notation import Notation

# Slow motion shows an SMO step in these parts.
PHASES = ("choose", "solve", "clip", "update")


@dataclass(frozen=True)
class Parabola:
    """The change in D after a step of length t: −slope·t + curvature·t²/2."""

    slope: float
    curvature: float
    unclipped: float
    length: float
    allowed: tuple[float, float]  # The t that keep every variable inside its bounds.

    def at(self, t: float | np.ndarray) -> np.ndarray:
        return np.asarray(t * (0.5 * self.curvature * t - self.slope))

    def points(self, t: np.ndarray) -> np.ndarray:
        return np.column_stack([t, self.at(t)])

    @property
    def is_clipped(self) -> bool:
        return self.length < self.unclipped * (1 - 1e-9)

    @property
    def limits(self) -> tuple[float, float]:
        """Both arms, unless the minimum is so far off that the step would shrink to a dot."""
        reach = max(min(2.15 * self.unclipped, 8 * self.length), 1.15 * self.length) or 1.0
        return -0.15 * reach, reach


def variable_name(frame: Frame, notation: Notation, variable: int | None = None) -> str:
    """The name of a variable that the solver moves, or of them all.

    Hull weights have a name of their own, because they are not the multipliers on screen.
    """
    if frame.variant.geometry.by_hulls:
        return "hull weight" + ("" if variable is None else f" of {frame.trace.rows[variable]}")
    if variable is None:
        return notation.symbols(frame.variant).multiplier
    return notation.variable(frame, variable)


def parabola(frame: Frame, notation: Notation) -> Parabola | None:
    """D along the step that led to `frame`, or None if no step did.

    Where many variables move at once, t = 1 is the α that they head for, or else the whole move.
    """
    before, plan, units = frame.before, frame.plan, notation.units(frame)
    if before is None or not frame.moved:
        return None
    if plan is not None:
        variables = np.array(plan.variables)
        direction = np.array(plan.direction) / units.multiplier
        slope, curvature = plan.slope / units.multiplier, plan.curvature / units.multiplier**2
        unclipped, length = plan.unclipped * units.multiplier, plan.length * units.multiplier
    else:
        end = frame.iterate if frame.aim is None else before.moved_to(frame.aim)
        variables = np.flatnonzero(end.alpha != before.alpha)
        direction = (end.alpha - before.alpha)[variables]
        slope = -float(before.gradient[variables] @ direction)
        curvature = float((end.gradient - before.gradient)[variables] @ direction)
        if abs(slope) + abs(curvature) <= 1e-13 * abs(before.objective):
            return None  # The move was no larger than rounding.
        unclipped = slope / curvature if curvature > 0 else np.copysign(np.inf, slope)
        move = (frame.iterate.alpha - before.alpha)[variables]
        length = float(move @ direction / (direction @ direction))
    alpha, upper = before.alpha[variables], frame.trace.dual.upper[variables]
    walls = np.sort([-alpha / direction, (upper - alpha) / direction], axis=0)
    return Parabola(
        slope=units.objective * slope,
        curvature=units.objective * curvature,
        unclipped=unclipped,
        length=length,
        allowed=(walls[0].max(), walls[1].min() if frame.aim is None else 1.0),
    )
