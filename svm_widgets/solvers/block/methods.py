"""Ways to bring a table's violation down. Large problems have a file of their own."""

from collections.abc import Callable
from typing import Any

import numpy as np

from svm_widgets.compiled.simd import PADDING
from svm_widgets.dual import Dual, Iterate
from svm_widgets.kernels import Gram
from svm_widgets.solvers.block.stepper import Block, Stepper
from svm_widgets.solvers.block.table import ROWS, G, Table, rounding_level
from svm_widgets.solvers.manual import plan_step

# Updates to g add rounding error, so a long solve is checked against a fresh product.
STEPS_BEFORE_DRIFT = 5000
MOST_REFUSALS = 2000
# Up to this many points are one block. The textbook settings keep to one block for longer.
ONE_BLOCK, TEXTBOOK_ONE_BLOCK = 600, 1500


class Method:
    violation = np.inf
    """As of the last call."""
    obstacle: str | None = None
    travel = 0.0

    def descend(self, threshold: float) -> None:
        """Step until the violation is down to `threshold` or to rounding, or steps run out."""
        raise NotImplementedError

    def finish(self, threshold: float) -> None:
        """Go on to the last digits if that is cheap, and end within `threshold` either way."""


class OneBlock(Method):
    """Textbook SMO: every step is chosen among all of the variables."""

    def __init__(self, table: Table, gram: Gram, stepper: Stepper) -> None:
        self.table, self.gram, self.stepper = table, gram, stepper
        self.block = Block(table.cells, gram.whole, table.n, gram.precision)

    def descend(self, threshold: float) -> None:
        stepper = self.stepper
        while True:
            before = stepper.count
            stepper.descend(self.block, threshold)
            self.violation = stepper.violation
            if stepper.count - before < STEPS_BEFORE_DRIFT:
                return
            self.table.g[:] = self.gram.times(self.table.beta())

    def finish(self, threshold: float) -> None:
        self.stepper.finish(self.block)
        self.violation = self.stepper.violation
        if self.violation > threshold:
            self.descend(threshold)


class Steered(Method):
    """Every step is chosen by a Python function, and taken by the compiled step."""

    def __init__(
        self, dual: Dual, table: Table, gram: Gram, stepper: Stepper, rule: Callable[[Iterate], Any]
    ) -> None:
        self.dual, self.table, self.gram, self.stepper, self.rule = dual, table, gram, stepper, rule

    def descend(self, threshold: float) -> None:
        table, refusals = self.table, 0
        while True:
            iterate = self._iterate()
            self.violation = iterate.violation
            self.stepper.announce(self.violation, threshold)
            enough = max(threshold, 200 * rounding_level(table.cells))
            if self.violation <= enough or self.stepper.is_spent:
                return
            obstacle = self.step(iterate)
            refusals = refusals + 1 if obstacle else 0
            if refusals == MOST_REFUSALS:
                self.obstacle = obstacle
                return

    def finish(self, threshold: float) -> None:
        if self.table.n <= ONE_BLOCK and not self.obstacle:
            method = OneBlock(self.table, self.gram, self.stepper)
            method.finish(threshold)
            self.violation = method.violation

    def _iterate(self) -> Iterate:
        return Iterate(self.dual, self.gram, self.table.alpha(), self.table.g.copy())

    def step(self, iterate: Iterate) -> str | None:
        """Take the rule's step from the current `iterate`, or say why it cannot be taken."""
        dual, table = self.dual, self.table
        plan = plan_step(iterate, self.rule(iterate))
        if plan.obstacle:
            return plan.obstacle
        points, columns = np.unique(dual.point[list(plan.variables)], return_inverse=True)
        moves = []
        for variable, direction, column in zip(
            plan.variables, plan.direction, columns, strict=True
        ):
            sign = dual.sign[variable]
            moves += [2 * int(sign < 0) + int(sign * direction < 0), int(column)]
        cells = np.zeros((ROWS, PADDING))
        cells[:, : len(points)] = table.cells[:, points]
        block = Block(cells, self.gram.padded_block(points), len(points), self.gram.precision)
        before = self.stepper.count
        self.stepper.take_chosen_step(block, moves)
        table.cells[G + 1 :, points] = cells[G + 1 :, : len(points)]
        table.g += self.gram.times(table.beta() - iterate.beta)
        return None if self.stepper.count > before else "the step is too small for float64"
