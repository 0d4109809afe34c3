"""Opening an explorer and working it, with no browser.

Each function does a cell's set-up, and returns the call to time. A call ends once any solve in
the background has landed and been drawn.
"""

import io
import tempfile
from contextlib import redirect_stdout
from functools import partial
from itertools import count, cycle
from pathlib import Path

import numpy as np

import svm_widgets as sw
from benchmarks.survey import inputs
from svm_widgets.kernels import KERNELS

FRAMES = 10
USUAL_VIEWS = ("data", "duals", "convergence")
_held = {}


def landed(explorer):
    if explorer.error is not None:  # Reading it waits for the solve.
        raise sw.Unsolvable(explorer.error)
    return explorer


def _key(cell):
    return cell._replace(interface="open", detail="")


def opened(cell):
    _held[_key(cell)] = sw.explore(*inputs.data(cell)[:2], model=inputs.estimator(cell))
    return landed(_held[_key(cell)])


def opening(cell):
    while _held:
        _held.popitem()[1].close()
    inputs.data(cell)
    return partial(opened, cell)


def explorer_of(cell, views=USUAL_VIEWS):
    """The explorer that the cells of one model share, on its last step."""
    explorer = landed(_held[_key(cell)]) if _key(cell) in _held else opening(cell)()
    explorer.views = views
    explorer.seek(-1)
    return explorer


def seek(cell):
    explorer = explorer_of(cell)
    shares = cycle([0.45, 0.9, 0.15, 0.7, 0.3])
    return lambda: explorer.seek(int(next(shares) * len(explorer.trace)))


def view(cell):
    explorer = explorer_of(cell, views=["table" if cell.detail == "formulas" else "formulas"])

    def show():
        explorer.views = [cell.detail]
        explorer.panel(cell.detail).wait()

    return show


def step(cell):
    explorer = explorer_of(cell, views=[cell.detail])
    explorer.seek(len(explorer.trace) // 2)
    return explorer.step


def export(cell):
    explorer = explorer_of(cell)
    steps = np.linspace(0, len(explorer.trace) - 1, FRAMES).astype(int).tolist()

    def save():
        # Its progress bar would break up the survey's.
        with tempfile.TemporaryDirectory() as folder, redirect_stdout(io.StringIO()):
            explorer.save(Path(folder) / f"solve{cell.detail}", steps=steps)

    return save


def slider(cell):
    """Small moves, so that each solve is about as hard as the plain fit."""
    explorer = explorer_of(cell)
    name = (*sw.VARIANTS[cell.variant].parameters, *KERNELS[cell.kernel], "tol")[0]
    start = 1 / cell.columns if name == "gamma" else getattr(explorer, name)
    values = (start * 1.02**move for move in count(1))

    def slide():
        explorer.update(**{name: next(values)})
        landed(explorer)

    return slide


def drag(cell):
    explorer = explorer_of(cell)
    row = int(explorer.model.support_[0])
    start = explorer.X[row]
    places = (start + 0.01 * move for move in count(1))

    def move():
        explorer.move_point(row, next(places))
        landed(explorer)

    return move


INTERFACES = {"open": opening, "fill": view} | {
    each.__name__: each for each in (seek, view, step, export, slider, drag)
}
