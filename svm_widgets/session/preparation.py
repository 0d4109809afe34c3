"""From the user's points to the SVM's inputs: which rows are held out, and the preprocessing."""

from __future__ import annotations

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.base import OneToOneFeatureMixin, clone
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import check_array

from svm_widgets.arrays import Floats, Indices
from svm_widgets.datasets import Dataset, encoding, tables
from svm_widgets.errors import Unsolvable
from svm_widgets.estimators.adopt import Adopted, Step
from svm_widgets.session import edits
from svm_widgets.session.plane import Plane

GOLDEN_RATIO = (1 + 5**0.5) / 2
# Spreads that differ by more than this leave the smaller feature with next to no say.
UNEVEN_SPREADS = 10.0


@dataclass(frozen=True, eq=False)
class OwnSteps:
    """What a user's model came with. Its preprocessing is only for data with these `columns`."""

    adopted: Adopted
    columns: tuple[str, ...] | None = None

    def suits(self, dataset: Dataset) -> bool:
        return self.columns in (None, dataset.feature_names)

    @property
    def ends_in_scaler(self) -> bool:
        """Whether the last step is just what the standardise switch does."""
        steps = self.adopted.preprocessing
        last: Any = None if steps is None else steps[-1]
        return type(last) is StandardScaler and last.with_mean and last.with_std


