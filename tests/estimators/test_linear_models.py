import numpy as np
import pytest
import scipy.sparse as sp
from sklearn import svm
from sklearn.datasets import make_classification

import svm_widgets as sw
from svm_widgets.estimators import LinearSVC, LinearSVR, make_model, settings_of
from svm_widgets.viewdata.problems import ClassGrid

TIGHT = {"tol": 1e-9, "max_iter": 10**6}


def classes(n, count=2, d=6):
    X, y = make_classification(n, d, n_informative=4, n_classes=count, random_state=0)
    return X + 1, y


@pytest.mark.parametrize("form", [np.asarray, sp.csr_matrix])
@pytest.mark.parametrize("loss", ["hinge", "squared_hinge"])
@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize(
    "settings",
    [{}, {"intercept_scaling": 0.2}, {"fit_intercept": False}, {"class_weight": {0: 3, 1: 0.5}}],
)
def test_linear_svc_is_liblinears(settings, count, loss, form):
    (X, y), weight = classes(80, count), np.linspace(0.5, 2, 80)
    ours = LinearSVC("l2", loss, C=0.3, **settings).fit(form(X), y, weight)
    theirs = svm.LinearSVC("l2", loss, C=0.3, **settings, **TIGHT).fit(X, y, weight)
    np.testing.assert_allclose(ours.coef_, theirs.coef_, atol=1e-5, strict=True)
    np.testing.assert_allclose(ours.intercept_, theirs.intercept_, atol=1e-5, strict=True)
    np.testing.assert_array_equal(ours.predict(form(X)), theirs.predict(X))


@pytest.mark.parametrize("loss", ["epsilon_insensitive", "squared_epsilon_insensitive"])
@pytest.mark.parametrize("settings", [{}, {"epsilon": 0.5, "intercept_scaling": 3}])
def test_linear_svr_is_liblinears(settings, loss):
    X, y = classes(80)
    y = y + X[:, 0] + 5
    ours = LinearSVR(loss=loss, **settings).fit(X, y)
    theirs = svm.LinearSVR(loss=loss, **settings, **TIGHT).fit(X, y)
    np.testing.assert_allclose(ours.coef_, theirs.coef_, atol=1e-5, strict=True)
    np.testing.assert_allclose(ours.intercept_, theirs.intercept_, atol=1e-5, strict=True)


def test_a_change_to_the_weights_changes_the_predictions():
    X, y = classes(40)
    model = LinearSVC().fit(X, y)
    model.coef_[0, 1:] = 0
    model.intercept_ = np.array([2.0])
    expected = model.coef_[0, 0] * X[:, 0] + 2
    np.testing.assert_allclose(model.decision_function(X), expected)
    np.testing.assert_allclose(model.sparsify().decision_function(X), expected)


def test_a_trace_ends_at_the_model_with_its_penalised_intercept():
    X, y = classes(40)
    model = LinearSVC(intercept_scaling=2).fit(X, y)
    last = sw.trace(model, X, y)[-1]
    assert last.intercept == pytest.approx(model.intercept_[0])
    assert last.intercept == pytest.approx(4 * last.dual_coef.sum())
    np.testing.assert_allclose(last.decide(X + 1), model.decision_function(X + 1))


@pytest.mark.parametrize("settings", [{"penalty": "l1"}, {"multi_class": "crammer_singer"}])
def test_other_problems_are_refused_by_name(settings):
    ((name, value),) = settings.items()
    with pytest.raises(ValueError, match=f"{name}='{value}' is not offered"):
        LinearSVC(**settings).fit(*classes(20))


@pytest.mark.parametrize("n", [60, 800])
def test_a_column_of_timestamps_does_not_hide_the_others(n):
    random = np.random.default_rng(0)
    X = random.normal(size=(n, 3)) * [1e7, 1, 1] + [1.7e9, 0, 0]
    y = 2 * X[:, 1] - X[:, 2] + 0.1 * random.normal(size=n)
    features = np.column_stack([X, np.ones(n)])
    ridge = np.vstack([features, np.eye(4) / 2**0.5]), np.append(y, np.zeros(4))
    sizes = np.abs(features).max(axis=0)
    expected = features @ (np.linalg.lstsq(ridge[0] / sizes, ridge[1])[0] / sizes)
    model = LinearSVR(loss="squared_epsilon_insensitive").fit(X, y)
    np.testing.assert_allclose(model.predict(X), expected, atol=1e-3)


def test_a_subclass_that_passes_its_settings_on_can_be_traced():
    class Named(LinearSVC):
        def __init__(self, name="", **settings):
            super().__init__(**settings)
            self.name = name

    model = sw.trace(Named("mine", C=3), *classes(20)).model
    assert (model.name, model.C) == ("mine", 3)


def test_a_linear_model_is_made_again_while_its_settings_allow():
    model = LinearSVC(C=3, intercept_scaling=2)
    settings = settings_of(model)
    assert repr(make_model("squared-svc", LinearSVC, **settings)) == repr(model)
    assert make_model("c-svc", LinearSVC, **settings).loss == "hinge"
    curved = make_model("c-svc", LinearSVC, **settings | {"kernel": "rbf"})
    assert (type(curved), curved.C, curved.max_iter) == (sw.SVC, 3, -1)


def test_the_problems_view_counts_a_linear_models_steps_and_not_its_passes():
    X, y = classes(60, 3)
    model = LinearSVC().fit(X, y)
    steps = [len(sw.trace(model, X, y, classes=label)) - 1 for label in range(3)]
    assert ClassGrid.of(model).tables["steps"].tolist() == [steps]
    assert model.n_iter_ == -(-max(steps) // 60)
