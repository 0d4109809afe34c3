"""Times `sw.path` against cold fits, and `sw.search` against GridSearchCV."""

from functools import partial

import joblib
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


def paths(folder):
    heading(
        "A path of 50 values of C, from 0.01 to 100",
        "Data",
        "Path, ms",
        "50 cold fits, ms",
        "Share",
    )
    values = np.logspace(-2, 2, 50)
    for name, estimator in workloads.SEARCHED.items():
        X, y = workloads.load(name, folder)
        model = getattr(sw, estimator)
        sw.path(model(), X, y, "C", values)
        warm = best_time(partial(sw.path, model(), X, y, "C", values))[0]
        cold = best_time(lambda: [model(C=C).fit(X, y) for C in values])[0]  # noqa: B023
        row(name, milliseconds(warm), milliseconds(cold), f"{warm / cold:.2f}")


def searches(folder):
    ours = ["Search, ms", "On processes"]
    heading("A 7 × 7 grid with 5 folds", "Data", *ours, *PEERS, "Ratio", "On processes", "Scores")
    ratios = []
    for name, estimator in workloads.SEARCHED.items():
        X, y = workloads.load(name, folder)
        grid = workloads.grid_for(X)
        search = partial(sw.search, getattr(sw, estimator)(), X, y, grid, progress=False)
        result = search()
        own = [best_time(search)[0]]
        with joblib.parallel_config(backend="loky", n_jobs=-1):
            search()  # Start the workers.
            own.append(best_time(search)[0])
        theirs = []
        for peer in peers_with(estimator).values():
            GridSearchCV(peer(), {"C": [1, 2]}, n_jobs=-1).fit(X, y)
            theirs.append(best_time(partial(GridSearchCV(peer(), grid, n_jobs=-1).fit, X, y)))
        peer_times = [seconds for seconds, _ in theirs]
        ratios.append(min(peer_times) / np.array(own))
        scores = (each.cv_results_["mean_test_score"] for each in (result, theirs[0][1]))
        times = map(milliseconds, own + peer_times)
        difference = np.abs(np.subtract(*scores)).max()
        row(name, *times, *(f"{ratio:.1f}" for ratio in ratios[-1]), f"{difference:.0e}")
    means = (f"**{geometric_mean(column):.1f}**" for column in np.transpose(ratios))
    row("**Geometric mean**", *[""] * (2 + len(PEERS)), *means, "")


SECTIONS = {"path": paths, "search": searches}
