"""The solver's state: a table with one column per point.

Every point has two slots, for a variable of sign +1 and one of sign -1. A slot that the dual does
not use has a cap of 0. So regression needs only K, not the 2n × 2n matrix Q.

A *move* raises or lowers one point's β through one slot. D falls along it at the rate

    rate = offset - direction · g,

where the offset holds all that does not depend on other points, and is -inf if a bound is in the
way. A *lane* is a row of such offsets, one per point; even lanes raise β and odd lanes lower it.
Where the variables have no fixed total, the better slot is always known, so there are two lanes.
Otherwise each slot has its own two. An SMO step makes one move in each lane of an allowed pair.
"""

import numpy as np

from svm_widgets.arrays import Floats, Indices
from svm_widgets.compiled.jit import inlined, jit_brief
from svm_widgets.compiled.simd import (
    SIMD_WIDTH,
    absolute,
    aligned,
    if_greater,
    largest,
    load,
    maximum,
    padded,
    spread,
    total,
)
from svm_widgets.dual import Dual, Iterate
from svm_widgets.kernels import Gram

# Rows of the table. From ALPHA on, there is one for each slot; OFFSET has one for each lane.
G, CURVATURE, NORM, RIDGE, ALPHA, UPPER, LINEAR, VARIABLE, OFFSET = 0, 1, 2, 3, 4, 6, 8, 10, 12
ROWS = 16
ALONE = -1

# The pairs of lanes that keep the equalities.
NO_EQUALITY = np.array([[0, ALONE], [1, ALONE]])
FIXED_SUM_OF_BETA = np.array([[0, 1]])
FIXED_SUM_PER_SIGN = np.array([[0, 1], [2, 3]])
FIXED_TOTAL = np.array([[0, 1], [0, 2], [3, 1], [3, 2]])

ROUNDING = 2e-15


def lane_pairs(dual: Dual) -> Indices:
    if dual.total is None:
        return FIXED_SUM_OF_BETA if dual.balanced else NO_EQUALITY
    if dual.balanced:
        return FIXED_SUM_PER_SIGN
    return FIXED_SUM_OF_BETA if dual.sign.min() > 0 else FIXED_TOTAL


class Table:
    """The whole problem's table, and the way between its slots and the dual's variables."""

    def __init__(self, dual: Dual, gram: Gram, alpha: Floats, g: Floats) -> None:
        self.n = n = dual.n_points
        self.dual, self.gram = dual, gram
        self.pairs = lane_pairs(dual)
        self.n_lanes = 4 if self.pairs[-1, 0] > 1 else 2
        self.cells = aligned(ROWS, padded(n, SIMD_WIDTH))
        self.g = self.cells[G, :n]
        self.move_to(alpha, g)

    def move_to(self, alpha: Floats, g: Floats) -> None:
        dual = self.dual
        points = g, self.gram.norms, self.gram.diagonal, dual.ridge
        variables = dual.sign, alpha, dual.upper, dual.centred_linear
        lay_out(self.cells, self.n_lanes, *points, *variables)

    def iterate(self) -> Iterate:
        return Iterate(self.dual, self.gram, self.alpha(), self.g.copy())

    def alpha(self) -> Floats:
        slots = self.cells[ALPHA : ALPHA + 2, : self.n]
        return slots.flatten() if self.dual.paired else slots[0] + slots[1]

    def beta(self) -> Floats:
        return self.cells[ALPHA, : self.n] - self.cells[ALPHA + 1, : self.n]


