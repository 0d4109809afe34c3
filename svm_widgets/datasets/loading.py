"""Whatever the user passes as data, to one checked `Dataset`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from svm_widgets.datasets import tables, targets
from svm_widgets.datasets.assembly import (
    TableRows,
    assemble,
    assemble_numbers,
    read_rows,
    with_task,
    without_gaps,
)
from svm_widgets.datasets.catalogue import DATASETS
from svm_widgets.datasets.columns import FEW_VALUES, as_text, is_id, quote
from svm_widgets.datasets.default_steps import default_step
from svm_widgets.datasets.encoding import encoded
from svm_widgets.datasets.record import TASKS, Dataset
from svm_widgets.datasets.steps import Step, count_needing_table, may_read_table
from svm_widgets.errors import choose


def load(
    data: Any, target: Any = None, task: str | None = None, steps: Sequence[Step] | None = None
) -> Dataset:
    """Check `data` and return it as a `Dataset` that shares no memory with it.

    `data` is a name in `DATASETS`, an array, a list of rows, a pandas or Polars table, or a
    `Dataset`. `target` is a column's name or one value per row. `task` is one of `TASKS`; left
    out, the target decides.

    `steps` is the preprocessing of the user's own model: none for a bare estimator, and None if
    there is no such model. Steps that can read a table get the data as it is. Otherwise the
    default steps make numbers of it: with None as a careful user would, and else only as needed.
    """
    if task is not None:
        choose("task", task, TASKS)
    tables.refuse_path(data)
    if isinstance(data, str):
        data = DATASETS[choose("data set", data, DATASETS)].make()
    if isinstance(data, Dataset):
        if target is not None:
            raise ValueError(f"{data.name!r} comes with its own target; leave the target out.")
        if steps and count_needing_table(steps):
            table, column = _as_rows(data)[2:]
            loaded = load(table, column, task or data.task, steps)
            return replace(loaded, name=data.name, sample=data.sample)
        return data if task in (None, data.task) else _for_task(data, task)

    notes: list[str] = []
    own = steps if steps and (count_needing_table(steps) or may_read_table(steps)) else ()
    rows, task = with_task(read_rows(data, target, notes, bool(own)), task, notes)
    if own and (count_needing_table(own) or not _is_plain_floats(rows)):
        return _through_own_steps(rows, task, own, notes)
    is_named = tables.has_column_names(data)
    is_prepared = is_named and steps is None
    is_numeric = tables.holds_only_numbers(rows.table)
    if is_named and not is_prepared:
        notes += _notes_on_ids(rows.table)
    elif is_prepared and task == "classification" and len(rows.table) > FEW_VALUES:
        notes += _notes_on_leaks(rows)
    if is_numeric and not is_prepared and not (is_named and rows.table.isna().any(axis=None)):
        return assemble_numbers(rows, task, notes)

    step, treatments = default_step(rows.table, is_named, is_prepared)
    table = tables.for_default_steps(rows.table, is_named)
    dataset = encoded(assemble(rows, task, notes), table, [step], is_own=False)
    return replace(dataset, treatments=tuple(treatments), is_prepared=is_prepared)


def with_target(unlabelled: Dataset, data: Any, target: Any) -> Dataset:
    """What was loaded from `data` for a one-class model, with the target that it left out."""
    notes: list[str] = []
    rows, task = with_task(read_rows(data, target, notes, for_pipeline=True), None, notes)
    if len(rows.table) != len(unlabelled.X):
        raise ValueError("The target does not cover the same rows.")
    return unlabelled.with_target_of(assemble(rows, task, notes))


def _is_plain_floats(rows: TableRows) -> bool:
    """Whether any point between the rows could be handed over in the form that they have."""
    table = rows.table
    if tables.has_column_names(rows.data):
        is_faithful = isinstance(rows.data, pd.DataFrame) and tables.dtypes_of(table) is not None
        is_faithful = is_faithful and all(dtype == np.float64 for dtype in table.dtypes)
    else:
        is_faithful = tables.holds_only_numbers(table) and np.ndim(rows.data) == 2
    return is_faithful and bool(np.isfinite(table.to_numpy(float)).all())


def _through_own_steps(
    rows: TableRows, task: str, steps: Sequence[Step], notes: list[str]
) -> Dataset:
    dataset = encoded(assemble(rows, task, notes), rows.as_given(), steps, is_own=True)
    if np.isfinite(dataset.X).all():
        return dataset
    features = pd.DataFrame(dataset.X, rows.table.index, dataset.feature_names)
    return _through_own_steps(without_gaps(rows, features, notes), task, steps, notes)


def _notes_on_ids(table: pd.DataFrame) -> list[str]:
    return [
        f"Column {quote(name)} looks like an id, and your model trains on it. Drop it, or leave "
        "out model= to have the table prepared."
        for name, column in table.select_dtypes("number").items()
        if is_id(column)
    ]


def _notes_on_leaks(rows: TableRows) -> list[str]:
    classes = pd.factorize(rows.target)[0]

    def is_alike(cells: pd.Series) -> bool:
        return np.array_equal(as_text(cells).factorize()[0], classes[: len(cells)])

    return [
        f"Column {quote(name)} gives away every row's class. If it is only the target under "
        "other names, drop it."
        for name, column in rows.table.items()
        # A few rows rule out most columns.
        if classes.any() and is_alike(column.head(100)) and is_alike(column)
    ]


def _as_rows(data: Dataset) -> TableRows:
    table = pd.DataFrame(data.X, index=data.index, columns=data.feature_names)
    column = None if data.y is None else pd.Series(data.y, data.index, name=data.target_name)
    return TableRows(table, np.arange(len(table)), table, column)


def _for_task(data: Dataset, task: str | None) -> Dataset:
    notes = targets.lasting(data.notes)
    rows, task = with_task(_as_rows(data), task, notes)
    kept, encoding = rows.positions, data.encoding
    encoding = encoding and replace(encoding, rows=encoding.rows[kept])
    read = assemble(rows, task, notes)
    return replace(data.with_target_of(read), X=data.X[kept], index=read.index, encoding=encoding)
