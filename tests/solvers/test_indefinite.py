"""Kernels with negative eigenvalues, where ρ may come out negative."""

import warnings

import numpy as np
import pytest

import svm_widgets as sw
from svm_widgets.kernels import Precomputed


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
