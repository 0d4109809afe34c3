"""Random use of every feature together, with checks after each action."""

import random
import re
from functools import partial

import ipywidgets as widgets
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn import svm
from sklearn.compose import make_column_transformer
from sklearn.ensemble import IsolationForest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import svm_widgets as sw
from svm_widgets.datasets.encoding import is_as_in_table
from svm_widgets.estimators import make_model
from svm_widgets.export import SUFFIXES
from svm_widgets.kernels import KERNELS
from svm_widgets.session.display import LAYERS
from svm_widgets.solvers import SELECTION_RULES, SOLVERS
from svm_widgets.widgets.panels import panel_class
from tests.session.rebuilding import copy_of
from tests.widgets.inside import dashboard, session


def projected_gradient(it):
    for _ in range(30):
        it = it.moved_to(it.project(it.alpha - 0.05 * it.gradient))
        yield it.alpha


def first_feature(X):
    return np.asarray(X)[:, 0]


MAX_ITER = 2000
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
    "solver": ["auto", "auto", *SOLVERS, projected_gradient],
    "selection": list(SELECTION_RULES),
    "multiclass": ["ovo", "ovr"],
}
PREPARATION = {"standardise": [True, False], "split": [0.0, 0.0, 0.3, 0.9]}
DISPLAY = {
    "notation": ["alpha", "lambda"],
    "check": [True, False, False],
    "slow_motion": [True, False],
    "layers": ["auto", LAYERS, ["auto", "w", "hulls"], ["auto", "probability"], ["guess"], []],
    "reference": [
        [],
        [first_feature],
        [LogisticRegression(), KNeighborsClassifier(1)],
        {"line": LinearRegression(), "forest": IsolationForest(n_estimators=2, random_state=0)},
    ],
    "enlarged": [None, None, "data"],
}
DATA = ["five-points", "outlier", "line", "cloud", "three-classes"]
_POINTS = np.random.default_rng(0).normal(size=(12, 4)) * [1, 1, 30, 0]
# It has gaps, a rare category and an id. The column "a" is the one that no preparation changes.
MIXED = pd.DataFrame(
    {
        "a": _POINTS[:, 0],
        "gappy": np.where(np.arange(12) % 5, _POINTS[:, 1], np.nan),
        "side": [*"lrllrrlrlrr", "rare"],
        "id": range(100, 112),
    }
)
TABLES = [
    (_POINTS, list("abcd") * 3),
    (_POINTS[:, :1], [-1, 1] * 6),
    (_POINTS[:, :1], list("abc") * 4),
    (_POINTS[:, :2], _POINTS[:, 2] / 30),
    (_POINTS, _POINTS[:, 0] ** 2),
    (_POINTS, None),
    (MIXED.assign(y=[0, 1] * 6), "y"),
    (MIXED.assign(y=list("abc") * 4), "y", MIXED.assign(y=list("cab") * 4)[:5]),
    (MIXED.assign(y=_POINTS[:, 2]), "y"),
]
COLUMNS = make_column_transformer(
    (SimpleImputer(), ["a", "gappy"]), (OneHotEncoder(handle_unknown="ignore"), ["side"])
)
RACERS = [sw.SVC(solver="smo"), sw.SVC(solver="frank-wolfe")]
OPENINGS = {
    "explorer": (partial(sw.explore, "five-points"), 1200),
    "pipeline": (partial(sw.explore, *TABLES[6], make_pipeline(COLUMNS, svm.SVC())), 400),
    "comparison": (partial(sw.compare, "five-points", models=RACERS), 400),
}


