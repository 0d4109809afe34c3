"""The data and settings that the estimator benchmarks time."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp
from sklearn.datasets import make_classification, make_friedman1


@dataclass(frozen=True)
class Workload:
    data: str
    estimator: str
    settings: dict[str, Any] = field(default_factory=dict)

    @property
    def title(self) -> str:
        settings = (f"{name}={value}" for name, value in self.settings.items())
        return ", ".join([self.data, self.estimator, *settings])


LARGE = [
    Workload("svmguide1", "SVC", {"C": 10}),
    Workload("phoneme", "SVC", {"C": 10}),
    Workload("spambase", "SVC", {"C": 10}),
    Workload("magic", "SVC", {"C": 1}),
    Workload("a9a", "SVC", {"C": 1}),
    Workload("abalone", "SVR", {"C": 10}),
    Workload("cpusmall", "SVR", {"C": 10}),
    Workload("california", "SVR", {"C": 1}),
    Workload("satimage", "SVC", {"C": 10}),
    Workload("spambase", "SVC", {"kernel": "linear", "C": 1}),
    Workload("phoneme", "SVC", {"kernel": "poly", "degree": 3, "coef0": 1, "C": 1}),
    Workload("phoneme", "NuSVC", {"nu": 0.4}),
    Workload("abalone", "NuSVR", {"nu": 0.5, "C": 10}),
    Workload("magic", "OneClassSVM", {"nu": 0.1}),
]
GENERATED = [Workload("26 classes", "SVC", {"C": 10}), Workload("smooth", "SVR", {"C": 30})]
SEARCHED = {"heart_scale": "SVC", "svmguide1": "SVC", "phoneme": "SVC", "abalone": "SVR"}
CLASSROOM = [
    Workload("ripley", "SVC", {"C": 1}),
    Workload("heart_scale", "SVC", {"C": 1}),
    Workload("mcycle", "SVR", {"C": 10}),
]
BADLY_CONDITIONED = [
    Workload("usps2d", "SVC", {"kernel": "poly", "degree": 5, "gamma": 1, "coef0": 1, "C": 1}),
    Workload("esl_mixture", "SVC", {"kernel": "linear", "C": 10000}),
]
WIDE_AND_SPARSE = [
    Workload("wide", "SVC", {"C": 10}),
    Workload("a9a-csr", "SVC", {"C": 1}),
    Workload("sparse", "SVC", {"C": 1}),
]
_SVC, _SVR, _NU_SVC, _NU_SVR, _ONE_CLASS = (LARGE[k] for k in (1, 5, 11, 12, 13))
# Each with the nearest workload that the peers can run.
WITHOUT_PEER = [
    (Workload(near.data, estimator or near.estimator, near.settings | changes), near)
    for near, estimator, changes in [
        (_SVC, None, {"loss": "squared_hinge"}),
        (_SVC, "LSSVC", {}),
        (_SVC, None, {"kernel": "laplacian"}),
        (_SVC, None, {"fit_intercept": False}),
        (_NU_SVC, None, {"fit_intercept": False}),
        (_SVR, None, {"loss": "squared_epsilon_insensitive"}),
        (_SVR, "LSSVR", {}),
        (_SVR, None, {"kernel": "laplacian"}),
        (_SVR, None, {"fit_intercept": False}),
        (_NU_SVR, None, {"fit_intercept": False}),
        (_ONE_CLASS, "SVDD", {}),
    ]
]

# Rows, columns and classes (0 for regression) of the public data sets, for generated stand-ins.
SHAPES = {
    "svmguide1": (3089, 4, 2),
    "phoneme": (5404, 5, 2),
    "spambase": (4601, 57, 2),
    "magic": (19020, 10, 2),
    "a9a": (32561, 123, 2),
    "abalone": (4177, 8, 0),
    "cpusmall": (8192, 12, 0),
    "california": (20640, 8, 0),
    "satimage": (4435, 36, 6),
    "ripley": (250, 2, 2),
    "heart_scale": (270, 13, 2),
    "mcycle": (133, 1, 0),
    "usps2d": (1561, 2, 2),
    "esl_mixture": (200, 2, 2),
}
UNSCALED = ("a9a", "heart_scale", "usps2d", "esl_mixture")


def standardised(values):
    spread = values.std(axis=0)
    return (values - values.mean(axis=0)) / np.where(spread > 0, spread, 1)


def generated(n, d, classes, seed=0):
    """Overlapping clusters, or for `classes=0` Friedman's first regression problem."""
    if classes == 0:
        X, y = make_friedman1(n, max(d, 5), noise=1.0, random_state=seed)
        return standardised(X[:, :d]), standardised(y)
    informative = min(d, 4 + d // 8)
    X, y = make_classification(
        n,
        d,
        n_informative=informative,
        n_redundant=(d - informative) // 2,
        n_classes=classes,
        flip_y=0.03,
        random_state=seed,
    )
    return standardised(X), y


def text_like(n, d, density, seed=0):
    """Unit-length rows with a few values each, labelled by a noisy linear rule."""
    random = np.random.default_rng(seed)
    X = sp.random_array((n, d), density=density, format="csr", rng=random)
    X = sp.csr_matrix(X.multiply(1 / np.sqrt(X.multiply(X).sum(axis=1))[:, None]))
    return X, (X @ random.normal(size=d) + 0.3 * random.normal(size=n) > 0).astype(int)


def many_classes(n, d, classes, seed=0):
    """Two clusters for each class, which overlap a little."""
    X, y = make_classification(
        n, d, n_informative=d - 4, n_classes=classes, class_sep=2.0, random_state=seed
    )
    return standardised(X), y


def arm_reach(n, joints, seed=0):
    """How far a jointed arm's end is from a fixed spot, given noisy readings of its angles."""
    random = np.random.default_rng(seed)
    X, lengths = random.uniform(-np.pi / 2, np.pi / 2, (n, joints)), np.linspace(0.2, 0.05, joints)
    angles = np.cumsum(X + 0.12 * random.normal(size=X.shape), axis=1)
    reach = np.hypot(np.cos(angles) @ lengths - 0.1, np.sin(angles) @ lengths - 0.1)
    return standardised(X), standardised(reach)


def rows_to_predict(X):
    return X[np.random.default_rng(0).integers(X.shape[0], size=5000)]


def grid_for(X):
    return {"C": np.logspace(-1, 2, 7), "gamma": np.logspace(-1.5, 1.5, 7) / X.shape[1]}


def load(name: str, folder: Path | None):
    """X and y: from `folder`, or without one, generated in the same shape."""
    if name == "26 classes":
        return many_classes(16_000, 16, 26)
    if name == "smooth":
        return arm_reach(8000, 8)
    if name == "wide":
        return generated(5000, 784, 2)
    if name == "sparse":
        return text_like(20_000, 50_000, 0.001)
    if name.endswith("-csr"):
        X, y = load(name.removesuffix("-csr"), folder)
        return sp.csr_matrix(X), y
    if folder is None:
        X, y = generated(*SHAPES[name])
        return ((X > 1.2).astype(float) if name == "a9a" else X), y
    with np.load(folder / f"{name}.npz") as arrays:
        X, y = arrays["X"].astype(float), arrays["y"].astype(float)
    if name == "usps2d":
        is_kept = np.isin(y, (1, 5))
        X, y = X[is_kept], (y[is_kept] == 1).astype(int)
    X = np.ascontiguousarray(X if name in UNSCALED else standardised(X))
    return X, standardised(y) if SHAPES[name][2] == 0 else y
