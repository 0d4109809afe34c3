"""The pictures that are true in any number of features, since each point is drawn at its own f.

`axes="exact"` has the point's number across, or for a regression its target. `axes="margin"` is
the side view of feature space: across runs the widest direction at right angles to w.
"""

from dataclasses import dataclass, fields

import numpy as np

from svm_widgets.arrays import Floats, Indices
from svm_widgets.session.plane import Plane
from svm_widgets.session.projection import MARGIN
from svm_widgets.traces.frame import Frame
from svm_widgets.traces.notation import Notation
from svm_widgets.traces.shown import Shown
from svm_widgets.viewdata.axes import span
from svm_widgets.viewdata.data import FitPaths, pulls
from svm_widgets.viewdata.feature_space import floor_of, half_width, heights
from svm_widgets.viewdata.outlines import NO_PATH
from svm_widgets.viewdata.points import DrawnPoints


@dataclass(frozen=True, eq=False, kw_only=True)
class Window(Plane):
    """A plane with all that the fitted model settles, so that it stands still during play."""

    notation: Notation
    across: Floats
    """The x of each row of the data; NaN for one that has no place."""
    bystanders: Indices
    """The rows that have a place, though they are of no class of the problem."""
    held_out_across: Floats | None = None
    is_diagonal: bool = False
    """Whether a perfect fit lies on y = x, and not on y = 0."""


def window(plane: Plane, solved: Frame, points: DrawnPoints, notation: Notation) -> Window:
    trace, data, shown = solved.trace, points.data, Shown(solved, notation)
    target, is_regression = data.dataset.target_name, solved.variant.task == "regression"
    across, bystanders = np.full(len(data.dataset.X), np.nan), trace.rows[:0]
    upwards, level, held_out = heights(shown), 1.2 * half_width(shown), None
    if plane.axes == MARGIN:
        floor, bystanders = floor_of(trace), np.setdiff1d(points.rows, trace.rows)
        across[trace.rows] = floor.points[:, 0]
        if len(bystanders):
            across[bystanders] = floor.of(data.X[bystanders])[:, 0]
            upwards = np.concatenate([upwards, heights(shown, data.X[bystanders])])
        if points.held_out is not None:
            held_out = floor.of(data.transform(points.held_out.X))[:, 0]
        labels = "spread at right angles to w", f"{target} − f" if is_regression else "f"
        ranges = span(across[np.isfinite(across)], padding=0.05), span(upwards, -level, level)
    elif is_regression:
        across[trace.rows] = trace.y
        held_out = None if points.held_out is None else np.asarray(points.held_out.y)
        labels = f"actual {target}", f"predicted {target}"
        ranges = (both := span(np.concatenate([trace.y, shown.f]))), both
    else:
        across[trace.rows] = trace.rows
        labels = "point", "f"
        ranges = span(trace.rows, padding=0.04), span(upwards, -level, level)
    kept = {each.name: getattr(plane, each.name) for each in fields(Plane)}
    kept |= dict(zip(("x_label", "y_label", "x_range", "y_range"), labels + ranges, strict=True))
    return Window(
        **kept,
        notation=notation,
        across=across,
        bystanders=bystanders,
        held_out_across=held_out,
        is_diagonal=is_regression and plane.axes != MARGIN,
    )


def places(frame: Frame, window: Window, points: DrawnPoints) -> Floats:
    """Where each row of the data is drawn; NaN for one that has no place."""
    shown, upwards = Shown(frame, window.notation), np.full(len(window.across), np.nan)
    upwards[frame.trace.rows] = shown.f if window.is_diagonal else heights(shown)
    if len(window.bystanders):
        upwards[window.bystanders] = heights(shown, points.data.X[window.bystanders])
    return window.clip(np.column_stack([window.across, upwards]))


def held_out_places(frame: Frame, window: Window, points: DrawnPoints) -> Floats | None:
    """None where the x of a point is its number, which a held-out point lacks."""
    if points.held_out is None or window.held_out_across is None:
        return None
    X, shown = points.data.transform(points.held_out.X), Shown(frame, window.notation)
    upwards = frame.f_at(X) if window.is_diagonal else heights(shown, X, points.held_out.y)
    return window.clip(np.column_stack([window.held_out_across, upwards]))


def band(window: Window, low: float, high: float) -> Floats:
    """The area between two heights above the line of a perfect fit, or of f = 0."""
    return (
        np.concatenate([_line(window, low), _line(window, high)[::-1]]) if high > low else NO_PATH
    )


def _line(window: Window, height: float) -> Floats:
    ends = np.array(window.x_range)
    return np.column_stack([ends, float(window.is_diagonal) * ends + height])


def picture(frame: Frame, window: Window, edge: float) -> FitPaths:
    """`edge` is the level of the margin or of the tube, in the units of `frame.decision`."""
    task, (bottom, top) = frame.variant.task, window.y_range
    level, middle = Shown(frame, window.notation).level * edge, _line(window, 0.0)
    upper, lower = (_line(window, side) if level else NO_PATH for side in (level, -level))
    if task == "novelty":
        return FitPaths(middle, (upper, NO_PATH), (band(window, 0.0, top), NO_PATH))
    street = band(window, 0.0, level), band(window, -level, 0.0)
    if task == "regression":
        street = street[::-1] if window.is_diagonal else street
        return FitPaths(middle, (upper, lower), street=street)
    beyond = band(window, level, top), band(window, bottom, -level)
    return FitPaths(middle, (upper, lower), beyond, street)


def slack_feet(frame: Frame, window: Window, x: Floats) -> Floats:
    """The height at which the slack of each of the frame's points ends; `x` is where they are."""
    level, slope = half_width(Shown(frame, window.notation)), float(window.is_diagonal)
    # A point that pulls f up belongs to the upper edge; with its target across, to the lower.
    return slope * x + (-level if slope else level) * pulls(frame)
