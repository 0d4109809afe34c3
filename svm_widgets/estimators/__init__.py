"""scikit-learn's interface to the variants."""

from typing import Any

from svm_widgets.errors import choose
from svm_widgets.estimators.base import KernelMachine
from svm_widgets.estimators.classifiers import LSSVC, SVC, NuSVC
from svm_widgets.estimators.detectors import SVDD, OneClassSVM
from svm_widgets.estimators.regressors import LSSVR, SVR, NuSVR
from svm_widgets.variants import VARIANTS

ESTIMATORS: dict[str, type[KernelMachine]] = {
    cls.__name__: cls for cls in (SVC, NuSVC, LSSVC, SVR, NuSVR, LSSVR, OneClassSVM, SVDD)
}
SETTINGS = sorted({name for cls in ESTIMATORS.values() for name in cls.__dataclass_fields__})


def make_model(variant: str, **settings: Any) -> KernelMachine:
    """The estimator of a variant. Settings that only other variants have are left out."""
    declared = VARIANTS[choose("variant", variant, VARIANTS)]
    cls = ESTIMATORS[declared.estimator]
    for name in settings:
        choose("setting", name, SETTINGS)
    own = {name: value for name, value in settings.items() if name in cls.__dataclass_fields__}
    return cls(**{**own, **declared.fixed})


__all__ = [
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
    "make_model",
]
