"""Fits against cvxopt on the primal, scikit-learn, and published optima."""

import numpy as np
import pytest
from sklearn import svm
from sklearn.kernel_ridge import KernelRidge

import svm_widgets as sw
from svm_widgets.solvers import SELECTION_RULES
from tests.truth import (
    FORMS,
    SETTINGS,
    kernel_matrix,
    model_for,
    outputs,
    primal_solution,
    problem_for,
)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(("name", "intercept"), FORMS)
def test_every_solver_and_rule_reaches_the_primal_optimum(name, intercept, weighted):
    for seed in range(3):
        X, y, weight = problem_for(name, seed=seed)
        weight = weight if weighted else np.ones(len(X))
        truth, objective = primal_solution(name, intercept, kernel_matrix(X, X), y, weight)
        ways = [{"solver": "smo", "selection": rule} for rule in SELECTION_RULES]
        for way in [{"solver": "auto"}, {"solver": "qp"}, *ways]:
            last = sw.trace(
                model_for(name, intercept, tol=1e-9, **way), X, y, sample_weight=weight
            )[-1]
            np.testing.assert_allclose(outputs(last.trace.model, X), truth, atol=1e-5, err_msg=way)
            assert last.primal_objective == pytest.approx(objective, rel=1e-6)
            assert last.dual_objective == pytest.approx(objective, rel=1e-6)


@pytest.mark.parametrize(("name", "intercept"), FORMS)
@pytest.mark.parametrize("kernel", ["linear", "poly", "laplacian", "precomputed", "function"])
def test_default_fits_are_exact_on_every_kernel(name, intercept, kernel):
    X, y, weight = problem_for(name, n=24, d=30 if name == "hard-svc" else 3, seed=6)
    X = X + 2 * (y is None)
    settings = {"kernel": kernel, "coef0": 1.0, "gamma": 0.3, "nu": 0.67}
    K = kernel_matrix(
        X,
        X,
        **{**settings, "kernel": {"precomputed": "rbf", "function": "poly"}.get(kernel, kernel)},
    )
    if kernel == "function":
        settings["kernel"] = lambda A, B: (0.3 * A @ B.T + 1) ** 3
    X = K if kernel == "precomputed" else X
    truth, _ = primal_solution(name, intercept, K, y, weight, nu=0.67)
    model = model_for(name, intercept, **settings).fit(X, y, sample_weight=weight)
    np.testing.assert_allclose(outputs(model, X), truth, atol=1e-5)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("kernel", ["rbf", "poly"])
@pytest.mark.parametrize("name", ["c-svc", "nu-svc", "epsilon-svr", "nu-svr", "one-class"])
def test_scikit_learn_agrees_on_the_variants_that_it_has(name, kernel, weighted):
    X, y, weight = problem_for(name, n=90, seed=1)
    weight = weight if weighted else None
    ours = model_for(name, kernel=kernel, coef0=1.0, nu=0.57).fit(X, y, weight)
    theirs = getattr(svm, type(ours).__name__)()
    shared = {key: value for key, value in ours.get_params().items() if key in theirs.get_params()}
    shared.pop("probability", None)
    theirs.set_params(**{**shared, "tol": 1e-9}).fit(X, y, weight)
    new = problem_for(name, seed=2)[0]
    truth = outputs(theirs, new)
    np.testing.assert_allclose(outputs(ours, new), truth, atol=1e-3 * np.abs(truth).max())
    np.testing.assert_allclose(ours.intercept_, theirs.intercept_, rtol=1e-3, atol=1e-3)
    if kernel == "rbf":  # A polynomial kernel has low rank, so α need not be unique.
        np.testing.assert_array_equal(ours.support_, theirs.support_)
        np.testing.assert_array_equal(ours.n_support_, theirs.n_support_)
        np.testing.assert_allclose(
            ours.dual_coef_, theirs.dual_coef_, atol=1e-2 * np.abs(theirs.dual_coef_).max()
        )


