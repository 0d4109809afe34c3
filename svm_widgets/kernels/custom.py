"""Kernels that the user supplies: as a matrix, or as a function."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse as sp

from svm_widgets.arrays import Floats, Indices, Points
from svm_widgets.compiled.jit import jit
from svm_widgets.compiled.threads import share
from svm_widgets.kernels.gram import Gram
from svm_widgets.kernels.kernel import Kernel
from svm_widgets.kernels.rows import PARTS, SECONDS_PER_VALUE, Rows, add_row, dot, read_only

VALUES_AT_ONCE = 2**20
# Squared distances between larger values would overflow.
LARGEST_VALUE = 1e150
# Rounding may part K[i, j] from K[j, i] by this share of the largest value.
ASYMMETRY = 1e-4


def _batches(count: int, width: int) -> Iterator[slice]:
    size = max(1, VALUES_AT_ONCE // max(width, 1))
    return (slice(start, start + size) for start in range(0, count, size))


def require_symmetric(K: Floats, what: str, threads: int = 1) -> None:
    """Also refuses a matrix that has NaN, or values too large to square."""
    if _looks_symmetric(K, threads):
        return
    largest = max(K.max(), -K.min())
    if not largest < LARGEST_VALUE:
        raise ValueError(f"{what} has values too large to compute with; rescale it.")
    side = 256  # A square this size stays in the cache while it is read across.
    for top in range(0, len(K), side):
        for left in range(0, top + 1, side):
            rows, columns = slice(top, top + side), slice(left, left + side)
            mismatch = np.abs(K[rows, columns] - K[columns, rows].T)
            if mismatch.max() > ASYMMETRY * largest:
                i, j = np.add(np.unravel_index(mismatch.argmax(), mismatch.shape), (top, left))
                raise ValueError(
                    f"{what} is not symmetric: K[{i}, {j}] is {K[i, j]:g} but K[{j}, {i}] is "
                    f"{K[j, i]:g}. A kernel has k(x, z) = k(z, x); (K + K.T) / 2 is the nearest."
                )


def _looks_symmetric(K: Floats, threads: int) -> bool:
    """Whether K v = K' v for an irregular v, as in Freivalds' test. It reads K once, by rows."""
    n, rows = len(K), Rows.dense(K)
    v = 1 + np.arange(n + 1) ** 2 * 2**0.5 % 1  # Scattered between 1 and 2.
    across, down = np.empty(n), np.zeros((PARTS, n + 1))

    def work(start: int, stop: int) -> None:
        for part in range(start, stop):
            _times_both_ways(
                rows, n * part // PARTS, n * (part + 1) // PARTS, v, across, down[part]
            )

    share(work, PARTS, 1, K.size * SECONDS_PER_VALUE, threads)
    with np.errstate(invalid="ignore", over="ignore"):
        mismatch = np.abs(across - down.sum(axis=0)[:n]).max()
    scale = np.abs(K.diagonal()).max()
    return bool(mismatch <= ASYMMETRY * scale and max(scale, np.abs(across).max()) < LARGEST_VALUE)


@jit
def _times_both_ways(
    rows: Rows, first: int, end: int, v: Floats, across: Floats, down: Floats
) -> None:
    for i in range(first, end):
        add_row(rows, i, v[i], down)
        across[i] = dot(rows, i, v)


class StoredGram(Gram):
    def __init__(self, K: Floats, threads: int = 1) -> None:
        self.K, self.threads = read_only(K, np.float64), threads
        self._rows = Rows.dense(self.K)
        self.diagonal = K.diagonal().copy()

    def fill_block(self, rows: Indices, out: Floats) -> None:
        _copy_block(self.K, read_only(rows, np.intp), out)

    def product(self, targets: Indices, sources: Indices, coefficients: Floats) -> Floats:
        return self._rows.total(sources, coefficients, self.threads)[targets]


@jit
def _copy_block(K: Floats, rows: Indices, out: Floats) -> None:
    """From one half of K alone, so that the block is exactly symmetric."""
    # Eight rows are mirrored together, since they fill a line of the cache.
    for top in range(0, len(rows), 8):
        bottom = min(top + 8, len(rows))
        for a in range(top, bottom):
            source, target = K[rows[a]], out[a]
            for b in range(a + 1):
                target[b] = source[np.uintp(rows[b])]
        for b in range(bottom):
            for a in range(max(top, b + 1), bottom):
                out[b, np.uintp(a)] = out[np.uintp(a), b]


def _combine(coefficients: Points, K: Floats) -> Floats:
    """coefficients @ K.T. Not by BLAS, whose last digits depend on its number of threads."""
    return (
        coefficients @ K.T if sp.issparse(coefficients) else np.einsum("kj,ij->ki", coefficients, K)
    )


@dataclass(frozen=True, eq=False)
class Precomputed(Kernel):
    """Each row of X holds a point's kernel values against all of the training points."""

    name = "precomputed"
    self_similarity: float | None = None
    """k(x, x), if it is the same for all training points."""

    @classmethod
    def of(cls, K: Floats, threads: int = 1) -> "Precomputed":
        if K.shape[0] != K.shape[1]:
            raise ValueError(
                f"A precomputed kernel must be a square matrix, but X has shape {K.shape}; "
                "pass k(x, z) for all pairs of training points, or choose another kernel."
            )
        require_symmetric(K, "The precomputed kernel", threads)
        is_constant = np.abs(K.diagonal() - K[0, 0]).max() <= 1e-6 * abs(K[0, 0])
        return cls(float(K[0, 0]) if is_constant else None)

    def gram(self, X: Points, threads: int = 1) -> Gram:
        return StoredGram(X, threads)

    def basis(self, X: Points, rows: Indices) -> Points:
        return rows

    def subset(self, X: Points, rows: Indices) -> Points:
        return X[rows[:, None], rows]

    def matrix(self, A: Points, B: Points) -> Floats:
        return A.take(B, axis=1)

    def diagonal(self, X: Points) -> Floats:
        if self.self_similarity is None:
            raise ValueError(
                "The distance to the centre needs k(x, x), which differs between points and is "
                "not in a precomputed kernel; pass the kernel as a function instead."
            )
        return np.full(len(X), self.self_similarity)

    def expand(self, X: Points, basis: Points, coefficients: Floats, threads: int = 1) -> Floats:
        return _combine(coefficients, self.matrix(X, basis))


