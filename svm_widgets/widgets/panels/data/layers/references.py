"""The boundary or curve of each reference model, with its name and its error."""

from itertools import cycle
from typing import Any

from svm_widgets.arrays import Floats
from svm_widgets.viewdata.canvas import Canvas
from svm_widgets.viewdata.outlines import NO_PATH
from svm_widgets.viewdata.references import Reference, named
from svm_widgets.widgets.panels.data.layer import Depth, Layer
from svm_widgets.widgets.toolkit import theme

COLORS = [theme.CHECK, "#4c9f38", "#d6455d", "#17a9b8", "#b0683c"]
LONGEST_FAILURE = 140


class References(Layer):
    """They are fitted again when the points change, and not when the SVM's settings do."""

    needs_fit = False

    @classmethod
    def is_on(cls, canvas: Canvas) -> bool:
        return bool(canvas.setup.display.reference)

    def build(self) -> None:
        self.lines = self.add(Depth.BOUNDARY, theme.line(self.scales, stroke_width=2.5))
        self._fitted_to: object = None
        self._fits: dict[int, Reference] = {}

    def draw(self, canvas: Canvas) -> None:
        display, experiment = canvas.setup.display, canvas.setup.experiment
        task = (display.reference, experiment.data, experiment.classes)
        if self._fitted_to != task:
            self._fitted_to, self._fits = task, {}
        # The first colour also means cvxopt, and the user's own line.
        colors = COLORS[display.check or "guess" in canvas.layers :]
        if not self.is_new(task, experiment.settings, canvas.plane, colors):
            return
        pairs = named(display.reference)
        paths, texts = zip(*(self._drawn(canvas, *pair) for pair in pairs), strict=True)
        theme.put(self.lines, **theme.paths(*paths), colors=colors)
        self.remarks = list(zip(texts, cycle(colors)))

    def _drawn(self, canvas: Canvas, name: str, model: Any) -> tuple[Floats, str]:
        """An exact picture is one of the SVM's own f, on which no other model has a line."""
        experiment = canvas.setup.experiment
        try:
            if id(model) not in self._fits:
                self._fits[id(model)] = Reference.fitted(model, experiment)
            reference = Reference(self._fits[id(model)].model, experiment)
            if canvas.plane.is_exact:
                return NO_PATH, f"{name}: {reference.score()}"
            path = canvas.outline(reference.decide(canvas.plane.inputs, canvas.inputs))
            return path, f"━ {name}: {reference.score()}"
        except Exception as failure:  # The user's own models can fail in any way.
            return NO_PATH, f"{name} failed: {failure}"[:LONGEST_FAILURE]
