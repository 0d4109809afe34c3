"""A private JupyterLab on loopback, driven through Chromium.

    with open_lab() as lab, lab.notebook(theme="dark") as notebook:
        notebook.run("import svm_widgets as sw; ex = sw.explore(); ex")
        notebook.screenshot("explorer.png")

`python -m tests.browser.lab OUT_PREFIX CELL [CELL ...]` saves a picture of each cell's output.
"""

import argparse
import ast
import itertools
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

THEMES = {"light": "JupyterLab Light", "dark": "JupyterLab Dark"}
PANEL = "jupyterapp.shell.currentWidget"
KERNEL = f"{PANEL}.sessionContext.session.kernel"
# A figure that leaves the page while it is built has no size, and bqplot subtracts its margins.
UNSEEN_FIGURE = re.compile(r'<rect> attribute (width|height): A negative value .*\("-\d+"\)')
EMPTY_NOTEBOOK = {
    "cells": [],
    "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
    "nbformat": 4,
    "nbformat_minor": 5,
}


def find_chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


def wait_for_kernel(page):
    """A cell that is run before the kernel has connected is silently skipped."""
    page.wait_for_function(
        f"window.{PANEL.replace('.', '?.')}?.sessionContext?.session?.kernel?.status === 'idle'"
    )
    page.evaluate("jupyterapp.restored.then(() => 0)")


class Notebook:
    """An open notebook. `page` is its Playwright page, and `errors` its console errors."""

    def __init__(self, page):
        self.page = page
        self.errors = []
        self.late_starts = 0
        self._cell = 0
        page.on("console", lambda message: message.type == "error" and self._note(message.text))
        page.on("pageerror", lambda error: self._note(error.stack or str(error)))

    def _note(self, error):
        # anywidget gives a script 2 s to load. On a busy machine ours take longer, and recover.
        if "[anywidget] Failed to initialize model" in error and "AbortSignal" in error:
            self.late_starts += 1
        elif not UNSEEN_FIGURE.search(error):
            self.errors.append(error)

    @property
    def output(self):
        """The output area of the cell that was last selected or run."""
        cell = f'.jp-Notebook .jp-Cell[data-windowed-list-index="{self._cell}"]'
        return self.page.locator(f"{cell} .jp-OutputArea").first

    def select(self, cell):
        """Scroll to the cell with this index, which may be one past the last."""
        self._cell = cell
        self.page.evaluate(
            f"""async cell => {{
                const notebook = {PANEL}.content;
                if (cell === notebook.widgets.length)
                    notebook.model.sharedModel.addCell({{cell_type: "code"}});
                notebook.activeCellIndex = cell;
                if (notebook.widgets.length > 1) await notebook.scrollToItem(cell);
            }}""",
            cell,
        )

    def start(self, code, cell=0):
        """Begin to run `code` as the cell with this index."""
        self.select(cell)
        self.page.evaluate(
            f"""code => {{
                {PANEL}.content.activeCell.model.sharedModel.setSource(code);
                window.running = jupyterapp.commands.execute("notebook:run-cell");
            }}""",
            code,
        )

    def finish(self):
        """Wait for the cell that was started, and return the errors among its outputs."""
        self.page.evaluate("running.then(() => 0)")
        outputs = self.page.evaluate(f"{PANEL}.content.activeCell.model.outputs.toJSON()")
        return [output for output in outputs if output["output_type"] == "error"]

    def run(self, code, wait_for=".bqplot", cell=0):
        """Run `code` as the cell with this index, and return its output area once painted."""
        self.start(code, cell)
        errors = self.finish()
        assert not errors, "\n".join(errors[0]["traceback"])
        if wait_for:
            self.output.locator(wait_for).first.wait_for()
            self.settle()
        return self.output

    def interrupt(self):
        self.page.evaluate(f"{KERNEL}.interrupt()")

    def restart(self):
        self.page.evaluate(f"{PANEL}.sessionContext.restartKernel()")
        wait_for_kernel(self.page)

    def reload(self):
        """Save the notebook and load its page again. The kernel lives on."""
        self.page.evaluate(f"{PANEL}.context.save()")
        self.page.reload()
        wait_for_kernel(self.page)
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")

    def execute(self, code, expression="None"):
        """Run `code` in the kernel, outside any cell, and return the value of `expression`."""
        reply = self.page.evaluate(
            f"""async ([code, value]) => (await {KERNEL}.requestExecute(
                {{code, user_expressions: {{value}}, store_history: false}}).done).content""",
            [code, f"repr({expression})"],
        )
        result = reply["user_expressions"]["value"] if reply["status"] == "ok" else reply
        assert result["status"] == "ok", "\n".join(result.get("traceback", [str(result)]))
        return ast.literal_eval(ast.literal_eval(result["data"]["text/plain"]))

    def value(self, expression):
        """The value in the kernel of an expression whose `repr` is a Python literal."""
        return self.execute("", expression)

    def wait_until(self, expression, seconds=60):
        deadline = time.monotonic() + seconds
        while not self.value(f"bool({expression})"):
            assert time.monotonic() < deadline, f"still false: {expression}"
            self.page.wait_for_timeout(40)

    def settle(self):
        """Wait until the kernel has answered and the output has stopped changing."""
        self.output.evaluate(f"node => settle(node, {KERNEL})")

    def set_theme(self, theme):
        self.page.evaluate(
            "theme => jupyterapp.commands.execute('apputils:change-theme', {theme})", THEMES[theme]
        )
        self.page.wait_for_selector(f"body[data-jp-theme-name='{THEMES[theme]}']", state="attached")
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")

    def resize(self, width, height):
        """Give the window this size, and bring the explorer into view."""
        self.page.set_viewport_size({"width": width, "height": height})
        self.settle()
        self.output.locator(".svmw").first.evaluate("root => root.scrollIntoView()")

    def screenshot(self, path):
        """Save a picture of the explorer, or of the whole output if it holds none."""
        self.settle()
        root = self.output.locator(".svmw")
        (root.first if root.count() else self.output).screenshot(path=path)


