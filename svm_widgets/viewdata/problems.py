"""The two-class problems of a fitted classifier, laid out as a table."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.estimators.multiclass import class_problems

MEASURES = ("support vectors", "steps")


@dataclass(frozen=True, eq=False)
class ClassGrid:
    """One-vs-one has a row for each class but the last, and a column for each but the first.

    One-vs-rest has a single row. Tables are indexed [row, column], with NaN where no problem is.
    """

    labels: list[Any]
    is_pairwise: bool
    cells: dict[tuple[int, int], tuple[Any, ...]]
    """The classes of the problem in each cell."""
    tables: dict[str, Floats]

    @classmethod
    def of(cls, model: Any) -> ClassGrid:
        labels = model.classes_.tolist()
        count = len(labels)
        problems = class_problems(range(count), model.multiclass)
        is_pairwise = len(problems[0]) == 2
        cells = {
            (own[0], own[1] - 1) if is_pairwise else (0, own[0]): tuple(labels[k] for k in own)
            for own in problems
        }
        alphas = model.alpha_ if count > 2 else [model.alpha_]
        # Where a point has two variables, their difference is its coefficient.
        if model.variant.loss.two_sided:
            alphas = [np.subtract(*alpha.reshape(2, -1)) for alpha in alphas]
        steps = getattr(model, "n_steps_", model.n_iter_)  # A linear model counts passes.
        places = np.array(list(cells)).T
        tables = np.full((2, *(places.max(axis=1) + 1)), np.nan)
        tables[:, *places] = [list(map(np.count_nonzero, alphas)), steps]
        return cls(labels, is_pairwise, cells, dict(zip(MEASURES, tables, strict=True)))

    @property
    def row_labels(self) -> list[Any]:
        return self.labels[:-1] if self.is_pairwise else ["the rest"]

    @property
    def column_labels(self) -> list[Any]:
        return self.labels[1:] if self.is_pairwise else self.labels

    def text(self, measure: str, row: int, column: int) -> str:
        count = self.tables[measure][row, column]
        return "" if np.isnan(count) else f"{count:,.0f}"

    def cell_of(self, classes: tuple[Any, ...]) -> tuple[int, int]:
        return next(cell for cell, own in self.cells.items() if own == classes)