@dataclass(frozen=True, eq=False)
class Preparation:
    """Datasets here are in the user's units; `X` and `transform` give what the SVM sees."""

    dataset: Dataset
    test: Dataset | None
    split: float
    standardise: bool
    own: OwnSteps | None

    @cached_property
    def weight(self) -> Floats | None:
        """1 for each training row and 0 for each that the split holds out; None with no split."""
        if self.test is not None or not self.split:
            return None
        return 1.0 - held_out_rows(self.dataset, self.split)

    @cached_property
    def train_rows(self) -> Indices:
        return np.arange(len(self.dataset.X)) if self.weight is None else self.weight.nonzero()[0]

    @cached_property
    def train(self) -> Dataset:
        return self.dataset if self.weight is None else edits.keep(self.dataset, self.weight > 0)

    @cached_property
    def held_out(self) -> Dataset | None:
        if self.weight is None or self.weight.all():
            return self.test
        return edits.keep(self.dataset, self.weight == 0)

    @cached_property
    def steps(self) -> list[Step]:
        """The unfitted preprocessing: the user's own, and then the standardise switch."""
        own, steps, name = self.own, [], "standardscaler"
        if own is not None and own.adopted.preprocessing is not None and own.suits(self.dataset):
            steps = list(own.adopted.preprocessing.steps)
            name = steps.pop()[0] if own.ends_in_scaler else "standardise"
        return steps + [(name, StandardScaler())] * self.standardise

    @cached_property
    def fitted(self) -> Pipeline | None:
        """The preprocessing, fitted on the training rows alone."""
        if not self.steps:
            return None
        with _refusing():
            return clone(Pipeline(self.steps)).fit(self._named(self.train.X), self.train.y)

    def _named(self, X: Floats) -> Any:
        """`X` as the user's own steps would get it: a table, if the data came as one."""
        columns = self.dataset.columns
        return X if columns is None else pd.DataFrame(X, columns=columns)

    @cached_property
    def encoded(self) -> tuple[Dataset, Dataset | None]:
        """The data and the test data, from an encoder that has learnt from training rows alone."""
        dataset = encoding.fitted_on(self.dataset, self.train_rows)
        return dataset, self.test and encoding.encoded_like(self.test, dataset)

    def transform(self, X: Floats) -> Floats:
        """Raises `Unsolvable` for points on which the preprocessing is not defined."""
        if (fitted := self.fitted) is None or not len(X):
            return X
        with _refusing():
            out = fitted.transform(self._named(X))
            return check_array(out.toarray() if issparse(out) else out, dtype=np.float64, order="C")

    @cached_property
    def X(self) -> Floats:
        """Every row of the data, held out or not, as the SVM sees it."""
        return self.transform(self.encoded[0].X)

    @cached_property
    def X_held_out(self) -> Floats | None:
        return None if self.held_out is None else self.transform(self.held_out.X)

    def for_folds(self, model: Any) -> tuple[Any, Any, np.ndarray | None]:
        """`model` behind every step, unfitted, with the training rows as those steps take them."""
        train, steps = self.train, self.steps
        X = self._named(train.X) if steps else train.X
        if (source := train.encoding) is not None:
            is_row = encoding.is_as_in_table(train)
            train, X = edits.keep(train, is_row), source.table.iloc[source.rows[is_row]]
            steps = [*source.encoder.steps, *steps]
        return clone(Pipeline([*steps, (self._name, model)])) if steps else model, X, train.y

    def joined(self, model: Any) -> Any:
        """A fitted `model` behind all the fitted steps that lead to it from the user's table."""
        parts = [part for part in (self.dataset.encoder, self.fitted) if part is not None]
        steps = [step for part in parts for step in part.steps]
        given = self._named(self.train.X[:1])
        given = given if self.fitted is None else self.fitted.transform(given)
        if tables.has_column_names(given) and all(isinstance(name, str) for name in given.columns):
            model = copy.copy(model)
            model.feature_names_in_ = np.array(given.columns, dtype=object)
        return Pipeline([*steps, (self._name, model)]) if steps else model

    @property
    def _name(self) -> str:
        return "svm" if self.own is None else self.own.adopted.step_name

    @cached_property
    def scale_hint(self) -> str | None:
        """Why to standardise, if the features' spreads differ widely and nothing evens them."""
        X, names = self.dataset.X, self.dataset.feature_names
        if self.standardise or len(X) < 10:
            return None
        if self.steps:
            try:
                X = self.X
            except Unsolvable:
                return None
            if self.fitted is None or not _keeps_columns(self.fitted):
                return None
        # The quartile, so that a few nearly constant columns, like an image's edge, do not count.
        spreads = X.std(axis=0)
        order = [k for k in spreads.argsort() if spreads[k] > 0] or [0]
        narrow, wide = order[len(order) // 4], order[-1]
        if spreads[wide] <= UNEVEN_SPREADS * spreads[narrow]:
            return None
        ratio = float(f"{spreads[wide] / spreads[narrow]:.2g}")
        return (
            f"Try standardise: “{names[wide]}” spreads {ratio:,.0f} times as wide as "
            f"“{names[narrow]}”, which the kernel then hardly sees."
        )


# Moving a slider must not fit the preprocessing again.
prepare = lru_cache(maxsize=4)(Preparation)


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        with np.errstate(all="ignore"):
            yield
    except Exception as failure:  # The user's own transformers can fail in any way.
        raise Unsolvable(
            f"The preprocessing raised {failure!r} on these points. Undo the last edit, or use "
            "steps that suit them and take an array of numbers."
        ) from failure


def _keeps_columns(steps: Pipeline) -> bool:
    """Whether each feature stays itself. Components, for one, are meant to differ in spread."""
    return all(isinstance(step, OneToOneFeatureMixin) for _, step in steps.steps)


def grid_inputs(data: Preparation, plane: Plane) -> Floats:
    """`plane.inputs` as the SVM sees them."""
    return _on_plane(data, plane)[0]


def is_defined(data: Preparation, plane: Plane) -> bool:
    """Whether the preprocessing takes the whole window. A logarithm, for one, may not."""
    return _on_plane(data, plane)[1]


@lru_cache(maxsize=4)
def _on_plane(data: Preparation, plane: Plane) -> tuple[Floats, bool]:
    try:
        return data.transform(plane.inputs), True
    except Unsolvable:
        X = data.dataset.X
        return data.transform(plane.inputs.clip(X.min(axis=0), X.max(axis=0))), False


def held_out_rows(dataset: Dataset, share: float) -> np.ndarray:
    """Marks about `share` of each class, spread evenly over its rows and never its first.

    Multiples of the golden ratio fill the unit interval evenly at any count. So a larger share
    only adds rows, and a new point leaves the others where they were.
    """
    ranks = np.arange(len(dataset.X))
    for label in () if dataset.classes is None else dataset.classes:
        members = dataset.y == label
        ranks[members] = np.arange(np.count_nonzero(members))
    return ranks * GOLDEN_RATIO % 1 >= 1 - share
