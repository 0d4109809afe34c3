"""The marks of the views that open up the solver, against values computed by hand."""

import html
import io
import re
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from scipy.optimize import linprog
from scipy.special import expit
from sklearn.metrics import log_loss, pairwise_kernels
from sklearn.svm import SVC, SVR

import svm_widgets as sw
from svm_widgets.datasets import load
from svm_widgets.session.display import Display
from svm_widgets.traces.notation import NOTATIONS, number
from svm_widgets.traces.steps import PHASES
from svm_widgets.viewdata.kernel import term
from svm_widgets.widgets.panels import panel_class
from tests.textbook import CASES, GAMMA, NU, C, N, problem
from tests.widgets import inside

VIEWS = [
    "duals",
    "convergence",
    "step",
    "kkt",
    "offset",
    "loss",
    "nu",
    "kernel",
    "formulas",
    "table",
]
each_case = pytest.mark.parametrize(("name", "intercept"), CASES)
each_notation = pytest.mark.parametrize("notation", NOTATIONS)
each_nu_case = pytest.mark.parametrize(
    ("name", "intercept"), [case for case in CASES if "nu" in sw.VARIANTS[case[0]].parameters]
)
_panels = {}


def drawn(view, scene, fresh=False):
    """One panel serves all tests, as it serves all variants in an explorer."""
    panel = None if fresh else _panels.get(view)
    if panel is None:
        panel = panel_class(view)(inside.LoneHost())
        if not fresh:
            _panels[view] = panel
    panel.draw(scene)
    return panel


def scene_of(model, X, y, step=-1, **options):
    return inside.scene_of(sw.trace(model, X, y, **options), load(X, y), step)


def xy(*marks):
    return np.concatenate([np.column_stack([mark.x, mark.y]) for mark in marks])


def plain(markup):
    return html.unescape(re.sub("<[^>]*>", "", markup))


def by_x(rows):
    return rows[np.lexsort(np.round(rows, 5).T[::-1])]


def distance_to_line(points, corners):
    start, along = corners[:-1], np.diff(corners, axis=0)
    offset = points[:, None] - start
    t = np.clip((offset * along).sum(-1) / np.maximum((along**2).sum(-1), 1e-300), 0, 1)
    return np.linalg.norm(offset - t[..., None] * along, axis=-1).min(axis=1)


@each_case
@each_notation
def test_the_parabola_is_the_dual_and_the_step_is_its_clipped_minimum(name, intercept, notation):
    case = problem(name, intercept, "smo")
    factor, level = case.factors(notation)
    for step in (1, 4, 9):
        panel = drawn("step", case.scene(step, notation))
        before, after = (case.trace[t].iterate.alpha for t in (step - 1, step))
        direction = np.sign(after - before) / factor

        def change(t, before=before, direction=direction):
            return factor * level * (case.D(before + t * direction) - case.D(before))

        curve = panel.line.curve
        np.testing.assert_allclose(curve.y, [change(t) for t in curve.x], atol=1e-9)
        minimum = -(case.Q @ before + case.p) @ direction / (direction @ case.Q @ direction)
        room = np.where(direction > 0, case.u - before, before)[direction != 0].min() * factor
        ((length, height),) = xy(panel.line.end)
        assert length == pytest.approx(min(minimum, room))
        assert length == pytest.approx(factor * np.abs(after - before).max())
        assert height == pytest.approx(change(length))
        if minimum <= curve.x[-1]:
            assert panel.line.unclipped.x == pytest.approx([minimum])


@each_case
def test_the_box_shows_the_pair_on_its_line_among_contours_of_the_dual(name, intercept):
    case = problem(name, intercept, "smo")
    panel, frame = drawn("step", case.scene(4)), case.trace[4]
    pair, before = list(frame.plan.variables), case.trace[3].iterate.alpha
    assert len(pair) == 1 + (
        intercept or "nu" in sw.VARIANTS[name].parameters or name == "hard-svc"
    )
    if len(pair) == 1:
        assert panel.box.path.y == pytest.approx([*before[pair], *frame.iterate.alpha[pair]])
        return
    ends = xy(panel.box.start, panel.box.end)
    np.testing.assert_allclose(ends, [before[pair], frame.iterate.alpha[pair]], atol=1e-12)
    assert distance_to_line(ends, xy(panel.box.segment)).max() < 1e-9
    z = case.s[pair] if intercept else np.ones(2)
    np.testing.assert_allclose(xy(panel.box.line) @ z, before[pair] @ z, atol=1e-9)

    def height(point):
        a = before.copy()
        a[pair] = point
        return case.D(a)

    heights = np.array([height(point) for point in xy(panel.box.contours)])
    for contour in np.split(heights, np.flatnonzero(np.isnan(heights))):
        assert np.nanmax(contour) - np.nanmin(contour) < 0.01 * np.ptp(heights[heights == heights])


