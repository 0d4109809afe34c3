"""Use the explorer hard in a real JupyterLab, and fail on a hang, a leak or a lost edit.

`python -m benchmarks.soak` runs each trial with JupyterLab's comms over subshells off and on.
A row gives the growth between two states that should be alike, after collecting garbage.
"""

import argparse
import sys
import time
import traceback
from pathlib import Path

import pandas as pd

from svm_widgets import VIEWS
from tests.browser.lab import KERNEL, open_lab
from tests.browser.pointing import BOUNDARY, drawn, pixel, press, wait_for_change
from tests.widgets.walker import OPENINGS

OPEN = "import svm_widgets as sw\nex = sw.explore({})\nex"
NO_GROWTH = {"widgets": 0, "threads": 0, "tasks": 0, "kernel MB": 30, "browser MB": 15}
# JupyterLab's widget manager keeps part of every bqplot figure that it has ever drawn.
BROWSER_MB_PER_EXPLORER = 1.5

CENSUS = """
def census():
    import asyncio, gc, threading, ipywidgets, psutil
    gc.collect()
    widgets = [each for each in gc.get_objects() if issubclass(type(each), ipywidgets.Widget)]
    # Our pools, the kernel's subshells and pyzmq's and tqdm's own start on first use, and stay.
    kept = ("svm-widgets,", "svm-widgets_", "svm-widgets-still_")
    kept += ("SubshellThread", "GarbageCollectorThread", "TMonitor")
    threads = [each for each in threading.enumerate() if not any(k in repr(each) for k in kept)]
    return {
        "widgets": sum(widget.comm is not None for widget in widgets),
        "threads": len(threads),
        "tasks": len(asyncio.all_tasks()),
        "kernel MB": psutil.Process().memory_info().rss / 1e6,
    }
def busy_cores():
    import time
    before = time.process_time()
    time.sleep(0.5)
    return (time.process_time() - before) / 0.5
"""
ALIVE = "repr((__import__('threading').enumerate(), __import__('asyncio').all_tasks()))"

WALKER = """
import pathlib, warnings
from tests.widgets.walker import OPENINGS, Walker
warnings.simplefilter("ignore")
def on_screen(name, seed):
    walker = Walker(OPENINGS[name][0], seed, pathlib.Path())
    walker.reopen = lambda: None  # That would take it off the screen.
    return walker
"""
CODE = "walker.board.to_code()"
# The first three of these have work in the background when their cell is run again.
TABLE = "pd.DataFrame(X).assign(side=np.where(X[:, 0] > 0, 'l', 'r'), y=y), 'y', split=0.3"
CELLS = [
    f"explore({TABLE}, views=['data', 'search', 'score'])",
    "explore(X, y, views=['data', 'curve', 'probability'], reference=LogisticRegression())",
    "explore(X, y, views=['path', 'lift', 'vote'])",
    "compare(X, y, models=[sw.SVC(solver=solver) for solver in ('smo', 'gradient', 'qp')])",
    "explore(speed=10)",
]
IMPORTS = """
import numpy as np, pandas as pd, svm_widgets as sw
from sklearn.linear_model import LogisticRegression
X, y = sw.dataset("moons", n=200, noise=0.3)
"""

# Labels that are mostly noise make every point a support vector, and each solve a long one.
HARD_DATA = """
import numpy as np, svm_widgets as sw
rng = np.random.default_rng(0)
X = rng.normal(size=(50_000, 20))
y = np.sign(X[:, 0] + 3 * rng.normal(size=len(X)))
"""


class Trial:
    """A notebook, and the counts that it had at `mark`."""

    def __init__(self, notebook, options):
        self.notebook, self.options = notebook, options
        self.allowed, self.remark = dict(NO_GROWTH), ""
        self._tools = notebook.page.context.new_cdp_session(notebook.page)

    def mark(self):
        """Count, once the widgets and the stills of earlier cells have had time to go."""
        self._before, deadline = self._count(), time.monotonic() + 90
        while time.monotonic() < deadline:
            self.notebook.page.wait_for_timeout(3000)
            earlier, self._before = self._before, self._count()
            if earlier["widgets"] == self._before["widgets"] and not self._is_drawing_a_still():
                return

    def growth(self):
        """Since `mark`. What is over its limit gets a minute to go."""
        deadline = time.monotonic() + 60
        while True:
            self.notebook.page.wait_for_timeout(2000)
            growth = {name: count - self._before[name] for name, count in self._count().items()}
            if not self.leaks(growth) or time.monotonic() > deadline:
                return growth

    def leaks(self, growth):
        return [name for name, limit in self.allowed.items() if growth[name] > limit]

    def _is_drawing_a_still(self):
        return self.notebook.execute("import psutil", "bool(psutil.Process().children())")

    def _count(self):
        self._tools.send("HeapProfiler.collectGarbage")
        heap = self._tools.send("Runtime.getHeapUsage")["usedSize"] / 1e6
        return self.notebook.execute(CENSUS, "census()") | {"browser MB": heap}


