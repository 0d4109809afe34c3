"""The facts of lessons 22, 23 and 25.

A test's name starts with its question, or else its lesson.
"""

from functools import partial

import numpy as np
import pytest

from tests.course.lessons import fresh, outside, run_cell

classes = partial(fresh, "12-many-classes-or-one")
selection = partial(fresh, "14-model-selection")


def test_22a_each_duel_has_support_vectors_of_its_own():
    three, supporters = classes("three"), []
    for rival in "BC":
        three.classes = ("A", rival)
        rows = three.trace.rows[three.frame.alpha > 0]
        supporters.append(set(rows[three.y[rows] == "A"]))
    first, second = supporters
    assert all([first - second, second - first, first & second])


def test_22b_the_votes_tie_at_the_origin():
    assert sorted(classes("duels").winner) == ["A", "B", "C"]


def test_22_the_explorer_and_the_table_of_duels_have_opposite_signs():
    three = classes("three")
    three.classes = ("A", "B")
    assert set(three.y[three.trace.rows[three.trace.y > 0]]) == {"B"}
    assert three.frame.decide(np.zeros((1, 2))) == pytest.approx(-classes("duels").f["AB"])


def test_22c_one_vs_rest_has_fewer_and_larger_problems():
    three = classes("three")
    assert [len(alpha) for alpha in three.model.alpha_] == [40] * 3
    three.multiclass = "ovr"
    assert [len(alpha) for alpha in three.model.alpha_] == [60] * 3
    assert classes("schemes").problems.tolist() == [3, 3, 45, 10]


def test_23a_a_larger_nu_leaves_more_points_out():
    cloud = classes("cloud")
    assert np.flatnonzero(cloud.model.predict(cloud.X) < 0).tolist() == [55, 56, 57, 58, 59]
    places = np.random.default_rng(0).uniform(-3, 3, (2000, 2))
    area = np.mean(cloud.frame.decide(places) > 0)
    cloud.nu = 0.3
    assert np.mean(cloud.frame.decide(places) > 0) < 0.8 * area
    assert outside(cloud.frame) == 17
    assert cloud.frame.alpha.sum() == pytest.approx(18)


@pytest.mark.parametrize("turn", [0, 0.4, 0.8])
def test_23b_more_strays_than_nu_allows_are_taken_in(turn):
    cloud = classes("cloud")
    angles = turn + np.arange(6) * np.pi / 3
    for point in np.column_stack([np.cos(angles), np.sin(angles)]):
        cloud.add_point(2.8 * point / abs(point).max())
    assert outside(cloud.frame) <= 6
    assert (cloud.model.predict(cloud.X[55:60]) > 0).any()


def test_23c_nu_promises_nothing_about_new_points():
    left_out = classes("left_out")
    assert (left_out["training points outside"] <= left_out["ν"]).all()
    assert left_out.iloc[-1].tolist() == pytest.approx([0.1, 5, 0, 0.46], abs=0.01)


@pytest.fixture(scope="module")
def searched():
    return run_cell("14-model-selection", "report")


def test_25a_the_cell_with_no_training_error_validates_badly(searched):
    flexible = searched["report"].loc["most flexible"]
    assert [flexible.C, flexible.gamma] == [max(v) for v in searched["found"].grid.values()]
    assert [flexible.training, flexible.validation] == pytest.approx([0, 0.25])


def test_25b_the_best_cell_lies_in_a_diagonal_valley(searched):
    tuning = selection("tuning")
    panel = tuning.panel("search")
    panel.wait()
    panel.use_best()
    assert (tuning.C, tuning.gamma) == (16, 0.25)
    scores = panel.search.cv_results_["mean_test_score"]
    assert scores == pytest.approx(searched["found"].cv_results_["mean_test_score"])
    good = searched["cells"][scores >= 0.85]
    place = np.log(good[["param_C", "param_gamma"]].astype(float))
    assert place.corr().iloc[0, 1] < -0.6


def test_25c_the_winners_validation_error_flatters_it(searched):
    report = searched["report"]
    best = report.loc["best by validation"]
    assert best.validation == pytest.approx(0.117, abs=5e-4)
    assert best.test == pytest.approx(0.16, abs=0.005)
    assert best.test < report.test["most flexible"]


def test_25_the_best_cell_seems_to_beat_chance_on_random_labels():
    assert max(selection("claims")) < 0.5


def test_25d_standardising_lets_the_kernel_see_the_useful_feature():
    units = selection("units")

    def held_out_error():
        held_out = units._experiment.data.held_out
        return 1 - units.model.score(held_out.X, held_out.y)

    assert held_out_error() == pytest.approx(0.5, abs=0.12)
    units.standardise = True
    assert held_out_error() < 0.05