def test_without_an_intercept_we_match_the_linear_models_and_kernel_ridge():
    X, y, weight = problem_for("ls-svr")
    exact = {"C": 2.0, "fit_intercept": False, "tol": 1e-10, "max_iter": 100_000}
    pairs = [
        ("ls-svr", {}, KernelRidge(alpha=0.25, kernel="rbf", gamma=0.8), y),
        ("squared-svc", {"kernel": "linear"}, svm.LinearSVC(**exact), np.sign(y)),
        (
            "squared-svr",
            {"kernel": "linear"},
            svm.LinearSVR(epsilon=0.15, loss="squared_epsilon_insensitive", **exact),
            y,
        ),
    ]
    for name, settings, theirs, target in pairs:
        ours = model_for(name, False, **settings).fit(X, target, weight)
        np.testing.assert_allclose(
            outputs(ours, X), outputs(theirs.fit(X, target, weight), X), atol=1e-6
        )


def test_with_the_rbf_kernel_svdd_is_one_class_rescaled():
    X, _, _ = problem_for("svdd")
    theirs = svm.OneClassSVM(nu=0.37, gamma=0.8, tol=1e-9).fit(X).decision_function(X)
    np.testing.assert_allclose(
        outputs(model_for("svdd").fit(X), X), theirs * 2 / (0.37 * 40), atol=1e-6
    )


def test_nu_variants_equal_their_c_and_epsilon_twins():
    X, y, _ = problem_for("nu-svc")
    nu = model_for("nu-svc").fit(X, y)
    np.testing.assert_allclose(
        outputs(nu, X), outputs(model_for("c-svc", C=1 / nu.rho_).fit(X, y), X), atol=1e-8
    )
    X, y, _ = problem_for("nu-svr")
    nu = model_for("nu-svr").fit(X, y)
    np.testing.assert_allclose(
        nu.predict(X), model_for("epsilon-svr", epsilon=nu.epsilon_).fit(X, y).predict(X), atol=1e-8
    )
    assert (
        np.mean(np.abs(y - nu.predict(X)) > nu.epsilon_ + 1e-9)
        <= SETTINGS["nu"]
        <= len(nu.support_) / 40
    )


QUADRATIC = {"kernel": "poly", "degree": 2, "gamma": 1, "coef0": 1}


def test_worked_examples_from_the_textbooks():
    xor = sw.trace(
        sw.SVC(C=np.inf, **QUADRATIC), [[1, 1], [1, -1], [-1, 1], [-1, -1]], [-1, 1, 1, -1]
    )[-1]
    assert xor.alpha == pytest.approx([1 / 8] * 4)
    assert (xor.intercept, xor.dual_objective) == pytest.approx((0, 1 / 4))

    # Abu-Mostafa, Magdon-Ismail and Lin, Learning from Data: Example 8.8, then the final exam.
    model = sw.SVC(C=np.inf, kernel="linear").fit([[0, 0], [2, 2], [2, 0], [3, 0]], [-1, -1, 1, 1])
    assert model.alpha_ == pytest.approx([0.5, 0.5, 1, 0])
    assert [*model.coef_[0], *model.intercept_] == pytest.approx([1, -1, -1])
    X = np.array([[1, 0], [0, 1], [0, -1], [-1, 0], [0, 2], [0, -2], [-2, 0]])
    exam = sw.trace(sw.SVC(C=np.inf, **QUADRATIC), X, [-1] * 3 + [1] * 4)[-1]
    assert exam.decision == pytest.approx(
        (8 * X[:, 0] ** 2 - 16 * X[:, 0] + 6 * X[:, 1] ** 2 - 15) / 9
    )
    assert exam.dual_objective == pytest.approx(38 / 27)


def counts(frame):
    return int((frame.role != "inactive").sum()), int((frame.role == "bounded").sum())


def errors(frame, X, y):
    return int((frame.trace.model.predict(X) != y).sum())


def test_published_optimum_of_heart_scale(public_data):
    data = public_data("heart_scale")
    last = sw.trace(sw.SVC(gamma=1 / 13), data["X"], data["y"])[-1]
    assert (last.dual_objective, last.intercept) == pytest.approx(
        (100.87729156, -0.4245077), abs=2e-7
    )
    assert (*counts(last), errors(last, data["X"], data["y"])) == (132, 107, 36)


