"""What other hosts and slow machines do to a page. `.ci/hosts` runs the real ones."""

import pytest

from tests.browser.lab import PANEL
from tests.browser.legibility import SCRIPT as FAULTS
from tests.browser.pointing import open_explorer, pixel, press

# As in VS Code: a frame far taller than the screen, with the output and the widget libraries' own
# style sheets, but no class, attribute or variable of JupyterLab's.
STRIP = r"""root => {
    document.body.replaceChildren(root);
    for (const node of [document.documentElement, document.body])
        for (const name of node.getAttributeNames()) node.removeAttribute(name);
    for (const sheet of document.styleSheets) {
        const isKept = /\.svmw|\.bqplot|\.widget-slider|--jp-widgets-color:/;
        sheet.disabled = !isKept.test(sheet.ownerNode.textContent);
    }
}"""
LOOK = """root => {
    const style = selector => getComputedStyle(root.querySelector(selector));
    const lightness = color => color.match(/[\\d.]+/g)[1] / 255;
    return {
        theme: getComputedStyle(root).getPropertyValue("--jp-layout-color0"),
        inks: [style(".svmw-caption [role]").color, style("math").color, style("select").color,
               style(".widget-readout").color, style(".axislabel").fill].map(lightness),
        paper: lightness(style("select").backgroundColor),
        track: root.querySelector(".svmw-scrubber .noUi-connects").offsetHeight,
        formula: root.querySelector("math").getBoundingClientRect().height,
    };
}"""
# Each script that anywidget loads from now on takes longer than it will wait.
DELAY_SCRIPTS = """() => {
    const Real = Blob, pause = "await new Promise(go => setTimeout(go, 2200));";
    window.Blob = class extends Real {
        constructor(parts, options) {
            super(options?.type === "text/javascript" ? [pause, ...parts] : parts, options);
        }
    };
    window.restoreScripts = () => (window.Blob = Real);
}"""


@pytest.fixture(scope="module")
def bare_frame(lab, shared_notebook):
    open_explorer(shared_notebook, "views=['data', 'duals', 'formulas']")
    shared_notebook.page.evaluate(f"{PANEL}.context.save()")
    path = shared_notebook.page.evaluate(f"{PANEL}.context.path")
    address = f"{lab.url}lab/workspaces/bare/tree/{path}?token={lab.token}"
    host = f'<iframe src="{address}" style="width: 1100px; height: 13336px"></iframe>'
    with lab.browser.new_page(viewport={"width": 1200, "height": 900}) as page:
        page.set_default_timeout(60_000)
        page.route("**/host.html", lambda route: route.fulfill(body=host))
        page.goto(f"{lab.url}host.html")
        frame = page.frames[1]
        frame.wait_for_selector(".svmw math")
        frame.wait_for_selector("#jupyterlab-splash", state="detached")
        frame.locator(".svmw").first.evaluate(STRIP)
        page.evaluate("scrollTo(0, 0)")
        yield frame
    shared_notebook.execute("ex.close()")


@pytest.mark.parametrize(("ink", "is_dark"), [("#333", False), ("#ccc", True)])
def test_a_page_with_nothing_of_jupyterlabs_is_laid_out_and_coloured(bare_frame, ink, is_dark):
    # The frame is transparent, so only the colour of its text tells the theme.
    bare_frame.evaluate("ink => document.body.style.color = ink", ink)
    bare_frame.page.evaluate("dark => document.body.bgColor = dark ? '#1e1e1e' : 'white'", is_dark)
    root = bare_frame.locator(".svmw")
    for _ in range(50):  # The charts follow their slots' new sizes.
        bare_frame.wait_for_timeout(400)
        if not (faults := root.evaluate(FAULTS)):
            break
    assert not faults
    look = root.evaluate(LOOK)
    assert look["theme"] == ""
    assert (look["paper"] < 0.5) == is_dark
    assert min(abs(ink - look["paper"]) for ink in look["inks"]) > 0.6
    assert look["track"] >= 2
    assert 10 < look["formula"] < 40
    assert 400 < root.bounding_box()["height"] < bare_frame.page.viewport_size["height"]


def test_scripts_that_load_slowly_still_follow_the_kernel(notebook):
    late_starts = notebook.late_starts
    notebook.page.evaluate(DELAY_SCRIPTS)
    try:
        open_explorer(notebook, "'five-points', kernel='linear', speed=30")
        notebook.execute("ex.add_point([2, 0.5], 1)")
        notebook.output.locator(".svmw-overlay").first.wait_for(state="attached")
    finally:
        notebook.page.evaluate("void restoreScripts()")
    notebook.settle()
    notebook.page.mouse.click(*pixel(notebook, 2, 0.5))
    notebook.wait_until("ex.pinned == 5", seconds=20)
    notebook.execute("ex.load('moons')")
    press(notebook, "Play")
    notebook.wait_until("ex.playing and ex.frame.step > 20", seconds=20)
    notebook.execute("ex.close()")
    # anywidget still reports what it thinks has happened.
    assert notebook.late_starts > late_starts
