"""The regressors."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import RegressorMixin

from svm_widgets.arrays import Floats
from svm_widgets.estimators import inputs
from svm_widgets.estimators.base import KernelMachine
from svm_widgets.estimators.problems import Split
from svm_widgets.variants import PARAMETERS


@dataclass(kw_only=True, eq=False, repr=False)
class Regressor(RegressorMixin, KernelMachine):
    C: float = PARAMETERS["C"].default
    fit_intercept: bool = True

    def _split(self, y: Any, weight: Floats) -> tuple[Floats, list[Split]]:
        targets = inputs.as_numbers(inputs.check_column(self, y, len(weight)))
        rows = weight.nonzero()[0]
        return weight, [Split(rows, targets[rows])]

    def predict_from(self, decisions: Floats) -> np.ndarray:
        return decisions[0]

    def score_from(self, predicted: Floats, y: np.ndarray, weight: Floats | None = None) -> float:
        """What `score` makes of these predictions."""
        return self.variant.measure.score(inputs.as_numbers(y), predicted, self.parameters, weight)

    def prediction_error(self, X: Any, y: Any) -> float:
        """The RMSE on these rows, or the variant's own measure."""
        return self.variant.measure.error(y - self.predict(X), self.parameters)


@dataclass(kw_only=True, eq=False, repr=False)
class SVR(Regressor):
    """Support vector regression: minimise ½‖w‖² + C Σ loss(y - f), with errors within ε free.

    `loss` is "epsilon_insensitive" or "squared_epsilon_insensitive". The other settings and the
    fitted attributes are scikit-learn's, and those of `KernelMachine`.
    """

    epsilon: float = PARAMETERS["epsilon"].default
    loss: str = "epsilon_insensitive"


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
