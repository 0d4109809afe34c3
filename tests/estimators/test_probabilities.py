import numpy as np
import pytest
import scipy.sparse as sp
from scipy.special import expit
from sklearn import svm
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import make_blobs
from sklearn.exceptions import NotFittedError

import svm_widgets as sw
from svm_widgets.estimators.calibration import folds_of
from tests.truth import kernel_matrix


def blobs(count, n=90):
    return make_blobs(n, centers=count, cluster_std=3, random_state=count)


@pytest.mark.parametrize("count", [2, 4])
@pytest.mark.parametrize("weighted", [False, True])
def test_they_are_scikit_learns_calibration_on_the_same_folds(count, weighted):
    X, y = blobs(count)
    weight = np.linspace(0.5, 2, len(y)) if weighted else None
    settings, rows = {"gamma": 0.05, "class_weight": {0: 2.0}}, np.arange(len(y))
    folds = [(np.setdiff1d(rows, test), test) for test in folds_of(y, rows, 0)]
    theirs = CalibratedClassifierCV(svm.SVC(tol=1e-9, **settings), cv=folds, ensemble=False)
    ours = sw.SVC(probability=True, **settings).fit(X, y, weight)
    expected = theirs.fit(X, y, weight).predict_proba(X + 1)
    np.testing.assert_allclose(ours.predict_proba(X + 1), expected, atol=1e-4)
    np.testing.assert_allclose(ours.predict_log_proba(X + 1), np.log(expected), atol=1e-3)


def test_they_recover_known_probabilities_from_sorted_rows():
    random = np.random.default_rng(0)
    X = np.sort(random.uniform(-3, 3, size=(1500, 1)), axis=0)
    truth = expit(2 * X[:, 0] - 1)
    model = sw.SVC(kernel="linear", probability=True).fit(X, random.random(len(X)) < truth)
    assert np.abs(model.predict_proba(X)[:, 1] - truth).max() < 0.05
    by_hand = expit(model.probB_ - model.probA_ * model.decision_function(X))
    np.testing.assert_allclose(model.predict_proba(X)[:, 1], by_hand)


def test_every_form_of_the_kernel_gives_the_same():
    X, y = blobs(3)
    labels, K = np.array(["a", "b", "c"])[y], kernel_matrix(X, X, gamma=0.05)
    expected = sw.SVC(gamma=0.05, probability=True).fit(X, labels).predict_proba(X)
    for points, settings in [
        (sp.csr_matrix(X), {"gamma": 0.05}),
        (K, {"kernel": "precomputed"}),
        (list(range(len(X))), {"kernel": lambda A, B: K[np.ix_(A, B)]}),
    ]:
        model = sw.SVC(probability=True, **settings).fit(points, labels)
        np.testing.assert_allclose(model.predict_proba(points), expected, atol=1e-6)


@pytest.mark.parametrize("y", [[0, 1], [0, 0, 1], [0, 0, 1, 1, 2], [0] * 7 + [1] * 3])
@pytest.mark.parametrize("model", [sw.SVC(), sw.NuSVC(nu=0.6), sw.LSSVC(multiclass="ovr")])
def test_classes_too_small_for_five_folds_still_get_them(model, y):
    X = np.add(y, np.linspace(0, 0.1, len(y)))[:, None]
    found = model.set_params(probability=True).fit(X, y).predict_proba(X)
    assert found.shape == (len(y), len(set(y)))
    np.testing.assert_allclose(found.sum(axis=1), 1)


def test_rows_of_no_weight_are_absent():
    X, y = blobs(3)
    kept = (y > 0) & (np.arange(len(y)) % 7 > 0)
    weighted = sw.SVC(probability=True).fit(X, y, kept.astype(float))
    cut = sw.SVC(probability=True).fit(X[kept], y[kept])
    np.testing.assert_allclose(weighted.predict_proba(X), cut.predict_proba(X), atol=1e-6)


def test_traces_and_searches_have_them_and_other_fits_do_not():
    X, y = blobs(2)
    model = sw.SVC(probability=True).fit(X, y)
    np.testing.assert_allclose(sw.trace(model, X, y).model.predict_proba(X), model.predict_proba(X))
    assert sw.search(model, X, y, {"C": [1, 10]}, scoring="neg_log_loss").best_score_ > -0.7
    assert not hasattr(model.set_params(probability=False).fit(X, y), "predict_proba")
    with pytest.raises(NotFittedError, match="fitted with probability=False"):
        model.set_params(probability=True).predict_proba(X)
