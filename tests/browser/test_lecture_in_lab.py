"""A lecture on a 1280 × 720 projector, and a lesson with the keyboard alone."""

import pytest

from tests.browser.lab import PANEL
from tests.browser.pointing import open_explorer

UNTIDY = (
    "pd.DataFrame(X).assign(id=range(60), who='me', when='1.2.2020', none=None, y=y), 'y', "
    "views=['data', 'table']"
)


@pytest.fixture
def projector(notebook):
    """The file browser is open, which leaves a cell 848 pixels."""
    usual = notebook.page.viewport_size
    notebook.page.set_viewport_size({"width": 1280, "height": 720})
    notebook.execute("import pandas as pd, svm_widgets as sw; X, y = sw.dataset('moons')")
    yield notebook
    notebook.page.set_viewport_size(usual)


def wait_until_it_fits(notebook):
    notebook.page.wait_for_function(
        f"""() => {PANEL}.node.querySelector(".svmw").offsetHeight
            <= {PANEL}.node.querySelector(".jp-WindowedPanel-outer").clientHeight""",
        timeout=15_000,
    )


@pytest.mark.parametrize(
    "call",
    [
        f"explore({UNTIDY})",
        "explore('sinc', model='nu-svr', notation='lambda', views=['data', 'nu', 'loss'])",
        "compare('sinc', models=['nu-svr', 'epsilon-svr'], views=['data'])",
    ],
)
def test_all_of_it_fits_on_a_projector(projector, call):
    projector.run(f"ex = sw.{call}\nex")
    wait_until_it_fits(projector)


def test_the_regression_table_needs_no_sideways_scrolling(projector):
    table = open_explorer(projector, "'sinc', views=['data', 'table']").locator(".svmw-table")
    table.get_by_text("bounded").first.wait_for()
    assert table.evaluate("node => node.scrollWidth <= node.clientWidth")
    headings = table.locator("th:visible").all_text_contents()
    assert headings == ["point", "y", "f", "α", "α*", "ξ", "ξ*", "role", "violation"]


def test_smo_by_hand_takes_only_keys_and_none_reaches_the_notebook(projector):
    output = open_explorer(projector, "'five-points', kernel='linear', C=10, solver='smo'")
    keys = projector.page.keyboard
    output.get_by_role("button", name="More").press("Enter")
    output.get_by_role("button", name="Restart").press("Enter")
    output.get_by_label("edit by keyboard").press("Space")
    output.get_by_text("with point").wait_for()
    output.get_by_label("code that rebuilds this").focus()
    for typed in ("3", "1"):
        keys.press("Tab")
        keys.type(typed)
    for key in ("Tab", "Enter", "b", "m", "ArrowDown", "Shift+Tab", "2", "Tab", "Enter"):
        keys.press(key)
        projector.value("ex.frame.step")  # Waits until the kernel has taken the key.
    projector.wait_until("ex.frame.step == 2")
    assert projector.value("ex.frame.alpha.tolist()") == pytest.approx([0, 0.5, 0.5, 1, 0])
    assert projector.page.evaluate(f"{PANEL}.content.widgets.map(w => w.model.type)") == ["code"]
    output.get_by_text("Point 3: free support vector").wait_for()
    wait_until_it_fits(projector)

    output.locator(".svmw select").first.focus()
    seen = []
    while stop := output.locator(".svmw :focus").evaluate_all(
        "found => found.map(node => [node.tagName, getComputedStyle(node).outlineStyle])"
    ):
        seen += stop
        keys.press("Tab")
    assert {tag for tag, _ in seen} == {"BUTTON", "DIV", "INPUT", "SELECT"}
    assert [tag for tag, outline in seen if outline != "solid"] == []


def test_a_slider_keeps_the_focus_through_a_long_solve(notebook):
    output = open_explorer(notebook, "*sw.dataset('overlapping', n=700)")
    output.get_by_title("Play", exact=True).wait_for()
    handle = output.locator(".svmw-control-C .noUi-handle")
    handle.focus()
    notebook.execute(
        "import threading; go_on = threading.Event()\n"
        "ex.update(solver='smo', kernel=lambda A, B: A @ B.T * (\n"
        "    threading.current_thread() is threading.main_thread() or go_on.wait(60)))"
    )
    output.get_by_title("Stop", exact=True).wait_for()
    notebook.execute("ex.kernel = 'rbf'; go_on.set()")
    output.get_by_title("Play", exact=True).wait_for()
    assert handle.evaluate("node => node === document.activeElement")
