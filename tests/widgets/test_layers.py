"""The data view's optional layers, each against a calculation that shares no code with it."""

import asyncio
import threading

import cvxopt
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog, minimize_scalar
from scipy.spatial import ConvexHull
from sklearn import svm
from sklearn.ensemble import IsolationForest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import svm_widgets as sw
from svm_widgets.session.display import LAYERS
from svm_widgets.viewdata import probability
from svm_widgets.viewdata.hulls import reduced_hull
from svm_widgets.widgets.panels import background
from svm_widgets.widgets.panels.data import layers
from tests.widgets.inside import control, dashboard
from tests.widgets.panels.test_tuning_views import until
from tests.widgets.picture import drag, shapes, spots, target_at

LINEAR = {"kernel": "linear", "views": ["data"], "tol": 1e-8}


def linear(data="overlapping", *more, **chosen):
    explorer = sw.explore(data, *more, **(LINEAR | chosen))
    return explorer, explorer.panel("data")


def farthest(points, caps, direction):
    """How far a mean with capped weights can go in a direction, by linear programming."""
    bounds = [(0, cap) for cap in np.broadcast_to(caps, len(points))]
    return -linprog(-points @ direction, A_eq=[[1] * len(points)], b_eq=[1], bounds=bounds).fun


def directions(count):
    angles = np.linspace(0.1, 0.1 + 2 * np.pi, count, endpoint=False)
    return np.column_stack([np.cos(angles), np.sin(angles)])


@pytest.mark.parametrize(
    ("name", "kind", "mark"),
    [
        ("regions", layers.Regions, "areas"),
        ("boundary", layers.Boundary, "line"),
        ("margins", layers.Margins, "lines"),
        ("support", layers.Support, "rings"),
        ("slack", layers.Slack, "lines"),
        ("numbers", layers.Numbers, "numbers"),
    ],
)
def test_each_layer_is_switched_alone(name, kind, mark):
    explorer, panel = linear(layers=[name])
    drawn = getattr(panel.layer(kind), mark)
    assert drawn.x.size
    assert drawn in panel.chart.figure.marks
    explorer.layers = [each for each in LAYERS[:6] if each != name]
    assert not drawn.x.size


def test_the_tick_boxes_add_to_auto_and_leave_it_when_one_of_its_layers_goes():
    explorer, _ = linear("separable")
    boxes = {box.description: box for box in control(explorer, "layers").children}
    boxes["w"].value = True
    assert explorer.layers == ("auto", "w")
    boxes["regions"].value = False
    assert explorer.layers == ("boundary", "margins", "support", "slack", "w")
    assert not boxes["auto"].value
    boxes["auto"].value = True
    assert explorer.layers == ("auto", "w")
    assert boxes["regions"].value
    explorer.kernel = "rbf"
    assert boxes["hulls"].disabled


@pytest.mark.parametrize(
    ("setting", "value", "message"),
    [
        ("layers", ["hull"], "Did you mean 'hulls'"),
        ("guess", [1, 2, 3], "is not a line"),
        ("guess", ([1, np.nan], 0), "is not a line"),
        ("guess", ([1, 2, 3], 0), "one number for each feature"),
        ("reference", LogisticRegression, r"LogisticRegression\(\)"),
        ("reference", ["tree"], "predicts nothing"),
    ],
)
def test_a_bad_setting_is_refused_with_its_cure(setting, value, message):
    with pytest.raises(ValueError, match=message):
        sw.explore(**{setting: value})


def test_a_layer_that_cannot_be_drawn_says_what_it_needs():
    explorer = sw.explore(layers=["auto", "w"], views=["data"])
    assert "needs the linear kernel" in explorer.panel("data").remarks.text
    explorer.kernel = "linear"
    assert not explorer.panel("data").remarks.text


