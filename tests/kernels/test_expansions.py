"""A fitted model's sums: by groups, row by row, and in float32 within a proven bound."""

import numpy as np
import pytest
import scipy.sparse as sp

from svm_widgets.kernels import Formula, Function
from tests.truth import kernel_matrix

NAMES = ["rbf", "laplacian", "poly", "sigmoid"]
RANDOM = np.random.default_rng


def normal(n, d, seed=0):
    return RANDOM(seed).normal(size=(n, d))


def one_hot(n, seed=0):
    return np.eye(12)[RANDOM(seed).integers(12, size=(n, 5))].reshape(n, 60)


KINDS = {
    "narrow": lambda n, seed: normal(n, 2, seed),
    "wide": lambda n, seed: normal(n, 200, seed),
    "heavy tails": lambda n, seed: normal(n, 7, seed) ** 5,
    "far from 0": lambda n, seed: normal(n, 6, seed) + 300,
    "two far clusters": lambda n, seed: normal(n, 6, seed) + 12 * (np.arange(n) % 2)[:, None],
    "few distinct rows": lambda n, seed: np.sign(normal(n, 4, seed)) * 0.7,
    "one-hot": one_hot,
    "standardised one-hot": lambda n, seed: (one_hot(n, seed) - 1 / 12) / 0.276,
    "sparse": lambda n, seed: sp.csr_array(one_hot(n, seed) * normal(n, 60, seed)),
}


def dense(X):
    return X.toarray() if sp.issparse(X) else X


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("kind", KINDS)
def test_float64_is_right_and_float32_is_within_its_bound(name, kind):
    basis, X = KINDS[kind](400, 1), KINDS[kind](300, 2)
    settings = name, 1 / X.shape[1], 3, 0.5
    # With one sign throughout, rounding errors can add up.
    coefficients = np.array([normal(1, 400)[0], np.full(400, 0.7)])
    expansion = Formula(*settings).expansion(basis, coefficients)
    K = kernel_matrix(dense(basis), dense(X), *settings)
    scale = np.abs(coefficients).max(axis=0) @ np.abs(K)
    assert np.all(np.abs(expansion(X, 2) - coefficients @ K) <= 1e-12 * scale + 1e-200)
    values, errors = expansion.roughly(X, 2)
    assert np.all(np.abs(values - coefficients @ K) <= errors)
    is_saturated = (name, kind) == ("sigmoid", "far from 0")  # The bound ignores that tanh is flat.
    assert is_saturated or np.median(errors / (scale + 1e-9)) < 0.01
    assert errors.min() > 0


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("size", [1e-42, 1e-25, 1e3, 1e15, 1e30, 1e60])
def test_the_bound_holds_for_points_beyond_the_range_of_float32(name, size):
    basis, X = normal(400, 6, 1), normal(300, 6, 2)
    X[::2] *= size
    expansion = Formula(name, 0.2).expansion(basis, normal(1, 400))
    values, errors = expansion.roughly(X)
    assert np.all((np.abs(values - expansion(X)) <= errors) | (errors == np.inf))
    assert np.isfinite(errors[1::2]).all()


@pytest.mark.parametrize("kind", ["narrow", "wide", "standardised one-hot", "sparse"])
def test_a_rows_bits_do_not_depend_on_the_other_rows_or_the_threads(kind):
    basis, X = KINDS[kind](300, 1), KINDS[kind](700, 2)
    expansion = Formula("rbf", 0.1).expansion(basis, normal(3, 300))
    together = expansion(X, 2)
    for rows in ([699, 0, 33], np.arange(100, 400)):
        np.testing.assert_array_equal(expansion(X[rows]), together[:, rows])
    # One or two rows of a large model are summed in another order.
    np.testing.assert_allclose(expansion(X[5:7]), together[:, 5:7], rtol=1e-12)


@pytest.mark.parametrize("kernel", [Formula("rbf", 0.3), Function(kernel_matrix, 0)])
def test_each_group_adds_to_its_own_outputs(kernel):
    basis, X, coefficients = normal(400, 60, 1) / 4, normal(301, 60, 2) / 4, normal(2, 400)
    K = kernel_matrix(basis, X, gamma=0.3) if kernel.name == "rbf" else kernel_matrix(basis, X)
    a, b, c = (coefficients[:, rows] @ K[rows] for rows in np.split(np.arange(400), [33, 33]))
    truth = [a[0] + b[0], a[1] + c[0], b[1] + c[1]]
    groups = np.array([33, 33, 400]), np.array([[0, 1], [0, 2], [1, 2]])
    expansion = kernel.expansion(basis, coefficients, groups)
    np.testing.assert_allclose(expansion(X), truth, atol=1e-12)
    np.testing.assert_allclose(expansion(X[:2]), np.array(truth)[:, :2], atol=1e-12)
    values, errors = expansion.roughly(X)
    assert np.all(np.abs(values - truth) <= errors + 1e-12)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("columns", [100, 2**31 - 1])
def test_dense_and_sparse_points_mix_and_hashed_columns_take_no_memory(name, columns):
    basis, X, coefficients = one_hot(9, 1), one_hot(70, 2) * normal(70, 60), normal(1, 9)
    truth, kernel = coefficients @ kernel_matrix(basis, X, name, 0.1, 3, 0.0), Formula(name, 0.1)

    def hashed(points):
        points = sp.csr_array(points)
        indices = points.indices.astype(np.int64) * (columns // 60)
        return sp.csr_array((points.data, indices, points.indptr), (points.shape[0], columns))

    for own, new in [(hashed, hashed), (sp.csr_array, np.asarray), (np.asarray, sp.csr_array)]:
        found = kernel.expansion(own(basis), coefficients)(new(X))
        np.testing.assert_allclose(found, truth, atol=1e-12)