class Walker:
    """Takes random actions, and keeps its own account of what the points should be."""

    def __init__(self, opening, seed, folder):
        self.random, self.folder = random.Random(seed), folder
        self.board = opening(max_iter=MAX_ITER, speed=30)
        self.session = session(self.board)
        self.done, self.undone = [self.points()], []
        self.failures = []
        self.board._controller.dispatcher._report = self.failures.append

    @property
    def task(self):
        return sw.VARIANTS[self.board.variant].task

    def tracked(self, features):
        """Of a table only "a" counts, since its other features follow the training rows."""
        return tuple(features[: 1 if self.session.history.dataset.encoding else None])

    def points(self):
        X, y = self.board.X, self.board.y
        targets = [None] * len(X) if y is None else y.tolist()
        return list(zip(map(self.tracked, X), targets, strict=True))

    def expect(self, points):
        self.done.append(points)
        self.undone.clear()

    def new_point(self):
        # A coarse lattice, so that points often coincide.
        features = tuple(float(self.random.randint(-2, 2)) for _ in self.board.X.T)
        classes = self.session.history.dataset.classes
        targets = {"regression": [-1.0, 0.0, 2.5], "novelty": [None]}
        return features, self.random.choice(targets.get(self.task) or classes.tolist())

    def panels(self):
        return [panel for column in dashboard(self.board).columns_to_keep() for panel in column]

    def prepare(self):
        name = self.random.choice(list(PREPARATION))
        if name != "split" or self.session.history.current.test is None:
            setattr(self.board, name, self.random.choice(PREPARATION[name]))

    def turn(self):
        count = self.board.X.shape[1]
        features = self.random.sample(range(count), self.random.randint(1, min(count, 2)))
        self.board.axes = self.random.choice(
            ["auto", "exact", "margin", features, "components"][: 4 + (count > 1)]
        )
        line = ([self.random.uniform(-2, 2) for _ in range(count)], 0.5)
        self.board.update(guess=self.random.choice([None, line]), probe=line[0])
        problems = self.board._controller.settled().experiments[0].problems
        self.board.classes = self.random.choice([None, *problems])

    def set(self):
        name, task = self.random.choice([*SETTINGS, "variant", "kernel"]), self.task
        value, count = self.random.choice(SETTINGS[name]), len(self.session.settings)
        if count > 1 and name in ("solver", "kernel", "C"):  # As a note's button does.
            with self.board._controller.changing():
                self.session.change(self.random.randrange(count), **{name: value})
        else:
            setattr(self.board, name, value)
        if self.task != task:
            self.expect(self.points())

    def show(self):
        name = self.random.choice(list(DISPLAY))
        first = self.random.choice(["data", "data", "data", self.random.choice(sw.VIEWS)])
        views = [first, *self.random.sample(sw.VIEWS[1:], 2)]
        self.board.update(views=views, **{name: self.random.choice(DISPLAY[name])})

    def bring(self, view):
        if view not in self.board.views:
            self.board.views = [*self.board.views[:2], view]

    def adjust(self):
        """Use one of a view's own controls."""
        controls = [
            each
            for panel in self.panels()
            for each in getattr(getattr(panel, "tools", None), "children", ())
            if isinstance(each, widgets.ValueWidget)
            and not (getattr(each, "disabled", True) or "svmw-hidden" in each._dom_classes)
        ]
        for each in self.random.sample(controls, min(len(controls), 1)):
            if hasattr(each, "options"):
                each.index = self.random.choice(range(len(each.options)) or [None])
            elif hasattr(each, "max"):
                each.value = type(each.value)(self.random.uniform(each.min, each.max))
            else:
                each.value = not each.value

    def load(self):
        data, *rest = self.random.choice([*((name,) for name in DATA), *TABLES])
        if (own := self.session.settings[0].own) and own.steps and isinstance(data, np.ndarray):
            with pytest.raises(sw.Unsolvable, match="first steps fail on this data"):
                self.board.load(data, *rest)
        else:
            self.board.load(data, *rest)
            self.expect(self.points())

    def resample(self):
        if self.board.noise is not None:
            self.board.update(n=self.random.choice([8, 20]), seed=self.board.seed + 1)
            self.expect(self.points())

    def add(self):
        features, target = self.new_point()
        self.board.add_point(features, target)
        self.expect([*self.done[-1], (self.tracked(features), target)])

    def change(self):
        if points := list(self.done[-1]):
            row, (features, target) = self.random.randrange(len(points)), self.new_point()
            kind = self.random.choice(["move", "remove", "move" if target is None else "target"])
            if kind == "move":
                self.board.move_point(row, features)
                points[row] = (self.tracked(features), points[row][1])
            elif kind == "target":
                self.board.set_target(row, target)
                points[row] = (points[row][0], target)
            else:
                self.board.remove_point(row)
                del points[row]
            self.expect(points)

    def clear(self):
        self.board.clear()
        self.expect([])

    def undo(self):
        self.board.undo()
        if len(self.done) > 1:
            self.undone.append(self.done.pop())

    def redo(self):
        self.board.redo()
        if self.undone:
            self.done.append(self.undone.pop())

    def travel(self):
        self.board.seek(self.random.randint(0, self.session.last_step))
        self.board.step(self.random.randint(-3, 3))

    def play(self):
        self.board.play()

    def pick(self):
        if count := len(self.done[-1]):
            rows = [self.random.randrange(count) for _ in range(self.random.randint(1, 2))]
            self.board.pinned = rows[0]
            self.board.move_by_hand(rows)

    def wait(self):
        """Let the work in the background end. Only a refusal may stop it."""
        for panel in self.panels():
            panel.wait()
            error = getattr(getattr(panel, "job", None), "error", None)
            assert not re.match(r"\w+(Error|Warning)\(", error or "")

    def rebuild(self):
        functions = {each.__name__: each for each in (projected_gradient, first_feature)}
        copy_of(self.board, functions).close()

    def export(self):
        """Save or plot, which must leave the state as it was."""
        if not self.panels() or all(each.error for each in self.session.experiments):
            return
        assert self.board._lifetime._latest_picture().columns
        code, suffix = self.board.to_code(), self.random.choice([*SUFFIXES, "sliders", "axes"])
        if suffix == "axes":
            variants = [sw.VARIANTS[each.variant] for each in self.session.settings]
            usable = [v for v in sw.VIEWS if all(map(panel_class(v).applies, variants))]
            self.board.plot(self.random.choice(usable), Figure().subplots())
        elif suffix != "sliders":
            steps = [0, self.session.last_step] if suffix in (".gif", ".html") else None
            assert self.board.save(self.folder / f"walk{suffix}", steps).stat().st_size > 1000
        elif all(each.applies("gamma") for each in self.session.settings):
            self.board.save(self.folder / "walk.html", sliders={"gamma": [0.01, 100]})
        assert self.board.to_code() == code

    def reopen(self):
        self.board.close()
        self.board._lifetime.wake()

    def act(self):
        weights = {self.set: 30, self.show: 8, self.load: 4, self.add: 12, self.change: 14}
        weights |= {self.clear: 1, self.undo: 8, self.redo: 4, self.travel: 10, self.play: 3}
        weights |= {self.pick: 6, self.prepare: 5, self.turn: 8, self.adjust: 5, self.wait: 2}
        weights |= {self.resample: 1, self.rebuild: 3, self.export: 1.5, self.reopen: 0.3}
        self.random.choices(list(weights), list(weights.values()))[0]()

    def check(self):
        """Says whether the first model has a fit."""
        assert self.points() == self.done[-1]
        assert self.board.pinned in (None, *range(len(self.done[-1])))
        displays = self.board._dashboard().displays
        pairs = zip(self.session.experiments, displays, strict=True)
        fitted = [assert_fresh_or_explained(self.board, *pair) for pair in pairs]
        for failure in self.failures:
            raise failure
        return fitted[0]


