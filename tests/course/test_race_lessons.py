"""The facts of lessons 28 and 29, on the other solvers."""

from functools import partial

import numpy as np
import pytest

from svm_widgets.exercises import EXERCISES
from tests.course.lessons import fresh, run_cell

solvers = partial(fresh, "17-other-solvers")


@pytest.fixture(scope="module")
def costs():
    return solvers("costs")


def test_28a_the_interior_point_method_moves_every_variable():
    ways = solvers("ways")
    assert all(frame.alpha.all() for frame in ways.trace[1:-1])
    assert not ways.frame.alpha.all()
    ways.solver = "smo"
    assert np.count_nonzero(ways.trace[5].alpha) <= 10


def test_28b_frank_wolfe_zigzags_where_smo_does_not():
    walk = solvers("walk")
    moves = np.diff([frame.iterate.beta @ walk.X for frame in walk.trace], axis=0)
    assert np.mean((moves[1:] * moves[:-1]).sum(axis=1) < 0) > 0.5
    walk.solver = "smo"
    assert len(walk.trace) < len(moves) / 3


def test_28c_smo_walks_a_staircase_to_the_optimum_that_all_share():
    smo, *others = solvers("paths").traces

    def moved(trace):
        return np.count_nonzero(np.diff([frame.alpha for frame in trace], axis=0), axis=1)

    assert set(moved(smo)) == {2}
    assert len({frozenset(frame.moved) for frame in smo[1:]}) == 2
    for other in others:
        assert moved(other).max() == 3
        assert other[-1].alpha == pytest.approx(smo[-1].alpha, abs=0.02)


def test_29a_smo_takes_most_steps_and_least_work():
    smo, gradient, qp = solvers("contest").traces
    assert len(smo) > max(len(gradient), 3 * len(qp))
    assert smo.work[-1] < min(gradient.work[-1], qp.work[-1] / 10)


def test_29b_only_the_interior_point_method_ignores_c(costs):
    contest = solvers("contest")
    contest.C = 1000
    assert len(contest.traces[2]) - 1 < 20
    growth = costs.loc[60, 1000] / costs.loc[60, 1]
    assert [growth.smo > 10, growth.gradient > 50, growth.qp < 2] == [True] * 3


def test_29c_the_interior_point_methods_work_is_cubic(costs):
    growth = costs.loc[300, 1] / costs.loc[60, 1]
    assert growth.qp > 100
    assert growth.smo < growth.qp / 10


def test_29_solved_exercises_enter_the_race_and_reach_the_optimum():
    answers = {name: EXERCISES[name].solution for name in ("downhill", "project")}
    cell = run_cell("17-other-solvers", "final", **answers)
    yours, _, smo = cell["final"].traces
    assert cell["entry"] is cell["mine"]
    assert yours[-1].dual_objective == pytest.approx(smo[-1].dual_objective, rel=1e-3)
