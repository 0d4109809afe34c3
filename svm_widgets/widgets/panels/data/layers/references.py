"""The boundary or curve of each reference model, with its name and its error."""

import time
from collections.abc import Iterator
from functools import partial
from itertools import cycle
from typing import Any

from svm_widgets.arrays import Floats
from svm_widgets.variants import VARIANTS
from svm_widgets.viewdata.canvas import Canvas
from svm_widgets.viewdata.outlines import NO_PATH
from svm_widgets.viewdata.references import Reference, named
from svm_widgets.widgets.panels.background import ViewJob
from svm_widgets.widgets.panels.data.layer import Depth, Layer
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.chart import set_paths

COLORS = [theme.CHECK, "#4c9f38", "#d6455d", "#17a9b8", "#b0683c"]
LONGEST_FAILURE = 140

Fits = dict[int, tuple[Any, float]]
"""By the id of each given model: its fitted copy, and the seconds that the fit took."""


class References(Layer):
    """They are fitted again when the points change, and not when the SVM's settings do."""

    needs_fit = False

    @classmethod
    def is_on(cls, canvas: Canvas) -> bool:
        return bool(canvas.setup.display.reference)

    def build(self) -> None:
        self.lines = self.add(Depth.BOUNDARY, theme.line(self.scales, stroke_width=2.5))
        self._task: object = None
        self._fits: Fits = {}
        self._found: list[tuple[Floats, str]] = []

    def draw(self, canvas: Canvas) -> None:
        display, experiment = canvas.setup.display, canvas.setup.experiment
        keeps_up = self.work.is_quick(sum(seconds for _, seconds in list(self._fits.values())))
        if self._task != (task := (display.reference, experiment.data, experiment.classes)):
            self._task, self._fits, self._found = task, {}, []
        if self.is_new(canvas.plane.projection):  # The old lines are on other axes.
            self._found = []
            theme.clear(self.lines)
        settings, plane = experiment.settings, None if canvas.plane.is_exact else canvas.plane
        key = (task, plane, VARIANTS[settings.variant].measure, settings.quantile)
        work = partial(_results, canvas, self._fits)
        job = self.work.ask(key, work, at_once=canvas.is_dragging and keeps_up)
        self._found = job.result or self._found
        # The first colour also means cvxopt, and the user's own line.
        colors = COLORS[display.check or "guess" in canvas.layers :]
        if self._found:
            paths, texts = zip(*self._found, strict=True)
            set_paths(self.lines, *([NO_PATH] if plane is None else paths), colors=colors)
        else:
            # The old lines stay as a ghost, so that the picture does not flash during a drag.
            texts = tuple(f"━ {name}: fitting…" for name, _ in named(display.reference))
            theme.put(self.lines, colors=[theme.FAINT])
        self.remarks = list(zip(texts, cycle(colors)))


def _results(canvas: Canvas, fits: Fits, job: ViewJob) -> Iterator[list[tuple[Floats, str]]]:
    pairs = named(canvas.setup.display.reference)
    found = [_line(canvas, fits, *pair) for pair in pairs if not job.is_cancelled]
    if not job.is_cancelled:
        yield found


def _line(canvas: Canvas, fits: Fits, name: str, model: Any) -> tuple[Floats, str]:
    """An exact picture is one of the SVM's own f, on which no other model has a line."""
    experiment, started = canvas.setup.experiment, time.monotonic()
    try:
        if id(model) not in fits:
            fits[id(model)] = Reference.fitted(model, experiment).model, time.monotonic() - started
        reference = Reference(fits[id(model)][0], experiment)
        if canvas.plane.is_exact:
            return NO_PATH, f"{name}: {reference.score()}"
        path = canvas.outline(reference.decide(canvas.plane.inputs, canvas.inputs))
        return path, f"━ {name}: {reference.score()}"
    except Exception as failure:  # The user's own models can fail in any way.
        return NO_PATH, f"{name} failed: {failure}"[:LONGEST_FAILURE]
