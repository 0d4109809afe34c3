"""Changes to the points. Each returns a new `Dataset` and leaves the old one as it was."""

from dataclasses import replace
from numbers import Integral, Real
from typing import Any

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.datasets import Dataset
from svm_widgets.datasets.columns import listing
from svm_widgets.datasets.targets import lasting


def add_point(data: Dataset, features: Any, target: Any = None) -> Dataset:
    X = np.vstack([data.X, _checked_features(data, features)])
    target = _checked_target(data, target)
    y = None if data.y is None else np.concatenate([data.y, target])
    encoding = data.encoding and replace(data.encoding, rows=np.append(data.encoding.rows, -1))
    return replace(data, X=X, y=y, index=_with_new_label(data.index), encoding=encoding)


def move_point(data: Dataset, row: int, features: Any, target: Any = None) -> Dataset:
    X = data.X.copy()
    X[checked_row(data, row)] = _checked_features(data, features)
    moved = replace(data, X=X)
    return moved if target is None else set_target(moved, row, target)


def set_target(data: Dataset, row: int, target: Any) -> Dataset:
    if data.y is None:
        raise ValueError("These points have no target to set; choose a model that uses one.")
    row = checked_row(data, row)
    y = np.concatenate([data.y[:row], _checked_target(data, target), data.y[row + 1 :]])
    return replace(data, y=y)


def relabel(data: Dataset, row: int) -> Dataset:
    """Give a point the next class."""
    if data.classes is None or data.y is None:
        raise ValueError("These points have no classes; choose a classifier to relabel them.")
    classes = data.classes.tolist()
    following = classes.index(data.y[checked_row(data, row)]) + 1
    return set_target(data, row, classes[following % len(classes)])


def remove_point(data: Dataset, row: int) -> Dataset:
    return keep(data, np.arange(len(data.X)) != checked_row(data, row))


def remove_all(data: Dataset) -> Dataset:
    return keep(data, np.zeros(len(data.X), dtype=bool))


def without_target(data: Dataset) -> Dataset:
    notes = tuple(lasting(data.notes))
    return replace(data, y=None, classes=None, target_name=None, task="novelty", notes=notes)


def nearest_target(data: Dataset, features: Any) -> Any:
    """The target of the point that is nearest to `features`, for a point added without one."""
    if data.y is None or not len(data.y):
        return 0.0 if data.classes is None else data.classes[0]
    spread = np.ptp(data.X, axis=0)
    offsets = (data.X - np.ravel(features)) / np.where(spread > 0, spread, 1.0)
    return data.y[np.argmin(np.square(offsets).sum(axis=1))]


def checked_row(data: Dataset, row: Any) -> int:
    """The row's position; a negative one counts from the end."""
    n = len(data.X)
    if not isinstance(row, Integral) or not -n <= int(row) < n:
        cure = f"use a whole number from 0 to {n - 1}" if n else "add a point first"
        raise ValueError(f"There is no point {row!r} among these {n}; {cure}.")
    return int(row) % n


def keep(data: Dataset, kept: np.ndarray) -> Dataset:
    y = None if data.y is None else data.y[kept]
    encoding = data.encoding and replace(data.encoding, rows=data.encoding.rows[kept])
    return replace(data, X=data.X[kept], y=y, index=data.index[kept], encoding=encoding)


def _checked_features(data: Dataset, features: Any) -> Floats:
    values = np.ravel(features)
    count = data.X.shape[1]
    if len(values) != count or values.dtype.kind not in "iuf" or not np.isfinite(values).all():
        raise ValueError(
            f"features={features!r} is not a point of this data; give {count} finite "
            f"number{'s' * (count > 1)}, for {listing(data.feature_names)}."
        )
    return values.astype(np.float64)


def _checked_target(data: Dataset, target: Any) -> np.ndarray:
    """The target as an array of one, in the type of the others."""
    if data.y is None:
        if target is not None:
            raise ValueError(
                f"target={target!r} is not used: these points have none. Leave it out."
            )
        return np.empty(0)
    if data.classes is not None:
        classes = data.classes.tolist()
        if np.ndim(target) or target not in classes:
            raise ValueError(
                f"target={target!r} is not a class of this data; use one of {classes}."
            )
        return data.classes[[classes.index(target)]]
    if not isinstance(target, Real) or not np.isfinite(float(target)):
        raise ValueError(f"target={target!r} cannot be fitted; give a finite number.")
    return np.array([float(target)])


def _with_new_label(index: np.ndarray) -> np.ndarray:
    if index.dtype.kind in "iu":
        return np.append(index, index.max(initial=-1) + 1)
    return np.append(index.astype(object), "added")
