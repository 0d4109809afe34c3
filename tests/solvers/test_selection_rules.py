"""Each rule takes the step that its textbook description names."""

import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning

import svm_widgets as sw
from tests.truth import FORMS, model_for, outputs, problem_for


def slopes(iterate):
    """The rate at which D falls for each allowed pair (up, down), or for each variable alone."""
    up = np.where(iterate.can_go_up, iterate.v, -np.inf)
    down = np.where(iterate.can_go_down, -iterate.v, -np.inf)
    if not iterate.dual.moves_in_pairs:
        return np.maximum(up, down)
    both = iterate.dual.balanced and iterate.dual.total
    return np.where(
        bool(both) & (iterate.sign[:, None] != iterate.sign), -np.inf, up[:, None] + down
    )


def early_frames(name, intercept, rule):
    X, y, weight = problem_for(name, 20)
    return sw.trace(
        model_for(name, intercept, solver="smo", selection=rule), X, y, sample_weight=weight
    )[1:25]


@pytest.mark.parametrize(("name", "intercept"), FORMS)
def test_max_violating_takes_the_steepest_step(name, intercept):
    for frame in early_frames(name, intercept, "max_violating"):
        assert slopes(frame.before)[frame.moved] == pytest.approx(slopes(frame.before).max())


@pytest.mark.parametrize(("name", "intercept"), FORMS)
def test_second_order_takes_the_best_partner_of_the_steepest_variable(name, intercept):
    for frame in early_frames(name, intercept, "second_order"):
        slope, Q, z = np.maximum(slopes(frame.before), 0), frame.before.Q, frame.before.z
        if len(frame.moved) == 1:
            gains = slope**2 / np.diag(Q)
            assert gains[frame.moved] == pytest.approx(gains.max())
            continue
        i, j = frame.moved
        assert slope[i, j] == pytest.approx(slope[:, j].max())
        gains = slope[i] ** 2 / np.maximum(Q[i, i] + np.diag(Q) - 2 * z[i] * z * Q[i], 1e-12)
        assert gains[j] == pytest.approx(gains.max())


def test_platt_sweeps_the_points_in_order_and_random_follows_its_seed():
    firsts = [frame.moved[0] for frame in early_frames("c-svc", False, "platt")[:8]]
    assert firsts == sorted(firsts)
    X, y, _ = problem_for("c-svc")
    runs = [
        [f.moved for f in sw.trace(sw.SVC(selection="random", random_state=seed), X, y)[:20]]
        for seed in (None, 0, 1)
    ]
    assert runs[0] == runs[1] != runs[2]


@pytest.mark.parametrize(("name", "intercept"), FORMS)
def test_a_rule_written_in_python_is_followed_to_the_optimum(name, intercept):
    chosen = []

    def steepest(iterate):
        slope = slopes(iterate)
        chosen.append(tuple(map(int, np.unravel_index(slope.argmax(), slope.shape))))
        return chosen[-1]

    X, y, _ = problem_for(name, 14)
    trace = sw.trace(model_for(name, intercept, selection=steepest), X, y)
    assert [frame.moved for frame in trace[1 : len(chosen) + 1]] == chosen
    np.testing.assert_allclose(
        trace[-1].decision, outputs(model_for(name, intercept).fit(X, y), X), atol=1e-7
    )


def test_a_rule_that_is_stuck_or_malformed_is_told_so():
    X, y, _ = problem_for("c-svc", 14)
    with pytest.warns(ConvergenceWarning, match="stalled.*its own partner"):
        sw.SVC(selection=lambda _: (3, 3), solver="smo").fit(X, y)
    for answer in (3, (0, 99), None, (0.5, 1)):
        with pytest.raises(ValueError, match=r"moves two variables.*0 to 13"):
            sw.SVC(selection=lambda _, answer=answer: answer).fit(X, y)
