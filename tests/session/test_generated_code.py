"""The cell that `to_code` writes, run afresh, gives the same explorer."""

import numpy as np
import pandas as pd
import pytest
from sklearn import svm
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, OneHotEncoder

import svm_widgets as sw
from tests.session.rebuilding import cell_of, rebuilt
from tests.widgets.inside import session


def test_an_untouched_explorer_is_one_call():
    _, code = rebuilt(sw.explore())
    assert code == "import svm_widgets as sw\n\nex = sw.explore('moons', model='c-svc')\nex"


@pytest.mark.parametrize("variant", sw.VARIANTS)
def test_edits_settings_and_hand_picked_steps_come_back(variant):
    ex = sw.explore(model=variant, lam=0.3, nu=0.4, gamma="scale", notation="lambda")
    ex.remove_point(3)
    ex.move_point(5, ex.X[5] + 1 / 30)
    ex.add_point(ex.X[7] + 0.01, None if ex.y is None else ex.y[7])
    ex.update(selection="random", random_state=4, views=["data", "kkt"], controls=["lam"])
    for step in (1, 3):
        ex.seek(step)
        assert any(ex.move_pair(i, j) for i in range(9) for j in range(25, 9, -1))
    ex.step(2)
    ex.pinned = 4
    _, code = rebuilt(ex)
    assert code.count("move_pair") == 2
    assert len(code.splitlines()) < 20


def test_a_canvas_drawn_from_nothing_and_a_phase_of_slow_motion_come_back():
    ex = sw.explore(slow_motion=True)
    ex.clear()
    rebuilt(ex)
    for k in range(5):
        ex.add_point([k / 3, k % 2], [-1, 1][k % 2])
    ex.set_target(4, 1)
    ex.seek(1)
    ex.step(3)
    assert session(ex).position == (2, "clip")
    rebuilt(ex)


def test_points_borrowed_by_a_one_class_model_come_back():
    ex = sw.explore("rings")
    ex.move_point(0, [0.1, 0.2])
    ex.variant = "svdd"
    rebuilt(ex)


def test_the_views_own_controls_come_back():
    ex = sw.explore(model="nu-svc", views=["loss", "table", "kernel", "path", "search", "score"])
    values = {
        ("loss", "by_hand"): True,
        ("loss", "slider"): 0.25,
        ("table", "descending"): True,
        ("table", "sort_by"): ex.panel("table").sort_by.options[2][1],
        ("table", "page"): 2,
        ("kernel", "which"): "Q",
        ("path", "param"): "gamma",
        ("search", "measure"): "steps",
        ("score", "chart"): "roc",
    }
    for (view, control), value in values.items():
        getattr(ex.panel(view), control).value = value
    ex.panel("search").choose(4, 3)
    copy, code = rebuilt(ex)
    assert {key: getattr(copy.panel(key[0]), key[1]).value for key in values} == values
    assert code.count(".value = ") == len(values)


def test_a_small_table_is_written_out_and_its_text_stays_text():
    X, y = sw.dataset("three-classes", n=18)
    labels = np.array(["'); raise SystemExit #", 'a\n"""b\\', "{x} $\\alpha"])
    table = pd.DataFrame(X, columns=["it's", "<b>\nimport os"], index=[f"r'{k}" for k in range(18)])
    table["kind\"'"] = labels[np.unique(y, return_inverse=True)[1]]
    ex = sw.explore(table, "kind\"'", test=table[::2], classes=tuple(labels[1:]), standardise=True)
    ex.set_target(0, labels[2])
    copy, code = rebuilt(ex, points="the user's own")
    assert "Define" not in code
    assert session(copy).history.dataset.index.tolist() == table.index.tolist()


def test_large_data_and_functions_are_named_by_their_variables():
    features, labels = sw.dataset("moons", n=400)
    held_out = sw.dataset("moons", n=300, random_state=2)

    def square(A, B):
        return (A @ B.T + 1) ** 2

    ex = sw.explore(features, labels, test=held_out, kernel=square)
    ex.remove_point(10)
    _, code = rebuilt(ex, features=features, labels=labels, A=held_out[0], b=held_out[1], k=square)
    assert "# Define these first: features, labels, A, b, k" in code
    assert len(code) < 300


def test_a_pipeline_is_written_out_with_its_imports():
    X, y = sw.dataset("wine", n=30)
    model = svm.SVC(C=3, class_weight={"class_0": 2.0}, max_iter=900)
    pipeline = make_pipeline(MinMaxScaler((-1, 1)), PCA(3), model)
    _, code = rebuilt(sw.explore(X, y, model=pipeline, split=0.3, multiclass="ovr"))
    assert "from sklearn.decomposition import PCA" in code


@pytest.mark.parametrize("n", [20, 300])
def test_a_pipeline_that_encodes_text_columns_comes_back(n):
    X, y = sw.dataset("moons", n=n)
    table = pd.DataFrame({"a": X[:, 0], "side": np.where(X[:, 1] > 0, "up", "down"), "y": y})
    encoder = make_column_transformer((OneHotEncoder(), ["side"]), remainder="passthrough")
    rebuilt(sw.explore(table, "y", model=make_pipeline(encoder, svm.SVC())), table=table)


