"""A record of a solve: for each step, the variables that changed and their new values."""

from typing import Literal, NamedTuple, get_args

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.dual import Iterate

Kind = Literal[
    "start",
    "pair",
    "single",
    "newton",
    "sweep",
    "primal",
    "qp",
    "finish",
    "gradient",
    "frank-wolfe",
    "sgd",
    "custom",
]
KINDS: tuple[Kind, ...] = get_args(Kind)


class Steps(NamedTuple):
    """A run of steps. `variables` and `values` hold `sizes[t]` entries for step t, in order."""

    kinds: np.ndarray
    sizes: np.ndarray
    variables: np.ndarray
    values: Floats
    work: Floats
    """The multiplications that each step needs."""

    def first(self, count: int) -> "Steps":
        end = int(self.sizes[:count].sum())
        return Steps(
            self.kinds[:count],
            self.sizes[:count],
            self.variables[:end],
            self.values[:end],
            self.work[:count],
        )


class StepLog:
    def __init__(self, earlier: Steps | None = None) -> None:
        nothing = (np.empty(0, dtype) for dtype in (np.int8, np.int32, np.int32, float, float))
        self._runs = [Steps(*nothing) if earlier is None else earlier]

    def add_smo(self, entries: Floats, work: float) -> None:
        """Add rows as the step loop writes them: variable, value, variable or -1, value."""
        size = 1 if entries[0, 2] < 0 else 2
        count, kind = len(entries), KINDS.index("single" if size == 1 else "pair")
        self._runs.append(
            Steps(
                np.full(count, kind, np.int8),
                np.full(count, size, np.int32),
                entries[:, 0 : 2 * size : 2].astype(np.int32).ravel(),
                entries[:, 1 : 2 * size : 2].flatten(),
                np.full(count, work, float),
            )
        )

    def add(self, kind: Kind, variables: np.ndarray, values: Floats, work: float) -> None:
        kinds, sizes = np.array([KINDS.index(kind)], np.int8), np.array([len(values)], np.int32)
        self._runs.append(
            Steps(kinds, sizes, variables.astype(np.int32), values, np.array([work], float))
        )

    def add_jump(self, kind: Kind, start: Iterate, end: Iterate, work: float) -> None:
        changed = (end.alpha != start.alpha).nonzero()[0]
        self.add(kind, changed, end.alpha[changed], work)

    def steps(self) -> Steps:
        return Steps(*map(np.concatenate, zip(*self._runs, strict=True)))
