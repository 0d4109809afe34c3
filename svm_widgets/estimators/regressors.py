"""The regressors."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import RegressorMixin

from svm_widgets.arrays import Floats, Points
from svm_widgets.errors import Unsolvable
from svm_widgets.estimators import inputs
from svm_widgets.estimators.base import KernelMachine
from svm_widgets.estimators.problems import Problem, Problems, Split
from svm_widgets.variants import PARAMETERS


@dataclass(kw_only=True, eq=False, repr=False)
class Regressor(RegressorMixin, KernelMachine):
    C: float = PARAMETERS["C"].default
    fit_intercept: bool = True

    def _split(self, y: Any, weight: Floats | None, n: int) -> tuple[Floats, list[Split]]:
        targets = inputs.as_numbers(inputs.check_column(self, y, n))
        weight = np.ones(n) if weight is None else weight
        rows = weight.nonzero()[0]
        return weight, [Split(rows, targets[rows])]

    def _for_predict(self, X: Points) -> Floats:
        return self._decisions(X)

    def predict_from(self, decisions: Floats) -> np.ndarray:
        return decisions[0]

    def score_from(self, predicted: Floats, y: np.ndarray, weight: Floats | None = None) -> float:
        """What `score` makes of these predictions."""
        return self.variant.measure.score(inputs.as_numbers(y), predicted, self.parameters, weight)

    def prediction_error(self, X: Any, y: Any) -> float:
        """The RMSE on these rows, or the variant's own measure."""
        return self.variant.measure.of(y, self.predict(X), self.parameters)


@dataclass(kw_only=True, eq=False, repr=False)
class SVR(Regressor):
    """Support vector regression: minimise ½‖w‖² + C Σ loss(y - f), with errors within ε free.

    `loss` is "epsilon_insensitive" or "squared_epsilon_insensitive". With the first, `C=inf` keeps
    every target inside the tube. The other settings and the fitted attributes are scikit-learn's,
    and those of `KernelMachine`.
    """

    epsilon: float = PARAMETERS["epsilon"].default
    loss: str = "epsilon_insensitive"

    def _unchecked(self) -> Collection[str]:
        is_infinite = isinstance(self.C, float | np.floating) and math.inf == self.C
        return ("C",) if is_infinite and self.loss == "epsilon_insensitive" else ()

    def pose(self, X: Any, y: Any = None, sample_weight: Any = None) -> tuple[Points, Problems]:
        X, problems = super().pose(X, y, sample_weight)
        if math.isinf(self.C):
            (problem,) = problems
            finite = _without_slack(problem)
            problems = Problems(problems.splits, lambda _: finite)
        return X, problems


def _without_slack(problem: Problem) -> Problem:
    """The problem at a C so large that no α reaches its cap, which makes it that of C = ∞.

    Solving without caps would never end where no function fits inside the tube.
    """
    spread = float(np.ptp(problem.split.y)) or 1.0
    natural = spread / (problem.gram.largest_norm**2 or 1.0) / problem.weight.min()
    alpha = None
    for factor in 100.0 ** np.arange(1, 6):
        finite = problem.with_parameter("C", natural * factor)
        try:
            solution = finite.solve(alpha=alpha)
        except Unsolvable:  # float64 can follow it no further.
            break
        alpha = solution.readout.iterate.alpha
        if solution.n_steps == problem.settings.max_steps or (alpha < finite.dual.upper).all():
            return finite
    raise Unsolvable(
        f"C=inf allows no target to be more than epsilon={problem.parameters['epsilon']:g} from "
        "the fit, and float64 finds no such fit with this kernel; use a finite C or a larger "
        "epsilon."
    )


@dataclass(kw_only=True, eq=False, repr=False)
class NuSVR(Regressor):
    """ν-SVR: learns the tube's half width, `epsilon_`, that leaves at most a share `nu` outside."""

    nu: float = PARAMETERS["nu"].default


@dataclass(kw_only=True, eq=False, repr=False)
class LSSVR(Regressor):
    """Least-squares regression: minimise ½‖w‖² + C Σ (y - f)².

    Without an intercept, it is kernel ridge regression with alpha = 1 / (2 C).
    """


@dataclass(kw_only=True, eq=False, repr=False)
class QuantileSVR(Regressor):
    """Quantile regression: about a share `quantile` of the targets lies below the fit.

    It minimises ½‖w‖² + C Σ loss(y - f). The pinball loss charges `quantile` per unit for a target
    above the fit, and 1 - `quantile` for one below.
    """

    quantile: float = PARAMETERS["quantile"].default

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """D² of the pinball loss: 1 is perfect, and 0 is as good as the best constant.

        R² would reward a fit through the middle of the data, whichever quantile was asked for.
        """
        predicted = self.predict(X)
        y = inputs.check_column(self, y, len(predicted))
        return self.score_from(predicted, y, inputs.check_weights(sample_weight, len(y)))
