"""The solvers "auto" and "smo": which compiled method runs, and when it has done enough."""

import math
from typing import NamedTuple

from svm_widgets.dual import Dual, Iterate, cold_start, read_out
from svm_widgets.kernels import Gram
from svm_widgets.kernels.features import count_features, features_of
from svm_widgets.solvers import accuracy
from svm_widgets.solvers.block.methods import (
    ONE_BLOCK,
    TEXTBOOK_ONE_BLOCK,
    Method,
    OneBlock,
    Steered,
)
from svm_widgets.solvers.block.selection import SECOND_ORDER, SELECTION_RULES
from svm_widgets.solvers.block.stepper import Stepper
from svm_widgets.solvers.block.table import Table, rounding_level
from svm_widgets.solvers.interface import Ending, Solution, Solver, SolverOptions, Start
from svm_widgets.solvers.large.precision import ROOM_FOR_ERROR, Precision, rough_for
from svm_widgets.solvers.large.working_sets import WorkingSets
from svm_widgets.solvers.linear.leap import leap, pays_early, rows_for
from svm_widgets.solvers.log import StepLog
from svm_widgets.solvers.primal import solve_in_primal

MOST_STEPS = 50_000_000
# A warm start is dropped if its rounding error is above this share of the threshold.
CLEAN_START = 1e-2


def step_cap(dual: Dual, options: SolverOptions) -> int:
    if options.max_steps is not None:
        return options.max_steps
    if callable(options.selection):
        return 20_000
    return min(max(1_000_000, 2000 * dual.n_points), MOST_STEPS)