def add_point(notebook, x, y):
    press(notebook, "Click on the canvas to add a point of the negative")
    notebook.wait_until("ex._lifetime.dashboard.tools.tool == 'add-negative'")
    count = notebook.value("len(ex.X)")
    notebook.output.locator(".svmw-data-chart").evaluate(
        "node => node.scrollIntoView({block: 'center'})"
    )
    notebook.settle()
    notebook.page.mouse.click(*pixel(notebook, x, y))
    notebook.wait_until(f"len(ex.X) == {count + 1}")


def play_a_little(notebook):
    """More frames than the kernel sends without a receipt from the browser."""
    notebook.execute("ex.speed = 10; ex.seek(0)")
    press(notebook, "Play")
    notebook.wait_until("ex.frame.step > 12")
    notebook.execute("ex.pause()")


def ten_explorers(trial):
    notebook = trial.notebook
    notebook.run(OPEN.format(""))
    count = notebook.value("len(ex.X)")
    notebook.run("boards = []", wait_for=None)
    trial.mark()
    for cell in range(10):
        notebook.run(OPEN.format("speed=10") + ".pause(); boards.append(ex)\nex", cell=cell)
        add_point(notebook, 0.1 * cell, 0.3)
    notebook.execute("for each in boards: each.play()")
    notebook.wait_until("all(each.frame.step > 12 or not each.playing for each in boards)", 180)
    steps = notebook.value("[each.frame.step for each in boards]")
    assert min(steps) > 12, f"some stopped early: {steps}"
    started = time.monotonic()
    notebook.execute("for each in boards: each.pause()")
    trial.remark = f"all playing, a cell answers in {time.monotonic() - started:.1f} s"
    assert notebook.value("[len(each.X) for each in boards]") == [count + 1] * 10
    notebook.page.evaluate("jupyterapp.commands.execute('notebook:clear-all-cell-outputs')")
    notebook.wait_until("all(each._lifetime.dashboard is None for each in boards)")
    # A cleared explorer keeps its empty root and that root's layout, to be shown again.
    trial.allowed["widgets"] = 10 * 2
    trial.allowed["browser MB"] += 10 * BROWSER_MB_PER_EXPLORER


def reruns(trial):
    count = trial.options.reruns
    notebook, cells = trial.notebook, [f"ex = sw.{call}\nex" for call in CELLS]
    notebook.execute(IMPORTS)
    for cell in cells:
        notebook.run(cell)
    trial.mark()
    for run in range(count):
        if run % 3 == 0:
            press(notebook, "Play")
        notebook.run(cells[run % len(cells)])
    trial.allowed["browser MB"] += count * BROWSER_MB_PER_EXPLORER


def long_play(trial):
    notebook = trial.notebook
    output = notebook.run(OPEN.format("*sw.dataset('moons', n=200, noise=0.25), C=10, speed=30"))

    def play_through():
        press(notebook, "Play")
        output.locator('button[title="Pause"]').wait_for()
        output.locator('button[title="Play"]').wait_for(timeout=300_000)
        assert notebook.value("ex.frame.is_last"), "it stopped before the end"

    play_through()
    trial.mark()
    solves, deadline = 0, time.monotonic() + 60 * trial.options.minutes
    while time.monotonic() < deadline:
        play_through()
        solves += 1
    trial.remark = f"{solves * notebook.value('len(ex.trace)'):,} frames"


