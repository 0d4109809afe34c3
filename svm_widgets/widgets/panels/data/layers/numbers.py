"""The points' numbers, and a ring round those that the solver's step moves."""

import numpy as np

from svm_widgets.viewdata import outlines
from svm_widgets.viewdata.canvas import Canvas
from svm_widgets.widgets.panels.data.layer import Depth, Layer
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.chart import set_labels, set_paths

MOST_NUMBERS = 200


class Numbers(Layer):
    """The step's points are always numbered, unless it passes too fast to read."""

    needs_fit = False

    def build(self) -> None:
        self.step = self.add(Depth.RINGS, theme.line(self.scales, theme.MOVED, stroke_width=3))
        self.numbers = self.add(Depth.WORDS, theme.text(self.scales))

    def draw(self, canvas: Canvas) -> None:
        rows, radius = canvas.setup.experiment.rows, canvas.halo
        moved = canvas.scene.spotlight if canvas.shows_fit else []
        rings = outlines.stamps(outlines.CIRCLE, canvas.spots[moved], radius, canvas.pixel)
        set_paths(self.step, rings)
        named = [] if moved and canvas.scene.fleeting else list(moved)
        self.remarks = ()
        if "numbers" in canvas.layers:
            drawn = np.flatnonzero(canvas.is_drawn)[:MOST_NUMBERS].tolist()
            named = sorted({*drawn, *moved})
            if np.count_nonzero(canvas.is_drawn) > MOST_NUMBERS:
                self.remarks = [(f"the first {MOST_NUMBERS} are numbered", theme.MUTED)]
        set_labels(self.numbers, zip(*canvas.spots[named].T, map(str, rows[named]), strict=True))
        if named:
            colors = [theme.MOVED if point in moved else theme.LABEL for point in named]
            away = round(0.85 * radius)
            theme.put(self.numbers, colors=colors, x_offset=away, y_offset=-away - 3)
