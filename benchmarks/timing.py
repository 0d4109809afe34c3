"""Timing and table printing that the benchmarks share."""

import argparse
import platform
import time
import warnings
from pathlib import Path

import numpy as np
from sklearn import svm
from threadpoolctl import threadpool_info

from svm_widgets.compiled.threads import usable_cores

try:
    from sklearnex import svm as intelex
except ImportError:  # It exists for x86 processors only.
    intelex = None

PEERS = {"scikit-learn": svm} | ({"intelex": intelex} if intelex else {})
SPIN = 0.2  # Seconds for which a library's threads may spin after its last call.


def peers_with(estimator):
    """The peers' classes of that name."""
    return {
        name: getattr(peer, estimator) for name, peer in PEERS.items() if hasattr(peer, estimator)
    }


def repeated(call, budget, most):
    """The seconds of as many calls as fit in `budget`, and the last one's result."""
    times = []
    while not times or (sum(times) < budget and len(times) < most):
        start = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - start)
    return times, result


def best_time(call, budget=1.5, most=200):
    """The quickest of as many calls as fit in `budget` seconds, and the last one's result."""
    time.sleep(SPIN)
    times, result = repeated(call, budget, most)
    return min(times), result


def milliseconds(seconds):
    return (
        ""
        if seconds is None
        else f"{seconds * 1e3:,.0f}"
        if seconds >= 0.1
        else f"{seconds * 1e3:.3g}"
    )


def geometric_mean(values):
    return float(np.exp(np.mean(np.log(values))))


def heading(title, *columns):
    print(f"\n### {title}\n")
    row(*columns)
    row("---", *["--:"] * (len(columns) - 1))


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def main(sections, description):
    """Run the sections named on the command line, or all. Each takes the data folder, or None."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(sections)}; default all")
    parser.add_argument("--data", type=Path, help="folder of public data sets; default generated")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(sections):
        parser.error(f"unknown section {unknown.pop()!r}; choose from {', '.join(sections)}")
    warnings.filterwarnings("ignore", category=FutureWarning)
    blas = {pool["architecture"] for pool in threadpool_info() if "architecture" in pool}
    print(f"{usable_cores()} {platform.machine()} cores; BLAS kernels: {', '.join(blas)}")
    print(f"Peers: {', '.join(PEERS)}. Data: {'public' if options.data else 'generated'}.")
    for name in options.sections or sections:
        sections[name](options.data)
