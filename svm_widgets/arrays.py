"""Names for the kinds of array that the package passes around."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]
# One point per row: a C-ordered float64 array, or a SciPy CSR matrix (which has no type stubs).
Points: TypeAlias = Any


def support_of(beta: Floats) -> Indices:
    """The positions that are not 0. NumPy scans a mask several times faster than floats."""
    return (beta != 0).nonzero()[0]
