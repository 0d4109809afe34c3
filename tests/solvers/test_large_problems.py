"""Working sets, float32 tiles and threads, judged by the KKT violation in plain float64."""

import multiprocessing
import signal
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import joblib
import numpy as np
import pytest
import scipy.sparse as sp
from sklearn import svm

import svm_widgets as sw
from svm_widgets.compiled.simd import padded
from svm_widgets.compiled.threads import thread_count
from svm_widgets.solvers import SELECTION_RULES, watching
from svm_widgets.solvers.block import cholesky
from tests.truth import FORMS, kernel_matrix, model_for, problem_for, violation_of


@pytest.mark.parametrize(("name", "intercept"), FORMS)
@pytest.mark.parametrize("kernel", ["rbf", "linear", "poly", "laplacian"])
def test_every_variant_meets_tol_on_every_kernel(name, intercept, kernel):
    X, y, weight = problem_for(name, 1800, d=5)
    if name == "hard-svc":
        y = np.sign(X[:, 0])
        X[:, 0] += 0.3 * y
    X = X + 2 * (y is None)
    model = model_for(name, intercept, kernel=kernel, gamma=0.2, coef0=1.0, nu=0.8)
    assert violation_of(model.fit(X, y, weight), X, y, weight) <= 1e-3


@pytest.mark.parametrize("rule", SELECTION_RULES)
@pytest.mark.parametrize("name", ["c-svc", "nu-svr"])
def test_textbook_steps_meet_tol_under_every_rule(name, rule):
    X, y, _ = problem_for(name, 1600)
    assert (
        violation_of(model_for(name, solver="smo", selection=rule, C=0.3).fit(X, y), X, y) <= 1e-3
    )


@pytest.mark.parametrize(
    "kind",
    ["timestamps", "far clusters", "huge C", "tight tol", "repeated rows", "heavy tails", "wide"],
)
@pytest.mark.parametrize("name", ["c-svc", "epsilon-svr", "one-class"])
def test_float32_never_hides_a_violation(name, kind):
    X, y, _ = problem_for(
        name, 5000 if kind == "timestamps" else 1500, d=300 if kind == "wide" else 6
    )
    settings = {"gamma": 1 / X.shape[1], "tol": 1e-8 if kind == "tight tol" else 1e-3}
    if kind == "timestamps":
        X[:, 0] = 1.79e9 + 100 * X[:, 0]
    elif kind == "far clusters":
        X[::2] += 1e7
    elif kind == "huge C":
        settings["C"] = 1e6
    elif kind == "repeated rows":
        X, settings["C"] = np.sign(X) * 0.7, 300
    elif kind == "heavy tails":
        X, settings["C"] = X**3, 100
    assert violation_of(model_for(name, **settings).fit(X, y), X, y) <= settings["tol"]


@pytest.mark.parametrize("name", ["ls-svr", "squared-svr", "ls-svc"])
def test_float32_error_larger_than_the_ridge_does_not_make_the_fit_diverge(name):
    X, y, _ = problem_for(name, 900, d=5)
    model = model_for(name, False, kernel="poly", gamma=0.5, coef0=1.0, C=0.03).fit(X + 10, y)
    assert violation_of(model, X + 10, y) <= 1e-3


@pytest.mark.parametrize(
    ("name", "intercept"), [form for form in FORMS if form[0].startswith(("ls", "sq"))]
)
@pytest.mark.parametrize(
    "kernel",
    [
        {"kernel": "linear"},
        {"kernel": "poly", "gamma": 1e-4, "coef0": 1.0},
        {"kernel": "poly", "gamma": 1e-4, "degree": 2},
    ],
)
def test_a_squared_loss_on_few_features_needs_next_to_no_smo_even_on_unscaled_data(
    name, intercept, kernel
):
    X, y, weight = problem_for(name, 2000, d=6)
    X = X * np.logspace(-1, 2, 6) + 3
    trace = sw.trace(model_for(name, intercept, C=100, **kernel), X, y, sample_weight=weight)
    assert (trace[1].kind, len(trace) < 20) == ("newton", True)
    assert violation_of(trace.model, X, y, weight) <= 1e-3


def test_the_objective_is_as_good_as_scikit_learns():
    X, y, _ = problem_for("c-svc", 3000, d=4)

    def objective(model):
        beta, points = model.dual_coef_[0], model.support_vectors_
        return np.abs(beta).sum() - beta @ kernel_matrix(points, points) @ beta / 2

    ours, theirs = (objective(package.SVC(C=10, gamma=0.8).fit(X, y)) for package in (sw, svm))
    assert ours >= theirs * (1 - 1e-5)


@pytest.mark.parametrize("kernel", ["rbf", "linear", "laplacian"])
def test_sparse_input_is_solved_without_becoming_dense(kernel):
    X = sp.random_array((900, 200_000), density=5e-5, format="csr", rng=0)
    y = np.arange(900) % 2
    model = model_for("c-svc", kernel=kernel, gamma=0.1).fit(X, y)
    tracemalloc.start()
    model.fit(X, y).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 60e6  # Dense, X alone would take 1,440 MB.
    assert violation_of(model, X[:, np.unique(X.indices)][:, :].toarray(), y) <= 1e-3


