import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn import svm
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import svm_widgets as sw
from svm_widgets.estimators.adopt import adopt, joined

X, y = sw.dataset("overlapping")


def decision(model, data=X):
    return getattr(model, "decision_function", model.predict)(data)


@pytest.mark.parametrize(
    "theirs",
    [
        svm.SVC(C=3, kernel="poly", degree=2, coef0=1, class_weight={1: 2}, tol=1e-7),
        svm.NuSVC(nu=0.4, gamma=0.7, tol=1e-7),
        svm.SVR(C=2, epsilon=0.3, tol=1e-7),
        svm.NuSVR(nu=0.3, C=2, tol=1e-7),
        svm.OneClassSVM(nu=0.2, tol=1e-7),
    ],
    ids=lambda model: type(model).__name__,
)
def test_the_adopted_model_fits_what_the_original_does(theirs):
    ours = adopt(theirs).model
    assert type(ours) is getattr(sw, type(theirs).__name__)
    np.testing.assert_allclose(decision(ours.fit(X, y)), decision(theirs.fit(X, y)), atol=1e-3)


def test_a_fitted_pipeline_is_split_into_unfitted_steps_and_a_model():
    table = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "town": list("pqr") * 20})
    columns = make_column_transformer((OneHotEncoder(), ["town"]), remainder="passthrough")
    tail = make_pipeline(PCA(3), svm.SVC(C=5, tol=1e-7))
    theirs = make_pipeline(columns, StandardScaler(), "passthrough", tail).fit(table, y)
    expected = decision(theirs, table)

    adopted = adopt(theirs)
    assert [name for name, _ in adopted.steps] == ["columntransformer", "standardscaler", "pca"]
    ours = joined(list(adopted.steps), adopted.model, adopted).fit(table, y)
    np.testing.assert_allclose(decision(ours, table), expected, atol=1e-3)

    adopted.steps[0][1].fit(table[:2])
    np.testing.assert_array_equal(decision(theirs, table), expected)


def test_our_own_estimator_is_copied():
    model = sw.LSSVC(C=4)
    adopted = adopt(model)
    assert adopted.model is not model
    assert (adopted.model.C, adopted.steps) == (4, ())


def test_a_finished_search_gives_its_best_model():
    search = GridSearchCV(svm.SVC(), {"gamma": [1e3, 0.5]}, cv=2).fit(X, y)
    assert adopt(search).model.gamma == 0.5


def test_every_setting_carries_over():
    adopted = adopt(svm.SVC(probability=True))
    assert (adopted.model.probability, adopted.notes) == (True, ())


@pytest.mark.parametrize("parent", [sw.SVC, svm.SVC])
def test_a_subclass_is_refused_and_not_fitted_as_its_parent(parent):
    mine = type("Mine", (parent,), {"predict": lambda self, X: np.zeros(len(X))})()
    for call in (lambda m: sw.explore(X, y, m), lambda m: sw.search(m, X, y, {"C": [1]})):
        with pytest.raises(ValueError, match="Mine is a subclass of SVC"):
            call(make_pipeline(StandardScaler(), mine))


@pytest.mark.parametrize("model", [sw.LinearSVC, svm.LinearSVC, sw.LinearSVR, svm.LinearSVR])
def test_a_linear_model_is_the_one_that_the_explorer_and_its_cell_fit(model):
    explorer = sw.explore(X, y, model(C=3, intercept_scaling=2))
    plain = getattr(sw, model.__name__)(C=3, intercept_scaling=2).fit(X, y)
    exec(explorer.to_code(), names := {})
    for each in (explorer, names["ex"]):
        assert type(each.model) is type(plain)
        np.testing.assert_allclose(each.model.coef_, plain.coef_, atol=1e-3)


def test_a_nested_pipeline_is_searched_as_scikit_learn_searches_it():
    def nested(svc):
        return make_pipeline(StandardScaler(), make_pipeline(PCA(), StandardScaler(), svc))

    grid = {"pipeline__svc__C": [0.1, 10], "pipeline__pca__n_components": [1, 2]}
    ours = sw.search(nested(svm.SVC(tol=1e-7)), X, y, grid, progress=False)
    theirs = GridSearchCV(nested(svm.SVC(tol=1e-7)), grid).fit(X, y)
    assert ours.cv_results_["mean_test_score"] == pytest.approx(
        theirs.cv_results_["mean_test_score"]
    )
    assert ours.best_estimator_.get_params().items() >= theirs.best_params_.items()
    explored = sw.explore(X, y, theirs).model
    np.testing.assert_allclose(decision(explored), decision(theirs), atol=1e-4)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (make_pipeline(StandardScaler()), "StandardScaler is not an SVM"),
        (TransformedTargetRegressor(svm.SVR()), "wrapper.*`.regressor`"),
        (GridSearchCV(svm.SVC(), {}), "Fit the search first"),
        (svm.SVC, r"pass an instance: SVC\(\)"),
    ],
)
def test_other_models_are_refused_by_name(model, message):
    with pytest.raises(ValueError, match=message):
        adopt(model)


def test_adopting_does_not_import_sklearn_svm():
    code = "import sys, svm_widgets.estimators.adopt; sys.exit('sklearn.svm' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
