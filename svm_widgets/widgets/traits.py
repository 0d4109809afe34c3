"""The settings that can be assigned, observed and linked, and the rules for their values."""

import math
from collections.abc import Callable, Iterable
from typing import Any

import traitlets

from svm_widgets.errors import checked_number, checked_switch, choose
from svm_widgets.traces.notation import NOTATIONS
from svm_widgets.variants import PARAMETERS
from svm_widgets.widgets.controls.settings import CONTROLS
from svm_widgets.widgets.panels import VIEWS

_ParameterTraits: Any = type(
    "_ParameterTraits",
    (traitlets.HasTraits,),
    {name: traitlets.Any(help=parameter.meaning) for name, parameter in PARAMETERS.items()},
)


class SettingTraits(_ParameterTraits):
    """They are of any type, so that a bad value meets our message rather than a generic one."""

    variant = traitlets.Any(help="A name in sw.VARIANTS.")
    kernel = traitlets.Any(help="A kernel's name, or a function of two arrays of points.")
    lam = traitlets.Any(help="The weight of the regulariser, 1/C.")
    gamma = traitlets.Any(help="The kernel's parameter: a number, 'scale' or 'auto'.")
    degree = traitlets.Any()
    coef0 = traitlets.Any()
    fit_intercept = traitlets.Any()
    solver = traitlets.Any()
    selection = traitlets.Any(help="A rule's name, or a function from an Iterate to variables.")
    tol = traitlets.Any()
    random_state = traitlets.Any()
    multiclass = traitlets.Any(help="'ovo' (one-vs-one) or 'ovr' (one-vs-rest).")
    classes = traitlets.Any(help="The labels of the problem to step through; None for the first.")
    standardise = traitlets.Any(help="Whether each feature is scaled to mean 0 and variance 1.")
    split = traitlets.Any(help="The share of the rows that is held out of the training.")

    views = traitlets.Any(("data", "duals", "convergence"), help="Names in sw.VIEWS.")
    controls = traitlets.Any(None, help="The controls to show where they apply; None for all.")
    axes = traitlets.Any("auto", help="'auto', 'components', 'exact', or one or two features.")
    notation = traitlets.Any("alpha", help="'alpha' or 'lambda'.")
    check = traitlets.Any(False, help="Whether cvxopt's solution is laid over the fit.")
    speed = traitlets.Any(5.0, help="Steps a second during play.")
    slow_motion = traitlets.Any(False, help="Whether each step is taken in four phases.")


def _names(what: str, given: Any, options: Iterable[str]) -> tuple[str, ...]:
    names = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return tuple(dict.fromkeys(choose(what, name, options) for name in names))


def _views(given: Any) -> tuple[str, ...]:
    if not (names := _names("view", given, VIEWS)):
        raise ValueError(f"views={given!r} leaves nothing to see; name one or more of {VIEWS}.")
    return names


DISPLAY_CHECKS: dict[str, Callable[[Any], Any]] = {
    "views": _views,
    "controls": lambda given: None if given is None else _names("control", given, CONTROLS),
    "axes": lambda given: given,  # The board checks it against its data.
    "notation": lambda name: choose("notation", name, NOTATIONS),
    "check": lambda on: checked_switch("check", on),
    "speed": lambda speed: checked_number(
        "speed", speed, lambda rate: 0 < rate < math.inf, "a number of steps a second above 0"
    ),
    "slow_motion": lambda on: checked_switch("slow_motion", on),
}
