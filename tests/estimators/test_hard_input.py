"""Kinds of input on which other SVMs hang or go silently wrong, for every variant."""

import json
import os
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from sklearn.exceptions import ConvergenceWarning

import svm_widgets as sw
from tests.optimality import assert_right_or_truly_refused
from tests.truth import FORMS, kernel_matrix, model_for, outputs, problem_for

SMALL_AND_LARGE = pytest.mark.parametrize(
    ("n", "solver"), [(30, "auto"), (30, "smo"), (30, "qp"), (700, "auto")]
)
EVERY_FORM = pytest.mark.parametrize(("name", "intercept"), FORMS)


@SMALL_AND_LARGE
@EVERY_FORM
def test_unix_timestamps_give_the_same_fit_as_small_numbers(name, intercept, n, solver):
    X, y, _ = problem_for(name, n)
    X = np.round(X * 1024) / 1024  # So that adding the offset loses nothing.
    near, far = (
        model_for(name, intercept, solver=solver, tol=1e-6).fit(X + shift, y)
        for shift in (0, 1.79e9)
    )
    np.testing.assert_allclose(outputs(far, X + 1.79e9), outputs(near, X), atol=1e-4)


@SMALL_AND_LARGE
@pytest.mark.parametrize(
    "name", ["c-svc", "squared-svc", "ls-svc", "epsilon-svr", "nu-svr", "ls-svr", "svdd"]
)
def test_a_linear_fit_on_timestamps_is_the_shifted_fit(name, n, solver):
    X, y, _ = problem_for(name, n)
    X = np.round(X * 1024) / 1024
    near, far = (
        model_for(name, kernel="linear", solver=solver, tol=1e-7).fit(X + shift, y)
        for shift in (0, 1.79e9)
    )
    np.testing.assert_allclose(outputs(far, X + 1.79e9), outputs(near, X), atol=1e-4)
    if name != "svdd":
        np.testing.assert_allclose(
            (X + 1.79e9) @ far.coef_[0] + far.intercept_, outputs(near, X), atol=1e-3
        )


@SMALL_AND_LARGE
@pytest.mark.parametrize(("name", "intercept"), [form for form in FORMS if form[0].endswith("svr")])
def test_tiny_targets_are_fitted_as_well_as_ordinary_ones(name, intercept, n, solver):
    X, y, _ = problem_for(name, n)
    C = 2.0 * (1e-7 if sw.VARIANTS[name].loss.power == 1 else 1)
    tiny = model_for(name, intercept, solver=solver, C=C, epsilon=0.15e-7).fit(X, y * 1e-7)
    np.testing.assert_allclose(
        tiny.predict(X) * 1e7, model_for(name, intercept).fit(X, y).predict(X), atol=0.01
    )


@SMALL_AND_LARGE
@pytest.mark.parametrize("name", ["one-class", "svdd"])
@pytest.mark.parametrize("nu", [1e-7, 0.2, 1.0])
def test_at_most_a_share_nu_is_left_outside(name, nu, n, solver):
    X, _, _ = problem_for(name, n)
    model = model_for(name, nu=nu, solver=solver).fit(X)
    assert np.mean(model.predict(X) == -1) <= nu <= len(model.support_) / n
    assert np.isfinite(model.offset_).all()


@SMALL_AND_LARGE
@EVERY_FORM
@pytest.mark.parametrize(
    "kind", ["unscaled linear", "unscaled poly", "huge C", "identical", "repeated", "zeros"]
)
def test_degenerate_problems_are_solved_or_truly_refused(name, intercept, kind, n, solver):
    X, y, _ = problem_for(name, n)
    X, settings = {
        "unscaled linear": (X * [12, 25_000] + [45, 60_000], {"kernel": "linear", "C": 100}),
        "unscaled poly": (X * 300 + 1000, {"kernel": "poly"}),
        "huge C": (X, {"C": 1e12}),
        "identical": (np.full_like(X, 0.1), {"gamma": "scale"}),
        "repeated": (np.round(X), {}),
        "zeros": (0 * X, {"kernel": "linear"}),
    }[kind]
    model = model_for(name, intercept, solver=solver, **settings)
    refusal = assert_right_or_truly_refused(model, X, y)
    if kind in ("identical", "repeated", "zeros") or (kind != "huge C" and solver != "smo"):
        assert refusal is None or name in ("hard-svc", "nu-svc", "one-class")


