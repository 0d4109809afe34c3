"""Which ends of a solve give no model, their true causes, and the settings that may cure them."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from svm_widgets.arrays import Floats, Points
from svm_widgets.dual import Dual
from svm_widgets.errors import Advice, Unsolvable
from svm_widgets.kernels import Formula, Gram, Kernel, Linear
from svm_widgets.kernels.features import count_features
from svm_widgets.solvers import Ending, Solution, SolverOptions, accuracy, solver_for
from svm_widgets.solvers.interface import USE_AUTO
from svm_widgets.solvers.iterative import MOST_STEPS
from svm_widgets.variants import DEFAULT_VARIANTS, PARAMETERS, Sample, Variant

LARGEST_KERNEL_VALUE = 1e150
# Columns whose sizes differ by this factor, or a gamma this far from its default, are a cause.
UNEVEN = 1e3
# So is a column whose mean is this many times its spread.
REMOTE = 30.0
# Kernel values up to this size are no reason to advise a lower gamma or degree.
MODEST = 10.0
STANDARDISE = Advice("Standardise the features.", {"standardise": True})
USE_RBF = Advice("Use the rbf kernel.", {"kernel": "rbf"})


def solver_refusal(solver: object, variant: Variant, intercept: bool, n: int) -> Unsolvable | None:
    """Why `solver` would refuse this variant on `n` points, whatever they are. For menus."""
    n = max(n, 2)
    y, ones = np.resize([1.0, -1.0], n), np.ones(n)
    sample = Sample(y, ones, ones, intercept and variant.optional_intercept)
    defaults = {name: PARAMETERS[name].default for name in variant.parameters}
    return solver_for(solver).refusal(variant.dual(sample, **defaults))


class Referee(NamedTuple):
    """Judges the solves of one problem. Cures name only settings that its model has."""

    variant: Variant
    parameters: dict[str, float]
    sample: Sample
    kernel: Kernel
    X: Points
    dual: Dual
    gram: Gram
    options: SolverOptions

    def check_problem(self) -> None:
        """Refuse what no solve could mend."""
        dual, gram = self.dual, self.gram
        if not gram.largest_norm < LARGEST_KERNEL_VALUE**0.5:
            largest = np.abs(gram.diagonal).max()
            size = f"reach {largest:.1e}" if largest < np.inf else "overflow"
            raise Unsolvable(f"Kernel values {size}, too large to compute with.", *self._rescale())
        is_capped = math.isfinite(dual.upper[0])
        is_smo = solver_for(self.options.solver).takes_smo_steps
        if (is_capped and is_smo) or accuracy.is_convex(dual, gram):
            return
        cause = "The kernel matrix is indefinite (it has negative eigenvalues), and"
        if is_capped:
            raise Unsolvable(f"{cause} this solver needs a convex problem.", USE_AUTO, USE_RBF)
        if not gram.is_indefinite:
            raise Unsolvable(
                "The kernel matrix is rounded, and at so large a C its rounding error outweighs "
                "the regulariser.",
                *self._lower_C(),
                Advice("Compute the kernel in float64, and keep all of its digits."),
            )
        capped = DEFAULT_VARIANTS[self.variant.task]
        raise Unsolvable(
            f"{cause} without a cap on α the dual may have no minimum.",
            Advice(f"Use {capped}.", {"variant": capped}),
            USE_RBF,
        )

    def judge(self, solution: Solution, is_watched: bool) -> Solution:
        """The solution, with cures if it is unfinished; or a refusal, if it is no model."""
        readout = solution.readout
        if solution.is_solved:
            # An indefinite kernel has no w. It only fails if f needs a positive ρ.
            if self.variant.divides_by_rho and readout.mu >= 0:
                raise self._no_margin(solution)
            return solution
        if solution.shortfall is None:
            raise self._no_margin(solution) if self.dual.needs_margin else self._rounding()
        return self._unfinished(solution, is_watched)

    def _unfinished(self, solution: Solution, is_watched: bool) -> Solution:
        options, readout = self.options, solution.readout
        is_capped = solution.ending is Ending.CAP
        is_asked_for = is_capped and options.max_steps is not None
        is_useful = accuracy.beats_constant(readout)
        cures = [*self._default_solver(), *self._rescale(), *self._lower_C()]
        if self.dual.needs_margin and not (is_useful or is_asked_for):
            cures += self._without_margin().cures
        if is_capped:
            # -1 stands for the solver's own cap.
            more = -1 if is_asked_for and solution.n_steps < MOST_STEPS else 10 * solution.n_steps
            cures.insert(
                0 if is_asked_for else len(cures), Advice("Raise max_iter.", {"max_iter": more})
            )

        # Slow solvers and the user's own rules are there to be studied, and state their caps.
        is_study = callable(options.selection) or not solver_for(options.solver).takes_smo_steps
        is_near = accuracy.relative_gap(readout) <= accuracy.NOTICEABLE
        if is_asked_for or (is_study and is_watched) or (is_useful and (is_study or is_near)):
            return solution._replace(cures=tuple(cures))
        state = "far from the optimum" if is_useful else "no better than a constant"
        reason = f", since {fault}" if (fault := self._scale_fault()) else ""
        raise Unsolvable(f"{solution.shortfall} Its model is still {state}{reason}.", *cures)

    def _without_margin(self) -> Unsolvable:
        assert self.variant.no_margin is not None
        return self.variant.no_margin(self.sample, **self.parameters)

    def _no_margin(self, solution: Solution) -> Unsolvable:
        refusal = self._without_margin()
        cures = (*refusal.cures, *self._more_flexible())
        # A proof holds in any units, unless products of far-off columns have lost their digits.
        is_proven = solution.ending is not Ending.ROUNDING
        if is_proven and (isinstance(self.kernel, Linear) or self._remoteness() <= REMOTE):
            return Unsolvable(refusal.cause, *cures)
        if fault := self._scale_fault():
            cause = f"The solver finds no margin that float64 can resolve, since {fault}."
            return Unsolvable(cause, *self._primal(), *self._rescale(), *cures)
        cause = f"As far as float64 can tell, {refusal.cause[0].lower()}{refusal.cause[1:]}"
        return Unsolvable(cause, *cures)

    def _rounding(self) -> Unsolvable:
        largest = float(np.abs(self.gram.diagonal).max())
        reason = self._scale_fault() or (
            f"C={self.parameters['C']:g} is too large for kernel values of up to {largest:.2g}"
            if "C" in self.parameters
            else f"the kernel values differ too little for their size of up to {largest:.2g}"
        )
        cures = [*self._primal(), *self._rescale(if_faulty=True), *self._lower_C()]
        return Unsolvable(
            f"Rounding error in float64 would spoil this fit, since {reason}.",
            *cures or [USE_RBF],
        )

    def _scale_fault(self) -> str:
        """What is wrong with the size of the features or of the kernel's values, if anything."""
        kernel = self.kernel
        if not isinstance(kernel, Formula | Linear):
            return ""
        largest = float(np.abs(self.gram.diagonal).max())
        _, spread = _columns(self.X)
        varies = spread > 0
        if not varies.any():
            return ""
        if (ratio := spread.max() / spread[varies].min()) > UNEVEN:
            return f"the spreads of the columns differ by a factor of {ratio:.1e}"
        is_radial = isinstance(kernel, Formula) and kernel.is_radial
        is_moved = isinstance(kernel, Linear) and kernel.origin is not None
        if not (is_radial or is_moved) and (ratio := self._remoteness()) > REMOTE:
            return f"a column lies {ratio:.2g} times as far from 0 as it spreads"
        if not is_radial and largest > UNEVEN**2:
            return f"kernel values reach {largest:.1e}"
        if isinstance(kernel, Formula) and kernel.gamma * UNEVEN < self._usual_gamma():
            return f"gamma={kernel.gamma:.2g} makes all kernel values nearly equal"
        return ""

    def _remoteness(self) -> float:
        level, spread = _columns(self.X)
        return float((level[spread > 0] / spread[spread > 0]).max(initial=0.0))

    def _usual_gamma(self) -> float:
        """The gamma at which the kernel's argument is about 1, to one digit."""
        assert isinstance(self.kernel, Formula)
        level, spread = _columns(self.X)
        size = spread if self.kernel.is_radial else np.hypot(level, spread)
        total = size.sum() if self.kernel.name == "laplacian" else size @ size
        return float(f"{1 / total:.0e}") if 0 < total < np.inf else 1.0

    def _rescale(self, if_faulty: bool = False) -> Iterator[Advice]:
        kernel = self.kernel
        if isinstance(kernel, Formula):
            usual = self._usual_gamma()
            is_large = kernel.name == "poly" and np.abs(self.gram.diagonal).max() > MODEST
            if (is_large and kernel.gamma > 2 * usual) or kernel.gamma * UNEVEN < usual:
                way = "Lower" if kernel.gamma > usual else "Raise"
                yield Advice(f"{way} gamma to {usual:g}.", {"gamma": usual})
            if is_large and kernel.degree > 2:
                yield Advice("Lower degree to 2.", {"degree": 2})
        if isinstance(kernel, Formula | Linear) and (self._scale_fault() or not if_faulty):
            yield STANDARDISE

    def _lower_C(self) -> Iterator[Advice]:
        if "C" in self.parameters and not callable(unit := self.dual.unit):
            # At this C, a solve is accurate and quick even if every variable is at its cap.
            reach = float(np.abs(self.gram.diagonal).max() * self.sample.weight.sum())
            safe = 1e5 * (1.0 if self.dual.squared else unit) / (reach or 1.0)
            C = 10.0 ** math.floor(math.log10(min(self.parameters["C"] / 100, safe)))
            yield Advice(f"Lower C to {C:g}.", {"C": C})

    def _default_solver(self) -> Iterator[Advice]:
        if self.options.solver != "auto":
            yield USE_AUTO
        if self.options.selection != "second_order":
            yield Advice("Use selection='second_order'.", {"selection": "second_order"})

    def _primal(self) -> Iterator[Advice]:
        """The slow solvers never go over to the primal."""
        has_features = count_features(self.gram, self.options.cache_bytes)
        if has_features and self.options.solver not in ("auto", "smo", "qp"):
            yield USE_AUTO

    def _more_flexible(self) -> Iterator[Advice]:
        kernel = self.kernel
        if not isinstance(kernel, Formula | Linear):
            yield Advice("Use a more flexible kernel.")
        elif not (isinstance(kernel, Formula) and kernel.is_radial):
            yield Advice("Use a more flexible kernel, such as rbf.", {"kernel": "rbf"})
        elif self.variant.task == "classification":
            gamma = float(f"{10 * max(kernel.gamma, self._usual_gamma()):.0e}")
            yield Advice(f"Use a more flexible kernel, with gamma={gamma:g}.", {"gamma": gamma})


def _columns(X: Points) -> tuple[Floats, Floats]:
    """The size of each column's mean, and its standard deviation."""
    with np.errstate(over="ignore", invalid="ignore"):
        if not sp.issparse(X):
            return np.abs(X.mean(axis=0)), (X - X[0]).std(axis=0)
        mean, square = (np.asarray(part.mean(axis=0)).ravel() for part in (X, X.multiply(X)))
        return np.abs(mean), np.sqrt(np.maximum(square - mean * mean, 0.0))
