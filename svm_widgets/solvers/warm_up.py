"""Compiling ahead of time, so that no gesture waits for it."""

import numpy as np

from svm_widgets.dual import Dual, offsets
from svm_widgets.kernels import Formula, tiles
from svm_widgets.kernels.compiler import is_ready
from svm_widgets.solvers import newton, smo
from svm_widgets.solvers.methods import ONE_BLOCK
from svm_widgets.solvers.solve import Settings, solve


def is_compiled() -> bool:
    """Whether `warm_up` will be quick."""
    return all(map(is_ready, (tiles.fill, offsets.summarise, smo.take_steps, newton.newton_round)))


def warm_up(large: bool = False) -> None:
    """Compile or load all that small problems need, in any variant and with any kernel.

    With `large`, also what problems of more than 600 points need.
    """
    for n in (8, ONE_BLOCK + 1) if large else (8,):
        sign = np.resize([1.0, -1.0], n)
        dual = Dual(n, sign, np.full(n, -1.0), np.full(n, 10.0), np.zeros(n), balanced=True)
        gram = Formula("rbf", 1.0).gram(np.arange(n, dtype=float)[:, None])
        solve(dual, gram, Settings(tol=0.1), first_step=(0, 1))
