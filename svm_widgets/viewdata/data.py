"""What the data view shows of a fit, as paths in the drawing plane."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.session.plane import Plane
from svm_widgets.traces.frame import Frame
from svm_widgets.viewdata import outlines
from svm_widgets.viewdata.outlines import CIRCLE, NO_PATH, SQUARE, Surface

# Radii of the rings at α = 0 and at the largest α, as shares of the window's side.
SMALLEST_RING, LARGEST_RING = 0.019, 0.032
LONGEST_EARLY_SLACK = 0.2
FLAT = 1e-9


@dataclass(frozen=True)
class FitPaths:
    """Pairs of paths are (positive, negative)."""

    boundary: Floats
    """Where f = 0, or for regression the graph of f."""
    margins: Floats
    """Where f = ±1, or the edges of the tube."""
    slack: tuple[Floats, Floats]
    """From each point with slack to the margin that it has crossed."""
    regions: tuple[Floats, Floats] = (NO_PATH, NO_PATH)
    """Beyond each margin."""
    street: tuple[Floats, Floats] = (NO_PATH, NO_PATH)
    """Between the boundary and each margin."""
    shades: tuple[Floats, ...] = ()
    """For a regression on two directions, where f lies between each two levels."""


def picture(
    frame: Frame, plane: Plane, values: Floats, places: Floats, drawn: np.ndarray
) -> FitPaths:
    """`values` is f at `plane.inputs`. The frame's points are at `places`, where `drawn`."""
    # In a slice a point's way to the margin does not run along the plane.
    slack = drawn & has_slack(frame) & (not plane.is_slice)
    if plane.shows_target:
        return _tube(frame, plane, values, places[slack], frame.decision[slack])
    longest = np.inf
    if frame.trace.model.kernel != "linear" and not frame.is_last:
        # Early in a solve a curved margin is a few islands, on which all lines would converge.
        slack &= frame.role != "inactive"
        longest = LONGEST_EARLY_SLACK

    if np.ptp(values) <= FLAT * max(np.abs(values).max(), 1.0) and frame.readout.w_is_trivial:
        # With w = 0, f is constant, and its contours would trace the rounding errors.
        values = np.full_like(values, values.mean())
    surface = Surface(plane, values)
    level = frame.margin or 0.0
    boundary = surface.line(0.0)
    regions = (surface.band(level, np.inf), surface.band(-np.inf, -level))
    if frame.variant.task == "novelty":
        spokes = outlines.spokes(places[slack], boundary, plane, longest)
        return FitPaths(boundary, NO_PATH, (spokes, NO_PATH), (regions[0], NO_PATH))
    if not level:
        return FitPaths(boundary, NO_PATH, (NO_PATH, NO_PATH), street=regions)
    upper, lower = surface.line(level), surface.line(-level)
    positive = frame.trace.y > 0
    slacks = (
        outlines.spokes(places[slack & positive], upper, plane, longest),
        outlines.spokes(places[slack & ~positive], lower, plane, longest),
    )
    street = (surface.band(0.0, level), surface.band(-level, 0.0))
    if plane.upwards == "class":
        boundary = outlines.join([boundary, graph(plane, values[: plane.grid_side])])
    return FitPaths(boundary, outlines.join([upper, lower]), slacks, regions, street)


def has_slack(frame: Frame) -> np.ndarray:
    # Rounding leaves a point on the margin with a trace of slack.
    return frame.slack > 1e-9 * np.abs(frame.decision).max()


def relief(plane: Plane, values: Floats, levels: Floats) -> FitPaths:
    """A regression's f as a map: a line at each of `levels`, and a shade between each two."""
    surface = Surface(plane, values)
    lines = outlines.join([surface.line(level) for level in levels])
    shades = tuple(surface.band(*ends) for ends in pairwise([-np.inf, *levels, np.inf]))
    return FitPaths(NO_PATH, lines, (NO_PATH, NO_PATH), shades=shades)


def boundary(plane: Plane, values: Floats) -> Floats:
    return graph(plane, values) if plane.shows_target else Surface(plane, values).line(0.0)


def graph(plane: Plane, values: Floats) -> Floats:
    """The curve of `values`, kept near the window so that a browser can still draw it."""
    (low, high), reach = plane.y_range, 20 * plane.size[1]
    return np.column_stack([plane.x_samples, np.clip(values, low - reach, high + reach)])


def rings(
    frame: Frame, plane: Plane, places: Floats, shares: Floats, drawn: np.ndarray, zoom: float = 1.0
) -> list[Floats]:
    """A circle round each free support vector and a box round each bounded one, by sign.

    Their areas grow with `shares`, each point's multiplier as a share of the largest.
    """
    growth = np.minimum(np.abs(shares), 1.0) * (LARGEST_RING**2 - SMALLEST_RING**2)
    radii = zoom * np.sqrt(SMALLEST_RING**2 + growth)
    free, bounded = (drawn & (frame.role == role) for role in ("free", "bounded"))

    def stamps(shape: Floats, chosen: np.ndarray) -> Floats:
        return outlines.stamps(shape, places[chosen], radii[chosen], plane)

    return [
        outlines.join([stamps(CIRCLE, free & side), stamps(SQUARE, bounded & side)])
        for side in (frame.iterate.beta > 0, frame.iterate.beta < 0)
    ]


def bump(plane: Plane, values: Floats, levels: int) -> list[Floats]:
    """Nested regions that shade one term of f by its size; for regression, its graph to 0."""
    if plane.shows_target:
        feet = np.column_stack([plane.x_range[::-1], np.zeros(2)])
        return [np.concatenate([graph(plane, values), feet])] + [NO_PATH] * (levels - 1)
    surface, peak = Surface(plane, np.abs(values)), np.abs(values).max()
    return [surface.band(peak * (k + 0.5) / levels, np.inf) for k in range(levels)]


def _tube(frame: Frame, plane: Plane, values: Floats, outside: Floats, fitted: Floats) -> FitPaths:
    epsilon = frame.epsilon or 0.0
    side = np.sign(outside[:, 1] - fitted)
    feet = np.column_stack([outside[:, 0], fitted + side * epsilon])
    segments = np.stack([outside, feet], axis=1)
    slack = (outlines.chain(segments[side > 0]), outlines.chain(segments[side < 0]))
    curve = graph(plane, values)
    if not epsilon:
        return FitPaths(curve, NO_PATH, slack)
    upper, lower = graph(plane, values + epsilon), graph(plane, values - epsilon)
    street = (np.concatenate([upper, curve[::-1]]), np.concatenate([curve, lower[::-1]]))
    return FitPaths(curve, outlines.join([upper, lower]), slack, street=street)
