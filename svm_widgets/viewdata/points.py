"""Which points the data view draws, the part that each plays, and what to call it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd

from svm_widgets.arrays import Floats, Indices
from svm_widgets.datasets import Dataset
from svm_widgets.session import edits
from svm_widgets.session.class_problems import label_text
from svm_widgets.session.plane import Plane, class_codes
from svm_widgets.session.preparation import GOLDEN_RATIO, Preparation
from svm_widgets.traces.frame import Frame
from svm_widgets.traces.trace import Trace
from svm_widgets.viewdata.axes import sample, short_names

# How many markers a browser can keep still under a moving fit, move with a slider, and animate.
MOST_STILL, MOST_MOVING, MOST_PLAYING = 1000, 600, 300
MOST_HELD_OUT = 150
TARGET_BANDS = 5


@dataclass(frozen=True)
class DrawnPoints:
    """The points of `data`, as they stand in the problem between `classes`."""

    data: Preparation
    classes: tuple[Any, ...] | None = None
    limit: int = MOST_STILL
    trace: Trace | None = None

    @cached_property
    def solved(self) -> Frame | None:
        return None if self.trace is None else self.trace[-1]

    @cached_property
    def rows(self) -> Indices:
        """The training rows that are drawn.

        Support vectors and errors come first, and the free ones first of all if they are few.
        The problem's other points, and other classes, each keep a fifth of the places. Within
        each kind the order is fixed, so that a small change of the fit changes few points.
        """
        rows, limit = self.data.train_rows, self.limit
        if len(rows) <= limit:
            return rows
        rows = rows[np.argsort(self._labels[rows] * GOLDEN_RATIO % 1, kind="stable")]
        if (solved := self.solved) is None:
            return np.sort(rows[:limit])
        is_wrong = (solved.variant.task != "regression") & (solved.trace.y * solved.decision < 0)
        kind = np.full(len(self._labels), 3)
        kind[solved.trace.rows] = np.where((solved.role != "inactive") | is_wrong, 1, 2)
        for is_rare in (solved.role == "free", is_wrong):
            if np.count_nonzero(is_rare) <= limit // 10:
                kind[solved.trace.rows[is_rare]] = 0
        kept = [rows[kind[rows] == each][: limit // 5] for each in (0, 2, 3)]
        ranked = np.concatenate([*kept, rows[np.argsort(kind[rows], kind="stable")]])
        return np.sort(pd.unique(ranked)[:limit])

    @cached_property
    def _labels(self) -> Indices:
        """A number for each row, which where it can outlasts the deletion of other rows."""
        index = self.data.dataset.index
        return index % 2**31 if index.dtype in (np.int64, np.uint64) else np.arange(len(index))

    def keys(self, rows: Indices) -> Floats:
        """Numbers that tell these points apart, whichever rows they come to be in."""
        X, index = self.data.dataset.X[rows], self.data.dataset.index
        labels = self._labels[rows] if index.dtype == np.int64 else 0
        return (X * np.sqrt(2 + np.arange(X.shape[1]))).sum(axis=1) + np.pi * labels

    @cached_property
    def is_drawn(self) -> np.ndarray:
        return np.bincount(self.rows, minlength=len(self.data.dataset.X)) > 0

    @cached_property
    def held_out(self) -> Dataset | None:
        """The held-out points that are drawn."""
        held = self.data.held_out
        return None if held is None else edits.keep(held, sample(len(held.X), MOST_HELD_OUT))

    @cached_property
    def sides(self) -> tuple[int | None, int | None]:
        """The codes of the positive and of the negative class, where each is one class."""
        dataset = self.data.dataset
        if dataset.classes is None:
            return None, None
        labels = dataset.classes.tolist()
        if self.classes is None:
            # Of many classes only two may be left, and those are then the problem.
            present = np.unique(class_codes(dataset)).tolist() if len(labels) > 2 else []
            return (present[1], present[0]) if len(present) == 2 else (len(labels) - 1, 0)
        *negative, positive = map(labels.index, self.classes)
        return positive, next(iter(negative), None)

    @cached_property
    def members(self) -> list[Indices]:
        """The drawn rows that are positive or have no class, negative, and in neither side."""
        dataset, rows = self.data.dataset, self.rows
        if dataset.classes is None:
            return [rows, rows[:0], rows[:0]]
        codes, (positive, negative) = class_codes(dataset)[rows], self.sides
        is_negative = codes != positive if negative is None else codes == negative
        is_positive = codes == positive
        return [rows[is_positive], rows[is_negative], rows[~is_positive & ~is_negative]]

    @cached_property
    def target_levels(self) -> Floats:
        """Values that cut a regression's targets into bands with equally many points."""
        y = np.asarray(self.data.dataset.y)
        cuts = np.quantile(y, np.arange(1, TARGET_BANDS) / TARGET_BANDS) if len(y) else np.zeros(1)
        digits = 1 - int(np.floor(np.log10(np.ptp(cuts) or 1.0)))
        return np.unique(cuts.round(digits))


@lru_cache(maxsize=8)
def places_on(plane: Plane, dataset: Dataset) -> Floats:
    return plane.places(dataset)


def class_names(dataset: Dataset, length: int) -> list[str]:
    """A class that is a number gets a word in front, so that it is not taken for a point's."""
    names = [label_text(label) for label in np.asarray(dataset.classes).tolist()]
    if names == ["-1", "1"]:
        return ["−1", "+1"]
    if all(name.lstrip("-").replace(".", "").isdigit() for name in names):
        target = str(dataset.target_name)
        is_telling = len(names) == 2 and target != "y" and len(target) + 4 <= length
        return [f"{target} = {name}" if is_telling else f"class {name}" for name in names]
    return short_names(names, length)


def class_name(dataset: Dataset, label: Any) -> str:
    """One class's name, short enough for the key of a side view."""
    return class_names(dataset, 12)[np.asarray(dataset.classes).tolist().index(label)]


def row_name(dataset: Dataset, row: int) -> str:
    """The point's number, with its label in the user's table where that is another."""
    label = dataset.index[row]
    return f"Point {row}" + ("" if str(label) == str(row) else f" (row {label})")
