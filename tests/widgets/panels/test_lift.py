"""The lift, against explicit feature maps."""

import numpy as np
import pytest
from sklearn import svm
from sklearn.decomposition import PCA

import svm_widgets as sw
from svm_widgets.datasets import load
from svm_widgets.kernels import KERNELS
from svm_widgets.session.experiment import Experiment
from svm_widgets.session.plane import Plane
from svm_widgets.session.settings import Settings
from svm_widgets.traces.notation import NOTATIONS
from svm_widgets.viewdata import exact_axis
from svm_widgets.viewdata.feature_space import floor_of
from svm_widgets.viewdata.lift import Camera, distances
from svm_widgets.viewdata.points import DrawnPoints
from svm_widgets.widgets.toolkit.surface import Drag

QUADRATIC = {"kernel": "poly", "degree": 2, "gamma": 1.0, "coef0": 1.0, "tol": 1e-9}


def phi(X):
    """All products of two of (1, x), whose dot product is (1 + x·z)²."""
    extended = np.column_stack([np.ones(len(X)), X])
    return np.einsum("ni,nj->nij", extended, extended).reshape(len(X), -1)


def ball(n, features):
    X = np.random.default_rng(1).standard_normal((n, features)) * np.linspace(1, 0.5, features)
    return X, np.where((X**2).sum(axis=1) > 0.5 * features, 1, -1)


def lift_of(*data, **settings):
    explorer = sw.explore(*data, views=["lift"], **settings)
    return explorer, explorer.panel("lift")


@pytest.mark.parametrize(("model", "reference"), [("c-svc", svm.SVC), ("nu-svc", svm.NuSVC)])
def test_heights_are_distances_from_the_plane_of_an_explicit_map(model, reference):
    X, y = ball(60, 2)
    explorer, panel = lift_of(X, y, model=model, **QUADRATIC)
    flat = reference(kernel="linear", tol=1e-9).fit(phi(X), y)
    expected = flat.decision_function(phi(X)) / np.linalg.norm(flat.coef_)
    np.testing.assert_allclose(distances(explorer.frame), expected, atol=1e-4)
    lifted = panel.lifted
    above = lifted.points[:, 2] - lifted.plane.outline[0, 2]
    np.testing.assert_allclose(above / above.max(), expected / expected.max(), atol=1e-4)
    explorer.pinned = top = int(expected.argmax())
    assert panel.chart.note == f"Point {top} is {expected[top]:.3g} above the plane"


def test_the_sheet_meets_the_plane_along_the_boundary():
    explorer, panel = lift_of(*ball(60, 2), **QUADRATIC)
    window, cut = panel.lift.window, panel.lifted.boundary
    middle = np.mean([window.x_range, window.y_range], axis=1)
    cut = cut[np.isfinite(cut[:, 0])]
    f = explorer.model.decision_function(middle + cut[:, :2] * window.size / 2)
    np.testing.assert_allclose(f, 0, atol=0.02)
    np.testing.assert_allclose(cut[:, 2], panel.lifted.plane.outline[0, 2])


@pytest.mark.parametrize("model", ["c-svc", "nu-svc", "svdd"])
def test_the_floor_is_the_pca_of_an_explicit_map_less_w(model):
    X, y = ball(120, 4)
    trace = sw.trace(sw.estimators.make_model(model, **QUADRATIC), X[:90], y[:90])
    w = trace[-1].dual_coef @ phi(X[:90])
    rest = phi(X) - np.outer(phi(X) @ w, w) / (w @ w)
    pca = PCA(2).fit(rest[:90])
    floor, expected = floor_of(trace), pca.transform(rest)
    expected *= np.sign(expected[0] * floor.points[0])
    np.testing.assert_allclose(floor.points, expected[:90], atol=1e-7)
    np.testing.assert_allclose(floor.of(X[90:]), expected[90:], atol=1e-7)


def test_a_floor_from_a_sample_is_still_a_projection_at_right_angles_to_w():
    X, y = ball(700, 3)
    trace = sw.trace(sw.SVC(**QUADRATIC), X, y)
    centred, points = (each - each.mean(axis=0) for each in (phi(X), floor_of(trace).points))
    directions = np.linalg.lstsq(centred, points, rcond=1e-10)[0]
    np.testing.assert_allclose(centred @ directions, points, atol=1e-6)
    np.testing.assert_allclose(directions.T @ directions, np.eye(2), atol=1e-6)
    np.testing.assert_allclose(trace[-1].dual_coef @ phi(X) @ directions, 0, atol=1e-6)


def test_one_feature_lifts_to_a_parabola_that_a_line_cuts_twice():
    x = np.array([-3.0, -2, -1, 0, 1, 2, 3])[:, None]
    _, panel = lift_of(x, np.where(np.abs(x[:, 0]) > 1.5, 1, -1), C=1e3, **QUADRATIC)
    # By hand: the margins pass through x² = 1 and x² = 4.
    np.testing.assert_allclose(panel.lifted.heights, (2 * x[:, 0] ** 2 - 5) / 3, atol=1e-6)
    cuts = panel.lifted.boundary[:, 0] * panel.lift.window.x_range[1]
    np.testing.assert_allclose(cuts, [-(2.5**0.5), 2.5**0.5], atol=0.01)


