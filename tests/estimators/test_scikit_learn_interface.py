import pickle
import subprocess
import sys

import numpy as np
import pytest
import scipy.sparse as sp
from matplotlib.figure import Figure
from sklearn import svm
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_iris, load_wine
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale
from sklearn.utils.estimator_checks import check_estimator

import svm_widgets as sw
from svm_widgets import estimators
from svm_widgets.estimators import ESTIMATORS, LINEAR_MODELS
from tests.truth import dense, kernel_matrix


@pytest.fixture(scope="module")
def wine():
    X, y = load_wine(return_X_y=True)
    order = np.random.default_rng(0).permutation(len(y))
    y = np.where((y == 1) & (X[:, 0] > 12.3), 3, y)
    return scale(X)[order], np.array(["ash", "elm", "fir", "oak"])[y[order]]


def failed_checks(model):
    results = check_estimator(model, on_fail=None, on_skip=None)
    return {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}


@pytest.mark.parametrize("name", sorted(set(ESTIMATORS) - {"NuSVC"}))
def test_scikit_learns_own_checks_pass(name):
    assert failed_checks(ESTIMATORS[name]()) == {}


@pytest.mark.parametrize("cls", LINEAR_MODELS)
def test_scikit_learns_own_checks_pass_on_linear_models(cls):
    assert failed_checks(cls()) == {}


def test_nusvc_fails_only_the_checks_whose_weights_make_its_nu_infeasible():
    # ν cannot exceed twice the lighter class's share of the weight: 0.35 in the sample-weight
    # checks, which pass below that, and 2e-7 in the class-weight check.
    failed = failed_checks(sw.NuSVC())
    assert all("too large for classes" in str(refusal) for refusal in failed.values())
    assert set(failed) & set(failed_checks(sw.NuSVC(nu=0.3))) == {"check_class_weight_classifiers"}


@pytest.mark.parametrize(
    "name", ["SVC", "NuSVC", "SVR", "NuSVR", "OneClassSVM", "LinearSVC", "LinearSVR"]
)
def test_every_scikit_learn_parameter_exists_with_its_default(name):
    ours, theirs = getattr(estimators, name)().get_params(), getattr(svm, name)().get_params()
    theirs.pop("probability", None)
    assert {key: ours[key] for key in theirs} == theirs


@pytest.mark.parametrize("form", [np.asarray, sp.csr_matrix])
@pytest.mark.parametrize("kernel", ["rbf", "linear"])
@pytest.mark.parametrize("name", ["SVC", "NuSVC"])
def test_several_classes_have_scikit_learns_layout(wine, name, kernel, form):
    X, y = form(wine[0]), wine[1]
    settings = {"kernel": kernel, "break_ties": True, "tol": 1e-8}
    ours, theirs = (getattr(package, name)(**settings).fit(X, y) for package in (sw, svm))
    for attribute in ["support_", "n_support_", "classes_", "class_weight_"]:
        np.testing.assert_array_equal(getattr(ours, attribute), getattr(theirs, attribute))
    for attribute in ["dual_coef_", "intercept_", "support_vectors_"] + ["coef_"] * (
        kernel == "linear"
    ):
        assert sp.issparse(getattr(ours, attribute)) == sp.issparse(getattr(theirs, attribute))
        np.testing.assert_allclose(
            dense(getattr(ours, attribute)), dense(getattr(theirs, attribute)), atol=1e-3
        )
    np.testing.assert_array_equal(ours.predict(X), theirs.predict(X))
    for shape in ("ovr", "ovo"):
        found, truth = (
            model.set_params(decision_function_shape=shape).decision_function(X)
            for model in (ours, theirs)
        )
        np.testing.assert_allclose(found, truth, atol=1e-3)


def test_one_vs_rest_equals_the_wrapper(wine):
    ours = sw.SVC(multiclass="ovr").fit(*wine)
    theirs = OneVsRestClassifier(svm.SVC(tol=1e-8)).fit(*wine)
    np.testing.assert_allclose(
        ours.decision_function(wine[0]), theirs.decision_function(wine[0]), atol=1e-4
    )
    np.testing.assert_array_equal(
        OneVsRestClassifier(sw.SVC()).fit(*wine).predict(wine[0]), ours.predict(wine[0])
    )