def walk(trial):
    """The tests' random walk, on screen, so that the browser has to draw all that it leads to."""
    notebook, options = trial.notebook, trial.options
    notebook.execute(WALKER)
    notebook.run(OPEN.format(""))
    trial.mark()
    for name in OPENINGS:
        notebook.run(f"walker = on_screen({name!r}, {options.seed})\nwalker.board")
        for turn in range(options.actions):
            # Each view gets its turn, whatever chance does.
            view = VIEWS[turn * len(VIEWS) // options.actions]
            notebook.execute(f"walker.act(); walker.bring({view!r}); walker.check()")
            if turn % 4 == 3:
                notebook.settle()
            assert not notebook.errors, f"{notebook.errors}\n{notebook.value(CODE)}"
    notebook.execute("del walker")
    notebook.run(OPEN.format(""))
    trial.remark = f"{len(OPENINGS) * options.actions} actions"
    # The views load their libraries on first use, and each is a figure or two.
    trial.allowed["kernel MB"] = 150
    trial.allowed["browser MB"] += len(OPENINGS) * len(VIEWS) * BROWSER_MB_PER_EXPLORER


def reload(trial):
    notebook = trial.notebook
    notebook.run(OPEN.format(""))
    play_a_little(notebook)
    trial.mark()
    for turn in range(3):
        add_point(notebook, 0.3 * turn, 0.3)
        points = notebook.value("ex.X.tolist()")
        notebook.execute("ex.speed = 1; ex.play()")
        notebook.reload()
        notebook.output.locator(".svmw-data-chart .dot").nth(len(points) - 1).wait_for()
        assert notebook.value("ex.X.tolist()") == points
        notebook.execute("ex.pause()")
        notebook.settle()
        play_a_little(notebook)
    notebook.run(OPEN.format(""))
    play_a_little(notebook)


def restart(trial):
    notebook = trial.notebook
    notebook.run(OPEN.format(""))
    play_a_little(notebook)
    trial.mark()
    notebook.run(HARD_DATA + "sw.explore(X, y, views=['data', 'search'])", cell=1)
    notebook.execute("ex.speed = 1; ex.play()")
    started = time.monotonic()
    notebook.restart()
    trial.remark = f"in mid-solve, it takes {time.monotonic() - started:.1f} s"
    notebook.run(OPEN.format(""))
    play_a_little(notebook)


def busy_kernel(trial):
    """Gestures that are made while another cell computes all count, each on its own point."""
    notebook = trial.notebook
    notebook.run(OPEN.format("'five-points'"))
    trial.mark()
    points = notebook.value("ex.X.tolist()")
    press(notebook, "Click a point to delete")
    notebook.wait_until("ex._lifetime.dashboard.tools.tool == 'delete'")
    notebook.settle()
    places = [pixel(notebook, *point) for point in points[:2]]
    notebook.page.evaluate(f"void {KERNEL}.requestExecute({{code: 'import time; time.sleep(6)'}})")
    for place in places:
        notebook.page.mouse.click(*place)
    notebook.output.locator(".svmw-control-C .noUi-handle").press("ArrowRight")
    notebook.wait_until("ex.C > 1")
    assert notebook.value("ex.X.tolist()") == points[2:]


def interrupted(notebook, code, cell, before=""):
    """Interrupt in the middle of `code`, and say how long its cell then takes to end."""
    notebook.start(f"{before}\nprint('begun', flush=True)\n{code}", cell)
    notebook.output.get_by_text("begun").first.wait_for()
    notebook.page.wait_for_timeout(1500)
    started = time.monotonic()
    notebook.interrupt()
    errors = [error["ename"] for error in notebook.finish()]
    assert errors == ["KeyboardInterrupt"], errors
    seconds = time.monotonic() - started
    notebook.wait_until("busy_cores() < 0.1", seconds=10)
    # IPython keeps the last error for %debug, and with it the solver's matrices.
    notebook.page.evaluate(f"{KERNEL}.requestExecute({{code: '1 / 0'}}).done.then(() => 0)")
    return f"stops in {seconds:.1f} s"


def open_large(trial, arguments="X[:2000], y[:2000]"):
    trial.notebook.execute(HARD_DATA)
    trial.notebook.run(OPEN.format(arguments) + ".model\nex")
    trial.mark()
    # The allocator keeps some of a large solve's memory for the next.
    trial.allowed["kernel MB"] = 250


def interrupt_opening(trial):
    open_large(trial)
    # First wherever the interrupt happens to land, and then while the cell waits for the solve.
    interrupted(trial.notebook, "display(ex := sw.explore(X, y, C=100)); ex.model", 0)
    opening = "display(ex := sw.explore(X, y, C=100))"
    trial.remark = interrupted(trial.notebook, "ex.model", 0, before=opening)
    trial.notebook.output.locator('button[title="Solve"]').wait_for()
    trial.notebook.run(OPEN.format("X[:2000], y[:2000]") + ".model\nex")


def interrupt_slider(trial):
    notebook = trial.notebook
    open_large(trial, "X[:30_000], y[:30_000], gamma=1e-3")
    notebook.execute("ex.add_point(X[-1], 1.0); ex.update(C=100, gamma=0.05)")
    for _ in range(5):
        notebook.output.locator(".svmw-control-C .noUi-handle").press("ArrowRight")
    notebook.wait_until("ex.C > 100")
    notebook.interrupt()  # The kernel is idle, and ignores it.
    trial.remark = interrupted(notebook, "ex.model", 1)
    notebook.select(0)
    notebook.output.locator('button[title="Solve"]').wait_for()
    assert notebook.value("(len(ex.X), ex.C > 100)") == (30_001, True)
    stopped = drawn(notebook, BOUNDARY)
    assert notebook.execute("ex.update(C=1, gamma=1e-3)", "ex.error") is None
    wait_for_change(notebook, BOUNDARY, stopped)


def interrupt_search(trial):
    open_large(trial)
    trial.notebook.execute("sw.search(sw.SVC(), X[:2000], y[:2000], {'C': [1]}, progress=False)")
    trial.mark()
    trial.remark = interrupted(trial.notebook, "sw.search(sw.SVC(), X[:20_000], y[:20_000])", 1)
    trial.allowed["widgets"] = 11  # tqdm leaves its bar in the cell, and never closes it.


def interrupt_cvxopt(trial):
    notebook = trial.notebook
    open_large(trial, "X[:2900], y[:2900]")
    notebook.execute("ex.solver = 'qp'")
    for _ in range(8):
        notebook.output.locator(".svmw-control-C .noUi-handle").press("ArrowRight")
        notebook.page.wait_for_timeout(300)
    trial.remark = interrupted(notebook, "ex.model", 1)
    interrupted(notebook, "sw.SVC(solver='qp').fit(X[:2900], y[:2900])", 1)
    assert notebook.execute("ex.solver = 'auto'", "ex.trace.converged")


TRIALS = {
    trial.__name__: trial
    for trial in (
        ten_explorers,
        reruns,
        long_play,
        walk,
        reload,
        restart,
        busy_kernel,
        interrupt_opening,
        interrupt_slider,
        interrupt_search,
        interrupt_cvxopt,
    )
}


def run(lab, name, subshells, options):
    row = {"trial": name, "subshells": subshells}
    try:
        with lab.notebook(subshells=subshells == "on") as notebook:
            trial = Trial(notebook, options)
            TRIALS[name](trial)
            growth = trial.growth()
            row |= {measure: f"{grown:+.0f}" for measure, grown in growth.items()}
            row["remark"] = trial.remark
            assert not trial.leaks(growth), f"{trial.leaks(growth)} grew: {notebook.value(ALIVE)}"
    except Exception:
        traceback.print_exc()
        return row | {"verdict": "FAILED"}
    return row | {"verdict": "ok"}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", nargs="+", choices=TRIALS, default=list(TRIALS))
    parser.add_argument("--subshells", nargs="+", choices=["off", "on"], default=["off", "on"])
    parser.add_argument("--minutes", type=float, default=10, help="of play; default 10")
    parser.add_argument("--reruns", type=int, default=50, help="a multiple of 5; default 50")
    parser.add_argument("--actions", type=int, default=200, help="of each walk; default 200")
    parser.add_argument("--seed", type=int, default=0, help="of the walks")
    options, rows = parser.parse_args(), []
    with open_lab(PYTHONPATH=str(Path(__file__).parents[1])) as lab:
        for name in options.trials:
            for subshells in options.subshells:
                rows.append(run(lab, name, subshells, options))
                print(*rows[-1].values(), file=sys.stderr, flush=True)
    print(pd.DataFrame(rows).fillna("").to_string(index=False))
    sys.exit(any(row["verdict"] != "ok" for row in rows))


if __name__ == "__main__":
    main()
