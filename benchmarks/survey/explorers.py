"""Opening an explorer and working it, with no browser.

Each function does a cell's set-up, and returns the call to time. A call ends once any solve in
the background has landed and been drawn.
"""

import io
import tempfile
from contextlib import redirect_stdout
from functools import partial
from itertools import count, cycle, islice
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression, Ridge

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


def close_all():
    while _held:
        _held.popitem()[1].close()


def opening(cell):
    close_all()
    inputs.data(cell)
    return partial(opened, cell)


def table(cell):
    """The same rows as a table to prepare: with an id, a category and gaps."""
    close_all()
    X, y, _ = inputs.data(cell)
    rows = pd.DataFrame(X).add_prefix("x").mask(np.random.default_rng(0).random(X.shape) < 0.03)
    rows = rows.assign(id=range(len(X)), band=pd.cut(X[:, 0], 5, labels=list("abcde")), target=y)

    def open_table():
        _held["table"] = sw.explore(rows, "target")
        landed(_held["table"])

    return open_table


def explorer_of(cell, views=USUAL_VIEWS):
    """The explorer that the cells of one model share, on its last step."""
    explorer = landed(_held[_key(cell)]) if _key(cell) in _held else opening(cell)()
    explorer.update(views=views, layers="auto", reference=())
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


def layer(cell):
    explorer, change = explorer_of(cell), {"layers": ["auto", cell.detail]}
    if cell.detail == "reference":
        is_regression = sw.VARIANTS[cell.variant].task == "regression"
        change = {"reference": [Ridge() if is_regression else LogisticRegression()]}

    def show():
        explorer.update(**change)
        explorer.panel("data").wait()

    return show


def saving(explorer, suffix, **options):
    def save():
        # Its progress bar would break up the survey's.
        with tempfile.TemporaryDirectory() as folder, redirect_stdout(io.StringIO()):
            explorer.save(Path(folder) / f"solve{suffix}", **options)

    return save


def export(cell):
    explorer = explorer_of(cell)
    steps = np.linspace(0, len(explorer.trace) - 1, FRAMES).astype(int).tolist()
    return saving(explorer, cell.detail, steps=steps)


def moves(cell, explorer):
    """A setting, and values for it so near that each solve is about as hard as the plain fit."""
    name = (*sw.VARIANTS[cell.variant].parameters, *KERNELS[cell.kernel], "tol")[0]
    start = 1 / cell.columns if name == "gamma" else getattr(explorer, name)
    return name, (start * 1.02**move for move in count(1))


def page(cell):
    explorer = explorer_of(cell)
    name, values = moves(cell, explorer)
    return saving(explorer, ".html", sliders={name: list(islice(values, 3))})


def code(cell):
    return explorer_of(cell).to_code


def slider(cell):
    explorer = explorer_of(cell)
    name, values = moves(cell, explorer)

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
    each.__name__: each
    for each in (table, seek, view, step, layer, export, page, code, slider, drag)
}
