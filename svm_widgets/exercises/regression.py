"""Exercises on the tube: its block matrix, its objective, and its multipliers."""

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.exercises.marking import Case, Exercise, floats


def block_problem(X: Floats, y: Floats, epsilon: float) -> Floats:
    inner = X @ X.T
    Q = np.block([[inner, -inner], [-inner, inner]])
    p = np.concatenate([epsilon - y, epsilon + y])
    return np.column_stack([Q, p])


def lambda_objective(alpha: Floats, K: Floats, y: Floats, lam: float, epsilon: float) -> float:
    slack = np.maximum(0, np.abs(y - K @ alpha) - epsilon)
    return slack.sum() + lam / 2 * alpha @ K @ alpha


def pull(residual: Floats, epsilon: float, squared: bool) -> Floats:
    slack = np.maximum(0, np.abs(residual) - epsilon)
    return np.sign(residual) * (2 * slack if squared else np.sign(slack))


def _blocks(X: Floats, corner: float, upper: Floats, lower: Floats) -> Floats:
    return np.column_stack([np.kron([[1, corner], [corner, 1]], X @ X.T), [*upper, *lower]])


def _fits() -> list[Case]:
    K = floats([1, 0.5, 0], [0.5, 1, 0.5], [0, 0.5, 1])
    return [
        (floats(1, 0, -2), K, floats(2, -0.4, -4), 3.0, 0.25),
        (floats(0.3, -0.7, 0.2), 2 * K, floats(0, 1.5, -0.9), 0.1, 0.5),
    ]


EXERCISES = (
    Exercise(
        block_problem,
        lambda: [
            (floats([1], [2]), floats(3, -1), 0.5),
            (floats([1, 0], [2, -1], [0, 3]), floats(0.5, 2, -4), 0.1),
        ],
        "Q is np.block of four copies of X @ X.T, two of them negated. p holds ε − y for the α, "
        "and then ε + y for the α*.",
        {
            "All four blocks are positive. That acts on (α, −α*); for (α, α*), negate the two "
            "off the diagonal.": lambda X, y, e: _blocks(X, 1, e - y, e + y),
            "The blocks off the diagonal are 0, but α and α* meet in (α − α*)ᵀQ̃(α − α*).": (
                lambda X, y, e: _blocks(X, 0, e - y, e + y)
            ),
            "The halves of p are swapped: α pulls f up, so a large y must make α cheap, ε − y.": (
                lambda X, y, e: _blocks(X, -1, e + y, e - y)
            ),
            "p has the signs of the maximised dual. We minimise its negative.": (
                lambda X, y, e: _blocks(X, -1, y - e, -y - e)
            ),
            "ε is missing from p: both α and α* pay it.": lambda X, y, e: block_problem(X, y, 0),
        },
    ),
    Exercise(
        lambda_objective,
        _fits,
        "f is K @ alpha, each slack is max(0, |y − f| − ε), and the regulariser is (λ/2) αᵀKα.",
        {
            "You have λ αᵀKα, as in the misprint. The dual and C = 1/λ need λ/2.": (
                lambda a, K, y, lam, e: lambda_objective(a, K, y, 2 * lam, e)
            ),
            "The regulariser is αᵀKα, the squared norm of f, and you have αᵀα.": (
                lambda a, K, y, lam, e: lambda_objective(a, K, y, 0, e) + lam / 2 * a @ a
            ),
            "ε is missing: errors up to ε are free.": (
                lambda a, K, y, lam, e: lambda_objective(a, K, y, lam, 0)
            ),
            "A point inside the tube gets a negative loss from you; cut it off at 0.": (
                lambda a, K, y, lam, e: lambda_objective(a, K, y, lam, 0) - e * len(y)
            ),
            "Points below the tube cost nothing in your sum; take |y − f|.": (
                lambda a, K, y, lam, e: np.maximum(0, y - K @ a - e).sum() + lam / 2 * a @ K @ a
            ),
        },
    ),
    Exercise(
        pull,
        lambda: [
            (floats(-3, -0.2, 0.4, 1.25), 0.5, False),
            (floats(-3, -0.2, 0.4, 1.25), 0.5, True),
            (floats(0, 10, -1.5, 0.9), 1.0, False),
            (floats(0, 10, -1.5, 0.9), 1.0, True),
        ],
        "Inside the tube the pull is 0. Outside, it has the residual's sign, and its size is 1, "
        "or 2ξ if the loss is squared.",
        {
            "The slope of ξ² is 2ξ, and your 2 is missing.": (
                lambda r, e, squared: pull(r, e, squared) / (2 if squared else 1)
            ),
            "The sign is missing: a point below the tube pulls down, with γ⁻.": (
                lambda *case: abs(pull(*case))
            ),
            "The sign is the wrong way round: a point above the tube pulls up, with γ⁺.": (
                lambda *case: -pull(*case)
            ),
            "ε is missing: a point inside the tube does not pull at all.": (
                lambda r, e, squared: pull(r, 0, squared)
            ),
            "You cap the squared loss's pull at 1, but it has no cap.": (
                lambda *case: pull(*case).clip(-1, 1)
            ),
        },
    ),
)
