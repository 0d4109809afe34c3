"""Solves many small problems in one compiled call, where Python would take longer than SMO.

Each problem joins two groups of points, as one-vs-one joins two classes. It takes the steps that
`OneBlock` would take, so a trace of any one of them ends at the same solution.
"""

from typing import NamedTuple

import numpy as np

from svm_widgets.arrays import Floats, Indices
from svm_widgets.compiled.jit import inlined, jit
from svm_widgets.compiled.simd import SIMD_WIDTH, aligned, padded
from svm_widgets.dual import Dual, cold_start, offsets
from svm_widgets.kernels import Gram
from svm_widgets.solvers.block import newton, smo
from svm_widgets.solvers.block.methods import STEPS_BEFORE_DRIFT
from svm_widgets.solvers.block.selection import SECOND_ORDER
from svm_widgets.solvers.block.stepper import (
    FINISHING_ROUNDS,
    SLICE,
    STEPS_BETWEEN_FINISHING_ROUNDS,
    WRONG_ROLE,
    patience_for,
)
from svm_widgets.solvers.block.table import ALPHA, ROWS, G, lane_pairs, lay_out
from svm_widgets.solvers.decomposition import first_threshold
from svm_widgets.solvers.progress import Progress, announce

# What is declared for each variable; then what each point has beside it.
SIGN, LINEAR, UPPER, RIDGE, VALUE, POINT_G, NORM, DIAGONAL = range(8)
# A problem's results are those of `offsets.summarise`, followed by these.
STEPS, VIOLATION, ROUNDING, FIRST_CAP, RESULTS = range(offsets.GAP + 1, offsets.GAP + 6)
# A compiled call returns after this many steps times points, to let Ctrl-C through.
WORK_AT_ONCE = 10_000_000


class Duals(NamedTuple):
    """Duals of one form, whose points are in the order: first group, second group."""

    variables: Floats
    """The rows SIGN to VALUE, for one dual after the other."""
    starts: Indices
    totals: Floats
    thresholds: Floats
    layers: int
    balanced: bool
    lane_pairs: Indices

    @classmethod
    def of(cls, duals: list[Dual], tol: float) -> "Duals":
        declared = [[d.sign, d.linear, d.upper, d.ridge, cold_start(d)] for d in duals]
        return cls(
            np.array([np.concatenate(row) for row in zip(*declared, strict=True)]),
            np.cumsum([0, *(len(dual.sign) for dual in duals)]),
            np.array([dual.total or 0.0 for dual in duals]),
            np.array([first_threshold(dual, tol) for dual in duals]),
            1 + duals[0].paired,
            duals[0].balanced,
            lane_pairs(duals[0]),
        )


class Batch(NamedTuple):
    """Problems, and the arrays that their solutions go to."""

    duals: Duals
    which: Indices
    """Each problem's position in `duals`."""
    groups: Indices
    """Each problem's two groups."""
    members: Indices
    group_starts: Indices
    """Group c has the points members[group_starts[c] : group_starts[c + 1]], in rising order."""
    starts: Indices
    """Where each problem's points begin in `rows` and `beta`; times the layers, in `alpha`."""
    rows: Indices
    beta: Floats
    alpha: Floats
    results: Floats

    def solve(self, problems: Indices, gram: Gram, points: Indices) -> None:
        """Solve these problems, given the kernel matrix of `points`, which has all of theirs."""
        size = int((self.starts[problems + 1] - self.starts[problems]).max())
        width = padded(size)
        places = np.empty(points.max() + 1, np.intp)
        places[points] = np.arange(len(points))
        scratch = _Scratch(
            aligned(1, ROWS * width)[0],
            aligned(size, width),
            np.empty((DIAGONAL + 1, 2 * size)),
            np.empty(6 * size),
            np.empty((2, size), np.intp),
            np.empty((newton.WORK_ROWS, 2 * width)),
            np.empty((newton.INDEX_ROWS, 2 * size), np.intp),
            aligned(
                self.duals.layers * size, padded(self.duals.layers * size + newton.EXTRA_COLUMNS)
            ),
            *smo.scratch(size),
            np.empty((SLICE, 4)),
        )
        scratch.K.fill(0.0)
        patience = patience_for(self.duals.lane_pairs)
        kernel = _Kernel(gram.whole, gram.diagonal, places)
        while len(problems):
            problems = problems[_solve_some(self, problems, kernel, patience, scratch) :]
            announce(Progress(0, np.inf, np.inf, 0.0))


class _Kernel(NamedTuple):
    K: Floats
    diagonal: Floats
    places: Indices
    """Each point's row in K."""


class _Scratch(NamedTuple):
    cells: Floats
    K: Floats
    variables: Floats
    for_offsets: Floats
    origins: Indices
    """For each point, its place in the whole kernel matrix, and in its declared dual."""
    work: Floats
    free: Indices
    R: Floats
    floats: Floats
    integers: Indices
    scan: Floats
    entries: Floats


