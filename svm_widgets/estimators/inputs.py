"""Turns what users pass as X, y and weights into checked float64 arrays."""

import math
import os
from typing import Any

import numpy as np
import scipy.sparse as sp
from sklearn.utils.validation import check_array, column_or_1d, validate_data

from svm_widgets.arrays import Floats, Points

# Squared distances between larger values would overflow.
LARGEST_VALUE = 1e150


def check_points(model: Any, X: Any, fitting: bool) -> Points:
    """X as a C-ordered float64 array or a canonical CSR matrix. The caller's copy never changes."""
    is_plain = type(X) is np.ndarray and X.ndim == 2 and X.size > 0 and X.dtype.kind in "fiub"
    if (
        is_plain
        and not hasattr(model, "feature_names_in_")
        and (fitting or X.shape[1] == model.n_features_in_)
    ):
        # scikit-learn's checks would find nothing, and take longer than a small fit.
        X = np.ascontiguousarray(X, np.float64)
        if fitting:
            model.n_features_in_ = X.shape[1]
    elif isinstance(X, str | os.PathLike):
        raise ValueError(
            f"X is {X!r}, but must be a table; read it first, as with pandas.read_csv."
        )
    elif callable(model.kernel) and isinstance(X, list | tuple) and X and isinstance(X[0], str):
        return np.array(X, dtype=object)  # A kernel function may compare texts.
    else:
        sparse = False if model.kernel == "precomputed" else "csr"
        options = {"dtype": np.float64, "order": "C", "ensure_all_finite": False}
        try:
            X = validate_data(model, X, reset=fitting, accept_sparse=sparse, **options)
        except ValueError as error:
            if "could not convert string" not in str(error):
                raise
            raise ValueError(_describe_text(X)) from None
        if sp.issparse(X) and not X.has_canonical_format:
            X = X.copy()
            X.sum_duplicates()
    values = X if isinstance(X, np.ndarray) else X.data
    if values.size and not (values.min() > -LARGEST_VALUE and values.max() < LARGEST_VALUE):
        raise ValueError(_describe_bad_cell(X, getattr(model, "feature_names_in_", None)))
    return X


def _describe_text(X: Any) -> str:
    import pandas as pd

    table = pd.DataFrame(np.asarray(X, dtype=object), columns=getattr(X, "columns", None))
    is_text = table.notna() & table.apply(pd.to_numeric, errors="coerce").isna()
    row, column = np.argwhere(is_text.to_numpy())[0]
    return (
        f"X has the text {table.iat[row, column]!r} in row {row}, column "
        f"{table.columns[column]!r}, but must be numbers. If that row is a title or header, read "
        "the table again without it; otherwise drop the column, or encode it as OneHotEncoder does."
    )


def _describe_bad_cell(X: Points, names: Any) -> str:
    cells = sp.coo_array(X)
    first = int(np.argmax(~(np.abs(cells.data) < LARGEST_VALUE)))
    row, column, value = int(cells.row[first]), int(cells.col[first]), cells.data[first]
    where = f"row {row}, column {column if names is None else names[column]!r}"
    if math.isnan(value):
        return f"X contains NaN in {where}; drop such rows, or fill them as SimpleImputer does."
    what = "infinity" if math.isinf(value) else f"{value:g}, too large to square,"
    return f"X contains {what} in {where}; drop such rows, or rescale the column."


def check_column(model: Any, y: Any, n: int) -> np.ndarray:
    if y is None:
        raise ValueError(
            f"{type(model).__name__} requires y to be passed, but the target y is None; "
            "for data without a target, use OneClassSVM or SVDD."
        )
    if not (type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind != "c"):
        y = column_or_1d(y, warn=True)
    if len(y) != n:
        raise ValueError(f"X has {n} rows but y has {len(y)}; pass one target for each row.")
    if y.dtype.kind == "f":
        _require_finite(y, "y")
    return y


def as_numbers(y: np.ndarray) -> Floats:
    try:
        numbers = np.array(y, np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"Regression needs numbers in y ({error}); for class labels, use SVC."
        ) from None
    if y.dtype.kind != "f":
        _require_finite(numbers, "y")
    return numbers


def _require_finite(values: np.ndarray, name: str) -> None:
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
