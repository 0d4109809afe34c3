"""The direction of w, and the width of the margin as a bracket."""

import numpy as np

from svm_widgets.traces.notation import number
from svm_widgets.viewdata import outlines
from svm_widgets.viewdata.canvas import Canvas
from svm_widgets.widgets.panels.data.layer import Depth, Layer
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.chart import set_labels, set_paths, text_width

# The arrow's length, as a share of the plot's shorter side.
ARROW = 0.2


class Normal(Layer):
    name = "w"

    def build(self) -> None:
        self.arrows = self.add(Depth.RINGS, theme.line(self.scales, stroke_width=2))
        self.labels = self.add(Depth.WORDS, theme.text(self.scales, theme.LABEL, align="middle"))

    def draw(self, canvas: Canvas) -> None:
        frame, space, pixel = canvas.frame, canvas.space, canvas.pixel
        w, b = space.weights(frame)
        feet = space.along(space.line(w, b), 0.6, 0.3)
        if frame.readout.w_is_trivial or not len(feet):
            self.clear()
            return
        to_margin = space.shift(w / (w @ w))
        unit = to_margin / np.hypot(*(to_margin / pixel))
        tip = feet[0] + ARROW * min(canvas.plot_size) * unit
        arrows, labels = [outlines.arrow(feet[0], tip, pixel)], [(tip + 12 * unit, "w")]
        if frame.margin_width is not None:
            ends = feet[1] + to_margin, feet[1] - to_margin
            arrows += [outlines.arrow(feet[1], end, pixel, 7) for end in ends]
            edge = "2ρ" if frame.variant.geometry.scale_free else "2"
            text = f"{edge}/‖w‖ = {number(frame.margin_width)}"
            # Clear of the bracket's end, whichever way that points.
            clear = 6 + np.abs(unit / pixel) @ (text_width(text) / 2, 9)
            labels.append((ends[0] + clear * unit, text))
        set_paths(self.arrows, outlines.join(arrows))
        inside = [(canvas.inset(place, text_width(text)), text) for place, text in labels]
        set_labels(self.labels, [(x, y, text) for (x, y), text in inside])
