"""The rules that choose the next SMO step.

Each writes its choice to `moves`: a lane and a point for the first move, then for its partner.
`rates` and `points` hold the steepest move of each lane.
"""

import numpy as np

from svm_widgets.arrays import Floats, Indices
from svm_widgets.compiled.jit import inlined
from svm_widgets.compiled.simd import (
    SIMD_WIDTH,
    if_greater,
    lane_numbers,
    largest,
    load,
    maximum,
    spread,
)
from svm_widgets.solvers.block.table import ALONE, CURVATURE, OFFSET, G, is_free

SELECTION_RULES = ("second_order", "max_violating", "platt", "random")
SECOND_ORDER, MAX_VIOLATING, PLATT, RANDOM = range(4)

# What the rules remember between steps.
SEED, CURSOR, FREE_ONLY = range(3)
# How `pick` ranks the moves that qualify.
AT_RANDOM, NEXT_IN_SWEEP, STEEPEST = np.arange(3)
MODULUS = 2**31 - 1


@inlined
def steepest(cells: Floats, lane: int) -> tuple[float, int]:
    """The largest rate in a lane, and the first point that has it."""
    direction = 1.0 - 2 * (lane % 2)
    best, where = spread(-np.inf, cells), spread(0, cells)
    for i in range(0, cells.shape[1], SIMD_WIDTH):
        rate = load(cells, OFFSET + lane, i) - direction * load(cells, G, i)
        where = if_greater(rate, best, i, where)
        best = maximum(rate, best)
    top = largest(best)
    return top, int(-largest(if_greater(top, best, -np.inf, 0 - where - lane_numbers())))


@inlined
def second_order(
    cells: Floats,
    K: Floats,
    pairs: Indices,
    rates: Floats,
    points: Indices,
    flat: float,
    moves: Indices,
) -> None:
    """Take the steepest move, and the partner with which an unclipped step would gain most."""
    most = -1.0
    for p in range(len(pairs)):
        first, lane = pairs[p, 0], pairs[p, 1]
        i, alone = points[first], lane == ALONE
        if alone:  # There is no first move, and the best single step takes the partner's place.
            lane, own_rate, own_curvature, coupling = first, 0.0, 0.0, 0.0
        elif len(pairs) == 4 and rates[3 - first] > rates[first]:
            continue  # The other lane that grows a variable is steeper.
        else:
            own_rate, own_curvature = rates[first], cells[CURVATURE, i]
            coupling = 2.0 if first % 2 == lane % 2 else -2.0
        direction = 1.0 - 2 * (lane % 2)
        best, where = spread(0, cells), spread(0, cells)
        for j in range(0, cells.shape[1], SIMD_WIDTH):
            slope = load(cells, OFFSET + lane, j) - direction * load(cells, G, j) + own_rate
            slope = maximum(slope, 0)
            curvature = own_curvature + load(cells, CURVATURE, j) + coupling * load(K, i, j)
            gain = slope * slope / maximum(curvature, flat)
            where = if_greater(gain, best, j, where)
            best = maximum(gain, best)
        top = largest(best)
        if top > most and top > 0:
            most = top
            j = int(-largest(if_greater(top, best, -np.inf, 0 - where - lane_numbers())))
            if alone:
                moves[0], moves[1] = lane, j
            else:
                moves[0], moves[1], moves[2], moves[3] = first, i, lane, j


@inlined
def pick(
    cells: Floats, lanes: int, needed: Floats, ranking: int, free_only: int, memory: Indices
) -> tuple[int, int]:
    """The best-ranked move whose rate is above its lane's `needed`; lane -1 if there is none."""
    best, best_lane, best_point = -np.inf, -1, 0
    for lane in range(lanes):
        direction = 1.0 - 2 * (lane % 2)
        for i in range(memory[CURSOR] if ranking == NEXT_IN_SWEEP else 0, cells.shape[1]):
            rank = cells[OFFSET + lane, i] - direction * cells[G, i]
            if not rank > needed[lane]:
                continue
            if free_only and not is_free(cells, i):
                continue
            if ranking == AT_RANDOM:
                memory[SEED] = memory[SEED] * 48271 % MODULUS  # Park and Miller's generator.
                rank = memory[SEED]
            elif ranking == NEXT_IN_SWEEP:
                rank = -i
            if rank > best:
                best, best_lane, best_point = rank, lane, i
    return best_lane, best_point


@inlined
def platt_or_random(
    cells: Floats,
    lanes: int,
    pairs: Indices,
    rates: Floats,
    rule: int,
    threshold: float,
    memory: Indices,
    needed: Floats,
    moves: Indices,
) -> None:
    """Take a move that is in some pair that violates by `threshold`, then such a partner."""
    for lane in range(lanes):
        needed[lane] = np.inf
    for p in range(len(pairs)):
        for side in range(2):
            lane, other = pairs[p, side], pairs[p, 1 - side]
            if lane != ALONE:
                needed[lane] = min(
                    needed[lane], threshold - (0 if other == ALONE else rates[other])
                )
    lane = i = -1
    for _ in range(4):  # At worst: end this sweep, try the free variables twice, then all.
        ranking = NEXT_IN_SWEEP if rule == PLATT else AT_RANDOM
        lane, i = pick(cells, lanes, needed, ranking, memory[FREE_ONLY], memory)
        if lane >= 0:
            memory[CURSOR] = i + 1
            break
        memory[FREE_ONLY] = rule == PLATT and (memory[CURSOR] > 0 or memory[FREE_ONLY] == 0)
        memory[CURSOR] = 0
    if lane < 0:
        return
    if pairs[0, 1] == ALONE:
        moves[0], moves[1] = lane, i
        return

    rate = cells[OFFSET + lane, i] - (1.0 - 2 * (lane % 2)) * cells[G, i]
    for other in range(lanes):
        needed[other] = np.inf
    for p in range(len(pairs)):
        for side in range(2):
            if pairs[p, side] == lane:
                needed[pairs[p, 1 - side]] = threshold - rate
    for free_only in range(1 if rule == PLATT else 0, -1, -1):
        ranking = STEEPEST if free_only else AT_RANDOM
        other, j = pick(cells, lanes, needed, ranking, free_only, memory)
        if other >= 0:
            moves[0], moves[1], moves[2], moves[3] = lane, i, other, j
            return
