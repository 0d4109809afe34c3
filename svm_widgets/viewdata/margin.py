"""The geometry of a linear fit, whose feature space is the drawing plane itself.

Preprocessing may stretch that space. Lengths and right angles are then those of the SVM's inputs.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.errors import Unsolvable
from svm_widgets.session.plane import Plane
from svm_widgets.session.preparation import Preparation
from svm_widgets.session.scene import Setup
from svm_widgets.traces.frame import Frame
from svm_widgets.viewdata.outlines import NO_PATH

# As shares of the window from its middle. A step along each axis comes first.
_PROBES = np.array([[0, 0], [0.25, 0], [0, 0.25], [-0.3, 0.1], [0.15, -0.35], [0.4, 0.4]])


@dataclass(frozen=True, eq=False)
class LinearSpace:
    """A place p on the plane is the input `origin + (p − plane.middle) @ matrix`.

    A regression on one feature has only the x of a place as its input.
    """

    plane: Plane
    origin: Floats
    matrix: Floats

    def inputs(self, places: Floats) -> Floats:
        return self.origin + (places - self.plane.middle)[..., : len(self.origin)] @ self.matrix

    def shift(self, step: Floats) -> Floats:
        """The way on the plane that is this `step` among the inputs."""
        return step @ np.linalg.inv(self.matrix)

    def weights(self, frame: Frame) -> tuple[Floats, float]:
        """The w and b of `frame.f_at`."""
        steps = _PROBES[1:3, : len(self.origin)] * self.plane.size[: len(self.origin)]
        steps = steps[: len(self.origin)] @ self.matrix
        here, *there = frame.f_at(np.vstack([self.origin, self.origin + steps]))
        w = np.linalg.solve(steps, np.subtract(there, here))
        return w, float(here - w @ self.origin)

    def line(self, w: Floats, b: float) -> Floats:
        """Two places on w·x + b = 0, both beyond the window; none if w = 0."""
        plane = self.plane
        normal = (self.matrix @ w) * plane.size
        if not (length := np.hypot(*normal)):
            return NO_PATH
        # A line that is far outside may as well be just outside, where a browser can draw it.
        foot = np.clip(-(w @ self.origin + b) / length, -2, 2) * normal / length
        along = np.array([-normal[1], normal[0]]) / length
        return plane.middle + (foot + np.outer([-1, 1], along)) * plane.size

    def along(self, line: Floats, *shares: float) -> Floats:
        """The places at these shares of the part of `line` that is inside the window, if any."""
        if not len(line):
            return NO_PATH
        start, way = line[0], line[1] - line[0]
        with np.errstate(divide="ignore", invalid="ignore"):
            times = (np.transpose([self.plane.x_range, self.plane.y_range]) - start) / way
        enters, leaves = times.min(axis=0).max(), times.max(axis=0).min()
        if not enters < leaves:
            return NO_PATH
        return start + np.outer(enters + (leaves - enters) * np.array(shares), way)


@lru_cache(maxsize=8)
def linear_space(data: Preparation, plane: Plane) -> LinearSpace | None:
    """None unless the plane shows all of the SVM's inputs, and the preprocessing is affine."""
    count = len(plane.projection.labels)
    if plane.is_exact or plane.is_slice or plane.upwards == "class":
        return None
    steps = (_PROBES * plane.size)[:, :count]
    try:
        inputs = data.transform(plane.projection.features(plane.middle[:count] + steps))
    except Unsolvable:
        return None
    if inputs.shape[1] != count:
        return None
    moves = inputs - inputs[0]
    matrix = np.linalg.solve(steps[1 : count + 1], moves[1 : count + 1])
    is_affine = (np.abs(steps @ matrix - moves) <= 1e-4 * np.abs(moves).max(axis=0)).all()
    return LinearSpace(plane, inputs[0], matrix) if is_affine and np.linalg.det(matrix) else None


def unmet_need(layer: str, setup: Setup) -> str:
    """What a layer lacks in order to be drawn; empty if nothing."""
    experiment, task = setup.experiment, setup.dataset.task
    if layer == "probability":
        lacks_classes = setup.plane.is_exact and experiment.classes is not None
        wanted = "a slice, or two classes" if lacks_classes else ""
        return wanted if task == "classification" else "a classifier"
    if layer not in ("w", "guess", "hulls"):
        return ""
    if task != "classification" and (layer, task) != ("guess", "regression"):
        return "a classifier or a regression" if layer == "guess" else "a classifier"
    if experiment.settings.kernel != "linear":
        return "the linear kernel"
    space = linear_space(experiment.data, setup.plane)
    if space is None or (task == "regression" and not setup.plane.shows_target):
        wanted = "one feature" if task == "regression" else "two features"
        return f"data of {wanted}, drawn as they are"
    dual = experiment.trace and experiment.trace.dual
    if layer == "hulls" and dual and (dual.squared or not dual.balanced):
        return "the hinge loss or a hard margin, and an intercept"
    return ""
