"""A Newton round: the exact minimum of D over the free variables, with the others held.

SMO finds out which variables are free long before it finds their digits. A round heads straight
for the minimum; whenever a bound blocks the way, it holds that variable too and aims again.

The equalities split the free variables into at most two groups, each with a fixed sum of z·a.
"""

import numpy as np

from svm_widgets.arrays import Floats, Indices
from svm_widgets.compiled.jit import inlined, jit, jit_brief
from svm_widgets.compiled.simd import SIMD_WIDTH, add_to, load, spread, store
from svm_widgets.solvers.block.cholesky import drop, factor_rows, solve_backwards
from svm_widgets.solvers.block.table import ALPHA, CURVATURE, LINEAR, RIDGE, UPPER, G, refresh

# Rows of the scratch arrays: one column per free variable, except in G_CHANGE.
VALUE, LOW, HIGH, DOWNHILL, SIGN, Z, DELTA, G_CHANGE = np.arange(8)
POINT, SLOT, GROUP = range(3)
WORK_ROWS, INDEX_ROWS, EXTRA_COLUMNS = 8, 3, 3
# Holding a variable costs about size² operations, and a round must end soon enough for Ctrl-C.
LONGEST_ROUND = 10**9


@jit_brief
def list_free(
    cells: Floats, n: int, n_lanes: int, pairs: Indices, work: Floats, index: Indices
) -> int:
    size = 0
    for i in range(n):
        # With no tube, D is smooth where β changes sign, so one variable can stand for both.
        is_smooth = (
            (n_lanes == 2)
            & (cells[LINEAR, i] == -cells[LINEAR + 1, i])
            & (cells[UPPER, i] * cells[UPPER + 1, i] > 0)
            & (cells[ALPHA, i] * cells[ALPHA + 1, i] == 0)
        )
        for slot in range(2):
            alpha, sign = cells[ALPHA + slot, i], 1.0 - 2 * slot
            stands_for_both = is_smooth & ((slot == 1) == (cells[ALPHA + 1, i] > 0))
            low = -cells[UPPER + 1 - slot, i] if stands_for_both else 0.0
            if low < alpha < cells[UPPER + slot, i]:
                work[VALUE, size], work[LOW, size] = alpha, low
                work[HIGH, size], work[SIGN, size] = cells[UPPER + slot, i], sign
                work[Z, size] = sign if n_lanes == 2 else 1.0
                own_gradient = cells[RIDGE, i] * alpha + cells[LINEAR + slot, i]
                work[DOWNHILL, size] = -sign * cells[G, i] - own_gradient
                index[POINT, size], index[SLOT, size] = i, slot
                index[GROUP, size] = slot if len(pairs) == 2 and n_lanes == 4 else 0
                size += 1
    return size


@inlined
def level(work: Floats, row: int, index: Indices, size: int, groups: int) -> None:
    """Remove from work[row] the part that would change a group's sum. Held variables have z = 0."""
    for group in range(groups):
        excess = members = 0.0
        for k in range(size):
            if index[GROUP, k] == group:
                excess += work[Z, k] * work[row, k]
                members += abs(work[Z, k])
        for k in range(size):
            if index[GROUP, k] == group and members > 0:
                work[row, k] -= work[Z, k] * excess / members


@inlined
def newton_round(
    cells: Floats,
    K: Floats,
    n_lanes: int,
    groups: int,
    size: int,
    damping: float,
    work: Floats,
    index: Indices,
    R: Floats,
) -> float:
    """Take a round on the variables that `list_free` found. Returns the fall in D, 0 if none."""
    assemble(cells, K, groups, size, damping, work, index, R)
    factor_rows(R, np.intp(0), size, size + EXTRA_COLUMNS, damping)
    walk(groups, size, work, index, R)
    return commit(cells, K, n_lanes, size, work, index)


