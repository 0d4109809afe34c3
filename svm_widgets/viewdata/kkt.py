"""The optimality conditions as a curve: which multiplier belongs to which position."""

from dataclasses import dataclass

import numpy as np

from svm_widgets.traces.frame import Frame
from svm_widgets.traces.notation import Notation
from svm_widgets.traces.optimality import Optimality
from svm_widgets.viewdata.axes import Limits, position_limits


@dataclass(frozen=True)
class Staircase:
    """A solution is optimal exactly when every point lies on this curve."""

    x: np.ndarray
    y: np.ndarray
    labels: list[tuple[float, float, str]]


def heights(frame: Frame, state: Optimality) -> np.ndarray:
    """Each multiplier per unit of sample weight, so that one curve serves all points."""
    return state.multiplier / frame.trace.weight


def height_label(frame: Frame, notation: Notation) -> str:
    name = notation.symbols(frame.variant).difference
    if np.all(frame.trace.weight == 1):
        return name
    return f"({name}) / weight" if frame.trace.dual.paired else f"{name} / weight"


def staircase_limits(frame: Frame, state: Optimality) -> tuple[Limits, Limits]:
    """Axis limits for a solved frame. A cap far above every multiplier is left out."""
    reach = float(np.abs(heights(frame, state)).max())
    caps = [edge.cap for edge in state.edges]
    tops = [cap if cap <= 8 * reach or (not reach and cap < np.inf) else reach or 1 for cap in caps]
    bottom = -tops[1] if len(tops) == 2 else 0.0
    room = 0.1 * (tops[0] - bottom)
    return position_limits(state), (bottom - room, tops[0] + room)


def staircase(
    frame: Frame,
    notation: Notation,
    state: Optimality,
    x_limits: Limits,
    y_limits: Limits,
    pixels: tuple[float, float],
) -> Staircase:
    """`pixels` is the size of the plot, by which the labels keep clear of the line."""
    symbols = notation.symbols(frame.variant).multipliers
    width, height = np.diff(x_limits)[0], np.diff(y_limits)[0]
    letter, line = 4.6 * width / pixels[0], 16 * height / pixels[1]  # Half a letter, and a line.
    arms, labels = [], []
    for side, edge in enumerate(state.edges):
        sign = -1 if side else 1
        # An edge that is out of the picture early in the solve is drawn just past its border.
        at = np.clip(edge.position, x_limits[0] - 50 * width, x_limits[1] + 50 * width)
        run = 100 * width
        if edge.stiffness < np.inf:
            run = min(run, 2 * height / edge.stiffness)
            arm = [(at + edge.outward * run, sign * run * edge.stiffness), (at, 0.0)]
        else:
            top = sign * min(edge.cap, 2 * height)
            arm = [(at + edge.outward * run, top), (at, top), (at, 0.0)]
            if y_limits[0] < top < y_limits[1]:
                cap = notation.bound(frame, edge.cap, side)
                text = f"{symbols[side]} = {cap}"
                room = letter * len(text)
                x = x_limits[int(edge.outward > 0)] - edge.outward * room
                y = top - sign * line
                if len(state.edges) == 2 and abs(top) < 2 * line:
                    # The points whose multiplier is 0 would run through it.
                    x, y = at - edge.outward * 1.5 * room, top
                labels.append((x, y, text))
        arms.append(arm)
    if len(arms) == 1:
        inward = -state.edges[0].outward
        arms.append([(arms[0][-1][0] + inward * 100 * width, 0.0)])
        x = x_limits[int(inward > 0)] - inward * 5 * letter
        labels.append((x, line, f"{symbols[0]} = 0"))
    x_values, y_values = np.array(arms[0] + arms[1][::-1]).T
    return Staircase(x_values, y_values, labels)
