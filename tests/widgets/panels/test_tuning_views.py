"""The marks of the path, search, score and class-problem views, against scikit-learn."""

import asyncio
import threading

import numpy as np
import pytest
from sklearn import metrics, svm
from sklearn.model_selection import GridSearchCV, KFold, StratifiedKFold
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import svm_widgets as sw
from svm_widgets.tuning import folds
from svm_widgets.viewdata import path as path_curves
from svm_widgets.widgets.panels import background
from svm_widgets.widgets.panels.path import ROLE_COLORS
from svm_widgets.widgets.toolkit.surface import Drag

VIEWS = ["path", "search", "score", "problems"]
TIGHT = {"tol": 1e-8}


@pytest.fixture
def explore():
    opened = []

    def open_view(view, *data, **settings):
        opened.append(sw.explore(*data, views=[view], **settings))
        return opened[-1], opened[-1].panel(view)

    yield open_view
    for explorer in opened:
        explorer.close()


def coefficients(model, X, y):
    model.fit(X, y)
    beta = np.zeros(len(X))
    beta[model.support_] = model.dual_coef_[0]
    return beta


def numbers(tiles):
    """The text in each cell, by (row, column)."""
    mark = tiles.numbers
    return {(int(y), int(x)): text for x, y, text in zip(mark.x, mark.y, mark.text, strict=True)}


def click_cell(panel, row, column):
    panel.surface.receive({"event": "click", "target": None, "place": (column, row)})


def centre(outline):
    return (outline.y.min() + 0.5, outline.x.min() + 0.5)


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.01)


# Path


@pytest.mark.parametrize(
    ("data", "variant", "param", "reference"),
    [
        ("moons", "c-svc", "C", svm.SVC),
        ("moons", "c-svc", "gamma", svm.SVC),
        ("sinc", "epsilon-svr", "epsilon", svm.SVR),
        ("sinc", "nu-svr", "nu", svm.NuSVR),
        ("cloud", "one-class", "nu", svm.OneClassSVM),
    ],
)
def test_each_curve_is_a_points_multiplier_in_libsvm(explore, data, variant, param, reference):
    ex, panel = explore("path", data, model=variant, gamma=3.0, **TIGHT)
    panel.param.value = param
    for k in (25, 40, 55):
        value = 10 ** panel.lines.x[k] if param in ("C", "gamma") else panel.lines.x[k]
        beta = coefficients(reference(**{"gamma": 3.0, param: value}, **TIGHT), ex.X, ex.y)
        expected = np.abs(beta) if variant == "c-svc" else beta
        scale = value if param == "C" else 1
        np.testing.assert_allclose(panel.lines.y[:, k], expected / scale, atol=5e-3)


def test_curves_and_markers_take_the_colour_of_the_role_at_the_cursor(explore):
    ex, panel = explore("path", "overlapping", **TIGHT)
    for C in (0.3, 20.0):
        ex.C = C
        alpha = np.abs(coefficients(svm.SVC(C=C, gamma=0.5, **TIGHT), ex.X, ex.y))
        roles = (alpha > 0).astype(int) + (alpha >= C)
        assert panel.lines.colors == [ROLE_COLORS[role] for role in roles]
        for role, mark in enumerate(panel.markers):
            np.testing.assert_allclose(mark.y, alpha[roles == role] / C, atol=1e-3)
        np.testing.assert_allclose(panel.cursor.x, np.log10(C))


def test_the_lambda_notation_mirrors_the_axis_and_alpha_itself_is_on_a_log_axis(explore):
    ex, panel = explore("path", "moons")
    places, shares = panel.lines.x, panel.lines.y
    panel.absolute.value = True
    is_clear = shares > 0.05
    np.testing.assert_allclose(10 ** panel.lines.y[is_clear], (shares * 10**places)[is_clear])
    ex.notation = "lambda"
    assert (panel.param.label, panel.chart.y_axis.label) == ("λ", "γ")
    np.testing.assert_allclose(panel.lines.x, -places)
    np.testing.assert_allclose(panel.lines.y, shares)


def test_the_cursor_sets_the_parameter_and_never_solves_the_path_again(explore, monkeypatch):
    ex, panel = explore("path", "moons")
    calls = []
    monkeypatch.setattr(path_curves, "path", lambda *a: calls.append(a) or sw.path(*a))
    panel.surface.on_click(None, 1.01, 0.5)
    assert ex.C == 10
    ex.C = 0.123
    ex.seek(2)
    ex.notation = "lambda"
    assert not calls
    ex.move_point(0, [0.0, 0.0])
    assert len(calls) == 1


