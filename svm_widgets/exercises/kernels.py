"""Exercises on kernels and the features behind them."""

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.exercises.marking import Case, Exercise, agree, differing, floats


def rbf_kernel(X: Floats, Z: Floats, gamma: float) -> Floats:
    differences = X[:, None, :] - Z[None, :, :]
    return np.exp(-gamma * (differences**2).sum(axis=2))


def quadratic_features(X: Floats) -> Floats:
    first, second = X.T
    return np.column_stack([first**2, np.sqrt(2) * first * second, second**2])


def is_kernel_matrix(K: Floats) -> bool:
    return bool(np.allclose(K, K.T) and np.linalg.eigvalsh(K).min() > -1e-9)


def prediction(x: Floats, X: Floats, y: Floats, alpha: Floats, b: float, gamma: float) -> float:
    likeness = np.exp(-gamma * ((X - x) ** 2).sum(axis=1))
    return (alpha * y) @ likeness + b


def _matrices() -> list[Case]:
    return [
        (floats([2, -1], [-1, 2]),),
        (floats([1, 2], [2, 1]),),
        (floats([2, 1], [0, 2]),),
        (np.ones((3, 3)) - 1e-13 * np.eye(3),),
        (floats([1, 2, 2], [2, 1, 2], [2, 2, 1]),),
    ]


def _ballots() -> list[Case]:
    X, y, alpha = floats([0, 0], [1, 2], [2, 0]), floats(1, -1, -1), floats(2, 0.5, 1.5)
    return [(floats(0, 1), X, y, alpha, 0.25, 0.5), (floats(2, 1.5), X, y, alpha, -1.0, 0.1)]


def _judge_features(features: Floats, X: Floats) -> str | None:
    """Any features with the right inner products will do."""
    if features.ndim != 2 or len(features) != len(X):
        return f"It returns shape {features.shape}; return a row for each of the {len(X)} points."
    products, kernel = features @ features.T, (X @ X.T) ** 2
    off = differing(products, kernel)
    if off is None or not off.any():
        return None
    i, j = np.argwhere(off)[0]
    mixed = np.outer(X.prod(axis=1), X.prod(axis=1))
    faults = {
        "The mixed feature x₁x₂ is missing.": -2,
        "The mixed term occurs twice in (x·z)², so its feature needs a factor √2.": -1,
        "Both points bring the mixed feature's factor, so it gets squared: use √2, not 2.": 2,
    }
    cause = next(
        (advice for advice, excess in faults.items() if agree(products, kernel + excess * mixed)),
        "The rows' inner products are not (x·z)². Multiply out (x₁z₁ + x₂z₂)², and split each "
        "term into a part of x times the same part of z.",
    )
    return (
        f"{cause} For rows {i} and {j} you get {products[i, j]:.6g}, "
        f"and (x·z)² is {kernel[i, j]:.6g}."
    )


EXERCISES = (
    Exercise(
        rbf_kernel,
        lambda: [
            (floats([0, 0], [1, 2]), floats([0, 0], [1, 0], [3, 1]), 0.25),
            (floats([1, -1, 0.5]), floats([0, 0, 1], [1, -1, 0]), 2.0),
        ],
        "Entry (i, j) is exp(−γ‖X[i] − Z[j]‖²).",
        {
            "The distance is not squared.": (
                lambda X, Z, gamma: np.exp(-gamma * np.linalg.norm(X[:, None] - Z, axis=2))
            ),
            "The minus sign is missing: the kernel must fall with distance.": (
                lambda X, Z, gamma: rbf_kernel(X, Z, -gamma)
            ),
            "You divide by γ. It multiplies, which is why a large γ makes a narrow bump.": (
                lambda X, Z, gamma: rbf_kernel(X, Z, 1 / gamma)
            ),
            "You use γ as a width σ. Here γ stands for the whole of 1/(2σ²).": (
                lambda X, Z, gamma: rbf_kernel(X, Z, 0.5 / gamma**2)
            ),
            "It is transposed: rows belong to X and columns to Z.": (
                lambda *case: rbf_kernel(*case).T
            ),
        },
    ),
    Exercise(
        quadratic_features,
        lambda: [(floats([1, 2], [3, -1]),), (np.random.default_rng(0).normal(size=(6, 2)),)],
        "Each feature is a product of two coordinates.",
        judge=_judge_features,
    ),
    Exercise(
        is_kernel_matrix,
        _matrices,
        "Compare K with K.T, and np.linalg.eigvalsh(K).min() with a small negative number.",
        {
            "The test of symmetry is missing.": lambda K: is_kernel_matrix((K + K.T) / 2),
            "An eigenvalue of 0 is allowed, and rounding can put it a little below 0.": (
                lambda K: is_kernel_matrix(K - 1e-6 * np.eye(len(K)))
            ),
            "It is the eigenvalues that must not be negative, not the entries.": [
                lambda K: (K >= 0).all(),
                lambda K: (K >= 0).all() and np.allclose(K, K.T),
            ],
        },
    ),
    Exercise(
        prediction,
        _ballots,
        "Add up alpha[i] · y[i] · exp(−γ‖X[i] − x‖²) over the points, and then add b.",
        {
            "The labels are missing: each point votes for its own class.": (
                lambda x, X, y, *rest: prediction(x, X, abs(y), *rest)
            ),
            "b is missing.": lambda x, X, y, a, b, gamma: prediction(x, X, y, a, 0, gamma),
            "You return the class; return f itself.": lambda *case: np.sign(prediction(*case)),
        },
    ),
)
