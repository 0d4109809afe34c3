"""The points lifted into feature space, where the boundary is a flat plane."""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

import ipywidgets as widgets
import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.session.scene import Scene
from svm_widgets.traces.shown import Shown
from svm_widgets.viewdata.axes import sample_note, short_names
from svm_widgets.viewdata.lift import SQUARE, Camera, Lift, Lifted, describe, from_the_side
from svm_widgets.viewdata.outlines import CIRCLE, NO_PATH, join, stamps
from svm_widgets.widgets.panels.side import SideView
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.chart import LINE, LOW, AxisSpec, Chart, set_labels, set_paths
from svm_widgets.widgets.toolkit.surface import Drag
from svm_widgets.widgets.toolkit.theme import INK, MUTED, PAPER, SIGNS

# Markers are polygons in a line mark, which a browser moves several times faster than a scatter.
_ANGLES = np.linspace(0, 2 * np.pi, 11)
DISC = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
TRIANGLE = np.array([[0, 1.25], [-1.2, -0.85], [1.2, -0.85], [0, 1.25]])
# The share of the height that is left clear for the floor, where there is room to draw on it.
CLEARANCE = 0.3
LABEL_ROOM = 48
CROWD = 100
_draw = partial(set_paths, compact=True)


class LiftPanel(SideView):
    """`raised` lifts the points from the floor. `turn` and `tilt`, in degrees, follow a drag."""

    name = "lift"
    title = "Lift"
    defaults: ClassVar = {"raised": 1.0, "turn": 25, "tilt": 12}

    def build(self) -> None:
        self.chart = Chart()
        on = self.chart.shares
        self.floor = theme.area(on, MUTED, fill_opacities=[0.13, 0.45, 0.45])
        self.floor_lines = theme.line(on, colors=[INK], stroke_width=1.5)
        self.sheets = [theme.line(on, c, stroke_width=1, opacities=[0.4]) for c in SIGNS[::-1]]
        self.points = [theme.area(on, PAPER, fill_opacities=[0.5, 0.5, 1, 1]) for _ in "ab"]
        self.plane = theme.area(on, MUTED, 0.25, stroke_width=1.5)
        self.edges = theme.line(on, MUTED, line_style="dashed", stroke_width=1, opacities=[0.7])
        self.boundary = theme.line(on, stroke_width=2.5)
        self.moved, self.lit = (theme.line(on, color) for color in (theme.MOVED, theme.SELECTED))
        self.levels = theme.text(on, MUTED, default_size=13, x_offset=6)
        self.names = theme.text(on, MUTED, default_size=13, align="middle", y_offset=14)
        # From back to front: seen from above, all that is under the plane is behind it.
        under, over = zip(self.sheets, self.points, strict=True)
        marks = [self.floor, self.floor_lines, *under, self.plane, self.edges, self.boundary, *over]
        marks += [self.moved, self.lit, self.levels, self.names]
        for mark in marks:
            mark.apply_clip = False
        self.chart.build(*marks)
        self.surface = self.listen(self.chart)
        self.surface.on_drag = self._dragged
        self._drag: tuple[Drag | None, float, float] = (None, 0.0, 0.0)
        self.raised = self._slider("raised", "lift", 0, 1, 0.02, "Raise the points from the floor")
        self.turn = self._slider("turn", "turn", -180, 180, 1, "Turn the picture, or drag it")
        self.tilt = self._slider("tilt", "tilt", 0, 90, 1, "From the side, or from above")
        self.assemble(self.raised, self.turn, self.tilt)

    def _slider(
        self, name: str, label: str, low: float, high: float, step: float, tooltip: str
    ) -> widgets.ValueWidget:
        # A FloatSlider sends back a rounded copy of a value, which would undo the end of a drag.
        return (widgets.IntSlider if step == 1 else widgets.FloatSlider)(
            self.defaults[name],
            min=low,
            max=high,
            step=step,
            description=label,
            tooltip=tooltip,
            readout=False,
            style={"description_width": "initial"},
        )

    def draw(self, scene: Scene) -> None:
        self.scene, frame = scene, scene.current
        if self.is_new("lift", frame.trace, scene.notation):
            self.lift = Lift(scene)
            self._lay_out(self.lift, len(frame.trace.rows))
        lift, size = self.lift, self.chart.plot_size
        if self.is_new("step", lift, frame.step, self.raised.value):
            clearance = CLEARANCE if self._has_shadows else 0.08 if lift.is_2d else 0.0
            self.lifted = lift.at(frame, self.raised.value, clearance)
        self.camera: Callable[[Floats], Floats] = (
            from_the_side if lift.is_2d else Camera(self.turn.value, self.tilt.value, size).project
        )
        lifted, drawn = self.lifted, lift.drawn
        self.places = self.camera(lifted.points)
        # As in the data view: a class has a colour, and with no classes only a support vector has.
        beta, has_classes = frame.iterate.beta[drawn], lift.task == "classification"
        is_positive = frame.trace.y[drawn] > 0 if has_classes else beta >= 0
        is_above, is_support = lifted.heights[drawn] >= 0, frame.role[drawn] != "inactive"
        for mark, side in zip(self.points, (~is_above, is_above), strict=True):
            kinds = (side & ~is_support, side & is_support)
            markers = (self._markers(self.places[drawn], is_positive, kind) for kind in kinds)
            _draw(mark, *(path for pair in markers for path in pair))
        self._draw_floor(lifted, is_positive)
        self._draw_levels(lifted)
        _draw(self.moved, self._stamps(CIRCLE, self.places[scene.spotlight], 2.4))
        self.surface.set_targets(self.places[drawn], keys=drawn)

    def _lay_out(self, lift: Lift, n_points: int) -> None:
        self.show_control(self.turn, not lift.is_2d)
        self.show_control(self.tilt, not lift.is_2d and self.size[0] >= 420)
        theme.put(self.surface, drags_background=not lift.is_2d)
        across = bare = AxisSpec((0, 1), ticks={})
        if lift.window is not None and lift.is_2d:
            across = AxisSpec(lift.window.x_range, lift.names[0], joiner=" = ")
        note = sample_note(len(lift.drawn), n_points)
        self.chart.lay_out(self.arrange(self.chart), across, bare, note, right=LABEL_ROOM)
        has_classes = lift.task == "classification"
        quiet, self._negative = (SIGNS, TRIANGLE) if has_classes else ([MUTED] * 2, DISC)
        theme.put(self.floor, fill_colors=[MUTED, *quiet])
        for mark in self.points:
            # All rims lie over all fills, so they would blot out a crowd.
            rim = 0.6 if len(lift.drawn) <= CROWD else 0.0
            theme.put(mark, fill_colors=[*quiet, *SIGNS], stroke_width=rim)
        self._has_shadows = not lift.is_2d and self.chart.plot_size[1] >= LOW
        self._radius = np.clip(self.chart.plot_size[1] / 75, 3.0, 5.5) * np.clip(
            (CROWD / len(lift.drawn)) ** 0.25, 0.75, 1.15
        )
        if lift.task == "regression":
            self.headline = "In feature space the tube is flat"
        elif lift.window is None:
            self.headline = "Every point is on its true side"
        elif lift.is_2d:
            self.headline = "Up here, a straight line makes the cut"
        else:
            self.headline = "Up here, a flat plane makes the cut"

    def _draw_floor(self, lifted: Lifted, is_positive: np.ndarray) -> None:
        lift, boundary, has_shadows = self.lift, NO_PATH, self._has_shadows
        has_floor = not lift.is_2d and (has_shadows or self.raised.value < 1)
        square = self._grounded(SQUARE) if has_floor else NO_PATH
        shadows = [NO_PATH, NO_PATH]
        names: list[tuple[float, float, str]] = []
        if has_shadows or (lift.is_2d and lift.task != "regression"):
            shadows = self._markers(self._grounded(lift.floor[lift.drawn]), is_positive, True, 0.7)
        if has_shadows:
            boundary = NO_PATH if lifted.boundary is None else self._grounded(lifted.boundary)
            for axis, name in zip(np.eye(2)[::-1], short_names(lift.names, 16), strict=True):
                sides = self._grounded(1.15 * np.array([axis, -axis]))
                x, y = sides[sides[:, 1].argmin()]
                names.append((x, y, name))
            is_readable = abs(names[0][0] - names[1][0]) > 0.15 and self.tilt.value >= 5
            names = names if is_readable else []
        _draw(self.floor, square, *shadows)
        _draw(self.floor_lines, boundary)
        set_labels(self.names, names)

    def _draw_levels(self, lifted: Lifted) -> None:
        levels = [lifted.plane, *lifted.edges]
        plane, *edges = outlines = [self.camera(level.outline) for level in levels]
        boundary = NO_PATH if lifted.boundary is None else self.camera(lifted.boundary)
        if self.lift.is_2d:  # The plane is a line, which cuts the sheet in points.
            plane, boundary = NO_PATH, join([plane, self._stamps(DISC, boundary, 0.5)])
        else:  # Only the two near sides of each margin, since the far ones would cross the points.
            edges = [np.roll(each[:4], -each[:4, 1].argmax(), axis=0)[1:] for each in edges]
        _draw(self.plane, plane)
        _draw(self.edges, join(edges))
        _draw(self.boundary, boundary)
        for mark, path in zip(self.sheets, lifted.sheet, strict=True):
            _draw(mark, self.camera(path))
            theme.put(mark, stroke_width=2 if self.lift.is_2d else 1)
        labels: list[tuple[float, float, str]] = []
        for level, outline in zip(levels, outlines, strict=True):
            x, y = outline[outline[:, 0].argmax()]
            if all(abs(y - other) * self.chart.plot_size[1] >= LINE - 3 for _, other, _ in labels):
                labels.append((x, y, level.name))
        set_labels(self.levels, labels)

    def highlight(self, point: int | None) -> None:
        if self.scene is None or point is None:
            theme.clear(self.lit)
            self.chart.say()
            return
        place, foot = self.places[[point]], self._grounded(self.lift.floor[[point]])
        _draw(self.lit, join([self._stamps(CIRCLE, place, 2.6), np.vstack([place, foot])]))
        shown = Shown(self.scene.current, self.scene.notation)
        self.chart.say(describe(shown, point), theme.SELECTED)

    def _grounded(self, path: Floats) -> Floats:
        return self.camera(np.column_stack([path[:, :2], np.zeros(len(path))]))

    def _markers(
        self, places: Floats, is_positive: np.ndarray, chosen: Any, zoom: float = 1.0
    ) -> list[Floats]:
        return [
            self._stamps(DISC, places[chosen & is_positive], zoom),
            self._stamps(self._negative, places[chosen & ~is_positive], zoom),
        ]

    def _stamps(self, shape: Floats, places: Floats, zoom: float) -> Floats:
        return stamps(shape, places, zoom * self._radius, 1 / np.array(self.chart.plot_size))

    def _dragged(self, drag: Drag) -> None:
        if drag is not self._drag[0]:
            self._drag = (drag, self.turn.value, self.tilt.value)
        (_, turn, tilt), (across, upwards) = self._drag, drag.shift
        with self.adjusting():
            self.turn.value = round((turn + 240 * across + 180) % 360 - 180)
            self.tilt.value = round(tilt - 90 * upwards)
        self.on_control(self.turn)
