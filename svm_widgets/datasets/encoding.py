"""The points that a Pipeline's first steps make of a table, and fitting those on other rows."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.utils import check_array

from svm_widgets.arrays import Floats, Indices, Mask
from svm_widgets.datasets import steps, tables
from svm_widgets.datasets.catalogue import default_feature_names
from svm_widgets.datasets.columns import holds_numbers, quote
from svm_widgets.datasets.record import Dataset, Encoding
from svm_widgets.datasets.steps import Fitted, Step, refusing
from svm_widgets.datasets.units import Unit, find_units

_ON_TRAINING_ROWS = (
    "Fitted on the training rows alone, the Pipeline's first steps fail: {} Give an encoder "
    "handle_unknown='ignore' or its categories, add an imputer, or hold out other rows."
)


def encoded(data: Dataset, table: Any, given: Sequence[Step], is_own: bool) -> Dataset:
    """`data` with the points that the first of these steps make of `table`, gaps and all.

    As few are taken as give dense, finite numbers and include all that need the table.
    """
    fewest = max(1, steps.count_needing_table(given))
    with refusing("The Pipeline's first steps fail on this data: {} Correct them or the data."):
        for fitted in steps.fit_in_turn(given, table, data.y):
            if len(fitted.steps) >= fewest and _is_finite(fitted.X):
                break
        rows = np.arange(len(data.index))
        return _with_fit(data, table, rows, fitted, (rows, data.y), is_own)


def fitted_on(data: Dataset, points: Indices) -> Dataset:
    """`data` as its first steps make it when they learn from the rows of `points` alone.

    It is `data` itself if that is so already. Edited points keep their numbers.
    """
    if (old := data.encoding) is None:
        return data
    points = points[old.rows[points] >= 0]
    # With no row of the table left to learn from, the steps are as they were on loading.
    learnt = (old.rows[points], tables.take(data.y, points)) if len(points) else old.loaded_from
    rows, y = learnt
    known_rows, known_y = old.learnt_from
    has_same_targets = not old.is_own or np.array_equal(np.asarray(y), np.asarray(known_y))
    if np.array_equal(rows, known_rows) and has_same_targets:
        return data
    with refusing(_ON_TRAINING_ROWS):
        fitted = steps.fit(old.steps, tables.take(old.table, rows), y)
        new = _with_fit(data, old.table, old.rows, fitted, learnt, old.is_own)
        if (is_edited := ~is_as_in_table(data)).any():
            edited = pd.DataFrame(data.X[is_edited], columns=data.feature_names)
            X, names = new.X.copy(), new.feature_names
            is_alike = names == data.feature_names
            X[is_edited] = edited if is_alike else edited.reindex(columns=names, fill_value=0.0)
            new = replace(new, X=X)
        return _finite(new)


def encoded_like(test: Dataset, train: Dataset, table: Any = None) -> Dataset:
    """`test` as the first steps of `train` make it, from `table` or else from its own."""
    new, old = train.encoding, test.encoding
    if new is None or (table is None and (old is None or old.steps is new.steps)):
        return test
    rows = np.arange(len(test.index))
    if table is None and old is not None:
        table, rows = old.table, old.rows
    with refusing(_ON_TRAINING_ROWS):
        features = _as_matrix(steps.transform(new.steps, table))
        points = _in_own_units(features, table, new.units)
        encoding = replace(new, table=table, rows=rows, features=features, points=points)
        names, dtypes = train.feature_names, train.dtypes
        return _finite(
            replace(test, X=points[rows], feature_names=names, dtypes=dtypes, encoding=encoding)
        )


def is_as_in_table(data: Dataset) -> Mask:
    """Which points of encoded data have been neither added nor moved."""
    assert data.encoding is not None
    rows = data.encoding.rows
    return (rows >= 0) & (data.encoding.points[rows] == data.X).all(axis=1)


def features_at(data: Dataset, X: Floats) -> Floats:
    """What the first steps would make of any points `X`, which are in the table's units."""
    return _converted(X, data, Unit.to_feature)


def points_at(data: Dataset, features: Floats) -> Floats:
    """The inverse of `features_at`."""
    return _converted(features, data, Unit.to_value)


def _converted(X: Floats, data: Dataset, convert: Callable[[Unit, Floats], Floats]) -> Floats:
    if data.encoding is not None and data.encoding.units:
        X = X.copy()
        for j, unit in data.encoding.units.items():
            X[:, j] = convert(unit, X[:, j])
    return X


def features_of(data: Dataset) -> Floats:
    """The output of the first steps for each point; exactly so for the table's own rows."""
    if data.encoding is None or not data.encoding.units:
        return data.X
    features, is_edited = data.encoding.features[data.encoding.rows], ~is_as_in_table(data)
    features[is_edited] = features_at(data, data.X[is_edited])
    return features


