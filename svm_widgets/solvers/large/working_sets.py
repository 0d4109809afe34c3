"""Solves a large problem by running the step loop on one block of its points after another.

Each step in a block is a true step of the whole dual. Only the bookkeeping waits: g is brought up
to date once per block, and for points that are far from any step, only at the end.
"""

import threading

import numpy as np

from svm_widgets.arrays import Floats, Indices, support_of
from svm_widgets.compiled.simd import aligned, padded
from svm_widgets.kernels.tiles import SmallJobs
from svm_widgets.solvers.block.methods import STEPS_BEFORE_DRIFT, Method
from svm_widgets.solvers.block.stepper import AT_ONCE, Block, Stepper
from svm_widgets.solvers.block.table import ROWS, Table, count_free, rounding_level
from svm_widgets.solvers.large import gather, rounds
from svm_widgets.solvers.large.neighbours import neighbourhood
from svm_widgets.solvers.large.precision import Precision
from svm_widgets.solvers.large.rounds import CHOSEN, MOVED, ORDER, SHIFTS
from svm_widgets.solvers.large.sizing import (
    ALL_FREE,
    NEIGHBOURS,
    USUAL_LARGEST,
    first_sizing,
    most_kept,
    review,
)

MOST_FREE_TO_FINISH, MOST_WORK_TO_FINISH = 64, 400_000

_THIS_THREAD = threading.local()


def _memory_for(side: int) -> tuple[Floats, Floats]:
    """Room for a block's table and K. Fresh memory is slow to touch, so each thread keeps some."""
    if side > USUAL_LARGEST:
        return aligned(1, ROWS * side)[0], aligned(1, side * side)[0]
    if not hasattr(_THIS_THREAD, "memory"):
        side = USUAL_LARGEST
        _THIS_THREAD.memory = aligned(1, ROWS * side)[0], aligned(1, side * side)[0]
    return _THIS_THREAD.memory


