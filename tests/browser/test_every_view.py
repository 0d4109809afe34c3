"""The views that open up the solver, in a real JupyterLab."""

import pytest

from tests.browser.pointing import choose, open_explorer

VIEWS = ["step", "kkt", "offset", "loss", "nu", "kernel", "formulas", "table"]


def side_view(output):
    return output.locator(".svmw-side .svmw-body").first


@pytest.mark.parametrize("variant", ["nu-svc", "nu-svr", "one-class"])
def test_every_view_paints_and_follows_the_transport(notebook, variant):
    output = open_explorer(notebook, f"model='{variant}', views=['data', 'duals']")
    for view in VIEWS:
        notebook.execute(f"ex.seek(-1); ex.views = ['data', '{view}']")
        notebook.settle()
        solved = side_view(output).inner_html()
        notebook.execute("ex.seek(2)")
        notebook.settle()
        assert side_view(output).is_visible(), view
        assert side_view(output).inner_html() != solved, view


def test_all_formulas_are_typeset_in_both_notations(notebook):
    output = open_explorer(notebook, "model='nu-svr', views=['data', 'formulas']")
    choose(notebook, "Page", "All")
    for notation, letter in (("alpha", "η"), ("lambda", "γ")):
        notebook.execute(f"ex.notation = '{notation}'")
        side_view(output).get_by_text(f"{letter}ᵢ").first.wait_for()
        side_view(output).locator("math").nth(9).wait_for()
        notebook.settle()
        assert "\\" not in side_view(output).inner_text()
        assert side_view(output).locator("merror, mjx-container").count() == 0


def test_rho_moves_by_hand_only_once_that_is_ticked(notebook):
    output = open_explorer(notebook, "model='nu-svc', views=['data', 'loss']")
    assert notebook.value("abs(float(ex.panel('loss').loss.edge.position - ex.frame.rho))") < 1e-9
    output.get_by_label("slide ρ by hand").check()
    side_view(output).get_by_text("with −νρ").wait_for()
    side_view(output).locator(".noUi-base").click(position={"x": 12, "y": 2})
    notebook.wait_until("ex.panel('loss').loss.edge.position < ex.frame.rho / 2")


def test_a_click_on_a_table_row_pins_its_point(notebook):
    output = open_explorer(notebook, "views=['data', 'table']")
    row = side_view(output).locator("tbody tr").nth(3)
    row.scroll_into_view_if_needed()
    box = row.bounding_box()
    notebook.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    notebook.wait_until("ex.pinned == 3")


def test_hovering_the_matrix_draws_that_points_term_on_the_data(notebook):
    output = open_explorer(notebook, "'five-points', views=['data', 'kernel']")
    notebook.execute("from svm_widgets.widgets.panels.data.layers import Selection")
    row = notebook.value("int(abs(ex.frame.dual_coef)[ex.panel('kernel').matrix.points].argmax())")
    box = side_view(output).locator("image").bounding_box()
    notebook.page.mouse.move(box["x"] + 3, box["y"] + box["height"] * (row + 0.5) / 5)
    notebook.wait_until(
        f"ex.panel('kernel').pointer.hovered == ex.panel('kernel').matrix.points[{row}]"
    )
    notebook.wait_until("ex.panel('data').layer(Selection).term.x.size > 2")


def test_the_whole_column_of_a_bar_takes_the_pointer(notebook):
    output = open_explorer(notebook, "'five-points', views=['data', 'duals']")
    box, mouse = side_view(output).locator(".plotarea_events").bounding_box(), notebook.page.mouse
    for point in (0, 3):
        mouse.move(box["x"] + box["width"] * (point + 0.4) / 5.4, box["y"] + 2)
        notebook.wait_until(f"ex.panel('duals').pointer.hovered == {point}")
    mouse.down(), mouse.up()
    notebook.wait_until("ex.pinned == 3")
    mouse.move(0, 0)
    notebook.wait_until("ex.panel('duals').pointer.hovered is None")


def test_the_step_view_changes_with_the_kind_of_step(notebook):
    view = side_view(open_explorer(notebook, "views=['step']"))
    for change, words in (
        ("ex.solver = 'qp'; ex.seek(3)", "to a bound"),
        ("ex.update(solver='smo', fit_intercept=False); ex.seek(1)", "alone"),
        ("ex.fit_intercept = True; ex.seek(1)", "Shaded: within bounds"),
    ):
        notebook.execute(change)
        view.get_by_text(words).wait_for()
    assert view.get_by_text("change in D").is_visible()


def test_ticks_keep_their_names_when_they_move(notebook):
    output = open_explorer(notebook, "views=['data', 'convergence'], solver='smo'")
    for C in (30, 0.1, 1000, 1):
        notebook.execute(f"ex.C = {C}")
        notebook.settle()
        names = notebook.value("list(ex.panel('convergence').chart.x_axis.tick_labels.values())")
        ticks = side_view(output).locator(".axis").first.locator(".tick text")
        assert sorted(ticks.all_text_contents()) == sorted(names)


def test_headings_and_solvers_that_do_not_apply_cannot_be_chosen(notebook):
    output = open_explorer(notebook, "views=['data', 'landscape']")
    for menu, barred in (
        (".svmw-chooser", ["── The model ──", "── The solver ──", "── The choice of settings ──"]),
        (".svmw-control-solver", ["Pegasos (does not apply)"]),
    ):
        select = output.locator(f"{menu} select")
        select.focus()
        assert select.locator(":disabled").evaluate_all("all => all.map(o => o.value)") == barred
