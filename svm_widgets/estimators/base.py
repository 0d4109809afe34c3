"""What all estimators share: the settings, the course of a fit, and the decision function."""

import warnings
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np
import scipy.sparse as sp
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from svm_widgets.arrays import Floats, Indices, Points
from svm_widgets.compiled.threads import thread_count
from svm_widgets.dual import Iterate
from svm_widgets.errors import choose
from svm_widgets.estimators import inputs, storage
from svm_widgets.estimators.checks import check_settings, seed_of
from svm_widgets.estimators.fit_table import FitTable, LastFit, WarmStarts
from svm_widgets.estimators.fits import Fit
from svm_widgets.estimators.kernel_choice import make_kernel
from svm_widgets.estimators.prediction import Predictor
from svm_widgets.estimators.problems import Problem, Problems, Split
from svm_widgets.estimators.solving import solve_all
from svm_widgets.kernels import Kernel, Linear
from svm_widgets.kernels.custom import as_given
from svm_widgets.solvers import SolverOptions
from svm_widgets.variants import TUNABLE, VARIANTS, Variant

_SOLVER = SolverOptions()
_SCALARS = (str, float, np.floating)


@cache
def _variants_of(cls: Any) -> list[Variant]:
    names = [ancestor.__name__ for ancestor in cls.__mro__]
    return [variant for variant in VARIANTS.values() if variant.estimator in names]


