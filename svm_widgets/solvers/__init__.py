"""Solvers for the canonical dual. None of them knows a variant. Start with `textbook.py`."""

from svm_widgets.solvers.block.selection import SELECTION_RULES
from svm_widgets.solvers.by_hand import StepPlan, best_step, plan_step
from svm_widgets.solvers.interface import Ending, Solution, Solver, SolverOptions, Start
from svm_widgets.solvers.log import StepLog
from svm_widgets.solvers.progress import Progress, progress_bar, watching
from svm_widgets.solvers.solve import SOLVERS, solve, solver_for
from svm_widgets.solvers.warm_up import is_compiled, warm_up

__all__ = [
    "SELECTION_RULES",
    "SOLVERS",
    "Ending",
    "Progress",
    "Solution",
    "Solver",
    "SolverOptions",
    "Start",
    "StepLog",
    "StepPlan",
    "best_step",
    "is_compiled",
    "plan_step",
    "progress_bar",
    "solve",
    "solver_for",
    "warm_up",
    "watching",
]
