"""Exercises on the two halves of SMO: the step, and the choice of its pair."""

from functools import partial

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.datasets import dataset
from svm_widgets.dual import Iterate
from svm_widgets.estimators import SVC
from svm_widgets.exercises.marking import TOLERANCE, Case, Exercise, agree, floats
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
    if (new := new.squeeze()).shape != alpha.shape:
        return f"Return the whole new alpha, all {len(alpha)} numbers, with two of them changed."
    change, best = new - alpha, smo_step(alpha, i, j, K, y, C)
    if agree(new, best):
        return None
    rounding = TOLERANCE * best.max() / 10
    if np.abs(np.delete(change, [i, j])).max(initial=0) > rounding:
        return f"Only alpha[{i}] and alpha[{j}] may change."
    if abs(change @ y) > rounding:
        return (
            f"Σαy changes by {change @ y:.3g}, and must stay 0. Add y[i]·t to one variable and "
            "take y[j]·t from the other, and clip t itself, not each variable on its own."
        )
    taken, right = y[i] * change[i], y[i] * (best[i] - alpha[i])
    lengths = f"t = {taken:.6g}, and the best is {right:.6g}"
    if taken < 0:
        return (
            f"The step goes uphill: {lengths}. It is (v[i] − v[j]) / curvature, with "
            "v = y − K @ (alpha * y)."
        )
    if new.min() < -rounding or new.max() > C + rounding:
        return (
            f"A variable leaves the box [0, {C:g}]: {lengths}. Cut t to the room that both of "
            "them have."
        )
    return (
        f"The step is too {'short' if taken < right else 'long'}: {lengths}. Check that v is "
        "y − K @ (alpha * y), that the curvature is K[i, i] + K[j, j] − 2 K[i, j], with no labels "
        "in it, and that the bound which a variable heads for depends on its label."
    )


def _step_without_labels(
    alpha: Floats, i: int, j: int, K: Floats, y: Floats, C: float, backwards: str
) -> Floats:
    """With a wrong v, t can be negative. Answers then leave it "free", "clip" it or "skip" it."""
    v, move = y - K @ alpha, np.zeros(len(y))
    move[[i, j]] = y[i], -y[j]
    low, high = np.sort([-alpha[[i, j]], C - alpha[[i, j]]] / move[[i, j]], axis=0)
    t = (v[i] - v[j]) / max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12)
    least = {"free": -np.inf, "clip": low.max(), "skip": 0}[backwards]
    return alpha + np.clip(t, least, high.min()) * move


def _iterates() -> list[Case]:
    """The iterates before the optimum, of two solves in which variables reach both bounds."""
    model = SVC(kernel="linear", solver="smo")
    solves = [trace(model, *dataset("five-points")), trace(model, *dataset("overlapping", n=30))]
    iterates = (solve.iterate(t) for solve in solves for t in range(len(solve)))
    # A rule may well pass over pairs that violate by next to nothing.
    return [(iterate,) for iterate in iterates if iterate.violation > 10 * model.tol]


def _judge_pair(pair: Floats, iterate: Iterate) -> str | None:
    """Any pair that can lower the objective will do; the race tells good from poor."""
    if pair.size != 2 or not np.isin(pair, np.arange(len(iterate.v))).all():
        return f"Return two positions (i, j), each from 0 to {len(iterate.v) - 1}."
    i, j = pair.ravel().astype(int)
    up, down, v = iterate.can_go_up, iterate.can_go_down, iterate.v
    if i == j:
        return f"Variable {i} cannot be its own partner."
    if up[j] and down[i] and v[j] > v[i]:
        return "The pair is the wrong way round: i goes up, and needs the larger v."
    if not (up[i] and down[j]):
        stuck = f"{j} cannot go down" if up[i] else f"{i} cannot go up"
        return f"Variable {stuck}: it is at its bound. Use can_go_up and can_go_down."
    if v[i] <= v[j]:
        return f"v[{i}] is not above v[{j}], so this pair cannot lower the objective."
    return None


def _pair_in_masked_array(iterate: Iterate, wrong: str) -> tuple[int, int]:
    i, j = select_pair(iterate)
    return (
        int(iterate.v[iterate.can_go_up].argmax()) if "i" in wrong else i,
        int(iterate.v[iterate.can_go_down].argmin()) if "j" in wrong else j,
    )


STEP = Exercise(
    smo_step,
    _steps,
    "Two equal points have a curvature of 0.",
    {
        "The labels are missing from v: it is y − K @ (alpha * y), not y − K @ alpha.": [
            partial(_step_without_labels, backwards=way) for way in ("free", "clip", "skip")
        ]
    },
    judge=_judge_step,
    unchanged=["alpha"],
)
PAIR = Exercise(
    select_pair,
    _iterates,
    "Return two positions.",
    {
        "v[mask].argmax() and .argmin() count positions in the shorter array, not in v. Keep the "
        "length, as np.where(mask, v, -np.inf).argmax() does.": [
            partial(_pair_in_masked_array, wrong=wrong) for wrong in ("ij", "i", "j")
        ]
    },
    judge=_judge_pair,
)
EXERCISES = (STEP, PAIR)
