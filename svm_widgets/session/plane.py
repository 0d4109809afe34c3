"""The drawing plane: where a point is drawn, and which input lies under a place on screen."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Literal

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.datasets import Dataset
from svm_widgets.session.projection import COMPONENTS, Axes, Projection

GRID_SIDE = 61
# A plot of this many square pixels gets a finer grid.
LARGE_PLOT, FINE_GRID_SIDE = 250_000, 81
# With this many points f costs so much that a finer grid would hold up a seek.
MANY_POINTS, COARSE_GRID_SIDE = 5000, 41
CURVE_SAMPLES = 241
PADDING = 0.08
# Of this many points or more, this share at each end may be left off the chart.
CROWD, FAR_SHARE = 1000, 0.01
# Features whose ranges differ by less than this are taken to share a unit.
SIMILAR_RANGES = 4.0
# One feature's classes lie in rows from -1 to 1, and f is drawn through them.
ROWS_RANGE = (-2.5, 2.5)

Range = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Plane:
    """A window on two directions among the features, or on one with the target upwards.

    An exact picture has f upwards, so its window and places come from a fit; see `exact_axis`.
    """

    x_range: Range
    y_range: Range
    x_label: str
    y_label: str
    upwards: Literal["feature", "target", "class", "fit"]
    projection: Projection
    grid_side: int = GRID_SIDE
    axes: Axes = COMPONENTS
    has_equal_units: bool = False
    """Whether `filling` gives a unit the same length along both axes."""
    aspect: float = 1.0
    """The plot's width over its height, which the grid follows."""

    @classmethod
    def around(cls, dataset: Dataset, axes: Axes | None = None, scaled: bool = False) -> Plane:
        """A window with room around the points; by default on their features or components.

        With `scaled`, components are those of the standardised features.
        """
        names = dataset.feature_names
        axes = axes or (names if len(names) <= 2 else COMPONENTS)
        is_by_fit = isinstance(axes, str) and axes != COMPONENTS
        projection = Projection.of(dataset, names[:1] if is_by_fit else axes, scaled)
        x_label, y_label = (*projection.labels, dataset.target_name or "")[:2]
        side = GRID_SIDE if len(dataset.X) < MANY_POINTS else COARSE_GRID_SIDE
        plane = cls((0.0, 1.0), (0.0, 1.0), x_label, y_label, "feature", projection, side, axes)
        if is_by_fit:
            return replace(plane, x_label="", y_label="", upwards="fit")
        if len(projection.labels) == 1 and dataset.task == "regression":
            plane = replace(plane, upwards="target")
        elif len(projection.labels) == 1:
            label = "" if dataset.classes is None else f"f, and a row for each {y_label}"
            plane = replace(plane, upwards="class", y_label=label)
        return plane._fitted_to(dataset)

    def _fitted_to(self, dataset: Dataset) -> Plane:
        """Distances are true unless the units differ, or the plane is only a slice."""
        places = self.places(dataset)
        low, high = _extent(places) if len(places) else np.outer([-2, 2], [1, 1])
        middle, span = (low + high) / 2, high - low
        is_alike = span.min() == 0 or span.max() < SIMILAR_RANGES * span.min()
        is_equal = bool(self.upwards == "feature" and is_alike and not self.is_slice)
        if is_equal:
            span = np.where(span > 0, span, span.max())
        half = np.where(span > 0, span, np.maximum(np.abs(middle), 2.0)) * (0.5 + PADDING)
        x_range, y_range = zip((middle - half).tolist(), (middle + half).tolist(), strict=True)
        y_range = ROWS_RANGE if self.upwards == "class" else y_range
        return replace(self, x_range=x_range, y_range=y_range, has_equal_units=is_equal)

    def filling(self, width: float, height: float) -> Plane:
        """The window for a plot of this many pixels, widened along one axis if units are equal."""
        return _filling(self, width, height)

    def holding(self, dataset: Dataset) -> Plane:
        """This window if it shows the points, so that an edit leaves the axes still."""
        places = self.places(dataset)
        is_held = self.is_exact or not len(places) or not self.count_outside(_extent(places))
        return self if is_held else self._fitted_to(dataset)

    def count_outside(self, places: Floats) -> int:
        return int(np.count_nonzero((np.abs(self.clip(places) - places) > 0).any(axis=1)))

    @property
    def shows_target(self) -> bool:
        return self.upwards == "target"

    @property
    def is_exact(self) -> bool:
        return self.upwards == "fit"

    @property
    def is_slice(self) -> bool:
        """Whether the points lie off the plane on which f is drawn."""
        return not self.is_exact and self.projection.n_hidden > 0

    @cached_property
    def size(self) -> Floats:
        return np.array([self.x_range[1] - self.x_range[0], self.y_range[1] - self.y_range[0]])

    @cached_property
    def middle(self) -> Floats:
        return np.mean([self.x_range, self.y_range], axis=1)

    def places(self, dataset: Dataset) -> Floats:
        """Where each point is drawn, shape (n, 2)."""
        along = self.projection.coordinates(dataset.X)
        if self.upwards == "feature":
            return along
        heights = np.zeros(len(along))
        if self.shows_target:
            heights = np.asarray(dataset.y)
        elif (classes := dataset.classes) is not None:
            heights = np.linspace(-1, 1, len(classes))[class_codes(dataset)]
        return np.column_stack([along, heights])

    def clip(self, places: Floats) -> Floats:
        return np.clip(places, *np.transpose([self.x_range, self.y_range]))

    def point_at(
        self, x: float, y: float, start: Floats | None = None
    ) -> tuple[Floats, float | None]:
        """The features, and the target if it is drawn, at a place on the plane.

        What the plane does not show is as in `start`, or else as on the plane itself.
        """
        place = np.array([x, y], dtype=float)
        features = self.projection.features(place[: len(self.projection.labels)], start)
        return features, float(place[1]) if self.shows_target else None

    @cached_property
    def x_samples(self) -> Floats:
        count = CURVE_SAMPLES if self.shows_target else round(self.grid_side * self.aspect**0.5)
        return np.linspace(*self.x_range, count)

    @cached_property
    def grid(self) -> tuple[Floats, Floats]:
        """The x and the y of each node of a grid over the window."""
        y_samples = np.linspace(*self.y_range, round(self.grid_side / self.aspect**0.5))
        x, y = np.meshgrid(self.x_samples, y_samples)
        return x, y

    @cached_property
    def inputs(self) -> Floats:
        """The features at which f is drawn: along the x axis, or over the window row by row."""
        if self.shows_target:
            return self.projection.features(self.x_samples[:, None])
        shown = self.grid[: len(self.projection.labels)]
        return self.projection.features(np.column_stack([axis.ravel() for axis in shown]))


