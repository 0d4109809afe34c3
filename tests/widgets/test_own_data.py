import re

import bqplot as bq
import ipywidgets as widgets
import numpy as np
import pandas as pd
import pytest
from matplotlib.path import Path
from sklearn import svm
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    MinMaxScaler,
    Normalizer,
    OneHotEncoder,
    StandardScaler,
)

import svm_widgets as sw
from svm_widgets.widgets.panels.data import layers
from tests.widgets.inside import control, dashboard, session, words
from tests.widgets.picture import click, drag, hover, row_target, spots

TIGHT = {"tol": 1e-8}


def inside(mark, curve, places):
    """Whether each place is in the region that one curve of a filled mark outlines."""
    xy = np.column_stack([mark.x[curve], mark.y[curve]])
    rings = [ring[~np.isnan(ring[:, 0])] for ring in np.split(xy, np.isnan(xy[:, 0]).nonzero()[0])]
    counts = [Path(ring).contains_points(places) for ring in rings if len(ring) > 2]
    return np.sum([np.zeros(len(places)), *counts], axis=0) % 2 == 1


@pytest.mark.parametrize("name", sw.DATASETS)
def test_every_named_data_set_opens_from_the_menu(name):
    explorer = sw.explore()
    control(explorer, "dataset").value = name
    assert np.array_equal(explorer.X, sw.dataset(name)[0])
    assert explorer.error is None
    assert len(spots(explorer.panel("data").boundary))


def test_a_slice_holds_the_other_features_at_their_mean_and_says_so():
    X, y = sw.dataset("iris")
    X, y = X[50:], y[50:]
    explorer = sw.explore(X, y, axes=(2, 3), **TIGHT)
    panel = explorer.panel("data")
    on_boundary = np.tile(X.mean(axis=0), (len(spots(panel.boundary)), 1))
    on_boundary[:, 2:] = spots(panel.boundary)
    assert svm.SVC(**TIGHT).fit(X, y).decision_function(on_boundary) == pytest.approx(0, abs=0.01)
    assert "slice" in panel.remarks.text


@pytest.mark.parametrize("standardise", [False, True])
def test_the_components_are_scikit_learns(standardise):
    explorer = sw.explore("wine", standardise=standardise, axes="components")
    X = StandardScaler().fit_transform(explorer.X) if standardise else explorer.X
    pca, panel = PCA(2).fit(X), explorer.panel("data")
    assert np.abs(panel.canvas.places) == pytest.approx(np.abs(pca.transform(X)))
    assert f"{pca.explained_variance_ratio_[0]:.0%}" in panel.chart.x_axis.label


def test_dragging_in_a_slice_leaves_the_hidden_directions_alone():
    explorer = sw.explore("iris", axes="components")
    before, pca = explorer.X, PCA().fit(explorer.X)
    drag(explorer.panel("data"), row_target(explorer.panel("data"), 3), (0.5, 0.25))
    moved, was = pca.transform(explorer.X)[3], pca.transform(before)[3]
    assert np.abs(moved[:2]) == pytest.approx([0.5, 0.25])
    assert moved[2:] == pytest.approx(was[2:])


def test_the_exact_picture_is_f_of_each_point():
    explorer = sw.explore("breast-cancer", axes="exact", standardise=True, **TIGHT)
    truth = make_pipeline(StandardScaler(), svm.SVC(**TIGHT)).fit(explorer.X, explorer.y)
    points = explorer.panel("data").layer(layers.Points)
    rows, f = spots(points.plain[0], points.solid[0]).T
    assert set(explorer.y[rows.astype(int)]) == {"malignant"}
    assert f == pytest.approx(truth.decision_function(explorer.X[rows.astype(int)]), abs=1e-5)


def test_a_regression_on_many_features_opens_on_predicted_against_actual():
    X, y = sw.dataset("diabetes", n=100)
    explorer = sw.explore(X, y, model="epsilon-svr", C=100, **TIGHT)
    predicted = svm.SVR(C=100, **TIGHT).fit(X, y).predict(X)
    points = explorer.panel("data").layer(layers.Points)
    drawn, expected = spots(points.plain[0], points.solid[0]), np.column_stack([y, predicted])
    assert drawn[np.lexsort(drawn.T)] == pytest.approx(expected[np.lexsort(expected.T)], abs=1e-3)


def test_one_feature_parts_two_classes_at_the_midpoint():
    explorer = sw.explore([[0], [1], [3], [4]], list("aabb"), kernel="linear", C=100)
    x, y = spots(explorer.panel("data").boundary).T
    is_on_graph = np.isclose(y, x - 2)
    assert is_on_graph.sum() > 50
    assert x[~is_on_graph] == pytest.approx(2)


