"""A fitted model's decision function, at new points."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from svm_widgets.arrays import Floats, Indices, Points
from svm_widgets.estimators.multiclass import has_sure_label, pair_position
from svm_widgets.kernels import Formula, Kernel, Linear
from svm_widgets.kernels.features import apply_weights
from svm_widgets.kernels.kernel import Expansion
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
            return self._from_sums(self.kernel.apply(self._narrowed(X), self._weights), X)
        if isinstance(self.kernel, Formula):
            g = self._expansion(X, threads)
        else:
            g = self.kernel.expand(X, self.basis, self._by_problem, threads)
        for position, w in self.solved_weights:
            g[position] = apply_weights(self.kernel, X, w)
        return self._from_sums(g, X)

    def for_labels(self, X: Points, threads: int) -> Floats:
        """Values that give the same labels as f: from float32, where its error cannot matter."""
        if not isinstance(self.kernel, Formula) or self.solved_weights:
            return self(X, threads)
        g, errors = self._expansion.roughly(X, threads)
        f = self._from_sums(g, X)
        if errors.any():
            is_pairwise = self.class_sizes is not None
            is_sure = has_sure_label(f, abs(self.decision.gain) * errors, is_pairwise)
            if len(doubtful := np.flatnonzero(~is_sure)):
                f[:, doubtful] = self(X[doubtful], threads)
        return f

    def _from_sums(self, g: Floats, X: Points) -> Floats:
        if self.decision.gain == 1 and not self.decision.spherical:
            return g + self.decision.offset  # With many classes, each pass over g counts.
        return self.decision(g, lambda: self.kernel.diagonal(X))

    @cached_property
    def _expansion(self) -> Expansion:
        if self.class_sizes is None:
            return self.kernel.expansion(self.basis, self.coefficients)
        groups = self.class_sizes.cumsum(), self._pairs
        return self.kernel.expansion(self.basis, -self.coefficients, groups)

    @property
    def weights(self) -> Points:
        """For the linear kernel, a new matrix with a row of w per problem. It may be sparse."""
        if self._columns is None:
            return self._weights.copy()
        w = sp.csr_array(self._weights)
        return sp.csr_array(
            (w.data, self._columns[w.indices], w.indptr), (len(self), self.basis.shape[1])
        )

    @cached_property
    def _columns(self) -> Indices | None:
        """The columns that sparse support vectors use, if a dense w for all would be large."""
        kernel, basis = self.kernel, self.basis
        assert isinstance(kernel, Linear)
        is_bulky = sp.issparse(basis) and len(self) * basis.shape[1] > MOST_DENSE_WEIGHTS
        is_plain = kernel.origin is None and not kernel.constant and not self.solved_weights
        return np.union1d(basis.indices, [0]) if is_bulky and is_plain else None

    def _narrowed(self, X: Points) -> Points:
        """X with only the `_columns`."""
        if (columns := self._columns) is None or isinstance(X, np.ndarray):
            return X if columns is None else X[:, columns]
        places = columns.searchsorted(X.indices).clip(max=len(columns) - 1).astype(X.indptr.dtype)
        values = X.data * (columns[places] == X.indices)
        return sp.csr_matrix((values, places, X.indptr), (X.shape[0], len(columns)))

    @cached_property
    def _weights(self) -> Points:
        assert isinstance(self.kernel, Linear)
        basis = self._narrowed(self.basis)
        if self._columns is not None and len(self) * basis.shape[1] > MOST_DENSE_WEIGHTS:
            return sp.csc_matrix(self.kernel.weights(basis, sp.csr_matrix(self._by_problem)))
        weights = self.kernel.weights(basis, self._by_problem)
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

    @cached_property
    def _by_problem(self) -> Points:
        """The coefficients, with a row for each problem. One-vs-one's are sparse."""
        if self.class_sizes is None:
            return self.coefficients
        lines, columns = self.coefficients.nonzero()
        codes = np.arange(len(self.class_sizes)).repeat(self.class_sizes)
        places = self._pairs[codes[columns], lines], columns
        shape = len(self), len(codes)
        return sp.csr_array((-self.coefficients[lines, columns], places), shape)
