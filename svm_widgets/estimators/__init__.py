"""scikit-learn's interface to the variants."""

import copy
from typing import Any

from svm_widgets.errors import choose
from svm_widgets.estimators.base import KernelMachine
from svm_widgets.estimators.classifiers import LSSVC, SVC, NuSVC
from svm_widgets.estimators.detectors import SVDD, OneClassSVM
from svm_widgets.estimators.regressors import LSSVR, SVR, NuSVR, QuantileSVR
from svm_widgets.variants import VARIANTS

ESTIMATORS: dict[str, type[KernelMachine]] = {
    variant.estimator: globals()[variant.estimator] for variant in VARIANTS.values()
}
DEFAULTS: dict[str, Any] = {
    name: field.default
    for cls in reversed(ESTIMATORS.values())
    for name, field in cls.__dataclass_fields__.items()
}
"""Every setting's default. Where estimators differ, it is that of the first one, `SVC`."""
SETTINGS = sorted(DEFAULTS)


def make_model(variant: str, **settings: Any) -> KernelMachine:
    """The estimator of a variant. Settings that only other variants have are left out."""
    declared = VARIANTS[choose("variant", variant, VARIANTS)]
    cls = ESTIMATORS[declared.estimator]
    for name in settings:
        choose("setting", name, SETTINGS)
    own = {name: value for name, value in settings.items() if name in cls.__dataclass_fields__}
    return cls(**{**own, **declared.fixed})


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
    fresh = type(model)(**{name: getattr(model, name) for name in model.__dataclass_fields__})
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
    "NuSVC",
    "NuSVR",
    "OneClassSVM",
    "QuantileSVR",
    "fresh_copy",
    "make_model",
]
