"""The checked data that everything else works on."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from svm_widgets.datasets.default_steps import Treatment
    from svm_widgets.datasets.units import Unit
    from svm_widgets.estimators.adopt import Step

TASKS = ("classification", "regression", "novelty")


class SampleOptions(NamedTuple):
    """How a named data set was drawn. Real data has no `noise`."""

    n: int
    noise: float | None
    seed: int


SAMPLE_OPTIONS = SampleOptions._fields


@dataclass(frozen=True, eq=False)
class Encoding:
    """How the first steps of a Pipeline made a data set's points of a table."""

    steps: list[Step]
    """They are fitted."""
    is_own: bool
    """Whether they are the user's, and not the default steps."""
    table: Any
    """The rows as the steps take them."""
    rows: np.ndarray
    """Each point's row of `table`, or -1 for a point that was added."""
    features: np.ndarray
    """What the steps made of each row of `table`."""
    points: np.ndarray
    """The same, with the features that have `units` put back into the table's own."""
    units: dict[int, Unit]
    learnt_from: tuple[np.ndarray, np.ndarray | None]
    """The rows of `table` that the steps were fitted on, and their targets."""
    loaded_from: tuple[np.ndarray, np.ndarray | None]
    """The same for their first fit."""
    resampled: tuple[np.ndarray, np.ndarray] | None = None
    """The features and targets to train on, if a sampler is among the steps."""
    is_sparse: bool = False


@dataclass(frozen=True, eq=False)
class Dataset:
    """Finite features, their target, and the names that a view needs to label them.

    `X` is float64 with one row per point. `y` holds the user's own labels (classification),
    float64 values (regression) or None (novelty). `classes` holds the sorted labels; of two, the
    second is the positive class. `index` gives each row's label in the user's table. `notes` has
    a sentence for each decision about the rows or the target.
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
    sample: SampleOptions | None = None
    dtypes: dict[str, Any] | None = None
    """By their exact labels, if the features are the columns of a table."""
    encoding: Encoding | None = None
    treatments: tuple[Treatment, ...] = ()
    """One for each column of the table, if the default steps made the features."""
    is_prepared: bool = False
    """Whether this is a table that came with no estimator, so that we choose how its fit starts."""
    unsampled: Dataset | None = None
    """The user's own points, if those that a sampler made have been added after them."""

    def with_target_of(self, other: Dataset) -> Dataset:
        """These points with the target and the task of `other`, which has the same rows."""
        names = ("y", "task", "classes", "target_name", "notes")
        return replace(self, **{name: getattr(other, name) for name in names})
