"""One or two directions among any number of features, and the `axes` that name them."""

from __future__ import annotations

from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.datasets import Dataset
from svm_widgets.errors import choose

AUTO, COMPONENTS, EXACT, MARGIN = "auto", "components", "exact", "margin"
# Components are found from an even sample of at most about this many cells.
COMPONENT_CELLS = 1_000_000

Axes = str | tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Projection:
    """A line or plane through the points' mean: coordinates c lie at `origin + c @ basis`."""

    labels: tuple[str, ...]
    origin: Floats
    basis: Floats
    onto: Floats
    """Takes an offset from `origin` to coordinates."""

    @classmethod
    def of(cls, dataset: Dataset, axes: Axes, scaled: bool) -> Projection:
        X, names = dataset.X, dataset.feature_names
        mean = X.mean(axis=0) if len(X) else np.zeros(len(names))
        if isinstance(axes, str):
            return cls._components(X[:: 1 + X.size // COMPONENT_CELLS], mean, scaled)
        columns = range(len(axes)) if axes == names else [names.index(name) for name in axes]
        basis = np.equal.outer(columns, np.arange(len(names))).astype(float)
        return cls(axes, np.where(basis.any(axis=0), 0.0, mean), basis, basis.T)

    @classmethod
    def _components(cls, X: Floats, mean: Floats, scaled: bool) -> Projection:
        # Two rows at the mean change nothing, and leave two directions however few the points.
        centred = np.vstack([X - mean, np.zeros((2, len(mean)))])
        spread = np.sqrt((centred**2).sum(axis=0) / max(len(X), 1))
        unit = np.where(scaled & (spread > 0), spread, 1.0)
        _, singular, directions = np.linalg.svd(centred / unit, full_matrices=False)
        directions = directions[:2]
        directions *= np.sign(directions[[0, 1], np.abs(directions).argmax(axis=1)])[:, None]
        shares = singular[:2] ** 2 / ((singular**2).sum() or 1.0)
        labels = tuple(
            f"component {k} ({share:.0%} of the variance)" for k, share in enumerate(shares, 1)
        )
        return cls(labels, mean, directions * unit, (directions / unit).T)

    @property
    def n_hidden(self) -> int:
        return len(self.origin) - len(self.labels)

    def coordinates(self, X: Floats) -> Floats:
        return (X - self.origin) @ self.onto

    def features(self, coordinates: Floats, start: Floats | None = None) -> Floats:
        """The features with these coordinates, and in all other directions those of `start`."""
        rest = self.origin if start is None else start - self.coordinates(start) @ self.basis
        return rest + coordinates @ self.basis


def checked_axes(dataset: Dataset, given: Any) -> Axes:
    """`given` as one of the words or as feature names, if it suits `dataset`."""
    names = dataset.feature_names
    words = (AUTO, EXACT, MARGIN, COMPONENTS)[: 3 + (len(names) > 1)]
    is_name = not isinstance(given, list | tuple | Integral)
    if is_name and choose("axes", given, (*words, *names)) in words:
        return given
    wanted = given if isinstance(given, list | tuple) else [given]
    chosen = tuple(
        names[int(each)]
        if isinstance(each, Integral) and 0 <= int(each) < len(names)
        else choose("feature", each, names)
        for each in wanted
    )
    if not 1 <= len(set(chosen)) == len(chosen) <= 2:
        raise ValueError(
            f"axes={given!r} is not a plane; give one feature, two that differ, or one of {words}."
        )
    return chosen


def resolved(dataset: Dataset, axes: Axes) -> Axes:
    """What `axes` comes to. A slice can mislead, so many features get a picture that is exact."""
    if axes != AUTO:
        return axes
    if len(dataset.feature_names) <= 2:
        return dataset.feature_names
    return EXACT if dataset.task == "regression" else MARGIN
