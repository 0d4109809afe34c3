"""Arrays, lists and tables as one pandas DataFrame, with its header found and its padding gone."""

import os
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse

from svm_widgets.datasets.catalogue import default_feature_names
from svm_widgets.datasets.columns import as_text, folded, holds_numbers, is_blank, listing, quote
from svm_widgets.errors import choose

MAX_DENSE_CELLS = 50_000_000
_ROWS_ABOVE_HEADER = 20
_SEPARATORS = (";", "\t", "|", ",")


def refuse_path(data: object) -> None:
    """Say how to read a file, if `data` is a path to one."""
    if isinstance(data, os.PathLike) or (isinstance(data, str) and set(data) & set("./\\")):
        raise ValueError(
            f"{os.fspath(data)!r} looks like a file, and svm-widgets reads none. Read it first, "
            f"and pass the table: df = pandas.read_csv({os.fspath(data)!r})"
        )


def has_column_names(data: Any) -> bool:
    """True of pandas and Polars tables, of dicts of columns and of lists of records."""
    records = isinstance(data, list | tuple) and bool(data) and isinstance(data[0], Mapping)
    structured = isinstance(data, np.ndarray) and data.dtype.names is not None
    return hasattr(data, "columns") or isinstance(data, Mapping) or records or structured


def as_table(data: Any) -> pd.DataFrame:
    """`data` as a DataFrame. Unnamed columns are called x₁, x₂ and so on."""
    if isinstance(data, pd.DataFrame):
        return data
    if hasattr(data, "collect_schema") and hasattr(data, "collect"):
        raise ValueError("The table is a lazy query with no rows yet; pass table.collect().")
    if hasattr(data, "columns"):  # Polars' own to_pandas would need pyarrow.
        return pd.DataFrame({name: data[name].to_list() for name in data.columns})
    if has_column_names(data):
        return pd.DataFrame(data)
    if isinstance(data, pd.Series):
        return data.to_frame("x" if data.name is None else data.name)
    array = _as_matrix(data)
    return pd.DataFrame(array, columns=default_feature_names(array.shape[1])).infer_objects()


def _as_matrix(data: Any) -> np.ndarray:
    if scipy.sparse.issparse(data):
        if np.prod(data.shape, dtype=float) > MAX_DENSE_CELLS:
            raise ValueError(
                f"A sparse matrix of shape {data.shape} is too large to draw: the limit is "
                f"{MAX_DENSE_CELLS:,} cells. Pass fewer rows or columns, or use an estimator alone."
            )
        data = data.toarray()
    if isinstance(data, list | tuple):
        lengths = [np.size(np.asarray(row, dtype=object)) for row in data]
        for row, length in enumerate(lengths):
            if length != lengths[0]:
                raise ValueError(
                    f"Row {row} has {length} values but row 0 has {lengths[0]}. Give every row "
                    "the same features, and pass X and y as two arguments."
                )
    if isinstance(data, np.ma.MaskedArray):
        data = data.astype(float).filled(np.nan)
    array = np.asarray(data, dtype=object if isinstance(data, list | tuple) else None)
    if array.ndim not in (1, 2):
        raise ValueError(
            f"The data is a {type(data).__name__} of shape {array.shape}. Pass a table or an array "
            "with one row per point and one column per feature; X.reshape(len(X), -1) flattens one."
        )
    return array[:, None] if array.ndim == 1 else array


def with_header(table: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """The table under its real column names, which a title in the file pushes down into the rows."""
    if table.empty:
        raise ValueError(f"The data has shape {table.shape}; pass at least one row and one column.")
    _refuse_unsplit(table)
    unnamed = [not folded(name) or folded(name).startswith(("unnamed: ", "_duplicated_"))
               for name in table.columns]  # fmt: skip
    if len(unnamed) > 1 and all(unnamed[1:]) and not any(map(holds_numbers, _filled(table))):
        table = _promote_header(table, notes)
    if table.columns.has_duplicates:
        twice = table.columns[table.columns.duplicated()][0]
        raise ValueError(f"Two columns are called {quote(twice)}; rename or drop one of them.")
    return table


def _filled(table: pd.DataFrame) -> list[pd.Series]:
    return [column for _, column in table.items() if not is_blank(column).all()]


def _promote_header(table: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    top = table.head(_ROWS_ABOVE_HEADER)
    filled = sum(~is_blank(column).to_numpy() for _, column in top.items())
    row = int(np.argmax(filled))
    names = as_text(table.iloc[row])
    if pd.to_numeric(names, errors="coerce").notna().any():
        return table
    notes.append(
        f"Took the column names from row {quote(table.index[row])}, and left out the title above."
    )
    names = [f"Unnamed: {place}" if pd.isna(name) else name for place, name in enumerate(names)]
    return table.iloc[row + 1 :].set_axis(names, axis="columns")


def _refuse_unsplit(table: pd.DataFrame) -> None:
    """Catch a file that was read with the wrong separator, or with a title as its header."""
    header = str(table.columns[0])
    if len(table.columns) > 1 or (holds_numbers(table.iloc[:, 0]) and table.index.nlevels == 1):
        if not any(separator in header for separator in _SEPARATORS[:2]):
            return
    for separator in _SEPARATORS:
        if separator in header and len(table.columns) == 1:
            raise ValueError(
                f"The table has the one column {header!r}, so its file was not split into "
                f"columns. Read it with pandas.read_csv(path, sep={separator!r})."
            )
    # With a one-cell title for a header, pandas makes an index of all columns but the last.
    if len(table.columns) == 1 and not isinstance(table.index, pd.RangeIndex):
        first_row = [*np.atleast_1d(table.index[0]), table.iloc[0, 0]]
        if table.index.names[0] is None and all(isinstance(cell, str) for cell in first_row):
            raise ValueError(
                f"The table has the one column {header!r}, which looks like a title above the "
                "header. Skip the lines above the header: pandas.read_csv(path, skiprows=1)."
            )


def find_column(table: pd.DataFrame, name: Hashable, notes: list[str]) -> Hashable:
    """The label of the column called `name`, forgiving letter case and stray spaces."""
    if name in table.columns:
        return name
    matches = [label for label in table.columns if folded(label) == folded(name)]
    if len(matches) > 1:
        raise ValueError(f"{quote(name)} could be any of {listing(matches)}; give the exact name.")
    if not matches:
        choose("column", name, table.columns)
    notes.append(f"Took column {quote(matches[0])} for {quote(name)}.")
    return matches[0]


def rows_with_data(table: pd.DataFrame, notes: list[str]) -> np.ndarray:
    """Which rows are neither empty nor a repeat of the header, as in files pasted together."""
    empty = np.ones(len(table), dtype=bool)
    header = np.full(len(table), len(table.columns) > 1)
    for name, column in table.items():
        empty &= is_blank(column).to_numpy()
        if header.any():
            header &= as_text(column).eq(str(name).strip()).to_numpy(dtype=bool, na_value=False)
    note_rows(notes, table.index[empty], "with nothing in any column")
    note_rows(notes, table.index[header], "repeating the header")
    return ~(empty | header)


def note_rows(notes: list[str], rows: pd.Index, reason: str) -> None:
    if len(rows) == 1:
        notes.append(f"Left out row {quote(rows[0])}, {reason}.")
    elif len(rows):
        notes.append(f"Left out {len(rows)} rows {reason}: {listing(rows)}.")
