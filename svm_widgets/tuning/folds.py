"""One task of a search: one fold and one kernel, along all values of C, ν or ε."""

import copy
import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import issparse

from svm_widgets.arrays import Floats, Indices, Points
from svm_widgets.datasets import steps, tables
from svm_widgets.dual import Readout
from svm_widgets.errors import Unsolvable
from svm_widgets.estimators import KernelMachine, fresh_copy, inputs
from svm_widgets.estimators.fits import Fit
from svm_widgets.estimators.problems import Problem, Problems
from svm_widgets.estimators.regressors import Regressor
from svm_widgets.solvers import watching
from svm_widgets.solvers.jobs import StopFlag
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


class Task(NamedTuple):
    preprocessing: Sequence[steps.Step]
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
    fitted_on, test, train = _sides(task, X, y)
    try:
        points, problems = model.pose(*fitted_on, None)
    except Unsolvable as refusal:
        return [Outcome(error=str(refusal))] * len(task.values)
    sides = (test, train) if scorer is None else ()
    scored = [
        None if side is fitted_on else inputs.check_points(model, side[0], fitting=False)
        for side in sides
    ]
    with watching(stop):
        fits, errors, decisions = _solve(task, problems, points, scored)
    fitted = time.perf_counter()

    scores: list[list[float]] = [[], []]
    if scorer is not None:
        models = [_as_model(model, task, k, points, found) for k, found in fits.items()]
        scores = [[float(scorer(each, *side)) for each in models] for side in (test, train)]
    elif fits:
        scores = [_scores(model, f, side[1]) for f, side in zip(decisions, sides, strict=True)]
    count = len(task.values)
    times = (fitted - started) / count, (time.perf_counter() - fitted) / count

    outcomes = {k: Outcome(error=error) for k, error in errors.items()}
    for (k, found), test_score, train_score in zip(fits.items(), *scores, strict=True):
        share = _count_support(found) / points.shape[0]
        n_steps = sum(fit.n_steps for fit in found)
        warning = next((text for fit in found for text, _ in fit.warnings), None)
        outcomes[k] = Outcome(test_score, train_score, share, n_steps, *times, None, warning)
    return [outcomes[k] for k in range(count)]


def _sides(task: Task, X: Any, y: Any) -> list[tuple[Any, Any]]:
    """The rows to fit, the test rows and the training rows as the SVM gets them, with targets.

    The first is the last, unless a sampler has added or dropped rows.
    """
    test, train = ((tables.take(X, at), tables.take(y, at)) for at in (task.test, task.train))
    if task.model.kernel == "precomputed" and not task.preprocessing:
        test, train = ((_columns(K, task.train), target) for K, target in (test, train))
    fitted = steps.fit(task.preprocessing, *train)
    sides = [fitted[1:], (steps.transform(fitted.steps, test[0]), test[1])]
    if steps.has_sampler(fitted.steps):
        return [*sides, (steps.transform(fitted.steps, train[0]), train[1])]
    return [*sides, sides[0]]


def _solve(
    task: Task, problems: Problems, points: Points, scored: list[Points | None]
) -> tuple[dict[int, list[Fit]], dict[int, str], list[Floats]]:
    """By the value's position, its fits or its refusal; then the decisions on each of `scored`.

    Those are shaped (problems, solved values, rows). None stands for the fitted `points`.
    """
    fits: dict[int, list[Fit]] = {k: [] for k in range(len(task.values))}
    errors: dict[int, str] = {}
    found: list[list[dict[int, Floats]]] = [[] for _ in scored]
    for problem in problems:
        readouts: dict[int, Readout] = {}
        for k, (solved, result) in enumerate(solve_along(problem, task.name, task.values)):
            if isinstance(result, Unsolvable):
                errors.setdefault(k, str(result))
            else:
                fits[k].append(Fit.of(solved, result))
                readouts[k] = result.readout
        for side, X in zip(found, scored if readouts else (), strict=False):
            values = _decisions(problem, list(readouts.values()), points, X)
            side.append(dict(zip(readouts, values, strict=True)))
    fits = {k: each for k, each in fits.items() if k not in errors}
    return fits, errors, [np.array([[f[k] for k in fits] for f in side]) for side in found]


def _decisions(problem: Problem, readouts: list[Readout], points: Points, X: Points | None) -> Any:
    """f of each solution at `X`. At the problem's own points, the solver has it already."""
    if X is not None or len(problem.weight) < points.shape[0]:
        return problem.decide(readouts, points if X is None else X)
    decision, gram = problem.variant.decision, problem.gram
    return [decision(each)(each.iterate.g, lambda: gram.diagonal) for each in readouts]


def _count_support(fits: list[Fit]) -> int:
    if len(fits) == 1:
        return int(np.count_nonzero(fits[0].coefficients))
    return len(np.unique(np.concatenate([fit.split.rows[fit.coefficients != 0] for fit in fits])))


def _columns(K: Any, columns: Indices) -> Any:
    return (K if issparse(K) else np.asarray(K))[:, columns]


def _scores(model: KernelMachine, decisions: Floats, y: np.ndarray) -> list[float]:
    """As the estimator's own `score`, whose checks would take longer than a small warm fit."""
    predicted = model.predict_from(decisions.reshape(len(decisions), -1)).reshape(-1, len(y))
    if isinstance(model, Regressor):
        return [model.score_from(each, y) for each in predicted]
    return (predicted == y).mean(axis=1).tolist()


def _as_model(
    posed: KernelMachine, task: Task, k: int, points: Points, fits: list[Fit]
) -> KernelMachine:
    model = copy.copy(posed)
    if task.name:
        setattr(model, task.name, task.values[k])
    model.set_fits(points, fits)
    return model
