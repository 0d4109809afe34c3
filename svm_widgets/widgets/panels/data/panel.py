"""The points, with the fit drawn over them."""

from collections.abc import Callable, Sequence

import numpy as np

from svm_widgets.arrays import Floats, Indices
from svm_widgets.session.experiment import Experiment
from svm_widgets.session.plane import Plane
from svm_widgets.session.preparation import grid_inputs
from svm_widgets.session.scene import Scene, Setup
from svm_widgets.traces.frame import Frame
from svm_widgets.viewdata import data as picture
from svm_widgets.viewdata import duals as bars
from svm_widgets.viewdata import exact_axis, outlines
from svm_widgets.viewdata.kernel import term
from svm_widgets.viewdata.points import MOST_MOVING, MOST_STILL, DrawnPoints
from svm_widgets.widgets.panels.base import View
from svm_widgets.widgets.panels.data.class_map import ClassMap
from svm_widgets.widgets.panels.data.labels import DataWords, fit_key
from svm_widgets.widgets.panels.data.palette import shades_target
from svm_widgets.widgets.panels.data.points import Points
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.theme import NEGATIVE, POSITIVE, paths, put

TERM_LEVELS = 5
MOST_NUMBERED = 10
SIGNS = [POSITIVE, NEGATIVE]
BY_SIGN = {"fill_colors": SIGNS * 2, "fill_opacities": [0.2, 0.2, 0.07, 0.07]}
BY_TARGET = {"fill_colors": theme.TARGET_COLORS, "fill_opacities": [0.3] * len(theme.TARGET_COLORS)}


