"""Drives the tile loop, from Python or from compiled code: its scratch memory and its threads."""

import threading
from functools import cache, lru_cache
from typing import Any

import numpy as np

from svm_widgets.arrays import Floats, Indices
from svm_widgets.compiled.simd import STRIP_BYTES, WIDE_BYTES, aligned, padded
from svm_widgets.compiled.team import THREADS, Team, team_of
from svm_widgets.kernels import tiles
from svm_widgets.kernels.operands import DENSE, Operand, plain

# Seconds of work that are worth a helper: one that may be asleep, and one in the midst of a fit.
WORTH_WAKING, WORTH_SHARING = 60e-6, 8e-6
# A compiled caller takes several calls of this length before it lets Ctrl-C through.
LONGEST_CALL = 10e-3

Groups = tuple[Indices, Indices]
"""Where each group of sources ends, and the output that each row of coefficients adds to in it."""

_NO_INDICES = np.zeros(0, np.intp)
_NO_BLOCK = {np.dtype(dtype): np.zeros((0, 0), dtype) for dtype in (np.float32, np.float64)}


def _seconds_per_value(cost: float, itemsize: int) -> float:
    """A rough guess, which decides how work is shared and never changes a result."""
    return (cost + 10) * itemsize * 4e-12


@cache
def _one_group(outputs: int) -> Indices:
    return np.arange(outputs)[None]


@lru_cache(maxsize=16)
def _scratch(thread: int, seats: int, rows: int, dtype: np.dtype, columns: int | None) -> Any:
    """A tile and a panel for each seat, and an index. Making them costs as much as a small job."""
    lanes = (STRIP_BYTES if columns is None else WIDE_BYTES) // dtype.itemsize
    memory = aligned(seats * (tiles.PANEL + rows), lanes, dtype).reshape(seats, -1, lanes)
    memory[:, : tiles.PANEL + 1] = 0.0
    return memory, np.zeros((seats, columns or 0), np.uint32), np.zeros((seats, 2, rows), np.uint32)


def _equipment(targets: Operand, sources: Operand, threads: int) -> tuple[Any, np.ndarray, Team]:
    """The `sparse`, `scratch` and `team` of `tiles.fill`."""
    team, dtype = team_of(threads), targets.terms.dtype
    rows, columns = targets.n_features, None
    if targets.is_sparse:  # Rounded up, so that other points can use the same memory.
        columns = 1 << (max(rows, sources.n_features) - 1).bit_length()
        rows = 1 + min(columns, WIDE_BYTES // dtype.itemsize << targets.longest.bit_length())
    scratch, *index = _scratch(threading.get_ident(), int(team[1][THREADS]), rows, dtype, columns)
    # Small problems need only the dense float64 loop, which is thus quicker to compile.
    is_plain = columns is None and dtype == np.float64
    return None if is_plain else (targets.pattern, sources.pattern, *index), scratch, team


def evaluate(
    form: tiles.Form,
    target_points: Operand,
    targets: Indices,
    source_points: Operand,
    sources: Indices,
    threads: int,
    coefficients: Floats | None = None,
    groups: Groups | None = None,
    out: np.ndarray | None = None,
) -> Floats:
    """coefficients @ K[sources, targets], or without coefficients that block of K itself.

    Rows of the result are padded beyond len(targets), and `out` must have room for that.
    """
    dtype, nothing = target_points.terms.dtype, _NO_BLOCK[np.dtype(np.float64)]
    sums: tiles.Sums
    if coefficients is None:
        block = out = aligned(len(sources), padded(len(targets)), dtype) if out is None else out
        sums = _NO_BLOCK[dtype], _NO_INDICES, _one_group(0), nothing
    else:
        ends, outputs = groups or (_NO_INDICES, _one_group(len(coefficients)))
        count = int(outputs.max()) + 1 if groups else len(coefficients)
        out = aligned(count, padded(len(targets), STRIP_BYTES // dtype.itemsize))
        if count == 0:
            return out
        block, sums = _NO_BLOCK[dtype], (plain(coefficients, dtype), ends, outputs, out)
    cost = source_points.cost + len(sums[0])
    if target_points.is_sparse and form.metric != tiles.DOT:
        cost += min(target_points.n_features, WIDE_BYTES / dtype.itemsize * target_points.cost)
    per_target = max(len(sources), 1) * _seconds_per_value(cost, dtype.itemsize)
    if len(targets) * per_target < 2 * WORTH_WAKING:
        threads = 1
    sparse, scratch, team = _equipment(target_points, source_points, threads)
    seats, _, lanes = scratch.shape
    team[1][THREADS] = min(seats, 1 + len(targets) * per_target // WORTH_WAKING)
    size = seats * lanes * (1 + int(LONGEST_CALL / per_target) // lanes)
    rows = (*target_points[:2], targets), (*source_points[:2], sources)
    is_symmetric = coefficients is None and sources is targets and source_points is target_points
    for start in range(0, len(targets), size):
        stop = min(start + size, len(targets))
        tiles.fill(form, *rows, sparse, sums, block, is_symmetric, start, stop, scratch, team, 0)
    return out


def small_jobs(form: tiles.Form, points: Operand, threads: int) -> tiles.SmallJobs:
    sparse, scratch, team = _equipment(points, points, threads)
    seconds = _seconds_per_value(points.cost, scratch.itemsize)
    is_slow = points.is_sparse and form.metric != tiles.DOT
    most = -1 if is_slow else int(len(scratch) * LONGEST_CALL / seconds)
    shared = 1 + int(WORTH_SHARING / seconds)
    outputs = _NO_INDICES, _one_group(1), _one_group(0)
    return tiles.SmallJobs(most, shared, form, *points[:2], sparse, scratch, team, *outputs)


_NO_POINTS = Operand(
    _NO_BLOCK[np.dtype(np.float32)], np.zeros(0, np.float32), DENSE, 1, 1, np.zeros(0)
)
NO_SMALL_JOBS = small_jobs(tiles.Form(0, 0, 0.0), _NO_POINTS, 1)._replace(most=-1)