def mixed_table(n):
    X, y = sw.dataset("moons", n=n)
    columns = {
        "id": range(n),
        "a": np.where(np.arange(n) % 7, X[:, 0], np.nan),
        "price": [f"{price:.1f} €".replace(".", ",") for price in X[:, 1]],
        "side": pd.Categorical(np.where(X[:, 1] > 0, "up", "down")),
        "count": pd.array([None, 1, 2, 3] * (n // 4), "Int64"),
        "day": pd.date_range("2024", periods=n),
    }
    return pd.DataFrame({**columns, "y": y})


@pytest.mark.parametrize("n", [20, 300])
@pytest.mark.parametrize("model", [None, "epsilon-svr", "one-class", sw.SVC()])
def test_a_tables_preparation_is_written_out_as_its_pipeline(n, model):
    table = mixed_table(n)
    ex = sw.explore(table, "y", model, split=0.25)
    ex.remove_point(2)
    ex.move_point(0, ex.X[0] + 0.5)
    copy, code = rebuilt(ex, table=table)
    assert all(step in code for step in ("ColumnTransformer(", "SimpleImputer(", "OneHotEncoder("))
    np.testing.assert_array_equal(copy.model.predict(table), ex.model.predict(table))


def test_a_table_of_categories_alone_comes_back():
    table = mixed_table(20)
    rebuilt(sw.explore(table[["side"]].assign(band=pd.cut(table.a, 3)), table.y))


def test_columns_of_a_named_table_are_taken_from_it():
    table = mixed_table(300)
    test = table.iloc[:8]
    _, code = rebuilt(sw.explore(table[["a", "side"]], table.y, test=test), df=table)
    assert "df[['a', 'side']], df['y']" in code


def test_selectors_and_functions_inside_a_pipeline_need_no_variables_of_their_own():
    def double(table):
        return 2 * table

    table = mixed_table(20).dropna()[["id", "a", "side", "y"]]
    columns = make_column_transformer(
        (FunctionTransformer(double), make_column_selector(dtype_include=float)),
        (FunctionTransformer(lambda cells: cells == "up"), ["side"]),
        (FunctionTransformer(np.log1p), ["id"]),
    )
    pipe = make_pipeline(columns, svm.SVC())
    rebuilt(sw.explore(table, "y", pipe), pipe=pipe)
    names = {"double": double}
    exec(cell_of(sw.explore(table, "y", pipe), names), names)
    assert names["ex"].X.shape == (len(table), 3)


def test_a_made_up_sample_comes_back():
    ex = sw.explore("rings", n=25, seed=3, kernel="poly", degree=3)
    ex.move_point(0, [0, 0])
    _, code = rebuilt(ex)
    assert "'rings', n=25, seed=3, model='c-svc', kernel='poly', degree=3)" in code


def test_a_comparison_comes_back():
    models = ["c-svc", sw.NuSVC(nu=0.3, selection="platt"), sw.SVC(C=np.inf, gamma=4.0)]
    comparison = sw.compare("moons", models=models, views=["data", "kernel"], tol=1e-4)
    comparison.move_point(2, [0.5, 0.5])
    comparison.seek(0)
    assert comparison.move_by_hand([0, int(np.flatnonzero(comparison.y != comparison.y[0])[0])])
    comparison.seek(7)
    comparison.panel("kernel", 1).which.value = "Q"
    copy, _ = rebuilt(comparison)
    assert [copy.panel("kernel", model).which.value for model in range(3)] == ["K", "Q", "K"]


def test_a_step_by_hand_in_a_race_comes_back():
    race = sw.compare("moons", models=[sw.SVC(solver="smo"), sw.SVC(solver="frank-wolfe")])
    race.seek(30)
    assert race.frames[0].step < 30
    assert any(race.move_by_hand([i, j]) for i in range(9) for j in range(59, 40, -1))
    rebuilt(race)


@pytest.mark.parametrize("model", [sw.LinearSVC(C=3), svm.LinearSVR()])
def test_a_linear_model_keeps_its_penalised_intercept(model):
    copy, _ = rebuilt(sw.explore(*sw.dataset("moons", n=20), model))
    assert type(copy.model).__name__ == type(model).__name__


def test_steps_that_were_set_to_give_tables_still_do():
    X, y = sw.dataset("moons", n=20)
    columns = make_column_transformer((MinMaxScaler(), ["a"]))
    model = make_pipeline(MinMaxScaler(), columns, svm.SVC()).set_output(transform="pandas")
    rebuilt(sw.explore(pd.DataFrame(X, columns=["a", "b"]), y, model))


@pytest.mark.parametrize("targets", [[0, 1] * 10, np.linspace(0, 1, 20)])
@pytest.mark.parametrize("is_table", [False, True])
def test_classes_that_were_made_under_regression_come_back(targets, is_table):
    table = mixed_table(20)
    ex = sw.explore(table[["a", "side"]] if is_table else table[["id"]].values, targets, "ls-svr")
    for row in range(20):
        ex.set_target(row, 2 * (row % 2))
    ex.add_point(ex.X[0], 7)
    ex.variant = "c-svc"
    assert rebuilt(ex)[0].model.classes_.tolist() == [0, 2, 7]


def test_settings_come_back_that_name_the_features_left_by_a_split_or_an_edit():
    table = pd.DataFrame({"a": np.arange(12.0) ** 0.5, "side": [*"lrllrr", "rare", *"rlrrl"]})
    ex = sw.explore(table, [0, 1] * 6, split=0.3, probe=[1, 0, 1])
    assert ex.probe == (1, 0, 1)
    rebuilt(ex)
    ex.split = 0
    ex.remove_point(6)
    ex.add_point([2, 0, 1], 1)
    ex.probe = [1, 1, 0]
    rebuilt(ex)
    ex.clear()
    ex.add_point(np.ones(ex.X.shape[1]), 1)
    rebuilt(ex)
