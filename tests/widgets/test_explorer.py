import ipywidgets as widgets
import numpy as np
import pytest
import traitlets
from sklearn import svm

import svm_widgets as sw
from svm_widgets.kernels import KERNELS
from svm_widgets.session.experiment import Experiment
from svm_widgets.variants import PARAMETERS
from tests.widgets.inside import control, dashboard, session


def has_bars(explorer):
    return bool(np.nanmax(np.diff(explorer.panel("duals").bars.x[1:])) > 0)


def controls_in(explorer, *boxes):
    inputs = dashboard(explorer).bar.inputs
    return {name for name, each in inputs.items() for box in boxes if each.widget in box.children}


def on_show(explorer):
    return controls_in(explorer, *dashboard(explorer).bar.shown.children)


def under_more(explorer):
    bar = dashboard(explorer).bar
    bar.more.widget.value = True
    return controls_in(explorer, *bar.panel.children)


def test_it_opens_solved_with_all_three_kinds_of_point():
    explorer = sw.explore()
    assert explorer.frame.is_last
    assert set(explorer.frame.role) == {"inactive", "free", "bounded"}
    peer = svm.SVC(gamma=explorer.gamma, tol=1e-8).fit(explorer.X, explorer.y)
    assert explorer.frame.decision == pytest.approx(peer.decision_function(explorer.X), abs=1e-4)


def test_the_target_chooses_the_model():
    X, y = sw.dataset("moons")
    assert sw.explore(X, y).variant == "c-svc"
    assert sw.explore(X).variant == "one-class"
    assert sw.explore(*sw.dataset("sinc")).variant == "epsilon-svr"


def test_an_estimator_brings_its_settings_and_keywords_override_them():
    given = svm.NuSVC(nu=0.3, kernel="poly", degree=2, coef0=1, class_weight="balanced")
    explorer = sw.explore("rings", model=given, nu=0.4)
    assert (explorer.variant, explorer.nu, explorer.degree) == ("nu-svc", 0.4, 2)
    assert explorer.model.class_weight == "balanced"
    assert given.nu == 0.3


def test_a_slider_refits_and_a_trait_moves_the_slider():
    explorer = sw.explore()
    control(explorer, "C").value = 10.0
    assert explorer.C == explorer.model.C == 10
    assert explorer.lam == pytest.approx(0.1)
    explorer.lam = 1e-5
    assert control(explorer, "C").value == pytest.approx(1e5)


def test_settings_can_be_linked_and_observed():
    explorer, slider, seen = sw.explore(), widgets.FloatSlider(), []
    traitlets.link((explorer, "C"), (slider, "value"))
    explorer.observe(lambda change: seen.append(explorer.model.C), "lam")
    slider.value = 4.0
    assert seen == [4.0]


def test_an_infinite_c_is_the_hard_margin():
    explorer = sw.explore("separable", C=np.inf)
    assert explorer.variant == "hard-svc"
    explorer.variant = "c-svc"
    explorer.lam = 0
    assert explorer.variant == "hard-svc"


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, {"C", "gamma", "fit_intercept"}),
        ({"model": "hard-svc", "kernel": "linear"}, {"fit_intercept"}),
        ({"model": "nu-svr", "notation": "lambda"}, {"lam", "nu", "gamma", "fit_intercept"}),
        ({"model": "svdd", "kernel": "poly"}, {"nu", "gamma", "degree", "coef0"}),
    ],
)
def test_only_the_parameters_that_apply_have_controls(settings, expected):
    explorer, parameters = sw.explore(**settings), {"lam", *PARAMETERS, *KERNELS["poly"]}
    offered = on_show(explorer) | under_more(explorer)
    assert offered & {"fit_intercept", *parameters} == expected


def test_the_solvers_controls_wait_under_more_unless_they_are_named():
    explorer = sw.explore()
    assert on_show(explorer) == {"dataset", "variant", "kernel", "C", "gamma"}
    hidden = {"solver", "selection", "notation", "fit_intercept", "check", "speed", "slow_motion"}
    assert hidden <= under_more(explorer)
    assert all(control(explorer, name).description for name in under_more(explorer) - {"layers"})
    explorer.controls = sorted(hidden)
    assert on_show(explorer) == hidden


