"""The round values at which each parameter's slider stops."""

import math
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from svm_widgets.arrays import Floats

# Round numbers that lie about evenly on a log scale.
_DECADE = (1, 1.1, 1.2, 1.4, 1.6, 1.8, 2, 2.2, 2.5, 3, 3.5, 4, 4.5, 5, 5.5, 6, 7, 8, 9)


def _logarithmic(low: int, high: int) -> list[float]:
    return [lead * 10.0**power for power in range(low, high) for lead in _DECADE] + [10.0**high]


class Sizes(NamedTuple):
    """The scales of the data that the sliders have to cover, in round numbers."""

    tube: float = 1.0
    """About a third of the targets' range."""
    target_decade: int = 0
    gamma_decade: int = 0
    """That of a kernel about as wide as the points' spread."""

    @classmethod
    def of(cls, X: Floats, targets: Floats | None) -> "Sizes":
        gamma_decade = round(-math.log10(X.var(axis=0).sum() or 1.0))
        reach = 0.3 * (float(np.ptp(targets)) if targets is not None else 0.0) or 1.0
        decade = math.floor(math.log10(reach))
        tube = 10.0**decade * next(lead for lead in (1, 2, 5, 10) if lead * 10.0**decade >= reach)
        return cls(tube, max(decade, 0), gamma_decade)


STOPS: dict[str, Callable[[Sizes], Iterable[float]]] = {
    "C": lambda sizes: _logarithmic(-2, 3 + sizes.target_decade),
    "lam": lambda sizes: _logarithmic(-3 - sizes.target_decade, 2),
    "nu": lambda _: (share / 100 for share in range(1, 101)),
    "epsilon": lambda sizes: (sizes.tube * share / 100 for share in range(101)),
    "gamma": lambda sizes: _logarithmic(sizes.gamma_decade - 2, sizes.gamma_decade + 2),
    "degree": lambda _: range(1, 9),
    "coef0": lambda _: (tenths / 10 for tenths in range(-20, 21)),
}


def rounded(value: float) -> float:
    return value if isinstance(value, int) else float(f"{value:.3g}")


@lru_cache(maxsize=32)
def stops(name: str, sizes: Sizes) -> tuple[float, ...]:
    return tuple(map(rounded, STOPS[name](sizes)))
