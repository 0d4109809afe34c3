"""The SMO step and its loop. Every fit, small or large, animated or not, runs through here."""

import numpy as np

from svm_widgets.arrays import Floats, Indices
from svm_widgets.compiled.jit import borrowed, jit
from svm_widgets.compiled.simd import SIMD_WIDTH, load, store
from svm_widgets.solvers.block.selection import (
    PLATT,
    SECOND_ORDER,
    platt_or_random,
    second_order,
    steepest,
)
from svm_widgets.solvers.block.table import (
    ALONE,
    ALPHA,
    CURVATURE,
    LINEAR,
    RIDGE,
    UPPER,
    VARIABLE,
    G,
    count_free,
    refresh,
    rounding_level,
    slot_of,
)

# Why the loop stopped.
CONVERGED, OUT_OF_STEPS, CRAWLING = range(3)
# Rows of the loop's two scratch arrays, which Python reads afterwards.
RATES, NEEDED, REPORT = range(3)
POINTS, MOVES, MEMORY = range(3)
STATUS, VIOLATION, ROUNDING_LEVEL, SINCE_NEWTON = range(4)

# Below this share of the largest curvature, a step's parabola counts as a straight line.
FLAT, LEAST_CURVATURE = 1e-14, 1e-100
REVIEW_EVERY = 32


def flat_curvature(K: Floats) -> float:
    """The floor under a chosen step's curvature, from the kernel matrix of its points."""
    return max(LEAST_CURVATURE, FLAT * float(np.abs(K.diagonal()).max()))


@jit
def take_step(
    cells: Floats, K: Floats, n_lanes: int, moves: Indices, flat: float, entry: Floats
) -> bool:
    """Minimise D along one or two moves, and say whether anything changed.

    moves[0:2] and moves[2:4] are a lane and a point each, with the lanes counted per slot.
    `entry` gets each variable with its new value.
    """
    count = 1 if moves[2] == ALONE else 2
    slope, curvature, room = 0.0, 0.0, np.inf
    for m in range(count):
        lane, i = moves[2 * m], moves[2 * m + 1]
        slot, direction = lane // 2, 1.0 - 2 * (lane % 2)
        change = 1.0 if slot == lane % 2 else -1.0
        alpha = cells[ALPHA + slot, i]
        slope -= direction * cells[G, i] + change * (
            cells[RIDGE, i] * alpha + cells[LINEAR + slot, i]
        )
        curvature += cells[CURVATURE, i]
        room = min(room, cells[UPPER + slot, i] - alpha if change > 0 else alpha)
    i, j = moves[1], moves[2 * count - 1]
    if count == 2:
        curvature += (2.0 if moves[0] % 2 == moves[2] % 2 else -2.0) * K[i, j]
    length = min(slope / max(curvature, flat), room)
    if not length > 0:
        return False

    entry[2] = ALONE
    shift_i = shift_j = 0.0
    for m in range(count):
        lane, point = moves[2 * m], moves[2 * m + 1]
        slot = lane // 2
        old = cells[ALPHA + slot, point]
        grows = slot == lane % 2
        bound = cells[UPPER + slot, point] if grows else 0.0
        new = old + length if grows else old - length
        if abs(bound - old) <= length * (1 + 1e-13):
            new = bound
        cells[ALPHA + slot, point] = new
        refresh(cells, n_lanes, point)
        entry[2 * m], entry[2 * m + 1] = cells[VARIABLE + slot, point], new
        if m == 0:
            shift_i = (1 - 2 * slot) * (new - old)
        else:
            shift_j = (1 - 2 * slot) * (new - old)
    for k in range(0, cells.shape[1], SIMD_WIDTH):
        store(cells, G, k, load(cells, G, k) + shift_i * load(K, i, k) + shift_j * load(K, j, k))
    return shift_i != 0 or shift_j != 0


@jit
def take_steps(
    cells: Floats,
    K: Floats,
    n: int,
    n_lanes: int,
    pairs: Indices,
    rule: int,
    threshold: float,
    patience: float,
    floats: Floats,
    integers: Indices,
    log: Floats,
) -> int:
    """Step until the violation is down to `threshold`, `log` is full, or Newton would be quicker.

    That is once the steps since the last Newton round have cost `patience` times as much as one.
    Returns the number of steps, and leaves the status and the violation in floats[REPORT].
    """
    cells, K, pairs, log = borrowed(cells), borrowed(K), borrowed(pairs), borrowed(log)
    floats, integers = borrowed(floats), borrowed(integers)
    rates, needed, report = floats[RATES], floats[NEEDED], floats[REPORT]
    points, moves, memory = integers[POINTS], integers[MOVES], integers[MEMORY]
    flat = LEAST_CURVATURE
    for i in range(n):
        flat = max(flat, FLAT * abs(cells[CURVATURE, i]))
    enough, newton_price, steps = threshold, np.inf, 0

    while True:
        if steps % REVIEW_EVERY == 0:
            report[ROUNDING_LEVEL] = rounding_level(cells)
            enough = max(threshold, report[ROUNDING_LEVEL])
            free = count_free(cells, n)  # About what a Newton round costs, counted in SMO steps:
            newton_price = patience * (20 + 2 * free + free * free * (free / (80 * n)))

        for lane in range(n_lanes):
            rates[lane], points[lane] = steepest(cells, lane)
        violation = 0.0
        for p in range(len(pairs)):
            first, second = pairs[p, 0], pairs[p, 1]
            slope = rates[first] if second == ALONE else rates[first] + rates[second]
            if slope > violation:  # This leaves the maximal violating pair in `moves`.
                violation = slope
                moves[0], moves[1], moves[2], moves[3] = (
                    first,
                    points[first],
                    second,
                    points[second],
                )
        report[VIOLATION] = violation
        if violation <= enough:
            # A block that stops for another reason leaves its wait for Newton to the next.
            report[STATUS], report[SINCE_NEWTON] = CONVERGED, 0
            return steps
        if steps == len(log) or report[SINCE_NEWTON] >= newton_price:
            report[STATUS] = OUT_OF_STEPS if steps == len(log) else CRAWLING
            return steps

        if rule == SECOND_ORDER:
            second_order(cells, K, pairs, rates, points, flat, moves)
        elif rule >= PLATT:
            platt_or_random(cells, n_lanes, pairs, rates, rule, enough, memory, needed, moves)
        for m in range(0, 4, 2):
            if moves[m] != ALONE:
                moves[m] = 2 * slot_of(cells, n_lanes, moves[m], moves[m + 1]) + moves[m] % 2

        if not take_step(cells, K, n_lanes, moves, flat, log[steps]):
            report[STATUS], report[SINCE_NEWTON] = CONVERGED, 0  # Too small a step for float64.
            return steps
        steps += 1
        report[SINCE_NEWTON] += 1
