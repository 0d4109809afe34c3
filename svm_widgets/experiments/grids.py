"""The values of each parameter that a path or a search tries when the user names none."""

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.estimators import KernelMachine
from svm_widgets.estimators.problems import Problem
from svm_widgets.kernels import KERNELS


def tunable(model: KernelMachine) -> tuple[str, ...]:
    """The continuous parameters that change this model: the variant's, then the kernel's gamma."""
    has_gamma = isinstance(model.kernel, str) and "gamma" in KERNELS.get(model.kernel, ())
    return (*model.variant.parameters, *["gamma"] * has_gamma)


def _unit(problem: Problem, name: str) -> float:
    """The value of C, ε or gamma that suits the scale of the data."""
    if name == "gamma":
        return float(getattr(problem.kernel, "gamma")) or 1.0  # noqa: B009
    variant = problem.variant
    follows_y = variant.task == "regression" and (name == "epsilon" or variant.loss.power == 1)
    return (float(problem.split.y.std()) or 1.0) if follows_y else 1.0


def path_values(problem: Problem, name: str, count: int = 50) -> Floats:
    if name == "nu":
        return np.linspace(1 / count, 1, count)
    if name == "epsilon":
        return np.linspace(0, 2 * _unit(problem, name), count)
    return 10.0 ** np.round(np.log10(_unit(problem, name))) * np.logspace(-2, 2, count)


def search_values(problem: Problem, name: str) -> list[float]:
    """Seven values. Powers of 2 are customary, and exact in any notation."""
    if name == "nu":
        return [0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8]
    powers = {"C": range(-2, 11, 2), "gamma": range(-8, 5, 2), "epsilon": range(-6, 1)}[name]
    return [2.0 ** (round(float(np.log2(_unit(problem, name)))) + power) for power in powers]
