import asyncio
import random
import re
import warnings

import numpy as np
import pytest
from sklearn.preprocessing import StandardScaler

import svm_widgets as sw
from svm_widgets.estimators import make_model
from svm_widgets.kernels import KERNELS
from svm_widgets.session.display import LAYERS
from svm_widgets.solvers import SELECTION_RULES, SOLVERS
from tests.widgets.inside import session

ACTIONS = 2000
SETTINGS = {
    "variant": list(sw.VARIANTS),
    "kernel": list(KERNELS),
    "C": [1e-2, 1.0, 1e3],
    "nu": [0.01, 0.3, 1.0],
    "epsilon": [0.0, 0.1, 1.0],
    "quantile": [0.01, 0.5, 0.9],
    "gamma": [1e-2, 1.0, 1e2, "scale"],
    "degree": [1, 3, 8],
    "coef0": [-2.0, 0.0, 2.0],
    "fit_intercept": [True, False],
    "solver": ["auto", "auto", *SOLVERS],
    "selection": list(SELECTION_RULES),
    "multiclass": ["ovo", "ovr"],
}
PREPARATION = {"standardise": [True, False], "split": [0.0, 0.0, 0.3, 0.9]}
DISPLAY = {
    "notation": ["alpha", "lambda"],
    "check": [True, False, False],
    "slow_motion": [True, False],
    "layers": ["auto", LAYERS, ["auto", "w", "hulls"], []],
    "reference": [[], [], [lambda X: np.asarray(X)[:, 0]]],
    "enlarged": [None, None, "data"],
}
DATA = ["five-points", "outlier", "line", "cloud", "three-classes"]
_POINTS = np.random.default_rng(0).normal(size=(12, 4)) * [1, 1, 30, 0]
TABLES = [
    (_POINTS, list("abcd") * 3),
    (_POINTS[:, :1], [-1, 1] * 6),
    (_POINTS[:, :1], list("abc") * 4),
    (_POINTS[:, :2], _POINTS[:, 2] / 30),
    (_POINTS, _POINTS[:, 0] ** 2),
    (_POINTS, None),
]


