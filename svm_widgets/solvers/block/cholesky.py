"""A Cholesky factor H = R'R that can lose a variable cheaply, as Newton rounds need.

R is upper triangular, with rows padded for strips. Extra columns to the right of H are carried
along: a column c becomes the solution y of R'y = c, and stays so when a variable is dropped.
"""

import math

from svm_widgets.arrays import Floats
from svm_widgets.compiled.jit import inlined, jit
from svm_widgets.compiled.simd import SIMD_WIDTH, load, spread, store, total


@jit
def factor(R: Floats, size: int, width: int, smallest: float) -> None:
    """Overwrite H with R. No squared pivot falls below the share `smallest` of its diagonal."""
    for top in range(0, size, 4):
        left = top - top % SIMD_WIDTH
        b, c, d = min(top + 1, size - 1), min(top + 2, size - 1), min(top + 3, size - 1)
        floor_a, floor_b, floor_c, floor_d = R[top, top], R[b, b], R[c, c], R[d, d]
        # Four rows at once take their share of the finished rows, which are then read only once.
        for j in range(left, width, SIMD_WIDTH):
            row_a, row_b = load(R, top, j), load(R, b, j)
            row_c, row_d = load(R, c, j), load(R, d, j)
            for i in range(top):
                finished = load(R, i, j)
                row_a -= finished * R[i, top]
                row_b -= finished * R[i, b]
                row_c -= finished * R[i, c]
                row_d -= finished * R[i, d]
            store(R, top, j, row_a)
            store(R, b, j, row_b)
            store(R, c, j, row_c)
            store(R, d, j, row_d)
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
