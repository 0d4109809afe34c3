"""From the user's points to the SVM's inputs: which rows are held out, and the preprocessing."""

from __future__ import annotations

import copy
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import OneToOneFeatureMixin, clone
from sklearn.metrics import pairwise_distances_argmin
from sklearn.utils import check_array

from svm_widgets.arrays import Floats, Indices, Mask
from svm_widgets.datasets import Dataset, default_steps, encoding, steps, tables
from svm_widgets.datasets.steps import Fitted, Step, refusing
from svm_widgets.errors import Unsolvable
from svm_widgets.estimators.adopt import Adopted, joined
from svm_widgets.session import edits
from svm_widgets.session.plane import Plane

GOLDEN_RATIO = (1 + 5**0.5) / 2
# Spreads that differ by more than this leave the smaller feature with next to no say.
UNEVEN_SPREADS = 10.0
_ON_THESE_POINTS = (
    "The preprocessing fails on these points: {} Undo the last edit, or use steps that suit them."
)


@dataclass(frozen=True, eq=False)
class OwnSteps:
    """What a user's model came with. Its preprocessing is for the data that it was opened on."""

    adopted: Adopted
    columns: tuple[Any, ...] | None = None
    """Those of that data; None for any."""

    @cached_property
    def scaler(self) -> Step | None:
        """The last step, if it is just what the standardise switch does."""
        given = self.adopted.steps
        return given[-1] if default_steps.ends_in_scaler(given) else None

    @property
    def steps(self) -> tuple[Step, ...]:
        """All but the `scaler`."""
        return self.adopted.steps[:-1] if self.scaler else self.adopted.steps

    def opened_on(self, dataset: Dataset) -> OwnSteps:
        return replace(self, columns=() if _count_in_encoding(dataset) else _columns(dataset))

    def suits(self, dataset: Dataset) -> bool:
        return bool(_count_in_encoding(dataset)) or self.columns in (None, _columns(dataset))


def _count_in_encoding(dataset: Dataset) -> int:
    """How many of the user's steps have made the points."""
    return len(dataset.encoding.steps) if dataset.encoding and dataset.encoding.is_own else 0


def _columns(dataset: Dataset) -> tuple[Any, ...]:
    return tuple(each.column for each in dataset.treatments) or dataset.feature_names


class Resampling(NamedTuple):
    """What a sampler did: the training rows that it `kept`, and the SVM inputs that it made."""

    kept: Mask
    X: Floats
    y: np.ndarray


