"""A table with no estimator gets the Pipeline that a careful user would write."""

import os
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
import skops.io
from sklearn import svm
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import svm_widgets as sw
from svm_widgets.datasets.encoding import table_row
from tests.widgets.inside import session

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    age, plan = rng.uniform(18, 70, 80), rng.choice(["basic", "plus", "top"], 80)
    columns = {
        "CustomerId": rng.integers(10**5, 10**7, 80),
        "name": [f"Person {k}" for k in range(80)],
        "age": np.where(np.arange(80) % 9, age, np.nan),
        "plan": np.where(np.arange(80) % 11, plan, None),
        "balance": rng.uniform(0, 2e5, 80),
    }
    return pd.DataFrame({**columns, "left": (age > 50) ^ (plan == "top")})


def by_hand(numbers, categories, model):
    scaled = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    encoded = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    return make_pipeline(make_column_transformer((scaled, numbers), (encoded, categories)), model)


def prepared(explorer):
    return session(explorer).experiments[0].data


def test_the_model_is_the_one_written_by_hand_and_fitted_on_the_training_rows(table):
    explorer = sw.explore(table, "left", split=0.25, tol=1e-8)
    train = table.iloc[explorer.trace.rows]
    truth = by_hand(["age", "balance"], ["plan"], svm.SVC(tol=1e-8)).fit(train, train.left)
    new = table.head(3).assign(plan=["unseen", np.nan, "top"], balance=[np.nan, 1.0, 2.0])
    model = pickle.loads(pickle.dumps(explorer.model))
    for rows in (table, new, new.iloc[[1]].drop(columns=["name", "left"])):
        expected = truth.decision_function(rows)
        assert model.decision_function(rows) == pytest.approx(expected, abs=1e-5)
    X, y = explorer.held_out
    pd.testing.assert_frame_equal(X, table.drop(index=train.index, columns="left"))
    assert y.equals(table.left[X.index])


def test_the_model_saves_through_skops_and_takes_every_kind_of_gap_alike(table):
    model = sw.explore(table, "left").model
    stored = skops.io.dumps(model)
    back = skops.io.loads(stored, trusted=skops.io.get_untrusted_types(data=stored))
    assert pd.isna(table.plan[11])
    for gap in (None, np.nan, pd.NA):
        found = back.decision_function(table.iloc[[11]].assign(plan=gap))
        assert found == pytest.approx(model.decision_function(table)[11])


def test_a_polars_table_gives_the_same_model(table):
    polars = pl.DataFrame(table.astype(object).where(table.notna(), None).to_dict("list"))
    expected = sw.explore(table, "left").model.decision_function(table)
    assert sw.explore(polars, "left").model.decision_function(polars) == pytest.approx(expected)


def test_numbers_written_as_text_are_read_in_new_rows_too(table):
    text = table.assign(balance=[f"${value:,.2f}" for value in table.balance])
    expected = sw.explore(table.round({"balance": 2}), "left").model.decision_function(table)
    model = sw.explore(text, "left").model
    assert model.decision_function(text) == pytest.approx(expected, abs=1e-5)
    with pytest.raises(ValueError, match="'balance' holds numbers, but row 0 has '5 €'"):
        model.predict(text.assign(balance="5 €"))


def test_points_are_in_the_tables_units_and_the_report_has_every_column(table):
    explorer = sw.explore(table, "left")
    data = prepared(explorer)
    assert data.points.feature_names[:3] == ("age", "balance", "plan_basic")
    assert explorer.X[:, 1].tolist() == table.balance.tolist()
    assert table_row(data.points, 0)["age"] is None
    assert data.report.line == (
        "Prepared the table: standardised 2 columns, encoded 1 column, filled 17 gaps, "
        "left out 'CustomerId', 'name'."
    )
    assert [name for name, _ in data.report.rows] == list(table.columns[:-1])
    explorer.standardise = False
    assert "standardised" not in repr(prepared(explorer).report)
    assert prepared(explorer).X.tolist() == explorer.X.tolist()


def test_a_bare_estimator_gets_only_what_is_needed_for_numbers(table):
    explorer = sw.explore(table, "left", svm.SVC())
    assert prepared(explorer).X[:, 0].tolist() == table.CustomerId.tolist()
    assert "'CustomerId' looks like an id" in prepared(explorer).notes[0]
    assert type(sw.explore(table[["balance", "left"]], "left", svm.SVC()).model) is sw.SVC


def test_arrays_are_taken_as_they_are(table):
    explorer = sw.explore(table[["balance"]].to_numpy(), table.age.fillna(1))
    assert (type(explorer.model), explorer.C, explorer.standardise) == (sw.SVR, 1, False)


