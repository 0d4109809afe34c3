"""Exercises on judging a model: cross-validation, leave-one-out and probabilities."""

from typing import Any

import numpy as np

from svm_widgets.arrays import Floats, Indices
from svm_widgets.datasets import dataset
from svm_widgets.estimators import SVC
from svm_widgets.exercises.marking import Case, Exercise, floats


def validation_error(model: Any, X: Floats, y: Floats, fold: Indices) -> float:
    errors = []
    for number in np.unique(fold):
        held = fold == number
        model.fit(X[~held], y[~held])
        errors.append(np.mean(model.predict(X[held]) != y[held]))
    return float(np.mean(errors))


def leave_one_out(model: Any, X: Floats, y: Floats) -> float:
    mistakes = 0
    for i in range(len(y)):
        others = np.arange(len(y)) != i
        mistakes += model.fit(X[others], y[others]).predict(X[[i]])[0] != y[i]
    return mistakes / len(y)


def platt_loss(A: float, B: float, f: Floats, y: Floats) -> float:
    positive = 1 / (1 + np.exp(A * f + B))
    return -np.log(np.where(y > 0, positive, 1 - positive)).mean()


def _small_samples() -> list[Case]:
    X, y = dataset("moons", n=20, noise=0.45)
    return [(SVC(C=100, gamma=3), X, y), (SVC(C=10, gamma=0.3), X, y)]


def _folded() -> list[Case]:
    X, y = dataset("moons", n=60, noise=0.45)
    return [
        (SVC(C=100, gamma=10), X, y, np.arange(60) % 3),
        (SVC(C=1, gamma=0.5), X, y, np.arange(60) % 5),
    ]


def _trained_on_one_fold(model: Any, X: Floats, y: Floats, fold: Indices) -> float:
    parts = fold == np.unique(fold)[:, None]
    return 1 - np.mean([model.fit(X[p], y[p]).score(X[~p], y[~p]) for p in parts])


EXERCISES = (
    Exercise(
        validation_error,
        _folded,
        "For each fold: fit on the other rows, and take the share of its own rows that are "
        "predicted wrongly. Then average over all the folds.",
        {
            "This is the training error: the model has seen the rows on which you score it.": (
                lambda model, X, y, fold: 1 - model.fit(X, y).score(X, y)
            ),
            "This is the accuracy; the error is 1 minus that.": (
                lambda *case: 1 - validation_error(*case)
            ),
            "You fit on the fold and score on the rest; it is the other way round.": (
                _trained_on_one_fold
            ),
            "You add up the folds' errors; take their mean.": (
                lambda model, X, y, fold: validation_error(model, X, y, fold) * (fold.max() + 1)
            ),
        },
    ),
    Exercise(
        leave_one_out,
        _small_samples,
        "For each row i: fit on the others, and compare predict(X[[i]]) with y[i].",
        {
            "This is the training error: the model has seen the row on which you score it.": (
                lambda model, X, y: 1 - model.fit(X, y).score(X, y)
            ),
            "This is the share of support vectors, which only bounds the error.": (
                lambda model, X, y: len(model.fit(X, y).support_) / len(y)
            ),
            "You count the mistakes; return their share of all the points.": (
                lambda model, X, y: leave_one_out(model, X, y) * len(y)
            ),
        },
    ),
    Exercise(
        platt_loss,
        [
            (-1.0, 0.0, floats(2, -1, 0.5), floats(1, -1, -1)),
            (-2.5, 0.4, floats(1, -0.3, 0.2, -1.5), floats(1, 1, -1, -1)),
        ],
        "P(+1) is 1 / (1 + exp(A·f + B)), and P(−1) is 1 minus that.",
        {
            "The exponent is A·f + B, with no minus sign; that is why A is negative.": (
                lambda A, B, *rest: platt_loss(-A, -B, *rest)
            ),
            "You take P(+1) for every point; a point of class −1 needs 1 − P(+1).": (
                lambda A, B, f, y: platt_loss(A, B, f, abs(y))
            ),
            "You add up the losses; take their mean.": (
                lambda A, B, f, y: platt_loss(A, B, f, y) * len(y)
            ),
            "The minus sign before the logarithm is missing.": lambda *case: -platt_loss(*case),
        },
    ),
)
