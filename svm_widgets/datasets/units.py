"""Finds the features that are a column of the table on another scale, to draw them in its units."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.interpolate import make_interp_spline

from svm_widgets.arrays import Floats

# Features with no names are tried against every column, unless that makes more pairs than this.
MOST_PAIRS = 10_000


class Unit(NamedTuple):
    """A monotone map from a column's values to a feature, known at each value in the table.

    Between and beyond those it is linear, which is exact for the usual scalers.
    """

    column: Any
    values: Floats
    features: Floats

    @property
    def is_identity(self) -> bool:
        return np.array_equal(self.values, self.features)

    def to_feature(self, values: Floats) -> Floats:
        return make_interp_spline(self.values, self.features, k=1)(values)

    def to_value(self, features: Floats) -> Floats:
        distinct, first = np.unique(self.features, return_index=True)
        return make_interp_spline(distinct, self.values[first], k=1)(features)


def find_units(numbers: pd.DataFrame, features: Floats, names: list[str] | None) -> dict[int, Unit]:
    """By position, each feature that is a monotone function of one of the table's `numbers`.

    A named feature can only be the column of that name. One with no name has to tell all of a
    column's values apart, and follow no other column.
    """
    units: dict[int, Unit] = {}
    if names is not None:
        pairs = ((j, name) for j, name in enumerate(names) if name in numbers.columns)
        return {j: unit for j, name in pairs if (unit := _unit(numbers[name], features[:, j]))}
    for j in range(features.shape[1] if numbers.shape[1] * features.shape[1] <= MOST_PAIRS else 0):
        tried = (_unit(column, features[:, j]) for _, column in numbers.items())
        found = [unit for unit in tried if unit and 2 < len(unit.values) == len({*unit.features})]
        if len(found) == 1 and all(found[0].column != unit.column for unit in units.values()):
            units[j] = found[0]
    return units


def _unit(column: pd.Series, feature: Floats) -> Unit | None:
    values = column.to_numpy()
    is_known = np.isfinite(values) & np.isfinite(feature)
    values, feature = values[is_known], feature[is_known]
    for rows in (slice(50), slice(None)):  # A few rows rule out most pairs.
        distinct, first, which = np.unique(values[rows], return_index=True, return_inverse=True)
        rises = np.diff(made := feature[first])
        if (made[which] != feature[rows]).any() or ((rises > 0).any() and (rises < 0).any()):
            return None
    return Unit(column.name, distinct, made) if rises.any() else None
