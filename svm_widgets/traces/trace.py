"""A whole solve, from its cold start to the fitted model, as a sequence of frames."""

from __future__ import annotations

import copy
import itertools
import operator
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple, overload

import numpy as np
import pandas as pd

from svm_widgets.arrays import Floats, Indices, Points
from svm_widgets.dual import Iterate, Readout, cold_start, read_out
from svm_widgets.errors import Unsolvable
from svm_widgets.estimators import KernelMachine, fresh_copy
from svm_widgets.estimators.fits import Fit
from svm_widgets.estimators.inputs import check_points
from svm_widgets.estimators.problems import Problem
from svm_widgets.kernels import Kernel
from svm_widgets.kernels.linear import Linear
from svm_widgets.solvers import Solution, StepLog, plan_step, solver_for
from svm_widgets.solvers.decomposition import MOST_STEPS
from svm_widgets.solvers.interface import USE_AUTO
from svm_widgets.solvers.log import KINDS
from svm_widgets.traces.frame import Frame

MAX_TABLE_CELLS = 200_000_000
# Up to this many points, g is cheaper to compute afresh than to update.
SMALL = 1500
HISTORY_STEPS = 100


class Objectives(NamedTuple):
    steps: Indices
    primal: Floats
    dual: Floats
    gap: Floats


def trace(
    model: Any, X: Any, y: Any = None, classes: Any = None, sample_weight: Any = None
) -> Trace:
    """Record the steps that `model.fit(X, y)` takes from a cold start. `model` stays unchanged.

    `model` is an estimator or a variant's name. With more than two classes, `classes` picks the
    problem: two labels for one-vs-one, or one for one-vs-rest. By default it is the first.
    """
    model = fresh_copy(model)
    if isinstance(model.max_iter, int) and model.max_iter > MOST_STEPS:
        raise ValueError(
            f"A trace holds at most {MOST_STEPS:,} steps; lower max_iter={model.max_iter:,}."
        )
    # Frames are rebuilt later, when the caller may have changed its arrays.
    X, problems = model.pose(copy.deepcopy(X), y, copy.deepcopy(sample_weight))
    position = problems.position_of(classes)
    fits, log = [], StepLog()
    for k, problem in enumerate(problems):
        solution = problem.solve(log=log if k == position else None, is_watched=True)
        fits.append(Fit.of(problem, solution))
        if k == position:
            traced = problem, solution
    return Trace(model, X, fits, position, *traced, log)


