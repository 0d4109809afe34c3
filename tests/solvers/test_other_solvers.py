"""Each solver takes feasible steps on the same dual, and ends at the independent optimum."""

import cvxopt
import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning

import svm_widgets as sw
from svm_widgets.dual import best_corner
from svm_widgets.estimators.refusals import solver_refusal
from svm_widgets.solvers import Ending
from tests.truth import FORMS, kernel_matrix, model_for, outputs, primal_solution, problem_for

SQUARED = ("squared-svc", "ls-svc", "squared-svr", "ls-svr")
FIXED_EDGE = ("c-svc", "epsilon-svr", "quantile-svr")
TAKES = {
    "qp": FORMS,
    "gradient": FORMS,
    "frank-wolfe": [form for form in FORMS if form[0] not in SQUARED],
    "sgd": [(name, False) for name in FIXED_EDGE],
}
TOL = {"qp": 1e-8, "gradient": 1e-6, "frank-wolfe": 1e-2, "sgd": 1e-2}


def cases(applies):
    return [(s, *form) for s in TAKES for form in FORMS if (form in TAKES[s]) == applies]


def assert_feasible(dual, alpha):
    assert np.all((alpha >= 0) & (alpha <= dual.upper))
    assert not dual.balanced or abs(dual.sign @ alpha) < 1e-10
    assert dual.total is None or abs(alpha.sum() - dual.total) < 1e-10


@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize(("solver", "name", "intercept"), cases(applies=True))
def test_iterates_are_feasible_and_end_at_the_independent_primal(
    solver, name, intercept, is_weighted
):
    X, y, weight = problem_for(name, 14)
    weight, tol = weight if is_weighted else np.ones(14), TOL[solver]
    model = model_for(name, intercept, solver=solver, tol=tol)
    trace = sw.trace(model, X, y, sample_weight=weight)
    assert trace.converged
    assert solver_refusal(solver, trace.variant, intercept, 14) is None
    K = kernel_matrix(X, X)
    decision, optimum = primal_solution(name, intercept, K, y, weight)
    before = np.inf
    for frame in trace:
        assert_feasible(trace.dual, frame.iterate.alpha)
        assert frame.gap >= 0
        assert frame.dual_objective - 1e-7 <= optimum <= frame.primal_objective + 1e-7
        if solver in ("gradient", "frank-wolfe"):
            assert frame.readout.objective <= before + 1e-12
        before = frame.readout.objective
    assert frame.primal_objective == pytest.approx(optimum, rel=tol, abs=1e-7)
    fitted = outputs(model.fit(X, y, weight), X)
    np.testing.assert_allclose(fitted, frame.decision, atol=1e-8)
    if tol < 1e-5:
        np.testing.assert_allclose(fitted, decision, atol=1e-2)


@pytest.mark.parametrize(("solver", "name", "intercept"), cases(applies=False))
def test_a_solver_that_does_not_apply_is_refused_and_each_cure_works(solver, name, intercept):
    X, y, _ = problem_for(name, 14)
    settings = {"solver": solver, "fit_intercept": intercept, "tol": 0.05}
    with pytest.raises(sw.Unsolvable, match=f"solver='{solver}'") as refusal:
        model_for(name, **settings).fit(X, y)
    assert str(solver_refusal(solver, sw.VARIANTS[name], intercept, 14)) == str(refusal.value)
    assert refusal.value.cures
    for cure in refusal.value.cures:
        assert model_for(name, **settings | cure.settings).fit(X, y).fit_status_ == 0


