"""An iterate in the textbook's numbers, and one as a step of a solve."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from svm_widgets.arrays import Floats, Points
from svm_widgets.dual import Iterate, Readout
from svm_widgets.solvers import StepPlan, plan_step, solver_for
from svm_widgets.solvers.accuracy import size_of_f
from svm_widgets.solvers.log import Kind
from svm_widgets.traces.captions import caption

if TYPE_CHECKING:
    from svm_widgets.estimators.problems import Problem
    from svm_widgets.traces.trace import Trace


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
        return self._scale * self.variant.geometry.stretch * slack

    @cached_property
    def role(self) -> np.ndarray:
        """For each point: inactive (β = 0), free, or bounded (β at its cap)."""
        dual = self.iterate.dual
        beta = self.iterate.beta if self.has_exact_roles else dual.beta(self._likely_alpha())
        caps = np.where(beta > 0, dual.upper[: len(beta)], dual.upper[-len(beta) :])
        return np.where(beta == 0, "inactive", np.where(np.abs(beta) >= caps, "bounded", "free"))

    def count(self, role: str) -> int:
        return int(np.count_nonzero(self.role == role))

    @property
    def has_caps(self) -> bool:
        return bool(np.isfinite(self.upper[0]))

    @property
    def has_exact_roles(self) -> bool:
        """False where a solver's α only tends to its bounds. `role` is then an estimate."""
        return solver_for(self.problem.settings.solver).finds_support

    def _likely_alpha(self) -> Floats:
        """α, but on a bound wherever it is nearer to that than its point is to the margin."""
        alpha, upper = self.iterate.alpha, self.upper
        near = alpha.max() * self.readout.shortfall / (abs(size_of_f(self.readout)) or 1.0)
        return np.where(
            alpha < -near, 0.0, np.where((upper - alpha < near) & (alpha > 0), upper, alpha)
        )

    @property
    def error(self) -> float:
        """The variant's measure on the problem's points: a share, or in the target's units."""
        measure, problem = self.variant.measure, self.problem
        return measure.of(problem.split.y, measure.predict(self.decision), problem.parameters)

    @property
    def violation(self) -> float:
        """The KKT violation, which `tol` bounds at the end."""
        return self._scale * self.iterate.violation


class Frame(Snapshot):
    """The state after `step` steps, and the step that led to it."""

    def __init__(
        self, trace: Trace, step: int, kind: Kind, moved: tuple[int, ...], readout: Readout
    ):
        super().__init__(trace.problem, readout)
        self.trace, self.step, self.kind = trace, step, kind
        self.moved = moved
        """The variables that this step changed."""

    def __repr__(self) -> str:
        return f"<Frame {self.step} of {len(self.trace) - 1}: gap {self.gap:.3g}>"

    @property
    def is_last(self) -> bool:
        return self.step == len(self.trace) - 1

    @property
    def work(self) -> float:
        """The multiplications that the solver has needed so far."""
        return float(self.trace.work[self.step])

    @property
    def has_exact_roles(self) -> bool:
        return self.kind == "start" or (self.kind != "qp" and super().has_exact_roles)

    @cached_property
    def aim(self) -> Floats | None:
        """The canonical α that this step headed for, if its solver names one."""
        aim = self.trace.solver.aim
        return aim(self.trace.iterate, self.step) if aim and self.step else None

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
        return caption(self)

    def decide(self, X: Any) -> Floats:
        """The decision function of this iterate, at any points. An explorer's are like its `X`."""
        return self.f_at(self.trace.inputs_of(X))

    def f_at(self, inputs: Points) -> Floats:
        """`decide`, for the SVM's own inputs."""
        return self.problem.decide([self.readout], inputs)[0]

    def explain(self, x: Any) -> pd.DataFrame:
        """How f at one point `x` is made: the `term` column adds up to `decide([x])`.

        Each support vector has a row under its row number, the largest term first, with
        term = coefficient × kernel. The terms that belong to no point come last.
        """
        rows = x.to_frame().T if isinstance(x, pd.Series) else x if np.ndim(x) == 2 else [x]
        return self.terms_at(self.trace.inputs_of(rows))

    def terms_at(self, X: Points) -> pd.DataFrame:
        """`explain`, for one row of the SVM's own inputs."""
        trace, support = self.trace, self.iterate.beta.nonzero()[0]
        if X.shape[0] != 1:
            raise ValueError(f"x has {X.shape[0]:,} rows; explain one point at a time.")
        kernel = trace.given_kernel
        values = kernel.matrix(X, kernel.basis(trace.all_points, trace.rows[support]))[0]
        coefficients = self._decision.gain * self.iterate.beta[support]
        terms = coefficients * values
        others = {"−k(x, x)": -kernel.diagonal(X)[0]} if self._decision.spherical else {}
        others["b"] = self.f_at(X)[0] - terms.sum() - sum(others.values())
        columns = {"coefficient": coefficients, "kernel": values, "term": terms}
        table = pd.DataFrame(columns, trace.rows[support])
        table = table.sort_values("term", key=np.abs, ascending=False, kind="stable")
        return pd.concat([table, pd.DataFrame({"term": others})]).rename_axis("point")
