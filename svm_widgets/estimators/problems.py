"""The dual problems that one fit consists of: one, or several for more than two classes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np

from svm_widgets.arrays import Floats, Indices, Points
from svm_widgets.dual import Dual, Iterate, Readout
from svm_widgets.errors import Unsolvable
from svm_widgets.estimators.refusals import Referee
from svm_widgets.kernels import Gram, Kernel, Linear, Precomputed
from svm_widgets.kernels.features import apply_weights
from svm_widgets.kernels.linear import LinearGram
from svm_widgets.solvers import Solution, SolverOptions, Start, StepLog, solve
from svm_widgets.solvers.accuracy import is_convex
from svm_widgets.variants import TUNABLE, Sample, Variant


class Split(NamedTuple):
    """Which of the caller's rows a problem has, and their targets in it."""

    rows: Indices
    y: Floats
    classes: tuple[Any, ...] = ()
    """The labels of -1 and +1, or only of +1 where it stands against the rest."""


@dataclass(eq=False)
class Problem:
    variant: Variant
    parameters: dict[str, float]
    kernel: Kernel
    split: Split
    X: Points
    weight: Floats
    intercept: bool
    settings: SolverOptions
    threads: int
    context: str = ""
    """Goes before each message, to say which of several problems it is about."""

    @cached_property
    def gram(self) -> Gram:
        return self.kernel.gram(self.X, self.threads)

    @cached_property
    def sample(self) -> Sample:
        return Sample(self.split.y, self.weight, self.gram.diagonal, self.intercept)

    @cached_property
    def dual(self) -> Dual:
        try:
            return self.variant.dual(self.sample, **self.parameters)
        except Unsolvable as refusal:
            raise self._in_context(refusal) from None

    def with_parameter(self, name: str, value: float) -> "Problem":
        """The problem with the named setting, if any, changed. Only a kernel's changes K."""
        if not name:
            return self
        if TUNABLE[name].of_kernel:
            return replace(self, kernel=replace(self.kernel, **{name: value}))  # type: ignore[type-var]
        changed = replace(self, parameters={**self.parameters, name: value})
        changed.gram, changed.sample = self.gram, self.sample
        return changed

    def solve(self, log: StepLog | None = None, is_watched: bool = False, **start: Any) -> Solution:
        """Solve it from a `Start` with these fields, or raise `Unsolvable`.

        If the solve `is_watched`, a slow solver's steps are kept however little they achieve.
        """
        dual, gram, variant, options = self.dual, self.gram, self.variant, self.settings
        referee = Referee(
            variant, self.parameters, self.sample, self.kernel, self.X, dual, gram, options
        )
        try:
            referee.check_problem()
            solution = solve(dual, gram, options, Start(**start), log)
            solution = referee.judge(solution, is_watched)
        except Unsolvable as refusal:
            raise self._in_context(refusal) from None
        if variant.task == "novelty":
            # Any number of points can lie on the edge. The error in g must not put them outside.
            mu = solution.readout.mu + solution.rounding + solution.rough_error
            solution = solution._replace(readout=replace(solution.readout, mu=mu))
        return solution

    def _in_context(self, refusal: Unsolvable) -> Unsolvable:
        return Unsolvable(self.context + refusal.cause, *refusal.cures)

    def warnings(self, solution: Solution) -> list[tuple[str, bool]]:
        """Each thing that the user should know of a solution, and whether it is unfinished."""
        found = []
        if solution.shortfall:
            cures = (cure.text for cure in solution.cures)
            found.append((" ".join([self.context + solution.shortfall, *cures]), True))
        if not is_convex(self.dual, self.gram):
            found.append((INDEFINITE, False))
        return found

    def intercept_of(self, readout: Readout) -> float:
        """The textbook's constant term, for the kernel with its origin at 0."""
        offset = self.variant.decision(readout).offset
        return offset + self.variant.coefficient_scale(readout) * self.origin_shift(readout.iterate)

    def origin_shift(self, iterate: Iterate) -> float:
        """What to add to the dual's b for a moved origin, or for a constant feature."""
        kernel = self.kernel
        if not (isinstance(kernel, Linear) and (kernel.constant or self.has_moved_origin)):
            return 0.0
        return kernel.intercept_in(self.w_of(iterate))

    @property
    def has_moved_origin(self) -> bool:
        """Whether the intercept holds a term -w · origin."""
        return self.intercept and isinstance(self.kernel, Linear) and self.kernel.origin is not None

    def w_of(self, iterate: Iterate) -> Floats:
        """The weight vector, for the linear kernel or an iterate that has its own."""
        if iterate.w is not None:
            return iterate.w
        assert isinstance(self.gram, LinearGram)
        return self.gram.weights(iterate.beta)

    def decide(self, readouts: Sequence[Readout], X: Points) -> Floats:
        """The decision function of each iterate at the rows of X, in one pass over the kernel.

        The iterates may come from any problems that have this one's points and kernel. For a
        precomputed kernel, X has a column for each row of the caller's training data.
        """
        kernel, betas = self.kernel, np.array([readout.iterate.beta for readout in readouts])
        used = np.flatnonzero(betas.any(axis=0))
        basis = self.split.rows[used] if isinstance(kernel, Precomputed) else self.X[used]
        values = kernel.expand(X, basis, betas[:, used], self.threads)
        diagonal = cache(lambda: kernel.diagonal(X))
        for g, readout in zip(values, readouts, strict=True):
            if readout.iterate.w is not None:
                g[:] = apply_weights(kernel, X, readout.iterate.w)
            g[:] = self.variant.decision(readout)(g, diagonal)
        return values


@dataclass(frozen=True, eq=False)
class Problems:
    """All problems of a fit. Each is set up only when its turn comes, to save memory."""

    splits: Sequence[Split]
    set_up: Callable[[Split], Problem]

    def __iter__(self) -> Iterator[Problem]:
        return map(self.set_up, self.splits)

    def with_rows(self, rows: Indices) -> Problem:
        """A problem that is never solved, for the sake of these rows' weights and kernel."""
        return self.set_up(Split(rows, np.zeros(len(rows))))

    def position_of(self, classes: Any) -> int:
        """Which problem is between two `classes`, or one against the rest. None is the first."""
        if classes is None:
            return 0
        wanted = list(classes) if np.ndim(classes) else [classes]
        for position, (_, _, own) in enumerate(self.splits):
            if len(own) == len(wanted) and all(label in wanted for label in own):
                return position
        choices = ", ".join(str(split.classes) for split in self.splits[:10] if split.classes)
        raise ValueError(
            f"classes={classes!r} names no problem of this fit; use {choices or None}."
        )


INDEFINITE = (
    "The kernel matrix is indefinite, so the dual is not convex: the fit is a stationary point "
    "that may not be the best one. The rbf kernel has no such trouble."
)
