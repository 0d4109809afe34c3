"""The two-class problems of a classifier: which they are, their order, their rows and their vote.

A problem is named by its classes: two labels, of which the second is positive, or one label that
is positive against the rest.
"""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

from svm_widgets.arrays import Floats, Indices


def class_problems(labels: Sequence[Any], multiclass: str) -> list[tuple[Any, ...]]:
    """The classes of each problem, in the model's order. Two labels always make one pair."""
    return list(combinations(labels, 2 if multiclass == "ovo" or len(labels) == 2 else 1))


def pair_position(a: Any, b: Any, count: int) -> Any:
    """Where `class_problems` has the pair of class numbers a and b, which may be arrays."""
    low, high = np.minimum(a, b), np.maximum(a, b)
    return low * (2 * count - low - 3) // 2 + high - 1


def problem_rows(y: np.ndarray, classes: tuple[Any, ...]) -> tuple[Indices, Floats]:
    """The rows of y that take part in the problem of these `classes`, and their targets of ±1."""
    is_second = y == classes[-1]
    rows = np.arange(len(y)) if len(classes) == 1 else np.flatnonzero(is_second | (y == classes[0]))
    return rows, 2.0 * is_second[rows] - 1


def votes(decisions: Floats, count: int) -> Floats:
    """A column per class: the pairs that it wins, plus less than 1/3 for how clearly it does."""
    wins, lead = np.zeros((2, count, decisions.shape[1]))
    for (a, b), values in zip(class_problems(range(count), "ovo"), decisions, strict=True):
        wins[a] += values < 0
        wins[b] += values >= 0
        lead[a] -= values
        lead[b] += values
    return (wins + lead / (3 * (np.abs(lead) + 1))).T
