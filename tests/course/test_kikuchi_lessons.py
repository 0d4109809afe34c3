"""The facts of the lessons that go with Kikuchi's slides.

A test's name starts with its question, or else its lesson.
"""

from functools import partial

import numpy as np
import pytest

from svm_widgets.traces.notation import NOTATIONS
from svm_widgets.viewdata.loss import LossCurve
from tests.course.lessons import fresh, mistakes, outside, run_cell, slope, support

loss = partial(fresh, "08-loss-and-lambda")
sparsity = partial(fresh, "09-sparsity-and-squared-losses")
trick = partial(fresh, "10-the-nu-trick")
promise = partial(fresh, "11-what-nu-promises")


def test_14a_only_least_squares_follows_an_outlier():
    losses = loss("losses")
    squared, tube = losses.frames
    assert [slope(squared), slope(tube)] == pytest.approx([0.17, 0.27], abs=0.005)
    row = losses.pinned
    assert tube.slack[row] > 1.5
    losses.set_target(row, (losses.y[row] + tube.decision[row]) / 2)
    assert slope(losses.frames[0]) > slope(squared) + 0.01
    assert losses.frames[1].decision == pytest.approx(tube.decision)


def test_14b_the_slack_is_the_highest_of_three_lines():
    lines = loss("lines")
    three = lines[["0", "r − ε", "−r − ε"]].to_numpy()
    assert three.max(axis=1) == pytest.approx(lines["ξ"].to_numpy())
    shown = [abs(lines.r).argmin(), lines.r.argmax(), lines.r.argmin()]
    assert three[shown].argmax(axis=1).tolist() == [0, 1, 2]


def test_15a_a_large_lambda_flattens_the_curve_and_leaves_the_cap_at_one():
    wave = loss("wave")
    before = wave.frame
    wave.lam = 100
    after = wave.frame
    assert [before.decision.max(), after.decision.max()] == pytest.approx([1.0, 0.11], abs=0.005)
    assert [before.alpha.max(), 100 * after.alpha.max()] == pytest.approx([1, 1])
    assert np.sum(after.role == "bounded") > np.sum(before.role == "bounded")


def test_15b_one_variable_moves_without_a_bias_and_two_with_one():
    wave = loss("wave")
    assert {len(frame.moved) for frame in wave.trace[1:]} == {1}
    wave.fit_intercept = True
    assert {len(frame.moved) for frame in wave.trace[1:]} == {2}
    assert wave.frame.dual_coef.sum() == pytest.approx(0, abs=1e-12)


def test_15_the_gammas_rebuild_the_fit_and_close_the_gap_only_with_half_lambda():
    cell = run_cell("08-loss-and-lambda", "beta")
    alpha, K, y, lam = (cell[name] for name in ("alpha", "K", "y", "lam"))
    assert K @ alpha == pytest.approx(cell["model"].predict(cell["X"]))
    assert [cell["beta"].min(), cell["beta"].max()] == pytest.approx([0, 1])
    assert abs(alpha.sum()) > 0.1
    net, both = cell["gamma_plus"] - cell["gamma_minus"], 1 - cell["beta"]
    minimum = net @ K @ net / (2 * lam) - y @ net + 0.1 * both.sum()
    losses = np.maximum(0, abs(y - K @ alpha) - 0.1).sum()
    assert losses + lam / 2 * alpha @ K @ alpha == pytest.approx(-minimum)


def test_16a_a_wider_tube_has_fewer_support_vectors():
    sparse = sparsity("sparse")
    assert support(sparse.frame) == 16
    for epsilon, count in ((0.2, 5), (0, 40)):
        sparse.epsilon = epsilon
        assert support(sparse.frame) == count


def test_16b_no_point_has_both_multipliers():
    assert not sparsity("counts")["with both γ"].any()


def test_16_points_inside_the_tube_drop_out_of_f():
    counts = sparsity("counts")
    assert (counts["inside the tube"] + counts["support vectors"] == 40).all()
    assert counts["error of the short sum"].max() < 1e-9


def test_17a_the_squared_hinge_lets_an_outlier_pull_without_a_cap():
    hinges = sparsity("hinges")
    before = hinges.frames
    hinges.add_point([-2, -2], 1)
    hinge, squared = hinges.frames
    assert hinge.alpha[-1] == 1
    assert squared.alpha[-1] == pytest.approx(2 * squared.slack[-1]) == pytest.approx(4.7, abs=0.05)
    widening = [
        new.margin_width - old.margin_width for old, new in zip(before, hinges.frames, strict=True)
    ]
    assert widening[1] > 2 * widening[0] > 0


def test_17b_squaring_moves_the_hinge_away_from_the_zero_one_loss_on_mistakes():
    charges = sparsity("charges").set_index("y·f")
    closer = abs(charges.squared - charges["0–1"]) < abs(charges.hinge - charges["0–1"])
    assert charges.index[closer].tolist() == [0.5]
    wrong = charges[charges.index < 0]
    assert ((wrong.squared > wrong.hinge) & (wrong.hinge > 1)).all()


