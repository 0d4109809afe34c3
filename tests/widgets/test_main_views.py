import numpy as np
import pytest
from sklearn import svm
from sklearn.metrics.pairwise import rbf_kernel

import svm_widgets as sw
from svm_widgets.widgets.panels.data import layers
from tests.widgets.picture import centre, hover, row_target, shapes, spots


def resized(explorer, size):
    panel = explorer.panel("data")
    panel.size = size
    explorer.update()
    return panel


@pytest.fixture(scope="module", params=sw.VARIANTS)
def explorer(request):
    opened = sw.explore(model=request.param, views=["data"])
    yield opened
    opened.close()


def test_the_boundary_and_margins_lie_on_the_models_levels(explorer):
    panel, model = explorer.panel("data"), explorer.model
    margins = shapes(panel.layer(layers.Margins).lines)
    if model.variant.task == "regression":
        assert panel.boundary.y == pytest.approx(model.predict(panel.boundary.x[:, None]), abs=1e-6)
        assert len(margins) == (2 if explorer.frame.epsilon else 0)
        for edge in margins:
            width = np.abs(edge[:, 1] - model.predict(edge[:, :1]))
            assert width == pytest.approx(explorer.frame.epsilon, abs=1e-6)
        return
    tolerance = 0.02 * np.abs(explorer.frame.decision).max()
    assert model.decision_function(spots(panel.boundary)) == pytest.approx(0, abs=tolerance)
    if model.variant.task == "classification":
        levels = model.decision_function(np.vstack(margins))
        assert np.abs(levels) == pytest.approx(1, abs=tolerance)


def test_the_support_vectors_are_solid_and_the_free_ones_have_rings_that_grow(explorer):
    panel, frame = resized(explorer, (1200, 800)), explorer.frame

    def rows_at(found):
        return [np.linalg.norm(panel.canvas.places - place, axis=1).argmin() for place in found]

    solid = rows_at(spots(*panel.layer(layers.Points).solid))
    assert sorted(solid) == sorted(explorer.model.support_)
    rings = shapes(panel.layer(layers.Support).rings, [0])
    ringed = rows_at(map(centre, rings))
    assert ringed == np.flatnonzero(frame.role == "free").tolist()
    widths = np.array([np.ptp(ring[:, 0]) for ring in rings])
    assert (np.diff(widths[np.argsort(np.abs(frame.dual_coef[ringed]))]) > -1e-6).all()


def test_a_crowd_of_bounded_points_gets_no_boxes_or_slack_lines_and_a_few_do():
    def counts(n):
        panel = sw.explore(*sw.dataset("overlapping", n=n), kernel="linear").panel("data")
        rings, slack = panel.layer(layers.Support).rings, panel.layer(layers.Slack).lines
        roles = panel.canvas.frame.role.tolist()
        assert len(shapes(rings, [0])) == roles.count("free") > 0
        return roles.count("bounded"), len(shapes(rings, [1])), len(shapes(slack))

    bounded, boxes, lines = counts(30)
    assert bounded == boxes == lines > 0
    bounded, boxes, lines = counts(400)
    assert (bounded > 60, boxes, lines) == (True, 0, 0)


@pytest.mark.parametrize("size", [(1300, 500), (500, 900), (190, 200)])
def test_units_are_equal_and_the_points_fill_the_plot_at_any_shape(size):
    panel = resized(explorer := sw.explore(views=["data"]), size)
    margin, scales = panel.chart.figure.fig_margin, panel.chart.scales.values()
    pixels = np.subtract(size, [margin["left"] + margin["right"], margin["top"] + margin["bottom"]])
    low, high = np.transpose([(scale.min, scale.max) for scale in scales])
    across, upwards = (high - low) / pixels
    assert across == pytest.approx(upwards)
    assert ((low < explorer.X) & (high > explorer.X)).all()
    assert (np.ptp(explorer.X, axis=0) / (high - low)).max() > 0.8


def test_the_plot_keeps_still_when_play_changes_the_key():
    explorer = sw.explore(kernel="linear", views=["data"])
    for width in range(380, 620, 30):
        explorer.seek(-1)
        panel = resized(explorer, (width, 400))
        window, words = panel.canvas.plane, panel.chart.note
        explorer.seek(3)
        assert panel.chart.note != words
        assert panel.canvas.plane is window


@pytest.mark.parametrize("size", [(620, 470), (190, 200)])
def test_thinning_keeps_every_support_vector_and_error(size):
    X, y = sw.dataset("separable", n=3000)
    y[::400] *= -1
    explorer = sw.explore(X, y, kernel="linear", C=10, views=["data"])
    panel, peer = resized(explorer, size), svm.SVC(kernel="linear", C=10, tol=1e-8).fit(X, y)
    drawn = {tuple(place) for place in spots(*panel.layer(layers.Points).plain)}
    assert len(drawn) <= 1000
    assert {*map(tuple, X[peer.predict(X) != y]), *map(tuple, peer.support_vectors_)} <= drawn
    assert f"{len(drawn)} of 3000" in panel.remarks.text.replace(",", "")


