"""Each check gets a right answer other than its own, and wrong ones as students write them."""

import itertools
import re

import numpy as np
import pytest
from scipy.linalg import lapack
from scipy.optimize import approx_fprime, minimize, minimize_scalar
from scipy.special import expit
from sklearn import svm
from sklearn.metrics import hinge_loss, log_loss, pairwise
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, cross_val_score

import svm_widgets as sw
from svm_widgets.exercises import EXERCISES, Exercise, check, race, solution


def primal(w, b, X, y, C, half=0.5, floor=0):
    return half * sum(w**2) + C * sum(
        max(floor, 1 - t * (x @ w + b)) for x, t in zip(X, y, strict=True)
    )


def blocks(X, y, epsilon, sign=-1):
    s = np.repeat([1, sign], len(y))
    doubled = np.vstack([X, X]) * s[:, None]
    return np.c_[doubled @ doubled.T, np.r_[epsilon - y, epsilon + y]]


def objective(alpha, K, y, lam, epsilon, half=0.5):
    r = y - K @ alpha
    return np.max([0 * r, r - epsilon, -r - epsilon], axis=0).sum() + half * lam * alpha @ K @ alpha


def loss_slope(residual, epsilon, squared):
    def loss(r):
        return np.maximum(0, abs(r) - epsilon) ** (2 if squared else 1)

    return (loss(residual + 1e-3) - loss(residual - 1e-3)) / 2e-3


def votes(decisions, k):
    wins = np.zeros((k, k))
    wins[np.triu_indices(k, 1)] = decisions
    return (wins - wins.T > 0).sum(axis=1)


def platts_step(alpha, i, j, K, y, C, clip=True, twice=2, flat=1e-12, labels=True):
    """The step as Platt writes it, with errors and the ends of the segment."""
    errors = K @ (alpha * y if labels else alpha) - y
    if y[i] == y[j]:
        low, high = max(0, alpha[i] + alpha[j] - C), min(C, alpha[i] + alpha[j])
    else:
        low, high = max(0, alpha[j] - alpha[i]), min(C, C + alpha[j] - alpha[i])
    new = alpha.copy()
    new[j] += y[j] * (errors[i] - errors[j]) / max(K[i, i] + K[j, j] - twice * K[i, j], flat)
    if clip:
        new[j] = np.clip(new[j], low, high)
    new[i] += y[i] * y[j] * (alpha[j] - new[j])
    return new


def best_pair(iterate):
    """The pair whose unclipped step gains most."""
    K = iterate.Q * np.outer(iterate.sign, iterate.sign)
    rate = np.maximum(0, iterate.v[:, None] - iterate.v)
    gain = rate**2 / np.maximum(K.diagonal()[:, None] + K.diagonal() - 2 * K, 1e-12)
    gain *= np.outer(iterate.can_go_up, iterate.can_go_down)
    return np.unravel_index(gain.argmax(), gain.shape)


def in_place(alpha, *rest):
    alpha[:] = platts_step(alpha, *rest)
    return alpha


def by_marginal(alpha, X, y, C):
    return np.mean((y - X @ X.T @ (alpha * y))[(alpha > 0) & (alpha < C)])


def features(factor):
    return lambda X: np.c_[X**2, factor * X[:, 0] * X[:, 1]]


def rho_cost(rho, margins, nu):
    return np.maximum(0, np.subtract.outer(rho, margins)).mean(axis=-1) - nu * rho


def scanned_rho(margins, nu):
    grid = np.linspace(0, 10, 100_001)
    return grid[rho_cost(grid, margins, nu).argmin()]


def sorting_in_place(margins, nu):
    margins.sort()
    return margins[int(nu * len(margins))]


def first_pair(iterate, gap=0):
    allowed = np.outer(iterate.can_go_up, iterate.can_go_down)
    return np.argwhere(allowed & (iterate.v[:, None] > iterate.v + gap))[0]


def overwriting_v(iterate):
    up, down = iterate.v, iterate.v.copy()
    up[~iterate.can_go_up], down[~iterate.can_go_down] = -np.inf, np.inf
    return up.argmax(), down.argmin()


