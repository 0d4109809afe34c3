"""The SMO that students read is the SMO that is compiled."""

import numpy as np
import pytest

import svm_widgets as sw
from svm_widgets.solvers import textbook
from tests.truth import FORMS, kernel_matrix, model_for, primal_solution, problem_for


@pytest.mark.parametrize("rule", ["second_order", "max_violating"])
@pytest.mark.parametrize(("name", "intercept"), FORMS)
def test_it_takes_each_step_of_the_compiled_loop(name, intercept, rule):
    X, y, weight = problem_for(name, 16)
    X[1] = X[0]  # A pair with no curvature.
    model = model_for(name, intercept, solver="smo", selection=rule)
    for frame in sw.trace(model, X, y, sample_weight=weight)[1:60]:
        before, after = frame.before, frame.iterate.alpha
        pair = (None, *frame.moved)[-2:]
        alpha = textbook.smo_step(before, *pair)
        np.testing.assert_allclose(alpha, after, rtol=1e-9, atol=1e-12)
        np.testing.assert_array_equal(alpha == 0, after == 0)
        np.testing.assert_array_equal(alpha == frame.upper, after == frame.upper)
        if rule == "max_violating":  # Pairs can tie, so compare how steep they are.
            chosen = textbook.segment(before, *textbook.select_pair(before))
            assert abs(chosen.slope) == pytest.approx(abs(textbook.segment(before, *pair).slope))


@pytest.mark.parametrize(("name", "intercept"), FORMS)
def test_its_loop_ends_at_the_independent_optimum(name, intercept):
    X, y, weight = problem_for(name, 12)
    model = model_for(name, intercept, solver=textbook.smo, tol=1e-5)
    last = sw.trace(model, X, y, sample_weight=weight)[-1]
    _, optimum = primal_solution(name, intercept, kernel_matrix(X, X), y, weight)
    assert last.primal_objective == pytest.approx(optimum, rel=1e-5)


def test_a_step_worked_by_hand():
    # x = 0 and 2: η = 4 and E = (1, −1), so α₂ would rise by ½, but H = C = 0.3 stops it.
    start = sw.trace(sw.SVC(kernel="linear", C=0.3), [[0.0], [2.0]], [-1, 1])[0].iterate
    assert textbook.segment(start, 0, 1) == pytest.approx((-2, 4, 0.5, 0, 0.3))
    assert textbook.smo_step(start, 0, 1).tolist() == [0.3, 0.3]
