"""K or Q as an image beside the values along one of its rows, or K's eigenvalues."""

from functools import partial

import bqplot as bq
import ipywidgets as widgets
import numpy as np
from PIL import Image

from svm_widgets.session.scene import Scene
from svm_widgets.traces.notation import number
from svm_widgets.traces.trace import Trace
from svm_widgets.viewdata.axes import decade_ticks, sample_note, span
from svm_widgets.viewdata.kernel import MAX_WRITTEN, Matrix, definiteness, eigenvalues, matrix
from svm_widgets.viewdata.outlines import boxes
from svm_widgets.widgets.panels.side import SideView
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.chart import (
    AxisSpec,
    Chart,
    Size,
    set_labels,
    set_points,
    whole_ticks,
)
from svm_widgets.widgets.toolkit.heat_map import CellChart
from svm_widgets.widgets.toolkit.image import Bitmap, on_paper

# Browsers blur an image that they enlarge, so a small matrix is enlarged here.
_PIXELS = 600
_SHADES = 31


def _image(values: np.ndarray, strength: float) -> Image.Image:
    """Blue above zero and orange below, fading to clear so that it suits both themes."""
    shades = np.rint(values * (_SHADES / (np.abs(values).max() or 1))) + _SHADES
    zoom = max(1, _PIXELS // len(values))
    image = Image.fromarray(shades.astype(np.uint8).repeat(zoom, 0).repeat(zoom, 1))
    negative, positive = on_paper(theme.NEGATIVE), on_paper(theme.POSITIVE)
    image.putpalette(negative * _SHADES + positive * (_SHADES + 1))
    opacity = (255 * strength * np.abs(np.linspace(-1, 1, 2 * _SHADES + 1))).astype(np.uint8)
    image.info["transparency"] = opacity.tobytes()
    return image


class MatrixChart(CellChart):
    def __init__(self) -> None:
        super().__init__(from_top=True)
        self.bitmap = Bitmap(self.shares, x=[0, 1], y=[0, 1])
        self.borders = theme.line(self.shares, theme.MUTED, stroke_width=1)
        self.moved = theme.line(self.shares, theme.MOVED)
        self.selected = theme.line(self.shares, theme.SELECTED)
        self.build(self.bitmap.mark, self.borders, self.numbers, self.moved, self.selected)

    def draw(self, size: Size, shown: Matrix, rows: np.ndarray) -> None:
        """`rows` are the caller's numbers for the points. A small matrix is written out."""
        count, is_written = len(shown.values), len(rows) <= MAX_WRITTEN
        if is_written:
            names = [str(row) for row in rows[shown.points]]
            self.name_cells(size, names, names, note=shown.definition)
            if not self.write_cells(*(partial(shown.text, digits) for digits in (4, 3, 2))):
                self.say("Enlarge to read the numbers")
        else:
            self.shape, unit = (count, count), AxisSpec((0, 1), ticks={})
            spare = int(max(size[0] - size[1] + 35, 8) / 2)  # Margins that keep it square.
            self.lay_out(size, unit, unit, shown.definition, left=spare, right=spare)
            set_labels(self.numbers, [])
        self.bitmap.show(_image(shown.values, 0.45 if is_written else 1.0))
        cut = 0.0 if is_written else shown.split / count
        set_points(self.borders, boxes(0, [1, cut, 1], [0, 0, 1 - cut], 1))

    def outline(self, mark: bq.Lines, rows: np.ndarray) -> None:
        count = self.shape[0]
        set_points(mark, boxes(0, 1, 1 - rows / count, 1 - (rows + 1) / count))


class SignedChart(Chart):
    """Filled shapes in the colours of the two signs."""

    def __init__(self) -> None:
        super().__init__()
        self.positive = theme.area(self.scales, theme.POSITIVE, 0.8)
        self.negative = theme.area(self.scales, theme.NEGATIVE, 0.8)
        self.numbers = theme.text(self.scales, align="middle", y_offset=-9, default_size=12)
        self.build(self.positive, self.negative, self.numbers)


class KernelPanel(SideView):
    """`which` chooses "K", "Q" with the signs of the dual, or K's "eigenvalues"."""

    name = "kernel"
    title = "Kernel matrix"
    matrix: Matrix

    def build(self) -> None:
        self.cells, self.row, self.spectrum = MatrixChart(), SignedChart(), SignedChart()
        self.surface = self.listen(self.cells)
        tips = ["The kernel of each pair", "The dual's matrix: K with signs", "Those of K"]
        self.which = widgets.ToggleButtons(options=["K", "Q", "eigenvalues"], tooltips=tips)
        self.assemble(self.which)

    def draw(self, scene: Scene) -> None:
        self.scene, trace, which = scene, scene.frame.trace, self.which.value
        if self.is_new("matrix", trace, which, scene.notation):
            self.matrix = shown = matrix(trace, scene.notation, which == "Q")
            self.headline = sample_note(shown.n_points, len(trace.y))
            if which == "eigenvalues":
                self._draw_spectrum(trace)
            elif len(trace.y) <= MAX_WRITTEN or max(self.size) < 280:
                self.cells.draw(self.arrange(self.cells), shown, trace.rows)
            else:
                size = self.arrange(self.cells, self.row)
                self.cells.draw(size, shown, trace.rows)
                x = AxisSpec((0, 1), ticks=dict(shown.groups))
                y = AxisSpec(span(shown.values, 0.0, padding=0.02))
                self.row.lay_out(size, x, y, top=27, right=8)
            count = len(shown.points)
            rows = np.column_stack([np.full(count, np.nan), 1 - (np.arange(count) + 0.5) / count])
            self.surface.set_targets(rows, radii=self.cells.plot_size[1] / count, keys=shown.points)
        self._moved_rows = self.matrix.rows_moved(scene)
        self.highlight(self.pointer.point)

    def highlight(self, point: int | None) -> None:
        if self.scene is None or self.cells.figure not in self.figures:
            return
        lit = np.flatnonzero(self.matrix.points == point) if point is not None else np.empty(0, int)
        self.cells.outline(self.cells.selected, lit)
        self.cells.outline(self.cells.moved, self._moved_rows)
        row = [*lit, *self._moved_rows, 0][0]
        values = self.matrix.values[row]
        x = np.repeat(np.linspace(0, 1, len(values) + 1), 2)
        y = np.concatenate([[0.0], values.repeat(2), [0.0]])
        theme.put(self.row.positive, x=x, y=np.maximum(y, 0))
        theme.put(self.row.negative, x=x, y=np.minimum(y, 0))
        color = (
            theme.SELECTED if len(lit) else theme.MOVED if len(self._moved_rows) else theme.MUTED
        )
        self.row.say(f"Row of point {self.scene.frame.trace.rows[self.matrix.points[row]]}", color)

    def _draw_spectrum(self, trace: Trace) -> None:
        """Their sizes go on a log axis, since those of a smooth kernel fall by many decades."""
        chart, values = self.spectrum, eigenvalues(trace)
        places = np.arange(1.0, len(values) + 1)
        sizes = np.log10(np.abs(values), where=values != 0, out=np.full(len(values), np.nan))
        known = sizes[values != 0] if values.any() else np.zeros(1)
        low = np.floor(known.min() - 0.3)
        headroom = 0.2 if len(values) <= MAX_WRITTEN else 0.03
        high = max(known.max() + headroom * (known.max() - low), low + 1)
        size = self.arrange(chart)
        ranks = whole_ticks((1, len(values)), int(size[0] // 80))
        x = AxisSpec((0.4, len(values) + 0.6), "eigenvalue no.", ranks, " ")
        key = [("■ negative", theme.NEGATIVE)] if values.min() < 0 else []
        note = [*key, (self.headline.replace("drawn", "used"), theme.MUTED)]
        chart.lay_out(size, x, AxisSpec((low, high), "size", decade_ticks(low, high, 4)), note)
        for mark, chosen in ((chart.positive, values > 0), (chart.negative, values < 0)):
            set_points(mark, boxes(places[chosen] - 0.4, places[chosen] + 0.4, low, sizes[chosen]))
        labels = zip(places, np.nan_to_num(sizes, nan=low), map(number, values), strict=True)
        set_labels(chart.numbers, labels if chart.plot_size[0] > 42 * len(values) else [])
        self.headline = definiteness(values)
