"""Solves all problems of a fit: small ones in compiled batches, and several at once on threads."""

import threading
import time
from collections.abc import Callable, Sequence
from contextvars import copy_context
from functools import partial
from typing import Any

from svm_widgets.arrays import Floats
from svm_widgets.compiled.threads import share
from svm_widgets.estimators.fit_table import FitTable
from svm_widgets.estimators.fits import Fit
from svm_widgets.estimators.multiclass import ClassSplits
from svm_widgets.estimators.problems import Problem, Problems
from svm_widgets.estimators.small_pairs import SmallPairs
from svm_widgets.kernels import Function
from svm_widgets.solvers import progress_bar, watching
from svm_widgets.solvers.jobs import Stopped

# A smaller problem spends most of its time in Python, where threads only hinder each other.
WORTH_A_THREAD = 400
# A helper that mostly waits, for the GIL or for a core, also holds the others up. So it leaves if,
# after a trial of this many seconds, it has run for less than this share of the time.
TRIAL, BUSY_ENOUGH = 0.02, 0.5


def solve_all(
    problems: Problems, start: Callable[[Problem], Floats | None] | None = None, title: str = ""
) -> FitTable:
    """`start` gives a problem's first iterate. With a `title`, each solve shows a progress bar."""

    def fit(problem: Problem) -> Fit:
        alpha = start(problem) if start else None
        if not title:
            return Fit.of(problem, problem.solve(alpha=alpha))
        with progress_bar(problem.context.rstrip(": ") or title):
            return Fit.of(problem, problem.solve(alpha=alpha))

    splits = problems.splits
    first = problems.set_up(splits[0])
    if len(splits) == 1:
        return FitTable.of([fit(first)])
    # A function of the user's need not be safe to call from two threads.
    is_users = callable(first.settings.solver) or callable(first.settings.selection)
    threads = 1 if title or is_users or isinstance(first.kernel, Function) else first.threads

    def fit_each(positions: Sequence[int], size: float) -> list[Fit]:
        side_by_side = threads if len(positions) >= 2 * threads and size >= WORTH_A_THREAD else 1
        first.threads = 1 if side_by_side > 1 else first.threads

        def fit_at(position: int) -> Fit:
            problem = problems.set_up(splits[position]) if position else first
            problem.threads = first.threads
            if problem.X is first.X:  # One against the rest.
                problem.gram = first.gram
            return fit(problem)

        return _run([partial(fit_at, position) for position in positions], side_by_side)

    small = None if start or title else SmallPairs.of(problems)
    if small is None:
        assert isinstance(splits, ClassSplits)
        return FitTable.of(fit_each(range(len(splits)), splits.mean_size))
    _run(small.jobs(), threads)
    table, left = small.fits()
    if len(left):
        table.put(left, fit_each(left.tolist(), table.sizes[left].mean()))
    return table


def _run(jobs: list[Callable[[], Any]], threads: int) -> list[Any]:
    """The jobs' results. If some fail, the error is that of the first, as it is on one thread."""
    if threads == 1 or len(jobs) == 1:
        return [job() for job in jobs]
    results: list[Any] = [None] * len(jobs)
    errors: dict[int, BaseException] = {}
    context, caller, waiting = copy_context(), threading.get_ident(), iter(range(len(jobs)))

    def run_one(k: int) -> None:
        def stop_if_needless(_: object = None) -> None:
            if errors and min(list(errors)) < k:
                raise Stopped

        try:
            stop_if_needless()
            with watching(stop_if_needless):
                results[k] = jobs[k]()
        except BaseException as error:
            errors[-1 if isinstance(error, KeyboardInterrupt) else k] = error

    def work(*_: int) -> None:
        started, cpu_before = time.perf_counter(), time.thread_time()
        for k in waiting:
            context.copy().run(run_one, k)
            elapsed, busy = time.perf_counter() - started, time.thread_time() - cpu_before
            if threading.get_ident() != caller and elapsed > TRIAL and busy < BUSY_ENOUGH * elapsed:
                return

    try:
        share(work, threads, 1, threads, threads)
        work()
    except BaseException as error:  # Ctrl-C, while this thread waited for the others.
        errors[-1] = error
    if errors:
        raise errors[min(list(errors))]
    return results