def test_a_kernel_function_is_called_in_pieces_when_its_matrix_exceeds_the_cache():
    X, y, _ = problem_for("c-svc", 1500)
    sizes = []

    def kernel(A, B):
        sizes.append(len(A) * len(B))
        return kernel_matrix(A, B)

    model = model_for("c-svc", kernel=kernel, cache_size=10).fit(X, y)
    assert 8 * max(sizes) <= 10 * 2**20
    assert violation_of(model.set_params(kernel="rbf"), X, y) <= 1e-3


def fitted(n_jobs=None):
    X, y, _ = problem_for("epsilon-svr", 6000, d=8)
    model = sw.SVR(n_jobs=n_jobs).fit(X, y)
    return model.predict(X).tobytes()


def test_results_are_identical_for_any_threads_at_once_and_after_a_fork():
    alone = fitted(1)
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(fitted, [None, 2, 3, 7])) == {alone}
    if "fork" in multiprocessing.get_all_start_methods():
        with multiprocessing.get_context("fork").Pool(1) as pool:
            assert pool.apply_async(fitted, [2]).get(60) == alone


def test_joblib_workers_share_the_cores():
    cores = joblib.cpu_count()
    assert (
        joblib.Parallel(n_jobs=-1)(joblib.delayed(thread_count)(None) for _ in range(cores))
        == [1] * cores
    )


def test_ctrl_c_stops_a_fit_and_leaves_the_estimator_as_it_was(request):
    # A shell's background job starts with Ctrl-C ignored.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, handler))
    X, y, _ = problem_for("c-svc", 30_000, d=3)
    model = sw.SVC(C=100).fit(X[:50, :2], y[:50])
    before, started = pickle_of(model), threading.Event()
    threading.Thread(target=lambda: started.wait(60) and signal.raise_signal(signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt), watching(lambda _: started.set()):
        model.fit(X, y)
    assert pickle_of(model) == before


def pickle_of(model):
    return joblib.hash(vars(model))


def test_verbose_shows_the_violation_falling(capsys):
    X, y, _ = problem_for("c-svc", 2000)
    sw.SVC(verbose=True).fit(X, y)
    last = capsys.readouterr().err.split("\r")[-1]
    assert "100%" in last
    assert float(last.split("violation")[1]) <= 1e-3


def test_a_crawl_in_float32_gives_way_to_float64():
    # K is 1 but for its last digits. Kept in float32, this solve takes millions of steps.
    X, y, _ = problem_for("nu-svc", 3000, d=8)
    y, seen = np.where(np.random.default_rng(0).random(len(y)) < 0.1, -y, y), []
    with pytest.raises(sw.Unsolvable, match="overlap"), watching(seen.append):
        sw.NuSVC(kernel="poly", gamma=2**-9, coef0=1.0, nu=0.3).fit(X, y)
    assert seen[-1].steps < 300_000


@pytest.mark.parametrize(("name", "intercept"), [("epsilon-svr", True), ("nu-svr", False)])
def test_blocks_of_neighbours_spare_most_steps_where_many_variables_are_free(name, intercept):
    X, y, _ = problem_for(name, 2500, d=6)
    model = model_for(name, intercept, C=100, gamma=0.15, nu=0.7, cache_size=4).fit(X, y)
    assert np.sum(np.abs(model.dual_coef_) < 100) > 600
    assert violation_of(model, X, y) <= 1e-3
    assert model.n_iter_ < svm.SVR(C=100, gamma=0.15, tol=0.1).fit(X, y).n_iter_


def test_least_squares_with_a_tiny_ridge_ends_with_one_large_newton_round():
    X, y, _ = problem_for("ls-svr", 1300, d=8)
    trace = sw.trace(model_for("ls-svr", False, C=1000, gamma=0.1), X, y)
    beta = np.linalg.solve(kernel_matrix(X, X, gamma=0.1) + np.eye(1300) / 2000, y)
    np.testing.assert_allclose(trace.model.dual_coef_[0], beta, atol=1e-5)
    assert len(trace[-1].moved) >= 1300  # A point whose β changes sign moves two variables.


@pytest.mark.parametrize("size", [5, 192, 193, 450, 1031])
def test_the_cholesky_factor_is_numpys_and_has_the_same_bits_on_any_threads(size):
    A = np.random.default_rng(0).normal(size=(size, size + 3))
    H, factors = A @ A.T + np.eye(size), []
    for threads in (1, 2):
        R = np.zeros((size, padded(size + 3)))
        R[:, :size], R[:, size : size + 3] = H, A[:, :3]
        cholesky.factor(R, size, size + 3, 1e-14, threads)
        factors.append(np.triu(R[:, : size + 3]))
    lower = np.linalg.cholesky(H)
    truth = np.hstack([lower.T, np.linalg.solve(lower, A[:, :3])])
    np.testing.assert_allclose(factors[0], truth, atol=1e-10)
    np.testing.assert_array_equal(*factors)


@pytest.mark.parametrize("name", ["one-class", "svdd"])
def test_a_large_one_class_fit_starts_from_most_of_its_outliers(name):
    X, _, weight = problem_for(name, 3000, d=5)
    trace = sw.trace(model_for(name, nu=0.1, gamma=0.1), X, sample_weight=weight)
    first, last = trace.iterate(0).alpha, trace.iterate(len(trace) - 1).alpha
    assert first.sum() == pytest.approx(last.sum())
    assert np.mean(last[first > 0] > 0) > 0.7
    assert violation_of(trace.model, X, None, weight) <= 1e-3
