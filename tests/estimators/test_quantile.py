import pickle

import numpy as np
import pytest
from sklearn.linear_model import QuantileRegressor
from sklearn.metrics import d2_pinball_score, make_scorer, mean_pinball_loss
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score

import svm_widgets as sw
from tests.truth import problem_for, violation_of
from tests.widgets.inside import control, dashboard


@pytest.mark.parametrize("n", [50, 4000])
@pytest.mark.parametrize("quantile", [0.02, 0.5, 0.9])
def test_the_quantile_lies_between_the_shares_below_and_not_above_the_fit(quantile, n):
    X, y, weight = problem_for("quantile-svr", n)
    model = sw.QuantileSVR(quantile=quantile, C=3, gamma=0.8).fit(X, y, weight)
    residuals = y - model.predict(X)
    below, not_above = (np.average(residuals < edge, weights=weight) for edge in (-2e-3, 2e-3))
    assert below <= quantile <= not_above
    assert n < 100 or not_above - below < 0.03
    assert violation_of(model, X, y, weight) <= 1e-3


@pytest.mark.parametrize("quantile", [0.1, 0.5, 0.85])
def test_a_linear_fit_with_a_large_C_is_classical_quantile_regression(quantile):
    X, y, weight = problem_for("quantile-svr", 61, d=3)
    theirs = QuantileRegressor(quantile=quantile, alpha=0).fit(X, y, weight)
    ours = sw.QuantileSVR(quantile=quantile, C=1e4, kernel="linear").fit(X, y, weight)
    np.testing.assert_allclose(ours.predict(X), theirs.predict(X), atol=1e-6)


def test_the_median_is_svr_with_no_tube_and_half_the_C():
    X, y, _ = problem_for("quantile-svr", 41)
    median, svr = sw.QuantileSVR(C=4).fit(X, y), sw.SVR(C=2, epsilon=0).fit(X, y)
    np.testing.assert_allclose(median.predict(X), svr.predict(X), atol=1e-8)


def test_the_score_is_d2_of_the_pinball_loss_and_survives_a_pickle():
    X, y, weight = problem_for("quantile-svr", 80)
    model = pickle.loads(pickle.dumps(sw.QuantileSVR(quantile=0.9).fit(X[:40], y[:40])))
    constant = min(
        mean_pinball_loss(y, np.full(80, each), sample_weight=weight, alpha=0.9) for each in y
    )
    loss = mean_pinball_loss(y, model.predict(X), sample_weight=weight, alpha=0.9)
    assert model.score(X, y, weight) == pytest.approx(1 - loss / constant)


def test_a_search_chooses_by_the_pinball_loss_and_leaves_the_quantile_alone():
    X, y = sw.dataset("growing-noise", n=105)
    model, folds = sw.QuantileSVR(quantile=0.9), KFold(3, shuffle=True, random_state=0)
    found = sw.search(model, X, y, cv=folds)
    assert set(found.grid) == {"C", "gamma"}
    assert set(sw.search(sw.QuantileSVR(kernel="linear"), X, y).grid) == {"C"}
    scoring = make_scorer(d2_pinball_score, alpha=0.9)
    theirs = GridSearchCV(model, found.grid, scoring=scoring, cv=folds).fit(X, y)
    assert found.best_params_ == theirs.best_params_
    assert found.best_params_ != sw.search(model, X, y, cv=folds, scoring="r2").best_params_


def test_each_quantile_of_a_grid_is_scored_by_its_own_loss():
    X, y, _ = problem_for("quantile-svr", 62)
    found = sw.search(sw.QuantileSVR(), X, y, {"quantile": [0.2, 0.9]}, cv=2)
    expected = [cross_val_score(sw.QuantileSVR(quantile=q), X, y, cv=2).mean() for q in (0.2, 0.9)]
    np.testing.assert_allclose(found.cv_results_["mean_test_score"], expected, atol=1e-6)


def test_the_default_path_along_the_quantile_raises_the_fit():
    path = sw.path("quantile-svr", *sw.dataset("growing-noise"), "quantile")
    assert (path.values[0], path.values[-1]) == (0.01, 0.99)
    assert (np.diff(path.decision[::7].mean(axis=1)) > 0).all()


@pytest.mark.parametrize("quantile", [0, 1, 90, "0.9"])
def test_a_quantile_that_is_no_share_is_refused(quantile):
    with pytest.raises(ValueError, match=r"such as 0\.9 for the 90th percentile"):
        sw.QuantileSVR(quantile=quantile).fit([[0], [1]], [0, 1])


def test_an_explorer_has_the_slider_the_trait_the_loss_and_the_code():
    X, y = sw.dataset("growing-noise")
    explorer = sw.explore(X, y, model="quantile-svr", views=["data", "score"])
    control(explorer, "quantile").value = 0.8
    assert explorer.model.quantile == explorer.quantile == 0.8
    loss = mean_pinball_loss(y, explorer.model.predict(X), alpha=0.8)
    assert explorer.panel("score").headline.startswith(f"pinball loss: {loss:.3g} training")
    assert "quantile=0.8" in explorer.to_code()
    explorer.close()


def test_a_comparison_names_the_quantile_even_if_only_one_model_has_one():
    comparison = sw.compare("line", models=["epsilon-svr", sw.QuantileSVR(quantile=0.9)])
    title = f"B: Quantile SVR, γ = {1 / comparison.X.var():.3g}, τ = 0.9"
    assert title in dashboard(comparison).columns[1].heading.value
    comparison.close()
