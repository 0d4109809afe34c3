"""One feasible point of a dual."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svm_widgets.arrays import Floats, Indices, Mask
from svm_widgets.dual.feasible_set import project
from svm_widgets.dual.problem import Dual
from svm_widgets.kernels import Gram

MAX_DENSE_VARIABLES = 5000


@dataclass(frozen=True, eq=False)
class Iterate:
    """The dual variables `alpha`, with g = Kβ at the training points.

    A selection rule of your own gets one of these and returns the variables to move: two where
    the dual has an equality, else one. A pair (i, j) can lower D when `can_go_up[i]`,
    `can_go_down[j]` and `v[i] > v[j]`; with both equalities it must also share its `sign`.
    """

    dual: Dual
    gram: Gram
    alpha: Floats
    g: Floats
    w: Floats | None = None
    """The weight vector, if it was solved for directly. Then g comes from it, and not from β."""

    @classmethod
    def at(cls, dual: Dual, gram: Gram, alpha: Floats) -> Iterate:
        """The iterate at `alpha`, with g computed afresh."""
        return cls(dual, gram, alpha, gram.times(dual.beta(alpha)))

    def moved_to(self, alpha: Floats) -> Iterate:
        """The iterate of the same dual at another `alpha`."""
        return Iterate.at(self.dual, self.gram, alpha)

    def project(self, alpha: Floats) -> Floats:
        """The feasible point nearest to `alpha`."""
        return project(self.dual, np.asarray(alpha, float))

    @property
    def sign(self) -> Floats:
        return self.dual.sign

    @cached_property
    def beta(self) -> Floats:
        return self.dual.beta(self.alpha)

    @cached_property
    def gradient(self) -> Floats:
        """The gradient of D, Qa + p."""
        dual = self.dual
        return dual.sign * dual.per_variable(self.g) + dual.ridge * self.alpha + dual.linear

    @cached_property
    def objective(self) -> float:
        """D, which the solver minimises."""
        return float((self.alpha * (self.gradient + self.dual.linear)).sum()) / 2

    @property
    def Q(self) -> Floats:
        """The whole matrix of the dual. The Numba solver never builds it."""
        dual = self.dual
        if len(dual.sign) > MAX_DENSE_VARIABLES:
            raise ValueError(
                f"Q would have {len(dual.sign):,} rows, and the limit is "
                f"{MAX_DENSE_VARIABLES:,}; use fewer points, or gram.block(rows) for a part of K."
            )
        return self.part_of_Q(np.arange(len(dual.sign)))

    def part_of_Q(self, variables: Sequence[int] | Indices) -> Floats:
        """Q[variables][:, variables]."""
        dual, at = self.dual, np.asarray(variables)
        Q = self.gram.block(dual.point[at]) * dual.sign[at] * dual.sign[at, None]
        Q[np.diag_indices_from(Q)] += dual.ridge[at]
        return Q

    @property
    def z(self) -> Floats:
        """Which way is up for each variable: a pair step raises one z·a and lowers another."""
        return self.dual.z

    @cached_property
    def v(self) -> Floats:
        """The rate at which D falls as each variable goes up."""
        return -self.z * self.gradient

    @cached_property
    def can_go_up(self) -> Mask:
        return np.where(self.z > 0, self.alpha < self.dual.upper, self.alpha > 0)

    @cached_property
    def can_go_down(self) -> Mask:
        return np.where(self.z > 0, self.alpha > 0, self.alpha < self.dual.upper)

    @cached_property
    def violation(self) -> float:
        """The steepest rate at which one SMO step could lower D; 0 at the optimum."""
        up = np.where(self.can_go_up, self.v, -np.inf)
        down = np.where(self.can_go_down, -self.v, -np.inf)
        if not self.dual.moves_in_pairs:
            return float(max(0.0, up.max(), down.max()))
        groups = (members for members, _ in self.dual.equalities)
        return float(max(0.0, *(up[group].max() + down[group].max() for group in groups)))
