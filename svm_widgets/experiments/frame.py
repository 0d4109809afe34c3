"""One moment of a solve, in the textbook's numbers."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.dual import Iterate, Readout
from svm_widgets.solvers import StepPlan, plan_step
from svm_widgets.solvers.log import Kind

if TYPE_CHECKING:
    from svm_widgets.experiments.trace import Trace


class Frame:
    """The state after `step` steps. Arrays have an entry for each of the trace's points.

    `iterate` and `readout` hold the canonical dual's numbers. The rest differ from those in two
    variants, once ρ > 0: hard-svc is divided by ρ throughout, and nu-svc in `dual_coef`,
    `intercept` and `decision`.
    """

    def __init__(
        self, trace: Trace, step: int, kind: Kind, moved: tuple[int, ...], readout: Readout
    ):
        self.trace, self.step, self.kind, self.readout = trace, step, kind, readout
        self.moved = moved
        """The variables that this step changed."""
        self.variant, self.iterate = trace.variant, readout.iterate
        self.primal_objective, self.dual_objective, self.gap = self.variant.objectives(readout)
        self._scale = self.variant.alpha_scale(readout)
        self._decision = self.variant.decision(readout)
        learnt = self.variant.learnt(readout)
        self.rho, self.radius = learnt.get("rho"), learnt.get("radius")
        self.epsilon = learnt.get("epsilon", trace.problem.parameters.get("epsilon"))
        """The tube's half width, given or learnt."""

    def __repr__(self) -> str:
        return f"<Frame {self.step} of {len(self.trace) - 1}: gap {self.gap:.3g}>"

    @property
    def is_last(self) -> bool:
        return self.step == len(self.trace) - 1

    @property
    def by_hand(self) -> bool:
        return any(step + 1 == self.step for step, _ in self.trace.hand_picked)

    @property
    def moved_points(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(k % self.trace.dual.n_points for k in self.moved))

    @cached_property
    def before(self) -> Iterate | None:
        """The iterate that this step started from."""
        return self.trace.iterate(self.step - 1) if self.step else None

    @cached_property
    def plan(self) -> StepPlan | None:
        """The parabola that an SMO step followed."""
        is_smo = self.kind in ("pair", "single")
        return plan_step(self.before, self.moved) if is_smo and self.before else None

    @property
    def caption(self) -> str:
        """A plain sentence on what this step did, and why."""
        from svm_widgets.experiments.captions import caption

        return caption(self)

    @cached_property
    def alpha(self) -> Floats:
        """The dual variables; where a point has two, all of the α and then all of the α*."""
        return self._scale * self.iterate.alpha

    @property
    def upper(self) -> Floats:
        """The cap of each variable."""
        return self.trace.dual.upper

    @cached_property
    def dual_coef(self) -> Floats:
        return self.variant.coefficient_scale(self.readout) * self.iterate.beta

    @property
    def intercept(self) -> float:
        return self.trace.problem.intercept_of(self.readout)

    @property
    def w_norm(self) -> float:
        return self._scale * max(self.readout.w_squared, 0.0) ** 0.5

    @property
    def margin(self) -> float | None:
        """The level of `decision` at which the margin lines lie, if there are any."""
        lacks_rho = self.variant.divides_by_rho and self.readout.mu >= 0
        return None if self.variant.task != "classification" or lacks_rho else 1.0

    @property
    def margin_width(self) -> float | None:
        """The distance between the margin lines, in feature space."""
        if self.margin is None or self.readout.w_squared <= 0:
            return None
        return 2 / (self._decision.gain * self.readout.w_squared**0.5)

    @cached_property
    def decision(self) -> Floats:
        return self._decision(self.iterate.g, lambda: self.iterate.gram.diagonal)

    def decide(self, X: Any) -> Floats:
        """The decision function of this iterate, at any points."""
        problem, beta = self.trace.problem, self.iterate.beta
        kernel, support = problem.kernel, beta.nonzero()[0]
        X = X if hasattr(X, "tocsr") else np.asarray(X, self.trace.X.dtype)
        if X.shape[1:] != self.trace.model.shape_fit_[1:]:
            raise ValueError(
                f"X has shape {X.shape}, but the model was trained on shape "
                f"{self.trace.model.shape_fit_}; pass one row per point, with the same columns."
            )
        basis = kernel.basis(self.trace.all_points, self.trace.rows[support])
        g = kernel.expand(X, basis, beta[None, support], problem.threads)[0]
        return self._decision(g, lambda: kernel.diagonal(X))

    @cached_property
    def slack(self) -> Floats:
        """ξ of each point."""
        slack = self.trace.dual.per_point(self.readout.slack)
        # The ball's ξ is a squared distance, which is twice the canonical dual's.
        return self._decision.gain * slack if self._decision.spherical else self._scale * slack

    @cached_property
    def role(self) -> np.ndarray:
        """For each point: inactive (β = 0), free, or bounded (β at its cap)."""
        dual, beta = self.trace.dual, self.iterate.beta
        caps = np.where(beta > 0, dual.upper[: len(beta)], dual.upper[-len(beta) :])
        return np.where(beta == 0, "inactive", np.where(np.abs(beta) >= caps, "bounded", "free"))

    @property
    def violation(self) -> float:
        """The KKT violation, which `tol` bounds at the end."""
        return self._scale * self.iterate.violation
