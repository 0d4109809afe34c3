"""Times this tree against an earlier release, and with one thread against all.

The release has the same package name, so it runs in a process of its own, which takes turns with
this one. That process imports this file, so it uses only the package's public names.
"""

import io
import multiprocessing
import subprocess
import sys
import tarfile
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import joblib
import numpy as np

from benchmarks import workloads
from benchmarks.timing import best_time, geometric_mean, heading, milliseconds, row


def package():
    import svm_widgets

    return svm_widgets


def look_first_in(folder):
    sys.path.insert(0, folder)
    assert package().__file__.startswith(folder), "The release is hidden by another copy."


@contextmanager
def process_with(release):
    """A process that has the package from this folder, or from this git revision."""
    with tempfile.TemporaryDirectory() as folder:
        if Path(release, "svm_widgets").is_dir():
            folder = str(Path(release).resolve())
        else:
            archive = subprocess.check_output(["git", "archive", release, "svm_widgets"])
            with tarfile.open(fileobj=io.BytesIO(archive)) as files:
                files.extractall(folder, filter="data")
        spawn = multiprocessing.get_context("spawn")
        with ProcessPoolExecutor(1, spawn, look_first_in, (folder,)) as process:
            yield process


def fitted(workload, folder, **settings):
    X, y = workloads.load(workload.data, folder)
    return getattr(package(), workload.estimator)(**workload.settings, **settings).fit(X, y), X, y


def time_workload(workload, folder):
    """Seconds to fit, to fit on one thread, to predict labels if there are any, and for values."""
    model, X, y = fitted(workload, folder)
    new = workloads.rows_to_predict(X)
    values = getattr(model, "decision_function", model.predict)
    times = []
    for call in (model.predict, values):
        call(new)
        times.append(best_time(partial(call, new), 0.5)[0])
    if not hasattr(model, "classes_"):
        times[0] = np.nan
    fit = partial(model.fit, X, y)
    together = best_time(fit)[0]
    model.set_params(n_jobs=1)
    return np.array([together, best_time(fit)[0], *times])


def time_search(name, folder):
    X, y = workloads.load(name, folder)
    model = getattr(package(), workloads.SEARCHED[name])()
    search = partial(package().search, model, X, y, workloads.grid_for(X), progress=False)
    search()
    return best_time(search)[0]


def ratio(value):
    return "" if np.isnan(value) else f"{value:.2f}"


def mean_ratio(values):
    known = [value for value in values if not np.isnan(value)]
    return f"**{geometric_mean(known):.2f}**" if known else ""


def against_release(release, folder):
    columns = ["Fit, ms", "Ratio", "One thread, ms", "Ratio", "Gain from threads"]
    columns += ["Labels, ms", "Ratio", "Values, ms", "Ratio"]
    with process_with(release) as process:
        for title, group in (("Large", workloads.LARGE), ("Generated", workloads.GENERATED)):
            heading(f"{title}, against the release", "Workload", *columns)
            ratios = []
            for workload in group:
                old = process.submit(time_workload, workload, folder).result()
                own = time_workload(workload, folder)
                ratios.append([*(old / own), own[1] / own[0]])
                times = ["" if np.isnan(seconds) else milliseconds(seconds) for seconds in own]
                row(workload.title, *_in_columns(times, map(ratio, ratios[-1])))
            row("**Geometric mean**", *_in_columns([""] * 4, map(mean_ratio, np.transpose(ratios))))

        heading("A 7 × 7 grid with 5 folds, against the release", "Data", "Search, ms", "Ratio")
        ratios = []
        for name in workloads.SEARCHED:
            old = process.submit(time_search, name, folder).result()
            own = time_search(name, folder)
            ratios.append(old / own)
            row(name, milliseconds(own), ratio(ratios[-1]))
        row("**Geometric mean**", "", mean_ratio(ratios))


def _in_columns(times, ratios):
    (fit, alone, labels, values), (*ratios, gain) = times, ratios
    return fit, ratios[0], alone, ratios[1], gain, labels, ratios[2], values, ratios[3]


def mean_fit_time(workload, folder, n_jobs, start_line=None, seconds=3.0):
    """The mean, since on a busy machine the quickest fit is only the luckiest."""
    model, X, y = fitted(workload, folder, n_jobs=n_jobs)
    if start_line is not None:
        start_line.wait()
    start, count = time.perf_counter(), 0
    while time.perf_counter() < start + seconds:
        model.fit(X, y)
        count += 1
    return (time.perf_counter() - start) / count


def among_spinners(count, workload, folder, n_jobs):
    with ExitStack() as stack:
        for _ in range(count):
            spinner = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while 1: pass"]))
            stack.callback(spinner.kill)
        return mean_fit_time(workload, folder, n_jobs)


def among_fits(count, workload, folder, n_jobs):
    spawn = multiprocessing.get_context("spawn")
    with spawn.Manager() as manager, ProcessPoolExecutor(count, spawn) as processes:
        job = partial(mean_fit_time, workload, folder, n_jobs, manager.Barrier(count))
        return np.mean([each.result() for each in [processes.submit(job) for _ in range(count)]])


def crowded(folder):
    count = 2 * joblib.cpu_count()
    heading(
        f"All threads over one thread, with {count} busy processes",
        "Workload",
        "They only spin",
        "They all fit",
    )
    for workload in (workloads.LARGE[1], workloads.LARGE[3], workloads.LARGE[6]):
        times = [
            [crowd(count, workload, folder, n_jobs) for n_jobs in (None, 1)]
            for crowd in (among_spinners, among_fits)
        ]
        row(workload.title, *(ratio(together / alone) for together, alone in times))
