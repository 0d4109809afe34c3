"""The rules that choose the next SMO step.

Each writes its choice to `moves`: a lane and a point for the first move, then for its partner.
`rates` and `points` hold the steepest move of each lane.

The rules read the *scan*, a copy of what they need from the table in the kernel matrix's own
type. In float32 that halves their time. To keep its digits for the moves that matter, it holds
the change in g since it was made, and each rate as it was then, less its lane's highest (`levels`).
"""

from typing import Any

import numpy as np

from svm_widgets.arrays import Floats, Indices
from svm_widgets.compiled.jit import inlined
from svm_widgets.compiled.simd import (
    if_greater,
    lane_numbers,
    lanes_of,
    largest,
    load,
    maximum,
    spread,
    store,
)
from svm_widgets.solvers.block.table import ALONE, is_free

SELECTION_RULES = ("second_order", "max_violating", "platt", "random")
SECOND_ORDER, MAX_VIOLATING, PLATT, RANDOM = range(4)

# Rows of the scan. RATE has one for each lane.
G_CHANGE, OWN_CURVATURE, RATE, SCAN_ROWS = 0, 1, 2, 6
State = tuple[Floats, np.ndarray, Floats]
"""The table, the scan and its levels."""

# What the rules remember between steps.
SEED, CURSOR, FREE_ONLY = range(3)
# How `pick` ranks the moves that qualify.
AT_RANDOM, NEXT_IN_SWEEP, STEEPEST = np.arange(3)
MODULUS = 2**31 - 1


@inlined
def first_with(top: float, best: Any, where: Any, scan: np.ndarray) -> int:
    """The first point that has the value `top`, from each SIMD lane's best value and its strip."""
    return int(-largest(if_greater(top, best, -np.inf, 0 - where - lane_numbers(scan))))


@inlined
def update_and_rank(
    scan: np.ndarray,
    width: int,
    K: np.ndarray,
    moves: Indices,
    shift_i: float,
    shift_j: float,
    lane: int,
    levels: Floats,
    rates: Floats,
    points: Indices,
) -> None:
    """Add a step's change to g, and in the same pass find the steepest move of two lanes."""
    i, j = moves[1], moves[3]
    best_up = best_down = spread(-np.inf, scan)
    where_up = where_down = here = spread(0, scan)
    for k in range(0, width, lanes_of(scan)):
        change = load(scan, G_CHANGE, k) + shift_i * load(K, i, k) + shift_j * load(K, j, k)
        store(scan, G_CHANGE, k, change)
        up, down = load(scan, RATE + lane, k) - change, load(scan, RATE + lane + 1, k) + change
        where_up = if_greater(up, best_up, here, where_up)
        where_down = if_greater(down, best_down, here, where_down)
        best_up, best_down = maximum(up, best_up), maximum(down, best_down)
        here += lanes_of(scan)
    top_up, top_down = largest(best_up), largest(best_down)
    rates[lane], rates[lane + 1] = top_up + levels[lane], top_down + levels[lane + 1]
    points[lane] = first_with(top_up, best_up, where_up, scan)
    points[lane + 1] = first_with(top_down, best_down, where_down, scan)


@inlined
def second_order(
    scan: np.ndarray,
    width: int,
    K: np.ndarray,
    pairs: Indices,
    levels: Floats,
    rates: Floats,
    points: Indices,
    flat: float,
    moves: Indices,
) -> None:
    """Take the steepest move, and the partner with which an unclipped step would gain most.

    This is the rule of Fan, Chen and Lin (2005).
    """
    most, noise = 0.0, 2.0**-22 if scan.itemsize == 4 else 2.0**-51
    for p in range(len(pairs)):
        first, lane = pairs[p, 0], pairs[p, 1]
        i, alone = points[first], lane == ALONE
        if alone:  # There is no first move, and the best single step takes the partner's place.
            lane, own_rate, own_curvature, coupling = first, 0.0, 0.0, 0.0
        elif len(pairs) == 4 and rates[3 - first] > rates[first]:
            continue  # The other lane that grows a variable is steeper.
        else:
            own_rate, own_curvature = rates[first], scan[OWN_CURVATURE, i]
            coupling = 2.0 if first % 2 == lane % 2 else -2.0
            # A slope of mere rounding would make i, or a copy of it, the best partner for itself.
            size = abs(levels[first] + levels[lane]) + abs(scan[G_CHANGE, i])
            own_rate -= (size + abs(scan[RATE + first, i])) * noise
        direction, own_rate = 1.0 - 2 * (lane % 2), own_rate + levels[lane]
        best = where = here = spread(0, scan)
        for j in range(0, width, lanes_of(scan)):
            slope = load(scan, RATE + lane, j) - direction * load(scan, G_CHANGE, j) + own_rate
            slope = maximum(slope, 0)
            curvature = own_curvature + load(scan, OWN_CURVATURE, j) + coupling * load(K, i, j)
            gain = slope * slope / maximum(curvature, flat)
            where = if_greater(gain, best, here, where)
            best = maximum(gain, best)
            here += lanes_of(scan)
        top = largest(best)
        if top > most:
            most, j = top, first_with(top, best, where, scan)
            if alone:
                moves[0], moves[1] = lane, j
            else:
                moves[0], moves[1], moves[2], moves[3] = first, i, lane, j


@inlined
def rate_of(scan: np.ndarray, levels: Floats, lane: int, i: int) -> float:
    return levels[lane] + scan[RATE + lane, i] - (1.0 - 2 * (lane % 2)) * scan[G_CHANGE, i]


@inlined
def pick(
    state: State, lanes: int, needed: Floats, ranking: int, free_only: int, memory: Indices
) -> tuple[int, int]:
    """The best-ranked move whose rate is above its lane's `needed`; lane -1 if there is none."""
    cells, scan, levels = state
    best, best_lane, best_point = -np.inf, -1, 0
    for lane in range(lanes):
        for i in range(memory[CURSOR] if ranking == NEXT_IN_SWEEP else 0, cells.shape[1]):
            rank = rate_of(scan, levels, lane, i)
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
    state: State,
    lanes: int,
    pairs: Indices,
    rates: Floats,
    rule: int,
    threshold: float,
    memory: Indices,
    needed: Floats,
    moves: Indices,
) -> None:
    """Take a move that is in some pair that violates by `threshold`, then such a partner.

    The sweeps and the choice of partner are those of Platt (1998).
    """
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
        lane, i = pick(state, lanes, needed, ranking, memory[FREE_ONLY], memory)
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

    rate = rate_of(state[1], state[2], lane, i)
    for other in range(lanes):
        needed[other] = np.inf
    for p in range(len(pairs)):
        for side in range(2):
            if pairs[p, side] == lane:
                needed[pairs[p, 1 - side]] = threshold - rate
    for free_only in range(1 if rule == PLATT else 0, -1, -1):
        ranking = STEEPEST if free_only else AT_RANDOM
        other, j = pick(state, lanes, needed, ranking, free_only, memory)
        if other >= 0:
            moves[0], moves[1], moves[2], moves[3] = lane, i, other, j
            return
