"""The settings of an experiment's model, which outlive a change of variant."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, make_dataclass, replace
from numbers import Real
from typing import Any

import numpy as np

from svm_widgets.errors import checked_number, checked_switch, choose
from svm_widgets.estimators import SETTINGS, make_model
from svm_widgets.estimators.adopt import adopt
from svm_widgets.estimators.checks import CHECKS
from svm_widgets.kernels import KERNELS
from svm_widgets.session.preparation import OwnSteps
from svm_widgets.variants import PARAMETERS, VARIANTS

KERNEL_PARAMETERS = ("gamma", "degree", "coef0")
_VariantParameters: Any = make_dataclass(
    "_VariantParameters",
    [(name, float, parameter.default) for name, parameter in PARAMETERS.items()],
    frozen=True,
)


@dataclass(frozen=True)
class Settings(_VariantParameters):
    """A value for every parameter of every variant; a model takes those that it has."""

    variant: str = "c-svc"
    kernel: Any = "rbf"
    gamma: float | str = "scale"
    degree: int = 3
    coef0: float = 0.0
    fit_intercept: bool = True
    solver: str = "auto"
    selection: Any = "second_order"
    tol: float = 1e-3
    random_state: int | None = None
    multiclass: str = "ovo"
    classes: tuple[Any, ...] | None = None
    """Of more than two classes, those of the problem to step through; None for the first."""
    standardise: bool = False
    split: float = 0.0
    """The share of the rows that is held out, unless test data was given."""
    own: OwnSteps | None = None
    others: Mapping[str, Any] = field(default_factory=dict)
    """The estimator's remaining parameters, such as `class_weight` and `max_iter`."""

    @classmethod
    def of(cls, model: Any) -> Settings:
        """The settings of an SVM, ours or scikit-learn's, or the defaults for a variant's name."""
        if isinstance(model, str):
            return cls(variant=choose("model", model, VARIANTS))
        adopted = adopt(model)
        model = adopted.model
        variant = model.variant
        parameters = model.get_params(deep=False).items()
        given = {k: v for k, v in parameters if k in _KNOWN and k not in variant.fixed}
        own = OwnSteps(adopted)
        return cls(variant=variant.name, own=own, standardise=own.ends_in_scaler).changed(**given)

    @property
    def lam(self) -> float:
        return 1 / self.C

    @property
    def preprocesses(self) -> bool:
        own = self.own
        steps = (
            () if own is None or own.adopted.preprocessing is None else own.adopted.preprocessing
        )
        return self.standardise or len(steps) > (own is not None and own.ends_in_scaler)

    def changed(self, **changes: Any) -> Settings:
        """A copy with these values. A bad one raises ValueError."""
        if "lam" in changes and "C" in changes:
            raise ValueError("lam is 1/C, so the two cannot both be set; give one of them.")
        if "lam" in changes:
            lam = _checked_lam(changes.pop("lam"))
            changes["C"] = 1 / lam if lam else math.inf
        variant = choose("variant", changes.pop("variant", self.variant), VARIANTS)
        if isinstance(changes.get("C"), Real) and changes["C"] == math.inf:
            variant = _without_slack(variant)
            del changes["C"]
        for name, value in changes.items():
            choose("setting", name, _KNOWN)
            if name in CHECKS:
                CHECKS[name](name, value)
        changes |= {name: read(changes[name]) for name, read in _READERS.items() if name in changes}
        if changes.get("kernel") == "precomputed":
            raise ValueError(
                "kernel='precomputed' gives no values between the points, so there is nothing to "
                "draw; pass the features, and the kernel as a function."
            )
        own = {name: changes.pop(name) for name in _FIELDS if name in changes}
        return replace(self, variant=variant, others={**self.others, **changes}, **own)

    def applies(self, name: str) -> bool:
        """Whether the setting has any effect on this variant, kernel and solver."""
        variant = VARIANTS[self.variant]
        if name == "lam" or name in PARAMETERS:
            return ("C" if name == "lam" else name) in variant.parameters
        if name in KERNEL_PARAMETERS:
            return isinstance(self.kernel, str) and name in KERNELS[self.kernel]
        if name == "selection":
            return self.solver != "qp"
        if name in ("multiclass", "classes"):
            return variant.task == "classification"
        return name != "fit_intercept" or variant.optional_intercept

    def model(self) -> Any:
        """The unfitted estimator."""
        values = {name: getattr(self, name) for name in _FOR_ESTIMATOR if self.applies(name)}
        return make_model(self.variant, **self.others, **values)


def _without_slack(variant: str) -> str:
    """The variant that `variant` becomes at C = ∞."""
    for candidate in VARIANTS.values():
        if candidate.loss.hard and candidate.estimator == VARIANTS[variant].estimator:
            return candidate.name
    raise ValueError(
        f"C=inf (lam=0) asks for a hard margin, which {variant} lacks; use a finite C."
    )


def _checked_lam(value: Any) -> float:
    return checked_number("lam", value, lambda lam: 0 <= lam < math.inf, "a finite number >= 0")


def _as_labels(given: Any) -> tuple[Any, ...] | None:
    labels = given if isinstance(given, list | tuple | np.ndarray) else [given]
    plain = tuple(label.item() if isinstance(label, np.generic) else label for label in labels)
    return None if given is None else plain


# The settings that are the explorer's and not the estimator's, each with its check.
_READERS: dict[str, Callable[[Any], Any]] = {
    "classes": _as_labels,
    "standardise": lambda on: checked_switch("standardise", on),
    "split": lambda share: checked_number(
        "split", share, lambda share: 0 <= share <= 0.9, "a share of the rows from 0 to 0.9"
    ),
}
_FIELDS = [f.name for f in fields(Settings) if f.name not in ("variant", "own", "others")]
_FOR_ESTIMATOR = [name for name in _FIELDS if name not in _READERS]
# In the order in which a title names them.
SETTING_NAMES = tuple(dict.fromkeys(["variant", "kernel", "lam", *_FIELDS]))
# The loss is what tells some variants apart, so it is set through the variant.
_KNOWN = sorted(
    {*SETTINGS, *SETTING_NAMES} - {k for v in VARIANTS.values() for k in v.fixed} | {"C"}
)
