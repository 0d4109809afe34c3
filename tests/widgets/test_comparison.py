import re

import numpy as np
import pytest
from sklearn import svm
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import svm_widgets as sw
from svm_widgets.widgets.panels.data import layers
from tests.widgets.inside import control, dashboard
from tests.widgets.picture import spots


def test_each_model_gets_its_own_fit_of_the_shared_edited_points():
    both = sw.compare("moons", models=["c-svc", sw.NuSVC(nu=0.3)], gamma=2.0)
    both.move_point(0, [0.1, 0.2])
    X, y = both.X, both.y
    assert X[0].tolist() == [0.1, 0.2]
    peers = [svm.SVC(gamma=2, tol=1e-8), svm.NuSVC(nu=0.3, gamma=2, tol=1e-8)]
    for model, (frame, peer) in enumerate(zip(both.frames, peers, strict=True)):
        assert frame.decision == pytest.approx(peer.fit(X, y).decision_function(X), abs=2e-3)
        points = both.panel("data", model).layer(layers.Points)
        assert np.allclose(
            np.unique(spots(*points.plain, *points.solid), axis=0), np.unique(X, axis=0)
        )


def test_a_race_has_one_transport_and_one_gap_chart():
    rules = ["second_order", "random"]
    race = sw.compare(models=[sw.SVC(selection=rule, solver="smo") for rule in rules])
    quick, slow = (len(trace) - 1 for trace in race.traces)
    assert quick < slow
    chart = race.panel("convergence").gap
    assert [curve.x[-1] for curve in chart.curves[:2]] == list(chart.steps.place([quick, slow]))
    race.seek(quick + 1)
    assert [frame.step for frame in race.frames] == [quick, quick + 1]
    assert dashboard(race).columns[1].heading.value == "B: C-SVC, random"


def test_a_step_by_hand_starts_from_the_end_of_a_solve_that_is_over():
    both = sw.compare("moons", models=[sw.SVC(max_iter=3), sw.SVC()])
    assert any(both.move_by_hand([i, j]) for i in range(9) for j in range(59, 40, -1))
    assert [frame.step for frame in both.frames] == [4, 4]


def test_a_shared_control_sets_every_model_and_a_differing_one_is_left_out():
    both = sw.compare("sinc", models=[sw.SVR(), sw.SVR(fit_intercept=False)])
    control(both, "C").value = 10.0
    assert [(model.C, model.fit_intercept) for model in both.models] == [(10, True), (10, False)]
    assert "fit_intercept" not in dashboard(both).bar.inputs


def test_one_unsolvable_model_leaves_the_others_on_screen():
    both = sw.compare("overlapping", models=["hard-svc", "c-svc"], kernel="linear")
    assert "not separable" in both.errors[0]
    assert both.panel("data", 1).boundary.x.size > 0


@pytest.mark.parametrize(
    ("models", "message"),
    [(["c-svc"], "two to four"), (["c-svc"] * 5, "two to four"), (["c-svc", "nu-svr"], "one task")],
)
def test_models_that_cannot_be_compared_are_refused(models, message):
    with pytest.raises(ValueError, match=message):
        sw.compare(models=models)


def test_scale_is_another_gamma_for_a_model_that_standardises():
    X, y = sw.dataset("stretched")
    both = sw.compare(X, y, models=[make_pipeline(StandardScaler(), sw.SVC()), sw.SVC()])
    titles = [column.heading.value for column in dashboard(both).columns]
    gammas = [float(re.search(r"γ = ([^,]+)", title)[1].replace("−", "-")) for title in titles]
    assert gammas == pytest.approx([0.5, 1 / (2 * X.var())], rel=0.01)
    assert "gamma" not in dashboard(both).bar.inputs
