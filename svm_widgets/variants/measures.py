"""How a fit's predictions are judged: the one definition of each task's error."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from svm_widgets.arrays import Floats

Values = Mapping[str, float]


class Measure(NamedTuple):
    """Its functions also take the values of the variant's parameters, by name."""

    name: str
    cost: Callable[[Any, Any, Values], Floats]
    """Of each prediction, given the targets and the predictions."""
    predict: Callable[[Floats], Floats] = lambda f: f
    """The predictions of one problem from its decision values: ±1, or f itself."""
    best_constant: Callable[[Floats, Floats, Values], float] | None = None
    """For a regression: the f of least cost for these targets and weights that ignores x."""
    power: int = 1
    """The cost is in the target's units to this power."""
    has_best: bool = True
    """Whether less is better. With no labels, it only describes the fit."""

    @property
    def is_share(self) -> bool:
        """Whether the error is a share of the rows, and not in the target's units."""
        return self.best_constant is None

    def of(self, y: Any, predicted: Any, values: Values) -> float:
        """The error. Classes may have any labels, and one class needs no `y`."""
        return float(np.mean(self.cost(y, predicted, values)) ** (1 / self.power))

    def score(self, y: Floats, f: Floats, values: Values, weight: Floats | None = None) -> float:
        """The share of the best constant's cost that f saves: R², or D² for another cost."""
        assert self.best_constant is not None
        weight = np.ones(len(y)) if weight is None else weight
        constant = self.best_constant(y, weight, values)
        left, whole = ((weight * self.cost(y, fit, values)).sum() for fit in (f, constant))
        return float(1 - left / whole if whole else left == 0)


def _quantile(y: Floats, weight: Floats, values: Values) -> float:
    order = y.argsort()
    reached = weight[order].cumsum()
    return y[order[reached.searchsorted(values["quantile"] * reached[-1])]]


def _side(f: Floats) -> Floats:
    """As in scikit-learn, f = 0 goes to the positive class, or inside."""
    return np.where(f >= 0, 1.0, -1.0)


MISCLASSIFIED = Measure("error", lambda y, predicted, _: np.asarray(y) != predicted, _side)
OUTSIDE = Measure("share outside", lambda _, predicted, __: predicted < 0, _side, has_best=False)
RMSE = Measure(
    "RMSE",
    cost=lambda y, f, _: (y - f) ** 2,
    best_constant=lambda y, weight, _: (weight * y).sum() / weight.sum(),
    power=2,
)
PINBALL_LOSS = Measure(
    "pinball loss",
    cost=lambda y, f, values: (y - f) * (values["quantile"] - (y < f)),
    best_constant=_quantile,
)