@pytest.mark.parametrize("standardise", [False, True])
def test_the_arrow_is_along_w_and_the_bracket_spans_the_margin(standardise):
    X, y = sw.dataset("overlapping")
    X = X * [1, 3] + 100
    _, panel = linear(X, y, layers=["w"], standardise=standardise)
    scaler = StandardScaler(with_std=standardise)
    peer = make_pipeline(scaler, svm.SVC(kernel="linear", tol=1e-8)).fit(X, y)
    w, layer = peer[-1].coef_[0], panel.layer(layers.Normal)
    arrow, _, upper, _, lower, _ = shapes(layer.arrows)
    way = np.diff(scaler.transform(arrow), axis=0)[0]
    assert way / np.hypot(*way) == pytest.approx(w / np.hypot(*w), abs=1e-4)
    assert peer.decision_function([arrow[0], upper[1], lower[1]]) == pytest.approx(
        [0, 1, -1], abs=1e-3
    )
    assert layer.labels.text[1] == f"2/‖w‖ = {2 / np.hypot(*w):.3g}"


def test_the_normal_follows_the_solver():
    explorer, panel = linear(layers=["w"], solver="smo")
    explorer.seek(3)
    w = explorer.frame.dual_coef @ explorer.X
    way = np.diff(shapes(panel.layer(layers.Normal).arrows)[0], axis=0)[0]
    assert way / np.hypot(*way) == pytest.approx(w / np.hypot(*w))


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(0, 999), st.integers(1, 25), st.floats(1.0, 8.0), st.booleans())
def test_a_reduced_hull_reaches_as_far_as_a_linear_programme(seed, n, total, is_on_grid):
    rng = np.random.default_rng(seed)
    points = rng.integers(0, 3, (n, 2)).astype(float) if is_on_grid else rng.normal(size=(n, 2))
    caps = np.minimum(total * rng.dirichlet(np.full(n, 4.0)), 1.0)
    outline = reduced_hull(points, caps)
    for direction in directions(7):
        reach = (outline @ direction).max()
        assert reach == pytest.approx(farthest(points, caps, direction), abs=3e-3)


@pytest.mark.parametrize("model", [svm.SVC(C=0.1), svm.NuSVC(nu=0.6)])
def test_the_means_end_as_the_nearest_points_of_the_reduced_hulls(model):
    explorer, panel = linear(model=model.set_params(kernel="linear"), layers=["hulls"])
    X, y, layer = explorer.X, explorer.y, panel.layer(layers.Hulls)
    weights = np.abs(model.set_params(tol=1e-9).fit(X, y).dual_coef_)
    cap, n = 2 * weights.max() / weights.sum(), len(X)
    for side, whole, reduced in zip(
        (1, -1), shapes(layer.whole), shapes(layer.reduced), strict=True
    ):
        points = X[y == side]
        assert ConvexHull(whole).volume == pytest.approx(ConvexHull(points).volume, rel=1e-3)
        for direction in directions(9):
            expected = farthest(points, cap, direction)
            assert (reduced @ direction).max() == pytest.approx(expected, abs=2e-3)

    signed, box = X * y[:, None], np.vstack([-np.eye(n), np.eye(n)])
    problem = (signed @ signed.T, np.zeros(n), box, np.repeat([0, cap], n))
    problem += (np.array([y > 0, y < 0], float), np.ones(2))
    options = {"show_progress": False, "abstol": 1e-11, "reltol": 1e-11}
    found = np.ravel(cvxopt.solvers.qp(*map(cvxopt.matrix, problem), options=options)["x"])
    positive, negative = spots(layer.means)
    assert positive - negative == pytest.approx(found @ signed, abs=1e-4)


def test_the_means_walk_towards_each_other_under_a_hard_margin():
    explorer, panel = linear("separable", model="hard-svc", layers=["hulls"], solver="smo")
    distances = []
    for step in [*range(6), -1]:
        explorer.seek(step)
        distances.append(np.hypot(*np.ptp(spots(panel.layer(layers.Hulls).means), axis=0)))
    assert (np.diff(distances) < 0).all()
    peer = svm.SVC(kernel="linear", C=1e6, tol=1e-8).fit(explorer.X, explorer.y)
    assert distances[-1] == pytest.approx(2 / np.hypot(*peer.coef_[0]), rel=1e-4)


