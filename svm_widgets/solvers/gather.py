"""Compiled passes over the points of a large problem: rank them, and copy a block out and back."""

import numpy as np

from svm_widgets.arrays import Floats, Indices
from svm_widgets.kernels.compiler import jit
from svm_widgets.solvers.table import ALONE, ALPHA, CURVATURE, OFFSET, RIDGE, ROWS, UPPER, G

BINS = 512


@jit
def score(
    cells: Floats, active: Indices, n_lanes: int, pairs: Indices, scores: Floats, lanes: np.ndarray
) -> float:
    """For each active point, the violation of the worst pair that it is in, and in which lane.

    A negative score says how far a point is from taking part in any step. Returns the largest.
    """
    steepest, partner = np.full(4, -np.inf), np.full(4, -np.inf)
    for lane in range(n_lanes):
        direction, best = 1.0 - 2 * (lane % 2), -np.inf
        for k in range(len(active)):
            i = np.uintp(active[k])
            rate = cells[OFFSET + lane, i] - direction * cells[G, i]
            if rate > best:
                best = rate
        steepest[lane] = best
    violation = 0.0
    for p in range(len(pairs)):
        first, second = pairs[p, 0], pairs[p, 1]
        partner[first] = max(partner[first], 0.0 if second == ALONE else steepest[second])
        if second != ALONE:
            partner[second] = max(partner[second], steepest[first])
        violation = max(violation, steepest[first] + partner[first])
    for k in range(len(active)):
        i, best, best_lane = np.uintp(active[k]), -np.inf, 0
        for lane in range(n_lanes):
            value = cells[OFFSET + lane, i] - (1.0 - 2 * (lane % 2)) * cells[G, i] + partner[lane]
            best_lane = lane if value > best else best_lane
            best = value if value > best else best
        scores[k], lanes[k] = best, best_lane
    return violation


@jit
def choose(
    cells: Floats,
    active: Indices,
    scores: Floats,
    lanes: np.ndarray,
    n_lanes: int,
    violation: float,
    previous: Indices,
    size: int,
    taken: np.ndarray,
    chosen: Indices,
) -> int:
    """Fill `chosen` with the worst violators of each lane, then free points of the last block.

    A histogram of the scores finds the worst without a sort. `taken` is all False between calls.
    """
    kept = 0
    for i in previous:
        is_free = (0 < cells[ALPHA, i] < cells[UPPER, i]) or (
            0 < cells[ALPHA + 1, i] < cells[UPPER + 1, i]
        )
        if is_free and kept < size // 2:
            taken[i] = True
            previous[kept] = i
            kept += 1

    counts = np.zeros((n_lanes, BINS + 1), np.intp)
    per_score = BINS / violation
    for k in range(len(active)):
        if scores[k] > 0 and not taken[active[k]]:
            counts[lanes[k], int(scores[k] * per_score)] += 1
    # Each lane takes all bins above its cut, and an evenly spread share of the cut's own bin.
    cuts, shares, credit = np.zeros(n_lanes, np.intp), np.ones(n_lanes), np.full(n_lanes, 0.5)
    for lane in range(n_lanes):
        room = (size - kept) // n_lanes - 1
        for cut in range(BINS, -1, -1):
            if counts[lane, cut] > room:
                cuts[lane], shares[lane] = cut, room / counts[lane, cut]
                break
            room -= counts[lane, cut]

    count = 0
    for k in range(len(active)):
        lane = lanes[k]
        if scores[k] > 0 and int(scores[k] * per_score) >= cuts[lane] and not taken[active[k]]:
            if int(scores[k] * per_score) == cuts[lane]:
                credit[lane] += shares[lane]
                if credit[lane] < 1:
                    continue
                credit[lane] -= 1
            chosen[count] = active[k]
            count += 1
    for k in range(kept):
        taken[previous[k]] = False
        chosen[count + k] = previous[k]
    return count + kept


@jit
def copy_out(cells: Floats, chosen: Indices, K: Floats, block: Floats) -> None:
    for row in range(ROWS):
        for k in range(len(chosen)):
            block[row, k] = cells[row, np.uintp(chosen[k])]
        for k in range(len(chosen), block.shape[1]):
            block[row, k] = -np.inf if row >= OFFSET else 0.0
    for k in range(len(chosen)):  # A float32 K must meet its own diagonal, not the exact one.
        block[CURVATURE, k] = K[k, k] + block[RIDGE, k]


@jit
def copy_back(cells: Floats, chosen: Indices, block: Floats, moved: Indices, shifts: Floats) -> int:
    """Copy all but g. Lists the points whose β changed and by how much, and returns how many."""
    count = 0
    for k in range(len(chosen)):
        i = chosen[k]
        shift = (block[ALPHA, k] - cells[ALPHA, i]) - (block[ALPHA + 1, k] - cells[ALPHA + 1, i])
        if shift != 0:
            moved[count], shifts[count] = i, shift
            count += 1
        cells[ALPHA, i], cells[ALPHA + 1, i] = block[ALPHA, k], block[ALPHA + 1, k]
        for row in range(OFFSET, ROWS):
            cells[row, i] = block[row, k]
    return count