def run(
    dual: Dual, gram: Gram, options: SolverOptions, start: Start, log: StepLog | None
) -> Solution:
    """Run SMO. If that drowns in rounding or crawls, solve the primal where there is one."""
    descent, cap = _set_up(dual, gram, options, start, log), step_cap(dual, options)
    size, n = count_features(gram, options.cache_bytes), dual.n_points
    # This many steps cost a few times as much as solving the primal.
    patience = 20_000 + n * (20 + min(size, n) ** 2 // 20)
    first = descent.converge(min(cap, patience) if size and not _is_textbook(options) else cap)
    if not size or not _calls_for_primal(first, options):
        return first

    last = first.readout.iterate
    found, work = solve_in_primal(last, features_of(gram), options.tol)
    if found is None:
        return descent.converge(cap) if first.ending is Ending.CAP else first
    end, steps = found.readout.iterate, first.n_steps + 1
    if log is not None:
        log.add_jump("primal", last, end, work)
    needed = accuracy.needed_violation(found.readout, options.tol)
    if not found.is_solved or accuracy.rounding_at(end) > CLEAN_START * needed or steps > cap:
        return found._replace(n_steps=steps)
    # β can hold this solution, so SMO finishes it and the model needs no w of its own.
    descent = _set_up(dual, gram, options, Start(end.alpha, is_near=True), log)
    descent.stepper.count += steps
    return descent.converge(cap)


def _is_textbook(options: SolverOptions) -> bool:
    return options.solver == "smo" or options.selection != "second_order"


def _calls_for_primal(solution: Solution, options: SolverOptions) -> bool:
    if solution.n_steps == options.max_steps:
        return False
    if solution.is_solved:
        return solution.rounding > accuracy.NOTICEABLE * accuracy.size_of_f(solution.readout)
    return solution.ending is Ending.ROUNDING or not callable(options.selection)


class Descent(NamedTuple):
    table: Table
    stepper: Stepper
    method: Method
    tol: float
    first_rounding: float
    """The error that g had at the start. No update takes it out again."""

    def converge(self, cap: int) -> Solution:
        """Descend until the violation is small enough, or `cap` steps have been taken in all."""
        table, stepper, method, tol, _ = self
        dual, gram = table.dual, table.gram
        stepper.cap, threshold = cap, first_threshold(dual, tol)
        is_convex = accuracy.is_convex(dual, gram)
        while True:
            method.descend(threshold)
            if stepper.allows_newton and not stepper.is_spent:
                method.finish(threshold)
            readout, violation = read_out(table.iterate()), method.violation
            rounding = rounding_level(table.cells)
            if not math.isfinite(readout.gap) or (dual.needs_margin and readout.w_is_trivial):
                return Solution(readout, stepper.count, Ending.ROUNDING)

            needed = accuracy.needed_violation(readout, tol)
            is_proven = not is_convex or accuracy.beats_constant(readout)
            rough_error = ROOM_FOR_ERROR * threshold if method.travel else 0.0
            is_done = is_proven and max(violation, rough_error) <= needed
            is_stopped = stepper.is_spent or method.obstacle is not None
            can_tighten = violation <= threshold and max(violation, rough_error) > rounding
            if is_done or is_stopped or not can_tighten:
                break
            # The size of f is still being learnt, so tighten by stages.
            threshold = max(violation, rough_error) / 10
            threshold = needed if needed > threshold / 100 and is_proven else threshold

        ending, shortfall = Ending.CONVERGED, None
        if is_stopped and not is_done:
            ending = Ending.STALLED if method.obstacle else Ending.CAP
            shortfall = _describe_stop(stepper.count, violation, method.obstacle)
        elif not accuracy.is_resolved(readout, violation, rounding, tol):
            ending = Ending.ROUNDING
        rounding += self.first_rounding
        return Solution(
            readout, stepper.count, ending, shortfall, rounding, method.travel, rough_error
        )


def first_threshold(dual: Dual, tol: float) -> float:
    return tol if callable(dual.unit) else tol * min(1.0, dual.unit)


def _set_up(
    dual: Dual, gram: Gram, options: SolverOptions, start: Start, log: StepLog | None
) -> Descent:
    rule, first_step = options.selection, start.first_step
    is_textbook = _is_textbook(options)
    usual = ONE_BLOCK // 2 if pays_early(dual, gram) else ONE_BLOCK
    is_one_block = dual.n_points <= (TEXTBOOK_ONE_BLOCK if is_textbook else usual)
    leaps = not (is_one_block or is_textbook or first_step or options.max_steps == 0)
    rows = rows_for(dual, gram, options.cache_bytes, start.is_near) if leaps else None
    is_exact = is_one_block or callable(rule) or rows is not None
    rough = None if is_exact else rough_for(dual, gram)
    alpha, g = cold_start(dual, rough or gram) if start.alpha is None else start.alpha, start.g
    n_leaps = 0
    if rows is not None:
        threshold = first_threshold(dual, options.tol)
        alpha, g, n_leaps = leap(dual, gram, rows, alpha, threshold, options, log)
    elif g is None or (start.travel and rough is None):
        if is_one_block:
            _ = gram.whole  # It is needed anyway, and then serves the product too.
        g = (rough or gram).times(dual.beta(alpha))
    first, table = Iterate(dual, gram, alpha, g), Table(dual, gram, alpha, g)

    rounding = 0.0 if start.alpha is None else start.rounding + rounding_level(table.cells)
    # Variables that start huge and end small would keep the rounding error of their first size.
    if log is None and not rounding <= CLEAN_START * first_threshold(dual, options.tol):
        return _set_up(dual, gram, options, Start(first_step=first_step), log)

    stepper = Stepper(
        table,
        SECOND_ORDER if callable(rule) else SELECTION_RULES.index(rule),
        options.seed,
        options.solver != "smo" and accuracy.is_convex(dual, gram),
        log,
    )
    stepper.count += n_leaps
    if start.is_near:
        stepper.favour_newton()
    if first_step is not None:
        Steered(table, stepper, lambda _: first_step).step(first)
    method: Method
    if callable(rule):
        method = Steered(table, stepper, rule)
    elif is_one_block:
        method = OneBlock(table, stepper)
    else:
        precision = Precision(table, gram, rough, start.travel, options.cache_bytes)
        method = WorkingSets(table, precision, stepper, options.cache_bytes)
    return Descent(table, stepper, method, options.tol, rounding)


def _describe_stop(steps: int, violation: float, obstacle: str | None) -> str:
    where = f"{steps:,} steps with a KKT violation of {violation:.2g}"
    if obstacle:
        return (
            f"The selection rule stalled after {where}: it keeps choosing steps where {obstacle}."
        )
    return f"The solver stopped at its cap of {where}."


AUTO = Solver(
    "auto",
    "SMO with Newton rounds",
    "SMO moves two variables at a time, and a Newton round all of the free ones.",
    run,
    takes_smo_steps=True,
)
SMO = Solver(
    "smo",
    "SMO",
    "SMO minimises the dual exactly over two variables, and holds the rest.",
    run,
    takes_smo_steps=True,
)
