"""Points as the tile loop takes them: centred, rounded, with their norms, without their zeros."""

import math
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from svm_widgets.arrays import Floats, Indices, Points
from svm_widgets.compiled.jit import jit
from svm_widgets.kernels.tiles import DOT, EXP2, SQUARED_DISTANCE, Form, Pattern

# |x|² - 2 x·z + |z|² loses about log10(gamma |x|²) digits. Past this, use differences.
SAFE_NORM = {np.float64: 1e3, np.float32: 2e2}
# Below this many multiplications, differences cost less than checking that they are not needed.
SMALL_JOB = 2e6
SAMPLE = 48
# In dense features: the cost of each value of a sparse point, and of the point itself.
SPARSE_VALUE, SPARSE_POINT = 1.5, 10
# Each thread has a table with a slot per column. Past this, only the columns in use are numbered.
MOST_COLUMNS = 2**20

DENSE: Pattern = np.zeros(0, np.intp), np.zeros(0, np.uint32)


class Operand(NamedTuple):
    values: np.ndarray
    """A row per point, or all that are not zero in one row."""
    terms: np.ndarray
    pattern: Pattern
    n_features: int
    longest: int
    """The most values that one point has."""
    squares: Floats
    """Each point's squared distance from the centre. Empty for dense float64 with no centre."""

    @property
    def is_sparse(self) -> bool:
        return len(self.pattern[0]) > 0

    @property
    def cost(self) -> float:
        """The multiplications that one kernel value needs."""
        if not self.is_sparse:
            return self.n_features
        return SPARSE_VALUE * self.pattern[0][-1] / max(len(self.terms), 1)


class Layout:
    """The fastest safe way to compute a kernel between the points of `basis` and `n_targets` more.

    It depends on no target's values, so no kernel value depends on the other targets.
    """

    def __init__(self, form: Form, basis: Points, n_targets: int, dtype: Any = np.float64) -> None:
        self.form, self.dtype, self._points, self._scale = form, dtype, basis, form.scale
        self._is_sparse = self._skips_zeros = not isinstance(basis, np.ndarray)
        self._centre: Floats | None = None
        self._columns: Indices | None = None
        n, d = basis.shape
        is_large = n * n_targets * d > SMALL_JOB
        self._has_terms = is_large and form.metric == SQUARED_DISTANCE and d > 3
        if self._is_sparse and d > MOST_COLUMNS:
            self._columns = np.unique(basis.indices)
        elif not self._is_sparse and (self._has_terms or dtype is np.float32 or is_large):
            self._choose_centre()
        if self._has_terms:
            if -form.scale * math.log(2) * self.basis.squares.max() <= SAFE_NORM[dtype]:
                self.form = Form(DOT, EXP2, -2 * form.scale)
                return
            del self.basis
            self._has_terms, self._skips_zeros = False, self._is_sparse
        if form.profile == EXP2 and dtype is np.float64:
            self._centre = None  # Differences of the points as they are lose no digits.

    def _choose_centre(self) -> None:
        """A radial kernel takes the median, which turns a column's commonest value into zeros."""
        X, form = self._points, self.form
        sample = X[:: 1 + len(X) // SAMPLE]
        is_radial = form.profile == EXP2
        centre = np.sort(sample, axis=0)[len(sample) // 2] if is_radial else np.zeros(X.shape[1])
        filled = np.count_nonzero(sample != centre) / len(sample)
        self._skips_zeros = SPARSE_VALUE * filled + SPARSE_POINT < X.shape[1] and (
            self._has_terms or not is_radial
        )
        if is_radial or self._skips_zeros or self.dtype is np.float32:
            self._centre = centre

    @cached_property
    def basis(self) -> Operand:
        return self.operand(self._points)

    def operand(self, X: Points) -> Operand:
        """These points, in the same form as the basis."""
        if self._is_sparse:
            return self._from_sparse(sp.csr_array(X) if isinstance(X, np.ndarray) else X)
        X = plain(X if isinstance(X, np.ndarray) else X.toarray(), np.float64)
        n, d = X.shape
        if self._centre is None:
            return Operand(X, np.full(n, self.form.shift / 2), DENSE, d, d, np.zeros(0))
        values, squares, pattern = np.empty(n * d, self.dtype), np.empty(n), DENSE
        if self._skips_zeros:  # Memory that is never touched costs nothing.
            pattern = np.zeros(n + 1, np.intp), np.empty(n * d, np.uint32)
        longest = centre_points(X, self._centre, values, pattern, squares)
        rows = values[None] if self._skips_zeros else values.reshape(n, d)
        return Operand(rows, self._terms(squares), pattern, d, longest, squares)

    def _from_sparse(self, X: Points) -> Operand:
        starts, features, d = plain(X.indptr, np.intp), X.indices, X.shape[1]
        lengths = starts[1:] - starts[:-1]
        longest = int(lengths.max(initial=0))
        if (columns := self._columns) is not None:
            # A column that the basis lacks needs only to differ from the others of its point.
            own = len(columns) + np.arange(len(features)) - starts[:-1].repeat(lengths)
            found = columns.searchsorted(features)
            is_known = columns.take(found, mode="clip") == features if len(columns) else False
            features, d = np.where(is_known, found, own), len(columns) + longest
        squares = squared_norms(X)
        pattern = starts, plain(features, np.int32).view(np.uint32)
        with np.errstate(over="ignore"):
            values = plain(X.data, self.dtype)[None]
        return Operand(values, self._terms(squares), pattern, d, longest, squares)

    def _terms(self, squares: Floats) -> np.ndarray:
        if not self._has_terms:
            return np.full(len(squares), self.form.shift / 2, self.dtype)
        with np.errstate(over="ignore"):
            return (squares * self._scale).astype(self.dtype, copy=False)


def suits_float32(*sizes: float) -> bool:
    """Whether products of a few such numbers stay far from underflow and overflow."""
    return all(1e-12 < abs(size) < 1e12 for size in sizes)


def plain(array: np.ndarray, dtype: Any) -> np.ndarray:
    """Numba would compile again for each other layout, and for read-only arrays."""
    array = np.ascontiguousarray(array, dtype)
    return array if array.flags.writeable else array.copy()


def squared_norms(X: Points) -> Floats:
    if isinstance(X, np.ndarray):
        return np.einsum("ij,ij->i", X, X)
    sums = np.add.reduceat(np.append(X.data**2, 0.0), X.indptr[:-1])
    return np.where(X.indptr[1:] > X.indptr[:-1], sums, 0.0)


@jit
def centre_points(
    X: Floats, centre: Floats, values: np.ndarray, pattern: Pattern, squares: Floats
) -> int:
    """List X - centre, without its zeros unless `pattern` is empty. Returns the longest point."""
    (starts, features), count, longest = pattern, 0, 0
    for i in range(len(X)):
        first = count
        for feature in range(X.shape[1]):
            difference = X[i, feature] - centre[feature]
            values[np.uintp(count)] = difference
            if len(starts):
                features[np.uintp(count)] = feature
                count += difference != 0
            else:
                count += 1
        if len(starts):
            starts[i + 1] = count
        square = 0.0
        for k in range(first, count):
            square += np.float64(values[np.uintp(k)]) * values[np.uintp(k)]
        squares[i], longest = square, max(longest, count - first)
    return longest