def table_row(data: Dataset, row: int) -> dict[str, Any] | None:
    """A point's cells in the user's table, with None for a gap. None if it is no row of one."""
    if (encoding := data.encoding) is None or (at := encoding.rows[row]) < 0:
        return None
    if not tables.has_column_names(encoding.table) or (encoding.points[at] != data.X[row]).any():
        return None
    cells = tables.as_table(tables.take(encoding.table, np.array([at]))).astype(object).iloc[0]
    return {str(name).strip(): cell for name, cell in cells.where(cells.notna(), None).items()}


def _with_fit(
    data: Dataset, table: Any, rows: Indices, fitted: Fitted, learnt: Any, is_own: bool
) -> Dataset:
    """`data` with the points for these `rows` of `table`. The steps were fitted on `learnt`."""
    output, is_sampled = _as_matrix(fitted.X), steps.has_sampler(fitted.steps)
    count = table.shape[0] if hasattr(table, "shape") else len(table)
    features, rest = np.full((count, output.shape[1]), np.nan), rows[rows >= 0]
    if not is_sampled:
        # Not transformed again: while it is fitted, a target encoder hides each row's own target.
        features[learnt[0]], rest = output, np.setdiff1d(rest, learnt[0])
    if len(rest):
        features[rest] = _as_matrix(steps.transform(fitted.steps, tables.take(table, rest)))

    named = _output_names(fitted, table)
    units = find_units(_numbers_in(table), features, named) if is_own else {}
    names = named or list(default_feature_names(output.shape[1]))
    for j, unit in units.items():
        names[j] = unit.column
    units = {j: unit for j, unit in units.items() if not unit.is_identity}
    points = _in_own_units(features, table, units)
    resampled = (output, np.asarray(fitted.y)) if is_sampled else None
    return replace(
        data,
        X=points if np.array_equal(rows, np.arange(count)) else points[rows],
        feature_names=tuple(name.strip() for name in names),
        dtypes=tables.dtypes_of(fitted.X),
        encoding=Encoding(
            fitted.steps,
            is_own,
            table,
            rows,
            features,
            points,
            units,
            learnt,
            data.encoding.loaded_from if data.encoding else learnt,
            resampled,
            issparse(fitted.X),
        ),
    )


def _output_names(fitted: Fitted, table: Any) -> list[str] | None:
    """The steps' names for their features, less the prefixes that name the transformers."""
    names = getattr(fitted.X, "columns", None)
    if names is None:
        names = list(map(str, _as_columns(table).columns)) or None
        try:
            for _, step in fitted.steps:
                names = names if steps.is_sampler(step) else step.get_feature_names_out(names)
        except (AttributeError, ValueError):  # A user's own transformer need not name its output.
            return None
    keys = (key for _, step in fitted.steps for key in step.get_params())
    prefixes = {part for key in keys for part in key.split("__")}

    def short(name: str) -> str:
        prefix, mark, rest = name.partition("__")
        return short(rest) if mark and prefix in prefixes else name

    if names is None or len(names) != np.shape(fitted.X)[1]:
        return None
    shortened = pd.Series([short(str(name)) for name in names])
    return shortened.mask(shortened.duplicated(keep=False), pd.Series(map(str, names))).tolist()


def _as_columns(table: Any) -> pd.DataFrame:
    """`table` as a DataFrame, which is empty for data with no columns, such as texts."""
    has_columns = hasattr(table, "columns") or (isinstance(table, np.ndarray) and table.ndim == 2)
    return tables.as_table(table) if has_columns else pd.DataFrame()


def _numbers_in(table: Any) -> pd.DataFrame:
    cells = _as_columns(table).items()
    return pd.DataFrame({str(k): c.astype(float).to_numpy() for k, c in cells if holds_numbers(c)})


def _in_own_units(features: Floats, table: Any, units: dict[int, Unit]) -> Floats:
    if not units:
        return features
    points, numbers = features.copy(), _numbers_in(table)
    for j, unit in units.items():
        values = np.asarray(numbers.get(unit.column, np.nan))
        is_known = np.isfinite(values) & np.isfinite(features[:, j])
        points[:, j] = np.where(is_known, values, unit.to_value(features[:, j]))
    return points


def _as_matrix(output: Any) -> Floats:
    dense = tables.as_dense(output)
    return check_array(dense, dtype=np.float64, order="C", copy=True, ensure_all_finite=False)


def _is_finite(output: Any) -> bool:
    """Whether it is a dense matrix of finite numbers."""
    with suppress(TypeError, ValueError):
        return check_array(output, dtype=np.float64) is not None
    return False


def _finite(data: Dataset) -> Dataset:
    if not (is_finite := np.isfinite(data.X).all(axis=1)).all():
        raise ValueError(f"they leave a gap in row {quote(data.index[is_finite.argmin()])}")
    return data
