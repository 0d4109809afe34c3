"""Time the lift, the margin, the vote, the error curve and the probabilities in JupyterLab.

Run `python -m benchmarks.views`.
"""

import argparse
import time

import numpy as np
import pandas as pd

from benchmarks.explorer import OPEN, row
from tests.browser.lab import open_lab

MOONS = "*sw.dataset('moons', n=200, noise=0.25), C=10, speed=30"
FIVE_FEATURES = "*make_classification(200, 5, flip_y=0.1, random_state=0), C=10, speed=30"
SETUP = "from sklearn.datasets import make_classification"
LARGE = "*make_classification(20_000, 10, n_informative=6, flip_y=0.1, random_state=0)"
MAIN, SIDE = ".svmw-slot:has(.svmw-data-chart)", ".svmw-side .svmw-slot"

# The shapes of all the lines in a slot.
SHAPES = """selector => [...document.querySelectorAll(`${selector} path.line`)]
    .map(path => path.getAttribute("d") ?? "").join("")"""
# Records the time of each animation frame in which they have changed.
WATCH = f"""selector => {{
    const shapes = {SHAPES}, paints = window.paints = [];
    let last = shapes(selector);
    (function tick() {{
        const now = shapes(selector);
        if (now !== last) paints.push(performance.now());
        last = now;
        if (window.paints === paints) requestAnimationFrame(tick);
    }})();
}}"""


def rate(notebook, slot, action):
    """How often a second the slot is painted anew during `action`."""
    notebook.execute("[ex.panel(view).wait() for view in ex.views]")
    # The saved notebook's picture is drawn after a second of quiet, and would share the cores.
    notebook.page.wait_for_selector(".svmw-still img", state="attached")
    notebook.settle()
    notebook.page.evaluate(WATCH, slot)
    action(notebook)
    paints = notebook.page.evaluate("paints.slice(1)")
    notebook.execute("ex.pause()")
    return 1000 * (len(paints) - 1) / (paints[-1] - paints[0])


def play(notebook):
    notebook.execute("ex.play()")
    notebook.page.wait_for_timeout(2000)


def drag(notebook):
    """To and fro across the side view's plot, for two seconds."""
    box = notebook.output.locator(f"{SIDE} .plotarea_events").first.bounding_box()
    mouse, y, start = notebook.page.mouse, box["y"] + box["height"] / 2, time.perf_counter()
    mouse.move(box["x"] + 0.1 * box["width"], y)
    mouse.down()
    while (elapsed := time.perf_counter() - start) < 2:
        mouse.move(box["x"] + np.interp(elapsed, [0, 1, 2], [0.1, 0.9, 0.1]) * box["width"], y)
    mouse.up()


def frames(notebook):
    cases = [
        ("lift plays", f"{MOONS}, views=['data', 'lift']", SIDE, play),
        ("lift rotates", f"{MOONS}, views=['data', 'lift']", SIDE, drag),
        ("lift of five features plays", f"{FIVE_FEATURES}, views=['data', 'lift']", SIDE, play),
        ("margin plays", f"{FIVE_FEATURES}, axes='margin', views=['data']", MAIN, play),
        ("vote plays", f"{MOONS}, views=['data', 'vote']", SIDE, play),
        ("curve's cursor is dragged", f"{MOONS}, views=['data', 'curve']", SIDE, drag),
        ("data plays beside probability", f"{MOONS}, views=['data', 'probability']", MAIN, play),
    ]
    for name, arguments, slot, action in cases:
        notebook.run(OPEN.format(arguments))
        yield row(f"200 points: {name}", rate(notebook, slot, action), "frames/s", at_least=20)


def opening(notebook):
    notebook.run(OPEN.format(f"{LARGE}, axes='components', views=['data', 'formulas']"))
    notebook.execute("ex.trace")
    notebook.page.wait_for_selector(".svmw-still img", state="attached")
    cases = [("margin", "ex.axes = 'margin'", MAIN)]
    views = ("lift", "vote", "probability", "curve")
    cases += [(view, f"ex.views = ['data', {view!r}]", SIDE) for view in views]
    for name, code, slot in cases:
        before, start = notebook.page.evaluate(SHAPES, slot), time.perf_counter()
        notebook.execute(code)
        notebook.page.wait_for_function(
            f"([slot, before]) => !['', before].includes(({SHAPES})(slot))", arg=[slot, before]
        )
        seconds = time.perf_counter() - start
        yield row(f"20,000 rows: {name}, to its first picture", seconds, "s", at_most=1)
        if name == "probability":
            notebook.execute("ex.panel('probability').wait()")
            yield row(f"20,000 rows: {name}, complete", time.perf_counter() - start, "s")
        notebook.execute("ex.views = ['data', 'formulas']")
        notebook.page.wait_for_timeout(4000)  # For the saved notebook's picture.
    notebook.execute("ex.close()")


PARTS = {part.__name__: part for part in (frames, opening)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parts = parser.parse_args().parts
    with open_lab() as lab, lab.notebook() as notebook:
        notebook.execute(SETUP)
        rows = [result for part in parts for result in PARTS[part](notebook)]
    print(pd.DataFrame(rows).to_string(index=False))


if __name__ == "__main__":
    main()
