"""One moment of a solve."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.dual import Iterate, Readout
from svm_widgets.solvers import StepPlan, plan_step
from svm_widgets.solvers.log import Kind
from svm_widgets.traces.snapshot import Snapshot

if TYPE_CHECKING:
    from svm_widgets.traces.trace import Trace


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
        from svm_widgets.traces.captions import caption

        return caption(self)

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
