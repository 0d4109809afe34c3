"""The error curve, against scikit-learn's refits."""

import asyncio
import threading

import numpy as np
import pytest
from sklearn import svm
from sklearn.model_selection import KFold, LeaveOneOut, StratifiedKFold, cross_val_score

import svm_widgets as sw
from svm_widgets.viewdata import first_look, path
from svm_widgets.viewdata.curve import FOLDS, HELD_OUT, LEFT_OUT, TRAINING
from svm_widgets.widgets.panels import background
from tests.widgets.panels.test_tuning_views import until

TIGHT = {"tol": 1e-9}


@pytest.fixture(autouse=True)
def few_values(monkeypatch):
    values = {
        "C": [0.05, 1, 30],
        "nu": [0.15, 0.33, 0.95],
        "gamma": [0.1, 1, 20],
        "epsilon": [0.1, 0.3],
    }
    monkeypatch.setattr(path, "stops", lambda param, sizes: values[param])


def curve_of(*data, param=None, **settings):
    explorer = sw.explore(*data, views=["curve"], **settings, **TIGHT)
    panel = explorer.panel("curve")
    panel.param.value = param or panel.param.value
    return explorer, panel


@pytest.mark.parametrize(
    ("data", "settings", "param", "reference"),
    [
        ("overlapping", {}, "C", svm.SVC),
        ("overlapping", {}, "gamma", svm.SVC),
        # With every α at its cap, b may be anywhere in an interval, so LIBSVM's can differ.
        ("unbalanced", {"class_weight": "balanced"}, "C", sw.SVC),
        ("overlapping", {"model": "nu-svc", "nu": 0.33}, "gamma", svm.NuSVC),
        ("three-classes", {}, "C", svm.SVC),
    ],
)
def test_every_line_of_a_classifier_is_that_of_refits(data, settings, param, reference):
    X, y = sw.dataset(data, n=35)
    _, panel = curve_of(X, y, param=param, gamma=1.0, **settings)
    found, folds = panel.sweep, StratifiedKFold(5, shuffle=True, random_state=0)
    own = {name: value for name, value in settings.items() if name != "model"}
    for k, value in enumerate(found.values):
        model = reference(**{"gamma": 1.0, param: value}, **own, break_ties=True, **TIGHT).fit(X, y)
        assert found.lines[TRAINING][k] == pytest.approx(1 - model.score(X, y))
        assert found.support[k] == pytest.approx(len(model.support_) / len(y))
        for name, cv in ((FOLDS, folds), (LEFT_OUT, LeaveOneOut())):
            error = 1 - cross_val_score(model, X, y, cv=cv).mean()
            assert found.lines[name][k] == pytest.approx(error), (name, value)
    np.testing.assert_allclose(panel.left_out.y**2, found.lines[LEFT_OUT])


def test_held_out_rows_take_the_place_of_folds():
    (X, y), test = sw.dataset("moons", noise=0.4), sw.dataset("moons", noise=0.4, random_state=1)
    _, panel = curve_of(X, y, test=test, gamma=1.0)
    errors = [1 - svm.SVC(C=C, gamma=1.0, **TIGHT).fit(X, y).score(*test) for C in (0.05, 1, 30)]
    np.testing.assert_allclose(panel.sweep.lines[HELD_OUT], errors)
    assert FOLDS not in panel.sweep.lines
    assert panel.headline.startswith(f"least held-out error {min(errors):.1%}")


def test_a_regression_is_judged_in_its_own_units():
    explorer, panel = curve_of("sinc", param="epsilon")
    folds, scoring = KFold(5, shuffle=True, random_state=0), "neg_root_mean_squared_error"
    for k, epsilon in enumerate(panel.sweep.values):
        model = svm.SVR(epsilon=epsilon, gamma=0.5, **TIGHT)
        error = -cross_val_score(model, explorer.X, explorer.y, cv=folds, scoring=scoring).mean()
        assert panel.validation.y[k] == pytest.approx(error, abs=1e-4)


def test_it_shares_the_paths_solves_and_its_cursor_sets_the_parameter(monkeypatch):
    calls = []
    monkeypatch.setattr(path, "path", lambda *a: calls.append(a) or sw.path(*a))
    explorer = sw.explore("moons", views=["curve", "path"])
    explorer.panel("curve").surface.on_click(None, 1.4, 0.5)
    assert explorer.C == 30
    assert explorer.panel("path").cursor.x[0] == pytest.approx(np.log10(30))
    assert len(calls) == 1


def test_values_with_no_solution_are_left_out():
    _, panel = curve_of("unbalanced", model="nu-svc", nu=0.15)
    for line in (*panel.sweep.lines.values(), panel.sweep.support):
        assert np.isfinite(line).tolist() == [True, False, False]
    assert "shaded: no solution" in panel.chart.note


@pytest.mark.parametrize("view", ["curve", "probability"])
def test_a_first_look_at_a_sample_gives_way_to_all_the_rows(view, monkeypatch):
    monkeypatch.setattr(first_look, "LARGE", 100)
    monkeypatch.setattr(first_look, "SAMPLE", 60)
    go_on, whole = threading.Event(), background.ViewJob._run

    def halting(job, work, *more):
        def results(own):
            for result in work(own):
                yield result
                go_on.wait(60)

        whole(job, results, *more)

    async def main():
        explorer = sw.explore(*sw.dataset("moons", n=210), views=[view])
        explorer.pinned, panel = 200, explorer.panel(view)
        await until(lambda: panel.headline.startswith("First look"))
        go_on.set()
        await until(lambda: panel.headline.startswith(("least ", "P = ")))
        assert (
            len(panel.job.result.rows if view == "probability" else panel.sweep.is_support.T) == 210
        )

    monkeypatch.setattr(background.ViewJob, "_run", halting)
    asyncio.run(main())