def test_17c_outliers_hold_the_squared_tube_down():
    tubes = sparsity("tubes")
    linear, squared = tubes.frames
    assert squared.dual_coef.min() == pytest.approx(-3.3, abs=0.05)
    assert slope(squared) == pytest.approx(0.15, abs=0.005)
    for row in sorted(np.argsort(linear.slack)[-3:], reverse=True):
        tubes.remove_point(int(row))
    after = [slope(frame) for frame in tubes.frames]
    assert after == pytest.approx([0.3, 0.3], abs=0.02)
    assert after[1] - slope(squared) > 3 * abs(after[0] - slope(linear))


def test_17_both_duals_are_convex():
    assert list(sparsity("eigenvalues").values()) == pytest.approx([0, 0.5], abs=1e-9)


def test_18a_without_the_reward_the_best_rho_is_zero():
    cell = run_cell("10-the-nu-trick", "slide")
    slide = cell["slide"]
    assert slide["share below ρ"].is_monotonic_increasing
    assert slide["mean loss"].is_monotonic_increasing
    assert slide["ρ"][slide["mean loss"].idxmin()] == 0
    assert cell["costs"](0, np.zeros(60))["mean loss"] == 0


def test_18b_with_the_reward_the_best_rho_is_the_solvers():
    slide = trick("slide")
    assert slide["with −νρ"].idxmin() == 2
    assert slide["ρ"][2] == pytest.approx(0.032, abs=5e-4)
    assert slide["share below ρ"][2] <= 0.4 <= slide["share below ρ"][3]
    explorer = trick("trick")
    assert explorer.panel("loss").by_hand.value
    _, violet = LossCurve.of(explorer.frame, NOTATIONS["lambda"]).cost(slide["ρ"].to_numpy())
    assert violet == pytest.approx(slide["with −νρ"].to_numpy())


def test_19a_a_larger_nu_regularises_more():
    machine = trick("machine")
    before = machine.frame
    machine.nu = 0.5
    after = machine.frame
    assert [before.rho / 60, after.rho / 60] == pytest.approx([0.009, 0.051], abs=5e-4)
    assert after.margin_width > before.margin_width
    assert (mistakes(before), mistakes(after)) == (0, 5)


def test_19b_a_larger_nu_needs_more_bars_under_the_same_cap():
    machine = trick("machine")
    machine.nu = 0.5
    assert support(machine.frame) == 34
    assert trick("dials")["largest γ"].tolist() == pytest.approx([1 / 60] * 4)


def test_19_the_gammas_add_up_to_nu_and_give_the_fit_of_lambda_n_rho():
    dials = trick("dials")
    assert dials["Σγ"].tolist() == pytest.approx(dials["ν"].tolist())
    assert dials["λ = nρ"].is_monotonic_increasing
    assert dials["f/ρ against the λ fit"].max() < 1e-6


def test_20a_nu_bounds_margin_errors_and_is_not_the_error_rate():
    shares = promise("shares")
    shares.nu = 0.3
    assert (mistakes(shares.frame), outside(shares.frame), support(shares.frame)) == (1, 12, 26)


def test_20_nu_lies_between_the_two_shares_with_and_without_a_bias():
    sweep = promise("sweep")
    assert set(sweep.bias) == {False, True}
    assert sweep["ν"].between(sweep["margin errors"], sweep["support vectors"]).all()


def test_20b_only_a_bias_limits_nu_to_twice_the_smaller_class():
    ceiling = promise("ceiling")
    ceiling.update(nu=0.3, fit_intercept=True)
    assert ceiling.frame.role[ceiling.y > 0].tolist() == ["bounded"] * 9
    ceiling.nu = 0.31
    assert "nu <= 0.3" in ceiling.error
    ceiling.update(nu=1.0, fit_intercept=False)
    assert ceiling.error is None


def test_20c_below_a_floor_the_street_closes():
    floor = promise("floor")
    wide = floor.frame.margin_width
    floor.nu = 0.3
    assert floor.frame.margin_width < wide
    for nu in (0.2, 0.1):
        floor.nu = nu
        assert "overlap" in floor.error


def test_21a_the_nu_tube_grows_with_the_noise_and_the_fixed_one_overflows():
    tubes = promise("tubes")
    before = tubes.frames
    tubes.noise = 0.4
    after = tubes.frames
    assert [before[0].epsilon, after[0].epsilon] == pytest.approx([0.07, 0.30], abs=0.005)
    assert (outside(before[1]), outside(after[1])) == (3, 24)
    adapting = promise("adapting")
    assert adapting["learnt ε"].is_monotonic_increasing
    assert adapting["outside, ν = 0.3"].between(1, 12).all()


def test_21_without_the_factor_n_no_point_is_left_outside():
    assert not promise("adapting")["outside, without the n"].any()
