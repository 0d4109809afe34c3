"""The best primal solution that goes with any iterate: offsets, slack and the duality gap."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.dual import offsets
from svm_widgets.dual.iterate import Iterate

TRIVIAL_W = 1e-12


@dataclass(eq=False)
class Readout:
    """The multipliers b and μ of the two equalities, and all that follows from them.

    Where any value in an interval is as good, b and μ are its midpoint.
    """

    iterate: Iterate
    b: float
    b_interval: tuple[float, float]
    mu: float
    w_squared: float
    objective: float
    """D, which the solver minimises."""
    gap: float

    @property
    def primal(self) -> float:
        return self.gap - self.objective

    @cached_property
    def h(self) -> Floats:
        """The slack that each variable's constraint would need if both offsets were 0."""
        dual = self.iterate.dual
        return -dual.linear - dual.sign * dual.per_variable(self.iterate.g)

    @cached_property
    def shortfall(self) -> Floats:
        """By how much each variable's constraint is missed; negative where it has room."""
        return self.h - self.iterate.sign * self.b - self.mu

    @cached_property
    def slack(self) -> Floats:
        return np.maximum(self.shortfall, 0.0)

    @property
    def w_is_trivial(self) -> bool:
        """Whether w is 0 as far as float64 can tell: far shorter than the terms of its sum."""
        iterate = self.iterate
        if iterate.w is not None:
            return self.w_squared == 0
        terms = float((iterate.dual.per_point(iterate.alpha) * iterate.gram.norms).sum())
        # Rounded kernel values can make ‖w‖² negative. So can an indefinite K, which has no w.
        size = abs(self.w_squared) if iterate.gram.is_indefinite else self.w_squared
        return size <= TRIVIAL_W * terms**2


def read_out(iterate: Iterate) -> Readout:
    dual, out = iterate.dual, np.zeros(7)
    offsets.summarise(
        dual.sign,
        dual.linear,
        dual.upper,
        dual.ridge,
        dual.balanced,
        dual.total or 0.0,
        iterate.alpha,
        iterate.g,
        np.empty((3, len(dual.sign))),
        out,
    )
    if iterate.w is not None:  # β·g has lost the digits that w has kept.
        w_squared = float((iterate.w * iterate.w).sum())
        out[offsets.OBJECTIVE] += (w_squared - out[offsets.W_SQUARED]) / 2
        out[offsets.W_SQUARED] = w_squared
    b, b_low, b_high, *rest = out.tolist()
    return Readout(iterate, b, (b_low, b_high), *rest)
