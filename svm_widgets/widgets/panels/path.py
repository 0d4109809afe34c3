"""Each multiplier against a parameter, with a cursor that is that parameter's slider."""

from __future__ import annotations

from functools import partial
from itertools import zip_longest
from typing import TYPE_CHECKING

import ipywidgets as widgets
import numpy as np

from svm_widgets.traces.notation import number
from svm_widgets.tuning.grids import tunable
from svm_widgets.tuning.paths import ROLES
from svm_widgets.variants import VARIANTS
from svm_widgets.viewdata.axes import sample_note
from svm_widgets.viewdata.path import Curves, Heights, Ruler, values_to_solve
from svm_widgets.widgets.panels.background import BackgroundPanel, Errand, offer
from svm_widgets.widgets.panels.point_chart import (
    AXIS_MARGIN,
    NOTE_MARGIN,
    fit_axis,
    outlines,
    say,
    trace_out,
    value_axis,
)
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.heat_map import name_ticks, notes
from svm_widgets.widgets.toolkit.inputs import set_class
from svm_widgets.widgets.toolkit.playback import Playback

if TYPE_CHECKING:
    import bqplot as bq

    from svm_widgets.viewdata.axes import Limits

ROLE_COLORS = (theme.MUTED, theme.INK, theme.CHECK)
ROLE_OPACITIES = (0.35, 0.8, 0.6)
ROLE_MARKERS = (("circle", 16), ("circle", 48), ("square", 48))
ROLE_SIGNS = "·●■"
PLAY_SECONDS = 8
LINE_HEIGHT = 16


