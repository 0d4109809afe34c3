"""Solves a large problem by running the step loop on one block of its points after another.

Each step in a block is a true step of the whole dual. Only the bookkeeping waits: g is brought up
to date once per block, and for points that are far from any step, only at the end.
"""

import numpy as np

from svm_widgets.arrays import Floats, Indices
from svm_widgets.kernels import Gram
from svm_widgets.kernels.strips import aligned, padded
from svm_widgets.solvers import gather
from svm_widgets.solvers.methods import Method
from svm_widgets.solvers.stepper import Block, Stepper
from svm_widgets.solvers.table import ROWS, Table, count_free, rounding_level

T = dict(size=512, inner=0.1, limit=8, shrink=0.0, drop=0.2, largest=1024)
MOST_FREE_TO_FINISH = 64
# The share of the threshold that is left for the error of float32 kernel values.
ROOM_FOR_ERROR = 0.2
SPOT_CHECKS = 32


class WorkingSets(Method):
    def __init__(self, table: Table, gram: Gram, stepper: Stepper, travel: float) -> None:
        """`travel` measures the float32 work in g so far: the sum of ‖change in β · norms‖²."""
        self.table, self.exact, self.stepper, self.travel = table, gram, stepper, travel
        self.gram = gram.rough or gram
        n = table.n
        self.everyone = self.active = np.arange(n)
        self.frozen: list[tuple[Indices, Floats]] = []
        """Groups of points whose g is out of date, each with the β that it is right for."""
        self.unchecked = np.full(n, gram.rough is not None)
        self.chosen = np.empty(0, np.intp)
        self.size = min(T["size"], n)
        self._scores, self._lanes = np.empty(n), np.empty(n, np.uint8)
        self._taken = np.zeros(n, bool)
        self._moved, self._shifts = np.empty(n, np.intp), np.empty(n)
        self._memory = aligned(1, 0)
        self.rounds = 0

    def descend(self, threshold: float) -> None:
        """Step until the violation, in float64 and over all points, is at most `threshold`."""
        while True:
            is_stuck = self._descend_active(threshold)
            was_shrunk = bool(self.frozen)
            self._thaw()
            if self.stepper.is_spent:
                self._score()
                return
            if was_shrunk and self._score() > self._aim(threshold) and not is_stuck:
                continue
            if not self._check_in_float64(threshold):
                return

    def finish(self, threshold: float) -> None:
        """Go on to the last digits, if few variables are free and no float32 error is left."""
        table = self.table
        if self.unchecked.any() or count_free(table.cells, table.n) > MOST_FREE_TO_FINISH:
            return
        self._score()
        nearest = np.argsort(-self._scores, kind="stable")[: 3 * MOST_FREE_TO_FINISH]
        block = self._block(nearest)
        self.stepper.violation = np.inf
        self.stepper.finish(block)
        self._put_back(block, nearest)
        self.descend(threshold)

    def _aim(self, threshold: float) -> float:
        return threshold * (1 - ROOM_FOR_ERROR) if self.unchecked.any() else threshold

    def _score(self) -> float:
        table = self.table
        self.violation = gather.score(
            table.cells, self.active, table.n_lanes, table.pairs, self._scores, self._lanes
        )
        return self.violation

    def _descend_active(self, threshold: float) -> bool:
        """Work on the active points, freezing idle ones. Says whether rounding stopped it."""
        table, stepper, aim = self.table, self.stepper, self._aim(threshold)
        floor = 0.0
        while True:
            violation = self._score()
            stepper.announce(violation, aim)
            self.rounds += 1
            if self.rounds % 8 == 0:
                floor = rounding_level(table.cells, table.n)
            if violation <= aim or stepper.is_spent:
                return False
            if violation <= floor:
                return True
            if self.gram is not self.exact and self.rounds % 4 == 0:
                if violation < self.gram.error.mean() * self._error_scale():
                    return True

            scores = self._scores[: len(self.active)]
            chosen = self._choose(scores, violation)
            self._freeze_idle(scores, violation, chosen)
            block, before, rounds_before = self._block(chosen), stepper.count, stepper.newton_rounds
            stepper.descend(block, max(aim, T["inner"] * violation), T["limit"] * len(chosen))
            if stepper.count == before:
                return True
            self._put_back(block, chosen)

    def _choose(self, scores: Floats, violation: float) -> Indices:
        table = self.table
        if len(self.active) <= self.size:
            self.chosen = self.active.copy()
            return self.chosen
        chosen = np.empty(self.size, np.intp)
        count = gather.choose(
            table.cells,
            self.active,
            scores,
            self._lanes,
            table.n_lanes,
            violation,
            self.chosen,
            self.size,
            self._taken,
            chosen,
        )
        self.chosen = chosen[:count]
        return self.chosen

    def _freeze_idle(self, scores: Floats, violation: float, chosen: Indices) -> None:
        is_idle = scores < T["shrink"] * violation
        if len(scores) > self.size and np.count_nonzero(is_idle) > T["drop"] * len(scores):
            is_idle[self.active.searchsorted(chosen[np.isin(chosen, self.active)])] = False
            self.frozen.append((self.active[is_idle], self.table.beta()))
            self.active = self.active[~is_idle]

    def _thaw(self) -> None:
        beta = self.table.beta()
        for points, old_beta in self.frozen:
            moved = (beta != old_beta).nonzero()[0]
            if len(moved):
                self.table.g[points] += self.gram.product(
                    points, moved, beta[moved] - old_beta[moved]
                )
        self.frozen, self.active = [], self.everyone

    def _block(self, chosen: Indices) -> Block:
        count, width = len(chosen), padded(len(chosen))
        if self._memory.size < (count + ROWS) * width:  # Fresh memory is slow to touch.
            self._memory = aligned(
                1, (max(count, self.size) + ROWS) * max(width, padded(self.size))
            )
        both = self._memory[0, : (count + ROWS) * width].reshape(-1, width)
        cells, K = both[:ROWS], both[ROWS:]
        self.gram.fill_block(chosen, K)
        gather.copy_out(self.table.cells, chosen, K, cells)
        return Block(cells, K, count, self.gram.precision)

    def _put_back(self, block: Block, chosen: Indices) -> None:
        count = gather.copy_back(self.table.cells, chosen, block.cells, self._moved, self._shifts)
        moved, shifts = self._moved[:count], self._shifts[:count]
        change = self.gram.product(self.active, moved, shifts)
        self.table.g[slice(None) if self.active is self.everyone else self.active] += change
        if self.gram is not self.exact:
            self.travel += float(((shifts * self.exact.norms[moved]) ** 2).sum())

    def _error_scale(self) -> float:
        """Three times the likely error of g, in units of the rough kernel's `error`."""
        return (
            3 * max(self.travel, float(((self.table.beta() * self.exact.norms) ** 2).sum())) ** 0.5
        )

    def _check_in_float64(self, threshold: float) -> bool:
        """Recompute g wherever float32 error could hide a violation. Says whether work remains."""
        rough, table = self.exact.rough, self.table
        if rough is None or not self.unchecked.any():
            return False
        violation, allowed = self._score(), ROOM_FOR_ERROR * threshold / 2
        error = rough.error * self._error_scale()
        is_near = self.unchecked & (self._scores + error > -violation)
        doubtful = (is_near & (error > allowed)).nonzero()[0]
        near = is_near.nonzero()[0]
        checked = np.union1d(doubtful, near[:: 1 + len(near) // SPOT_CHECKS])
        found = self._recompute(checked)
        # Repeated rows make rounding errors add up, and then the estimate cannot be trusted.
        if (found > np.maximum(error[checked], allowed)).any():
            self._recompute(self.unchecked.nonzero()[0])
        elif len(doubtful) == 0 and violation <= self._aim(threshold):
            return False
        elif self._score() <= self._aim(threshold):
            return False
        self.gram = self.exact
        return True

    def _recompute(self, points: Indices) -> Floats:
        """Put float64 values in g, and return the errors that were there."""
        beta = self.table.beta()
        support = beta.nonzero()[0]
        exact = self.exact.product(points, support, beta[support])
        errors = np.abs(exact - self.table.g[points])
        self.table.g[points] = exact
        self.unchecked[points] = False
        return errors
