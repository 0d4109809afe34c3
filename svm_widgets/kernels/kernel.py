"""What every kernel can do, for fitting, predicting and drawing alike."""

from abc import ABC, abstractmethod

from svm_widgets.arrays import Floats, Indices, Points
from svm_widgets.kernels.gram import Gram


class Kernel(ABC):
    """A kernel with all of its parameters resolved to numbers."""

    name: str

    @abstractmethod
    def gram(self, X: Points, threads: int = 1) -> Gram:
        """The kernel matrix of the training points."""

    @abstractmethod
    def matrix(self, A: Points, B: Points) -> Floats:
        """k(a, b) for each row a of A and each row b of B."""

    @abstractmethod
    def diagonal(self, X: Points) -> Floats:
        """k(x, x) for each row."""

    @abstractmethod
    def expand(self, X: Points, basis: Points, coefficients: Floats, threads: int = 1) -> Floats:
        """coefficients @ matrix(basis, X), without keeping that matrix."""

    def basis(self, X: Points, rows: Indices) -> Points:
        """What `expand` must know of these training points."""
        return X[rows]

    def subset(self, X: Points, rows: Indices) -> Points:
        """The training data of a problem that has only these points."""
        return X[rows]

    def origin_shift(self, X: Points, beta: Floats) -> float:
        """What to add to an intercept to undo a move of the origin."""
        return 0.0
