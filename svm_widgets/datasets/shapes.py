"""Generators of small teaching data. Each takes `(rng, n, noise)` and returns `(X, y)`.

Features span a few units around the origin, so that the default C, epsilon and gamma give a fit
worth looking at. `noise` is the standard deviation of what is added to the clean shape.
"""

import numpy as np
from numpy.random import Generator

Drawn = tuple[np.ndarray, np.ndarray | None]


def _labels(n: int, positive_share: float = 0.5) -> np.ndarray:
    """The negative class first, so that the bars of one class stand together."""
    positives = max(1, round(n * positive_share))
    return np.repeat([-1, 1], [n - positives, positives])


def _along_each_class(y: np.ndarray) -> np.ndarray:
    """Even positions in (0, 1) within each class: random ones leave holes in a small sample."""
    counts = np.unique(y, return_counts=True)[1]
    return np.concatenate([(np.arange(count) + 0.5) / count for count in counts])


def _polar(radius: np.ndarray, angle: np.ndarray) -> np.ndarray:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _blur(rng: Generator, clean: np.ndarray, noise: float | np.ndarray) -> np.ndarray:
    return clean + noise * rng.standard_normal(clean.shape)


def separable(rng: Generator, n: int, noise: float) -> Drawn:
    y = _labels(n)
    # Folding the noise away from the boundary keeps an empty street at any noise.
    across = y * (0.6 + np.abs(_blur(rng, np.full(n, 0.7), noise)))
    along = 3.6 * _along_each_class(y) - 1.8
    return np.column_stack([0.8 * across - 0.6 * along, 0.6 * across + 0.8 * along]), y


def overlapping(rng: Generator, n: int, noise: float) -> Drawn:
    y = _labels(n)
    return _blur(rng, np.outer(y, [0.9, 0.7]), noise), y


def moons(rng: Generator, n: int, noise: float) -> Drawn:
    y = _labels(n)
    arc = _polar(np.ones(n), np.pi * _along_each_class(y)) - [0.5, 0.27]
    return 1.5 * _blur(rng, -y[:, None] * arc * [1.0, 1.7], noise), y


def rings(rng: Generator, n: int, noise: float) -> Drawn:
    y = _labels(n, 0.4)
    clean = _polar(np.where(y > 0, 0.8, 2.1), 2 * np.pi * _along_each_class(y))
    return _blur(rng, clean, noise), y


def xor(rng: Generator, n: int, noise: float) -> Drawn:
    corners = np.array([[-1, 1], [1, -1], [-1, -1], [1, 1]])[np.arange(n) * 4 // n]
    return _blur(rng, corners, noise), corners.prod(axis=1)


def spiral(rng: Generator, n: int, noise: float) -> Drawn:
    y = _labels(n)
    turned = np.sqrt(0.02 + _along_each_class(y))  # The root spaces points evenly along an arm.
    return _blur(rng, _polar(2.5 * y * turned, 2.5 * np.pi * turned), noise), y


def unbalanced(rng: Generator, n: int, noise: float) -> Drawn:
    y = _labels(n, 0.15)
    centres = np.where(y[:, None] > 0, [1.2, 1.0], [-0.5, -0.4])
    return _blur(rng, centres, noise * np.where(y[:, None] > 0, 0.7, 1.0)), y


def outlier(rng: Generator, n: int, noise: float) -> Drawn:
    X, y = separable(rng, n, noise)
    X[-1] = [-0.2, -0.35]  # Positive, at the far kerb: still separable, but only just.
    return X, y


def three_points(rng: Generator, n: int, noise: float) -> Drawn:
    """The equality leaves two free variables, so the whole dual can be drawn."""
    points = np.array([[0.2, -0.9], [-3.4, 0.6], [3.0, 1.0]])
    chosen = np.arange(n) * 3 // n
    return _blur(rng, points[chosen], noise), np.where(chosen < 1, -1, 1)


def five_points(rng: Generator, n: int, noise: float) -> Drawn:
    """With a linear kernel and C >= 1: w = (1, 1), b = -3 and alpha = (0, 1/2, 1/2, 1, 0)."""
    points = np.array([[0, 0], [2, 0], [0, 2], [2, 2], [3, 3]])
    chosen = np.arange(n) * 5 // n if n > 2 else np.array([1, 3])
    return _blur(rng, points[chosen], noise), np.where(chosen < 3, -1, 1)


def stretched(rng: Generator, n: int, noise: float) -> Drawn:
    y = _labels(n)
    return np.column_stack([100 * rng.standard_normal(n), _blur(rng, 1.0 * y, noise)]), y


def three_classes(rng: Generator, n: int, noise: float) -> Drawn:
    which = np.arange(n) * 3 // n
    centres = _polar(np.full(n, 1.5), np.pi / 2 + 2 * np.pi / 3 * which)
    return _blur(rng, centres, noise), np.array(["A", "B", "C"])[which]


def sinc(rng: Generator, n: int, noise: float) -> Drawn:
    x = np.linspace(-3, 3, n)
    return x[:, None], _blur(rng, np.sinc(x / 1.5), noise)


def line(rng: Generator, n: int, noise: float) -> tuple[np.ndarray, np.ndarray]:
    x = np.linspace(-3, 3, n)
    return x[:, None], _blur(rng, 0.3 * x + 0.5, noise)


def line_with_outliers(rng: Generator, n: int, noise: float) -> Drawn:
    X, y = line(rng, n, noise)
    strays = np.linspace(0.72 * n, 0.92 * n, max(1, n // 10)).astype(int)
    y[strays] -= rng.uniform(1.8, 2.6, len(strays))
    return X, y


def growing_noise(rng: Generator, n: int, noise: float) -> Drawn:
    x = np.linspace(-3, 3, n)
    return x[:, None], _blur(rng, np.sin(x), noise * np.linspace(0.05, 1, n))


def cloud(rng: Generator, n: int, noise: float) -> Drawn:
    strays = max(1, n // 12)
    core = _blur(rng, np.zeros((n - strays, 2)), noise) @ [[1.0, 0.45], [0.0, 0.75]]
    angle = 2 * np.pi * (np.arange(strays) + rng.uniform(0, 0.6, strays)) / strays
    return np.vstack([core, _polar(rng.uniform(2.3, 2.8, strays), angle)]), None


def two_clouds(rng: Generator, n: int, noise: float) -> Drawn:
    return _blur(rng, np.outer(_labels(n), [1.4, 1.0]), noise), None
