"""Exercises on the street and the hulls."""

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.datasets import dataset
from svm_widgets.estimators import SVC
from svm_widgets.exercises.marking import Case, Exercise, floats


def street_width(w: Floats, b: float, X: Floats, y: Floats) -> float:
    distances = y * (X @ w + b) / np.linalg.norm(w)
    return 2 * distances.min()


def hull_points(alpha: Floats, X: Floats, y: Floats) -> Floats:
    return np.array([alpha[y == c] @ X[y == c] / alpha[y == c].sum() for c in (1, -1)])


def _streets() -> list[Case]:
    """The nearest point is of each class in turn."""
    X, y = floats([2, 1], [0, 1], [-1, 0]), floats(1, -1, -1)
    return [(floats(3, 4), -8.0, X, y), (floats(2, 0), -0.5, X, y)]


def _multipliers() -> list[Case]:
    X, y = dataset("overlapping", n=12)
    return [
        (floats(4, 1, 3), floats([2, 1], [0, 0], [0, 4]), floats(1, -1, -1)),
        (SVC(kernel="linear", C=0.3).fit(X, y).alpha_, X, y),
    ]


EXERCISES = (
    Exercise(
        street_width,
        _streets,
        "A point's distance from the line is |w·x + b| / ‖w‖. Take the least, and double it.",
        {
            "That is the distance to the nearest point, which is half of the street.": (
                lambda *case: street_width(*case) / 2
            ),
            "2/‖w‖ is the width only if the nearest point has f = ±1, which is not so here.": (
                lambda w, *_: 2 / np.linalg.norm(w)
            ),
            "f is not a distance: divide it by ‖w‖.": (
                lambda w, *rest: street_width(w, *rest) * np.linalg.norm(w)
            ),
            "Points of class −1 get a negative distance from you; multiply f by y.": (
                lambda w, b, X, y: street_width(w, b, X, abs(y))
            ),
            "That is the gap between the classes. The street is centred on the given line.": (
                lambda w, b, X, y: ((X @ w)[y > 0].min() - (X @ w)[y < 0].max()) / np.linalg.norm(w)
            ),
        },
    ),
    Exercise(
        hull_points,
        _multipliers,
        "For each class, add up α·x over its points, and divide by the sum of its α.",
        {
            "The weights must add up to 1: divide by the sum of the class's α.": (
                lambda alpha, *rest: hull_points(alpha, *rest) * alpha.sum() / 2
            ),
            "You divide by the sum of all α. Each class has only half of it.": (
                lambda *case: hull_points(*case) / 2
            ),
            "These are the plain means; weight each point by its α.": (
                lambda alpha, *rest: hull_points(np.ones(len(alpha)), *rest)
            ),
            "The rows are swapped: p₊ comes first.": lambda *case: hull_points(*case)[::-1],
        },
    ),
)
