"""Runs a solver that is written in Python as a generator of iterates, and says when to stop."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.dual import Dual, Iterate, Readout, cold_start, read_out
from svm_widgets.errors import Unsolvable
from svm_widgets.kernels import Gram
from svm_widgets.solvers import accuracy
from svm_widgets.solvers.block.table import ROUNDING
from svm_widgets.solvers.decomposition import AUTO
from svm_widgets.solvers.interface import USE_AUTO, Ending, Solution, SolverOptions, Start
from svm_widgets.solvers.log import Kind, StepLog
from svm_widgets.solvers.progress import Progress, announce

MOST_POINTS = 3000
# A step takes up to n² multiplications. These limits keep a solve to about a second.
MOST_STEPS, MOST_WORK = 2000, 2 * 10**9

Moves = Iterator[tuple[Iterate, float]]
"""Each new iterate, with the multiplications that it took."""


def step_cap(dual: Dual, options: SolverOptions) -> int:
    if options.max_steps is not None:
        return options.max_steps
    return min(MOST_STEPS, MOST_WORK // dual.n_points**2)


def refuse_large(dual: Dual) -> Unsolvable | None:
    if dual.n_points <= MOST_POINTS:
        return None
    return Unsolvable(
        f"This solver keeps all of K, so it takes at most {MOST_POINTS:,} points, and this "
        f"problem has {dual.n_points:,}.",
        USE_AUTO,
    )


@dataclass(frozen=True)
class UntilGapCloses:
    """A solver's `run`: it takes `moves` until the relative duality gap is within `tol`."""

    kind: Kind
    moves: Callable[[Iterate, SolverOptions], Moves]

    def __call__(
        self, dual: Dual, gram: Gram, options: SolverOptions, start: Start, log: StepLog | None
    ) -> Solution:
        gram.whole  # noqa: B018  From now on, products read the stored matrix.
        first = cold_start(dual, gram) if start.alpha is None else start.alpha
        iterate = Iterate.at(dual, gram, first)
        moves, cap = self.moves(iterate, options), step_cap(dual, options)
        readout, steps, widest, ending = read_out(iterate), 0, 0.0, Ending.GAP_CLOSED
        while math.isfinite(readout.gap) and not _is_closed(readout, options.tol):
            gap = min(accuracy.relative_gap(readout), 1e300)
            widest = max(widest, gap)
            announce(Progress(steps, gap, widest, options.tol))
            move = next(moves, None) if steps < cap else None
            if move is None:
                ending = Ending.STALLED if steps < cap else Ending.CAP
                break
            if log is not None:
                log.add_jump(self.kind, readout.iterate, *move)
            readout, steps = read_out(move[0]), steps + 1

        rounding = accuracy.rounding_at(readout.iterate)
        if dual.needs_margin and not readout.primal < 0:
            # These solvers are too slow to show that there is no margin to find.
            fast = AUTO.run(dual, gram, SolverOptions(), Start(), None)
            if not fast.is_solved:
                return fast
        elif not accuracy.is_resolved(readout, 0.0, rounding, options.tol):
            ending = Ending.ROUNDING
        if not math.isfinite(readout.gap):
            ending = Ending.ROUNDING
        shortfall = _describe(ending, steps, accuracy.relative_gap(readout), options.tol)
        return Solution(readout, steps, ending, shortfall, rounding)


def _is_closed(readout: Readout, tol: float) -> bool:
    iterate = readout.iterate
    if iterate.dual.needs_margin and not readout.primal < 0:
        return False
    # An objective of 0 leaves no relative gap to close, but only the rounding of its terms.
    noise = ROUNDING * float(iterate.alpha @ np.abs(iterate.dual.linear))
    return accuracy.relative_gap(readout) <= tol or readout.gap <= noise


def _describe(ending: Ending, steps: int, gap: float, tol: float) -> str | None:
    left = f"a relative duality gap of {gap:.2g}" if gap < math.inf else "its duality gap"
    where = f"{steps:,} steps, with {left} above tol={tol:g}"
    return {
        Ending.CAP: f"The solver stopped at its cap of {where}.",
        Ending.STALLED: f"The solver ran out of moves after {where}.",
    }.get(ending)


def line_search(iterate: Iterate, target: Floats) -> Iterate | None:
    """The lowest point of D on the way to a feasible `target`; None if that is not downhill."""
    direction, end = target - iterate.alpha, iterate.moved_to(target)
    slope = -float(direction @ iterate.gradient)
    curvature = float(direction @ (end.gradient - iterate.gradient))
    if not slope > 0:
        return None
    if curvature <= slope:
        return end
    share = slope / curvature
    alpha = np.minimum(iterate.alpha + share * direction, iterate.dual.upper)
    return Iterate(iterate.dual, iterate.gram, alpha, iterate.g + share * (end.g - iterate.g))
