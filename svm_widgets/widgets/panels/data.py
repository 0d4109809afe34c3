"""The points, with the fit drawn over them."""

from collections.abc import Callable, Sequence

import numpy as np

from svm_widgets.datasets import Dataset
from svm_widgets.experiments import bars, outlines, picture
from svm_widgets.experiments.kernel_image import term
from svm_widgets.experiments.plane import Plane
from svm_widgets.experiments.scene import Scene
from svm_widgets.widgets import theme
from svm_widgets.widgets.key import Key
from svm_widgets.widgets.panels.base import Panel
from svm_widgets.widgets.points import Points
from svm_widgets.widgets.selection import Selection
from svm_widgets.widgets.theme import NEGATIVE, POSITIVE, paths, put

TERM_LEVELS = 5
SIGNS = [POSITIVE, NEGATIVE]


class DataPanel(Panel):
    name = "data"
    title = "Data"

    def __init__(self, selection: Selection, compact: bool = False) -> None:
        """A `compact` panel is one of several in a row, and has smaller markers and no titles."""
        super().__init__(selection)
        self.compact = compact
        self.shows_terms = False
        self.on_canvas_click: Callable[[float, float], None] = lambda x, y: None
        self.scene: Scene | None = None
        self._reach: tuple[object, float] = (None, 1.0)

        scales = theme.scales()
        self.regions = theme.area(
            scales, theme.INK, fill_colors=SIGNS * 2, fill_opacities=[0.2, 0.2, 0.07, 0.07]
        )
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
        self.points = Points(scales, selection, size=36 if compact else 60)
        self.key = Key(190 if compact else 360)
        self.canvas = theme.backdrop(scales)
        self.canvas.on_element_click(
            lambda _, event: self.on_canvas_click(
                event["data"]["click_x"], event["data"]["click_y"]
            )
        )
        self.axes = [theme.axis(scales["x"]), theme.axis(scales["y"], side="left")]

        under = [self.regions, self.term, self.canvas, self.margins, self.badges]
        over = [*self.points.marks, self.boundary, self.check, self.lit, self.names]
        # Opposite margins add up to the same, so that a square figure has a square plot.
        margins = (24, 6, 22, 40) if compact else (24, 8, 40, 56)
        sides = dict(zip(("top", "right", "bottom", "left"), margins, strict=True))
        self.show(theme.figure([*under, *over, self.key.mark], self.axes, **sides))
        self.widget.add_class("svmw-square")

    def draw_points(self, dataset: Dataset, plane: Plane) -> None:
        """Draw what is there with or without a fit."""
        if self.points.dataset is dataset and self.points.plane is plane:
            return
        if self.points.plane is not plane:
            ranges, labels = (plane.x_range, plane.y_range), (plane.x_label, plane.y_label)
            for axis, limits, label in zip(self.axes, ranges, labels, strict=True):
                theme.set_axis(axis, *limits, "" if self.compact else label, ticks=6)
            put(self.canvas, x=plane.x_range, y=plane.y_range)
        self.points.draw(dataset, plane)

    def draw(self, scene: Scene) -> None:
        frame, plane = scene.standing, scene.plane or Plane.around(scene.dataset)
        self.draw_points(scene.dataset, plane)
        self.scene, self.points.rows = scene, frame.trace.rows
        places = self.points.places[frame.trace.rows]

        fit = picture.picture(frame, plane, places)
        put(self.regions, **paths(*fit.regions, *fit.street))
        put(self.margins, **paths(fit.margins))
        shares = bars.heights(frame, scene.notation) / self._tallest(scene)
        rings = picture.rings(frame, plane, places, shares, self._zoom * self.points.zoom)
        moved = frame.trace.rows[scene.spotlight]
        spotlight = outlines.join([self._circles(moved, radius) for radius in (0.041, 0.046)])
        put(self.badges, **paths(*fit.slack, *rings, spotlight))
        named = moved[:0] if scene.fleeting else moved
        x, y = self.points.places[named].T
        put(self.names, x=x, y=y, text=named.astype(str))
        checked = outlines.NO_PATH if scene.check is None else picture.boundary(scene.check, plane)
        put(self.check, **paths(checked))
        self.key.draw(([] if self.compact else self.points.key()) + _fit_key(scene, fit))
        put(self.boundary, **paths(fit.boundary))

    def hide_fit(self) -> None:
        self.scene, self.points.rows = None, np.arange(len(self.points.places))
        theme.clear(self.regions, self.margins, self.boundary, self.check)
        theme.clear(self.badges, self.names, self.term)
        self.key.draw(self.points.key())

    def highlight(self, point: int | None) -> None:
        rows = self.points.rows[[] if point is None else [point]]
        put(self.lit, **paths(self._circles(rows, 0.055)))
        plane = self.points.plane
        if point is None or self.scene is None or plane is None or not self.shows_terms:
            theme.clear(self.term)
            return
        values = term(self.scene.standing, point, plane.inputs)
        put(self.term, **paths(*picture.bump(plane, values, TERM_LEVELS)))

    @property
    def _zoom(self) -> float:
        return 1.2 if self.compact else 1.0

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


def _fit_key(scene: Scene, fit: picture.Picture) -> list[tuple[str, str]]:
    frame, notation = scene.frame, scene.notation
    symbol = notation.symbols(frame.variant).multipliers[0]
    if np.isfinite(frame.trace.dual.upper[0]):
        cap = notation.cap(frame).replace("its ", "")
        entries = [f"○ 0<{symbol}<{cap}", f"□ {symbol}={cap}"]
    else:
        entries = [f"○ {symbol}>0"]
    edge = "┅ f±ε" if frame.variant.task == "regression" else "┅ f=±1"
    return [(text, theme.INK) for text in entries] + [(edge, theme.MUTED)] * bool(len(fit.margins))
