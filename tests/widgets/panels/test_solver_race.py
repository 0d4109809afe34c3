"""The race by work, the landscape, and what the views say of each solver's steps."""

import itertools

import numpy as np
import pytest

import svm_widgets as sw
from svm_widgets.solvers import SOLVERS, textbook
from svm_widgets.traces.notation import NOTATIONS
from svm_widgets.traces.steps import parabola
from svm_widgets.viewdata import status
from svm_widgets.viewdata.landscape import Landscape
from svm_widgets.widgets.panels.data.layers import Points
from tests.truth import FORMS, kernel_matrix, model_for, problem_for
from tests.widgets.inside import dashboard
from tests.widgets.picture import spots

ALPHA = NOTATIONS["alpha"]
RIVALS = ["smo", "frank-wolfe", "qp"]


def race_on(data, solvers=RIVALS, **settings):
    models = [sw.SVC(solver=solver) for solver in solvers]
    return sw.compare(data, models=models, views=["landscape", "convergence"], **settings)


def test_point_tools_come_only_with_the_points():
    race = race_on("three-points", kernel="linear", tol=0.02)
    assert "svmw-hidden" in dashboard(race).tools.widget._dom_classes
    race.views = ["data", "convergence"]
    assert "svmw-hidden" not in dashboard(race).tools.widget._dom_classes


def test_a_multiplier_that_only_tends_to_zero_makes_no_point_solid():
    explorer = sw.explore("five-points", kernel="linear", solver="frank-wolfe", tol=0.01)
    assert explorer.frame.alpha[4] > 0
    solid = spots(*explorer.panel("data").layer(Points).solid)
    assert sorted(solid.tolist()) == [[0, 2], [2, 0], [2, 2]]


def test_the_transport_gives_each_solver_the_same_work():
    race = race_on("three-points", kernel="linear", tol=0.02)
    traces, seen = race.traces, set()
    race.seek(0)
    assert [frame.step for frame in race.frames] == [0, 0, 0]
    while not all(frame.is_last for frame in race.frames):
        race.step()
        frames = race.frames
        budget = max(frame.work for frame in frames)
        for frame in frames:
            assert frame.is_last or frame.trace.work[frame.step + 1] > budget
        steps = tuple(frame.step for frame in frames)
        assert steps not in seen
        seen.add(steps)
    for model, trace in enumerate(traces):
        assert {steps[model] for steps in seen} >= set(range(1, len(trace)))


def test_the_gap_is_drawn_against_work():
    race = race_on("moons")
    panel = race.panel("convergence")
    for curve, trace in zip(panel.gap.curves, race.traces, strict=False):
        work = 10 ** np.interp(curve.x[-1], [0, 1], [panel.gap.work.low, panel.gap.work.high])
        assert work == pytest.approx(trace[-1].work)
    assert 10 ** panel.gap.curves[1].y[-1] == pytest.approx(race.traces[1][-1].gap)
    assert "B frank-wolfe" in panel.gap.note
    assert race.panel("convergence", 2) is panel


def test_a_step_by_hand_in_a_race_is_the_first_models_next_step():
    race = race_on("moons", ["smo", "qp"])
    race.seek(3)
    before = race.frames[0].step
    assert race.move_by_hand([7, 52])
    assert (race.frames[0].step, race.frames[0].by_hand) == (before + 1, True)


def test_the_landscape_of_three_points_is_the_whole_dual():
    race = race_on("three-points", kernel="linear")
    panel, X, y = race.panel("landscape"), race.X, race.y
    assert "exactly" in panel.headline
    assert set(zip(panel.feasible.x, panel.feasible.y, strict=True)) == {(0, 0), (1, 0), (0, 1)}
    for path, trace in zip(panel.paths, race.traces, strict=False):
        np.testing.assert_allclose(np.c_[path.x, path.y][:12], [f.alpha[1:] for f in trace[:12]])

    # D by hand is constant along each contour.
    alpha = np.c_[panel.contours.x + panel.contours.y, panel.contours.x, panel.contours.y]
    D = np.square((alpha * y) @ X).sum(axis=1) / 2 - alpha.sum(axis=1)
    assert np.nanmax(np.abs(np.diff(D))) < 0.01 * (np.nanmax(D) - np.nanmin(D))
    smo = np.diff(np.c_[panel.paths[0].x, panel.paths[0].y], axis=0)
    assert len(smo) > 6
    assert np.isclose(smo[:, 0] * smo[:, 1] * smo.sum(axis=1), 0, atol=1e-15).all()  # A staircase.


