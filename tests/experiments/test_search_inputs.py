import pandas as pd
import polars as pl
import pytest
from scipy.sparse import coo_array
from sklearn import svm
from sklearn.model_selection import GridSearchCV

import svm_widgets as sw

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