class PathPanel(BackgroundPanel):
    """`param` chooses the parameter, and `absolute` shows α itself along C, in place of α/C."""

    name = "path"
    title = "Path"

    def build(self) -> None:
        self.figures = [self._build_figure()]
        self.param = widgets.ToggleButtons(tooltip="The parameter to vary")
        self.absolute = widgets.Checkbox(description="α itself", indent=False)
        self.button = widgets.Button(description="Sweep", icon="play", tooltip="Sweep the path")
        self.button.on_click(lambda _: self.host.post(self.pause if self.playing else self.play))
        tools = widgets.HBox([self.param, self.absolute, self.button])
        theme.styled(tools, "svmw-view-tools", "svmw-on-axis")
        self.widget = theme.styled(widgets.VBox([*self.figures, tools]), "svmw-view-stack")
        self.redraw_on(self.param, self.absolute)
        self.curves: Curves | None = None
        """The path on screen, unless it is out of date."""
        self._asked: object = None
        self._values = np.empty(0)
        self._drawn: object = None
        self._marked = [np.empty(0, int)] * len(ROLES)
        self._playback: Playback | None = None
        self._is_dragged = False

    def _build_figure(self) -> bq.Figure:
        scales = theme.scales()
        upright = {"x": scales["x"], "y": theme.scale()}
        self.x_axis, self.y_axis = theme.axis(scales["x"]), value_axis(scales["y"])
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
        self.key = notes(-62, 80, 185, height=18)
        self.reasons = [notes(-62, height=18 + line * LINE_HEIGHT)[0] for line in (1, 2)]
        for mark in self.reasons:
            mark.default_size = 13
        marks = [self.gaps, self.lines, self.cursor, self.lit, self.backdrop, *self.markers]
        marks += [self.handle, *self.key, *self.reasons]
        return theme.figure(
            marks, [self.x_axis, self.y_axis], left=AXIS_MARGIN, bottom=48, right=26
        )

    def render(self) -> None:
        settings, notation = self.experiment.settings, self.notation
        names = tunable(settings.model())
        rulers = {name: Ruler.of(name, notation) for name in names}
        with self.adjusting():
            offer(self.param, [(notation.label(r.setting), name) for name, r in rulers.items()])
        set_class(self.widget, "svmw-blank", not names)
        if not names:
            self.pause()
            self._draw_nothing("No parameter to vary; try a finite C")
            return
        self.ruler = rulers[self.param.value]
        set_class(self.absolute, "svmw-hidden", self.ruler.setting != "C")
        errand = self._ask()
        if errand.result is None:
            progress = f"Solving: {errand.count} of {len(self._values)} values done"
            self._draw_nothing(errand.error or progress)
            return
        self.curves = errand.result
        if self._drawn != (drawn := (self.curves, notation, self.absolute.value)):
            self._drawn = drawn
            self._draw_curves(errand.result)
        self._draw_cursor(errand.result)
        self.highlight(self.pointer.point)

    def _ask(self) -> Errand:
        """The errand for this path. A move of the cursor alone does not begin another."""
        experiment, param, errand = self.experiment, self.ruler.param, self.errand
        current = self.value_of(param)
        asked = self.all_but(param)
        is_beyond = current is not None and not self.ruler.covers(self._values, current)
        if errand is None or errand.is_cancelled or asked != self._asked or is_beyond:
            values = values_to_solve(experiment, param, current)
            self._asked, self._values = asked, values
            errand = self.begin(lambda own: [Curves.solve(experiment, param, values, own.report)])
        if not self.host.is_live:
            errand.wait()
        return errand

    def _draw_nothing(self, why: str) -> None:
        """The old curves stay as a ghost, so that the chart does not flash during a drag."""
        self.curves = self._drawn = None
        self._is_dragged = False
        self.headline = why
        theme.put(self.lines, colors=[theme.FAINT], opacities=[1.0])
        theme.clear(self.gaps, self.lit, self.cursor, self.handle, *self.markers)
        self._write_key([])
        for mark in self.reasons:
            say(mark, "")

    def _draw_curves(self, curves: Curves) -> None:
        variant = VARIANTS[self.experiment.settings.variant]
        self.heights = heights = Heights(curves, variant, self.notation, self.absolute.value)
        places, solved = self.ruler.place(curves.values), curves.solved
        ends = (places.min(), places.max())
        _set_axis(self.x_axis, ends, self.notation.label(self.ruler.setting), self.ruler.is_log, 6)
        _set_axis(self.y_axis, heights.limits, heights.label, heights.is_log, 5)
        theme.put(self.backdrop, x=np.array(ends), y=np.array([0.0, 1.0]))
        if len(solved):
            theme.put(self.lines, x=places[solved], y=heights.along[solved][:, curves.points].T)
        else:
            theme.clear(self.lines)
        gaps = curves.gaps(self.ruler)
        outlines(self.gaps, [(stretch, (0, 1)) for stretch, _ in gaps])
        reasons = [f"Shaded, no solution: {reason}" for _, reason in gaps[:2]][::-1]
        for line, mark in enumerate(self.reasons):
            say(mark, "".join(reasons[line : line + 1]))
        figure, top = self.figures[0], NOTE_MARGIN + 4 + LINE_HEIGHT * len(reasons)
        theme.put(figure, fig_margin=figure.fig_margin | {"top": top})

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
        where = f"{self.notation.label(ruler.setting)} = {number(ruler.shown(value or 0.0))}"
        facts = [
            where + " has no solution" * (not is_solved.any()) if value is not None else "",
            sample_note(len(curves.points), len(curves.rows)),
            "some solves fell short" * bool(curves.warnings),
        ]
        self.headline = "; ".join(filter(None, facts))

    def highlight(self, point: int | None) -> None:
        if (curves := self.curves) is None:
            return
        is_solved = bool(np.isfinite(self._here).any())
        if point is None or point >= len(curves.rows):
            theme.clear(self.lit)
            counts = np.bincount(self._roles, minlength=len(ROLES))
            entries = zip(ROLE_SIGNS, counts, ROLES, ROLE_COLORS, strict=True)
            key = [(f"{sign} {count:,} {role}", color) for sign, count, role, color in entries]
            self._write_key(key[::-1] if is_solved else [])
            return
        places = self.ruler.place(curves.values)
        trace_out(self.lit, np.column_stack([places, self.heights.along[:, point]])[curves.solved])
        role = f" is {ROLES[self._roles[point]]} here" * is_solved
        self._write_key([(f"Point {curves.rows[point]}{role}", theme.SELECTED)])

    def _write_key(self, entries: list[tuple[str, str]]) -> None:
        for mark, entry in zip_longest(self.key, entries, fillvalue=("", theme.MUTED)):
            say(mark, *entry)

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
            return self.errand is not None and self.errand.error is None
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
        description, icon = ("Pause", "pause") if self.playing else ("Sweep", "play")
        theme.put(self.button, description=description, icon=icon)

    def hidden(self) -> None:
        super().hidden()
        self.pause()


def _set_axis(axis: bq.Axis, limits: Limits, label: str, is_log: bool, most: int) -> None:
    """On a log axis the limits are exponents, and the ticks whole powers of ten."""
    if not is_log:
        theme.put(axis, tick_labels={})
        fit_axis(axis, limits, label, most)
        return
    first, last = int(np.ceil(limits[0] - 1e-9)), int(np.floor(limits[1] + 1e-9))
    powers = range(first, last + 1, (last - first) // most + 1)
    name_ticks(axis, limits, {power: number(10.0**power) for power in powers})
    theme.put(axis, label=label)
