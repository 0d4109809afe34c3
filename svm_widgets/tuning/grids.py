"""The values of each parameter that a path or a search tries when the user names none."""

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.estimators import KernelMachine
from svm_widgets.estimators.problems import Problem
from svm_widgets.kernels import KERNELS
from svm_widgets.variants import TUNABLE


def tunable(model: KernelMachine) -> tuple[str, ...]:
    """The continuous parameters that change this model: the variant's, then the kernel's."""
    of_kernel = KERNELS.get(model.kernel, ()) if isinstance(model.kernel, str) else ()
    return (*model.variant.parameters, *(name for name in of_kernel if name in TUNABLE))


def searched(model: KernelMachine) -> tuple[str, ...]:
    """The one or two parameters of a default grid: the first and last that a score can tune."""
    names = [name for name in tunable(model) if TUNABLE[name].grid]
    return tuple(dict.fromkeys(names[:1] + names[-1:]))


def _unit(problem: Problem, name: str) -> float:
    return TUNABLE[name].unit(problem.variant, problem.split.y, problem.kernel)


def path_values(problem: Problem, name: str) -> Floats:
    return np.asarray(TUNABLE[name].path(_unit(problem, name)), float)


def search_values(problem: Problem, name: str) -> list[float]:
    """Seven values of one of the `searched` parameters."""
    spread = TUNABLE[name].grid
    assert spread is not None
    return spread(_unit(problem, name))
