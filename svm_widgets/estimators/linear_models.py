"""`LinearSVC` and `LinearSVR`, as scikit-learn has them from LIBLINEAR (Fan and others, 2008).

They solve the dual of `SVC` or `SVR` without its equality. In its place each point gets one more
feature, of the constant value `intercept_scaling`, whose weight is penalised like any other.
"""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Self

import numpy as np
import scipy.sparse as sp
from sklearn.utils.validation import check_is_fitted

from svm_widgets.arrays import Floats, Points
from svm_widgets.estimators.base import KernelMachine
from svm_widgets.estimators.classifiers import SVC
from svm_widgets.estimators.fit_table import FitTable
from svm_widgets.estimators.fits import Fit
from svm_widgets.estimators.problems import Split
from svm_widgets.estimators.regressors import SVR
from svm_widgets.kernels import Kernel, Linear


@dataclass(kw_only=True, eq=False, repr=False)
class LinearModel(KernelMachine):
    """Predicts from `coef_` and `intercept_` alone, which may be changed.

    max_iter : the most passes over the rows, so the cap on steps is this times their number
    dual : has no effect, since the dual and the primal have the same optimum
    """

    # The kernel estimators' settings that are no parameters here have `init=False`.
    kernel: Any = field(default="linear", init=False)
    degree: int = field(default=1, init=False)
    gamma: Any = field(default=1.0, init=False)
    coef0: float = field(default=0.0, init=False)
    shrinking: bool = field(default=True, init=False)
    fit_intercept: bool = True
    intercept_scaling: float = 1
    dual: Any = "auto"
    tol: float = 1e-4
    verbose: int = 0
    max_iter: int = 1000

    @property
    def _has_free_intercept(self) -> bool:
        return False

    def _make_kernel(self, X: Points, weight: Floats | None) -> Kernel:
        return Linear(constant=float(self.intercept_scaling) if self.fit_intercept else 0.0)

    def _step_cap(self, n: int) -> int | None:
        return None if self.max_iter < 0 else int(self.max_iter) * n

    def set_fits(self, X: Points, fits: Sequence[Fit] | FitTable) -> None:
        super().set_fits(X, fits)
        weights = self.predictor.weights
        weights = weights.toarray() if sp.issparse(weights) else weights
        # Like scikit-learn's, the model holds no training data: it may be as large as they are.
        del self._predictor, self.support_vectors_
        self.coef_ = weights[:, : X.shape[1]].copy(order="F")
        self.intercept_ = self.intercept_scaling * weights[:, -1] if self.fit_intercept else 0.0
        self.n_steps_ = self.n_iter_
        self.n_iter_ = max(1, -(-int(np.max(self.n_steps_)) // X.shape[0]))

    @property
    def coef_(self) -> Any:
        """The weight of each feature."""
        if "_coef" not in vars(self):
            raise AttributeError("coef_ exists only after a fit.")
        return self._coef

    @coef_.setter
    def coef_(self, weights: Any) -> None:
        self._coef = weights

    def __sklearn_is_fitted__(self) -> bool:
        return "_coef" in vars(self)

    @property
    def _n_problems(self) -> int:
        if "_coef" not in vars(self):
            check_is_fitted(self)
        return np.size(self.intercept_)

    def _decisions(self, X: Points) -> Floats:
        weights = (
            self.coef_
            if sp.issparse(self.coef_)
            else np.array(self.coef_, float, ndmin=2, copy=None)
        )
        return Linear().apply(X, weights) + np.reshape(self.intercept_, (-1, 1))

    def _for_predict(self, X: Points) -> Floats:
        return self._decisions(X)


@dataclass(eq=False, repr=False)
class _Penalty:
    """A base of its own puts `penalty` before `loss`: scikit-learn takes both by position."""

    penalty: str = "l2"


@dataclass(eq=False, repr=False)
class LinearSVC(LinearModel, SVC, _Penalty):
    """Linear classification: minimise ½‖w‖² + ½(b / intercept_scaling)² + C Σ loss(y f).

    `loss` is "squared_hinge" or "hinge". Several classes are fitted one against the rest.
    """

    loss: str = "squared_hinge"
    _: KW_ONLY
    multi_class: str = "ovr"
    multiclass: str = field(default="ovr", init=False)
    decision_function_shape: str = field(default="ovr", init=False)
    break_ties: bool = field(default=False, init=False)
    probability: bool = field(default=False, init=False)

    def _weights_by_problem(self, weight: Floats) -> Callable[[Split], Floats]:
        """Against the rest, LIBLINEAR applies only the class weight of the positive class."""
        weight_in = super()._weights_by_problem(weight)
        if len(self.classes_) == 2 or self.class_weight is None:
            return weight_in
        factors = self.class_weight_[self._posed[0].codes]
        return lambda split: weight_in(split) / np.where(split.y > 0, 1.0, factors[split.rows])

    def predict_from(self, decisions: Floats) -> np.ndarray:
        """Unlike LIBSVM, LIBLINEAR gives a point on the boundary to the first class."""
        if len(decisions) == 1:
            return self.classes_[(decisions[0] > 0).astype(np.intp)]
        return super().predict_from(decisions)

    def sparsify(self) -> Self:
        """Keep `coef_` as a sparse matrix."""
        check_is_fitted(self)
        self.coef_ = sp.csr_matrix(self.coef_)
        return self

    def densify(self) -> Self:
        """Keep `coef_` as an array, as it is after a fit."""
        check_is_fitted(self)
        self.coef_ = self.coef_.toarray() if sp.issparse(self.coef_) else self.coef_
        return self


@dataclass(kw_only=True, eq=False, repr=False)
class LinearSVR(LinearModel, SVR):
    """Linear regression: minimise ½‖w‖² + ½(b / intercept_scaling)² + C Σ loss(y - f).

    `loss` is "epsilon_insensitive" or "squared_epsilon_insensitive".
    """

    epsilon: float = 0.0

    def set_fits(self, X: Points, fits: Sequence[Fit] | FitTable) -> None:
        super().set_fits(X, fits)
        self.coef_ = self.coef_[0]
