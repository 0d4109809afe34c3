"""A search as a table of one measure, with a column and a row for each value of its parameters."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.stats import rankdata
from sklearn.model_selection import KFold, StratifiedKFold
from sklearn.pipeline import Pipeline

from svm_widgets.arrays import Floats
from svm_widgets.errors import Unsolvable
from svm_widgets.session.experiment import Experiment
from svm_widgets.traces.notation import number
from svm_widgets.tuning.searches import Search
from svm_widgets.variants import Variant
from svm_widgets.variants.measures import Measure
from svm_widgets.viewdata.axes import power

FOLDS = 5
MEASURES = {
    "validation": "validation",
    "training": "training",
    "support": "support vectors",
    "steps": "steps",
}


def negative_error(model: Any, X: Any, y: Any = None) -> float:
    """The variant's own error as a score, which a search wants to be high."""
    svm = model[-1] if isinstance(model, Pipeline) else model
    return -svm.variant.measure.of(y, model.predict(X), svm.parameters)


def open_search(experiment: Experiment, grid: dict[str, list[float]] | None = None) -> Search:
    """`grid`, or the default one, on the training rows. Rows may be sorted, so folds shuffle."""
    model, X, y = experiment.data.for_folds(experiment.settings.quick_model())
    is_labelled = experiment.dataset.classes is not None
    counts = np.unique(np.asarray(y), return_counts=True)[1] if is_labelled else [len(X)]
    if (fewest := int(min(counts, default=0))) < 2 or (is_labelled and len(counts) < 2):
        each = " in each of two or more classes" if is_labelled else ""
        raise Unsolvable(f"Cross-validation needs at least 2 points{each}; add some.")
    folds = (StratifiedKFold if is_labelled else KFold)(
        min(FOLDS, fewest), shuffle=True, random_state=0
    )
    # A classifier's own score, its accuracy, is found without a call for each cell.
    return Search(model, X, y, grid, cv=folds, scoring=None if is_labelled else negative_error)


def grid_ticks(values: list[float]) -> list[str]:
    """Powers of two as whole numbers and fractions, or as powers if those would be long."""
    exponents = np.log2(values)
    if (exponents % 1).any():
        return list(map(number, values))
    lowest = 0 if exponents.min() < -9 else -9  # An axis has fractions or negative powers.

    def tick(exponent: int) -> str:
        if not lowest <= exponent <= 12:
            return power(2, exponent)
        return str(2**exponent) if exponent >= 0 else f"1/{2**-exponent}"

    return [tick(int(exponent)) for exponent in exponents]


@dataclass(frozen=True, eq=False)
class SearchMap:
    """The results so far. Tables are indexed [row, column], and are NaN where there is none."""

    axes: dict[str, list[float]]
    """The values of the columns' parameter, and then of the rows' if there is a second."""
    tables: dict[str, Floats]
    errors: np.ndarray
    measure: Measure

    @classmethod
    def of(cls, search: Search, variant: Variant) -> SearchMap:
        results, perfect = search.cv_results_, 1.0 if search.scoring is None else 0.0
        grid: dict[str, list[float]] = search.grid
        places = np.zeros((2, len(search.cells)), int)
        for place, (key, values) in zip(places[::-1], grid.items(), strict=False):
            place[:] = [values.index(cell[key]) for cell in search.cells]

        def table(column: Any, kind: type = float) -> np.ndarray:
            laid_out: np.ndarray = np.empty(places.max(axis=1) + 1, kind)
            laid_out[*places] = column
            return laid_out

        columns = (
            perfect - results["mean_test_score"],
            perfect - results["mean_train_score"],
            results["mean_support_share"],
            results["mean_steps"],
        )
        return cls(
            {key.rpartition("__")[2]: values for key, values in grid.items()},
            dict(zip(MEASURES, map(table, columns), strict=True)),
            table(results["error"], object),
            variant.measure,
        )

    @property
    def cells(self) -> list[tuple[int, int]]:
        """Every (row, column), column by column."""
        return [(row, column) for column, row in np.ndindex(self.errors.shape[::-1])]

    @property
    def failed(self) -> np.ndarray:
        return self.errors.astype(bool)

    @property
    def n_done(self) -> int:
        return int(np.count_nonzero(self.failed | np.isfinite(self.tables["steps"])))

    @property
    def best(self) -> tuple[int, int] | None:
        """The cell of least validation error; of equals, the first in `cells`."""
        errors = self.tables["validation"].round(12).T
        if not self.measure.has_best or np.isnan(errors).all():
            return None
        column, row = np.unravel_index(np.nanargmin(errors), errors.shape)
        return int(row), int(column)

    def settings(self, row: int, column: int) -> dict[str, float]:
        places = zip(self.axes.items(), (column, row), strict=False)
        return {name: values[place] for (name, values), place in places}

    def place(self, settings: dict[str, float]) -> tuple[float, float] | None:
        """The row and column of these settings, between cells if need be; None if off the map."""
        found = [0.0, 0.0]
        for at, (name, values) in enumerate(self.axes.items()):
            if not values[0] * (1 - 1e-9) <= settings[name] <= values[-1] * (1 + 1e-9):
                return None
            between = np.interp(np.log(settings[name]), np.log(values), range(len(values)))
            found[at] = round(float(between), 6)
        return found[1], found[0]

    def shades(self, measure: str) -> Floats:
        """1 for the lowest value and 0 for the highest, by rank, so that close rivals differ."""
        table = self.tables[measure].round(12)
        ranks = rankdata(table, "dense", nan_policy="omit").reshape(table.shape) - 1
        return 1 - ranks / max(np.nan_to_num(ranks).max(), 1)

    def is_share(self, measure: str) -> bool:
        return measure == "support" or (measure != "steps" and self.measure.is_share)

    def title(self, measure: str) -> str:
        """What the cells show, with its unit."""
        name = f" {self.measure.name}" if measure in ("validation", "training") else ""
        return MEASURES[measure].capitalize() + name + (" in %" if self.is_share(measure) else "")

    def text(self, measure: str, row: int, column: int) -> str:
        """A cell's value in few characters; a share is in per cent."""
        value = self.tables[measure][row, column]
        if np.isnan(value):
            return "×" if self.errors[row, column] else ""
        if self.is_share(measure):
            return f"{100 * value:.1f}" if value < 0.9995 else "100"
        if measure == "steps":
            return f"{value / 1000:.0f}k" if value >= 9999.5 else f"{value:.0f}"
        if 0.001 <= value < 99.95:
            return f"{value:.3f}" if value < 1 else f"{value:#.3g}"
        return number(value, 3 if 1 <= value < 1e6 else 1)
