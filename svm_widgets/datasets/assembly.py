"""The rows, the target and the task: what training data and test data are read alike for."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from svm_widgets.arrays import Indices, Mask
from svm_widgets.datasets import tables, targets
from svm_widgets.datasets.columns import listing, quote, require_finite
from svm_widgets.datasets.record import Dataset


class TableRows(NamedTuple):
    """The rows of the user's `data` that are in use, at `positions`, as a table and a target."""

    data: Any
    positions: Indices
    table: pd.DataFrame
    target: pd.Series | None

    def where(self, is_kept: Mask) -> "TableRows":
        target = None if self.target is None else self.target[is_kept]
        return TableRows(self.data, self.positions[is_kept], self.table[is_kept], target)

    def as_given(self) -> Any:
        """A copy of the rows without the target, in the kind of container that they came in."""
        data, names = self.data, list(self.table.columns)
        if isinstance(data, pd.DataFrame | Mapping):
            return self.table.copy()
        if hasattr(data, "columns"):
            is_as_headed = set(names) <= set(data.columns)
            return tables.take(data[names], self.positions) if is_as_headed else self.table
        if tables.has_column_names(data) and len(tables.as_table(data).columns) > len(names):
            return self.table
        return tables.take(data.tocsr() if issparse(data) else data, self.positions)


def read_rows(data: Any, target: Any, notes: list[str], for_pipeline: bool = False) -> TableRows:
    """Part the features from the target, over the rows that hold anything.

    Rows `for_pipeline` may be anything that its first step takes, such as images or word lists.
    """
    given = tables.as_items(data) if for_pipeline else tables.as_table(data)
    table = tables.with_header(given, notes)
    positions = np.arange(len(given) - len(table), len(given))
    column, is_named = None, tables.has_column_names(data)
    has_data = tables.rows_with_data(table, notes) if is_named else np.ones(len(table), bool)
    if isinstance(target, str | int | np.integer):
        if not is_named:
            raise ValueError(
                f"The target {quote(target)} names a column, but the data has no column names. "
                "Pass the target's values, or a DataFrame."
            )
        label = tables.find_column(table, target, notes)
        table, column = table.drop(columns=[label]), table[label]
    elif target is not None:
        column = _beside(data, given, target).iloc[positions]
        if column.name in table.columns and table[column.name].equals(column):
            notes.append(f"Left out column {quote(column.name)}: it is the target.")
            table = table.drop(columns=[column.name])
        elif getattr(target, "name", None) in table.columns and len(table.columns) > 1:
            notes.append(
                f"The target has the name of column {quote(column.name)}, which is among the "
                "features. If it is only that column in another form, drop the column."
            )
    return TableRows(data, positions, table, column).where(has_data)


def _beside(data: Any, table: pd.DataFrame, target: Any) -> pd.Series:
    """A target given as values, lined up with the rows of `table`, which is `data` as a table."""
    values = tables.as_table(target)
    if values.shape != (len(table), 1):
        raise ValueError(
            f"The data has {len(table)} rows but the target has shape {np.shape(target)}; "
            "give one target value per row, or the name of one column."
        )
    column = values.iloc[:, 0]
    # pandas users expect rows to match by index and scikit-learn users by position.
    shuffled = not column.index.equals(table.index) and column.index.isin(table.index).all()
    if shuffled and isinstance(data, pd.Series | pd.DataFrame) and hasattr(target, "iloc"):
        raise ValueError(
            "The data and the target have the same row labels in different orders. Pass "
            "y.loc[X.index] to match rows by label, or y.to_numpy() to match them by position."
        )
    name = column.name if tables.has_column_names(target) else getattr(target, "name", None)
    return column.set_axis(table.index).rename("y" if name in (None, "") else name)


def with_task(rows: TableRows, task: str | None, notes: list[str]) -> tuple[TableRows, str]:
    """Read the target, which settles the task unless that is given. Rows without one go."""
    if rows.target is None and task not in (None, "novelty"):
        raise ValueError(
            f"The data has no target, and {task} needs one. Pass its values or its column's name "
            "after the data, or choose the model 'one-class'."
        )
    if rows.target is not None and task == "novelty":
        note = f"Left out the target {quote(rows.target.name)}: this model uses no labels."
        notes.append(targets.TaskNote(note))
    if rows.target is None or task == "novelty":
        return rows._replace(target=None), "novelty"
    target, task = targets.read_target(rows.target, task, notes)
    return without_gaps(rows._replace(target=target), target.to_frame(), notes), task


def without_gaps(rows: TableRows, values: pd.DataFrame, notes: list[str]) -> TableRows:
    """The rows that have all of these `values`, which must not be infinite."""
    floats = values.select_dtypes(float)
    for place in np.isinf(floats.to_numpy(float, na_value=np.nan)).any(axis=0).nonzero()[0]:
        require_finite(floats.iloc[:, place])
    is_gap = values.isna().to_numpy()
    is_complete, names = ~is_gap.any(axis=1), listing(values.columns[is_gap.any(axis=0)])
    if not is_complete.any():
        raise ValueError(
            f"Every row lacks a value in one of {names}. Drop those columns, or fill the gaps: "
            "pass a DataFrame and no Pipeline, or put a SimpleImputer in the Pipeline."
        )
    tables.note_rows(notes, values.index[~is_complete], f"with a gap in {names}")
    return rows if is_complete.all() else rows.where(is_complete)


def assemble(rows: TableRows, task: str, notes: list[str]) -> Dataset:
    """A data set with the rows' target and labels, and as yet no features."""
    # Through a list, so that labels become numbers, booleans or text, and never objects.
    y = None if rows.target is None else np.array(rows.target.tolist())
    name = None if rows.target is None else str(rows.target.name).strip()
    has_classes = y is not None and task == "classification"
    return Dataset(
        X=np.empty((len(rows.table), 0)),
        y=y,
        task=task,
        classes=targets.classes_of(np.asarray(y), str(name)) if has_classes else None,
        feature_names=(),
        target_name=name,
        index=rows.table.index.to_numpy(copy=True),
        notes=tuple(notes),
    )


def assemble_numbers(rows: TableRows, task: str, notes: list[str]) -> Dataset:
    """A data set whose features are the table's columns of numbers. Rows with a gap go."""
    rows = without_gaps(rows, rows.table, notes)
    return replace(
        assemble(rows, task, notes),
        X=np.array(rows.table, dtype=np.float64, order="C"),
        feature_names=tuple(str(name).strip() for name in rows.table.columns),
        dtypes=tables.dtypes_of(rows.table) if tables.has_column_names(rows.data) else None,
    )