def test_a_lesson_gets_only_what_it_asks_for():
    explorer = sw.explore(views=["data", "kkt"], controls=["lam"], notation="lambda")
    assert on_show(explorer) == {"lam"}
    assert not under_more(explorer) & {"dataset", "variant", "gamma", "solver"}
    assert {kind.name for kind in dashboard(explorer).displays[0].panels} == {"data", "kkt"}


def test_the_solvers_story_starts_with_a_step_and_ends_with_a_refit():
    explorer = sw.explore()
    at_rest = explorer.caption
    assert at_rest.startswith(f"{len(explorer.model.support_)} of the 60 points")
    explorer.step(-1)
    explorer.step()
    assert explorer.caption == explorer.frame.caption != at_rest
    explorer.C = 2
    explorer.C = 1
    assert explorer.caption == at_rest


def test_a_gesture_is_one_refit_and_then_one_draw(monkeypatch):
    explorer, events = sw.explore(), []
    run, draw = Experiment.run, dashboard(explorer).draw
    monkeypatch.setattr(Experiment, "run", lambda *given: events.append("refit") or run(*given))
    monkeypatch.setattr(dashboard(explorer), "draw", lambda: events.append("draw") or draw())
    explorer.observe(lambda change: events.append(change.name), ["C", "gamma"])
    explorer.update(C=3, gamma=2)
    explorer.notation = "lambda"
    assert events == ["refit", "draw", "C", "gamma", "draw"]


def test_the_users_own_points_stay_in_the_menu():
    X, y = sw.dataset("rings")
    explorer = sw.explore(X + 1, y)
    explorer.remove_point(0)
    menu = control(explorer, "dataset")
    menu.value = "sinc"
    menu.label = "Your data, edited"
    assert np.array_equal(explorer.X, X[1:] + 1)
    assert explorer.variant == "c-svc"


def test_edits_under_one_class_come_back_with_their_labels():
    explorer = sw.explore("five-points")
    explorer.move_point(0, [0.1, 0.2])
    explorer.variant = "one-class"
    explorer.remove_point(1)
    explorer.add_point([3.1, 3.1])
    points = explorer.X
    explorer.variant = "epsilon-svr"
    explorer.variant = "c-svc"
    assert np.array_equal(explorer.X, points)
    assert explorer.y.tolist() == [-1, -1, 1, 1, 1]
    explorer.move_point(2, [2.5, 2.5])
    explorer.variant = "svdd"
    assert explorer.X[2].tolist() == [2.5, 2.5]


def test_a_cure_is_a_button_that_gives_a_fit():
    explorer = sw.explore("overlapping", model="hard-svc", kernel="linear")
    assert explorer.notes[0].settings
    dashboard(explorer).notes.rows[0].children[1].click()
    assert explorer.error is None


def test_a_hidden_view_is_not_drawn():
    explorer = sw.explore()
    bars = explorer.panel("duals").bars
    dashboard(explorer).slots[0].chooser.widget.value = "loss"
    before = bars.y.copy()
    explorer.C = 30
    assert explorer.views == ("data", "loss", "convergence")
    assert np.array_equal(bars.y, before, equal_nan=True)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"C": 5, "nu": 2}, "nu=2"),
        ({"C": -1}, "above 0"),
        ({"C": 5, "kernel": "rfb"}, "Did you mean 'rbf'"),
        ({"gama": 1}, "Did you mean 'gamma'"),
        ({"C": 5, "views": ["dual"]}, "Did you mean 'duals'"),
        ({"C": 5, "lam": 2}, "lam is 1/C"),
    ],
)
def test_a_bad_setting_is_refused_and_changes_nothing(settings, message):
    explorer = sw.explore()
    trace = explorer.trace
    with pytest.raises(ValueError, match=message):
        explorer.update(**settings)
    assert explorer.C == 1
    assert explorer.trace is trace


def test_an_unsolvable_setting_hides_the_fit_and_gives_the_cure():
    explorer = sw.explore("unbalanced", model="nu-svc", nu=0.1)
    explorer.nu = 0.9
    assert "Use nu <=" in explorer.error
    assert explorer.error.startswith(explorer.caption)
    assert explorer.model is explorer.frame is None
    assert explorer.panel("data").boundary.x.size == 0
    assert not any(slot.is_showing for slot in dashboard(explorer).slots)
    explorer.nu = 0.15
    assert explorer.error is None
    assert explorer.panel("data").boundary.x.size > 0


