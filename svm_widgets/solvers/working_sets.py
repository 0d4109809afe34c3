"""Solves a large problem by running the step loop on one block of its points after another.

Each step in a block is a true step of the whole dual. Only the bookkeeping waits: g is brought up
to date once per block, and for points that are far from any step, only at the end.
"""

import threading

import numpy as np

from svm_widgets.arrays import Floats, Indices
from svm_widgets.kernels.strips import aligned, padded
from svm_widgets.solvers import gather
from svm_widgets.solvers.methods import STEPS_BEFORE_DRIFT, Method
from svm_widgets.solvers.precision import Precision
from svm_widgets.solvers.sizing import USUAL_LARGEST, Sizing
from svm_widgets.solvers.stepper import Block, Stepper
from svm_widgets.solvers.table import ALONE, ROWS, Table, count_free, rounding_level

# A block is solved until its violation is this share of the whole problem's.
BLOCK_ACCURACY = 0.2
STEPS_PER_POINT = 12
REVIEW_EVERY = 6
MOST_FREE_TO_FINISH, MOST_WORK_TO_FINISH = 64, 400_000

_THIS_THREAD = threading.local()


def _memory_for(side: int) -> Floats:
    """Room for a block. Fresh memory is slow to touch, so each thread keeps the usual amount."""
    if side > USUAL_LARGEST:
        return aligned(1, (side + ROWS) * side)
    if not hasattr(_THIS_THREAD, "memory"):
        _THIS_THREAD.memory = aligned(1, (USUAL_LARGEST + ROWS) * USUAL_LARGEST)
    return _THIS_THREAD.memory