def test_slow_motion_reveals_the_minimum_then_the_clip_then_the_move():
    case = problem("c-svc", True, "smo")
    seen = []
    for phase in PHASES:
        move = drawn("step", case.scene(1, phase=phase)).box
        seen.append([len(mark.x) > 0 for mark in (move.start, move.unclipped, move.end, move.path)])
    np.testing.assert_array_equal(seen, np.tri(4, dtype=bool))


def test_a_newton_round_is_drawn_as_the_dual_along_its_move():
    case = problem("c-svc")
    step = next(frame.step for frame in case.trace if frame.kind == "newton")
    before, after = (case.trace[t].iterate.alpha for t in (step - 1, step))
    curve = drawn("step", case.scene(step)).line.curve
    expected = [case.D(before + t * (after - before)) - case.D(before) for t in curve.x]
    np.testing.assert_allclose(curve.y, expected, atol=1e-9)


@each_case
@each_notation
@pytest.mark.parametrize("weighted", [False, True])
def test_at_the_optimum_every_point_is_on_the_staircase(name, intercept, notation, weighted):
    case = problem(name, intercept, weighted=weighted)
    panel = drawn("kkt", case.scene(-1, notation))
    factor, level = case.factors(notation)
    alpha = case.trace.model.alpha_
    height = factor * (case.beta(alpha) if case.paired else alpha) / case.m
    expected = np.column_stack([level * case.solved()[0], height])
    points = xy(panel.positives, panel.negatives)
    np.testing.assert_allclose(by_x(points), by_x(expected), atol=1e-6)
    assert distance_to_line(points, xy(panel.staircase)).max() < 1e-6
    assert len(panel.misses.x) == 0


@each_case
def test_early_violators_are_tied_to_the_staircase_by_their_miss(name, intercept):
    panel = drawn("kkt", problem(name, intercept, "smo").scene(3))
    assert len(panel.misses.x) > 0
    ends = xy(panel.misses)[1::3]
    low, high = panel.limits[1]
    ends = ends[(low < ends[:, 1]) & (ends[:, 1] < high)]
    assert distance_to_line(ends, xy(panel.staircase)).max() < 1e-7


@pytest.mark.parametrize("view", ["kkt", "offset", "loss"])
def test_axes_stay_still_during_play(view):
    case = problem("nu-svr", True, "smo")
    ranges = {
        tuple((scale.min, scale.max) for scale in drawn(view, case.scene(t)).scales.values())
        for t in (0, 2, 7, -1)
    }
    assert len(ranges) == 1


@each_case
def test_free_points_imply_the_fitted_offset_and_the_others_allow_it(name, intercept):
    case = problem(name, intercept)
    panel, model = drawn("offset", case.scene(-1)), case.trace.model
    edge = case.solved()[1]
    b = float(np.ravel(model.intercept_)[0]) * (edge if name == "nu-svc" else 1)
    expected = np.full(len(case.s), b)
    if name in ("nu-svc", "nu-svr") and intercept:
        expected += case.s * edge * (1 if name == "nu-svr" else -1)
    elif not intercept and ("nu" in model.get_params() or name == "hard-svc"):
        expected[:] = edge
    expected = expected[np.argsort(-case.s, kind="stable")]
    x, y = by_x(xy(panel.positives, panel.negatives)).T
    np.testing.assert_allclose(panel.values.y[[0, -1]], expected[[0, -1]], atol=1e-6)

    tails = dict(zip(panel.tails.x[::3], panel.tails.y[1::3] - panel.tails.y[::3], strict=True))
    direction = np.sign([tails.get(column, 0.0) for column in x])
    assert np.count_nonzero(direction == 0) == np.sum((model.alpha_ > 0) & (model.alpha_ < case.u))
    np.testing.assert_allclose(y[direction == 0], expected[direction == 0], atol=1e-6)
    assert np.all(direction * (expected - y) > -1e-6)