@pytest.mark.parametrize(
    "model", [*(v.name for v in sw.VARIANTS.values() if v.task != "novelty"), sw.LinearSVC()]
)
def test_the_fitted_line_costs_the_optimum_and_any_other_more(model):
    is_regression = isinstance(model, str) and sw.VARIANTS[model].task == "regression"
    data = "sinc" if is_regression else "separable"
    explorer = sw.explore(data, model=model, **(LINEAR if isinstance(model, str) else {}))
    panel, w, b = explorer.panel("data"), explorer.model.coef_, explorer.model.intercept_
    explorer.guess = (w, b)
    best = explorer.frame.primal_objective
    assert panel.guess.objective == pytest.approx(best, rel=1e-5)
    explorer.guess = (w + 0.05, b - 0.05)
    assert panel.guess.objective > best


def test_a_guess_is_priced_as_by_hand():
    X, y = [[0, 0], [2, 2], [2, 0], [3, 0]], [-1, -1, 1, 1]
    explorer, panel = linear(X, y, C=2, guess=([1, 0], -1.5))
    assert panel.guess.slack.tolist() == [0, 1.5, 0.5, 0]
    assert (panel.guess.objective, panel.guess.width) == (0.5 + 2 * 2, 2)
    layer = panel.layer(layers.GuessLine)
    assert spots(layer.line)[:, 0] == pytest.approx(1.5)
    assert np.unique(spots(layer.street)[:, 0].round(9)).tolist() == [0.5, 2.5]
    assert spots(layer.slack) == pytest.approx(np.array([[2, 2], [0.5, 2], [2, 0], [2.5, 0]]))
    assert "Your objective is 4.5; the best is 1\n" in panel.remarks.text
    explorer.notation = "lambda"
    assert "Your objective is 2.25; the best is 0.5\n" in panel.remarks.text


def test_dragged_handles_give_the_best_street_along_their_line():
    explorer, panel = linear(layers=["guess"])
    layer, ends = panel.layer(layers.GuessLine), np.array([[-0.5, 1.5], [0.25, -1.0]])
    for handle, end in enumerate(ends):
        drag(panel, target_at(panel, layer.handles[handle]), tuple(end))
    assert spots(layer.knobs) == pytest.approx(ends)
    (w, b), X, y = explorer.guess, explorer.X, explorer.y
    assert ends @ w + b == pytest.approx(0, abs=1e-12)

    def objective(scale):
        return scale**2 * np.dot(w, w) / 2 + np.maximum(1 - scale * y * (X @ w + b), 0).sum()

    assert panel.guess.objective == pytest.approx(minimize_scalar(objective).fun, rel=1e-4)
    assert np.array_equal(X, sw.dataset("overlapping")[0])


def test_a_regression_line_is_dragged_while_the_fit_is_hidden_and_then_revealed():
    explorer, panel = linear("sinc", layers=["guess"], epsilon=0.2)
    for handle, end in enumerate([(-2.0, 0.0), (2.0, 1.0)]):
        drag(panel, target_at(panel, panel.layer(layers.GuessLine).handles[handle]), end)
    assert explorer.guess == (pytest.approx((0.25,)), pytest.approx(0.5))
    misses = np.abs(explorer.y - 0.25 * explorer.X[:, 0] - 0.5)
    assert panel.guess.objective == pytest.approx(0.25**2 / 2 + np.maximum(misses - 0.2, 0).sum())
    assert not panel.boundary.x.size
    dashboard(explorer).tools.reveal.click()
    assert panel.boundary.x.size
    assert panel.guess is not None
    explorer.load("moons")
    assert explorer.guess is None


