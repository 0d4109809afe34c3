"""Newton's method on θ = (w, b), for problems with many more points than features.

Under a squared loss the primal is a piecewise quadratic in θ, which Newton's method minimises in a
few small solves (Keerthi and DeCoste, 2005). The dual variables follow from the slack:

    α = max(slack / ridge, 0)

A loss with a kink gets there by the augmented Lagrangian method, in stages. Each stage rounds the
kink off over a `width` of f, which makes the primal a piecewise quadratic again, with

    α = clip(the last stage's α + upper · slack / width, 0, upper)

If α comes out as it went in, it solves the true problem, whatever the width.
"""

from collections.abc import Callable, Iterator

import numpy as np

from svm_widgets.arrays import Floats, Indices, support_of
from svm_widgets.compiled.jit import jit
from svm_widgets.compiled.simd import (
    SIMD_WIDTH,
    aligned,
    if_greater,
    load,
    maximum,
    padded,
    spread,
    store,
    total,
)
from svm_widgets.dual import Dual
from svm_widgets.kernels.linear import DOT_PRODUCT
from svm_widgets.kernels.rows import Rows, add_squares
from svm_widgets.solvers.block import cholesky
from svm_widgets.solvers.work import newton_work

MOST_SOLVES, MOST_TRIALS = 400, 40
NARROWING = 0.3
# A line search ends once the slope is this share of what it was.
FLAT_ENOUGH = 0.1
# From this many dense features and points on, the kernels' tile loop builds the Hessian faster.
WIDE, MANY, POINTS_AT_ONCE = 12, 64, 512
# Rows of the table, which has a column per point. From AT_ZERO on there is one for each of a
# point's variables, which is clip(AT_ZERO - SIGN · RATE · f / width, 0, UPPER).
F, CHANGE, BETA, STIFFNESS, AT_ZERO = range(5)
SIGN, RATE, UPPER, PER_VARIABLE = AT_ZERO + 1, AT_ZERO + 2, AT_ZERO + 3, 4


def newton_stages(
    dual: Dual,
    rows: Rows,
    longest: float,
    alpha: Floats,
    threshold: float,
    threads: int,
    announce: Callable[[float], None],
) -> Iterator[tuple[Floats, float]]:
    """After each stage: α, and the work that it took.

    `longest` is the largest length of a point. Only the last α meets an equality closely.
    """
    primal = _Primal(dual, rows, alpha, threads)
    assert not callable(dual.unit)
    width = 1.0 if dual.squared else dual.unit
    while primal.n_solves < MOST_SOLVES:
        primal.round_off(np.zeros_like(alpha) if dual.squared else alpha, width)
        is_last, movement = dual.squared or width <= threshold, np.inf
        # An error in w moves no f by more than its length times `longest`.
        while (error := primal.gradient_norm() * (longest + 1)) > threshold / 4:
            if (
                movement <= (1e-6 * threshold if is_last else width)
                or primal.n_solves == MOST_SOLVES
            ):
                break
            movement = primal.step()
            announce(movement)
        before, alpha = alpha, primal.alpha()
        # This bounds the slack of any variable that could still move.
        drift = 0.0 if dual.squared else width * float((np.abs(alpha - before) / dual.upper).max())
        yield alpha, primal.take_work()
        if not drift > threshold / 2 and (is_last or error <= threshold / 4):
            return
        width = max(NARROWING * width, threshold / 4)


