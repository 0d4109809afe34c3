"""The dual as geometry: the nearest points of two reduced convex hulls (Bennett and Bredensteiner).

A class's multipliers, divided by their sum, are weights whose mean lies in the class's hull. The
caps keep any one point from weighing much, which shrinks the hull towards the class's mean.
"""

from typing import NamedTuple

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.traces.frame import Frame

# As a share of the points' spread: a corner that stands out by less is under a pixel.
SMALLEST_CORNER = 3e-4


class ClassWeights(NamedTuple):
    """Those of one class's points. Before any multiplier has moved they are all 0, with no cap."""

    members: np.ndarray
    weights: Floats
    caps: Floats

    @classmethod
    def of(cls, frame: Frame, sign: int) -> "ClassWeights":
        members = frame.trace.y == sign
        alpha, upper = frame.iterate.alpha[members], frame.trace.dual.upper[members]
        if not (total := alpha.sum()):
            return cls(members, alpha, np.ones(len(alpha)))
        return cls(members, alpha / total, np.minimum(upper / total, 1.0))


def reduced_hull(points: Floats, caps: Floats) -> Floats:
    """The closed outline of all means of `points` whose weights stay within `caps`.

    As in Quickhull, each edge is split at the extreme point beyond it, until none has one.
    """
    middle, spread = points.mean(axis=0), np.ptp(points, axis=0)
    spread = np.where(spread > 0, spread, 1.0)
    scaled = (points - middle) / spread
    corners = _extremes(scaled, caps, np.array([[1.0, 0], [0, 1], [-1, 0], [0, -1], [1, 0]]))
    is_open = np.ones(4, bool)
    while is_open.any():
        at = np.flatnonzero(is_open)
        normals = (corners[at + 1] - corners[at])[:, ::-1] * [1, -1]
        found = _extremes(scaled, caps, normals)
        gains = ((found - corners[at]) * normals).sum(axis=1)
        is_open[at] = is_new = gains > SMALLEST_CORNER * np.hypot(*normals.T)
        corners = np.insert(corners, at[is_new] + 1, found[is_new], axis=0)
        is_open = np.insert(is_open, at[is_new] + 1, True)
    return middle + corners * spread


def _extremes(points: Floats, caps: Floats, directions: Floats) -> Floats:
    """For each direction, the mean that gives the farthest points all the weight they may have."""
    most = min(int(1 / caps.min()) + 1, len(points))
    order = np.argsort(-directions @ points.T, axis=1)[:, :most]
    weights = np.diff(np.minimum(caps[order].cumsum(axis=1), 1.0), prepend=0.0)
    return np.einsum("dk,dkx->dx", weights, points[order])
