"""The points. Once there is a fit, its support vectors are solid and the others faint."""

import bqplot as bq
import numpy as np

from svm_widgets.arrays import Floats, Indices
from svm_widgets.viewdata.axes import sample_note
from svm_widgets.viewdata.canvas import Canvas
from svm_widgets.viewdata.exact_axis import Window
from svm_widgets.widgets.panels.data.layer import Depth, Layer
from svm_widgets.widgets.panels.data.palette import picked, point_colors, short_class_names
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.chart import Entries
from svm_widgets.widgets.toolkit.theme import SIGNS

MARKERS = (theme.POSITIVE_MARKER, theme.NEGATIVE_MARKER)
FAINT, FAINTER = 0.5, 0.3
FEW_HELD_OUT = 60


class Points(Layer):
    """`plain` and `solid` have a mark each for the positive class, or no class, and the negative.

    Where the points keep still, `plain` has them all and is not sent again during play.
    """

    needs_fit = False

    def build(self) -> None:
        scales = self.scales
        self.others = theme.dots(scales, marker="square", opacities=[FAINTER], stroke_width=0)
        self.held_out = theme.rings(scales, theme.MUTED, marker="diamond", stroke_width=1)
        self.plain = [theme.dots(scales, marker=marker, stroke_width=0) for marker in MARKERS]
        self.solid = [
            theme.dots(scales, marker=marker, stroke=theme.PAPER, stroke_width=0.75)
            for marker in MARKERS
        ]
        for mark in (self.others, self.held_out, *self.plain, *self.solid):
            self.add(Depth.POINTS, mark)

    def key(self, canvas: Canvas) -> Entries:
        points, entries = canvas.points, []
        if points.data.dataset.classes is not None:
            names, (positive, negative) = short_class_names(canvas), points.sides
            entries.append((f"● {names[positive or 0]}", theme.POSITIVE))
            other = "the rest" if negative is None else names[negative]
            entries.append((f"▲ {other}", theme.NEGATIVE))
        plane = canvas.plane
        others = plane.bystanders if isinstance(plane, Window) else points.members[2]
        if len(others) and not canvas.is_compact:
            entries.append(("▪ other classes", theme.MUTED))
        if points.held_out is not None and not canvas.is_compact:
            entries.append(("◇ held out", theme.MUTED))
        return entries

    def draw(self, canvas: Canvas) -> None:
        points, plane = canvas.points, canvas.plane
        has_roles = canvas.has_fit and "support" in canvas.layers
        beta = np.zeros(len(canvas.places))
        if has_roles:
            frame = canvas.frame
            beta[frame.trace.rows] = np.where(frame.role == "inactive", 0.0, frame.iterate.beta)
        for side, (mark, rows) in enumerate(zip(self.solid, points.members, strict=False)):
            rows = rows[beta[rows] != 0]
            _put(canvas, mark, rows, 1.0, colors=_solid_colors(canvas, side, rows, beta[rows]))
        if self.is_new(points, plane, has_roles, plane.is_exact and canvas.frame):
            self._draw_the_rest(canvas, has_roles, (beta != 0) & plane.is_exact)

    def _draw_the_rest(self, canvas: Canvas, has_roles: bool, is_left_out: np.ndarray) -> None:
        points, dataset = canvas.points, canvas.points.data.dataset
        *sides, others = (np.intersect1d(rows, canvas.rows) for rows in points.members)
        for side, (mark, rows) in enumerate(zip(self.plain, sides, strict=True)):
            rows = rows[~is_left_out[rows]]
            # "The rest" is one side of the problem, whatever its classes.
            colors = [SIGNS[side]] if side else point_colors(canvas, dataset, rows)
            size, opacity = (0.7, FAINT) if has_roles else (0.9, 1.0)
            _put(canvas, mark, rows, size, colors=colors, opacities=[opacity])
        # In an exact picture they crowd between the margins, where colours would tell nothing.
        colors = [theme.MUTED] if canvas.plane.is_exact else point_colors(canvas, dataset, others)
        _put(canvas, self.others, others, 0.5, colors=colors)
        places = None if canvas.is_compact else canvas.held_out_places
        if points.held_out is None or places is None:
            theme.clear(self.held_out)
        else:
            colors = point_colors(canvas, points.held_out, slice(None))
            size, (x, y) = round(0.7 * canvas.marker_area), places.T
            opacity, width = (0.9, 1.5) if len(x) <= FEW_HELD_OUT else (0.6, 1)
            theme.put(self.held_out, x=x, y=y, colors=colors, default_size=size)
            theme.put(self.held_out, opacities=[opacity], stroke_width=width)

        is_problem_only = canvas.plane.is_exact and not len(others)
        in_all = len(canvas.setup.experiment.rows if is_problem_only else points.data.train_rows)
        outside = canvas.plane.count_outside(canvas.places[points.data.train_rows])
        sampled = sample_note(len(canvas.rows), in_all)
        sampled = sampled.replace(" points", "") if canvas.is_compact else sampled
        notes = (sampled, f"{outside:,} off the chart" if outside else "")
        self.remarks = [(note, theme.MUTED) for note in notes if note]


def _solid_colors(canvas: Canvas, side: int, rows: Indices, beta: Floats) -> list[str]:
    """With no class to go by, a point has the colour of its bar: blue if it pulls f up."""
    dataset = canvas.points.data.dataset
    if canvas.shades_target:
        return point_colors(canvas, dataset, rows)
    return picked(SIGNS, (beta < 0).astype(int)) if dataset.classes is None else [SIGNS[side]]


def _put(canvas: Canvas, mark: bq.Scatter, rows: Indices, size: float, **traits: list) -> None:
    """`size` is the markers' area as a share of a support vector's."""
    if len(rows) or len(mark.x):
        x, y = canvas.places[rows].T
        theme.put(mark, x=x, y=y, default_size=round(size * canvas.marker_area), **traits)
