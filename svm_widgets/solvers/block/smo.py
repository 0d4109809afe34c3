"""The SMO step and its loop. Every fit, small or large, animated or not, runs through here."""

from typing import Any

import numpy as np

from svm_widgets.arrays import Floats, Indices
from svm_widgets.compiled.jit import inlined, jit
from svm_widgets.compiled.simd import aligned, padded
from svm_widgets.solvers.block.selection import (
    G_CHANGE,
    OWN_CURVATURE,
    RATE,
    SCAN_ROWS,
    SECOND_ORDER,
    platt_or_random,
    second_order,
    update_and_rank,
)
from svm_widgets.solvers.block.table import (
    ALONE,
    ALPHA,
    CURVATURE,
    LINEAR,
    OFFSET,
    RIDGE,
    UPPER,
    VARIABLE,
    G,
    count_free,
    refresh,
    rounding_level,
    slot_of,
)
from svm_widgets.solvers.textbook import FLAT, LEAST_CURVATURE

# Why the loop stopped.
CONVERGED, OUT_OF_STEPS, CRAWLING = range(3)
# Rows of the loop's two small scratch arrays. Python reads the report afterwards.
RATES, LEVELS, NEEDED, REPORT = range(4)
POINTS, MOVES = range(2)
STATUS, VIOLATION, ROUNDING_LEVEL, SINCE_NEWTON = range(4)

REVIEW_EVERY = 32


def scratch(size: int, dtype: Any = np.float64) -> tuple[Floats, Indices, np.ndarray]:
    """The `floats`, `integers` and `scan` of `take_steps`, for blocks of up to `size` points."""
    return np.zeros((4, 4)), np.zeros((2, 4), np.intp), aligned(SCAN_ROWS, padded(size), dtype)


@inlined
def first_rate(cells: Floats, lane: int, i: int) -> float:
    """A move's rate by the table, whose g stays as it is until the loop ends."""
    return cells[OFFSET + lane, i] - (1.0 - 2 * (lane % 2)) * cells[G, i]


@inlined
def take_step(
    cells: Floats,
    scan: np.ndarray,
    levels: Floats,
    K: np.ndarray,
    n_lanes: int,
    moves: Indices,
    flat: float,
    entry: Floats,
) -> tuple[float, float]:
    """Minimise D along one or two moves, and return the change in each one's β.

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
        g = cells[G, i] + scan[G_CHANGE, i]
        slope -= direction * g + change * (cells[RIDGE, i] * alpha + cells[LINEAR + slot, i])
        curvature += cells[CURVATURE, i]
        room = min(room, cells[UPPER + slot, i] - alpha if change > 0 else alpha)
    i, j = moves[1], moves[2 * count - 1]
    if count == 2:
        curvature += (2.0 if moves[0] % 2 == moves[2] % 2 else -2.0) * K[i, j]
    length = min(slope / max(curvature, flat), room)
    if not length > 0:
        return 0.0, 0.0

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
        for own in range(n_lanes):
            scan[RATE + own, point] = first_rate(cells, own, point) - levels[own]
        entry[2 * m], entry[2 * m + 1] = cells[VARIABLE + slot, point], new
        if m == 0:
            shift_i = (1 - 2 * slot) * (new - old)
        else:
            shift_j = (1 - 2 * slot) * (new - old)
    return shift_i, shift_j


@jit
def take_steps(
    cells: Floats,
    K: np.ndarray,
    n: int,
    n_lanes: int,
    pairs: Indices,
    rule: int,
    threshold: float,
    patience: float,
    floats: Floats,
    integers: Indices,
    scan: np.ndarray,
    memory: Indices | None,
    log: Floats,
) -> int:
    """Step until the violation is down to `threshold`, `log` is full, or Newton would be quicker.

    That is once the steps since the last Newton round have cost `patience` times as much as one.
    Only Platt's rule and the random one have a `memory`, and without one they are not compiled.
    Returns the number of steps, and leaves the status and the violation in floats[REPORT].
    """
    rates, levels, report = floats[RATES], floats[LEVELS], floats[REPORT]
    points, moves, width = integers[POINTS], integers[MOVES], cells.shape[1]
    flat = LEAST_CURVATURE
    for i in range(width):
        scan[G_CHANGE, i], scan[OWN_CURVATURE, i] = 0.0, cells[CURVATURE, i]
        flat = max(flat, FLAT * abs(cells[CURVATURE, i]))
    for lane in range(n_lanes):
        level = -np.inf
        for i in range(n):
            level = max(level, first_rate(cells, lane, i))
        levels[lane] = level if level > -np.inf else 0.0
        for i in range(width):
            scan[RATE + lane, i] = first_rate(cells, lane, i) - levels[lane]
    enough, newton_price, steps, status = threshold, np.inf, 0, CONVERGED
    moves[1] = moves[3] = 0
    shift_i = shift_j = 0.0

    while True:
        if steps % REVIEW_EVERY == 0:
            report[ROUNDING_LEVEL] = rounding_level(cells)
            enough = max(threshold, report[ROUNDING_LEVEL])
            free = count_free(cells, n)  # About what a Newton round costs, counted in SMO steps:
            newton_price = patience * (20 + 2 * free + free * free * (free / (80 * n)))

        for lane in range(0, n_lanes, 2):
            update_and_rank(scan, width, K, moves, shift_i, shift_j, lane, levels, rates, points)
            shift_i = shift_j = 0.0
        violation = 0.0
        for p in range(len(pairs)):
            first, second = pairs[p, 0], pairs[p, 1]
            slope = rates[first] if second == ALONE else rates[first] + rates[second]
            if slope > violation:  # This leaves the maximal violating pair in `moves`.
                violation = slope
                moves[0], moves[1] = first, points[first]
                moves[2], moves[3] = second, points[first if second == ALONE else second]
        report[VIOLATION] = violation
        if violation <= enough:
            break
        if steps == len(log) or report[SINCE_NEWTON] >= newton_price:
            status = OUT_OF_STEPS if steps == len(log) else CRAWLING
            break

        if memory is not None:
            state, needed = (cells, scan, levels), floats[NEEDED]
            platt_or_random(state, n_lanes, pairs, rates, rule, enough, memory, needed, moves)
        elif rule == SECOND_ORDER:
            second_order(scan, width, K, pairs, levels, rates, points, flat, moves)
        for m in range(0, 4, 2):
            if moves[m] != ALONE:
                moves[m] = 2 * slot_of(cells, n_lanes, moves[m], moves[m + 1]) + moves[m] % 2

        shift_i, shift_j = take_step(cells, scan, levels, K, n_lanes, moves, flat, log[steps])
        if shift_i == 0 and shift_j == 0:  # Too small a step for float64.
            break
        steps += 1
        report[SINCE_NEWTON] += 1

    for i in range(n):
        cells[G, i] += scan[G_CHANGE, i]
    report[STATUS] = status
    if status == CONVERGED:  # A block that stops for another reason leaves its wait to the next.
        report[SINCE_NEWTON] = 0
    return steps