class Lab:
    def __init__(self, folder, url, token, browser):
        self.folder, self.url, self.token, self.browser = folder, url, token, browser
        self.numbers = itertools.count()

    @contextmanager
    def notebook(self, theme="light", subshells=False):
        """Open an empty notebook on a new kernel. Leaving it fails on any console error."""
        self._set("apputils-extension/themes", theme=THEMES[theme])
        self._set("apputils-extension/notification", fetchNews="false", checkForUpdates=False)
        self._set(
            "apputils-extension/kernels-settings",
            commsOverSubshells="perCommTarget" if subshells else "disabled",
        )
        name = f"notebook-{next(self.numbers)}"
        (self.folder / f"{name}.ipynb").write_text(json.dumps(EMPTY_NOTEBOOK))
        page = self.browser.new_page(viewport={"width": 1400, "height": 1000})
        try:
            page.set_default_timeout(60_000)
            page.add_init_script(path=Path(__file__).with_name("settle.js"))
            page.goto(f"{self.url}lab/workspaces/{name}/tree/{name}.ipynb?token={self.token}")
            wait_for_kernel(page)
            page.wait_for_selector("#jupyterlab-splash", state="detached")
            notebook = Notebook(page)
            yield notebook
            assert not notebook.errors, "\n".join(notebook.errors)
        finally:
            with closing(page):
                page.evaluate(f"window.{PANEL.replace('.', '?.')}?.sessionContext?.shutdown()")

    def _set(self, plugin, **settings):
        path = self.folder / "settings" / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(settings))


@contextmanager
def open_lab(**environment):
    """Start JupyterLab and Chromium; keywords are environment variables for the kernels."""
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = Path(name)
        places = {
            "JUPYTER_CONFIG_DIR": "config",
            "JUPYTER_DATA_DIR": "data",
            "JUPYTER_RUNTIME_DIR": "runtime",
            "JUPYTERLAB_SETTINGS_DIR": "settings",
            "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
            "IPYTHONDIR": "ipython",
        }
        private = {variable: str(folder / place) for variable, place in places.items()}
        options = "--no-browser --ip=127.0.0.1 --port=0 --expose-app-in-browser --allow-root"
        offline = "--LabApp.extension_manager=readonly"
        with (folder / "server.log").open("w") as log:
            server = subprocess.Popen(
                [sys.executable, "-m", "jupyterlab", *options.split(), offline],
                cwd=folder,
                env=os.environ | private | environment,
                stdout=log,
                stderr=log,
            )
        try:
            browser = playwright.chromium.launch(
                executable_path=find_chromium(), args=["--disable-gpu"]
            )
            address = _server_address(folder, server)
            yield Lab(folder, address["url"], address["token"], browser)
            browser.close()
        finally:
            server.terminate()
            server.wait()


def _server_address(folder, server):
    deadline = time.monotonic() + 90
    while server.poll() is None and time.monotonic() < deadline:
        for path in folder.glob("runtime/jpserver-*.json"):
            # The file appears before it is complete.
            if (text := path.read_text()).rstrip().endswith("}"):
                return json.loads(text)
        time.sleep(0.1)
    raise RuntimeError(f"JupyterLab did not start:\n{(folder / 'server.log').read_text()}")


def main():
    parser = argparse.ArgumentParser(description="Save a picture of each cell's output.")
    parser.add_argument("prefix", help="pictures are named PREFIX-NUMBER-THEME.png")
    parser.add_argument("cells", nargs="+", help="Python code; the cells share one kernel")
    parser.add_argument("--themes", nargs="+", choices=THEMES, default=["light"])
    parser.add_argument("--window", default="1280x720", help="the browser's WIDTHxHEIGHT")
    arguments = parser.parse_args()
    with open_lab() as lab, lab.notebook() as notebook:
        width, height = map(int, arguments.window.split("x"))
        notebook.page.set_viewport_size({"width": width, "height": height})
        for theme in arguments.themes:
            notebook.set_theme(theme)
            for number, cell in enumerate(arguments.cells):
                notebook.run(cell, wait_for=".jupyter-widgets:visible")
                notebook.screenshot(f"{arguments.prefix}-{number}-{theme}.png")


if __name__ == "__main__":
    main()
