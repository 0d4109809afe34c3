"""The canonical dual."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from svm_widgets.arrays import Floats, Indices

if TYPE_CHECKING:
    from svm_widgets.dual.readout import Readout

FAR = 1e3


@dataclass(eq=False)
class Dual:
    """Minimise D(a) = ½ a'Qa + linear'a over 0 ≤ a ≤ upper, under at most two equalities.

    Q[k, l] = sign[k] sign[l] K[point[k], point[l]], plus ridge[k] on the diagonal. A point has
    one variable, or two: then the first `n_points` have sign +1 and the rest -1. The model's
    coefficient β of a point is the signed sum of its variables.
    """

    n_points: int
    sign: Floats
    linear: Floats
    upper: Floats
    ridge: Floats
    balanced: bool
    """Whether sign'a = 0 must hold. Its multiplier is the intercept b."""
    total: float | None = None
    """The value that 1'a must have, if any. Its multiplier μ gives ρ, ε or the radius."""
    unit: float | Callable[[Readout], float] = 1.0
    """The size of a meaningful change in f. Where it is below 1, `tol` shrinks with it."""
    needs_margin: bool = False
    """Whether w = 0 is no answer, so that a solver must go on until it has shown w ≠ 0."""

    @property
    def paired(self) -> bool:
        """Whether each point has two variables."""
        return len(self.sign) > self.n_points

    @property
    def squared(self) -> bool:
        """Whether slack is priced by its square, which puts a ridge on Q in place of a cap."""
        return bool(self.ridge[0] > 0)

    @property
    def moves_in_pairs(self) -> bool:
        """Whether an equality forbids moving one variable alone."""
        return self.balanced or self.total is not None

    @cached_property
    def z(self) -> Floats:
        """Each variable's coefficient in its equality."""
        return self.sign if self.balanced else np.ones_like(self.sign)

    @cached_property
    def equalities(self) -> list[tuple[Indices, float]]:
        """The equalities as separate groups of variables, each with the value of its Σ z·a."""
        if self.balanced and self.total is not None:
            return [((self.sign == side).nonzero()[0], side * self.total / 2) for side in (1, -1)]
        return [(np.arange(len(self.sign)), self.total or 0.0)] * self.moves_in_pairs

    @property
    def centred_linear(self) -> Floats:
        """`linear` without a large level of the targets, which b absorbs and which costs digits."""
        if self.balanced and not callable(self.unit) and abs(self.linear[0]) > FAR * self.unit:
            return self.linear - self.sign * np.mean(self.sign * self.linear)
        return self.linear

    @cached_property
    def point(self) -> Indices:
        """The point that each variable belongs to."""
        return np.arange(len(self.sign)) % self.n_points

    def per_variable(self, values: Floats) -> Floats:
        """Give each variable the value of its point."""
        return np.concatenate([values, values]) if self.paired else values

    def per_point(self, values: Floats) -> Floats:
        """Add up the values of each point's variables."""
        return values[: self.n_points] + values[self.n_points :] if self.paired else values

    def beta(self, alpha: Floats) -> Floats:
        """The model's coefficients at `alpha`."""
        return self.per_point(self.sign * alpha) + 0.0  # Adding zero turns -0.0 into 0.0.
