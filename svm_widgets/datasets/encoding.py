"""Features that a Pipeline's first steps make of a table, and making them anew from other rows."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from svm_widgets.arrays import Indices
from svm_widgets.datasets import tables
from svm_widgets.datasets.record import Dataset
from svm_widgets.errors import Unsolvable


def as_features(output: Any, encoder: Any, index: pd.Index) -> pd.DataFrame:
    """What `encoder` has made of the rows `index`, under its own names for the columns."""
    features = tables.as_table(output).set_axis(index)
    # Custom transformers need not name their output.
    with suppress(AttributeError):
        features = features.set_axis(encoder.get_feature_names_out(), axis="columns")
    return features


def is_as_in_table(data: Dataset) -> np.ndarray:
    """Which points of encoded data have been neither added nor moved."""
    assert data.encoding is not None
    rows = data.encoding.rows
    return (rows >= 0) & (data.encoding.features[rows] == data.X).all(axis=1)


def fitted_on(data: Dataset, points: Indices) -> Dataset:
    """`data` as its encoder makes it when it learns from the table's rows for `points` alone.

    It is `data` itself if that is so already. Raises `Unsolvable` if the encoder fails.
    """
    if (encoding := data.encoding) is None:
        return data
    points = points[encoding.rows[points] >= 0]
    rows = encoding.rows[points]
    if not len(rows) or np.array_equal(rows, encoding.learnt_from):
        return data
    encoder, y = clone(encoding.encoder), None if data.y is None else data.y[points]
    try:
        # Not fit and then transform: a target encoder keeps each row's own target from it here.
        learnt = tables.as_table(encoder.fit_transform(encoding.table.iloc[rows], y))
    except Exception as failure:  # The user's own transformers can fail in any way.
        raise _refusal(failure) from failure
    return _encoded(data, encoder, rows, learnt)


def encoded_like(test: Dataset, train: Dataset) -> Dataset:
    """`test` as the encoder of `train` makes it."""
    if test.encoding is None or test.encoder is train.encoder:
        return test
    return _encoded(test, train.encoder, np.empty(0, int), None)


def _encoded(data: Dataset, encoder: Any, rows: Indices, learnt: pd.DataFrame | None) -> Dataset:
    """`learnt` has the features of the table's `rows`. Edited points keep their numbers."""
    assert data.encoding is not None
    table, origins = data.encoding.table, data.encoding.rows
    in_use = origins[origins >= 0]
    try:
        made = as_features(encoder.transform(table.iloc[in_use]), encoder, table.index[in_use])
        features = np.full((len(table), made.shape[1]), np.nan)
        features[in_use] = made
    except Exception as failure:
        raise _refusal(failure) from failure
    if learnt is not None:
        features[rows] = learnt
    names = tables.feature_names(made)
    X, is_edited = features[origins], ~is_as_in_table(data)
    if names == data.feature_names:
        X[is_edited] = data.X[is_edited]
    else:
        edited = pd.DataFrame(data.X[is_edited], columns=data.feature_names)
        X[is_edited] = edited.reindex(columns=names, fill_value=0.0)
    if not np.isfinite(X).all():
        raise _refusal(ValueError("their output has a gap or an infinity"))
    encoding = replace(data.encoding, encoder=encoder, features=features, learnt_from=rows)
    return replace(
        data, X=X, feature_names=names, columns=data.columns and names, encoding=encoding
    )


def _refusal(failure: Exception) -> Unsolvable:
    return Unsolvable(
        f"Fitted on the training rows alone, the Pipeline's first steps fail: {failure}. Give an "
        "encoder handle_unknown='ignore' or its categories, or hold out other rows."
    )
