"""The kernel matrix of the training points, as a solver sees it: by blocks and by products."""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np
from scipy.linalg.lapack import dpotrf

from svm_widgets.arrays import Floats, Indices, support_of
from svm_widgets.compiled.simd import aligned, padded
from svm_widgets.kernels.evaluation import NO_SMALL_JOBS
from svm_widgets.kernels.tiles import SmallJobs

# Negative eigenvalues up to these shares of K's norm come from rounding: of float64 values, of
# values that have been through float32 at some point, and of values that are float32 numbers.
FLOAT64_NOISE, PAST_NOISE, FLOAT32_NOISE = 1e-10, 2e-8, 1e-6
# Values that are rounded to a coarser grid than this share of the largest count as exact.
COARSEST_GRID = 1.01e-3
DEFINITENESS_SAMPLE, GRID_SAMPLE = 256, 12
SEMIDEFINITE, ROUNDED, INDEFINITE = range(3)


class Gram(ABC):
    diagonal: Floats
    precision: float = float(np.finfo(np.float64).eps)
    """The relative rounding error of its values."""
    known_semidefinite = False
    threads = 1

    def __len__(self) -> int:
        return len(self.diagonal)

    @property
    def cost(self) -> float:
        """About how many multiplications one value needs."""
        return 1.0

    def features(self, most_bytes: float) -> Floats | None:
        """Φ with K = Φ'Φ and a column per point, if it has few enough rows to be worth having."""
        return None

    @abstractmethod
    def fill_block(self, rows: Indices, out: Floats) -> None:
        """Write K[rows][:, rows] to the corner of `out`, whose rows are padded for strips."""

    @abstractmethod
    def product(self, targets: Indices, sources: Indices, coefficients: Floats) -> Floats:
        """K[targets][:, sources] @ coefficients."""

    def small_jobs(self) -> SmallJobs:
        """Those blocks and products that compiled code may compute without asking."""
        return NO_SMALL_JOBS

    @cached_property
    def rough(self) -> "Gram | None":
        """A faster float32 version, if there is one."""
        return None

    @cached_property
    def norms(self) -> Floats:
        """The length of each point in the feature space."""
        return np.sqrt(np.abs(self.diagonal))

    @cached_property
    def largest_norm(self) -> float:
        return float(self.norms.max())

    @cached_property
    def error(self) -> Floats:
        """For each point, the likely rounding error of `times(beta)` per unit of ‖beta · norms‖."""
        return self.precision * self.norms

    @cached_property
    def mean_error(self) -> float:
        return float(self.error.mean())

    def padded_block(self, rows: Indices) -> Floats:
        out = aligned(len(rows), padded(len(rows)))
        self.fill_block(np.array(rows, np.intp), out)
        return out

    def block(self, rows: Indices) -> Floats:
        """K[rows][:, rows]."""
        return self.padded_block(rows)[:, : len(rows)]

    @cached_property
    def whole(self) -> Floats:
        """All of K, with padded rows. For small problems, which may be solved many times over."""
        return self.padded_block(np.arange(len(self)))

    def forget(self) -> None:
        """Free whatever can be computed again."""
        for name in ("whole", "rough", "prepared"):
            vars(self).pop(name, None)

    def times(self, beta: Floats) -> Floats:
        """K @ beta."""
        support = support_of(beta)
        if len(support) == 0:
            return np.zeros(len(self))
        if "whole" in self.__dict__:
            return np.einsum("i,ij->j", beta[support], self.whole[support, : len(self)])
        return self.product(np.arange(len(self)), support, beta[support])

    @property
    def is_indefinite(self) -> bool:
        """Whether K has a negative eigenvalue that the rounding of its values cannot explain."""
        return not self.known_semidefinite and self._definiteness == INDEFINITE

    def is_semidefinite_with(self, ridge: float) -> bool:
        """Whether K + ridge · I has no negative eigenvalue."""
        if self.known_semidefinite or self._definiteness == SEMIDEFINITE:
            return True
        K = self._sample()
        # An eigenvalue of a sample grows with the number of points.
        return _has_factor(K, ridge * (1.0 if len(K) == len(self) else len(K) / (2 * len(self))))

    @cached_property
    def _definiteness(self) -> int:
        K = self._sample()
        largest = float(max(K.max(), -K.min()))
        if largest == 0:
            return SEMIDEFINITE
        corner = K[:GRID_SAMPLE, :GRID_SAMPLE].copy()
        K /= largest
        norm = float(np.einsum("ij,ij", K, K)) ** 0.5
        if _has_factor(K, FLOAT64_NOISE * norm):
            return SEMIDEFINITE
        share, step = _rounding_of(corner, largest)
        return ROUNDED if _has_factor(K, max(share * norm, step * len(K))) else INDEFINITE

    def _sample(self) -> Floats:
        """A large K is judged by some of its points."""
        count = min(len(self), DEFINITENESS_SAMPLE)
        return self.block(np.linspace(0, len(self) - 1, count).astype(np.intp))


def _has_factor(K: Floats, ridge: float) -> bool:
    """Only a matrix with no negative eigenvalue has a Cholesky factor."""
    lifted = K.copy()
    lifted.flat[:: len(K) + 1] += ridge
    return dpotrf(lifted.T, clean=False, overwrite_a=True)[1] == 0


def _rounding_of(K: Floats, largest: float) -> tuple[float, float]:
    """The rounding error that K shows: relative to each value, and relative to the largest."""

    def grid_of(numbers: Floats, steps: np.ndarray) -> float:
        """The largest of `steps` of which all `numbers` are multiples; 0 if none is fine enough."""
        multiples = numbers[:, None] / steps
        is_grid = (np.abs(multiples - multiples.round()) < 1e-5).all(axis=0)
        step = float(steps[is_grid].max(initial=0.0))
        return step if step <= COARSEST_GRID else 0.0

    # Files keep so many decimals, or so many digits. Differences of float32 keep so many bits.
    values, decimals = K[K != 0], 10.0 ** -np.arange(11)
    bits = 2.0 ** (np.ceil(np.log2(largest)) - np.arange(34))
    steps = np.append(decimals * 10.0 ** np.ceil(np.log10(largest)), bits)
    digits = grid_of(values / 10.0 ** np.floor(np.log10(np.abs(values))), decimals)
    with np.errstate(over="ignore"):  # Making K symmetric has added bits off the diagonal.
        is_float32 = np.array_equal(K.diagonal(), K.diagonal().astype(np.float32))
    share = FLOAT32_NOISE if is_float32 else PAST_NOISE
    return max(share, digits), grid_of(values / largest, steps / largest)
