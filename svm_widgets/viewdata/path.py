"""A path as one curve per point, on the axes of a chart."""

from __future__ import annotations

import re
import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import groupby
from typing import TYPE_CHECKING, Any, ClassVar
from weakref import WeakSet

import numpy as np

from svm_widgets.arrays import Floats, Indices
from svm_widgets.traces.notation import NOTATIONS, Notation
from svm_widgets.traces.shown import Shown
from svm_widgets.tuning.paths import ROLES, Path, path
from svm_widgets.variants import TUNABLE
from svm_widgets.variants.parameters import rounded, stops
from svm_widgets.variants.spacing import Sizes
from svm_widgets.viewdata.axes import Limits, span, thin

if TYPE_CHECKING:
    from svm_widgets.session.experiment import Experiment
    from svm_widgets.traces.frame import Snapshot
    from svm_widgets.traces.trace import Trace
    from svm_widgets.variants import Variant

MAX_CURVES = 150
# Past this many points a path is solved at fewer values than its slider has stops.
MANY_POINTS = 1000
FEWER_VALUES = 25


@dataclass(frozen=True)
class Ruler:
    """Where the values of a parameter lie along a chart. With `inverse`, C is shown as λ = 1/C."""

    param: str
    inverse: bool = False

    @classmethod
    def of(cls, param: str, notation: Notation) -> Ruler:
        return cls(param, inverse=param == "C" and notation.regulariser != "C")

    @property
    def setting(self) -> str:
        return "lam" if self.inverse else self.param

    @property
    def is_log(self) -> bool:
        return TUNABLE[self.param].is_log

    def shown(self, value: float) -> float:
        return 1 / value if self.inverse else value

    def place(self, values: Any) -> Floats:
        if not self.is_log:
            return np.asarray(values, float)
        return np.log10(np.maximum(values, 1e-300)) * (-1 if self.inverse else 1)

    def edges(self, values: Floats) -> Floats:
        """The places that divide the axis into a stretch for each value."""
        places = self.place(values)
        return np.concatenate([places[:1], (places[1:] + places[:-1]) / 2, places[-1:]])

    def in_order(self, values: Floats) -> Floats:
        """Rising values, from left to right."""
        return values[:: -1 if self.inverse else 1]

    def nearest(self, values: Floats, place: float) -> int:
        return int(np.abs(self.place(values) - place).argmin())

    def covers(self, values: Floats, value: float) -> bool:
        """Whether `value` lies among the rising `values`, or could never be drawn anyway."""
        return bool(len(values) and values[0] <= value <= values[-1]) or (self.is_log and not value)


def values_to_solve(experiment: Experiment, param: str, current: float | None) -> Floats:
    """The slider's stops, stretched as far as the `current` value if that lies beyond them."""
    values, ruler = np.array(stops(param, experiment.sizes or Sizes()), float), Ruler(param)
    if current is not None and not ruler.covers(values, current):
        low, high = min(values[0], current), max(values[-1], current)
        spread = (np.geomspace if ruler.is_log else np.linspace)(low, high, len(values))
        values = np.unique([low, *np.clip([rounded(v) for v in spread[1:-1]], low, high), high])
    if len(experiment.dataset.X) > MANY_POINTS:
        values = values[np.linspace(0, len(values) - 1, FEWER_VALUES).round().astype(int)]
    return values


def with_solution(errors: list[str | None]) -> list[int]:
    return [k for k, error in enumerate(errors) if error is None]


class SharedPath:
    """The path of the problem on screen, solved once for all the views that hold this object."""

    _held: ClassVar[WeakSet[SharedPath]] = WeakSet()

    def __init__(self, experiment: Experiment, param: str, values: Floats) -> None:
        self.param, self.values = param, values
        blank: dict[str, Any] = {param: None}
        self._key = experiment.dataset, replace(experiment.settings, **blank), values.tolist()
        self._solve = partial(path_of, experiment, param, values, experiment.classes)
        self._lock = threading.Lock()
        self._path: Path | None = None

    @classmethod
    def of(cls, experiment: Experiment, param: str, values: Floats) -> SharedPath:
        new = cls(experiment, param, values)
        shared = next((each for each in cls._held if each._key == new._key), new)
        cls._held.add(shared)
        return shared

    def solve(self, on_progress: Callable[[int], None]) -> Path:
        """If another thread is solving it, this waits; if that one is stopped, this takes over."""
        with self._lock:
            if self._path is None:
                self._path = self._solve(on_progress)
                for k in with_solution(self._path.errors):
                    self._path[k].problem.gram.forget()
            return self._path


