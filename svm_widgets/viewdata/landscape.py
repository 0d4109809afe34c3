"""The dual as a map: contours of D, the feasible set, and each solver's path, in one plane of α."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import null_space

from svm_widgets.arrays import Floats, Indices
from svm_widgets.dual import Dual, Iterate, best_corner
from svm_widgets.errors import Unsolvable
from svm_widgets.solvers import Ending, SolverOptions
from svm_widgets.traces.notation import Notation
from svm_widgets.traces.steps import variable_name
from svm_widgets.traces.trace import Trace
from svm_widgets.viewdata.axes import span
from svm_widgets.viewdata.step import level_curves

# A path is drawn through at most this many steps, and through fewer if α is long.
MOST_STEPS, FEWEST_STEPS, MOST_VALUES = 160, 24, 10**6
DIRECTIONS = 48
# The feasible set is cut off at this many times the largest α on any path, well out of sight.
FAR = 40


@dataclass(frozen=True)
class Landscape:
    """Places are (x, y) rows. Each trace has its `steps`, and a place in `paths` for each."""

    names: tuple[str, str]
    held: float | None
    """The share of the paths' squared distance from the optimum that the plane holds, or None if
    it holds the whole feasible set."""
    limits: Floats
    contours: Floats
    feasible: Floats
    """The outline of the feasible set's projection on the plane."""
    optimum: Floats
    steps: list[Indices]
    paths: list[Floats]
    origin: Floats
    reader: Floats
    """α is drawn at (α − origin) @ reader."""

    def place(self, alpha: Floats) -> Floats:
        return (alpha - self.origin) @ self.reader

    @classmethod
    def of(cls, traces: Sequence[Trace], notation: Notation) -> Landscape:
        """For solves of one dual, which has at least two variables."""
        best, last = _optimum(traces), traces[0][-1]
        dual, count = best.dual, len(best.alpha)
        steps = [_some_steps(len(trace), count) for trace in traces]
        alphas = [np.array(t.alphas(own)) for t, own in zip(traces, steps, strict=True)]
        if count - len(dual.equalities) <= 2:
            pair, basis = _whole_plane(dual)
            factor, held = notation.factor(last), None
            origin, reader, basis = np.zeros(count), factor * np.eye(count)[:, pair], basis / factor
            names = variable_name(last, notation, pair[0]), variable_name(last, notation, pair[1])
        else:
            origin, (basis, held) = best.alpha, _best_plane([each - best.alpha for each in alphas])
            reader, names = basis, ("", "")

        paths = [(each - origin) @ reader for each in alphas]
        optimum = (best.alpha - origin) @ reader
        largest = max(float(best.alpha.max()), *(float(each.max()) for each in alphas)) or 1.0
        feasible = (_outline(dual, reader, FAR * largest) - origin) @ reader
        seen = np.vstack([*paths, optimum])
        reach = np.ptp(seen, axis=0).max()
        if np.ptp(feasible, axis=0).max() <= 1.8 * reach or not reach:
            seen = np.vstack([seen, feasible])
        # A path that keeps to one line leaves the other axis without a size of its own.
        middle = seen.mean(axis=0)
        seen = np.vstack([seen, middle - reach / 8, middle + reach / 8])
        limits = np.array([span(values, padding=0.16) for values in seen.T])

        pulls = [dual.sign * dual.per_variable(best.gram.times(dual.beta(way))) for way in basis.T]
        hessian = (np.array(pulls) + dual.ridge * basis.T) @ basis
        contours = level_curves(limits, optimum, best.gradient @ basis, hessian, 0.0, count=9)
        return cls(names, held, limits, contours, feasible, optimum, steps, paths, origin, reader)


def shares_dual(first: Trace, second: Trace) -> bool:
    """Whether two solves are of the same problem, so that one map holds both."""
    a, b = first.dual, second.dual
    fields = ("balanced", "total", "sign", "linear", "upper", "ridge")
    if not all(np.array_equal(getattr(a, field), getattr(b, field)) for field in fields):
        return False
    rows = np.linspace(0, a.n_points - 1, min(a.n_points, 32)).astype(np.intp)
    return np.array_equal(first.gram.block(rows), second.gram.block(rows))


def _optimum(traces: Sequence[Trace]) -> Iterate:
    """A slow solver stops short of the optimum, so the default solver may have to find it."""
    found = [trace[-1].iterate for trace in traces]
    if not any(trace.solution.ending is Ending.CONVERGED for trace in traces):
        with suppress(Unsolvable):
            found.append(
                replace(traces[0].problem, settings=SolverOptions()).solve().readout.iterate
            )
    return min(found, key=lambda iterate: iterate.objective)


def _some_steps(frames: int, variables: int) -> Indices:
    """Every early step, where paths have their shape, and then ever fewer."""
    most = int(np.clip(MOST_VALUES // variables, FEWEST_STEPS, MOST_STEPS))
    if frames <= most:
        return np.arange(frames)
    later = np.geomspace(most // 2, frames - 1, most // 2).round().astype(np.intp)
    return np.union1d(np.arange(most // 2), later)


def _whole_plane(dual: Dual) -> tuple[list[int], Floats]:
    """Two variables to serve as axes, and how all of α changes along each of them."""
    count = len(dual.sign)
    rows = [dual.z * np.isin(np.arange(count), members) for members, _ in dual.equalities]
    free = null_space(np.array(rows)) if rows else np.eye(count)

    def merit(pair: list[int]) -> tuple[int, bool]:
        rank = np.linalg.matrix_rank(free[pair], 1e-9) if free.size else 0
        return int(rank), dual.sign[pair[0]] == dual.sign[pair[1]]

    pair = max(map(list, itertools.combinations(range(count), 2)), key=merit)
    basis = free @ np.linalg.pinv(free[pair], 1e-9)
    # If the feasible set is only a line, the rest of the plane moves the two variables alone.
    basis[pair] = np.eye(2)
    return pair, basis


def _best_plane(deviations: list[Floats]) -> tuple[Floats, float]:
    """The two leading principal directions of the paths, each of which counts alike."""
    rows = np.vstack([each / (np.linalg.norm(each) or 1.0) for each in deviations])
    _, sizes, directions = np.linalg.svd(np.vstack([rows, 0 * rows[0]]), full_matrices=False)
    basis = directions[:2].T
    # The start lies to the lower left, so that the map does not flip between similar fits.
    basis = basis * np.where(deviations[0][0] @ basis > 0, -1.0, 1.0)
    return basis, float(sizes[:2] @ sizes[:2] / (sizes @ sizes)) if sizes.any() else 1.0


def _outline(dual: Dual, reader: Floats, most: float) -> Floats:
    """The feasible α that lie furthest out in the plane, all the way round."""
    bounded = replace(dual, upper=np.minimum(dual.upper, most))
    angles = (np.arange(DIRECTIONS + 1) + 0.5) * (2 * np.pi / DIRECTIONS)
    return np.array([best_corner(bounded, reader @ [np.cos(a), np.sin(a)]) for a in angles])
