"""Each cure and hint is followed, and judged by scikit-learn's metrics."""

import numpy as np
import pytest
from sklearn import metrics
from sklearn.datasets import make_friedman1

import svm_widgets as sw
from svm_widgets.datasets import load
from svm_widgets.session.experiment import Experiment
from svm_widgets.session.settings import Settings
from svm_widgets.session.trials import MOST_FITS
from svm_widgets.traces.notation import NOTATIONS
from svm_widgets.viewdata.notes import has_untried_advice, notes, try_advice

NAMED = {
    "classification": ["overlapping", "unbalanced", "stretched", "wine", "breast-cancer"],
    "regression": ["sinc", "diabetes"],
    "novelty": ["cloud"],
}
ENDS = [
    {},
    {"C": 0.01, "nu": 0.01, "epsilon": 0.0},
    {"C": 1000.0, "nu": 1.0, "epsilon": 100.0, "gamma": 100.0},
    {"kernel": "poly", "gamma": 100.0, "degree": 8},
    {"kernel": "linear", "nu": 0.01, "max_iter": 5},
    {"kernel": "sigmoid", "gamma": 10.0, "coef0": -2.0},
]


def run(data, y=None, **settings):
    settings = Settings().changed(**settings)
    return Experiment.run(load(data, y, sw.VARIANTS[settings.variant].task), settings)


def advised(experiment, **options):
    try_advice(experiment)
    return notes(experiment, **options)


def followed(experiment, advice):
    return Experiment.run(experiment.dataset, experiment.settings.changed(**advice.settings))


def score(experiment):
    variant, y = experiment.trace.variant, experiment.data.held_out.y
    predicted = experiment.trace.model.predict(experiment.data.X_held_out)
    if variant.name == "quantile-svr":
        return -metrics.mean_pinball_loss(y, predicted, alpha=experiment.settings.quantile)
    if variant.task == "regression":
        return metrics.r2_score(y, predicted)
    return np.mean(predicted > 0) if y is None else metrics.accuracy_score(y, predicted)


def assert_advice_works(experiment):
    proposals = [advice for advice in advised(experiment) if advice.settings]
    assert proposals or experiment.trace is not None, experiment.error
    for advice in proposals:
        after = followed(experiment, advice)
        assert after.trace is not None, advice
        assert not after.trace.model.fit_status_, advice
        assert all(map(after.settings.applies, advice.settings)), advice
        if experiment.trace is not None and not experiment.trace.model.fit_status_:
            assert score(after) > score(experiment), advice


@pytest.mark.parametrize("variant", sw.VARIANTS)
def test_advice_works_with_the_sliders_at_their_ends(variant):
    for name in NAMED[sw.VARIANTS[variant].task]:
        for ends in ENDS:
            settings = {"max_iter": 20_000} | ends
            assert_advice_works(run(name, variant=variant, split=0.3, **settings))


@pytest.mark.parametrize(
    ("name", "variant"),
    [
        *((name, "c-svc") for name in ("svmguide1", "svmguide3", "spambase", "satimage")),
        *((name, "epsilon-svr") for name in ("abalone", "cpusmall", "california", "mcycle")),
        ("phoneme", "nu-svc"),
    ],
)
def test_advice_works_on_public_data(public_data, name, variant):
    data = public_data(name)
    every = max(1, len(data["y"]) // 800)
    for ends in ENDS[:3]:
        X, y = data["X"][::every], data["y"][::every]
        assert_advice_works(run(X, y, variant=variant, split=0.3, **ends))


def test_a_wide_target_is_told_to_raise_c_in_either_notation():
    X, y = make_friedman1(500, noise=1, random_state=0)
    weak = run(X, 9 * y / y.std(), variant="epsilon-svr", standardise=True, split=0.25)
    (advice,) = advised(weak)
    assert advice.settings == {"C": 100}
    assert score(followed(weak, advice)) > score(weak) + 0.1
    assert notes(weak, NOTATIONS["lambda"])[0].text.endswith("Try λ = 0.01.")
    assert notes(weak, searched=("C", "gamma")) == []


@pytest.mark.parametrize(
    ("name", "settings", "words"),
    [
        ("unbalanced", {"C": 0.01}, "predicts one class"),
        ("sinc", {"variant": "epsilon-svr", "epsilon": 29}, "predicts a flat line"),
    ],
)
def test_a_constant_model_says_so_first_and_at_once(name, settings, words):
    constant = run(name, **settings)
    assert words in notes(constant)[0].text
    assert not notes(constant)[0].settings
    assert words not in str(notes(followed(constant, advised(constant)[0])))


def test_a_good_fit_gets_no_advice_and_costs_no_trial():
    good = run("moons")
    assert not has_untried_advice(good)
    assert notes(good) == []


def test_trials_keep_to_their_budget_when_nothing_helps(monkeypatch):
    hopeless = run(np.ones((6, 2)), [0, 1] * 3, variant="c-svc", kernel="poly", gamma=9.0)
    asked, fit = [], Experiment.run
    monkeypatch.setattr(Experiment, "run", lambda *given: asked.append(given[1]) or fit(*given))
    assert not any(advice.settings for advice in advised(hopeless))
    assert 0 < len(asked) <= MOST_FITS
    assert all(0 < settings.others["max_iter"] < 100_000 for settings in asked)