@EVERY_FORM
def test_the_form_of_the_array_changes_nothing_and_it_is_never_written(name, intercept):
    X, y, _ = problem_for(name)
    X = np.round(X * 64)
    truth = outputs(model_for(name, intercept, gamma=2e-4).fit(X, y), X)
    frozen = X.copy()
    frozen.flags.writeable = False
    forms = [
        frozen,
        X.astype(np.int64),
        np.asfortranarray(X, np.float32),
        X.repeat(2, axis=1)[:, ::2],
        X.tolist(),
    ]
    forms += [pd.DataFrame(X).astype(str), sp.csc_array(X), sp.coo_matrix(X)]
    for form in forms:
        np.testing.assert_allclose(
            outputs(model_for(name, intercept, gamma=2e-4).fit(form, y), form), truth, atol=1e-8
        )


@EVERY_FORM
@pytest.mark.parametrize("n", [30, 900])
@pytest.mark.parametrize("kernel", ["rbf", "precomputed"])
def test_zero_weights_drop_rows_but_keep_the_callers_numbers(name, intercept, kernel, n):
    X, y, weight = problem_for(name, n)
    weight[::4] = 0
    kept = np.flatnonzero(weight)
    whole, part, new = X, X[kept], X[:, :]
    if kernel == "precomputed":
        whole = kernel_matrix(X, X)
        part, new = whole[np.ix_(kept, kept)], whole[:, kept]
    weighted = model_for(name, intercept, kernel=kernel, gamma="scale").fit(whole, y, weight)
    dropped = model_for(name, intercept, kernel=kernel, gamma="scale").fit(
        part, None if y is None else y[kept], weight[kept]
    )
    np.testing.assert_array_equal(weighted.support_, kept[dropped.support_])
    np.testing.assert_allclose(outputs(weighted, whole), outputs(dropped, new), atol=1e-9)


@SMALL_AND_LARGE
@pytest.mark.parametrize("intercept", [True, False])
def test_settings_with_no_answer_are_refused_with_the_cure(intercept, n, solver):
    random = np.random.default_rng(0)
    X, y = random.normal(size=(n, 2)), np.arange(n) % 2
    linear = {"kernel": "linear", "solver": solver}
    with pytest.raises(sw.Unsolvable, match=r"not separable.*finite C"):
        model_for("hard-svc", intercept, **linear).fit(X, y)
    with pytest.raises(sw.Unsolvable, match=r"overlap too much for nu=0\.1.*larger nu"):
        model_for("nu-svc", intercept, nu=0.1, **linear).fit(X, y)
    with pytest.raises(sw.Unsolvable, match=r"origin lies inside.*svdd"):
        model_for("one-class", **linear).fit(X)