class _Primal:
    """The rounded primal at θ. Few points change their role at a time, so its sums are updated."""

    def __init__(self, dual: Dual, rows: Rows, alpha: Floats, threads: int) -> None:
        n, size = dual.n_points, rows.n_features + 1
        self.dual, self.threads, self.n_solves, self._work = dual, threads, 0, 0.0
        self.rows = rows._replace(constant=1.0) if dual.balanced else rows
        self.is_w = np.append(np.ones(size - 1), not dual.balanced)
        self.table = aligned(AT_ZERO + PER_VARIABLE * (len(alpha) // n), padded(n, SIMD_WIDTH))
        self.table.fill(0.0)
        self._per_variable(SIGN)[:] = dual.sign.reshape(-1, n)
        self._per_variable(UPPER)[:] = dual.upper.reshape(-1, n)
        self._per_variable(RATE)[:] = (1 / dual.ridge if dual.squared else dual.upper).reshape(
            -1, n
        )
        self.everyone, self.sums = np.arange(n), np.zeros(2)
        self.beta, self.stiffness = dual.beta(alpha), np.zeros(n)
        used = support_of(self.beta)
        self.pull = self.rows.total(used, self.beta[used], threads)
        """Σ β x, at `beta`."""
        self.curvature = np.zeros((size, size))
        """The upper triangle of Σ stiffness · x x', at `stiffness`."""
        self.theta = self.is_w * self.pull
        if len(used):
            self.table[F, :n] = self.rows.times(self.theta, self.everyone, threads)

    def _per_variable(self, row: int) -> Floats:
        return self.table[row::PER_VARIABLE, : self.dual.n_points]

    def round_off(self, centre: Floats, width: float) -> None:
        at_zero, self.scale = self._per_variable(AT_ZERO), 1 / width
        np.multiply(self._per_variable(RATE), self.dual.linear.reshape(at_zero.shape), out=at_zero)
        at_zero *= -self.scale
        at_zero += centre.reshape(at_zero.shape)
        _respond(self.table, self.scale, 0.0, self.sums)

    def alpha(self) -> Floats:
        """A point's two variables never both gain from being above 0."""
        return np.maximum(self.dual.sign * self.dual.per_variable(self.beta), 0.0)

    def take_work(self) -> float:
        work, self._work = self._work, 0.0
        return work

    def gradient_norm(self) -> float:
        moved, change = self._catch_up(self.beta, BETA)
        self.pull += self.rows.total(moved, change, self.threads)
        self._work += len(moved) * self.rows.mean_length
        return float(np.square(self.pull - self.is_w * self.theta).sum()) ** 0.5

    def _catch_up(self, old: Floats, row: int) -> tuple[Indices, Floats]:
        """Bring `old` up to the table's row, and say where and by how much it has changed."""
        change = self.table[row, : len(old)] - old
        old[:] = self.table[row, : len(old)]
        moved = support_of(change)
        return moved, change[moved]

    def step(self) -> float:
        """Take a Newton step, after `gradient_norm`, and return the largest change in f."""
        downhill, n = self.pull - self.is_w * self.theta, len(self.beta)
        step = _solve(self._hessian(), downhill)
        change = self.table[CHANGE, :n] = self.rows.times(step, self.everyone, self.threads)
        length = self._search_line(step, float((downhill * step).sum()))
        self.theta += length * step
        self.table[F, :n] += length * change
        self.n_solves += 1
        self._work += n * self.rows.mean_length + newton_work(len(step), 0)
        return max(float(change.max()), -float(change.min()))

    def _hessian(self) -> Floats:
        moved, change = self._catch_up(self.stiffness, STIFFNESS)
        free = support_of(self.stiffness)
        if len(free) <= len(moved):
            moved, change = free, self.stiffness[free]
            self.curvature.fill(0.0)
        _add_squares(self.rows, moved, change, self.curvature)
        self._work += len(moved) * self.rows.mean_length**2 / 2
        # Where no variable is free, nothing holds b; it then steps as a weight would.
        return self.scale * self.curvature + np.diag(np.maximum(self.is_w, not len(free)))

    def _search_line(self, step: Floats, descent: float) -> float:
        """Find where the slope is 0, by Newton's method inside a shrinking bracket."""
        own_slope, own_bend = (
            float((self.is_w * step * each).sum()) for each in (self.theta, step)
        )
        low, high, guess = 0.0, np.inf, 1.0
        for _ in range(MOST_TRIALS):
            length = guess
            _respond(self.table, self.scale, length, self.sums)
            slope, bend = own_slope + length * own_bend - self.sums[0], own_bend + self.sums[1]
            if not abs(slope) > FLAT_ENOUGH * descent:
                break
            low, high = (length, high) if slope < 0 else (low, length)
            guess = length - slope / bend if bend > 0 else np.inf
            if not low < guess < high:
                guess = (low + high) / 2 if high < np.inf else 2 * low
        return length


@jit
def _respond(table: Floats, scale: float, length: float, sums: Floats) -> None:
    """Set BETA and STIFFNESS for f + length · change. `sums` gets the loss's slope and bend."""
    slope = bend = spread(0, table)
    for i in range(0, table.shape[1], SIMD_WIDTH):
        change = load(table, CHANGE, i)
        f = (load(table, F, i) + length * change) * scale
        beta = stiffness = spread(0, table)
        for k in range(0, len(table) - AT_ZERO, PER_VARIABLE):
            sign, rate = load(table, SIGN + k, i), load(table, RATE + k, i)
            upper, wanted = load(table, UPPER + k, i), load(table, AT_ZERO + k, i) - sign * rate * f
            beta += sign * if_greater(wanted, upper, upper, maximum(wanted, 0))
            stiffness += if_greater(wanted, upper, 0, if_greater(wanted, 0, rate, 0))
        store(table, BETA, i, beta)
        store(table, STIFFNESS, i, stiffness)
        slope += beta * change
        bend += stiffness * change * change
    sums[0], sums[1] = total(slope), scale * total(bend)


def _add_squares(rows: Rows, points: Indices, factors: Floats, matrix: Floats) -> None:
    d = rows.n_features
    is_wide = d >= WIDE and len(points) >= MANY and not rows.is_sparse
    size = POINTS_AT_ONCE if is_wide else 1 + int(2e7 / rows.mean_length**2)
    for first in range(0, len(points), size):
        own = slice(first, first + size)
        if is_wide:
            part = np.full((d + 1, len(points[own])), rows.constant)
            part[:d] = rows.values.reshape(-1, d)[points[own]].T
            matrix += DOT_PRODUCT.matrix(part * factors[own], part)
        else:
            add_squares(rows, points[own], factors[own], matrix)


def _solve(matrix: Floats, right: Floats) -> Floats:
    """From the upper triangle. Not by LAPACK, whose last digits depend on its number of threads."""
    size = len(right)
    R, solution = aligned(size, padded(size + 1)), np.zeros((1, padded(size)))
    R.fill(0.0)
    R[:, :size], R[:, size] = matrix, right
    cholesky.factor(R, size, size + 1, 1e-14)
    cholesky.solve_backwards(R, size, size, solution, 0)
    return solution[0, :size]
