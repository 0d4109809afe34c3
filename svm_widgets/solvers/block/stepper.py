"""Drives the compiled steps on one dense block, in slices, and keeps the count and the log."""

from typing import NamedTuple

import numpy as np

from svm_widgets.arrays import Floats, Indices
from svm_widgets.compiled.simd import aligned, padded
from svm_widgets.solvers.block import cholesky, newton, smo
from svm_widgets.solvers.block.selection import MODULUS, PLATT, SECOND_ORDER
from svm_widgets.solvers.block.table import ALONE, ALPHA, VARIABLE, Table
from svm_widgets.solvers.log import StepLog
from svm_widgets.solvers.progress import WATCHERS, Progress
from svm_widgets.solvers.work import newton_work, smo_work

SLICE = 2000
# SMO gets this many times the cost of a Newton round before one is taken. Single steps crawl
# sooner, since they must also find the level of f that an intercept would supply. A round also
# pays sooner after a start from a neighbouring solution, whose free variables are nearly right.
PATIENT, EAGER = 2.5, 1.0
# In a block that was picked for a Newton round, steps only settle which variables are free.
AT_ONCE = 0.1
FINISHING_ROUNDS = 16
STEPS_BETWEEN_FINISHING_ROUNDS = 2
# A violation of this many times the rounding level, after a round, shows that a role is wrong.
WRONG_ROLE = 1e3


def patience_for(pairs: Indices) -> float:
    return EAGER if pairs[0, 1] == ALONE else PATIENT


class Block(NamedTuple):
    """`n` columns of the table, with the kernel matrix of their points."""

    cells: Floats
    K: np.ndarray
    n: int
    precision: float


class Stepper:
    """One solve's steps: `count` so far, of at most `cap`."""

    def __init__(
        self, table: Table, rule: int, seed: int, allows_newton: bool, log: StepLog | None
    ) -> None:
        self.pairs, self.n_lanes = table.pairs, table.n_lanes
        self.rule, self.allows_newton, self.log = rule, allows_newton, log
        self.patience = patience_for(self.pairs) if allows_newton else np.inf
        self.n, self.threads = table.n, table.gram.threads
        self.step_work = 0.0 if log is None else smo_work(table.dual, rule == SECOND_ORDER)
        self.count = self.cap = 0
        self.violation = np.inf
        """That of the block last worked on."""
        self._first_violation = 0.0
        self._watchers = WATCHERS.get()
        first_random = 1 + (seed * 2654435761 + 12345) % (MODULUS - 1)
        self.memory = np.array([first_random, 0, 0], np.intp) if rule >= PLATT else None
        self.entries = np.empty((SLICE, 4))
        self._scratch = smo.scratch(min(table.n, SLICE))
        self._report = self._scratch[0][smo.REPORT]

    def scratch_for(self, size: int, dtype: np.dtype) -> tuple[Floats, Indices, np.ndarray]:
        """The step loop's scratch arrays, for blocks of up to `size` points with K of that type."""
        floats, integers, scan = self._scratch
        if scan.shape[1] < size or scan.dtype != dtype:
            self._scratch = floats, integers, smo.scratch(size, dtype)[2]
        return self._scratch

    @property
    def is_spent(self) -> bool:
        return self.count >= self.cap

    def favour_newton(self) -> None:
        if self.allows_newton:
            self.patience = EAGER

    def expect_newton(self) -> None:
        """Let the next block start with a Newton round."""
        self._report[smo.SINCE_NEWTON] = np.inf

    def announce(self, violation: float, threshold: float) -> None:
        self._first_violation = max(self._first_violation, violation)
        for watcher in self._watchers:
            watcher(Progress(self.count, violation, self._first_violation, threshold))

    def descend(self, block: Block, threshold: float) -> None:
        """Step until the violation of a block that is the whole problem is at most `threshold`."""
        while True:
            self._take_steps(block, threshold, self.cap - self.count, self.patience)
            self.announce(self.violation, threshold)
            if not self._goes_on(block, self.cap):
                return

    def carry_on(self, block: Block, threshold: float, end: int, patience: float) -> None:
        """After a first slice of steps in a block, go on to `threshold`, or to step `end`."""
        while self._goes_on(block, end):
            self._take_steps(block, threshold, end - self.count, patience)

    def _goes_on(self, block: Block, end: int) -> bool:
        """Whether another slice is needed. Takes a Newton round first if the last one crawled."""
        status = self._report[smo.STATUS]
        if status == smo.CONVERGED or self.count >= end:
            return False
        if status == smo.CRAWLING:
            self._take_newton_round(block)
        return True

    def finish(self, block: Block) -> None:
        """From near the optimum, go on to the last digits."""
        self._take_steps(block, 0.0, 0)
        for _ in range(FINISHING_ROUNDS):
            if self.is_spent or self.violation <= self._report[smo.ROUNDING_LEVEL]:
                return
            self._take_newton_round(block)
            self._take_steps(block, 0.0, 0)
            if self.violation > WRONG_ROLE * self._report[smo.ROUNDING_LEVEL]:
                allowed = min(STEPS_BETWEEN_FINISHING_ROUNDS, self.cap - self.count)
                self._take_steps(block, 0.0, allowed)

    def record(self, steps: int) -> None:
        self.count += steps
        if self.log is not None and steps:
            self.log.add_smo(self.entries[:steps], self.step_work)

    def _take_steps(
        self, block: Block, threshold: float, limit: int, patience: float = np.inf
    ) -> None:
        self.record(
            smo.take_steps(
                block.cells,
                block.K,
                block.n,
                self.n_lanes,
                self.pairs,
                self.rule,
                threshold,
                patience,
                *self.scratch_for(block.n, block.K.dtype),
                self.memory,
                self.entries[:limit],
            )
        )
        self.violation = float(self._report[smo.VIOLATION])

    def _take_newton_round(self, block: Block) -> None:
        cells, n_lanes = block.cells, self.n_lanes
        self._report[smo.SINCE_NEWTON] = 0
        work = np.empty((newton.WORK_ROWS, 2 * cells.shape[1]))
        index = np.empty((newton.INDEX_ROWS, 2 * block.n), np.intp)
        size = newton.list_free(cells, block.n, n_lanes, self.pairs, work, index)
        if size == 0:
            return
        groups = 0 if self.pairs[0, 1] == ALONE else 2 if len(self.pairs) == 2 else 1
        R = aligned(size, padded(size + newton.EXTRA_COLUMNS) + 8)  # Stagger rows in the cache.
        damping = max(1e-13, 20 * block.precision)
        before = None if self.log is None else cells[ALPHA : ALPHA + 2].copy()
        newton.assemble(cells, block.K, groups, size, damping, work, index, R)
        cholesky.factor(R, size, size + newton.EXTRA_COLUMNS, damping, self.threads)
        newton.walk(groups, size, work, index, R)
        if newton.commit(cells, block.K, n_lanes, size, work, index) == 0:
            return
        self.count += 1
        if self.log is not None:
            after = cells[ALPHA : ALPHA + 2]
            changed = after != before
            variables = cells[VARIABLE : VARIABLE + 2][changed]
            self.log.add("newton", variables, after[changed], newton_work(size, self.n))
