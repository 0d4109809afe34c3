"""What outlives the kernel: the still in a saved notebook, and the offline pages."""

import base64
import json
import shutil
import subprocess
from io import BytesIO

import nbformat
import pytest
from nbconvert import HTMLExporter
from PIL import Image
from playwright.sync_api import expect

import svm_widgets as sw
from tests.browser.lab import PANEL, Notebook


def assert_hides_beside_its_own_widget_in_any_host(lab, notebook_page):
    still = notebook_page.locator(".svmw-still").evaluate("still => still.parentNode.innerHTML")
    classes = notebook_page.locator(".svmw").get_attribute("class")
    page = lab.browser.new_page(offline=True)
    for root, is_shown in ((classes, False), ("svmw svmw-another", True)):
        live = f'<div class="{root}"><div class="svmw-stage">Live</div></div>'
        page.set_content(f"<ul><li>{live}</ul><hr><main>{still}</main>")
        assert page.locator("img").is_visible() == is_shown
    page.close()


def test_a_notebook_reopened_without_its_kernel_shows_the_last_state(lab):
    with lab.notebook() as notebook:
        page = notebook.page
        notebook.run("import svm_widgets as sw\nex = sw.explore()\nex")
        caption = notebook.execute("ex.seek(3)", "ex.frame.caption")
        still = page.locator(".svmw-still img")
        page.wait_for_function(
            "words => document.querySelector('.svmw-still img')?.alt.includes(words)", arg=caption
        )
        assert not still.is_visible()
        assert page.locator(".svmw").is_visible()
        assert_hides_beside_its_own_widget_in_any_host(lab, page)

        path = lab.folder / page.evaluate(f"{PANEL}.context.path")
        page.evaluate(f"{PANEL}.context.save()")
        assert not notebook.errors
        page.evaluate(f"{PANEL}.sessionContext.shutdown()")
        page.evaluate(f"{PANEL}.context.save()")
        page.reload()
        still.wait_for()
        assert page.evaluate(f"{PANEL}.content.activeCell.model.trusted")
        error = page.get_by_text("model not found")
        error.wait_for(state="attached")
        assert not error.is_visible()
        notebook.errors.clear()  # The widget manager reports the missing model to the console.

    outputs = json.loads(path.read_text())["cells"][0]["outputs"]
    png = outputs[-1]["data"]["image/png"]
    assert Image.open(BytesIO(base64.b64decode(png))).width > 950
    converted, _ = HTMLExporter().from_notebook_node(nbformat.read(path, as_version=4))
    assert png.strip() in converted


def test_saving_leaves_the_screen_as_it_was(notebook, tmp_path):
    notebook.run("import svm_widgets as sw\nex = sw.explore(views=['data', 'kernel'])\nex")
    charts = notebook.output.locator(".svmw-main")
    notebook.settle()
    before = Image.open(BytesIO(charts.screenshot()))
    for gammas in ([3], [3, 9]):
        notebook.execute(f"ex.save({str(tmp_path / 'a.html')!r}, sliders={{'gamma': {gammas}}})")
        notebook.settle()
        assert Image.open(BytesIO(charts.screenshot())).tobytes() == before.tobytes()


def test_the_html_file_plays_and_scrubs_with_no_network(lab, tmp_path):
    explorer = sw.explore()
    path = explorer.save(tmp_path / "solve.html", steps=range(5), speed=20)
    captions = [explorer.trace[step].caption for step in range(5)]
    explorer.close()

    page = lab.browser.new_page(offline=True)
    errors, requests = Notebook(page).errors, []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    caption = expect(page.get_by_role("status"))
    caption.to_contain_text(captions[4])
    page.get_by_role("slider").fill("1")
    page.get_by_role("button", name="Step").click()
    caption.to_contain_text(captions[2])
    page.keyboard.press("ArrowLeft")
    caption.to_contain_text(captions[1])
    page.get_by_role("button", name="Play").click()
    caption.to_contain_text(captions[4])
    page.close()
    assert (errors, requests) == ([], [path.as_uri()])


@pytest.fixture(scope="module")
def sliders(tmp_path_factory):
    """A page with two sliders, and the sentence of each of its fits."""
    explorer, sentences = sw.explore("moons", C=1, gamma=0.5), {}
    grid = {"C": [0.1, 1, 100], "gamma": [0.5, 4]}
    path = explorer.save(tmp_path_factory.mktemp("site") / "fit.html", sliders=grid)
    for C in grid["C"]:
        for gamma in grid["gamma"]:
            explorer.update(C=C, gamma=gamma)
            sentences[C, gamma] = explorer.caption
    explorer.close()
    return path, sentences


def test_the_sliders_and_the_points_answer_to_touch_and_keys_on_a_phone(lab, sliders):
    path, sentences = sliders
    page = lab.browser.new_page(
        offline=True, has_touch=True, is_mobile=True, viewport={"width": 360, "height": 640}
    )
    errors = Notebook(page).errors
    page.goto(path.as_uri())
    caption, tip = expect(page.get_by_role("status")), expect(page.get_by_role("tooltip"))
    caption.to_contain_text(sentences[1, 0.5])
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    before = [chart.inner_html() for chart in page.locator("svg").all()]

    track = page.get_by_role("slider", name="C").bounding_box()
    page.touchscreen.tap(track["x"] + track["width"] - 5, track["y"] + track["height"] / 2)
    caption.to_contain_text(sentences[100, 0.5])
    after = [chart.inner_html() for chart in page.locator("svg").all()]
    assert [old != new for old, new in zip(before, after, strict=True)] == [True] * 3
    page.get_by_role("slider", name="γ").press("ArrowRight")
    caption.to_contain_text(sentences[100, 4])

    # The first marker that is drawn is the first point of the positive class.
    first = list(sw.dataset("moons")[1]).index(1)
    marker = page.locator("svg").first.locator("use").first.bounding_box()
    page.touchscreen.tap(marker["x"] + marker["width"] / 2, marker["y"] + marker["height"] / 2)
    tip.to_contain_text(f"Point {first}\n")
    page.locator("svg").first.press("ArrowRight")
    tip.to_contain_text(f"Point {first + 1}\n")
    page.close()
    assert errors == []


@pytest.mark.skipif(shutil.which("quarto") is None, reason="it needs Quarto on PATH")
@pytest.mark.parametrize("is_embedded", ["false", "true"])
def test_two_pages_work_apart_in_one_quarto_document(lab, sliders, is_embedded):
    path, sentences = sliders
    frame = f'<iframe src="{path.name}" width="100%" height="560"></iframe>\n\n'
    notes = path.with_name("notes.qmd")
    notes.write_text(f"---\ntitle: Notes\nembed-resources: {is_embedded}\n---\n\n{frame * 2}")
    subprocess.run(["quarto", "render", notes, "--quiet"], check=True)
    page = lab.browser.new_page(offline=True)
    page.goto(notes.with_suffix(".html").as_uri())
    first, second = (each.content_frame for each in page.locator("iframe").all())
    second.get_by_role("slider", name="C").press("Home")
    expect(second.get_by_role("status")).to_contain_text(sentences[0.1, 0.5])
    expect(first.get_by_role("status")).to_contain_text(sentences[1, 0.5])
    page.close()