def inputs_of(board, experiment):
    """What the SVM should see. A table's rows go through the Pipeline that the user gets."""
    X, data, encoding = board.X, experiment.data, experiment.dataset.encoding
    if encoding is not None and len(X):
        if experiment.trace is not None and (is_row := is_as_in_table(data.points)).any():
            made = experiment.model[:-1].transform(encoding.table.iloc[encoding.rows[is_row]])
            assert data.X[is_row] == pytest.approx(np.asarray(made))
        return data.X
    if experiment.settings.standardise and len(X):
        return StandardScaler().fit(X if data.weight is None else X[data.weight > 0]).transform(X)
    return X


def assert_fresh_or_explained(board, experiment, display):
    variant = sw.VARIANTS[experiment.settings.variant]
    settings = {name: getattr(experiment.settings, name) for name in SETTINGS if name != "variant"}
    if not variant.optional_intercept:
        del settings["fit_intercept"]
    fresh = make_model(variant.name, max_iter=MAX_ITER, **settings)
    X, y, weight = inputs_of(board, experiment), board.y, experiment.data.weight
    data_views = [panel for panel in display.showing if panel.name == "data"]
    if experiment.error is not None:
        assert all(panel.boundary.x.size == 0 for panel in data_views)
        refusal = experiment.refusal
        assert refusal, experiment.error
        assert display.words.startswith(refusal.cause)
        is_one_class = variant.task == "classification" and len(set(y.tolist())) < 2
        if not len(X) or is_one_class:
            assert re.search(r"Add (tool|a point)", experiment.error)
        else:
            with pytest.raises(sw.Unsolvable) as refused:
                fresh.fit(X, y, weight)
            assert refused.value.cause == refusal.cause
            assert refusal.cures
        return False
    assert len(data_views) == ("data" in session(board).display.views_on_screen)
    assert all(panel.canvas.scene.frame.trace is experiment.trace for panel in data_views)
    # A hand-picked step leads another way, and at a step limit to another place.
    if not experiment.trace.hand_picked:
        try:
            alpha = fresh.fit(X, y, weight).alpha_
        except sw.Unsolvable as refusal:  # An explorer still shows the steps of such a solve.
            assert "no better than a constant" in refusal.cause  # noqa: PT017
            return True
        if experiment.problems:
            alpha = alpha[experiment.problems.index(experiment.classes)]
        assert experiment.trace[-1].alpha == pytest.approx(alpha)
    return True
