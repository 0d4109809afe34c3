"""The linear kernel, whose products go through the weight vector w and never through K."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from svm_widgets.arrays import Floats, Indices, Points, support_of
from svm_widgets.kernels.builtin import Formula, FormulaGram
from svm_widgets.kernels.gram import Gram
from svm_widgets.kernels.kernel import Kernel
from svm_widgets.kernels.rows import Rows

DOT_PRODUCT = Formula("poly", gamma=1.0, degree=1)
FAR_FROM_ORIGIN = 100
# From here on, compiled dot products repay the time that it takes to call them.
MANY_VALUES = 50_000


@dataclass(frozen=True, eq=False)
class Linear(Kernel):
    """k(x, z) = (x - origin) · (z - origin) + constant².

    A `constant` other than 0 is one more feature of every point, and has the last entry of w.
    """

    name = "linear"
    origin: Floats | None = None
    constant: float = 0.0

    @classmethod
    def centred_on(cls, X: Points) -> "Linear":
        """Move the origin in columns such as timestamps, whose products would lose all digits."""
        if sp.issparse(X) and not _may_have_full_column(X):
            return cls()
        low, high = (_dense(limit(axis=0)).ravel() for limit in (X.min, X.max))
        is_far = np.abs(low + high) > FAR_FROM_ORIGIN * (high - low)
        return cls(np.where(is_far, (low + high) / 2, 0.0) if is_far.any() else None)

    @cached_property
    def _formula(self) -> Formula:
        return replace(DOT_PRODUCT, coef0=self.constant**2)

    def _moved(self, X: Points) -> Points:
        if self.origin is None:
            return X
        if not sp.issparse(X):
            return X - self.origin
        column = sp.csr_array(np.ones((X.shape[0], 1)))
        return sp.csr_array(X) - column @ sp.csr_array(self.origin[None])

    def weights(self, basis: Points, coefficients: Points) -> Points:
        """w for each row of coefficients. It is sparse if both they and the basis are."""
        basis = self._moved(basis)
        w = coefficients @ basis if sp.issparse(coefficients) else _times(basis.T, coefficients).T
        if not self.constant:
            return w
        last = self.constant * coefficients.sum(axis=1)[:, None]
        return sp.hstack([w, last], format="csr") if sp.issparse(w) else np.hstack([w, last])

    def intercept_in(self, w: Floats) -> float:
        """The part of w · φ(x) that does not depend on x."""
        shift = 0.0 if self.origin is None else -float((w * self.origin).sum())
        return shift + self.constant * float(w[-1])

    def gram(self, X: Points, threads: int = 1) -> Gram:
        return LinearGram(self._formula, self._moved(X), threads)

    def matrix(self, A: Points, B: Points) -> Floats:
        return self._formula.matrix(self._moved(A), self._moved(B))

    def diagonal(self, X: Points) -> Floats:
        return self._formula.diagonal(self._moved(X))

    def expand(self, X: Points, basis: Points, coefficients: Floats, threads: int = 1) -> Floats:
        return self.apply(X, self.weights(basis, coefficients))

    def apply(self, X: Points, weights: Points) -> Floats:
        """w · φ(x), with a row for each row w of `weights`, which are best laid out by column."""
        if self.constant:
            rest = replace(self, constant=0.0).apply(X, weights[:, :-1])
            return rest + self.constant * _dense(weights[:, -1:])
        X = self._moved(X)
        if sp.issparse(weights):
            return _dense(X @ weights.T).T
        if len(weights) > 2 and not sp.issparse(X):
            return DOT_PRODUCT.matrix(np.ascontiguousarray(weights), X)
        if len(weights) and not sp.issparse(X) and X.size > MANY_VALUES:
            rows, everyone = Rows.dense(X), np.arange(len(X))
            return np.array([rows.times(np.append(w, 0.0), everyone) for w in weights])
        return _times(X, weights).T


def _may_have_full_column(X: Points) -> bool:
    """A column with a zero is not far from the origin, and a few rows rule out most columns."""
    shared = X.indices[: X.indptr[1]]
    for row in range(1, min(X.shape[0], 16)):
        shared = np.intersect1d(shared, X.indices[X.indptr[row] : X.indptr[row + 1]], True)
        if not len(shared):
            return False
    return True


def _dense(X: Points) -> Floats:
    return X.toarray() if sp.issparse(X) else X


def _times(X: Points, vectors: Floats) -> Floats:
    """X @ vectors.T. Not by BLAS, whose last digits depend on its number of threads."""
    return X @ vectors.T if sp.issparse(X) else np.einsum("ij,kj->ik", X, vectors)


class LinearGram(FormulaGram):
    @cached_property
    def rows(self) -> Rows:
        return Rows.of(self.X, self.kernel.coef0**0.5)

    def weights(self, beta: Floats) -> Floats:
        """As `Linear.weights`, for one model of these points."""
        used = support_of(beta)
        w = self.rows.total(used, beta[used], self.threads)
        return w if self.rows.constant else w[:-1]

    def product(self, targets: Indices, sources: Indices, coefficients: Floats) -> Floats:
        w = self.rows.total(sources, coefficients, self.threads)
        return self.rows.times(w, targets, self.threads)

    @cached_property
    def rough(self) -> None:
        return None
