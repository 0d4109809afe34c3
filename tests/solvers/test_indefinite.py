"""Kernels with negative eigenvalues, where ρ may come out negative."""

import warnings

import numpy as np
import pytest
from sklearn.preprocessing import KernelCenterer

import svm_widgets as sw
from svm_widgets.kernels import Precomputed
from tests.truth import kernel_matrix, problem_for


@pytest.mark.parametrize("n", [200, 2000])
def test_one_class_keeps_its_share_of_outliers_where_rho_is_negative(n):
    X = np.random.default_rng(0).normal(size=(n, 8))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        model = sw.OneClassSVM(kernel="sigmoid", nu=0.1).fit(X)
    assert ["indefinite" in str(each.message) for each in caught] == [True]
    assert model.rho_ < 0
    assert np.mean(model.predict(X) < 0) == pytest.approx(0.1, abs=0.02)


def test_nu_svc_is_refused_where_its_margin_would_be_negative():
    random = np.random.default_rng(0)
    X, y = random.normal(size=(200, 8)), random.integers(2, size=200)
    with pytest.raises(sw.Unsolvable, match="larger nu"):
        sw.NuSVC(kernel="sigmoid", nu=0.1).fit(X, y)


@pytest.mark.parametrize("size", [1e-30, 1.0, 1e30])
@pytest.mark.parametrize(("lowest", "verdict"), [(-1e-7, True), (-1e-13, False), (0.0, False)])
def test_a_negative_eigenvalue_counts_once_it_is_past_rounding(size, lowest, verdict):
    basis = np.linalg.qr(np.random.default_rng(0).normal(size=(40, 40)))[0]
    K = size * (basis * np.r_[lowest, np.zeros(30), np.linspace(0.1, 1, 9)]) @ basis.T
    assert Precomputed().gram(K).is_indefinite is verdict


def centred(K):
    return KernelCenterer().fit_transform(K)


ROUNDINGS = {
    "8 decimals": lambda K: centred(K).round(8),
    "4 decimals": lambda K: centred(K).round(4),
    "5 digits": lambda K: np.char.mod("%.5g", centred(K)).astype(float),
    "centred in float32": lambda K: centred(K.astype(np.float32)),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("n", [40, 300])
@pytest.mark.parametrize("rounding", ROUNDINGS)
@pytest.mark.parametrize("estimator", [sw.LSSVC, sw.SVC])
def test_a_rounded_kernel_matrix_gives_the_exact_ones_fit(estimator, rounding, n):
    X, y, _ = problem_for("c-svc", n)
    K = kernel_matrix(X, X, gamma=0.3)
    exact, rounded = (
        estimator(kernel="precomputed").fit(matrix, y).decision_function(centred(K))
        for matrix in (centred(K), ROUNDINGS[rounding](K))
    )
    np.testing.assert_allclose(rounded, exact, atol=1e-5 if rounding == "8 decimals" else 1e-2)


def test_rounding_is_named_as_the_cause_once_it_outweighs_the_regulariser():
    X, y, _ = problem_for("c-svc", 200)
    model, K = sw.LSSVC(kernel="precomputed", C=1e6), kernel_matrix(X, X).round(4)
    with pytest.raises(sw.Unsolvable, match="is rounded") as refusal:
        model.fit(K, y)
    assert model.set_params(**refusal.value.cures[0].settings).fit(K, y).score(K, y) > 0.8