def test_two_features_give_a_regression_a_map_of_level_lines():
    X = np.random.default_rng(0).uniform(0, 1, (50, 2))
    explorer = sw.explore(X, X @ [1.0, 2.0], kernel="linear", C=1000, epsilon=0, **TIGHT)
    panel = explorer.panel("data")
    levels = [float(text) for text in re.findall(r"from (\S+)", panel.chart.note)]
    assert np.unique((spots(panel.layer(layers.Margins).lines) @ [1, 2]).round(4)) == pytest.approx(
        levels
    )


@pytest.mark.parametrize("multiclass", ["ovo", "ovr"])
def test_each_class_has_the_region_in_which_scikit_learn_predicts_it(multiclass):
    explorer = sw.explore("three-classes", multiclass=multiclass)
    truth = svm.SVC(gamma=0.5, break_ties=True)
    truth = (truth if multiclass == "ovo" else OneVsRestClassifier(truth)).fit(
        explorer.X, explorer.y
    )
    places = np.random.default_rng(0).uniform(-2, 2, (500, 2))
    for code, label in enumerate(truth.classes_):
        drawn = inside(explorer.panel("data").layer(layers.ClassMap).areas, code, places)
        assert np.mean(drawn == (truth.predict(places) == label)) > 0.98


def test_ties_are_shaded_where_each_class_wins_one_duel():
    explorer = sw.explore("wine", axes=(0, 1), standardise=True, **TIGHT)
    panel, truth = explorer.panel("data"), svm.SVC(decision_function_shape="ovo", **TIGHT)
    truth = make_pipeline(StandardScaler(), truth)
    plane = panel.canvas.plane
    ab, ac, bc = truth.fit(explorer.X, explorer.y).decision_function(plane.inputs).T > 0
    is_tied = (ab == bc) & (ab != ac)
    nodes = np.column_stack([axis.ravel() for axis in plane.grid])
    nudged = nodes + 1e-9 * (nodes.mean(axis=0) - nodes)
    shaded = inside(panel.layer(layers.ClassMap).areas, 3, nudged)
    assert is_tied.sum() >= 2
    assert np.array_equal(shaded, is_tied)
    assert "tie" in panel.remarks.text


@pytest.mark.parametrize("multiclass", ["ovo", "ovr"])
def test_the_regions_follow_the_problem_that_is_stepped_through(multiclass):
    explorer = sw.explore("three-classes", multiclass=multiclass, C=100, gamma=0.05)
    panel, places = explorer.panel("data"), np.random.default_rng(0).uniform(-2, 2, (500, 2))

    def shaded():
        return np.argmax(
            [inside(panel.layer(layers.ClassMap).areas, code, places) for code in range(3)], axis=0
        )

    solved = shaded()
    explorer.seek(2)
    model, early = explorer.model, explorer.frame.decide(places)
    if multiclass == "ovr":
        expected = np.column_stack([early, model.decision_function(places)[:, 1:]]).argmax(axis=1)
        is_clear = np.ones(len(places), bool)
    else:
        _, ac, bc = model.set_params(decision_function_shape="ovo").decision_function(places).T > 0
        wins = np.sum([[early <= 0, early > 0, ~ac], [ac, bc, ~bc]], axis=0)
        expected, is_clear = wins.argmax(axis=0), wins.max(axis=0) == 2
    assert np.mean((shaded() == expected)[is_clear]) > 0.98
    assert np.mean(shaded() == solved) < 0.97


def test_a_few_far_points_do_not_squeeze_a_crowd_into_a_corner():
    X, y = sw.dataset("moons", n=1200)
    X[:3] = 500
    explorer = sw.explore(X, y)
    plane = session(explorer).plane
    assert plane.size.max() < 10
    assert "3 off the chart" in explorer.panel("data").remarks.text
    explorer.move_point(9, [0, 0])
    assert session(explorer).plane is plane


def test_uneven_scales_are_pointed_out_behind_a_step_that_leaves_them():
    def hint(step):
        explorer = sw.explore("wine", model=make_pipeline(step, svm.SVC()))
        return session(explorer).experiments[0].data.scale_hint

    assert "times as wide" in hint(Normalizer())
    assert hint(MinMaxScaler()) is hint(PCA()) is None


