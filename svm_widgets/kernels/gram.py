"""The kernel matrix of the training points, as a solver sees it: by blocks and by products."""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np

from svm_widgets.arrays import Floats, Indices, support_of
from svm_widgets.compiled.simd import aligned, padded
from svm_widgets.kernels.evaluation import NO_SMALL_JOBS
from svm_widgets.kernels.tiles import SmallJobs

INDEFINITE = 1e-10
DEFINITENESS_SAMPLE = 256


class Gram(ABC):
    diagonal: Floats
    precision: float = float(np.finfo(np.float64).eps)
    """The relative rounding error of its values."""
    known_semidefinite = False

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

    @cached_property
    def is_indefinite(self) -> bool:
        """Whether K has a clearly negative eigenvalue; a large K is judged by a sample."""
        if self.known_semidefinite:
            return False
        rows = np.linspace(0, len(self) - 1, min(len(self), DEFINITENESS_SAMPLE)).astype(np.intp)
        K = self.block(rows)
        # A matrix that was computed in float32 has negative eigenvalues from rounding alone.
        with np.errstate(over="ignore"):
            noise = 1e-6 if np.array_equal(K, K.astype(np.float32)) else INDEFINITE
        K = K / (np.abs(K).max() or 1.0)
        # Lifted past the noise, only an indefinite K has no Cholesky factor.
        K[np.diag_indices_from(K)] += noise * max(float(np.einsum("ij,ij", K, K)) ** 0.5, 1.0)
        try:
            np.linalg.cholesky(K)
        except np.linalg.LinAlgError:
            return True
        return False
