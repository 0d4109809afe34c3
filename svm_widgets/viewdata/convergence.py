"""A solve's objectives and gap against the step, ready to chart."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.traces.notation import Notation
from svm_widgets.traces.trace import Trace
from svm_widgets.viewdata.axes import Limits, span

# A gap this far below the objective is rounding; a log axis shows it on its floor.
GAP_FLOOR = 1e-9


@dataclass(frozen=True)
class Convergence:
    """Paths of (step, value), which leave out the steps at which the primal is infinite."""

    primal: Floats
    dual: Floats
    gap: Floats

    @classmethod
    def of(cls, trace: Trace, notation: Notation) -> "Convergence":
        history, unit = trace.history(), notation.units(trace[-1]).objective
        floor = GAP_FLOOR * (abs(history.dual[-1]) or 1.0)
        series = (history.primal, history.dual, np.maximum(history.gap, floor))
        return cls(*(np.column_stack([history.steps, unit * y])[np.isfinite(y)] for y in series))

    @property
    def limits(self) -> Limits:
        """The dual's whole climb, and as much of the primal as leaves that climb visible."""
        if not len(self.dual):
            return 0.0, 1.0
        start, optimum = self.dual[:, 1].min(), self.dual[-1, 1]
        ceiling = optimum + 3 * (optimum - start) if optimum > start else np.inf
        low, high = span(self.dual[:, 1], min(self.primal[:, 1].max(initial=optimum), ceiling))
        # On a coarse lattice, so that the axis holds still while a point is dragged.
        unit = 2.0 ** np.ceil(np.log2((high - low) / 16))
        return unit * np.floor(low / unit), 2 * unit * np.ceil(high / unit / 2)


def decades(gaps: Sequence[Floats]) -> np.ndarray:
    """Up to four evenly spaced powers of ten that enclose all the gaps."""
    values = np.concatenate([gap[:, 1] for gap in gaps])
    exponents = np.log10(values) if len(values) else np.zeros(1)
    low, high = np.floor(exponents.min()), np.ceil(exponents.max())
    stride = max(np.ceil((high - low) / 3), 1)
    return 10.0 ** (high - stride * np.arange(max(np.ceil((high - low) / stride), 1), -1, -1))
