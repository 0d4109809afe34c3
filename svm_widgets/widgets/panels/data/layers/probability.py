"""Shades the plane by the probability that Platt scaling gives each side of the problem."""

import numpy as np

from svm_widgets.traces.shown import Shown
from svm_widgets.viewdata.canvas import Canvas
from svm_widgets.viewdata.probability import calibration_of
from svm_widgets.viewdata.regions import PROBABILITIES, Duels, probability_bands
from svm_widgets.widgets.panels.data.layer import Depth, Layer
from svm_widgets.widgets.panels.data.palette import SIGNS
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.chart import Entries

OPACITIES = np.linspace(0.03, 0.27, len(PROBABILITIES)).tolist()


class Probability(Layer):
    """The sigmoid is the fitted model's. It is applied to the f of the step on screen."""

    name = "probability"

    def build(self) -> None:
        self.areas = self.add(Depth.AREAS, theme.area(self.scales, theme.INK))

    def key(self, canvas: Canvas) -> Entries:
        return [("shades: 50, 60, 70, 80, 90% sure", theme.MUTED)]

    def draw(self, canvas: Canvas) -> None:
        experiment, plane = canvas.setup.experiment, canvas.plane
        model = canvas.frame.trace.model
        if plane.is_exact:
            scores = plane.grid[1].ravel() / Shown(canvas.frame, canvas.setup.notation).level
        elif experiment.classes is None:
            scores = canvas.values
        else:
            if self.is_new(model, plane):
                self._duels = Duels(experiment, canvas.inputs)
            scores = model.class_scores(self._duels.with_one(canvas.values))
        logs = calibration_of(experiment).log_probabilities(scores)
        labels = np.asarray(experiment.dataset.classes)
        codes = [
            model.classes_.searchsorted(labels[k]) for k in canvas.points.sides if k is not None
        ]
        bands = [band for code in codes for band in probability_bands(plane, logs, code)]
        colors = [color for color in SIGNS for _ in PROBABILITIES]
        theme.put(
            self.areas, **theme.paths(*bands), fill_colors=colors, fill_opacities=OPACITIES * 2
        )
