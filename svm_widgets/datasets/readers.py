"""Transformers for columns that scikit-learn's imputers and encoders cannot take as they are."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import validate_data

from svm_widgets.datasets.columns import Spelling, as_labels, label_key, tidy_spellings
from svm_widgets.datasets.tables import as_table

MISSING = "missing"


class NumberReader(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Reads numbers that are written as text, with NaN for an empty cell, and true as 1.

    `decimal` and `unit` give, by a column's position, a decimal comma and a unit to strip.
    """

    def __init__(self, decimal: dict[int, str] | None = None, unit: dict[int, str] | None = None):
        self.decimal, self.unit = decimal, unit

    def fit(self, X: Any, y: Any = None) -> Self:
        validate_data(self, X, skip_check_array=True)
        return self

    def transform(self, X: Any) -> np.ndarray:
        decimal, unit = self.decimal or {}, self.unit or {}
        return np.column_stack(
            [
                Spelling(decimal.get(place, "."), unit.get(place, "")).numbers(column)
                for place, (_, column) in enumerate(as_table(X).items())
            ]
        )


class CategoryReader(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Gives each cell as text in its category's commonest spelling, and a gap as "missing".

    A SimpleImputer takes None, NaN and NA alike only with `missing_values=pandas.NA`, which skops
    cannot store.
    """

    def fit(self, X: Any, y: Any = None) -> Self:
        validate_data(self, X, skip_check_array=True)
        tidy = (tidy_spellings(as_labels(column)).values() for _, column in as_table(X).items())
        self.spellings_ = [{label_key(label): label for label in labels} for labels in tidy]
        return self

    def transform(self, X: Any) -> np.ndarray:
        columns = []
        for (_, column), spellings in zip(as_table(X).items(), self.spellings_, strict=True):
            codes, labels = pd.factorize(as_labels(column))
            tidy = [spellings.get(label_key(label), label) or MISSING for label in labels]
            columns.append(np.array(tidy, dtype=object)[codes])
        return np.column_stack(columns)
