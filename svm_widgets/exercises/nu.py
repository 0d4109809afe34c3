"""Exercises on the ν trick."""

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.exercises.marking import Case, Exercise, floats


def best_rho(margins: Floats, nu: float) -> float:
    # The cost is piecewise linear with its corners at the margins, so one of them is a minimum.
    costs = [np.maximum(0, rho - margins).mean() - nu * rho for rho in margins]
    return margins[np.argmin(costs)]


def largest_nu(y: Floats, bias: bool) -> float:
    if not bias:
        return 1.0
    return 2 * min(np.sum(y > 0), np.sum(y < 0)) / len(y)


def _margins() -> list[Case]:
    """νn is never a whole number, so that the best ρ is unique."""
    many = np.random.default_rng(0).uniform(0.1, 3, 23)
    return [(floats(2, 0.5, 3, 1, 5), 0.3), (many, 0.2), (many, 0.75)]


def _labels() -> list[Case]:
    sizes = ((4, 1), (3, 7), (2, 2))
    return [(np.repeat([-1, 1], size), bias) for size in sizes for bias in (True, False)]


EXERCISES = (
    Exercise(
        best_rho,
        _margins,
        "The cost is mean(max(0, ρ − margins)) − νρ. Its corners are at the margins: try each.",
        {
            "You always get the smallest margin. Either −νρ is missing, so nothing rewards a "
            "larger ρ, or you sum the losses where the mean is needed.": lambda m, nu: m.min(),
            "You leave a share ν above ρ; the margin errors are the points below it.": (
                lambda m, nu: best_rho(m, 1 - nu)
            ),
            "np.quantile interpolates between two margins, but the minimum is at one of them.": (
                np.quantile
            ),
            "You return a position in the array; return the margin that stands there.": (
                lambda m, nu: np.flatnonzero(m == best_rho(m, nu))[0]
            ),
        },
    ),
    Exercise(
        largest_nu,
        _labels,
        "Each γ is at most 1/n and they add up to ν. With a bias, each class supplies ν/2.",
        {
            "The factor 2 is missing: the smaller class has to supply only half of ν.": (
                lambda y, bias: largest_nu(y, bias) / (2 if bias else 1)
            ),
            "With no bias there is no Σγy = 0, so the classes need not balance and ν can be 1.": (
                lambda y, bias: largest_nu(y, True)
            ),
            "You take the larger class, but it is the smaller one that runs out first.": (
                lambda y, bias: 2 - largest_nu(y, bias) if bias else 1
            ),
            "You count the positive class, which is not always the smaller one.": (
                lambda y, bias: 2 * np.mean(y > 0) if bias else 1
            ),
        },
    ),
)