def test_a_regression_starts_in_the_targets_units_and_leaves_them_behind(table):
    explorer = sw.explore(table, "balance", tol=1e-8)
    assert pytest.approx(table.balance.std(), rel=0.05) == explorer.C
    assert explorer.epsilon == pytest.approx(explorer.C / 10)
    small = sw.explore(table.assign(balance=table.balance / 1e4), "balance", tol=1e-8)
    assert explorer.model.predict(table) == pytest.approx(1e4 * small.model.predict(table), 1e-4)
    explorer.variant = "ls-svr"
    assert explorer.C == 1  # Under a squared loss it has no unit.
    explorer.update(variant="epsilon-svr", epsilon=9000)
    explorer.load("sinc")
    assert (explorer.C, explorer.epsilon, explorer.standardise) == (1, 0.1, False)
    explorer.undo()
    assert (explorer.epsilon, explorer.standardise) == (pytest.approx(1e4 * small.epsilon), True)


def test_edited_points_take_part_in_a_search(table):
    explorer = sw.explore(table, "left")
    explorer.add_point(explorer.X[0], True)
    assert len(prepared(explorer).for_folds(sw.SVC())[1]) == 81


@pytest.mark.parametrize(
    ("name", "target", "ids"),
    [
        ("titanic", "Survived", ["PassengerId", "Name", "Ticket", "Cabin"]),
        ("insurance", "charges", []),
        ("penguins", "species", []),
        ("heart", "target", []),
        ("wisconsin", "Class", ["Id"]),
    ],
)
def test_well_known_tables_start_as_well_as_a_pipeline_written_by_hand(name, target, ids):
    path = Path(os.environ.get("SVM_WIDGETS_DATA", ""), "..", "tables", f"{name}.csv")
    if not path.exists():
        pytest.skip("The folder `tables` is not beside the one that SVM_WIDGETS_DATA names.")
    table = pd.read_csv(path)
    explorer = sw.explore(table, target, split=0.25)
    X, y = explorer.held_out
    train = table.drop(index=X.index, columns=ids)
    numbers = list(train.drop(columns=target).select_dtypes("number"))
    scaled = TransformedTargetRegressor(svm.SVR(), transformer=StandardScaler())
    categories = [column for column in train if column not in (*numbers, target)]
    truth = by_hand(numbers, categories, scaled if name == "insurance" else svm.SVC())
    assert explorer.model.score(X, y) > truth.fit(train, train[target]).score(X, y) - 0.005


@pytest.mark.parametrize(
    ("cells", "new"),
    [
        (["1", "2", "3+"], [1, 2]),
        (pd.Categorical([1.0, 2.0, None]), [1, 2]),
        (pd.Categorical([1.0, 2.0, 2.5]), [1.0, 2.0]),
    ],
)
def test_a_numbered_category_is_known_however_pandas_has_read_the_new_rows(cells, new):
    table = pd.DataFrame({"code": pd.Series(cells).iloc[[0, 1, 2] * 4], "y": list("abc") * 4})
    model = sw.explore(table, "y").model
    assert model.predict(pd.DataFrame({"code": new})).tolist() == ["a", "b"]


def test_a_column_whose_values_are_all_held_out_keeps_its_place(table):
    is_held = table.index.isin(sw.explore(table, "left", split=0.9).held_out[0].index)
    table["age"] = table.age.where(is_held)
    data = prepared(sw.explore(table, "left", split=0.9))
    assert data.points.feature_names[:2] == ("age", "balance")
    assert set(data.X[:, 2:].ravel()) == {0, 1}


def test_whole_numbers_turned_from_classes_to_amounts_start_as_a_regression_does(table):
    table["price"] = np.where(table.age > 50, 5000, 1000) + 1000 * table.pop("left")
    explorer, opened = sw.explore(table, "price"), sw.explore(table, "price", "epsilon-svr")
    assert "taken as classes" in prepared(explorer).notes[0]
    explorer.variant = "epsilon-svr"
    assert explorer.model.predict(table) == pytest.approx(opened.model.predict(table))
    assert prepared(explorer).notes == []


def test_a_table_opened_for_one_class_keeps_its_target_for_a_later_classifier(table):
    explorer, opened = sw.explore(table, "left", "one-class"), sw.explore(table, "left")
    assert "Left out the target" in prepared(explorer).notes[0]
    for each in (explorer, opened):
        each.remove_point(3)
    explorer.variant = "c-svc"
    expected = opened.model.decision_function(table)
    assert explorer.model.decision_function(table) == pytest.approx(expected)
    assert prepared(explorer).notes == []


def test_a_table_opens_on_its_two_commonest_classes():
    table = pd.DataFrame({"x": np.arange(12.0) ** 0.5, "y": list("aabbbbccdddd")})
    assert sw.explore(table, "y").trace.classes == ("b", "d")
    assert sw.explore(table, "y", classes=None).trace.classes == ("a", "b")
