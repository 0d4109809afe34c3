"""An exercise on cross-validation."""

from typing import Any

import numpy as np

from svm_widgets.arrays import Floats, Indices
from svm_widgets.datasets import dataset
from svm_widgets.estimators import SVC
from svm_widgets.exercises.marking import Case, Exercise


def validation_error(model: Any, X: Floats, y: Floats, fold: Indices) -> float:
    errors = []
    for number in np.unique(fold):
        held = fold == number
        model.fit(X[~held], y[~held])
        errors.append(np.mean(model.predict(X[held]) != y[held]))
    return float(np.mean(errors))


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
)
