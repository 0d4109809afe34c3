"""The price of a point's position, and what moving a learnt edge by hand would cost."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from svm_widgets.traces.frame import Frame
from svm_widgets.traces.notation import Notation, number
from svm_widgets.traces.optimality import Edge, Optimality
from svm_widgets.viewdata.axes import Limits, position_limits, span

Curve = tuple[np.ndarray, np.ndarray]

# The losses of other classifiers, against y·f. In base 2 the logistic loss is 1 on the boundary.
OTHER_LOSSES: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "logistic": lambda z: np.logaddexp(0, -z) / np.log(2),
    "perceptron": lambda z: np.maximum(-z, 0),
}


def prices(frame: Frame) -> tuple[float, ...]:
    """The cost of slack at each edge, in units of C: 1, unless the loss is lopsided."""
    dual, trace = frame.trace.dual, frame.trace
    firsts = np.arange(0, len(dual.sign), dual.n_points)
    if "C" not in frame.variant.parameters:
        return (1.0,) * len(firsts)
    price = 0.5 / dual.ridge[firsts] if dual.squared else dual.upper[firsts]
    return tuple(np.round(price / (frame.problem.parameters["C"] * trace.weight[0]), 12).tolist())


@dataclass(frozen=True)
class LossCurve:
    """A loss along the axis of `state`, with each point's place on that axis."""

    frame: Frame
    state: Optimality
    prices: tuple[float, ...]

    @classmethod
    def of(cls, frame: Frame, notation: Notation) -> LossCurve:
        state = Optimality.of(frame, notation)
        if frame.trace.dual.paired and frame.variant.task == "classification":
            # Against y·f a least-squares classifier can be compared with the other classifiers.
            edges = tuple(replace(edge, name="1", position=1.0) for edge in state.edges)
            position = 1 - frame.trace.y * state.position
            state = replace(state, axis="y·f", edges=edges, position=position)
        return cls(frame, state, prices(frame))

    @property
    def edge(self) -> Edge:
        return self.state.edges[0]

    def with_edge(self, position: float) -> LossCurve:
        """The same points under a margin, tube or ball of another size."""
        edges = tuple(
            replace(edge, position=side * position)
            for edge, side in zip(self.state.edges, (1, -1), strict=False)
        )
        return replace(self, state=replace(self.state, edges=edges))

    def at(self, x: np.ndarray) -> np.ndarray:
        cost = self.frame.variant.loss.cost
        return np.sum(
            [
                price * cost(np.maximum(edge.outward * (x - edge.position), 0))
                for edge, price in zip(self.state.edges, self.prices, strict=True)
            ],
            axis=0,
        )

    @property
    def values(self) -> np.ndarray:
        """Each point's loss. What the solver accepts as on the margin is not infinite."""
        values = self.at(self.state.position)
        return np.where(np.isinf(values) & ~self.state.violates, 0.0, values)

    @property
    def total(self) -> float:
        return float((self.values * self.frame.trace.weight).sum())

    def headline(self) -> str:
        if np.isinf(self.total):
            return f"{np.count_nonzero(self.values):,} inside the margin, at a loss of ∞"
        total, edge = f"Total loss {number(round(self.total, 12))}", self.edge
        is_learnt = self.frame.variant.geometry.learnt is not None
        return f"{total} at {edge.name} = {number(edge.position)}" if is_learnt else total

    def limits(self, with_cost: bool = False) -> tuple[Limits, Limits]:
        """Axis limits, for a solved frame; `with_cost` zooms in on the minimum of `cost`."""
        x_limits = position_limits(self.state)
        if with_cost:
            low, high = min(x_limits[0], 0.0), x_limits[1]
            costs = np.concatenate(self.cost(np.array([0.0, self.edge.position, high])))
            return (low, high), span(costs, 0.0)
        top = float(np.nan_to_num(self.at(np.array(x_limits)).max(), posinf=2.0))
        top = max(top, 1.3 * self._step_height(top)) if self.state.axis == "y·f" else top or 1.0
        return x_limits, (-0.08 * top, top)

    def curve(self, x_limits: Limits, top: float) -> Curve:
        """The loss across the picture; an infinite loss is drawn as a wall."""
        corners = np.clip([edge.position for edge in self.state.edges], *x_limits)
        if np.isinf(self.at(np.array(x_limits))).any():
            return np.array([corners[0], corners[0], x_limits[1]]), np.array([top, 0.0, 0.0])
        n_samples = 2 if self.frame.variant.loss.power == 1 else 60
        x = np.sort(np.concatenate([np.linspace(*x_limits, n_samples), corners]))
        return x, self.at(x)

    def reference(self, x_limits: Limits, top: float, other: str) -> tuple[str, Curve]:
        """The loss to compare with, and its name. A classifier's is "0-1", or the `other`."""
        variant = self.frame.variant
        if variant.task == "regression":
            x = np.linspace(*x_limits, 61)
            if not self.edge.name:  # There is no tube.
                return "absolute error", (x, np.abs(x))
            return "squared error", (x, x**2)
        height = self._step_height(top)
        scaled = "" if height == 1 else ", scaled"
        if variant.task == "classification" and other in OTHER_LOSSES:
            x, height = np.sort(np.append(np.linspace(*x_limits, 61), 0.0)), height or 1.0
            return other + scaled, (x, height * OTHER_LOSSES[other](x / height))
        jump = 0.0 if variant.task == "classification" else np.clip(self.edge.position, *x_limits)
        y = np.array([height, height, 0.0, 0.0])
        rises = variant.task == "novelty" and self.edge.outward > 0
        x = np.array([x_limits[0], jump, jump, x_limits[1]])
        return "0-1" + scaled, (x, y[::-1] if rises else y)

    def cost(self, edges: np.ndarray) -> Curve:
        """The mean loss with the learnt edge at each of `edges`: alone, and with the ν term.

        Alone it falls to 0 as the free region grows. The ν term charges for that growth.
        """
        trace = self.frame.trace
        mean = np.array([self.with_edge(edge).total for edge in edges]) / trace.weight.sum()
        return mean, mean + trace.problem.parameters["nu"] * self.edge.outward * edges

    def _step_height(self, top: float) -> float:
        """The height of the 0-1 loss, which is 1 only where the margin is."""
        if self.frame.variant.task == "novelty":
            return top / 3
        return abs(self.edge.position) if self.frame.variant.geometry.learnt else 1.0
