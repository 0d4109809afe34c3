"""A student's SMO against the package's, on one problem."""

from collections.abc import Callable
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd

from svm_widgets.datasets import dataset
from svm_widgets.dual import Iterate
from svm_widgets.estimators import SVC
from svm_widgets.exercises.smo import EXERCISES
from svm_widgets.solvers.block.selection import SELECTION_RULES
from svm_widgets.traces.trace import Trace, trace

MOST_STEPS = 20_000
COLUMNS = ["steps", "milliseconds", "dual objective", "result"]


def race(
    smo_step: Callable, select_pair: Callable, data: str = "moons", C: float = 10.0
) -> pd.DataFrame:
    """Solve an RBF C-SVC on a named data set with your two functions, and with each of our rules.

    All start from α = 0, take textbook steps only, and stop at the same KKT violation. Yours
    starts only if both functions pass their checks.
    """
    X, y = dataset(data)
    if y is None or set(y.tolist()) != {-1, 1}:
        raise ValueError(f"The race needs two classes labelled ±1, unlike {data!r}; try 'spiral'.")
    ours = {}
    for rule in SELECTION_RULES:
        model = SVC(C=C, gamma=0.5, solver="smo", selection=rule)
        solve = trace(model, X, y)  # It also compiles, which the clock must not see.
        began = perf_counter()
        model.fit(X, y)
        ours[rule] = _row(len(solve) - 1, began, solve.iterate(-1), model.tol)

    answers = zip(EXERCISES, (smo_step, select_pair), strict=True)
    failing = [exercise.name for exercise, answer in answers if not exercise.mark(answer)]
    if failing:
        yours = [None, None, None, f"first solve {' and '.join(failing)}"]
    else:
        yours = _run(smo_step, select_pair, solve, C, model.tol)
    table = pd.DataFrame.from_dict({"yours": yours} | ours, orient="index", columns=COLUMNS)
    return table.astype({"steps": "Int64", "milliseconds": "Float64", "dual objective": "Float64"})


def _run(smo_step: Callable, select_pair: Callable, ours: Trace, C: float, tol: float) -> list[Any]:
    iterate, steps, began = ours.iterate(0), 0, perf_counter()
    K, y = ours.gram.block(np.arange(len(ours.y))), ours.y
    while iterate.violation > tol and steps < MOST_STEPS:
        i, j = select_pair(iterate)
        alpha = np.array(smo_step(iterate.alpha.copy(), int(i), int(j), K, y, C), dtype=float)
        # Rounding can leave a variable a hair from its bound, where it would seem free to move.
        alpha[alpha < 1e-12 * C] = 0
        alpha[alpha > (1 - 1e-12) * C] = C
        iterate = Iterate(ours.dual, ours.gram, alpha, K @ (alpha * y))
        steps += 1
    return _row(steps, began, iterate, tol)


def _row(steps: int, began: float, last: Iterate, tol: float) -> list[Any]:
    milliseconds = round(1000 * (perf_counter() - began), 1)
    result = "solved" if last.violation <= tol else f"gave up at violation {last.violation:.2g}"
    return [steps, milliseconds, round(-last.objective, 4), result]
