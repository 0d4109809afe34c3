import numpy as np
import pytest
from sklearn.datasets import load_iris

import svm_widgets as sw
from svm_widgets.solvers import best_step
from tests.truth import FORMS, kernel_matrix, model_for, outputs, problem_for


@pytest.mark.parametrize(("name", "intercept"), FORMS)
@pytest.mark.parametrize(
    "way", [{}, {"solver": "qp"}, {"selection": "random"}, {"solver": "smo", "selection": "platt"}]
)
def test_every_step_is_feasible_and_no_worse_and_leaves_no_negative_gap(name, intercept, way):
    X, y, weight = problem_for(name, 16)
    trace = sw.trace(model_for(name, intercept, **way), X, y, sample_weight=weight)
    dual, K = trace.dual, kernel_matrix(X, X)
    Q = K[np.ix_(dual.point, dual.point)] * np.outer(dual.sign, dual.sign) + np.diag(dual.ridge)
    previous = np.inf
    for frame in trace:
        alpha = frame.iterate.alpha
        assert np.all((alpha >= 0) & (alpha <= dual.upper))
        assert not intercept or abs(dual.sign @ alpha) < 1e-10
        assert dual.total is None or abs(alpha.sum() - dual.total) < 1e-10
        objective = alpha @ Q @ alpha / 2 + dual.linear @ alpha
        assert frame.readout.objective == pytest.approx(objective, abs=1e-10)
        # cvxopt starts inside the box, where D is higher than at the cold start.
        assert frame.kind == "qp" or objective <= previous + 1e-12
        assert frame.primal_objective >= frame.dual_objective - 1e-9
        if frame.plan:
            assert frame.plan.gain == pytest.approx(previous - objective, abs=1e-10)
        previous = objective


@pytest.mark.parametrize(("name", "intercept"), FORMS)
@pytest.mark.parametrize("n", [30, 1700])
def test_a_trace_takes_the_steps_of_fit_and_ends_at_its_model(name, intercept, n):
    X, y, _ = problem_for(name, n)
    model = model_for(name, intercept)
    trace = sw.trace(model, X, y)
    assert not hasattr(model, "support_")
    last = trace[-1]
    model.fit(X, y)
    assert len(trace) - 1 == np.sum(model.n_iter_)
    np.testing.assert_array_equal(last.alpha, model.alpha_)
    np.testing.assert_array_equal(last.dual_coef[model.support_], model.dual_coef_[0])
    assert last.intercept == model.intercept_[0]
    assert last.gap == pytest.approx(model.duality_gap_, abs=1e-8 * abs(last.dual_objective))
    np.testing.assert_allclose(last.decision, outputs(model, X), atol=1e-8)

    history, K = trace.history(), kernel_matrix(X, X)
    assert np.all(np.diff(history.dual) >= -1e-7 * abs(history.dual[-1]))
    for k in (0, len(history.steps) // 2, -1):
        frame = trace[history.steps[k]]
        assert (history.primal[k], history.dual[k]) == pytest.approx(
            (frame.primal_objective, frame.dual_objective)
        )
        np.testing.assert_allclose(frame.iterate.g, K @ frame.iterate.beta, atol=1e-9)
        np.testing.assert_allclose(frame.decide(X), frame.decision, atol=1e-8)


def test_slack_and_roles_follow_the_textbook():
    X, y, _ = problem_for("c-svc")
    last = sw.trace(model_for("c-svc"), X, y)[-1]
    margin = y * last.decision
    np.testing.assert_allclose(last.slack, np.maximum(1 - margin, 0), atol=1e-12)
    assert margin[last.role == "bounded"].max() < 1 < margin[last.role == "inactive"].min()
    np.testing.assert_allclose(margin[last.role == "free"], 1)
    ball = sw.trace(model_for("svdd", kernel="linear"), X)[-1]
    distance = np.linalg.norm(X - ball.dual_coef @ X, axis=1)
    np.testing.assert_allclose(ball.slack, np.maximum(distance**2 - ball.radius**2, 0), atol=1e-12)


def test_classes_pick_one_problem_of_several():
    X, y = load_iris(return_X_y=True)
    duel = sw.trace(sw.SVC(decision_function_shape="ovo"), X, y, classes=(2, 1))
    assert (duel.classes, duel.rows.tolist()) == ((1, 2), list(range(50, 150)))
    np.testing.assert_allclose(
        duel[-1].decide(X), -duel.model.decision_function(X)[:, 2], atol=1e-12
    )
    rest = sw.trace(sw.SVC(multiclass="ovr"), X, y, classes=1)
    np.testing.assert_allclose(rest[-1].decision, rest.model.decision_function(X)[:, 1], atol=1e-12)
    with pytest.raises(ValueError, match=r"use \(0, 1\), \(0, 2\), \(1, 2\)"):
        sw.trace(sw.SVC(), X, y, classes=(1, 7))


@pytest.mark.parametrize(("name", "intercept"), FORMS)
def test_a_hand_picked_step_is_taken_and_the_solver_carries_on(name, intercept):
    X, y, _ = problem_for(name, 20)
    trace = sw.trace(model_for(name, intercept), X, y)
    choices = (
        [(i, j) for i in range(20) for j in range(i)]
        if trace.dual.moves_in_pairs
        else [(i,) for i in range(20)]
    )
    plans = [best_step(trace[2].iterate, points) for points in choices]
    plan = [plan for plan in plans if not plan.obstacle][-1]
    branch = trace.branch(2, plan.variables)
    np.testing.assert_array_equal(branch[2].alpha, trace[2].alpha)
    assert (branch[3].moved, branch[3].by_hand, branch[4].by_hand) == (plan.variables, True, False)
    assert branch[2].readout.objective - branch[3].readout.objective == pytest.approx(plan.gain)
    np.testing.assert_allclose(outputs(branch.model, X), outputs(trace.model, X), atol=1e-7)
    with pytest.raises(sw.Unsolvable, match="cannot move"):
        trace.branch(-1, plan.variables)


def test_the_table_has_a_row_per_step():
    trace = sw.trace("nu-svr", *problem_for("nu-svr", 12)[:2])
    table = trace.table()
    assert table["step"].tolist() == list(range(len(trace)))
    assert table["epsilon"].iloc[-1] == trace.model.epsilon_
    assert trace.table([0, -1])["gap"].tolist() == [trace[0].gap, trace[-1].gap]
    with pytest.raises(IndexError, match=f"steps 0 to {len(trace) - 1}"):
        trace[len(trace)]


def test_changing_the_callers_arrays_later_does_not_change_a_trace():
    X, y, weight = problem_for("c-svc")
    trace, before = sw.trace("c-svc", X, y, sample_weight=weight), X.copy()
    X[:], weight[:] = 0, 0
    np.testing.assert_allclose(trace[5].decide(before), trace[5].decision, atol=1e-12)
    assert trace.weight.min() > 0
