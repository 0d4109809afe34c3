"""The round values at which each slider stops."""

from collections.abc import Callable, Iterable
from functools import lru_cache

from svm_widgets.variants import PARAMETERS
from svm_widgets.variants.spacing import Sizes, round_numbers

STOPS: dict[str, Callable[[Sizes], Iterable[float]]] = {
    "C": PARAMETERS["C"].stops,  # λ takes the place of C, which comes first.
    "lam": lambda sizes: round_numbers(-3 - sizes.target_decade, 2),
    **{name: parameter.stops for name, parameter in PARAMETERS.items()},
    "gamma": lambda sizes: round_numbers(sizes.gamma_decade - 2, sizes.gamma_decade + 2),
    "degree": lambda _: range(1, 9),
    "coef0": lambda _: (tenths / 10 for tenths in range(-20, 21)),
}


def rounded(value: float) -> float:
    return value if isinstance(value, int) else float(f"{value:.3g}")


@lru_cache(maxsize=32)
def stops(name: str, sizes: Sizes) -> tuple[float, ...]:
    return tuple(map(rounded, STOPS[name](sizes)))
