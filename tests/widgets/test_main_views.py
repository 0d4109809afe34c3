import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel

import svm_widgets as sw


def shapes(mark, curves=slice(None)):
    """The separate runs of vertices in a line mark."""
    runs = []
    for x, y in zip(np.atleast_2d(mark.x)[curves], np.atleast_2d(mark.y)[curves], strict=True):
        runs += np.split(np.column_stack([x, y]), np.flatnonzero(np.isnan(x)))
    runs = [run[~np.isnan(run[:, 0])].astype(float) for run in runs]
    return [run for run in runs if len(run) and np.ptp(run, axis=0).any()]


def centre(shape):
    return (shape.min(axis=0) + shape.max(axis=0)) / 2


@pytest.fixture(scope="module", params=sw.VARIANTS)
def explorer(request):
    opened = sw.explore(model=request.param, check=True)
    yield opened
    opened.close()


def test_the_boundary_and_margins_lie_on_the_models_levels(explorer):
    panel, model = explorer.panel("data"), explorer.model
    if model.variant.task == "regression":
        assert panel.boundary.y == pytest.approx(model.predict(panel.boundary.x[:, None]), abs=1e-6)
        for edge in shapes(panel.margins):
            width = np.abs(edge[:, 1] - model.predict(edge[:, :1]))
            assert width == pytest.approx(explorer.frame.epsilon, abs=1e-6)
        return
    tolerance = 0.02 * np.abs(explorer.frame.decision).max()
    assert model.decision_function(np.vstack(shapes(panel.boundary))) == pytest.approx(
        0, abs=tolerance
    )
    if model.variant.task == "classification":
        levels = model.decision_function(np.vstack(shapes(panel.margins)))
        assert np.abs(levels) == pytest.approx(1, abs=tolerance)


def test_each_support_vector_has_a_ring_that_grows_with_its_multiplier(explorer):
    panel, frame = explorer.panel("data"), explorer.frame
    rings = shapes(panel.badges, [2, 3])
    points = [np.linalg.norm(panel.points.places - centre(r), axis=1).argmin() for r in rings]
    assert sorted(points) == sorted(explorer.model.support_)
    is_circle = np.array([len(ring) > 8 for ring in rings])
    assert is_circle.tolist() == (frame.role[points] == "free").tolist()
    widths = np.array([np.ptp(ring[:, 0]) for ring in rings])[is_circle]
    order = np.argsort(np.abs(frame.dual_coef[points])[is_circle])
    assert (np.diff(widths[order]) > -1e-6).all()


def test_the_bars_are_the_multipliers_and_cvxopt_sits_on_their_tops(explorer):
    panel, alpha, n = explorer.panel("duals"), explorer.model.alpha_, len(explorer.X)
    expected = alpha if len(alpha) == n else alpha[:n] - alpha[n:]
    drawn = np.zeros(n)
    for bar in shapes(panel.bars, [1, 2]):
        drawn[round(centre(bar)[0])] = bar[1, 1]
    assert drawn == pytest.approx(expected, abs=1e-6)
    assert [top[0, 1] for top in shapes(panel.check)] == pytest.approx(expected, abs=1e-4)
    assert "largest difference from cvxopt" in explorer.dashboard.displays[0].status.value


def test_the_primal_comes_down_to_the_rising_dual(explorer):
    panel = explorer.panel("convergence")
    primal, dual = shapes(panel.objectives)
    assert (np.diff(dual[:, 1]) >= -1e-9).all()
    assert primal[-1] == pytest.approx(dual[-1], abs=1e-6)
    assert dual[3, 1] == pytest.approx(explorer.trace[int(dual[3, 0])].dual_objective)
    assert panel.gap.cursor.x[0] == len(explorer.trace) - 1


def test_linear_slack_lines_are_as_long_as_the_slack_over_the_norm_of_w():
    explorer = sw.explore("overlapping", kernel="linear")
    model, X, y = explorer.model, explorer.X, explorer.y
    slack = 1 - y * model.decision_function(X)
    lengths = [
        np.linalg.norm(np.ptp(line, axis=0))
        for line in shapes(explorer.panel("data").badges, [0, 1])
    ]
    expected = slack[slack > 1e-7] / np.linalg.norm(model.coef_)
    assert sorted(lengths) == pytest.approx(sorted(expected), abs=1e-5)


def test_the_pair_that_moved_is_marked_on_the_data_and_among_the_bars():
    explorer = sw.explore()
    explorer.seek(4)
    moved = np.flatnonzero(explorer.trace[4].alpha != explorer.trace[3].alpha)
    assert sorted(map(int, explorer.panel("data").names.text)) == moved.tolist()
    strips = shapes(explorer.panel("duals").bars, [0])
    assert [centre(strip)[0] for strip in strips] == pytest.approx(moved)


def test_a_hover_lights_the_point_everywhere_and_a_pin_outlasts_it():
    explorer = sw.explore()
    data, duals = explorer.panel("data"), explorer.panel("duals")
    explorer.pinned = 5
    data.points.marks[0].hovered_point = 2
    row = np.flatnonzero(explorer.y == 1)[2]
    assert centre(shapes(duals.lit)[0])[0] == pytest.approx(row)
    data.points.marks[0].hovered_point = None
    assert centre(shapes(data.lit)[0]) == pytest.approx(explorer.X[5], abs=1e-6)


def test_a_points_term_is_drawn_only_while_the_kernel_view_shows():
    explorer = sw.explore("sinc", gamma=2.0)
    explorer.pinned = point = explorer.model.support_[3]
    term = explorer.panel("data").term
    assert term.x.size == 0
    explorer.views = ["data", "kernel"]
    x, y = shapes(term)[0][:-2].T
    bump = rbf_kernel(x[:, None], explorer.X[[point]], gamma=2.0)[:, 0]
    assert y == pytest.approx(explorer.model.dual_coef_[0, 3] * bump, abs=1e-6)


def test_the_lambda_notation_divides_the_bars_by_c():
    explorer = sw.explore("sinc", C=4.0)
    panel = explorer.panel("duals")
    heights = panel.bars.y.copy()
    explorer.notation = "lambda"
    assert panel.bars.y == pytest.approx(heights / 4, nan_ok=True)
    assert panel.axes[1].label == "γ⁺ − γ⁻"


def test_early_in_a_curved_solve_slack_lines_are_few_and_short():
    explorer = sw.explore("moons", solver="smo")
    explorer.seek(6)
    badges, frame = explorer.panel("data").badges, explorer.frame
    lengths = np.hypot(np.diff(badges.x[:2]), np.diff(badges.y[:2]))
    assert np.count_nonzero(frame.slack > 1e-9) > 20
    assert 0 < np.count_nonzero(lengths > 0) <= np.count_nonzero(frame.alpha)
    assert np.nanmax(lengths) <= 0.2 * explorer.session.plane.size[0]


def test_a_handful_of_points_are_all_numbered():
    assert list(sw.explore("five-points").panel("data").names.text) == list("01234")


def test_the_nu_svms_cap_is_written_as_the_texts_write_it():
    key = sw.explore(model="nu-svc", notation="lambda").panel("data").key
    assert "□ γ=1/n" in key.mark.text[-1]
