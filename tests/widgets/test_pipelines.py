"""No step of a user's Pipeline learns from held-out rows, and the fitted one takes their table."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import svm
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import (
    FunctionTransformer,
    MinMaxScaler,
    OneHotEncoder,
    PowerTransformer,
    StandardScaler,
    TargetEncoder,
)
from sklearn.utils import _safe_indexing

import svm_widgets as sw
from tests.widgets.inside import session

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
    assert session(explorer).experiments[0].data.X_held_out == pytest.approx(
        columns.transform(test)
    )


def test_a_moved_point_stays_where_it_was_put_and_out_of_the_search(table):
    explorer = sw.explore(table, "y", model=pipeline(), views=["search"])
    explorer.move_point(0, place := [1, 2, 0, 0, 1])
    explorer.add_point(place, 1)
    explorer.split = 0.25
    assert explorer.X[[0, -1]].tolist() == [place, place]
    assert "leaves out moved and added" in session(explorer).experiments[0].data.notes[-1]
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
    assert np.ptp(session(explorer).experiments[0].data.X_held_out, axis=0) == pytest.approx(0)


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


def fill_and_compare(table):
    return np.column_stack([table["a"].fillna(0), table["site"] == "p"])


def flatten(images):
    return images.reshape(len(images), -1)


def polars_first(table):
    return table.select(pl.col("b"), pl.col("site") == "p").to_numpy()


def first_steps(table):
    """Data in some form, and steps that take that form alone."""
    X, b = table.drop(columns="y"), table.b.to_numpy()
    texts = [
        f"{site} site {'high' if high else 'low'}" for site, high in zip(X.site, b > 0, strict=True)
    ]
    by_hand = FunctionTransformer(fill_and_compare)
    words = make_column_transformer((TfidfVectorizer(), "text"), (MinMaxScaler(), ["b"]))
    whole = pd.DataFrame({"k": (3 * b).astype(int)})
    return {
        "function": (X, [by_hand, StandardScaler()]),
        "union": (X, [make_union(by_hand, make_column_transformer((MinMaxScaler(), ["b"])))]),
        "texts": (texts, [TfidfVectorizer()]),
        "series": (pd.Series(texts), [TfidfVectorizer()]),
        "word lists": (
            [t.split()[: 2 + len(t) % 2] for t in texts],
            [TfidfVectorizer(analyzer=list)],
        ),
        "text column": (X.assign(text=texts), [words]),
        "records": (X[["b", "site"]].to_dict("records"), [DictVectorizer(sparse=False)]),
        "images": (np.outer(b, [1, 2, 3, 5]).reshape(-1, 2, 2), [FunctionTransformer(flatten)]),
        "array": (X[["a", "b"]].to_numpy(), [SimpleImputer(), MinMaxScaler()]),
        "integers": (whole, [FunctionTransformer(lambda table: table & 1)]),
        "an id": (X[["b"]].assign(id=range(60)), [MinMaxScaler()]),
        "polars": (
            pl.DataFrame({"b": b, "site": list(X.site)}),
            [FunctionTransformer(polars_first)],
        ),
    }


def test_a_pipeline_gets_the_data_untouched_whatever_its_first_step_is(table):
    for form, (X, steps) in first_steps(table).items():
        theirs = make_pipeline(*steps, svm.SVC(tol=1e-8))
        explorer = sw.explore(X, table.y, theirs, split=0.25)
        assert explorer.error is None, form
        train = _safe_indexing(X, explorer.trace.rows), table.y[explorer.trace.rows]
        expected = clone(theirs).fit(*train).decision_function(X)
        assert explorer.model.decision_function(X) == pytest.approx(expected, abs=1e-5), form
        assert explorer.frame.decision == pytest.approx(expected[explorer.trace.rows], abs=1e-5)
        held_out = explorer.held_out[0]
        left = np.delete(expected, explorer.trace.rows)
        assert explorer.model.decision_function(held_out) == pytest.approx(left, abs=1e-5), form
        if form not in ("integers", "polars"):
            exec(explorer.to_code(), names := {})
            assert names["ex"].model.decision_function(X) == pytest.approx(expected, abs=1e-5), form


@pytest.mark.parametrize(
    "scaler", [StandardScaler(), PowerTransformer(), FunctionTransformer(np.cbrt)]
)
def test_a_scaler_among_the_first_steps_leaves_the_axes_in_the_tables_units(table, scaler):
    table = table.assign(b=1000 * table.b)
    columns = make_column_transformer((make_pipeline(SimpleImputer(), scaler), ["a", "b"]))
    explorer = sw.explore(table, "y", make_pipeline(columns, svm.SVC()), split=0.2)
    assert [axis.label for axis in explorer.panel("data").chart.figure.axes] == ["a", "b"]
    assert explorer.X[:, 1].tolist() == table.b.tolist()
    filled = table.a[explorer.trace.rows].mean()
    assert explorer.X[:, 0] == pytest.approx(table.a.fillna(filled), abs=0.02)
    explorer.move_point(0, place := [table.a[5], table.b[9]])
    expected = explorer.model.decision_function(pd.DataFrame([place], columns=["a", "b"]))
    assert explorer.frame.decision[0] == pytest.approx(expected[0])


@pytest.mark.parametrize("place", ["first", "after scaling", "before encoding"])
def test_a_sampler_changes_the_training_rows_as_in_imbalanced_learn(table, place):
    imblearn = pytest.importorskip("imblearn")
    table = table.iloc[:42]
    X, y, smote = table[["a", "b"]].fillna(0), table.y, imblearn.over_sampling.SMOTE(random_state=0)
    steps = {
        "first": [imblearn.under_sampling.RandomUnderSampler(random_state=0)],
        "after scaling": [MinMaxScaler(), smote, StandardScaler()],
        "before encoding": [
            imblearn.over_sampling.RandomOverSampler(random_state=0),
            pipeline()[0],
        ],
    }[place]
    X = table.drop(columns="y") if place == "before encoding" else X
    theirs = imblearn.pipeline.make_pipeline(*steps, svm.SVC(tol=1e-8))
    explorer = sw.explore(X, y, theirs, split=0.25, views=["data", "duals", "table", "score"])
    data = session(explorer).experiments[0].data
    train = X.loc[data.train.index], y[data.train.index]
    expected = clone(theirs).fit(*train).decision_function(X)
    assert explorer.model.decision_function(X) == pytest.approx(expected, abs=1e-5)
    assert explorer.trace.y.sum() == 0
    assert len(explorer.X) == 42
    assert data.transform(data.dataset.X) == pytest.approx(data.X)
    explorer.remove_point(0)
    assert explorer.trace.y.sum() == 0

    grid = {"svc__C": [0.1, 10]}
    ours = sw.search(theirs, X, y, grid, cv=3, progress=False).cv_results_
    truth = GridSearchCV(theirs, grid, cv=3, return_train_score=True).fit(X, y).cv_results_
    for score in ("mean_test_score", "mean_train_score"):
        assert ours[score] == pytest.approx(truth[score])


def test_rows_with_no_label_are_kept_from_a_supervised_first_step(table):
    table = table.assign(y=table.y.map({-1: "no", 1: "yes"}).mask(table.index == 3))
    assert len(sw.explore(table, "y", pipeline(TargetEncoder())).X) == 59


@pytest.mark.parametrize("model", [sw.SVC(), pipeline(), None])
def test_refitting_the_model_leaves_the_explorer_alone(table, model):
    explorer, X = sw.explore(table, "y", model), table.drop(columns="y")
    before = explorer.model.decision_function(X)
    explorer.model.fit(X.assign(b=3 * X.b + 5), table.y)
    assert explorer.model.decision_function(X).tolist() == before.tolist()


def test_steps_that_fail_on_the_table_are_refused_with_their_own_error(table):
    with pytest.raises(ValueError, match=r"first steps fail.*column"):
        sw.explore(table.drop(columns="site"), "y", pipeline())


def test_steps_for_numbers_alone_get_the_table_as_numbers(table):
    explorer = sw.explore(table, "y", make_pipeline(MinMaxScaler(), svm.SVC()))
    assert list(explorer.model.named_steps) == ["prepare", "minmaxscaler", "svc"]


def test_models_that_make_different_features_cannot_be_compared(table):
    assert len(sw.compare(table, "y", models=[pipeline(), pipeline()]).X) == 60
    with pytest.raises(ValueError, match="cannot share their points"):
        sw.compare(table, "y", models=[pipeline(), pipeline(TargetEncoder())])


def test_a_function_of_whole_numbers_can_be_compared_with_a_model_without_it(table):
    X = (table[["b"]] * 10).abs().astype(int)
    models = [make_pipeline(FunctionTransformer(np.log1p), svm.SVC(tol=1e-8)), svm.SVC(tol=1e-8)]
    for ours, model in zip(sw.compare(X, table.y, models=models).models, models, strict=True):
        expected = model.fit(X, table.y).decision_function(X)
        assert ours.decision_function(X) == pytest.approx(expected, abs=1e-5)


def test_a_pipeline_keeps_its_table_when_it_is_compared_with_a_variants_name(table):
    X = table[["b"]].assign(id=range(60))
    model = make_pipeline(MinMaxScaler(), svm.SVC(tol=1e-8))
    ours = sw.compare(X, table.y, models=["nu-svc", model]).models[1]
    expected = model.fit(X, table.y).decision_function(X)
    assert ours.decision_function(X) == pytest.approx(expected, abs=1e-5)


def test_a_search_at_the_end_of_a_pipeline_gives_its_best_model(table):
    model = make_pipeline(MinMaxScaler(), GridSearchCV(svm.SVC(), {"C": [7]}, cv=2))
    assert sw.explore(table[["b"]], table.y, model.fit(table[["b"]], table.y)).C == 7


def test_steps_that_give_polars_tables_hand_their_names_on(table):
    model = make_pipeline(SimpleImputer(), MinMaxScaler(), svm.SVC(tol=1e-8))
    X = table[["a", "b"]]
    ours = sw.explore(X, table.y, model.set_output(transform="polars")).model
    expected = model.fit(X, table.y).decision_function(X)
    assert ours.decision_function(X) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("is_sampled", [False, True])
def test_a_step_that_needs_the_target_is_named_under_a_one_class_model(table, is_sampled):
    model = pipeline(TargetEncoder())
    if is_sampled:
        sampler = pytest.importorskip("imblearn.under_sampling").RandomUnderSampler()
        model = pytest.importorskip("imblearn.pipeline").make_pipeline(sampler, *pipeline())
    explorer = sw.explore(table, "y", model)
    explorer.variant = "one-class"
    assert f"{model.steps[0][0]!r} learns from the target" in explorer.error
    explorer.variant = "c-svc"
    assert explorer.error is None