ALSO_RIGHT = [
    ("best_rho", lambda *case: minimize_scalar(rho_cost, args=case).x),
    ("best_rho", lambda *case: minimize_scalar(rho_cost, bounds=(0, 9), args=case).x),
    ("best_rho", scanned_rho),
    ("best_rho", sorting_in_place),
    ("best_rho", lambda *case: np.array([sorting_in_place(*case)])),
    ("quadratic_features", features(1.41421)),
    ("quadratic_features", features(-1.414)),
    ("rbf_kernel", lambda X, Z, g: pairwise.rbf_kernel(np.float32(X), np.float32(Z), gamma=g)),
    ("pull", lambda *case: loss_slope(*case)[:, None]),
    ("smo_step", lambda *case: np.float32(platts_step(*case))),
    ("select_pair", first_pair),
    ("select_pair", lambda iterate: first_pair(iterate, gap=1e-3)),
    ("select_pair", overwriting_v),
]


def nearest_feasible(a, y, C):
    return minimize(
        lambda alpha: ((alpha - a) ** 2).sum(),
        np.zeros(len(a)),
        bounds=[(0, C)] * len(a),
        constraints={"type": "eq", "fun": lambda alpha: alpha @ y},
    ).x


def has_cholesky_factor(K):
    return np.array_equal(K, K.T) and lapack.dpotrf(K + 1e-8 * np.eye(len(K)))[1] == 0


RIGHT = {
    "street_width": lambda w, b, X, y: 2 * min(abs(x @ w + b) for x in X) / np.hypot(*w),
    "hull_points": lambda a, X, y: tuple(np.average(X, 0, a * (y == c)) for c in (1, -1)),
    "is_kernel_matrix": has_cholesky_factor,
    "prediction": lambda x, X, y, a, b, gamma: pairwise.rbf_kernel([x], X, gamma) @ (a * y) + b,
    "leave_one_out": lambda model, X, y: (
        1 - cross_val_score(svm.SVC(C=model.C, gamma=model.gamma), X, y, cv=LeaveOneOut()).mean()
    ),
    "platt_loss": lambda A, B, f, y: log_loss(y, expit(-A * f - B)),
    "downhill": lambda a, Q, rate: a - rate * approx_fprime(a, lambda a: a @ Q @ a / 2 - a.sum()),
    "project": nearest_feasible,
    "primal_objective": lambda w, b, X, y, C: w @ w / 2 + C * len(y) * hinge_loss(y, X @ w + b),
    "dual_matrix": lambda X, y: np.diag(y) @ X @ X.T @ np.diag(y),
    "intercept": lambda a, X, y, C: (
        sw.SVC(kernel="linear", C=C, solver="qp").fit(X, y).intercept_[0]
    ),
    "block_problem": blocks,
    "lambda_objective": objective,
    "pull": loss_slope,
    "best_rho": lambda margins, nu: sorted(margins)[int(nu * len(margins))],
    "largest_nu": lambda y, bias: 1 - abs(y.mean()) * bias,
    "rbf_kernel": lambda X, Z, gamma: pairwise.rbf_kernel(X, Z, gamma=gamma).tolist(),
    "quadratic_features": lambda X: [np.outer(x, x).ravel() for x in X],
    "smo_step": platts_step,
    "select_pair": best_pair,
    "count_votes": votes,
    "validation_error": lambda model, X, y, fold: (
        1
        - cross_val_score(
            svm.SVC(C=model.C, gamma=model.gamma), X, y, cv=PredefinedSplit(fold)
        ).mean()
    ),
}

