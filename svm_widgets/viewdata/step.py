"""One step of the solver as a picture: a parabola along a line, inside a box."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from contourpy import LineType, contour_generator

from svm_widgets.traces.notation import Notation
from svm_widgets.traces.steps import Parabola, variable_name

if TYPE_CHECKING:
    from svm_widgets.traces.frame import Frame

MAX_LANES = 16
_GRID = np.linspace(0, 1, 31)
_LEVELS = np.linspace(0.12, 0.9, 6) ** 2


@dataclass(frozen=True)
class PairBox:
    """The plane of a pair of variables. Points are (first variable, second variable)."""

    names: tuple[str, str]
    upper: np.ndarray
    limits: np.ndarray  # Rows: the two variables. Columns: low, high.
    start: np.ndarray
    unclipped: np.ndarray
    end: np.ndarray
    line: np.ndarray  # The equality constraint, across the whole picture.
    allowed: np.ndarray  # Its stretch inside the box.
    contours: np.ndarray  # Level curves of D, separated by NaN.


@dataclass(frozen=True)
class Lanes:
    """Variables that are not a pair, each in its own interval from 0 to `upper`."""

    name: str
    limits: tuple[float, float]
    upper: np.ndarray
    start: np.ndarray
    unclipped: np.ndarray
    end: np.ndarray


def step_label(frame: Frame, notation: Notation) -> str:
    """What t measures."""
    if frame.plan is None:
        return "share t"
    if len(frame.plan.variables) == 2:
        return "step t"
    change = "rise" if frame.plan.direction[0] > 0 else "fall"
    return f"{change} t in {variable_name(frame, notation, frame.plan.variables[0])}"


def _extent(upper: np.ndarray, reach: float) -> np.ndarray:
    """How much of each variable's range to show; a distant cap is left out."""
    return np.where(upper <= 20 * reach, upper, 1.3 * reach or 1.0)


def lanes(frame: Frame, notation: Notation, along: Parabola) -> Lanes:
    """The intervals of the variables that a single step or a Newton round moved."""
    assert frame.before is not None
    factor, moved = notation.factor(frame), np.array(frame.moved)
    change = (frame.iterate.alpha - frame.before.alpha)[moved]
    moved = np.sort(moved[np.argsort(-np.abs(change))[:MAX_LANES]])
    start, end = (factor * iterate.alpha[moved] for iterate in (frame.before, frame.iterate))
    upper = factor * frame.trace.dual.upper[moved]
    size = float(_extent(upper, max(start.max(), end.max())).max())
    if frame.plan is None:
        name = variable_name(frame, notation)
        unclipped = np.empty(0)
    else:
        name = variable_name(frame, notation, moved[0])
        unclipped = start + along.unclipped * frame.plan.direction[0]
    return Lanes(name, (-0.25 * size, 1.3 * size), upper, start, unclipped, end)


def box(frame: Frame, notation: Notation, along: Parabola) -> PairBox | None:
    """The box of a pair step, or None for any other kind of step."""
    before, plan, dual = frame.before, frame.plan, frame.trace.dual
    if before is None or plan is None or len(plan.variables) != 2:
        return None
    pair, direction = np.array(plan.variables), np.array(plan.direction, dtype=float)
    factor = notation.factor(frame)
    start, upper = factor * before.alpha[pair], factor * dual.upper[pair]
    end = start + along.length * direction

    size = _extent(upper, max(start.max(), end.max()))
    limits = np.outer(size, [-0.25, 1.3])
    far = 4 * size.max()
    allowed = np.clip(along.allowed, -far, far)

    signs = np.outer(dual.sign[pair], dual.sign[pair])
    hessian = signs * frame.trace.gram.block(dual.point[pair]) + np.diag(dual.ridge[pair])
    x, y = limits[:, :1] + np.diff(limits) * _GRID
    dx, dy = (x[None, :] - start[0]) / factor, (y[:, None] - start[1]) / factor
    gradient = before.gradient[pair]
    change = (
        dx * (gradient[0] + 0.5 * hessian[0, 0] * dx)
        + dy * (gradient[1] + 0.5 * hessian[1, 1] * dy)
        + hessian[0, 1] * dx * dy
    )
    # One contour is put through the line's lowest point, to show that it touches the line there.
    touching = along.at(along.unclipped) / notation.units(frame).objective
    levels = change.min() + np.ptp(change) * _LEVELS
    levels[np.abs(levels - touching).argmin()] = np.clip(touching, change.min(), change.max())
    generator = contour_generator(x, y, change, line_type=LineType.ChunkCombinedNan)
    curves = [generator.lines(level)[0][0] for level in levels]
    gap = np.full((1, 2), np.nan)
    pieces = [piece for curve in curves if curve is not None for piece in (gap, curve)]

    return PairBox(
        names=(variable_name(frame, notation, pair[0]), variable_name(frame, notation, pair[1])),
        upper=upper,
        limits=limits,
        start=start,
        unclipped=start + along.unclipped * direction,
        end=end,
        line=start + np.outer([-far, far], direction),
        allowed=start + np.outer(allowed, direction),
        contours=np.concatenate(pieces)[1:] if pieces else np.empty((0, 2)),
    )