# A dataclass writes the long __init__ that scikit-learn wants, and leaves repr and hash to it.
@dataclass(kw_only=True, eq=False, repr=False)
class KernelMachine(BaseEstimator):
    """Settings that all estimators have, beside scikit-learn's own.

    kernel : "rbf", "linear", "poly", "sigmoid", "laplacian", "precomputed", or a function
    gamma : "scale" is 1 / (n_features · variance), with the variance pooled over all columns, so
        columns on different levels (even a constant one) make it too small: standardise first
    solver : "auto" is SMO with Newton rounds, "smo" only textbook steps, and "qp" is cvxopt.
        For study there are "gradient", "frank-wolfe" and "sgd", or a generator of your own
    selection : "second_order", "max_violating", "platt", "random", or a function from an
        `Iterate` to the variables to move
    n_jobs : threads; None is every core that the process may use
    """

    kernel: str | Callable[[Any, Any], Any] = "rbf"
    degree: int = 3
    gamma: str | float = TUNABLE["gamma"].default
    coef0: float = 0.0
    tol: float = _SOLVER.tol
    shrinking: bool = True
    cache_size: float = int(_SOLVER.cache_bytes / 2**20)
    verbose: bool | int = False
    max_iter: int = -1
    solver: Any = _SOLVER.solver
    selection: str | Callable[[Iterate], Any] = _SOLVER.selection
    random_state: Any = None
    n_jobs: int | None = None
    warm_start: bool = False

    @property
    def variant(self) -> Variant:
        """The variant that these settings describe."""
        candidates = _variants_of(type(self))  # type: ignore[arg-type]
        for variant in candidates:
            for key, value in variant.fixed.items():
                if not (isinstance(own := getattr(self, key), _SCALARS) and own == value):
                    break
            else:
                return variant
        losses = [variant.fixed["loss"] for variant in candidates if "loss" in variant.fixed]
        choose("loss", getattr(self, "loss", None), losses)
        raise AssertionError("A known loss picks a variant.")

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Train on the rows of X. If that fails or is interrupted, nothing changes."""
        before = dict(vars(self))
        try:
            X, problems = self.pose(X, y, sample_weight)
            is_warm = self.warm_start and "_last_fit" in vars(self)
            start = WarmStarts(self._last_fit, self.alpha_) if is_warm else None
            fits = solve_all(problems, start, type(self).__name__ if self.verbose else "")
            self.set_fits(X, fits)
            for message, is_unfinished in fits.warnings:
                warnings.warn(message, ConvergenceWarning if is_unfinished else UserWarning, 2)
        except BaseException:
            self.__dict__ = before
            raise
        return self

    def pose(self, X: Any, y: Any = None, sample_weight: Any = None) -> tuple[Points, Problems]:
        """The first part of `fit`: check the input, and return it with the problems to solve."""
        variant = self.variant
        check_settings(self, {*variant.fixed, *self._unchecked()})
        X = inputs.check_points(self, X, fitting=True)
        n = X.shape[0]
        sample_weight = inputs.check_weights(sample_weight, n)
        weight, splits = self._split(y, sample_weight, n)

        # Absent rows must not shape the kernel.
        if np.count_nonzero(weight) < n and self.kernel != "precomputed":
            kept = weight.nonzero()[0]
            counted = X[kept], None if sample_weight is None else sample_weight[kept]
        else:
            counted = X, sample_weight
        self._kernel = kernel = self._make_kernel(*counted)
        parameters, intercept = self._values_of(variant), self._has_free_intercept
        settings = SolverOptions(
            self.solver,
            self.selection,
            float(self.tol),
            self._step_cap(n),
            seed_of(self.random_state),
            self.cache_size * 2**20,
        )
        threads, weight_in = thread_count(self.n_jobs), self._weights_by_problem(weight)
        is_one_of_many = len(splits) > 1

        def problem(split: Split) -> Problem:
            points = X if len(split.rows) == n else kernel.subset(X, split.rows)
            context = ""
            if is_one_of_many:
                context = f"Class {' against '.join([*map(repr, split.classes), 'the rest'][:2])}: "
            return Problem(
                variant,
                parameters,
                kernel,
                split,
                points,
                weight_in(split),
                intercept,
                settings,
                threads,
                context,
            )

        return X, Problems(splits, problem)

    def _split(self, y: Any, weight: Floats | None, n: int) -> tuple[Floats, Sequence[Split]]:
        """Each row's full weight, and the problems. Rows of weight 0 are in none of them."""
        raise NotImplementedError

    def _unchecked(self) -> Collection[str]:
        """Settings whose value is valid here, though not for estimators in general."""
        return ()

    def _weights_by_problem(self, weight: Floats) -> Callable[[Split], Floats]:
        return lambda split: weight if len(split.rows) == len(weight) else weight[split.rows]

    @property
    def _has_free_intercept(self) -> bool:
        return bool(getattr(self, "fit_intercept", False))

    def _make_kernel(self, X: Points, weight: Floats | None) -> Kernel:
        return make_kernel(self, X, weight, self._has_free_intercept)

    def _step_cap(self, n: int) -> int | None:
        return None if self.max_iter < 0 else int(self.max_iter)

    @property
    def parameters(self) -> dict[str, float]:
        """The values of the variant's own parameters, such as C and epsilon."""
        return self._values_of(self.variant)

    def _values_of(self, variant: Variant) -> dict[str, float]:
        return {name: float(getattr(self, name)) for name in variant.parameters}

    @property
    def fitted_kernel(self) -> Kernel:
        """The kernel of the last `pose` or `fit`, with gamma as a number."""
        return self._kernel

    def set_fits(self, X: Points, fits: Sequence[Fit] | FitTable) -> None:
        """The last part of `fit`: set the fitted attributes from a `Fit` of each posed problem."""
        table = fits if isinstance(fits, FitTable) else FitTable.of(fits)

        def one_or_all(values: Any) -> Any:
            return values if len(values) > 1 else values.item()

        support, coefficients, class_sizes = self._lay_out(table)
        basis, alphas = self._kernel.basis(X, support), table.alphas()
        self._predictor = Predictor(
            self._kernel, basis, coefficients, class_sizes, table.decision, table.solved_weights
        )
        self._last_fit: LastFit = LastFit(self._labels(), table.sizes, table.rows, table.first_caps)

        self.support_ = support.astype(np.int32)
        has_vectors = self.kernel != "precomputed"
        self.support_vectors_ = as_given(basis) if has_vectors else np.empty((0, 0))
        self.dual_coef_ = sp.csr_matrix(coefficients) if sp.issparse(X) else coefficients
        self.intercept_: Any = table.intercepts if class_sizes is None else 0.0 - table.intercepts
        self.alpha_: Any = alphas if len(alphas) > 1 else alphas[0]
        self.duality_gap_ = one_or_all(table.gaps)
        self.n_iter_ = one_or_all(table.n_steps)
        self.fit_status_ = int(any(is_unfinished for _, is_unfinished in table.warnings))
        self.shape_fit_ = X.shape
        for name, values in table.learnt.items():
            setattr(self, f"{name}_", one_or_all(values))

    def _lay_out(self, fits: FitTable) -> tuple[Indices, Floats, Indices | None]:
        """The support rows, `dual_coef_`, and for one-vs-one how many rows each class has there."""
        used = fits.coefficients.nonzero()[0]
        self.n_support_ = np.array([len(used)], np.int32)
        return fits.rows[used], fits.coefficients[used][None], None

    def _labels(self) -> np.ndarray:
        """The `classes` of each problem."""
        return np.empty((1, 0))

    @property
    def predictor(self) -> Predictor:
        """The decision function, for points that have been checked."""
        if "_predictor" not in vars(self):
            check_is_fitted(self)
        return self._predictor

    def decisions(self, X: Any) -> Floats:
        """f at the rows of X, with a row for each problem: positive for its last class."""
        return self._by_batches(X, lambda points: self._decisions(points).T).T

    def _decisions(self, X: Points) -> Floats:
        return self._predictor(X, thread_count(self.n_jobs))

    def _for_predict(self, X: Points) -> Floats:
        return self._predictor.for_labels(X, thread_count(self.n_jobs))

    @property
    def _n_problems(self) -> int:
        return len(self.predictor)

    def _by_batches(self, X: Any, answer: Callable[[Points], np.ndarray]) -> np.ndarray:
        """answer(X), with X checked and converted a few rows at a time, to bound the memory."""
        return inputs.by_batches(self, X, answer, self._n_problems)

    def predict(self, X: Any) -> np.ndarray:
        """Each row's class, or its f(x), or +1 inside the learnt region and -1 outside."""
        return self._by_batches(X, lambda points: self.predict_from(self._for_predict(points)))

    def predict_from(self, decisions: Floats) -> np.ndarray:
        """What `predict` makes of these `decisions`."""
        raise NotImplementedError

    @property
    def coef_(self) -> Any:
        """The weight vector w of each problem, for the linear kernel. It is read-only."""
        if "_predictor" not in vars(self) or not isinstance(self._kernel, Linear):
            raise AttributeError("coef_ exists only after a fit with kernel='linear'.")
        predictor = self._predictor
        w = predictor.weights if predictor.class_sizes is None else -predictor.weights
        w = sp.csr_matrix(w) if sp.issparse(predictor.basis) else w
        (w.data if sp.issparse(w) else w).flags.writeable = False  # A write would change nothing.
        return w

    def __getstate__(self) -> dict[str, Any]:
        return storage.to_stored(self.__dict__)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(storage.from_stored(state))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        tags.input_tags.sparse = self.kernel != "precomputed"
        return tags
