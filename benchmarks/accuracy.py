"""Judges any library's fitted SVM from its `dual_coef_`, in plain NumPy float64."""

import itertools

import numpy as np
import scipy.sparse as sp
from sklearn.metrics.pairwise import pairwise_kernels


def kernel_product(model, X, points, beta):
    gamma = model.gamma
    if gamma == "scale":
        variance = X.multiply(X).mean() - X.mean() ** 2 if sp.issparse(X) else X.var()
        gamma = 1 / (X.shape[1] * variance)
    settings = {"gamma": gamma, "degree": model.degree, "coef0": model.coef0, "filter_params": True}
    if sp.issparse(X) and X.shape[1] < 1000:
        X = X.toarray()
    support = X[points[beta != 0]]
    pieces = (X[points[start : start + 500]] for start in range(0, len(points), 500))
    return np.concatenate(
        [
            pairwise_kernels(piece, support, model.kernel, **settings) @ beta[beta != 0]
            for piece in pieces
        ]
    )


def problems(model, y):
    """The rows, targets and coefficients of each dual problem."""
    coefficients = model.dual_coef_.toarray() if sp.issparse(model.dual_coef_) else model.dual_coef_
    table = np.zeros((len(coefficients), len(y)))
    table[:, model.support_] = coefficients
    classes = getattr(model, "classes_", ())
    if len(classes) <= 2:
        yield (
            np.arange(len(y)),
            np.where(y == classes[1], 1.0, -1.0) if len(classes) else y,
            table[0],
        )
        return
    for a, b in itertools.combinations(range(len(classes)), 2):
        rows = np.flatnonzero(np.isin(y, classes[[a, b]]))
        is_first = y[rows] == classes[a]
        yield (
            rows,
            np.where(is_first, 1.0, -1.0),
            np.where(is_first, table[b - 1, rows], table[a, rows]),
        )


def judge(model, X, y):
    """The dual objective (lower is better), summed over the problems, and the worst violation."""
    name, objective, violation = type(model).__name__, 0.0, 0.0
    for rows, target, beta in problems(model, y):
        if name == "NuSVC":  # Undo the division by ρ.
            beta = beta * model.nu * len(rows) / np.abs(beta).sum()
        g = kernel_product(model, X, rows, beta)
        cap = 1.0 if name in ("NuSVC", "OneClassSVM") else model.C
        pull = 0.0 if name in ("NuSVC", "OneClassSVM") else target
        epsilon = model.epsilon if name == "SVR" else 0.0
        objective += beta @ g / 2 - np.sum(beta * pull) + epsilon * np.abs(beta).sum()

        # The variables α (sign +1) and α* (sign -1), and the rate at which each would raise β.
        rates = []
        for sign in (1, -1):
            exists = True if "SVR" in name else sign == (1 if name == "OneClassSVM" else target)
            alpha, rate = np.maximum(sign * beta, 0), pull - g - sign * epsilon
            can_grow, can_shrink = exists & (alpha < cap * (1 - 1e-9)), alpha > 0
            up, down = (can_grow, can_shrink)[::sign]
            rates.append((rate[up].max(initial=-np.inf), (-rate[down]).max(initial=-np.inf)))
        slopes = np.sum(rates, axis=1) if name.startswith("Nu") else [np.max(rates, axis=0).sum()]
        violation = max(violation, *slopes)
    return objective, violation
