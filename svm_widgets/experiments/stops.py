"""The round values at which each parameter's slider stops."""

import math
from collections.abc import Callable, Iterable
from functools import lru_cache

from svm_widgets.experiments.plane import Plane

# Round numbers that lie about evenly on a log scale.
_DECADE = (1, 1.1, 1.2, 1.4, 1.6, 1.8, 2, 2.2, 2.5, 3, 3.5, 4, 4.5, 5, 5.5, 6, 7, 8, 9)


def _logarithmic(low: int, high: int) -> list[float]:
    return [lead * 10.0**power for power in range(low, high) for lead in _DECADE] + [10.0**high]


def _epsilon(plane: Plane) -> list[float]:
    """From 0 to about a third of the targets' range."""
    reach = plane.size[1] / 4
    power = 10.0 ** math.floor(math.log10(reach))
    top = power * next(lead for lead in (1, 2, 5, 10) if lead * power >= reach)
    return [top * share / 100 for share in range(101)]


def _gamma(plane: Plane) -> list[float]:
    """Two decades to each side of a kernel that spans a fifth of the window."""
    width = plane.size[: 2 - plane.shows_target].max()
    middle = round(-2 * math.log10(width / 5))
    return _logarithmic(middle - 2, middle + 2)


STOPS: dict[str, Callable[[Plane], Iterable[float]]] = {
    "C": lambda _: _logarithmic(-2, 3),
    "lam": lambda _: _logarithmic(-3, 2),
    "nu": lambda _: (share / 100 for share in range(1, 101)),
    "epsilon": _epsilon,
    "gamma": _gamma,
    "degree": lambda _: range(1, 9),
    "coef0": lambda _: (tenths / 10 for tenths in range(-20, 21)),
}


def rounded(value: float) -> float:
    return value if isinstance(value, int) else float(f"{value:.3g}")


@lru_cache(maxsize=32)
def stops(name: str, plane: Plane) -> tuple[float, ...]:
    return tuple(map(rounded, STOPS[name](plane)))
