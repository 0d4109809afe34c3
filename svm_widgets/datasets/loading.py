"""Whatever the user passes as data, to one checked `Dataset`."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from svm_widgets.datasets import tables
from svm_widgets.datasets.assembly import (
    assemble,
    encoding_of,
    numbers_in_every_column,
    numeric_columns,
    split_off_target,
)
from svm_widgets.datasets.catalogue import DATASETS
from svm_widgets.datasets.encoding import as_features
from svm_widgets.datasets.record import TASKS, Dataset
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
    table, column = split_off_target(data, target, notes)
    if encoder is None:
        features = numeric_columns(table, notes)
    else:
        encoder = clone(encoder)
        data = encoder.fit_transform(table, column)
        features = numbers_in_every_column(as_features(data, encoder, table.index), notes)
    dataset, rows = assemble(features, column, task, notes)
    is_named = tables.has_column_names(data) and all(isinstance(name, str) for name in features)
    return replace(
        dataset,
        columns=tuple(map(str, features)) if is_named else None,
        encoding=encoding_of(encoder, table, features, rows, np.arange(len(table))),
    )


def _as_table(data: Dataset) -> tuple[pd.DataFrame, pd.Series | None]:
    features = pd.DataFrame(data.X, index=data.index, columns=data.feature_names)
    column = None if data.y is None else pd.Series(data.y, data.index, name=data.target_name)
    return features, column


def _for_task(data: Dataset, task: str | None) -> Dataset:
    assembled, kept = assemble(*_as_table(data), task, list(data.notes))
    encoding = data.encoding and replace(data.encoding, rows=data.encoding.rows[kept])
    return replace(assembled, name=data.name, columns=data.columns, encoding=encoding)