@dataclass(frozen=True, eq=False)
class Preparation:
    """Datasets here are in the user's units; `X` and `transform` give what the SVM sees."""

    points: Dataset
    test: Dataset | None
    split: float
    standardise: bool
    own: OwnSteps | None

    @cached_property
    def _is_held_out(self) -> Mask:
        return held_out_rows(self.points, self.split if self.test is None else 0.0)

    @cached_property
    def train(self) -> Dataset:
        """The rows that the preprocessing learns from."""
        is_held = self._is_held_out
        return edits.keep(self.points, ~is_held) if is_held.any() else self.points

    @cached_property
    def held_out(self) -> Dataset | None:
        is_held = self._is_held_out
        return edits.keep(self.points, is_held) if is_held.any() else self.test

    def held_out_as_given(self) -> tuple[Any, Any] | None:
        """Copies of the held-out rows and of their targets, as the fitted model takes them."""
        if (held := self.held_out) is None:
            return None
        X, y = self._as_given(held)
        if y is not None and isinstance(X, pd.DataFrame | pd.Series):
            y = pd.Series(y, X.index, name=held.target_name)
        return copy.deepcopy((X, y))

    def _as_given(self, data: Dataset) -> tuple[Any, Any]:
        """The rows as the first step takes them. An edited point is no row of a table."""
        if data.encoding is None:
            return self._named(data.X, data.index), data.y
        rows = np.flatnonzero(encoding.is_as_in_table(data))
        return tables.take(data.encoding.table, data.encoding.rows[rows]), tables.take(data.y, rows)

    @cached_property
    def encoded(self) -> tuple[Dataset, Dataset | None]:
        """The points and the test data, once the first steps have learnt from training rows."""
        dataset = encoding.fitted_on(self.points, np.flatnonzero(~self._is_held_out))
        return dataset, self.test and encoding.encoded_like(self.test, dataset)

    @property
    def _first_steps(self) -> list[Step]:
        """The fitted steps that have made the points."""
        return self.points.encoding.steps if self.points.encoding else []

    @cached_property
    def steps(self) -> list[Step]:
        """What follows the points, unfitted: the user's own steps, then the standardise switch."""
        own, found, scaler = self.own, [], ("standardise", default_steps.scaler_for(self.points))
        if own is not None and own.suits(self.points):
            found = list(own.steps[_count_in_encoding(self.points) :])
            scaler = own.scaler or scaler
        return [*found, scaler] if self.standardise and scaler[1] is not None else found

    @cached_property
    def fitted(self) -> Fitted:
        """Those steps, fitted on the training rows alone."""
        train = self.train
        X, y, index = encoding.features_of(train), train.y, train.index
        if y is not None and train.encoding is not None and train.encoding.resampled is not None:
            is_edited, (sampled, labels) = ~encoding.is_as_in_table(train), train.encoding.resampled
            X, y = np.vstack([sampled, X[is_edited]]), np.append(labels, y[is_edited])
            index = np.arange(len(X))
        with refusing(_ON_THESE_POINTS):
            return steps.fit(self.steps, self._named(X, index), y)

    def _named(self, X: Floats, index: np.ndarray | None = None) -> Any:
        """`X` as a table, if the steps expect one. Rows with an `index` get their dtypes back."""
        if (dtypes := self.points.dtypes) is None:
            return X
        table = pd.DataFrame(X, index, list(dtypes))
        if index is not None and any(dtype != np.float64 for dtype in dtypes.values()):
            with suppress(TypeError, ValueError):  # A moved point may fit them no longer.
                if (table.astype(dtypes) == table).all(axis=None):
                    return table.astype(dtypes)
        return table

    def _through_steps(self, features: Floats) -> Floats:
        if not self.steps or not len(features):
            return features
        fitted = self.fitted.steps
        with refusing(_ON_THESE_POINTS):
            return _checked(steps.transform(fitted, self._named(features)))

    def transform(self, X: Floats) -> Floats:
        """Raises `Unsolvable` for points on which the preprocessing is not defined."""
        return self._through_steps(encoding.features_at(self.points, X))

    def inputs_of(self, X: Any) -> Floats:
        """`transform`, for points that the user has typed, or rows of a table of the features."""
        names = list(self.points.feature_names)
        if isinstance(X, pd.DataFrame) and set(names) <= set(X.columns):
            X = X[names]
        X = _checked(X)
        if X.shape[1] != len(names):
            raise ValueError(
                f"These points have {X.shape[1]} features, and the explorer's have {len(names)}; "
                "give rows like those of its X."
            )
        return self.transform(X)

    @cached_property
    def _inputs(self) -> Floats:
        return self._through_steps(encoding.features_of(self.points))

    @cached_property
    def X(self) -> Floats:
        """Every row of `dataset`, held out or not, as the SVM sees it."""
        made = self._resampling
        return self._inputs if made is None else np.vstack([self._inputs, made.X])

    @cached_property
    def X_held_out(self) -> Floats | None:
        held = self.held_out
        return None if held is None else self._through_steps(encoding.features_of(held))

    @cached_property
    def _resampling(self) -> Resampling | None:
        """None with no sampler. Samplers do not all say which rows they keep, so values tell."""
        if self.points.y is None or not steps.has_sampler([*self._first_steps, *self.steps]):
            return None
        try:
            inputs, X, y = self._inputs, _checked(self.fitted.X), np.asarray(self.fitted.y)
        except ValueError:  # The experiment meets this too, and says why.
            return None

        def keys(X: Floats, y: Any) -> list[tuple[bytes, Any]]:
            return list(zip(map(bytes, X.astype(np.float32)), y.tolist(), strict=True))

        rows, own_keys = defaultdict(list), keys(inputs, self.points.y)
        for row in np.flatnonzero(~self._is_held_out)[::-1]:
            rows[own_keys[row]].append(row)
        found = np.array([rows[key].pop() if rows[key] else -1 for key in keys(X, y)])
        return Resampling(np.isin(np.arange(len(inputs)), found), X[found < 0], y[found < 0])

    @cached_property
    def dataset(self) -> Dataset:
        """The `points`, and after them any that a sampler has made."""
        points, made = self.points, self._resampling
        if made is None or not len(made.X):
            return points
        try:
            X = made.X
            for _, step in reversed(self.fitted.steps):
                X = X if steps.is_sampler(step) else step.inverse_transform(X)
            X = encoding.points_at(points, _checked(X))
        except (AttributeError, ValueError):  # With no way back, it is drawn at its nearest row.
            X = points.X[pairwise_distances_argmin(made.X, self._inputs)]
        rows = None if points.encoding is None else np.append(points.encoding.rows, [-1] * len(X))
        return replace(
            points,
            X=np.vstack([points.X, X]),
            y=np.append(np.asarray(points.y), made.y.astype(np.asarray(points.y).dtype)),
            index=np.append(points.index.astype(object), ["resampled"] * len(X)),
            encoding=points.encoding and replace(points.encoding, rows=np.asarray(rows)),
            unsampled=points,
        )

    @cached_property
    def weight(self) -> Floats | None:
        """1 for each row of `dataset` that the SVM trains on, and else 0; None if all do."""
        if (made := self._resampling) is not None:
            return np.append(made.kept, np.ones(len(made.X)))
        return np.where(self._is_held_out, 0.0, 1.0) if self._is_held_out.any() else None

    @cached_property
    def train_rows(self) -> Indices:
        return np.arange(len(self.points.X)) if self.weight is None else self.weight.nonzero()[0]

    def whole(self, model: Any) -> Any:
        """`model` behind every step that leads to it from the user's data, unfitted."""
        every = [*self._first_steps, *self.steps]
        return self._joined([(name, clone(step)) for name, step in every], model)

    def for_folds(self, model: Any) -> tuple[Any, Any, np.ndarray | None]:
        """A model to cross-validate, and the training rows as it takes them."""
        train = self.train
        if train.encoding is not None and not train.encoding.is_own and self._has_edits:
            return self._joined(self.steps, model), train.X, train.y
        return self.whole(model), *self._as_given(train)

    def joined(self, model: Any) -> Any:
        """A copy of a fitted `model`, behind copies of all the fitted steps that lead to it."""
        fitted, model = copy.deepcopy(([*self._first_steps, *self.fitted.steps], model))
        if (names := tables.dtypes_of(self.fitted.X)) is not None:
            model.feature_names_in_ = np.array(list(names), dtype=object)
        return self._joined(fitted, model)

    def _joined(self, before: list[Step], model: Any) -> Any:
        return joined(before, model, self.own.adopted if self.own else None)

    @property
    def _has_edits(self) -> bool:
        return self.points.encoding is not None and not encoding.is_as_in_table(self.points).all()

    @cached_property
    def report(self) -> default_steps.Report | None:
        """What the default steps did to the table, if they made the points."""
        return default_steps.report(self.points, self.standardise)

    @cached_property
    def notes(self) -> list[str]:
        """All else that was left out or decided on the way to the SVM."""
        points, own, made = self.points, self.own, self._resampling
        found = [*points.notes, *(self.test.notes if self.test else ())]
        found += own.adopted.notes if own else ()
        if own is not None and own.steps and not own.suits(points):
            found.append("Left out the Pipeline's preprocessing: it is for other data than this.")
        if _count_in_encoding(points) and self._has_edits:
            found.append(
                "A search leaves out moved and added points: they are no rows of the table."
            )
        if made is not None:
            counts = {"added": len(made.X), "dropped": len(self.train.X) - made.kept.sum()}
            done = " and ".join(f"{verb} {n:,}" for verb, n in counts.items() if n) or "added no"
            found.append(f"The Pipeline's sampler {done} training points.")
        return found

    @cached_property
    def scale_hint(self) -> str | None:
        """Why to standardise, if the features' spreads differ widely and nothing evens them."""
        points = self.points
        if self.standardise or len(points.X) < 10 or not _keep_columns(self.steps):
            return None
        try:
            spreads = self._inputs.std(axis=0)
        except Unsolvable:
            return None
        order = [k for k in spreads.argsort() if spreads[k] > 0] or [0]
        # The quartile, so that a few nearly constant columns, like an image's edge, do not count.
        narrow, wide = order[len(order) // 4], order[-1]
        # Beside scaled numbers, rare categories and words are meant to have little spread.
        is_scaled = points.encoding is not None and spreads[wide] < 2
        if is_scaled or spreads[wide] <= UNEVEN_SPREADS * spreads[narrow]:
            return None
        ratio = float(f"{spreads[wide] / spreads[narrow]:.2g}")
        return (
            f"“{points.feature_names[wide]}” spreads {ratio:,.0f} times as wide as "
            f"“{points.feature_names[narrow]}”, which the kernel then hardly sees."
        )


# Moving a slider must not fit the preprocessing again.
prepare = lru_cache(maxsize=4)(Preparation)


def _checked(output: Any) -> Floats:
    return check_array(tables.as_dense(output), dtype=np.float64, order="C")


def _keep_columns(given: list[Step]) -> bool:
    """Whether each feature stays itself. Components, for one, are meant to differ in spread."""
    return all(isinstance(s, OneToOneFeatureMixin) or steps.is_sampler(s) for _, s in given)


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
        X = data.points.X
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
