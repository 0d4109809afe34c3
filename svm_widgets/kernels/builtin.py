"""The kernels that have a formula. They agree with scikit-learn's of the same name."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse as sp

from svm_widgets.arrays import Floats, Indices, Points
from svm_widgets.kernels import tiles
from svm_widgets.kernels.evaluation import Groups, evaluate, small_jobs
from svm_widgets.kernels.expansion import TiledExpansion
from svm_widgets.kernels.gram import Gram
from svm_widgets.kernels.kernel import Expansion, Kernel
from svm_widgets.kernels.monomials import count_monomials, monomials
from svm_widgets.kernels.operands import Layout, Operand, squared_norms, suits_float32
from svm_widgets.kernels.tiles import Form

LOG2_E = 1 / math.log(2)
USUAL_TARGETS = 5000
FEW_PER_POINT = 30
# Work in a feature space grows with the square of its size, where work on K grows with the points.
MOST_FEATURES, SQUARED_FEATURES_PER_POINT = 1000, 60
HIGHEST_DEGREE = 20


@dataclass(frozen=True, eq=False)
class Formula(Kernel):
    name: str
    gamma: float = 1.0
    degree: int = 3
    coef0: float = 0.0

    @property
    def is_radial(self) -> bool:
        return self.name in ("rbf", "laplacian")

    @property
    def form(self) -> Form:
        gamma, coef0 = float(self.gamma), float(self.coef0)
        if self.is_radial:
            metric = tiles.SQUARED_DISTANCE if self.name == "rbf" else tiles.MANHATTAN
            return Form(metric, tiles.EXP2, -gamma * LOG2_E)
        if self.name == "sigmoid":
            return Form(tiles.DOT, tiles.TANH, -2 * LOG2_E * gamma, -2 * LOG2_E * coef0)
        if self.degree == 0:
            return Form(tiles.DOT, tiles.POWER, 0.0, 1.0)
        return Form(tiles.DOT, tiles.POWER, gamma, coef0, int(self.degree))

    def diagonal(self, X: Points) -> Floats:
        if self.is_radial:
            return np.ones(X.shape[0])
        t = self.gamma * squared_norms(X) + self.coef0
        with np.errstate(over="ignore"):
            return np.tanh(t) if self.name == "sigmoid" else t**self.degree

    def gram(self, X: Points, threads: int = 1) -> Gram:
        return FormulaGram(self, X, threads)

    def matrix(self, A: Points, B: Points) -> Floats:
        layout = Layout(self.form, sp.csr_array(A) if sp.issparse(B) else A, B.shape[0])
        rows, columns = np.arange(A.shape[0]), np.arange(B.shape[0])
        out = evaluate(layout.form, layout.operand(B), columns, layout.basis, rows, 1)
        return out[:, : len(columns)]

    def expand(self, X: Points, basis: Points, coefficients: Floats, threads: int = 1) -> Floats:
        return TiledExpansion(self, self.form, basis, coefficients, None, X.shape[0])(X, threads)

    def expansion(
        self, basis: Points, coefficients: Floats, groups: Groups | None = None
    ) -> Expansion:
        return TiledExpansion(self, self.form, basis, coefficients, groups, USUAL_TARGETS)


class FormulaGram(Gram):
    """Computes kernel values as they are needed, which is faster than fetching kept ones."""

    def __init__(self, kernel: Formula, X: Points, threads: int, dtype: Any = np.float64) -> None:
        self.kernel, self.X, self.threads = kernel, X, threads
        self.diagonal = kernel.diagonal(X)
        self.precision = float(np.finfo(dtype).eps)
        self.known_semidefinite = kernel.is_radial or (
            kernel.name != "sigmoid" and kernel.coef0 >= 0
        )
        self.dtype = dtype

    @cached_property
    def prepared(self) -> tuple[Form, Operand]:
        layout = Layout(self.kernel.form, self.X, len(self), self.dtype)
        return layout.form, layout.basis

    @property
    def cost(self) -> float:
        return (self._plain if self.dtype is np.float64 else self.prepared[1]).cost

    @cached_property
    def _plain(self) -> Operand:
        return Layout(self.kernel.form, self.X, 0).basis

    def _ready_for(self, values: int) -> tuple[Form, Operand]:
        """A few float64 values, as for checking a float32 solve, are not worth preparing X for."""
        is_few = values < FEW_PER_POINT * len(self) and isinstance(self.X, np.ndarray)
        if is_few and self.dtype is np.float64:
            return self.kernel.form, self._plain
        return self.prepared

    def features(self, most_bytes: float) -> Floats | None:
        kernel, (n, d) = self.kernel, self.X.shape
        is_polynomial = kernel.name == "poly" and self.known_semidefinite
        if not is_polynomial or kernel.degree > HIGHEST_DEGREE:
            return None
        count, is_dense = count_monomials(d, kernel.degree, kernel.coef0), not sp.issparse(self.X)
        # The linear kernel's features are X itself, so they pay sooner, and dense ones always fit.
        is_dear = kernel.degree > 1 and count**2 > SQUARED_FEATURES_PER_POINT * n
        is_bulky = 8 * n * max(count, d) > most_bytes and not (is_dense and kernel.degree == 1)
        if count > min(n / 2, MOST_FEATURES) or is_dear or is_bulky:
            return None
        X = self.X if is_dense else self.X.toarray()
        return monomials(X, kernel.gamma, kernel.degree, kernel.coef0)

    def fill_block(self, rows: Indices, out: Floats) -> None:
        self.fill_rows(rows, rows, out)

    def fill_rows(self, rows: Indices, columns: Indices, out: np.ndarray) -> None:
        form, points = self._ready_for(len(rows) * len(columns))
        evaluate(form, points, columns, points, rows, self.threads, out=out)

    def product(self, targets: Indices, sources: Indices, coefficients: Floats) -> Floats:
        (form, points), weights = self._ready_for(len(targets) * len(sources)), coefficients[None]
        out = evaluate(form, points, targets, points, sources, self.threads, weights)
        return out[0, : len(targets)]

    def small_jobs(self) -> tiles.SmallJobs:
        if self.dtype is np.float64:
            return super().small_jobs()
        return small_jobs(*self.prepared, self.threads)

    @cached_property
    def rough(self) -> Gram | None:
        fits_float32 = suits_float32(self.kernel.gamma, self.diagonal.max())
        return FormulaGram(self.kernel, self.X, self.threads, np.float32) if fits_float32 else None

    @cached_property
    def error(self) -> Floats:
        kernel, (form, points) = self.kernel, self.prepared
        if not kernel.is_radial:
            return 2 * form.degree * self.precision * self.norms
        if form.metric == tiles.DOT:
            return self.precision * (1 + kernel.gamma * points.squares)
        # With differences, only the rounding of the points themselves loses digits.
        size = np.sqrt(points.squares)
        reach = kernel.gamma ** (-0.5 if kernel.name == "rbf" else -1.0)
        return self.precision * (1 + size / reach)
