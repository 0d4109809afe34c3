"""Ways to spread a parameter's values over the range that suits the data."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from svm_widgets.arrays import Floats

# Round numbers that lie about evenly on a log scale.
_DECADE = (1, 1.1, 1.2, 1.4, 1.6, 1.8, 2, 2.2, 2.5, 3, 3.5, 4, 4.5, 5, 5.5, 6, 7, 8, 9)


class Sizes(NamedTuple):
    """The scales of the data that the sliders have to cover, in round numbers."""

    tube: float = 1.0
    """About a third of the targets' range."""
    target_decade: int = 0
    gamma_decade: int = 0
    """That of a kernel about as wide as the points' spread."""

    @classmethod
    def of(cls, X: Floats, targets: Floats | None) -> "Sizes":
        # It leans to narrow kernels, so that the slider reaches those that overfit.
        gamma_decade = round(0.25 - math.log10(X.var(axis=0).sum() or 1.0))
        reach = 0.3 * (float(np.ptp(targets)) if targets is not None else 0.0) or 1.0
        decade = math.floor(math.log10(reach))
        tube = 10.0**decade * next(lead for lead in (1, 2, 5, 10) if lead * 10.0**decade >= reach)
        return cls(tube, max(decade, 0), gamma_decade)


def round_numbers(low: int, high: int) -> list[float]:
    """From 10 ** low to 10 ** high."""
    return [lead * 10.0**power for power in range(low, high) for lead in _DECADE] + [10.0**high]


def decades_around(unit: float) -> Floats:
    """Fifty values, over two decades on each side of `unit`."""
    return 10.0 ** np.round(np.log10(unit)) * np.logspace(-2, 2, 50)


def powers_of_two(unit: float, powers: Iterable[int]) -> list[float]:
    """Counted from the one nearest to `unit`. They are customary, and exact in any notation."""
    return [2.0 ** (round(math.log2(unit)) + power) for power in powers]
