"""The points in feature space, over a flat plane: heights, paths in 3-D, and a camera.

A point's height is f(x), which is its signed distance from the plane times ‖w‖. In a regression
it is y − f(x), which makes the tube flat. Paths have rows (x, y, z), with NaN between the pieces;
x and y run from −1 to 1 over the floor, and z from 0 on the floor to 1 at the top.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.session.plane import Plane
from svm_widgets.session.preparation import grid_inputs
from svm_widgets.session.scene import Scene
from svm_widgets.traces.frame import Frame, Snapshot
from svm_widgets.traces.notation import number
from svm_widgets.traces.shown import Shown
from svm_widgets.viewdata.axes import span, thin
from svm_widgets.viewdata.feature_space import floor_of, half_width, heights
from svm_widgets.viewdata.outlines import Contours, join

MOST_POINTS = 300
SHEET_LINES = 10
SQUARE = np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]])
NOTHING = np.empty((0, 3))
Raising = Callable[[Floats, Floats | float], Floats]
"""From places on the floor and their heights to a path."""


class Level(NamedTuple):
    """A flat cut through the picture: the plane, a margin, or the height of the origin."""

    name: str
    outline: Floats


@dataclass(frozen=True)
class Lifted:
    """One iterate, raised some way from the floor."""

    heights: Floats
    points: Floats
    plane: Level
    edges: list[Level]
    sheet: tuple[Floats, Floats] = (NOTHING, NOTHING)
    """Lines on the lifted input space, below the plane and above it."""
    boundary: Floats | None = None
    """Where the plane cuts that sheet."""


class Lift:
    """What the fitted model settles, so that it stands still during play."""

    def __init__(self, scene: Scene) -> None:
        trace, self.notation, dataset = scene.frame.trace, scene.notation, scene.dataset
        solved, self.task = Shown(trace[-1], scene.notation), trace.variant.task
        self.drawn = thin(solved.frame.iterate.beta != 0, MOST_POINTS)
        self.window = (
            Plane.around(dataset).filling(1, 1) if len(dataset.feature_names) <= 2 else None
        )
        """On the input space, where that is the floor."""
        self.is_2d = len(dataset.feature_names) == 1
        if self.window is None:
            places = floor_of(trace).points
            low, high = places[self.drawn].min(axis=0), places[self.drawn].max(axis=0)
            self._middle = (low + high) / 2
            self._half = np.full(2, 0.55 * ((high - low).max() or 1.0))
            self.names: tuple[str, ...] = ("component 1", "component 2")
        else:
            places = self.window.places(dataset)[trace.rows]
            self._middle, self._half = self.window.middle, self.window.size / 2
            self.names = dataset.feature_names
            count = len(self.window.x_samples) if self.is_2d else None
            self._inputs = grid_inputs(scene.experiment.data, self.window)[:count]
        self.floor = np.clip(self._on_floor(places), -1, 1)
        self.limits = span(heights(solved)[self.drawn], 0.0, *_levels(solved).values())

    def _on_floor(self, places: Floats) -> Floats:
        return (places - self._middle) / self._half * (1, not self.is_2d)

    def at(self, frame: Frame, raised: float, clearance: float = 0.0) -> Lifted:
        """`raised` runs from 0 to 1. At 1, the lowest height is `clearance` above the floor."""
        shown, window, (low, high) = Shown(frame, self.notation), self.window, self.limits
        is_curve = window is not None and window.shows_target

        def lifted(floor: Floats, height: Floats | float, f: Floats | float = 0.0) -> Floats:
            z = raised * np.interp(height, self.limits, (clearance, 1.0))
            if window is not None and is_curve:  # It starts as the data view: a curved tube.
                z = z + (1 - raised) * np.interp(f + height, window.y_range, (0.0, 1.0))
            return np.column_stack([floor, np.broadcast_to(z, len(floor))])

        outline, f = SQUARE[:2] * (1, 0) if self.is_2d else SQUARE, np.zeros(1)
        if is_curve:
            f = self._f(shown)
            outline = _along_x(np.linspace(-1, 1, len(f)))
        plane = Level("y = f" if self.task == "regression" else "f = 0", lifted(outline, 0.0, f))
        marked = ((name, at) for name, at in _levels(shown).items() if low <= at <= high)
        edges = [Level(name, lifted(outline, at, f)) for name, at in marked]
        own = heights(shown)
        common = own, lifted(self.floor, own, shown.f), plane, edges
        if window is None or self.task == "regression":
            return Lifted(*common)
        cut = self._curve(shown, lifted) if self.is_2d else self._contours(shown, window, lifted)
        return Lifted(*common, (cut[0], cut[1]), cut[2])

    def _f(self, shown: Shown) -> Floats:
        return shown.level * shown.frame.problem.decide([shown.frame.readout], self._inputs)[0]

    def _curve(self, shown: Shown, lifted: Raising) -> list[Floats]:
        """The lifted line below the plane and above it, and the points where it crosses."""
        f, (low, high) = self._f(shown), self.limits
        x, f = _with_crossings(np.linspace(-1, 1, len(f)), f, (low, 0.0, high))
        curve = lifted(_along_x(x), f)
        parts = [_where((a <= f) & (f <= b), curve) for a, b in ((low, 0), (0, high))]
        return [*parts, curve[f == 0]]

    def _contours(self, shown: Shown, window: Plane, lifted: Raising) -> list[Floats]:
        """The lifted sheet's level lines below the plane, above it, and in it."""
        if shown.frame.readout.w_is_trivial:  # f is constant; contours would trace its rounding.
            return [NOTHING] * 3
        contours, (low, high) = Contours(window, self._f(shown)), self.limits
        step = (high - low) / SHEET_LINES
        return [
            join([NOTHING, *(lifted(self._on_floor(contours.line(at)), at) for at in levels)])
            for levels in (np.arange(-step, low, -step), np.arange(step, high, step), np.zeros(1))
        ]


