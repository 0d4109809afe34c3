"""The facts of the lessons that go with Gruber's notes.

A test's name starts with its question, or else its lesson.
"""

from functools import partial

import numpy as np
import pytest

from svm_widgets.traces.notation import NOTATIONS
from svm_widgets.viewdata.formulas import conditions
from tests.course.lessons import fresh, run_cell, support

margin = partial(fresh, "02-soft-margin")
dual = partial(fresh, "03-the-dual")
regression = partial(fresh, "07-regression")


def test_2a_a_stray_point_ends_the_hard_margin_but_not_the_soft_one():
    street = margin("street")
    assert street.errors == [None, None]
    assert street.y[street.pinned] == 1
    street.move_point(street.pinned, street.X[street.y < 0].mean(axis=0))
    assert street.errors[0] is not None
    assert street.frames[1].slack[22] > 1


def test_2b_a_larger_c_narrows_the_street_until_there_is_no_slack():
    price = margin("price")
    assert price.frame.margin_width == pytest.approx(1.57, abs=0.005)
    assert price.frame.slack.sum() > 1
    price.C = 10
    assert price.frame.margin_width == pytest.approx(0.47, abs=0.005)
    assert price.frame.slack.sum() == pytest.approx(0, abs=1e-9)


def test_2c_with_no_slack_left_the_fit_freezes():
    price = margin("price")
    price.C = 10
    before = price.frame.decision
    price.C = 1000
    assert price.frame.decision == pytest.approx(before)


def test_2_c_trades_slack_against_the_norm():
    trade = margin("trade").round(8)
    assert trade["Σξ"].is_monotonic_decreasing
    assert trade["½‖w‖²"].is_monotonic_increasing
    assert trade["width"].to_numpy() == pytest.approx(
        2 / np.sqrt(2 * trade["½‖w‖²"].to_numpy()), 1e-5
    )


def test_2_the_class_is_the_sign_of_f_and_the_distance_is_f_over_the_norm():
    cell = run_cell("02-soft-margin", "reading")
    reading, w = cell["reading"], cell["model"].coef_[0]
    assert (np.sign(reading.f) == reading["class"]).all()
    steps = np.outer(reading.distance * reading["class"], w / np.linalg.norm(w))
    assert cell["model"].decision_function(cell["X"] - steps) == pytest.approx(0, abs=1e-9)


def test_3a_stationarity_holds_at_every_step_and_slackness_only_at_the_end():
    saddle = margin("saddle")

    def holding(frame, stationary):
        found = conditions(frame, NOTATIONS["alpha"])
        return [c.holds for c in found if c.source.startswith("∂") == stationary]

    assert all(holding(frame, True) == [True] * 3 for frame in saddle.trace)
    assert saddle.frame.step == 3
    assert not all(holding(saddle.frame, False))
    assert holding(saddle.trace[-1], False) == [True, True]


def test_3b_the_dual_stays_below_the_primal_and_meets_it():
    table = margin("saddle").trace.table()
    assert table.dual_objective.max() <= table.primal_objective.min() + 1e-12
    last = margin("climb").iloc[-1]
    assert last.dual == pytest.approx(last.primal) == pytest.approx(4.996, abs=5e-4)
    assert margin("climb")["Σαy"].to_numpy() == pytest.approx(0, abs=1e-12)


def test_4a_the_fit_is_the_hard_margin_until_the_cap_meets_the_tallest_bar():
    box = dual("box")
    alpha = box.frame.alpha
    assert alpha.max() == pytest.approx(0.87, abs=0.005)
    for settings in ({"C": 0.9}, {"variant": "hard-svc"}):
        box.update(**settings)
        assert box.frame.alpha == pytest.approx(alpha)
    box.update(variant="c-svc", C=0.8)
    assert abs(box.frame.alpha - alpha).max() > 0.05


def test_4b_q_is_k_with_the_mixed_blocks_negated():
    box = dual("box")
    K, mixed = box.X @ box.X.T, box.y[:, None] != box.y
    assert np.allclose(box.frame.iterate.Q, np.where(mixed, -K, K))


def test_4_cvxopt_agrees_given_q_but_not_given_the_misprint():
    alphas = dual("alphas")
    assert abs(alphas.cvxopt - alphas.explorer).max() < 5e-4
    assert abs(alphas["without the labels"] - alphas.explorer).max() > 10


def test_5a_a_violator_gains_slack_but_its_alpha_stays_at_the_cap():
    kinds = dual("kinds")
    row, before = kinds.pinned, kinds.frame
    assert before.slack[row] > 1
    kinds.move_point(row, [-1.2, -1.0])
    assert kinds.frame.alpha[row] == before.alpha[row] == kinds.C
    assert kinds.frame.slack[row] > before.slack[row] + 1
    kinds.move_point(row, [2, 2])
    assert kinds.frame.alpha[row] == 0


