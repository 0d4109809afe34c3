"""Generated tables and the settings that a user would start from. Nothing is tuned to them."""

from functools import lru_cache

import numpy as np
from sklearn.feature_extraction import FeatureHasher
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import KBinsDiscretizer, scale

import svm_widgets as sw

NEW_ROWS = 5000
CLUSTERS = 5


def features(world, random, rows, columns):
    """Uneven, tilted clusters. Past two columns come a skewed one, a flag and a count."""
    centres = world.normal(scale=1.2, size=(CLUSTERS, columns))
    tilts = np.eye(columns) + world.normal(
        scale=0.5 / columns**0.5, size=(CLUSTERS, columns, columns)
    )
    cluster = random.choice(CLUSTERS, rows, p=world.dirichlet(np.full(CLUSTERS, 4.0)))
    X = centres[cluster] + np.einsum(
        "ij,ijk->ik", random.normal(size=(rows, columns)), tilts[cluster]
    )
    X[:, 2:3] = np.exp(X[:, 2:3] / 3)
    X[:, 3:4] = X[:, 3:4] > np.median(X[:, 3:4], axis=0)
    X[:, 4:5] = np.round(X[:, 4:5])
    return scale(X)


def signal(world, X):
    """A trend, a wave and an interaction. Columns past the sixth do not bear on it."""
    used = X[:, :6]
    trend, wave, first, second = scale(used @ world.normal(size=(used.shape[1], 4))).T
    return scale(trend + 0.6 * np.sin(2.5 * wave) + 0.4 * np.tanh(first) * second)


def labels(random, X, f):
    """About 40% positive, overlapping, and with 2% of the labels wrong."""
    noisy = f + random.normal(scale=0.3, size=len(f))
    is_positive = (noisy > np.quantile(noisy, 0.6)) ^ (random.random(len(f)) < 0.02)
    return X, np.where(is_positive, 1, -1)


def targets(random, X, f):
    """Heavy-tailed noise, whose size varies from place to place."""
    return X, scale(f + (0.15 + 0.1 * np.abs(X[:, 0])) * random.standard_t(4, len(f)))


def strays(random, X, _):
    """No labels, and 3% of the rows scattered widely."""
    is_stray = random.random((len(X), 1)) < 0.03
    return scale(np.where(is_stray, random.uniform(-5, 5, X.shape), X)), None


def parted(_, X, f):
    """Two classes with a gap between them, as a hard margin needs under any kernel."""
    direction = X.T @ f / np.linalg.norm(X.T @ f)
    y = np.where(X @ direction > 0, 1, -1)
    return scale(X + 0.1 * np.outer(y, direction)), y


TASKS = {"classification": labels, "regression": targets, "novelty": strays}


@lru_cache(1)
def table(variant, rows, columns, seed):
    """X, y and new rows to predict. A seed fixes the population, which every size samples."""
    declared = sw.VARIANTS[variant]
    world, random = np.random.default_rng([seed, columns]), np.random.default_rng([seed, rows, 1])
    X = features(world, random, rows + NEW_ROWS, columns)
    X, y = (parted if declared.loss.hard else TASKS[declared.task])(random, X, signal(world, X))
    return scale(X[:rows]), None if y is None else y[:rows], X[rows:]


def many_classes(X, _, new):
    """About √n classes, up to 100, of equal size: slabs of the table, moved apart."""
    count = min(100, round(len(X) ** 0.5))
    ranks = (X[:, 0] + X[:, 1]).argsort().argsort()
    y = ranks * count // len(X)
    return X + 2 * np.sin(np.outer(y, np.arange(X.shape[1]))), y, new


def precomputed(X, y, new):
    return rbf_kernel(X), y, rbf_kernel(new, X)


def one_hot(X, y, new):
    """Each column cut into 12 levels, as dense 0s and 1s."""
    encoder = KBinsDiscretizer(12, encode="onehot-dense", strategy="uniform").fit(X)
    return encoder.transform(X), y, encoder.transform(new)


def hashed(X, y, new):
    """Each column's level, and each pair of neighbouring levels, as a word among 2²⁰."""

    def words(rows):
        levels = np.floor(2 * rows).astype(int).tolist()
        return FeatureHasher(input_type="string").transform(
            [f"{j} {row[j : j + size]}" for j in range(len(row)) for size in (1, 2)]
            for row in levels
        )

    return words(X) / 4, y, words(new) / 4


FORMS = {
    "many classes": many_classes,
    "precomputed": precomputed,
    "one-hot": one_hot,
    "hashed": hashed,
}


@lru_cache(1)
def _in_form(form, *which):
    return FORMS[form](*table(*which)) if form in FORMS else table(*which)


def data(cell):
    return _in_form(cell.form, cell.variant, cell.rows, cell.columns, cell.seed)


def estimator(cell):
    """The defaults, but that a polynomial has all its terms and a tenth of the rows are novel."""
    variant = sw.VARIANTS[cell.variant]
    settings = {"kernel": cell.kernel, **variant.fixed}
    if cell.form == "precomputed":
        settings["kernel"] = "precomputed"
    if cell.kernel == "poly":
        settings["coef0"] = 1.0
    if variant.task == "novelty":
        settings["nu"] = 0.1
    return getattr(sw, variant.estimator)(**settings)