def path_of(
    experiment: Experiment,
    param: str,
    values: Floats,
    classes: tuple[Any, ...] | None,
    on_progress: Callable[[int], None] = lambda count: None,
) -> Path:
    if not len(experiment.dataset.X):
        raise ValueError("There are no points yet")
    model, data = experiment.settings.quick_model(), experiment.data
    return path(model, data.X, data.dataset.y, param, values, classes, data.weight, on_progress)


@dataclass(frozen=True, eq=False)
class Sweep:
    """Which of a parameter's rising `values` have a solution."""

    param: str
    values: Floats
    errors: list[str | None]
    warnings: list[str]

    @cached_property
    def solved(self) -> Indices:
        """The positions from the first value that has a solution to the last."""
        found = with_solution(self.errors)
        return np.arange(found[0], found[-1] + 1) if found else np.arange(0)

    def gaps(self, ruler: Ruler) -> list[Limits]:
        """Each stretch with no solution."""
        edges, found = ruler.edges(self.values), []
        for is_gap, run in groupby(range(len(self.values)), lambda k: self.errors[k] is not None):
            members = list(run)
            if is_gap:
                low, high = sorted(edges[[members[0], members[-1] + 1]].tolist())
                found.append((low, high))
        return found


@dataclass(frozen=True, eq=False)
class Curves(Sweep):
    """What a chart keeps of a `Path`. Arrays have a row per value and a column per point."""

    multipliers: dict[str, Floats]
    """In each notation, by its name; NaN where there is no solution."""
    roles: np.ndarray
    """Positions in `ROLES`."""
    rows: Indices

    @classmethod
    def of(cls, solved: Path) -> Curves:
        shape = (len(solved), len(solved.rows))
        multipliers = {name: np.full(shape, np.nan) for name in NOTATIONS}
        roles = np.zeros(shape, np.int8)
        for k in with_solution(solved.errors):
            roles[k] = _role_codes(solved[k])
            for name, notation in NOTATIONS.items():
                multipliers[name][k] = Shown(solved[k], notation).heights
        sweep = solved.param, solved.values, solved.errors, solved.warnings
        return cls(*sweep, multipliers, roles, solved.rows)

    @cached_property
    def points(self) -> Indices:
        """The points whose curves are drawn: first those that are mostly support vectors."""
        return thin(2 * np.count_nonzero(self.roles, axis=0) > len(self.solved), MAX_CURVES)


def cause(refusal: str) -> str:
    """The first clause of a refusal, without the classes that it is about."""
    clause = re.split(r"[;,.] ", refusal.rpartition(": ")[2])[0].replace("nu=", "ν = ")
    return clause[:1].lower() + clause[1:]


class Heights:
    """The y of each curve.

    Along C the multipliers span as many decades as C does. So they are divided by it, which the
    lambda notation does anyway, or if `absolute` their sizes go on a log axis, with 0 on its floor.
    """

    def __init__(self, curves: Curves, variant: Variant, notation: Notation, absolute: bool):
        grows = Ruler.of(curves.param, notation).setting == "C"
        self.curves, self.is_log = curves, grows and absolute
        self._units = NOTATIONS["lambda"] if grows and not absolute else notation
        up, down = notation.symbols(variant).multipliers
        self.label = f"{up} − {down}" if variant.loss.two_sided else up
        multipliers = curves.multipliers[self._units.name]
        known = np.nan_to_num(multipliers)
        if self.is_log:
            self.label = f"|{self.label}|" if variant.loss.two_sided else self.label
            low = np.log10(curves.values[0]) - 1.5
            self.limits = (low, max(np.log10(np.abs(known).max() or 1.0), low + 2) + 0.2)
        else:
            if grows:
                self.label = f"({self.label}) / C" if variant.loss.two_sided else f"{up} / C"
            self.limits = span(known, 0.0, padding=0.09)
        self.along = self._scaled(multipliers)

    def _scaled(self, multipliers: Floats) -> Floats:
        if not self.is_log:
            return multipliers
        return np.log10(np.maximum(np.abs(multipliers), 10 ** (self.limits[0] + 0.15)))

    def at(self, trace: Trace | None, nearest: int) -> tuple[Floats, np.ndarray]:
        """Each point's y and role: in the fitted model, or else at the `nearest` of the values."""
        if trace is None:
            return self.along[nearest], self.curves.roles[nearest]
        fitted = trace[-1]
        y = self._scaled(Shown(fitted, self._units).heights)
        return np.clip(y, *self.limits), _role_codes(fitted)


def _role_codes(snapshot: Snapshot) -> np.ndarray:
    return (snapshot.role[:, None] == np.array(ROLES)).argmax(axis=1)
