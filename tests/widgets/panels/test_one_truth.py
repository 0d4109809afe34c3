"""Every place that states a quantity states the same value, which is the textbook's."""

import re
from dataclasses import replace

import numpy as np
import pytest

import svm_widgets as sw
from svm_widgets.traces.captions import caption
from svm_widgets.traces.notation import NOTATIONS, number, subscript
from svm_widgets.traces.steps import PHASES
from svm_widgets.viewdata import status
from svm_widgets.widgets.panels.data.layers import Probability
from tests.textbook import CASES, GAMMA, C, problem
from tests.widgets import picture
from tests.widgets.inside import dashboard, words
from tests.widgets.panels.test_duals_and_convergence import bars_of
from tests.widgets.panels.test_solver_views import cells, drawn
from tests.widgets.panels.test_tuning_views import numbers

each_case = pytest.mark.parametrize(("name", "intercept"), CASES)
each_notation = pytest.mark.parametrize("notation", NOTATIONS)
NUMBER = r"−?[\d.,]*\d(?:e−?\d+)?"


def value(text):
    return float(text.replace("−", "-").replace(",", ""))


def stated(text, symbol):
    """Every value that the text gives to this symbol."""
    return re.findall(rf"(?:^|[,·] |So |and |at |with ){re.escape(symbol)} = ({NUMBER})", text)


def all_formulas(scene):
    panel = drawn("formulas", scene)
    panel.page.value = "All"
    return " · ".join(block for block in panel.blocks() if isinstance(block, str))


@each_case
@each_notation
def test_the_offsets_objective_and_counts_agree_everywhere(name, intercept, notation):
    case = problem(name, intercept)
    scene, model, level = case.scene(-1, notation), case.trace.model, case.factors(notation)[1]
    views = ["duals", "convergence", "offset", "loss", "score"]
    views += ["nu"] if "nu" in model.get_params() else []
    headlines = {view: drawn(view, scene).headline for view in views}
    figures, formulas = " · ".join(status.figures(scene)), all_formulas(scene)
    screen = " · ".join([figures, formulas, *headlines.values()])

    expected = {"b": model.intercept_[0] * getattr(model, "rho_", 1.0)} if intercept else {}
    for symbol, attribute in (("ρ", "rho_"), ("ε", "epsilon_"), ("R", "radius_")):
        expected |= {symbol: getattr(model, attribute)} if hasattr(model, attribute) else {}
    for symbol, size in expected.items():
        assert stated(figures, symbol) == stated(formulas, symbol) == [number(level * size)]
        assert set(stated(screen, symbol)) == {number(level * size)}

    (objective,) = re.findall(f"meet at ({NUMBER})", headlines["convergence"])
    assert f"meet at {objective}." in status.sentence(scene, at_rest=False)
    assert stated(formulas.replace("Dual objective ", ""), "−D") == [objective]
    assert f"Objective {objective}" in formulas

    n, support = len(case.X), len(model.support_)
    assert status.sentence(scene).startswith(
        f"All {n}" if support == n else f"{support} of the {n}"
    )
    assert headlines["duals"].startswith(f"{n - support} at 0")
    assert f"{support} support vectors" in status.summary(scene)
    if case.task == "regression":
        assert figures.split(" · ")[0].split()[-1] in headlines["score"]
    else:
        missed = np.count_nonzero(model.predict(case.X) != case.y)
        assert f"and {missed or 'none'} " in status.sentence(scene)
        assert status.summary(scene).startswith(f"{missed} of {n}")
        assert f"{missed / n:.1%} training" in headlines["score"]


@each_case
@each_notation
@pytest.mark.parametrize("step", [4, -1])
def test_a_point_has_the_same_numbers_in_words_table_and_charts(name, intercept, notation, step):
    case = problem(name, intercept, "smo")
    scene = case.scene(step, notation)
    table = cells(drawn("table", scene))
    places, heights = bars_of(duals := drawn("duals", scene))
    bars = dict(zip(places.round().astype(int), np.abs(heights), strict=True))
    kkt = drawn("kkt", scene)
    for point in range(len(table["point"])):
        facts = status.point_facts(scene.frame, scene.notation, point)
        assert status.figures(scene, point)[1:] == [f"{symbol} = {text}" for symbol, text in facts]
        for symbol, text in facts:
            assert table[symbol][point] == text.replace("−", "-")
        at = [symbol for symbol, _ in facts].index("f")
        values = [value(text) for _, text in facts]
        f, *slack = values[at:]
        multiplier = abs(values[0] - sum(values[1:at]))
        rough = 6e-3 * sum(values[:at])
        if multiplier < duals.chart.scales["y"].max:
            assert bars.get(point, 0.0) == pytest.approx(multiplier, abs=rough)
        assert abs(kkt.state.multiplier[point]) == pytest.approx(multiplier, abs=rough)
        # Its place in the charts, and its slack, follow from the f that the words give.
        edge, y = kkt.state.edges[0].position, case.y[point]
        place = {"svdd": edge - f, "one-class": f + edge}.get(name, y - f if case.paired else y * f)
        near = 6e-3 * max(abs(f), abs(place)) + 1e-9
        assert kkt.state.position[point] == pytest.approx(place, abs=near)
        past = (
            abs(place) - edge if case.paired else place - edge if name == "svdd" else edge - place
        )
        if slack and edge >= 0:
            assert slack[0] == pytest.approx(max(past, 0), abs=2 * near + 6e-3 * slack[0])


