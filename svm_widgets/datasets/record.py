"""The checked data that everything else works on."""

from dataclasses import dataclass
from typing import Any

import numpy as np

TASKS = ("classification", "regression", "novelty")


@dataclass(frozen=True, eq=False)
class Dataset:
    """Finite features, their target, and the names that a view needs to label them.

    `X` is float64 with one row per point. `y` holds the user's own labels (classification),
    float64 values (regression) or None (novelty). `classes` holds the sorted labels; of two, the
    second is the positive class. `index` gives each row's label in the user's table. `notes` has
    a sentence for everything that was left out, retyped or decided on the way here. `encoder`
    is the fitted transformer that made `X` from the user's columns, if one did.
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
    encoder: Any = None