def test_the_slider_straightens_a_regressions_tube():
    explorer, panel = lift_of("sinc", epsilon=0.2, tol=1e-9)
    residuals = explorer.y - svm.SVR(epsilon=0.2, gamma=0.5, tol=1e-9).fit(
        explorer.X, explorer.y
    ).predict(explorer.X)
    upper, lower = (edge.outline[:, 2] for edge in panel.lifted.edges)
    assert np.ptp(upper) == np.ptp(lower) == 0
    heights = np.interp(residuals, [-0.2, 0.2], [lower[0], upper[0]])
    np.testing.assert_allclose(panel.lifted.points[:, 2].clip(lower[0], upper[0]), heights, 1e-3)
    panel.raised.value = 0
    assert np.corrcoef(panel.lifted.points[:, 2], explorer.y)[0, 1] == pytest.approx(1)


def test_a_one_class_plane_lies_between_the_origin_and_the_points_inside():
    explorer, panel = lift_of("cloud", model="one-class", nu=0.2)
    [origin], plane = panel.lifted.edges, panel.lifted.plane.outline[0, 2]
    assert origin.name == "origin"
    assert origin.outline[0, 2] < plane
    is_clear = explorer.frame.role != "free"
    is_above = panel.lifted.points[:, 2] > plane
    np.testing.assert_array_equal(is_above[is_clear], explorer.frame.role[is_clear] == "inactive")


def test_the_camera_is_a_rotation_and_keeps_the_picture_inside_the_plot():
    rng = np.random.default_rng(0)
    corners = np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (0, 1)])
    for turn, tilt, *size in rng.uniform([-180, 0, 150, 100], [180, 90, 1500, 900], (50, 4)):
        camera = Camera(turn, tilt, size).project
        assert np.abs(camera(corners) - 0.5).max() <= 0.5 + 1e-12
        origin, *ends = camera(np.vstack([np.zeros(3), np.eye(3)[:2]])) * size
        long, short = np.linalg.svd(ends - origin, compute_uv=False)
        assert short / long == pytest.approx(np.sin(np.radians(tilt)))


def test_a_drag_turns_it_and_the_code_keeps_the_view():
    explorer, panel = lift_of("rings")
    assert "turn" not in explorer.to_code()
    before, drag = panel.places, Drag(shift=(0.1, 0.0))
    panel.surface.on_drag(drag)
    drag.shift = (0.25, -0.2)
    panel.surface.on_drag(drag)
    assert (panel.turn.value, panel.tilt.value) == (85, 30)
    assert not np.allclose(panel.places, before)
    panel.raised.value = 0.5
    exec(explorer.to_code(), names := {})
    [again] = (each for each in names.values() if isinstance(each, sw.Explorer))
    np.testing.assert_allclose(again.panel("lift").places, panel.places)


@pytest.mark.parametrize("variant", sw.VARIANTS)
def test_every_kernel_and_step_draws_over_a_floor_that_stands_still(variant):
    explorer, panel = lift_of(model=variant)
    for kernel in KERNELS:
        explorer.kernel = kernel
        if explorer.error is None:
            floor, last = panel.lifted.points[:, :2], panel.lifted.heights
            for step in (1, 0):
                explorer.seek(step)
                assert np.isfinite(panel.places).all()
                np.testing.assert_array_equal(panel.lifted.points[:, :2], floor)
            assert len(explorer.trace) == 1 or not np.array_equal(panel.lifted.heights, last)
    explorer.close()


def test_the_margin_picture_is_the_lift_from_the_side_with_a_place_for_every_row():
    X, y = ball(120, 4)
    y = np.where(X[:, 0] > 1, 2, y)
    experiment = Experiment.run(load(X, y), Settings(split=0.25, **QUADRATIC))
    solved, cast = experiment.trace[-1], DrawnPoints(experiment.data, experiment.classes)
    plane = Plane.around(experiment.dataset, "margin")
    window = exact_axis.window(plane, solved, cast, NOTATIONS["alpha"])

    rows = experiment.trace.rows
    flat = svm.SVC(kernel="linear", tol=1e-9).fit(phi(X[rows]), y[rows])
    w = flat.coef_[0]
    rest = phi(X) - np.outer(phi(X) @ w, w) / (w @ w)
    across = PCA(1).fit(rest[rows]).transform(rest)[:, 0]
    across *= np.sign(across[rows[0]] * window.across[rows[0]])
    expected = np.column_stack([across, flat.decision_function(phi(X))])
    is_training = experiment.data.weight > 0
    places = exact_axis.places(solved, window, cast)
    np.testing.assert_allclose(places[is_training], expected[is_training], atol=1e-3)
    held_out = exact_axis.held_out_places(solved, window, cast)
    np.testing.assert_allclose(held_out, window.clip(expected[~is_training]), atol=1e-3)