@each_case
@each_notation
def test_the_caption_ends_on_the_multipliers_in_the_table(name, intercept, notation):
    case = problem(name, intercept, "smo")
    for step in (1, 5):
        scene = case.scene(step, notation)
        text, columns = caption(scene.frame, notation), drawn("table", scene).columns
        for variable in scene.frame.moved:
            point, side = variable % len(case.X), int(case.s[variable] < 0)
            symbol = scene.notation.symbols(scene.frame.variant).multipliers[side]
            (end,) = re.findall(
                rf"{re.escape(subscript(symbol, point))} \w+ from \S+ (.*?)(?:;|\.$|\. )", text
            )
            end, shown = end.split()[-1], columns[symbol][point]
            if re.fullmatch(NUMBER, end):
                assert value(end) == pytest.approx(shown, rel=6e-3)
            else:
                assert shown == pytest.approx(case.factors(notation)[0] * case.u[variable])


@pytest.mark.parametrize("name", sw.VARIANTS)
def test_a_hover_gives_the_table_s_numbers_in_the_tooltip_and_the_figures(name):
    case = problem(name, sw.VARIANTS[name].optional_intercept)
    explorer = sw.explore(case.X, case.dataset.y, model=name, gamma=GAMMA, views=["data", "table"])
    data, row = explorer.panel("data"), int(explorer.model.support_[0])
    for explorer.notation in NOTATIONS:
        picture.hover(data, None)
        tooltip = picture.hover(data, picture.row_target(data, row))
        lit = {heading: column[-1] for heading, column in cells(explorer.panel("table")).items()}
        assert f"<b>Point {lit['point']}</b>" in tooltip
        if target := lit.get("y", lit.get("class")):
            assert value(re.findall("<td>(.*?)</td>", tooltip)[1]) == pytest.approx(
                value(target), rel=6e-3
            )
        figures = re.sub("<.*?>", "", dashboard(explorer).displays[0].figures.value)
        role, *facts = figures.replace("−", "-").split(" · ")
        assert role == f"Point {row}: {status.ROLES[lit['role']]}"
        assert len(facts) >= 2
        assert set(facts) <= {f"{heading} = {text}" for heading, text in lit.items()}
    explorer.close()


def test_the_explorer_puts_these_words_on_screen_for_nu_svc():
    explorer = sw.explore(
        "overlapping", model="nu-svc", kernel="linear", views=["data", "offset", "table"]
    )
    model = explorer.model
    b = number(model.intercept_[0] * model.rho_)
    assert stated(re.sub("<.*?>", "", words(explorer)), "b") == [b]
    assert stated(explorer.panel("offset").headline, "b") == [b]
    assert "hold this boundary up" in dashboard(explorer).displays[0].caption.value
    explorer.pinned = 0
    f = number(model.decision_function(explorer.X[:1])[0] * model.rho_)
    assert f"f = {f}" in words(explorer)
    assert cells(explorer.panel("table"))["f"][0] == f.replace("−", "-")
    explorer.close()


def test_the_table_shows_no_multiplier_or_slack_as_zero_that_is_not():
    explorer = sw.explore("sinc", C=10, views=["table"])
    panel = explorer.panel("table")
    table = cells(panel)
    for symbol in ("α", "α*", "ξ", "ξ*"):
        assert (table[symbol].astype(float) != 0).tolist() == (
            panel.columns[symbol][:20] != 0
        ).tolist()
    for multiplier, slack in (("η", "ξ"), ("η*", "ξ*")):
        assert not np.any(panel.columns[multiplier] * panel.columns[slack])
    explorer.close()


@each_case
@each_notation
def test_the_step_view_and_the_caption_give_one_t_and_one_slope(name, intercept, notation):
    case = problem(name, intercept, "smo")
    for step in (1, 5):
        scene = case.scene(step, notation)
        said = {phase: caption(scene.frame, notation, phase) for phase in PHASES}
        found = {
            phase: re.findall(NUMBER, drawn("step", replace(scene, phase=phase)).headline)
            for phase in PHASES
        }
        (slope,), (lowest,) = found["choose"], found["solve"]
        if "parabola" in said["solve"]:
            assert re.search(f"= {slope} ÷ {NUMBER} = {lowest}.$", said["solve"])
        taken = re.findall(f"(?:t =|to) ({NUMBER})", said["clip"])[-1]
        assert value(found["clip"][-1]) == pytest.approx(value(taken), rel=6e-3)