@pytest.mark.parametrize(("name", "intercept"), FORMS)
def test_the_iterates_of_qp_are_what_cvxopt_returns_when_stopped_early(
    name, intercept, monkeypatch
):
    calls, coneqp = [], cvxopt.solvers.coneqp

    def spy(*problem, **options):
        calls.append((problem, options))
        return coneqp(*problem, **options)

    monkeypatch.setattr(cvxopt.solvers, "coneqp", spy)
    X, y, _ = problem_for(name, 14)
    trace = sw.trace(model_for(name, intercept, solver="qp"), X, y)
    assert [frame.kind for frame in trace] == ["start", *["qp"] * (len(trace) - 2), "finish"]
    ((_, q, G, h), options), first = calls[0], trace[1].iterate
    # The problem is posed afresh, with a plain matrix and cvxopt's own linear algebra.
    unit = first.alpha[0] / options["initvals"]["x"][0]
    dual, K = trace.dual, kernel_matrix(X, X)
    Q = K[np.ix_(dual.point, dual.point)] * np.outer(dual.sign, dual.sign) + np.diag(dual.ridge)
    pull = np.abs(dual.linear).max()
    scale = np.abs(q).max() / pull if pull else 1 / (unit * Q.diagonal().max())
    P, own = cvxopt.matrix(Q * unit * scale), {k: options[k] for k in ("A", "b", "initvals")}
    for k in range(1, min(7, len(trace) - 2)):
        result = coneqp(P, q, G, h, **own, options=options["options"] | {"maxiters": k})
        np.testing.assert_allclose(
            trace[k + 1].iterate.alpha, unit * np.ravel(result["x"]), 1e-6, 1e-9
        )
        assert (trace[k + 1].iterate.alpha > 0).all()


@pytest.mark.parametrize(("name", "labels"), [("nu-svc", 4), ("nu-svc", 7), ("one-class", None)])
def test_qp_keeps_to_the_feasible_set_where_nu_leaves_it_no_interior(name, labels):
    X = problem_for(name, 14)[0]
    y, nu = (None, 1.0) if labels is None else (np.arange(14) < labels, labels / 7)
    trace = sw.trace(model_for(name, nu=nu, solver="qp"), X, y)
    for frame in trace:
        assert_feasible(trace.dual, frame.iterate.alpha)
    np.testing.assert_allclose(
        frame.decision, outputs(model_for(name, nu=nu).fit(X, y), X), atol=1e-7
    )


@pytest.mark.parametrize(("name", "intercept"), FORMS)
def test_the_projection_and_the_best_corner_are_those_of_a_general_solver(name, intercept):
    X, y, weight = problem_for(name, 9)
    start = sw.trace(model_for(name, intercept), X, y, sample_weight=weight)[0].iterate
    dual, count = start.dual, len(start.alpha)
    point = 2 * np.random.default_rng(0).normal(size=count)
    rows = [dual.sign] * dual.balanced + [np.ones(count)] * (dual.total is not None)
    right = [0.0] * dual.balanced + [dual.total] * (dual.total is not None)
    limits = [
        np.vstack([-np.eye(count), np.eye(count)]),
        np.r_[np.zeros(count), dual.upper.clip(max=99)],
    ]
    limits += [np.array(rows), np.array(right)] * bool(rows)
    options = {"show_progress": False, "abstol": 1e-12, "reltol": 1e-12}

    def minimum(P):
        return np.ravel(
            cvxopt.solvers.qp(*map(cvxopt.matrix, [P, -point, *limits]), options=options)["x"]
        )

    np.testing.assert_allclose(start.project(point), minimum(np.eye(count)), atol=1e-5)
    if not dual.squared:
        np.testing.assert_allclose(best_corner(dual, -point), minimum(0 * np.eye(count)), atol=1e-5)


def test_sgd_is_pegasos_on_an_explicit_w():
    X, y, _ = problem_for("c-svc", 20)
    trace = sw.trace(model_for("c-svc", False, kernel="linear", solver="sgd", random_state=0), X, y)
    random, w, t, lam = np.random.default_rng(trace.problem.settings.seed), np.zeros(2), 0, 1 / 40
    for frame in trace[1:6]:
        for i in random.permutation(20):
            t += 1
            w = (1 - 1 / t) * w + (y[i] * (w @ X[i]) < 1) * y[i] * X[i] / (lam * t)
        np.testing.assert_allclose(frame.decision, X @ w, atol=1e-12)


def test_a_slow_solver_says_whether_the_gap_or_the_cap_stopped_it():
    X, y, _ = problem_for("c-svc", 30)
    solution = sw.trace(model_for("c-svc", solver="frank-wolfe", tol=0.05), X, y).solution
    assert (solution.ending, solution.shortfall) == (Ending.GAP_CLOSED, None)
    with pytest.warns(ConvergenceWarning, match="cap of 2,000 steps, with a relative duality gap"):
        model_for("c-svc", solver="frank-wolfe", tol=1e-9).fit(X, y)


