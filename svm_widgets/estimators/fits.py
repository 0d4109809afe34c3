"""What is left of a solved problem once its kernel matrix has been let go."""

from typing import NamedTuple

from svm_widgets.arrays import Floats
from svm_widgets.estimators.problems import Problem, Split
from svm_widgets.solvers import Solution
from svm_widgets.variants import Decision


class Fit(NamedTuple):
    split: Split
    alpha: Floats
    coefficients: Floats
    first_cap: float
    """A warm start compares it with the new one, to scale α by."""
    intercept: float
    decision: Decision
    learnt: dict[str, float]
    gap: float
    n_steps: int
    warnings: list[tuple[str, bool]]
    """Each with whether it says that the solve is unfinished."""
    w: Floats | None = None
    """The weight vector, scaled like `coefficients`, where float64 cannot get it from them."""

    @classmethod
    def of(cls, problem: Problem, solution: Solution) -> "Fit":
        variant, readout = problem.variant, solution.readout
        scale, decision = variant.coefficient_scale(readout), variant.decision(readout)
        # Far from the origin, the intercept is right only for the very digits of its own w.
        keeps_w = readout.iterate.w is not None or problem.has_moved_origin
        return cls(
            problem.split,
            variant.alpha_scale(readout) * readout.iterate.alpha,
            scale * readout.iterate.beta,
            float(problem.dual.upper[0]),
            problem.intercept_of(readout),
            Decision(decision.gain / scale, decision.offset, decision.spherical),
            variant.learnt(readout),
            variant.objectives(readout)[2],
            solution.n_steps,
            problem.warnings(solution),
            scale * problem.w_of(readout.iterate) if keeps_w else None,
        )