# Models side by side then share one window, and with it their preprocessed grid.
@lru_cache(maxsize=4)
def _filling(plane: Plane, width: float, height: float) -> Plane:
    is_large = plane.grid_side == GRID_SIDE and width * height > LARGE_PLOT
    side = FINE_GRID_SIDE if is_large else plane.grid_side
    plane = replace(plane, grid_side=side, aspect=float(np.clip(width / height, 1 / 6, 6)))
    if not plane.has_equal_units:
        return plane
    half = (plane.size / (width, height)).max() * np.array([width, height]) / 2
    x_range, y_range = np.transpose([plane.middle - half, plane.middle + half]).tolist()
    return replace(plane, x_range=tuple(x_range), y_range=tuple(y_range))


def _extent(places: Floats) -> Floats:
    """The least and greatest places, less any far few that would squeeze a crowd into a corner."""
    whole = np.array([places.min(axis=0), places.max(axis=0)])
    if len(places) < CROWD:
        return whole
    core = np.quantile(places, [FAR_SHARE, 1 - FAR_SHARE], axis=0)
    width = core[1] - core[0]
    return np.where((width > 0) & (3 * width < whole[1] - whole[0]), core, whole)


def class_codes(dataset: Dataset, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
    """The class of each of these rows, as a position in `dataset.classes`."""
    classes = np.asarray(dataset.classes)
    return (np.asarray(dataset.y)[rows, None] == classes).argmax(axis=1)
