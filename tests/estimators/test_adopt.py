import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn import svm
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import svm_widgets as sw
from svm_widgets.estimators.adopt import adopt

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


def test_a_fitted_pipeline_is_split_into_encoder_preprocessing_and_model():
    table = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "town": list("pqr") * 20})
    columns = make_column_transformer((OneHotEncoder(), ["town"]), remainder="passthrough")
    tail = make_pipeline(PCA(3), svm.SVC(C=5, tol=1e-7))
    theirs = make_pipeline(columns, StandardScaler(), "passthrough", tail).fit(table, y)
    expected = decision(theirs, table)

    adopted = adopt(theirs)
    assert list(adopted.encoder.named_steps) == ["columntransformer"]
    assert list(adopted.preprocessing.named_steps) == ["standardscaler", "pca"]
    ours = adopted.pipeline().fit(table, y)
    np.testing.assert_allclose(decision(ours, table), expected, atol=1e-3)

    adopted.encoder.fit(table[:2])
    np.testing.assert_array_equal(decision(theirs, table), expected)


def test_our_own_estimator_is_copied():
    model = sw.LSSVC(C=4)
    adopted = adopt(model)
    assert adopted.model is not model
    assert (adopted.model.C, adopted.preprocessing, adopted.encoder) == (4, None, None)


def test_a_finished_search_gives_its_best_model():
    search = GridSearchCV(svm.SVC(), {"gamma": [1e3, 0.5]}, cv=2).fit(X, y)
    assert adopt(search).model.gamma == 0.5


def test_a_setting_that_is_left_out_is_named():
    assert adopt(svm.SVC()).notes == ()
    assert "probability=True" in adopt(svm.SVC(probability=True)).notes[0]


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (svm.LinearSVC(), "LinearSVC is not a kernel SVM.*kernel='linear'"),
        (make_pipeline(StandardScaler()), "StandardScaler is not a kernel SVM"),
        (svm.SVC, r"pass an instance: SVC\(\)"),
    ],
)
def test_other_models_are_refused_by_name(model, message):
    with pytest.raises(ValueError, match=message):
        adopt(model)


def test_adopting_does_not_import_sklearn_svm():
    code = "import sys, svm_widgets.estimators.adopt; sys.exit('sklearn.svm' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
