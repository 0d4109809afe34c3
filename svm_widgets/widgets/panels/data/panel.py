"""The points, with the fit drawn over them: it lays out the axes, and draws each layer on them."""

from dataclasses import replace
from functools import partial
from typing import TypeVar

import bqplot as bq

from svm_widgets.datasets.catalogue import default_feature_names
from svm_widgets.session.plane import Plane
from svm_widgets.session.projection import COMPONENTS
from svm_widgets.session.scene import Scene, Setup
from svm_widgets.viewdata import exact_axis
from svm_widgets.viewdata.canvas import COMPACT, Canvas, layers_on
from svm_widgets.viewdata.guess import Guess
from svm_widgets.viewdata.points import MOST_MOVING, MOST_PLAYING, MOST_STILL, DrawnPoints
from svm_widgets.widgets.panels.base import View
from svm_widgets.widgets.panels.data.gestures import Gestures
from svm_widgets.widgets.panels.data.layer import Layer
from svm_widgets.widgets.panels.data.layers import LAYER_CLASSES, Boundary, GuessLine
from svm_widgets.widgets.panels.data.remarks import Remarks
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.chart import NARROW, AxisSpec, Chart, Entries

Kind = TypeVar("Kind", bound=Layer)
# A window is kept through an edit while the points would fill this share of it.
LEAST_FILLED = 0.75
PIXELS_PER_LETTER, ENLARGE_BUTTON = 8, 30