def test_the_band_of_conflict_is_the_solvers_violation():
    case = problem("c-svc", True, "smo")
    a = case.trace[12].iterate.alpha
    implied = case.y - case.K @ case.beta(a)
    up, down = (np.where(case.y == s, a < C, a > 0) for s in (1, -1))
    panel = drawn("offset", case.scene(12))
    assert sorted(set(panel.bands.y)) == pytest.approx([implied[down].min(), implied[up].max()])
    assert panel.headline.startswith("Conflict")


def test_with_no_free_point_the_offset_view_gives_the_interval():
    # Both α stop at C = 0.1, so w = 0.2, and both points stay inside the margin for |b| ≤ 0.8.
    scene = scene_of(sw.SVC(C=0.1, kernel="linear"), np.array([[-1.0], [1.0]]), np.array([0, 1]))
    assert drawn("offset", scene).headline == "Any b from −0.8 to 0.8 fits"


def test_the_offset_view_gives_the_true_b_for_data_far_from_the_origin():
    scene = scene_of(sw.SVC(kernel="linear"), np.array([[9999.0], [10001.0]]), np.array([0, 1]))
    assert drawn("offset", scene).positives.y == pytest.approx([-10000])


@each_case
@each_notation
def test_each_point_sits_on_the_loss_at_the_price_of_its_slack(name, intercept, notation):
    case = problem(name, intercept)
    panel, level = drawn("loss", case.scene(-1, notation)), case.factors(notation)[1]
    position = 1 - case.y * case.solved()[0] if name == "ls-svc" else case.solved()[0]
    loss = np.where(position > 0, *case.prices) * (level * case.slack()) ** (1 + case.squared)
    expected = np.column_stack([level * position, loss])
    points = xy(panel.positives, panel.negatives)
    np.testing.assert_allclose(by_x(points), by_x(expected), atol=1e-6)
    assert distance_to_line(points, xy(panel.curve)).max() < 2e-3


@each_nu_case
def test_sliding_the_edge_by_hand_never_beats_the_learnt_one(name, intercept):
    case = problem(name, intercept)
    panel = drawn("loss", case.scene(-1), fresh=True)
    position, learnt = case.solved()
    assert panel.slider.value == pytest.approx(learnt)
    panel.by_hand.value = True
    panel.slider.value = edge = learnt / 2
    outward = 1 if name in ("nu-svr", "svdd") else -1
    position = np.abs(position) if case.paired else position
    mean = np.maximum(outward * (position - edge), 0).mean()
    assert panel.cost_here.y == pytest.approx([mean, mean + outward * NU * edge])
    assert panel.cost.y.min() >= case.slack().mean() + outward * NU * learnt - 1e-9
    panel.by_hand.value = False
    assert panel.slider.value == pytest.approx(learnt)


@each_nu_case
@pytest.mark.parametrize("weighted", [False, True])
def test_the_shares_lie_on_either_side_of_nu(name, intercept, weighted):
    case = problem(name, intercept, weighted=weighted)
    panel = drawn("nu", case.scene(-1))
    size = np.abs(case.beta(case.trace.model.alpha_))
    members = (case.slack() > 1e-6, np.isclose(size, case.u[:N]), size > 0)
    errors, bounded, support = expected = [case.m[each].sum() / case.m.sum() for each in members]
    assert panel.bars.x[1::6] == pytest.approx(expected)
    assert errors <= bounded <= panel.nu.x[0] == NU <= support


def test_the_feasible_range_runs_from_the_least_hinge_loss_to_the_class_balance():
    X, y = sw.dataset("overlapping", n=60)
    X, y = X[y == y.max()][:12].tolist() + X[y != y.max()].tolist(), y
    X, y = np.array(X), np.r_[np.ones(12), -np.ones(len(X) - 12)]
    n = len(y)
    hinge = linprog(
        np.r_[0, 0, 0, np.ones(n) / n],
        A_ub=-np.c_[X * y[:, None], y, np.eye(n)],
        b_ub=-np.ones(n),
        bounds=[(None, None)] * 3 + [(0, None)] * n,
    )
    panel = drawn("nu", scene_of(sw.NuSVC(nu=23.5 / n, kernel="linear"), X, y))
    assert hinge.fun > 0
    assert panel.feasible.x[:2] == pytest.approx([hinge.fun, 24 / n], abs=1e-6)


