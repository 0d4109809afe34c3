"""Dual coordinate descent (Hsieh and others, 2008), for linear problems with many features.

It is SMO's step for one variable, with g read from w in place of a row of K. So a step costs as
much as its point has values, and not as much as there are points. A sweep takes one step for each
point in a random order, less those that shrinking has set aside.

An intercept's equality is kept by an augmented Lagrangian: each point gets a constant feature,
whose weight is carried into b after every sweep. The variables meet the equality in the limit.
"""

from collections.abc import Callable, Iterator

import numpy as np

from svm_widgets.arrays import Floats, Indices, support_of
from svm_widgets.compiled.jit import jit
from svm_widgets.compiled.prefetch import prefetch
from svm_widgets.compiled.simd import aligned
from svm_widgets.dual import Dual
from svm_widgets.kernels.rows import Rows, add_row, dot, prefetch_row

# A point's record, which fills one line of the cache. β lies between LOW and HIGH, and D has the
# linear term ABOVE · β where β > 0, and BELOW · β where β < 0. REACH is 1 / curvature.
BETA, LOW, HIGH, ABOVE, BELOW, RIDGE, REACH = range(7)
RECORD = 8
# Memory is asked for this many steps ahead.
AHEAD = 4
# The constant feature's square, as a share of a point's mean squared length.
LIFT = 0.1
VALUES_AT_ONCE = 10_000_000
# However few points a sweep has, starting it costs as much as this many values.
SHORTEST_SWEEP = 20_000


def sweeps(
    dual: Dual,
    rows: Rows,
    diagonal: Floats,
    alpha: Floats,
    threshold: float,
    budget: float,
    seed: int,
    announce: Callable[[float], None],
) -> Iterator[tuple[Floats, float, bool]]:
    """After sweeps 1, 2, 4, ... and the last: α, the work since, and whether it has converged.

    It gives up once it has read `budget` values.
    """
    n, beta = dual.n_points, dual.beta(alpha)
    lift = (LIFT * float(diagonal.mean()) or 1.0) if dual.balanced else 0.0
    rows = rows._replace(constant=lift**0.5) if dual.balanced else rows
    points, used = _records(dual, beta, diagonal + lift), support_of(beta)
    w, random = rows.total(used, beta[used]), np.random.default_rng(seed % 2**32)
    order, size = np.arange(n), 1 + int(VALUES_AT_ONCE / rows.mean_length)
    # [the largest violation of this sweep, how far from any step a point must be to be set aside]
    report, work, count = np.array([0.0, np.inf]), 0.0, 0
    while True:
        random.shuffle(order)
        pieces = [order[first : first + size] for first in range(0, len(order), size)]
        kept = [piece[: _sweep(rows, points, w, piece, report)] for piece in pieces]
        if dual.balanced:
            w[-1] += rows.constant * points[:, BETA].sum()
        violation, cost = report[0], max(len(order) * rows.mean_length, SHORTEST_SWEEP)
        report[:] = 0.0, violation
        announce(violation)
        work, budget, count = work + 2 * cost, budget - cost, count + 1
        is_done = violation <= threshold and len(order) == n
        if is_done or budget <= 0 or count.bit_count() == 1:
            yield np.maximum(dual.sign * dual.per_variable(points[:, BETA]), 0.0), work, is_done
            work = 0.0
        if is_done or budget <= 0:
            return
        order = np.concatenate(kept) if violation > threshold else np.arange(n)


def _records(dual: Dual, beta: Floats, diagonal: Floats) -> Floats:
    n = dual.n_points
    points, rises, falls = aligned(n, RECORD), dual.sign[:n] > 0, dual.sign[-n:] < 0
    points[:, BETA], points[:, RIDGE] = beta, dual.ridge[:n]
    points[:, HIGH] = np.where(rises, dual.upper[:n], 0.0)
    points[:, LOW] = np.where(falls, -dual.upper[-n:], 0.0)
    points[:, ABOVE] = np.where(rises, dual.linear[:n], np.inf)
    points[:, BELOW] = np.where(falls, -dual.linear[-n:], -np.inf)
    points[:, REACH] = 1 / np.maximum(diagonal + dual.ridge[:n], 1e-100)
    return points


@jit
def _sweep(rows: Rows, points: Floats, w: Floats, order: Indices, report: Floats) -> int:
    """Step along `order`, move the points worth another visit to its front, and count those."""
    kept, violation, far = 0, report[0], report[1]
    for k in range(len(order)):
        if k + 2 * AHEAD < len(order):
            prefetch(rows.starts, order[k + 2 * AHEAD])
            prefetch(points, RECORD * order[k + 2 * AHEAD])
            prefetch_row(rows, order[k + AHEAD])
        i = order[k]
        point = points[i]
        beta = point[BETA]
        pull = dot(rows, i, w) + point[RIDGE] * beta
        above, below = pull + point[ABOVE], pull + point[BELOW]
        up = -(above if beta >= 0 else below) if beta < point[HIGH] else -np.inf
        down = (above if beta > 0 else below) if beta > point[LOW] else -np.inf
        rate = max(up, down)
        order[kept] = i
        kept += rate > -far
        if rate > 0:
            violation = max(violation, rate)
            positive = min(max(beta - above * point[REACH], 0.0), point[HIGH])
            negative = max(min(beta - below * point[REACH], 0.0), point[LOW])
            point[BETA] = positive + negative
            add_row(rows, i, point[BETA] - beta, w)
    report[0] = violation
    return kept
