"""Test data, with the training data's features and in the spelling of its classes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from svm_widgets.datasets import tables
from svm_widgets.datasets.assembly import (
    TableRows,
    assemble,
    assemble_numbers,
    read_rows,
    with_task,
)
from svm_widgets.datasets.catalogue import default_feature_names
from svm_widgets.datasets.columns import Spelling, first_cell, label_key, listing, spelling_of
from svm_widgets.datasets.encoding import encoded_like
from svm_widgets.datasets.record import Dataset


def load_test(test: Any, train: Dataset) -> Dataset:
    """Load held-out data, `(X, y)` or a table with the target in it, as `train` was loaded.

    Named columns are matched by name, in any order, and unnamed ones by position.
    """
    is_pair = isinstance(test, tuple) and len(test) == 2
    data, target = test if is_pair else (test, train.target_name)
    tables.refuse_path(data)
    if not (is_pair or train.y is None or tables.has_column_names(test)):
        raise ValueError("The test data has no target; pass test=(X_test, y_test).")
    notes: list[str] = []
    try:
        is_own = train.encoding is not None and train.encoding.is_own
        rows, task = with_task(read_rows(data, target, notes, is_own), train.task, notes)
        if train.encoding is None:
            table = _same_columns(rows, train.feature_names, train.feature_names, notes)
            held_out = assemble_numbers(rows._replace(table=table.apply(_numbers)), task, notes)
        else:
            table = rows.as_given() if is_own else _like_training_table(rows, train, notes)
            held_out = encoded_like(assemble(rows, task, notes), train, table)
        y = held_out.y if train.classes is None else _same_classes(held_out, train.classes)
    except ValueError as error:
        raise ValueError(f"In the test data: {error}") from error
    return replace(
        train,
        X=held_out.X,
        y=y,
        index=held_out.index,
        notes=tuple(f"Test data: {note}" for note in notes),
        encoding=held_out.encoding,
    )


def _same_columns(
    rows: TableRows, labels: Sequence[Any], used: Sequence[Any], notes: list[str]
) -> Any:
    """The columns that stand for those `used` of the training table's `labels`."""
    table = rows.table
    if tables.has_column_names(rows.data) and tuple(labels) != default_feature_names(len(labels)):
        table = table.rename(columns=str)
        found = [tables.find_column(table, str(label), notes) for label in used]
        return table[found].set_axis(list(used), axis="columns")
    if len(table.columns) not in (len(labels), len(used)):
        raise ValueError(
            f"There are {len(table.columns)} features, but the model is trained on {len(used)}: "
            f"{listing(used)}. Pass the same columns."
        )
    given = labels if len(table.columns) == len(labels) else used
    return table.set_axis(list(given), axis="columns")[list(used)]


def _like_training_table(rows: TableRows, train: Dataset, notes: list[str]) -> Any:
    """The rows as the default steps take them: the training table's columns, in its order."""
    assert train.encoding is not None
    labels = [each.column for each in train.treatments]
    used = [each.column for each in train.treatments if each.role != "left out"]
    table = _same_columns(rows, labels, used, notes).reindex(columns=labels)
    known = train.encoding.table
    if is_named := isinstance(known, pd.DataFrame):
        for each, dtype in zip(train.treatments, known.dtypes, strict=True):
            if each.role == "numbers" and dtype.kind in "iuf":
                table[each.column] = _numbers(table[each.column])
    return tables.for_default_steps(table, is_named)


def _numbers(column: pd.Series) -> pd.Series:
    return (spelling_of(column) or Spelling()).numbers(column)


def _same_classes(held_out: Dataset, classes: np.ndarray) -> np.ndarray:
    """The held-out labels in the training data's own spelling and type."""
    labels = pd.Series(held_out.y, held_out.index)
    codes = {label_key(str(label)): code for code, label in enumerate(classes)}
    exact = {label: code for code, label in enumerate(classes.tolist())}
    found = labels.map(lambda label: exact.get(label, codes.get(label_key(str(label)), -1)))
    if (found < 0).any():
        raise ValueError(
            f"In the target, {first_cell(labels, found < 0)}, which is not among the training "
            f"classes {listing(classes)}. Correct it or remove those rows."
        )
    return classes[found.to_numpy()]