class Items:
    """A list, Series or DataFrame of points, whose rows can be picked as an array's are."""

    def __init__(self, given: Any) -> None:
        self.given = given
        self.shape = given.shape if hasattr(given, "iloc") else (len(given),)

    def __len__(self) -> int:
        return len(self.given)

    def __getitem__(self, rows: Any) -> "Items":
        if hasattr(self.given, "iloc"):
            return Items(self.given.iloc[rows])
        numbers = range(len(self))[rows] if isinstance(rows, slice) else np.arange(len(self))[rows]
        return Items([self.given[int(row)] for row in numbers])


def as_points(X: Any) -> Points:
    """Whatever a kernel function may be given, with a `shape` and rows that can be picked."""
    if sp.issparse(X):
        return X.tocsr()
    if hasattr(X, "iloc") or isinstance(X, Sequence):
        return Items(X)
    return X if hasattr(X, "shape") else np.asarray(X)


def as_given(X: Points) -> Any:
    return X.given if isinstance(X, Items) else X


@dataclass(frozen=True, eq=False)
class Function(Kernel):
    """A function from two sets of points to the matrix of their kernel values."""

    name = "callable"
    function: Callable[[Any, Any], Any]
    cache_bytes: float

    def matrix(self, A: Points, B: Points) -> Floats:
        K = self.function(as_given(A), as_given(B))
        K = np.asarray(K.toarray() if sp.issparse(K) else K, dtype=np.float64)
        if K.shape != (A.shape[0], B.shape[0]):
            raise ValueError(
                f"The kernel function returned shape {K.shape} for {A.shape[0]} and "
                f"{B.shape[0]} points; it must return one value for each pair of rows."
            )
        if not np.isfinite(K).all():
            raise ValueError("The kernel function returned NaN or infinity; make it finite.")
        return K

    def gram(self, X: Points, threads: int = 1) -> Gram:
        keeps_all = 8 * X.shape[0] ** 2 <= self.cache_bytes
        sample = X if keeps_all else X[:256]
        K = self.matrix(sample, sample)
        require_symmetric(K, "The kernel function")
        return StoredGram(K) if keeps_all else FunctionGram(self, X)

    def diagonal(self, X: Points) -> Floats:
        pieces = (X[start : start + 64] for start in range(0, X.shape[0], 64))
        return np.concatenate([self.matrix(piece, piece).diagonal() for piece in pieces])

    def expand(self, X: Points, basis: Points, coefficients: Floats, threads: int = 1) -> Floats:
        out = np.zeros((coefficients.shape[0], X.shape[0]))
        for batch in _batches(X.shape[0], basis.shape[0]) if basis.shape[0] else ():
            out[:, batch] = _combine(coefficients, self.matrix(X[batch], basis))
        return out


class FunctionGram(Gram):
    def __init__(self, kernel: Function, X: Points) -> None:
        self.kernel, self.X = kernel, X
        self.diagonal = kernel.diagonal(X)

    def fill_block(self, rows: Indices, out: Floats) -> None:
        out[: len(rows), : len(rows)] = self.kernel.matrix(self.X[rows], self.X[rows])

    def product(self, targets: Indices, sources: Indices, coefficients: Floats) -> Floats:
        return self.kernel.expand(self.X[targets], self.X[sources], coefficients[None])[0]