class WorkingSets(Method):
    def __init__(self, table: Table, precision: Precision, stepper: Stepper, cache_bytes: float):
        n, width = table.n, table.cells.shape[1]
        self.table, self.stepper = table, stepper
        self.precision, self._refreshed_at = precision, 0
        self._sizing = first_sizing(table.gram.diagonal, cache_bytes)
        self._tally = np.zeros(1, rounds.TALLY)[0]
        self._asleep, self._scores = np.zeros((1, width)), np.empty((table.n_lanes + 1, width))
        self.scores = self._scores[-1, :n]
        self._taken, self._lists = np.zeros(n, bool), np.empty((rounds.LISTS, n + 1), np.intp)
        self._values, self._weights = np.zeros((2, padded(n))), np.empty((1, n), np.float32)
        self._memory = _memory_for(USUAL_LARGEST)
        self._old_betas = np.empty((gather.most_groups(n), n))  # Unused rows take no memory.
        self._lists[ORDER], self._tally["active"] = np.arange(n + 1), n
        self._prefer(support_of(table.beta()))  # A warm start's free points.

    @property
    def active(self) -> Indices:
        return self._lists[ORDER, : self._tally["active"]]

    def _prefer(self, points: Indices) -> None:
        """Let the next block keep these points, or those of them that are free."""
        self._lists[CHOSEN, : len(points)], self._tally["chosen"] = points, len(points)

    @property
    def travel(self) -> float:  # type: ignore[override]
        return self.precision.travel

    def descend(self, threshold: float) -> None:
        precision = self.precision
        while True:
            if not self._reach(precision.aim(threshold)):
                self._reach(np.inf)  # This only thaws the frozen points.
            if self.stepper.is_spent:
                return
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
        block = self._block(len(nearest))
        precision.gram.fill_block(nearest, block.K)
        gather.copy_out(table.cells, nearest, block.K, block.cells)
        self.stepper.finish(block)
        moved, shifts = self._lists[MOVED], self._values[SHIFTS]
        count, _ = gather.copy_back(table.cells, nearest, block.cells, moved, shifts)
        self._pass_on(self.active, moved[:count], shifts[:count])
        self.descend(threshold)

    def _score(self) -> float:
        table = self.table
        self.violation = gather.score(
            table.cells, self._asleep, table.n_lanes, table.pairs, self._scores
        )
        return self.violation

    def _reach(self, aim: float) -> bool:
        """Bring the violation down to `aim`. Returns False if rounding stops that."""
        tally, stepper, gram = self._tally, self.stepper, self.precision.gram
        stage = rounds.START
        small_jobs = None if gram is self.precision.exact else gram.small_jobs()
        while True:
            stage = self._take_rounds(stage, aim, small_jobs)
            stepper.announce(self.violation, aim if aim < np.inf else 0.0)
            count = int(tally["chosen"])
            if stage >= rounds.DONE:
                return stage == rounds.DONE
            if stage == rounds.REVIEW:
                if not self._review(aim):
                    return False
            elif stage == rounds.FILL:
                gram.fill_block(self._lists[CHOSEN, :count], self._block(count).K)
            elif stage == rounds.STEP:
                enough, last = float(tally["enough"]), int(tally["last"])
                stepper.carry_on(self._block(count), enough, last, self._patience)
            elif stage == rounds.PASS_ON:
                stale, moved = self.active[tally["thawed"] :], tally["moved"]
                self._pass_on(stale, self._lists[MOVED, :moved], self._values[SHIFTS, :moved])

    @property
    def _patience(self) -> float:
        return AT_ONCE if self._sizing["kind"] == NEIGHBOURS else self.stepper.patience

    def _take_rounds(self, stage: int, aim: float, small_jobs: SmallJobs | None) -> int:
        table, tally, stepper = self.table, self._tally, self.stepper
        tally["steps"], tally["travel"] = stepper.count, 0.0
        cells, K = self._typed_memory()
        stage = rounds.take_rounds(
            stage,
            tally,
            self._sizing,
            table.cells,
            table.n_lanes,
            table.pairs,
            stepper.rule,
            aim,
            stepper.cap,
            self._patience,
            stepper.log is not None,
            stepper.scratch_for(len(cells) // ROWS, K.dtype),
            stepper.memory,
            stepper.entries,
            small_jobs,
            (cells, K),
            self._asleep,
            self._scores,
            self._taken,
            self._lists,
            self._values,
            self._weights,
            self._old_betas,
        )
        stepper.record(int(tally["steps"]) - stepper.count)
        self.precision.note(float(tally["travel"]))
        self.violation = float(tally["violation"])
        return stage

    def _review(self, aim: float) -> bool:
        """Choose the next kind of block. Says whether going on at this precision can help."""
        table, stepper, sizes, violation = self.table, self.stepper, self._sizing, self.violation
        is_crawling = stepper.allows_newton and stepper.count >= self._tally["last"]
        if violation <= rounding_level(table.cells) or self.precision.is_in_the_way(
            violation, is_crawling
        ):
            return False
        if not stepper.allows_newton:
            return True
        before = sizes["kind"], sizes["size"]
        review(sizes, count_free(table.cells, table.n), table.n, violation, max(aim, 1e-300))
        if sizes["kind"] == NEIGHBOURS:
            gram, size = self.precision.gram, most_kept(sizes)
            self._prefer(neighbourhood(gram, table.cells, self.active, self._scores, size))
        elif sizes["kind"] == ALL_FREE and before != (ALL_FREE, sizes["size"]):
            side = padded(int(sizes["size"]))
            if len(self._memory[0]) < ROWS * side:
                self._memory = _memory_for(side)
            self._prefer(self.active)
            stepper.favour_newton()
            stepper.expect_newton()
            # So dear a round should not have to be repeated in float64.
            return not self.precision.is_in_the_way(aim, False)
        return True

    def _typed_memory(self) -> tuple[Floats, np.ndarray]:
        """A block's K has the type of the kernel values."""
        (cells, K), precision = self._memory, self.precision
        return cells, K if precision.gram is precision.exact else K.view(np.float32)

    def _block(self, count: int) -> Block:
        (cells, K), width = self._typed_memory(), padded(count)
        cells, K = cells[: ROWS * width].reshape(-1, width), K[: count * width].reshape(-1, width)
        return Block(cells, K, count, self.precision.gram.precision)

    def _pass_on(self, points: Indices, moved: Indices, shifts: Floats) -> None:
        """Bring g at `points` up to date with these changes in β."""
        if len(moved):
            gather.add_at(self.table.g, points, self.precision.gram.product(points, moved, shifts))
