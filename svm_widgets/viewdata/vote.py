"""One prediction, built up from the support vectors' terms."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.datasets import Dataset
from svm_widgets.session.scene import Scene, Setup
from svm_widgets.traces.frame import Frame
from svm_widgets.traces.notation import Notation
from svm_widgets.traces.shown import Shown
from svm_widgets.viewdata.axes import sample

# Where the probe starts, as shares of the window: off the centre, where symmetry often gives f = 0.
PROBE_START = (0.6, 0.55)
SMALLEST_IMAGE = 6


def probe_of(setup: Setup) -> Floats | None:
    """The probe's features, in the user's units. A picture with f upwards has no default one."""
    given, plane = setup.display.probe, setup.plane
    if given is not None:
        return np.array(given, float)
    if plane.is_exact:
        return None
    x, y = np.array([plane.x_range[0], plane.y_range[0]]) + PROBE_START * plane.size
    return plane.point_at(x, y)[0]


class Subject(NamedTuple):
    """What is being predicted: a row of the data, or else the probe."""

    row: int | None
    features: Floats
    """In the user's units."""
    x: Floats
    """As the SVM sees it, shape (1, features)."""

    @classmethod
    def of(cls, scene: Scene, pinned: int | None) -> Subject:
        """The pinned point, or the probe, or else the point that the fit gets most wrong."""
        data, trace = scene.experiment.data, scene.frame.trace
        if pinned is None and (probe := probe_of(scene)) is not None:
            return cls(None, probe, data.transform(probe[None]))
        if pinned is None:
            pinned = int(trace[-1].readout.shortfall.argmax()) % len(trace.rows)
        row = int(trace.rows[pinned])
        return cls(row, data.dataset.X[row], data.X[row : row + 1])


@dataclass(frozen=True, eq=False)
class Vote:
    """Terms that add up to f: some support vectors', the others' sum, and the constant ones."""

    rows: list[int]
    """Of the points whose terms come first."""
    names: list[str]
    terms: Floats
    factors: Floats
    """The coefficient and the kernel value of each of `rows`; NaN where it is no support vector."""
    by_row: dict[int, float]
    """Every support vector's term."""

    @classmethod
    def of(
        cls, frame: Frame, notation: Notation, x: Floats, lines: int, rows: list[int] | None = None
    ) -> Vote:
        """At most `lines` terms. The points named are `rows`, or those with the largest terms."""
        table, level = frame.terms_at(x), Shown(frame, notation).level
        table[["coefficient", "term"]] *= level
        is_point = table["kernel"].notna()
        points, constants = table[is_point], table["term"][~is_point]
        if frame.variant.task == "novelty":
            constants = constants.rename({"b": "R² − ‖w‖²" if len(constants) > 1 else "−ρ"})
        elif not frame.trace.dual.balanced:
            constants = constants.drop("b")
        if rows is None:
            room = lines - len(constants)
            rows = points.index[: room if len(points) <= room else max(room - 1, 1)].tolist()
        named, others = points.reindex(rows), points["term"].drop(rows, errors="ignore")
        terms = dict(zip((f"point {row}" for row in rows), named["term"].fillna(0.0), strict=True))
        if len(rows) + len(constants) < lines and len(others):
            terms[f"{len(others):,} other{'s' if len(others) > 1 else ''}"] = others.sum()
        terms |= constants.to_dict()
        factors = named[["coefficient", "kernel"]].to_numpy()
        return cls(rows, [*terms], np.array([*terms.values()]), factors, points["term"].to_dict())

    @property
    def f(self) -> float:
        return float(self.terms.sum())

    @property
    def bars(self) -> Floats:
        """The start and the end of each term's bar, one after the other, and last of f's."""
        ends = self.terms.cumsum()
        return np.vstack([np.column_stack([ends - self.terms, ends]), [0.0, self.f]])


def image_side(dataset: Dataset) -> int | None:
    """The side in pixels, if the rows are square images.

    That shows in the data: a pixel is more like the one below it than like one half a line on.
    """
    side = math.isqrt(dataset.X.shape[1])
    if side < SMALLEST_IMAGE or side**2 != dataset.X.shape[1]:
        return None
    X = dataset.X[sample(len(dataset.X))]
    beside, below, apart = (np.abs(X[:, lag:] - X[:, :-lag]).mean() for lag in (1, side, side // 2))
    return side if max(beside, below) < 0.85 * apart else None


def ink(dataset: Dataset, features: Floats, side: int) -> Floats:
    """An image with values from 0 to 1, where the data's run from their least to their greatest."""
    X = dataset.X[sample(len(dataset.X))]
    return np.clip((features - X.min()) / np.ptp(X), 0, 1).reshape(side, side)
