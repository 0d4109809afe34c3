import numpy as np
import pytest
from sklearn import svm

import svm_widgets as sw
from svm_widgets.estimators.multiclass import class_problems, pair_position
from svm_widgets.estimators.problems import Problem
from svm_widgets.solvers import watching


@pytest.mark.parametrize("name", ["SVC", "NuSVC"])
@pytest.mark.parametrize("count", [2, 3])
def test_a_point_on_a_boundary_goes_to_the_later_class_as_in_scikit_learn(name, count):
    X, y, between = [[-1], [1], [3]][:count], list("abc")[:count], [[0], [2]]
    ours, theirs = (getattr(each, name)(kernel="linear").fit(X, y) for each in (sw, svm))
    assert ours.predict(between).tolist() == theirs.predict(between).tolist() == ["b", y[-1]]


def test_pair_position_finds_each_pair_in_either_order():
    a, b = np.transpose(class_problems(range(7), "ovo"))
    assert pair_position(a, b, 7).tolist() == pair_position(b, a, 7).tolist() == list(range(21))


def uneven_classes(sizes, seed=0):
    random = np.random.default_rng(seed)
    y = random.permutation(np.arange(len(sizes)).repeat(sizes))
    return 1.5 * random.normal(size=(len(sizes), 4))[y] + random.normal(size=(len(y), 4)), y


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    "model",
    [
        sw.SVC(C=10),
        sw.SVC(kernel="linear", C=100),
        sw.SVC(kernel="poly", loss="squared_hinge", fit_intercept=False),
        sw.NuSVC(nu=0.2),
        sw.LSSVC(class_weight="balanced"),
    ],
    ids=repr,
)
def test_a_batch_of_small_pairs_takes_the_steps_of_their_traces(model, weighted, monkeypatch):
    X, y = uneven_classes([3, 5, 5, 8, 12, 5])
    weight = np.r_[0, np.linspace(1, 2, len(y) - 1)] if weighted else None
    traced = sw.trace(model, X, y, sample_weight=weight).model
    monkeypatch.delattr(Problem, "solve")
    model.fit(X, y, weight)
    # ν's cold start has a g, which is summed in another order. Its last digit can change a step.
    np.testing.assert_allclose(model.n_iter_, traced.n_iter_, atol=4 * isinstance(model, sw.NuSVC))
    for name in ("dual_coef_", "intercept_", "support_", "duality_gap_", "rho_"):
        np.testing.assert_allclose(getattr(model, name, 0), getattr(traced, name, 0), atol=1e-10)
    np.testing.assert_allclose(
        np.concatenate(model.alpha_), np.concatenate(traced.alpha_), atol=1e-10
    )
    np.testing.assert_array_equal(model._last_fit.first_caps, traced._last_fit.first_caps)


@pytest.mark.parametrize("name", ["SVC", "NuSVC"])
def test_small_and_large_classes_together_are_scikit_learns_on_any_number_of_threads(name):
    X, y = uneven_classes([40] * 12 + [420, 310])
    settings = {
        "decision_function_shape": "ovo",
        "tol": 1e-6,
        **({"nu": 0.15, "gamma": 3} if name == "NuSVC" else {}),
    }
    one, three = (getattr(sw, name)(n_jobs=n, **settings).fit(X, y) for n in (1, 3))
    np.testing.assert_array_equal(one.decision_function(X), three.decision_function(X))
    theirs = getattr(svm, name)(**settings).fit(X, y)
    np.testing.assert_allclose(
        one.decision_function(X), theirs.decision_function(X), atol=5e-3, rtol=5e-3
    )


@pytest.mark.parametrize("n_jobs", [1, 3])
@pytest.mark.parametrize("size", [6, 320])
def test_the_first_pair_without_a_fit_is_named(size, n_jobs):
    X, y = uneven_classes([size] * 5)
    X += 30 * np.minimum(y, 2)[:, None] - X * (y >= 2)[:, None]
    with pytest.raises(sw.Unsolvable, match="Class 2 against 3"):
        sw.NuSVC(kernel="linear", n_jobs=n_jobs).fit(X, y)


@pytest.mark.parametrize("multiclass", ["ovo", "ovr"])
def test_the_limit_on_nu_suits_every_problem(multiclass):
    X, y = uneven_classes([20, 30, 50, 10])
    limit = {"ovo": 0.3333, "ovr": 0.1818}[multiclass]
    with pytest.raises(sw.Unsolvable, match=f"nu <= {limit}"):
        sw.NuSVC(nu=1, multiclass=multiclass).fit(X, y)
    assert sw.NuSVC(nu=limit, multiclass=multiclass).fit(X, y).score(X, y) > 0.8


def test_stopping_a_fit_stops_all_of_its_threads():
    X, y = uneven_classes([320] * 8)
    calls = []

    def interrupt(progress):
        calls.append(progress)
        if len(calls) == 3:
            raise KeyboardInterrupt

    model = sw.SVC(n_jobs=2)
    with pytest.raises(KeyboardInterrupt), watching(interrupt):
        model.fit(X, y)
    assert len(calls) < 10
    assert not hasattr(model, "classes_")
