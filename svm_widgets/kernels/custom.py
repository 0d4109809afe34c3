"""Kernels that the user supplies: as a matrix, or as a function."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse as sp

from svm_widgets.arrays import Floats, Indices, Points
from svm_widgets.kernels.gram import Gram
from svm_widgets.kernels.kernel import Kernel

VALUES_AT_ONCE = 2**20


def _batches(count: int, width: int) -> Iterator[slice]:
    size = max(1, VALUES_AT_ONCE // max(width, 1))
    return (slice(start, start + size) for start in range(0, count, size))


def require_symmetric(K: Floats, what: str) -> None:
    allowed = 1e-5 * max(K.max(), -K.min())
    side = 256  # A square this size stays in the cache while it is read across.
    for top in range(0, len(K), side):
        for left in range(0, top + 1, side):
            rows, columns = slice(top, top + side), slice(left, left + side)
            mismatch = np.abs(K[rows, columns] - K[columns, rows].T)
            if mismatch.max() > allowed:
                i, j = np.add(np.unravel_index(mismatch.argmax(), mismatch.shape), (top, left))
                raise ValueError(
                    f"{what} is not symmetric: K[{i}, {j}] is {K[i, j]:g} but K[{j}, {i}] is "
                    f"{K[j, i]:g}. A kernel has k(x, z) = k(z, x); (K + K.T) / 2 is the nearest."
                )


class StoredGram(Gram):
    def __init__(self, K: Floats) -> None:
        self.K = K
        self.diagonal = K.diagonal().copy()

    def fill_block(self, rows: Indices, out: Floats) -> None:
        block = self.K[rows[:, None], rows]
        out[: len(rows), : len(rows)] = (block + block.T) / 2

    def product(self, targets: Indices, sources: Indices, coefficients: Floats) -> Floats:
        out = np.zeros(len(self))
        for batch in _batches(len(sources), 16 * len(self)):
            out += np.einsum("i,ij->j", coefficients[batch], self.K[sources[batch]])
        return out[targets]


@dataclass(frozen=True, eq=False)
class Precomputed(Kernel):
    """Each row of X holds a point's kernel values against all of the training points."""

    name = "precomputed"
    self_similarity: float | None = None
    """k(x, x), if it is the same for all training points."""

    @classmethod
    def of(cls, K: Floats) -> "Precomputed":
        if K.shape[0] != K.shape[1]:
            raise ValueError(
                f"A precomputed kernel must be a square matrix, but X has shape {K.shape}; "
                "pass k(x, z) for all pairs of training points, or choose another kernel."
            )
        require_symmetric(K, "The precomputed kernel")
        is_constant = np.allclose(K.diagonal(), K[0, 0], rtol=1e-6, atol=0)
        return cls(float(K[0, 0]) if is_constant else None)

    def gram(self, X: Points, threads: int = 1) -> Gram:
        return StoredGram(X)

    def basis(self, X: Points, rows: Indices) -> Points:
        return rows

    def subset(self, X: Points, rows: Indices) -> Points:
        return X[rows[:, None], rows]

    def matrix(self, A: Points, B: Points) -> Floats:
        return A[:, B]

    def diagonal(self, X: Points) -> Floats:
        if self.self_similarity is None:
            raise ValueError(
                "The distance to the centre needs k(x, x), which differs between points and is "
                "not in a precomputed kernel; pass the kernel as a function instead."
            )
        return np.full(len(X), self.self_similarity)

    def expand(self, X: Points, basis: Points, coefficients: Floats, threads: int = 1) -> Floats:
        return np.einsum("kj,ij->ki", coefficients, self.matrix(X, basis))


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
        out = np.zeros((len(coefficients), X.shape[0]))
        for batch in _batches(X.shape[0], basis.shape[0]) if basis.shape[0] else ():
            out[:, batch] = np.einsum("kj,ij->ki", coefficients, self.matrix(X[batch], basis))
        return out


class FunctionGram(Gram):
    def __init__(self, kernel: Function, X: Points) -> None:
        self.kernel, self.X = kernel, X
        self.diagonal = kernel.diagonal(X)

    def fill_block(self, rows: Indices, out: Floats) -> None:
        out[: len(rows), : len(rows)] = self.kernel.matrix(self.X[rows], self.X[rows])

    def product(self, targets: Indices, sources: Indices, coefficients: Floats) -> Floats:
        return self.kernel.expand(self.X[targets], self.X[sources], coefficients[None])[0]
