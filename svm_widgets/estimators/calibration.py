"""Platt scaling (Platt, 1999): a sigmoid from a classifier's decision values to probabilities."""

import copy
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import log_expit, log_softmax
from sklearn.base import BaseEstimator, ClassifierMixin

from svm_widgets.arrays import Floats, Indices, Points
from svm_widgets.errors import Unsolvable
from svm_widgets.estimators.checks import seed_of
from svm_widgets.estimators.solving import solve_all
from svm_widgets.kernels.custom import as_given

FOLDS = 5


class Calibration(NamedTuple):
    """Sigmoids P = 1 / (1 + exp(A f + B)), and the decision values that they were fitted to.

    Two classes have one sigmoid, for the second class. More classes have one each, against the
    rest, and their values are divided by their sum.
    """

    A: Floats
    B: Floats
    rows: Indices
    """The training rows that have weight."""
    scores: Floats
    """A column per sigmoid: f at each of `rows`, from a model that was fitted without the row."""
    codes: Indices
    """The position in `classes_` of each row's class."""

    def log_probabilities(self, scores: Floats) -> Floats:
        """A column per class, from a column of decision values per sigmoid."""
        logits = -(self.A * np.reshape(scores, (-1, len(self.A))) + self.B)
        if len(self.A) == 1:
            return log_expit(np.hstack([-logits, logits]))
        return log_softmax(log_expit(logits), axis=1)

    def probabilities(self, scores: Floats) -> Floats:
        return np.exp(self.log_probabilities(scores))


def calibrate(model: Any, X: Points, y: np.ndarray, weight: Floats | None = None) -> Calibration:
    """Calibrate any fitted classifier on the data of its fit, with X as `pose` returned it."""
    from sklearn.calibration import CalibratedClassifierCV

    codes = model.classes_.searchsorted(y).clip(max=len(model.classes_) - 1)
    rows = np.flatnonzero((model.classes_[codes] == y) & (weight is None or weight > 0))
    scores = _cross_validated_scores(model, X, codes, weight, rows)[rows]
    everything = [(np.arange(len(rows)),) * 2]
    calibrated = CalibratedClassifierCV(_GivenScores(), cv=everything, ensemble=False)
    calibrated.fit(scores, codes[rows], None if weight is None else weight[rows])
    sigmoids = calibrated.calibrated_classifiers_[0].calibrators
    A, B = np.array([(sigmoid.a_, sigmoid.b_) for sigmoid in sigmoids]).T.copy()
    return Calibration(A, B, rows, scores, codes[rows])


def _cross_validated_scores(
    model: Any, X: Points, codes: Indices, weight: Floats | None, rows: Indices
) -> Floats:
    """A row that no fold can leave out, such as a class's only one, gets the whole model's f."""
    count = len(model.classes_)
    scores = np.full((len(codes), 1 if count == 2 else count), np.nan)
    partial = copy.copy(model)
    partial.probability, partial.class_weight = False, dict(enumerate(model.class_weight_))
    for test in folds_of(codes, rows, seed_of(model.random_state)):
        train = np.setdiff1d(rows, test)
        points, held_out = model.fitted_kernel.subset(X, train), X[test]
        if model.kernel == "precomputed":
            held_out = held_out[:, train]
        try:
            fold = as_given(points), codes[train], None if weight is None else weight[train]
            points, problems = partial.pose(*fold)
            partial.set_fits(points, solve_all(problems))
        except Unsolvable:  # A ν at the edge of its range need not suit every fold.
            continue
        scores[test] = partial.class_scores(partial.decisions(as_given(held_out)))
    if len(left := rows[np.isnan(scores[rows, 0])]):
        scores[left] = model.class_scores(model.decisions(as_given(X[left])))
    return scores


def folds_of(codes: Indices, rows: Indices, seed: int) -> list[Indices]:
    """Shuffled test rows, with each class dealt out evenly, so that no fold takes all of one."""
    rows = np.random.default_rng(seed % 2**32).permutation(rows)
    rows = rows[np.bincount(codes[rows])[codes[rows]] > 1]
    rows = rows[codes[rows].argsort(kind="stable")]
    return [rows[fold::FOLDS] for fold in range(min(FOLDS, len(rows)))]


class _GivenScores(ClassifierMixin, BaseEstimator):
    """Hands decision values that are already known to scikit-learn's calibration."""

    def fit(self, X: Floats, y: Indices, sample_weight: Floats | None = None) -> Self:
        self.classes_ = np.unique(y)
        return self

    def decision_function(self, X: Floats) -> Floats:
        return X[:, 0] if X.shape[1] == 1 else X

    def predict(self, X: Floats) -> Indices:
        raise NotImplementedError("scikit-learn asks that this exists, and never calls it.")