def _along_x(x: Floats) -> Floats:
    return np.column_stack([x, np.zeros(len(x))])


def distances(frame: Snapshot) -> Floats | None:
    """Each point's signed distance from the plane in feature space, if f is such a plane's."""
    decision, readout = frame.variant.decision(frame.readout), frame.readout
    if frame.variant.task == "regression" or decision.spherical:
        return None
    if readout.w_squared <= 0 or readout.w_is_trivial:
        return None
    return frame.decision / (decision.gain * readout.w_squared**0.5)


def describe(shown: Shown, point: int) -> str:
    frame, height = shown.frame, heights(shown)[point]
    who, away = f"Point {frame.problem.split.rows[point]}", distances(frame)
    if away is not None and height:
        return f"{who} is {number(abs(away[point]))} {'above' if height > 0 else 'below'} the plane"
    return f"{who}: {'y − f' if frame.variant.task == 'regression' else 'f'} = {number(height)}"


def _levels(shown: Shown) -> dict[str, float]:
    """The heights, other than the plane's, that are marked."""
    frame, edge = shown.frame, half_width(shown)
    if frame.variant.task == "novelty":
        decision = frame.variant.decision(frame.readout)
        return {} if decision.spherical else {"origin": shown.b}
    name = frame.variant.geometry.edge
    return {f"+{name}": edge, f"−{name}": -edge} if edge else {}


def _with_crossings(x: Floats, values: Floats, levels: tuple[float, ...]) -> tuple[Floats, Floats]:
    """The same polyline, with a vertex wherever it crosses one of `levels`."""
    xs, ys = [x], [values]
    for level in levels:
        at = np.flatnonzero((values[:-1] - level) * (values[1:] - level) < 0)
        xs.append(x[at] + np.diff(x)[at] * (level - values[at]) / np.diff(values)[at])
        ys.append(np.full(len(at), level))
    order = np.concatenate(xs).argsort()
    return np.concatenate(xs)[order], np.concatenate(ys)[order]


def _where(is_kept: np.ndarray, path: Floats) -> Floats:
    kept = np.flatnonzero(is_kept)
    return join([path[run] for run in np.split(kept, np.flatnonzero(np.diff(kept) > 1) + 1)])


class Camera(NamedTuple):
    """An orthographic view from `tilt` degrees above the floor, turned by `turn` degrees."""

    turn: float
    tilt: float
    size: tuple[float, float]
    """Of the plot, in pixels."""

    def project(self, path: Floats) -> Floats:
        """Places as shares of the plot. The picture fills it, and keeps its size as it turns."""
        (width, height), turn, tilt = self.size, np.radians(self.turn), np.radians(self.tilt)
        x, y, z = path.T
        across, away = x * np.cos(turn) - y * np.sin(turn), x * np.sin(turn) + y * np.cos(turn)
        diagonal = 2 * np.sqrt(2)
        tall = np.clip(diagonal * height / width - 0.8, 1.25, 3.0)
        unit = min(width / diagonal, height / (diagonal * np.sin(tilt) + tall * np.cos(tilt)))
        upwards = away * np.sin(tilt) + (z - 0.5) * tall * np.cos(tilt)
        return 0.5 + unit * np.column_stack([across / width, upwards / height])


def from_the_side(path: Floats) -> Floats:
    """The camera of one feature's lift, which has no depth."""
    return np.column_stack([(path[:, 0] + 1) / 2, path[:, 2]])
