"""The facts of lessons 1, 7, 8, 10 and 11, on the street, the hulls and feature space."""

from functools import partial

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.spatial import ConvexHull

from svm_widgets.viewdata.hulls import ClassWeights, reduced_hull
from tests.course.lessons import fresh, mistakes, support

street = partial(fresh, "01-the-widest-street")
hulls = partial(fresh, "04-convex-hulls")
trick = partial(fresh, "05-the-kernel-trick")
kernels = partial(fresh, "06-kernels-and-predictions")


def dots(frame):
    classes = [ClassWeights.of(frame, sign) for sign in (1, -1)]
    return [each.weights @ frame.trace.X[each.members] for each in classes]


def apart(frame):
    return np.linalg.norm(np.subtract(*dots(frame)))


def test_1a_no_line_has_a_wider_street_than_the_one_that_three_points_touch():
    game = street("game")
    guess = game.panel("data").guess
    assert game.frame.primal_objective < guess.objective < np.inf
    turns = np.linspace(0, 2 * np.pi, 20_000)
    along = game.X @ [np.cos(turns), np.sin(turns)]
    widest = (along[game.y > 0].min(axis=0) - along[game.y < 0].max(axis=0)).max()
    assert [widest, game.frame.margin_width] == pytest.approx([1.51, 1.51], abs=0.005)
    assert support(game.frame) == 3


def test_1b_only_a_ringed_point_moves_the_street():
    best = street("best")
    before, w = best.frame, best.model.coef_[0]
    faint, ringed = before.alpha.argmin(), before.alpha.argmax()
    best.move_point(faint, best.X[faint] + 0.3 * best.y[faint] * w)
    assert best.frame.margin_width == pytest.approx(before.margin_width)
    best.move_point(ringed, best.X[ringed] - 0.3 * best.y[ringed] * w)
    assert best.frame.margin_width < before.margin_width - 0.1
    assert best.frame.margin_width * np.linalg.norm(best.model.coef_) == pytest.approx(2)


def test_1c_the_wide_street_survives_jiggling():
    jiggled = street("jiggled")
    assert jiggled.loc[0].tolist() == [0, 0]
    assert jiggled.upright[0.3] > 10 * jiggled["widest street"][0.3] > 0


def test_7a_the_dots_end_a_street_apart_on_a_corner_and_an_edge():
    explorer = hulls("hulls")
    assert apart(explorer.frame) == pytest.approx(1.51, abs=0.005)
    counts = [np.count_nonzero(explorer.frame.alpha[explorer.y == label]) for label in (1, -1)]
    assert sorted(counts) == [1, 2]


def test_7b_a_small_c_shrinks_the_hulls_towards_the_means():
    reduced = hulls("reduced")

    def area():
        circles = ClassWeights.of(reduced.frame, 1)
        return ConvexHull(reduced_hull(reduced.X[circles.members], circles.caps)).volume

    before = area()
    assert apart(reduced.frame) == pytest.approx(0.18, abs=0.005)
    reduced.C = 0.01
    assert area() < before / 10
    assert apart(reduced.frame) == pytest.approx(2.53, abs=0.005)
    assert dots(reduced.frame)[0] == pytest.approx(reduced.X[reduced.y > 0].mean(axis=0), abs=0.15)
    assert hulls("shrinking")["‖p₊ − p₋‖"].iloc[-1] == pytest.approx(apart(reduced.frame))


def test_8a_one_line_above_is_two_cuts_below():
    line = trick("line")
    assert mistakes(line.frame) == 0
    cuts = [brentq(lambda x: line.frame.decide([[x]])[0], 0, end) for end in (-3, 3)]
    assert cuts == pytest.approx([-1.27, 1.27], abs=0.005)
    line.kernel = "linear"
    assert (line.frame.decision < 0).all()
    assert mistakes(line.frame) == 5


def test_8b_xor_needs_the_product_and_the_rings_the_squares():
    sheet, weights = trick("sheet"), trick("weights")
    assert mistakes(sheet.frame) == 0
    sheet.load("rings")
    assert (sheet.kernel, sheet.degree, mistakes(sheet.frame)) == ("poly", 2, 0)
    assert weights.pop("same f").all()
    assert weights.loc["xor"].abs().idxmax() == "x₁x₂"
    assert set(weights.loc["rings"].abs().nlargest(2).index) == {"x₁²", "x₂²"}


def eigenvalues(kernel):
    spectrum = kernels("spectrum")
    spectrum.kernel = kernel
    return np.linalg.eigvalsh(spectrum.frame.iterate.Q), spectrum.panel("kernel").headline


@pytest.mark.parametrize(("kernel", "rank"), [("linear", 2), ("poly", 6), ("rbf", 60)])
def test_10a_the_rank_counts_the_features(kernel, rank):
    values, heading = eigenvalues(kernel)
    assert np.sum(values > 1e-10) == rank
    assert f"ank {rank}" in heading


def test_10b_the_sigmoid_is_no_kernel():
    assert eigenvalues("sigmoid")[0].min() == pytest.approx(-4.5, abs=0.05)


def test_10c_sums_and_products_are_kernels():
    assert (kernels("smallest") > -1e-9).tolist() == [True, True, False, False]


def test_11a_under_a_narrow_kernel_the_nearest_points_decide():
    ballot = kernels("ballot")

    def strongest_two():
        sizes = ballot.frame.explain(ballot.probe).term.drop("b").abs()
        return sizes.nlargest(2) / sizes.sum()

    assert ballot.frame.decide([ballot.probe]) < -1
    assert (support(ballot.frame), strongest_two().sum() < 0.3) == (25, True)
    ballot.gamma = 10
    assert (support(ballot.frame), strongest_two().sum() > 0.8) == (53, True)
    nearest = np.linalg.norm(ballot.X - ballot.probe, axis=1).argsort()[:2]
    assert set(strongest_two().index) == set(nearest)


def test_11b_far_from_the_data_f_is_b():
    ballot = kernels("ballot")
    ballot.gamma = 10
    corners = [[x, y] for x in (-2.8, 2.8) for y in (-2.3, 2.3)]
    assert [*ballot.frame.decide(corners), ballot.frame.intercept] == pytest.approx(
        [-0.005] * 5, abs=5e-4
    )
