"""How long each solver takes to trace the explorer's default data: python -m benchmarks.solvers"""

import time

import svm_widgets as sw
from svm_widgets.solvers import SOLVERS, accuracy, warm_up

TARGET = 0.3


def main() -> None:
    X, y = sw.dataset("moons")
    warm_up()
    print(f"{'solver':<12}{'C':>6}{'first s':>9}{'best s':>8}{'steps':>7}{'relative gap':>14}")
    for solver in SOLVERS:
        for C in (1, 100):
            model, times = sw.SVC(C=C, solver=solver, fit_intercept=solver != "sgd"), []
            for _ in range(3):  # The first run would show any wait for a compile.
                began = time.perf_counter()
                trace = sw.trace(model, X, y)
                times.append(time.perf_counter() - began)
            gap = accuracy.relative_gap(trace[-1].readout)
            verdict = "  over the target" if times[0] > TARGET else ""
            row = f"{times[0]:>9.3f}{min(times):>8.3f}{len(trace) - 1:>7}{gap:>14.1e}"
            print(f"{solver:<12}{C:>6}{row}{verdict}")


if __name__ == "__main__":
    main()
