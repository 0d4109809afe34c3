import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

import svm_widgets as sw
from tests.truth import FORMS, model_for, outputs, problem_for

seeds = st.integers(0, 10_000)
often = settings(max_examples=80)


def forms(ending=""):
    return st.sampled_from([form for form in FORMS if form[0].endswith(ending)])


def assert_same(a, b):
    np.testing.assert_allclose(a, b, rtol=1e-6, atol=1e-6)


@often
@given(forms("svr"), seeds, st.integers(-9, 9))
def test_a_change_of_units_in_y_scales_the_fit(form, seed, power):
    X, y, weight = problem_for(form[0], seed=seed)
    unit = 10.0**power
    C = 2.0 * (unit if sw.VARIANTS[form[0]].loss.power == 1 else 1)
    scaled = model_for(*form, C=C, epsilon=0.15 * unit).fit(X, y * unit, weight)
    assert_same(scaled.predict(X) / unit, model_for(*form).fit(X, y, weight).predict(X))


@often
@given(forms(), seeds, st.floats(-1e5, 1e5))
def test_a_shift_of_x_leaves_an_rbf_fit_alone(form, seed, shift):
    X, y, weight = problem_for(form[0], seed=seed)
    shifted = model_for(*form).fit(X + shift, y, weight)
    assert_same(outputs(shifted, X + shift), outputs(model_for(*form).fit(X, y, weight), X))


@often
@given(forms(), seeds)
def test_row_order_does_not_matter(form, seed):
    X, y, _ = problem_for(form[0], seed=seed)
    order = np.random.default_rng(seed).permutation(len(X))
    shuffled = model_for(*form).fit(X[order], None if y is None else y[order])
    assert_same(outputs(shuffled, X), outputs(model_for(*form).fit(X, y), X))


@often
@given(forms(), seeds)
def test_a_weight_of_two_equals_a_repeated_row(form, seed):
    X, y, _ = problem_for(form[0], seed=seed)
    times = np.random.default_rng(seed).integers(1, 4, len(X))
    model = model_for(*form, gamma="scale", class_weight="balanced")
    repeated = outputs(
        model.fit(X.repeat(times, axis=0), None if y is None else y.repeat(times)), X
    )
    assert_same(outputs(model.fit(X, y, times), X), repeated)


@often
@given(forms("svc"), seeds)
def test_swapping_the_labels_negates_f(form, seed):
    X, y, weight = problem_for(form[0], seed=seed)
    swapped = model_for(*form).fit(X, -y, weight)
    assert_same(outputs(swapped, X), -outputs(model_for(*form).fit(X, y, weight), X))


@often
@given(forms(), seeds, st.sampled_from([20, 40, 55]), st.floats(0.1, 10))
def test_a_warm_start_from_other_data_and_settings_reaches_the_cold_fit(form, seed, n, C):
    model = model_for(*form, warm_start=True).fit(*problem_for(form[0], n, seed=seed + 1))
    X, y, weight = problem_for(form[0], seed=seed)
    changed = {
        key: value for key, value in {"C": C, "nu": 0.45}.items() if key in model.variant.parameters
    }
    model.set_params(**changed).fit(X, y, weight)
    assert_same(outputs(model, X), outputs(model_for(*form, **changed).fit(X, y, weight), X))
    assert np.sum(model.fit(X, y, weight).n_iter_) <= 2
