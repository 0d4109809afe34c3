"""Arrays, lists and tables as one pandas DataFrame, with its header found and its padding gone."""

import os
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse
from sklearn.utils import Bunch

from svm_widgets.datasets.catalogue import default_feature_names
from svm_widgets.datasets.columns import as_text, folded, holds_numbers, is_blank, listing, quote
from svm_widgets.errors import choose

MAX_DENSE_CELLS = 50_000_000
_ROWS_ABOVE_HEADER = 20
_SEPARATORS = (";", "\t", "|")
_SUMMARIES = ("total", "totals", "grand total", "sum", "mean", "average")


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


def dtypes_of(data: Any) -> dict[str, Any] | None:
    """Each column's pandas dtype, if `data` is a table whose labels scikit-learn takes as names."""
    is_named = hasattr(data, "columns") and all(isinstance(name, str) for name in data.columns)
    return as_table(data.head(1)).dtypes.to_dict() if is_named else None


def holds_only_numbers(table: pd.DataFrame) -> bool:
    """True and false count as 1 and 0."""
    return not table.empty and all(dtype.kind in "biuf" for dtype in table.dtypes)


def for_default_steps(table: pd.DataFrame, is_named: bool) -> Any:
    """A copy in a form that scikit-learn takes, which has text for all labels or for none."""
    if not is_named:
        return table.to_numpy(object, copy=True)
    has_text = any(isinstance(label, str) for label in table.columns)
    return table.rename(columns=str) if has_text else table.copy()


def take(data: Any, rows: np.ndarray) -> Any:
    """A copy of these rows, by position, in the same kind of container. None stays None."""
    if isinstance(data, list | tuple):
        return [data[row] for row in rows]
    return None if data is None else getattr(data, "iloc", data)[rows]


def as_table(data: Any) -> pd.DataFrame:
    """`data` as a DataFrame. Unnamed columns are called x₁, x₂ and so on."""
    if isinstance(data, pd.DataFrame):
        return data
    if isinstance(data, Bunch):
        raise ValueError("The data is a scikit-learn Bunch; pass bunch.data and bunch.target.")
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


def as_items(data: Any) -> pd.DataFrame:
    """`as_table`, but a row that is no row of cells, such as an image, stands as its number."""
    if isinstance(data, list | tuple) and not has_column_names(data):
        is_table = np.asarray(data, dtype=object).ndim == 2
    else:
        is_table = getattr(data, "ndim", 2) <= 2
    return as_table(data) if is_table else pd.DataFrame({"x": list(map(str, range(len(data))))})


def as_dense(data: Any) -> Any:
    if scipy.sparse.issparse(data):
        if np.prod(data.shape, dtype=float) > MAX_DENSE_CELLS:
            raise ValueError(
                f"A sparse matrix of shape {data.shape} is too large to draw: the limit is "
                f"{MAX_DENSE_CELLS:,} cells. Pass fewer rows or columns (a vectoriser has "
                "max_features), or use an estimator alone."
            )
        return data.toarray()
    return data


def _as_matrix(data: Any) -> np.ndarray:
    data = as_dense(data)
    if isinstance(data, list | tuple):
        lengths = [np.size(np.asarray(row, dtype=object)) for row in data]
        for row, length in enumerate(lengths):
            if length != lengths[0]:
                raise ValueError(
                    f"Row {row} has {length} values but row 0 has {lengths[0]}. Give every row "
                    "the same features, and pass X and y as two arguments."
                )
    if isinstance(data, np.ma.MaskedArray):
        data = np.ma.filled(data.astype(float), np.nan)
    array = np.asarray(data, dtype=object if isinstance(data, list | tuple) else None)
    if array.ndim not in (1, 2):
        raise ValueError(
            f"The data ({type(data).__name__}) has shape {array.shape}. Pass a table or an array "
            "with one row per point and one column per feature; X.reshape(len(X), -1) flattens one."
        )
    return array[:, None] if array.ndim == 1 else array


