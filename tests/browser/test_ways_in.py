"""The launcher tiles, the magic and the command, in JupyterLab, Notebook 7 and Voila."""

import os
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from svm_widgets.extension.course import STARTER, course_notebooks
from tests.browser.lab import Notebook, wait_for_kernel

HOSTS_OWN_FAULTS = (
    # Notebook 7.7 and 7.2 log these on every page, with or without svm-widgets installed.
    "Cannot read properties of undefined (reading 'schema')",
    "Cannot read properties of undefined (reading 'last_modified')",
)


@contextmanager
def visit(lab, url):
    page = lab.browser.new_page(viewport={"width": 1400, "height": 1000})
    errors = Notebook(page).errors
    # Voila's template links to style sheets on the web; nothing may depend on them.
    page.context.route(re.compile("^https://"), lambda route: route.fulfill(body=""))
    page.on("response", lambda reply: reply.status >= 400 and errors.append(reply.url))
    try:
        page.set_default_timeout(60_000)
        page.goto(url)
        yield page
        errors = [error for error in errors if not any(own in error for own in HOSTS_OWN_FAULTS)]
        assert not errors, "\n".join(errors)
    finally:
        page.close()


@contextmanager
def serving(folder, command, *options):
    """Run an installed command that serves on a free port, and give its address."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    places = (
        "JUPYTER_CONFIG_DIR",
        "JUPYTER_DATA_DIR",
        "JUPYTER_RUNTIME_DIR",
        "IPYTHONDIR",
        "JUPYTERLAB_WORKSPACES_DIR",
    )
    private = {place: str(folder / place) for place in places} | {"JUPYTER_TOKEN": "lesson"}
    script, *words = command.split()
    words = [Path(sys.executable).with_name(script), *words, "--no-browser", f"--port={port}"]
    log = folder / "server.log"
    with log.open("w") as file:
        server = subprocess.Popen(
            [*words, *options],
            cwd=folder,
            env=os.environ | private,
            stdout=file,
            stderr=file,
        )
    try:
        deadline = time.monotonic() + 60
        while f":{port}/" not in log.read_text():
            assert server.poll() is None, log.read_text()
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}/"
    finally:
        server.terminate()
        server.wait()


def assert_it_animates(page):
    explorer = page.locator(".svmw:visible").first
    explorer.locator(".dot").first.wait_for(state="attached")
    lines = "node => [...node.querySelectorAll('path.line')].map(p => p.getAttribute('d')).join()"
    solved = explorer.evaluate(lines)
    explorer.get_by_role("button", name=re.compile("play", re.IGNORECASE)).first.click()
    page.wait_for_function(
        f"([node, solved]) => ({lines})(node) !== solved", arg=[explorer.element_handle(), solved]
    )


def click_tile(page, label):
    page.locator(".jp-LauncherCard:visible", has_text=label).click()


def shut_down_kernel(page):
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")


def test_the_explorer_tile_opens_a_running_notebook_beside_the_users_own(lab):
    own = lab.folder / STARTER.name
    own.write_text("the user's work")
    with visit(lab, f"{lab.url}lab/workspaces/explorer-tile?token={lab.token}") as page:
        click_tile(page, "SVM Explorer")
        assert_it_animates(page)
        shut_down_kernel(page)
    assert own.read_text() == "the user's work"
    assert (lab.folder / "svm-explorer-2.ipynb").exists()


def test_the_course_tile_copies_the_lessons_and_keeps_an_edited_one(lab):
    first = lab.folder / "svm-course" / course_notebooks()[0].name
    with visit(lab, f"{lab.url}lab/workspaces/course-tile?token={lab.token}") as page:
        click_tile(page, "SVM Course")
        page.locator(".svmw .dot").first.wait_for(state="attached")
        # The picture comes once the explorer is quiet. Until then the page sends to the kernel.
        page.locator(".svmw-still img").first.wait_for(state="attached")
        shut_down_kernel(page)
        copied = sorted(path.name for path in first.parent.glob("*.ipynb"))
        assert copied == [lesson.name for lesson in course_notebooks()]

        edited = first.read_text() + "\n\n"
        first.write_text(edited)
        page.evaluate("jupyterapp.commands.execute('svm-widgets:course', {cwd: ''}).then(() => 0)")
        assert first.read_text() == edited


def test_the_course_tile_keeps_apart_from_a_copy_of_the_first_edition(lab):
    (old := lab.folder / "last-year").mkdir()
    (old / "08-kernels.ipynb").write_text("my answers")
    with visit(lab, f"{lab.url}lab/workspaces/editions?token={lab.token}") as page:
        page.locator(".jp-LauncherCard:visible", has_text="SVM Course").wait_for()
        page.evaluate(
            "jupyterapp.commands.execute('svm-widgets:course', {cwd: 'last-year'}).then(() => 0)"
        )
        shut_down_kernel(page)
    assert sorted(path.name for path in old.iterdir()) == ["08-kernels.ipynb", "second-edition"]
    assert len(list(old.glob("second-edition/*.ipynb"))) == len(course_notebooks())


def test_the_magic_opens_an_explorer_on_the_users_table(notebook):
    notebook.execute(
        "import pandas as pd, svm_widgets as sw\n"
        "X, y = sw.dataset('moons')\n"
        "df = pd.DataFrame({'width': X[:, 0], 'height': X[:, 1], 'species': y})"
    )
    output = notebook.run("%load_ext svm_widgets\nex = %svm df species --model nu-svc --nu 0.3\nex")
    assert notebook.value("(ex.variant, ex.nu)") == ("nu-svc", 0.3)
    assert output.locator(".bqplot text", has_text="height").count()


def test_notebook_7_runs_the_explorer(lab, tmp_path):
    (tmp_path / "seven.ipynb").write_bytes(STARTER.read_bytes())
    with (
        serving(tmp_path, "jupyter-notebook", "--allow-root", "--expose-app-in-browser") as url,
        visit(lab, f"{url}notebooks/seven.ipynb?token=lesson") as page,
    ):
        wait_for_kernel(page)
        page.locator(".jp-Cell .cm-content").first.press("Control+Enter")
        assert_it_animates(page)


def test_the_app_shows_the_explorer_and_no_code(lab, tmp_path):
    # Notebook 7 installs this extension for JupyterLab, and it logs an error in Voila.
    without = "--VoilaConfiguration.extension_denylist=@jupyter-notebook/lab-extension"
    with serving(tmp_path, "svm-widgets app", "--", without) as url, visit(lab, url) as page:
        assert_it_animates(page)
        assert "import" not in page.locator("body").inner_text()


def test_the_apps_kernels_end_when_visitors_leave(lab, tmp_path):
    def kernels():
        return set(tmp_path.glob("voila_*/kernel-*.json"))

    def wait_until(condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, (tmp_path / "server.log").read_text()
            page.wait_for_timeout(100)

    files = f"--Voila.connection_dir_root={tmp_path}"
    with serving(tmp_path, "svm-widgets app", "--", files) as url, lab.browser.new_page() as page:
        # Not `visit`: while Playwright routes requests, it drops those of a page that is leaving.
        page.goto(url, wait_until="commit", timeout=120_000)
        page.locator(".svmw .dot").first.wait_for(state="attached", timeout=120_000)
        (kernel,) = kernels()
        without_token = page.request.post(f"{url}voila/api/shutdown/{kernel.stem[7:]}")
        assert without_token.status == 403
        page.goto("about:blank")
        wait_until(lambda: not kernels())


def test_the_course_command_opens_jupyterlab_on_the_first_lesson(lab, tmp_path):
    with (
        serving(tmp_path, "svm-widgets course mine", "--", "--allow-root") as url,
        visit(lab, f"{url}?token=lesson") as page,
    ):
        page.locator(".jp-Notebook h1").first.wait_for()
    assert (tmp_path / "mine" / course_notebooks()[0].name).exists()
