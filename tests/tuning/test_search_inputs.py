import pandas as pd
import polars as pl
import pytest
from scipy.sparse import coo_array
from sklearn import config_context, svm
from sklearn.compose import make_column_transformer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import svm_widgets as sw
from svm_widgets.solvers.jobs import Job

X, y = sw.dataset("overlapping")
GRID = {"C": [0.01, 1.0]}
CONTAINERS = {
    "lists": lambda array: array.tolist(),
    "pandas": lambda array: pd.DataFrame(array, index=range(len(array), 0, -1)),
    "polars": lambda array: pl.DataFrame(array, orient="row"),
    "sparse": coo_array,
}


@pytest.mark.parametrize(
    ("container", "kernel"),
    [*((name, "linear") for name in CONTAINERS), ("pandas", "precomputed")],
)
def test_a_search_takes_its_folds_by_position_from_any_container(container, kernel):
    points = CONTAINERS[container](X @ X.T if kernel == "precomputed" else X)
    found = sw.search(sw.SVC(kernel=kernel, tol=1e-8), points, y, GRID, progress=False)
    truth = GridSearchCV(svm.SVC(kernel="linear", tol=1e-8), GRID).fit(X, y)
    scores = "mean_test_score"
    assert found.cv_results_[scores] == pytest.approx(truth.cv_results_[scores])


def test_scikit_learns_configuration_reaches_the_threads_of_a_search_and_of_a_job():
    table = pd.DataFrame(X, columns=["width", "height"])
    by_name = make_column_transformer(("passthrough", ["width"]))
    pipeline = make_pipeline(StandardScaler(), by_name, svm.SVC(tol=1e-8))
    grid = {"svc__C": GRID["C"]}
    with config_context(transform_output="pandas"):
        truth = GridSearchCV(pipeline, grid).fit(table, y)
        job = Job(lambda: sw.search(pipeline, table, y, grid, n_jobs=2, progress=False))
    assert job.future.result(60).best_score_ == pytest.approx(truth.best_score_)
