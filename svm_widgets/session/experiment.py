"""One model on one set of points: the solve, or the reason why there is none."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from svm_widgets.arrays import Indices
from svm_widgets.datasets import Dataset
from svm_widgets.errors import Unsolvable
from svm_widgets.estimators.kernel_choice import make_kernel
from svm_widgets.estimators.multiclass import problem_rows
from svm_widgets.session import edits
from svm_widgets.session.class_problems import problems_of
from svm_widgets.session.preparation import Preparation, prepare
from svm_widgets.session.settings import Settings
from svm_widgets.solvers import best_step
from svm_widgets.traces.frame import Frame
from svm_widgets.traces.notation import number
from svm_widgets.traces.trace import Trace, trace
from svm_widgets.variants import TUNABLE
from svm_widgets.variants.parameters import rounded
from svm_widgets.variants.spacing import Sizes


@dataclass(frozen=True, eq=False)
class Experiment:
    """It never changes: other points or settings, or a step by hand, make a new one.

    Exactly one of `trace` and `error` is None.
    """

    dataset: Dataset
    """The points, and after them any that a sampler has made."""
    settings: Settings
    trace: Trace | None = None
    error: str | None = None
    test: Dataset | None = None
    """The test data that was given. `data.held_out` also covers a split."""
    is_pending: bool = False
    """Whether this stands in for a solve that is still running."""
    refusal: Unsolvable | None = None
    """The `error` with its cures, where the settings define no model on this data."""

    @classmethod
    def run(cls, dataset: Dataset, settings: Settings, test: Dataset | None = None) -> "Experiment":
        posed = cls(dataset.unsampled or dataset, settings, test=test)
        try:
            _require_points(dataset)
            if (encoded := posed.data.encoded) != (posed.dataset, test):
                posed = cls(encoded[0], settings, test=encoded[1])
            data = posed.data
            X, _ = data.X, data.X_held_out  # If the preprocessing refuses any, that is said now.
            posed = replace(posed, dataset=data.dataset)
            solved = trace(settings.model(), X, data.dataset.y, posed.classes, data.weight)
            solved.preprocessing = data.inputs_of
            return replace(posed, trace=solved)
        except Unsolvable as refusal:
            # A new one, because the traceback of the first holds the solver's matrices.
            kept = Unsolvable(refusal.cause, *refusal.cures)
            return replace(posed, error=str(kept), refusal=kept)
        except ValueError as refusal:
            return replace(posed, error=str(refusal))
        except Exception as failure:
            # A student's own solver, selection rule or kernel can fail in any way.
            if not any(map(callable, (settings.solver, settings.selection, settings.kernel))):
                raise
            error = f"Your function raised {failure!r}. Correct it, or choose a built-in one."
            return replace(posed, error=error)

    @cached_property
    def data(self) -> Preparation:
        """The training and held-out points, before and after the preprocessing."""
        settings, points = self.settings, self.dataset.unsampled or self.dataset
        return prepare(points, self.test, settings.split, settings.standardise, settings.own)

    @cached_property
    def problems(self) -> list[tuple[Any, ...]]:
        """The labels of each problem of a fit to more than two classes, in the model's order."""
        return problems_of(self.dataset, self.settings.multiclass)

    @cached_property
    def classes(self) -> tuple[Any, ...] | None:
        """Which of `problems` is stepped through; None if there is no choice."""
        wanted = set(self.settings.classes or ())
        chosen = (problem for problem in self.problems if set(problem) == wanted)
        return next(chosen, next(iter(self.problems), None))

    @cached_property
    def rows(self) -> Indices:
        """The data's row for each point of the problem, whether or not that could be solved."""
        if self.trace is not None:
            return self.trace.rows
        rows = self.data.train_rows
        if self.classes is None:
            return rows
        return rows[problem_rows(np.asarray(self.data.dataset.y)[rows], self.classes)[0]]

    @property
    def model(self) -> Any:
        """A new copy of the fitted estimator, in a Pipeline if there is preprocessing."""
        return None if self.trace is None else self.data.joined(self.trace.model)

    def value_of(self, name: str) -> Any:
        """A setting as the fit uses it, solved or not: `gamma="scale"` is then a number."""
        value = getattr(self.settings, name)
        is_rule = name in TUNABLE and value in TUNABLE[name].rules
        return getattr(self._kernel, name, 1.0) if is_rule else value

    @cached_property
    def settings_in_use(self) -> Settings:
        """The settings with `gamma="scale"` as its number, which depends on the preprocessing."""
        gamma = self.settings.gamma
        # Rounded, so that models with the same points agree on it to the last bit.
        value = rounded(self.value_of("gamma")) if isinstance(gamma, str) else gamma
        return self.settings.changed(gamma=value)

    @cached_property
    def _kernel(self) -> Any:
        if self.trace is not None:
            return self.trace.kernel
        with suppress(ValueError):  # Without points or their preprocessing there is none.
            if len(X := self.data.X[self.data.train_rows]):
                return make_kernel(self.settings.model(), X, None, False)
        return None

    @cached_property
    def sizes(self) -> Sizes | None:
        """The scales of the points as the SVM sees them, solved or not."""
        with suppress(ValueError):  # Without points or their preprocessing there are none.
            if len(X := self.data.X):
                dataset = self.data.dataset
                return Sizes.of(X, dataset.y if dataset.task == "regression" else None)
        return None

    @property
    def last_step(self) -> int:
        return 0 if self.trace is None else len(self.trace) - 1

    def frame(self, step: int) -> Frame | None:
        """The frame at `step`, or the last one if the solve has ended by then."""
        return None if self.trace is None else self.trace[min(step, self.last_step)]

    @property
    def check(self) -> "Experiment":
        """The same problem, solved by cvxopt."""
        # cached_property would hold a lock that all experiments share for as long as that takes.
        if not self.is_checked:
            checked = Experiment.run(self.dataset, self.settings.changed(solver="qp"), self.test)
            vars(self)["_check"] = checked
        return vars(self)["_check"]

    @property
    def is_checked(self) -> bool:
        return "_check" in vars(self)

    @cached_property
    def score(self) -> str | None:
        """How the fitted model does on the held-out points, or else over all of many classes."""
        data, model = self.data, None if self.trace is None else self.trace.model
        if model is None or (data.held_out is None and not self.problems):
            return None
        points = data.held_out or self.dataset
        predicted = model.predict(data.X if data.X_held_out is None else data.X_held_out)
        measure = model.variant.measure
        error = measure.of(points.y, predicted, model.parameters)
        if not measure.is_share:
            result = f"{measure.name} {number(error)}"
        else:
            result = f"{error:.1%} {'wrong' if measure.has_best else 'outside'}"
        return f"{'all classes' if data.held_out is None else 'held out'}: {result}"

    def made_ready(self) -> "Experiment":
        """Do now the slow parts of a first drawing, which also make every later seek short."""
        if self.trace is not None:
            self.trace.history()
            _ = self.score
        return self

    def by_hand(self, step: int, rows: list[int]) -> "Experiment":
        """Move these points' variables from the iterate at `step`, and solve on from there.

        Raises `Unsolvable`, with the reason, if they cannot move.
        """
        rows = [edits.checked_row(self.dataset, row) for row in rows]
        if self.trace is None:
            raise Unsolvable(self.error)
        if not self.settings.applies("selection"):
            raise Unsolvable("This solver takes no SMO steps; choose 'smo' or 'auto'.")
        if self.trace.dual.moves_in_pairs and len(rows) < 2:
            raise Unsolvable("An equality ties the variables together, so pick two points.")
        if not self.trace.dual.moves_in_pairs and len(rows) > 1:
            raise Unsolvable("This dual has no equality, so a step moves one point; pick one.")
        if not np.isin(rows, self.trace.rows).all():
            raise Unsolvable(
                "A point that is held out, or not part of this problem, has no variable to move; "
                "pick another."
            )
        points = np.searchsorted(self.trace.rows, rows).tolist()
        plan = best_step(self.trace[step].iterate, points)
        if plan.obstacle is not None:
            noun, who = "Points" if len(rows) > 1 else "Point", " and ".join(map(str, rows))
            raise Unsolvable(f"{noun} {who} cannot move: {plan.obstacle}.")
        return replace(self, trace=self.trace.branch(step, plan.variables))


def _require_points(dataset: Dataset) -> None:
    if not len(dataset.X):
        raise Unsolvable("There are no points yet. Choose an Add tool and click on the canvas.")
    if dataset.classes is not None:
        present = set(np.asarray(dataset.y).tolist())
        if len(present) < 2:
            raise Unsolvable(
                f"Every point is of class {present.pop()!r}, and a classifier needs two classes. "
                "Add a point of the other class, or relabel one."
            )
