"""Other models beside the SVM: estimators that are fitted to its problem, and given functions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.pipeline import Pipeline

from svm_widgets.arrays import Floats
from svm_widgets.datasets import Dataset
from svm_widgets.session import edits
from svm_widgets.session.experiment import Experiment
from svm_widgets.session.literals import changed_parameters
from svm_widgets.traces.notation import error_count
from svm_widgets.variants import VARIANTS
from svm_widgets.viewdata.points import DrawnPoints


def named(given: Sequence[Any]) -> list[tuple[str, Any]]:
    """Each model under the user's name, or else its own, with its settings if two share that."""
    pairs = [each if isinstance(each, tuple) else (_name(each), each) for each in given]
    names = [name for name, _ in pairs]
    return [
        (name if names.count(name) == 1 else f"{name} ({_settings(model) or at})", model)
        for at, (name, model) in enumerate(pairs, 1)
    ]


def _last_step(model: Any) -> Any:
    return model[-1] if isinstance(model, Pipeline) else model


def _name(model: Any) -> str:
    name = getattr(model, "__name__", type(_last_step(model)).__name__)
    return name.replace("<lambda>", "your function")


def _settings(model: Any) -> str:
    changed = changed_parameters(_last_step(model)) if hasattr(model, "get_params") else {}
    return ", ".join(f"{name}={value}" for name, value in changed.items())


@dataclass(frozen=True, eq=False)
class Reference:
    """An estimator gets the SVM's inputs and training rows; a function, the user's own units."""

    model: Any
    experiment: Experiment

    @classmethod
    def fitted(cls, model: Any, experiment: Experiment) -> Reference:
        if not hasattr(model, "fit"):
            return cls(model, experiment)
        task, rows = experiment.dataset.task, experiment.rows
        reference = cls(clone(model), experiment)
        if (is_classifier if task == "regression" else is_regressor)(model):
            raise ValueError(f"it is not for {task}")
        y = None if experiment.dataset.y is None else experiment.dataset.y[rows]
        if experiment.classes is not None and len(experiment.classes) == 1:
            y = y == experiment.classes[0]
        reference.model.fit(reference._as_table(experiment.data.X[rows]), y)
        return reference

    def _as_table(self, inputs: Floats) -> Any:
        """With the columns' names where they still apply, for a Pipeline that picks by name."""
        names = self.experiment.dataset.feature_names
        is_named = isinstance(self.model, Pipeline) and len(set(names)) == inputs.shape[1]
        return pd.DataFrame(inputs, columns=names) if is_named else inputs

    def decide(self, features: Floats, inputs: Floats) -> Floats:
        """f at points that are given both ways. For classes, only its sign counts."""
        model, is_regression = self.model, self.experiment.dataset.task == "regression"
        if not hasattr(model, "fit"):
            values = np.reshape(model(features.copy()), len(features))
        elif hasattr(model, "decision_function") and not is_regression:
            return np.ravel(model.decision_function(self._as_table(inputs)))
        elif hasattr(model, "predict_proba") and not is_regression:
            return np.diff(model.predict_proba(self._as_table(inputs)))[:, -1] - 1e-12
        else:
            values = np.ravel(model.predict(self._as_table(inputs)))
        classes = self.experiment.dataset.classes
        if values.dtype == bool:
            return values - 0.5
        if classes is not None and set(values.tolist()) <= set(classes.tolist()):
            return (values == self._positive) - 0.5
        return values.astype(float)

    @property
    def _positive(self) -> Any:
        experiment = self.experiment
        code = DrawnPoints(experiment.data, experiment.classes).sides[0]
        return np.asarray(experiment.dataset.classes)[code]

    def score(self) -> str:
        """Its error by the SVM's own measure, on the problem's points and any held-out ones."""
        experiment, data = self.experiment, self.experiment.data
        text = self._error(edits.keep(experiment.dataset, experiment.rows), data.X[experiment.rows])
        held, inputs = data.held_out, data.X_held_out
        if held is None or inputs is None:
            return text
        if len(pair := experiment.classes or ()) == 2:
            is_in_pair = (held.y == pair[0]) | (held.y == pair[1])
            held, inputs = edits.keep(held, is_in_pair), inputs[is_in_pair]
        return f"{text}; held out, {self._error(held, inputs)}" if len(inputs) else text

    def _error(self, points: Dataset, inputs: Floats) -> str:
        settings = self.experiment.settings
        variant = VARIANTS[settings.variant]
        measure, y = variant.measure, points.y
        if points.classes is not None:
            y = np.where(y == self._positive, 1.0, -1.0)
        values = {name: getattr(settings, name) for name in variant.parameters}
        error = measure.of(y, measure.predict(self.decide(points.X, inputs)), values)
        return error_count(measure, error, len(inputs))
