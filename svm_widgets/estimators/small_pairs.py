"""Poses one-vs-one's small problems as a batch, and reads their fits from it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from svm_widgets.arrays import Floats, Indices
from svm_widgets.dual import Dual, Readout, offsets
from svm_widgets.errors import Unsolvable
from svm_widgets.estimators.fit_table import FitTable
from svm_widgets.estimators.multiclass import ClassSplits
from svm_widgets.estimators.problems import Problem, Problems
from svm_widgets.solvers import SolverOptions
from svm_widgets.solvers.batch import FIRST_CAP, RESULTS, ROUNDING, STEPS, VIOLATION, Batch, Duals
from svm_widgets.solvers.block.methods import ONE_BLOCK
from svm_widgets.variants import Decision, Sample

FEWEST_PROBLEMS = 3
# Classes are taken in runs of at most this many rows. Two runs share one kernel matrix.
SHORTEST_RUN, LONGEST_RUN = 256, 512
# A solution is taken as it is only if it is this much better than it need be.
AMPLE = 1e-6


class SmallPairs:
    """A problem that is too large, or whose solution is in doubt, is left to `Problem.solve`."""

    def __init__(self, problems: Problems, splits: ClassSplits, whole: Problem) -> None:
        self.problems, self.whole, self.sides = problems, whole, splits.sides
        order = splits.codes.argsort(kind="stable")
        self.members = order[splits.codes[order] >= 0]
        self.counts = np.bincount(splits.codes[self.members])
        self.class_starts = np.append(0, self.counts.cumsum())
        self.sizes = self.counts[self.sides].sum(axis=1)
        self.small = np.flatnonzero(self.counts[self.sides].max(axis=1) <= ONE_BLOCK // 2)

    @classmethod
    def of(cls, problems: Problems) -> "SmallPairs | None":
        """None unless there are several such problems, with the solver's usual settings."""
        splits = problems.splits
        if not isinstance(splits, ClassSplits) or splits.sides.shape[1] != 2:
            return None
        if len(splits) < FEWEST_PROBLEMS:
            return None
        whole = problems.with_rows(np.arange(len(splits.codes)))
        usual, own = SolverOptions(), whole.settings
        is_usual = (own.solver, own.selection, own.max_steps) == (
            usual.solver,
            usual.selection,
            None,
        )
        # A moved origin changes b, and a hard margin all numbers, in ways that need each iterate.
        is_plain = getattr(whole.kernel, "origin", None) is None
        if not (is_usual and is_plain) or whole.variant.geometry.by_hulls:
            return None
        pairs = cls(problems, splits, whole)
        try:
            return pairs if len(pairs.small) >= FEWEST_PROBLEMS and pairs._pose() else None
        except Unsolvable:  # `Problem.solve` says which classes it is about.
            return None

    def _pose(self) -> bool:
        """Classes with the same weights are of one kind, and pairs of one kind have one dual."""
        by_class = self.whole.weight[self.members]
        weights = [by_class[start:end] for start, end in pairwise(self.class_starts.tolist())]
        examples: dict[bytes, int] = {}
        kinds = np.array([examples.setdefault(w.tobytes(), c) for c, w in enumerate(weights)])
        first, second = kinds[self.sides[self.small]].T
        found, numbers = np.unique(first * len(kinds) + second, return_inverse=True)
        duals = [
            self._dual(weights[a], weights[b]) for a, b in np.transpose(divmod(found, len(kinds)))
        ]
        self.example = duals[0]
        which = np.zeros(len(self.sides), np.intp)
        which[self.small] = numbers
        packed, starts = Duals.of(duals, self.whole.settings.tol), np.append(0, self.sizes.cumsum())
        self.batch = Batch(
            packed,
            which,
            self.sides,
            self.members,
            self.class_starts,
            starts,
            np.empty(starts[-1], np.intp),
            np.zeros(starts[-1]),
            np.zeros(packed.layers * starts[-1]),
            np.zeros((len(self.sides), RESULTS)),
        )
        self.batch.results[:, VIOLATION] = np.inf
        # With a total and no intercept, the cold start depends on how the two classes interleave.
        return self.example.balanced or self.example.total is None

    def _dual(self, first: Floats, second: Floats) -> Dual:
        weight, whole = np.concatenate([first, second]), self.whole
        y = np.ones(len(weight))
        y[: len(first)] = -1.0
        # No classifier's dual depends on k(x, x).
        return whole.variant.dual(
            Sample(y, weight, y * np.nan, whole.intercept), **whole.parameters
        )

    def jobs(self) -> list[Callable[[], None]]:
        """Each solves the problems between two runs of classes."""
        length = np.clip(len(self.members) // 4, SHORTEST_RUN, LONGEST_RUN)
        first, second = (self.class_starts[self.sides[self.small]] // length).T
        tiles = first * len(self.members) + second
        order = tiles.argsort(kind="stable")
        cuts = np.flatnonzero(np.diff(tiles[order])) + 1
        return [partial(self._solve, each) for each in np.split(self.small[order], cuts)]

    def _solve(self, positions: Indices) -> None:
        starts, classes = self.class_starts, np.unique(self.sides[positions])
        rows = np.sort(np.concatenate([self.members[starts[c] : starts[c + 1]] for c in classes]))
        gram = replace(self.problems.with_rows(rows), threads=1).gram
        if gram.largest_norm < 1e50 and not gram.is_indefinite:
            self.batch.solve(positions, gram, rows)

    def fits(self) -> tuple[FitTable, Indices]:
        """After the jobs: the table, and the positions in it that are still to be filled."""
        batch, variant, results = self.batch, self.whole.variant, self.batch.results.T
        b, _, _, mu, w_squared, objective, gap = results[: offsets.GAP + 1]
        readout = Readout(None, b, (b, b), mu, w_squared, objective, gap)  # type: ignore[arg-type]
        unit = self.example.unit(readout) if callable(self.example.unit) else self.example.unit
        allowed = np.minimum(unit, 1.0) * min(self.whole.settings.tol, AMPLE)
        is_sure = (np.maximum(results[VIOLATION], results[ROUNDING]) < allowed) & (
            gap <= AMPLE * np.abs(objective)
        )
        gain = 1 / np.where(is_sure, -mu, 1.0) if variant.divides_by_rho else np.ones(len(b))
        table = FitTable(
            self.sizes,
            batch.rows,
            batch.beta * gain.repeat(self.sizes),
            batch.alpha,
            results[FIRST_CAP].copy(),
            gain * b,
            Decision(1.0, (gain * b)[:, None]),
            {name: np.array(values) for name, values in variant.learnt(readout).items()},
            gap.copy(),
            results[STEPS].astype(np.intp),
            [],
            [],
        )
        return table, np.flatnonzero(~is_sure)