class Trace(Sequence[Frame]):
    """Frame 0 is the cold start and frame -1 the fitted model. Frames are rebuilt on demand.

    Its points are the `rows` of the caller's data that take part in the traced problem.
    """

    def __init__(
        self,
        unfitted: KernelMachine,
        all_points: Points,
        fits: list[Fit],
        position: int,
        problem: Problem,
        solution: Solution,
        log: StepLog,
        hand_picked: Sequence[tuple[int, tuple[int, ...]]] = (),
    ) -> None:
        self._unfitted, self._fits, self._position = unfitted, fits, position
        self.model = copy.copy(unfitted)
        self.model.set_fits(all_points, fits)
        self.all_points, self.problem, self.solution = all_points, problem, solution
        self.variant, self.kernel, self.gram, self.dual = (
            problem.variant,
            problem.kernel,
            problem.gram,
            problem.dual,
        )
        self.X, self.weight = problem.X, problem.weight
        self.rows, self.y, self.classes = problem.split
        self.solver = solver_for(problem.settings.solver)
        self.hand_picked = list(hand_picked)
        self.converged = solution.shortfall is None
        self.warnings = list(dict.fromkeys(text for fit in fits for text, _ in fit.warnings))
        self._steps = log.steps()
        self._ends = np.concatenate([[0], self._steps.sizes.cumsum()])
        self._start = cold_start(self.dual, self.gram)
        self._checkpoints: dict[int, Iterate] = {}
        self._recent: dict[int, Iterate] = {}
        self.preprocessing: Callable[[Any], Any] | None = None
        """What made the SVM's inputs from the points that the user knows."""

    def inputs_of(self, X: Any) -> Points:
        X = self.preprocessing(X) if self.preprocessing else X
        return check_points(self.model, X, fitting=False)

    def __len__(self) -> int:
        return len(self._ends)

    def __repr__(self) -> str:
        return f"<Trace of {self.variant.name}: {len(self) - 1:,} steps on {len(self.y):,} points>"

    @overload
    def __getitem__(self, step: int) -> Frame: ...
    @overload
    def __getitem__(self, step: slice) -> list[Frame]: ...
    def __getitem__(self, step: int | slice) -> Frame | list[Frame]:
        if isinstance(step, slice):
            return [self[t] for t in range(len(self))[step]]
        step = self._checked(step)
        readout = self._last if step == len(self) - 1 else read_out(self.iterate(step))
        moved = self._steps.variables[self._ends[max(step - 1, 0)] : self._ends[step]]
        kind = KINDS[self._steps.kinds[step - 1] if step else 0]
        return Frame(self, step, kind, tuple(moved.tolist()), readout)

    @cached_property
    def _last(self) -> Readout:
        fitted, known = self.solution.readout, self._checkpoints.get(len(self) - 1)
        if known is None or not self.solution.travel:
            return self.solution.in_float64(np.arange(len(self.y)))
        # The history has computed this g already, which spares a pass over the kernel.
        return replace(read_out(replace(fitted.iterate, g=known.g)), b=fitted.b, mu=fitted.mu)

    @cached_property
    def work(self) -> Floats:
        """For each frame, the multiplications that the solver has needed to get there."""
        return np.append(0.0, self._steps.work.cumsum())

    def _checked(self, step: int) -> int:
        if not -len(self) <= operator.index(step) < len(self):
            raise IndexError(f"There is no step {step}; this trace has steps 0 to {len(self) - 1}.")
        return int(step) % len(self)

    def _replay(self, alpha: Floats, start: int, step: int) -> Floats:
        changes = slice(self._ends[start], self._ends[step])
        alpha = alpha.copy()
        alpha[self._steps.variables[changes]] = self._steps.values[changes]  # The last one wins.
        return alpha

    def alphas(self, steps: Indices) -> list[Floats]:
        """The canonical variables at each of these rising steps, which takes no kernel values."""
        alphas = [self._start]
        for start, step in itertools.pairwise([0, *steps.tolist()]):
            alphas.append(self._replay(alphas[-1], start, step))
        return alphas[1:]

    def iterate(self, step: int) -> Iterate:
        """The canonical variables after `step` steps, with g in float64."""
        step = self._checked(step)
        if step == len(self) - 1:
            return self._last.iterate
        known = self._checkpoints | self._recent
        if step in known:
            return known[step]
        start = max((t for t in known if t < step), default=0)
        alpha = self._replay(known[start].alpha if start else self._start, start, step)
        iterate = None
        if known and len(self.y) > SMALL:
            nearest = known[min(known, key=lambda t: abs(t - step))]
            beta = self.dual.beta(alpha)
            if np.count_nonzero(change := beta - nearest.beta) < np.count_nonzero(beta):
                iterate = Iterate(self.dual, self.gram, alpha, nearest.g + self.gram.times(change))
        iterate = iterate or Iterate.at(self.dual, self.gram, alpha)
        self._recent = dict([*self._recent.items(), (step, iterate)][-3:])
        return iterate

    @cached_property
    def _history(self) -> Objectives:
        n, last = len(self.y), len(self) - 1
        count = HISTORY_STEPS if n <= SMALL else max(24, HISTORY_STEPS * SMALL // n)
        steps = np.arange(last + 1)
        if last >= count:
            # Even steps keep every seek short. Geometric ones catch the start, where most happens.
            spaced = [np.linspace(0, last, count // 2), np.geomspace(1, last, count // 2)]
            steps = np.unique(np.concatenate(spaced).round().astype(np.intp))
        alphas = self.alphas(steps)
        # One pass over the kernel serves all of the steps.
        betas = (np.array(alphas) * self.dual.sign).reshape(len(steps), -1, n).sum(axis=1)
        used = np.flatnonzero(betas.any(axis=0))
        basis = self.kernel.basis(self.X, used)
        gs = self.kernel.expand(self.X, basis, betas[:, used], self.problem.threads)
        iterates = [
            Iterate(self.dual, self.gram, alpha, g.copy())
            for alpha, g in zip(alphas, gs, strict=True)
        ]
        if n > SMALL:
            self._checkpoints = dict(zip(steps.tolist(), iterates, strict=True))
        readouts = [*map(read_out, iterates[:-1]), self._last]
        return Objectives(steps, *np.array([self.variant.objectives(r) for r in readouts]).T)

    def history(self) -> Objectives:
        """The two objectives and their gap, at up to 100 steps, which lie closer early on."""
        return self._history

    @property
    def given_kernel(self) -> Kernel:
        """The kernel as the user wrote it. The solver's linear one may have moved its origin."""
        kernel = self.kernel
        is_moved = isinstance(kernel, Linear) and kernel.origin is not None
        return replace(kernel, origin=None) if is_moved else kernel  # type: ignore[type-var]

    def table(self, steps: Iterable[int] | slice | None = None) -> pd.DataFrame:
        """A row for each of `steps`; by default, for all."""
        if steps is None or isinstance(steps, slice):
            steps = range(len(self))[steps or slice(None)]
        steps = list(steps)
        if len(steps) * len(self.y) > MAX_TABLE_CELLS:
            raise ValueError(
                f"A table of {len(steps):,} steps on {len(self.y):,} points would take too long; "
                f"pass at most {MAX_TABLE_CELLS // len(self.y):,}, such as trace.history().steps."
            )
        fields = ["step", "kind", "moved", "primal_objective", "dual_objective", "gap", "violation"]
        fields += ["intercept", "w_norm", *self.variant.learnt_names]
        rows = [
            [*(getattr(frame, field) for field in fields), np.count_nonzero(frame.dual_coef)]
            for frame in map(self.__getitem__, steps)
        ]
        return (
            pd.DataFrame(rows, columns=[*fields, "support_vectors"])
            .set_index("step", drop=False)
            .rename_axis(None)
        )

    def branch(self, step: int, variables: Sequence[int] | int) -> Trace:
        """Keep the frames up to `step`, move `variables`, and let the solver carry on."""
        step = self._checked(step)
        if not self.solver.takes_smo_steps:
            raise Unsolvable(f"{self.solver.title} has no SMO steps to choose.", USE_AUTO)
        iterate = self.iterate(step)
        plan = plan_step(iterate, variables)
        if plan.obstacle:
            raise Unsolvable(f"That step cannot move: {plan.obstacle}.")
        log = StepLog(self._steps.first(step))
        solution = self.problem.solve(
            alpha=iterate.alpha, g=iterate.g, log=log, is_watched=True, first_step=plan.variables
        )
        solution = solution._replace(n_steps=step + solution.n_steps)
        fits = list(self._fits)
        fits[self._position] = Fit.of(self.problem, solution)
        picked = [*(pick for pick in self.hand_picked if pick[0] < step), (step, plan.variables)]
        branched = Trace(
            self._unfitted,
            self.all_points,
            fits,
            self._position,
            self.problem,
            solution,
            log,
            picked,
        )
        branched.preprocessing = self.preprocessing
        return branched
