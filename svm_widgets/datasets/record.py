"""The checked data that everything else works on."""

from dataclasses import dataclass
from typing import Any

import numpy as np

TASKS = ("classification", "regression", "novelty")


@dataclass(frozen=True, eq=False)
class Encoding:
    """How a transformer made a data set's features of a table that has text or gaps."""

    encoder: Any
    table: Any
    features: np.ndarray
    """What `encoder` made of each row of `table`."""
    rows: np.ndarray
    """Each point's row of `table`, or -1 for a point that was added."""
    learnt_from: np.ndarray
    """The rows of `table` that `encoder` was fitted on."""


@dataclass(frozen=True, eq=False)
class Dataset:
    """Finite features, their target, and the names that a view needs to label them.

    `X` is float64 with one row per point. `y` holds the user's own labels (classification),
    float64 values (regression) or None (novelty). `classes` holds the sorted labels; of two, the
    second is the positive class. `index` gives each row's label in the user's table. `notes` has
    a sentence for everything that was left out, retyped or decided on the way here. `columns`
    has the features' exact labels if they came in a table, for scikit-learn to know them by.
    """

    X: np.ndarray
    y: np.ndarray | None
    task: str
    classes: np.ndarray | None
    feature_names: tuple[str, ...]
    target_name: str | None
    index: np.ndarray
    notes: tuple[str, ...] = ()
    name: str = "your data"
    columns: tuple[str, ...] | None = None
    encoding: Encoding | None = None

    @property
    def encoder(self) -> Any:
        """The fitted transformer that made `X` from the user's columns, if one did."""
        return None if self.encoding is None else self.encoding.encoder
