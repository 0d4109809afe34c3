"""K or Q as an image, beside the values along one of its rows."""

from __future__ import annotations

from io import BytesIO
from typing import TYPE_CHECKING

import bqplot as bq
import ipywidgets as widgets
import numpy as np
from PIL import Image, ImageColor

from svm_widgets.traces.notation import number
from svm_widgets.viewdata.axes import sample_note, span
from svm_widgets.viewdata.kernel import Matrix, matrix
from svm_widgets.widgets.panels.point_chart import (
    NOTE_MARGIN,
    ControlledPanel,
    note_mark,
    outlines,
    say,
    write,
)
from svm_widgets.widgets.toolkit import theme

if TYPE_CHECKING:
    from svm_widgets.session.scene import Scene

# Browsers blur an image that they enlarge, so a small matrix is enlarged here.
_PIXELS = 300
_SHADES = 31


def _png(values: np.ndarray) -> bytes:
    """Blue above zero and orange below, fading to clear so that it suits both themes."""
    shades = np.rint(values * (_SHADES / (np.abs(values).max() or 1))) + _SHADES
    zoom = max(1, _PIXELS // len(values))
    image = Image.fromarray(shades.astype(np.uint8).repeat(zoom, 0).repeat(zoom, 1))
    negative, positive = (ImageColor.getrgb(c[-8:-1]) for c in (theme.NEGATIVE, theme.POSITIVE))
    image.putpalette(negative * _SHADES + positive * (_SHADES + 1))
    opacity = bytes(255 * abs(shade) // _SHADES for shade in range(-_SHADES, _SHADES + 1))
    image.save(buffer := BytesIO(), "png", transparency=opacity, compress_level=1)
    return buffer.getvalue()


class KernelPanel(ControlledPanel):
    """`which` chooses the matrix: "K", or "Q" with the signs of the dual."""

    name = "kernel"
    title = "Kernel matrix"
    shows_terms = True

    def build(self) -> None:
        self.figures = [self._build_image(), self._build_row()]
        self.which = widgets.ToggleButtons(
            options=["K", "Q"],
            tooltips=["The kernel of each pair of points", "The dual's matrix: K with signs"],
        )
        self.key = widgets.Label()
        tools = theme.styled(widgets.HBox([self.which, self.key]), "svmw-view-tools")
        beside = theme.styled(widgets.VBox([self.figures[1], tools]), "svmw-view-stack")
        self.widget = widgets.HBox([theme.styled(self.figures[0], "svmw-matrix"), beside])
        self._drawn: tuple[object, object] = (None, None)
        self.redraw_on(self.which)

    def _build_image(self) -> bq.Figure:
        scales = theme.scales()
        # The mark repaints only when it is given another widget, so two take turns.
        self._images = [widgets.Image(value=_png(np.zeros((1, 1))), format="png") for _ in "ab"]
        self.image = bq.Image(scales=scales, image=self._images[0], x=[0, 1], y=[0, 1])
        self.borders = theme.line(scales, theme.MUTED, stroke_width=1)
        self.moved = theme.line(scales, theme.MOVED)
        self.selected = theme.line(scales, theme.SELECTED)
        # Unseen markers take the pointer. The style sheet spreads each over its whole row.
        self.diagonal = theme.dots(
            scales, size=100, marker="square", opacities=[0.0], stroke_width=0
        )
        self.link(self.diagonal, lambda: self.matrix.points)
        marks = [self.image, self.borders, self.moved, self.selected, self.diagonal]
        figure = theme.figure(marks, [], top=4, bottom=4, left=4, right=4)
        figure.min_aspect_ratio = figure.max_aspect_ratio = 1
        return figure

    def _build_row(self) -> bq.Figure:
        scales = theme.scales()
        self.y_axis = theme.axis(scales["y"], side="left", tick_format=".3~g")
        self.above = theme.area(scales, theme.POSITIVE, 0.8)
        self.below = theme.area(scales, theme.NEGATIVE, 0.8)
        self.groups = theme.text(scales, theme.MUTED, align="middle", y_offset=12)
        self.note = note_mark()
        marks = [self.above, self.below, self.groups, self.note]
        return theme.figure(marks, [self.y_axis], top=NOTE_MARGIN, bottom=22, left=46, right=6)

    def draw(self, scene: Scene) -> None:
        self.scene, trace = scene, scene.frame.trace
        style = (self.which.value, scene.notation.name)
        if trace is not self._drawn[0] or style != self._drawn[1]:
            self._drawn = (trace, style)
            self._draw_matrix(matrix(trace, scene.notation, self.which.value == "Q"))
        self._moved_rows = self.matrix.rows_moved(scene)
        outlines(self.moved, self._strips(self._moved_rows))
        self.highlight(self.pointer.point)
        n_drawn, n_points = self.matrix.n_points, trace.dual.n_points
        self.headline = sample_note(n_drawn, n_points) or "Hover a row, or any point"

    def _draw_matrix(self, shown: Matrix) -> None:
        self.matrix, size = shown, len(shown.values)
        if (png := _png(shown.values)) != self.image.image.value:
            self._images.reverse()
            self._images[0].value = png
            self.image.image = self._images[0]
        edges = np.arange(size) / size
        theme.put(self.diagonal, x=edges, y=1 - edges)
        cut = shown.split / size
        outlines(self.borders, [((0, 1), (0, 1)), ((0, cut), (0, 1)), ((0, 1), (1 - cut, 1))])
        low, high = span(shown.values, 0.0, padding=0.02)
        theme.set_axis(self.y_axis, low, high, "", ticks=4)
        write(self.groups, [(x, low, name) for x, name in shown.groups])
        self.key.value = shown.definition

    def highlight(self, point: int | None) -> None:
        if self.scene is None:
            return
        lit = np.flatnonzero(self.matrix.points == point) if point is not None else np.empty(0, int)
        outlines(self.selected, self._strips(lit))
        color = (
            theme.SELECTED if len(lit) else theme.MOVED if len(self._moved_rows) else theme.MUTED
        )
        row = [*lit, *self._moved_rows, 0][0]
        values = self.matrix.values[row]
        x = np.repeat(np.linspace(0, 1, len(values) + 1), 2)
        y = np.concatenate([[0.0], values.repeat(2), [0.0]])
        theme.put(self.above, x=x, y=np.maximum(y, 0))
        theme.put(self.below, x=x, y=np.minimum(y, 0))
        owner = self.scene.frame.trace.rows[self.matrix.points[row]]
        say(self.note, f"Row {owner}, diag. {number(values[row], 2)}", color)

    def _strips(self, rows: np.ndarray) -> list[tuple[tuple[float, float], tuple[float, float]]]:
        size = len(self.matrix.values)
        return [((0, 1), (1 - row / size, 1 - (row + 1) / size)) for row in rows]