class Walker:
    """Takes random actions, and keeps its own account of what the points should be."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.explorer = sw.explore("five-points", max_iter=2000, speed=30)
        self.done, self.undone = [self.points()], []

    def points(self):
        X, y = self.explorer.X, self.explorer.y
        return list(zip(map(tuple, X), [None] * len(X) if y is None else y.tolist(), strict=True))

    def expect(self, points):
        self.done.append(points)
        self.undone.clear()

    def new_point(self):
        task = sw.VARIANTS[self.explorer.variant].task
        # A coarse lattice, so that points often coincide.
        features = tuple(float(self.random.randint(-2, 2)) for _ in self.explorer.X.T)
        classes = session(self.explorer).history.dataset.classes
        targets = {"regression": [-1.0, 0.0, 2.5], "novelty": [None]}
        return features, self.random.choice(targets.get(task) or classes.tolist())

    def prepare(self):
        name = self.random.choice(list(PREPARATION))
        setattr(self.explorer, name, self.random.choice(PREPARATION[name]))

    def turn(self):
        count = self.explorer.X.shape[1]
        features = self.random.sample(range(count), self.random.randint(1, min(count, 2)))
        self.explorer.axes = self.random.choice(
            ["auto", "exact", "margin", features, "components"][: 4 + (count > 1)]
        )
        line = ([self.random.uniform(-2, 2) for _ in range(count)], 0.5)
        self.explorer.update(guess=self.random.choice([None, line]), probe=line[0])
        self.explorer.classes = self.random.choice([None, *self.explorer._experiment.problems])

    def set(self):
        name = self.random.choice([*SETTINGS, "variant", "kernel"])
        task = sw.VARIANTS[self.explorer.variant].task
        setattr(self.explorer, name, self.random.choice(SETTINGS[name]))
        if sw.VARIANTS[self.explorer.variant].task != task:
            self.expect(self.points())

    def show(self):
        name = self.random.choice(list(DISPLAY))
        views = ["data", *self.random.sample(sw.VIEWS[1:], 2)]
        self.explorer.update(views=views, **{name: self.random.choice(DISPLAY[name])})

    def load(self):
        self.explorer.load(*self.random.choice([*((name,) for name in DATA), *TABLES]))
        self.expect(self.points())

    def add(self):
        point = self.new_point()
        self.explorer.add_point(*point)
        self.expect([*self.done[-1], point])

    def change(self):
        if points := list(self.done[-1]):
            row, (features, target) = self.random.randrange(len(points)), self.new_point()
            kind = self.random.choice(["move", "remove", "move" if target is None else "target"])
            if kind == "move":
                self.explorer.move_point(row, features)
                points[row] = (features, points[row][1])
            elif kind == "target":
                self.explorer.set_target(row, target)
                points[row] = (points[row][0], target)
            else:
                self.explorer.remove_point(row)
                del points[row]
            self.expect(points)

    def clear(self):
        self.explorer.clear()
        self.expect([])

    def undo(self):
        self.explorer.undo()
        if len(self.done) > 1:
            self.undone.append(self.done.pop())

    def redo(self):
        self.explorer.redo()
        if self.undone:
            self.done.append(self.undone.pop())

    def travel(self):
        self.explorer.seek(self.random.randint(0, session(self.explorer).last_step))
        self.explorer.step(self.random.randint(-3, 3))

    def play(self):
        self.explorer.play()

    def pick(self):
        if count := len(self.done[-1]):
            rows = [self.random.randrange(count) for _ in range(self.random.randint(1, 2))]
            self.explorer.pinned = rows[0]
            self.explorer.move_pair(*rows)

    def act(self):
        weights = {self.set: 30, self.show: 8, self.load: 4, self.add: 12, self.change: 14}
        weights |= {self.clear: 1, self.undo: 8, self.redo: 4, self.travel: 10, self.play: 3}
        weights |= {self.pick: 6, self.prepare: 5, self.turn: 8}
        self.random.choices(list(weights), list(weights.values()))[0]()


def assert_fresh_or_explained(explorer):
    settings = {name: getattr(explorer, name) for name in SETTINGS if name != "variant"}
    if not sw.VARIANTS[explorer.variant].optional_intercept:
        del settings["fit_intercept"]
    fresh = make_model(explorer.variant, max_iter=2000, **settings)
    X, y, weight = explorer.X, explorer.y, explorer._experiment.data.weight
    if explorer.standardise and len(X):
        X = StandardScaler().fit(X if weight is None else X[weight > 0]).transform(X)
    if explorer.error is not None:
        assert explorer.panel("data").boundary.x.size == 0
        refusal = explorer._experiment.refusal
        assert explorer.caption.startswith(refusal.cause)
        is_one_class = (
            y is not None and len(set(y.tolist())) < 2 and fresh.variant.task != "regression"
        )
        if not len(X) or is_one_class:
            assert re.search(r"Add (tool|a point)", explorer.error)
        else:
            with pytest.raises(sw.Unsolvable) as refused:
                fresh.fit(X, y, weight)
            assert refused.value.cause == refusal.cause
            assert refusal.cures
        return False
    assert explorer.caption.count("did not work") == 0
    assert explorer.panel("data").canvas.scene.frame.trace is explorer.trace
    # A hand-picked step leads another way, and at a step limit to another place.
    if not explorer.trace.hand_picked:
        alpha, experiment = fresh.fit(X, y, weight).alpha_, explorer._experiment
        if experiment.problems:
            alpha = alpha[experiment.problems.index(experiment.classes)]
        assert explorer.trace[-1].alpha == pytest.approx(alpha)
    return True


def test_a_random_walk_loses_no_point_and_shows_a_fresh_fit_or_a_cure():
    async def walk():
        walker, fitted = Walker(seed=0), 0
        for _ in range(ACTIONS):
            walker.act()
            await asyncio.sleep(0.04 if walker.explorer.playing and fitted % 4 == 0 else 0)
            assert walker.points() == walker.done[-1]
            assert walker.explorer.pinned in (None, *range(len(walker.done[-1])))
            fitted += assert_fresh_or_explained(walker.explorer)
        walker.explorer.close()
        return fitted

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        warnings.simplefilter("error", RuntimeWarning)
        fitted = asyncio.run(walk())
    assert 0.4 * ACTIONS < fitted < 0.95 * ACTIONS
