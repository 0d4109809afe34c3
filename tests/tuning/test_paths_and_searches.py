import joblib
import numpy as np
import pytest
import scipy.sparse as sp
from sklearn import svm
from sklearn.datasets import load_diabetes, load_wine
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV, GroupKFold, ShuffleSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import svm_widgets as sw
from svm_widgets.traces.frame import Snapshot
from svm_widgets.tuning import continuation, folds
from svm_widgets.tuning.grids import tunable
from tests.truth import FORMS, kernel_matrix, model_for, problem_for, violation

VALUES = {
    "quantile": [0.2, 0.73, 0.95, 0.5],
    "C": [3, 0.1, 0.5, 20],
    "nu": [0.3, 0.7, 0.45],
    "epsilon": [0, 0.2, 0.6],
    "gamma": [0.4, 1, 3],
}


def assert_optimal(snapshot, model, X, y):
    """Within `tol` in plain float64, and as good as a cold fit."""
    settings, name = model.get_params(), model.variant.name
    beta = snapshot.iterate.beta * snapshot.variant.alpha_scale(snapshot.readout)
    g, intercept = kernel_matrix(X, X, **settings) @ beta, settings.get("fit_intercept", False)
    assert violation(name, intercept, g, snapshot.alpha, y, np.ones(len(X)), **settings) <= 1e-3
    cold = sw.trace(model, X, y)[-1]
    assert snapshot.dual_objective == pytest.approx(cold.dual_objective, rel=1e-5)


@pytest.mark.parametrize("n", [40, 800])
@pytest.mark.parametrize(("name", "intercept"), FORMS)
def test_every_point_of_a_path_is_as_good_as_a_cold_fit(name, intercept, n):
    X, y, _ = problem_for(name, n)
    for param in tunable(model_for(name)):
        path = sw.path(model_for(name, intercept), X, y, param, VALUES[param])
        for k, value in enumerate(VALUES[param]):
            assert_optimal(path[k], model_for(name, intercept, **{param: value}), X, y)
            np.testing.assert_array_equal(path.alpha[k], path[k].alpha)


@pytest.mark.parametrize(("name", "intercept"), FORMS)
def test_every_cell_of_a_search_is_as_good_as_a_cold_fit(name, intercept, monkeypatch):
    solved = []

    def recording(*arguments):
        for problem, solution in continuation.solve_along(*arguments):
            solved.append((problem, solution))
            yield problem, solution

    monkeypatch.setattr(folds, "solve_along", recording)
    X, y, _ = problem_for(name, 60)
    grid = {param: VALUES[param][:2] for param in tunable(model_for(name))}
    scoring = (lambda model, X, y=None: model.predict(X).mean()) if y is None else None
    result = sw.search(model_for(name, intercept), X, y, grid, cv=2, scoring=scoring)
    assert len(solved) == result.n_fits
    for problem, solution in solved:
        model = model_for(name, intercept, gamma=problem.kernel.gamma, **problem.parameters)
        snapshot = Snapshot(problem, solution.readout)
        assert_optimal(snapshot, model, problem.X, None if y is None else problem.split.y)


def test_a_path_marks_the_values_of_nu_that_have_no_solution():
    X, y, _ = problem_for("nu-svc", 60)
    path = sw.path(sw.NuSVC(kernel="linear"), X, y, "nu")
    table, limit = path.table(), 2 * min(np.mean(y > 0), np.mean(y < 0))
    assert "overlap too much" in path.errors[0]
    assert ["too large" in str(error) for error in path.errors] == list(path.values > limit + 1e-9)
    solved = table[table["error"].isna()]
    assert np.isnan(path.alpha[0]).all()
    assert len(solved) > 5
    assert (solved["bounded"] <= 60 * solved["nu"] + 1e-9).all()
    assert (solved["bounded"] + solved["free"] >= 60 * solved["nu"] - 1e-9).all()


def test_a_path_names_what_it_cannot_vary():
    X, y, _ = problem_for("c-svc")
    with pytest.raises(ValueError, match=r"parameter of c-svc 'c'.*Did you mean 'C'"):
        sw.path("c-svc", X, y, "c")
    with pytest.raises(ValueError, match=r"C=-1\.0 is not valid"):
        sw.path("c-svc", X, y, "C", [1, -1])


def assert_same_search(ours, theirs, atol=1e-9):
    for key, value in theirs.cv_results_.items():
        if key.endswith("_score") and not key.startswith("rank"):
            np.testing.assert_allclose(ours.cv_results_[key], value, atol=atol, err_msg=key)
        else:
            assert key in ours.cv_results_
    assert ours.cv_results_["params"] == theirs.cv_results_["params"]
    assert ours.best_params_ == theirs.best_params_
    assert ours.best_score_ == pytest.approx(theirs.best_score_, abs=atol)


