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
from svm_widgets.solvers.block.stepper import Block, Stepper
from svm_widgets.solvers.block.table import ROWS, Table, count_free, rounding_level
from svm_widgets.solvers.large import gather, rounds
from svm_widgets.solvers.large.precision import Precision
from svm_widgets.solvers.large.rounds import CHOSEN, MOVED, ORDER, SHIFTS
from svm_widgets.solvers.large.sizing import USUAL_LARGEST, first_sizing, grows_for

MOST_FREE_TO_FINISH, MOST_WORK_TO_FINISH = 64, 400_000

_THIS_THREAD = threading.local()


def _memory_for(side: int) -> Floats:
    """Room for a block. Fresh memory is slow to touch, so each thread keeps the usual amount."""
    if side > USUAL_LARGEST:
        return aligned(1, (side + ROWS) * side)[0]
    if not hasattr(_THIS_THREAD, "memory"):
        _THIS_THREAD.memory = aligned(1, (USUAL_LARGEST + ROWS) * USUAL_LARGEST)[0]
    return _THIS_THREAD.memory


class WorkingSets(Method):
    def __init__(self, table: Table, precision: Precision, stepper: Stepper, cache_bytes: float):
        n, width = table.n, table.cells.shape[1]
        self.table, self.stepper = table, stepper
        self.precision, self._refreshed_at = precision, 0
        self.frozen: list[tuple[Indices, Floats]] = []
        """Groups of points whose g is out of date, each with the β that it is right for."""
        self._sizing, self._tally = first_sizing(n, cache_bytes), np.zeros(1, rounds.TALLY)[0]
        self._asleep, self._scores = np.zeros((1, width)), np.empty((table.n_lanes + 1, width))
        self.scores = self._scores[-1, :n]
        self._taken, self._lists = np.zeros(n, bool), np.empty((5, n + 1), np.intp)
        self._values, self._weights = np.zeros((2, padded(n))), np.empty((1, n), np.float32)
        self._memory = _memory_for(USUAL_LARGEST)
        self._wake_all()
        self._prefer(support_of(table.beta()))  # A warm start's free points.

    @property
    def active(self) -> Indices:
        return self._lists[ORDER, : self._tally["active"]]

    def _wake_all(self) -> None:
        self._lists[ORDER], self._tally["active"] = np.arange(self.table.n + 1), self.table.n

    def _prefer(self, points: Indices) -> None:
        """Let the next block keep those of these points that are free."""
        self._lists[CHOSEN, : len(points)], self._tally["chosen"] = points, len(points)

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
        block = self._block(len(nearest))
        precision.gram.fill_block(nearest, block.K)
        gather.copy_out(table.cells, nearest, block.K, block.cells)
        self.stepper.finish(block)
        moved, shifts = self._lists[MOVED], self._values[SHIFTS]
        count, _ = gather.copy_back(table.cells, nearest, block.cells, moved, shifts)
        self._pass_on(self.active, count)
        self.descend(threshold)

    def _score(self) -> float:
        table = self.table
        self.violation = gather.score(
            table.cells, self._asleep, table.n_lanes, table.pairs, self._scores
        )
        return self.violation

    def _descend_active(self, aim: float) -> bool:
        """Work on the active points, freezing idle ones. Says whether rounding stopped it."""
        tally, stepper, gram = self._tally, self.stepper, self.precision.gram
        stage, small_jobs = rounds.START, gram.small_jobs()
        while True:
            active = self.active
            stage = self._take_rounds(stage, aim, small_jobs)
            stepper.announce(self.violation, aim)
            count = int(tally["chosen"])
            if stage >= rounds.DONE:
                return stage == rounds.STUCK
            if stage == rounds.REVIEW and not self._review():
                return True
            if stage == rounds.FREEZE:
                self.frozen.append((active[tally["active"] :], self.table.beta()))
            elif stage == rounds.FILL:
                gram.fill_block(self._lists[CHOSEN, :count], self._block(count).K)
            elif stage == rounds.STEP:
                stepper.carry_on(self._block(count), float(tally["enough"]), int(tally["last"]))
            elif stage == rounds.PASS_ON:
                self._pass_on(active, tally["moved"])

    def _take_rounds(self, stage: int, aim: float, small_jobs: SmallJobs) -> int:
        table, tally, stepper = self.table, self._tally, self.stepper
        tally["steps"], tally["travel"] = stepper.count, 0.0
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
            stepper.patience,
            stepper.log is not None,
            stepper.loop,
            small_jobs,
            self._memory,
            self._asleep,
            self._scores,
            self._taken,
            self._lists,
            self._values,
            self._weights,
        )
        stepper.record(int(tally["steps"]) - stepper.count)
        self.precision.note(float(tally["travel"]))
        self.violation = float(tally["violation"])
        return stage

    def _review(self) -> bool:
        """Grow the block if the solve crawls. Says whether going on at this precision can help."""
        cells, violation = self.table.cells, self.violation
        is_crawling = self.stepper.allows_newton and self.stepper.count >= self._tally["last"]
        if violation <= rounding_level(cells) or self.precision.is_in_the_way(
            violation, is_crawling
        ):
            return False
        if self.stepper.allows_newton and grows_for(self._sizing, count_free(cells, self.table.n)):
            side = padded(int(self._sizing["size"]))
            if len(self._memory) < (side + ROWS) * side:
                self._memory = _memory_for(side)
            self._prefer(self.active)
            self.stepper.favour_newton()
        return True

    def _thaw(self) -> None:
        if not self.frozen:
            return
        moved, shifts = self._lists[MOVED], self._values[SHIFTS]
        for points, old_beta in self.frozen:
            self._pass_on(points, gather.list_moved(self.table.cells, old_beta, moved, shifts))
        self.frozen = []
        self._wake_all()
        self._asleep.fill(0.0)
        self._score()

    def _block(self, count: int) -> Block:
        both = self._memory[: (count + ROWS) * padded(count)].reshape(count + ROWS, -1)
        return Block(both[:ROWS], both[ROWS:], count, self.precision.gram.precision)

    def _pass_on(self, points: Indices, count: int) -> None:
        """Bring g at `points` up to date with the `count` shifts that were last listed."""
        if count:
            moved, shifts = self._lists[MOVED, :count], self._values[SHIFTS, :count]
            gather.add_at(self.table.g, points, self.precision.gram.product(points, moved, shifts))
