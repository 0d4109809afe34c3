import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st

from svm_widgets.compiled.simd import padded
from svm_widgets.kernels import Formula, Linear
from tests.truth import kernel_matrix

NAMES = ["rbf", "laplacian", "poly", "sigmoid"]


def points(n, d, seed, filled=1.0):
    random = np.random.default_rng(seed)
    return random.normal(size=(n, d)) * (random.random((n, d)) < filled)


@given(
    st.sampled_from(NAMES),
    st.integers(1, 140),
    st.integers(1, 70),
    st.integers(1, 9),
    st.booleans(),
)
def test_matrices_and_products_of_any_shape_match_the_formulas(name, n, m, d, is_sparse):
    A, B = points(n, d, n, 0.6), points(m, d, m, 0.6)
    kernel, truth = Formula(name, 0.3, 3, 0.5), kernel_matrix(A, B, name, 0.3, 3, 0.5)
    coefficients = points(3, m, 0)
    A, B = (sp.csr_array(A), sp.csr_array(B)) if is_sparse else (A, B)
    np.testing.assert_allclose(kernel.matrix(A, B), truth, rtol=1e-13, atol=1e-14)
    np.testing.assert_allclose(
        kernel.expand(A, B, coefficients), coefficients @ truth.T, atol=1e-10
    )
    np.testing.assert_allclose(kernel.diagonal(A), kernel.matrix(A, A).diagonal(), atol=1e-12)


def test_exp_is_right_to_the_last_digits_over_its_whole_range():
    distance = np.linspace(0, 500, 5001)[:, None]
    values = Formula("laplacian", 1.0).matrix(distance, np.zeros((1, 1)))
    assert values[0, 0] == 1
    assert np.all(np.abs(values / np.exp(-distance) - 1) < 4e-16 * (1 + distance))


def test_far_points_give_zero_and_saturate_the_sigmoid():
    far = np.array([[1e100], [-1e100]])
    assert np.all(Formula("rbf", 1.0).matrix(far, np.ones((1, 1))) < 1e-200)
    np.testing.assert_array_equal(Formula("sigmoid", 1.0).matrix(far, np.ones((1, 1))), [[1], [-1]])


@pytest.mark.parametrize("form", [np.asarray, sp.csr_array])
def test_tight_clusters_far_apart_keep_their_digits_in_a_large_job(form):
    X = points(900, 6, 0)
    X[::2] += 1e9
    np.testing.assert_allclose(
        Formula("rbf", 0.2).matrix(form(X), form(X)), kernel_matrix(X, X, gamma=0.2), atol=1e-14
    )


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(("d", "filled"), [(2, 1.0), (40, 1.0), (60, 0.1)])
def test_float32_products_are_within_their_stated_error(name, d, filled):
    X, beta = points(1200, d, 1, filled) ** 3, points(1, 1200, 2)[0]
    gram = Formula(name, 0.1 / d, 2, 1.0).gram(X)
    error = np.abs(gram.rough.times(beta) - kernel_matrix(X, X, name, 0.1 / d, 2, 1.0) @ beta)
    assert error.max() > 1e-9
    assert np.all(error < 3 * gram.rough.error * np.linalg.norm(beta * gram.norms))


@pytest.mark.parametrize("form", [np.asarray, sp.csr_array])
def test_the_linear_kernel_moves_its_origin_only_in_far_columns(form):
    X = points(30, 2, 0) + np.array([0.0, 1.79e9])
    kernel = Linear.centred_on(form(X))
    assert kernel.origin[0] == 0
    near, beta = X - kernel.origin, points(1, 30, 1)[0]
    assert np.abs(near).max() < 5
    np.testing.assert_allclose(kernel.gram(form(X)).times(beta), near @ near.T @ beta, atol=1e-12)
    assert Linear.centred_on(form(near)).origin is None


@given(st.integers(1, 4), st.integers(0, 4), st.sampled_from([0.0, 0.5]), st.booleans())
def test_the_polynomial_kernels_features_give_its_matrix(d, degree, coef0, is_sparse):
    X = points(200, d, degree, 0.6)
    gram = Formula("poly", 0.3, degree, coef0).gram(sp.csr_array(X) if is_sparse else X)
    features, truth = gram.features(1e6), kernel_matrix(X, X, "poly", 0.3, degree, coef0)
    np.testing.assert_allclose(features.T @ features, truth, rtol=1e-10, atol=1e-12)


def test_there_are_no_features_past_the_memory_allowed_or_for_an_indefinite_kernel():
    X = points(200, 3, 0)
    assert Formula("poly").gram(X).features(8 * 200 * 10).shape == (10, 200)
    assert Formula("poly").gram(X).features(8 * 200 * 9) is None
    assert Formula("poly", coef0=-1.0).gram(X).features(1e6) is None


@pytest.mark.parametrize("n", [1, 3, 17, 66, 131])
@pytest.mark.parametrize(("d", "filled"), [(3, 1.0), (6, 1.0), (60, 0.1)])
def test_a_block_is_exactly_symmetric_and_writes_no_row_past_its_own(n, d, filled):
    X, rows = points(700, d, 0, filled), np.arange(n) * 5
    exact = Formula("rbf", 0.1).gram(X, threads=2)
    for gram, dtype in [(exact, np.float64), (exact.rough, np.float32)]:
        out = np.full((n + 4, padded(n)), np.nan, dtype)
        gram.fill_block(rows, out)
        truth = kernel_matrix(X[rows], X[rows], gamma=0.1)
        np.testing.assert_allclose(out[:n, :n], truth, atol=20 * np.finfo(dtype).eps)
        np.testing.assert_array_equal(out[:n, :n], out[:n, :n].T)
        assert np.isnan(out[n:]).all()