def test_no_word_or_other_view_gives_a_hidden_fit_away():
    explorer, _ = linear(layers=["guess"], views=["data", "duals", "nu"], model="nu-svc")
    board = dashboard(explorer)
    display = board.displays[0]

    def on_screen():
        headlines = [slot.headline.value for slot in display.slots]
        return " ".join([display.words, display.figures.value, *headlines])

    for explorer.pinned in (None, 3):
        for step in (2, -1):
            explorer.seek(step)
            assert not any(map(str.isdigit, on_screen()))
            assert display.showing == [explorer.panel("data")]
    assert "svmw-hidden" in board.transport.widget._dom_classes
    board.tools.reveal.click()
    assert "svmw-hidden" not in board.transport.widget._dom_classes
    assert display.words.startswith(f"{len(explorer.model.support_)} of the")
    assert len(display.showing) == 3


def test_a_slow_reference_holds_up_no_edit_and_its_fits_do_not_pile_up():
    go_on, sizes = threading.Event(), []

    class Slow(LogisticRegression):
        def fit(self, X, y):
            sizes.append(len(X))
            go_on.wait(60)
            return super().fit(X, y)

    async def main():
        explorer, panel = linear(reference={"slow": Slow()})
        await until(lambda: sizes)
        for x in range(3):
            explorer.add_point([x, 3], -1)
            await asyncio.sleep(1.5 * background.DELAY)
        assert panel.remarks.text == "━ slow: fitting…"
        go_on.set()
        await until(lambda: "wrong" in panel.remarks.text)
        assert sizes == [len(explorer.X) - 3, len(explorer.X)]
        peer = LogisticRegression().fit(explorer.X, explorer.y)
        line = spots(panel.layer(layers.References).lines)
        assert peer.decision_function(line) == pytest.approx(0, abs=1e-9)

    asyncio.run(main())


def test_a_quick_reference_follows_each_frame_of_a_drag(monkeypatch):
    monkeypatch.setattr(background, "QUICK", 60)

    async def main():
        explorer, panel = linear(reference=LogisticRegression())
        panel.wait()
        receive = panel.gestures.surface.receive
        receive({"event": "grab", "target": target_at(panel, panel.canvas.places[0])})
        receive({"event": "drag", "place": (2.0, -2.0), "shift": (0, 0)})
        peer = LogisticRegression().fit(explorer.X, explorer.y)
        assert explorer.X[0] == pytest.approx((2, -2))
        line = spots(panel.layer(layers.References).lines)
        assert peer.decision_function(line) == pytest.approx(0, abs=1e-9)

    asyncio.run(main())


def test_the_probabilities_are_calibrated_off_the_thread_that_draws(monkeypatch):
    threads, calibrate = [], probability.calibrate
    monkeypatch.setattr(
        probability,
        "calibrate",
        lambda *args: threads.append(threading.current_thread()) or calibrate(*args),
    )

    async def main():
        _, panel = linear(layers=["auto", "probability"])
        assert "Finding the probabilities" in panel.remarks.text
        await until(lambda: panel.layer(layers.Probability).areas.x.size)
        assert not panel.remarks.text
        assert threads[0] is not threading.current_thread()

    asyncio.run(main())


@pytest.mark.parametrize(("offset", "kind"), [(0, np.float32), (1.7e9, np.float64)])
def test_regions_are_sent_in_float32_only_where_its_rounding_cannot_show(offset, kind):
    X, y = sw.dataset("overlapping")
    _, panel = linear(X + np.array([offset, 0]), y)
    areas = panel.layer(layers.Regions).areas
    assert (areas.x.dtype, areas.y.dtype) == (kind, np.float32)


