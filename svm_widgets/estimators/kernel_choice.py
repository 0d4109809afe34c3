"""From an estimator's kernel settings and its training points to a `Kernel`."""

from typing import Any

import numpy as np

from svm_widgets.arrays import Floats, Points
from svm_widgets.compiled.threads import thread_count
from svm_widgets.estimators.inputs import require_finite
from svm_widgets.kernels import Formula, Function, Kernel, Linear, Precomputed


def make_kernel(model: Any, X: Points, weight: Floats | None, intercept: bool) -> Kernel:
    if callable(model.kernel):
        return Function(model.kernel, model.cache_size * 2**20)
    if model.kernel == "precomputed":
        try:
            return Precomputed.of(X, thread_count(model.n_jobs))
        except ValueError:
            require_finite(model, X)
            raise
    if model.kernel == "linear":
        return Linear.centred_on(X) if model.variant.ignores_origin(intercept) else Linear()
    gamma = model.gamma
    if isinstance(gamma, str):
        variance = _pooled_variance(X, weight) if gamma == "scale" else 1.0
        gamma = 1 / (X.shape[1] * variance) if variance > 0 else 1.0
    return Formula(model.kernel, float(gamma), int(model.degree), float(model.coef0))


def _pooled_variance(X: Points, weight: Floats | None) -> float:
    """The variance of all of X's values together, as if each row were there `weight` times."""
    is_dense = isinstance(X, np.ndarray)
    values = X.ravel() if is_dense else X.data
    size = X.shape[1] * (X.shape[0] if weight is None else weight.sum())
    if weight is not None:
        weight = weight.repeat(X.shape[1] if is_dense else np.diff(X.indptr))

    def weighted_sum(a: Floats, b: Floats | None = None) -> float:
        factors = [a] if b is None else [a, b]
        factors += [] if weight is None else [weight]
        return float(np.einsum(("i->", "i,i->", "i,i,i->")[len(factors) - 1], *factors))

    mean = weighted_sum(values) / size
    variance = weighted_sum(values, values) / size - mean * mean
    if variance > 1e-3 * mean * mean:
        return variance
    # The short formula has lost digits. Data this far from 0 has next to no absent values.
    absent = 0.0 if values.size == np.prod(X.shape) else size - weighted_sum(np.ones(len(values)))
    if values.size == 0 or (absent == 0 and values.min() == values.max()):
        return 0.0
    deviations = values - mean
    return (weighted_sum(deviations, deviations) + absent * mean * mean) / size
