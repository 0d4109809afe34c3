"""The place at which the view `vote` takes f apart."""

import numpy as np

from svm_widgets.viewdata.canvas import Canvas
from svm_widgets.viewdata.vote import probe_of
from svm_widgets.widgets.panels.data.layer import Depth, Layer
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.chart import set_labels, set_points


class Probe(Layer):
    @classmethod
    def is_on(cls, canvas: Canvas) -> bool:
        has_vote = "vote" in canvas.setup.display.views_on_screen
        return has_vote and canvas.has_fit and not canvas.plane.is_exact

    def build(self) -> None:
        cross = theme.dots(self.scales, theme.SELECTED, 220, marker="cross", stroke=theme.PAPER)
        self.marker = self.add(Depth.HANDLES, cross)
        label = theme.text(self.scales, theme.SELECTED, align="middle", y_offset=-20)
        self.label = self.add(Depth.WORDS, label)

    def draw(self, canvas: Canvas) -> None:
        plane, features = canvas.plane, probe_of(canvas.setup)
        assert features is not None
        place = plane.projection.coordinates(features).tolist()
        if len(place) == 1:
            # It rides on the curve of f.
            place.append(canvas.frame.decide([features])[0])
        self.handles = plane.clip(np.array([place]))
        set_points(self.marker, self.handles)
        set_labels(self.label, [(x, y, "probe") for x, y in self.handles])

    def highlight(self, canvas: Canvas, point: int | None) -> None:
        """A pinned point takes its place in the view."""
        for mark in (self.marker, self.label):
            theme.put(mark, opacities=[1.0 if self.view.pointer.pinned is None else 0.35])

    def drag(self, canvas: Canvas, handle: int, place: tuple[float, float]) -> None:
        self.view.pointer.pin(None)
        features, _ = canvas.plane.point_at(*place, probe_of(canvas.setup))
        self.view.host.update(probe=tuple(features.tolist()))