class DataPanel(View):
    name = "data"
    title = "Data"
    needs_fit = False
    size = (620, 470)
    canvas: Canvas
    """The last draw."""

    def build(self) -> None:
        self.chart = Chart(corner=ENLARGE_BUTTON)
        self.remarks = Remarks(self.chart)
        redraw = partial(self.host.post, self._draw_again, key=self)
        # All at once: bqplot overlooks marks that arrive while it first draws a figure.
        self._layers = {kind: kind(self, self.chart.scales, redraw) for kind in LAYER_CLASSES}
        self._on: list[Layer] = []
        self._window: Plane | None = None
        marks = (each for layer in self._layers.values() for each in layer.marks)
        stacked = [mark for _, mark in sorted(marks, key=lambda each: each[0])]
        self.show(self.chart.build(*stacked, self.remarks.findings, self.remarks.asides))
        self.gestures = Gestures(self.chart.figure, self.host)
        self.widget = theme.styled(self.gestures.surface.widget, "svmw-data-chart")

    def layer(self, kind: type[Kind]) -> Kind:
        layer = self._layers[kind]
        assert isinstance(layer, kind)
        return layer

    @property
    def boundary(self) -> bq.Lines:
        return self.layer(Boundary).line

    @property
    def guess(self) -> Guess | None:
        """The user's line as it is drawn, with its `objective`, `width` and `slack`."""
        layer = self.layer(GuessLine)
        return layer.guess if layer in self._on else None

    def draw(self, scene: Scene) -> None:
        self.draw_unsolved(scene)

    def draw_unsolved(self, setup: Setup) -> None:
        canvas = self._canvas(setup)
        on = [layer for layer in self._layers.values() if layer.is_on(canvas)]
        for layer in set(self._on) - set(on):
            layer.clear()
        self._on = on
        key = [*(entry for layer in on for entry in layer.key(canvas)), *_axis_names(canvas)]
        headroom = self.remarks.height
        self._draw_layers(canvas, key)
        if self.remarks.height != headroom:
            self._draw_layers(canvas, key)
        self.gestures.follow(self.canvas, on)

    def _draw_again(self) -> None:
        self.draw_unsolved(self.canvas.setup)
        self.host.refresh()

    def wait(self) -> None:
        for layer in self._on:
            layer.work.wait()

    def hidden(self) -> None:
        for layer in self._on:
            layer.work.cancel()

    def _draw_layers(self, canvas: Canvas, key: Entries) -> None:
        window = self._lay_out(canvas, key)
        self.canvas = canvas = replace(canvas, plane=window, plot_size=self.chart.plot_size)
        for layer in self._on:
            layer.draw(canvas)
        self.remarks.draw(canvas, [remark for layer in self._on for remark in layer.remarks])

    def highlight(self, point: int | None) -> None:
        for layer in self._on:
            layer.highlight(self.canvas, point)

    def _canvas(self, setup: Setup) -> Canvas:
        """The canvas as far as it is known before the plot's size is."""
        experiment, plane = setup.experiment, setup.plane
        solve = experiment.trace
        if self.is_new("points", experiment.data, experiment.classes, solve, plane):
            most = MOST_MOVING if plane.is_exact else MOST_STILL
            most = MOST_PLAYING if self.size[0] < COMPACT else most
            self._points = DrawnPoints(experiment.data, experiment.classes, most, solve)
            self._playing = replace(self._points, limit=MOST_PLAYING)
        points = self._points
        if plane.is_exact:
            if self.is_new("plane", plane, points, setup.notation):
                solved = points.solved
                # With no fit, the points are drawn on their own components.
                self._plane = (
                    Plane.around(experiment.dataset)
                    if solved is None
                    else exact_axis.window(plane, solved, points, setup.notation)
                )
            plane = self._plane
            if isinstance(setup, Scene) and setup.fleeting and not setup.frame.is_last:
                points = self._playing
        if self.is_new("layers", experiment, setup.display):
            self._names = layers_on(setup)
        hand = self.pointer.edge, self.gestures.is_dragging
        return Canvas(setup, points, self._names, self.size, plane, self.size, *hand)

    def _lay_out(self, canvas: Canvas, key: Entries) -> Plane:
        """Set the axes and the key, and return the window. Nothing moves under a drag."""
        plane, chart, old = canvas.plane, self.chart, self._window
        if old is not None and self.gestures.is_dragging and old.projection is plane.projection:
            chart.say(key)
            return old
        if not self.is_new("axes", plane, key, self.remarks.height) and old is not None:
            return old
        before, top = chart.plot_size, chart.figure.fig_margin["top"]
        self._set_axes(plane, key)
        # The key has other words during play, which must not make the plot jump.
        top = top if canvas.has_fit and not canvas.frame.is_last and old is not None else 0
        top = max(top, chart.figure.fig_margin["top"] + self.remarks.height)
        least = {"top": top, "right": 4 if self.size[0] < NARROW else 16}
        # The ticks set the margins, those the window, and that the ticks. Margins only grow.
        window, plot_size = plane, None
        while True:
            self._set_axes(window, key, **least)
            if plot_size == chart.plot_size:
                self._window = window
                return window
            plot_size, least["left"] = chart.plot_size, chart.figure.fig_margin["left"]
            window = plane if plane.is_exact else plane.filling(*plot_size)
            if old is not None and plot_size == before and _serves(old, window, canvas):
                window = old

    def _set_axes(self, window: Plane, key: Entries, **least: int) -> None:
        width, height = self.size
        x, y = AxisSpec(window.x_range, ticks={}), AxisSpec(window.y_range, ticks={})
        if width >= NARROW:
            x = AxisSpec(window.x_range, _shortened(window.x_label, width - 70))
            y = AxisSpec(window.y_range, _shortened(window.y_label, height - 90))
        self.chart.lay_out(self.size, x, y, key, **least)


def _serves(old: Plane, new: Plane, canvas: Canvas) -> bool:
    """Whether a window can stay after an edit: it holds the points, and is not far too large."""
    if new.is_exact or old.projection is not new.projection:
        return False
    is_snug = bool((new.size >= LEAST_FILLED * old.size).all())
    return is_snug and old.holding(canvas.setup.dataset) is old


def _shortened(label: str, pixels: float) -> str:
    length = max(int(pixels // PIXELS_PER_LETTER), 2)
    return label if len(label) <= length else f"{label[: length - 1].rstrip()}…"


def _axis_names(canvas: Canvas) -> Entries:
    """A narrow chart has no room for axes, and names them in its key."""
    plane, width = canvas.plane, canvas.size[0]
    if width >= NARROW or (plane.x_label, plane.y_label) == default_feature_names(2):
        return ()
    if plane.axes == COMPONENTS:
        return [("principal components", theme.MUTED)]
    named = {"↑": plane.y_label} if plane.is_exact else {"→": plane.x_label, "↑": plane.y_label}
    room = (width - 30) / len(named)
    return [(f"{way} {_shortened(name, room)}", theme.MUTED) for way, name in named.items() if name]