@each_case
@each_notation
def test_vote_and_lift_give_the_f_and_multipliers_of_the_figures(name, intercept, notation):
    case = problem(name, intercept, "smo")
    scene, vote = case.scene(-1, notation), drawn("vote", case.scene(-1, notation), fresh=True)
    vote.pointer.pinned = point = int(np.abs(scene.frame.decision).argmax())
    vote.draw(scene)
    f = dict(status.point_facts(scene.frame, scene.notation, point))["f"]
    assert vote.headline == f"Why f = {f} at point {point}"
    height = drawn("lift", scene).lifted.heights[point]
    assert number(case.y[point] - height if case.task == "regression" else height) == f
    if intercept:
        b = vote.vote.terms[vote.vote.names.index("b")]
        assert stated(" · ".join(status.figures(scene)), "b") == [number(b)]
    if name != "svdd":  # Its f has twice each multiplier.
        for row, (coefficient, _) in zip(vote.vote.rows, vote.vote.factors, strict=True):
            multiplier = status.point_facts(scene.frame, scene.notation, row)[0][1]
            scale = C if notation == "lambda" and "C" in scene.frame.variant.parameters else 1
            assert abs(coefficient) == pytest.approx(scale * value(multiplier), rel=6e-3)


def test_the_kernel_view_formulas_and_vote_write_the_same_matrix():
    explorer = sw.explore("five-points", kernel="rbf", views=["kernel", "formulas", "vote"])
    kernel, formulas, vote = map(explorer.panel, explorer.views)
    kernel.which.value, formulas.page.value, explorer.pinned = "Q", "Dual", 0
    written = formulas.blocks()[-1].rows
    cells_of_q = numbers(kernel.cells)
    assert len(cells_of_q) == 25
    for (row, column), text in cells_of_q.items():
        assert value(text) == pytest.approx(value(written[row + 1][column + 1]), rel=0.05)
    for row, (_, k) in zip(vote.vote.rows, vote.vote.factors, strict=True):
        assert number(k, 4) == written[1][row + 1].lstrip("−")
    explorer.close()


def test_path_curve_and_problems_count_as_the_sentence_and_duals_do():
    views = ["duals", "path", "curve", "problems", "score"]
    explorer = sw.explore("overlapping", split=0.25, views=views)
    duals, path, curve, problems, score = map(explorer.panel, views)
    for explorer.C in (0.2, 30):
        _, free, capped = map(int, re.findall(r"(\d+) (?:at|free)", duals.headline))
        used, n, wrong = map(int, re.findall(r"\d+", dashboard(explorer).displays[0].words))
        assert path.headline.startswith(f"{free} free · {capped} bounded")
        assert numbers(problems.tiles) == {(0, 0): str(used)} == {(0, 0): str(free + capped)}
        at = int(np.abs(curve.sweep.values - explorer.C).argmin())
        tip = dict(re.findall("<td>(.*?)</td><td>(.*?)</td>", curve.surface.on_hover(at)))
        assert (tip["training"], tip["support vectors"]) == (f"{wrong / n:.1%}", f"{used / n:.0%}")
        assert score.headline == f"error: {tip['training']} training, {tip['held out']} held out"
    explorer.close()


@pytest.mark.parametrize("data", ["overlapping", "sinc"])
def test_search_and_curve_cross_validate_alike(data):
    explorer = sw.explore(data, views=["search", "curve"])
    search, curve = map(explorer.panel, explorer.views)
    search.choose(row := 4, column := 1)
    (error,) = curve.sweep.lines["cross-validated"][curve.sweep.values == explorer.C]
    assert error == pytest.approx(search.map.tables["validation"][row, column], rel=5e-3)
    explorer.close()


@pytest.mark.parametrize("model", ["c-svc", "nu-svc"])
def test_the_probability_view_s_formula_gives_the_edges_of_the_shades(model):
    chosen = {"views": ["data", "probability"], "layers": ["auto", "probability"]}
    explorer = sw.explore("moons", model=model, **chosen)
    data, headline = explorer.panel("data"), explorer.panel("probability").headline
    A, sign, B = re.search(rf"exp\(({NUMBER}) f.* ([+−]) ({NUMBER})", headline).groups()
    edge, plane = np.vstack(picture.shapes(data.layer(Probability).areas, [4])), data.canvas.plane
    edge = edge[(np.abs(edge - plane.middle) < 0.499 * plane.size).all(axis=1)]
    exponent = value(A) * explorer.model.decision_function(edge) + value(sign + B)
    assert 1 / (1 + np.exp(exponent)) == pytest.approx(0.9, abs=0.01)
    explorer.close()


def test_after_use_best_no_note_advises_another_c():
    X, y = sw.dataset("sinc")
    explorer = sw.explore(X, 1000 * y, views=["data"])
    assert "Try C =" in words(explorer)
    explorer.views = ["data", "search"]
    assert "C =" not in words(explorer)
    explorer.panel("search").best_button.click()
    assert explorer.C > 1
    assert "C =" not in words(explorer)
    explorer.views = ["data"]
    assert "C =" not in words(explorer)
    explorer.close()
