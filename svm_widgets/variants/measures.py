"""How the residuals y − f of a regression are judged."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from svm_widgets.arrays import Floats

Values = Mapping[str, float]


class Measure(NamedTuple):
    """Its functions also take the values of the variant's parameters, by name."""

    name: str
    cost: Callable[[Floats, Values], Floats]
    """Of each residual."""
    best_constant: Callable[[Floats, Floats, Values], float]
    """The f of least cost for these targets and weights, among those that ignore x."""
    power: int = 1
    """The cost is in the target's units to this power."""

    def error(self, residuals: Floats, values: Values) -> float:
        """The mean cost, in the target's units."""
        return float(self.cost(residuals, values).mean() ** (1 / self.power))

    def score(self, y: Floats, f: Floats, values: Values, weight: Floats | None = None) -> float:
        """The share of the best constant's cost that f saves: R², or D² for another cost."""
        weight = np.ones(len(y)) if weight is None else weight
        constant = self.best_constant(y, weight, values)
        left, whole = ((weight * self.cost(y - fit, values)).sum() for fit in (f, constant))
        return float(1 - left / whole if whole else left == 0)


def _pinball(residuals: Floats, values: Values) -> Floats:
    return residuals * (values["quantile"] - (residuals < 0))


def _quantile(y: Floats, weight: Floats, values: Values) -> float:
    order = y.argsort()
    reached = weight[order].cumsum()
    return y[order[reached.searchsorted(values["quantile"] * reached[-1])]]


RMSE = Measure(
    "RMSE",
    cost=lambda residuals, _: residuals**2,
    best_constant=lambda y, weight, _: (weight * y).sum() / weight.sum(),
    power=2,
)
PINBALL_LOSS = Measure("pinball loss", _pinball, _quantile)
