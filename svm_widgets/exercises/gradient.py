"""Exercises on the two halves of projected gradient."""

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.exercises.marking import Case, Exercise, floats


def downhill(alpha: Floats, Q: Floats, rate: float) -> Floats:
    return alpha - rate * (Q @ alpha - 1)


def project(a: Floats, y: Floats, C: float) -> Floats:
    # Beyond these values of t, every variable is on a wall.
    low, high = -np.abs(a).max() - C, np.abs(a).max() + C
    for _ in range(60):
        t = (low + high) / 2
        alpha = np.clip(a - t * y, 0, C)
        low, high = (t, high) if alpha @ y > 0 else (low, t)
    return alpha


def _starts() -> list[Case]:
    Q = floats([2, -1, 0], [-1, 2, 1], [0, 1, 3])
    return [(floats(1, 0, 1), Q, 0.1), (floats(0.5, 2, 1.5), Q, 0.25)]


def _outside() -> list[Case]:
    """Only the equality is broken; then the box too; then t is far from 0."""
    return [
        (floats(0.6, 0.2), floats(1, -1), 1.0),
        (floats(1.5, 0.4, -0.3, 0.2, 0.1), floats(1, 1, -1, -1, -1), 1.0),
        (floats(-2, 1, 9, 7, 8), floats(1, 1, -1, -1, -1), 2.0),
    ]


def _onto_equality(a: Floats, y: Floats) -> Floats:
    return a - y * (a @ y) / len(y)


EXERCISES = (
    Exercise(
        downhill,
        _starts,
        "The gradient of D is Q @ alpha − 1.",
        {
            "You go uphill: subtract the gradient.": lambda a, Q, rate: downhill(a, Q, -rate),
            "The gradient of −Σα is missing: it is −1 for each variable.": (
                lambda a, Q, rate: downhill(a, Q, rate) - rate
            ),
            "The half in ½αᵀQα cancels when you differentiate.": (
                lambda a, Q, rate: downhill(a, Q / 2, rate)
            ),
        },
    ),
    Exercise(
        project,
        _outside,
        "Bisect on t within ±(max|a| + C). If clip(a − t·y, 0, C) @ y is above 0, t is too small.",
        {
            "Clipping alone breaks Σαy = 0; shift by t·y first.": lambda a, y, C: a.clip(0, C),
            "You restore Σαy = 0 and then clip, which breaks it again. Search for the t that "
            "gives 0 after clipping.": lambda a, y, C: _onto_equality(a, y).clip(0, C),
            "That restores Σαy = 0, but can leave the box.": [
                lambda a, y, C: _onto_equality(a, y),
                lambda a, y, C: _onto_equality(a.clip(0, C), y),
            ],
        },
    ),
)
