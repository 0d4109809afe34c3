"""The jobs at which a plain library is hardest to beat: many classes, one row, linear models."""

import tracemalloc
import warnings
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from sklearn import svm
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import rbf_kernel

import svm_widgets as sw
from benchmarks import workloads
from benchmarks.timing import best_time, geometric_mean, heading, milliseconds, row


def classes(count, rows_each, columns=10, seed=0):
    random, y = np.random.default_rng(seed), np.arange(count).repeat(rows_each)
    return 2 * random.normal(size=(count, columns))[y] + random.normal(size=(len(y), columns)), y


def with_target(X, random):
    f = X @ random.normal(size=X.shape[1])
    return X, (f - f.mean()) / f.std() + 0.3 + 0.4 * random.normal(size=len(f))


def dense(rows, columns, seed=0):
    """Correlated columns, and a noisy linear target."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, columns))
    X[:, 1:] += 0.5 * X[:, :-1]
    return with_target(X, random)


def text(rows, columns, words=80, seed=0):
    """TF-IDF of words that follow Zipf's law, in scattered columns as hashing leaves them."""
    random, odds = np.random.default_rng(seed), 1 / (np.arange(min(columns, 100_000)) + 10)
    used = random.choice(columns, len(odds), replace=False).astype(np.int32)
    places = np.arange(rows).repeat(words), random.choice(used, rows * words, p=odds / odds.sum())
    counts = sp.csr_matrix((np.ones(rows * words), places), (rows, columns))
    return with_target(TfidfTransformer().fit_transform(counts), random)


def labelled(data, count=2):
    X, f = data
    return X, np.searchsorted(np.quantile(f, np.arange(1, count) / count), f)


def precomputed(rows, seed=0):
    X, y = labelled(dense(rows, 10, seed))
    return rbf_kernel(X, gamma=0.05), y


class Case(NamedTuple):
    title: str
    data: Callable
    jobs: tuple = ("fit",)
    """Each is "fit", or the number of rows to predict."""
    ours: Callable = sw.SVC
    theirs: Callable = svm.SVC


def both(name, **settings):
    return [partial(getattr(package, name), **settings) for package in (sw, svm)]


_SQUARED = partial(sw.SVC, kernel="linear", loss="squared_hinge")
HARD_CASES = [
    Case("10 classes of 5 rows", partial(classes, 10, 5), ("fit", 1)),
    Case("40 classes of 5 rows", partial(classes, 40, 5), ("fit", 1)),
    Case("100 classes of 5 rows", partial(classes, 100, 5), ("fit", 1, 10_000)),
    Case("100 classes of 5 rows, NuSVC", partial(classes, 100, 5), ("fit",), *both("NuSVC")),
    Case("200 classes of 30 rows", partial(classes, 200, 30)),
    Case("2,000 × 784, rbf", lambda: labelled(dense(2000, 784)), (1,)),
    Case("Hashed, 2²⁰ columns, rbf", lambda: labelled(text(2000, 2**20)), ("fit", 1)),
    Case(
        "Hashed, 2²⁰ columns, 10 classes, linear",
        lambda: labelled(text(2000, 2**20), 10),
        ("fit", 1),
        *both("SVC", kernel="linear"),
    ),
    *(
        Case(f"Precomputed, {rows:,} rows", partial(precomputed, rows), ("fit", 1, rows), *models)
        for rows in (2000, 3000)
        for models in [both("SVC", kernel="precomputed")]
    ),
    Case(
        "Linear SVC, 100,000 × 20",
        lambda: labelled(dense(100_000, 20)),
        ("fit", 1),
        _SQUARED,
        svm.LinearSVC,
    ),
    Case(
        "Linear SVC, text of 50,000 rows",
        lambda: labelled(text(50_000, 100_000)),
        ("fit", 1),
        _SQUARED,
        svm.LinearSVC,
    ),
    Case(
        "LSSVR(C=1000), 3,000 × 8",
        partial(workloads.generated, 3000, 8, 0),
        ("fit",),
        partial(sw.LSSVR, C=1000, gamma=1 / 8),
        partial(KernelRidge, alpha=1 / 2000, kernel="rbf", gamma=1 / 8),
    ),
]
SMALL_CASES = [
    *(
        Case(f"{name}, {title}", data, ("fit",), *both(name))
        for title, made in {
            "400 × 10": partial(dense, 400, 10),
            "5,000 × 20": partial(dense, 5000, 20),
            "text of 500 rows": partial(text, 500, 20_000),
            "text of 10,000 rows": partial(text, 10_000, 20_000),
        }.items()
        for name, data in (("LinearSVC", lambda made=made: labelled(made())), ("LinearSVR", made))
    ),
    Case("Hashed, 100 rows, rbf", lambda: labelled(text(100, 2**20)), (1,)),
]


