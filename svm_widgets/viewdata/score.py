"""How well the iterates of a solve predict, on the training rows and on held-out ones."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from sklearn.metrics import auc, roc_curve

from svm_widgets.arrays import Floats
from svm_widgets.estimators.multiclass import problem_rows
from svm_widgets.estimators.problems import Problem
from svm_widgets.session.class_problems import problem_title
from svm_widgets.session.experiment import Experiment
from svm_widgets.traces.frame import Frame
from svm_widgets.traces.trace import Trace
from svm_widgets.viewdata.outlines import NO_PATH

MOST_STEPS = 34


class Predictions(NamedTuple):
    """One iterate's decision values on some rows, beside their targets: ±1 for classes."""

    problem: Problem
    decision: Floats
    y: Floats

    @property
    def error(self) -> float:
        """The share misclassified, the regression's own measure, or the share left outside."""
        if not len(self.y):
            return np.nan
        measure = self.problem.variant.measure
        return measure.of(self.y, measure.predict(self.decision), self.problem.parameters)

    @property
    def residuals(self) -> Floats:
        """A row of (f, y − f) for each point."""
        return np.column_stack([self.decision, self.y - self.decision])

    def roc(self) -> tuple[Floats, float]:
        """The path of (false, true) positive rates, and the area under it."""
        if len(np.unique(self.y)) < 2:
            return NO_PATH, np.nan
        false, true, _ = roc_curve(self.y, self.decision)
        return np.column_stack([false, true]), float(auc(false, true))


@dataclass(frozen=True, eq=False)
class Scores:
    """Of more than two classes only the traced problem has steps, so these are of its rows."""

    experiment: Experiment
    trace: Trace

    @property
    def title(self) -> str:
        return problem_title(self.trace.classes)

    @property
    def is_one_of_many(self) -> bool:
        return len(getattr(self.trace.model, "classes_", ())) > 2

    @cached_property
    def _held_out(self) -> tuple[Floats, Floats]:
        """The held-out points of the traced problem, and their targets in it."""
        data, sides = self.experiment.data, self.trace.classes
        test, X = data.held_out, data.X_held_out
        if test is None or X is None:
            return data.X[:0], np.empty(0)
        if not sides:
            return X, np.ones(len(X)) if test.y is None else test.y
        rows, y = problem_rows(np.asarray(test.y), sides)
        return X[rows], y

    def predictions(self, frames: list[Frame]) -> list[tuple[Predictions, Predictions]]:
        """Each frame's, on the training and on the held-out rows."""
        trace, problem, (X, y) = self.trace, self.trace.problem, self._held_out
        readouts = [frame.readout for frame in frames]
        decisions = problem.decide(readouts, X) if len(y) else np.empty((len(frames), 0))
        return [
            (Predictions(problem, frame.decision, trace.y), Predictions(problem, decision, y))
            for frame, decision in zip(frames, decisions, strict=True)
        ]

    @cached_property
    def _along(self) -> dict[int, tuple[Predictions, Predictions]]:
        steps = self.trace.history().steps
        steps = steps[np.unique(np.linspace(0, len(steps) - 1, MOST_STEPS).round().astype(int))]
        return dict(
            zip(steps.tolist(), self.predictions([self.trace[t] for t in steps]), strict=True)
        )

    def at(self, frame: Frame) -> tuple[Predictions, Predictions]:
        return self._along.get(frame.step) or self.predictions([frame])[0]

    @cached_property
    def curves(self) -> list[Floats]:
        """Paths of (step, error) for the training rows and the held-out ones, if there are any."""
        errors = np.array([[side.error for side in pair] for pair in self._along.values()])
        paths = [np.column_stack([list(self._along), side]) for side in errors.T]
        return [path[np.isfinite(path[:, 1])] for path in paths]

    @cached_property
    def _whole_model(self) -> list[np.ndarray]:
        data, classes = self.experiment.data, np.asarray(self.experiment.dataset.classes)
        return [
            _counts(
                classes.searchsorted(np.asarray(side.y)),
                classes.searchsorted(self.trace.model.predict(X)),
                len(classes),
            )
            for side, X in ((data.train, data.X[data.train_rows]), (data.held_out, data.X_held_out))
            if side is not None
        ]

    def confusions(
        self, predictions: tuple[Predictions, Predictions]
    ) -> tuple[list, list[np.ndarray]]:
        """The labels, and counts by [true, predicted] for training and any held-out rows.

        With more than two classes they are the fitted model's, whichever step is on screen.
        """
        if self.is_one_of_many:
            return np.asarray(self.experiment.dataset.classes).tolist(), self._whole_model
        tables = [_counts(side.y > 0, side.decision >= 0, 2) for side in predictions if len(side.y)]
        return list(self.trace.classes), tables


def _counts(true: np.ndarray, predicted: np.ndarray, n_classes: int) -> np.ndarray:
    cells = true.astype(int) * n_classes + predicted
    return np.bincount(cells, minlength=n_classes**2).reshape(n_classes, n_classes)
