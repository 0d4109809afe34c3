"""A student's SMO against the package's, on one problem."""

from collections.abc import Callable
from dataclasses import replace
from textwrap import fill
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd

from svm_widgets.datasets import dataset
from svm_widgets.dual import Iterate
from svm_widgets.estimators import SVC
from svm_widgets.exercises.marking import crash_report
from svm_widgets.exercises.smo import PAIR, STEP
from svm_widgets.solvers.block.selection import SELECTION_RULES
from svm_widgets.traces.trace import Trace, trace

MOST_STEPS = 20_000
# A solve is stuck once this many steps in a row have gained nothing.
IDLE_STEPS = 1000
COLUMNS = ["steps", "milliseconds", "dual objective", "result"]


def race(
    smo_step: Callable, select_pair: Callable, data: str = "moons", C: float = 10.0
) -> pd.DataFrame:
    """Solve an RBF C-SVC on a named data set with your two functions, and with each of our rules.

    All start from α = 0, take textbook steps only, and stop at the same KKT violation. Yours
    starts only if both functions pass their checks, and if it gives up, the reason is printed.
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

    answers = zip((STEP, PAIR), (smo_step, select_pair), strict=True)
    failing = [exercise.name for exercise, answer in answers if not exercise.check(answer)]
    if failing:
        yours = [None, None, None, f"first solve {' and '.join(failing)}"]
    else:
        yours = _run(smo_step, select_pair, solve, C, model.tol)
    table = pd.DataFrame.from_dict({"yours": yours} | ours, orient="index", columns=COLUMNS)
    return table.astype({"steps": "Int64", "milliseconds": "Float64", "dual objective": "Float64"})


def _run(smo_step: Callable, select_pair: Callable, ours: Trace, C: float, tol: float) -> list[Any]:
    iterate, began = ours.iterate(0), perf_counter()
    K, y = ours.gram.block(np.arange(len(ours.y))), ours.y
    gaps: list[float] = []
    idle, why = 0, None
    while iterate.violation > tol and why is None:
        try:
            # Its own copy has its own v and masks, which a rule may overwrite.
            pair = select_pair(replace(iterate))
            if why := PAIR.fault(pair, (iterate,)):
                break
            i, j = np.ravel(pair).astype(int).tolist()
            alpha = np.array(smo_step(iterate.alpha.copy(), i, j, K.copy(), y.copy(), C), float)
        except Exception as error:
            why = crash_report("Your code", error)
            break
        # Rounding can leave a variable a hair from its bound, where it would seem free to move.
        alpha = alpha.ravel()
        alpha[alpha < 1e-12 * C] = 0
        alpha[alpha > (1 - 1e-12) * C] = C
        before, iterate = iterate, Iterate(ours.dual, ours.gram, alpha, K @ (alpha * y))
        gaps.append(before.v[i] - before.v[j])
        idle = 0 if iterate.objective < before.objective - 1e-12 * C else idle + 1
        if idle == IDLE_STEPS or len(gaps) == MOST_STEPS:
            why = STEP.fault(alpha, (before.alpha, i, j, K, y, C)) or _why_slow(gaps, iterate)
    row = _row(len(gaps), began, iterate, tol)
    if iterate.violation > tol:
        print(fill(f"Yours gave up after {len(gaps):,} steps. {why}", 100))
    return row


def _why_slow(gaps: list[float], last: Iterate) -> str:
    typical = np.median(gaps[-IDLE_STEPS:])
    if typical > last.violation / 10:
        return "Its pairs are good: either this C needs more steps, or clipping misses the bound."
    return (
        f"Its last pairs had v[i] − v[j] near {typical:.2g}, with {last.violation:.2g} on offer. "
        "Such pairs are allowed but gain next to nothing, and your rule keeps returning to them. "
        "Pick the pair with the largest difference."
    )


def _row(steps: int, began: float, last: Iterate, tol: float) -> list[Any]:
    milliseconds = round(1000 * (perf_counter() - began), 1)
    result = "solved" if last.violation <= tol else f"gave up at violation {last.violation:.2g}"
    return [steps, milliseconds, round(-last.objective, 4), result]