WRONG = [
    ("primal_objective", lambda *case: primal(*case, half=1), "half"),
    ("primal_objective", lambda *case: primal(*case, floor=-np.inf), "negative slack"),
    ("primal_objective", lambda w, b, X, y, C: 7.0, "Compute f"),
    ("dual_matrix", lambda X, y: np.inner(X, X), "misprint"),
    ("dual_matrix", lambda X, y: np.ones(len(y)), "shape (3,), and should return shape (3, 3)"),
    (
        "intercept",
        lambda a, X, y, C: np.mean((y - X @ X.T @ (a * y))[a > 0]),
        "all support vectors",
    ),
    ("intercept", by_marginal, "If there is none"),
    ("block_problem", lambda *case: blocks(*case, sign=1), "All four blocks"),
    ("block_problem", lambda X, y, epsilon: blocks(X, -y, epsilon), "swapped"),
    ("lambda_objective", lambda *case: objective(*case, half=1), "misprint"),
    ("lambda_objective", lambda a, K, y, lam, e: objective(a, K, y, lam, 0), "ε is missing"),
    ("pull", lambda r, e, squared: loss_slope(abs(r), e, squared), "sign is missing"),
    ("pull", lambda r, e, squared: loss_slope(r, e, squared) / (1 + squared), "2 is missing"),
    ("best_rho", lambda margins, nu: min(margins), "−νρ is missing"),
    ("best_rho", lambda margins, nu: np.percentile(margins, 100 * nu), "interpolates"),
    ("largest_nu", lambda y, bias: 1 - abs(y.mean()), "no bias"),
    ("largest_nu", lambda y, bias: min(np.mean(y > 0), np.mean(y < 0)) if bias else 1, "factor 2"),
    ("rbf_kernel", lambda X, Z, g: np.exp(-g * pairwise.euclidean_distances(X, Z)), "not squared"),
    ("rbf_kernel", lambda X, Z, g: pairwise.rbf_kernel(Z, X, gamma=g), "transposed"),
    ("quadratic_features", features(0), "is missing"),
    ("quadratic_features", features(1), "needs a factor √2"),
    ("quadratic_features", features(2), "√2, not 2"),
    ("quadratic_features", lambda X: X, "Multiply out"),
    ("smo_step", lambda *case: platts_step(*case, clip=False), "leaves the box"),
    ("smo_step", lambda *case: platts_step(*case, clip=False).clip(0, case[-1]), "clip t itself"),
    ("smo_step", lambda *case: platts_step(*case, twice=0), "too short"),
    ("smo_step", lambda alpha, *rest: 2 * alpha - platts_step(alpha, *rest), "uphill"),
    ("smo_step", lambda alpha, i, j, *rest: (alpha[i], alpha[j]), "whole new alpha"),
    ("smo_step", lambda *case: platts_step(*case, labels=False), "labels are missing from v"),
    (
        "select_pair",
        lambda it: (it.v[it.can_go_up].argmax(), it.v[it.can_go_down].argmin()),
        "shorter array",
    ),
    ("smo_step", in_place, "alpha.copy()"),
    ("select_pair", lambda it: best_pair(it)[::-1], "wrong way round"),
    ("select_pair", lambda it: (it.v.argmax(), it.v.argmin()), "at its bound"),
    ("select_pair", lambda it: (0, 0), "own partner"),
    ("select_pair", lambda it: it.v.argmax(), "two positions"),
    ("count_votes", lambda d, k: votes(-d, k), "losers"),
    ("count_votes", lambda d, k: votes(d, k).argmax(), "the winner"),
    (
        "validation_error",
        lambda m, X, y, fold: np.mean(m.fit(X, y).predict(X) != y),
        "training error",
    ),
    ("validation_error", lambda *case: 1 - RIGHT["validation_error"](*case), "accuracy"),
]


@pytest.mark.parametrize("name", EXERCISES)
def test_a_right_answer_passes_however_it_is_written(name):
    assert check(RIGHT[name], name)


@pytest.mark.parametrize("name", EXERCISES)
def test_the_solution_that_is_shown_passes_when_pasted_into_a_notebook(name):
    namespace = {"np": np}
    exec(solution(name).data, namespace)
    assert check(namespace[name])


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(("name", "answer", "words"), WRONG, ids=[f"{n}: {w}" for n, _, w in WRONG])
def test_a_wrong_answer_is_told_what_is_wrong(name, answer, words):
    verdict = check(answer, name)
    assert verdict.state == "wrong"
    assert words in verdict.message


@pytest.mark.parametrize("name", EXERCISES)
def test_the_cases_tell_every_known_mistake_from_the_others_and_from_the_solution(name):
    for advice, forms in EXERCISES[name].mistakes.items():
        for mistake in [forms] if callable(forms) else forms:
            assert check(mistake, name).message == advice


@pytest.mark.parametrize(
    ("name", "result"), list(itertools.product(EXERCISES, ["text", np.nan, [[1], []]]))
)
def test_nonsense_gets_a_verdict_and_no_traceback(name, result):
    assert check(lambda *case: result, name).state == "wrong"