@pytest.mark.parametrize("model", ["nu-svc", "nu-svr", "one-class", "svdd"])
@pytest.mark.parametrize("notation", ["alpha", "lambda"])
def test_the_dashed_lines_follow_an_edge_that_is_moved_by_hand(model, notation):
    explorer = sw.explore(model=model, notation=notation, views=["data", "loss"])
    panel, loss, fit = explorer.panel("data"), explorer.panel("loss"), explorer.model
    loss.by_hand.value = True
    loss.slider.value *= 0.9
    line = spots(panel.layer(layers.Margins).lines)
    if model == "nu-svr":
        found, expected = np.abs(line[:, 1] - fit.predict(line[:, :1])), 0.9 * fit.epsilon_
    elif model == "nu-svc":
        found, expected = np.abs(fit.decision_function(line)), 0.9
    else:
        found = fit.decision_function(line)
        expected = 0.1 * (fit.radius_**2 if model == "svdd" else -fit.rho_)
    assert np.median(found) == pytest.approx(expected, rel=0.02)


def test_linear_slack_lines_are_as_long_as_the_slack_over_the_norm_of_w():
    explorer = sw.explore("overlapping", kernel="linear", layers=["auto", "slack"])
    model, X, y = explorer.model, explorer.X, explorer.y
    slack = 1 - y * model.decision_function(X)
    lines = shapes(explorer.panel("data").layer(layers.Slack).lines)
    lengths = [np.linalg.norm(np.ptp(line, axis=0)) for line in lines]
    expected = slack[slack > 1e-3] / np.linalg.norm(model.coef_)
    assert sorted(lengths) == pytest.approx(sorted(expected), abs=1e-5)


def test_early_in_a_curved_solve_slack_lines_are_few_and_short():
    explorer = sw.explore("moons", solver="smo")
    explorer.seek(6)
    panel, frame = explorer.panel("data"), explorer.frame
    lengths = [np.hypot(*np.ptp(line, axis=0)) for line in shapes(panel.layer(layers.Slack).lines)]
    assert np.count_nonzero(frame.slack > 1e-9) > 20
    assert 0 < len(lengths) <= np.count_nonzero(frame.alpha)
    assert max(lengths) <= 0.2 * panel.canvas.plane.size.min()


def test_the_pair_that_moved_is_ringed_and_numbered():
    explorer = sw.explore()
    explorer.seek(4)
    moved = np.flatnonzero(explorer.trace[4].alpha != explorer.trace[3].alpha)
    layer = explorer.panel("data").layer(layers.Numbers)
    rows = list(map(int, layer.numbers.text))
    assert sorted(rows) == moved.tolist()
    assert np.array([*map(centre, shapes(layer.step))]) == pytest.approx(explorer.X[rows])


def test_a_hover_lights_the_point_and_a_pin_outlasts_it():
    explorer = sw.explore()
    panel = explorer.panel("data")
    ring = panel.layer(layers.Selection).ring
    explorer.pinned = 5
    hover(panel, row_target(panel, 32))
    assert centre(*shapes(ring)) == pytest.approx(explorer.X[32], abs=1e-6)
    hover(panel, None)
    assert centre(*shapes(ring)) == pytest.approx(explorer.X[5], abs=1e-6)


def test_a_points_term_is_drawn_only_while_the_kernel_view_shows():
    explorer = sw.explore("sinc", gamma=2.0)
    explorer.pinned = point = explorer.model.support_[3]
    term = explorer.panel("data").layer(layers.Selection).term
    assert term.x.size == 0
    explorer.views = ["data", "kernel"]
    x, y = shapes(term)[0][:-2].T
    bump = rbf_kernel(x[:, None], explorer.X[[point]], gamma=2.0)[:, 0]
    assert y == pytest.approx(explorer.model.dual_coef_[0, 3] * bump, abs=1e-6)


def test_a_few_points_are_numbered_and_classes_are_not_taken_for_their_numbers():
    X = np.random.default_rng(0).normal(size=(9, 2))
    panel = sw.explore(X, np.arange(9) % 3, model="c-svc").panel("data")
    assert list(panel.layer(layers.Numbers).numbers.text) == list("013467")
    assert list(panel.layer(layers.ClassNames).names.text) == ["class 2"]
    assert panel.chart.note.startswith("● class 1 ▲ class 0")


def test_the_key_is_in_plain_words_at_the_optimum_and_in_symbols_short_of_it():
    explorer = sw.explore(model="nu-svc", notation="lambda", nu=0.3)
    chart = explorer.panel("data").chart
    assert "○ on the margin □ past the margin ┅ f = ±ρ" in chart.note
    explorer.seek(2)
    assert "○ 0 < γ < 1/n □ γ = 1/n" in chart.note


def test_the_key_allows_for_a_capped_point_that_lies_on_the_margin():
    # By hand: α = (0, ½, ½, 1, 0), and point 3 has y·f = 1.
    explorer = sw.explore("five-points", kernel="linear", C=1)
    assert "□ on or past the margin" in explorer.panel("data").chart.note
