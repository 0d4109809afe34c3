"""A fitted model's decision function, at new points."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from svm_widgets.arrays import Floats, Indices, Points
from svm_widgets.estimators.multiclass import pair_position
from svm_widgets.kernels import Kernel, Linear
from svm_widgets.kernels.features import apply_weights
from svm_widgets.variants import Decision

MOST_DENSE_WEIGHTS = 2**21


@dataclass(eq=False)
class Predictor:
    """f of each problem of a fit, positive for the problem's last class."""

    kernel: Kernel
    basis: Points
    coefficients: Floats
    """A column per support vector, laid out and signed as `dual_coef_` is."""
    class_sizes: Indices | None
    """For one-vs-one, the number of support vectors in each class."""
    decision: Decision
    """With a column of offsets."""
    solved_weights: list[tuple[int, Floats]]
    """The problems that were solved in the primal, each with its w."""

    def __len__(self) -> int:
        return len(self.decision.offset)

    def __call__(self, X: Points, threads: int) -> Floats:
        if isinstance(self.kernel, Linear):
            g = self.kernel.apply(X, self.weights)
        else:
            g = self._expand(X, threads)
            for position, w in self.solved_weights:
                g[position] = apply_weights(self.kernel, X, w)
        return self.decision(g, lambda: self.kernel.diagonal(X))

    @cached_property
    def weights(self) -> Points:
        """For the linear kernel, a row of w per problem. Sparse, if that saves much memory."""
        assert isinstance(self.kernel, Linear)
        coefficients = self.coefficients if self.class_sizes is None else self._by_pair()
        is_bulky = len(self) * self.basis.shape[1] > MOST_DENSE_WEIGHTS
        if is_bulky and sp.issparse(self.basis) and not self.solved_weights:
            return sp.csc_array(self.kernel.weights(self.basis, sp.csr_array(coefficients)))
        weights = self.kernel.weights(self.basis, coefficients)
        weights = weights.toarray() if sp.issparse(weights) else weights
        for position, w in self.solved_weights:
            weights[position] = w
        return np.asfortranarray(weights)

    @cached_property
    def _pairs(self) -> Indices:
        """For each class, the pair that each of its lines of coefficients belongs to."""
        assert self.class_sizes is not None
        count = len(self.class_sizes)
        own, line = np.arange(count)[:, None], np.arange(count - 1)
        return pair_position(own, line + (line >= own), count)

    def _by_pair(self) -> Points:
        """One-vs-one's coefficients as a sparse matrix, with a row for each pair."""
        assert self.class_sizes is not None
        lines, columns = self.coefficients.nonzero()
        codes = np.arange(len(self.class_sizes)).repeat(self.class_sizes)
        places = self._pairs[codes[columns], lines], columns
        shape = len(self), len(codes)
        return sp.csr_array((-self.coefficients[lines, columns], places), shape)

    def _expand(self, X: Points, threads: int) -> Floats:
        if self.class_sizes is None:
            return self.kernel.expand(X, self.basis, self.coefficients, threads)
        g, ends = np.zeros((len(self), X.shape[0])), self.class_sizes.cumsum()
        for pairs, end, size in zip(self._pairs, ends, self.class_sizes, strict=True):
            rows = slice(end - size, end)
            g[pairs] -= self.kernel.expand(X, self.basis[rows], self.coefficients[:, rows], threads)
        return g
