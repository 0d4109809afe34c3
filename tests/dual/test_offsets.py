import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import svm_widgets as sw
from svm_widgets.dual import Iterate, read_out, repair
from tests.truth import FORMS, kernel_matrix, model_for, problem_for


def primal(dual, K, alpha, b, mu):
    beta = np.bincount(dual.point, dual.sign * alpha)
    slack = np.maximum(-dual.linear - dual.sign * ((K @ beta)[dual.point] + b) - mu, 0)
    if dual.ridge.any():
        price = (slack**2 / (2 * dual.ridge)).sum()
    elif np.isinf(dual.upper[0]):
        price = 0 if slack.max() < 1e-12 else np.inf
    else:
        price = dual.upper @ slack
    return beta @ K @ beta / 2 + (dual.total or 0) * mu + price


@pytest.mark.parametrize(("name", "intercept"), FORMS)
@given(seed=st.integers(0, 10_000))
def test_offsets_minimise_the_primal_at_any_feasible_point(name, intercept, seed):
    X, y, weight = problem_for(name, n=14, seed=3)
    trace = sw.trace(model_for(name, intercept), X, y, sample_weight=weight if seed % 2 else None)
    dual, K, random = trace.dual, kernel_matrix(X, X), np.random.default_rng(seed)
    alpha = repair(
        dual, random.exponential(size=len(dual.sign)) * random.integers(2, size=len(dual.sign))
    )
    assert not intercept or dual.sign @ alpha == pytest.approx(0, abs=1e-10)
    assert dual.total is None or alpha.sum() == pytest.approx(dual.total)

    found = read_out(Iterate.at(dual, trace.gram, alpha))
    best = primal(dual, K, alpha, found.b, found.mu)
    assert found.primal == pytest.approx(best, abs=1e-10)
    for db, dmu in random.normal(size=(12, 2)) * np.logspace(-5, 0, 12)[:, None]:
        nearby = primal(dual, K, alpha, found.b + db * intercept, found.mu + dmu * bool(dual.total))
        assert nearby >= best - 1e-10


def test_with_no_free_support_vector_b_is_the_middle_of_its_interval():
    # All four α are at C = 0.15, so w = 0.6, and the outer points allow b from -7 to -6.8.
    last = sw.trace(sw.SVC(kernel="linear", C=0.15), [[10.0], [11], [12], [13]], [0, 0, 1, 1])[-1]
    assert set(last.role) == {"bounded"}
    assert last.readout.b_interval == pytest.approx((-7.0, -6.8))
    assert last.intercept == pytest.approx(-6.9)
