"""From a dual to its solution, by any of the solvers."""

from svm_widgets.dual import Dual
from svm_widgets.kernels import Gram
from svm_widgets.solvers.custom import CUSTOM
from svm_widgets.solvers.decomposition import AUTO, SMO
from svm_widgets.solvers.frank_wolfe import FRANK_WOLFE
from svm_widgets.solvers.gradient import GRADIENT
from svm_widgets.solvers.interface import Solution, Solver, SolverOptions, Start
from svm_widgets.solvers.log import StepLog
from svm_widgets.solvers.qp import QP
from svm_widgets.solvers.sgd import SGD

SOLVERS = {solver.name: solver for solver in (AUTO, SMO, QP, GRADIENT, FRANK_WOLFE, SGD)}
COLD = Start()


def solver_for(setting: object) -> Solver:
    """The solver that a value of `solver=` stands for: a name, or a generator function."""
    return SOLVERS[setting] if isinstance(setting, str) else CUSTOM


def solve(
    dual: Dual, gram: Gram, options: SolverOptions, start: Start = COLD, log: StepLog | None = None
) -> Solution:
    """Minimise `dual`, and write every step to `log`. The solution says how the solve ended."""
    solver = solver_for(options.solver)
    if refusal := solver.refusal(dual):
        raise refusal
    return solver.run(dual, gram, options, start, log)
