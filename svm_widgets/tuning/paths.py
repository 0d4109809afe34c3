"""How the solution moves with one parameter."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from svm_widgets.arrays import Floats, support_of
from svm_widgets.dual import Readout
from svm_widgets.errors import Unsolvable, choose
from svm_widgets.estimators import fresh_copy
from svm_widgets.estimators.problems import Problem
from svm_widgets.solvers import Solution
from svm_widgets.traces.frame import Snapshot
from svm_widgets.tuning.continuation import solve_along
from svm_widgets.tuning.grids import path_values, tunable
from svm_widgets.variants import TUNABLE

if TYPE_CHECKING:
    import pandas as pd

MAX_PATH_CELLS = 20_000_000
OBJECTIVE_ACCURACY = 3e-6
ROLES = ("inactive", "free", "bounded")


def path(
    model: Any,
    X: Any,
    y: Any = None,
    param: str | None = None,
    values: Any = None,
    classes: Any = None,
    sample_weight: Any = None,
    on_progress: Callable[[int], None] = lambda count: None,
) -> Path:
    """Solve `model` at each of the `values` of `param`: "gamma", or one of the variant's own.

    By default those are 50 values of the variant's first parameter. `classes` picks one problem of
    a multiclass fit, as in `trace`. `on_progress` is told how many values are done, after each.
    """
    model = fresh_copy(model)
    if not tunable(model):
        raise ValueError(
            f"{model.variant.name} has no parameter to vary with this kernel; use a finite C."
        )
    param = choose(f"parameter of {model.variant.name}", param or tunable(model)[0], tunable(model))
    _, problems = model.pose(X, y, sample_weight)
    problem = problems.set_up(problems.splits[problems.position_of(classes)])
    values = path_values(problem, param) if values is None else np.array(values, float, ndmin=1)
    most = MAX_PATH_CELLS // len(problem.weight)
    if values.ndim != 1 or not 0 < len(values) <= most:
        raise ValueError(
            f"values has shape {values.shape}; on this many points, pass a list of 1 to {most:,}."
        )
    for value in values.tolist():
        TUNABLE[param].check(value)
    return Path(problem, param, values, on_progress)


class Path:
    """The solution at each of `values`. Arrays have a row per value, with NaN where none exists.

    `path[k]` has all the fields of a trace's last frame but those about steps. `errors[k]` says
    why value k cannot be solved, and is None where it can.
    """

    def __init__(
        self, problem: Problem, param: str, values: Floats, on_progress: Callable[[int], None]
    ) -> None:
        self.variant, self.param, self.values = problem.variant, param, values
        self.rows, self.y, self.classes = problem.split
        self.errors: list[str | None] = [None] * len(values)
        self.warnings: list[str] = []
        self.n_steps = np.zeros(len(values), int)
        self._snapshots: list[Snapshot | None] = [None] * len(values)
        order = values.argsort(kind="stable").tolist()
        results = solve_along(problem, param, values[order].tolist())
        for count, (k, (solved, result)) in enumerate(zip(order, results, strict=True), 1):
            on_progress(count)
            if isinstance(result, Unsolvable):
                self.errors[k] = str(result)
                continue
            self._snapshots[k], self.n_steps[k] = (
                Snapshot(solved, _accurate(result)),
                result.n_steps,
            )
            self.warnings += [
                text for text, _ in solved.warnings(result) if text not in self.warnings
            ]
            if TUNABLE[param].of_kernel:  # Each value has its own K, too many to keep.
                solved.gram.forget()

    def __len__(self) -> int:
        return len(self.values)

    def __repr__(self) -> str:
        return f"<Path of {self.variant.name} along {len(self)} values of {self.param}>"

    def __getitem__(self, k: int) -> Snapshot:
        snapshot = self._snapshots[k]
        if snapshot is None:
            raise Unsolvable(self.errors[k])
        return snapshot

    def _stack(self, field: str, absent: Any = np.nan) -> np.ndarray:
        found = [getattr(snapshot, field, None) for snapshot in self._snapshots]
        shape = next((np.shape(value) for value in found if value is not None), ())
        return np.array([np.full(shape, absent) if value is None else value for value in found])

    def __getattr__(self, field: str) -> np.ndarray:
        if field not in _STACKED:
            raise AttributeError(f"A path has no {field!r}; it has {', '.join(_STACKED)}.")
        setattr(self, field, self._stack(field))
        return getattr(self, field)

    @cached_property
    def role(self) -> np.ndarray:
        """Each point's role at each value; an empty text where there is no solution."""
        return self._stack("role", "")

    @property
    def role_counts(self) -> dict[str, np.ndarray]:
        return {role: (self.role == role).reshape(len(self), -1).sum(axis=1) for role in ROLES}

    def table(self) -> pd.DataFrame:
        """A row for each value."""
        import pandas as pd

        fields = ["intercept", *self.variant.learnt_names, "w_norm"]
        fields += ["primal_objective", "dual_objective", "gap", "violation"]
        columns = {self.param: self.values, **self.role_counts}
        columns |= {field: getattr(self, field) for field in fields}
        return pd.DataFrame({**columns, "steps": self.n_steps, "error": self.errors})


def _accurate(solution: Solution) -> Readout:
    """A large solve leaves float32 error away from the margin. Remove it if D would show it."""
    iterate = solution.readout.iterate
    if solution.travel:
        error = np.finfo(np.float32).eps * np.square(iterate.beta * iterate.gram.norms).sum()
        if error > OBJECTIVE_ACCURACY * abs(solution.readout.objective):
            return solution.in_float64(support_of(iterate.beta))
    return solution.readout


_STACKED = (
    *("alpha", "dual_coef", "decision", "slack", "intercept", "rho", "epsilon", "radius", "w_norm"),
    *("primal_objective", "dual_objective", "gap", "violation"),
)
