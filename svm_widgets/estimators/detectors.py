"""The novelty detectors, which learn from one class without labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import OutlierMixin

from svm_widgets.arrays import Floats, Points
from svm_widgets.estimators.base import KernelMachine
from svm_widgets.estimators.fit_table import FitTable
from svm_widgets.estimators.fits import Fit
from svm_widgets.estimators.problems import Split
from svm_widgets.variants import PARAMETERS


@dataclass(kw_only=True, eq=False, repr=False)
class Detector(OutlierMixin, KernelMachine):
    nu: float = PARAMETERS["nu"].default

    def _split(self, y: Any, weight: Floats | None, n: int) -> tuple[Floats, list[Split]]:
        weight = np.ones(n) if weight is None else weight
        rows = weight.nonzero()[0]
        return weight, [Split(rows, np.ones(len(rows)))]

    def set_fits(self, X: Points, fits: Sequence[Fit] | FitTable) -> None:
        super().set_fits(X, fits)
        learnt = vars(self)
        self.offset_ = np.array([learnt["rho_"] if "rho_" in learnt else -(learnt["radius_"] ** 2)])

    def decision_function(self, X: Any) -> Floats:
        """Positive inside the learnt region, and negative outside."""
        return self.decisions(X)[0]

    def score_samples(self, X: Any) -> Floats:
        """The decision function before `offset_` is taken off; higher is more normal."""
        return self.decision_function(X) + self.offset_

    def predict_from(self, decisions: Floats) -> np.ndarray:
        return np.where(decisions[0] >= 0, 1, -1)


@dataclass(kw_only=True, eq=False, repr=False)
class OneClassSVM(Detector):
    """Separates all but a share `nu` of the points from the origin, by the margin `rho_`."""


@dataclass(kw_only=True, eq=False, repr=False)
class SVDD(Detector):
    """The smallest ball in feature space, of `radius_`, that holds all but a share `nu`."""
