"""The hovered or pinned point, and while the kernel is on screen, its term of f."""

from svm_widgets.viewdata import data, outlines
from svm_widgets.viewdata.canvas import Canvas
from svm_widgets.viewdata.kernel import term
from svm_widgets.widgets.panels.data.layer import Depth, Layer
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.chart import set_paths

LEVELS = 5


class Selection(Layer):
    needs_fit = False

    def build(self) -> None:
        shades = theme.area(self.scales, theme.SELECTED, fill_opacities=[0.16] * LEVELS)
        self.term = self.add(Depth.AREAS, shades)
        self.ring = self.add(Depth.RINGS, theme.line(self.scales, theme.SELECTED, stroke_width=3))

    def draw(self, canvas: Canvas) -> None:
        """`highlight` follows each draw."""

    def highlight(self, canvas: Canvas, point: int | None) -> None:
        spots = canvas.spots[[] if point is None else [point]]
        ring = outlines.stamps(outlines.CIRCLE, spots, canvas.halo + 3, canvas.pixel)
        set_paths(self.ring, ring)
        has_term = "kernel" in canvas.setup.display.views_on_screen and not canvas.plane.is_exact
        if point is None or not (has_term and canvas.has_fit):
            theme.clear(self.term)
        else:
            values = term(canvas.frame, point, canvas.inputs)
            set_paths(self.term, *data.bump(canvas.plane, values, LEVELS))
