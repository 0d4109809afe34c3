"""The kernel matrix as a picture, its eigenvalues, and one point's term of f."""

from dataclasses import dataclass

import numpy as np

from svm_widgets.session.scene import Scene
from svm_widgets.traces.frame import Frame
from svm_widgets.traces.notation import Notation, number
from svm_widgets.traces.trace import Trace
from svm_widgets.viewdata.axes import group_labels, sample

# More rows than this would be thinner than a pixel.
MAX_POINTS = 200
# Up to this many points, a matrix is written out in the order of the rows, as in homework.
MAX_WRITTEN = 10
# An eigenvalue this far below the largest is rounding.
ROUNDING = 1e-12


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

    def text(self, digits: int, row: int, column: int) -> str:
        return number(self.values[row, column], digits)

    def rows_moved(self, scene: Scene) -> np.ndarray:
        """The rows that a pair or single step reads."""
        is_moved = np.isin(self.points, scene.spotlight)
        if self.variables is not None:
            is_moved &= np.isin(self.variables, scene.frame.moved)
        return np.flatnonzero(is_moved)


def kernel_block(trace: Trace, points: np.ndarray) -> np.ndarray:
    """K among some of the problem's points."""
    if trace.given_kernel is trace.kernel:
        return trace.gram.block(points)
    return trace.given_kernel.matrix(trace.X[points], trace.X[points])


def eigenvalues(trace: Trace) -> np.ndarray:
    """Those of K, or of a sample of its rows, from the largest down. Rounding is set to 0."""
    values = np.linalg.eigvalsh(kernel_block(trace, sample(len(trace.y), MAX_POINTS)))[::-1]
    return np.where(np.abs(values) > ROUNDING * np.abs(values).max(), values, 0.0)


def definiteness(values: np.ndarray) -> str:
    """What the eigenvalues say of the kernel."""
    if negative := np.count_nonzero(values < 0):
        return f"{negative} negative: not a Mercer kernel"
    rank = np.count_nonzero(values)
    return f"None is negative; rank {rank} of {len(values)}"


def matrix(trace: Trace, notation: Notation, signed: bool) -> Matrix:
    """Q if `signed`, and else K; many rows go by class, and then by the first feature."""
    dual = trace.dual
    points = sample(dual.n_points, MAX_POINTS // (2 if signed and dual.paired else 1))
    has_classes = trace.variant.task == "classification"
    is_first = trace.y[points] > 0 if has_classes else np.ones(len(points), bool)
    if len(points) > MAX_WRITTEN:
        order = np.lexsort([trace.X[points, 0], ~is_first])
        points, is_first = points[order], is_first[order]
    values, variables = kernel_block(trace, points), None
    definition = "Kᵢⱼ = k(xᵢ, xⱼ)"
    if signed:
        variables, definition = points, "Qᵢⱼ = yᵢ yⱼ Kᵢⱼ" if has_classes else "Q = K"
        if dual.paired:
            variables = np.concatenate([points, points + dual.n_points])
            values, definition = np.tile(values, (2, 2)), "Q = [K, −K; −K, K]"
        sign = dual.sign[variables]
        values = values * sign * sign[:, None] + np.diag(dual.ridge[variables])
        definition += " + ridge" if dual.squared else ""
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
    """What one point adds to `frame.f_at(X)`: its coefficient times its kernel."""
    trace = frame.trace
    coefficient = frame.variant.decision(frame.readout).gain * frame.iterate.beta[point]
    return coefficient * trace.kernel.matrix(X, trace.X[point : point + 1])[:, 0]