class DataPanel(View):
    name = "data"
    title = "Data"
    needs_fit = False
    size = (620, 470)

    def build(self) -> None:
        self.compact = compact = False
        self.shows_terms = False
        self.on_canvas_click: Callable[[float, float], None] = lambda x, y: None
        self.scene: Scene | None = None
        self._reach: tuple[object, float] = (None, 1.0)
        self._window: tuple[object, Plane | None] = (None, None)

        scales = theme.scales()
        self.regions = theme.area(scales, theme.INK)
        self.classes = ClassMap(scales)
        self.term = theme.area(scales, theme.SELECTED, fill_opacities=[0.16] * TERM_LEVELS)
        self.margins = theme.line(scales, theme.MUTED, line_style="dashed")
        self.boundary = theme.line(scales, stroke_width=3)
        self.check = theme.line(scales, theme.CHECK, line_style="dashed", stroke_width=4)
        # Slack lines and rings, each by sign, and then the step's points. They share one mark
        # because each mark is a message, and messages are most of what a frame costs.
        self.badges = theme.line(
            scales, colors=[*SIGNS, *SIGNS, theme.MOVED], opacities=[0.55, 0.55, 1, 1, 1]
        )
        self.names = theme.text(scales, theme.MOVED, font_weight="bold", x_offset=13, y_offset=-19)
        self.lit = theme.line(scales, theme.SELECTED, stroke_width=3.5)
        self.points = Points(scales, self.pointer, size=36 if compact else 60)
        self.words = DataWords(self.points, compact)
        self.key, self.remarks = self.words.key, self.words.remarks
        self.canvas = theme.backdrop(scales)
        self.canvas.on_element_click(
            lambda _, event: self.on_canvas_click(
                event["data"]["click_x"], event["data"]["click_y"]
            )
        )
        self.axes = [
            theme.axis(scales["x"]),
            theme.axis(scales["y"], side="left", label_offset="45px"),
        ]

        under = [
            self.classes.areas,
            self.regions,
            self.term,
            self.canvas,
            self.margins,
            self.badges,
        ]
        dots = [self.points.held_out, *self.points.marks]
        words = [self.classes.names, self.remarks, self.names]
        over = [*dots, self.boundary, self.check, self.lit, *words]
        # Opposite margins add up to the same, so that a square figure has a square plot.
        margins = (24, 6, 22, 40) if compact else (24, 8, 40, 56)
        sides = dict(zip(("top", "right", "bottom", "left"), margins, strict=True))
        self.show(theme.figure([*under, *over, self.key.mark], self.axes, **sides))
        self.widget.add_class("svmw-square")

    def draw(self, scene: Scene) -> None:
        experiment, frame, plane = scene.experiment, scene.current, scene.plane
        self.shows_terms = "kernel" in scene.display.views_on_screen
        cast = self._cast(experiment, plane)
        if plane.is_exact:
            plane = self._draw_exact_points(cast, plane, frame)
        else:
            self._draw_points(cast, plane)
        self.scene, self.points.rows = scene, frame.trace.rows
        places, drawn = self.points.places[frame.trace.rows], cast.is_drawn[frame.trace.rows]

        values = None if plane.is_exact else frame.decide(grid_inputs(cast.data, plane))
        fit = _picture(frame, cast, plane, values, places, drawn)
        if experiment.classes is not None and values is not None:
            position = experiment.problems.index(experiment.classes)
            self.classes.draw(frame.trace.model, cast, plane, position, values)
            theme.clear(self.regions)
        else:
            self.classes.clear()
            areas = fit.shades or (*fit.regions, *fit.street)
            put(self.regions, **paths(*areas), **(BY_TARGET if fit.shades else BY_SIGN))
        put(self.margins, **paths(fit.margins))
        shares = bars.heights(frame, scene.notation) / self._tallest(scene)
        rings = picture.rings(frame, plane, places, shares, drawn, self._zoom * self.points.zoom)
        moved = frame.trace.rows[scene.spotlight]
        spotlight = outlines.join([self._circles(moved, radius) for radius in (0.041, 0.046)])
        put(self.badges, **paths(*fit.slack, *rings, spotlight), stroke_width=self._stroke)
        self._draw_numbers(frame.trace.rows, moved[:0] if scene.fleeting else moved)
        put(self.check, **paths(self._checked(scene, cast, plane)))
        self.words.draw(cast, plane, fit_key(scene, len(fit.margins) > 0), self.classes.has_ties)
        put(self.boundary, **paths(fit.boundary))

    def draw_unsolved(self, setup: Setup) -> None:
        """The points alone; where the plane is the exact picture, on their own components."""
        experiment, plane = setup.experiment, setup.plane
        if plane.is_exact:
            plane = self._held(experiment.dataset, lambda: Plane.around(experiment.dataset))
        cast = self._cast(experiment, plane)
        self._draw_points(cast, plane)
        self.scene, self.points.rows = None, experiment.rows
        theme.clear(self.regions, self.margins, self.boundary, self.check)
        theme.clear(self.badges, self.names, self.term)
        self.classes.clear()
        self.words.draw(cast, plane, [])

    def _draw_numbers(self, rows: Indices, moved: Indices) -> None:
        """Number the step's points, or all of them if they are few enough to solve by hand."""
        named = rows if len(rows) <= MOST_NUMBERED else moved
        x, y = self.points.places[named].T
        colors = [theme.MOVED if row in moved else theme.LABEL for row in named]
        put(self.names, x=x, y=y, text=named.astype(str), colors=colors or self.names.colors)

    def _cast(self, experiment: Experiment, plane: Plane) -> DrawnPoints:
        limit = MOST_MOVING if plane.is_exact or self.compact else MOST_STILL
        cast, old = DrawnPoints(experiment.data, experiment.classes, limit), self.points.cast
        return old if old is not None and old == cast else cast

    def _held(self, key: object, make: Callable[[], Plane]) -> Plane:
        if self._window[1] is None or self._window[0] is not key:
            self._window = (key, make())
        assert self._window[1] is not None
        return self._window[1]

    def _draw_axes(self, plane: Plane) -> None:
        if self.points.plane is not plane:
            ranges, labels = (plane.x_range, plane.y_range), (plane.x_label, plane.y_label)
            for axis, limits, label in zip(self.axes, ranges, labels, strict=True):
                theme.set_axis(axis, *limits, "" if self.compact else label, ticks=6)
            put(self.canvas, x=plane.x_range, y=plane.y_range)

    def _draw_points(self, cast: DrawnPoints, plane: Plane) -> None:
        if self.points.cast is not cast or self.points.plane is not plane:
            self._draw_axes(plane)
            held_out = None if cast.held_out is None else plane.places(cast.held_out)
            self.points.draw(cast, plane, plane.places(cast.data.dataset), held_out)

    def _draw_exact_points(self, cast: DrawnPoints, plane: Plane, frame: Frame) -> Plane:
        """Returns the window that they are in."""
        dataset, trace = cast.data.dataset, frame.trace
        window = self._held(trace, lambda: exact_axis.window(plane, trace[-1], dataset))
        self._draw_axes(window)
        places = exact_axis.places(frame, window, len(dataset.X))
        self.points.draw(cast, window, places, exact_axis.held_out_places(frame, cast))
        return window

    def _checked(self, scene: Scene, cast: DrawnPoints, plane: Plane) -> Floats:
        """cvxopt's boundary, curve or level lines. The exact picture's lines are any fit's."""
        if scene.check is None or plane.is_exact:
            return outlines.NO_PATH
        values = scene.check.decide(grid_inputs(cast.data, plane))
        if shades_target(cast.data.dataset, plane):
            return picture.relief(plane, values, cast.target_levels).margins
        return picture.boundary(plane, values)

    def highlight(self, point: int | None) -> None:
        rows = self.points.rows[[] if point is None else [point]]
        put(self.lit, **paths(self._circles(rows, 0.055)))
        plane, cast = self.points.plane, self.points.cast
        has_term = self.shows_terms and plane is not None and not plane.is_exact
        if point is None or self.scene is None or plane is None or cast is None or not has_term:
            theme.clear(self.term)
            return
        values = term(self.scene.current, point, grid_inputs(cast.data, plane))
        put(self.term, **paths(*picture.bump(plane, values, TERM_LEVELS)))

    @property
    def _zoom(self) -> float:
        return 1.2 if self.compact else 1.0

    @property
    def _stroke(self) -> float:
        return 2.0 if self.points.zoom > 0.5 else 1.0

    def _tallest(self, scene: Scene) -> float:
        trace = scene.frame.trace
        if self._reach[0] != (key := (trace, scene.notation.name)):
            self._reach = (key, bars.Reach.of(trace[-1], scene.notation).tallest)
        return self._reach[1]

    def _circles(self, rows: Sequence[int] | np.ndarray, radius: float) -> np.ndarray:
        if self.points.plane is None or not len(rows):
            return outlines.NO_PATH
        radii = np.full(len(rows), radius * self._zoom)
        return outlines.stamps(outlines.CIRCLE, self.points.places[rows], radii, self.points.plane)


def _picture(
    frame: Frame,
    cast: DrawnPoints,
    plane: Plane,
    values: Floats | None,
    places: Floats,
    drawn: np.ndarray,
) -> picture.FitPaths:
    """`values` is f over the plane, which the exact picture has none of."""
    if values is None:
        return exact_axis.picture(frame, plane, places, drawn)
    if shades_target(cast.data.dataset, plane):
        return picture.relief(plane, values, cast.target_levels)
    return picture.picture(frame, plane, values, places, drawn)