@SMALL_AND_LARGE
def test_nu_may_reach_its_limit_and_the_refusal_gives_one_that_works(n, solver):
    X, _, _ = problem_for("nu-svc", n)
    y = X[:, 0] > np.sort(X[:, 0])[n // 7]
    with pytest.raises(sw.Unsolvable, match=r"nu=0\.9 is too large") as refusal:
        sw.NuSVC(nu=0.9).fit(X, y)
    for nu in (float(re.findall(r"<= ([\d.]+)\.$", str(refusal.value))[0]), 2 * np.mean(~y)):
        assert sw.NuSVC(nu=nu, solver=solver).fit(X, y).score(X, y) > 0.8


@pytest.mark.parametrize("n", [30, 700])
@EVERY_FORM
def test_an_indefinite_kernel_warns_where_alpha_is_capped_and_is_refused_elsewhere(
    name, intercept, n
):
    X, y, _ = problem_for(name, n)
    model = model_for(name, intercept, kernel="sigmoid", coef0=1.0, nu=0.8)
    if name.startswith(("hard", "squared", "ls")):
        with pytest.raises(sw.Unsolvable, match="indefinite"):
            model.fit(X, y)
        return
    with pytest.warns(UserWarning, match="indefinite"):
        assert np.isfinite(outputs(model.fit(X, y), X)).all()
    with pytest.raises(sw.Unsolvable, match="indefinite"):
        model.set_params(solver="qp").fit(X, y)


def test_a_kernel_matrix_computed_in_float32_is_not_called_indefinite():
    X, y, _ = problem_for("ls-svr", 200)
    K = kernel_matrix(X, X)
    rounded = sw.LSSVR(kernel="precomputed").fit(K.astype(np.float32), y)
    np.testing.assert_allclose(
        rounded.predict(K), sw.LSSVR(gamma=0.8).fit(X, y).predict(X), atol=1e-4
    )


@EVERY_FORM
@pytest.mark.parametrize("n", [40, 700])
def test_at_the_step_cap_the_model_is_usable_and_a_warning_gives_the_cure(name, intercept, n):
    X, y, _ = problem_for(name, n)
    with pytest.warns(ConvergenceWarning, match=r"cap of 5 steps.*Standardise"):
        model = model_for(name, intercept, max_iter=5).fit(X, y)
    assert (np.sum(model.n_iter_), model.fit_status_) == (5, 1)
    assert np.isfinite(outputs(model, X)).all()


X4, Y4 = np.array([[0.0, 1], [1, 0], [2, 2], [3, 1]]), np.array([0, 0, 1, 1])


@pytest.mark.parametrize(
    ("settings", "data", "message"),
    [
        ({"kernel": "RBF "}, {}, "Did you mean 'rbf'"),
        ({"loss": "squared-hinge"}, {}, "Did you mean 'squared_hinge'"),
        ({"selection": "plat"}, {}, "Did you mean 'platt'"),
        ({"gamma": "scaled"}, {}, "Did you mean 'scale'"),
        ({"C": 0}, {}, "C=0 is not valid; use a finite number above 0"),
        ({"C": "1"}, {}, "C='1' is not valid"),
        ({"C": np.nan}, {}, "C=nan is not valid"),
        ({"degree": 2.5}, {}, "whole number"),
        ({"probability": "yes"}, {}, "True or False"),
        ({"class_weight": {0: -1}}, {}, "numbers >= 0"),
        ({"kernel": "poly", "degree": 90, "gamma": 1e9}, {}, "too large to compute with"),
        ({"kernel": "precomputed"}, {}, r"square matrix, but X has shape \(4, 2\)"),
        ({"kernel": "precomputed"}, {"X": np.tri(4)}, r"not symmetric: K\[0, 1\] is 0"),
        ({"kernel": lambda A, B: A}, {}, "one value for each pair"),
        ({}, {"X": np.where(X4 == 3, np.nan, X4)}, "NaN in row 3, column 0"),
        (
            {},
            {"X": pd.DataFrame(np.where(X4 == 3, np.inf, X4), columns=["age", "pay"])},
            "infinity in row 3, column 'age'",
        ),
        ({}, {"X": pd.DataFrame({"age": ["1", "2", "n/a", "4"]})}, "'n/a' in row 2, column 'age'"),
        ({}, {"X": [["height"], [1], [2], [3]]}, "'height' in row 0, column 0.*title or header"),
        ({}, {"X": "table.csv"}, "pandas.read_csv"),
        ({}, {"y": [0, 0, 1]}, "X has 4 rows but y has 3"),
        ({}, {"y": [0, 0, 0, 0]}, "y has 1 class,"),
        ({}, {"y": [0.5, 0.1, 2, 3]}, "use SVR"),
        ({}, {"y": np.array(["a", None, "b", "b"])}, "None in row 1"),
        ({}, {"sample_weight": [1, 1, 0, 0]}, "1 class once rows of weight 0"),
        ({}, {"sample_weight": [1, 1, -2, 1]}, "-2 in row 2"),
        (
            {"solver": "qp"},
            {"X": np.arange(4000.0)[:, None], "y": np.arange(4000) % 2},
            "at most 3,000",
        ),
    ],
)
def test_bad_input_names_the_cause_and_leaves_the_last_fit(settings, data, message):
    model = sw.SVC().fit(X4[:, :1], Y4)
    before = model.decision_function(X4[:, :1])
    with pytest.raises(ValueError, match=message):
        model.set_params(**settings).fit(**{"X": X4, "y": Y4, **data})
    np.testing.assert_array_equal(model.decision_function(X4[:, :1]), before)


@pytest.mark.parametrize("solver", ["auto", "smo", "qp"])
@pytest.mark.parametrize(
    ("model", "x", "y", "new", "truth"),
    [
        # A point with both labels costs 2C whatever f is there; the rest give f = (x - 1) / 2.
        (sw.SVC(kernel="linear"), [-2, -1, 1, 1, 3, 4], [0, 0, 0, 1, 1, 1], [-1, 5], [-1, 2]),
        # Products of these integers pass 2**63, and α is 5e-19.
        (sw.SVC(kernel="linear"), [3 * 10**9, 4 * 10**9, 6 * 10**9], [0, 0, 1], [7 * 10**9], [2]),
        # Kernel values near 8e17 differ only in late digits. f is linear in x².
        (
            sw.SVC(kernel="poly", degree=2, gamma=1),
            [30001, 30002, 30004, 30005],
            [0, 0, 1, 1],
            [30002, 30004],
            [-1, 1],
        ),
        # With all rows alike, w = 0 and the majority sets b.
        (sw.SVC(), [2, 2, 2], [0, 1, 1], [2, -5], [1, 1]),
        # The tube holds every point, for any constant from 7.08 to 7.1.
        (sw.SVR(), [0, 1, 2], [7, 7.18, 7], [1, 9], [7.09, 7.09]),
        (sw.SVR(), [0, 1, 2], [4, 4, 4], [1, 9], [4, 4]),
        (sw.NuSVR(), [5], [3], [5, 0], [3, 3]),
    ],
)
def test_cases_solved_by_hand(model, x, y, new, truth, solver):
    model.set_params(solver=solver).fit(np.array(x)[:, None], y)
    assert outputs(model, np.array(new)[:, None]) == pytest.approx(truth, abs=2e-3)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("solver", ["auto", "smo"])
def test_the_collected_hard_cases(solver):
    path = Path(os.environ.get("SVM_WIDGETS_DATA", "absent")).parent / "hard-cases.json"
    if not path.exists():
        pytest.skip("no hard-cases.json beside the folder in SVM_WIDGETS_DATA")
    for case in json.loads(path.read_text().replace('"inf"', "Infinity").replace('"nan"', "NaN")):
        X, new = (
            np.array(case.get(key, case["X"]), **case.get("array", {})) for key in ("X", "X_new")
        )
        X.flags.writeable = False
        model, expected = (
            getattr(sw, case["estimator"])(solver=solver, **case["params"]),
            case["expect"],
        )
        if "error" in expected:
            with pytest.raises(ValueError, match=rf"(?i)\b({'|'.join(expected['error'])})\b"):
                model.fit(X, case["y"], case.get("sample_weight"))
            continue
        values = outputs(model.fit(X, case["y"], case.get("sample_weight")), new)
        assert np.isfinite(values).all(), case["name"]
        if "decision" in expected:
            assert values == pytest.approx(expected["decision"], abs=expected["atol"]), case["name"]
        if "predict" in expected:
            assert model.predict(new).tolist() == expected["predict"], case["name"]


def test_labels_that_differ_only_in_case_are_pointed_out():
    with pytest.warns(UserWarning, match="'Yes ' and 'yes' differ only"):
        sw.SVC().fit(X4, ["no", "no", "yes", "Yes "])