@jit
def assemble(
    cells: Floats,
    K: np.ndarray,
    groups: int,
    size: int,
    damping: float,
    work: Floats,
    index: Indices,
    R: Floats,
) -> None:
    """Write the free variables' part of Q to R, with the gradient and the equalities beside it."""
    width = size + EXTRA_COLUMNS
    level(work, DOWNHILL, index, size, groups)
    # Q may be singular across the equalities. Adding z z' cures that, and is 0 along them.
    stiffness = 1e-100
    for k in range(size):
        stiffness += cells[CURVATURE, index[POINT, k]] / (size * size)
    for k in range(size):
        for j in range(k - k % SIMD_WIDTH, width, SIMD_WIDTH):
            store(R, k, j, spread(0, R))
        i, sign, group = index[POINT, k], work[SIGN, k], index[GROUP, k]
        pull = stiffness * work[Z, k] if groups > 0 else 0.0
        for j in range(k, size):
            R[k, j] = sign * work[SIGN, j] * K[i, np.uintp(index[POINT, j])] + (
                pull * work[Z, j] * (group == index[GROUP, j])
            )
        R[k, k] = (R[k, k] + cells[RIDGE, i]) * (1 + damping) + damping * stiffness
        R[k, size], R[k, size + 1 + group] = work[DOWNHILL, k], work[Z, k]


@jit
def walk(groups: int, size: int, work: Floats, index: Indices, R: Floats) -> None:
    """With R factored, move work[VALUE] to the minimum. A variable that meets a bound is held."""
    width = size + EXTRA_COLUMNS
    for _ in range(min(size, LONGEST_ROUND // (size * size) + 1)):
        # Through R, the equalities become a plain projection away from their columns.
        for group in range(groups):
            column, members = size + 1 + group, 0.0
            for k in range(size):
                members += abs(work[Z, k]) * (index[GROUP, k] == group)
            for other in range(size, size + 1 + groups if members > 0 else size):
                if other == size or other > column:
                    overlap = length = 0.0
                    for k in range(size):
                        overlap += R[k, column] * R[k, other]
                        length += R[k, column] * R[k, column]
                    for k in range(size):
                        R[k, other] -= R[k, column] * (overlap / length)
        solve_backwards(R, size, size, work, DELTA)
        level(work, DELTA, index, size, groups)

        share = 1.0
        for k in range(size):
            if work[DELTA, k] != 0:
                bound = work[HIGH, k] if work[DELTA, k] > 0 else work[LOW, k]
                share = min(share, (bound - work[VALUE, k]) / work[DELTA, k])
        for k in range(size):
            R[k, size] *= 1 - share
        for k in range(size):
            step = share * work[DELTA, k]
            bound = work[HIGH, k] if work[DELTA, k] > 0 else work[LOW, k]
            if work[DELTA, k] != 0 and abs(bound - work[VALUE, k]) <= abs(step) * (1 + 1e-11):
                work[VALUE, k], work[Z, k] = bound, 0.0
                drop(R, size, width, k)
            else:
                work[VALUE, k] += step
        if not share < 1:
            break


@jit
def commit(
    cells: Floats, K: np.ndarray, n_lanes: int, size: int, work: Floats, index: Indices
) -> float:
    """Put the new values in the table, if they lower D. Returns by how much."""
    change = work[G_CHANGE, : cells.shape[1]]
    for j in range(len(change)):
        change[j] = 0.0
    for k in range(size):
        i = index[POINT, k]
        work[DELTA, k] = work[VALUE, k] - cells[ALPHA + index[SLOT, k], i]
        row, shift = K[i], work[SIGN, k] * work[DELTA, k]
        for j in range(len(change)):
            change[j] += row[j] * shift
    gain = 0.0
    for k in range(size):
        i, delta = index[POINT, k], work[DELTA, k]
        bend = work[SIGN, k] * work[G_CHANGE, i] + cells[RIDGE, i] * delta
        gain += delta * (work[DOWNHILL, k] - bend / 2)
    if not 0 < gain < np.inf:  # Rounding has spoilt the round.
        return 0.0

    for j in range(0, cells.shape[1], SIMD_WIDTH):
        add_to(cells, G, j, load(work, G_CHANGE, j))
    for k in range(size):
        i, slot, value = index[POINT, k], index[SLOT, k], work[VALUE, k]
        cells[ALPHA + slot, i] = max(value, 0.0)
        if value < 0:
            cells[ALPHA + 1 - slot, i] = -value
        refresh(cells, n_lanes, i)
    return gain