@pytest.mark.parametrize(
    ("scaled", "gamma", "C", "objective", "b", "right"),
    [
        (False, 0.25, 1, 1061.528967, 0.495255, 2677),
        (True, 0.25, 1, 507.306982, -2.627697, 3845),
        (True, 2, 2, 595.595669, -0.055845, 3875),
    ],
)
def test_published_optima_of_svmguide1(public_data, scaled, gamma, C, objective, b, right):
    data = public_data("svmguide1")
    X, Xt, low, high = data["X"], data["Xt"], data["X"].min(axis=0), data["X"].max(axis=0)
    if scaled:
        X, Xt = (2 * (part - low) / (high - low) - 1 for part in (X, Xt))
    last = sw.trace(sw.SVC(C=C, gamma=gamma, tol=1e-8), X, data["y"])[-1]
    assert last.dual_objective == pytest.approx(objective, rel=1e-7)
    assert last.intercept == pytest.approx(b, abs=1e-4)
    assert abs(4000 - errors(last, Xt, data["yt"]) - right) <= 1


@pytest.mark.parametrize(
    ("weight", "objective", "roles", "right"),
    [(1, 545.901148, (572, 554), 1), (3.1993, 1402.089098, (984, 973), 29)],
)
def test_published_optima_of_svmguide3(public_data, weight, objective, roles, right):
    data = public_data("svmguide3")
    last = sw.trace(sw.SVC(gamma=1 / 22, tol=1e-8, class_weight={1: weight}), data["X"], data["y"])[
        -1
    ]
    assert last.dual_objective == pytest.approx(objective, rel=1e-7)
    assert (counts(last), 41 - errors(last, data["Xt"], data["yt"])) == (roles, right)


@pytest.mark.parametrize(
    ("degree", "C", "objective", "support", "training", "test"),
    [
        (2, 0.001, 0.05435620, 76, 7, 7),
        (2, 0.01, 0.27954117, 34, 7, 8),
        (2, 0.1, 2.30153152, 24, 7, 8),
        (2, 1, 21.68090260, 24, 5, 8),
        (5, 1, 14.740127, 21, 5, 9),
    ],
)
def test_published_optima_of_usps(public_data, degree, C, objective, support, training, test):
    data = public_data("usps2d")
    (X, y), (Xt, yt) = (
        (data[a][np.isin(data[b], (1, 5))], data[b][np.isin(data[b], (1, 5))] == 1)
        for a, b in (("X", "y"), ("Xt", "yt"))
    )
    last = sw.trace(sw.SVC(C=C, **{**QUADRATIC, "degree": degree}), X, y)[-1]
    assert last.dual_objective == pytest.approx(objective, rel=2e-7)
    assert (counts(last)[0], errors(last, X, y), errors(last, Xt, yt)) == (support, training, test)


def test_published_optima_of_the_esl_mixture(public_data):
    X, y = (public_data("esl_mixture")[key] for key in "Xy")
    stiff = sw.trace(sw.SVC(kernel="linear", C=10000), X, y)[-1]
    assert stiff.dual_objective == pytest.approx(1229796.4436, abs=2e-3)
    assert [*stiff.trace.model.coef_[0], stiff.intercept] == pytest.approx(
        [-0.18974, 1.20770, -0.73142], abs=1e-5
    )
    assert (*counts(stiff), errors(stiff, X, y)) == (124, 121, 54)
    soft = sw.trace(sw.SVC(kernel="linear", C=0.01), X, y)[-1]
    assert (soft.dual_objective, counts(soft)) == (pytest.approx(1.52779446), (168, 168))
    assert soft.readout.b_interval == pytest.approx((-0.27502, -0.27419), abs=1e-5)
    assert sw.trace(sw.SVC(gamma=1), X, y)[-1].dual_objective == pytest.approx(86.93328056)
    assert sw.trace(sw.SVC(**{**QUADRATIC, "degree": 4}), X, y)[-1].dual_objective == pytest.approx(
        98.71088323
    )


def test_published_optimum_of_mcycle(public_data):
    data = public_data("mcycle")
    last = sw.trace(sw.NuSVR(nu=0.5, C=100, gamma=0.02), data["X"], data["y"])[-1]
    assert (last.epsilon, last.intercept) == pytest.approx((11.6194, -13.4414), abs=1e-4)
    assert counts(last) == (71, 61)
