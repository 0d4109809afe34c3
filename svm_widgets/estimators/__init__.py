"""scikit-learn's interface to the variants."""

import copy
from collections.abc import Callable
from functools import cache
from inspect import signature
from typing import Any

from svm_widgets.errors import choose
from svm_widgets.estimators.base import KernelMachine
from svm_widgets.estimators.classifiers import LSSVC, SVC, NuSVC
from svm_widgets.estimators.detectors import SVDD, OneClassSVM
from svm_widgets.estimators.linear_models import LinearModel, LinearSVC, LinearSVR
from svm_widgets.estimators.regressors import LSSVR, SVR, NuSVR, QuantileSVR
from svm_widgets.variants import VARIANTS

ESTIMATORS: dict[str, type[KernelMachine]] = {
    variant.estimator: globals()[variant.estimator] for variant in VARIANTS.values()
}
LINEAR_MODELS: tuple[type[KernelMachine], ...] = (LinearSVC, LinearSVR)


def _defaults_of(cls: type) -> dict[str, Any]:
    """The parameters of an estimator class, with their defaults."""
    found: dict[str, Any] = {}
    for name, parameter in signature(cls).parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:  # A subclass that passes the others on.
            return _defaults_of(cls.__mro__[1]) | found
        found[name] = parameter.default
    return found


defaults_of: Callable[[type], dict[str, Any]] = cache(_defaults_of)
DEFAULTS: dict[str, Any] = {
    name: default
    for cls in reversed([*ESTIMATORS.values(), *LINEAR_MODELS])
    for name, default in defaults_of(cls).items()
}
"""Every setting's default. Where estimators differ, it is that of the first one, `SVC`."""
SETTINGS = sorted(DEFAULTS)


def make_model(variant: str, like: type | None = None, /, **settings: Any) -> KernelMachine:
    """The estimator of a variant. Settings that only other estimators have are left out.

    It is of the class `like`, such as `LinearSVC`, if that class can have these settings.
    """
    declared = VARIANTS[choose("variant", variant, VARIANTS)]
    cls = ESTIMATORS[declared.estimator]
    for name in settings:
        choose("setting", name, SETTINGS)
    settings |= declared.fixed
    if like is not None and issubclass(like, cls) and _allows(like, settings):
        cls = like
    elif like is not None and issubclass(like, LinearModel):
        settings.pop("max_iter", None)  # There it counts passes, and here it would count steps.
    return cls(**{name: value for name, value in settings.items() if name in defaults_of(cls)})


def _allows(cls: type[KernelMachine], settings: dict[str, Any]) -> bool:
    """Whether `settings` agree with what the class has fixed, where that changes the model."""
    fixed = {"kernel", "multiclass", "probability"} & set(settings) - set(defaults_of(cls))
    return all(settings[name] == getattr(cls, name) for name in fixed if hasattr(cls, name))


def settings_of(model: KernelMachine) -> dict[str, Any]:
    """What `make_model` needs to make this model again, with its class as `like`."""
    shown = [name for name in ("kernel", "multiclass") if hasattr(model, name)]
    return {name: getattr(model, name) for name in [*shown, *defaults_of(type(model))]}


def fresh_copy(model: Any) -> KernelMachine:
    """An unfitted estimator with the settings of `model`, which may be a variant's name."""
    if isinstance(model, str):
        return make_model(model)
    if not isinstance(model, KernelMachine):
        raise ValueError(
            f"This needs an estimator of svm_widgets, not {type(model).__name__}; "
            "pass one such as sw.SVC(), with X already preprocessed."
        )
    # scikit-learn's clone would inspect the signature three times, and copy a selection rule.
    fresh = type(model)(**{name: getattr(model, name) for name in defaults_of(type(model))})
    fresh.random_state = copy.deepcopy(model.random_state)
    return fresh


__all__ = [
    "DEFAULTS",
    "ESTIMATORS",
    "LSSVC",
    "LSSVR",
    "SVC",
    "SVDD",
    "SVR",
    "KernelMachine",
    "LinearSVC",
    "LinearSVR",
    "NuSVC",
    "NuSVR",
    "OneClassSVM",
    "QuantileSVR",
    "fresh_copy",
    "make_model",
    "settings_of",
]