@jit
def _solve_some(
    batch: Batch,
    problems: Indices,
    kernel: _Kernel,
    patience: float,
    scratch: _Scratch,
) -> int:
    duals, own, work = batch.duals, scratch.variables, 0
    for done in range(len(problems)):
        if work > WORK_AT_ONCE:
            return done
        p = problems[done]
        n = _gather(batch, p, kernel, scratch)
        m, first, width = duals.layers * n, batch.starts[p], -(-n // SIMD_WIDTH) * SIMD_WIDTH
        cells = scratch.cells[: ROWS * width].reshape(ROWS, width)
        sign, linear, upper, ridge = own[SIGN, :m], own[LINEAR, :m], own[UPPER, :m], own[RIDGE, :m]
        alpha, g = own[VALUE, :m], own[POINT_G, :n]
        n_lanes = 4 if duals.lane_pairs[-1, 0] > 1 else 2
        lay_out(cells, n_lanes, g, own[NORM], own[DIAGONAL], ridge, sign, alpha, upper, linear)
        threshold = duals.thresholds[batch.which[p]]
        steps = _descend_and_finish(
            cells, n, n_lanes, duals.lane_pairs, threshold, patience, scratch
        )
        work += n * (n + steps)

        for k in range(m):
            alpha[k] = batch.alpha[duals.layers * first + k] = cells[ALPHA + (sign[k] < 0), k % n]
        for i in range(n):
            g[i], batch.beta[first + i] = cells[G, i], cells[ALPHA, i] - cells[ALPHA + 1, i]
        out, total, report = (
            batch.results[p],
            duals.totals[batch.which[p]],
            scratch.floats[smo.REPORT],
        )
        for_offsets = scratch.for_offsets[: 3 * m].reshape(3, m)
        offsets.summarise(
            sign, linear, upper, ridge, duals.balanced, total, alpha, g, for_offsets, out
        )
        out[STEPS], out[VIOLATION] = steps, report[smo.VIOLATION]
        out[ROUNDING], out[FIRST_CAP] = report[smo.ROUNDING_LEVEL], upper[0]
    return len(problems)


@inlined
def _gather(batch: Batch, p: int, kernel: _Kernel, scratch: _Scratch) -> int:
    """Set problem p up with its points in rising order, and count them."""
    members, duals, own, origins = batch.members, batch.duals, scratch.variables, scratch.origins
    a, a_end = batch.group_starts[batch.groups[p, 0]], batch.group_starts[batch.groups[p, 0] + 1]
    b, b_end = batch.group_starts[batch.groups[p, 1]], batch.group_starts[batch.groups[p, 1] + 1]
    n, a_start = a_end - a + b_end - b, a
    for i in range(n):
        if b == b_end or (a < a_end and members[a] < members[b]):
            point, origins[1, i] = members[a], a - a_start
            a += 1
        else:
            point, origins[1, i] = members[b], n - (b_end - b)
            b += 1
        batch.rows[batch.starts[p] + i], origins[0, i] = point, kernel.places[point]
    for i in range(n):
        source, target = kernel.K[origins[0, i]], scratch.K[i]
        for j in range(n):
            target[j] = source[np.uintp(origins[0, j])]
        own[POINT_G, i], own[DIAGONAL, i] = 0.0, kernel.diagonal[origins[0, i]]
        own[NORM, i] = np.sqrt(abs(own[DIAGONAL, i]))
    for k in range(duals.layers * n):
        i = k % n
        for row in range(VALUE + 1):
            own[row, k] = duals.variables[row, duals.starts[batch.which[p]] + k - i + origins[1, i]]
        if own[VALUE, k]:
            for j in range(n):
                own[POINT_G, j] += own[SIGN, k] * own[VALUE, k] * scratch.K[i, j]
    return n


@inlined
def _descend_and_finish(
    cells: Floats,
    n: int,
    n_lanes: int,
    pairs: Indices,
    threshold: float,
    patience: float,
    scratch: _Scratch,
) -> int:
    """`Stepper.descend` and `Stepper.finish`, with no log. It gives up on a long solve."""
    report, count = scratch.floats[smo.REPORT], 0
    report[smo.SINCE_NEWTON] = 0
    while True:
        count += _steps(cells, n, n_lanes, pairs, threshold, patience, SLICE, scratch)
        if count >= STEPS_BEFORE_DRIFT:
            report[smo.VIOLATION] = np.inf
            return count
        if report[smo.STATUS] == smo.CONVERGED:
            break
        if report[smo.STATUS] == smo.CRAWLING:
            count += _newton_round(cells, n, n_lanes, pairs, scratch)
    _steps(cells, n, n_lanes, pairs, 0.0, np.inf, 0, scratch)
    for _ in range(FINISHING_ROUNDS):
        if report[smo.VIOLATION] <= report[smo.ROUNDING_LEVEL]:
            break
        count += _newton_round(cells, n, n_lanes, pairs, scratch)
        _steps(cells, n, n_lanes, pairs, 0.0, np.inf, 0, scratch)
        if report[smo.VIOLATION] > WRONG_ROLE * report[smo.ROUNDING_LEVEL]:
            count += _steps(
                cells, n, n_lanes, pairs, 0.0, np.inf, STEPS_BETWEEN_FINISHING_ROUNDS, scratch
            )
    return count


@inlined
def _steps(
    cells: Floats,
    n: int,
    n_lanes: int,
    pairs: Indices,
    threshold: float,
    patience: float,
    limit: int,
    scratch: _Scratch,
) -> int:
    loop = scratch.floats, scratch.integers, scratch.scan, None, scratch.entries[:limit]
    rule = np.intp(SECOND_ORDER)
    return smo.take_steps(cells, scratch.K, n, n_lanes, pairs, rule, threshold, patience, *loop)


@inlined
def _newton_round(cells: Floats, n: int, n_lanes: int, pairs: Indices, scratch: _Scratch) -> int:
    scratch.floats[smo.REPORT, smo.SINCE_NEWTON] = 0
    work, index = scratch.work, scratch.free
    size = newton.list_free(cells, n, n_lanes, pairs, work, index)
    groups = 0 if pairs[0, 1] < 0 else 2 if len(pairs) == 2 else 1
    return (
        size > 0
        and newton.newton_round(
            cells, scratch.K, n_lanes, groups, size, 1e-13, work, index, scratch.R
        )
        > 0
    )
