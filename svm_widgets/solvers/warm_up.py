"""Compiling ahead of time, so that no gesture waits for it."""

import gc
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from svm_widgets.compiled.jit import is_ready
from svm_widgets.compiled.simd import PADDING
from svm_widgets.compiled.team import team_of
from svm_widgets.compiled.threads import usable_cores
from svm_widgets.dual import Dual, Iterate, offsets, read_out
from svm_widgets.kernels import Formula, Gram, Linear, tiles
from svm_widgets.solvers.block import cholesky, newton, smo
from svm_widgets.solvers.block.methods import ONE_BLOCK, OneBlock
from svm_widgets.solvers.block.selection import SECOND_ORDER
from svm_widgets.solvers.block.stepper import Stepper
from svm_widgets.solvers.block.table import Table
from svm_widgets.solvers.interface import SolverOptions
from svm_widgets.solvers.solve import solve

FEW = 8


def is_compiled() -> bool:
    """Whether `warm_up` will be quick."""
    return all(map(is_ready, (tiles.fill, offsets.summarise, smo.take_steps, newton.commit)))


def warm_up(large: bool = False) -> None:
    """Compile or load what small problems need by default, in any variant and with any kernel.

    With `large`, also the other selection rules, and what problems of more than 600 points need.
    """
    if not is_compiled():
        with _the_rest_in_another_process(), _no_garbage_collection():
            _compile_steps()
    compile_the_rest()
    _solve(Formula("rbf").gram(_points(FEW)))
    if large:
        _solve(Formula("rbf").gram(_points(FEW)), "platt")
        many = _points(ONE_BLOCK + 1)
        for kernel in (Formula("rbf"), Linear()):
            _solve(kernel.gram(many, threads=2))
        # A start away from 0 takes a float32 product, and few free variables get an exact finish.
        ones, zeros = np.ones(len(many)), np.zeros(len(many))
        one_class = Dual(len(many), ones, zeros, ones, zeros, balanced=False, total=5.0)
        solve(one_class, Formula("rbf", 0.1).gram(many), SolverOptions())


def _compile_steps() -> None:
    """About half of the work. With K given, it needs no compiled kernel."""
    gram = Formula("rbf").gram(_points(FEW))
    gram.whole = np.eye(FEW, PADDING)
    table = Table(_dual(FEW), gram, np.zeros(FEW), np.zeros(FEW))
    stepper = Stepper(table, SECOND_ORDER, 0, True, None)
    stepper.cap = 100
    OneBlock(table, stepper).finish(0.0)


def compile_the_rest() -> None:
    """The other half. Newton rounds need the Cholesky factor, so that comes first."""
    R = np.eye(PADDING)
    cholesky.factor(R, 1, 2, 0.0)
    cholesky.solve_backwards(R, 1, 1, R, 1)
    read_out(Iterate.at(_dual(FEW), Linear().gram(_points(FEW)), np.ones(FEW)))
    Formula("rbf").matrix(_points(FEW), _points(FEW))
    team_of(2)


@contextmanager
def _the_rest_in_another_process() -> Iterator[None]:
    """Numba compiles on one core, but processes share its cache. What is not there is compiled."""
    if usable_cores() == 1 or tiles.fill.stats.cache_path is None:
        yield
        return
    script = f"import gc; gc.disable(); from {__name__} import compile_the_rest as run; run()"
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
    command, nowhere = [sys.executable, "-c", script], subprocess.DEVNULL
    with subprocess.Popen(command, env=environment, stdout=nowhere, stderr=nowhere):
        yield


@contextmanager
def _no_garbage_collection() -> Iterator[None]:
    """The compiler makes millions of objects, and searching them would take a sixth of its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _points(n: int) -> np.ndarray:
    return np.random.default_rng(0).normal(size=(n, 7)) / 4


def _dual(n: int) -> Dual:
    """Labels that are mere noise call for every kind of block and step."""
    sign = np.where(np.arange(n) % 2, 1.0, -1.0)
    return Dual(n, sign, np.full(n, -1.0), np.full(n, np.inf), np.full(n, 0.01), balanced=True)


def _solve(gram: Gram, selection: str = "second_order") -> None:
    solve(_dual(len(gram)), gram, SolverOptions(selection=selection))
