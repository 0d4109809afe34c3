"""From a dual to its solution: which method runs, and when it has done enough."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from svm_widgets.arrays import Floats, Indices, support_of
from svm_widgets.dual import Dual, Iterate, Readout, cold_start, read_out
from svm_widgets.errors import Unsolvable
from svm_widgets.kernels import Gram
from svm_widgets.solvers import qp
from svm_widgets.solvers.block.methods import (
    ONE_BLOCK,
    TEXTBOOK_ONE_BLOCK,
    Method,
    OneBlock,
    Steered,
)
from svm_widgets.solvers.block.primal_newton import primal_newton_round, times_through
from svm_widgets.solvers.block.selection import SECOND_ORDER, SELECTION_RULES
from svm_widgets.solvers.block.stepper import Stepper
from svm_widgets.solvers.block.table import Table, rounding_level
from svm_widgets.solvers.large.precision import Precision, rough_for
from svm_widgets.solvers.large.working_sets import WorkingSets
from svm_widgets.solvers.log import StepLog

SOLVERS = ("auto", "smo", "qp")
LARGEST_KERNEL_VALUE = 1e150
NOTICEABLE = 1e-3
MOST_STEPS = 50_000_000


class SolverOptions(NamedTuple):
    solver: str = "auto"
    selection: str | Callable[[Iterate], Any] = "second_order"
    tol: float = 1e-3
    max_steps: int | None = None
    seed: int = 0
    cache_bytes: float = 200 * 2**20


class Solution(NamedTuple):
    readout: Readout
    n_steps: int
    shortfall: str | None
    """Why the violation is still above the tolerance, with the cure; None if it is not."""
    travel: float = 0.0
    """How much float32 work went into g; a solve that goes on from here must allow for it."""

    def in_float64(self, points: Indices) -> Readout:
        """The same model, with no float32 error left in g at `points`."""
        fitted, old = self.readout, self.readout.iterate
        if not self.travel:
            return fitted
        g, support = old.g.copy(), support_of(old.beta)
        g[points] = old.gram.product(points, support, old.beta[support])
        return replace(read_out(replace(old, g=g)), b=fitted.b, mu=fitted.mu)


def step_cap(dual: Dual, settings: SolverOptions) -> int:
    if settings.max_steps is not None:
        return settings.max_steps
    if callable(settings.selection):
        return 20_000
    return min(max(1_000_000, 2000 * dual.n_points), MOST_STEPS)


def solve(
    dual: Dual,
    gram: Gram,
    settings: SolverOptions,
    alpha: Floats | None = None,
    g: Floats | None = None,
    travel: float = 0.0,
    log: StepLog | None = None,
    first_step: Sequence[int] | None = None,
    is_near: bool = False,
) -> Solution:
    """Minimise `dual`, from a cold start or from a feasible `alpha` (with g = Kβ, if known).

    Every step goes to `log`. `first_step` names variables to move before the solver takes over.
    `is_near` says that `alpha` comes from the solution of a neighbouring problem.
    """
    _refuse_hopeless(dual, gram, settings)
    alpha = cold_start(dual) if alpha is None else alpha
    if settings.solver == "qp":
        return _solve_by_qp(Iterate.at(dual, gram, alpha), settings, log)

    is_textbook = settings.solver == "smo" or settings.selection != "second_order"
    is_one_block = dual.n_points <= (TEXTBOOK_ONE_BLOCK if is_textbook else ONE_BLOCK)
    rule = settings.selection
    leaps = not (is_one_block or is_textbook or first_step or settings.max_steps == 0)
    features = gram.features(settings.cache_bytes) if leaps and dual.squared else None
    is_exact = is_one_block or callable(rule) or features is not None
    rough = None if is_exact else rough_for(dual, gram)
    if g is None or (travel and rough is None):
        beta = dual.beta(alpha)
        g = (rough or gram).times(beta) if features is None else times_through(features, beta)
    start = Iterate(dual, gram, alpha, g)
    ahead = start if features is None else _leap(start, features, log)
    table = Table(dual, gram, ahead.alpha, ahead.g)
    stepper = Stepper(
        table,
        SECOND_ORDER if callable(rule) else SELECTION_RULES.index(rule),
        settings.seed,
        settings.solver == "auto" and not gram.is_indefinite,
        step_cap(dual, settings),
        log,
    )
    stepper.count += ahead is not start
    if is_near:
        stepper.favour_newton()
    if first_step is not None:
        Steered(dual, table, gram, stepper, lambda _: first_step).step(start)
    method: Method
    if callable(rule):
        method = Steered(dual, table, gram, stepper, rule)
    elif is_one_block:
        method = OneBlock(table, gram, stepper)
    else:
        precision = Precision(table, gram, rough, travel, settings.cache_bytes)
        method = WorkingSets(table, precision, stepper, settings.cache_bytes)
    return _converge(dual, gram, table, stepper, method, settings.tol)


def _converge(
    dual: Dual, gram: Gram, table: Table, stepper: Stepper, method: Method, tol: float
) -> Solution:
    """Descend until the violation is within `tol` times the size of f, where that is below 1."""
    threshold = tol if callable(dual.unit) else tol * min(1.0, dual.unit)
    while True:
        method.descend(threshold)
        if stepper.allows_newton and not stepper.is_spent:
            method.finish(threshold)
        readout = read_out(Iterate(dual, gram, table.alpha(), table.g.copy()))
        if not math.isfinite(readout.gap):
            raise Unsolvable(
                "The dual overflows float64 at these settings; standardise X and y, or lower C."
            )
        violation = method.violation
        unit = dual.unit(readout) if callable(dual.unit) else dual.unit
        # An indefinite kernel has no w, and its ρ or squared radius may well be negative.
        needed = tol * min(1.0, abs(unit) if gram.is_indefinite else unit)
        # A negative primal proves that the optimum has w ≠ 0.
        is_unproven = dual.needs_margin and not (readout.primal < 0 or gram.is_indefinite)
        shortfall = None
        if (violation > needed or is_unproven) and not (dual.needs_margin and readout.w_is_trivial):
            if stepper.is_spent or method.obstacle:
                shortfall = _describe_cap(stepper.count, violation, method.obstacle)
            elif rounding_level(table.cells) < violation <= threshold:
                # The size of f is still being learnt, so tighten by stages.
                threshold = violation / 10
                threshold = needed if needed > threshold / 100 and not is_unproven else threshold
                continue
            elif violation > max(tol, NOTICEABLE) * (needed / tol if dual.needs_margin else 1.0):
                shortfall = (
                    f"Rounding error stopped the solver at a KKT violation of {violation:.2g}, so "
                    "the fit is approximate. Standardise the features and targets, or lower C."
                )
        return Solution(readout, stepper.count, shortfall, method.travel)


def _describe_cap(steps: int, violation: float, obstacle: str | None) -> str:
    where = f"{steps:,} steps with a KKT violation of {violation:.2g}, so the fit is approximate"
    if obstacle:
        return (
            f"The selection rule stalled after {where}: it keeps choosing steps where {obstacle}."
        )
    return (
        f"The solver stopped at its cap of {where}. "
        "Standardise the features, lower C, use solver='auto', or raise max_iter."
    )


def _refuse_hopeless(dual: Dual, gram: Gram, settings: SolverOptions) -> None:
    if not gram.largest_norm < LARGEST_KERNEL_VALUE**0.5:
        raise Unsolvable(
            f"Kernel values reach {np.abs(gram.diagonal).max():.1e}, too large to compute with; "
            "standardise the features, or lower gamma or degree."
        )
    if settings.solver == "qp":
        qp.require_small(len(dual.sign))
    if gram.is_indefinite and (settings.solver == "qp" or np.isinf(dual.upper[0])):
        why, cure = (
            ("solver='qp' needs a convex problem", "solver='auto'")
            if np.isfinite(dual.upper[0])
            else ("without a cap on α the dual may have no minimum", "c-svc or epsilon-svr")
        )
        raise Unsolvable(
            f"The kernel matrix is indefinite (it has negative eigenvalues), and {why}; "
            f"use {cure}, or a kernel such as rbf."
        )


def _solve_by_qp(start: Iterate, settings: SolverOptions, log: StepLog | None) -> Solution:
    """cvxopt gets close, and the exact finish supplies the last digits: one step in all."""
    finishing = SolverOptions(tol=settings.tol)
    polished = solve(start.dual, start.gram, finishing, qp.interior_point(start))
    if log is not None:
        log.add_jump("qp", start, polished.readout.iterate)
    return Solution(polished.readout, 1, polished.shortfall)


def _leap(start: Iterate, features: Floats, log: StepLog | None) -> Iterate:
    """The iterate after a Newton round in the primal, or `start` if that gains nothing."""
    end = primal_newton_round(start, features)
    if not end.objective < start.objective:
        return start
    if log is not None:
        log.add_jump("newton", start, end)
    return end
