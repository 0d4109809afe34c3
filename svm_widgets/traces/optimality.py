"""Where each point stands against its margin, tube or ball, in one notation's units.

Every variant's optimality conditions have one form. A dual variable belongs to an edge, and its
excess says how far past that edge its point lies. With no excess to pay for it must be 0, and
with some it must be at its cap, or under a squared loss in proportion to the excess.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from svm_widgets.traces.notation import Notation, Units
from svm_widgets.variants.geometry import radius_squared
from svm_widgets.variants.symbols import has_tube

if TYPE_CHECKING:
    from svm_widgets.traces.frame import Frame
    from svm_widgets.traces.trace import Trace

# A browser animates about this many markers at 25 frames a second.
MAX_MARKERS = 200

Limits = tuple[float, float]


@lru_cache(maxsize=8)
def sample(n_points: int, limit: int = MAX_MARKERS) -> np.ndarray:
    """The points to draw: all, or `limit` of them, in order and the same at every step."""
    if n_points <= limit:
        return np.arange(n_points)
    return np.sort(np.random.default_rng(0).choice(n_points, limit, replace=False))


def sample_note(n_drawn: int, n_points: int) -> str:
    """What a view says when it leaves points out."""
    return f"{n_drawn} of {n_points:,} points drawn" if n_drawn < n_points else ""


def group_labels(
    trace: Trace, notation: Notation, is_first: np.ndarray, width: float, by_class: bool = False
) -> list[tuple[float, str]]:
    """Centres and names for columns that are split by sign, the positive ones first."""
    if trace.dual.paired and not by_class:
        names = [
            f"{symbol} of each point" for symbol in notation.symbols(trace.variant).multipliers
        ]
    elif trace.variant.task == "classification":
        names = ["class +1", "class −1"]
    else:
        return [(width / 2, "points")]
    cut = width * float(is_first.mean())
    return [(cut / 2, names[0]), ((cut + width) / 2, names[1])]


def solver_units(frame: Frame, notation: Notation) -> Units:
    """Factors from the solver's own numbers to those on screen."""
    if frame.variant.loss.hard:
        scale = frame.variant.alpha_scale(frame.readout)
        return Units(multiplier=scale, level=scale)
    return notation.units(frame)


def tolerance(frame: Frame) -> float:
    """The violation, in the solver's units, below which a point counts as settled."""
    unit = frame.trace.dual.unit
    size = abs(unit(frame.readout)) if callable(unit) else unit
    rounding = 1e-11 * float(np.abs(frame.readout.h).max())
    if frame.is_last and frame.trace.converged:
        # On a badly scaled kernel the solver accepts all that it cannot tell from rounding.
        rounding += 2 * frame.iterate.violation
    return max(frame.trace.model.tol * min(1.0, size), rounding)


@dataclass(frozen=True)
class Edge:
    """One line that points should not cross: a margin, a side of the tube, the ball's surface."""

    name: str
    position: float
    outward: float  # +1 if slack grows to the right of it, −1 if to the left.
    cap: float  # Of the multiplier of a point of weight 1.
    stiffness: float  # Under a squared loss, that multiplier per unit of slack; otherwise inf.


@dataclass(frozen=True)
class Optimality:
    """Per point, on one axis. With two edges, the first is the upper one."""

    axis: str
    edges: tuple[Edge, ...]
    position: np.ndarray
    multiplier: np.ndarray  # With two edges: the upper variable less the lower one.
    slack: np.ndarray
    target: np.ndarray  # The nearest position at which its multiplier would be optimal.
    violation: np.ndarray  # How far it is from there.
    violates: np.ndarray  # Whether that is more than the solver accepts.


def standing(frame: Frame, notation: Notation) -> Optimality:
    dual, readout, alpha = frame.trace.dual, frame.readout, frame.iterate.alpha
    n = dual.n_points
    units = solver_units(frame, notation)
    # The ball's dual is written in halves of squared distances.
    level = units.level * (2 if frame.variant.learns == "radius" else 1)

    excess = readout.shortfall
    unpaid = excess - dual.ridge * alpha
    miss = unpaid * np.where(unpaid > 0, alpha < dual.upper, alpha > 0)
    if dual.paired:
        miss = np.where(np.abs(miss[:n]) >= np.abs(miss[n:]), miss[:n], -miss[n:])
    violation = np.abs(miss)

    axis, places = _axis(frame, level)
    weight = frame.trace.weight[0]
    edges = tuple(
        Edge(
            name,
            position,
            outward,
            cap=units.multiplier * dual.upper[k] / weight,
            stiffness=units.multiplier / (level * dual.ridge[k] * weight)
            if dual.ridge[k]
            else np.inf,
        )
        for k, (name, position, outward) in zip((0, n), places, strict=False)
    )
    position = edges[0].position + edges[0].outward * level * excess[:n]
    return Optimality(
        axis=axis,
        edges=edges,
        position=position,
        target=position - edges[0].outward * level * miss,
        multiplier=units.multiplier * (frame.iterate.beta if dual.paired else alpha),
        slack=level * np.maximum(excess, 0).reshape(-1, n).max(axis=0),
        violation=level * violation,
        violates=violation > tolerance(frame),
    )


def _axis(frame: Frame, level: float) -> tuple[str, list[tuple[str, float, float]]]:
    """The axis on which slack is measured, and each edge's name, position and outward side."""
    dual, readout, variant = frame.trace.dual, frame.readout, frame.variant
    if dual.paired:
        width = level * ((dual.linear[0] + dual.linear[dual.n_points]) / 2 + readout.mu)
        upper, lower = ("ε", "−ε") if has_tube(variant) else ("", "")
        return "residual y − f", [(upper, width, 1.0), (lower, -width, -1.0)]
    if variant.learns == "radius":
        return "squared distance from the centre", [("R²", radius_squared(readout), 1.0)]
    margin = level * (-dual.linear[0] - readout.mu)
    is_learnt = dual.total is not None and not (variant.loss.hard and margin > 0)
    axis = "y·f" if variant.task == "classification" else "w·φ(x)"
    return axis, [("ρ" if is_learnt else "1", margin, -1.0)]


def span(values: np.ndarray, *landmarks: float, padding: float = 0.08) -> Limits:
    """Axis limits that hold the values and the landmarks, with room to spare."""
    low, high = min([values.min(), *landmarks]), max([values.max(), *landmarks])
    size = max(abs(low), abs(high))
    room = padding * (high - low) if high - low > 1e-6 * size else (0.5 * size or 1.0)
    return float(low - room), float(high + room)


def position_limits(state: Optimality) -> Limits:
    """Limits for the axis of a solved state, with space on both sides of every edge."""
    edges = [edge.position for edge in state.edges]
    if len(edges) == 2 and state.axis != "y·f":
        reach = max(np.abs(state.position).max(), 1.5 * edges[0])
        return span(np.array([-reach, reach]))
    low, high = span(state.position, *edges)
    # A learnt edge needs more room, because it arrives from far away.
    room = (0.25 if state.edges[0].name == "1" else 0.45) * (high - low)
    landmarks = [edges[0] - room, edges[0] + room]
    if state.axis == "y·f":
        landmarks.append(-0.25 * abs(edges[0]))  # Keep the boundary, y·f = 0, in the picture.
    return min(low, *landmarks), max(high, *landmarks)
