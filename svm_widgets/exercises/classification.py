"""Exercises on the soft margin, its dual, and voting among classes."""

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.datasets import dataset
from svm_widgets.estimators import SVC
from svm_widgets.exercises.marking import Case, Exercise, floats


def primal_objective(w: Floats, b: float, X: Floats, y: Floats, C: float) -> float:
    slack = np.maximum(0, 1 - y * (X @ w + b))
    return w @ w / 2 + C * slack.sum()


def dual_matrix(X: Floats, y: Floats) -> Floats:
    return np.outer(y, y) * (X @ X.T)


def intercept(alpha: Floats, X: Floats, y: Floats, C: float) -> float:
    implied = y - X @ ((alpha * y) @ X)
    marginal = (alpha > 0) & (alpha < C)
    if marginal.any():
        return implied[marginal].mean()
    # y·f >= 1 at alpha = 0 and y·f <= 1 at alpha = C, and y = -1 turns each around.
    is_floor = (alpha == 0) == (y > 0)
    return (implied[is_floor].max() + implied[~is_floor].min()) / 2


def count_votes(decisions: Floats, k: int) -> Floats:
    votes = np.zeros(k)
    pairs = [(first, second) for first in range(k) for second in range(first + 1, k)]
    for (first, second), value in zip(pairs, decisions, strict=True):
        votes[first if value > 0 else second] += 1
    return votes


def _three_points() -> tuple[Floats, Floats]:
    return floats([2, 1], [0, 1], [1, 2]), floats(1, -1, -1)


def _lines() -> list[Case]:
    return [
        (floats(2, 0), -1.5, *_three_points(), 3.0),
        (floats(0.5, -1.5), 0.25, *dataset("overlapping", n=12), 0.4),
    ]


def _optima() -> list[Case]:
    """Two with marginal support vectors, and then one with none."""
    cases = []
    for n, C in ((10, 0.5), (30, 1.0), (30, 0.01)):
        X, y = dataset("overlapping", n=n)
        cases.append((SVC(kernel="linear", C=C, tol=1e-8).fit(X, y).alpha_, X, y, C))
    return cases


def _implied(alpha: Floats, X: Floats, y: Floats) -> Floats:
    return y - X @ ((alpha * y) @ X)


EXERCISES = (
    Exercise(
        primal_objective,
        _lines,
        "Compute f = X @ w + b, then each slack max(0, 1 − y·f), then ½‖w‖² + C Σξ.",
        {
            "A point beyond its margin gets a negative slack from you; cut it off at 0.": (
                lambda w, b, X, y, C: w @ w / 2 + C * (1 - y * (X @ w + b)).sum()
            ),
            "The half in ½‖w‖² is missing.": (
                lambda w, *rest: primal_objective(w, *rest) + w @ w / 2
            ),
            "The norm is not squared: ‖w‖² is w @ w.": (
                lambda w, *rest: primal_objective(w, *rest) + (np.linalg.norm(w) - w @ w) / 2
            ),
            "C is missing: it is the price of each unit of slack.": (
                lambda w, b, X, y, C: primal_objective(w, b, X, y, 1)
            ),
            "b is missing from f.": lambda w, b, *rest: primal_objective(w, 0, *rest),
            "C multiplies the sum of the slacks, and you took their mean.": (
                lambda w, b, X, y, C: primal_objective(w, b, X, y, C / len(y))
            ),
            "The labels are missing: the margin of a point is y·f, not f.": (
                lambda w, b, X, y, C: primal_objective(w, b, X, abs(y), C)
            ),
        },
    ),
    Exercise(
        dual_matrix,
        lambda: [_three_points(), dataset("overlapping", n=8)],
        "Q has a row and a column for each point, and Q[i, j] = y[i] y[j] (X[i] @ X[j]).",
        {
            "The labels are missing, as in the misprint: multiply entry (i, j) by y[i] y[j].": (
                lambda X, y: X @ X.T
            ),
            "Only one of the two labels is there, so Q is not symmetric; use np.outer(y, y).": (
                lambda X, y: y * (X @ X.T)
            ),
            "The half belongs to the objective ½αᵀQα, not to Q.": (
                lambda X, y: dual_matrix(X, y) / 2
            ),
            "X.T @ X has an entry for each pair of features; for pairs of points use X @ X.T.": (
                lambda X, y: X.T @ X
            ),
        },
    ),
    Exercise(
        intercept,
        _optima,
        "A point with 0 < α < C gives b = y − w·x. If there is none, each point bounds b from "
        "one side: return the middle between the tightest two bounds.",
        {
            "You average over all support vectors, but those with α = C may lie off the margin.": (
                lambda alpha, X, y, C: _implied(alpha, X, y)[alpha > 0].mean()
            ),
            "You take the first support vector, but one with α = C may lie off the margin.": (
                lambda alpha, X, y, C: _implied(alpha, X, y)[alpha > 0][0]
            ),
            "The sign is wrong: w·x + b = y gives b = y − w·x.": lambda *case: -intercept(*case),
        },
    ),
    Exercise(
        count_votes,
        lambda: [
            (floats(0.5, 2, -1), 3),
            (floats(1, -1, 1), 3),
            (floats(-0.2, 1, -3, 0.4, 2, -1), 4),
            (floats(1, 2, 3, 4, 5, 6), 4),
        ],
        "Go through the pairs (0, 1), (0, 2), …, (1, 2), … and give each winner one vote. "
        "A class that wins nothing still needs its 0.",
        {
            "The losers get your votes: a positive value is a win for the pair's first class.": (
                lambda decisions, k: count_votes(-decisions, k)
            ),
            "You return the winner; return the votes of all k classes, so that a tie shows.": (
                lambda *case: count_votes(*case).argmax()
            ),
            "You take a vote from each loser; a loser just gets none.": (
                lambda decisions, k: 2 * count_votes(decisions, k) - (k - 1)
            ),
        },
    ),
)
