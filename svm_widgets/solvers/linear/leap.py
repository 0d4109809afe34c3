"""Brings a large problem to its optimum, or near it, through its weight vector w."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from svm_widgets.arrays import Floats, support_of
from svm_widgets.dual import Dual, repair
from svm_widgets.kernels import Gram
from svm_widgets.kernels.linear import LinearGram
from svm_widgets.kernels.rows import Rows
from svm_widgets.solvers.interface import SolverOptions
from svm_widgets.solvers.linear.newton import newton_stages
from svm_widgets.solvers.linear.sweeps import sweeps
from svm_widgets.solvers.log import Kind, StepLog
from svm_widgets.solvers.progress import Progress, announce

# The last digits come cheaply here, and each point on a kink adds its violation to the primal.
AIM = 0.2
FEWEST_POINTS, FEW_FEATURES = 4000, 200
MOST_NEWTON_FEATURES = 2000
# A Cholesky factor for d features takes as long as reading d³ / this many values of X.
CHOLESKY_SPEED = 50
USUAL_SOLVES = 30
# Sweeps give way to SMO's blocks after n / this many passes, which is about what K costs.
POINTS_PER_PASS, FEWEST_PASSES, MOST_PASSES = 25, 30, 1000


class Leap(NamedTuple):
    alpha: Floats
    g: Floats
    n_steps: int


def pays_early(dual: Dual, gram: Gram) -> bool:
    """Whether a leap beats one block on a few hundred points, as all but a dense hinge do."""
    if not isinstance(gram, LinearGram) or dual.total is not None or dual.balanced:
        return False
    return dual.squared or dual.paired or sp.issparse(gram.X)


def rows_for(dual: Dual, gram: Gram, most_bytes: float, is_near: bool) -> Rows | None:
    """The points in feature space, where that is faster than SMO's blocks."""
    if dual.total is not None:
        return None
    if not isinstance(gram, LinearGram):
        features = gram.features(most_bytes) if dual.squared else None
        return None if features is None else Rows.of(features.T)
    n, d = gram.X.shape
    # SMO's pairs are quick while few variables are free, and a kink frees about one per feature.
    fewest = FEWEST_POINTS * (5 if is_near else 1)
    suits_pairs = not dual.squared and dual.balanced and d <= FEW_FEATURES and n < fewest
    return None if suits_pairs else gram.rows


def leap(
    dual: Dual,
    gram: Gram,
    rows: Rows,
    alpha: Floats,
    threshold: float,
    options: SolverOptions,
    log: StepLog | None,
) -> Leap:
    """Each stage of Newton's method, or run of sweeps, that lowers D is one step."""
    threads, n_steps, work = getattr(gram, "threads", 1), 0, 0.0

    def assess(alpha: Floats) -> tuple[Floats, float]:
        beta = dual.beta(alpha)
        used = support_of(beta)
        w = rows.total(used, beta[used], threads)
        own = (
            np.einsum("i,i", alpha, dual.linear) + np.einsum("i,i,i", alpha, alpha, dual.ridge) / 2
        )
        return w, float(np.einsum("i,i", w, w) / 2 + own)

    w, objective = assess(alpha)
    with np.errstate(all="ignore"):  # What overflows does not lower D, and is dropped.
        for kind, found, more in _proposals(dual, gram, rows, alpha, threshold, options, threads):
            found, work = repair(dual, found), work + more
            new_w, new_objective = assess(found)
            if new_objective < objective:
                if log is not None:
                    changed = support_of(found - alpha)
                    log.add(kind, changed, found[changed], work)
                alpha, w, objective, work = found, new_w, new_objective, 0.0
                n_steps += 1
                if n_steps == options.max_steps:
                    break
    g = rows.times(w, np.arange(dual.n_points), threads)
    return Leap(alpha, g, n_steps)


def _proposals(
    dual: Dual,
    gram: Gram,
    rows: Rows,
    alpha: Floats,
    threshold: float,
    options: SolverOptions,
    threads: int,
) -> Iterator[tuple[Kind, Floats, float]]:
    """Sweeps go first where Newton's solves are dear, for as long as those would take."""
    n, d, first = dual.n_points, rows.n_features, 0.0
    threshold *= AIM

    def tell(violation: float) -> None:
        nonlocal first
        first = max(first, violation)
        announce(Progress(0, violation, first, threshold))

    one_pass, one_solve = n * rows.mean_length, d**3 / CHOLESKY_SPEED
    allows_newton = d <= min(n, MOST_NEWTON_FEATURES)
    if not allows_newton or one_solve > one_pass:
        passes = min(max(n / POINTS_PER_PASS, FEWEST_PASSES), MOST_PASSES)
        budget = USUAL_SOLVES * one_solve if allows_newton else passes * one_pass
        run = sweeps(dual, rows, gram.diagonal, alpha, threshold, budget, options.seed, tell)
        for found, work, is_done in run:
            yield "sweep", found, work
            alpha, allows_newton = found, allows_newton and not is_done
    if allows_newton:
        for found, work in newton_stages(
            dual, rows, gram.largest_norm, alpha, threshold, threads, tell
        ):
            yield "newton", found, work
