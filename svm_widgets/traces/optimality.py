"""The optimality (KKT) conditions of each point, in one notation's units.

Every variant's conditions have one form. A dual variable belongs to an edge, and its excess says
how far past that edge its point lies. With no excess it must be 0, and with some it must be at
its cap, or under a squared loss in proportion to the excess.

Read the other way, each variable bounds the offset (b, ρ, ε or R²): one that can still grow from
one side, and one that can still shrink from the other. The solve ends when no bounds cross.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from svm_widgets.arrays import Floats, Mask
from svm_widgets.traces.shown import ROUNDING, Shown

if TYPE_CHECKING:
    from svm_widgets.dual import Iterate
    from svm_widgets.traces.frame import Frame
    from svm_widgets.traces.notation import Notation


def tolerance(frame: Frame) -> float:
    """The violation, in the solver's units, below which a point counts as settled."""
    unit = frame.trace.dual.unit
    size = abs(unit(frame.readout)) if callable(unit) else unit
    rounding = ROUNDING * float(np.abs(frame.readout.h).max())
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


def edges_of(shown: Shown) -> tuple[Edge, ...]:
    """With two edges, the first is the upper one."""
    frame, dual, units = shown.frame, shown.dual, shown.units
    geometry, readout, weight = frame.variant.geometry, frame.readout, frame.problem.weight[0]
    level, firsts = units.level * geometry.stretch, np.arange(0, len(dual.sign), dual.n_points)
    # The linear term holds the part of the edge that is given: −1 for a margin, or a tube's ε.
    given = 0.0 if dual.total is not None else float(dual.linear[firsts].mean())
    position = geometry.outward[0] * level * (given + readout.mu)
    position += readout.w_squared if geometry.squares_w else 0.0
    # Hull weights are scaled to put the margin at 1, which takes a positive ρ.
    name = "ρ" if geometry.by_hulls and position <= 0 else geometry.edge
    return tuple(
        Edge(
            minus + name if name else "",
            -position if minus else position,
            outward,
            units.multiplier * dual.upper[k] / weight,
            units.multiplier / (level * dual.ridge[k] * weight) if dual.squared else np.inf,
        )
        for k, outward, minus in zip(firsts, geometry.outward, ("", "−"), strict=False)
    )


@dataclass(frozen=True)
class Optimality:
    """Where each point lies on the variant's axis, against where its multiplier wants it."""

    axis: str
    edges: tuple[Edge, ...]
    position: Floats
    multiplier: Floats  # With two edges: the upper variable less the lower one.
    target: Floats  # The nearest position at which its multiplier would be optimal.
    violation: Floats  # How far it is from there.
    violates: Mask  # Whether that is more than the solver accepts.

    @classmethod
    def of(cls, frame: Frame, notation: Notation) -> Optimality:
        shown, geometry = Shown(frame, notation), frame.variant.geometry
        dual, alpha, excess = shown.dual, frame.iterate.alpha, frame.readout.shortfall
        n, edges = dual.n_points, edges_of(shown)
        unpaid = excess - dual.ridge * alpha
        miss = unpaid * np.where(unpaid > 0, alpha < dual.upper, alpha > 0)
        if dual.paired:
            miss = np.where(np.abs(miss[:n]) >= np.abs(miss[n:]), miss[:n], -miss[n:])
        outward = edges[0].outward * shown.units.level * geometry.stretch
        position = shown.tidy(edges[0].position + outward * excess[:n])
        return cls(
            geometry.axis,
            edges,
            position,
            shown.heights,
            target=position - outward * miss,
            violation=shown.tidy(np.abs(outward * miss)),
            violates=np.abs(miss) > tolerance(frame),
        )


@dataclass(frozen=True)
class Offset:
    """A quantity that the variables in `members` bound, each by `shift + scale * v`."""

    name: str
    members: Mask
    value: float  # The value in use: the best one for the current w.
    scale: float
    shift: float | Floats


def offsets(frame: Frame, notation: Notation, iterate: Iterate | None = None) -> list[Offset]:
    """One offset, or one for each sign where the dual has two equalities.

    The shifts are for the v of `iterate`, which by default is the frame's own.
    """
    shown, geometry = Shown(frame, notation), frame.variant.geometry
    dual, level, iterate = shown.dual, shown.units.level, iterate or frame.iterate
    everyone = np.ones(len(dual.sign), dtype=bool)
    if not dual.balanced and dual.total is not None:
        shift = float(iterate.beta @ iterate.g) if geometry.squares_w else 0.0
        name = geometry.edge if geometry.learnt else "margin"
        scale = geometry.outward[0] * geometry.stretch * level
        return [Offset(name, everyone, edges_of(shown)[0].position, scale, shift)]
    # A linear kernel's origin may have been moved to the data, which moves b.
    shift = level * frame.problem.origin_shift(iterate)
    mu = level * frame.readout.mu
    if shown.constant:
        return [Offset("change in b", everyone, 0.0, level, 0.0)]
    if geometry.learnt is None:
        return [Offset("b", everyone, shown.b, level, shift - dual.sign * mu)]
    signs = "+−" if geometry.outward[0] > 0 else "−+"
    return [
        Offset(f"b {word} {geometry.edge}", dual.sign == sign, shown.b + sign * mu, level, shift)
        for word, sign in zip(signs, (1, -1), strict=True)
    ]
