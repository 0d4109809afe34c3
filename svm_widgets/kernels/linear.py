"""The linear kernel, whose products go through the weight vector w and never through K."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from svm_widgets.arrays import Floats, Indices, Points
from svm_widgets.kernels.builtin import Formula, FormulaGram
from svm_widgets.kernels.gram import Gram
from svm_widgets.kernels.kernel import Kernel

DOT_PRODUCT = Formula("poly", gamma=1.0, degree=1)
FAR_FROM_ORIGIN = 100


@dataclass(frozen=True, eq=False)
class Linear(Kernel):
    """k(x, z) = (x - origin) · (z - origin)."""

    name = "linear"
    origin: Floats | None = None

    @classmethod
    def centred_on(cls, X: Points) -> "Linear":
        """Move the origin in columns such as timestamps, whose products would lose all digits."""
        low, high = (_dense(limit(axis=0)).ravel() for limit in (X.min, X.max))
        is_far = np.abs(low + high) > FAR_FROM_ORIGIN * (high - low)
        return cls(np.where(is_far, (low + high) / 2, 0.0) if is_far.any() else None)

    def _moved(self, X: Points) -> Points:
        if self.origin is None:
            return X
        if not sp.issparse(X):
            return X - self.origin
        column = sp.csr_array(np.ones((X.shape[0], 1)))
        return sp.csr_array(X) - column @ sp.csr_array(self.origin[None])

    def weights(self, basis: Points, coefficients: Floats) -> Floats:
        """w for each row of coefficients."""
        return _times(self._moved(basis).T, coefficients).T

    def gram(self, X: Points, threads: int = 1) -> Gram:
        return LinearGram(self._moved(X), threads)

    def matrix(self, A: Points, B: Points) -> Floats:
        return DOT_PRODUCT.matrix(self._moved(A), self._moved(B))

    def diagonal(self, X: Points) -> Floats:
        return DOT_PRODUCT.diagonal(self._moved(X))

    def expand(self, X: Points, basis: Points, coefficients: Floats, threads: int = 1) -> Floats:
        return self.apply(X, self.weights(basis, coefficients))

    def apply(self, X: Points, weights: Floats) -> Floats:
        """w · (x - origin), with a row for each row w of `weights`."""
        return _times(self._moved(X), weights).T


def _dense(X: Points) -> Floats:
    return X.toarray() if sp.issparse(X) else X


def _times(X: Points, vectors: Floats) -> Floats:
    """X @ vectors.T. Not by BLAS, whose last digits depend on its number of threads."""
    return X @ vectors.T if sp.issparse(X) else np.einsum("ij,kj->ik", X, vectors)


class LinearGram(FormulaGram):
    def __init__(self, X: Points, threads: int) -> None:
        super().__init__(DOT_PRODUCT, X, threads)

    def product(self, targets: Indices, sources: Indices, coefficients: Floats) -> Floats:
        w = _times(self.X[sources].T, coefficients[None]).T
        if 4 * len(targets) < len(self):
            return _times(self.X[targets], w)[:, 0]
        return _times(self.X, w)[targets, 0]

    @cached_property
    def rough(self) -> None:
        return None