@pytest.mark.parametrize(("name", "peer"), [("nu-svc", SVC), ("nu-svr", SVR)])
def test_the_equivalent_setting_gives_the_same_fit_in_scikit_learn(name, peer):
    case = problem(name)
    value = float(drawn("nu", case.scene(-1)).headline.split()[-1])
    settings = {"C": value} if peer is SVC else {"C": C, "epsilon": value}
    twin = peer(gamma=GAMMA, tol=1e-8, **settings).fit(case.X, case.y)
    theirs = twin.decision_function(case.X) if peer is SVC else twin.predict(case.X)
    np.testing.assert_allclose(case.trace[-1].decision, theirs, atol=0.01)


@each_case
@pytest.mark.parametrize("which", ["K", "Q"])
def test_the_image_is_the_matrix_with_the_moved_rows_marked(name, intercept, which):
    case = problem(name, intercept, "smo")
    panel = drawn("kernel", case.scene(2))
    panel.which.value = which
    rows = panel.matrix.variables if which == "Q" else panel.matrix.points
    expected = (case.Q if which == "Q" else case.K)[np.ix_(rows, rows)]
    assert sorted(rows) == list(range(len(case.s) if which == "Q" else N))
    pixels = np.array(
        Image.open(io.BytesIO(panel.cells.bitmap.mark.image.value)).convert("RGBA"), float
    )
    pixels = pixels[:: len(pixels) // len(rows), :: len(pixels) // len(rows)]
    shown = np.sign(pixels[..., 2] - pixels[..., 0]) * pixels[..., 3] / 255
    np.testing.assert_allclose(shown, expected / np.abs(expected).max(), atol=0.025)
    marked = rows[np.rint((1 - panel.cells.moved.y[::6]) * len(rows)).astype(int)]
    changed = np.flatnonzero(case.trace[2].iterate.alpha != case.trace[1].iterate.alpha)
    assert set(marked) == set(changed if which == "Q" else changed % N)


@each_case
def test_the_terms_of_all_points_add_up_to_f_but_for_a_constant(name, intercept):
    case = problem(name, intercept)
    frame, X = case.trace[-1], case.X + 0.3
    assert np.ptp(frame.decide(X) - sum(term(frame, i, X) for i in range(N))) < 1e-8


@each_case
@each_notation
def test_the_checks_all_pass_only_at_the_optimum(name, intercept, notation):
    panel = drawn("formulas", problem(name, intercept).scene(-1, notation))
    panel.page.value = "All"
    checks = panel.sections["Checks"].children[1]
    assert "✓" in checks.value
    assert "✗" not in checks.value
    still = panel.sections["Dual"].children[0].value
    panel.draw(problem(name, intercept, "smo").scene(2, notation))
    assert "✗" in checks.value
    assert panel.sections["Dual"].children[0].value == still


def test_the_solution_page_gives_w_and_b_of_a_linear_fit():
    # The nearest points are (10, 10) and (12, 10), so f = x₁ − 11.
    X = np.array([[10.0, 10.0], [9.0, 12.0], [12.0, 10.0], [14.0, 11.0]])
    panel = drawn("formulas", scene_of(sw.SVC(C=50, kernel="linear"), X, np.array([0, 0, 1, 1])))
    panel.page.value = "Solution"
    assert panel.blocks()[-2] == "w = (1, 0), b = −11"


def cells(panel):
    rows = re.findall(r"<tr.*?</tr>", panel.html.value)
    head, *body = (re.findall(r"<t[dh]\b.*?>(.*?)</t[dh]>", row.replace("−", "-")) for row in rows)
    return dict(zip(head, map(np.array, zip(*body, strict=True)), strict=True))


@each_case
@each_notation
def test_the_table_lists_each_points_multipliers_and_slack(name, intercept, notation):
    case = problem(name, intercept)
    table = cells(drawn("table", case.scene(-1, notation)))
    (factor, level), rows = case.factors(notation), table["point"].astype(int)
    beta = case.beta(case.trace.model.alpha_)
    up, down = np.maximum(beta, 0), np.maximum(-beta, 0)
    expected = {"violation": np.zeros(N)}
    if case.paired and (notation == "alpha" or case.squared or np.ptp(case.prices)):
        above = case.solved()[0] > 0
        sides = (case.slack() * above, case.slack() * ~above)
        expected |= zip(("ξ", "ξ*") if notation == "alpha" else ("ξ⁺", "ξ⁻"), sides, strict=True)
    elif name != "hard-svc":
        expected["ξ"] = level * case.slack()
    if not case.paired:
        expected["α" if notation == "alpha" else "γ"] = factor * (up + down)
    else:
        names = ("α", "α*") if notation == "alpha" else ("γ⁺", "γ⁻")
        expected |= zip(names, (factor * up, factor * down), strict=True)
    if np.isfinite(case.cap) and case.paired and (notation == "alpha" or np.ptp(case.prices)):
        spare = factor * (C * case.prices[:, None] - [up, down])
        expected |= zip(("η", "η*") if notation == "alpha" else ("β⁺", "β⁻"), spare, strict=True)
    elif np.isfinite(case.cap):
        expected["β"] = factor * (case.cap - up - down)
    if case.task != "novelty":
        position = case.solved()[0]
        expected["f"] = level * (case.y - position if case.paired else case.y * position)
    for heading, values in expected.items():
        np.testing.assert_allclose(
            table[heading].astype(float), values[rows], 0, 6e-3 * np.abs(values).max() + 1e-6
        )


def test_the_table_sorts_across_pages_and_a_click_pins_the_point():
    case = problem("c-svc")
    panel = drawn("table", case.scene(-1), fresh=True)
    panel.sort_by.value, panel.descending.value = "f", True
    first = cells(panel)["point"]
    panel.page.value = 2
    order = np.r_[first, cells(panel)["point"]].astype(int)
    assert sorted(order) == list(range(N))
    assert np.diff(case.trace.model.decision_function(case.X)[order]).max() < 1e-9
    panel.row_buttons[1].click()
    assert panel.pointer.pinned == order[len(first) + 1]


def test_a_label_stays_text_and_points_keep_the_callers_row_numbers():
    X, y = np.arange(6.0)[:, None], np.array(["<img src=x>"] * 3 + ["b"] * 3)
    panel = drawn("table", scene_of(sw.SVC(), X, y, sample_weight=[1, 0, 1, 1, 1, 1]))
    assert "<img" not in panel.html.value
    assert list(cells(panel)["point"]) == list("02345")
    assert list(cells(panel)["class"]) == ["&lt;img src=x&gt;"] * 2 + ["b"] * 3


@pytest.mark.parametrize("view", ["kkt", "offset", "loss"])
def test_hovering_a_marker_lights_its_point(view):
    case = problem("c-svc")
    panel = drawn(view, case.scene(-1), fresh=True)
    targets = np.frombuffer(panel.surface.targets).reshape(-1, 5)
    at = targets[:, 4].tolist().index(np.flatnonzero(case.y < 0)[2])
    np.testing.assert_array_equal(targets[at, :2], xy(panel.negatives)[2])
    panel.surface.receive({"event": "hover", "target": [at, targets[at, 4]]})
    assert panel.pointer.point == np.flatnonzero(case.y < 0)[2]
    panel.highlight(panel.pointer.point)
    np.testing.assert_array_equal(xy(panel.selected), xy(panel.negatives)[2:3])
    assert panel.chart.note.startswith(f"Point {panel.pointer.point} ")
    panel.surface.receive({"event": "hover", "target": [N, N]})  # It went while on its way.
    assert panel.pointer.point is None


@pytest.mark.parametrize("view", ["kkt", "offset", "loss", "kernel"])
def test_a_large_problem_draws_a_stated_sample(view):
    panel = drawn(view, scene_of(sw.NuSVC(nu=0.3), *sw.dataset("moons", n=1500)))
    assert "200 of 1,500 points" in (panel.headline if view == "kernel" else panel.chart.note)
    assert len(panel.surface.target_keys) == 200
    assert (
        len(panel.matrix.values if view == "kernel" else xy(panel.positives, panel.negatives))
        == 200
    )


def test_a_variant_with_a_cap_for_each_side_shows_both_caps():
    X, y = sw.dataset("sinc", n=20)
    scene = scene_of(sw.QuantileSVR(quantile=0.8, C=C, tol=1e-8), X, y)
    residual = y - scene.frame.trace.model.predict(X)

    kkt = drawn("kkt", scene)
    assert (kkt.staircase.y.min(), kkt.staircase.y.max()) == pytest.approx((-0.2 * C, 0.8 * C))
    assert distance_to_line(xy(kkt.positives, kkt.negatives), xy(kkt.staircase)).max() < 1e-7
    points = xy(drawn("loss", scene).positives, drawn("loss", scene).negatives)
    expected = np.column_stack([residual, np.maximum(0.8 * residual, -0.2 * residual)])
    np.testing.assert_allclose(by_x(points), by_x(expected), atol=1e-7)
    assert drawn("offset", scene).values.y[0] == pytest.approx(scene.frame.intercept)
    assert not panel_class("nu").applies(scene.frame.variant)
    assert {"β⁺", "β⁻"} < set(
        cells(drawn("table", replace(scene, display=Display(notation="lambda"))))
    )
    formulas = drawn("formulas", scene)
    formulas.page.value = "All"
    assert {"τC", "−(1−τ)C"} < set(drawn("duals", scene).chart.y_axis.tick_labels.values())
    assert "≤(1−τ)C" in plain(formulas.sections["Dual"].children[0].value)
    assert "✗" not in formulas.sections["Checks"].children[1].value
    early = replace(scene, frame=scene.frame.trace[1])
    assert drawn("step", early).line.end.x == pytest.approx([early.frame.alpha.max()])
    assert drawn("kernel", early).cells.moved.x.size > 0


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize(
    ("model", "X", "y"),
    [
        (sw.SVR(epsilon=5.0), [[0.0], [1.0], [2.0]], [0.1, 0.3, 0.2]),
        (sw.NuSVR(nu=1.0), [[0.0], [1.0], [2.0]], [0.5, 0.5, 0.5]),
        (sw.NuSVR(), [[0.0]], [1.5]),
        (sw.SVC(), [[1.0], [1.0]], [0, 1]),
        (sw.SVC(C=1e6, kernel="linear"), [[0.0], [1.0], [1.0], [3.0]], [0, 1, 0, 1]),
        (sw.NuSVC(nu=1.0), [[0.0], [1.0]], [0, 1]),
        (sw.NuSVC(solver="qp"), [[0.0], [1.0], [2.0], [3.0]], [0, 0, 1, 1]),
        (sw.OneClassSVM(nu=1.0), [[0.0], [1.0]], None),
        (sw.SVDD(), [[2.0]], None),
    ],
)
def test_degenerate_problems_draw_on_finite_axes(view, model, X, y):
    if not panel_class(view).applies(model.variant):
        return
    X = np.array(X)
    trace, dataset = sw.trace(model, X, y), load(X, y, task=model.variant.task)
    for step in {0, min(1, len(trace) - 1), len(trace) - 1}:
        with np.errstate(all="raise", under="ignore"):
            panel = drawn(view, inside.scene_of(trace, dataset, step, notation="lambda"))
            panel.highlight(0)
        for figure in panel.figures:
            for axis in figure.axes:
                assert -np.inf < axis.scale.min < axis.scale.max < np.inf
            for mark in figure.marks:
                assert not np.isinf(xy(mark)).any()


def test_an_edge_held_by_hand_stays_in_place_in_the_other_notation():
    case = problem("nu-svc")
    panel = drawn("loss", case.scene(-1, "lambda"), fresh=True)
    panel.by_hand.value = True
    panel.slider.value = edge = 0.6 * case.solved()[1] / N
    total = np.maximum(edge * N - case.solved()[0], 0).sum()
    assert panel.headline == f"Total loss {number(total / N)} at ρ = {number(edge)} by hand"
    panel.draw(case.scene(-1, "alpha"))
    assert panel.headline == f"Total loss {number(total)} at ρ = {number(edge * N)} by hand"
    assert panel.edges.x[0] == panel.pointer.edge == pytest.approx(edge * N)
    panel.hidden()
    assert panel.pointer.edge is None


@pytest.mark.parametrize("name", ["c-svc", "nu-svc"])
def test_the_logistic_and_perceptron_losses_stand_beside_the_hinge(name):
    case = problem(name)
    panel, margin = drawn("loss", case.scene(-1), fresh=True), case.solved()[1]
    panel.other.value = "perceptron"
    np.testing.assert_allclose(panel.reference.y, np.maximum(-panel.reference.x, 0), atol=1e-12)
    panel.other.value = "logistic"
    expected = [log_loss([1], [expit(z)], labels=[0, 1]) for z in panel.reference.x / margin]
    np.testing.assert_allclose(panel.reference.y, margin * np.array(expected) / np.log(2))
    assert "logistic" in panel.chart.note


def test_with_no_fit_the_nu_view_gives_a_range_whose_ends_have_one():
    for data, settings in (("unbalanced", {"nu": 0.5}), ("overlapping", {"nu": 0.01})):
        explorer = sw.explore(data, model="nu-svc", kernel="linear", views=["nu"], **settings)
        assert explorer.error
        (text,) = explorer.panel("nu").names.text
        low, high = map(float, re.findall(r"[\d.]+", text))
        for nu, has_fit in (
            (max(low, 0.01), True),
            (high, True),
            (low - 0.01, False),
            (high + 0.01, False),
        ):
            if 0 < nu <= 1:
                explorer.nu = nu
                assert (explorer.error is None) == has_fit, (data, nu)
        explorer.close()


def test_few_points_have_their_matrices_written_out_in_row_order():
    # The constant column is one in which the solver moves its origin; homework does not.
    X, y = np.array([[3.0, 1.0], [0.0, 1.0], [2.0, 1.0]]), np.array([1, -1, 1])
    scene = scene_of(sw.SVC(C=10, kernel="linear"), X, y)
    K, Q = (
        [["10", "1", "7"], ["1", "1", "1"], ["7", "1", "5"]],
        [["10", "−1", "7"], ["−1", "1", "−1"], ["7", "−1", "5"]],
    )
    panel = drawn("kernel", scene, fresh=True)
    assert panel.cells.numbers.text.reshape(3, 3).tolist() == K
    panel.which.value = "Q"
    assert panel.cells.numbers.text.reshape(3, 3).tolist() == Q
    formulas = drawn("formulas", scene, fresh=True)
    formulas.page.value = "Dual"
    head, *rows = formulas.blocks()[-1].rows
    assert head == ["Q", "0", "1", "2", "y", "α"]
    assert [row[1:4] for row in rows] == Q
    assert [row[5] for row in rows] == ["0", "0.5", "0.5"]
    formulas.page.value = "Solution"
    assert " ".join(formulas.blocks()[-1].split()) == "f(x) = − 0.5 k(x₁,x) + 0.5 k(x₂,x) − 1"


@pytest.mark.parametrize(
    ("kernel", "verdict"), [("poly", "rank 3 of"), ("sigmoid", "not a Mercer")]
)
def test_the_eigenvalues_are_those_of_k_and_tell_a_kernel_that_is_none(kernel, verdict):
    X, y = sw.dataset("moons", n=9)
    panel = drawn("kernel", scene_of(sw.SVC(kernel=kernel, degree=2, gamma=0.5), X, y), fresh=True)
    panel.which.value = "eigenvalues"
    K = pairwise_kernels(X, metric=kernel, filter_params=True, degree=2, gamma=0.5, coef0=0)
    expected = np.sort(np.linalg.eigvals(K).real)[::-1]
    np.testing.assert_allclose(10 ** panel.spectrum.positive.y[2::6], expected[expected > 1e-9])
    np.testing.assert_allclose(10 ** panel.spectrum.negative.y[2::6], -expected[expected < -1e-9])
    assert verdict in panel.headline


def test_formulas_are_mathml_and_name_the_regulariser_in_full():
    case = problem("c-svc")
    model = case.trace.model
    half = (
        model.dual_coef_[0]
        @ case.K[np.ix_(model.support_, model.support_)]
        @ model.dual_coef_[0]
        / 2
    )
    for notation, text in (
        ("alpha", f"{half:.4g} from ½‖w‖²"),
        ("lambda", f"{half / C:.4g} from (λ/2)‖w‖²"),
    ):
        assert text in drawn("formulas", case.scene(-1, notation), fresh=True).blocks()[-1]
    for name, intercept in CASES:
        panel = drawn("formulas", problem(name, intercept, weighted=True).scene(-1, "lambda"))
        panel.page.value = "All"
        markup = "".join(section.children[0].value for section in panel.sections.values())
        assert markup.count("<math") >= 8
        assert "\\" not in markup


def test_the_penalised_intercept_of_linear_svc_is_on_screen_as_its_b():
    X, y = sw.dataset("overlapping")
    scene = scene_of(sw.LinearSVC(), X + 1, y)
    model, panel = scene.frame.trace.model, drawn("formulas", scene, fresh=True)
    panel.page.value = "Solution"
    w, b = ", ".join(map(number, model.coef_[0])), number(model.intercept_[0])
    assert panel.blocks()[-1] == f"w = ({w}), b = {b}"
    assert drawn("offset", scene).headline == "All points allow change in b = 0"