@jit_brief
def lay_out(
    cells: Floats,
    n_lanes: int,
    g: Floats,
    norms: Floats,
    diagonal: Floats,
    ridge: Floats,
    sign: Floats,
    alpha: Floats,
    upper: Floats,
    linear: Floats,
) -> None:
    n = len(g)
    # One short loop per row can be vectorised, where one long loop over the points cannot.
    for i in range(n):
        cells[G, i], cells[NORM, i] = g[i], norms[i]
    for i in range(n):
        cells[CURVATURE, i], cells[RIDGE, i] = diagonal[i] + ridge[i], ridge[i]
    for slot in range(2):
        first = n * slot if len(sign) > n else 0
        fill_slot(cells, ALPHA + slot, n, alpha[first:], sign[first:], slot)
        fill_slot(cells, UPPER + slot, n, upper[first:], sign[first:], slot)
        fill_slot(cells, LINEAR + slot, n, linear[first:], sign[first:], slot)
        for i in range(n):
            cells[VARIABLE + slot, i] = first + i
    for row in range(OFFSET):
        for i in range(n, cells.shape[1]):  # The padding has no caps, so it gets no moves.
            cells[row, i] = 0.0
    for lane in range(ROWS - OFFSET):
        for i in range(cells.shape[1]):
            cells[OFFSET + lane, i] = offset_of(cells, n_lanes, lane, i) if lane < n_lanes else 0.0


@inlined
def fill_slot(cells: Floats, row: int, n: int, values: Floats, sign: Floats, slot: int) -> None:
    for i in range(n):
        value = values[i]
        cells[row, i] = value if sign[i] == 1 - 2 * slot else 0.0


@inlined
def refresh(cells: Floats, n_lanes: int, i: int) -> None:
    """Set point i's offsets after a change to its variables."""
    for lane in range(n_lanes):
        cells[OFFSET + lane, i] = offset_of(cells, n_lanes, lane, i)


@inlined
def offset_of(cells: Floats, n_lanes: int, lane: int, i: int) -> float:
    """Both slots are read, so that choosing between them takes no branch."""
    grower, shrinker, ridge = lane % 2, 1 - lane % 2, cells[RIDGE, i]
    alpha, other = cells[ALPHA + grower, i], cells[ALPHA + shrinker, i]
    growing = -(ridge * alpha + cells[LINEAR + grower, i])
    shrinking = ridge * other + cells[LINEAR + shrinker, i]
    growing = growing if alpha < cells[UPPER + grower, i] else -np.inf
    shrinking = shrinking if other > 0 else -np.inf
    return growing if slot_of(cells, n_lanes, lane, i) == grower else shrinking


@inlined
def slot_of(cells: Floats, n_lanes: int, lane: int, i: int) -> int:
    """The slot that a move goes through. Its variable grows if slot == lane % 2, else shrinks."""
    if n_lanes == 4:
        return lane // 2
    # Letting go of the variable that pulls the other way is never worse than pulling harder.
    return 1 - lane if cells[ALPHA + 1 - lane, i] > 0 else lane


@inlined
def is_free(cells: Floats, i: int) -> bool:
    plus, minus = cells[ALPHA, i], cells[ALPHA + 1, i]
    return ((plus > 0) & (plus < cells[UPPER, i])) | ((minus > 0) & (minus < cells[UPPER + 1, i]))


@jit_brief
def count_free(cells: Floats, n: int) -> int:
    count = 0
    for i in range(n):
        count += is_free(cells, i)
    return count


@jit_brief
def squared_size(cells: Floats) -> float:
    """‖β · norms‖²."""
    squares = spread(0, cells)
    for i in range(0, cells.shape[1], SIMD_WIDTH):
        term = (load(cells, ALPHA, i) - load(cells, ALPHA + 1, i)) * load(cells, NORM, i)
        squares += term * term
    return total(squares)


@jit_brief
def rounding_level(cells: Floats) -> float:
    """The violation that rounding alone can cause: a few units in the last place of |Q|a + |p|."""
    longest = pull = own = spread(0, cells)
    for i in range(0, cells.shape[1], SIMD_WIDTH):
        alpha, norm = load(cells, ALPHA, i) + load(cells, ALPHA + 1, i), load(cells, NORM, i)
        pull += alpha * norm
        longest = maximum(norm, longest)
        size = absolute(load(cells, LINEAR, i) - load(cells, LINEAR + 1, i))
        size += absolute(load(cells, G, i)) + load(cells, RIDGE, i) * alpha
        caps = load(cells, UPPER, i) + load(cells, UPPER + 1, i)
        own = maximum(if_greater(caps, 0, size, 0), own)  # In the padding, g means nothing.
    return ROUNDING * (largest(longest) * total(pull) + largest(own))
