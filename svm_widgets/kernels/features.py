"""The feature spaces that can be written down: those of the linear and polynomial kernels.

In one of these a model can keep its weight vector w. That matters where the features differ so much
in size that the small ones are lost in K, and in any sum Σ β φ(x).
"""

import numpy as np
import scipy.sparse as sp

from svm_widgets.arrays import Floats, Points
from svm_widgets.kernels.builtin import HIGHEST_DEGREE, MOST_FEATURES, Formula, FormulaGram
from svm_widgets.kernels.gram import Gram
from svm_widgets.kernels.kernel import Kernel
from svm_widgets.kernels.linear import Linear
from svm_widgets.kernels.monomials import count_monomials, monomials

VALUES_AT_ONCE, MOST_MONOMIALS = 2**20, 10_000


def count_features(gram: Gram, most_bytes: float) -> int:
    """The dimension of the feature space; 0 if it is not known, or too large to work in."""
    if not isinstance(gram, FormulaGram):
        return 0
    kernel, (n, d) = gram.kernel, gram.X.shape
    if kernel.name != "poly" or kernel.coef0 < 0 or not 0 < kernel.degree <= HIGHEST_DEGREE:
        return 0
    count = count_monomials(d, kernel.degree, kernel.coef0)
    is_X_itself = kernel.degree == 1 and not sp.issparse(gram.X)
    fits = is_X_itself or 8 * n * count <= most_bytes
    is_quick = min(n, count) <= MOST_FEATURES and (kernel.degree == 1 or count <= MOST_MONOMIALS)
    return count if fits and is_quick else 0


def features_of(gram: Gram) -> Floats:
    """Φ, with K = Φ'Φ and a column per point, for a matrix that `count_features` accepts."""
    assert isinstance(gram, FormulaGram)
    return _features(gram.kernel, gram.X)


def apply_weights(kernel: Kernel, X: Points, w: Floats) -> Floats:
    """w · φ(x) for each row of X."""
    if isinstance(kernel, Linear):
        return kernel.apply(X, w[None])[0]
    assert isinstance(kernel, Formula)
    size = max(1, VALUES_AT_ONCE // len(w))
    batches = (X[first : first + size] for first in range(0, max(X.shape[0], 1), size))
    return np.concatenate([np.einsum("i,ij->j", w, _features(kernel, rows)) for rows in batches])


def _features(kernel: Formula, X: Points) -> Floats:
    dense = X.toarray() if sp.issparse(X) else X
    return monomials(dense, kernel.gamma, kernel.degree, kernel.coef0)
