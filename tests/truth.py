"""Independent answers for the engine's tests. Nothing here uses the package's own maths."""

import cvxopt
import numpy as np
import scipy.sparse as sp
from scipy.spatial.distance import cdist

import svm_widgets as sw
from svm_widgets.estimators import make_model

FORMS = [
    (name, intercept)
    for name, variant in sw.VARIANTS.items()
    for intercept in ((True, False) if variant.optional_intercept else (False,))
]
"""Every variant, with and without an intercept where it has the choice."""
SETTINGS = {"C": 2.0, "nu": 0.37, "epsilon": 0.15, "quantile": 0.73, "gamma": 0.8}


def model_for(name, intercept=True, **settings):
    return make_model(name, **{**SETTINGS, "fit_intercept": intercept, **settings})


def problem_for(name, n=40, d=2, seed=0):
    """X, y (±1, targets or None) and uneven weights."""
    random = np.random.default_rng(seed)
    X, noise = random.normal(size=(n, d)), random.normal(size=n)
    weight = random.uniform(0.5, 2.0, n)
    if name in ("one-class", "svdd"):
        return X, None, weight
    signal = np.sin(2 * X[:, 0]) + 0.5 * X[:, -1]
    if name.endswith("svr"):
        return X, signal + 0.3 * noise, weight
    if name == "hard-svc":
        y = np.sign(signal)
        X[:, -1] += 0.4 * y
        return X, y, weight
    return X, np.sign(signal + 0.4 * noise), weight


def outputs(model, X):
    return getattr(model, "decision_function", model.predict)(X)


def dense(matrix):
    return matrix.toarray() if sp.issparse(matrix) else matrix


def kernel_matrix(A, B, kernel="rbf", gamma=0.8, degree=3, coef0=0.0, **_):
    A, B = dense(A), dense(B)
    if kernel == "rbf":
        return np.exp(-gamma * cdist(A, B, "sqeuclidean"))
    if kernel == "laplacian":
        return np.exp(-gamma * cdist(A, B, "cityblock"))
    if kernel == "linear":
        return A @ B.T
    inner = gamma * (A @ B.T) + coef0
    return inner**degree if kernel == "poly" else np.tanh(inner)


def primal_solution(name, intercept, K, y, m, C=2.0, nu=0.37, epsilon=0.15, quantile=0.73, **_):
    """Decision values at the training points, and the objective, from cvxopt on the primal.

    The unknowns are w (in the coordinates of K's eigenvectors), b, a level t, and the slacks.
    """
    values, vectors = np.linalg.eigh(K)
    keep = values > 1e-13 * values[-1]
    features = vectors[:, keep] * np.sqrt(values[keep])
    (n, r), M = features.shape, m.sum()
    b, t, slack = r, r + 1, slice(r + 2, None)
    size = r + 2 + n
    P, q = np.zeros(size), np.zeros(size)
    P[:r] = 1
    f, xi, level = np.zeros((3, n, size))
    f[:, :r], f[:, b], level[:, t] = features, intercept, 1
    xi[:, slack] = np.eye(n)
    P[b] = not intercept  # An unknown that nothing uses is held at 0 by a square.

    if name in ("one-class", "nu-svc"):
        labels = np.ones(n) if y is None else y
        q[t], q[slack] = -nu * M, m
        rows = [(level - labels[:, None] * f - xi, np.zeros(n))]
    elif name == "svdd":  # Here t = R² - |w|².
        q[t], q[slack] = 0.5, m / (2 * nu * M)
        rows = [(-2 * f - level - xi, -np.diag(K))]
    elif name == "nu-svr":
        q[t], q[slack] = C * nu * M, C * m
        rows = [(f - level - xi, y), (-f - level - xi, -y)]
    elif name == "quantile-svr":  # Here a slack is the loss itself, the larger of two lines.
        P[t], q[slack] = 1, C * m
        rows = [(-slope * f - xi, -slope * y) for slope in (quantile, quantile - 1)]
    else:
        P[t] = 1
        if name == "hard-svc":
            P[slack], xi = 1, 0 * xi
        elif name in ("c-svc", "epsilon-svr"):
            q[slack] = C * m
        else:
            P[slack] = 2 * C * m
        if name in ("hard-svc", "c-svc", "squared-svc"):
            rows = [(-y[:, None] * f - xi, -np.ones(n))]
        else:
            width = 0 if name.startswith("ls") else epsilon
            rows = [(f - xi, y + width), (-f - xi, width - y)]
    if q[slack].any():
        rows.append((-xi, np.zeros(n)))

    G, h = (np.concatenate(part) for part in zip(*rows, strict=True))
    options = {"show_progress": False, "abstol": 1e-13, "reltol": 1e-13, "feastol": 1e-11}
    result = cvxopt.solvers.qp(*map(cvxopt.matrix, (np.diag(P), q, G, h)), options=options)
    x = np.array(result["x"]).ravel()
    assert result["gap"] < 1e-8
    decision = f @ x
    if name == "nu-svc":
        decision = decision / x[t]
    elif name == "one-class":
        decision = decision - x[t]
    elif name == "svdd":
        decision = 2 * decision + x[t] - np.diag(K)
    return decision, result["primal objective"]


