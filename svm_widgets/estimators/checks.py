"""Checks of an estimator's settings. scikit-learn's own would take as long as a small fit."""

import math
from collections.abc import Callable, Collection
from functools import cache
from numbers import Integral, Real
from typing import Any

import numpy as np

from svm_widgets.errors import checked_number, checked_switch, choose
from svm_widgets.kernels import KERNELS
from svm_widgets.solvers import SELECTION_RULES, SOLVERS
from svm_widgets.variants import TUNABLE

Check = Callable[[str, Any], object]


def _number(allows: Callable[[Any], bool], wanted: str, kind: type = Real) -> Check:
    return lambda name, value: checked_number(name, value, allows, wanted, kind)


def _one_of(*options: object, functions: bool = False) -> Check:
    return lambda name, value: (functions and callable(value)) or choose(name, value, options)


def _switch_or(word: str) -> Check:
    return lambda name, value: (
        (isinstance(value, str) and value == word) or checked_switch(name, value)
    )


def _only(offered: str, refused: str, cure: str) -> Check:
    """For a setting of scikit-learn's whose other value is a different problem from our dual."""

    def check(name: str, value: Any) -> None:
        if choose(name, value, (offered, refused)) == refused:
            raise ValueError(
                f"{name}={refused!r} is not offered; use {name}={offered!r}, or {cure}."
            )

    return check


def _parameter(name: str, value: Any) -> None:
    TUNABLE[name].check(value)


def _optional(check: Check) -> Check:
    return lambda name, value: value is None or check(name, value)


_POSITIVE = _number(lambda value: 0 < value < math.inf, "a finite number above 0")
CHECKS: dict[str, Check] = {
    **dict.fromkeys(TUNABLE, _parameter),
    "kernel": _one_of(*KERNELS, "precomputed", functions=True),
    "degree": _number(lambda degree: 0 <= degree <= 100, "a whole number from 0 to 100", Integral),
    "coef0": _number(math.isfinite, "a finite number"),
    "tol": _POSITIVE,
    "cache_size": _POSITIVE,
    "max_iter": _number(lambda steps: steps >= -1, "an int: the most steps, or -1", Integral),
    "n_jobs": _optional(_number(lambda jobs: jobs != 0, "a number of threads, or None", Integral)),
    "solver": _one_of(*SOLVERS, functions=True),
    "selection": _one_of(*SELECTION_RULES, functions=True),
    "multiclass": _one_of("ovo", "ovr"),
    "decision_function_shape": _one_of("ovr", "ovo"),
    "probability": _switch_or("deprecated"),  # That word is scikit-learn's default.
    "dual": _switch_or("auto"),
    "intercept_scaling": _POSITIVE,
    "penalty": _only("l2", "l1", "sklearn.svm.LinearSVC for a sparse w"),
    "multi_class": _only("ovr", "crammer_singer", "sklearn.svm.LinearSVC for the joint problem"),
    **dict.fromkeys(("fit_intercept", "warm_start", "shrinking", "break_ties"), checked_switch),
}


def check_settings(model: Any, exempt: Collection[str]) -> None:
    """Check every setting that is neither the class's default nor named in `exempt`."""
    for name, default in _checked_defaults(model.__class__):
        if (value := getattr(model, name)) is not default and name not in exempt:
            CHECKS[name](name, value)


@cache
def _checked_defaults(cls: Any) -> list[tuple[str, Any]]:
    return [(name, getattr(cls, name)) for name in CHECKS if hasattr(cls, name)]


def seed_of(random_state: Any) -> int:
    """None means 0, so that every fit can be replayed."""
    if random_state is None or isinstance(random_state, Integral):
        return int(random_state or 0)
    if isinstance(random_state, np.random.RandomState | np.random.Generator):
        return int.from_bytes(random_state.bytes(4))
    raise ValueError(f"random_state={random_state!r} is not valid; use a whole number or None.")
