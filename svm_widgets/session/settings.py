"""The settings of an experiment's model, which outlive a change of variant."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, make_dataclass, replace
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from svm_widgets.datasets import Dataset, is_made_up
from svm_widgets.errors import checked_number, checked_switch, choose
from svm_widgets.estimators import DEFAULTS, SETTINGS, make_model, settings_of
from svm_widgets.estimators.adopt import adopt
from svm_widgets.estimators.checks import CHECKS
from svm_widgets.kernels import KERNELS
from svm_widgets.session.preparation import OwnSteps
from svm_widgets.solvers import solver_for
from svm_widgets.variants import PARAMETERS, VARIANTS

KERNEL_PARAMETERS = ("gamma", "degree", "coef0")
# The estimator's settings that an explorer has as traits, in the order in which a title names them.
_FOR_ESTIMATOR = [*PARAMETERS, "kernel", *KERNEL_PARAMETERS, "fit_intercept", "solver", "selection"]
_FOR_ESTIMATOR += ["tol", "random_state", "multiclass"]
_EstimatorSettings: Any = make_dataclass(
    "_EstimatorSettings", [(name, Any, DEFAULTS[name]) for name in _FOR_ESTIMATOR], frozen=True
)
# With gamma="scale" the kernel follows the data's variance, so moving a point that is not a
# support vector would change the fit. The made-up data sets are on a scale that this suits.
MADE_UP_GAMMA = 0.5
# The default cubic has no terms of lower degree, and so cannot even part two rings.
MADE_UP_POLY = {"degree": 2, "coef0": 1.0}
# Settings in one target's units do not suit a target that spreads this many times more or less.
OTHER_SCALE = 3.0


class DataKind(NamedTuple):
    """What the settings' starting values depend on."""

    is_made_up: bool = False
    is_prepared: bool = False
    unit: float = 1.0
    """Of the parameters that are in the target's units."""
    spread: float | None = None
    """Of the last regression target."""


@dataclass(frozen=True)
class Settings(_EstimatorSettings):
    """A value for every parameter of every variant; a model takes those that it has.

    Until the user has `chosen` it, a setting has the value that suits the data, variant and kernel.
    """

    variant: str = "c-svc"
    classes: tuple[Any, ...] | None = None
    """Of more than two classes, those of the problem to step through; None for the first."""
    standardise: bool = False
    split: float = 0.0
    """The share of the rows that is held out, unless test data was given."""
    own: OwnSteps | None = None
    others: Mapping[str, Any] = field(default_factory=dict)
    """The estimator's remaining parameters, such as `class_weight` and `max_iter`."""
    chosen: frozenset[str] = field(default=frozenset(), compare=False)
    kind: DataKind = field(default=DataKind(), compare=False)

    @classmethod
    def of(cls, model: Any) -> Settings:
        """The settings of an SVM, ours or scikit-learn's, or the defaults for a variant's name."""
        if isinstance(model, str):
            return cls(variant=choose("model", model, VARIANTS))
        adopted = adopt(model)
        model = adopted.model
        variant = model.variant
        parameters = settings_of(model).items()
        given = {k: v for k, v in parameters if k in _KNOWN and k not in variant.fixed}
        own = OwnSteps(adopted)
        return cls(variant=variant.name, own=own).changed(standardise=bool(own.scaler), **given)

    @property
    def lam(self) -> float:
        """1/C, without the rounding error that 1 / (1 / 49) has."""
        short = float(f"{1 / self.C:.15g}")
        return short if 1 / short == self.C else 1 / self.C

    @property
    def preprocesses(self) -> bool:
        return self.standardise or bool(self.own and self.own.steps)

    def for_data(self, dataset: Dataset) -> Settings:
        """These settings for other data, which is given as it was loaded."""
        old, y = self.kind, np.asarray(dataset.y)
        # Whole numbers that were loaded as classes are amounts to a regression.
        has_amounts = VARIANTS[self.variant].task == "regression" and y.dtype.kind in "iuf"
        spread = float(y.std()) if has_amounts else 0.0
        unit = float(f"{spread:.2g}") if spread and dataset.is_prepared else 1.0
        kind = DataKind(is_made_up(dataset.name), dataset.is_prepared, unit, spread or old.spread)
        if kind == old:
            return self
        moved = self._with(kind=kind)
        if not spread or not old.spread or 1 / OTHER_SCALE < spread / old.spread < OTHER_SCALE:
            return moved
        stale = {name: moved._starts[name] for name in self._in_target_units}
        return replace(moved, chosen=moved.chosen - stale.keys(), **stale)

    @property
    def _in_target_units(self) -> list[str]:
        variant = VARIANTS[self.variant]
        return [name for name, parameter in PARAMETERS.items() if parameter.follows_y(variant)]

    @property
    def _starts(self) -> dict[str, Any]:
        """Each setting's value until it is chosen."""
        kind, starts = self.kind, {name: DEFAULTS[name] for name in _FOR_ESTIMATOR}
        starts |= {name: float(f"{starts[name] * kind.unit:.2g}") for name in self._in_target_units}
        if kind.is_made_up:
            starts |= {"gamma": MADE_UP_GAMMA, **(MADE_UP_POLY if self.kernel == "poly" else {})}
        return {**starts, "standardise": kind.is_prepared}

    def _with(self, **values: Any) -> Settings:
        """A copy with these values, in which the settings that were not chosen follow suit."""
        new, before = replace(self, **values), self._starts
        after = new._starts.items()
        return replace(new, **{k: v for k, v in after if k not in new.chosen and v != before[k]})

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
        others, chosen = {**self.others, **changes}, self.chosen | own.keys()
        return self._with(variant=variant, others=others, chosen=frozenset(chosen), **own)

    def applies(self, name: str) -> bool:
        """Whether the setting has any effect on this variant, kernel and solver."""
        variant = VARIANTS[self.variant]
        if name == "lam" or name in PARAMETERS:
            return ("C" if name == "lam" else name) in variant.parameters
        if name in KERNEL_PARAMETERS:
            return isinstance(self.kernel, str) and name in KERNELS[self.kernel]
        if name == "selection":
            return solver_for(self.solver).takes_smo_steps
        if name in ("multiclass", "classes"):
            return variant.task == "classification"
        return name != "fit_intercept" or variant.optional_intercept

    def model(self) -> Any:
        """The unfitted estimator."""
        values = {name: getattr(self, name) for name in _FOR_ESTIMATOR if self.applies(name)}
        like = type(self.own.adopted.model) if self.own else None
        return make_model(self.variant, like, **self.others, **values)

    def quick_model(self) -> Any:
        """The estimator for views that need many optima; a teaching solver would be too slow."""
        is_quick = self.applies("selection") and isinstance(self.selection, str)
        fast = {name: DEFAULTS[name] for name in ("solver", "selection")}
        return (self if is_quick else self.changed(**fast)).model()


def _without_slack(variant: str) -> str:
    """The variant that `variant` becomes at C = ∞."""
    if hard := VARIANTS[variant].without_slack:
        return hard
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
_FIELDS = [*_FOR_ESTIMATOR, *_READERS]
SETTING_NAMES = tuple(dict.fromkeys(["variant", "kernel", "lam", *_FIELDS]))
# The loss is what tells some variants apart, so it is set through the variant.
_KNOWN = sorted(
    {*SETTINGS, *SETTING_NAMES} - {k for v in VARIANTS.values() for k in v.fixed} | {"C"}
)
