"""Products of dense or sparse points with a weight vector w, a row at a time.

w has one entry more than a point has features. That entry's feature is `constant` for all points.
"""

from typing import NamedTuple

import numpy as np

from svm_widgets.arrays import Floats, Indices, Points
from svm_widgets.compiled.jit import inlined, jit, reordered
from svm_widgets.compiled.prefetch import prefetch
from svm_widgets.compiled.threads import share

SECONDS_PER_VALUE = 6e-10
# Below this share of values that are not 0, dense points are worth turning into sparse ones.
MOSTLY_ZERO = 0.25
# Sums over rows are taken in this many parts, whatever the number of threads.
PARTS = 8
ONE, TWO, THREE, FOUR = np.arange(1, 5, dtype=np.uintp)


class Rows(NamedTuple):
    values: Floats
    starts: np.ndarray
    """Row i has values[starts[i] : starts[i + 1]]."""
    columns: np.ndarray
    """The column of each value; empty if every row has all columns."""
    n_features: int
    constant: float

    @classmethod
    def of(cls, X: Points, constant: float = 0.0) -> "Rows":
        n, d = X.shape
        if not isinstance(X, np.ndarray):
            return cls._of_arrays(X.data, X.indptr, X.indices, d, constant)
        if not 0 < np.mean(X[:: 1 + n // 64] != 0) < MOSTLY_ZERO:
            return cls.dense(X, constant)
        # SciPy's own conversion goes through coordinates and takes several times as long.
        filled, firsts = np.flatnonzero(X != 0), np.arange(n + 1) * d
        starts = filled.searchsorted(firsts)
        columns = filled - firsts[:-1].repeat(np.diff(starts))
        return cls._of_arrays(X.ravel()[filled], starts, columns, d, constant)

    @classmethod
    def dense(cls, X: Floats, constant: float = 0.0) -> "Rows":
        n, d = X.shape
        return cls._of_arrays(X.ravel(), np.arange(n + 1) * d, np.empty(0), d, constant)

    @classmethod
    def _of_arrays(
        cls, values: Floats, starts: np.ndarray, columns: np.ndarray, d: int, constant: float
    ) -> "Rows":
        """Unsigned numbers spare Numba its test for a negative index."""
        return cls(
            read_only(values, np.float64),
            read_only(starts, np.intp).view(np.uintp),
            read_only(columns, np.int32).view(np.uint32),
            d,
            float(constant),
        )

    @property
    def is_sparse(self) -> bool:
        return len(self.columns) > 0 or len(self.values) == 0

    @property
    def mean_length(self) -> float:
        """The values of an average row, with the constant."""
        return 1 + len(self.values) / (len(self.starts) - 1)

    def times(self, w: Floats, targets: Indices, threads: int = 1) -> Floats:
        """w · x for each of these rows."""
        out, targets = np.empty(len(targets)), read_only(targets, np.intp)

        def work(start: int, stop: int) -> None:
            _times(self, w, targets[start:stop], out[start:stop])

        share(work, len(targets), 8, self._seconds(len(targets)), threads)
        return out

    def total(self, sources: Indices, coefficients: Floats, threads: int = 1) -> Floats:
        """Σ coefficient · x over these rows."""
        sources, coefficients = read_only(sources, np.intp), read_only(coefficients, np.float64)
        seconds = self._seconds(len(sources))
        parts = PARTS if seconds > 100 * self.n_features * SECONDS_PER_VALUE + 1e-3 else 1
        sums, size = np.zeros((parts, self.n_features + 1)), -(-len(sources) // parts)

        def work(start: int, stop: int) -> None:
            for part in range(start, stop):
                own, w = slice(part * size, (part + 1) * size), np.zeros(sums.shape[1])
                _add_rows(self, sources[own], coefficients[own], w)
                sums[part] = w

        share(work, parts, 1, seconds, threads)
        return sums.sum(axis=0)

    def _seconds(self, count: int) -> float:
        return count * (4 + self.mean_length) * SECONDS_PER_VALUE


def read_only(array: np.ndarray, dtype: type) -> np.ndarray:
    """Numba would compile once for arrays that can be written to, and once for the others."""
    view: np.ndarray = np.ascontiguousarray(array, dtype).view()
    view.flags.writeable = False
    return view


@reordered
def dense_dot(values: Floats, first: int, count: int, w: Floats) -> float:
    total = 0.0
    for k in range(count):
        total += values[first + k] * w[k]
    return total


@inlined
def dot(rows: Rows, i: int, w: Floats) -> float:
    """Four sums run side by side, since each addition must wait for the one before it."""
    values, columns, k, end = rows.values, rows.columns, rows.starts[i], rows.starts[i + 1]
    a, b, c, d = rows.constant * w[rows.n_features], 0.0, 0.0, 0.0
    if not len(columns):
        return a + dense_dot(values, k, end - k, w)
    while k + FOUR <= end:
        a += values[k] * w[columns[k]]
        b += values[k + ONE] * w[columns[k + ONE]]
        c += values[k + TWO] * w[columns[k + TWO]]
        d += values[k + THREE] * w[columns[k + THREE]]
        k += FOUR
    for rest in range(k, end):
        a += values[rest] * w[columns[rest]]
    return (a + b) + (c + d)


@inlined
def add_row(rows: Rows, i: int, factor: float, w: Floats) -> None:
    values, columns = rows.values, rows.columns
    first, end = rows.starts[i], rows.starts[i + 1]
    if len(columns):
        for k in range(first, end):
            w[columns[k]] += factor * values[k]
    else:
        for k in range(end - first):
            w[k] += factor * values[first + k]
    w[rows.n_features] += factor * rows.constant


@inlined
def prefetch_row(rows: Rows, i: int) -> None:
    """Its first 128 values. The processor sees for itself how a longer row goes on."""
    first = np.intp(rows.starts[i])
    for k in range(first, min(np.intp(rows.starts[i + 1]), first + 128) + 7, 8):
        prefetch(rows.values, k)
        if len(rows.columns):
            prefetch(rows.columns, k)


@jit
def _times(rows: Rows, w: Floats, targets: Indices, out: Floats) -> None:
    for k in range(len(targets)):
        out[k] = dot(rows, targets[k], w)


@jit
def _add_rows(rows: Rows, sources: Indices, coefficients: Floats, w: Floats) -> None:
    for k in range(len(sources)):
        add_row(rows, sources[k], coefficients[k], w)


@jit
def add_squares(rows: Rows, sources: Indices, coefficients: Floats, matrix: Floats) -> None:
    """Add Σ coefficient · x x' to the upper triangle of `matrix`."""
    values, columns, last = rows.values, rows.columns, rows.n_features
    for source in range(len(sources)):
        i, coefficient = sources[source], coefficients[source]
        first, end = rows.starts[i], rows.starts[i + 1]
        for k in range(first, end):
            factor = coefficient * values[k]
            line = matrix[np.uintp(columns[k]) if len(columns) else k - first]
            if len(columns):
                for j in range(k, end):
                    line[columns[j]] += factor * values[j]
            else:
                for j in range(k, end):
                    line[j - first] += factor * values[j]
            line[last] += factor * rows.constant
        matrix[last, last] += coefficient * rows.constant**2
