"""Whatever the user passes as data, to one checked `Dataset`."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from svm_widgets.arrays import Indices
from svm_widgets.datasets import tables, targets
from svm_widgets.datasets.catalogue import DATASETS, default_feature_names
from svm_widgets.datasets.columns import (
    first_cell,
    folded,
    is_blank,
    is_row_id,
    listing,
    quote,
    read_numbers,
    why_not_numbers,
)
from svm_widgets.datasets.encoding import as_features
from svm_widgets.datasets.record import TASKS, Dataset, Encoding
from svm_widgets.errors import choose


def load(data: Any, target: Any = None, task: str | None = None, encoder: Any = None) -> Dataset:
    """Check `data` and return it as a `Dataset` that shares no memory with it.

    `data` is a name in `DATASETS`, an array, a list of rows, a pandas or Polars table, or a
    `Dataset`. `target` is a column's name or one value per row. `task` is one of `TASKS`; left
    out, the target decides. What is left out or retyped is told in `Dataset.notes`.

    `encoder` is a scikit-learn transformer for columns that are not yet plain numbers. A copy of
    it is fitted on the table as it is, text and gaps included, and its output is the features.
    """
    if task is not None:
        choose("task", task, TASKS)
    tables.refuse_path(data)
    if isinstance(data, str):
        data = DATASETS[choose("data set", data, DATASETS)].make()
    if isinstance(data, Dataset):
        if target is not None:
            raise ValueError(f"{data.name!r} comes with its own target; leave the target out.")
        if encoder is None:
            return data if task in (None, data.task) else _for_task(data, task)
        return replace(load(*_as_table(data), task or data.task, encoder), name=data.name)

    notes: list[str] = []
    table, column = _split(data, target, notes)
    if encoder is None:
        features = _features(table, notes)
    else:
        encoder = clone(encoder)
        data = encoder.fit_transform(table, column)
        features = _numbers_in_every_column(as_features(data, encoder, table.index), notes)
    dataset, rows = _assemble(features, column, task, notes)
    is_named = tables.has_column_names(data) and all(isinstance(name, str) for name in features)
    return replace(
        dataset,
        columns=tuple(map(str, features)) if is_named else None,
        encoding=_encoding(encoder, table, features, rows, np.arange(len(table))),
    )


def load_test(test: Any, train: Dataset) -> Dataset:
    """Load held-out data, `(X, y)` or a table with the target in it, as `train` was loaded.

    Named columns are matched by name, in any order, and unnamed ones by position.
    """
    if isinstance(test, tuple) and len(test) == 2:
        data, target = test
    elif train.y is None or tables.has_column_names(test):
        data, target = test, train.target_name
    else:
        tables.refuse_path(test)
        raise ValueError("The test data has no target; pass test=(X_test, y_test).")
    notes: list[str] = []
    try:
        tables.refuse_path(data)
        table, column = _split(data, target, notes)
        encoder, features = train.encoder, table
        if encoder is not None:
            features = as_features(encoder.transform(table), encoder, table.index)
        features = _same_features(features, train, tables.has_column_names(data), notes)
        held_out, rows = _assemble(features, column, train.task, notes)
        y = held_out.y if train.classes is None else _same_classes(held_out, train.classes)
    except ValueError as error:
        raise ValueError(f"In the test data: {error}") from error
    return replace(
        train,
        X=held_out.X,
        y=y,
        index=held_out.index,
        notes=tuple(f"Test data: {n}" for n in notes),
        encoding=_encoding(encoder, table, features, rows, rows[:0]),
    )


def _encoding(
    encoder: Any, table: pd.DataFrame, features: pd.DataFrame, rows: Indices, learnt_from: Indices
) -> Encoding | None:
    if encoder is None:
        return None
    return Encoding(encoder, table.copy(), features.to_numpy(np.float64), rows, learnt_from)


def _as_table(data: Dataset) -> tuple[pd.DataFrame, pd.Series | None]:
    features = pd.DataFrame(data.X, index=data.index, columns=data.feature_names)
    column = None if data.y is None else pd.Series(data.y, data.index, name=data.target_name)
    return features, column


def _for_task(data: Dataset, task: str | None) -> Dataset:
    assembled, kept = _assemble(*_as_table(data), task, list(data.notes))
    encoding = data.encoding and replace(data.encoding, rows=data.encoding.rows[kept])
    return replace(assembled, name=data.name, columns=data.columns, encoding=encoding)


def _split(data: Any, target: Any, notes: list[str]) -> tuple[pd.DataFrame, pd.Series | None]:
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


def _features(table: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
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


def _same_features(
    table: pd.DataFrame, train: Dataset, named: bool, notes: list[str]
) -> pd.DataFrame:
    names = train.feature_names
    if named and names != default_feature_names(len(names)):
        table = table.rename(columns=str)
        table = table[[tables.find_column(table, name, notes) for name in names]]
    elif len(table.columns) > len(names):
        table = _features(table, notes)
    if len(table.columns) != len(names):
        raise ValueError(
            f"There are {len(table.columns)} features, but the model is trained on {len(names)}: "
            f"{listing(names)}. Pass the same columns."
        )
    return _numbers_in_every_column(table, notes)


def _numbers_in_every_column(table: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    features = {}
    for name, column in table.items():
        features[name] = read_numbers(column, notes)
        if features[name] is None:
            raise ValueError(f"The model needs numbers in column {quote(name)}, and it has none.")
    return pd.DataFrame(features)


def _same_classes(held_out: Dataset, classes: np.ndarray) -> np.ndarray:
    """The held-out labels in the training data's own spelling and type."""
    labels = pd.Series(held_out.y, held_out.index)
    codes = {folded(label): code for code, label in enumerate(classes)}
    exact = {label: code for code, label in enumerate(classes.tolist())}
    found = labels.map(lambda label: exact.get(label, codes.get(folded(label), -1)))
    if (found < 0).any():
        raise ValueError(
            f"In the target, {first_cell(labels, found < 0)}, which is not among the training "
            f"classes {listing(classes)}. Correct it or remove those rows."
        )
    return classes[found.to_numpy()]


def _assemble(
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
