"""The picture that is true in any number of features: f of each point, with the margins."""

from dataclasses import replace

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.datasets import Dataset
from svm_widgets.session.plane import Plane
from svm_widgets.traces.frame import Frame
from svm_widgets.viewdata import outlines
from svm_widgets.viewdata.axes import span
from svm_widgets.viewdata.data import FitPaths, has_slack
from svm_widgets.viewdata.outlines import NO_PATH
from svm_widgets.viewdata.points import DrawnPoints


def window(plane: Plane, solved: Frame, dataset: Dataset) -> Plane:
    """It is set by the end of the solve, so that it stands still during play."""
    if dataset.task == "regression":
        both, name = span(np.concatenate([solved.trace.y, solved.decision])), dataset.target_name
        labels = {"x_label": f"actual {name}", "y_label": f"predicted {name}"}
        return replace(plane, x_range=both, y_range=both, **labels)  # type: ignore[arg-type]
    level = 1.2 * (solved.margin or 0.0)
    x_range, y_range = span(solved.trace.rows, padding=0.04), span(solved.decision, -level, level)
    return replace(plane, x_range=x_range, y_range=y_range, x_label="point", y_label="f")


def places(frame: Frame, plane: Plane, n_rows: int) -> Floats:
    """Where each row of the data is drawn; NaN for one that is not in the frame's problem."""
    trace, found = frame.trace, np.full((n_rows, 2), np.nan)
    across = trace.y if frame.variant.task == "regression" else trace.rows
    found[trace.rows] = plane.clip(np.column_stack([across, frame.decision]))
    return found


def held_out_places(frame: Frame, cast: DrawnPoints) -> Floats | None:
    """Held-out points have a place only in regression, where it does not depend on a row."""
    held = cast.held_out
    if held is None or held.task != "regression":
        return None
    return np.column_stack([np.asarray(held.y), frame.decide(cast.data.transform(held.X))])


def picture(frame: Frame, plane: Plane, spots: Floats, drawn: np.ndarray) -> FitPaths:
    """`spots` holds where each of the frame's points is, and `drawn` marks those on screen."""
    ends, slope = np.array(plane.x_range), float(frame.variant.task == "regression")
    level = (frame.epsilon if slope else frame.margin) or 0.0

    def line(offset: float) -> Floats:
        return np.column_stack([ends, slope * ends + offset])

    def band(low: float, high: float) -> Floats:
        return np.concatenate([line(low), line(high)[::-1]]) if high > low else NO_PATH

    # A point that pulls f up has fallen short of its edge, which in regression is the lower one.
    pulls = np.sign(frame.trace.y - frame.decision) if slope else frame.trace.y
    edges = slope * spots[:, 0] + (-level if slope else level) * pulls
    segments = np.stack([spots, np.column_stack([spots[:, 0], edges])], axis=1)
    shown = drawn & has_slack(frame)
    slack = tuple(outlines.chain(segments[shown & side]) for side in (pulls >= 0, pulls < 0))
    margins = outlines.join([line(level), line(-level)]) if level else NO_PATH
    street = (band(0.0, level), band(-level, 0.0))
    if slope:
        return FitPaths(line(0.0), margins, (slack[0], slack[1]), street=street[::-1])
    below = band(plane.y_range[0], -level) if frame.variant.task == "classification" else NO_PATH
    regions = (band(level, plane.y_range[1]), below)
    return FitPaths(line(0.0), margins, (slack[0], slack[1]), regions, street)
