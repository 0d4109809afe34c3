"""A model's errors and its share of support vectors, along a parameter."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svm_widgets.arrays import Floats, Mask, Points
from svm_widgets.errors import Unsolvable
from svm_widgets.session.experiment import Experiment
from svm_widgets.tuning.paths import Path
from svm_widgets.variants.measures import Measure
from svm_widgets.viewdata.path import Sweep, path_of, with_solution

TRAINING, HELD_OUT, FOLDS, LEFT_OUT = "training", "held out", "cross-validated", "leave-one-out"
# Leave-one-out is found for this many training rows, and this many rows times problems.
MOST_LEFT_OUT, MOST_PATHS = 200, 600
MOST_DECISIONS = 50_000_000


@dataclass(frozen=True, eq=False)
class Errors(Sweep):
    """Those of the whole model, however many classes it has. NaN marks a value with no solution."""

    measure: Measure
    lines: dict[str, Floats]
    """An error for each value, by the name of the rows that it is measured on."""
    is_support: Mask
    """A row per value, and a column per row of the data."""
    is_wrong: Mask
    """Likewise, for a classifier's training rows."""
    is_firm: Mask
    """For each value, whether the fit stays as it is without a point that is no support vector."""
    n_rows: int
    is_first_look: bool = False

    @classmethod
    def of(cls, experiment: Experiment, solved: Path) -> Errors:
        """`solved` is the path of the problem on screen. Any other problems are solved here."""
        data, model = experiment.data, experiment.settings.quick_model()
        param, values = solved.param, solved.values
        rows, held_out = data.train_rows, data.held_out
        X = data.X[rows] if data.X_held_out is None else np.vstack([data.X[rows], data.X_held_out])
        if len(experiment.problems) * len(values) * len(X) > MOST_DECISIONS:
            raise ValueError("Too many classes for so many rows; try one-vs-rest")
        model.pose(data.X, data.dataset.y, data.weight)  # So that it knows its classes.
        errors, warnings, decisions = list(solved.errors), [], []
        is_support = np.zeros((len(values), len(data.X)), bool)
        # ν is a share of the points, and balanced weights count them, so every point matters.
        counts = "nu" in model.parameters or isinstance(getattr(model, "class_weight", None), str)
        is_firm = np.full(len(values), not counts)
        problems: Sequence[Any] = experiment.problems or (None,)
        for classes in problems:
            is_solved = classes == experiment.classes
            each = solved if is_solved else path_of(experiment, param, values, classes)
            decisions.append(_decisions(each, X, len(rows) if classes is None else 0))
            errors = [first or second for first, second in zip(errors, each.errors, strict=True)]
            warnings += each.warnings
            for k in with_solution(each.errors):
                is_support[k, each.rows] |= each[k].iterate.beta != 0
                # With no free support vector, other points may bound the interval that b is in.
                is_firm[k] &= bool((each[k].role == "free").any())

        y, measure, count = data.dataset.y, model.variant.measure, len(rows)
        y = None if y is None else y[rows]
        training, testing = np.full((2, len(values)), np.nan)
        is_wrong = np.zeros_like(is_support)
        for k in with_solution(errors):
            predicted = model.predict_from(np.array([each[k] for each in decisions]))
            parameters = solved[k].problem.parameters
            training[k] = measure.of(y, predicted[:count], parameters)
            if held_out is not None:
                testing[k] = measure.of(held_out.y, predicted[count:], parameters)
            if data.dataset.classes is not None:
                is_wrong[k, rows] = predicted[:count] != y
        lines = {TRAINING: training} | ({} if held_out is None else {HELD_OUT: testing})
        sweep = param, values, errors, warnings
        return cls(*sweep, measure, lines, is_support, is_wrong, is_firm, count)

    def with_line(self, name: str, errors: Floats) -> Errors:
        is_solved = np.isfinite(self.lines[TRAINING])
        return replace(self, lines={**self.lines, name: np.where(is_solved, errors, np.nan)})

    @property
    def support(self) -> Floats:
        """The share of the training rows that are support vectors."""
        shares = self.is_support.sum(axis=1) / self.n_rows
        return np.where(np.isfinite(self.lines[TRAINING]), shares, np.nan)

    @property
    def best(self) -> tuple[str, int] | None:
        """The line to choose by, and where it is least; of equals, the one with the fewest SVs."""
        name = next((name for name in (HELD_OUT, FOLDS) if name in self.lines), None)
        if name is None or not self.measure.has_best or np.isnan(self.lines[name]).all():
            return None
        return name, int(np.lexsort((self.support, self.lines[name].round(12)))[0])


def _decisions(solved: Path, X: Points, known: int = 0) -> Floats:
    """f at the rows of X, for each value. The first `known` rows are the problem's own points."""
    found = np.full((len(solved), X.shape[0]), np.nan)
    positions = with_solution(solved.errors)
    for k in positions if known else ():
        found[k, :known] = solved[k].decision
    # Values that share a kernel share one pass over it.
    groups: Iterable[list[int]] = (
        [[k] for k in positions] if solved.param == "gamma" else [positions]
    )
    for group in groups if positions and known < X.shape[0] else ():
        readouts = [solved[k].readout for k in group]
        found[group, known:] = solved[group[0]].problem.decide(readouts, X[known:])
    return found


def can_leave_out(experiment: Experiment) -> bool:
    count = len(experiment.data.train_rows)
    is_small = count <= MOST_LEFT_OUT and count * len(experiment.problems) <= MOST_PATHS
    return is_small and experiment.dataset.classes is not None


def leave_one_out(
    experiment: Experiment, found: Errors, solved: Path, on_progress: Callable[[int], None]
) -> Floats:
    """The share of the rows that a fit to all the others gets wrong, for each value.

    The kernel and any preprocessing stay as they were fitted to all of the rows. Then a point
    that is no support vector changes nothing, and only the others need a solve.
    """
    data, model = experiment.data, experiment.settings.quick_model()
    y, wrong = np.asarray(data.dataset.y), found.is_wrong.astype(float)
    positions = np.flatnonzero(np.isfinite(found.lines[TRAINING]))
    if len(positions) and (gamma := getattr(solved[positions[0]].problem.kernel, "gamma", None)):
        model.set_params(gamma=gamma)
    weight = np.ones(len(y)) if data.weight is None else data.weight
    for count, row in enumerate(data.train_rows, 1):
        if len(at := positions[(found.is_support[:, row] | ~found.is_firm)[positions]]):
            others = weight * (np.arange(len(y)) != row)
            wrong[at, row] = _misses(model, data.X, y, others, row, found.param, found.values[at])
        on_progress(count)
    return wrong.sum(axis=1) / found.n_rows


def _misses(
    model: Any, X: Floats, y: np.ndarray, weight: Floats, row: int, param: str, values: Floats
) -> Floats:
    """For each value, 1 if the fit gets `row` wrong, 0 if right, and NaN if there is no fit."""
    try:
        _, problems = model.pose(X, y, weight)
    except Unsolvable:  # It was the only point of one of two classes.
        return np.ones(len(values))
    paths = (Path(problem, param, values, lambda count: None) for problem in problems)
    f = np.array([_decisions(each, X[[row]])[:, 0] for each in paths])
    return np.where(np.isnan(f).any(axis=0), np.nan, model.predict_from(np.nan_to_num(f)) != y[row])
