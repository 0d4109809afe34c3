"""Turns what users pass as X, y and weights into checked float64 arrays."""

import math
import os
from collections.abc import Callable
from datetime import date, time, timedelta
from numbers import Real
from typing import Any

import numpy as np
import scipy.sparse as sp
from sklearn.utils.validation import check_array, column_or_1d, validate_data

from svm_widgets.arrays import Floats, Points
from svm_widgets.kernels.custom import LARGEST_VALUE, as_given, as_points

VALUES_AT_ONCE = 2**20
_FILL_GAPS = "drop such rows, or fill them as SimpleImputer does"


def check_points(model: Any, X: Any, fitting: bool) -> Points:
    """X as a C-ordered float64 array or a canonical CSR matrix. The caller's copy never changes.

    For a kernel function X stays as it is, since only that function knows what a point is.
    """
    if isinstance(X, str | os.PathLike):
        raise ValueError(
            f"X is {X!r}, but must be a table. Read a file first, as with pandas.read_csv; "
            "for a named data set, use X, y = sw.dataset(name)."
        )
    if callable(model.kernel):
        return _check_any_points(model, X, fitting)
    is_plain = type(X) is np.ndarray and X.ndim == 2 and X.size > 0 and X.dtype.kind in "fiub"
    if (
        is_plain
        and not hasattr(model, "feature_names_in_")
        and (fitting or X.shape[1] == getattr(model, "n_features_in_", None))
    ):
        # scikit-learn's checks would find nothing, and take longer than a small fit.
        X = np.ascontiguousarray(X, np.float64)
        if fitting:
            model.n_features_in_ = X.shape[1]
    else:
        if np.ma.is_masked(X):
            X = np.ma.filled(X.astype(float), np.nan)
        if model.kernel == "precomputed" and sp.issparse(X):
            raise TypeError("Sparse precomputed kernels are not supported; pass X.toarray().")
        options = {"dtype": np.float64, "order": "C", "ensure_all_finite": False}
        try:
            X = validate_data(model, X, reset=fitting, accept_sparse="csr", **options)
        except (TypeError, ValueError) as error:
            if reason := _describe_non_number(X, error):
                raise ValueError(reason) from None
            raise
        if sp.issparse(X) and not X.has_canonical_format:
            X = X.copy()
            X.sum_duplicates()
    if not (fitting and model.kernel == "precomputed"):  # Its test of symmetry reads all of it.
        require_finite(model, X)
    return X


def require_finite(model: Any, X: Points) -> None:
    values = X.ravel() if isinstance(X, np.ndarray) else X.data
    # One pass settles it for nearly all data.
    if not np.einsum("i,i", values, values) < LARGEST_VALUE**2 and not (
        values.min() > -LARGEST_VALUE and values.max() < LARGEST_VALUE
    ):
        raise ValueError(_describe_bad_cell(X, getattr(model, "feature_names_in_", None)))


def _check_any_points(model: Any, X: Any, fitting: bool) -> Points:
    points = as_points(X)
    if not points.shape or not points.shape[0]:
        raise ValueError("X has no rows; pass a list, array or table with one item for each point.")
    if len(points.shape) == 2:
        validate_data(model, as_given(points), reset=fitting, skip_check_array=True)
    elif fitting:
        for name in ("n_features_in_", "feature_names_in_"):
            vars(model).pop(name, None)
    return points


