"""The steps from a table to a `Dataset` that training data and test data share."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from svm_widgets.arrays import Indices
from svm_widgets.datasets import tables, targets
from svm_widgets.datasets.columns import (
    first_cell,
    is_blank,
    is_row_id,
    listing,
    quote,
    read_numbers,
    why_not_numbers,
)
from svm_widgets.datasets.record import Dataset, Encoding


def split_off_target(
    data: Any, target: Any, notes: list[str]
) -> tuple[pd.DataFrame, pd.Series | None]:
    """The candidate features and the target, over the rows that hold anything."""
    given = tables.as_table(data)
    table = tables.with_header(given, notes)
    rows = tables.rows_with_data(table, notes)
    if target is None:
        return table[rows], None
    if isinstance(target, str | int | np.integer):
        if not tables.has_column_names(data):
            raise ValueError(
                f"The target {quote(target)} names a column, but the data has no column names. "
                "Pass the target's values, or a DataFrame."
            )
        label = tables.find_column(table, target, notes)
        return table[rows].drop(columns=[label]), table[label][rows]

    column = _beside(data, given, target).iloc[len(given) - len(table) :]
    if column.name in table.columns and table[column.name].equals(column):
        notes.append(f"Left out column {quote(column.name)}: it is the target.")
        table = table.drop(columns=[column.name])
    return table[rows], column[rows]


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


def numeric_columns(table: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """The columns that are measurements, as float64."""
    kept: dict[Hashable, pd.Series] = {}
    for name, column in table.items():
        if is_blank(column).all():
            reason = "it is empty"
        elif (numbers := read_numbers(column, notes)) is None:
            reason = why_not_numbers(column)
        elif is_row_id(numbers):
            reason = "it numbers the rows; rename it to use it as a feature"
        elif 2 * numbers.count() < len(numbers):
            reason = f"only {numbers.count()} of its {len(numbers)} cells have a value"
        else:
            kept[name] = numbers
            continue
        notes.append(f"Left out column {quote(name)}: {reason}.")
    if not kept:
        raise ValueError(" ".join(["The data has no column of numbers to learn from.", *notes]))
    return pd.DataFrame(kept)


def numbers_in_every_column(table: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    features = {}
    for name, column in table.items():
        features[name] = read_numbers(column, notes)
        if features[name] is None:
            raise ValueError(f"The model needs numbers in column {quote(name)}, and it has none.")
    return pd.DataFrame(features)


def assemble(
    features: pd.DataFrame, column: pd.Series | None, task: str | None, notes: list[str]
) -> tuple[Dataset, Indices]:
    """Settle the task, and keep the rows that have every value. Also returns their positions."""
    if column is None and task not in (None, "novelty"):
        raise ValueError(
            f"The data has no target, and {task} needs one. Pass its values or its column's name "
            "after the data, or choose the model 'one-class'."
        )
    if column is not None and task == "novelty":
        notes.append(f"Left out the target {quote(column.name)}: this model uses no labels.")
        column = None
    if column is None:
        task = "novelty"
    else:
        column, task = targets.read_target(column, task, notes)

    complete = _complete_rows(features, column, notes)
    y = None if column is None else targets.as_array(column[complete])
    target_name = None if column is None else str(column.name).strip()
    has_classes = y is not None and task == "classification"
    dataset = Dataset(
        X=np.array(features[complete], dtype=np.float64, order="C"),
        y=y,
        task=task,
        classes=targets.classes_of(np.asarray(y), str(target_name)) if has_classes else None,
        feature_names=tables.feature_names(features),
        target_name=target_name,
        index=features.index[complete].to_numpy(copy=True),
        notes=tuple(notes),
    )
    return dataset, np.flatnonzero(complete)


def _complete_rows(
    features: pd.DataFrame, target: pd.Series | None, notes: list[str]
) -> np.ndarray:
    columns = [column for _, column in features.items()] + ([] if target is None else [target])
    complete = np.ones(len(features), dtype=bool)
    with_gaps = []
    for column in columns:
        if column.dtype.kind == "f" and (infinite := np.isinf(column)).any():
            raise ValueError(
                f"In column {quote(column.name)}, {first_cell(column, infinite)}, and an SVM needs "
                "finite numbers. Replace infinity by a number, or by NaN to leave the row out."
            )
        if column.hasnans:
            complete &= column.notna().to_numpy()
            with_gaps.append(column.name)
    if not complete.any():
        raise ValueError(
            f"Every row lacks a value in one of {listing(with_gaps)}. Fill the gaps, for example "
            "with df.fillna(df.median(numeric_only=True)), or drop those columns."
        )
    tables.note_rows(notes, features.index[~complete], f"with a gap in {listing(with_gaps)}")
    return complete


def encoding_of(
    encoder: Any, table: pd.DataFrame, features: pd.DataFrame, rows: Indices, learnt_from: Indices
) -> Encoding | None:
    if encoder is None:
        return None
    return Encoding(encoder, table.copy(), features.to_numpy(np.float64), rows, learnt_from)