@pytest.mark.parametrize(("name", "answer"), ALSO_RIGHT)
def test_a_numerical_rounded_or_reshaped_answer_passes(name, answer):
    assert check(answer, name)


@pytest.mark.parametrize("name", [name for name in EXERCISES if name != "select_pair"])
def test_an_answer_that_is_one_percent_off_is_rejected_with_its_difference(name):
    verdict = check(lambda *case: 1.01 * np.asarray(RIGHT[name](*case)), name)
    shown = re.search(r"off by (\S+)\.$|(?:get|t =) (\S+), and .* is (\S+?)\.(\s|$)", repr(verdict))
    assert not verdict
    assert float(shown[1]) if shown[1] else shown[2] != shown[3]


def test_solution_takes_the_students_function():
    def dual_matrix(X, y):
        return None

    assert solution(dual_matrix).data == solution("dual_matrix").data


def test_a_lecturers_exercise_marks_a_pair_of_results_and_fails_an_assert_with_its_verdict():
    def normalised(w, b):
        return w / np.linalg.norm(w), b / np.linalg.norm(w)

    exercise = Exercise(normalised, [(np.array([3.0, 4.0]), 10.0)])
    assert exercise.check(lambda w, b: ([0.6, 0.8], 2))
    verdict = exercise.check(lambda w, b: (w / 5, b))
    with pytest.raises(AssertionError, match=r"Entry \[2\] is off by \+8"):
        assert verdict, verdict


@pytest.mark.parametrize(
    ("solved", "cases", "words"),
    [(np.sum, [], "list of cases"), (np.sum, [3], "a tuple"), (lambda x: "a", [(1,)], "a number")],
)
def test_an_exercise_that_could_not_mark_is_refused(solved, cases, words):
    with pytest.raises(ValueError, match=words):
        Exercise(solved, cases).check(lambda x: 1)


def test_an_empty_answer_is_unsolved():
    verdict = check(lambda *case: None, "pull")
    assert not verdict
    assert verdict.state == "unsolved"


def test_a_crash_is_reported_with_its_line_and_stays_text_in_html():
    def dual_matrix(X, y):
        raise KeyError("<img src=x>")

    verdict = check(dual_matrix)
    assert "KeyError" in verdict.message
    assert 'raise KeyError("<img src=x>")' in verdict.message
    assert "<img" not in verdict._repr_html_()


def test_misuse_of_check_names_the_cure():
    with pytest.raises(ValueError, match="Did you mean 'dual_matrix'"):
        solution("dual_matrx")
    with pytest.raises(ValueError, match="no brackets"):
        check(3.0)


def test_the_steepest_pair_in_python_keeps_pace_with_the_compiled_rule():
    table = race(platts_step, EXERCISES["select_pair"].solution)
    yours, ours = table.loc["yours"], table.loc["max_violating"]
    assert yours["dual objective"] == pytest.approx(ours["dual objective"], abs=1e-3)
    # An unclipped step leaves its pair tied, and rounding then breaks the tie.
    assert yours.steps == pytest.approx(ours.steps, rel=0.25)


def test_a_student_can_beat_the_default_rule():
    table = race(platts_step, best_pair)
    assert table.result["yours"] == "solved"
    assert table.steps["yours"] < table.steps["second_order"]


def test_the_race_says_why_a_rule_gave_up_and_its_cure_works(capsys):
    assert "gave up" in race(platts_step, first_pair).result["yours"]
    said = " ".join(capsys.readouterr().out.split())
    assert "gain next to nothing" in said
    assert "largest difference" in said
    assert race(platts_step, overwriting_v).result["yours"] == "solved"


def test_a_crash_in_the_race_is_reported(capsys):
    race(platts_step, lambda iterate: best_pair(iterate) if len(iterate.v) < 60 else 1 / 0)
    assert "ZeroDivisionError" in capsys.readouterr().out


def test_the_race_goes_on_without_an_unsolved_answer():
    table = race(platts_step, lambda iterate: None)
    assert table.result.tolist() == ["first solve select_pair", *["solved"] * 4]


def test_the_race_refuses_data_without_two_classes():
    with pytest.raises(ValueError, match="two classes"):
        race(platts_step, best_pair, "sinc")
