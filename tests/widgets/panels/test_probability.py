"""The sigmoid and the reliability curve, against scikit-learn."""

import numpy as np
import pytest
from scipy.stats import binomtest, norm
from sklearn.calibration import calibration_curve
from sklearn.metrics import brier_score_loss

import svm_widgets as sw


def test_the_curves_are_those_of_predict_proba_without_asking_for_it():
    X, y = sw.dataset("overlapping", n=150)
    test = sw.dataset("overlapping", n=400, random_state=1)
    panel = sw.explore(X, y, test=test, gamma=0.5, views=["probability"]).panel("probability")
    model = sw.SVC(gamma=0.5, probability=True).fit(X, y)
    chances = model.predict_proba(test[0])[:, 1]
    on_curve = np.interp(model.decision_function(test[0]), panel.sigmoid.x, panel.sigmoid.y)
    np.testing.assert_allclose(on_curve, chances, atol=0.01)
    observed, predicted = calibration_curve(test[1], chances, n_bins=10)
    np.testing.assert_allclose([panel.bins.x, panel.bins.y], [predicted, observed], atol=1e-6)
    found = panel.platt.reliability
    assert found.brier == pytest.approx(brier_score_loss(test[1], chances))
    for n, share, *ends in zip(found.counts, observed, *found.intervals, strict=True):
        wilson = binomtest(round(n * share), n).proportion_ci(2 * norm.cdf(1) - 1, "wilson")
        assert ends == pytest.approx(list(wilson))


@pytest.mark.parametrize(("multiclass", "classes"), [("ovo", (0, 2)), ("ovr", (1,))])
def test_many_classes_show_the_positive_class_of_the_problem_on_screen(multiclass, classes):
    X, names = sw.dataset("iris")
    X, y = np.asarray(X), np.unique(names, return_inverse=True)[1]
    explorer = sw.explore(X, y, multiclass=multiclass, classes=classes, views=["probability"])
    panel, code = explorer.panel("probability"), classes[-1]
    model = sw.SVC(multiclass=multiclass, probability=True).fit(X, y)
    assert pytest.approx(model.probA_[code]) == panel.platt.A
    np.testing.assert_array_equal(panel.platt.is_class, y == code)
    explorer.pinned = row = int(np.flatnonzero(y == code)[3])
    assert panel.ring.x[0] == pytest.approx(model.calibration_.scores[row, code])


@pytest.mark.parametrize("variant", [v for v in sw.VARIANTS if v.endswith("svc")])
def test_it_works_for_every_classifier_on_five_points(variant):
    panel = sw.explore("five-points", model=variant, views=["probability"]).panel("probability")
    assert panel.headline.startswith("P = 1 / (1 + exp(")
    assert sum(len(mark.x) for mark in panel.points) == 5