def test_the_transport_walks_the_trace():
    explorer = sw.explore()
    transport, last = dashboard(explorer).transport, len(explorer.trace) - 1
    steps = []
    (restart, end), back, forward = transport.ends.children, transport.back, transport.forward
    for button in (restart, back, forward, forward, back, end, forward):
        button.click()
        steps.append(explorer.frame.step)
    assert steps == [0, 0, 1, 2, 1, last, last]
    transport.scrubber.widget.value = 7
    assert explorer.caption == explorer.trace[7].caption
    with pytest.raises(ValueError, match=f"from 0 to {last}"):
        explorer.seek(last + 1)


def test_slow_motion_moves_the_bars_only_in_the_last_of_four_phases():
    explorer = sw.explore(slow_motion=True)
    explorer.seek(0)
    seen = []
    for _ in range(5):
        explorer.step()
        seen.append((*session(explorer).position, has_bars(explorer)))
    assert seen == [
        (1, "choose", False),
        (1, "solve", False),
        (1, "clip", False),
        (1, "update", True),
        (2, "choose", True),
    ]
    explorer.step(-2)
    assert session(explorer).position == (1, "clip")
    explorer.slow_motion = False
    assert explorer.caption == explorer.trace[1].caption


def test_a_step_by_hand_follows_the_hand_calculation_and_the_solver_carries_on():
    explorer = sw.explore("five-points", kernel="linear", C=10)
    explorer.seek(0)
    assert explorer.move_pair(0, 4)
    # From α = 0 the step is 2 / ‖x₀ − x₄‖² = 2 / 18.
    assert explorer.frame.alpha == pytest.approx([1 / 9, 0, 0, 0, 1 / 9])
    assert explorer.frame.step == 1
    assert explorer.model.coef_.ravel() == pytest.approx([1, 1])


def test_a_pair_that_cannot_move_is_explained():
    explorer = sw.explore("five-points", kernel="linear")
    explorer.seek(0)
    assert not explorer.move_pair(0, 1)
    assert "Points 0 and 1 cannot move" in explorer.caption
    assert not explorer.move_pair(0)
    assert "two points" in explorer.caption
    explorer.fit_intercept = False
    explorer.seek(0)
    assert explorer.move_pair(3)
    assert explorer.frame.alpha == pytest.approx([0, 0, 0, 1 / 8, 0])


def test_a_students_rule_is_used_and_its_failure_is_shown():
    def steepest(iterate):
        up = np.where(iterate.can_go_up, iterate.v, -np.inf).argmax()
        return up, np.where(iterate.can_go_down, iterate.v, np.inf).argmin()

    explorer = sw.explore(selection=steepest, solver="smo")
    assert set(explorer.trace[3].moved) == set(steepest(explorer.trace[2].iterate))
    explorer.selection = lambda iterate: iterate.nonsense
    assert "nonsense" in explorer.error


def test_no_step_is_taken_by_hand_under_cvxopt():
    explorer = sw.explore(solver="qp")
    assert not explorer.move_pair(0, 59)
    assert "'smo'" in explorer.caption


def test_the_users_text_stays_text():
    X, y = sw.dataset("five-points")
    explorer = sw.explore(X, np.where(y > 0, "<img src=x>", "b"))
    for row in (2, 1, 0):
        explorer.remove_point(row)
    assert "&lt;img src=x&gt;" in dashboard(explorer).displays[0].caption.value


def test_closing_frees_every_widget_and_the_experiment_survives():
    opened = []
    widgets.Widget.on_widget_constructed(opened.append)
    try:
        explorer = sw.explore(model="nu-svc")
        for view in sw.VIEWS:
            explorer.views = [view]
        explorer.update(views=["data"], kernel="poly", notation="lambda")
        dashboard(explorer).tools.form_switch.widget.value = True
        explorer.remove_point(0)
        explorer.close()
    finally:
        widgets.Widget.on_widget_constructed(None)
    assert [widget for widget in opened if widget.comm is not None] == []
    explorer.undo()
    assert len(explorer.panel("data").canvas.places) == len(sw.dataset("moons")[0])
    assert explorer.comm is not None


def test_saving_leaves_the_screen_at_its_step(tmp_path):
    explorer = sw.explore("five-points", kernel="linear")
    explorer.seek(1)
    assert explorer.save(tmp_path / "solve.gif", steps=[0, 2]).read_bytes().startswith(b"GIF")
    assert explorer.frame.step == 1
    assert explorer.caption == explorer.trace[1].caption
