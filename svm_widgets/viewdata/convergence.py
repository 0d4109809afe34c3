"""A solve's objectives and gap against the step, ready to chart."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.traces.notation import Notation
from svm_widgets.traces.trace import Trace
from svm_widgets.viewdata.axes import Limits, decade_ticks, power, round_up, span, tick_text

# A gap this far below the objective is rounding; a log axis shows it on its floor.
GAP_FLOOR = 1e-9
# The steps until the gap is this share of the dual's climb get at least this share of the axis.
CLOSED, BUSY_SHARE = 0.05, 0.55
# About the width of a step's number and of the space beside it, in pixels.
TICK_ROOM = 62


@dataclass(frozen=True)
class StepScale:
    """Places steps from 0 to 1: evenly up to about `knee`, and logarithmically past it.

    Most solves close nearly all of the gap in a small share of their steps.
    """

    reach: float
    knee: float

    @classmethod
    def of(cls, traces: Sequence[Trace]) -> "StepScale":
        # Both are rounded, so that the axis mostly holds still under a slider or a drag.
        reach = round_up(max(1, *(len(trace) - 1 for trace in traces)))
        busy = min(map(_busy_steps, traces))
        scales = [cls(reach, 2.0**exponent) for exponent in range(30, -3, -1)]
        return next((each for each in scales if each.place(busy) >= BUSY_SHARE), scales[-1])

    def place(self, steps: Any) -> Floats:
        return np.log1p(np.asarray(steps) / self.knee) / math.log1p(self.reach / self.knee)

    def path(self, path: Floats) -> Floats:
        """Rows of (step, value) as rows of (place, value)."""
        return np.column_stack([self.place(path[:, 0]), path[:, 1]])

    def ticks(self, width: float) -> dict[float, str]:
        """Round steps by their places, the roundest first, as far as `width` pixels have room."""
        ticks = {0.0: "0"}
        for step in (lead * 10**exponent for lead in (1, 5, 2) for exponent in range(9, -1, -1)):
            place = round(float(self.place(step)), 4)
            if place <= 1 and min(abs(place - other) for other in ticks) * width >= TICK_ROOM:
                ticks[place] = tick_text(step)
        return dict(sorted(ticks.items()))


@dataclass(frozen=True)
class WorkScale:
    """Places multiplications from 0 to 1, logarithmically. The cold start is at 0."""

    low: float
    high: float

    @classmethod
    def of(cls, traces: Sequence[Trace]) -> "WorkScale":
        work = np.concatenate(
            [trace.work[[*np.flatnonzero(trace.work)[:1], -1]] for trace in traces]
        )
        work = work[work > 0] if work.any() else np.ones(1)
        return cls(math.floor(math.log10(work.min() / 1.5)), math.log10(round_up(work.max())))

    def place(self, work: Any) -> Floats:
        return (np.log10(np.maximum(work, 10.0**self.low)) - self.low) / (self.high - self.low)

    def ticks(self, width: float) -> dict[float, str]:
        exponents = decade_ticks(self.low, self.high, max(int(width // TICK_ROOM), 2))
        return {round(float(self.place(10.0**k)), 4): power(10, int(k)) for k in exponents}


def gap_by_work(trace: Trace, notation: Notation) -> Floats:
    """Rows of (work, gap). A gap holds until the step that changes it is paid for in full."""
    steps, gap = Convergence.of(trace, notation).gap.T
    work = trace.work[steps.astype(np.intp)]
    corners = np.flatnonzero(np.diff(steps) == 1) + 1
    return np.column_stack(
        [np.insert(work, corners, work[corners]), np.insert(gap, corners, gap[corners - 1])]
    )


def _busy_steps(trace: Trace) -> int:
    history = trace.history()
    climb = np.ptp(history.dual[np.isfinite(history.dual)]) if np.isfinite(history.dual[-1]) else 0
    return int(history.steps[[*np.flatnonzero(history.gap <= CLOSED * climb), -1][0]]) or 1


@dataclass(frozen=True)
class Convergence:
    """Paths of (step, value), which leave out the steps at which the value is infinite."""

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
        ceiling = optimum + 5 * (optimum - start) if optimum > start else np.inf
        low, high = span(self.dual[:, 1], min(self.primal[:, 1].max(initial=optimum), ceiling))
        # On a coarse lattice, so that the axis holds still while a point is dragged.
        unit = 2.0 ** np.ceil(np.log2((high - low) / 16))
        low = 0.0 if start == 0 < optimum else unit * np.floor(low / unit)
        return low, 2 * unit * np.ceil(high / unit / 2)


def curve_labels(
    primal: Floats, dual: Floats, limits: Limits, text: tuple[float, float]
) -> list[tuple[float, float, str]]:
    """Where each name starts, next to its own curve. Paths are of (place, value).

    `text` is a name's width and height, as shares of the plot's.
    """
    if len(dual) < 2 or not len(primal):
        return []
    (low, high), width, line = limits, text[0], text[1] * (limits[1] - limits[0])
    x = np.linspace(0.04, 1 - width, 40)
    across = x[:, None] + np.linspace(0, width, 40)
    above = np.interp(across, primal[:, 0], primal[:, 1], left=high)
    below = np.interp(across, *dual.T)
    top, bottom = above.max(axis=1), below.min(axis=1)
    # The first place with room, at which the curve is level enough to stay near the whole word.
    first = [*np.flatnonzero((top + line < high) & (np.ptp(above, axis=1) < line)), -1][0]
    second = [*np.flatnonzero((bottom - line > low) & (np.ptp(below, axis=1) < line)), -1][0]
    labels = [
        (x[first], min(top[first] + 0.6 * line, high), "primal"),
        (x[second], bottom[second] - 0.6 * line, "dual"),
    ]
    floor, ceiling = below.max(axis=1), np.minimum(above.min(axis=1), high)
    widest = np.argmax(ceiling - floor)
    if (ceiling - floor)[widest] > 1.5 * line:
        labels.append((x[widest], (floor + ceiling)[widest] / 2, "gap"))
    return labels
