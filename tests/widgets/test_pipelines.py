"""No step of a user's Pipeline learns from held-out rows, and the fitted one takes their table."""

import numpy as np
import pandas as pd
import pytest
from sklearn import svm
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler, TargetEncoder

import svm_widgets as sw

pytestmark = pytest.mark.filterwarnings("error:.*feature names")


@pytest.fixture
def table():
    X, y = sw.dataset("moons", noise=0.4)
    a = np.where(np.arange(len(X)) % 4, X[:, 0], np.nan)
    return pd.DataFrame({"a": a, "b": X[:, 1], "site": list("pqr") * 20, "y": y})


def pipeline(categories=None):
    numbers = make_pipeline(SimpleImputer(), StandardScaler())
    categories = categories or OneHotEncoder(handle_unknown="ignore")
    columns = make_column_transformer((numbers, ["a", "b"]), (categories, ["site"]))
    return make_pipeline(columns, svm.SVC(tol=1e-8))


def assert_fitted_on(explorer, rows, table):
    X = table.drop(columns="y")
    truth = pipeline().fit(X.iloc[rows], table.y.iloc[rows])
    expected = truth.decision_function(X)
    assert explorer.model.decision_function(X) == pytest.approx(expected, abs=1e-5)
    assert explorer.frame.decision == pytest.approx(expected[rows], abs=1e-5)


def test_the_first_steps_learn_from_the_training_rows_through_every_change(table):
    table.loc[1, "site"] = "only held out"
    explorer = sw.explore(table, "y", model=pipeline(), split=0.5)
    assert 1 not in explorer.trace.rows
    assert_fitted_on(explorer, explorer.trace.rows, table)
    explorer.split = 0.2
    assert_fitted_on(explorer, explorer.trace.rows, table)
    explorer.remove_point(0)
    assert_fitted_on(explorer, explorer.trace.rows, table.iloc[1:])
    explorer.undo()
    explorer.split = 0
    assert_fitted_on(explorer, np.arange(60), table)


def test_test_data_follows_the_encoder_when_a_training_row_goes(table):
    train, test = table.iloc[::2], table.iloc[1::2]
    explorer = sw.explore(train, "y", model=pipeline(), test=test)
    explorer.remove_point(1)
    columns = pipeline()[0].fit(train.drop(index=2))
    assert explorer.experiment.data.X_held_out == pytest.approx(columns.transform(test))


def test_a_moved_point_stays_where_it_was_put_and_out_of_the_search(table):
    explorer = sw.explore(table, "y", model=pipeline(), views=["search"])
    explorer.move_point(0, place := [1, 2, 0, 0, 1])
    explorer.add_point(place, 1)
    explorer.split = 0.25
    assert explorer.X[[0, -1]].tolist() == [place, place]
    assert "leaves out moved and added" in explorer.dashboard.displays[0].status.value
    assert explorer.to_code().count("move_point") == 1
    searched = explorer.panel("search").search.best_estimator_[-1].shape_fit_[0]
    assert searched == len(set(explorer.trace.rows) - {0, 60})


def test_the_search_view_fits_the_first_steps_in_each_fold(table):
    search = sw.explore(table, "y", model=pipeline(), views=["search"]).panel("search").search
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    cells = [{name: [value] for name, value in cell.items()} for cell in search.cells[::4]]
    truth = GridSearchCV(pipeline(), cells, cv=folds).fit(table.drop(columns="y"), table.y)
    ours = search.cv_results_["mean_test_score"][::4]
    assert ours == pytest.approx(truth.cv_results_["mean_test_score"])


def test_a_target_encoder_cannot_hand_the_held_out_rows_their_labels(table):
    table = table.assign(a=0.0, b=0.0, site=[f"id {row}" for row in range(60)])
    explorer = sw.explore(table, "y", model=pipeline(TargetEncoder()), split=0.3)
    assert np.ptp(explorer.experiment.data.X_held_out, axis=0) == pytest.approx(0)


def test_a_category_that_only_held_out_rows_have_is_explained(table):
    table.loc[1, "site"] = "rare"
    explorer = sw.explore(table, "y", model=pipeline(OneHotEncoder()), split=0.5)
    assert "handle_unknown='ignore'" in explorer.error
    explorer.split = 0
    assert explorer.error is None


@pytest.mark.parametrize(
    "steps",
    [
        [],
        [StandardScaler()],
        [MinMaxScaler().set_output(transform="pandas")],
        [SimpleImputer()],
        [SimpleImputer().set_output(transform="pandas")],
        [SimpleImputer().set_output(transform="pandas"), StandardScaler()],
    ],
)
def test_the_model_knows_a_tables_columns_by_name(table, steps):
    X, y = table[["a", "b"]].fillna(0).rename(columns={"a": " a"}), table.y
    theirs = make_pipeline(*steps, svm.SVC(tol=1e-8))
    model = sw.explore(X, y, model=theirs).model
    expected = clone(theirs).fit(X, y).decision_function(X)
    assert model.decision_function(X) == pytest.approx(expected, abs=1e-5)
    with pytest.raises(ValueError, match="same order"):
        model.predict(X[["b", " a"]])
