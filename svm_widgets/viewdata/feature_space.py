"""Coordinates in feature space: one along w, and the leading ones at right angles to it."""

from weakref import WeakKeyDictionary

import numpy as np
from scipy.linalg import eigh

from svm_widgets.arrays import Floats, Points
from svm_widgets.traces.frame import Frame
from svm_widgets.traces.shown import Shown
from svm_widgets.traces.trace import Trace
from svm_widgets.viewdata.axes import sample

# The components are those of at most this many points. Every point is then projected exactly.
MOST_SAMPLED = 300
# An eigenvalue this far below the kernel's values is rounding, and its direction does not exist.
ROUNDING = 1e-11


class Floor:
    """The two leading principal components of φ(x), once the fitted w has been taken out.

    With g(x) = w·φ(x), what is left of the kernel is k(x, z) − g(x) g(z) / ‖w‖². Its centred
    matrix has the eigenvectors, as in kernel PCA (Schölkopf, Smola and Müller, 1998).
    """

    def __init__(self, solved: Frame) -> None:
        trace, readout, g = solved.trace, solved.readout, solved.iterate.g
        self._problem, self._readout = trace.problem, readout
        chosen = sample(len(g), MOST_SAMPLED)
        self._basis = trace.X[chosen]
        K = trace.kernel.matrix(self._basis, self._basis)
        has_w = readout.w_squared > 0 and not readout.w_is_trivial
        along_w = g[chosen] / readout.w_squared if has_w else np.zeros(len(chosen))
        left = K - np.outer(g[chosen], along_w)
        means = left.mean(axis=0)
        centred = left - means - means[:, None] + means.mean()
        self._weights = _leading(centred, ROUNDING * len(K) * np.abs(K).max())
        self._per_g = self._weights @ along_w
        self.origin: Floats = -self._weights @ means
        """The coordinates of the origin of feature space."""
        self.points = self._project(trace.X, g)
        """Those of the problem's points, shape (n, 2)."""

    def of(self, X: Points) -> Floats:
        """The coordinates of any points, as the SVM sees them."""
        problem = self._problem
        decision = problem.variant.decision(self._readout)
        without_w = decision(np.zeros(X.shape[0]), lambda: problem.kernel.diagonal(X))
        return self._project(X, (problem.decide([self._readout], X)[0] - without_w) / decision.gain)

    def _project(self, X: Points, g: Floats) -> Floats:
        rows = self._problem.kernel.expand(X, self._basis, self._weights, self._problem.threads)
        return rows.T - np.outer(g, self._per_g) + self.origin


def _leading(centred: Floats, noise: float) -> Floats:
    """Two rows of weights, each of which makes a unit vector of the points; zeros for none."""
    n, weights = len(centred), np.zeros((2, len(centred)))
    values, vectors = eigh(centred, subset_by_index=(max(n - 2, 0), n - 1))
    # Any fixed vector settles the signs, so that a small change of the fit mirrors no picture.
    fixed = np.random.default_rng(0).standard_normal(n)
    for row, value, vector in zip(weights, values[::-1], vectors.T[::-1], strict=False):
        if value > noise:
            row[:] = (vector - vector.mean()) * np.copysign(value**-0.5, vector @ fixed)
    return weights


_floors: WeakKeyDictionary[Trace, Floor] = WeakKeyDictionary()


def floor_of(trace: Trace) -> Floor:
    """The fitted model's floor, which every step of its solve is drawn over."""
    if trace not in _floors:
        _floors[trace] = Floor(trace[-1])
    return _floors[trace]


def heights(shown: Shown, X: Points | None = None, y: Floats | None = None) -> Floats:
    """f, or for a regression y − f: in either, what the flat plane is the level 0 of.

    Without `X` they are those of the problem's points.
    """
    frame = shown.frame
    if X is None:
        f, y = shown.f, frame.problem.split.y
    else:
        f = shown.level * frame.problem.decide([frame.readout], X)[0]
    return np.asarray(y) - f if frame.variant.task == "regression" else f


def half_width(shown: Shown) -> float:
    """The height of the margin or of the tube's edge; 0 where there is neither."""
    frame = shown.frame
    return frame.epsilon or shown.level * (frame.margin or 0.0)
