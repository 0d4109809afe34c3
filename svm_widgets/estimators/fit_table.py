"""The fits of all of a model's problems, in a few long arrays."""

from collections.abc import Sequence
from itertools import chain, pairwise
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from svm_widgets.arrays import Floats, Indices
from svm_widgets.dual import warm_start
from svm_widgets.estimators.fits import Fit
from svm_widgets.estimators.problems import Problem
from svm_widgets.variants import Decision


class FitTable(NamedTuple):
    """The fields of `Fit`, for many problems: a hundred classes make 4,950 of them.

    `rows`, `coefficients` and `alpha` hold each problem's values, one problem after the other.
    The other arrays have one entry for each problem.
    """

    sizes: Indices
    rows: Indices
    coefficients: Floats
    alpha: Floats
    first_caps: Floats
    intercepts: Floats
    decision: Decision
    learnt: dict[str, Floats]
    gaps: Floats
    n_steps: Indices
    warnings: list[tuple[str, bool]]
    solved_weights: list[tuple[int, Floats]]

    @classmethod
    def of(cls, fits: Sequence[Fit]) -> "FitTable":
        (
            splits,
            alphas,
            coefficients,
            caps,
            intercepts,
            decisions,
            learnt,
            gaps,
            steps,
            found,
            ws,
        ) = zip(*fits, strict=True)
        join: Any = np.concatenate if len(fits) > 1 else itemgetter(0)
        rows, (gain, _, spherical) = [split.rows for split in splits], decisions[0]
        return cls(
            np.array(list(map(len, rows))),
            join(rows),
            join(coefficients),
            join(alphas),
            np.array(caps),
            np.array(intercepts),
            Decision(gain, np.array([each.offset for each in decisions])[:, None], spherical),
            {name: np.array([each[name] for each in learnt]) for name in learnt[0]},
            np.array(gaps),
            np.array(steps),
            list(dict.fromkeys(chain(*found))),
            [(position, w) for position, w in enumerate(ws) if w is not None],
        )

    def put(self, positions: Indices, fits: Sequence[Fit]) -> None:
        """Write these fits over the entries at `positions`."""
        new, layers = FitTable.of(fits), len(self.alpha) // len(self.rows)
        is_new = np.zeros(len(self.sizes), bool)
        is_new[positions] = True
        entries = is_new.repeat(self.sizes)
        self.rows[entries], self.coefficients[entries] = new.rows, new.coefficients
        self.alpha[entries.repeat(layers)] = new.alpha
        for name in ("first_caps", "intercepts", "gaps", "n_steps"):
            getattr(self, name)[positions] = getattr(new, name)
        for name, values in new.learnt.items():
            self.learnt[name][positions] = values
        self.decision.offset[positions] = new.decision.offset
        self.warnings.extend(new.warnings)
        self.solved_weights.extend((int(positions[k]), w) for k, w in new.solved_weights)

    def alphas(self) -> list[Floats]:
        """Each problem's dual variables."""
        if len(self.sizes) == 1:
            return [self.alpha]
        ends = (self.sizes.cumsum() * (len(self.alpha) // len(self.rows))).tolist()
        return [self.alpha[start:end] for start, end in pairwise([0, *ends])]


class LastFit(NamedTuple):
    """What a warm start needs beside `alpha_`."""

    classes: np.ndarray
    """A row of labels for each problem."""
    sizes: Indices
    rows: Indices
    first_caps: Floats


class WarmStarts:
    """The last fit's variables, matched to a new fit's by class and row number."""

    def __init__(self, last: LastFit, alpha: Any) -> None:
        rows = np.split(last.rows, last.sizes.cumsum()[:-1])
        alphas = alpha if isinstance(alpha, list) else [alpha]
        starts = zip(rows, alphas, last.first_caps, strict=True)
        self._starts = dict(zip(map(tuple, last.classes.tolist()), starts, strict=True))

    def __call__(self, problem: Problem) -> Floats | None:
        """A feasible start, with 0 for new rows; None if the last fit had no such problem."""
        if problem.split.classes not in self._starts:
            return None
        dual, split = problem.dual, problem.split
        rows, alpha, first_cap = self._starts[split.classes]
        layers = len(dual.sign) // dual.n_points
        if len(alpha) != layers * len(rows):
            return None
        by_row = np.zeros((layers, 1 + max(rows[-1], split.rows[-1])))
        by_row[:, rows] = alpha.reshape(layers, -1)
        return warm_start(dual, by_row[:, split.rows].ravel(), first_cap)
