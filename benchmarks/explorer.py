"""Time the explorer in a real JupyterLab: `python -m benchmarks.explorer`."""

import argparse
import time
from statistics import median

import pandas as pd

from tests.browser.lab import open_lab
from tests.browser.pointing import BOUNDARY, pixel, press

OPEN = "import svm_widgets as sw\nex = sw.explore({})\nex"
TWO_HUNDRED = "*sw.dataset('moons', n=200, noise=0.25), C=10, speed=30"
LINEAR = "*sw.dataset('overlapping', n=200), kernel='linear', solver='smo', speed=30"
LAYERS = {
    "w": "layers=['auto', 'w']",
    "guess": "layers=['auto', 'guess']",
    "hulls": "layers=['auto', 'hulls']",
    "probability": "layers=['auto', 'probability']",
    "reference": "reference=LogisticRegression()",
}
WINDOW = {"width": 1920, "height": 1080}
SIDE_VIEWS = ("step", "kkt", "offset", "loss", "nu", "kernel", "formulas", "table")

# Records the time of each animation frame in which the boundary has a new shape.
WATCH = """selector => {
    const watch = window.watch = {paints: []};
    let last = document.querySelector(selector).getAttribute("d");
    (function tick() {
        const shape = document.querySelector(selector)?.getAttribute("d");
        if (shape !== last) watch.paints.push(performance.now());
        last = shape;
        if (window.watch === watch) requestAnimationFrame(tick);
    })();
    for (const type of ["click", "mousemove"])
        window.addEventListener(type, event => { watch[type] = event.timeStamp }, true);
}"""

IS_PAINTED = "selector => document.querySelector(selector)?.getAttribute('d')"

# Runs in the kernel, so that the times include sending the messages.
PYTHON_SIDE = """
import time, numpy as np
from svm_widgets.widgets.toolkit.surface import Drag
screen = ex._lifetime.dashboard
draw_charts = screen.draw_charts
def note_last_mark(fleeting):
    global last_mark
    draw_charts(fleeting)
    last_mark = time.perf_counter()
screen.draw_charts = note_last_mark
def timed(action, values):
    times = []
    for value in values:
        start = time.perf_counter()
        action(value)
        ex._controller.dispatcher.drain()
        times.append([last_mark - start, time.perf_counter() - start])
        time.sleep(0.05)
    return (1000 * np.median(times, axis=0)).tolist()
slider, gestures = screen.bar.inputs["C"].widget, ex.panel("data").gestures
up_to_ten = [C for _, C in slider.options if 1 <= C <= 10]
row = int(ex.model.support_[0])
(x, y), drag = ex.X[row], Drag(row)
def move(t):
    drag.place = (x + t, y)
    gestures.surface.on_drag(drag)
times = {"slider": timed(lambda C: setattr(slider, "value", C), 2 * up_to_ten)}
times["drag"] = timed(move, np.linspace(0, 0.5, 40))
drag.is_over = True
move(0.5)

frames, draw_step = [], screen.draw_step
def timed_frame():
    start = time.perf_counter()
    draw_step()
    frames.append(1000 * (time.perf_counter() - start))
screen.draw_step = timed_frame
ex.play()
"""

LARGE_DATA = """
import time, numpy as np, svm_widgets as sw
from sklearn.datasets import make_classification, make_friedman1
noisy_classes = make_classification(20_000, 10, n_informative=6, flip_y=0.1, random_state=0)
sets = {
    "classes": (*noisy_classes, sw.SVC()),
    "regression": (*make_friedman1(20_000, noise=1.0, random_state=0), sw.SVR(C=10)),
}
sw.explore().close()
def fit_seconds(X, y, model):
    model.fit(X[:1000], y[:1000])
    start = time.perf_counter()
    model.fit(X, y)
    return time.perf_counter() - start
def slowest_seek():
    times = []
    for step in np.random.default_rng(0).integers(len(ex.trace), size=20).tolist():
        start = time.perf_counter()
        ex.seek(step)
        times.append(time.perf_counter() - start)
    return max(times)
"""

MANY_ROWS = """
import time, svm_widgets as sw
from sklearn.linear_model import LogisticRegression
def seconds_to_add(**setting):
    large = sw.explore(*sw.dataset("overlapping", n=20_000), kernel="linear", views=["data"])
    large.model
    start = time.perf_counter()
    large.update(**setting)
    seconds = time.perf_counter() - start
    large.close()
    return seconds
"""


def row(measure, value, unit, at_most=None, at_least=None):
    target = f"≤ {at_most}" if at_most else f"≥ {at_least}" if at_least else ""
    met = (at_most is None or value <= at_most) and (at_least is None or value >= at_least)
    verdict = "" if not target else "met" if met else "MISSED"
    return {"measure": measure, "value": f"{value:.3g} {unit}", "target": target, "": verdict}