def test_the_path_reaches_a_value_beyond_the_slider(explore):
    ex, panel = explore("path", "moons")
    ex.C = 1e5
    assert panel.lines.x.max() == panel.cursor.x[0] == 5


def test_infeasible_nu_is_shaded_and_the_cursor_can_come_back_from_it(explore):
    ex, panel = explore("path", "unbalanced", model="nu-svc", nu=0.2)
    largest = 2 * np.unique(ex.y, return_counts=True)[1].min() / len(ex.y)
    assert panel.lines.x.max() == pytest.approx(largest)
    assert (np.nanmin(panel.gaps.x), np.nanmax(panel.gaps.x)) == pytest.approx((largest + 0.005, 1))
    panel.surface.on_click(None, 0.8, 0.5)
    assert ex.error
    assert panel.headline == "ν = 0.8 is too large for classes of 9 and 51 points"
    assert not any(len(mark.x) for mark in panel.markers)
    panel.surface.on_click(None, 0.25, 0.5)
    assert (ex.nu, ex.error) == (0.25, None)


def test_a_pinned_point_has_its_curve_even_outside_the_sample(explore):
    X, y = sw.dataset("moons", n=1200)
    ex, panel = explore("path", X, y, gamma=0.5, **TIGHT)
    assert panel.lines.y.shape == (150, 25)
    assert "150 of 1,200" in panel.chart.note
    beta = coefficients(svm.SVC(C=10 ** panel.lines.x[8], gamma=0.5, **TIGHT), X, y)
    ex.pinned = row = next(r for r in np.flatnonzero(beta) if r not in panel.sweep.points)
    assert panel.lit.y[8] == pytest.approx(abs(beta[row]) / 10 ** panel.lines.x[8], abs=1e-2)


def test_a_sweep_visits_the_values_in_order_and_ends_where_solutions_do(explore):
    ex, panel = explore("path", "unbalanced", model="nu-svc", nu=0.26)
    seen = []
    ex.observe(lambda change: seen.append(change["new"]), "nu")
    while panel.advance(1):
        pass
    assert seen == [0.27, 0.28, 0.29, 0.3]


# Search


def test_cells_are_grid_search_errors_with_the_scaler_fitted_in_each_fold(explore):
    X, y = sw.dataset("stretched")
    X[0, 0] += 40  # A scaler that had seen this row would squash the useful feature in every fold.
    ex, panel = explore("search", X, y, standardise=True, **TIGHT)
    axes = panel.map.axes
    reference = GridSearchCV(
        make_pipeline(StandardScaler(), svm.SVC(**TIGHT)),
        {f"svc__{name}": values for name, values in axes.items()},
        cv=StratifiedKFold(5, shuffle=True, random_state=0),
        return_train_score=True,
    ).fit(X, y)
    for measure, column in (("validation", "mean_test_score"), ("training", "mean_train_score")):
        panel.measure.value = measure
        expected = 100 * (1 - reference.cv_results_[column].reshape(7, 7).T)
        shown = [[float(numbers(panel.tiles)[r, c]) for c in range(7)] for r in range(7)]
        np.testing.assert_allclose(shown, expected, atol=0.051)
    panel.use_best()
    assert {"svc__C": ex.C, "svc__gamma": ex.gamma} == reference.best_params_
    assert centre(panel.best_outline) == centre(panel.model_outline)


def test_a_regressors_cell_has_the_rmse_support_share_and_steps_of_its_folds(explore):
    ex, panel = explore("search", "sinc", **TIGHT)
    X, y, settings = ex.X, ex.y, panel.map.settings(5, 0)
    errors, shares, steps = [], [], []
    for train, test in KFold(5, shuffle=True, random_state=0).split(X):
        model = svm.SVR(**settings, **TIGHT).fit(X[train], y[train])
        errors.append(metrics.root_mean_squared_error(y[test], model.predict(X[test])))
        shares.append(100 * len(model.support_) / len(train))
        steps.append(sw.SVR(**settings, **TIGHT).fit(X[train], y[train]).n_iter_)
    for measure, values, rounding in (
        ("validation", errors, 6e-4),
        ("support", shares, 0.06),
        ("steps", steps, 0.6),
    ):
        panel.measure.value = measure
        assert float(numbers(panel.tiles)[5, 0]) == pytest.approx(np.mean(values), abs=rounding)