@pytest.mark.parametrize("scoring", [None, "f1_macro"])
def test_a_pipeline_on_a_table_scores_as_in_grid_search(scoring):
    X, y = load_wine(return_X_y=True, as_frame=True)
    y = y.map({0: "a", 1: "b", 2: "c"})
    pipeline = make_pipeline(StandardScaler(), PCA(), svm.SVC(tol=1e-8, break_ties=True))
    grid = {"pca__n_components": [2, 4], "svc__C": [10, 0.1, 1], "svc__gamma": ["scale", 2.0]}
    theirs = GridSearchCV(pipeline, grid, scoring=scoring, return_train_score=True).fit(X, y)
    ours = sw.search(pipeline, X, y, grid, scoring=scoring)
    assert_same_search(ours, theirs)
    np.testing.assert_array_equal(
        ours.cv_results_["rank_test_score"], theirs.cv_results_["rank_test_score"]
    )
    np.testing.assert_array_equal(ours.predict(X), theirs.predict(X))
    assert ours.score(X, y) == pytest.approx(theirs.score(X, y))


@pytest.mark.parametrize(
    ("name", "grid"),
    [("SVR", {"C": [10, 100], "epsilon": [1, 30]}), ("NuSVR", {"C": [30], "nu": [0.21, 0.63]})],
)
@pytest.mark.parametrize("cv", [GroupKFold(3), ShuffleSplit(2, random_state=0)])
@pytest.mark.filterwarnings("ignore:The groups parameter")
def test_regressors_and_splitters_score_as_in_grid_search(name, grid, cv):
    X, y = load_diabetes(return_X_y=True)
    groups = np.arange(len(y)) % 7
    theirs = GridSearchCV(getattr(svm, name)(tol=1e-8), grid, cv=cv, return_train_score=True).fit(
        X, y, groups=groups
    )
    assert_same_search(sw.search(getattr(sw, name)(), X, y, grid, cv, groups=groups), theirs, 1e-4)


def test_large_sparse_and_precomputed_input_score_alike():
    X, y, _ = problem_for("c-svc", 1200)
    grid = {"C": [0.3, 3, 30]}
    theirs = GridSearchCV(svm.SVC(gamma=0.8), grid, cv=3).fit(X, y).cv_results_["mean_test_score"]
    for model, data in [
        (sw.SVC(gamma=0.8), X),
        (sw.SVC(gamma=0.8), sp.coo_array(X)),
        (sw.SVC(kernel="precomputed"), kernel_matrix(X, X)),
    ]:
        ours = sw.search(model, data, y, grid, cv=3).cv_results_["mean_test_score"]
        np.testing.assert_allclose(ours, theirs, atol=1.01 / 1200)


def test_cells_that_cannot_be_solved_are_marked_and_ranked_last():
    X, y, _ = problem_for("c-svc", 80)
    results = sw.search(sw.SVC(kernel="linear"), X, y, {"C": [np.inf, 1]}).cv_results_
    assert "not separable" in results["error"][0]
    assert (results["error"][1], results["rank_test_score"].tolist()) == (None, [2, 1])
    with pytest.raises(sw.Unsolvable, match=r"No cell.*too large"):
        sw.search(sw.NuSVC(), X, X[:, 0] > 0.8, {"nu": [0.9]})
    with pytest.raises(ValueError, match="Did you mean 'gamma'"):
        sw.search("c-svc", X, y, {"gama": [1]})


def test_the_default_grid_follows_the_scale_of_the_data():
    X, y, _ = problem_for("epsilon-svr", 80)
    plain, scaled = sw.search("epsilon-svr", X, y), sw.search(sw.SVR(epsilon=6.4), 1024 * X, 64 * y)
    assert len(plain.cells) == 49
    assert scaled.best_score_ == pytest.approx(plain.best_score_)
    assert plain.best_score_ > 0.7


def test_a_stopped_search_keeps_its_cells_and_can_go_on():
    X, y, _ = problem_for("c-svc", 80)
    search = sw.Search("c-svc", X, y)
    for done, _ in enumerate(search.fill()):
        if done == 9:
            search.stop()
    assert np.isfinite(search.cv_results_["mean_test_score"]).sum() == 14
    assert sum(search.fill()) == 245 - 70
    whole = sw.search("c-svc", X, y).cv_results_["mean_test_score"]
    np.testing.assert_array_equal(search.cv_results_["mean_test_score"], whole)


def test_a_dask_cluster_runs_the_tasks():
    distributed = pytest.importorskip("dask.distributed")
    X, y, _ = problem_for("c-svc", 80)
    grid = {"C": [1, 10], "gamma": [0.1, 1]}
    cluster = distributed.LocalCluster(
        n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None
    )
    with (
        cluster,
        distributed.Client(cluster),
        distributed.get_task_stream() as stream,
        joblib.parallel_config(backend="dask"),
    ):
        remote = sw.search("c-svc", X, y, grid)
    assert stream.data
    local = sw.search("c-svc", X, y, grid)
    np.testing.assert_array_equal(
        *(each.cv_results_["mean_test_score"] for each in (remote, local))
    )
