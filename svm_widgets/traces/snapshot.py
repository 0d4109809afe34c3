"""Any iterate of a problem, in the textbook's numbers."""

from functools import cached_property

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.dual import Readout
from svm_widgets.estimators.problems import Problem


class Snapshot:
    """Arrays have an entry for each of the problem's points.

    `iterate` and `readout` hold the canonical dual's numbers. The rest differ from those in two
    variants, once ρ > 0: hard-svc is divided by ρ throughout, and nu-svc in `dual_coef`,
    `intercept` and `decision`.
    """

    def __init__(self, problem: Problem, readout: Readout) -> None:
        self.problem, self.readout = problem, readout
        self.variant, self.iterate = problem.variant, readout.iterate
        self.primal_objective, self.dual_objective, self.gap = self.variant.objectives(readout)
        self._scale = self.variant.alpha_scale(readout)
        self._decision = self.variant.decision(readout)
        learnt = self.variant.learnt(readout)
        self.rho, self.radius = learnt.get("rho"), learnt.get("radius")
        self.epsilon = learnt.get("epsilon", problem.parameters.get("epsilon"))
        """The tube's half width, given or learnt."""

    @cached_property
    def alpha(self) -> Floats:
        """The dual variables; where a point has two, all of the α and then all of the α*."""
        return self._scale * self.iterate.alpha

    @property
    def upper(self) -> Floats:
        """The cap of each variable."""
        return self.iterate.dual.upper

    @cached_property
    def dual_coef(self) -> Floats:
        return self.variant.coefficient_scale(self.readout) * self.iterate.beta

    @property
    def intercept(self) -> float:
        return self.problem.intercept_of(self.readout)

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

    @cached_property
    def slack(self) -> Floats:
        """ξ of each point."""
        slack = self.iterate.dual.per_point(self.readout.slack)
        # The ball's ξ is a squared distance, which is twice the canonical dual's.
        return self._decision.gain * slack if self._decision.spherical else self._scale * slack

    @cached_property
    def role(self) -> np.ndarray:
        """For each point: inactive (β = 0), free, or bounded (β at its cap)."""
        dual, beta = self.iterate.dual, self.iterate.beta
        caps = np.where(beta > 0, dual.upper[: len(beta)], dual.upper[-len(beta) :])
        return np.where(beta == 0, "inactive", np.where(np.abs(beta) >= caps, "bounded", "free"))

    @property
    def violation(self) -> float:
        """The KKT violation, which `tol` bounds at the end."""
        return self._scale * self.iterate.violation
