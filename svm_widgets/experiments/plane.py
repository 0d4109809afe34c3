"""The drawing plane: where a point is drawn, and which input lies under a place on screen."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.datasets import Dataset

GRID_SIDE = 61
CURVE_SAMPLES = 241
PADDING = 0.09
# Features whose ranges differ by less than this are taken to share a unit.
SIMILAR_RANGES = 4.0

Range = tuple[float, float]


@dataclass(frozen=True)
class Plane:
    """A square window on two features, or on one feature with the target upwards."""

    x_range: Range
    y_range: Range
    x_label: str
    y_label: str
    shows_target: bool

    @classmethod
    def around(cls, dataset: Dataset) -> Plane:
        """A window with room around the points. Distances are true unless the units differ."""
        if (reason := why_not_drawable(dataset)) is not None:
            raise ValueError(reason)
        shows_target = dataset.task == "regression"
        places = _places(dataset, shows_target)
        low, high = (places.min(0), places.max(0)) if len(places) else np.outer([-2, 2], [1, 1])
        middle, span = (low + high) / 2, high - low
        if not shows_target and (span.min() == 0 or span.max() < SIMILAR_RANGES * span.min()):
            span = np.full(2, span.max())
        half = np.where(span > 0, span, np.maximum(np.abs(middle), 2.0)) * (0.5 + PADDING)
        x_range, y_range = zip((middle - half).tolist(), (middle + half).tolist(), strict=True)
        x_label, y_label = (*dataset.feature_names, dataset.target_name)[:2]
        return cls(x_range, y_range, str(x_label), str(y_label), shows_target)

    def holding(self, dataset: Dataset) -> Plane:
        """This window if it shows every point, so that an edit leaves the axes still."""
        places = self.places(dataset)
        return self if np.array_equal(self.clip(places), places) else Plane.around(dataset)

    @cached_property
    def size(self) -> Floats:
        return np.array([self.x_range[1] - self.x_range[0], self.y_range[1] - self.y_range[0]])

    def places(self, dataset: Dataset) -> Floats:
        """Where each point is drawn, shape (n, 2)."""
        return _places(dataset, self.shows_target)

    def clip(self, places: Floats) -> Floats:
        return np.clip(places, *np.transpose([self.x_range, self.y_range]))

    def point_at(self, x: float, y: float) -> tuple[Floats, float | None]:
        """The features, and the target if it is drawn, at the nearest place inside the window."""
        place = self.clip(np.array([x, y], dtype=float))
        return (place[:1], float(place[1])) if self.shows_target else (place, None)

    @cached_property
    def x_samples(self) -> Floats:
        return np.linspace(*self.x_range, CURVE_SAMPLES if self.shows_target else GRID_SIDE)

    @cached_property
    def grid(self) -> tuple[Floats, Floats]:
        """The x and the y of each node of a grid over the window."""
        x, y = np.meshgrid(self.x_samples, np.linspace(*self.y_range, GRID_SIDE))
        return x, y

    @cached_property
    def inputs(self) -> Floats:
        """The inputs at which f is drawn: along the x axis, or over the window row by row."""
        if self.shows_target:
            return self.x_samples[:, None]
        return np.column_stack([axis.ravel() for axis in self.grid])


def why_not_drawable(dataset: Dataset) -> str | None:
    wanted = 1 if dataset.task == "regression" else 2
    if dataset.X.shape[1] != wanted:
        return (
            f"The data has {dataset.X.shape[1]} features, and for {dataset.task} the explorer "
            f"draws {wanted}; pass that many columns."
        )
    if dataset.classes is not None and len(dataset.classes) > 2:
        return (
            f"The data has {len(dataset.classes)} classes, and the explorer draws 2; "
            "pass the rows of two of them."
        )
    return None


def _places(dataset: Dataset, shows_target: bool) -> Floats:
    return np.column_stack([dataset.X, np.asarray(dataset.y)]) if shows_target else dataset.X
