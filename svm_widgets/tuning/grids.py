"""The values of each parameter that a path or a search tries when the user names none."""

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.estimators import KernelMachine
from svm_widgets.estimators.problems import Problem
from svm_widgets.kernels import KERNELS
from svm_widgets.variants import PARAMETERS
from svm_widgets.variants.spacing import decades_around, powers_of_two


def tunable(model: KernelMachine) -> tuple[str, ...]:
    """The continuous parameters that change this model: the variant's, then the kernel's gamma."""
    has_gamma = isinstance(model.kernel, str) and "gamma" in KERNELS.get(model.kernel, ())
    return (*model.variant.parameters, *["gamma"] * has_gamma)


def searched(model: KernelMachine) -> tuple[str, ...]:
    """The one or two parameters of a default grid: the first and last that a score can tune."""
    names = [name for name in tunable(model) if name == "gamma" or PARAMETERS[name].grid]
    return tuple(dict.fromkeys(names[:1] + names[-1:]))


def _unit(problem: Problem, name: str) -> float:
    """The value of a parameter that suits the scale of the data."""
    if name == "gamma":
        return float(getattr(problem.kernel, "gamma")) or 1.0  # noqa: B009
    follows_y = PARAMETERS[name].follows_y(problem.variant)
    return (float(problem.split.y.std()) or 1.0) if follows_y else 1.0


def path_values(problem: Problem, name: str) -> Floats:
    spread = decades_around if name == "gamma" else PARAMETERS[name].path
    return np.asarray(spread(_unit(problem, name)), float)


def search_values(problem: Problem, name: str) -> list[float]:
    """Seven values of one of the `searched` parameters."""
    if name == "gamma":
        return powers_of_two(_unit(problem, name), range(-8, 5, 2))
    spread = PARAMETERS[name].grid
    assert spread is not None
    return spread(_unit(problem, name))
