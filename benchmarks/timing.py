"""Timing and table printing that the benchmarks share."""

import time

import numpy as np
from sklearn import svm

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
