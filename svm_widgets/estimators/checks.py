"""Checks of an estimator's settings. scikit-learn's own would take as long as a small fit."""

import math
from collections.abc import Callable, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np

from svm_widgets.errors import checked_number, checked_switch, choose
from svm_widgets.kernels import KERNELS
from svm_widgets.solvers import SELECTION_RULES, SOLVERS
from svm_widgets.variants import PARAMETERS

Check = Callable[[str, Any], object]


def _number(allows: Callable[[Any], bool], wanted: str, kind: type = Real) -> Check:
    return lambda name, value: checked_number(name, value, allows, wanted, kind)


def _one_of(*options: object, functions: bool = False) -> Check:
    return lambda name, value: (functions and callable(value)) or choose(name, value, options)


def _gamma(name: str, value: Any) -> None:
    if isinstance(value, str):
        choose(name, value, ("scale", "auto"))
    else:
        wanted = "a number >= 0, 'scale' or 'auto'"
        checked_number(name, value, lambda gamma: 0 <= gamma < math.inf, wanted)


def _probability(name: str, value: Any) -> None:
    if value not in (False, "deprecated"):
        raise ValueError(
            "probability=True is not offered, and scikit-learn is removing it too; "
            "use sklearn.calibration.CalibratedClassifierCV(model, ensemble=False)."
        )


def _optional(check: Check) -> Check:
    return lambda name, value: value is None or check(name, value)


_POSITIVE = _number(lambda value: 0 < value < math.inf, "a finite number above 0")
CHECKS: dict[str, Check] = {
    **{name: _number(each.allows, each.wanted) for name, each in PARAMETERS.items()},
    "kernel": _one_of(*KERNELS, "precomputed", functions=True),
    "gamma": _gamma,
    "degree": _number(lambda degree: 0 <= degree <= 100, "a whole number from 0 to 100", Integral),
    "coef0": _number(math.isfinite, "a finite number"),
    "tol": _POSITIVE,
    "cache_size": _POSITIVE,
    "max_iter": _number(lambda steps: steps >= -1, "an int: the most steps, or -1", Integral),
    "n_jobs": _optional(_number(lambda jobs: jobs != 0, "a number of threads, or None", Integral)),
    "solver": _one_of(*SOLVERS),
    "selection": _one_of(*SELECTION_RULES, functions=True),
    "multiclass": _one_of("ovo", "ovr"),
    "decision_function_shape": _one_of("ovr", "ovo"),
    "probability": _probability,
    **dict.fromkeys(("fit_intercept", "warm_start", "shrinking", "break_ties"), checked_switch),
}


def check_settings(model: Any, exempt: Mapping[str, object]) -> None:
    """Check every setting that is neither the class's default nor named in `exempt`."""
    defaults = type(model)
    for name, value in vars(model).items():
        if name in CHECKS and value is not getattr(defaults, name) and name not in exempt:
            CHECKS[name](name, value)


def seed_of(random_state: Any) -> int:
    """None means 0, so that every fit can be replayed."""
    if random_state is None or isinstance(random_state, Integral):
        return int(random_state or 0)
    if isinstance(random_state, np.random.RandomState | np.random.Generator):
        return int.from_bytes(random_state.bytes(4))
    raise ValueError(f"random_state={random_state!r} is not valid; use a whole number or None.")
