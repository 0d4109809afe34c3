"""One task of a search: one fold and one kernel, along all values of C, ν or ε."""

import copy
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import issparse
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from svm_widgets.arrays import Floats, Indices, Points
from svm_widgets.errors import Unsolvable
from svm_widgets.estimators import KernelMachine, fresh_copy, inputs
from svm_widgets.estimators.fits import Fit
from svm_widgets.estimators.problems import Problem, Problems
from svm_widgets.estimators.regressors import Regressor
from svm_widgets.solvers import Progress, watching
from svm_widgets.tuning.continuation import solve_along


class Outcome(NamedTuple):
    """One cell on one fold. The numbers are NaN where `error` says why it has no model."""

    test_score: float = np.nan
    train_score: float = np.nan
    support_share: float = np.nan
    steps: float = np.nan
    fit_time: float = np.nan
    score_time: float = np.nan
    error: str | None = None
    warning: str | None = None


class Stopped(Exception):
    """The search was stopped while this task ran."""


@dataclass
class StopFlag:
    """Unlike an Event, it can be pickled. On another machine a running task just finishes."""

    is_set: bool = False

    def __call__(self, _: Progress | None = None) -> None:
        if self.is_set:
            raise Stopped


class Task(NamedTuple):
    preprocessing: Pipeline | None
    model: KernelMachine
    name: str
    values: Sequence[float]
    """Of the parameter `name`, in rising order; or just one, of no meaning, if `name` is empty."""
    train: Indices
    test: Indices


def run(
    task: Task, X: Any, y: Any, scorer: Callable[..., float] | None, stop: StopFlag
) -> list[Outcome]:
    """An outcome for each of the task's values. `scorer` None means the estimator's `score`."""
    stop()
    model, started = fresh_copy(task.model), time.perf_counter()
    test, train = _sides(task, X, y)
    try:
        points, problems = model._pose(*train, None)
    except Unsolvable as refusal:
        return [Outcome(error=str(refusal))] * len(task.values)
    with watching(stop):
        fits, errors, known = _solve(task, problems, points.shape[0])
    fitted = time.perf_counter()

    if scorer is not None:
        models = [_as_model(model, task, k, points, found) for k, found in fits.items()]
        scores = [[float(scorer(each, *side)) for each in models] for side in (test, train)]
    elif fits:
        solved, held_out = list(fits.values()), inputs.check_points(model, test[0], fitting=False)
        on_test = _decisions(model, points, solved, held_out)
        on_train = np.array([known]) if known else _decisions(model, points, solved, points)
        scores = [_scores(model, on_test, test[1]), _scores(model, on_train, train[1])]
    else:
        scores = [[], []]
    count = len(task.values)
    times = (fitted - started) / count, (time.perf_counter() - fitted) / count

    outcomes = {k: Outcome(error=error) for k, error in errors.items()}
    for (k, found), test_score, train_score in zip(fits.items(), *scores, strict=True):
        share, steps = _count_support(found) / points.shape[0], sum(fit.n_steps for fit in found)
        warning = next((text for fit in found for text, _ in fit.warnings), None)
        outcomes[k] = Outcome(test_score, train_score, share, steps, *times, None, warning)
    return [outcomes[k] for k in range(count)]


def _sides(task: Task, X: Any, y: Any) -> list[tuple[Any, Any]]:
    """The test rows and the training rows as the SVM gets them, each with its targets."""
    test, train = (_rows(X, y, rows) for rows in (task.test, task.train))
    if task.preprocessing is not None:
        preprocessing = clone(task.preprocessing)
        trained = preprocessing.fit_transform(*train)
        return [(preprocessing.transform(test[0]), test[1]), (trained, train[1])]
    if task.model.kernel == "precomputed":
        return [(_columns(K, task.train), target) for K, target in (test, train)]
    return [test, train]


def _solve(
    task: Task, problems: Problems, n: int
) -> tuple[dict[int, list[Fit]], dict[int, str], list[Floats]]:
    """By the value's position, its fits or its refusal; then f at the training rows, if known."""
    fits: dict[int, list[Fit]] = {k: [] for k in range(len(task.values))}
    errors: dict[int, str] = {}
    known = []
    for problem in problems:
        has_all_rows = len(problems.splits) == 1 and len(problem.weight) == n
        for k, (solved, result) in enumerate(solve_along(problem, task.name, task.values)):
            if isinstance(result, Unsolvable):
                errors.setdefault(k, str(result))
                continue
            fits[k].append(Fit.of(solved, result))
            if has_all_rows:
                known.append(_training_decisions(solved, result.readout))
    return {k: found for k, found in fits.items() if k not in errors}, errors, known


def _count_support(fits: list[Fit]) -> int:
    if len(fits) == 1:
        return int(np.count_nonzero(fits[0].coefficients))
    return len(np.unique(np.concatenate([fit.split.rows[fit.coefficients != 0] for fit in fits])))


def _rows(X: Any, y: Any, rows: Indices) -> tuple[Any, Any]:
    is_listed = isinstance(X, list | tuple)
    points = [X[row] for row in rows] if is_listed else getattr(X, "iloc", X)[rows]
    return points, None if y is None else y[rows]


def _columns(K: Any, columns: Indices) -> Any:
    return (K if issparse(K) else np.asarray(K))[:, columns]


def _training_decisions(problem: Problem, readout: Any) -> Floats:
    decision = problem.variant.decision(readout)
    return decision(readout.iterate.g, lambda: problem.gram.diagonal)


def _decisions(model: KernelMachine, points: Points, fits: list[list[Fit]], X: Points) -> Floats:
    """Shaped (problems, values, rows of X). One pass over the kernel serves all of the values."""
    kernel, found = model._kernel, []
    for along in zip(*fits, strict=True):
        coefficients = np.array([fit.coefficients for fit in along])
        used = np.flatnonzero(coefficients.any(axis=0))
        g = kernel.expand(X, kernel.basis(points, along[0].split.rows[used]), coefficients[:, used])
        found.append(
            [
                fit.decision(row, lambda: kernel.diagonal(X))
                for fit, row in zip(along, g, strict=True)
            ]
        )
    return model._orientation * np.array(found)


def _scores(model: KernelMachine, decisions: Floats, y: np.ndarray) -> list[float]:
    """As the estimator's own `score`, whose checks would take longer than a small warm fit."""
    predicted = model._predictions(decisions.reshape(len(decisions), -1)).reshape(-1, len(y))
    if isinstance(model, Regressor):
        return [model._score(each, y) for each in predicted]
    return (predicted == y).mean(axis=1).tolist()


def _as_model(
    posed: KernelMachine, task: Task, k: int, points: Points, fits: list[Fit]
) -> KernelMachine:
    model = copy.copy(posed)
    if task.name:
        setattr(model, task.name, task.values[k])
    model._adopt(points, fits)
    return model
