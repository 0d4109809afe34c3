"""Sums Σ β k(z, x) of a built-in kernel over a fixed basis, in float64 or with a bounded error."""

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np

from svm_widgets.arrays import Floats, Indices, Points
from svm_widgets.compiled.jit import jit
from svm_widgets.kernels.evaluation import Groups, evaluate
from svm_widgets.kernels.kernel import Expansion, Kernel
from svm_widgets.kernels.operands import Layout, Operand, plain, suits_float32
from svm_widgets.kernels.tiles import EXP2, MANHATTAN, TANH, TILE_ROWS, Form

VALUES_AT_ONCE = 2**20
# Up to this many rows take a way of their own, where each needs this many multiplications.
FEW_ROWS, DEAR_ROW = 2, 20_000
# Below this many kernel values, in all or for a row, float32 saves less than its bound costs.
FEW_VALUES, FEW_PER_ROW = 100_000, 64
# Reading a basis of this many numbers takes longer than that too, and float32 halves it.
BULKY_BASIS = 400_000
UNIT_ROUNDOFF = 2.0**-24
# In a sum of kernel values: those of its part in one tile, of the profile and of the coefficient.
ROUNDINGS = TILE_ROWS // 4 + 20
# The bounds are of first order. While they are below SMALL, SLACK covers the higher orders.
SMALL, SLACK = 0.05, 1.1
# Times Σ |β|, this covers whatever float32 flushes to zero, and the floor under `exp2`.
UNDERFLOW = 2.0**-80