def test_a_tied_vote_goes_to_the_clearest_winner():
    X, point = [[2, 7], [1, 2], [1, 1], [2, 6], [5, 4], [1, 7]], [[1.5, 4.5]]
    model = sw.SVC(kernel="linear", C=10).fit(X, [0, 0, 1, 1, 2, 2])
    assert np.round(model.decision_function(point)).tolist() == [[1, 1, 1]]
    assert model.predict(point).tolist() == [1]


def test_class_weights_are_sample_weights_by_class(wine):
    X, y = wine
    for cls in (sw.SVC, sw.NuSVC, sw.LSSVC):
        by_class = cls(class_weight={"elm": 1.5}, gamma=0.1).fit(X, y)
        by_row = cls(gamma=0.1).fit(X, y, np.where(y == "elm", 1.5, 1))
        np.testing.assert_array_equal(by_class.decision_function(X), by_row.decision_function(X))


def test_it_works_inside_scikit_learns_tools():
    X, y = load_iris(return_X_y=True, as_frame=True)
    searches = [
        GridSearchCV(make_pipeline(StandardScaler(), package.SVC()), {"svc__C": [0.1, 10]}).fit(
            X, y
        )
        for package in (sw, svm)
    ]
    np.testing.assert_allclose(*(search.cv_results_["mean_test_score"] for search in searches))
    assert CalibratedClassifierCV(sw.SVC(), ensemble=False).fit(X, y).score(X, y) > 0.95
    K = kernel_matrix(X.to_numpy(), X.to_numpy())
    np.testing.assert_allclose(
        cross_val_score(sw.SVC(kernel="precomputed"), K, y),
        cross_val_score(sw.SVC(gamma=0.8), X, y),
    )

    two = X.iloc[:, 2:]
    model = sw.NuSVC().fit(two, y)
    display = DecisionBoundaryDisplay.from_estimator(
        model, two, response_method="predict", ax=Figure().subplots()
    )
    assert len(np.unique(display.response)) == 3
    assert list(model.feature_names_in_) == list(two.columns)
    with pytest.raises(ValueError, match="feature names"):
        model.predict(two.iloc[:, ::-1])
    np.testing.assert_array_equal(
        pickle.loads(pickle.dumps(model)).predict(two), clone(model).fit(two, y).predict(two)
    )


@pytest.mark.parametrize("form", [np.asarray, sp.csr_matrix])
def test_coef_cannot_be_written_to(wine, form):
    model = sw.SVC(kernel="linear").fit(form(wine[0]), wine[1])
    with pytest.raises(ValueError, match="read-only"):
        model.coef_[0, 0] = 1.0
    with pytest.raises(AttributeError):
        model.coef_ = model.coef_ * 2


@pytest.mark.parametrize("unit", [1e-4, 1, 1e6])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_infinite_c_keeps_every_target_inside_the_tube(kernel, unit):
    random = np.random.default_rng(0)
    X = random.normal(size=(30, 2))
    y = X @ [3, -1] + random.uniform(-0.1, 0.1, 30)
    ours = sw.SVR(C=np.inf, kernel=kernel, epsilon=0.1 * unit).fit(X, unit * y)
    theirs = svm.SVR(C=np.inf, kernel=kernel, tol=1e-7).fit(X, y)
    np.testing.assert_allclose(ours.predict(X + 0.1) / unit, theirs.predict(X + 0.1), atol=1e-3)
    assert np.inf == ours.C


def test_infinite_c_is_refused_where_no_fit_is_inside_the_tube():
    with pytest.raises(sw.Unsolvable, match="finite C or a larger epsilon"):
        sw.SVR(C=np.inf, kernel="linear").fit([[0], [1], [2]], [0, 1, 0])


def test_fitting_loads_no_widget_library_and_no_other_svm():
    script = (
        "import sys, svm_widgets as sw; sw.trace(sw.SVC(), [[0], [1]], [0, 1])[-1].caption;"
        "heavy = 'ipywidgets', 'bqplot', 'matplotlib', 'cvxopt', 'sklearn.svm';"
        "print([name for name in heavy if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"
