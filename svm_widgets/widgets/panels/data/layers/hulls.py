"""Each class's convex hull, the part of it that the caps allow, and the weighted mean in that."""

import numpy as np

from svm_widgets.traces.notation import number
from svm_widgets.viewdata.canvas import Canvas
from svm_widgets.viewdata.hulls import ClassWeights, reduced_hull
from svm_widgets.widgets.panels.data.layer import Depth, Layer
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.chart import set_paths, set_points
from svm_widgets.widgets.toolkit.theme import SIGNS


class Hulls(Layer):
    name = "hulls"

    def build(self) -> None:
        scales = self.scales
        whole = theme.line(scales, colors=SIGNS, line_style="dotted", stroke_width=1.5)
        self.whole = self.add(Depth.LINES, whole)
        reduced = theme.line(scales, colors=SIGNS, stroke_width=1.5, fill="inside")
        theme.put(reduced, fill_colors=SIGNS, fill_opacities=[0.25] * 2)
        self.reduced = self.add(Depth.LINES, reduced)
        means = theme.line(scales, stroke_width=2.5, marker="circle", marker_size=90)
        self.means = self.add(Depth.RINGS, means)

    def draw(self, canvas: Canvas) -> None:
        sides = [ClassWeights.of(canvas.frame, sign) for sign in (1, -1)]
        spots = [canvas.spots[side.members] for side in sides]
        if self.is_new(canvas.points, canvas.plane):
            self._whole = [reduced_hull(each, np.ones(len(each))) for each in spots]
            set_paths(self.whole, *self._whole)
        caps = np.concatenate([side.caps for side in sides])
        reduced = self._whole
        if caps.min() < 1:
            reduced = [
                reduced_hull(each, side.caps) for each, side in zip(spots, sides, strict=True)
            ]
        set_paths(self.reduced, *reduced)
        means = [side.weights @ each for each, side in zip(spots, sides, strict=True)]
        set_points(self.means, means if sides[0].weights.any() else [])
        shrunk = f"No point may weigh over {number(caps.max())}: the hulls shrink"
        means_are = "Each black dot is a weighted mean of one class"
        self.remarks = [(shrunk if caps.max() < 1 else means_are, theme.INK)]
