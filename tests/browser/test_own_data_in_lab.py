import pytest

from tests.browser.pointing import BOUNDARY, drawn, pixel, press, wait_for_change

MARKUP = "<img src=x onerror=alert(1)>"
TABLE = rf"""
import pandas as pd, svm_widgets as sw
X, y = sw.dataset("iris", n=30)
df = pd.DataFrame(X[:, :2], [f"plant {{i}}" for i in range(30)], [{MARKUP!r}, r"$\alpha$"])
df["kind"] = [{MARKUP!r} if label == "setosa" else r"$\beta$" for label in y]
ex = sw.explore(df, "kind", views=["data", "table", "score"])
ex
"""


def opened(notebook, arguments, function="explore"):
    return notebook.run(f"import svm_widgets as sw\nex = sw.{function}({arguments})\nex")


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        ("explore", "'wine'"),
        ("explore", "'diabetes', split=0.25"),
        ("compare", "models=['c-svc', 'nu-svc', 'ls-svc', 'squared-svc']"),
    ],
)
def test_it_fits_a_projector(notebook, function, arguments):
    box = opened(notebook, arguments, function).locator(".svmw").first.bounding_box()
    assert box["x"] + box["width"] <= notebook.page.viewport_size["width"]
    assert box["height"] <= 620


def test_the_menus_choose_the_plane_the_problem_and_the_split(notebook):
    output = opened(notebook, "'iris'")
    for name, option in [
        ("axes", "→ petal width (cm)"),
        ("upwards", "↑ petal length (cm)"),
        ("classes", "versicolor vs virginica"),
        ("split", "hold out 30%"),
        ("multiclass", "one-vs-rest"),
        ("axes", "f of each point (exact)"),
    ]:
        if not output.locator(".svmw-more").is_visible():
            output.locator(".svmw-more-button").click()
        old = drawn(notebook, BOUNDARY)
        output.locator(f".svmw-control-{name} select").select_option(label=option)
        wait_for_change(notebook, BOUNDARY, old)
    assert notebook.value("(ex.axes, ex.split, ex.multiclass)") == ("exact", 0.3, "ovr")


def test_names_show_as_typed_on_axes_in_tooltips_and_in_the_form(notebook):
    output = notebook.run(TABLE)
    notebook.page.mouse.move(*pixel(notebook, *notebook.value("ex.X[1].tolist()")), steps=3)
    tooltip = notebook.page.locator(".svmw-tip:visible", has_text="(row plant 1)")
    assert MARKUP in tooltip.inner_text()
    assert r"$\alpha$" in tooltip.inner_text()
    output.locator(".svmw-more-button").click()
    output.get_by_label("edit by keyboard").check()
    output.locator(".svmw-form").wait_for()
    assert output.locator(".svmw-field-name").all_inner_texts() == [MARKUP, r"$\alpha$"]
    assert r"$\alpha$" in output.locator(".svmw-data-chart").text_content()
    assert notebook.page.locator('img[src="x"], .svmw mjx-container').count() == 0


def test_the_line_on_a_tables_preparation_opens_to_its_columns(notebook):
    output = notebook.run(TABLE.replace("ex = ", 'df["id"] = range(30)\nex = '))
    output.locator("summary", has_text="left out 'id'").click()
    assert output.locator("details tr:visible").count() == 3
    assert MARKUP in output.locator("details").inner_text()


def test_a_long_solve_shows_progress_and_can_be_stopped(notebook):
    slow = "*sw.dataset('moons', n=20_000, noise=0.5), C=1e6, solver='smo', selection='random'"
    output = opened(notebook, slow)
    output.locator(".svmw-total", has_text="step ").wait_for()
    press(notebook, "Stop")
    output.locator('[role="alert"]', has_text="stopped").wait_for()
    notebook.execute("ex.update(C=1, solver='auto', selection='second_order')")
    wait_for_change(notebook, BOUNDARY, "")
    output.locator('button[title="Play"]').wait_for()


def test_points_can_be_edited_by_keyboard_alone(notebook):
    output, keys = opened(notebook, "'five-points', kernel='linear'"), notebook.page.keyboard

    def tab_to(selector):
        target = output.locator(selector).first
        for _ in range(40):
            keys.press("Tab")
            if target.evaluate("node => node === document.activeElement"):
                return
        pytest.fail(f"Tab does not reach {selector}")

    def fill(selector, text):
        tab_to(selector)
        keys.press("Control+a")
        keys.type(text)

    output.locator("select").first.focus()
    tab_to(".svmw-more-button")
    keys.press("Space")
    output.get_by_label("edit by keyboard").wait_for()
    tab_to('label:has-text("edit by keyboard") input')
    keys.press("Space")
    output.locator(".svmw-form input").first.wait_for()
    fill(".svmw-form input", "2")
    keys.press("Enter")
    notebook.wait_until("ex.pinned == 2")
    notebook.settle()
    fill(".svmw-form input >> nth=2", "1.25")
    fill(".svmw-form input >> nth=3", "-0.5")
    tab_to('button[title^="Move the point"]')
    keys.press("Enter")
    notebook.wait_until("ex.X[2].tolist() == [1.25, -0.5]")
    tab_to('button[title^="Add a point"]')
    keys.press("Enter")
    notebook.wait_until("len(ex.X) == 6 and ex.y[5] == ex.y[2]")
    tab_to('button[title^="Give the point"]')
    keys.press("Space")
    notebook.wait_until("ex.y[5] != ex.y[2]")
    tab_to('button[title="Delete the point"]')
    keys.press("Enter")
    notebook.wait_until("len(ex.X) == 5")
    assert notebook.page.locator(".jp-Notebook .jp-Cell").count() == 1
