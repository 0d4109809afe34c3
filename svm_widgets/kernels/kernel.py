"""What every kernel can do, for fitting, predicting and drawing alike."""

from abc import ABC, abstractmethod

import numpy as np

from svm_widgets.arrays import Floats, Indices, Points
from svm_widgets.kernels.evaluation import Groups
from svm_widgets.kernels.gram import Gram
from svm_widgets.kernels.operands import plain


class Kernel(ABC):
    """A kernel with all of its parameters resolved to numbers."""

    name: str

    @abstractmethod
    def gram(self, X: Points, threads: int = 1) -> Gram:
        """The kernel matrix of the training points."""

    @abstractmethod
    def matrix(self, A: Points, B: Points) -> Floats:
        """k(a, b) for each row a of A and each row b of B."""

    @abstractmethod
    def diagonal(self, X: Points) -> Floats:
        """k(x, x) for each row."""

    @abstractmethod
    def expand(self, X: Points, basis: Points, coefficients: Floats, threads: int = 1) -> Floats:
        """coefficients @ matrix(basis, X), without keeping that matrix."""

    def expansion(
        self, basis: Points, coefficients: Floats, groups: Groups | None = None
    ) -> "Expansion":
        """`expand` as a function of X alone, for many calls."""
        return Expansion(self, basis, coefficients, groups)

    def basis(self, X: Points, rows: Indices) -> Points:
        """What `expand` must know of these training points."""
        return _rows_of(X, rows)

    def subset(self, X: Points, rows: Indices) -> Points:
        """The training data of a problem that has only these points."""
        return _rows_of(X, rows)


def _rows_of(X: Points, rows: Indices) -> Points:
    """For short rows, `take` is three times as fast as indexing."""
    return X.take(rows, axis=0) if isinstance(X, np.ndarray) else X[rows]


class Expansion:
    """coefficients @ K[basis, X], for any X.

    With `groups` (ends, outputs), row k of the coefficients is summed over the basis rows
    ends[g - 1] : ends[g] alone, and added to row outputs[g, k] of the result.
    """

    def __init__(
        self, kernel: Kernel, basis: Points, coefficients: Floats, groups: Groups | None
    ) -> None:
        self.kernel, self.basis, self.coefficients = kernel, basis, coefficients
        self.groups = groups and (plain(groups[0], np.intp), plain(groups[1], np.intp))
        self.n_outputs = int(groups[1].max()) + 1 if groups else len(coefficients)

    def __call__(self, X: Points, threads: int = 1) -> Floats:
        expand, basis, coefficients = self.kernel.expand, self.basis, self.coefficients
        if self.groups is None:
            return expand(X, basis, coefficients, threads)
        sums, (ends, outputs) = np.zeros((self.n_outputs, X.shape[0])), self.groups
        for start, end, rows in zip([0, *ends[:-1]], ends, outputs, strict=True):
            sums[rows] += expand(X, basis[start:end], coefficients[:, start:end], threads)
        return sums

    def roughly(self, X: Points, threads: int = 1) -> tuple[Floats, Floats]:
        """The sums, by a faster way if there is one, and for each row of X a bound on their errors.

        Where the bound is infinite, the sums may be NaN.
        """
        return self(X, threads), np.zeros(X.shape[0])
