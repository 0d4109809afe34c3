"""The two-class problems of a classifier: which they are, their order, their rows and their vote.

A problem is named by its classes: two labels, of which the second is positive, or one label that
is positive against the rest.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations
from typing import Any

import numpy as np

from svm_widgets.arrays import Floats, Indices, Mask
from svm_widgets.compiled.jit import jit
from svm_widgets.estimators.problems import Split


def class_problems(labels: Sequence[Any], multiclass: str) -> list[tuple[Any, ...]]:
    """The classes of each problem, in the model's order. Two labels always make one pair."""
    return list(combinations(labels, 2 if multiclass == "ovo" or len(labels) == 2 else 1))


def pair_position(a: Any, b: Any, count: int) -> Any:
    """Where `class_problems` has the pair of class numbers a and b, which may be arrays."""
    low, high = np.minimum(a, b), np.maximum(a, b)
    return low * (2 * count - low - 3) // 2 + high - 1


def problem_rows(y: np.ndarray, classes: Sequence[Any]) -> tuple[Indices, Floats]:
    """The rows of y that take part in the problem of these `classes`, and their targets of ±1."""
    is_second = y == classes[-1]
    rows = np.arange(len(y)) if len(classes) == 1 else (is_second | (y == classes[0])).nonzero()[0]
    return rows, np.where(is_second[rows], 1.0, -1.0)


class ClassSplits(Sequence[Split]):
    """A classifier's problems. Each one's rows are looked up only when it is asked for."""

    def __init__(self, codes: Indices, labels: list[Any], multiclass: str) -> None:
        self.codes, self.labels = codes, labels
        """Each row's position in `labels`, or -1 for a row that is left out."""
        self.sides = _sides(len(labels), multiclass)
        """The class numbers of each problem."""
        self._kept = (codes >= 0).nonzero()[0]
        # Every problem scans these, so they are kept narrow.
        self._kept_codes = codes[self._kept].astype(np.min_scalar_type(len(labels)))

    def __len__(self) -> int:
        return len(self.sides)

    def __getitem__(self, position: Any) -> Any:
        if isinstance(position, slice):
            return [self[each] for each in range(len(self))[position]]
        sides = self.sides[position].tolist()
        rows, targets = problem_rows(self._kept_codes, sides)
        return Split(self._kept[rows], targets, tuple(map(self.labels.__getitem__, sides)))

    @property
    def mean_size(self) -> float:
        """The rows of an average problem."""
        return len(self._kept) * (2 / len(self.labels) if self.sides.shape[1] == 2 else 1)

    def most_lopsided(self, weight: Floats) -> Split:
        """The problem whose lighter side has the smallest share of its weight."""
        totals = np.bincount(self._kept_codes, weight[self._kept])
        both = totals[self.sides].sum(axis=1) if self.sides.shape[1] == 2 else totals.sum()
        share = totals[self.sides[:, 0]] / both
        return self[int(np.minimum(share, 1 - share).argmin())]


@lru_cache(maxsize=8)
def _sides(count: int, multiclass: str) -> Indices:
    return np.array(class_problems(range(count), multiclass))


def votes(decisions: Floats) -> Floats:
    """A column per class: the pairs that it wins, plus less than 1/3 for how clearly it does."""
    wins, _, lead = _tally(decisions, np.zeros(decisions.shape[1]))
    return (wins + lead / (3 * (np.abs(lead) + 1))).T


def has_sure_label(decisions: Floats, errors: Floats, is_pairwise: bool) -> Mask:
    """For each point, whether its label stays the same if its f's are out by up to its error."""
    if len(decisions) == 1:
        return np.abs(decisions[0]) > errors
    if is_pairwise:
        least, losses, _ = _tally(decisions, errors)
        most = len(least) - 1 - losses
    else:
        least, most = decisions - errors, decisions + errors
    # Only the leader itself may be able to reach what the leader is sure of.
    return np.count_nonzero(most < least.max(axis=0), axis=0) == len(most) - 1


def _tally(decisions: Floats, errors: Floats) -> Floats:
    """By class and point: the pairs won by more than the error, those so lost, and the sum of f."""
    count = 1 + math.isqrt(2 * len(decisions))
    tallies = np.zeros((3, count, decisions.shape[1]))
    _add_pairs(np.ascontiguousarray(decisions), errors, *tallies)
    return tallies


@jit
def _add_pairs(
    decisions: Floats, errors: Floats, wins: Floats, losses: Floats, lead: Floats
) -> None:
    pair = 0
    for a in range(len(wins)):
        for b in range(a + 1, len(wins)):
            f = decisions[pair]
            for i in range(len(f)):
                wins[a, i] += f[i] < -errors[i]
                losses[a, i] += f[i] >= errors[i]
                lead[a, i] -= f[i]
            for i in range(len(f)):
                wins[b, i] += f[i] >= errors[i]
                losses[b, i] += f[i] < -errors[i]
                lead[b, i] += f[i]
            pair += 1
