"""Shades the plane by the probability that Platt scaling gives each side of the problem."""

import numpy as np

from svm_widgets.traces.shown import Shown
from svm_widgets.viewdata.canvas import Canvas
from svm_widgets.viewdata.probability import calibration_of, known_calibration
from svm_widgets.viewdata.regions import PROBABILITIES, ProblemDecisions, probability_bands
from svm_widgets.widgets.panels.data.layer import Depth, Layer
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.chart import Entries, set_paths
from svm_widgets.widgets.toolkit.theme import SIGNS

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
        trace, model = canvas.frame.trace, canvas.frame.trace.model
        calibration, self.remarks = known_calibration(trace), ()
        if calibration is None:
            at_once = canvas.is_dragging and self.work.is_quick()
            job = self.work.ask(trace, lambda _: [calibration_of(experiment)], at_once)
            calibration, excuse = job.result, job.error or "Finding the probabilities…"
            if calibration is None:
                self.remarks = [(excuse, theme.MUTED)]
                theme.clear(self.areas)
                return
        if plane.is_exact:
            scores = plane.grid[1].ravel() / Shown(canvas.frame, canvas.setup.notation).level
        elif experiment.classes is None:
            scores = canvas.values
        else:
            if self.is_new(model, plane):
                self._decisions = ProblemDecisions(experiment, canvas.inputs)
            scores = model.class_scores(self._decisions.with_one(canvas.values))
        logs = calibration.log_probabilities(scores)
        labels = np.asarray(experiment.dataset.classes)
        codes = [
            model.classes_.searchsorted(labels[k]) for k in canvas.points.sides if k is not None
        ]
        bands = [band for code in codes for band in probability_bands(plane, logs, code)]
        colors = [color for color in SIGNS for _ in PROBABILITIES]
        set_paths(
            self.areas, *bands, compact=True, fill_colors=colors, fill_opacities=OPACITIES * 2
        )
