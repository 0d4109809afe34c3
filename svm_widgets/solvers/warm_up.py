"""Compiling ahead of time, so that no gesture waits for it."""

import numpy as np

from svm_widgets.compiled.jit import is_ready
from svm_widgets.dual import Dual, offsets
from svm_widgets.kernels import Formula, Kernel, Linear, tiles
from svm_widgets.solvers.block import newton, smo
from svm_widgets.solvers.block.methods import ONE_BLOCK
from svm_widgets.solvers.interface import SolverOptions
from svm_widgets.solvers.solve import solve


def is_compiled() -> bool:
    """Whether `warm_up` will be quick."""
    return all(map(is_ready, (tiles.fill, offsets.summarise, smo.take_steps, newton.commit)))


def warm_up(large: bool = False) -> None:
    """Compile or load what small problems need by default, in any variant and with any kernel.

    With `large`, also the other selection rules, and what problems of more than 600 points need.
    """
    _solve_example(Formula("rbf"), 8)
    Linear().gram(np.ones((1, 1))).times(np.ones(1))
    if large:
        _solve_example(Formula("rbf"), 8, "platt")
        _solve_example(Formula("rbf"), ONE_BLOCK + 1)
        _solve_example(Linear(), ONE_BLOCK + 1)


def _solve_example(kernel: Kernel, n: int, selection: str = "second_order") -> None:
    """Labels that are mere noise call for every kind of block and step."""
    X = np.random.default_rng(0).normal(size=(n, 7))
    sign = np.where(np.arange(n) % 2, 1.0, -1.0)
    dual = Dual(n, sign, np.full(n, -1.0), np.full(n, np.inf), np.full(n, 0.01), balanced=True)
    solve(dual, kernel.gram(X / 4, threads=2), SolverOptions(selection=selection))
