"""Solves all problems of a fit."""

from collections.abc import Callable
from contextlib import nullcontext

from svm_widgets.arrays import Floats
from svm_widgets.estimators.fit_table import FitTable
from svm_widgets.estimators.fits import Fit
from svm_widgets.estimators.problems import Problem, Problems
from svm_widgets.solvers import progress_bar

Start = Callable[[Problem], Floats | None]


def solve_all(problems: Problems, start: Start | None = None, title: str = "") -> FitTable:
    """`start` gives a problem's first iterate. With a `title`, each solve shows a progress bar."""

    def fit(problem: Problem) -> Fit:
        with progress_bar(problem.context.rstrip(": ") or title) if title else nullcontext():
            return Fit.of(problem, problem.solve(alpha=start(problem) if start else None))

    return FitTable.of([fit(problem) for problem in problems])
