"""The kernels that have a formula. They agree with scikit-learn's of the same name."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse as sp

from svm_widgets.arrays import Floats, Indices, Points
from svm_widgets.kernels import tiles
from svm_widgets.kernels.evaluation import Form, Operand, evaluate, small_jobs, squared_norms
from svm_widgets.kernels.gram import Gram
from svm_widgets.kernels.kernel import Kernel
from svm_widgets.kernels.monomials import count_monomials, monomials

LOG2_E = 1 / math.log(2)
# |x|² - 2 x·z + |z|² loses about log10(gamma |x|²) digits. Past this, use differences.
SAFE_NORM = {np.float64: 1e3, np.float32: 2e2}
# Below this many multiplications, differences cost less than checking that they are not needed.
SMALL_JOB = 2e6
FEW_PER_POINT = 30
# Skipping zeros pays when they are this common.
MOSTLY_ZERO = 0.75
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
        gamma, coef0 = self.gamma, self.coef0
        if self.is_radial:
            metric = tiles.SQUARED_DISTANCE if self.name == "rbf" else tiles.MANHATTAN
            return Form(metric, tiles.EXP2, -gamma * LOG2_E)
        if self.name == "sigmoid":
            return Form(tiles.DOT, tiles.TANH, -2 * LOG2_E * gamma, -2 * LOG2_E * coef0)
        return Form(tiles.DOT, tiles.POWER, gamma, coef0, self.degree)

    def diagonal(self, X: Points) -> Floats:
        if self.is_radial:
            return np.ones(X.shape[0])
        t = self.gamma * squared_norms(X) + self.coef0
        with np.errstate(over="ignore"):
            return np.tanh(t) if self.name == "sigmoid" else t**self.degree

    def gram(self, X: Points, threads: int = 1) -> Gram:
        return FormulaGram(self, X, threads)

    def matrix(self, A: Points, B: Points) -> Floats:
        return self._between(B, A, None, 1)

    def expand(self, X: Points, basis: Points, coefficients: Floats, threads: int = 1) -> Floats:
        return self._between(X, basis, coefficients, threads)

    def _between(self, X: Points, Z: Points, coefficients: Floats | None, threads: int) -> Floats:
        form, (sources, targets) = self.prepare([Z, X])
        rows, columns = np.arange(Z.shape[0]), np.arange(X.shape[0])
        out = evaluate(form, targets, columns, sources, rows, threads, coefficients)
        return out[:, : len(columns)]

    def prepare(self, sets: list[Points], dtype: Any = np.float64) -> tuple[Form, list[Operand]]:
        """The fastest safe way to compute this kernel between sets[0] and any of the sets."""
        form, (n, d) = self.form, sets[0].shape
        is_large = n * sets[-1].shape[0] * d > SMALL_JOB
        tries_dot = is_large and self.name == "rbf" and d > 3
        if any(map(sp.issparse, sets)) or (is_large and self.skips_zeros(sets[0])):
            sets = near = [compressed(X) for X in sets]
        elif tries_dot or (self.is_radial and dtype is np.float32):
            centre = np.einsum("ij->j", sets[0]) / n
            near = [np.subtract(X, centre, out=np.empty(X.shape, dtype)) for X in sets]
            sets = near if dtype is np.float32 else sets
        if tries_dot:
            norms = [squared_norms(X) for X in near]
            if self.gamma * norms[0].max() <= SAFE_NORM[dtype]:
                operands = [Operand.of(X, -r / 2, dtype) for X, r in zip(near, norms, strict=True)]
                return Form(tiles.DOT, tiles.EXP2, -2 * form.scale), operands
        return form, [Operand.of(X, None, dtype) for X in sets]

    def skips_zeros(self, X: Points) -> bool:
        """Whether dense points have so many zeros that the sparse loop is faster."""
        if sp.issparse(X) or X.shape[1] < 32 or self.name == "laplacian":
            return False
        sample = X[:: 1 + len(X) // 64]
        return bool(np.count_nonzero(sample) < (1 - MOSTLY_ZERO) * sample.size)


def compressed(X: Points) -> Points:
    if sp.issparse(X):
        return X
    # SciPy's own conversion goes through coordinates and takes several times as long.
    filled = np.flatnonzero(X != 0)
    starts = filled.searchsorted(np.arange(len(X) + 1) * X.shape[1])
    return sp.csr_array((X.ravel()[filled], filled % X.shape[1], starts), X.shape)


class FormulaGram(Gram):
    """Computes kernel values as they are needed, which is faster than fetching kept ones."""

    def __init__(self, kernel: Formula, X: Points, threads: int, dtype: Any = np.float64) -> None:
        if X.shape[0] ** 2 * X.shape[1] > SMALL_JOB and kernel.skips_zeros(X):
            X = compressed(X)
        self.kernel, self.X, self.threads = kernel, X, threads
        self.diagonal = kernel.diagonal(X)
        self.precision = float(np.finfo(dtype).eps)
        self.known_semidefinite = kernel.is_radial or (
            kernel.name != "sigmoid" and kernel.coef0 >= 0
        )
        self.dtype = dtype

    @cached_property
    def prepared(self) -> tuple[Form, Operand]:
        form, (points,) = self.kernel.prepare([self.X], self.dtype)
        return form, points

    @property
    def cost(self) -> float:
        return self._plain.cost

    @cached_property
    def _plain(self) -> Operand:
        return Operand.of(self.X)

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
        fits_float32 = 1e-12 < self.kernel.gamma < 1e12 and 1e-12 < self.diagonal.max() < 1e12
        return FormulaGram(self.kernel, self.X, self.threads, np.float32) if fits_float32 else None

    @cached_property
    def error(self) -> Floats:
        kernel, (form, points) = self.kernel, self.prepared
        if not kernel.is_radial:
            return 2 * form.degree * self.precision * self.norms
        if form.metric == tiles.DOT:
            return self.precision * (1 - 2 * kernel.gamma * points.terms)
        # With differences, only the rounding of the points themselves loses digits.
        size = np.sqrt(squared_norms(self.X if points.dense is None else points.dense))
        reach = kernel.gamma ** (-0.5 if kernel.name == "rbf" else -1.0)
        return self.precision * (1 + size / reach)