def test_references_are_refitted_on_each_edit_and_scored():
    given = [LogisticRegression(), KNeighborsClassifier(1), KNeighborsClassifier(9)]
    explorer, panel = linear(reference=given, split=0.25)
    explorer.add_point([3, 3], -1)
    X, y = explorer.X[explorer.trace.rows], explorer.y[explorer.trace.rows]
    X_held, y_held = (np.delete(each, explorer.trace.rows, 0) for each in (explorer.X, explorer.y))
    peer = LogisticRegression().fit(X, y)
    line = np.vstack(shapes(panel.layer(layers.References).lines, [0]))
    assert peer.decision_function(line) == pytest.approx(0, abs=1e-9)
    wrong, held = (peer.predict(X) != y).sum(), (peer.predict(X_held) != y_held).sum()
    first, second, _ = panel.remarks.text.splitlines()
    assert first.endswith(f": {wrong} of {len(y)} wrong; held out, {held} of {len(y_held)} wrong")
    assert "KNeighborsClassifier (n_neighbors=1): 0 of" in second
    assert not hasattr(given[0], "coef_")


def test_a_function_is_drawn_in_the_users_units_and_a_failure_is_named():
    references = {"truth": np.sinc, "line": LinearRegression(), "odd": LogisticRegression()}
    explorer = sw.explore("sinc", standardise=True, reference=references, views=["data"])
    panel, x, y = explorer.panel("data"), explorer.X[:, 0], explorer.y
    truth, line = shapes(panel.layer(layers.References).lines)
    assert truth[:, 1] == pytest.approx(np.sinc(truth[:, 0]))
    assert line[:, 1] == pytest.approx(np.polyval(np.polyfit(x, y, 1), line[:, 0]))
    assert f"truth: RMSE {np.sqrt(np.mean((y - np.sinc(x)) ** 2)):.3g}" in panel.remarks.text
    assert "odd failed: it is not for regression" in panel.remarks.text


def test_a_reference_takes_the_problem_on_screen_or_no_labels_at_all():
    explorer = sw.explore("three-classes", classes=("A", "C"), reference=LogisticRegression())
    is_in = explorer.y != "B"
    peer = LogisticRegression().fit(explorer.X[is_in], explorer.y[is_in])
    line = spots(explorer.panel("data").layer(layers.References).lines)
    assert peer.decision_function(line) == pytest.approx(0, abs=1e-9)
    forest = IsolationForest(n_estimators=10, random_state=0)
    explorer = sw.explore(model="one-class", reference=forest)
    outside = (forest.fit_predict(explorer.X) < 0).sum()
    assert f"{outside} of {len(explorer.X)} outside" in explorer.panel("data").remarks.text


@pytest.mark.parametrize(("data", "kind"), [("moons", sw.NuSVC), ("three-classes", sw.SVC)])
def test_the_darkest_shade_begins_where_predict_proba_is_nine_tenths(data, kind):
    model = kind(probability=True, random_state=0, multiclass="ovr")
    explorer = sw.explore(data, model=model, views=["data"])
    panel, fitted = explorer.panel("data"), model.fit(explorer.X, explorer.y)
    plane, column = panel.canvas.plane, 0 if data == "three-classes" else 1
    edge = np.vstack(shapes(panel.layer(layers.Probability).areas, [4]))
    edge = edge[(np.abs(edge - plane.middle) < 0.499 * plane.size).all(axis=1)]
    assert fitted.predict_proba(edge)[:, column] == pytest.approx(0.9, abs=0.01)


def test_the_layers_survive_generated_code_and_are_saved(tmp_path):
    chosen = {"layers": ["auto", "w", "hulls"], "guess": ([1, 1], 0.5)}
    explorer, panel = linear(**chosen, reference={"logistic": LogisticRegression(C=3)})
    exec(explorer.to_code(), scope := {})
    for name in chosen:
        assert getattr(scope["ex"], name) == getattr(explorer, name)
    assert scope["ex"].panel("data").remarks.text == panel.remarks.text
    saved = explorer.save(tmp_path / "layers.svg").read_text()
    for words in ("2/‖w‖", "Your objective", "logistic", "hulls shrink"):
        assert words in saved