def test_classes_picks_the_problem_whose_duals_are_shown():
    explorer = sw.explore("iris", gamma=0.5, **TIGHT)
    control(explorer, "classes").label = "versicolor vs virginica"
    truth = svm.SVC(gamma=0.5, **TIGHT).fit(explorer.X[50:], explorer.y[50:])
    assert explorer.classes == ("versicolor", "virginica")
    assert explorer.frame.decision == pytest.approx(
        truth.decision_function(explorer.X[50:]), abs=1e-5
    )
    explorer.multiclass = "ovr"
    assert explorer.classes is None
    assert explorer.caption.startswith("setosa vs the rest")


def test_a_click_adds_a_point_to_the_class_that_the_key_names():
    explorer = sw.explore("three-classes", classes=("A", "C"))
    dashboard(explorer).tools.chooser.widget.value = "add-positive"
    click(explorer.panel("data"), place=(0.5, 0.25))
    assert (explorer.X[-1].tolist(), explorer.y[-1]) == ([0.5, 0.25], "C")


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"classes": ("setosa", "rose")}, "give two of"),
        ({"axes": ("petal width", 0)}, r"Did you mean 'petal width \(cm\)'"),
        ({"axes": (1, 1)}, "two that differ"),
        ({"split": 1}, "from 0 to 0.9"),
        ({"multiclass": "ova"}, "Did you mean"),
    ],
)
def test_a_bad_choice_is_refused_and_changes_nothing(setting, message):
    explorer = sw.explore("iris")
    trace = explorer.trace
    with pytest.raises(ValueError, match=message):
        explorer.update(C=5, **setting)
    with pytest.raises(ValueError, match=message):
        setattr(explorer, *next(iter(setting.items())))
    assert explorer.trace is trace


def test_uneven_scales_bring_a_hint_until_they_are_standardised():
    explorer = sw.explore("stretched")
    assert "Try standardise" in words(explorer)
    control(explorer, "standardise").value = True
    assert "standardise" not in words(explorer)
    assert explorer.model.score(explorer.X, explorer.y) > 0.9


def test_a_split_keeps_held_out_rows_from_the_scaler_and_the_fit():
    explorer = sw.explore("breast-cancer", split=0.25, standardise=True, **TIGHT)
    X, y, trains = explorer.X, explorer.y, np.isin(np.arange(569), explorer.trace.rows)
    for label in set(y):
        assert np.mean(~trains[y == label]) == pytest.approx(0.25, abs=0.01)
    truth = make_pipeline(StandardScaler(), svm.SVC(**TIGHT)).fit(X[trains], y[trains])
    assert explorer.model.decision_function(X) == pytest.approx(
        truth.decision_function(X), abs=1e-5
    )
    assert f"held out: {1 - truth.score(X[~trains], y[~trains]):.1%} wrong" in words(explorer)


def test_svmguide1_gives_the_guides_figures(public_data):
    data = public_data("svmguide1")
    explorer = sw.explore(data["X"], data["y"], test=(data["Xt"], data["yt"]), gamma=0.25)
    assert "held out: 33.1% wrong" in words(explorer)
    control(explorer, "standardise").value = True
    assert float(re.search(r"held out: ([\d.]+)% wrong", words(explorer))[1]) <= 3.5


def test_test_data_goes_with_its_training_data():
    X, y = sw.dataset("moons")
    explorer = sw.explore(X[::2], y[::2], test=(X[1::2], y[1::2]))
    assert spots(explorer.panel("data").layer(layers.Points).held_out) == pytest.approx(X[1::2])
    explorer.load("rings")
    assert "held out" not in words(explorer)
    explorer.undo()
    assert "held out" in words(explorer)
    with pytest.raises(ValueError, match="give one of them"):
        sw.explore(X, y, test=(X, y), split=0.2)


@pytest.mark.parametrize("steps", [[StandardScaler()], [MinMaxScaler(), PCA(3)]])
def test_a_pipeline_comes_back_fitted_under_its_own_names(steps):
    X, y = sw.dataset("wine")
    theirs = make_pipeline(*steps, svm.SVC(C=10, **TIGHT)).fit(X, y)
    explorer = sw.explore(X, y, model=theirs)
    assert isinstance(explorer.model, Pipeline)
    assert list(explorer.model.named_steps) == list(theirs.named_steps)
    assert explorer.model.decision_function(X) == pytest.approx(
        theirs.decision_function(X), abs=1e-4
    )
    assert explorer.standardise == (len(steps) == 1)
    explorer.load("moons")
    assert explorer.error is None


