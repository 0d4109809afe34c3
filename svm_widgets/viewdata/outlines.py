"""Shapes in the drawing plane as paths: arrays of shape (n, 2), with NaN between the pieces."""

from collections.abc import Sequence
from itertools import pairwise

import contourpy
import numpy as np
from numpy.typing import ArrayLike

from svm_widgets.arrays import Floats
from svm_widgets.session.plane import Plane

NO_PATH = np.empty((0, 2))
_ANGLES = np.linspace(0, 2 * np.pi, 21)
CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
# One corner more than a square needs, so that the stroke is mitred all the way round.
SQUARE = 0.88 * np.array([[1, 1], [-1, 1], [-1, -1], [1, -1], [1, 1], [-1, 1]])


class Contours:
    """The level lines and bands of values given at `plane.inputs`."""

    def __init__(self, plane: Plane, values: Floats) -> None:
        # contour_generator() would spend longer on checking the grid than the contours take.
        self._contours = contourpy.SerialContourGenerator(
            *plane.grid,
            values.reshape(plane.grid[0].shape),
            None,  # type: ignore[arg-type]
            corner_mask=False,
            line_type=contourpy.LineType.ChunkCombinedNan,
            fill_type=contourpy.FillType.ChunkCombinedOffset,
            quad_as_tri=False,
            z_interp=contourpy.ZInterp.Linear,
        )

    def line(self, level: float) -> Floats:
        [[path]] = self._contours.lines(level)  # type: ignore[misc]
        return NO_PATH if path is None else np.asarray(path)

    def band(self, low: float, high: float) -> Floats:
        [path], [offsets] = self._contours.filled(low, high)  # type: ignore[misc]
        if path is None or offsets is None:
            return NO_PATH
        return _corners(join([path[start:end] for start, end in pairwise(offsets.tolist())]))


def _corners(path: Floats) -> Floats:
    """The same path without the vertices on its straight stretches, such as the window's edge."""
    steps = np.diff(path, axis=0)
    left, right = (steps[:-1] * steps[1:, ::-1]).T
    is_straight = np.abs(left - right) <= 1e-9 * np.abs(left)
    is_straight &= (steps[:-1] * steps[1:]).sum(axis=1) > 0
    return np.delete(path, 1 + np.flatnonzero(is_straight), axis=0)


def chain(pieces: Floats) -> Floats:
    """One path from pieces of equal length, shape (count, length, 2)."""
    if not len(pieces):
        return NO_PATH
    gaps = np.full((len(pieces), 1, 2), np.nan)
    return np.concatenate([pieces, gaps], axis=1).reshape(-1, 2)[:-1]


def join(paths: Sequence[Floats]) -> Floats:
    """One path from any pieces, in the plane or in space."""
    gap = np.full((1, paths[0].shape[1] if paths else 2), np.nan)
    return np.concatenate([gap, *(part for p in paths if len(p) for part in (p, gap))])[1:-1]


def stamps(shape: Floats, centres: Floats, radii: Floats | float, pixel: Floats) -> Floats:
    """A copy of `shape` around each centre. `radii` are in pixels, each of size `pixel`."""
    return chain(centres[:, None] + np.reshape(radii, (-1, 1, 1)) * (shape * pixel))


def boxes(left: ArrayLike, right: ArrayLike, bottom: ArrayLike, top: ArrayLike) -> Floats:
    """A closed outline round each rectangle. The sides are broadcast."""
    x0, x1, y0, y1 = np.broadcast_arrays(np.atleast_1d(left), right, bottom, top)
    return chain(np.transpose([[x0, x1, x1, x0, x0], [y0, y0, y1, y1, y0]]))


def segments(x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike) -> Floats:
    """A line from each (x0, y0) to its (x1, y1). They are broadcast."""
    x0, y0, x1, y1 = np.broadcast_arrays(np.atleast_1d(x0), y0, x1, y1)
    return chain(np.transpose([[x0, x1], [y0, y1]]))


def arrow(start: Floats, end: Floats, pixel: Floats, head: float = 10.0) -> Floats:
    """A segment with an open head at its `end`, of at most `head` pixels."""
    way = complex(*((start - end) / pixel))
    barbs = way * min(head / (abs(way) or 1.0), 0.4) * np.exp([0.45j, -0.45j])
    left, right = end + np.column_stack([barbs.real, barbs.imag]) * pixel
    return join([np.array([start, end]), np.array([left, end, right])])


def spokes(places: Floats, path: Floats, pixel: Floats, longest: float = np.inf) -> Floats:
    """A segment from each place to the spot on `path` that is nearest on screen.

    Those of more than `longest` pixels are left out.
    """
    if not len(places) or len(path) < 2:
        return NO_PATH
    # Complex numbers of pixels, so that one array holds both coordinates.
    spots, vertices = (((xy - places[0]) / pixel) @ np.array([1, 1j]) for xy in (places, path))
    whole = np.flatnonzero(np.abs(np.diff(vertices)) > 0)
    if not len(whole):
        return NO_PATH
    starts, edges = vertices[whole], vertices[whole + 1] - vertices[whole]
    # In each edge's own frame, the edge runs from 0 to 1 along the real axis.
    relative = (spots[:, None] - starts) * (1 / edges)
    along = np.clip(relative.real, 0, 1)
    distances = ((relative.real - along) ** 2 + relative.imag**2) * np.abs(edges) ** 2
    nearest = distances.argmin(axis=1)
    feet = starts[nearest] + along[np.arange(len(spots)), nearest] * edges[nearest]
    ends, is_short = np.column_stack([feet.real, feet.imag]), np.abs(feet - spots) <= longest
    return segments(*places[is_short].T, *(places[0] + ends[is_short] * pixel).T)
