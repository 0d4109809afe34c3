import numpy as np
import pytest

import svm_widgets as sw
from svm_widgets.traces.captions import caption
from svm_widgets.traces.notation import NOTATIONS, number, subscript
from svm_widgets.traces.steps import PHASES
from tests.textbook import CASES, problem

TWO_LINES = 240


@pytest.fixture(scope="module")
def by_hand():
    """x = ∓1 on rows 1 and 2. D = 2t² − 2t is least at t = 1/2, but C = 0.25 stops it first."""
    model = sw.SVC(C=0.25, kernel="linear", solver="smo")
    return sw.trace(model, [[5.0], [-1.0], [1.0]], [1, 0, 1], sample_weight=[0, 1, 1])


def test_each_phase_gives_the_numbers_of_a_step_worked_by_hand(by_hand):
    choose, solve, clip, update = (caption(by_hand[1], "alpha", phase) for phase in PHASES)
    assert choose == "Point 2 needs b ≥ 1, but point 1 needs b ≤ −1."
    assert solve.endswith("2 ÷ 4 = 0.5.")
    assert "α₂ reaches C" in clip
    assert clip.endswith("from 0.5 to 0.25.")
    assert "α₂ rises from 0 and stops at C" in update
    assert update.endswith("gains 0.375.")


def test_the_lambda_notation_divides_multipliers_and_objective_by_c(by_hand):
    assert caption(by_hand[1], "lambda", "clip").endswith("from 2 to 1.")
    assert "γ₂ rises from 0 and stops at its cap of 1" in caption(by_hand[1], "lambda")
    assert caption(by_hand[1], "lambda", "update").endswith("gains 1.5.")


def test_the_first_and_last_captions_say_where_the_solve_stands(by_hand):
    assert by_hand[0].caption.startswith("Start: every α is 0")
    assert by_hand[0].caption.endswith("is 0.5.")
    assert "Solved after 1 step: 2 of 2 points are support vectors (2 at C)" in by_hand[1].caption


@pytest.mark.parametrize(("name", "intercept"), CASES)
@pytest.mark.parametrize("notation", NOTATIONS)
def test_every_caption_fits_two_lines_in_its_own_notation(name, intercept, notation):
    for solver in ("smo", "auto", "qp"):
        trace = problem(name, intercept, solver).trace
        for step in {*range(min(len(trace), 6)), len(trace) - 1}:
            for phase in (None, *PHASES):
                text = caption(trace[step], notation, phase)
                assert 20 < len(text) <= TWO_LINES, text
                assert ("γ" if notation == "alpha" else "α") not in text
                assert "nan" not in text


def test_a_hand_picked_step_is_credited_to_the_student():
    trace = problem("c-svc", True, "smo").trace
    pair = (int(np.argmax(trace.y)), int(np.argmin(trace.y)))
    assert trace.branch(0, pair)[1].caption.startswith(f"You picked a pair: point {pair[0]} needed")


def test_newton_and_qp_steps_say_what_they_are():
    newton = next(frame for frame in problem("c-svc").trace if frame.kind == "newton")
    assert f"Newton round moves {len(newton.moved)} variables" in newton.caption
    assert "no SMO steps" in problem("c-svc", True, "qp").trace[1].caption


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_a_capped_solve_is_not_called_solved():
    trace = sw.trace(sw.SVC(solver="smo", max_iter=3), *sw.dataset("moons"))
    assert "Stopped after 3 steps without converging" in trace[-1].caption


def test_a_misspelt_notation_suggests_the_nearest(by_hand):
    with pytest.raises(ValueError, match="Did you mean 'lambda'"):
        caption(by_hand[0], "lamda")


@pytest.mark.parametrize(
    ("value", "text"),
    [(-0.0, "0"), (-0.12345, "−0.123"), (999.7, "1000"), (3e-9, "3e−9"), (2e12, "2e12")],
)
def test_numbers_are_short(value, text):
    assert number(value) == text


def test_a_star_follows_the_subscript():
    assert subscript("α*", 12) == "α₁₂*"
