"""The two ways of writing an SVM: what each quantity is called, and in which units it is shown.

"alpha" minimises ½‖w‖² + C Σ loss, with multipliers α in [0, C]. "lambda" divides that by C, so
it minimises Σ loss + (λ/2)‖w‖², with multipliers γ = α/C in [0, 1]. The letters α, β and γ mean
different things in each, so everything on screen takes its symbols from here.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from svm_widgets.errors import choose
from svm_widgets.variants import PARAMETERS
from svm_widgets.variants.symbols import Symbols, price_symbols

if TYPE_CHECKING:
    from svm_widgets.traces.frame import Frame, Snapshot
    from svm_widgets.variants import Variant
    from svm_widgets.variants.measures import Measure

_SUBSCRIPTS = str.maketrans("0123456789ij", "₀₁₂₃₄₅₆₇₈₉ᵢⱼ")


def number(value: float, digits: int = 3) -> str:
    """A number as a lecturer writes it: a few digits, a true minus sign and no padding."""
    if math.isnan(value):
        return "–"
    if math.isinf(value):
        text = "∞" if value > 0 else "-∞"
    elif 10**digits - 0.5 <= abs(value) < 1e9:
        text = f"{value:,.0f}" if abs(value) >= 9999.5 else f"{value:.0f}"
    else:
        text = f"{value + 0.0:.{digits}g}".replace("e-0", "e-").replace("e+0", "e")
    return text.replace("e+", "e").replace("-", "−")


def apart(first: float, second: float) -> tuple[str, str]:
    """Two numbers, with enough digits to tell them apart."""
    digits = next((d for d in range(3, 9) if number(first, d) != number(second, d)), 3)
    return number(first, digits), number(second, digits)


def error_text(measure: Measure, error: float) -> str:
    return f"{error:.1%}" if measure.is_share and math.isfinite(error) else number(error)


def error_count(measure: Measure, error: float, n: int) -> str:
    """Such as "3 of 60 wrong", or "RMSE 0.21"."""
    if not measure.is_share:
        return f"{measure.name} {number(error)}"
    return f"{round(error * n):,} of {n:,} {'wrong' if measure.has_best else 'outside'}"


def subscript(symbol: str, index: int | str) -> str:
    """("α", 12) gives α₁₂. A star or sign follows the index, as in α₃*."""
    return symbol[0] + str(index).translate(_SUBSCRIPTS) + symbol[1:]


@dataclass(frozen=True)
class Units:
    """Factors that turn a Frame's numbers into a notation's."""

    multiplier: float = 1.0  # For `alpha` and `upper`.
    level: float = 1.0  # For `rho`, `slack`, and any f, w or b that is not divided by ρ.

    @property
    def objective(self) -> float:
        """For the primal and dual objectives and the gap."""
        return self.multiplier * self.level


@dataclass(frozen=True)
class Notation:
    """One textbook's symbols and units."""

    name: str
    title: str
    regulariser: str  # The setting whose control is shown: "C" or "lam".
    kernel_gamma: str  # The symbol for the kernel's `gamma`.
    labels: Mapping[str, str]
    one_sided: Symbols
    two_sided: Symbols
    unit_box: bool  # Whether the objective is divided so that C leaves the multipliers' box.

    def label(self, setting: str) -> str:
        """The text beside a setting's control."""
        return self.labels.get(setting, setting)

    def symbols(self, variant: Variant) -> Symbols:
        if not variant.loss.two_sided:
            return self.one_sided
        # One slack can serve both sides only if they have one linear price.
        is_even = variant.loss.power == 1 and not variant.loss.tilt
        return self.two_sided if is_even else self.two_sided.with_slack_per_side()

    def units(self, frame: Snapshot) -> Units:
        variant = frame.variant
        if not self.unit_box:
            return Units()
        if "C" in variant.parameters:
            return Units(multiplier=1 / frame.problem.parameters["C"])
        if variant.geometry.scale_free:
            # The mean slack replaces the sum, which shrinks w, b and ρ along with the multipliers.
            share = 1 / float(frame.problem.weight.sum())
            return Units(multiplier=share, level=share)
        return Units()

    def factor(self, frame: Snapshot) -> float:
        """Multiply `frame.alpha` and `frame.upper` by this to get this notation's multipliers."""
        return self.units(frame).multiplier

    def variable(self, frame: Frame, variable: int) -> str:
        """One dual variable, under the caller's row number: α₃, α₃* or γ₃⁻."""
        dual = frame.trace.dual
        symbol = self.symbols(frame.variant).multipliers[int(dual.sign[variable] < 0)]
        return subscript(symbol, frame.trace.rows[dual.point[variable]])

    def cap(self, frame: Frame, variables: int | slice = slice(None)) -> str:
        """The upper bound of some variables: "C" where it is C, and else its name or value."""
        dual = frame.trace.dual
        upper, sign = dual.upper[variables], dual.sign[variables]
        if np.min(upper) != np.max(upper) or (frame.variant.loss.tilt and np.ptp(sign)):
            return "the cap"
        return self.bound(frame, float(np.min(upper)) * self.factor(frame), int(np.min(sign) < 0))

    def bound(self, frame: Frame, value: float, side: int = 0) -> str:
        """A cap that is already in this notation's units, by name if it has one.

        `side` is 1 for the variables of sign −1, whose cap differs under a lopsided loss.
        """
        variant, values = frame.variant, frame.problem.parameters
        name, size = price_symbols(variant)[side], 1.0
        if variant.loss.tilt:
            size = abs(side - values[variant.loss.tilt])
        if "C" in values and not self.unit_box:
            name, size = name + "C", size * values["C"]
        elif variant.geometry.scale_free and self.unit_box and (frame.problem.weight == 1).all():
            name, size = "1/n", self.factor(frame)
        return name if name and math.isclose(value, size) else number(value)


_LABELS = {name: parameter.symbol for name, parameter in PARAMETERS.items()}
_LABELS |= {"lam": "λ", "rho": "ρ", "radius": "R"}

NOTATIONS: dict[str, Notation] = {
    "alpha": Notation(
        name="alpha",
        title="C and α",
        regulariser="C",
        kernel_gamma="γ",
        labels=_LABELS | {"gamma": "γ", "fit_intercept": "intercept b"},
        one_sided=Symbols(("α", "α"), ("ξ", "ξ"), ("β", "β"), "y·α"),
        two_sided=Symbols(("α", "α*"), ("ξ", "ξ*"), ("η", "η*"), "α − α*"),
        unit_box=False,
    ),
    "lambda": Notation(
        name="lambda",
        title="λ and γ",
        regulariser="lam",
        kernel_gamma="κ",
        labels=_LABELS | {"gamma": "kernel κ", "fit_intercept": "bias b"},
        one_sided=Symbols(("γ", "γ"), ("ξ", "ξ"), ("β", "β"), "α"),
        two_sided=Symbols(("γ⁺", "γ⁻"), ("ξ", "ξ"), ("β", "β"), "α"),
        unit_box=True,
    ),
}


def as_notation(notation: str | Notation) -> Notation:
    """The notation of that name; a misspelt name is refused with the nearest one."""
    if isinstance(notation, Notation):
        return notation
    return NOTATIONS[choose("notation", notation, NOTATIONS)]