def violation(
    name, intercept, g, alpha, y, m, C=2.0, nu=0.37, epsilon=0.15, quantile=0.73, diagonal=1.0, **_
):
    """The KKT violation of `alpha`, given g = Kβ. Also checks feasibility."""
    n, M, total, ridge = len(m), m.sum(), None, 0.0
    if name.endswith("svr") or name == "ls-svc":
        sign, g, m = np.repeat([1.0, -1.0], n), np.tile(g, 2), np.tile(m, 2)
        linear = (epsilon if name in ("epsilon-svr", "squared-svr") else 0) - sign * np.tile(y, 2)
    else:
        sign, linear = np.ones(n) if y is None else y, -1.0
    upper = C * m
    if name.startswith(("squared", "ls", "hard")):
        upper, ridge = np.inf, 0 if name == "hard-svc" else 1 / (2 * C * m)
    elif name in ("nu-svc", "one-class"):
        upper, linear, total = m, 0.0, nu * M
    elif name == "svdd":
        upper, linear, total = m / (nu * M), -diagonal / 2, 1.0
    elif name == "nu-svr":
        total = C * nu * M
    elif name == "quantile-svr":
        upper = upper * np.repeat([quantile, 1 - quantile], n)
    assert np.all((alpha >= 0) & (alpha <= upper * (1 + 1e-14)))
    assert total is None or np.isclose(alpha.sum(), total, rtol=1e-9)
    assert not intercept or abs(sign @ alpha) <= 1e-9 * alpha.sum()

    z = sign if intercept else np.ones(len(sign))
    v = -z * (sign * g + ridge * alpha + linear)
    has_room = alpha < upper * (1 - 1e-14)
    up = np.where(np.where(z > 0, has_room, alpha > 0), v, -np.inf)
    down = np.where(np.where(z > 0, alpha > 0, has_room), -v, -np.inf)
    if not intercept and total is None:
        return max(up.max(), down.max())
    groups = [sign > 0, sign < 0] if intercept and total else [sign != 0]
    return max(up[group].max() + down[group].max() for group in groups)


def violation_of(model, X, y, weight=None):
    """The KKT violation of a fitted two-class, regression or novelty model, in plain float64."""
    name, settings, alpha = model.variant.name, model.get_params(), model.alpha_
    n = X.shape[0]
    y = None if y is None else np.where(y == y.max(), 1.0, -1.0) if name.endswith("svc") else y
    beta = alpha[:n] - alpha[n:] if len(alpha) > n else alpha * (1 if y is None else y)
    support = np.flatnonzero(beta)
    g = np.concatenate(
        [
            kernel_matrix(X[start : start + 1000], X[support], **settings) @ beta[support]
            for start in range(0, n, 1000)
        ]
    )
    if name == "svdd":
        settings["diagonal"] = np.diag(kernel_matrix(X, X, **settings))
    weight = np.ones(n) if weight is None else weight
    return violation(name, settings.get("fit_intercept", False), g, alpha, y, weight, **settings)
