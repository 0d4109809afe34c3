"""One short lesson in each of the other browsers and hosts. `.ci/hosts` installs and runs them.

`HOSTS_DIR` holds the environments `tools` and `colab`, and receives a screenshot of each host.
"""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from nbformat import v4
from selenium import webdriver
from selenium.webdriver import Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.support.ui import Select, WebDriverWait

from tests.browser.legibility import SCRIPT as FAULTS

HOSTS_DIR = Path(os.environ["HOSTS_DIR"])
TOKEN = "a-short-lesson"
CELL = "import svm_widgets as sw\nsw.explore(views=['data', 'duals', 'formulas'], speed=30)"
BOUNDARY = '.svmw-data-chart path.line[style*="stroke-width: 3"][style*="svmw-ink"]'
NOTE_ERRORS = """
    window.errors = [];
    addEventListener("error", (event) => errors.push(event.message));
    addEventListener("unhandledrejection", (event) => errors.push(String(event.reason)));
"""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(folder, command, port, **variables):
    """Run a server in a folder that holds the lesson, and give its address."""
    notebook = v4.new_notebook(cells=[v4.new_code_cell(CELL)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    (folder / "lesson.ipynb").write_text(v4.writes(notebook))
    path = f"{Path(command[0]).parent}{os.pathsep}{os.environ['PATH']}"
    private = {"HOME": str(folder), "PATH": path, "JUPYTER_TOKEN": TOKEN}
    log = folder / "server.log"
    with log.open("w") as file:
        server = subprocess.Popen(
            command, cwd=folder, env=os.environ | private | variables, stdout=file, stderr=file
        )
    try:
        deadline = time.monotonic() + 120
        while "is now running" not in (text := log.read_text()) and "Control-C" not in text:
            assert server.poll() is None, text
            assert time.monotonic() < deadline, text
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.terminate()
        server.wait()


@contextmanager
def jupyter(folder, python, application, *options, **variables):
    port = free_port()
    options += ("--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}")
    with serving(folder, [python, "-m", application, *options], port, **variables) as address:
        yield address


def firefox():
    options = webdriver.FirefoxOptions()
    options.add_argument("--headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(HOSTS_DIR / "tools/bin/geckodriver"))


def webkit():
    return webdriver.WebKitGTK(service=webdriver.WebKitGTKService("/usr/bin/WebKitWebDriver"))


class Page:
    def __init__(self, driver, url):
        self.driver = driver
        driver.set_window_size(1400, 1000)
        driver.get(url)

    def until(self, condition):
        return WebDriverWait(self.driver, 60, 0.1).until(lambda _: condition())

    def find(self, selector):
        return self.until(lambda: self.driver.find_element("css selector", selector))

    def read(self, selector, what="textContent"):
        script = f"return document.querySelector(arguments[0])?.{what}"
        return self.driver.execute_script(script, selector)

    def centre(self, selector):
        box = self.read(selector, "getBoundingClientRect().toJSON()")
        return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])

    def move(self, place):
        actions = ActionBuilder(self.driver)
        actions.pointer_action.move_to_location(*place)
        actions.perform()

    def drag(self, start, end):
        actions = ActionBuilder(self.driver)
        mouse = actions.pointer_action.move_to_location(*start).pointer_down()
        mouse.move_to_location(*(start + end) / 2).move_to_location(*end).pointer_up()
        actions.perform()

    def wait_for(self, expression):
        self.until(lambda: self.driver.execute_script(f"return Boolean({expression})"))

    def run_in_lab(self):
        context = "window.jupyterapp?.shell.currentWidget?.sessionContext"
        splash = "document.querySelector('#jupyterlab-splash')"
        self.wait_for(f"{context}?.session?.kernel?.status === 'idle' && !{splash}")
        run = "jupyterapp.commands.execute('notebook:run-all-cells')"
        self.driver.execute_script(NOTE_ERRORS + run)

    @contextmanager
    def redrawing(self):
        """What is done in this block must move the boundary."""
        before = self.read(BOUNDARY, "getAttribute('d')")
        yield
        self.until(lambda: self.read(BOUNDARY, "getAttribute('d')") != before)
        time.sleep(1)  # The rest of this gesture must not pass for the next.


def take_lesson(page, name):
    try:
        page.until(lambda: page.read(BOUNDARY, "getAttribute('d')"))
        page.until(lambda: page.read(".svmw math", "getBoundingClientRect().width"))
        time.sleep(3)  # The charts take their slots' sizes.
        root = page.find(".svmw")
        page.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", root)
        point, middle = page.centre(".svmw-data-chart .dot"), page.centre(".svmw-data-chart")
        page.move(point)
        page.until(lambda: "α =" in page.read(".svmw-figures"))
        with page.redrawing():
            page.drag(point, middle + 50)
        with page.redrawing():
            handle = page.centre(".svmw-control-C :is(.noUi-handle, .ui-slider-handle)")
            page.drag(handle, handle + np.array([30, 0]))
        with page.redrawing():
            page.find(".svmw-play").click()
        step = ".svmw-scrubber .widget-readout"
        page.until(lambda: page.read(".svmw-play").strip() == "Play")
        page.until(lambda: f"of {page.read(step)}" == page.read(".svmw-total").strip())
        faults = page.driver.execute_script(
            f"const find = {FAULTS}; return find(arguments[0])", root
        )
    finally:
        page.driver.save_screenshot(HOSTS_DIR / f"{name}.png")
    assert not faults
    # This view is drawn from what a thread in the background finds.
    Select(page.find(".svmw-chooser select")).select_by_visible_text("Search")
    page.until(lambda: "Best" in page.read(".svmw-side .svmw-headline"))
    # This notice only says that a resize goes on in the next frame.
    errors = page.driver.execute_script("return errors")
    assert not [error for error in errors if not error.startswith("ResizeObserver loop")]


@pytest.mark.parametrize("browser", [firefox, webkit])
def test_lab(tmp_path, browser):
    options = ("--expose-app-in-browser", "--LabApp.extension_manager=readonly")
    with jupyter(tmp_path, sys.executable, "jupyterlab", *options) as address, browser() as driver:
        page = Page(driver, f"{address}/lab/tree/lesson.ipynb?token={TOKEN}")
        page.run_in_lab()
        take_lesson(page, browser.__name__)


def test_hub(tmp_path):
    port = free_port()
    settings = {
        "JupyterHub": {
            "bind_url": f"http://127.0.0.1:{port}",
            "hub_bind_url": f"http://127.0.0.1:{free_port()}",
            "authenticator_class": "dummy",
            "spawner_class": "simple",
        },
        "ConfigurableHTTPProxy": {"api_url": f"http://127.0.0.1:{free_port()}"},
        "Authenticator": {"allowed_users": ["student"]},
        "SimpleLocalProcessSpawner": {"home_dir_template": str(tmp_path)},
        "Spawner": {
            "args": ["--allow-root", "--LabApp.expose_app_in_browser=True"],
            "env_keep": list(os.environ),
            "http_timeout": 120,
        },
    }
    (tmp_path / "hub.json").write_text(json.dumps(settings))
    command = [sys.executable, "-m", "jupyterhub", "--config=hub.json"]
    with serving(tmp_path, command, port) as address, firefox() as driver:
        page = Page(driver, f"{address}/hub/user-redirect/lab/tree/lesson.ipynb")
        page.find("#username_input").send_keys("student", Keys.ENTER)
        page.run_in_lab()
        take_lesson(page, "hub")


def test_colab(tmp_path):
    """Notebook 6 on Colab's versions and a strict kernel, with an empty cache as on Colab."""
    python = str(HOSTS_DIR / "colab/bin/python")
    launch = [python, str(Path(__file__).with_name("colab_kernel.py")), "-f", "{connection_file}"]
    (kernel := tmp_path / "kernels/python3").mkdir(parents=True)
    (kernel / "kernel.json").write_text(json.dumps({"argv": launch, "display_name": "Strict"}))
    variables = {"JUPYTER_PATH": str(tmp_path), "NUMBA_CACHE_DIR": str(tmp_path / "numba")}
    with jupyter(tmp_path, python, "notebook", **variables) as address, firefox() as driver:
        page = Page(driver, f"{address}/notebooks/lesson.ipynb?token={TOKEN}")
        page.wait_for("window.Jupyter?.notebook?.kernel?.widget_manager")
        time.sleep(6)  # The manager looks for old widgets, and then clears all outputs.
        driver.execute_script(NOTE_ERRORS + "Jupyter.notebook.execute_all_cells()")
        take_lesson(page, "colab")
