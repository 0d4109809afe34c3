"""How accurate a solution must be. Everything is measured in the size of the fit's own f."""

import numpy as np

from svm_widgets.dual import Dual, Iterate, Readout, read_out
from svm_widgets.kernels import Gram
from svm_widgets.solvers.block.table import ROUNDING, Table, rounding_level

# However small `tol` is, an error below this share of f is no reason to refuse a fit.
NOTICEABLE = 1e-3
# `rounding_level` is a safe bound. The error itself is at most this share of it.
LIKELY_ROUNDING = 0.5
AS_GOOD = 1e-6


def is_convex(dual: Dual, gram: Gram) -> bool:
    if gram.known_semidefinite:
        return True
    if dual.squared:
        return gram.is_semidefinite_with(float(dual.ridge.min()))
    return not gram.is_indefinite


def size_of_f(readout: Readout) -> float:
    unit = readout.iterate.dual.unit
    if not callable(unit):
        return unit
    if not readout.iterate.gram.is_indefinite:
        return unit(readout)
    # An indefinite kernel has no w, and its ρ or squared radius may well be 0 or negative.
    return max(abs(unit(readout)), abs(readout.w_squared) / float(readout.iterate.alpha.sum()))


def needed_violation(readout: Readout, tol: float) -> float:
    """What a solver aims for: `tol`, times the size of f where that is below 1."""
    return tol * min(1.0, size_of_f(readout))


def allowed_violation(readout: Readout, tol: float) -> float:
    """The most that is still a right answer, where float64 keeps a solver from its aim."""
    # No solver can be more exact than the targets and kernel values that it is given.
    given = 8 * ROUNDING * float(np.median(np.abs(readout.iterate.dual.centred_linear)))
    return max(max(tol, NOTICEABLE) * size_of_f(readout), given)


def is_resolved(readout: Readout, violation: float, rounding: float, tol: float) -> bool:
    """Whether the true violation, which rounding may hide, is small enough."""
    doubt = max(violation, LIKELY_ROUNDING * rounding)
    return doubt <= tol * size_of_f(readout) or doubt <= allowed_violation(readout, tol)


def rounding_at(iterate: Iterate) -> float:
    return rounding_level(Table(iterate.dual, iterate.gram, iterate.alpha, iterate.g).cells)


def relative_gap(readout: Readout) -> float:
    """The duality gap, as a share of the smaller of the two objectives."""
    size = min(abs(readout.primal), abs(readout.objective))
    return readout.gap / size if size > 0 else np.inf if readout.gap > 0 else 0.0


def beats_constant(readout: Readout) -> bool:
    """Whether the primal objective is at least as good as the best one with w = 0."""
    old = readout.iterate
    if old.dual.needs_margin:
        return readout.primal < 0  # Which proves that the optimum has w ≠ 0.
    # w is within √(2 gap) of the optimum w*, and w = 0 is worse than that by at least ½‖w*‖².
    if readout.gap <= max(AS_GOOD * abs(readout.primal), readout.w_squared / 8):
        return True
    constant = read_out(Iterate(old.dual, old.gram, old.alpha, np.zeros_like(old.g))).primal
    return readout.primal <= constant + AS_GOOD * abs(constant)