def test_a_click_and_the_menu_set_the_model_and_keep_the_search(explore):
    ex, panel = explore("search", "moons")
    search, axes = panel.search, panel.map.axes
    click_cell(panel, 1.8, 4.3)
    assert (ex.C, ex.gamma, panel.cell.value) == (axes["C"][4], axes["gamma"][2], (2, 4))
    panel.cell.value = (6, 1)
    assert (ex.C, ex.gamma) == (axes["C"][1], axes["gamma"][6])
    assert centre(panel.model_outline) == (6, 1)
    assert panel.search is search
    ex.standardise = True
    assert panel.search is not search


def test_cells_with_too_large_a_nu_are_crossed_and_explained(explore):
    _, panel = explore("search", "unbalanced", model="nu-svc", nu=0.2)
    shown = numbers(panel.tiles)
    for column, nu in enumerate(panel.map.axes["nu"]):
        # A training fold has 7 or 8 of the 9 rare points, among 48.
        assert (shown[5, column] == "×") == (nu > 2 * 7 / 48)
    panel.choose(5, 6)
    assert "ν = 0.8 is too large" in panel.headline


def test_a_search_never_sees_held_out_rows(explore):
    ex, panel = explore("search", "overlapping", split=0.3)
    train = ex._experiment.data.train
    _, alone = explore("search", train.X, train.y)
    assert len(train.X) < len(ex.X)
    assert numbers(panel.tiles) == numbers(alone.tiles)


def test_a_live_search_runs_in_a_thread_stops_and_resumes(explore, monkeypatch):
    complete = numbers(explore("search", "moons")[1].tiles)
    run, allowed, threads = folds.run, threading.Semaphore(10), set()

    def gated(*arguments):
        threads.add(threading.current_thread())
        allowed.acquire()
        return run(*arguments)

    monkeypatch.setattr(folds, "run", gated)
    monkeypatch.setattr("svm_widgets.widgets.panels.search.SECONDS_BETWEEN_DRAWS", 0)

    async def session():
        ex, panel = explore("search", "moons")
        await until(lambda: panel.headline == "Searching: 14 of 49 cells done")
        ex.C = 3.0
        assert ex.model.C == 3
        panel.stop()
        allowed.release(1000)
        panel.wait()
        assert panel.headline == "Stopped: 14 of 49 cells done"
        panel.resume()
        panel.wait()
        assert numbers(panel.tiles) == complete

    asyncio.run(session())
    assert threading.current_thread() not in threads


def test_a_hidden_view_gives_up_its_work_and_an_export_waits_for_it(explore, tmp_path):
    async def session():
        ex, panel = explore("path", "moons")
        first = panel.job
        ex.views = ["duals"]
        first.wait()
        assert first.is_cancelled
        ex.views = ["path", "search"]
        ex.save(tmp_path / "both.svg")

    asyncio.run(session())
    picture = (tmp_path / "both.svg").read_text()
    assert "Best in validation:" in picture
    assert "bounded" in picture


# Score


def test_error_curves_counts_and_roc_are_those_of_each_step(explore):
    X, y = sw.dataset("overlapping")
    test = sw.dataset("overlapping", n=90, random_state=5)
    ex, panel = explore("score", X, y, test=test, gamma=0.5, standardise=True)
    panel.chart.value = "steps"
    scaler = StandardScaler().fit(X)

    def decisions(step, points):
        frame = ex.trace[int(step)]
        K = metrics.pairwise.rbf_kernel(scaler.transform(points), scaler.transform(X), gamma=0.5)
        return K @ frame.dual_coef + frame.intercept

    steps = panel.scores.curves[0][:, 0]
    for curve, (points, labels) in zip(panel.curves, ((X, y), test), strict=True):
        errors = [np.mean((decisions(step, points) > 0) != (labels > 0)) for step in steps]
        np.testing.assert_allclose(curve.y, 100 * np.array(errors))
    panel.chart.value = "confusion"
    ex.seek(3)
    f = decisions(3, test[0])
    counts = metrics.confusion_matrix(test[1] > 0, f > 0)
    assert numbers(panel.confusion) == {cell: str(counts[cell]) for cell in np.ndindex(2, 2)}
    assert f"{1 - counts.trace() / 90:.1%} held out" in panel.headline
    panel.chart.value = "roc"
    area = metrics.roc_auc_score(test[1], f)
    assert np.trapezoid(panel.rocs[1].y, panel.rocs[1].x) == pytest.approx(area)
    assert f"held out AUC {area:.3f}" in panel.plot.note


