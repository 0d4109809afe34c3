"""The two views that an explorer opens with, against the fitted model's own numbers."""

from dataclasses import replace

import numpy as np
import pytest

import svm_widgets as sw
from svm_widgets.widgets.panels import panel_class
from tests.textbook import CASES, problem
from tests.widgets.inside import LoneHost
from tests.widgets.panels.test_solver_views import drawn, scene_of, xy
from tests.widgets.picture import shapes


def bars_of(panel):
    """The centre and the height of each bar."""
    x, y = (np.concatenate(values[1:]) for values in (panel.bars.x, panel.bars.y))
    tops = np.nan_to_num(y) != 0
    return x[tops].reshape(-1, 2).mean(axis=1), y[tops][::2]


@pytest.mark.parametrize(("name", "intercept"), CASES)
def test_each_bar_is_its_point_s_multiplier(name, intercept):
    case = problem(name, intercept)
    alpha = case.trace.model.alpha_
    places, heights = bars_of(drawn("duals", case.scene(-1)))
    shown = np.bincount(places.round().astype(int), heights, minlength=len(case.X))
    np.testing.assert_allclose(shown, case.beta(alpha) if case.paired else alpha, atol=1e-12)


@pytest.mark.parametrize(("model", "data"), [(sw.SVC(C=0.5), "moons"), (sw.SVR(C=0.5), "sinc")])
def test_a_crowd_is_sorted_by_class_and_final_multiplier_and_each_bar_is_a_point_s(model, data):
    X, y = sw.dataset(data, n=1200)
    scene = scene_of(model.set_params(solver="smo"), X, y)
    panel, trace = drawn("duals", scene), scene.frame.trace
    beta = np.zeros(1200)
    beta[trace.model.support_] = trace.model.dual_coef_[0]
    final = beta if data == "sinc" else np.abs(beta)
    groups = [final] if data == "sinc" else [final[trace.y > 0], final[trace.y < 0]]
    expected = np.concatenate([np.sort(group)[::-1] for group in groups])

    def profile():
        """The height of the picture at each place."""
        heights = np.zeros(1200)
        for bar in shapes(panel.bars, slice(1, None)):
            heights[round(bar[0, 0] + 0.5) : round(bar[2, 0] + 0.5)] = bar[2, 1]
        return heights

    shown = profile()
    assert set(shown) <= set(final)
    for level in (0.0, 0.5, -0.5):
        assert np.array_equal(shown == level, expected == level)
    starts = np.flatnonzero(np.diff(shown, prepend=np.nan))
    assert np.array_equal(shown[starts], expected[starts])
    for place, name in panel.chart.x_axis.tick_labels.items():
        assert name == {0: "at 0", 0.5: "at C"}.get(abs(expected[int(place)]), "free")

    targets, early = panel.surface.targets, trace[len(trace) // 2]
    panel.draw(replace(scene, frame=early))
    assert panel.surface.targets == targets
    places, *_, points = np.frombuffer(targets).reshape(-1, 5).T
    values = early.dual_coef if data == "sinc" else early.alpha
    assert np.array_equal(profile()[places.astype(int)], values[points.astype(int)])


@pytest.mark.parametrize("name", ["c-svc", "nu-svc", "epsilon-svr", "svdd"])
def test_the_curves_are_the_objectives_at_each_step(name):
    case = problem(name, name != "svdd", "smo")
    panel = panel_class("convergence")(LoneHost())
    panel.size = (800, 400)
    panel.draw(case.scene(3))
    steps = case.trace.history().steps
    dual = [-case.D(case.trace[step].iterate.alpha) for step in steps]
    np.testing.assert_allclose(panel.objectives.y[1], dual, atol=1e-9)
    np.testing.assert_allclose(panel.objectives.x[1], panel.chart.steps.place(steps))
    assert panel.objectives.y[0, -1] == pytest.approx(dual[-1], rel=0.01)
    assert 10 ** panel.gap.curves[0].y[3] == pytest.approx(case.trace[3].gap)
    assert panel.chart.cursor.x[0] == panel.gap.cursor.x[0] == panel.objectives.x[1, 3]


@pytest.mark.parametrize(
    ("model", "data"),
    [
        (sw.SVC(gamma=0.5), "moons"),
        (sw.SVC(gamma=0.5, solver="smo", tol=1e-9), "moons"),
        (sw.SVR(C=10, solver="smo"), "sinc"),
    ],
)
def test_the_steps_that_close_the_gap_get_much_of_the_chart_and_names_stay_by_their_curves(
    model, data
):
    scene = scene_of(model, *sw.dataset(data))
    panel, trace = drawn("convergence", scene), scene.frame.trace
    climb = trace[-1].dual_objective - trace[0].dual_objective
    busy = max(frame.step for frame in trace if frame.gap > 0.1 * climb) + 1
    assert panel.chart.steps.place(busy) > 0.4 > busy / len(trace)
    y = panel.chart.scales["y"]
    for curve, (x, height) in zip((0, 1), xy(panel.names), strict=False):
        beside = np.interp(x, panel.objectives.x[curve], panel.objectives.y[curve])
        assert abs(height - beside) / (y.max - y.min) * panel.chart.plot_size[1] < 30
