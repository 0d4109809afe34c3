"""The facts of lessons 24 and 26, on overfitting and probabilities."""

from functools import partial

import numpy as np
import pytest
from sklearn.base import clone

from tests.course.lessons import fresh

overfitting = partial(fresh, "13-overfitting")
probabilities = partial(fresh, "15-probabilities")


def errors(explorer, **settings):
    explorer.update(**settings)
    samples = (explorer.X, explorer.y), explorer.held_out
    return [1 - explorer.model.score(*sample) for sample in samples]


def test_24a_the_held_out_error_turns_up_on_both_sides():
    sweep = overfitting("sweep")
    assert errors(sweep) == pytest.approx([0.11, 0.09], abs=0.005)
    assert errors(sweep, gamma=10) == pytest.approx([0.01, 0.19], abs=0.005)
    assert min(errors(sweep, gamma=0.01)) > 0.13


def test_24b_a_large_c_overfits_too():
    sweep = overfitting("sweep")
    assert errors(sweep, gamma=1, C=1) == pytest.approx([0.11, 0.09], abs=0.005)
    assert errors(sweep, C=1000) == pytest.approx([0.025, 0.18], abs=0.005)


def test_24c_overfitted_models_disagree():
    assert overfitting("luck").tolist() == pytest.approx([0.09, 0.19], abs=0.005)


def test_24d_the_share_of_support_vectors_is_only_a_ceiling():
    bound = overfitting("bound").set_index("γ")
    assert (bound["leave-one-out"] <= bound["support vectors"]).all()
    assert bound.loc[0.3].tolist()[1:] == pytest.approx([0.09, 0.19, 0.38], abs=0.0051)
    assert bound["support vectors"][10] == pytest.approx(0.91, abs=0.005)


def lines(explorer):
    rivals = {name: clone(model).fit(explorer.X, explorer.y) for name, model in explorer.reference}
    return rivals | {"svm": explorer.model}


def test_26a_the_perceptron_passes_closest():
    rivals = probabilities("rivals")
    nearest = {
        name: (rivals.y * model.decision_function(rivals.X)).min() / np.linalg.norm(model.coef_)
        for name, model in lines(rivals).items()
    }
    assert 0 < nearest["perceptron"] < nearest["logistic"] < nearest["svm"]


def test_26b_only_the_logistic_fit_feels_the_faint_points():
    rivals = probabilities("rivals")
    before = lines(rivals)
    for row in np.flatnonzero(rivals.frame.alpha == 0)[:8][::-1]:
        rivals.remove_point(row)
    after = lines(rivals)
    assert after["svm"].coef_ == pytest.approx(before["svm"].coef_)
    assert abs(after["logistic"].intercept_ - before["logistic"].intercept_) > 0.1


def test_26c_the_sigmoid_makes_up_for_the_size_of_f():
    platt, table = probabilities("platt"), probabilities("calibrated")
    assert platt.model.probA_[0] == pytest.approx(-1.4, abs=0.05)
    platt.C = 0.01
    assert platt.model.probA_[0] == pytest.approx(-4, abs=0.1)
    assert np.ptp(table["Brier, Platt"].to_numpy()) < 0.005
    assert 1.75 < table["Brier, f as it is"][1] / table["Brier, Platt"][1] < 2