def test_5b_deleting_a_point_moves_the_boundary_only_if_it_is_a_support_vector():
    kinds = dual("kinds")
    X, before = kinds.X, kinds.frame
    for row in [0, 20, *np.flatnonzero(before.alpha)]:
        kinds.remove_point(int(row))
        moved = abs(kinds.frame.decide(X) - before.decision).max() > 1e-6
        assert moved == (before.alpha[row] > 0)
        kinds.undo()


def test_5_the_three_kinds_lie_on_the_staircase():
    frame = dual("kinds").frame
    yf = frame.trace.y * frame.decision
    assert yf[frame.role == "inactive"].min() >= 1
    assert yf[frame.role == "free"] == pytest.approx([1, 1, 1])
    assert yf[frame.role == "bounded"].max() <= 1


def test_5_the_support_vectors_alone_give_the_same_line():
    cell = run_cell("03-the-dual", "few")
    assert len(cell["y"]) - len(cell["kept"]) == 21
    assert cell["few"].coef_ == pytest.approx(cell["whole"].coef_)
    assert cell["few"].intercept_ == pytest.approx(cell["whole"].intercept_)


def test_5_a_point_at_the_cap_can_lie_on_the_margin():
    assert dual("corner").loc[3].tolist() == pytest.approx([1, 1])


def test_6a_marginal_support_vectors_agree_on_b_and_the_others_miss_by_their_slack():
    implied, frame = dual("implied"), dual("offset").frame
    assert support(frame) == 9
    assert frame.intercept == pytest.approx(-0.114, abs=5e-4)
    miss = abs(implied["y − w·x"] - frame.intercept)
    assert miss[implied.role == "free"].tolist() == pytest.approx([0] * 3, abs=1e-9)
    capped = implied.role == "bounded"
    assert miss[capped].tolist() == pytest.approx(implied["ξ"][capped].tolist())
    assert miss[capped].min() > 0.1


def test_6b_with_no_marginal_support_vector_b_is_the_middle_of_an_interval():
    offset = dual("offset")
    offset.C = 0.01
    frame, y = offset.frame, offset.y
    assert "free" not in frame.role
    implied, is_floor = y - frame.decision + frame.intercept, (frame.alpha == 0) == (y > 0)
    low, high = implied[is_floor].max(), implied[~is_floor].min()
    assert high - low > 0.01
    assert frame.intercept == pytest.approx((low + high) / 2)
    for b in (low, high):
        slack = np.maximum(0, 1 - y * (frame.decision - frame.intercept + b))
        assert slack.sum() == pytest.approx(frame.slack.sum())


@pytest.mark.parametrize(("target", "pair"), [(1.2, [1, 0]), (0.5, [0, 0]), (-0.3, [0, 1])])
def test_12a_alpha_acts_above_the_tube_and_alpha_star_below(target, pair):
    tube = regression("tube")
    assert tube.frame.role[tube.pinned] == "inactive"
    tube.set_target(tube.pinned, target)
    assert tube.frame.alpha.reshape(2, -1)[:, 10].tolist() == pair


def test_12b_a_point_above_the_tube_pulls_no_harder_from_further_away():
    tube = regression("tube")
    tube.set_target(10, 1.0)
    before = tube.frame
    tube.set_target(10, 1.5)
    assert tube.frame.decision == pytest.approx(before.decision)
    assert tube.frame.slack[10] == pytest.approx(before.slack[10] + 0.5)


def test_12_the_forces_give_the_slope_and_balance_and_are_capped():
    cell = run_cell("07-regression", "forces")
    forces = cell["forces"]
    assert (forces["α"] - forces["α*"]) @ cell["x"] == pytest.approx(cell["slope"])
    assert forces["α"].sum() == pytest.approx(forces["α*"].sum())
    assert forces[["η", "η*"]].min().tolist() == [0, 0]


def test_13a_each_point_has_two_rows_that_are_each_others_negative():
    blocks = regression("blocks")
    inner = blocks.X @ blocks.X.T
    assert np.allclose(blocks.frame.iterate.Q, np.block([[inner, -inner], [-inner, inner]]))
    shown = blocks.panel("kernel").matrix
    first, second = shown.values[shown.points == 7]
    assert shown.values.shape == (40, 40)
    assert first == pytest.approx(-second)


def test_13b_a_point_on_either_edge_of_the_tube_fixes_b():
    cell = run_cell("07-regression", "edge")
    marginal = cell["edge"][cell["fit"].role == "free"]
    assert (marginal["α"] > 0).tolist() == [True, False]
    assert marginal.b.tolist() == pytest.approx([cell["fit"].intercept] * 2)
    assert cell["fit"].intercept == pytest.approx(0.482, abs=5e-4)


def test_13_the_minimum_of_the_block_problem_is_minus_the_primal():
    cell = run_cell("07-regression", "minimum")
    assert cell["minimum"] == pytest.approx(-cell["fit"].primal_objective)
