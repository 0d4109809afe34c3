"""Ways to bring a table's violation down. Large problems have a file of their own."""

from collections.abc import Callable
from typing import Any

import numpy as np

from svm_widgets.dual import Iterate
from svm_widgets.solvers.block.stepper import Block, Stepper
from svm_widgets.solvers.block.table import Table, rounding_level
from svm_widgets.solvers.by_hand import plan_step, take_step
from svm_widgets.solvers.log import Kind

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

    def __init__(self, table: Table, stepper: Stepper) -> None:
        self.table, self.stepper = table, stepper
        self.block = Block(table.cells, table.gram.whole, table.n, table.gram.precision)

    def descend(self, threshold: float) -> None:
        stepper = self.stepper
        while True:
            before = stepper.count
            stepper.descend(self.block, threshold)
            self.violation = stepper.violation
            if stepper.count - before < STEPS_BEFORE_DRIFT:
                return
            self.table.g[:] = self.table.gram.times(self.table.beta())

    def finish(self, threshold: float) -> None:
        self.stepper.finish(self.block)
        self.violation = self.stepper.violation
        if self.violation > threshold:
            self.descend(threshold)


class Steered(Method):
    """Every step is chosen by a Python function, and taken by the textbook's step."""

    def __init__(self, table: Table, stepper: Stepper, rule: Callable[[Iterate], Any]) -> None:
        self.table, self.stepper, self.rule = table, stepper, rule

    def descend(self, threshold: float) -> None:
        table, refusals = self.table, 0
        while True:
            iterate = table.iterate()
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
            method = OneBlock(self.table, self.stepper)
            method.finish(threshold)
            self.violation = method.violation

    def step(self, iterate: Iterate) -> str | None:
        """Take the rule's step from the current `iterate`, or say why it cannot be taken."""
        plan, stepper = plan_step(iterate, self.rule(iterate)), self.stepper
        if plan.obstacle:
            return plan.obstacle
        alpha = take_step(iterate, plan)
        if np.array_equal(alpha, iterate.alpha):
            return "the step is too small for float64"
        shift = iterate.gram.times(iterate.dual.beta(alpha) - iterate.beta)
        self.table.move_to(alpha, iterate.g + shift)
        stepper.count += 1
        if stepper.log is not None:
            moved = np.array(plan.variables)
            kind: Kind = "pair" if len(moved) == 2 else "single"
            stepper.log.add(kind, moved, alpha[moved], stepper.step_work)
        return None
