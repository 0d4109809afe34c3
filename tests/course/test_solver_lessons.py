"""The facts of lessons 9 and 27.

A test's name starts with its question, or else its lesson.
"""

from functools import partial

import numpy as np
import pytest

from svm_widgets.exercises import EXERCISES
from tests.course.lessons import fresh, mistakes, run_cell, sources, support

kernels = partial(fresh, "05-the-kernel-trick")
smo = partial(fresh, "16-smo-by-hand")


def test_9a_a_line_gives_up_on_the_rings_and_both_other_kernels_separate_them():
    rings = kernels("rings")
    assert (rings.frame.decision < 0).all()
    assert mistakes(rings.frame) == 24
    rings.kernel = "poly"
    assert (mistakes(rings.frame), support(rings.frame)) == (0, 10)
    rings.kernel = "rbf"
    assert mistakes(rings.frame) == 0


def test_9b_a_large_gamma_makes_k_nearly_the_identity_and_learns_by_heart():
    rings = kernels("rings")
    assert rings.gamma == 0.5
    rings.update(kernel="rbf", gamma=50)
    assert abs(rings.frame.iterate.Q - np.eye(60)).mean() < 0.01
    assert (mistakes(rings.frame), support(rings.frame)) == (0, 60)
    new = kernels("scores")["right on new points"]
    assert new["rbf, γ = 0.5"] > 0.99
    assert new["rbf, γ = 50"] == pytest.approx(0.77, abs=0.005)


def test_9_the_matrix_alone_gives_alpha_and_the_support_vectors_give_f():
    cell = run_cell("05-the-kernel-trick", "used")
    assert cell["blind"].alpha_ == pytest.approx(cell["poly"].alpha_)
    assert cell["f"] == pytest.approx(cell["poly"].decision_function(cell["X_new"]))


def test_27a_two_points_of_one_class_cannot_start():
    hand = smo("hand")
    assert hand.X.tolist() == [[0, 0], [2, 0], [0, 2], [2, 2], [3, 3]]
    assert hand.y.tolist() == [-1, -1, -1, 1, 1]
    assert not hand.move_pair(0, 1)
    said = "the dual is already at its best along this line"
    assert said in hand.caption
    assert said in "".join(sources("16-smo-by-hand", "markdown"))
    assert not hand.frame.alpha.any()


def test_27b_the_first_step_is_slope_over_curvature():
    hand = smo("hand")
    assert hand.move_pair(3, 1)
    assert (hand.frame.plan.slope, hand.frame.plan.curvature) == (2, 4)
    assert hand.frame.alpha.tolist() == [0, 0.5, 0, 0.5, 0]


def test_27c_two_good_pairs_beat_the_solvers_twenty_two_steps():
    hand = smo("hand")
    own = hand.trace
    assert len(own) - 1 == 22
    assert [set(own[step].moved) for step in (1, 2)] == [{1, 3}, {1, 2}]
    assert hand.move_pair(3, 1)
    assert hand.move_pair(3, 2)
    assert hand.frame.alpha.tolist() == [0, 0.5, 0.5, 1, 0]
    assert hand.frame.gap == 0
    assert hand.frame.dual_objective > own[2].dual_objective


def test_27d_a_small_box_clips_the_step():
    hand = smo("hand")
    hand.C = 0.2
    hand.seek(0)
    assert hand.move_pair(3, 1)
    assert (hand.frame.plan.unclipped, hand.frame.plan.length) == (0.5, 0.2)


def test_27e_the_dual_never_worsens_and_the_primal_often_does():
    worse = smo("worse")
    assert worse["dual"] == 0
    assert worse["primal"] >= 10


def test_27f_the_mistakes_end_long_before_the_violation():
    progress = smo("progress")
    assert len(progress) - 1 > 6 + 30
    assert progress.mistakes[6] == 0
    assert progress.violation[6] > 0.1
    assert progress.violation.iloc[-1] <= 1e-3


def test_27_v_is_the_b_that_a_point_asks_for():
    solve = smo("solve")
    frame = solve.trace[5]
    assert frame.iterate.v == pytest.approx(solve.y - (frame.decision - frame.intercept))


def test_27_every_rule_reaches_the_optimum_and_those_that_look_further_need_fewer_steps():
    ours = smo("results").loc[["second_order", "max_violating", "platt", "random"]]
    assert ours.steps.is_monotonic_increasing
    assert ours["dual objective"].tolist() == pytest.approx(
        [smo("solve").trace[-1].dual_objective] * 4, 1e-5
    )


def test_27_solved_exercises_enter_the_race_and_the_duel():
    answers = {name: EXERCISES[name].solution for name in ("smo_step", "select_pair")}
    assert run_cell("16-smo-by-hand", "results", **answers)["results"].result["yours"] == "solved"
    yours, ours = run_cell("16-smo-by-hand", "duel", **answers)["duel"].models
    assert yours.selection is answers["select_pair"]
    assert yours.alpha_ == pytest.approx(ours.alpha_, abs=0.05)
