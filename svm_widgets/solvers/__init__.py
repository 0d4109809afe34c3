"""Solvers for the canonical dual. None of them knows a variant."""

from svm_widgets.solvers.block.selection import SELECTION_RULES
from svm_widgets.solvers.log import StepLog
from svm_widgets.solvers.manual import StepPlan, best_step, plan_step
from svm_widgets.solvers.progress import Progress, progress_bar, watching
from svm_widgets.solvers.solve import SOLVERS, Solution, SolverOptions, solve
from svm_widgets.solvers.warm_up import is_compiled, warm_up

__all__ = [
    "SELECTION_RULES",
    "SOLVERS",
    "Progress",
    "Solution",
    "SolverOptions",
    "StepLog",
    "StepPlan",
    "best_step",
    "is_compiled",
    "plan_step",
    "progress_bar",
    "solve",
    "warm_up",
    "watching",
]