def python_side(lab):
    with lab.notebook() as notebook:
        notebook.run(OPEN.format(TWO_HUNDRED))
        times = notebook.execute(PYTHON_SIDE, "times")
        notebook.output.locator('button[title="Pause"]').wait_for()
        notebook.output.locator('button[title="Play"]').wait_for()
        times["frame"] = notebook.value("float(np.mean(frames))")
    for gesture in ("slider", "drag"):
        marks, everything = times[gesture]
        yield row(f"200 points: Python, {gesture} to the last mark sent", marks, "ms", at_most=8)
        yield row(f"200 points: Python, {gesture} with text and controls", everything, "ms")
    yield row("200 points: Python, a played frame", times["frame"], "ms", at_most=4)


def watch(notebook):
    # The saved notebook's picture is drawn after a second of quiet, and would share the cores.
    notebook.page.wait_for_selector(".svmw-still img", state="attached")
    notebook.page.evaluate(WATCH, BOUNDARY)


def play(notebook, seconds):
    """Frames a second, and seconds from the click on Pause to the last frame."""
    watch(notebook)
    press(notebook, "Play")
    notebook.page.wait_for_function("watch.paints.length > 1")
    notebook.page.wait_for_timeout(1000 * seconds)
    notebook.page.evaluate("document.querySelector('button[title=Pause]').click()")
    notebook.settle()
    paints, paused = notebook.page.evaluate("[watch.paints.slice(1), watch.click]")
    return 1000 * (len(paints) - 1) / (paints[-1] - paints[0]), max(paints[-1] - paused, 0) / 1000


def playback(lab):
    with lab.notebook() as notebook:
        notebook.page.set_viewport_size(WINDOW)
        notebook.run(OPEN.format("speed=30"))
        rate, pause = play(notebook, 0.6 * notebook.value("len(ex.trace)") / 30)
        yield row("default explorer: playback", rate, "frames/s", at_least=25)
        yield row("default explorer: pause", pause, "s", at_most=0.3)
        notebook.run(OPEN.format(TWO_HUNDRED))
        yield row("200 points: playback", play(notebook, 2)[0], "frames/s", at_least=25)
        for views in zip(SIDE_VIEWS[::2], SIDE_VIEWS[1::2], strict=True):
            model = "model='nu-svc', " * ("nu" in views)
            notebook.run(OPEN.format(f"{TWO_HUNDRED}, {model}views={['data', *views]}"))
            label = f"200 points: playback with {' and '.join(views)}"
            yield row(label, play(notebook, 1.5)[0], "frames/s", at_least=15)


def layers(lab):
    with lab.notebook() as notebook:
        notebook.page.set_viewport_size(WINDOW)
        notebook.execute(MANY_ROWS)
        for name, setting in LAYERS.items():
            notebook.run(OPEN.format(f"{LINEAR}, {setting}"))
            rate, _ = play(notebook, min(0.6 * notebook.value("len(ex.trace)") / 30, 2))
            yield row(f"200 points: playback with {name}", rate, "frames/s", at_least=20)
            seconds = notebook.value(f"seconds_to_add({setting})")
            yield row(f"20,000 rows: Python, switching {name} on", seconds, "s", at_most=1)


def pointer(lab, strokes=7):
    with lab.notebook() as notebook:
        notebook.page.set_viewport_size(WINDOW)
        notebook.run(OPEN.format(TWO_HUNDRED))
        watch(notebook)
        mouse, lags = notebook.page.mouse, []
        x, y = pixel(notebook, *notebook.value("ex.X[ex.frame.role == 'free'][0].tolist()"))
        mouse.move(x, y)
        mouse.down()
        for stroke in range(strokes):
            for _ in range(20):
                y += 2 if stroke % 2 else -2
                mouse.move(x, y)
            notebook.settle()
            lags.append(notebook.page.evaluate("watch.paints.at(-1) - watch.mousemove"))
        mouse.up()
    yield row("200 points: the fit behind the pointer", median(lags), "ms", at_most=100)


def large_data(lab):
    with lab.notebook() as notebook:
        notebook.execute(LARGE_DATA)
        for name in notebook.value("list(sets)"):
            fit = notebook.value(f"fit_seconds(*sets[{name!r}])")
            start = time.perf_counter()
            notebook.run(OPEN.format(f"*sets[{name!r}]"), wait_for=None)
            notebook.page.wait_for_function(IS_PAINTED, arg=BOUNDARY)
            painted, label = time.perf_counter() - start, f"20,000 rows, {name}"
            yield row(f"{label}: the fit alone", fit, "s")
            yield row(f"{label}: cell to painted fit, less that", painted - fit, "s", at_most=1)
            yield row(f"{label}: slowest seek", notebook.value("slowest_seek()"), "s", at_most=0.2)
            # The saved notebook's picture would share the cores with the next fit.
            notebook.page.wait_for_selector(".svmw-still img", state="attached")
            notebook.run("ex.close()", wait_for=None)


PARTS = {part.__name__: part for part in (python_side, playback, layers, pointer, large_data)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parts = parser.parse_args().parts
    with open_lab() as lab:
        rows = [result for part in parts for result in PARTS[part](lab)]
    print(pd.DataFrame(rows).to_string(index=False))


if __name__ == "__main__":
    main()
