import tracemalloc

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from sklearn import svm

import svm_widgets as sw
from svm_widgets.estimators import inputs


def peak_megabytes(call):
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1] / 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("model", "count"),
    [(sw.SVC(), 2), (sw.SVC(), 5), (sw.SVC(multiclass="ovr"), 5), (sw.SVDD(kernel="poly"), 1)],
)
def test_labels_are_those_of_float64_however_near_a_boundary(model, count):
    random = np.random.default_rng(0)
    X = random.normal(size=(300, 3))
    model.fit(X, (X[:, 0] + random.normal(size=300)).argsort().argsort() * count // 300)

    def exact(points):
        return model.predict_from(model.decisions(points))

    first, second = 2 * random.normal(size=(2, 1500, 3))
    for _ in range(35):  # Bisect towards wherever the label changes.
        middle = (first + second) / 2
        is_same = (exact(middle) == exact(first))[:, None]
        first, second = np.where(is_same, middle, first), np.where(is_same, second, middle)
    assert (exact(first) != exact(second)).sum() > 100
    points = np.vstack([first, second, 1e20 * first[:5]])
    assert model.predictor._expansion.roughly(points)[1].any()
    np.testing.assert_array_equal(model.predict(points), exact(points))


@pytest.mark.parametrize("form", [np.asarray, np.float32, pd.DataFrame, sp.csr_array, sp.coo_array])
def test_batches_change_neither_results_nor_row_numbers(form, monkeypatch):
    X = np.random.default_rng(0).normal(size=(50, 3))
    model = sw.SVC(probability=True).fit(X, np.array(list("abcde") * 10))
    calls = model.predict, model.decision_function, model.predict_proba
    whole = [call(form(X)) for call in calls]
    monkeypatch.setattr(inputs, "VALUES_AT_ONCE", 100)
    for call, expected in zip(calls, whole, strict=True):
        np.testing.assert_array_equal(call(form(X)), expected)
    X[43, 1] = np.nan
    with pytest.raises(ValueError, match="NaN in row 43, column 1"):
        model.predict(form(X))


def test_many_classes_are_predicted_in_little_memory():
    random, y = np.random.default_rng(0), np.arange(100).repeat(3)
    model = sw.SVC().fit(random.normal(size=(100, 4))[y] + random.normal(size=(300, 4)), y)
    model.predict(random.normal(size=(400, 4)))
    assert peak_megabytes(lambda: model.predict(random.normal(size=(3000, 4)))) < 50


@pytest.mark.parametrize("multiclass", ["ovo", "ovr"])
def test_a_hashed_linear_model_keeps_its_weights_sparse(multiclass):
    random, y = np.random.default_rng(0), np.arange(120) % 6
    columns = random.choice(2**24, 300)[random.integers(300, size=1200)]
    X = sp.csr_matrix((np.ones(1200), (np.arange(1200) // 10, columns)), (120, 2**24))
    model = sw.SVC(kernel="linear", multiclass=multiclass).fit(X, y)
    assert peak_megabytes(lambda: (model.predict(X[:1]), model.coef_)) < 50
    small = X[:, np.unique(columns)].toarray()
    dense = sw.SVC(kernel="linear", multiclass=multiclass).fit(small, y)
    np.testing.assert_allclose(
        model.decision_function(X), dense.decision_function(small), atol=1e-8
    )
    if multiclass == "ovo":
        theirs = svm.SVC(kernel="linear", tol=1e-8).fit(small, y)
        np.testing.assert_allclose(
            model.coef_[:, np.unique(columns)].toarray(), theirs.coef_, atol=1e-5
        )


@pytest.mark.parametrize("place", [(0, 1), (70, 3), (3, 70), (99, 98)])
@pytest.mark.parametrize(
    ("value", "message"), [(np.nan, "NaN"), (np.inf, "infinity"), (9.0, "symmetric")]
)
def test_one_bad_cell_of_a_precomputed_kernel_is_found(place, value, message):
    K = np.eye(100)
    K[place] = value
    with pytest.raises(ValueError, match=message):
        sw.SVC(kernel="precomputed").fit(K, np.arange(100) % 2)
