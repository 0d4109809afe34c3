"""Whatever the units of X and y, a fit is the optimum, or is refused for a true reason."""

import pickle

import numpy as np
import pytest
import scipy.sparse as sp
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import Ridge

import svm_widgets as sw
from tests.optimality import assert_right_or_truly_refused
from tests.truth import FORMS, dense, model_for, outputs, problem_for

KERNELS = ("linear", "poly", "rbf")


def awkward_case(name, intercept, kernel, n, seed):
    """A model, and data with drawn units from 1e-6 to 1e9, offsets and repeated rows."""
    random = np.random.default_rng([seed, n, FORMS.index((name, intercept)), KERNELS.index(kernel)])
    X, y, _ = problem_for(name, n, d=3, seed=seed)
    if name == "hard-svc":
        X[:, 0] = y * (0.1 + np.abs(X[:, 0]))
    if random.random() < 0.4:
        rows = random.integers(random.choice([20, n // 2]), size=n)
        X, y = X[rows], None if y is None else y[rows]

    def unit(count=1):
        return 10.0 ** random.uniform(-6, 9, count)

    X = (X + random.choice([0, 0, 3, 1e2, 1e5], 3)) * unit(random.choice([1, 3]))
    settings = {"kernel": kernel, "coef0": 1.0, "degree": 2}
    settings["gamma"] = 1 / X.var(axis=0).sum() if random.random() < 0.7 else 1.0
    if name.endswith("svr"):
        size = unit()[0]
        y = (y + random.choice([0, 0, 1e3, 1e8])) * size
        follows_y = name in ("epsilon-svr", "nu-svr", "quantile-svr") and random.random() < 0.6
        settings |= {"epsilon": 0.15 * size, "C": 2 * size if follows_y else 2.0}
    return model_for(name, intercept, **settings), X, y


@pytest.mark.parametrize("n", [60, 650])
@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize(("name", "intercept"), FORMS)
def test_a_fit_in_any_units_is_optimal_or_truly_refused(name, intercept, kernel, n):
    for seed in (0, 1, 3) if n < 600 else (4,):
        refusal = assert_right_or_truly_refused(*awkward_case(name, intercept, kernel, n, seed))
        if kernel == "linear" and refusal:
            assert "float64" not in refusal.cause


def with_timestamp(n, seed=0):
    """A column that carries the signal, and a year in seconds that carries none."""
    random = np.random.default_rng(seed)
    X = np.c_[random.normal(size=n), 1.7e9 + random.uniform(0, 3e7, n)]
    return X, X[:, 0] + 0.1 * random.normal(size=n)


@pytest.mark.parametrize("form", [np.asarray, sp.csr_array])
@pytest.mark.parametrize("size", [1e-5, 1.0, 1e12])
@pytest.mark.parametrize("n", [100, 2000])
def test_least_squares_on_a_timestamp_is_ridge_regression(n, size, form):
    X, y = with_timestamp(n)
    model, ridge = (
        sw.LSSVR(kernel="linear").fit(form(X), size * y),
        Ridge(0.5, solver="svd").fit(X, y),
    )
    np.testing.assert_allclose(dense(model.coef_)[0] / size, ridge.coef_, rtol=1e-4)
    np.testing.assert_allclose(model.predict(form(X)) / size, ridge.predict(X), atol=1e-6)


def test_that_also_holds_with_more_columns_than_rows():
    X, y = with_timestamp(30)
    X = np.c_[X, np.random.default_rng(1).normal(size=(30, 80))]
    ridge = Ridge(0.5, solver="svd").fit(X, y)
    np.testing.assert_allclose(
        sw.LSSVR(kernel="linear").fit(X, y).coef_[0], ridge.coef_, 1e-3, 1e-7
    )


@pytest.mark.parametrize("solver", ["auto", "smo", "qp"])
@pytest.mark.parametrize("name", ["hard-svc", "nu-svc", "c-svc", "squared-svc", "nu-svr"])
def test_a_weight_that_costs_nothing_is_the_same_at_any_large_unit(name, solver):
    X, y = with_timestamp(80)
    if name.endswith("svc"):
        y = np.sign(X[:, 0])
        X[:, 0] += y
    weight, tame = np.linspace(0.5, 2, 80), (X - [0, 1.7e9]) * [1, 1e-4]
    model = model_for(name, kernel="linear", solver=solver)
    truth = outputs(model_for(name, kernel="linear", tol=1e-6).fit(tame, y, weight), tame)
    np.testing.assert_allclose(outputs(model.fit(X, y, weight), X), truth, atol=2e-3)


def test_raw_breast_cancer_has_a_hard_margin():
    X, y = load_breast_cancer(return_X_y=True)
    model = sw.SVC(kernel="linear", C=np.inf).fit(X, y)
    assert ((2 * y - 1) * model.decision_function(X)).min() == pytest.approx(1, abs=1e-3)


def test_traces_paths_searches_and_stored_models_keep_the_primals_w():
    X, y = with_timestamp(150)
    model, values = sw.LSSVR(kernel="linear"), [0.01, 1.0, 100.0]
    truth = [Ridge(0.5 / C, solver="svd").fit(X, y).predict(X) for C in values]
    last = sw.trace(model, X, y)[-1]
    stored = pickle.loads(pickle.dumps(model.fit(X, y)))
    for found in (last.decision, last.decide(X), stored.predict(X)):
        np.testing.assert_allclose(found, truth[1], atol=1e-6)
    np.testing.assert_allclose(sw.path(model, X, y, "C", values).decision, truth, atol=1e-6)
    assert sw.search(model, X, y, {"C": values}).best_score_ > 0.98


def test_several_classes_keep_it_too():
    X, y = with_timestamp(150)
    labels = np.digitize(y, [-0.5, 0.5])
    assert sw.SVC(kernel="linear").fit(X, labels).score(X, labels) > 0.88


@pytest.mark.parametrize("name", ["ls-svr", "nu-svr", "epsilon-svr", "quantile-svr"])
def test_a_huge_polynomial_kernel_is_the_unregularised_polynomial_fit(name):
    X, y = sw.dataset("sinc")
    settings = {"kernel": "poly", "gamma": 100.0, "degree": 8, "coef0": 1.0}
    model = model_for(name, **settings)
    assert assert_right_or_truly_refused(model, X, y) is None
    least_squares = np.polynomial.Polynomial.fit(X[:, 0], y, 8)(X[:, 0])
    np.testing.assert_allclose(
        model.predict(X), least_squares, atol=1e-3 if name == "ls-svr" else 0.4
    )


def test_where_the_primal_is_too_large_the_refusal_names_gamma_and_degree_and_no_absent_C():
    X, y, _ = problem_for("hard-svc", 100, d=9)
    X[0] *= 1000
    for name in ("hard-svc", "ls-svc"):
        model = model_for(name, kernel="poly", gamma=100.0, degree=7, coef0=1.0)
        refusal = assert_right_or_truly_refused(model, X, y)
        named = {key for cure in refusal.cures for key in cure.settings}
        assert "kernel values reach" in refusal.cause
        assert {"gamma", "degree"} <= named
        assert ("C" in named) == (name == "ls-svc")


def test_classes_that_a_raw_column_hides_from_rbf_are_not_said_to_overlap():
    X, y = with_timestamp(300)
    refusal = assert_right_or_truly_refused(sw.NuSVC(), X, np.sign(y))
    assert "spreads of the columns" in refusal.cause
    assert {"standardise": True} in [cure.settings for cure in refusal.cures]


@pytest.mark.parametrize("name", ["one-class", "svdd"])
@pytest.mark.parametrize("nu", [0.01, 0.5])
@pytest.mark.parametrize("n", [500, 3000])
def test_at_most_a_share_nu_of_repeated_rows_is_outside(name, nu, n):
    random = np.random.default_rng(3)
    for X in (random.integers(2, size=(n, 3)), np.eye(20)[random.integers(20, size=n)]):
        for kernel in ("rbf", "laplacian", "poly"):
            model = model_for(name, nu=nu, kernel=kernel, gamma="scale", coef0=1.0)
            assert np.mean(model.fit(X).predict(X) < 0) <= nu


@pytest.mark.parametrize("n", [200, 800])
@pytest.mark.parametrize("values", [[1, 1e12], [1e-3, 1e15], 10.0 ** np.arange(16)])
def test_a_warm_start_across_any_jump_in_C_ends_at_the_cold_fit(values, n):
    X = np.random.default_rng(0).normal(size=(n, 2))
    y = np.sign(X[:, 0])
    X[:, 0] += 0.3 * y
    cold = sw.SVC(kernel="linear", C=values[-1]).fit(X, y).decision_function(X)
    warm = sw.SVC(kernel="linear", warm_start=True)
    for C in values:
        warm.set_params(C=C).fit(X, y)
    for found in (warm.decision_function(X), sw.path(warm, X, y, "C", values).decision[-1]):
        np.testing.assert_allclose(found, cold, atol=5e-3)


@pytest.mark.filterwarnings("error")
def test_huge_targets_are_judged_in_their_own_units():
    X, y, _ = problem_for("epsilon-svr", 500)
    huge = sw.SVR(C=1e12, epsilon=1e11).fit(X, 1e12 * y)
    np.testing.assert_allclose(huge.predict(X) / 1e12, sw.SVR().fit(X, y).predict(X), atol=1e-6)