def test_a_slow_solve_that_is_worse_than_a_constant_can_be_watched_but_is_no_model():
    X, y, _ = problem_for("c-svc", 12)
    X, y = np.vstack([X, X]), np.append(y, -y)
    model = model_for("c-svc", False, solver="sgd", C=1e6)
    assert not sw.trace(model, X, y).converged
    with pytest.raises(sw.Unsolvable, match=r"no better than a constant.*solver='auto'"):
        model.fit(X, y)


@pytest.mark.parametrize("solver", ["gradient", "frank-wolfe"])
def test_a_slow_solver_names_overlap_as_the_cause(solver):
    X = np.random.default_rng(0).normal(size=(20, 2))
    with pytest.raises(sw.Unsolvable, match="not separable"):
        sw.SVC(C=np.inf, kernel="linear", solver=solver, max_iter=50).fit(X, np.arange(20) % 2)


def test_work_is_counted_by_the_stated_formulas():
    X, y, _ = problem_for("c-svc", 20)
    for settings, first in [
        ({"solver": "smo", "selection": "max_violating"}, [2 * 20]),
        ({"solver": "smo"}, [5 * 20]),
        ({"solver": "gradient"}, [20 * 20]),
        ({"solver": "frank-wolfe"}, [2 * min((y > 0).sum(), (y < 0).sum()) * 20]),
        ({"solver": "qp"}, [0, 20**3 / 6 + 3 * 20**2]),
    ]:
        trace = sw.trace(model_for("c-svc", **settings), X, y)
        assert np.diff(trace.work)[: len(first)] == pytest.approx(first)
        assert (trace.work[0], len(trace.work)) == (0, len(trace))


def projected_gradient(it):
    rate = 1 / np.linalg.eigvalsh(it.Q)[-1]
    while True:
        it = it.moved_to(it.project(it.alpha - rate * it.gradient))
        yield it.alpha


@pytest.mark.parametrize(("name", "intercept"), FORMS)
def test_a_students_generator_is_followed_to_the_optimum(name, intercept):
    X, y, _ = problem_for(name, 10)
    trace = sw.trace(model_for(name, intercept, solver=projected_gradient), X, y)
    np.testing.assert_allclose(trace[1].iterate.alpha, next(projected_gradient(trace[0].iterate)))
    _, optimum = primal_solution(name, intercept, kernel_matrix(X, X), y, np.ones(10))
    assert trace[-1].primal_objective == pytest.approx(optimum, rel=1e-3)


def test_a_generator_may_change_one_array_in_place_and_may_run_out():
    def one_by_one(it):
        alpha = it.alpha
        for k in range(3):
            alpha[k] = 0.5
            yield alpha

    X, y, _ = problem_for("c-svc", 10)
    trace = sw.trace(model_for("c-svc", False, solver=one_by_one), X, y)
    assert [frame.moved for frame in trace] == [(), (0,), (1,), (2,)]
    assert "ran out of moves after 3 steps" in trace.warnings[0]


@pytest.mark.parametrize(
    ("name", "answer", "message"),
    [
        ("c-svc", lambda it: it.alpha - 1, r"Step 1 .* leaves the box: α\[0\] is -1"),
        ("c-svc", lambda it: 1.0 * (it.sign > 0), "breaks the intercept's equality"),
        ("one-class", lambda it: it.alpha / 2, "Σ α is 1.85, not 3.7"),
        ("c-svc", lambda it: it.alpha * np.nan, "NaN"),
        ("c-svc", lambda it: it.alpha[1:], r"shape \(9,\).*10 numbers"),
        ("c-svc", lambda it: None, "yields None"),
    ],
)
def test_an_infeasible_step_is_named(name, answer, message):
    X, y, _ = problem_for(name, 10)
    with pytest.raises(sw.Unsolvable, match=message):
        model_for(name, solver=lambda it: iter([answer(it)])).fit(X, y)
    with pytest.raises(sw.Unsolvable, match="must be a generator"):
        model_for(name, solver=answer).fit(X, y)
