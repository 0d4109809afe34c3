"""What outlives the kernel: the still in a saved notebook, and the HTML player."""

import base64
import json
from io import BytesIO

import nbformat
from nbconvert import HTMLExporter
from PIL import Image

import svm_widgets as sw
from tests.browser.lab import PANEL, Notebook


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


def test_the_html_file_plays_and_scrubs_with_no_network(lab, tmp_path):
    explorer = sw.explore()
    path = explorer.save(tmp_path / "solve.html", steps=range(5), speed=20)
    captions = [explorer.trace[step].caption[:40] for step in range(5)]
    explorer.close()

    page = lab.browser.new_page(offline=True)
    errors, requests = Notebook(page).errors, []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    page.locator("main svg", has_text=captions[4]).wait_for()
    page.get_by_role("slider").fill("1")
    page.get_by_role("button", name="Step").click()
    page.locator("main svg", has_text=captions[2]).wait_for()
    page.get_by_role("button", name="Play").click()
    page.locator("main svg", has_text=captions[4]).wait_for()
    page.close()
    assert (errors, requests) == ([], [path.as_uri()])
