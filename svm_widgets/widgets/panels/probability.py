"""From decision values to probabilities: Platt's sigmoid, and a reliability curve."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import ipywidgets as widgets
import numpy as np

from svm_widgets.session.experiment import Experiment
from svm_widgets.traces.notation import number
from svm_widgets.variants import Variant
from svm_widgets.viewdata.axes import sample, sample_note, span
from svm_widgets.viewdata.first_look import FIRST_LOOK, first_look
from svm_widgets.viewdata.outlines import NO_PATH, segments
from svm_widgets.viewdata.points import class_name
from svm_widgets.viewdata.probability import Platt
from svm_widgets.widgets.panels.background import BackgroundPanel, ViewJob
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.chart import LOW, AxisSpec, Chart, Size, set_points
from svm_widgets.widgets.toolkit.theme import CHECK, INK, MUTED, NEGATIVE, POSITIVE

PERCENT = {0.0: "0%", 0.5: "50%", 1.0: "100%"}
# Points are strewn over a band this high just beyond 0 and 1, so that they do not hide each other.
BAND = 0.1
UPWARDS = AxisSpec((-1.5 * BAND, 1 + 1.5 * BAND), ticks=PERCENT)


def _results(experiment: Experiment, job: ViewJob) -> Iterator[Platt]:
    if (small := first_look(experiment)) is not None:
        yield replace(Platt.of(small), is_first_look=True)
    yield Platt.of(experiment)


class ProbabilityPanel(BackgroundPanel):
    """`chart` chooses the sigmoid or the reliability curve, unless there is room for both.

    A calibration belongs to the fitted model, so the view does not follow the solver's steps.
    """

    name = "probability"
    title = "Probability"
    needs_fit = True
    platt: Platt | None = None

    @classmethod
    def applies(cls, variant: Variant) -> bool:
        return variant.task == "classification"

    def build(self) -> None:
        self.fit, self.check = Chart(), Chart()
        on, style = self.fit.scales, {"opacities": [0.6], "stroke_width": 0}
        self.guides = theme.line(on, theme.FAINT, stroke_width=1)
        self.sigmoid = theme.line(on, stroke_width=2.5)
        self.points = [
            theme.dots(on, POSITIVE, 34, **style),
            theme.dots(on, NEGATIVE, 34, marker=theme.NEGATIVE_MARKER, **style),
            theme.dots(on, MUTED, 20, marker="square", **style),
        ]
        self.lit = theme.line(on, theme.SELECTED)
        self.ring = theme.rings(on, theme.SELECTED, 160, apply_clip=False)
        self.fit.build(self.guides, self.sigmoid, *self.points[::-1], self.lit, self.ring)
        self.surface = self.listen(self.fit)
        on = self.check.scales
        self.diagonal = theme.line(on, MUTED, line_style="dashed", stroke_width=1)
        self.intervals = theme.line(on, CHECK, stroke_width=1.5, opacities=[0.5])
        self.observed = theme.line(on, CHECK, stroke_width=2.5)
        self.bins = theme.dots(on, CHECK, 56)
        self.check.build(self.diagonal, self.intervals, self.observed, self.bins)
        options = [("Sigmoid", "sigmoid"), ("Reliability", "reliability")]
        self.chart = widgets.ToggleButtons(options=options)
        self.assemble(self.chart)

    def render(self) -> None:
        job = self.work.ask(self.experiment, partial(_results, self.experiment))
        self.show_control(self.chart, not self.is_roomy)
        charts = (
            [self.fit, self.check] if self.is_roomy else [(self.fit, self.check)[self.chart.index]]
        )
        size, self.platt = self.arrange(*charts), job.result
        # The old curves stay as a ghost, so that the charts do not flash during a drag.
        for mark, color in ((self.sigmoid, INK), (self.observed, CHECK)):
            theme.put(mark, colors=[theme.FAINT if self.platt is None else color])
        if self.platt is None:
            self.headline = job.error or "Cross-validating…"
            theme.clear(*self.points, self.intervals, self.bins)
            self.surface.set_targets(NO_PATH)
            for chart in () if len(self.sigmoid.x) else charts:
                chart.blank(size)
        else:
            self._draw_sigmoid(self.platt, size)
            self._draw_reliability(self.platt, size)
            brier = f"Brier score {number(self.platt.reliability.brier, 2)}"
            self.headline = self.platt.formula if self.fit in charts else brier
            if self.platt.is_first_look:
                self.headline = job.error or f"{FIRST_LOOK} five fits"
        self.highlight(self.pointer.point)

    def _draw_sigmoid(self, platt: Platt, size: Size) -> None:
        drawn = sample(len(platt.rows))
        strewn = 0.03 + (BAND - 0.03) * np.random.default_rng(0).random(len(platt.rows))
        self._xy = np.column_stack([platt.scores, np.where(platt.is_class, 1 + strewn, -strewn)])
        rows = self.experiment.rows
        kinds = np.where(np.isin(platt.rows, rows), ~platt.is_class, 2)[drawn]
        kinds[:] = -1 if platt.is_first_look else kinds  # Its rows are not those of the data.
        for kind, mark in enumerate(self.points):
            set_points(mark, self._xy[drawn[kinds == kind]])
        limits = span(platt.scores, padding=0.04)
        x = np.linspace(*limits, 121)
        theme.put(self.sigmoid, x=x, y=platt.sigmoid(x))
        set_points(self.guides, segments(limits[0], list(PERCENT), limits[1], list(PERCENT)))
        label, other = (
            class_name(self.experiment.dataset, k) for k in (platt.label, platt.opponent)
        )
        other = "the rest" if other == label else other
        key = [(f"━ P({label})", INK), (f"● {label}", POSITIVE), (f"▲ {other}", NEGATIVE)]
        key.append(("■ others" if (kinds == 2).any() else "", MUTED))
        key.append((sample_note(len(drawn), len(platt.rows)) if self.is_roomy else "", MUTED))
        name = platt.score_name
        across = AxisSpec(
            limits, name if size[1] < LOW else f"{name}, cross-validated", joiner=" = "
        )
        self.fit.lay_out(size, across, UPWARDS, key[:1] if size[1] < LOW else key, top=self._top)
        own = drawn[np.isin(kinds, (0, 1))]
        self.surface.set_targets(self._xy[own], keys=rows.searchsorted(platt.rows[own]))

    def _draw_reliability(self, platt: Platt, size: Size) -> None:
        found, label = platt.reliability, class_name(self.experiment.dataset, platt.label)
        set_points(self.diagonal, [0, 0, 1, 1])
        for mark in (self.observed, self.bins):
            theme.put(mark, x=found.predicted, y=found.observed)
        low, high = found.intervals
        set_points(self.intervals, segments(found.predicted, low, found.predicted, high))
        key = [(f"● share that are {label}", CHECK), ("┅ ideal", MUTED)]
        if self.is_roomy:
            key.append((f"Brier score {number(found.brier, 2)}", MUTED))
        rows = "held out" if platt.is_held_out else "cross-validated"
        across = AxisSpec(
            (-0.04, 1.04), "P" if size[1] < LOW else f"P({label}), {rows}", PERCENT, " = "
        )
        self.check.lay_out(size, across, UPWARDS, key[:1] if size[1] < LOW else key, top=self._top)

    @property
    def _top(self) -> int:
        """The same for both charts, so that side by side their levels line up."""
        return 44 if self.is_roomy else 0

    def highlight(self, point: int | None) -> None:
        if (platt := self.platt) is None or platt.is_first_look or point is None:
            theme.clear(self.lit, self.ring)
            self.fit.say()
            return
        row = self.experiment.rows[point]
        at = platt.rows.searchsorted(row)
        x, y = self._xy[at]
        chance = platt.sigmoid(x)
        set_points(self.ring, [x, y])
        set_points(self.lit, [x, y, x, chance, self.fit.scales["x"].min, chance])
        self.fit.say(f"Point {row}, if left out, gets {chance:.0%}", theme.SELECTED)