class WorkingSets(Method):
    def __init__(self, table: Table, precision: Precision, stepper: Stepper, cache_bytes: float):
        n, width = table.n, table.cells.shape[1]
        self.table, self.stepper = table, stepper
        self.precision, self._refreshed_at = precision, 0
        self.active = np.arange(n)
        self.frozen: list[tuple[Indices, Floats]] = []
        """Groups of points whose g is out of date, each with the β that it is right for."""
        self.chosen = (table.beta() != 0).nonzero()[0]  # A warm start's free points come first.
        self.sizing, self.rounds = Sizing(n, cache_bytes), 0
        self._asleep, self._scores = np.zeros((1, width)), np.empty((table.n_lanes + 1, width))
        self.scores = self._scores[-1, :n]
        self._taken, self._counts = np.zeros(n, bool), np.empty(gather.BINS + 1, np.intp)
        self._points, self._shifts = np.empty(n + 1, np.intp), np.empty(n)
        self._memory = np.empty((1, 0))

    @property
    def travel(self) -> float:  # type: ignore[override]
        return self.precision.travel

    def descend(self, threshold: float) -> None:
        precision = self.precision
        while True:
            is_stuck = self._descend_active(precision.aim(threshold))
            self._thaw()
            if self.stepper.is_spent:
                return
            if self.violation > precision.aim(threshold) and not is_stuck:
                continue
            was_rough = precision.gram is not precision.exact
            if self._may_have_drifted(threshold):
                precision.recompute(self.active)
            elif not (precision.check(self.scores, self.violation, threshold) or was_rough):
                return
            if self._score() <= threshold:
                return
            precision.gram = precision.exact

    def _may_have_drifted(self, threshold: float) -> bool:
        """Even float64 updates to g add up to an error that matters, when K is badly scaled."""
        steps = self.stepper.count - self._refreshed_at
        if steps < STEPS_BEFORE_DRIFT or 100 * rounding_level(self.table.cells) < threshold:
            return False
        self._refreshed_at = self.stepper.count
        return True

    def finish(self, threshold: float) -> None:
        table, precision = self.table, self.precision
        if count_free(table.cells, table.n) > MOST_FREE_TO_FINISH:
            return
        if precision.gram is not precision.exact:
            if (
                table.n * np.count_nonzero(table.beta() != 0) * precision.exact.cost
                > MOST_WORK_TO_FINISH
            ):
                return
            precision.gram = precision.exact
        nearest = np.argsort(-self.scores, kind="stable")[: 3 * MOST_FREE_TO_FINISH]
        precision.recompute(nearest[precision.unchecked[nearest]])
        block = self._block(nearest)
        self.stepper.finish(block)
        self._put_back(block, nearest)
        self.descend(threshold)

    def _score(self) -> float:
        table = self.table
        self.violation = gather.score(
            table.cells, self._asleep, table.n_lanes, table.pairs, self._scores
        )
        return self.violation

    def _descend_active(self, aim: float) -> bool:
        """Work on the active points, freezing idle ones. Says whether rounding stopped it."""
        stepper = self.stepper
        while True:
            violation = self._score()
            stepper.announce(violation, aim)
            if violation <= aim or stepper.is_spent:
                return False
            self.rounds += 1
            if self.rounds % REVIEW_EVERY == 0 and not self._review(violation):
                return True
            self._choose(violation)
            block, before = self._block(self.chosen), stepper.count
            # A block with no active point left outside may as well be solved to the end.
            enough = 0.0 if block.n == len(self.active) else BLOCK_ACCURACY * violation
            stepper.descend(block, max(0.6 * aim, enough), STEPS_PER_POINT * block.n)
            if stepper.count == before:
                return True
            moved = self._put_back(block, self.chosen)
            self.sizing.note(violation, block.n, stepper.count - before, moved, len(self.active))

    def _review(self, violation: float) -> bool:
        """Grow the block if the solve crawls. Says whether going on at this precision can help."""
        cells, n = self.table.cells, self.table.n
        if violation <= rounding_level(cells) or self.precision.is_in_the_way(violation):
            return False
        if self.stepper.allows_newton and self.sizing.grows_for(count_free(cells, n)):
            self.chosen = self.active.copy()
            self.stepper.favour_newton()
        return True

    def _choose(self, violation: float) -> None:
        """Pick the next block, and freeze the points that are far from any step."""
        sizing, active = self.sizing, self.active
        if len(active) <= sizing.size:
            self.chosen = active.copy()
            return
        chosen = np.empty(sizing.size, np.intp)
        count, busy = gather.choose_and_freeze(
            self.table.cells,
            active,
            self._scores,
            violation,
            # A pair's score counts on the steepest partner, a safety margin that singles lack.
            -violation if self.table.pairs[0, 1] == ALONE else 0.0,
            self.chosen,
            sizing.most_kept,
            sizing.breadth,
            self._asleep,
            self._taken,
            self._points,
            self._counts,
            chosen,
        )
        self.chosen = chosen[:count]
        if busy < len(active):
            self.active = active[:busy]
            self.frozen.append((active[busy:], self.table.beta()))

    def _thaw(self) -> None:
        if not self.frozen:
            return
        table, gram = self.table, self.precision.gram
        for points, old_beta in self.frozen:
            count = gather.list_moved(table.cells, old_beta, self._points, self._shifts)
            if count:
                changes = gram.product(points, self._points[:count], self._shifts[:count])
                gather.add_at(table.g, points, changes)
        self.frozen, self.active = [], np.arange(self.table.n)
        self._asleep.fill(0.0)
        self._score()

    def _block(self, chosen: Indices) -> Block:
        count, width, gram = len(chosen), padded(len(chosen)), self.precision.gram
        if self._memory.size < (count + ROWS) * width:
            self._memory = _memory_for(padded(max(count, self.sizing.size)))
        both = self._memory[0, : (count + ROWS) * width].reshape(-1, width)
        cells, K = both[:ROWS], both[ROWS:]
        gram.fill_block(chosen, K)
        gather.copy_out(self.table.cells, chosen, K, cells)
        return Block(cells, K, count, gram.precision)

    def _put_back(self, block: Block, chosen: Indices) -> int:
        table, moved, shifts = self.table, self._points, self._shifts
        count, travel = gather.copy_back(table.cells, chosen, block.cells, moved, shifts)
        changes = self.precision.gram.product(self.active, moved[:count], shifts[:count])
        gather.add_at(table.g, self.active, changes)
        self.precision.note(travel)
        return count
