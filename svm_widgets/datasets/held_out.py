"""Test data, with the training data's features and in the spelling of its classes."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from svm_widgets.datasets import tables
from svm_widgets.datasets.assembly import (
    assemble,
    encoding_of,
    numbers_in_every_column,
    numeric_columns,
    split_off_target,
)
from svm_widgets.datasets.catalogue import default_feature_names
from svm_widgets.datasets.columns import (
    first_cell,
    folded,
    listing,
)
from svm_widgets.datasets.encoding import as_features
from svm_widgets.datasets.record import Dataset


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
        table, column = split_off_target(data, target, notes)
        encoder, features = train.encoder, table
        if encoder is not None:
            features = as_features(encoder.transform(table), encoder, table.index)
        features = _same_features(features, train, tables.has_column_names(data), notes)
        held_out, rows = assemble(features, column, train.task, notes)
        y = held_out.y if train.classes is None else _same_classes(held_out, train.classes)
    except ValueError as error:
        raise ValueError(f"In the test data: {error}") from error
    return replace(
        train,
        X=held_out.X,
        y=y,
        index=held_out.index,
        notes=tuple(f"Test data: {n}" for n in notes),
        encoding=encoding_of(encoder, table, features, rows, rows[:0]),
    )


def _same_features(
    table: pd.DataFrame, train: Dataset, named: bool, notes: list[str]
) -> pd.DataFrame:
    names = train.feature_names
    if named and names != default_feature_names(len(names)):
        table = table.rename(columns=str)
        table = table[[tables.find_column(table, name, notes) for name in names]]
    elif len(table.columns) > len(names):
        table = numeric_columns(table, notes)
    if len(table.columns) != len(names):
        raise ValueError(
            f"There are {len(table.columns)} features, but the model is trained on {len(names)}: "
            f"{listing(names)}. Pass the same columns."
        )
    return numbers_in_every_column(table, notes)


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
