"""Paths and searches by mouse, in a real JupyterLab."""

import re

import numpy as np
import pytest

from tests.browser.pointing import choose, open_explorer, press


def slot(notebook, nth=0):
    return notebook.output.locator(".svmw-side .svmw-slot").nth(nth)


def place(view, across, up):
    """The pixel that is these shares of the way across and up a view's plot."""
    box = view.locator(".plotarea_events").first.bounding_box()
    return box["x"] + across * box["width"], box["y"] + (1 - up) * box["height"]


def centre(mark):
    box = mark.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_the_paths_cursor_and_the_slider_move_each_other(notebook):
    output = open_explorer(notebook, "'unbalanced', model='nu-svc', nu=0.2, views=['data', 'path']")
    view, mouse = slot(notebook), notebook.page.mouse
    view.get_by_text("shaded: no solution").wait_for()
    notebook.execute("curves = ex.panel('path').sweep")
    handle = view.locator('.dot[style*="svmw-moved"]')
    mouse.move(*centre(handle))
    mouse.down()
    mouse.move(*place(view, 59 / 99, 1), steps=8)
    mouse.up()
    view.get_by_text("ν = 0.6 is too large for classes of 9 and 51").wait_for()
    output.locator(".svmw-control-nu .widget-readout").get_by_text("0.6", exact=True).wait_for()

    mouse.click(*place(view, 9 / 99, 0.5))
    notebook.wait_until("ex.nu == 0.1 and ex.error is None")
    output.locator(".svmw-control-nu .noUi-handle").press("ArrowRight")
    view.get_by_text("ν = 0.11").wait_for()
    notebook.settle()
    assert abs(centre(handle)[0] - place(view, 10 / 99, 1)[0]) < 2

    press(notebook, "Sweep")
    notebook.wait_until("ex.nu == 0.3 and not ex.panel('path').playing")
    assert notebook.value("ex.panel('path').sweep is curves")


def test_the_path_s_handle_comes_back_from_a_flick_past_the_edge(notebook):
    open_explorer(notebook, "views=['data', 'path']")
    view, mouse = slot(notebook), notebook.page.mouse
    view.get_by_text("● free").wait_for()
    handle = view.locator('.dot[style*="svmw-moved"]')
    for side in (1, 1, 0, 0, 1):
        mouse.move(*centre(handle))
        mouse.down()
        mouse.move(*place(view, 1.4 * side - 0.2, 1), steps=2)
        mouse.up()
        notebook.wait_until(f"ex.C == {(0.01, 1000)[side]}")
        notebook.settle()
        assert abs(centre(handle)[0] - place(view, side, 1)[0]) < 2


def test_a_marker_on_the_path_lights_its_point(notebook):
    open_explorer(notebook, "'five-points', views=['data', 'path']")
    view = slot(notebook)
    view.get_by_text("● free").wait_for()
    notebook.page.mouse.click(*centre(view.locator('.dot[style*="fill: var(--svmw-ink"]').last))
    notebook.wait_until("ex.pinned is not None and ex.frame.role[ex.pinned] == 'free'")
    notebook.output.get_by_text("free support vector").first.wait_for()


def test_a_search_stops_and_resumes_and_a_click_sets_the_model(notebook):
    open_explorer(notebook, "*sw.dataset('overlapping', n=2500), views=['search']")
    view = slot(notebook)
    notebook.execute("ex.kernel = 'laplacian'")
    press(notebook, "Stop the search")
    view.get_by_text("Stopped").wait_for()
    press(notebook, "Resume the search")
    view.get_by_text(re.compile(r"Searching: \d+ of 49")).wait_for()
    notebook.page.mouse.click(*place(view, 2.5 / 7, 4.5 / 7))
    notebook.wait_until("ex.C == 4 and ex.gamma == ex.panel('search').map.axes['gamma'][4]")
    view.get_by_text("Best in validation:").wait_for()
    assert view.locator(".tick").get_by_text("1024", exact=True).is_visible()
    choose(notebook, "What the cells show", "support vectors")
    view.get_by_text("Support vectors in %").wait_for()


def test_a_click_on_the_grid_picks_the_problem_to_step_through(notebook):
    open_explorer(notebook, "'iris', views=['data', 'problems']")
    notebook.page.mouse.click(*place(slot(notebook), 0.75, 0.25))
    notebook.output.locator(".svmw-caption").get_by_text("versicolor vs virginica").wait_for()
    assert notebook.value("ex.trace.classes") == ("versicolor", "virginica")


def test_the_libsvm_guides_story_takes_only_clicks(notebook, public_data, tmp_path):
    np.savez(file := tmp_path / "svmguide1.npz", **public_data("svmguide1"))
    notebook.execute(f"import numpy as np; guide = np.load({str(file)!r})")
    output = open_explorer(
        notebook, "guide['X'], guide['y'], test=(guide['Xt'], guide['yt']), gamma=0.25"
    )

    def accuracy():
        notebook.wait_until("ex.trace is not None")
        notebook.settle()
        headline = slot(notebook).get_by_text(re.compile(r"error: .* held out")).inner_text()
        return round(100 - float(re.search(r"([\d.]+)% held out", headline)[1]), 1)

    choose(notebook, "View", "Score")
    assert accuracy() == 66.9
    more = output.get_by_role("button", name="More")
    more.click()
    output.locator(".svmw-control-standardise input").check()
    more.click()
    notebook.wait_until("ex.standardise")
    assert accuracy() >= 96.5
    choose(notebook, "View", "Search", nth=1)
    slot(notebook, 1).get_by_text("Best in validation:").wait_for()
    notebook.page.mouse.click(*place(slot(notebook, 1), 0.5 / 7, 0.5 / 7))
    notebook.wait_until("ex.C < 1")
    assert accuracy() < 96.5
    press(notebook, "Use the best cell")
    notebook.wait_until("ex.C >= 1")
    best = notebook.value("ex.panel('search').search.best_params_")
    assert best == notebook.value("{'svm__C': ex.C, 'svm__gamma': ex.gamma}")
    assert accuracy() >= 96.5


def test_the_generated_cell_restores_the_views_own_controls_in_a_live_kernel(notebook):
    output = open_explorer(notebook, "model='nu-svc', views=['loss', 'path']")
    output.get_by_label("slide ρ by hand").check()
    slot(notebook).get_by_text("with −νρ").wait_for()
    slot(notebook).locator(".noUi-base").click(position={"x": 40, "y": 2})
    slot(notebook, 1).get_by_role("button", name="γ").click()
    notebook.wait_until("ex.panel('path').param.value == 'gamma'")
    edge, code = notebook.value("(ex.panel('loss').slider.value, ex.to_code())")
    notebook.run(code)
    slot(notebook, 1).get_by_text("at γ = 0.5").wait_for()
    assert notebook.value("float(ex.panel('loss').loss.edge.position)") == pytest.approx(edge, 0.01)
