"""Judges any fit, or any refusal, from its public results alone, in plain float64."""

import warnings

import numpy as np
from scipy.optimize import linprog
from sklearn.preprocessing import StandardScaler

import svm_widgets as sw
from svm_widgets.estimators import make_model
from tests.truth import kernel_matrix, outputs, violation


def assert_right_or_truly_refused(model, X, y):
    """Returns the refusal, if there is one."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            model.fit(X, y)
    except sw.Unsolvable as refusal:
        assert_true(refusal, model, X, y)
        return refusal
    assert_optimal(model, X, y)
    return None


def assert_optimal(model, X, y):
    """The KKT conditions: α is feasible, agrees with the model's f, and adds up to its w."""
    name, settings, n = model.variant.name, model.get_params(), len(X)
    has_intercept = settings.get("fit_intercept", False)
    f, alpha = outputs(model, X), model.alpha_
    beta = alpha[:n] - alpha[n:] if len(alpha) > n else alpha * (1 if y is None else y)
    if settings["gamma"] == "scale":
        settings["gamma"] = 1 / (X.shape[1] * X.var()) if np.ptp(X) else 1.0
    is_linear = settings["kernel"] == "linear"
    near = X - X[0] if is_linear and (has_intercept or name == "svdd") else X
    K = kernel_matrix(near, near, **settings)

    # g is f without its offsets, which cancel in the violation. `unit` is the size of f.
    g, unit, noise = f, 1.0, 0.0
    if name.endswith("svr"):
        unit, noise = y.std(), 1e-13 * np.abs(y).max()
    elif name in ("nu-svc", "one-class"):
        g, unit = f * (model.rho_ if name == "nu-svc" else 1.0), model.rho_
    elif name == "svdd":
        g, unit, noise = (f + K.diagonal()) / 2, model.radius_**2, 1e-13 * np.median(K.diagonal())
        settings["diagonal"] = K.diagonal()
    found = violation(name, has_intercept, g, alpha, y, np.ones(n), **settings)
    assert found <= 2e-3 * unit + noise
    if y is None:
        assert np.mean(f < 0) <= model.nu

    if is_linear and name != "svdd":
        w = model.coef_[0] * (model.rho_ if name == "nu-svc" else 1.0)
        assert (np.abs(w - beta @ near) <= 1e-6 * (np.abs(beta) @ np.abs(near))).all()
        terms = np.abs(X) @ np.abs(model.coef_[0]) + np.abs(model.intercept_)
        assert (np.abs(X @ model.coef_[0] + model.intercept_ - f) <= 1e-12 * terms).all()
    else:
        miss, terms = g - K @ beta, np.abs(K) @ np.abs(beta)
        has_offset = has_intercept or y is None
        miss = np.ptp(miss) if has_offset else np.abs(miss).max()
        assert miss <= 1e-6 * unit + noise + 1e-6 * terms.max()
    if name in ("ls-svr", "ls-svc"):
        assert np.square(y - f).sum() <= (1 + 1e-5) * np.square(y - has_intercept * y.mean()).sum()


def assert_true(refusal, model, X, y):
    """A claim of overlap is confirmed by a linear programme, and some cure must give a fit."""
    name, settings = model.variant.name, model.get_params()
    if settings["kernel"] == "linear" and "float64" not in refusal.cause:
        assert hulls_meet(name, X, y, settings), refusal
    assert any(gives_fit(model, X, y, cure.settings) for cure in refusal.cures), refusal


def hulls_meet(name, X, y, settings):
    """Whether some feasible α has w = 0. That does not depend on the columns' units."""
    n, has_intercept = len(X), settings.get("fit_intercept", False)
    y = np.ones(n) if y is None else y
    X = X - X[0] if has_intercept else X
    rows = [
        *(X / (np.abs(X).max(axis=0) + 1e-300) * y[:, None]).T,
        *[y] * has_intercept,
        np.ones(n),
    ]
    total, cap = (1.0, None) if name == "hard-svc" else (settings["nu"] * n, 1.0)
    right = np.append(np.zeros(len(rows) - 1), total)
    return linprog(np.zeros(n), A_eq=np.array(rows), b_eq=right, bounds=(0, cap)).status == 0


def gives_fit(model, X, y, changes):
    changes, settings = dict(changes), model.get_params()
    if not changes:
        return False
    if changes.pop("standardise", False):
        X = StandardScaler().fit_transform(X)
    name = changes.pop("variant", model.variant.name)
    assert changes.keys() <= settings.keys() - model.variant.fixed.keys()
    kept = {key: value for key, value in settings.items() if key not in model.variant.fixed}
    try:
        return not make_model(name, **kept | changes).fit(X, y).fit_status_
    except sw.Unsolvable:
        return False