def test_with_more_points_it_is_the_best_plane_through_the_optimum():
    X, y, _ = problem_for("c-svc", 20)
    trace = sw.trace(model_for("c-svc", solver="frank-wolfe", max_iter=30), X, y)
    land, optimum = Landscape.of([trace], ALPHA), model_for("c-svc").fit(X, y).alpha_
    np.testing.assert_allclose(land.origin, optimum, atol=1e-8)
    rows = np.array([frame.alpha for frame in trace]) - optimum
    sizes = np.linalg.eigvalsh(rows.T @ rows)
    assert land.held == pytest.approx(sizes[-2:].sum() / sizes.sum())
    assert np.square(land.paths[0]).sum() == pytest.approx(sizes[-2:].sum())
    beta = y * (optimum + land.contours @ land.reader.T)
    D = ((beta @ kernel_matrix(X, X)) * beta).sum(axis=1) / 2 - (beta * y).sum(axis=1)
    assert np.nanmax(np.abs(np.diff(D))) < 0.01 * (np.nanmax(D) - np.nanmin(D))


@pytest.mark.parametrize("n", [2, 3, 12])
@pytest.mark.parametrize(("name", "intercept"), FORMS)
def test_every_path_lies_in_the_drawn_feasible_set(name, intercept, n):
    X, y, _ = problem_for(name, n)
    y = np.resize([1.0, -1.0], n) if name.endswith("svc") else y
    traces = [sw.trace(model_for(name, intercept, solver=s), X, y) for s in ("smo", "qp")]
    land = Landscape.of(traces, NOTATIONS["lambda"])
    assert np.isfinite(land.limits).all()
    assert (np.diff(land.limits) > 0).all()
    ways = np.array([[np.cos(a), np.sin(a)] for a in np.arange(12)]).T
    reach = (land.feasible @ ways).max(axis=0) + 0.03 * np.ptp(land.feasible) + 1e-9
    assert (np.vstack(land.paths) @ ways <= reach).all()


def test_a_model_with_another_dual_is_named_and_not_drawn():
    both = sw.compare(models=[sw.SVC(), sw.SVC(gamma=3.0)], views=["landscape"])
    panel = both.panel("landscape")
    assert "B: another dual" in panel.chart.note
    assert (len(panel.paths[0].x) > 0, len(panel.paths[1].x)) == (True, 0)


@pytest.mark.parametrize("solver", ["gradient", "frank-wolfe", "sgd"])
def test_a_steps_parabola_is_the_dual_on_the_way_to_its_aim(solver):
    X, y, _ = problem_for("c-svc", 20)
    for frame in sw.trace(model_for("c-svc", False, solver=solver), X, y)[1:8]:
        along, before = parabola(frame, ALPHA), frame.before
        reached = before.alpha + along.length * (frame.aim - before.alpha)
        np.testing.assert_allclose(reached, frame.alpha, atol=1e-10)
        assert along.at(along.length) == pytest.approx(frame.iterate.objective - before.objective)
        best = 1 / frame.step if solver == "sgd" else min(along.unclipped, 1)
        assert along.length == pytest.approx(best)


@pytest.mark.parametrize("solver", [*SOLVERS, textbook.smo])
def test_each_solver_has_a_caption_and_a_picture_at_every_stage(solver):
    explorer = sw.explore(solver=solver, fit_intercept=solver != "sgd", views=["step", "landscape"])
    trace, panel = explorer.trace, explorer.panel("step")
    for step, notation in itertools.product((0, 1, 2, len(trace) - 2, -1), NOTATIONS):
        explorer.notation = notation
        explorer.seek(step)
        assert panel.headline
        assert explorer.panel("landscape").heads.x.size == 1
    explorer.seek(2)
    assert any(mark.x.size for figure in panel.figures for mark in figure.marks[:-3])
    assert trace.solver.takes_smo_steps or trace[2].caption.startswith(trace.solver.caption)


@pytest.mark.parametrize("solver", ["qp", "frank-wolfe", "sgd"])
def test_an_alpha_that_only_tends_to_0_is_not_called_a_support_vector(solver):
    X, y = sw.dataset("moons")
    exact = sw.trace(sw.SVC(fit_intercept=False), X, y)[-1].role != "inactive"
    frame = sw.trace(sw.SVC(solver=solver, fit_intercept=False), X, y)[-2 if solver == "qp" else -1]
    assert np.count_nonzero(frame.alpha) > exact.sum() + 5
    assert np.count_nonzero((frame.role != "inactive") != exact) < len(y) / 10
    assert status.model_sentence(frame).startswith("About")


def test_the_last_caption_says_what_stopped_a_slow_solver():
    X, y = sw.dataset("moons")
    assert "within tol" in sw.trace(sw.SVC(solver="gradient"), X, y)[-1].caption
    assert "at its cap" in sw.trace(sw.SVC(solver="frank-wolfe", C=100), X, y)[-1].caption
