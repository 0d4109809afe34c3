"""Times `fit` and `predict` against scikit-learn and scikit-learn-intelex, side by side."""

import os
import signal
import subprocess
import sys
import threading
import time
from functools import partial

import numpy as np
from sklearn.kernel_ridge import KernelRidge
from threadpoolctl import threadpool_limits

import svm_widgets as sw
from benchmarks import workloads
from benchmarks.accuracy import judge
from benchmarks.timing import (
    PEERS,
    best_time,
    geometric_mean,
    heading,
    milliseconds,
    peers_with,
    row,
)
from svm_widgets.kernels import Formula


def ours(workload, X, y):
    """Our time and model, once any compiling is done."""
    model = getattr(sw, workload.estimator)(**workload.settings).fit(X, y)
    return best_time(partial(model.fit, X, y))


def against_peers(title, group, folder):
    heading(
        title,
        "Workload",
        "Fit, ms",
        *PEERS,
        "Ratio",
        "Objective",
        "Violation",
        "Predict, ms",
        "Peer",
        "Ratio",
    )
    ratios = []
    for workload in group:
        X, y = workloads.load(workload.data, folder)
        new = workloads.rows_to_predict(X)
        own_time, model = ours(workload, X, y)
        theirs = {
            name: best_time(partial(peer(**workload.settings).fit, X, y))
            for name, peer in peers_with(workload.estimator).items()
        }
        peer_time, peer = min(theirs.values(), key=lambda found: found[0])
        (objective, violation), peer_objective = judge(model, X, y), judge(peer, X, y)[0]
        model.predict(new)
        predict_time = best_time(partial(model.predict, new), 0.5)[0]
        peer_predict = min(
            best_time(partial(each.predict, new), 0.5)[0] for _, each in theirs.values()
        )
        ratios.append((peer_time / own_time, peer_predict / predict_time))
        row(
            workload.title,
            milliseconds(own_time),
            *(milliseconds(theirs.get(name, [None])[0]) for name in PEERS),
            f"{ratios[-1][0]:.1f}",
            f"{(peer_objective - objective) / abs(peer_objective):+.0e}",
            f"{violation:.1e}",
            milliseconds(predict_time),
            milliseconds(peer_predict),
            f"{ratios[-1][1]:.1f}",
        )
    fit, predict = (f"**{geometric_mean(side):.1f}**" for side in zip(*ratios, strict=True))
    row("**Geometric mean**", *[""] * (1 + len(PEERS)), fit, "", "", "", "", predict)


def own_variants(folder):
    heading(
        "Variants that the peers lack",
        "Workload",
        "Fit, ms",
        "Nearest, ms",
        "Times as long",
        "KernelRidge, ms",
    )
    for workload, nearest in workloads.WITHOUT_PEER:
        X, y = workloads.load(workload.data, folder)
        own, base = (ours(each, X, y)[0] for each in (workload, nearest))
        ridge = None
        if workload.estimator.startswith("LS"):
            peer = KernelRidge(
                alpha=0.5 / workload.settings["C"], kernel="rbf", gamma=1 / X.shape[1]
            )
            ridge = best_time(partial(peer.fit, X, y))[0]
        row(
            workload.title,
            milliseconds(own),
            milliseconds(base),
            f"{own / base:.1f}",
            milliseconds(ridge),
        )


MEASURE_MEMORY = """
import resource, sys, time, svm_widgets as sw
from benchmarks.workloads import generated
X, y = generated(int(sys.argv[1]), 10, 2)
sw.SVC().fit(X[:1000], y[:1000])
before = int(open("/proc/self/statm").read().split()[1]) * resource.getpagesize()
start = time.perf_counter()
open("/proc/self/clear_refs", "w").write("5")  # Forget the peak so far.
model = sw.SVC().fit(X, y)
peak = next(int(line.split()[1]) for line in open("/proc/self/status") if "VmHWM" in line) * 1024
print(time.perf_counter() - start, len(model.support_), (peak - before) / 1e6)
"""


def growth(_):
    """Needs Linux, for the peak memory."""
    heading(
        "Growth, SVC on 10 generated columns",
        "Rows",
        "Fit, ms",
        "Support vectors",
        "ns per row × support vector",
        "Peak MB above the data",
    )
    for n in (2000, 6000, 20_000, 60_000, 200_000):
        output = subprocess.check_output([sys.executable, "-c", MEASURE_MEMORY, str(n)])
        seconds, support, megabytes = map(float, output.split())
        row(
            f"{n:,}",
            milliseconds(seconds),
            f"{support:,.0f}",
            f"{seconds / n / support * 1e9:.2f}",
            f"{megabytes:.0f}",
        )


def tile_rate(_):
    heading(
        "The tile loop on one core, rbf",
        "Columns",
        "Type",
        "ns per value",
        "GFLOP/s in the dot products",
        "Share of BLAS's best rate",
    )
    random = np.random.default_rng(0)
    for dtype in (np.float32, np.float64):
        square = random.normal(size=(2000, 2000)).astype(dtype)
        with threadpool_limits(1):
            peak = 2 * 2000**3 / best_time(partial(np.matmul, square, square))[0]
        for d in (10, 100, 784):
            gram = Formula("rbf", 1 / d).gram(random.normal(size=(4000, d)))
            product = partial((gram.rough if dtype is np.float32 else gram).times, np.ones(4000))
            product()
            each = best_time(product, 0.7)[0] / 4000**2
            row(
                d,
                dtype.__name__,
                f"{each * 1e9:.2f}",
                f"{2 * d / each / 1e9:.0f}",
                f"{2 * d / each / peak:.0%}",
            )


def tracing(folder):
    heading("Tracing and interrupting", "Measure", "Result")
    X, y = workloads.load("magic", folder)
    fit_time = ours(workloads.LARGE[3], X, y)[0]
    trace_time, trace = best_time(partial(sw.trace, sw.SVC(), X, y))
    row("Recording a trace of magic, against a plain fit", f"{trace_time / fit_time:.2f} times")
    seeks = [best_time(partial(trace.__getitem__, t), 0)[0] for t in (-1, 10, len(trace) // 2)]
    row("Slowest of three far seeks in it", f"{milliseconds(max(seeks))} ms")

    waits = []
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    for (X, y), model in [
        (workloads.generated(200_000, 10, 2), sw.SVC()),
        (workloads.generated(2500, 6, 0), sw.SVR(C=1e6)),
        (workloads.generated(30_000, 784, 2), sw.SVC(C=10)),
    ]:
        model.fit(X[:1000], y[:1000])
        for delay in (0.1, 0.5, 0.9):
            timer = threading.Timer(delay, os.kill, (os.getpid(), signal.SIGINT))
            start = time.perf_counter()
            timer.start()
            try:
                model.fit(X, y)
                timer.cancel()
            except KeyboardInterrupt:
                waits.append(time.perf_counter() - start - delay)
    row(f"Longest wait after Ctrl-C, of {len(waits)}", f"{milliseconds(max(waits))} ms")


SECTIONS = {
    "large": partial(against_peers, "Large", workloads.LARGE),
    "generated": partial(against_peers, "Generated", workloads.GENERATED),
    "classroom": partial(against_peers, "Classroom size", workloads.CLASSROOM),
    "stiff": partial(against_peers, "Badly conditioned", workloads.BADLY_CONDITIONED),
    "wide": partial(against_peers, "Wide and sparse", workloads.WIDE_AND_SPARSE),
    "variants": own_variants,
    "growth": growth,
    "tiles": tile_rate,
    "trace": tracing,
}