def test_preprocessing_that_is_undefined_on_part_of_the_window_is_still_drawn():
    explorer = sw.explore(
        "iris", axes="components", model=make_pipeline(FunctionTransformer(np.log), svm.SVC())
    )
    assert "Outside the data's range" in explorer.panel("data").remarks.text
    explorer.move_point(0, [-1, 1, 1, 1])
    assert "Undo the last edit" in explorer.error


def test_a_pin_keeps_its_row_while_there_is_no_fit():
    explorer = sw.explore("iris", model="nu-svc", classes=("versicolor", "virginica"), split=0.2)
    explorer.pinned = row = int(explorer.trace.rows[60])
    explorer.update(variant="hard-svc", gamma=0.0)
    assert explorer.error is not None
    assert explorer.pinned == row


def test_a_pipeline_with_an_encoder_predicts_from_the_table_itself():
    X, y = sw.dataset("moons")
    table = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "site": list("pqr") * 20})
    columns = make_column_transformer((OneHotEncoder(), ["site"]), remainder="passthrough")
    theirs = make_pipeline(columns, StandardScaler(), svm.SVC(**TIGHT))
    explorer = sw.explore(table.assign(label=y), "label", model=theirs)
    expected = clone(theirs).fit(table, y).decision_function(table)
    assert explorer.model.decision_function(table) == pytest.approx(expected, abs=1e-5)


def test_what_was_left_out_and_the_step_cap_are_said_in_the_view():
    X, y = sw.dataset("moons")
    table = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "who": "me", "kind": y})
    explorer = sw.explore(table, "kind", model=svm.SVC(max_iter=3))
    for said in ("left out 'who'", "max_iter"):
        assert said in " ".join(map(str, explorer.notes))


def test_own_points_stay_when_the_variant_changes_task():
    X, y = sw.dataset("iris")
    explorer = sw.explore(X, np.unique(y, return_inverse=True)[1])
    for variant in ("epsilon-svr", "one-class", "c-svc"):
        explorer.variant = variant
        assert np.array_equal(explorer.X, X)
        assert explorer.error is None


MARKUP, LATEX = "<img src=x onerror=alert(1)>", r"$\alpha"


def test_names_and_labels_stay_text_in_every_widget_and_export(tmp_path):
    X, y = sw.dataset("iris", n=30)
    table = pd.DataFrame(X[:, :3], [f"{MARKUP}{i}" for i in range(30)], [MARKUP, LATEX, "$a$"])
    labels = pd.Series(y, table.index, name="$y$").replace({"setosa": MARKUP, "virginica": LATEX})
    before = set(widgets.widgets.widget._instances)
    explorer = sw.explore(
        table, labels, views=sw.VIEWS, axes=(0, 1), split=0.2, classes=(MARKUP, LATEX)
    )
    explorer.pinned = int(explorer.trace.rows[0])
    dashboard(explorer).tools.form_switch.widget.value = True
    panel = explorer.panel("data")
    assert "&lt;img src=x onerror=alert(1)&gt;" in hover(panel, row_target(panel, explorer.pinned))
    made = [w for key, w in widgets.widgets.widget._instances.items() if key not in before]
    assert {w.label for w in made if isinstance(w, bq.Axis)} >= {MARKUP, LATEX}
    for widget in made:
        is_typeset = isinstance(widget, widgets.HTMLMath | widgets.Label)
        typeset = getattr(widget, "description", "") + (widget.value if is_typeset else "")
        assert LATEX not in typeset
        assert MARKUP not in typeset + (widget.value if isinstance(widget, widgets.HTML) else "")
    explorer.views = ["data"]
    assert MARKUP not in explorer.save(tmp_path / "a.html", steps=[0]).read_text()
    assert MARKUP not in explorer.save(tmp_path / "a.svg").read_text()


def test_a_frame_decides_and_explains_in_the_units_of_the_table():
    X, y = sw.dataset("moons")
    table = pd.DataFrame({"mass": 4000 + 500 * X[:, 0], "length": 0.01 * X[:, 1], "kind": y})
    explorer = sw.explore(table, "kind", solver="smo")
    expected = explorer.model.decision_function(table)
    for frame in (explorer.frame, explorer.trace.branch(0, explorer.trace[1].moved)[-1]):
        np.testing.assert_allclose(frame.decide(explorer.X), expected, atol=5e-3)
        np.testing.assert_allclose(frame.decide(table.iloc[:, ::-1]), expected, atol=5e-3)
        assert frame.explain(explorer.X[3]).term.sum() == pytest.approx(expected[3], abs=5e-3)
    with pytest.raises(ValueError, match="give rows like those of its X"):
        explorer.frame.decide([[1.0, 2.0, 3.0]])