def by_batches(
    model: Any, X: Any, answer: Callable[[Points], np.ndarray], n_outputs: int
) -> np.ndarray:
    """answer(check_points(X)), for so few rows at a time that little memory is needed."""
    can_be_cut = type(X) is np.ndarray or hasattr(X, "iloc") or getattr(X, "format", "") == "csr"
    if not (can_be_cut and X.ndim == 2):
        X = check_points(model, X, fitting=False)
        rows, check = X, lambda points: points
    else:
        rows, check = getattr(X, "iloc", X), lambda part: check_points(model, part, fitting=False)
    n = X.shape[0]
    width = X.nnz // max(n, 1) if sp.issparse(X) else math.prod(X.shape[1:])
    size = max(1, VALUES_AT_ONCE // (1 + width + n_outputs))
    if n <= size:
        return answer(check(X))
    for start in range(0, n, size):
        try:
            points = check(rows[start : start + size])
        except ValueError:
            check(X)  # The same error, with the caller's row number.
            raise
        part = answer(points)
        if start == 0:
            out = np.empty((n, *part.shape[1:]), part.dtype)
        out[start : start + size] = part
    return out


def _describe_non_number(X: Any, error: Exception) -> str | None:
    """Which cell of X is text, a date or missing, if that is what `error` is about."""
    import pandas as pd

    is_about_types = isinstance(X, pd.DataFrame) and isinstance(error, TypeError)
    if not (is_about_types or "could not convert string" in str(error)):
        return None
    table = pd.DataFrame(np.asarray(X, dtype=object), columns=getattr(X, "columns", None))
    is_odd = table.map(lambda cell: not isinstance(cell, Real)).to_numpy()
    for row, column in np.argwhere(is_odd):
        cell = table.iat[row, column]
        where = f"row {row}, column {table.columns[column]!r}"
        if cell is pd.NA or (isinstance(cell, str) and not cell.strip()):
            return f"X has no value in {where}; {_FILL_GAPS}."
        if isinstance(cell, date | time | timedelta | pd.Period):
            return f"X has a date or time in {where}; convert the column to numbers, such as days."
        if isinstance(cell, str) and not _reads_as_number(cell):
            return (
                f"X has the text {str(cell)!r} in {where}, but must be numbers. If that row is a "
                "title or header, read the table again without it; otherwise drop the column, or "
                "encode it as OneHotEncoder does."
            )
    return None


def _reads_as_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True


def _describe_bad_cell(X: Points, names: Any) -> str:
    cells = sp.coo_array(X)
    first = int(np.argmax(~(np.abs(cells.data) < LARGEST_VALUE)))
    row, column, value = int(cells.row[first]), int(cells.col[first]), cells.data[first]
    where = f"row {row}, column {column if names is None else names[column]!r}"
    if math.isnan(value):
        return f"X contains NaN in {where}; {_FILL_GAPS}."
    what = "infinity" if math.isinf(value) else f"{value:g}, too large to square,"
    return f"X contains {what} in {where}; drop such rows, or rescale the column."


def check_column(model: Any, y: Any, n: int) -> np.ndarray:
    if y is None:
        raise ValueError(
            f"{type(model).__name__} requires y to be passed, but the target y is None; "
            "for data without a target, use OneClassSVM or SVDD."
        )
    if isinstance(y, str):
        raise ValueError(
            f"y is {y!r}, but must be the targets themselves; for a table, pass "
            f"X=table.drop(columns={y!r}) and y=table[{y!r}]."
        )
    if isinstance(y, list | tuple):  # NumPy would turn a NaN among texts into the label "nan".
        _require_finite_column(
            np.array([each if isinstance(each, float) else 0 for each in y]), "y"
        )
    if not (type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind != "c"):
        y = column_or_1d(y, warn=True)
    if len(y) != n:
        raise ValueError(f"X has {n} rows but y has {len(y)}; pass one target for each row.")
    if y.dtype.kind == "f":
        _require_finite_column(y, "y")
    elif y.dtype.kind in "mM" and np.isnat(y).any():
        raise ValueError(f"y contains NaT in row {np.isnat(y).argmax()}; drop such rows.")
    return y


def as_numbers(y: np.ndarray) -> Floats:
    try:
        numbers = np.array(y.astype(object) if y.dtype.kind == "U" else y, np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"Regression needs numbers in y ({error}); for class labels, use SVC."
        ) from None
    if y.dtype.kind != "f":
        _require_finite_column(numbers, "y")
    return numbers


def _require_finite_column(values: np.ndarray, name: str) -> None:
    is_bad = ~(np.abs(values, dtype=np.float64) < LARGEST_VALUE)
    if is_bad.any():
        row = int(is_bad.argmax())
        what = "NaN" if np.isnan(values[row]) else "infinity or a value too large to square"
        raise ValueError(f"{name} contains {what} in row {row}; drop such rows.")


def check_weights(sample_weight: Any, n: int) -> Floats | None:
    if sample_weight is None:
        return None
    if np.isscalar(sample_weight):
        sample_weight = np.full(n, sample_weight)
    weight = check_array(
        sample_weight, ensure_2d=False, dtype=np.float64, input_name="sample_weight"
    )
    if weight.shape != (n,):
        raise ValueError(
            f"sample_weight has shape {weight.shape} but X has {n} rows; pass one weight per row."
        )
    if weight.min() < 0:
        raise ValueError(
            f"sample_weight is {weight.min():g} in row {weight.argmin()}; negative weights have "
            "no meaning here, so use 0 to leave a row out."
        )
    if weight.max() == 0:
        raise ValueError("Every sample_weight is zero; at least one weight must be above zero.")
    return weight
