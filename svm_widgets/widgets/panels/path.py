"""Each multiplier against a parameter, with a cursor that is that parameter's slider."""

from functools import partial

import ipywidgets as widgets
import numpy as np

from svm_widgets.traces.notation import number
from svm_widgets.tuning.grids import tunable
from svm_widgets.tuning.paths import ROLES
from svm_widgets.variants import VARIANTS
from svm_widgets.viewdata.axes import Limits, decade_ticks, sample_note
from svm_widgets.viewdata.path import Curves, Heights, Ruler, cause, values_to_solve
from svm_widgets.widgets.panels.background import BackgroundPanel, ViewJob
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.chart import Chart, Ruling, rectangles, trace_out
from svm_widgets.widgets.toolkit.playback import Playback

ROLE_COLORS = (theme.MUTED, theme.INK, theme.CHECK)
ROLE_OPACITIES = (0.35, 0.8, 0.6)
ROLE_MARKERS = (("circle", 16), ("circle", 48), ("square", 48))
ROLE_SIGNS = "·●■"
PLAY_SECONDS = 8


class PathPanel(BackgroundPanel):
    """`param` chooses the parameter, and `absolute` shows α itself along C, in place of α/C."""

    name = "path"
    title = "Path"

    def build(self) -> None:
        self._build_chart()
        self.param = widgets.ToggleButtons(tooltip="The parameter to vary")
        self.absolute = widgets.Checkbox(description="α itself", indent=False)
        self.button = widgets.Button(description="Sweep", tooltip="Sweep the path")
        self.button.on_click(lambda _: self.host.post(self.pause if self.playing else self.play))
        self.assemble(self.param, self.absolute, self.button)
        self.curves: Curves | None = None
        """The path on screen, unless it is out of date."""
        self._asked: object = None
        self._values = np.empty(0)
        self._marked = [np.empty(0, int)] * len(ROLES)
        self._playback: Playback | None = None
        self._is_dragged = False

    def _build_chart(self) -> None:
        self.chart = Chart()
        scales = self.chart.scales
        upright = {"x": scales["x"], "y": self.chart.shares["y"]}
        self.gaps = theme.area(upright, theme.MUTED, 0.22)
        self.lines = theme.line(scales, stroke_width=1.3)
        self.cursor = theme.line(upright, theme.MOVED)
        self.lit = theme.line(scales, theme.SELECTED, stroke_width=3)
        self.backdrop = theme.backdrop(upright)
        self.backdrop.on_element_click(lambda _, event: self._move_to(event["data"]["click_x"]))
        self.markers = [
            theme.dots(scales, color, size, marker=marker, apply_clip=False)
            for color, (marker, size) in zip(ROLE_COLORS, ROLE_MARKERS, strict=True)
        ]
        for role, mark in enumerate(self.markers):
            self.link(mark, lambda role=role: self._marked[role])
        self.handle = theme.dots(
            upright, theme.MOVED, 150, marker="triangle-down", apply_clip=False, drag_size=1.3
        )
        theme.put(self.handle, enable_move=True, restrict_x=True)
        self.handle.on_drag(self._dragged)
        self.handle.on_drag_end(self._dragged)
        self.handle.observe(self._handle_moved, "x")
        lines = (self.gaps, self.lines, self.cursor, self.lit)
        self.chart.build(*lines, self.backdrop, *self.markers, self.handle)

    def render(self) -> None:
        settings, notation = self.experiment.settings, self.notation
        rulers = {name: Ruler.of(name, notation) for name in tunable(settings.model())}
        self.offer(self.param, [(notation.label(r.setting), name) for name, r in rulers.items()])
        self.show_control(self.button, bool(rulers))
        self.show_control(self.absolute, self.param.value == notation.regulariser)
        size = self.arrange(self.chart)
        if not rulers or not len(self.lines.x):
            self.chart.blank(size)
        if not rulers:
            self.pause()
            self._draw_nothing("No parameter to vary; try a finite C")
            return
        self.ruler = rulers[self.param.value]
        job = self._ask()
        if job.result is None:
            progress = f"Solving: {job.count} of {len(self._values)} values done"
            self._draw_nothing(job.error or progress)
            return
        was_ghost, self.curves = self.curves is None, job.result
        is_new = self.is_new("curves", self.curves, notation, self.absolute.value)
        if is_new or was_ghost or not len(self.lines.x):
            self._draw_curves(job.result)
        self._draw_cursor(job.result)
        self.highlight(self.pointer.point)

    def _ask(self) -> ViewJob:
        """The job for this path. A move of the cursor alone does not begin another."""
        experiment, param, job = self.experiment, self.ruler.param, self.job
        current = self.value_of(param)
        asked = self.all_but(param)
        is_beyond = current is not None and not self.ruler.covers(self._values, current)
        if job is None or job.is_cancelled or asked != self._asked or is_beyond:
            values = values_to_solve(experiment, param, current)
            self._asked, self._values = asked, values
            job = self.begin(lambda own: [Curves.solve(experiment, param, values, own.report)])
        if not self.host.is_live:
            job.wait()
        return job

    def _draw_nothing(self, why: str) -> None:
        """The old curves stay as a ghost, so that the chart does not flash during a drag."""
        self.curves = None
        self._is_dragged = False
        self.headline = why
        theme.put(self.lines, colors=[theme.FAINT], opacities=[1.0])
        theme.clear(self.gaps, self.lit, self.cursor, self.handle, *self.markers)

    def _draw_curves(self, curves: Curves) -> None:
        variant = VARIANTS[self.experiment.settings.variant]
        self.heights = heights = Heights(curves, variant, self.notation, self.absolute.value)
        places, solved = self.ruler.place(curves.values), curves.solved
        ends = (places.min(), places.max())
        theme.put(self.backdrop, x=np.array(ends), y=np.array([0.0, 1.0]))
        if len(solved):
            theme.put(self.lines, x=places[solved], y=heights.along[solved][:, curves.points].T)
        else:
            theme.clear(self.lines)
        gaps = curves.gaps(self.ruler)
        rectangles(self.gaps, [(stretch, (0, 1)) for stretch in gaps])
        key = [
            (f"{sign} {role}", color)
            for sign, role, color in zip(ROLE_SIGNS, ROLES, ROLE_COLORS, strict=True)
        ]
        notes = [
            sample_note(len(curves.points), len(curves.rows)),
            "shaded: no solution" if gaps else "",
        ]
        size, label = self.arrange(self.chart), self.notation.label(self.ruler.setting)
        x = _ruling(ends, label, self.ruler.is_log, int(size[0] // 85))
        y = _ruling(heights.limits, heights.label, heights.is_log, int(size[1] // 45))
        self.chart.lay_out(
            size, x, y, [*key[::-1], *((note, theme.MUTED) for note in notes)], right=26, top=36
        )

    def _draw_cursor(self, curves: Curves) -> None:
        ruler, trace = self.ruler, self.experiment.trace
        value = self.value_of(ruler.param)
        place = np.clip(ruler.place([value] if value else [0.0]), *self.backdrop.x)
        theme.put(self.cursor, x=place.repeat(2), y=np.array([0.0, 1.0]))
        if not self._is_dragged:  # Sending our older place would pull it from the hand.
            theme.put(self.handle, x=place, y=np.ones(1))
        self._here, self._roles = self.heights.at(trace, ruler.nearest(curves.values, place[0]))
        roles = self._roles[curves.points]
        theme.put(
            self.lines,
            colors=[ROLE_COLORS[role] for role in roles],
            opacities=[ROLE_OPACITIES[role] for role in roles],
        )
        is_solved = np.isfinite(self._here)
        self._marked = [curves.points[(roles == r) & is_solved[curves.points]] for r in range(3)]
        for mark, points in zip(self.markers, self._marked, strict=True):
            theme.put(mark, x=place.repeat(len(points)), y=self._here[points])
        self.headline = self._summary(curves, value, float(place[0]))

    def _summary(self, curves: Curves, value: float | None, place: float) -> str:
        """What holds at the cursor."""
        ruler = self.ruler
        if not np.isfinite(self._here).any():
            return cause(str(curves.errors[ruler.nearest(curves.values, place)]))
        where = f" at {self.notation.label(ruler.setting)} = {number(ruler.shown(value or 0.0))}"
        _, free, bounded = np.bincount(self._roles, minlength=len(ROLES))
        counts = f"{free:,} free · {bounded:,} bounded{'' if value is None else where}"
        return f"{counts}; some solves fell short" if curves.warnings else counts

    def highlight(self, point: int | None) -> None:
        if (curves := self.curves) is None:
            return
        if point is None or point >= len(curves.rows):
            theme.clear(self.lit)
            return
        places = self.ruler.place(curves.values)
        trace_out(self.lit, np.column_stack([places, self.heights.along[:, point]])[curves.solved])

    def _handle_moved(self, change: dict) -> None:
        """The browser reports where the handle was let go, which may be after its last event."""
        if len(change["new"]) and not np.array_equal(change["new"], self.cursor.x[:1]):
            self.render_soon()

    def _dragged(self, _: object, event: dict) -> None:
        ended = event["event"] == "drag_end"
        # A plain click also ends a drag, one with no moves in it.
        if self._is_dragged or not ended:
            self._move_to(event["point"]["x"])
        self._is_dragged = not ended
        if ended:
            self.render_soon()

    def _move_to(self, place: float) -> None:
        if (curves := self.curves) is not None:
            value = curves.values[self.ruler.nearest(curves.values, place)]
            self.host.post(
                partial(self.host.update, **{curves.param: float(value)}), key=self.cursor
            )

    @property
    def playing(self) -> bool:
        return self._playback is not None and self._playback.playing

    def play(self) -> None:
        """Move the cursor to the right as far as there are solutions; from there, start again."""
        if self._playback is None:
            self._playback = self.host.playback(
                self.advance, lambda: len(self._values) / PLAY_SECONDS, self.pause
            )
        if self.curves is not None and not len(self._ahead(self.curves)):
            self._go(self.ruler.in_order(self.curves.values[self.curves.solved])[:1])
        self._playback.start()
        self._draw_button()

    def pause(self) -> None:
        if self._playback is not None:
            self._playback.stop()
            self._draw_button()

    def advance(self, count: int) -> bool:
        """Move the cursor `count` values on, and say whether any are left."""
        if self.curves is None or self.experiment.is_pending:
            return self.job is not None and self.job.error is None
        ahead = self._ahead(self.curves)
        self._go(ahead[:count])
        return len(ahead) > count

    def _ahead(self, curves: Curves) -> np.ndarray:
        values = self.ruler.in_order(curves.values[curves.solved])
        return values[self.ruler.place(values) > self.cursor.x[0] + 1e-9]

    def _go(self, values: np.ndarray) -> None:
        if len(values):
            self.host.update(**{self.ruler.param: float(values[-1])})

    def _draw_button(self) -> None:
        self.button.description = "Pause" if self.playing else "Sweep"

    def hidden(self) -> None:
        super().hidden()
        self.pause()
        if self._playback is not None:
            self._playback.close()
            self._playback = None


def _ruling(limits: Limits, label: str, is_log: bool, most: int) -> Ruling:
    """On a log axis the limits are exponents."""
    return Ruling(limits, label, decade_ticks(*limits, max(most, 3)) if is_log else None)
