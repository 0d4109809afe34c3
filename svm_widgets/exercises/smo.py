"""Exercises on the two halves of SMO: the step, and the choice of its pair."""

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.datasets import dataset
from svm_widgets.dual import Iterate
from svm_widgets.estimators import SVC
from svm_widgets.exercises.marking import Case, Exercise, floats
from svm_widgets.traces.trace import trace


def smo_step(alpha: Floats, i: int, j: int, K: Floats, y: Floats, C: float) -> Floats:
    v = y - K @ (alpha * y)
    curvature = max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12)
    room_i = C - alpha[i] if y[i] > 0 else alpha[i]
    room_j = alpha[j] if y[j] > 0 else C - alpha[j]
    t = min((v[i] - v[j]) / curvature, room_i, room_j)
    new = alpha.copy()
    new[i] += y[i] * t
    new[j] -= y[j] * t
    return new


def select_pair(iterate: Iterate) -> tuple[int, int]:
    i = np.where(iterate.can_go_up, iterate.v, -np.inf).argmax()
    j = np.where(iterate.can_go_down, iterate.v, np.inf).argmin()
    return int(i), int(j)


def _steps() -> list[Case]:
    """A free step; each pair of labels against each variable's bound; and two equal points."""
    X, y = dataset("five-points")
    cases: list[Case] = [(np.zeros(5), 3, 1, X @ X.T, y, 10.0)]
    X, y = dataset("overlapping", n=8, noise=1.5)
    K = X @ X.T
    for alpha in (floats(1, 7, 3, 9, 8, 2, 4, 6) / 100, floats(9, 2, 6, 1, 1, 9, 5, 3) / 100):
        v = y - K @ (alpha * y)
        cases += [(alpha, int(i), int(j), K, y, 0.1) for i, j in np.argwhere(v[:, None] > v)]
    return [*cases, (np.zeros(2), 0, 1, np.ones((2, 2)), floats(1, -1), 1.0)]


def _judge_step(
    new: Floats, alpha: Floats, i: int, j: int, K: Floats, y: Floats, C: float
) -> str | None:
    if new.shape != alpha.shape:
        return f"Return the whole new alpha, all {len(alpha)} numbers, with two of them changed."
    change, best = new - alpha, smo_step(alpha, i, j, K, y, C)
    if np.allclose(new, best, rtol=0, atol=1e-9):
        return None
    if np.delete(change, [i, j]).any():
        return f"Only alpha[{i}] and alpha[{j}] may change."
    if abs(change @ y) > 1e-9:
        return (
            f"Σαy changes by {change @ y:.3g}, and must stay 0. Add y[i]·t to one variable and "
            "take y[j]·t from the other, and clip t itself, not each variable on its own."
        )
    taken, right = y[i] * change[i], y[i] * (best[i] - alpha[i])
    if taken < 0:
        return "The step goes uphill: t is (v[i] − v[j]) / curvature, with v = y − K @ (alpha * y)."
    if new.min() < -1e-9 or new.max() > C + 1e-9:
        return f"A variable leaves the box [0, {C:g}]. Cut t to the room that both of them have."
    return (
        f"The step is too {'short' if taken < right else 'long'}: t = {taken:.4g}, and "
        f"the best is {right:.4g}. The curvature is K[i, i] + K[j, j] − 2 K[i, j], with no labels "
        "in it, and which bound a variable heads for depends on its label."
    )


def _iterates() -> list[Case]:
    """Every iterate before the optimum, of two solves in which variables reach both bounds."""
    model = SVC(kernel="linear", solver="smo")
    solves = [trace(model, *dataset("five-points")), trace(model, *dataset("overlapping", n=30))]
    return [(solve.iterate(t),) for solve in solves for t in range(len(solve) - 1)]


def _judge_pair(pair: Floats, iterate: Iterate) -> str | None:
    """Any pair that can lower the objective will do; the race tells good from poor."""
    if pair.shape != (2,) or not np.isin(pair, np.arange(len(iterate.v))).all():
        return f"Return two positions (i, j), each from 0 to {len(iterate.v) - 1}."
    i, j = pair.astype(int)
    up, down, v = iterate.can_go_up, iterate.can_go_down, iterate.v
    if i == j:
        return f"Variable {i} cannot be its own partner."
    if up[j] and down[i] and v[j] > v[i]:
        return "The pair is the wrong way round: i goes up, and needs the larger v."
    if not (up[i] and down[j]):
        stuck = f"{j} cannot go down" if up[i] else f"{i} cannot go up"
        return (
            f"Variable {stuck}: it is at its bound. Mask v with np.where; v[mask].argmax() would "
            "count positions in the shorter array."
        )
    if v[i] <= v[j]:
        return f"v[{i}] is not above v[{j}], so this pair cannot lower the objective."
    return None


EXERCISES = (
    Exercise(smo_step, _steps, "Two equal points have a curvature of 0.", judge=_judge_step),
    Exercise(select_pair, _iterates, "Return two positions.", judge=_judge_pair),
)
