"""Each parameter of the variants, and the kernel's gamma, declared once.

Its check, slider, trait, option of `%svm`, label, default path and default grid follow from here.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.errors import checked_number, choose
from svm_widgets.variants.spacing import Sizes, decades_around, powers_of_two, round_numbers
from svm_widgets.variants.variant import Variant


@dataclass(frozen=True)
class Parameter:
    name: str
    symbol: str
    meaning: str
    default: Any
    allows: Callable[[float], bool]
    wanted: str
    """What `allows` accepts, in words."""
    stops: Callable[[Sizes], Iterable[float]]
    """Where its slider stops."""
    path: Callable[[float], Iterable[float]]
    """The values of a default path, given its `unit`."""
    grid: Callable[[float], list[float]] | None
    """Likewise for a default search. None if it says what to estimate, which no score can tune."""
    follows_y: Callable[[Variant], bool] = lambda _: False
    """Whether it is in the target's units in this variant."""
    is_log: bool = False
    of_kernel: bool = False
    """Whether it is an attribute of the kernel, so that each value has its own matrix K."""
    rules: tuple[str, ...] = ()
    """Words that may stand for a value which is worked out from the data."""

    def check(self, value: Any) -> None:
        """Raise ValueError, with the cure, unless `value` is allowed."""
        if self.rules and isinstance(value, str):
            choose(self.name, value, self.rules)
        else:
            checked_number(self.name, value, self.allows, self.wanted)

    def unit(self, variant: Variant, y: Floats, kernel: object) -> float:
        """A value that suits the scale of the data."""
        if self.of_kernel:
            return float(getattr(kernel, self.name)) or 1.0
        return (float(y.std()) or 1.0) if self.follows_y(variant) else 1.0


_DECLARATIONS = (
    Parameter(
        name="C",
        symbol="C",
        meaning="the price of slack",
        default=1.0,
        allows=lambda C: 0 < C < math.inf,
        wanted="a finite number above 0",
        stops=lambda sizes: round_numbers(-2, 3 + sizes.target_decade),
        path=decades_around,
        grid=lambda unit: powers_of_two(unit, range(-2, 11, 2)),
        follows_y=lambda variant: variant.task == "regression" and variant.loss.power == 1,
        is_log=True,
    ),
    Parameter(
        name="nu",
        symbol="ν",
        meaning="the bound on the shares of errors and of support vectors",
        default=0.5,
        allows=lambda nu: 0 < nu <= 1,
        wanted="a share above 0 and at most 1",
        stops=lambda _: (share / 100 for share in range(1, 101)),
        path=lambda _: np.linspace(0.02, 1, 50),
        grid=lambda _: [0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8],
    ),
    Parameter(
        name="epsilon",
        symbol="ε",
        meaning="the half width of the tube",
        default=0.1,
        allows=lambda epsilon: 0 <= epsilon < math.inf,
        wanted="a finite number >= 0",
        stops=lambda sizes: (sizes.tube * share / 100 for share in range(101)),
        path=lambda unit: np.linspace(0, 2 * unit, 50),
        grid=lambda unit: powers_of_two(unit, range(-6, 1)),
        follows_y=lambda _: True,
    ),
    Parameter(
        name="quantile",
        symbol="τ",
        meaning="the share of the targets that should lie below the fit",
        default=0.5,
        allows=lambda quantile: 0 < quantile < 1,
        wanted="a share above 0 and below 1, such as 0.9 for the 90th percentile",
        stops=lambda _: (share / 100 for share in range(1, 100)),
        path=lambda _: np.arange(1, 100, 2) / 100,
        grid=None,
    ),
)
PARAMETERS = {parameter.name: parameter for parameter in _DECLARATIONS}
"""Those that variants have."""

GAMMA = Parameter(
    name="gamma",
    symbol="γ",
    meaning="the kernel's parameter: the larger, the narrower the kernel",
    default="scale",
    allows=lambda gamma: 0 <= gamma < math.inf,
    wanted="a number >= 0, 'scale' or 'auto'",
    stops=lambda sizes: round_numbers(sizes.gamma_decade - 2, sizes.gamma_decade + 2),
    path=decades_around,
    grid=lambda unit: powers_of_two(unit, range(-8, 5, 2)),
    is_log=True,
    of_kernel=True,
    rules=("scale", "auto"),
)
TUNABLE = {**PARAMETERS, GAMMA.name: GAMMA}
"""All that a path or a search can run along."""

STOPS: dict[str, Callable[[Sizes], Iterable[float]]] = {
    "C": PARAMETERS["C"].stops,  # λ takes the place of C, which comes first.
    "lam": lambda sizes: round_numbers(-3 - sizes.target_decade, 2),
    **{name: parameter.stops for name, parameter in TUNABLE.items()},
    "degree": lambda _: range(1, 9),
    "coef0": lambda _: (tenths / 10 for tenths in range(-20, 21)),
}
"""Each slider, in their order on screen."""


def rounded(value: float) -> float:
    """To the digits that a label shows: three, or all of a whole number such as 1024."""
    return (
        value
        if isinstance(value, int)
        else float(f"{value:.{'0f' if 1e3 <= value < 1e6 else '3g'}}")
    )


@lru_cache(maxsize=32)
def stops(name: str, sizes: Sizes) -> tuple[float, ...]:
    """The round values at which a slider stops."""
    return tuple(map(rounded, STOPS[name](sizes)))
