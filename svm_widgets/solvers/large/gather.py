"""Compiled passes over the points of a large problem: rank them, and copy a block out and back."""

import math

import numpy as np

from svm_widgets.arrays import Floats, Indices
from svm_widgets.compiled.jit import inlined, jit_brief
from svm_widgets.compiled.simd import SIMD_WIDTH, item, largest, load, maximum, spread, store
from svm_widgets.solvers.block.table import (
    ALONE,
    ALPHA,
    CURVATURE,
    NORM,
    OFFSET,
    RIDGE,
    ROWS,
    G,
    is_free,
)

BINS, SAMPLE = 256, 512
WORTH_FREEZING = 0.12


@jit_brief
def score(cells: Floats, asleep: Floats, n_lanes: int, pairs: Indices, scores: Floats) -> float:
    """Give each move the violation of the worst pair that it is in, and return the largest.

    scores[lane] is for a lane's moves, and scores[-1] for each point's best. A negative score says
    how far a point is from taking part in any step. asleep[0] is -inf for points to leave out.
    """
    for lane in range(n_lanes):
        direction, best = 1.0 - 2 * (lane % 2), spread(-np.inf, cells)
        for i in range(0, cells.shape[1], SIMD_WIDTH):
            rate = (
                load(cells, OFFSET + lane, i) - direction * load(cells, G, i) + load(asleep, 0, i)
            )
            store(scores, lane, i, rate)
            best = maximum(rate, best)
        scores[-1, lane] = largest(best)
    steepest = (scores[-1, 0], scores[-1, 1], scores[-1, 2], scores[-1, 3])
    violation = 0.0
    for lane in range(n_lanes):
        partner = -np.inf
        for p in range(len(pairs)):
            for side in range(2):
                if pairs[p, side] == lane:
                    other = pairs[p, 1 - side]
                    partner = max(partner, 0.0 if other == ALONE else steepest[other])
        violation = max(violation, steepest[lane] + partner)
        for i in range(0, cells.shape[1], SIMD_WIDTH):
            value = load(scores, lane, i) + partner
            store(scores, lane, i, value)
            store(scores, n_lanes, i, maximum(value, load(scores, n_lanes, i)) if lane else value)
    return violation


def most_groups(n: int) -> int:
    """How often `freeze` can take points away from n, at most."""
    return 1 + int(math.log(n) / -math.log(1 - WORTH_FREEZING))


@inlined
def freeze(
    active: Indices, scores: Floats, level: float, taken: np.ndarray, asleep: Floats, idle: Indices
) -> int:
    """If enough points score below `level`, move them to the end of `active`. Counts the others."""
    busy = 0
    for point in range(len(taken)):
        busy += (scores[len(scores) - 1, point] >= level) | taken[point]
    if busy > (1 - WORTH_FREEZING) * len(active):
        return len(active)
    busy = 0
    for k in range(len(active)):
        i = np.uintp(active[k])
        active[busy] = idle[k - busy] = i
        busy += (scores[-1, i] >= level) | taken[i]
    for k in range(busy, len(active)):
        active[k] = idle[k - busy]
        asleep[0, active[k]] = -np.inf
    return busy


@inlined
def choose(
    cells: Floats,
    active: Indices,
    scores: Floats,
    violation: float,
    previous: Indices,
    most_kept: int,
    keeps_any: bool,
    breadth: float,
    taken: np.ndarray,
    candidates: Indices,
    counts: Indices,
    chosen: Indices,
) -> int:
    """Fill `chosen` with violators of each lane, then `previous` points, if free or `keeps_any`.

    The very worst violators tend to be neighbours, which a few steps cure together. So each lane
    takes its worst, and an even spread of the `breadth` times as many as it has room for.
    Each chosen point is marked as `taken`.
    """
    kept = count = 0
    for i in previous:
        if kept < most_kept and (keeps_any or is_free(cells, i)):
            taken[i], previous[kept] = True, i
            kept += 1

    n_lanes, stride = len(scores) - 1, 1 + len(active) // SAMPLE
    for lane in range(n_lanes):
        room = (len(chosen) - kept - count) // (n_lanes - lane)
        # A histogram of a sample finds the score to cut at, without a sort.
        for cut in range(BINS + 1):
            counts[cut] = 0
        per_bin = BINS / violation
        for k in range(0, len(active), stride):
            sampled = np.uintp(item(active, k))
            height = scores[lane, sampled] * per_bin * (not taken[sampled])
            counts[np.uintp(height if height > 0 else 0.0)] += stride
        cut, above = BINS, counts[BINS]
        while cut > 0 and above < breadth * room:
            cut -= 1
            above += counts[cut]

        found, level = 0, violation * cut / BINS * (1 - 1e-9)
        for first in range(0, len(taken), SIMD_WIDTH):
            if largest(load(scores, lane, first)) > level:
                for j in range(first, min(first + SIMD_WIDTH, len(taken))):
                    candidates[np.uintp(found)] = j
                    found += (item(scores[lane], j) > level) & (not taken[np.uintp(j)])
        place, top = 0.5, 0.0
        for k in range(found):
            value = item(scores[lane], candidates[k])
            if value > top:
                place, top = k + 0.5, value
        for _ in range(min(found, room)):
            i = candidates[np.uintp(place)]
            taken[i], chosen[count] = True, i
            place, count = place + max(found / room, 1.0), count + 1
            place -= found if place >= found else 0

    for k in range(kept):
        chosen[count + k] = previous[k]
    return count + kept


@jit_brief
def copy_out(cells: Floats, chosen: Indices, K: np.ndarray, block: Floats) -> None:
    for row in range(ROWS):
        for k in range(len(chosen)):
            block[row, k] = cells[row, np.uintp(chosen[k])]
        for k in range(len(chosen), block.shape[1]):
            block[row, k] = -np.inf if row >= OFFSET else 0.0
    for k in range(len(chosen)):  # A float32 K must meet its own diagonal, not the exact one.
        block[CURVATURE, k] = K[k, k] + block[RIDGE, k]


@jit_brief
def copy_back(
    cells: Floats, chosen: Indices, block: Floats, moved: Indices, shifts: Floats
) -> tuple[int, float]:
    """Copy all but g, and list the points whose β changed and by how much.

    Returns how many they are, and ‖shifts · norms‖².
    """
    count, travel = 0, 0.0
    for k in range(len(chosen)):
        i = chosen[k]
        shift = (block[ALPHA, k] - cells[ALPHA, i]) - (block[ALPHA + 1, k] - cells[ALPHA + 1, i])
        if shift != 0:
            moved[count], shifts[count] = i, shift
            count, travel = count + 1, travel + (shift * block[NORM, k]) ** 2
        cells[ALPHA, i], cells[ALPHA + 1, i] = block[ALPHA, k], block[ALPHA + 1, k]
        for row in range(OFFSET, ROWS):
            cells[row, i] = block[row, k]
    return count, travel


@jit_brief
def add_at(values: Floats, where: Indices, changes: Floats) -> None:
    for k in range(len(where)):
        values[np.uintp(where[k])] += changes[k]
