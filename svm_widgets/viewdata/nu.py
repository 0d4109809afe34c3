"""What ν promises: share of margin errors ≤ ν ≤ share of support vectors."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from scipy.linalg.lapack import dpstrf
from scipy.optimize import linprog

from svm_widgets.traces.notation import Notation, number
from svm_widgets.traces.optimality import tolerance

if TYPE_CHECKING:
    from svm_widgets.dual import Dual
    from svm_widgets.traces.frame import Frame
    from svm_widgets.traces.trace import Trace

# Past these the linear programme for the smallest ν would hold up a drag.
MAX_POINTS = 500
MAX_RANK = 30


@dataclass(frozen=True)
class Shares:
    """Shares of the total sample weight."""

    nu: float
    errors: float
    bounded: float
    support: float
    equivalent: str
    """The setting that gives the same fit without the ν trick, or else the learnt value."""

    @property
    def statement(self) -> str:
        """The two bounds as they stand. The second can fail while ε is 0."""
        second = "≤" if self.nu <= self.support + 1e-9 else ">"
        return f"{self.errors:.3f} ≤ ν {second} {self.support:.3f}"


class FeasibleRange:
    """Finds the range of ν that has a solution, and remembers it while only ν changes."""

    def __init__(self) -> None:
        self._trace: Trace | None = None
        self._problem = b""
        self._smallest: float | None = None

    def of(self, trace: Trace) -> tuple[float | None, float]:
        if trace is not self._trace:
            self._trace, self._smallest = trace, self._find_smallest(trace)
        return self._smallest, largest_nu(trace)

    def _find_smallest(self, trace: Trace) -> float | None:
        dual, earlier = trace.dual, self._problem
        self._problem = b""
        if not dual.needs_margin:
            return 0.0
        if dual.n_points > MAX_POINTS:
            return None
        K = trace.gram.block(np.arange(dual.n_points))
        self._problem = b"".join(map(np.ndarray.tobytes, (K, dual.sign, dual.upper)))
        self._problem += bytes([dual.balanced])
        return self._smallest if self._problem == earlier else smallest_nu(K, dual)


def shares(frame: Frame, notation: Notation) -> Shares:
    dual, weight = frame.trace.dual, frame.trace.weight
    is_error = dual.per_point(frame.readout.slack) > tolerance(frame)
    errors, bounded, support = (
        float(weight[members].sum() / weight.sum())
        for members in (is_error, frame.role == "bounded", frame.role != "inactive")
    )
    return Shares(frame.trace.model.nu, errors, bounded, support, _equivalent(frame, notation))


def _equivalent(frame: Frame, notation: Notation) -> str:
    ((name, value),) = frame.variant.learnt(frame.readout).items()
    learnt = f"{notation.label(name)} = {number(value * notation.units(frame).level)}"
    if not frame.is_last:
        return f"{learnt} so far"
    if name == "epsilon":
        return f"Same fit as ε-SVR with {learnt}"
    if frame.variant.divides_by_rho and value > 0:
        setting = (
            f"λ = nρ = {number(value)}" if notation.unit_box else f"C = 1/ρ = {number(1 / value)}"
        )
        return f"Same fit as C-SVC with {setting}"
    return f"The solve chose {learnt}"


def largest_nu(trace: Trace) -> float:
    """With an intercept each sign must supply half of the total, and has only its caps to give."""
    dual = trace.dual
    if not dual.balanced or dual.total is None:
        return 1.0
    lighter = min(dual.upper[dual.sign == sign].sum() for sign in (1, -1))
    return min(1.0, float(2 * lighter * trace.model.nu / dual.total))


def smallest_nu(K: np.ndarray, dual: Dual) -> float | None:
    """The ν at and below which w = 0, or None where it would take too long to find.

    It is the largest share of weight that can be spread over the points so that w cancels.
    """
    factor, pivots, rank, _ = dpstrf(K, tol=1e-12 * np.abs(K.diagonal()).max())
    if rank == dual.n_points:
        return 0.0
    features = np.triu(factor[:rank])[:, np.argsort(pivots)]
    # An indefinite kernel has no features, and its factor does not reproduce it.
    if rank > MAX_RANK or np.abs(features.T @ features - K).max() > 1e-8 * np.abs(K).max():
        return None
    features /= np.abs(features).max(axis=1, keepdims=True)
    equalities = np.vstack([features, np.ones((int(dual.balanced), dual.n_points))]) * dual.sign
    result = linprog(
        -np.ones(dual.n_points),
        A_eq=equalities,
        b_eq=np.zeros(len(equalities)),
        bounds=np.column_stack([np.zeros(dual.n_points), dual.upper]),
    )
    return abs(float(result.fun / dual.upper.sum())) if result.success else None
