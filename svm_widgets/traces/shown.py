"""A frame's numbers as they are on screen. Every view, caption and tooltip reads them here.

They are the variables of the primal and the dual that `formulas` writes out. So ν-SVC's f, b and
ξ are not divided by ρ, as an estimator's are, and its margins lie at f = ±ρ.
"""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.traces.notation import Notation, Units

if TYPE_CHECKING:
    from svm_widgets.traces.frame import Snapshot

# A value this far below the terms that it is made of is rounding, and is shown as 0.
ROUNDING = 1e-11


class Shown:
    """Arrays have an entry for each of the problem's points."""

    def __init__(self, frame: Snapshot, notation: Notation) -> None:
        self.frame, self.notation, self.dual = frame, notation, frame.iterate.dual
        variant, units = frame.variant, notation.units(frame)
        scale = variant.alpha_scale(frame.readout)
        self.units = Units(scale * units.multiplier, scale * units.level)
        """Factors from the solver's own numbers."""
        self.level = self.units.level / variant.coefficient_scale(frame.readout)
        """The factor from `frame.decision`, `frame.decide` and `frame.intercept`."""
        self.symbols = notation.symbols(variant)
        self.primal_objective = units.objective * frame.primal_objective
        self.dual_objective = units.objective * frame.dual_objective
        is_closed = frame.gap <= ROUNDING * abs(frame.dual_objective)
        self.gap = 0.0 if is_closed else units.objective * frame.gap

    @cached_property
    def _noise(self) -> float:
        return ROUNDING * self.units.level * float(np.abs(self.frame.readout.h).max())

    def tidy(self, values: Floats) -> Floats:
        """Values in the units of f, with 0 for those that are only rounding."""
        return np.where(np.abs(values) > self._noise, values, 0.0)

    @cached_property
    def f(self) -> Floats:
        return self.tidy(self.level * self.frame.decision)

    @property
    def b(self) -> float:
        return float(self.tidy(np.array(self.level * self.frame.intercept)))

    @property
    def constant(self) -> float:
        """The extra feature through which `LinearSVC` learns b as a part of w; otherwise 0."""
        return getattr(self.frame.problem.kernel, "constant", 0.0)

    @property
    def offsets(self) -> dict[str, float]:
        """b if there is one, and the learnt ρ, ε or R, by symbol."""
        found = {"b": self.b} if self.dual.balanced or self.constant else {}
        if learnt := self.frame.variant.geometry.learnt:
            found[learnt.symbol] = self.units.level * learnt.value(self.frame.readout)
        return found

    @cached_property
    def heights(self) -> Floats:
        """Each point's multiplier; where a point has two, the upper one less the lower one."""
        iterate = self.frame.iterate
        return self.units.multiplier * (iterate.beta if self.dual.paired else iterate.alpha)

    @cached_property
    def multipliers(self) -> dict[str, Floats]:
        """By symbol: α, and α* where a point has two."""
        sides = self.units.multiplier * self.frame.iterate.alpha.reshape(-1, self.dual.n_points)
        return dict(zip(self.symbols.multipliers, sides, strict=False))

    @cached_property
    def slacks(self) -> dict[str, Floats]:
        """By symbol: ξ, and ξ* where each side has its own. A hard margin has none."""
        variant = self.frame.variant
        if variant.geometry.by_hulls:
            return {}
        slack = self.tidy(self.units.level * variant.geometry.stretch * self.frame.readout.slack)
        return self._by_side(self.symbols.slacks, slack, np.max)

    @cached_property
    def slack_multipliers(self) -> dict[str, Floats]:
        """Those of ξ ≥ 0, by symbol: what the dual variables leave of their caps."""
        if not self.frame.has_caps:
            return {}
        dual, iterate, used = self.dual, self.frame.iterate, self.frame.iterate.alpha
        if self.symbols.shares_slack:  # Its one cap holds for what the two sides do not cancel.
            used = dual.per_variable(np.abs(iterate.beta))
        spare = self.units.multiplier * (dual.upper - used)
        return self._by_side(self.symbols.slack_multipliers, spare, np.min)

    def _by_side(self, names: tuple[str, str], values: Floats, merge: Any) -> dict[str, Floats]:
        sides = values.reshape(-1, self.dual.n_points)
        return dict(zip(names, [merge(sides, 0)] if names[0] == names[1] else sides, strict=False))