def with_header(table: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """The table under its real column names, which a title in the file pushes into the rows."""
    if table.empty:
        raise ValueError(f"The data has shape {table.shape}; pass at least one row and one column.")
    _require_distinct(table.columns)
    if len(table.columns) == 1:
        _refuse_unsplit(table)
    row = _header_row(table)
    if row is None:
        if _lacks_header(table):
            notes.append(
                f"The column names {listing(table.columns)} look like a row of data. If the file "
                "has no header, read it with pandas.read_csv(path, header=None)."
            )
        return table
    if _has_stray_index(table):
        raise ValueError(
            f"The table's header starts with {quote(table.columns[0])}, which looks like a title. "
            f"Skip the lines above the real header: pandas.read_csv(path, skiprows={row + 1})."
        )
    notes.append(f"Took the column names from row {row}, and left out the title above it.")
    cells = enumerate(as_text(table.iloc[row]))
    names = [f"Unnamed: {place}" if pd.isna(name) else name for place, name in cells]
    _require_distinct(pd.Index(names))
    return table.iloc[row + 1 :].set_axis(names, axis="columns")


def _require_distinct(names: pd.Index) -> None:
    if names.has_duplicates:
        twice = names[names.duplicated()][0]
        raise ValueError(f"Two columns are called {quote(twice)}; rename or drop one of them.")


def _lacks_header(table: pd.DataFrame) -> bool:
    """Whether numbers stand over all columns of numbers, and do not count up as years would."""
    names = [name for name, column in table.items() if holds_numbers(column)]
    if not names or not all(isinstance(name, str) for name in names):
        return False
    numbers = pd.to_numeric(pd.Series(names), errors="coerce")
    counts_up = numbers.is_monotonic_increasing and (len(names) > 3 or (numbers % 1 == 0).all())
    return bool(numbers.notna().all() and not counts_up)


def _header_row(table: pd.DataFrame) -> int | None:
    """The first full row, if the present header has holes over it and it can only be names.

    Names start with no number, and do not come again as the values of their columns do.
    """
    is_hole = [
        not name or name.startswith(("unnamed: ", "_duplicated_"))
        for name in map(folded, table.columns)
    ]
    is_one_cell = len(is_hole) == 1 and _has_stray_index(table)
    if not (any(is_hole[1:]) or is_one_cell):
        return None
    top = table.head(_ROWS_ABOVE_HEADER).apply(as_text).replace("", pd.NA)
    row = int(top.notna().sum(axis=1).argmax())
    cells = top.iloc[row]
    fills_hole = is_one_cell or (cells.notna().to_numpy() & is_hole)[1:].any()
    has_number = cells.dropna().str.match(r"\W*\d[\d\W]*(\w{1,3})?$").any()
    is_again = top.iloc[row + 1 :].eq(cells).fillna(False)
    is_value = is_again[~is_again.loc[:, cells.notna()].all(axis=1)].any(axis=None)
    return row if fills_hole and not has_number and not is_value and row + 1 < len(table) else None


def _refuse_unsplit(table: pd.DataFrame) -> None:
    """Catch a file that was read with the wrong separator, and so has one column."""
    header = str(table.columns[0])
    for separator in _SEPARATORS:
        if separator in header and (isinstance(table.iloc[0, 0], str) or _has_stray_index(table)):
            raise ValueError(
                f"The table has the one column {header!r}, so its file was not split into "
                f"columns. Read it with pandas.read_csv(path, sep={separator!r})."
            )


def _has_stray_index(table: pd.DataFrame) -> bool:
    """pandas makes a nameless index of the cells for which a short header has no names."""
    return not isinstance(table.index, pd.RangeIndex) and table.index.names[0] is None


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
    """Which rows are points: not empty, not the header again, and not a closing total."""
    empty = np.ones(len(table), dtype=bool)
    header = np.full(len(table), len(table.columns) > 1)
    for name, column in table.items():  # Few rows are still in question after the first column.
        if empty.any():
            empty[empty] = is_blank(column[empty])
        if header.any():
            cells = None if holds_numbers(column) else as_text(column[header])
            header[header] = cells is not None and cells.isin([str(name).strip()])
    note_rows(notes, table.index[empty], "with nothing in any column")
    note_rows(notes, table.index[header], "repeating the header")
    rows = ~(empty | header)
    if rows.any():
        last = np.flatnonzero(rows)[-1]
        label = folded(table.iloc[last, 0]).rstrip(":")
        if label in _SUMMARIES and (table.iloc[:, 0] == table.iloc[last, 0]).sum() == 1:
            note_rows(notes, table.index[[last]], f"which holds the {label}")
            rows[last] = False
    return rows


def note_rows(notes: list[str], rows: pd.Index, reason: str) -> None:
    if len(rows) == 1:
        notes.append(f"Left out row {quote(rows[0])}, {reason}.")
    elif len(rows):
        notes.append(f"Left out {len(rows)} rows {reason}: {listing(rows)}.")