def test_residuals_are_libsvms_on_both_sides_of_a_split(explore):
    ex, panel = explore("score", "sinc", split=0.25, **TIGHT)
    panel.size = (800, 400)
    panel.draw(panel.scene)
    data = ex._experiment.data
    model = svm.SVR(gamma=0.5, **TIGHT).fit(data.train.X, data.train.y)
    for side, mark, curve in zip(
        (data.train, data.held_out), panel.residuals, panel.curves, strict=True
    ):
        f = model.predict(side.X)
        np.testing.assert_allclose([mark.x, mark.y], [f, side.y - f], atol=1e-4)
        assert curve.y[-1] == pytest.approx(metrics.root_mean_squared_error(side.y, f), abs=1e-4)


def test_many_classes_have_the_whole_models_counts_and_one_problems_curve(explore):
    pair = ("versicolor", "virginica")
    ex, panel = explore("score", "iris", split=0.4, C=0.1, classes=pair, **TIGHT)
    train, test = ex._experiment.data.train, ex._experiment.data.held_out
    model = svm.SVC(C=0.1, gamma=ex.gamma, break_ties=True, **TIGHT).fit(train.X, train.y)
    counts = metrics.confusion_matrix(test.y, model.predict(test.X))
    assert numbers(panel.confusion) == {cell: str(counts[cell]) for cell in np.ndindex(3, 3)}
    panel.chart.value = "steps"
    inside, outside = np.isin(train.y, pair), np.isin(test.y, pair)
    accuracy = model.fit(train.X[inside], train.y[inside]).score(test.X[outside], test.y[outside])
    assert panel.curves[1].y[-1] == pytest.approx(100 * (1 - accuracy))


# Class problems


def test_the_grid_counts_each_problems_support_vectors_and_a_click_steps_through_it(explore):
    X, y = sw.dataset("three-classes")
    labels = np.array(["$\\alpha", "<img src=x>", "b"])
    y = labels[np.unique(y, return_inverse=True)[1]]
    ex, panel = explore("problems", X, y, gamma=0.5, **TIGHT)
    reference = svm.SVC(gamma=0.5, **TIGHT)
    for (row, column), text in numbers(panel.tiles).items():
        rows = np.isin(y, labels[[row, column + 1]])
        assert int(text) == len(reference.fit(X[rows], y[rows]).support_)
    assert len(numbers(panel.tiles)) == 3
    assert panel.tiles.y_axis.tick_labels == {0: "$\\alpha", 1: "<img src=x>"}
    click_cell(panel, 1, 1)
    click_cell(panel, 1, 0)  # Below the diagonal there is no problem.
    assert ex.trace.classes == ("<img src=x>", "b")
    assert centre(panel.tiles.frames[0]) == (1, 1)

    ex.multiclass = "ovr"
    each = OneVsRestClassifier(reference).fit(X, y).estimators_
    assert list(numbers(panel.tiles).values()) == [str(len(m.support_)) for m in each]
    click_cell(panel, 0, 2)
    assert ex.trace.classes == ("b",)


# All four


@pytest.mark.parametrize("variant", sw.VARIANTS)
def test_every_variant_draws_in_every_view_down_to_no_points(variant):
    ex = sw.explore(model=variant, views=VIEWS, split=0.2)
    assert ex.panel("path").lines.y.shape[0] == len(ex.trace.rows)
    assert ex.panel("search").map.n_done == len(numbers(ex.panel("search").tiles)) >= 7
    assert "held out" in ex.panel("score").headline
    ex.update(kernel="linear", notation="lambda")
    ex.clear()
    assert ex.panel("path").sweep is None
    assert ex.panel("search").map is None
    ex.undo()
    ex.kernel = "rbf"
    assert ex.panel("path").sweep is not None
    ex.close()


def test_a_drag_of_the_paths_cursor_ends_where_it_is_let_go(explore):
    explorer, panel = explore("path", C=1.234)
    panel.surface.on_drag(Drag(place=(1.0, 0.5)))
    assert explorer.C == 10
    panel.surface.on_drag(Drag(place=(2.0, 0.5), is_over=True))
    assert explorer.C == 100
    assert panel.handle.x == pytest.approx([2.0])


def test_a_slow_path_counts_the_values_that_are_done(explore, monkeypatch):
    go_on, whole_path = threading.Event(), path_curves.path

    def halting_path(*arguments):
        def on_progress(count):
            arguments[-1](count)
            if count == 7:
                go_on.wait(60)

        return whole_path(*arguments[:-1], on_progress)

    async def main():
        _, panel = explore("path")
        await until(lambda: panel.headline.startswith("Solving: 7 of"))
        go_on.set()
        await until(lambda: panel.sweep is not None)

    monkeypatch.setattr(path_curves, "path", halting_path)
    monkeypatch.setattr(background, "SECONDS_BETWEEN_DRAWS", -60)
    asyncio.run(main())
