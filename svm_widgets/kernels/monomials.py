"""The polynomial kernel's feature space, written out."""

import itertools
import math
from collections import Counter

import numpy as np

from svm_widgets.arrays import Floats


def count_monomials(columns: int, degree: int, coef0: float) -> int:
    return math.comb(columns + (coef0 > 0) + degree - 1, degree)


def monomials(X: Floats, gamma: float, degree: int, coef0: float) -> Floats:
    """Φ, with a column per point, such that Φ'Φ = (gamma X X' + coef0) ** degree for coef0 ≥ 0."""
    factors = [*np.multiply(X.T, gamma**0.5, order="C"), *[coef0**0.5] * (coef0 > 0)]
    features = np.empty((count_monomials(X.shape[1], degree, coef0), len(X)))
    terms = itertools.combinations_with_replacement(range(len(factors)), degree)
    for feature, term in zip(features, terms, strict=True):
        orders = math.factorial(degree) // math.prod(map(math.factorial, Counter(term).values()))
        feature.fill(orders**0.5)
        for k in term:
            feature *= factors[k]
    return features
