"""The settings of an experiment's model, which outlive a change of variant."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from numbers import Real
from typing import Any

from svm_widgets.errors import choose
from svm_widgets.estimators import SETTINGS, make_model
from svm_widgets.estimators.adopt import adopt
from svm_widgets.estimators.parameters import CHECKS
from svm_widgets.kernels import KERNELS
from svm_widgets.variants import VARIANTS

KERNEL_PARAMETERS = ("gamma", "degree", "coef0")
VARIANT_PARAMETERS = ("C", "nu", "epsilon")


@dataclass(frozen=True)
class Settings:
    """A value for every parameter of every variant; a model takes those that it has."""

    variant: str = "c-svc"
    kernel: Any = "rbf"
    C: float = 1.0
    nu: float = 0.5
    epsilon: float = 0.1
    gamma: float | str = "scale"
    degree: int = 3
    coef0: float = 0.0
    fit_intercept: bool = True
    solver: str = "auto"
    selection: Any = "second_order"
    tol: float = 1e-3
    random_state: int | None = None
    others: Mapping[str, Any] = field(default_factory=dict)
    """The estimator's remaining parameters, such as `class_weight` and `max_iter`."""

    @classmethod
    def of(cls, model: Any) -> Settings:
        """The settings of an SVM, ours or scikit-learn's, or the defaults for a variant's name."""
        if isinstance(model, str):
            return cls(variant=choose("model", model, VARIANTS))
        adopted = adopt(model)
        if adopted.preprocessing is not None or adopted.encoder is not None:
            raise ValueError(
                "The explorer draws the SVM's own inputs, and this Pipeline changes them first. "
                "Pass pipeline[:-1].fit_transform(X) as the data and pipeline[-1] as the model."
            )
        model = adopted.model
        variant = model.variant
        given = {k: v for k, v in model.get_params(deep=False).items() if k not in variant.fixed}
        return cls(variant=variant.name).changed(**given)

    @property
    def lam(self) -> float:
        return 1 / self.C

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
        if name == "lam" or name in VARIANT_PARAMETERS:
            return ("C" if name == "lam" else name) in variant.parameters
        if name in KERNEL_PARAMETERS:
            return isinstance(self.kernel, str) and name in KERNELS[self.kernel]
        if name == "selection":
            return self.solver != "qp"
        return name != "fit_intercept" or variant.optional_intercept

    def model(self) -> Any:
        """The unfitted estimator."""
        values = {name: getattr(self, name) for name in _FIELDS if self.applies(name)}
        return make_model(self.variant, **self.others, **values)


def _without_slack(variant: str) -> str:
    """The variant that `variant` becomes at C = ∞."""
    for candidate in VARIANTS.values():
        if candidate.loss.hard and candidate.estimator == VARIANTS[variant].estimator:
            return candidate.name
    raise ValueError(
        f"C=inf (lam=0) asks for a hard margin, which {variant} lacks; use a finite C."
    )


def checked_number(
    name: str, value: Any, allows: Callable[[Any], bool], wanted: str, kind: type = Real
) -> Any:
    """Return `value` if it is a number that `allows` accepts; otherwise say what is `wanted`."""
    if isinstance(value, bool) or not isinstance(value, kind) or not allows(value):
        raise ValueError(f"{name}={value!r} is not valid; use {wanted}.")
    return value


def _checked_lam(value: Any) -> float:
    return checked_number("lam", value, lambda lam: 0 <= lam < math.inf, "a finite number >= 0")


_FIELDS = [entry.name for entry in fields(Settings) if entry.name not in ("variant", "others")]
SETTING_NAMES = ("variant", "lam", *_FIELDS)
# The loss is what tells some variants apart, so it is set through the variant.
_KNOWN = sorted(
    {*SETTINGS, *SETTING_NAMES} - {k for v in VARIANTS.values() for k in v.fixed} | {"C"}
)
