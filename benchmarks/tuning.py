"""Times `sw.path` against cold fits, and `sw.search` against GridSearchCV."""

from functools import partial

import numpy as np
from sklearn.model_selection import GridSearchCV

import svm_widgets as sw
from benchmarks import workloads
from benchmarks.timing import (
    PEERS,
    best_time,
    geometric_mean,
    heading,
    milliseconds,
    peers_with,
    row,
)

DATA = {"heart_scale": "SVC", "svmguide1": "SVC", "phoneme": "SVC", "abalone": "SVR"}


def paths(folder):
    heading(
        "A path of 50 values of C, from 0.01 to 100",
        "Data",
        "Path, ms",
        "50 cold fits, ms",
        "Share",
    )
    values = np.logspace(-2, 2, 50)
    for name, estimator in DATA.items():
        X, y = workloads.load(name, folder)
        model = getattr(sw, estimator)
        sw.path(model(), X, y, "C", values)
        warm = best_time(partial(sw.path, model(), X, y, "C", values))[0]
        cold = best_time(lambda: [model(C=C).fit(X, y) for C in values])[0]  # noqa: B023
        row(name, milliseconds(warm), milliseconds(cold), f"{warm / cold:.2f}")


def searches(folder):
    heading(
        "A 7 × 7 grid with 5 folds",
        "Data",
        "Search, ms",
        *PEERS,
        "Ratio",
        "Largest score difference",
    )
    ratios = []
    for name, estimator in DATA.items():
        X, y = workloads.load(name, folder)
        grid = {"C": np.logspace(-1, 2, 7), "gamma": np.logspace(-1.5, 1.5, 7) / X.shape[1]}
        search = partial(sw.search, getattr(sw, estimator)(), X, y, grid, progress=False)
        search()
        own_time, result = best_time(search)
        theirs = []
        for peer in peers_with(estimator).values():
            GridSearchCV(peer(), {"C": [1, 2]}, n_jobs=-1).fit(X, y)  # Start the workers.
            theirs.append(best_time(partial(GridSearchCV(peer(), grid, n_jobs=-1).fit, X, y)))
        ratios.append(min(seconds for seconds, _ in theirs) / own_time)
        difference = (
            result.cv_results_["mean_test_score"] - theirs[0][1].cv_results_["mean_test_score"]
        )
        times = (milliseconds(seconds) for seconds, _ in theirs)
        row(
            name,
            milliseconds(own_time),
            *times,
            f"{ratios[-1]:.1f}",
            f"{np.abs(difference).max():.0e}",
        )
    row("**Geometric mean**", *[""] * (1 + len(PEERS)), f"**{geometric_mean(ratios):.1f}**", "")


SECTIONS = {"path": paths, "search": searches}