def call_of(model, job, X, y):
    """The call to time, once any compiling and preparing is done."""
    model.fit(X, y)
    if job == "fit":
        return partial(model.fit, X, y)
    new = X[np.arange(job) % X.shape[0]]
    model.predict(new)
    return partial(model.predict, new)


def hard_cases(_, cases=HARD_CASES):
    heading("Many classes, one row, and unusual input", "Case", "Job", "Ours, ms", "Peer", "Ratio")
    for case in cases:
        X, y = case.data()
        for job in case.jobs:
            own, peer = (best_time(call_of(make(), job, X, y), 0.5)[0] for make in case[-2:])
            what = job if job == "fit" else f"predict {job:,}"
            row(case.title, what, milliseconds(own), milliseconds(peer), f"{peer / own:.2f}")


def objective(model, X, y):
    w, b = np.ravel(model.coef_), np.ravel(model.intercept_)[0]
    f = X @ w + b
    slack = np.maximum(1 - (2 * y - 1) * f, 0) if "hinge" in model.loss else np.abs(y - f)
    return (w @ w + b * b) / 2 + (slack ** (2 if "squared" in model.loss else 1)).sum()


def linear_models(folder, rows=1_000_000):
    heading(
        "Linear models", "Data", "Model", "Fit, ms", "LIBLINEAR", "Ratio", "Objective, ours / its"
    )
    a9a, labels = workloads.load("a9a-csr", folder)
    ratios = []
    for title, (X, f) in {
        f"Dense, {rows:,} × 20": dense(rows, 20),
        "Text, 50,000 × 100,000": text(50_000, 100_000),
        "a9a": (a9a, np.where(labels > 0, 1.0, -1.0)),
    }.items():
        for name, settings in (
            ("LinearSVC", {}),
            ("LinearSVC", {"loss": "hinge"}),
            ("LinearSVR", {}),
        ):
            y = f if name == "LinearSVR" else (f > 0).astype(int)
            ours, theirs = (make() for make in both(name, **settings))
            own = best_time(call_of(ours, "fit", X, y))[0]
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                peer = best_time(partial(theirs.fit, X, y))[0]
            ratios.append(peer / own)
            share = objective(ours, X, y) / objective(theirs, X, y)
            row(
                title,
                ours,
                milliseconds(own),
                milliseconds(peer),
                f"{peer / own:.2f}",
                f"{share:.7f}",
            )
    row("Geometric mean", "", "", "", f"{geometric_mean(ratios):.2f}", "")


def memory(_):
    heading("Memory of predict, above its input and output", "Case", "Rows", "MB")
    for title, (X, y), model, rows in [
        ("2 classes, float32 input", labelled(dense(500, 20)), sw.SVC(), 2_000_000),
        ("100 classes", classes(100, 5), sw.SVC(), 50_000),
        ("300 classes", classes(300, 3), sw.SVC(), 5000),
        ("Hashed, 10 classes, rbf", labelled(text(500, 2**24), 10), sw.SVC(), 50_000),
        (
            "Hashed, 10 classes, linear",
            labelled(text(500, 2**24), 10),
            sw.SVC(kernel="linear"),
            50_000,
        ),
    ]:
        new = X.astype(np.float32)[np.arange(rows) % X.shape[0]]
        model.fit(X, y).predict(new)  # Compiling takes memory too.
        model.fit(X, y)
        tracemalloc.start()
        output = model.predict(new).nbytes
        row(title, f"{rows:,}", f"{(tracemalloc.get_traced_memory()[1] - output) / 2**20:.0f}")
        tracemalloc.stop()


SECTIONS = {
    "hard": hard_cases,
    "small": partial(hard_cases, cases=SMALL_CASES),
    "linear": linear_models,
    "memory": memory,
}
