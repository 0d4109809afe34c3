"""The b, ρ, ε or R² that each point implies or allows, and whether one value suits them all."""

from dataclasses import dataclass

import numpy as np

from svm_widgets.traces.frame import Frame
from svm_widgets.traces.notation import Notation, apart, number
from svm_widgets.traces.optimality import offsets, tolerance
from svm_widgets.traces.shown import Shown
from svm_widgets.viewdata.axes import MAX_MARKERS, Limits, group_labels, sample_note, span, thin


@dataclass(frozen=True)
class Band:
    """The tightest bounds on one offset. They cross (`floor > ceiling`) until the solve ends."""

    name: str
    value: float
    floor: float
    ceiling: float
    crossed: bool
    columns: tuple[float, float]  # The stretch of the horizontal axis that holds its points.


@dataclass(frozen=True)
class Demands:
    """Per drawn variable: where it goes, the value that it implies, and which way it bounds."""

    bands: list[Band]
    variables: np.ndarray
    column: np.ndarray
    implied: np.ndarray
    at_least: np.ndarray  # The offset must be at least `implied`. With `at_most`: equal to it.
    at_most: np.ndarray
    groups: list[tuple[float, str]]
    summary: str
    note: str


def demands(frame: Frame, notation: Notation) -> Demands:
    dual, iterate = frame.trace.dual, frame.iterate
    v, up, down = iterate.v, iterate.can_go_up, iterate.can_go_down
    if not dual.balanced and dual.total is None:
        # With b fixed at 0 the solver ignores the signs; the b that each point wants needs them.
        positive = dual.sign > 0
        v, up, down = dual.sign * v, np.where(positive, up, down), np.where(positive, down, up)
    found = offsets(frame, notation)
    if found[0].scale < 0:
        up, down = down, up
    implied = found[0].shift + found[0].scale * v

    points = thin(frame.trace[-1].iterate.beta != 0, MAX_MARKERS // (2 if dual.paired else 1))
    drawn = np.concatenate([points, points + dual.n_points]) if dual.paired else points
    drawn = drawn[np.argsort(-dual.sign[drawn], kind="stable")]
    bands, first = [], 0
    for offset in found:
        floor = implied.max(where=up & offset.members, initial=-np.inf)
        ceiling = implied.min(where=down & offset.members, initial=np.inf)
        crossed = floor - ceiling > abs(offset.scale) * tolerance(frame)
        last = first + int(offset.members[drawn].sum())
        bands.append(Band(offset.name, offset.value, floor, ceiling, crossed, (first, last)))
        first = last
    return Demands(
        bands=bands,
        variables=drawn,
        groups=group_labels(frame.trace, notation, dual.sign[drawn] > 0, len(drawn)),
        column=np.arange(len(drawn)) + 0.5,
        implied=implied[drawn],
        at_least=up[drawn],
        at_most=down[drawn],
        summary=_summary(frame, notation, bands),
        note=sample_note(len(points), dual.n_points),
    )


def demand_limits(state: Demands) -> tuple[Limits, Limits]:
    """Limits for a solved state, with room for each offset to come from either side."""
    values = np.array([band.value for band in state.bands])
    room = 0.3 * np.ptp(state.implied)
    return (0, len(state.column)), span(state.implied, values.min() - room, values.max() + room)


def _summary(frame: Frame, notation: Notation, bands: list[Band]) -> str:
    worst = max(bands, key=lambda band: band.floor - band.ceiling)
    name, floor, ceiling = worst.name, number(worst.floor), number(worst.ceiling)
    if not frame.trace.dual.moves_in_pairs:
        if max(worst.floor, -worst.ceiling) <= tolerance(frame):
            return f"All points allow {name} = 0"
        return f"Some points still reject {name} = 0"
    if worst.crossed:
        floor, ceiling = apart(worst.floor, worst.ceiling)
        return f"Conflict: {name} ≥ {floor} but ≤ {ceiling}"
    if len(bands) == 2:
        found = Shown(frame, notation).offsets
        return "So " + " and ".join(f"{name} = {number(value)}" for name, value in found.items())
    if floor != ceiling and worst.ceiling - worst.floor > 1e-9 * abs(worst.value):
        return f"Any {name} from {floor} to {ceiling} fits"
    return f"{name} = {number(worst.value)} suits every point"
