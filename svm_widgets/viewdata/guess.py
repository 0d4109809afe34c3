"""A line of the user's own, priced by the primal problem that the SVM solves."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.optimize import minimize_scalar

from svm_widgets.arrays import Floats
from svm_widgets.traces.trace import Trace
from svm_widgets.viewdata.margin import LinearSpace

# A constraint that is missed by less than this is met.
ROUNDING = 1e-6
# The narrowest street that is tried, as a share of the widest.
NARROWEST = 1e-4


@dataclass(frozen=True, eq=False)
class Guess:
    """f(x) = w·x + b. A classifier's street lies between f = −1 and f = 1."""

    trace: Trace
    w: Floats
    b: float

    @classmethod
    def through(cls, trace: Trace, space: LinearSpace, places: Floats) -> Guess | None:
        """The best f whose line runs through two places; None if they make no line.

        If the model has no intercept, it runs through the origin and the first place.
        """
        first, second = space.inputs(places)
        heights = places[:, 1]
        if not _has_intercept(trace):
            second, heights = 0 * second, heights * [1, 0]
        way = second - first
        if not way.any():
            return None
        if trace.variant.task == "regression":
            w = np.diff(heights) / way
            return cls(trace, w, float(heights[1] - w @ second))
        w = np.array([-way[1], way[0]]) / np.hypot(*way)
        b, reach = float(-w @ second), np.hypot(*np.ptp(trace.X, axis=0)) or 1.0
        both = [cls(trace, side * w, side * b)._best_street(reach) for side in (1, -1)]
        return min(both, key=lambda guess: (guess._cost, guess.n_wrong))

    @property
    def has_intercept(self) -> bool:
        return _has_intercept(self.trace)

    @property
    def allows_slack(self) -> bool:
        """Whether slack has a finite price."""
        return self.trace.dual.squared or bool(np.isfinite(self.trace.dual.upper[0]))

    @cached_property
    def f(self) -> Floats:
        return self.trace.X @ self.w + self.b

    @property
    def width(self) -> float:
        """That of a classifier's street."""
        return 2 / length if (length := float(np.linalg.norm(self.w))) else np.inf

    @property
    def n_wrong(self) -> int:
        return int(np.count_nonzero(self.trace.y * self.f <= 0))

    @cached_property
    def edge(self) -> float:
        """The level of the margin, or the tube's ε. Where ε is learnt, the best for this line."""
        trace, dual = self.trace, self.trace.dual
        if trace.variant.task == "classification":
            return 1.0
        if dual.total is None:
            return float(trace.problem.parameters.get("epsilon", 0.0))
        # A wider tube costs `total`, and saves the price of every point that is still outside.
        misses = np.abs(trace.y - self.f)
        order = np.argsort(-misses)
        last = int(dual.upper[order].cumsum().searchsorted(dual.total))
        return float(misses[order[min(last, len(order) - 1)]])

    @cached_property
    def _slacks(self) -> Floats:
        """One for each dual variable."""
        dual = self.trace.dual
        shortfall = -dual.linear - dual.sign * dual.per_variable(self.f)
        if dual.total is not None:
            shortfall = shortfall + (-self.edge if dual.paired else self.edge)
        return np.maximum(shortfall, 0.0)

    @property
    def slack(self) -> Floats:
        return self.trace.dual.per_point(self._slacks)

    @property
    def objective(self) -> float:
        """As `Frame.primal_objective`; infinite if the line breaks a constraint."""
        if self.b and not self.has_intercept:
            return np.inf
        if not self.allows_slack:
            return self._w_squared / 2 if self.slack.max() <= ROUNDING else np.inf
        if self.trace.variant.geometry.scale_free:
            # The primal's variables are ρ times these, and the best ρ ≥ 0 has a closed form.
            gain = max(self._total - self._price, 0.0)
            return 0.0 - gain**2 / (2 * self._w_squared) if gain else 0.0
        return self._w_squared / 2 + self._price + self._total * self.edge

    @property
    def _total(self) -> float:
        """The price of a unit of a learnt ρ or ε: νn, or Cνn."""
        return self.trace.dual.total or 0.0

    @property
    def _w_squared(self) -> float:
        constant = getattr(self.trace.kernel, "constant", 0.0)
        return float(self.w @ self.w) + ((self.b / constant) ** 2 if constant else 0.0)

    @property
    def _price(self) -> float:
        dual, slacks = self.trace.dual, self._slacks
        return float(slacks @ (slacks / (2 * dual.ridge) if dual.squared else dual.upper))

    @property
    def _cost(self) -> float:
        """Orders guesses as `objective` does, and also those for which ν-SVC's is 0."""
        if self.trace.variant.geometry.scale_free:
            return (self._price - self._total) / self._w_squared**0.5
        return self.objective

    def _best_street(self, widest: float) -> Guess:
        """The same line, whose w has length 1, with the half width that costs least."""

        def with_half_width(half: float) -> Guess:
            return replace(self, w=self.w / half, b=self.b / half)

        if not self.allows_slack:
            return with_half_width(max(np.abs(self.f).min(), ROUNDING * widest))
        best = minimize_scalar(
            lambda exponent: with_half_width(widest * np.exp(exponent))._cost,
            bounds=(np.log(NARROWEST), 0.0),
        )
        return with_half_width(widest * np.exp(best.x))


def _has_intercept(trace: Trace) -> bool:
    return trace.dual.balanced or bool(getattr(trace.kernel, "constant", 0.0))
