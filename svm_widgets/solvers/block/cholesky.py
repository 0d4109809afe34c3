"""A Cholesky factor H = R'R that can lose a variable cheaply, as Newton rounds need.

R is upper triangular, with rows padded for strips. Extra columns to the right of H are carried
along: a column c becomes the solution y of R'y = c, and stays so when a variable is dropped.
"""

import math

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.compiled.jit import inlined, jit
from svm_widgets.compiled.simd import SIMD_WIDTH, load, padded, spread, store, total
from svm_widgets.compiled.team import Team, disband, gather, next_piece, team_of, this_call

# A large factor is made a band of rows at a time. That suits the caches, threads and Ctrl-C.
LARGEST_IN_ONE_CALL, NARROW_BAND, WIDE_BAND = 192, 32, 64
FINISHED_AT_ONCE = 64


def factor(R: Floats, size: int, width: int, smallest: float, threads: int = 1) -> None:
    """Overwrite H with R. No squared pivot falls below the share `smallest` of its diagonal."""
    if size <= LARGEST_IN_ONE_CALL:
        factor_rows(R, 0, size, width, smallest)
        return
    team, band = team_of(threads), NARROW_BAND if size < 16 * WIDE_BAND else WIDE_BAND
    for first in range(0, size, band):
        last = min(first + band, size)
        eliminate(R, first, last, width, team, 0)
        factor_rows(R, first, last, width, smallest)


@inlined
def subtract_finished(R: Floats, top: int, last: int, j: int, start: int, stop: int) -> None:
    """Take the share of the finished rows start:stop out of one strip of four rows at once."""
    b, c, d = min(top + 1, last - 1), min(top + 2, last - 1), min(top + 3, last - 1)
    row_a, row_b, row_c, row_d = load(R, top, j), load(R, b, j), load(R, c, j), load(R, d, j)
    for i in range(np.uintp(start), np.uintp(stop)):
        finished = load(R, i, j)
        row_a -= finished * R[i, top]
        row_b -= finished * R[i, b]
        row_c -= finished * R[i, c]
        row_d -= finished * R[i, d]
    store(R, top, j, row_a)
    store(R, b, j, row_b)
    store(R, c, j, row_c)
    store(R, d, j, row_d)


@jit
def eliminate(R: Floats, first: int, last: int, width: int, team: Team, seat: int) -> None:
    """Take the share of all earlier rows out of rows first:last, right of their diagonal block."""
    gather(team, seat, this_call())
    side = padded(last - first, SIMD_WIDTH)
    while True:
        left = padded(last, SIMD_WIDTH) + side * next_piece(team)
        if left >= width:
            break
        for start in range(0, first, FINISHED_AT_ONCE):
            stop = min(start + FINISHED_AT_ONCE, first)
            for top in range(first, last, 4):
                for j in range(left, min(left + side, width), SIMD_WIDTH):
                    subtract_finished(R, top, last, j, start, stop)
    disband(team, seat)


@jit
def factor_rows(R: Floats, first: int, last: int, width: int, smallest: float) -> None:
    """Finish rows first:last, after `eliminate` if there are earlier ones."""
    for top in range(first, last, 4):
        left = top - top % SIMD_WIDTH
        b, c, d = min(top + 1, last - 1), min(top + 2, last - 1), min(top + 3, last - 1)
        floor_a, floor_b, floor_c, floor_d = R[top, top], R[b, b], R[c, c], R[d, d]
        for j in range(left, width, SIMD_WIDTH):
            subtract_finished(R, top, last, j, 0 if j < last else first, top)
        for k in range(top, d + 1):
            for i in range(top, k):
                for j in range(left, width, SIMD_WIDTH):
                    store(R, k, j, load(R, k, j) - load(R, i, j) * R[i, k])
            pivot = math.sqrt(max(R[k, k], smallest * floor_a))
            floor_a, floor_b, floor_c = floor_b, floor_c, floor_d
            for j in range(left, width, SIMD_WIDTH):
                store(R, k, j, load(R, k, j) * (1 / pivot))
            for j in range(left, k):
                R[k, j] = 0.0
            R[k, k] = pivot


@inlined
def drop(R: Floats, size: int, width: int, gone: int) -> None:
    """Fold row `gone` into the later rows by Givens rotations. A zero pivot marks it as dropped."""
    R[gone, gone] = 0.0
    for k in range(gone + 1, size):
        if R[k, k] > 0:
            length = math.sqrt(R[k, k] * R[k, k] + R[gone, k] * R[gone, k])
            cosine, sine = R[k, k] / length, R[gone, k] / length
            for j in range(k - k % SIMD_WIDTH, width, SIMD_WIDTH):
                kept, folded = load(R, k, j), load(R, gone, j)
                store(R, k, j, cosine * kept + sine * folded)
                store(R, gone, j, cosine * folded - sine * kept)
    for j in range(width):
        R[gone, j] = 0.0


@jit
def solve_backwards(R: Floats, size: int, column: int, out: Floats, row: int) -> None:
    """Solve R x = R[:, column] into out[row], with x = 0 for the dropped variables."""
    for j in range(0, size, SIMD_WIDTH):
        store(out, row, j, spread(0, out))
    for k in range(size - 1, -1, -1):
        if R[k, k] > 0:
            known = spread(0, out)
            for j in range(k - k % SIMD_WIDTH, size, SIMD_WIDTH):
                known += load(R, k, j) * load(out, row, j)
            out[row, k] = (R[k, column] - total(known)) / R[k, k]
