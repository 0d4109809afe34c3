"""One step of the solver as a picture: a parabola along a line, inside a box."""

from dataclasses import dataclass

import numpy as np
from contourpy import LineType, contour_generator

from svm_widgets.arrays import Floats
from svm_widgets.traces.frame import Frame
from svm_widgets.traces.notation import Notation
from svm_widgets.traces.steps import Parabola, variable_name
from svm_widgets.viewdata import outlines
from svm_widgets.viewdata.axes import sample

MAX_LANES = 16
_GRID = np.linspace(0, 1, 41)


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
        return "share t" if frame.aim is None else "share t of the way"
    if len(frame.plan.variables) == 2:
        return "step t"
    change = "rise" if frame.plan.direction[0] > 0 else "fall"
    return f"{change} t in {variable_name(frame, notation, frame.plan.variables[0])}"


def _extent(upper: np.ndarray, reach: float) -> np.ndarray:
    """How much of each variable's range to show; a distant cap is left out."""
    return np.where(upper <= 20 * reach, upper, 1.3 * reach or 1.0)


def lanes(frame: Frame, notation: Notation, along: Parabola, most: int) -> Lanes:
    """The intervals of the variables that moved most, in any step but a pair's."""
    assert frame.before is not None
    factor, moved = notation.factor(frame), np.array(frame.moved)
    change = (frame.iterate.alpha - frame.before.alpha)[moved]
    moved = np.sort(moved[np.argsort(-np.abs(change))[: min(most, MAX_LANES)]])
    start, end = (factor * iterate.alpha[moved] for iterate in (frame.before, frame.iterate))
    upper = factor * frame.trace.dual.upper[moved]
    if frame.plan is None:
        name = variable_name(frame, notation)
        unclipped = np.empty(0) if frame.aim is None else factor * frame.aim[moved]
    else:
        name = variable_name(frame, notation, moved[0])
        unclipped = start + along.unclipped * frame.plan.direction[0]
    reach = max(start.max(), end.max(), 0.0 if frame.aim is None else unclipped.max())
    size = float(_extent(upper, reach).max())
    return Lanes(name, (-0.25 * size, 1.3 * size), upper, start, unclipped, end)


def level_curves(
    limits: Floats, centre: Floats, gradient: Floats, hessian: Floats, level: float, count: int = 6
) -> Floats:
    """Contours, separated by NaN, of a quadratic that is 0 at `centre`. One is at `level`."""
    x, y = limits[:, :1] + np.diff(limits) * _GRID
    dx, dy = x[None, :] - centre[0], y[:, None] - centre[1]
    change = (
        dx * (gradient[0] + 0.5 * hessian[0, 0] * dx)
        + dy * (gradient[1] + 0.5 * hessian[1, 1] * dy)
        + hessian[0, 1] * dx * dy
    )
    levels = change.min() + np.ptp(change) * np.linspace(0.7 / count, 0.9, count) ** 2
    if level > change.min():
        levels[np.abs(levels - level).argmin()] = min(level, change.max())
    generator = contour_generator(x, y, change, line_type=LineType.ChunkCombinedNan)
    curves = [generator.lines(each)[0][0] for each in levels]
    return outlines.join([np.asarray(curve) for curve in curves if curve is not None])


def clearances(frame: Frame, notation: Notation) -> Floats:
    """log₁₀ of each variable's distance from its nearest bound, before a step and after it.

    The variables are in the order in which they end, those that get nearest to a bound first.
    """
    trace = frame.trace
    steps = np.array([frame.step - 1, frame.step, max(len(trace) - 2, frame.step)])
    alphas = np.array(trace.alphas(steps))
    distances = np.minimum(alphas, trace.dual.upper - alphas).clip(1e-12 * alphas.max())
    order = distances[-1].argsort(kind="stable")[sample(alphas.shape[1])]
    return np.log10(notation.factor(frame) * distances[:2, order])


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
    # One contour is put through the line's lowest point, to show that it touches the line there.
    touching = float(along.at(along.unclipped)) / notation.units(frame).objective
    contours = level_curves(
        limits, start, before.gradient[pair] / factor, hessian / factor**2, touching
    )

    return PairBox(
        names=(variable_name(frame, notation, pair[0]), variable_name(frame, notation, pair[1])),
        upper=upper,
        limits=limits,
        start=start,
        unclipped=start + along.unclipped * direction,
        end=end,
        line=start + np.outer([-far, far], direction),
        allowed=start + np.outer(allowed, direction),
        contours=contours,
    )
