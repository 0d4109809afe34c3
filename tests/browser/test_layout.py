"""The explorer fills the cell and fits the window, and all of it can be read and reached."""

import pytest

import svm_widgets as sw
from tests.browser.legibility import SCRIPT, faults
from tests.browser.pointing import open_explorer, press

# The file browser is open in all of them.
WINDOWS = [(1024, 768), (1280, 720), (1920, 1080)]
IRIS = """
import pandas as pd, svm_widgets as sw
from sklearn.datasets import load_iris
iris = load_iris(as_frame=True).frame.rename(columns={"target": "species"})
names = ["Iris-setosa", "Iris-versicolor", "Iris-virginica"]
iris["species"] = [names[code] for code in iris["species"]]
"""
CONTROLS = "button:visible, select:visible, input:visible, .noUi-handle:visible"


@pytest.fixture(params=WINDOWS, ids=str)
def window(notebook, request):
    usual = notebook.page.viewport_size
    notebook.page.set_viewport_size(dict(zip(("width", "height"), request.param, strict=True)))
    notebook.execute(IRIS)
    yield notebook
    notebook.page.set_viewport_size(usual)


def faults_of_each(notebook, groups):
    found = []
    for views in groups:
        notebook.execute(f"ex.views = {views}\nfor panel in panels(): panel.wait()")
        found += [f"{views}: {fault}" for fault in faults(notebook)]
    return found


def show(notebook, call):
    notebook.run(f"ex = sw.{call}\npanels = lambda: sum(ex._lifetime.dashboard.panels(), [])\nex")


@pytest.mark.parametrize("arguments", ["model='nu-svc'", "iris, 'species', split=0.25"])
def test_every_view_is_legible_beside_the_data(window, arguments):
    show(window, f"explore({arguments})")
    side = sw.VIEWS[1:]
    pairs = [["data", *side[at : at + 2]] for at in range(0, len(side), 2)]
    assert faults_of_each(window, pairs) == []


def test_four_models_are_legible(window):
    show(window, "compare(iris, 'species', models=['c-svc', 'nu-svc', 'ls-svc', 'squared-svc'])")
    assert faults_of_each(window, [["data", "duals", "convergence"], ["data", "kkt"]]) == []


def test_the_story_of_a_step_and_the_panel_under_more_are_legible(window):
    output = open_explorer(window, "'sinc', model='nu-svr', kernel='poly', slow_motion=True")
    window.execute("ex.seek(2); ex.step(2); ex.pinned = 3")
    assert faults(window) == []
    output.get_by_role("button", name="More").click()
    output.get_by_text("slow motion").wait_for()
    under_more = output.locator(".svmw-more").locator(CONTROLS)
    assert under_more.count() >= 12
    for each in under_more.all():
        each.hover()  # It fails unless the pointer can get there.


def test_the_data_gets_the_room_and_few_controls_show(window):
    output = open_explorer(window, "")
    window.page.mouse.move(0, 0)
    root = output.locator(".svmw").bounding_box()
    chart = output.locator(".svmw-data").bounding_box()
    assert (
        root["width"] >= output.locator(".jp-OutputArea-output").first.bounding_box()["width"] - 8
    )
    assert chart["width"] * chart["height"] >= 0.4 * root["width"] * root["height"]
    assert output.locator(".svmw").locator(CONTROLS).count() <= 20

    window.execute("ex.update(views=['data'], controls=[], transport=False, caption=False)")
    window.settle()
    assert output.locator(".svmw").locator(CONTROLS).count() == 0
    assert output.locator(".svmw-data").bounding_box() == pytest.approx(
        output.locator(".svmw").bounding_box(), abs=3
    )


def test_one_click_enlarges_a_view_and_another_brings_the_rest_back(notebook):
    output = open_explorer(notebook, "")
    slot = output.locator(".svmw-side .svmw-slot").last
    slot.hover()
    slot.get_by_title("Enlarge").click()
    notebook.wait_until("ex.enlarged == 'convergence' and ex.panel('convergence').size[0] > 900")
    assert output.locator(".svmw-slot:visible").count() == 1
    press(notebook, "Show all views")
    notebook.wait_until("ex.enlarged is None and ex.panel('convergence').size[0] < 500")


def test_the_full_screen_scales_charts_and_text(notebook):
    usual = notebook.page.viewport_size
    notebook.page.set_viewport_size({"width": 1920, "height": 1080})
    output = open_explorer(notebook, "")
    tick = output.locator(".svmw-data .tick text").first
    before = tick.bounding_box()["height"]
    press(notebook, "Full screen")
    notebook.page.wait_for_function("document.fullscreenElement !== null")
    notebook.settle()
    try:
        assert tick.bounding_box()["height"] > 1.5 * before
        assert output.locator(".svmw").bounding_box()["width"] == 1920
        assert output.locator(".svmw").evaluate(SCRIPT) == []
    finally:
        notebook.page.evaluate("document.exitFullscreen()")
        notebook.page.set_viewport_size(usual)
