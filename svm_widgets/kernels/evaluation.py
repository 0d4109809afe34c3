"""Prepares points for the tile loop and drives it."""

import threading
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from svm_widgets.arrays import Floats, Indices, Points
from svm_widgets.compiled.simd import STRIP_BYTES, aligned, padded
from svm_widgets.compiled.threads import WORTH_A_THREAD, share
from svm_widgets.kernels import tiles

_NO_SLOTS, _NO_POINTS = np.zeros((0, 0), np.int32), np.zeros((0, 0), np.float32)
NO_SMALL_JOBS: tiles.SmallJobs = (
    -1,
    (0, 0, 0.0, 0.0, 0),
    _NO_POINTS,
    _NO_POINTS.ravel(),
    _NO_POINTS,
    _NO_POINTS,
    _NO_SLOTS,
)
# A compiled caller takes several such jobs before it lets Ctrl-C through.
LONGEST_SMALL_JOB = 2e-3


class Form(NamedTuple):
    """A kernel as the tile loop takes it."""

    metric: int
    profile: int
    scale: float
    shift: float = 0.0
    degree: int = 1


class Operand(NamedTuple):
    """Points as the tile loop takes them. Exactly one of `dense` and `sparse` is set."""

    dense: np.ndarray | None
    sparse: tiles.Csr | None
    terms: np.ndarray
    n_features: int
    cost: float
    """The multiplications that one kernel value needs."""

    @classmethod
    def of(cls, X: Points, terms: Floats | None = None, dtype: Any = np.float64) -> "Operand":
        n, d = X.shape
        own_terms = np.zeros(n, dtype) if terms is None else terms.astype(dtype)
        if isinstance(X, np.ndarray):
            return cls(_plain(X, dtype), None, own_terms, d, d)
        csr = (_plain(X.indptr, np.intp), _plain(X.indices, np.int32), _plain(X.data, dtype))
        return cls(None, csr, own_terms, d, 2 * X.nnz / max(n, 1))


def _plain(array: np.ndarray, dtype: Any) -> np.ndarray:
    """Numba would compile again for each other layout, and for read-only arrays."""
    array = np.ascontiguousarray(array, dtype)
    return array if array.flags.writeable else array.copy()


def squared_norms(X: Points) -> Floats:
    if sp.issparse(X):
        sums = np.add.reduceat(np.append(X.data**2, 0.0), X.indptr[:-1])
        return np.where(np.diff(X.indptr) > 0, sums, 0.0)
    return np.einsum("ij,ij->i", X, X)


@lru_cache(maxsize=16)
def _scratch(thread: int, panel_rows: int, dtype: np.dtype) -> tuple[np.ndarray, np.ndarray]:
    """A panel and a tile for one thread, which cost as much to make as a small product does."""
    memory = aligned(tiles.TILE_ROWS + panel_rows, STRIP_BYTES // dtype.itemsize, dtype)
    return memory[tiles.TILE_ROWS :], memory[: tiles.TILE_ROWS]


def _seconds_per_value(cost: float, dtype: np.dtype) -> float:
    return (cost + 20) * dtype.itemsize * 2e-12


def small_jobs(form: Form, points: Operand, threads: int) -> tiles.SmallJobs:
    """Lets compiled code on this thread compute what would not be shared among threads anyway."""
    dtype = points.terms.dtype
    if points.dense is None or dtype != np.float32:
        return NO_SMALL_JOBS
    seconds = WORTH_A_THREAD if threads > 1 else LONGEST_SMALL_JOB
    most = int(seconds / _seconds_per_value(points.cost, dtype))
    panel, tile = _scratch(threading.get_ident(), points.n_features, dtype)
    return most, (*form,), points.dense, points.terms, panel, tile, _NO_SLOTS


def evaluate(
    form: Form,
    target_points: Operand,
    targets: Indices,
    source_points: Operand,
    sources: Indices,
    threads: int,
    coefficients: Floats | None = None,
    out: Floats | None = None,
) -> Floats:
    """coefficients @ K[sources, targets], or without coefficients that block of K itself.

    Rows of the result are padded beyond len(targets), and `out` must have room for that.
    """
    dtype = target_points.terms.dtype
    lanes = STRIP_BYTES // dtype.itemsize
    if coefficients is None:
        weights = np.empty((0, 0), dtype)
        out = aligned(len(sources), padded(len(targets))) if out is None else out
    else:
        weights = _plain(coefficients, dtype)
        out = np.zeros((len(weights), padded(len(targets))))
    panel_rows, cost = target_points.n_features, source_points.cost
    if target_points.sparse is not None and len(targets):
        starts = target_points.sparse[0]
        longest = int((starts[targets + 1] - starts[targets]).max())
        panel_rows = 1 + min(panel_rows, lanes * longest)
        cost = cost if form.metric == tiles.DOT else cost + panel_rows

    def work(start: int, stop: int) -> None:
        panel, tile = _scratch(threading.get_ident(), panel_rows, dtype)
        slots = _NO_SLOTS
        if target_points.sparse is not None:
            slots = np.zeros((3, target_points.n_features + 1), np.int32)
        tiles.fill(
            *form,
            *target_points[:3],
            targets,
            *source_points[:3],
            sources,
            weights,
            out,
            start,
            stop,
            panel,
            tile,
            slots,
        )

    seconds = len(targets) * len(sources) * _seconds_per_value(cost + len(weights), dtype)
    share(work, len(targets), lanes, seconds, threads)
    return out
