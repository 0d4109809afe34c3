"""A chart along one parameter, with a cursor that is that parameter's slider."""

from collections.abc import Iterator
from functools import partial
from typing import Generic, TypeVar

import bqplot as bq
import ipywidgets as widgets
import numpy as np

from svm_widgets.session.experiment import Experiment
from svm_widgets.traces.notation import number
from svm_widgets.tuning.grids import tunable
from svm_widgets.viewdata.axes import decade_ticks
from svm_widgets.viewdata.outlines import boxes
from svm_widgets.viewdata.path import Ruler, SharedPath, Sweep, cause, values_to_solve
from svm_widgets.widgets.panels.background import BackgroundPanel, ViewJob
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.chart import AxisSpec, Chart, Entries, Size, set_points
from svm_widgets.widgets.toolkit.playback import Playback

PLAY_SECONDS = 8
Found = TypeVar("Found", bound=Sweep)


class SweepPanel(Generic[Found], BackgroundPanel):
    """`param` chooses the parameter. A click or a drag anywhere on the chart moves the cursor."""

    sweep: Found | None = None
    """What is on screen, unless it is out of date."""
    room: Size

    def build(self) -> None:
        self.chart = Chart()
        self.upright = {"x": self.chart.scales["x"], "y": self.chart.shares["y"]}
        self.gaps = theme.area(self.upright, theme.MUTED, 0.22)
        self.cursor = theme.line(self.upright, theme.MOVED)
        self.handle = theme.dots(
            self.upright, theme.MOVED, 110, marker="triangle-down", apply_clip=False
        )
        self.param = widgets.ToggleButtons(tooltip="The parameter to vary")
        self.button = widgets.Button(description="Sweep", tooltip="Sweep the path")
        self.button.on_click(lambda _: self.host.post(self.pause if self.playing else self.play))
        self._values = np.empty(0)
        self._playback: Playback | None = None

    def assemble_chart(
        self, under: list[bq.Mark], over: list[bq.Mark], *controls: widgets.Widget
    ) -> None:
        """Build the widget, with marks under the cursor and over it. The first is on the axes."""
        self.chart.build(*under, self.gaps, self.cursor, *over, self.handle)
        self.surface = self.listen(self.chart)
        self.surface.drags_background, self.surface.cursor = True, "ew-resize"
        self.surface.on_drag = lambda drag: self.on_background_click(*drag.place)
        self.assemble(self.param, *controls, self.button)

    @staticmethod
    def results(experiment: Experiment, shared: SharedPath, job: ViewJob) -> Iterator[Found]:
        """What to draw of a path, each more complete than the last. It runs in the background."""
        raise NotImplementedError

    def draw_sweep(self, sweep: Found) -> None:
        """Draw the curves, and call `lay_out`."""
        raise NotImplementedError

    def draw_here(self, sweep: Found, place: float) -> str:
        """Draw what depends on the cursor, and return the headline."""
        raise NotImplementedError

    def fade(self) -> None:
        """Leave the old curves as a ghost, so that the chart does not flash during a drag."""
        raise NotImplementedError

    def render(self) -> None:
        settings, notation = self.experiment.settings, self.notation
        rulers = {name: Ruler.of(name, notation) for name in tunable(settings.model())}
        self.offer(self.param, [(notation.label(r.setting), name) for name, r in rulers.items()])
        self.show_control(self.button, bool(rulers))
        self.room = self.arrange(self.chart)
        if not rulers or self.job is None:
            self.chart.blank(self.room)
        if not rulers:
            self.pause()
            self._draw_nothing("No parameter to vary; try a finite C")
            return
        self.ruler = ruler = rulers[self.param.value]
        job = self._ask()
        if (sweep := job.result) is None:
            progress = f"Solving: {job.count} of {len(self._values)} values done"
            self._draw_nothing(job.error or progress)
            return
        was_ghost, self.sweep = self.sweep is None, sweep
        choices = [getattr(control, "value", None) for control in self.tools.children]
        if self.is_new("curves", sweep, notation, choices) or was_ghost:
            starts, ends = np.reshape(sweep.gaps(ruler), (-1, 2)).T
            set_points(self.gaps, boxes(starts, ends, 0, 1))
            self.draw_sweep(sweep)
        ends = self.chart.scales["x"].min, self.chart.scales["x"].max
        place = float(np.clip(ruler.place(self.value_of(ruler.param) or 0.0), *ends))
        theme.put(self.cursor, x=np.full(2, place), y=np.array([0.0, 1.0]))
        theme.put(self.handle, x=np.full(1, place), y=np.ones(1))
        words = self.draw_here(sweep, place)
        self.headline = f"{words}; some solves fell short" if sweep.warnings else words
        error = sweep.errors[ruler.nearest(sweep.values, place)]
        if error is not None and self.experiment.trace is None:
            self.headline = cause(error)
        self.highlight(self.pointer.point)

    def lay_out(self, sweep: Sweep, y: AxisSpec, key: Entries, right: int = 26) -> None:
        ruler, places = self.ruler, self.ruler.place(sweep.values)
        ends, label = (places.min(), places.max()), self.notation.label(ruler.setting)
        ticks = decade_ticks(*ends, max(int(self.room[0] // 85), 3)) if ruler.is_log else None
        key = [*key, ("shaded: no solution" if sweep.gaps(ruler) else "", theme.MUTED)]
        self.chart.lay_out(
            self.room, AxisSpec(ends, label, ticks, ": "), y, key, right=right, top=36
        )

    def setting_at(self, value: float) -> str:
        """Such as "C = 10", in the notation's terms."""
        return f"{self.notation.label(self.ruler.setting)} = {number(self.ruler.shown(value))}"

    def _ask(self) -> ViewJob:
        """The job for this path. A move of the cursor alone does not begin another."""
        experiment, param = self.experiment, self.ruler.param
        current = self.value_of(param)
        is_beyond = current is not None and not self.ruler.covers(self._values, current)
        if self.is_new("values", self.all_but(param)) or is_beyond:
            self._values = values_to_solve(experiment, param, current)
        shared = SharedPath.of(experiment, param, self._values)
        return self.work.ask((shared, experiment.test), partial(self.results, experiment, shared))

    def _draw_nothing(self, why: str) -> None:
        self.sweep, self.headline = None, why
        theme.clear(self.gaps, self.cursor, self.handle)
        self.surface.set_targets(np.empty((0, 2)))
        self.fade()

    def on_background_click(self, x: float, y: float) -> None:
        """Give the model the solved value that is nearest to this place on the axis."""
        if (sweep := self.sweep) is not None:
            self._go(sweep.values[[self.ruler.nearest(sweep.values, x)]])

    @property
    def playing(self) -> bool:
        return self._playback is not None and self._playback.playing

    def play(self) -> None:
        """Move the cursor to the right as far as there are solutions; from there, start again."""
        if self._playback is None:
            self._playback = self.host.playback(
                self.advance, lambda: len(self._values) / PLAY_SECONDS, self.pause
            )
        if self.sweep is not None and not len(self._ahead(self.sweep)):
            self._go(self.ruler.in_order(self.sweep.values[self.sweep.solved])[:1])
        self._playback.start()
        self._draw_button()

    def pause(self) -> None:
        if self._playback is not None:
            self._playback.stop()
            self._draw_button()

    def advance(self, count: int) -> bool:
        """Move the cursor `count` values on, and say whether any are left."""
        if self.sweep is None or self.experiment.is_pending:
            return self.job is not None and self.job.error is None
        ahead = self._ahead(self.sweep)
        self._go(ahead[:count])
        return len(ahead) > count

    def _ahead(self, sweep: Sweep) -> np.ndarray:
        values = self.ruler.in_order(sweep.values[sweep.solved])
        return values[self.ruler.place(values) > self.cursor.x[0] + 1e-9]

    def _go(self, values: np.ndarray) -> None:
        if len(values):
            self.host.update(**{self.ruler.param: float(values[-1])})

    def _draw_button(self) -> None:
        self.button.description = "Pause" if self.playing else "Sweep"

    def hidden(self) -> None:
        super().hidden()
        self.pause()
