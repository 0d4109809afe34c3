"""Which points the data view draws, the part that each plays, and what to call it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from svm_widgets.arrays import Floats, Indices
from svm_widgets.datasets import Dataset
from svm_widgets.session import edits
from svm_widgets.session.class_problems import label_text
from svm_widgets.session.plane import class_codes
from svm_widgets.session.preparation import Preparation
from svm_widgets.traces.notation import number
from svm_widgets.viewdata.axes import sample

MOST_STILL, MOST_MOVING = 600, 300
TARGET_BANDS = 5
MOST_IN_TOOLTIP = 8


@dataclass(frozen=True)
class DrawnPoints:
    """The points of `data`, as they stand in the problem between `classes`."""

    data: Preparation
    classes: tuple[Any, ...] | None = None
    limit: int = MOST_STILL

    @cached_property
    def rows(self) -> Indices:
        """The training rows that are drawn."""
        return self.data.train_rows[sample(len(self.data.train_rows), self.limit)]

    @cached_property
    def is_drawn(self) -> np.ndarray:
        return np.bincount(self.rows, minlength=len(self.data.dataset.X)) > 0

    @cached_property
    def held_out(self) -> Dataset | None:
        """The held-out points that are drawn."""
        held = self.data.held_out
        return None if held is None else edits.keep(held, sample(len(held.X), self.limit // 3))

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
        return [
            rows[codes == positive],
            rows[is_negative],
            rows[(codes != positive) & ~is_negative],
        ]

    @cached_property
    def target_levels(self) -> Floats:
        """Values that cut a regression's targets into bands with equally many points."""
        y = np.asarray(self.data.dataset.y)
        cuts = np.quantile(y, np.arange(1, TARGET_BANDS) / TARGET_BANDS) if len(y) else np.zeros(1)
        digits = 1 - int(np.floor(np.log10(np.ptp(cuts) or 1.0)))
        return np.unique(cuts.round(digits))


def row_name(dataset: Dataset, row: int) -> str:
    """The point's number, with its label in the user's table where that is another."""
    label = dataset.index[row]
    return f"Point {row}" + ("" if str(label) == str(row) else f" (row {label})")


def row_values(dataset: Dataset, row: int, first: tuple[str, ...]) -> list[tuple[str, str]]:
    """The point's target and features by name, those in `first` ahead of the rest."""
    values = [
        (name, number(value, 4))
        for name, value in zip(dataset.feature_names, dataset.X[row], strict=True)
    ]
    values.sort(key=lambda entry: entry[0] not in first)
    if len(values) > MOST_IN_TOOLTIP:
        values[MOST_IN_TOOLTIP - 1 :] = [(f"and {len(values) - MOST_IN_TOOLTIP + 1} more", "")]
    if dataset.y is not None:
        values.insert(0, (str(dataset.target_name), label_text(dataset.y[row])))
    return values
