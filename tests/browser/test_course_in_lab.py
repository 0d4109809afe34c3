"""Some of the course's instructions, followed with the mouse on its own cells."""

from tests.browser.pointing import pixel
from tests.course.lessons import cell_source, sources


def open_cell(notebook, name, variable, board=None):
    notebook.execute(sources(name, "code")[0])
    output = notebook.run(cell_source(name, variable))
    notebook.execute(f"ex = {board or variable}")
    return output


def test_reveal_shows_the_widest_street_beside_the_guess(notebook):
    output = open_cell(notebook, "01-the-widest-street", "game")
    assert "f = ±1" not in output.inner_text()
    output.get_by_role("button", name="Reveal").click()
    output.get_by_text("f = ±1").wait_for()


def test_dragging_the_ringed_point_ends_the_hard_margin_only(notebook):
    open_cell(notebook, "02-soft-margin", "street")
    mouse = notebook.page.mouse
    mouse.move(*pixel(notebook, *notebook.value("ex.X[ex.pinned].tolist()")))
    mouse.down()
    mouse.move(*pixel(notebook, -1.1, -0.7), steps=8)
    mouse.up()
    notebook.wait_until("ex.errors[0] and ex.frames[1].slack[22] > 1")


def test_four_clicks_solve_the_five_points(notebook):
    output = open_cell(notebook, "16-smo-by-hand", "hand")
    output.get_by_role("button", name="Pick").click()
    for step, partner in enumerate([(2, 0), (0, 2)], start=1):
        for place in ((2, 2), partner):
            notebook.settle()
            notebook.page.mouse.click(*pixel(notebook, *place))
        notebook.wait_until(f"ex.frame.step == {step}")
    assert notebook.value("ex.frame.alpha.tolist()") == [0, 0.5, 0.5, 1, 0]


def test_the_noise_slider_widens_the_learnt_tube(notebook):
    output = open_cell(notebook, "11-what-nu-promises", "tubes")
    output.locator(".noUi-handle").first.press("End")
    notebook.wait_until("ex.frames[0].epsilon > 0.3")


def test_a_wrong_answer_shows_its_diagnosis(notebook):
    cell = "def dual_matrix(X, y):\n    return X @ X.T\ncheck(dual_matrix)"
    output = notebook.run(f"from svm_widgets.exercises import check\n{cell}", wait_for="pre")
    assert "The labels are missing" in output.inner_text()
