"""The kernel matrix as a picture, and one point's term of f."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from svm_widgets.viewdata.axes import group_labels, sample

if TYPE_CHECKING:
    from svm_widgets.session.scene import Scene
    from svm_widgets.traces.frame import Frame
    from svm_widgets.traces.notation import Notation
    from svm_widgets.traces.trace import Trace

# More rows than this would be thinner than a pixel.
MAX_POINTS = 200


@dataclass(frozen=True)
class Matrix:
    """K, or the dual's Q, with its rows in an order that brings out its structure."""

    values: np.ndarray
    points: np.ndarray
    """The point of each row."""
    variables: np.ndarray | None
    """In Q, the dual variable of each row."""
    split: int
    """The row at which the second class, or the second block of variables, starts."""
    groups: list[tuple[float, str]]
    """Names for the columns, with their centres as shares of the width."""
    definition: str
    n_points: int

    def rows_moved(self, scene: Scene) -> np.ndarray:
        """The rows that a pair or single step reads."""
        is_moved = np.isin(self.points, scene.spotlight)
        if self.variables is not None:
            is_moved &= np.isin(self.variables, scene.frame.moved)
        return np.flatnonzero(is_moved)


def matrix(trace: Trace, notation: Notation, signed: bool) -> Matrix:
    """Q if `signed`, and else K; by class, and within a class along the first feature."""
    dual = trace.dual
    points = sample(dual.n_points, MAX_POINTS // (2 if signed and dual.paired else 1))
    has_classes = trace.variant.task == "classification"
    is_first = trace.y[points] > 0 if has_classes else np.ones(len(points), bool)
    order = np.lexsort([trace.X[points, 0], ~is_first])
    points, is_first = points[order], is_first[order]
    values, variables = trace.gram.block(points), None
    definition = "Kᵢⱼ = k(xᵢ, xⱼ)"
    if signed:
        variables, definition = points, "Qᵢⱼ = yᵢ yⱼ Kᵢⱼ" if has_classes else "Q = K"
        if dual.paired:
            variables = np.concatenate([points, points + dual.n_points])
            values, definition = np.tile(values, (2, 2)), "Q = [K, −K; −K, K]"
        sign = dual.sign[variables]
        values = values * sign * sign[:, None] + np.diag(dual.ridge[variables])
        definition += " + ridge" * dual.squared
        is_first = sign > 0
    return Matrix(
        values,
        points if variables is None else dual.point[variables],
        variables,
        split=int(is_first.sum()),
        groups=group_labels(trace, notation, is_first, 1.0, by_class=not signed),
        definition=definition,
        n_points=len(points),
    )


def term(frame: Frame, point: int, X: np.ndarray) -> np.ndarray:
    """What one point adds to `frame.decide(X)`: its coefficient times its kernel."""
    trace = frame.trace
    coefficient = frame.variant.decision(frame.readout).gain * frame.iterate.beta[point]
    return coefficient * trace.kernel.matrix(X, trace.X[point : point + 1])[:, 0]
