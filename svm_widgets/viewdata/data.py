"""What the data view shows of a fit, as paths in the drawing plane."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.session.plane import Plane
from svm_widgets.traces.frame import Frame
from svm_widgets.traces.notation import Notation
from svm_widgets.traces.optimality import edges_of, tolerance
from svm_widgets.traces.shown import Shown
from svm_widgets.viewdata import outlines
from svm_widgets.viewdata.outlines import NO_PATH, Contours

FLAT = 1e-9
Pair = tuple[Floats, Floats]


@dataclass(frozen=True)
class FitPaths:
    """Pairs of paths are (positive, negative)."""

    boundary: Floats
    """Where f = 0, or for regression the graph of f."""
    margins: Pair = (NO_PATH, NO_PATH)
    """Where f = ±1, or the edges of the tube."""
    regions: Pair = (NO_PATH, NO_PATH)
    """Beyond each margin."""
    street: Pair = (NO_PATH, NO_PATH)
    """Between the boundary and each margin."""
    shades: tuple[Floats, ...] = ()
    """For a regression on two directions, where f lies between each two levels."""


def edge_level(frame: Frame, notation: Notation, by_hand: float | None) -> float:
    """Where the dashed lines lie, in the units of `frame.decision`; 0 if there are none.

    `by_hand` is a learnt ρ, ε or R² that the user has moved, in the units on screen.
    """
    if by_hand is None or frame.variant.geometry.learnt is None:
        return frame.epsilon or frame.margin or 0.0
    shown = Shown(frame, notation)
    if frame.variant.task != "novelty":
        return by_hand / shown.level
    learnt = edges_of(shown)[0]
    return learnt.outward * (learnt.position - by_hand) / shown.level


def picture(frame: Frame, plane: Plane, values: Floats, level: float) -> FitPaths:
    """`values` is f at `plane.inputs`, and `level` is that of the margins or the tube."""
    if plane.shows_target:
        return tube(plane, values, level)
    if np.ptp(values) <= FLAT * max(np.abs(values).max(), 1.0) and frame.readout.w_is_trivial:
        # With w = 0, f is constant, and its contours would trace the rounding errors.
        values = np.full_like(values, values.mean())
    contours = Contours(plane, values)
    boundary = contours.line(0.0)
    if frame.variant.task == "novelty":
        moved = contours.line(level) if level else NO_PATH
        return FitPaths(boundary, (moved, NO_PATH), (contours.band(0.0, np.inf), NO_PATH))
    beyond = (contours.band(level, np.inf), contours.band(-np.inf, -level))
    if plane.upwards == "class":
        boundary = outlines.join([boundary, graph(plane, values[: len(plane.x_samples)])])
    if not level:
        return FitPaths(boundary, street=beyond)
    street = (contours.band(0.0, level), contours.band(-level, 0.0))
    return FitPaths(boundary, (contours.line(level), contours.line(-level)), beyond, street)


def tube(plane: Plane, values: Floats, epsilon: float) -> FitPaths:
    curve = graph(plane, values)
    if not epsilon:
        return FitPaths(curve)
    upper, lower = graph(plane, values + epsilon), graph(plane, values - epsilon)
    street = (np.concatenate([upper, curve[::-1]]), np.concatenate([curve, lower[::-1]]))
    return FitPaths(curve, (upper, lower), street=street)


def pulls(frame: Frame) -> Floats:
    """For each point, +1 if it is held to the upper margin or edge of the tube, and else −1."""
    y = frame.trace.y
    return np.where(y >= frame.decision, 1.0, -1.0) if frame.variant.task == "regression" else y


def has_slack(frame: Frame) -> np.ndarray:
    return frame.slack > tolerance(frame)


def relief(plane: Plane, values: Floats, levels: Floats) -> FitPaths:
    """A regression's f as a map: a line at each of `levels`, and a shade between each two."""
    contours = Contours(plane, values)
    lines = outlines.join([contours.line(level) for level in levels])
    shades = tuple(contours.band(*ends) for ends in pairwise([-np.inf, *levels, np.inf]))
    return FitPaths(NO_PATH, (lines, NO_PATH), shades=shades)


def graph(plane: Plane, values: Floats) -> Floats:
    """The curve of `values`, kept near the window so that a browser can still draw it."""
    (low, high), reach = plane.y_range, 20 * plane.size[1]
    return np.column_stack([plane.x_samples, np.clip(values, low - reach, high + reach)])


def bump(plane: Plane, values: Floats, levels: int) -> list[Floats]:
    """Nested regions that shade one term of f by its size; for regression, its graph to 0."""
    if plane.shows_target:
        feet = np.column_stack([plane.x_range[::-1], np.zeros(2)])
        return [np.concatenate([graph(plane, values), feet])] + [NO_PATH] * (levels - 1)
    contours, peak = Contours(plane, np.abs(values)), np.abs(values).max()
    return [contours.band(peak * (k + 0.5) / levels, np.inf) for k in range(levels)]
