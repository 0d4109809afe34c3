"""One row per training point, in one notation's symbols and units."""

import numpy as np

from svm_widgets.datasets import Dataset
from svm_widgets.traces.frame import Frame
from svm_widgets.traces.notation import Notation
from svm_widgets.traces.optimality import Optimality
from svm_widgets.traces.shown import Shown


def columns(frame: Frame, notation: Notation, dataset: Dataset) -> dict[str, np.ndarray]:
    """The table, by heading."""
    trace, shown = frame.trace, Shown(frame, notation)
    table: dict[str, np.ndarray] = {"point": trace.rows}
    if frame.variant.task == "classification" and dataset.y is not None:
        table["class"] = dataset.y[trace.rows].astype(object)
    elif frame.variant.task == "regression":
        table["y"] = trace.y
    table |= {"f": shown.f} | shown.multipliers | shown.slack_multipliers | shown.slacks
    return table | {"role": frame.role, "violation": Optimality.of(frame, notation).violation}


def sorted_points(column: np.ndarray, descending: bool) -> np.ndarray:
    """The points sorted by one column; ties stay in the order of their rows."""
    ranks = np.unique(column.astype(str) if column.dtype == object else column, return_inverse=True)
    return np.argsort(-ranks[1] if descending else ranks[1], kind="stable")