class TiledExpansion(Expansion):
    """The basis is prepared once, in the way that suits calls with about `n_targets` rows."""

    def __init__(
        self,
        kernel: Kernel,
        form: Form,
        basis: Points,
        coefficients: Floats,
        groups: Groups | None,
        n_targets: int,
    ) -> None:
        super().__init__(kernel, basis, plain(coefficients, np.float64), groups)
        self.form, self._n_targets, self._sources = form, n_targets, np.arange(basis.shape[0])

    def __call__(self, X: Points, threads: int = 1) -> Floats:
        def sums(batch: Points) -> Floats:
            targets = self._exact.operand(batch)
            return self._sum(self._exact, targets, threads, self.coefficients, self.groups)

        return self._in_batches(sums, X, self.n_outputs)

    def roughly(self, X: Points, threads: int = 1) -> tuple[Floats, Floats]:
        is_small = len(self._sources) < max(FEW_VALUES / max(X.shape[0], 1), FEW_PER_ROW)
        is_bulky = isinstance(self.basis, np.ndarray) and self.basis.size > BULKY_BASIS
        if (is_small and not is_bulky) or not self._suits_float32:
            return super().roughly(X, threads)

        def sums_and_bound(batch: Points) -> Floats:
            targets = self._rough.operand(batch)
            sums = self._sum(self._rough, targets, threads, *self._rough_terms)
            with np.errstate(all="ignore"):
                bound = self._radial_bound if self.form.profile == EXP2 else self._dot_bound
                errors = SLACK * bound(targets, sums[-1]) + UNDERFLOW * self._sizes.sum()
                # This is NaN if the bound or any of the sums has overflowed.
                errors += 0 * np.einsum("ij->j", sums)
                sums[-1] = np.where(errors >= 0, errors, np.inf)
            return sums

        both = self._in_batches(sums_and_bound, X, self.n_outputs + 1)
        return both[:-1], both[-1]

    def _in_batches(self, compute: Callable[[Points], Floats], X: Points, outputs: int) -> Floats:
        """Prepared points are a copy, and a dense one if the basis is dense."""
        n, d = X.shape
        is_dense = isinstance(X, np.ndarray) or isinstance(self.basis, np.ndarray)
        size = max(512, VALUES_AT_ONCE // (d if is_dense else 1 + X.nnz // max(n, 1)))
        if n <= size:
            return compute(X)
        result = np.empty((outputs, n))
        for first in range(0, n, size):
            result[:, first : first + size] = compute(X[first : first + size])
        return result

    def _sum(
        self, layout: Layout, targets: Operand, threads: int, weights: Floats, groups: Groups | None
    ) -> Floats:
        rows, basis = np.arange(len(targets.terms)), layout.basis
        if len(rows) <= FEW_ROWS and self._is_dear and not targets.is_sparse:
            # So few rows would leave most of a panel empty, so the basis fills the panels instead.
            K = evaluate(layout.form, basis, self._sources, targets, rows, threads)
            groups = groups or (np.array([len(self._sources)]), np.arange(len(weights))[None])
            sums = np.zeros((len(rows), 1 + groups[1].max()))
            add_by_group(K, weights, *groups, sums)
            return sums.T
        out = evaluate(layout.form, targets, rows, basis, self._sources, threads, weights, groups)
        return out[:, : len(rows)]

    @cached_property
    def _is_dear(self) -> bool:
        return len(self._sources) * (self.basis.shape[1] + len(self.coefficients)) > DEAR_ROW

    @cached_property
    def _exact(self) -> Layout:
        return Layout(self.form, self.basis, self._n_targets)

    @cached_property
    def _rough(self) -> Layout:
        return Layout(self.form, self.basis, self._n_targets, np.float32)

    @cached_property
    def _sizes(self) -> Floats:
        """Each basis point's largest |β|, which stands for all outputs in the bound."""
        return np.abs(self.coefficients).max(axis=0)

    @cached_property
    def _suits_float32(self) -> bool:
        return suits_float32(self.form.scale, self._sizes.max())

    @cached_property
    def _rough_terms(self) -> tuple[np.ndarray, Groups | None]:
        """The coefficients and groups, with one more output: Σ |β| k."""
        weights = np.vstack([self.coefficients, self._sizes]).astype(np.float32)
        if self.groups is None:
            return weights, None
        ends, outputs = self.groups
        return weights, (ends, np.column_stack([outputs, np.full(len(ends), self.n_outputs)]))

    def _count_terms(self, targets: Operand) -> int:
        """The most terms that are not zero in one dot product or distance."""
        basis = self._rough.basis
        return min(targets.n_features, basis.longest + targets.longest)

    def _radial_bound(self, targets: Operand, size: Floats) -> Floats:
        """Given size = Σ |β| k for each target x, which is measured from the centre.

        With m terms and roundoff u, the error in an exponent γ r² is at most
        (3m + 12) u γ (|x|² + r²), by dot products or by differences, since |z|² ≤ 2 |x|² + 2 r².
        The Laplacian's is the same without the squares. Then γ r² = -ln k, and by Jensen's
        inequality Σ |β| k (-ln k) ≤ size · ln(Σ |β| / size).
        """
        reach = targets.squares**0.5 if self.form.metric == MANHATTAN else targets.squares
        reach = reach * (-self.form.scale * math.log(2))
        rate = (3 * self._count_terms(targets) + 12) * UNIT_ROUNDOFF
        share = rate * (reach + np.log(self._sizes.sum() / size)) + ROUNDINGS * UNIT_ROUNDOFF
        # No exponent below -100 is computed.
        return np.where(rate * (reach + 100) < SMALL, size * share, np.inf)

    def _dot_bound(self, targets: Operand, _: Floats) -> Floats:
        """With m terms, t = γ x·z + c has an error of at most (m + 7) u T, for T = γ |x| |z| + |c|.

        So that in tᵖ is at most p (m + 7) u Tᵖ, and tanh passes on no more than it gets.
        """
        power = 1 if self.form.profile == TANH else self.form.degree
        share = (power * (self._count_terms(targets) + 7) + ROUNDINGS) * UNIT_ROUNDOFF

        def lengths(points: Operand) -> Floats:
            """Tᵖ is at most the product of two of these, by the Cauchy-Schwarz inequality."""
            floor = abs(self.form.shift) + (1.0 if self.form.profile == TANH else 1e-20)
            return (abs(self.form.scale) * points.squares + floor) ** (power / 2)

        weight = (self._sizes * lengths(self._rough.basis)).sum()
        return (share if share < SMALL else np.inf) * weight * lengths(targets)


@jit
def add_by_group(
    K: np.ndarray, coefficients: np.ndarray, ends: Indices, outputs: Indices, sums: Floats
) -> None:
    """Add to each row of `sums` what the same row of K gives, for groups as in `Expansion`."""
    for row in range(len(sums)):
        for group in range(len(ends)):
            for j in range(ends[group - 1] if group else 0, ends[group]):
                value = K[row, j]
                for k in range(len(coefficients)):
                    sums[row, np.uintp(outputs[group, k])] += coefficients[k, np.uintp(j)] * value
