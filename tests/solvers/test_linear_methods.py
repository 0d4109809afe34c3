"""Large linear problems, which go through w: by Newton's method, or by sweeps if w is long."""

import numpy as np
import pytest
import scipy.sparse as sp

import svm_widgets as sw
from tests.truth import dense

SHAPES = {
    "tall": (4000, 5, 1.0),
    "wide": (4000, 16, 1.0),
    "one-hot": (4000, 40, 0.1),
    "text": (700, 900, 0.02),
}
MODELS = [
    sw.LinearSVC(),
    sw.LinearSVC(loss="hinge", intercept_scaling=3),
    sw.LinearSVR(),
    sw.LinearSVR(loss="squared_epsilon_insensitive", epsilon=0.2),
    sw.SVC(kernel="linear", tol=1e-4),
    sw.SVR(kernel="linear", tol=1e-4),
    sw.LSSVC(kernel="linear", tol=1e-4),
    sw.QuantileSVR(kernel="linear", quantile=0.8, tol=1e-4),
]


def data(shape, model):
    (n, d, density), random = SHAPES[shape], np.random.default_rng(0)
    X = sp.random_array((n, d), density=density, rng=random, format="csr") / (d * density) ** 0.5
    f = X @ random.normal(size=d)
    f = (f - f.mean()) / f.std() + 0.5 + 0.3 * random.normal(size=n)
    y = np.sign(f) if model.variant.task == "classification" else f
    return X if shape == "text" else X.toarray(), y, random.uniform(0.5, 2, n)


def objectives(model, X, y, weight):
    """The primal from w and b, and the dual from β. Where they meet, both are optimal."""
    w, b, name = np.ravel(dense(model.coef_)), np.ravel(model.intercept_)[0], model.variant.name
    beta, residual = np.zeros(len(y)), y - (X @ w + b)
    beta[model.support_] = dense(model.dual_coef_)[0]
    scaling, epsilon = getattr(model, "intercept_scaling", 0), getattr(model, "epsilon", 0)
    slack = np.maximum(y * residual if "svc" in name else np.abs(residual) - epsilon, 0)
    if name == "ls-svc":
        slack = residual
    if name == "quantile-svr":
        slack = np.maximum(0.8 * residual, -0.2 * residual)
    is_squared = model.variant.loss.power == 2
    primal = (w @ w + (b / scaling if scaling else 0) ** 2) / 2 + weight @ slack ** (1 + is_squared)
    dual = y @ beta - epsilon * np.abs(beta).sum() - is_squared * (beta**2 / weight).sum() / 4
    assert is_squared or (np.abs(beta) <= weight * (1 + 1e-12)).all()
    assert scaling or abs(beta.sum()) < 1e-9
    return primal, dual - (np.square(X.T @ beta).sum() + (scaling * beta.sum()) ** 2) / 2


@pytest.mark.parametrize("model", MODELS, ids=repr)
@pytest.mark.parametrize("shape", SHAPES)
def test_they_close_the_duality_gap_in_steps_that_can_be_traced(shape, model):
    X, y, weight = data(shape, model)
    primal, dual = objectives(model.fit(X, y, weight), X, y, weight)
    assert primal == pytest.approx(dual, rel=2e-5)

    trace = sw.trace(model, X, y, sample_weight=weight)
    assert trace[1].kind == ("sweep" if shape == "text" else "newton")
    assert trace[1].caption
    np.testing.assert_array_equal(trace.model.alpha_, model.alpha_)
    assert (np.diff([frame.dual_objective for frame in trace[:12]]) > -1e-9).all()


@pytest.mark.parametrize("model", MODELS[:3], ids=repr)
def test_threads_change_no_digit(model):
    random = np.random.default_rng(0)
    X = random.normal(size=(90_000, 16))
    y = np.sign(X[:, 0] + random.normal(size=len(X)))
    one, two = (model.set_params(n_jobs=n).fit(X, y).coef_.copy() for n in (1, 2))
    np.testing.assert_array_equal(one, two)


@pytest.mark.parametrize("model", MODELS[:3], ids=repr)
def test_columns_of_very_different_sizes_and_empty_rows_are_solved(model):
    X, y, weight = data("tall", model)
    X *= [1e4, 1, 1e-3, 30, 0]
    X[:20] = 0
    primal, dual = objectives(model.fit(X, y, weight), X, y, weight)
    assert primal == pytest.approx(dual, rel=1e-3)
