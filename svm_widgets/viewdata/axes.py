"""What all charts share: which points to draw, the limits of an axis, and its ticks."""

import math
import os
import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from svm_widgets.arrays import Floats, Indices, Mask
from svm_widgets.traces.notation import Notation
from svm_widgets.traces.optimality import Optimality
from svm_widgets.traces.trace import Trace

# A browser animates about this many markers at 25 frames a second.
MAX_MARKERS = 200

Limits = tuple[float, float]
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@lru_cache(maxsize=8)
def sample(n_points: int, limit: int = MAX_MARKERS) -> Indices:
    """All points, or `limit` of them, in order and the same at every call."""
    if n_points <= limit:
        return np.arange(n_points)
    return np.sort(np.random.default_rng(0).choice(n_points, limit, replace=False))


def thin(is_important: Mask, limit: int = MAX_MARKERS) -> Indices:
    """At most `limit` points, in order. The others go first, but keep a fifth of the places."""
    important, others = np.flatnonzero(is_important), np.flatnonzero(~is_important)
    important = important[sample(len(important), limit - min(len(others), limit // 5))]
    return np.union1d(important, others[sample(len(others), limit - len(important))])


def sample_note(n_drawn: int, n_points: int) -> str:
    """What a view says when it leaves points out."""
    return f"{n_drawn:,} of {n_points:,} points drawn" if n_drawn < n_points else ""


def span(values: np.ndarray, *landmarks: float, padding: float = 0.08) -> Limits:
    """Axis limits that hold the values and the landmarks, with room to spare."""
    low, high = min([values.min(), *landmarks]), max([values.max(), *landmarks])
    size = max(abs(low), abs(high))
    room = padding * (high - low) if high - low > 1e-6 * size else (0.5 * size or 1.0)
    return float(low - room), float(high + room)


def round_up(value: float) -> float:
    """The next of ten steps in each decade, so that an axis holds still under a small change."""
    return float(10 ** (np.ceil(10 * np.log10(value)) / 10)) if value > 0 else 0.0


def power(base: int, exponent: int) -> str:
    return f"{base}{str(exponent).translate(_RAISED)}"


def tick_text(value: float) -> str:
    """A round value as people write it: 0.002, 20,000 or 5×10⁻⁷."""
    if not value or 1e-4 <= abs(value) < 1e6:
        return f"{value + 0.0:,.10g}".replace("-", "−")
    lead, exponent = f"{value:.9e}".split("e")
    lead = f"{float(lead):.10g}×"
    lead = lead.removesuffix("1×") if abs(float(lead[:-1])) == 1 else lead
    return lead.replace("-", "−") + power(10, int(exponent))


def decade_ticks(low: float, high: float, most: int) -> dict[float, str]:
    """For an axis of exponents: evenly spaced whole ones, named as their powers of ten."""
    first, last = math.ceil(low - 1e-9), math.floor(high + 1e-9)
    stride = max((last - first) // most + 1, 1)
    return {k: tick_text(10.0**k) for k in range(first, last + 1) if k % stride == 0}


def group_labels(
    trace: Trace, notation: Notation, is_first: Mask, width: float, by_class: bool = False
) -> list[tuple[float, str]]:
    """Centres and names for columns that are split by sign, the positive ones first."""
    if trace.dual.paired and not by_class:
        names = list(notation.symbols(trace.variant).multipliers)
    elif trace.variant.task == "classification":
        names = ["y=+1", "y=−1"]
    else:
        return [(width / 2, "points")]
    cut = width * float(is_first.mean())
    return [(cut / 2, names[0]), ((cut + width) / 2, names[1])]


def position_limits(state: Optimality) -> Limits:
    """Limits for the axis of a solved state, with space on both sides of every edge."""
    edges: Floats = np.array([edge.position for edge in state.edges])
    if len(edges) == 2 and state.axis != "y·f":
        reach = max(np.abs(state.position).max(), 1.5 * edges[0])
        return span(np.array([-reach, reach]))
    low, high = span(state.position, *edges)
    # A learnt edge needs more room, because it arrives from far away.
    room = (0.25 if state.edges[0].name == "1" else 0.45) * (high - low)
    landmarks = [edges[0] - room, edges[0] + room]
    if state.axis == "y·f":
        landmarks.append(-0.25 * abs(edges[0]))  # Keep the boundary, y·f = 0, in the picture.
    return min(low, *landmarks), max(high, *landmarks)


def short_names(names: Sequence[str], length: int) -> list[str]:
    """The names in at most `length` characters, and still distinct where that can be."""
    if max(map(len, names), default=0) <= length:
        return list(names)
    # Words that all names start with, such as "Iris-", tell nothing.
    shared = re.sub(r"[^\W_]*$", "", os.path.commonprefix(list(names)))  # noqa: RUF071
    names = [name.removeprefix(shared) or name for name in names]
    room = max(length - 1, 1)
    for tail in range(room + 1):
        cut = [
            name if len(name) <= length else f"{name[: room - tail]}…{name[len(name) - tail :]}"
            for name in names
        ]
        if len(set(cut)) == len(set(names)):
            return cut
    return [f"{at + 1}.{name}"[:room] + "…" for at, name in enumerate(names)]
