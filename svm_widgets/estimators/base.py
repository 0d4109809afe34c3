"""What all estimators share: the settings, the course of a fit, and the decision function."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import scipy.sparse as sp
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from svm_widgets.arrays import Floats, Indices, Points
from svm_widgets.compiled.threads import thread_count
from svm_widgets.dual import Iterate, warm_start
from svm_widgets.errors import choose
from svm_widgets.estimators import inputs, storage
from svm_widgets.estimators.checks import check_settings, seed_of
from svm_widgets.estimators.fits import Fit
from svm_widgets.estimators.kernel_choice import make_kernel
from svm_widgets.estimators.problems import Problem, Problems, Split
from svm_widgets.kernels import Kernel, Linear
from svm_widgets.solvers import SolverOptions, progress_bar
from svm_widgets.variants import VARIANTS, Variant

_SOLVER = SolverOptions()


# A dataclass writes the long __init__ that scikit-learn wants, and leaves repr and hash to it.
@dataclass(kw_only=True, eq=False, repr=False)
class KernelMachine(BaseEstimator):
    """Settings that all estimators have, beside scikit-learn's own.

    kernel : "rbf", "linear", "poly", "sigmoid", "laplacian", "precomputed", or a function
    gamma : "scale" is 1 / (n_features · variance), with the variance pooled over all columns, so
        columns on different levels (even a constant one) make it too small: standardise first
    solver : "auto" is SMO with Newton rounds, "smo" only textbook steps, and "qp" is cvxopt
    selection : "second_order", "max_violating", "platt", "random", or a function from an
        `Iterate` to the variables to move
    n_jobs : threads; None is every core that the process may use
    """

    kernel: str | Callable[[Any, Any], Any] = "rbf"
    degree: int = 3
    gamma: str | float = "scale"
    coef0: float = 0.0
    tol: float = _SOLVER.tol
    shrinking: bool = True
    cache_size: float = int(_SOLVER.cache_bytes / 2**20)
    verbose: bool | int = False
    max_iter: int = -1
    solver: str = _SOLVER.solver
    selection: str | Callable[[Iterate], Any] = _SOLVER.selection
    random_state: Any = None
    n_jobs: int | None = None
    warm_start: bool = False

    @property
    def variant(self) -> Variant:
        """The variant that these settings describe."""
        names = [cls.__name__ for cls in type(self).__mro__]
        candidates = [variant for variant in VARIANTS.values() if variant.estimator in names]
        for variant in candidates:
            if all(
                np.isscalar(own := getattr(self, key)) and own == value
                for key, value in variant.fixed.items()
            ):
                return variant
        losses = [variant.fixed["loss"] for variant in candidates if "loss" in variant.fixed]
        choose("loss", getattr(self, "loss", None), losses)
        raise AssertionError("A known loss picks a variant.")

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Train on the rows of X. If that fails or is interrupted, nothing changes."""
        with self._all_or_nothing():
            X, problems = self.pose(X, y, sample_weight)
            fits = []
            for problem in problems:
                title = problem.context.rstrip(": ") or type(self).__name__
                with progress_bar(title) if self.verbose else nullcontext():
                    fits.append(Fit.of(problem, problem.solve(alpha=self._warm_alpha(problem))))
            self.set_fits(X, fits)
            for message, is_unfinished in dict.fromkeys(w for fit in fits for w in fit.warnings):
                warnings.warn(message, ConvergenceWarning if is_unfinished else UserWarning, 2)
        return self

    @contextmanager
    def _all_or_nothing(self) -> Iterator[None]:
        before = dict(vars(self))
        try:
            yield
        except BaseException:
            self.__dict__ = before
            raise

    def pose(self, X: Any, y: Any = None, sample_weight: Any = None) -> tuple[Points, Problems]:
        """The first part of `fit`: check the input, and return it with the problems to solve."""
        variant = self.variant
        check_settings(self, variant.fixed)
        X = inputs.check_points(self, X, fitting=True)
        n = X.shape[0]
        sample_weight = inputs.check_weights(sample_weight, n)
        weight, splits = self._split(y, np.ones(n) if sample_weight is None else sample_weight)

        intercept = bool(getattr(self, "fit_intercept", False))
        kept = weight.nonzero()[0]
        if len(kept) < n and self.kernel != "precomputed":  # Absent rows must not shape the kernel.
            counted = X[kept], None if sample_weight is None else sample_weight[kept]
        else:
            counted = X, sample_weight
        self._kernel = kernel = make_kernel(self, *counted, variant.ignores_origin(intercept))
        parameters = self.parameters
        max_steps = None if self.max_iter < 0 else int(self.max_iter)
        settings = SolverOptions(
            self.solver,
            self.selection,
            float(self.tol),
            max_steps,
            seed_of(self.random_state),
            self.cache_size * 2**20,
        )
        threads = thread_count(self.n_jobs)

        def problem(split: Split) -> Problem:
            points = X if len(split.rows) == n else kernel.subset(X, split.rows)
            sides = " against ".join([*map(repr, split.classes), "the rest"][:2])
            context = f"Class {sides}: " if len(splits) > 1 else ""
            own_weight = weight if len(split.rows) == n else weight[split.rows]
            return Problem(
                variant,
                parameters,
                kernel,
                split,
                points,
                own_weight,
                intercept,
                settings,
                threads,
                context,
            )

        return X, Problems(splits, problem)

    @property
    def parameters(self) -> dict[str, float]:
        """The values of the variant's own parameters, such as C and epsilon."""
        return {name: float(getattr(self, name)) for name in self.variant.parameters}

    @property
    def fitted_kernel(self) -> Kernel:
        """The kernel of the last `pose` or `fit`, with gamma as a number."""
        return self._kernel

    def _split(self, y: Any, weight: Floats) -> tuple[Floats, list[Split]]:
        """Each row's full weight, and the problems. Rows of weight 0 are in none of them."""
        raise NotImplementedError

    def _warm_alpha(self, problem: Problem) -> Floats | None:
        """The last fit's variables, matched by row number, with 0 for new rows."""
        if not self.warm_start or problem.split.classes not in getattr(self, "_starts", {}):
            return None
        dual, split = problem.dual, problem.split
        rows, alpha, first_cap = self._starts[split.classes]
        layers = len(dual.sign) // dual.n_points
        if len(alpha) != layers * len(rows):
            return None
        by_row = np.zeros((layers, 1 + max(rows[-1], split.rows[-1])))
        by_row[:, rows] = alpha.reshape(layers, -1)
        return warm_start(dual, by_row[:, split.rows].ravel(), first_cap)

    def set_fits(self, X: Points, fits: list[Fit]) -> None:
        """The last part of `fit`: set the fitted attributes from a `Fit` of each posed problem."""

        def one_or_all(values: list[Any], collect: Callable[[list[Any]], Any] = np.array) -> Any:
            return values[0] if len(fits) == 1 else collect(values)

        (support, self._coefficients), signs = self._lay_out(fits), self._sign
        self._basis = self._kernel.basis(X, support)
        offsets = signs * np.array([fit.decision.offset for fit in fits])
        self._decision = fits[0].decision._replace(offset=offsets[:, None])
        self._starts = {
            fit.split.classes: (fit.split.rows, fit.alpha, fit.first_cap) for fit in fits
        }

        self.support_ = support.astype(np.int32)
        self.support_vectors_ = np.empty((0, 0)) if self.kernel == "precomputed" else self._basis
        is_dense = isinstance(X, np.ndarray)
        self.dual_coef_ = self._coefficients if is_dense else sp.csr_matrix(self._coefficients)
        self.intercept_ = signs * np.array([fit.intercept for fit in fits])
        self.alpha_ = one_or_all([fit.alpha for fit in fits], list)
        self.duality_gap_ = one_or_all([fit.gap for fit in fits])
        self.n_iter_ = one_or_all([fit.n_steps for fit in fits])
        self.fit_status_ = int(any(unfinished for fit in fits for _, unfinished in fit.warnings))
        self.shape_fit_ = X.shape
        for name in fits[0].learnt:
            setattr(self, f"{name}_", one_or_all([fit.learnt[name] for fit in fits]))

    def _lay_out(self, fits: list[Fit]) -> tuple[Indices, Floats]:
        """The support rows, and their coefficients as `dual_coef_` has them."""
        (fit,) = fits
        used = fit.coefficients.nonzero()[0]
        self.n_support_ = np.array([len(used)], np.int32)
        return fit.split.rows[used], fit.coefficients[used][None]

    @property
    def _sign(self) -> float:
        """The sign of `dual_coef_` and `intercept_` against each problem's own f."""
        return 1.0

    def _per_problem(self, apply: Callable[[Points, Floats], Floats]) -> Floats:
        """apply(support vectors, coefficients), which is linear in the latter, for each problem."""
        return apply(self._basis, self._coefficients)

    def decisions(self, X: Any) -> Floats:
        """f at the rows of X, with a row for each problem: positive for its last class."""
        if "_decision" not in vars(self):
            check_is_fitted(self)
        X = inputs.check_points(self, X, fitting=False)
        kernel, threads = self._kernel, thread_count(self.n_jobs)
        g = self._per_problem(lambda basis, weights: kernel.expand(X, basis, weights, threads))
        return self._sign * self._decision(g, lambda: kernel.diagonal(X))

    def predict(self, X: Any) -> np.ndarray:
        """Each row's class, or its f(x), or +1 inside the learnt region and -1 outside."""
        return self.predict_from(self.decisions(X))

    def predict_from(self, decisions: Floats) -> np.ndarray:
        """What `predict` makes of these `decisions`."""
        raise NotImplementedError

    # Former names, until their callers have moved.
    _orientation = 1.0

    def _pose(self, *data: Any) -> Any:
        return self.pose(*data)

    def _adopt(self, *fitted: Any) -> None:
        self.set_fits(*fitted)

    def _decide(self, X: Any) -> Any:
        return self.decisions(X)

    def _predictions(self, decisions: Any) -> Any:
        return self.predict_from(decisions)

    def _values_of(self, _: Any) -> Any:
        return self.parameters

    def _scores(self: Any, decisions: Any) -> Any:
        return self.class_scores(decisions)

    def _score(self: Any, *values: Any) -> Any:
        return self.score_from(*values)

    def _error(self: Any, *values: Any) -> Any:
        return self.prediction_error(*values)

    @property
    def coef_(self) -> Floats:
        """The weight vector w of each problem, for the linear kernel."""
        if not isinstance(getattr(self, "_kernel", None), Linear):
            raise AttributeError("coef_ exists only after a fit with kernel='linear'.")
        w = self._per_problem(self._kernel.weights)  # type: ignore[attr-defined]
        return sp.csr_matrix(w) if sp.issparse(self._basis) else w

    def __getstate__(self) -> dict[str, Any]:
        return storage.to_stored(self.__dict__)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(storage.from_stored(state))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        tags.input_tags.sparse = self.kernel != "precomputed"
        return tags
