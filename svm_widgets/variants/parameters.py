"""Each parameter of the variants, declared once.

Its check, slider, trait, option of `%svm`, label, default path and default grid follow from here.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from svm_widgets.variants.spacing import Sizes, decades_around, powers_of_two, round_numbers
from svm_widgets.variants.variant import Variant


@dataclass(frozen=True)
class Parameter:
    name: str
    symbol: str
    meaning: str
    default: float
    allows: Callable[[float], bool]
    wanted: str
    """What `allows` accepts, in words."""
    stops: Callable[[Sizes], Iterable[float]]
    """Where its slider stops."""
    path: Callable[[float], Iterable[float]]
    """The values of a default path, given its unit: 1, or the spread of y if it `follows_y`."""
    grid: Callable[[float], list[float]] | None
    """Likewise for a default search. None if it says what to estimate, which no score can tune."""
    follows_y: Callable[[Variant], bool] = lambda _: False
    """Whether it is in the target's units in this variant."""
    is_log: bool = False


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
