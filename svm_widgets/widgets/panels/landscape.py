"""The contours of the dual and its feasible set, with the path of each solver on top."""

import numpy as np

from svm_widgets.session.scene import Scene, Setup
from svm_widgets.viewdata.landscape import Landscape, shares_dual
from svm_widgets.viewdata.status import LETTERS, model_names
from svm_widgets.widgets.panels.side import SideView
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.chart import (
    LINE,
    AxisSpec,
    Chart,
    set_labels,
    set_points,
    text_width,
)
from svm_widgets.widgets.toolkit.gap_chart import STROKES

# A path of up to this many steps gets a dot at each.
MOST_DOTS = 30


class LandscapePanel(SideView):
    name = "landscape"
    title = "Landscape"
    is_shared = True

    def build(self) -> None:
        self.chart = Chart()
        scales, colors = self.chart.scales, [color for color, _, _ in STROKES]
        self.feasible = theme.area(scales, theme.MUTED, 0.14, stroke_width=1.5)
        self.contours = theme.line(scales, theme.MUTED, stroke_width=1, opacities=[0.45])
        self.ahead = [
            theme.line(scales, color, stroke_width=1, opacities=[0.3]) for color in colors
        ]
        self.paths = [theme.line(scales, color, stroke_width=2) for color in colors]
        self.dots = [theme.dots(scales, color, 28) for color in colors]
        self.heads = theme.dots(scales, size=90, colors=colors)
        self.optimum = theme.rings(scales, theme.MOVED, 260)
        self.labels = [theme.text(scales, theme.LABEL, align="middle") for _ in range(2)]
        under, over = [self.feasible, self.contours, *self.ahead], [self.heads, self.optimum]
        self.chart.build(*under, *self.paths[::-1], *self.dots, *over, *self.labels)
        self.assemble()
        self.land: Landscape | None = None
        self._drawn: list[int] = []

    def draw(self, scene: Scene) -> None:
        setups = list(self.setups) or [scene]
        traces = [setup.experiment.trace for setup in setups]
        if self.is_new("map", traces, scene.notation):
            self._draw_map(scene, setups)
        if (land := self.land) is None:
            return
        heads = np.full((len(setups), 2), np.nan)
        for model, steps, path in zip(self._drawn, land.steps, land.paths, strict=True):
            setup = setups[model]
            assert isinstance(setup, Scene)
            frame = setup.current
            heads[model] = land.place(frame.iterate.alpha)
            so_far = np.vstack([path[steps < frame.step], heads[model]])
            set_points(self.paths[model], so_far)
            set_points(self.dots[model], so_far if len(frame.trace) <= MOST_DOTS else [])
        theme.put(self.heads, colors=[STROKES[model][0] for model in self._drawn])
        set_points(self.heads, heads[self._drawn])

    def _draw_map(self, scene: Scene, setups: list[Setup]) -> None:
        first, size = scene.frame.trace, self.arrange(self.chart)
        traces = {at: each.frame.trace for at, each in enumerate(setups) if isinstance(each, Scene)}
        self._drawn = [at for at, trace in traces.items() if shares_dual(first, trace)]
        self.land, self.headline = None, ""
        if len(first.dual.sign) < 2:
            self.chart.blank(size, "A map needs at least two variables")
            return
        self.land = land = Landscape.of([traces[at] for at in self._drawn], scene.notation)

        theme.clear(*self.ahead, *self.paths, *self.dots)
        for model, path in zip(self._drawn, land.paths, strict=True):
            set_points(self.ahead[model], path)
        set_points(self.feasible, land.feasible)
        set_points(self.contours, land.contours)
        set_points(self.optimum, land.optimum)

        names = model_names([setup.experiment.settings for setup in setups])
        key = [(f"━ {names[at]}", STROKES[at][0]) for at in self._drawn]
        key = key if len(setups) > 1 else []
        if others := [LETTERS[at] for at in traces if at not in self._drawn]:
            key.append((f"{', '.join(others)}: another dual, not drawn", theme.MUTED))
        if land.held is None:
            self.headline, shading = "The whole dual, exactly", "contours of D; shaded: feasible"
        else:
            paths = "paths" if len(self._drawn) > 1 else "path"
            self.headline = f"A plane that holds {np.floor(100 * land.held):.0f}% of the {paths}"
            shading = "contours of D; shaded: feasible, projected"
        x, y = (
            AxisSpec(tuple(limits), name, None if name else {})
            for limits, name in zip(land.limits, land.names, strict=True)
        )
        self.chart.lay_out(size, x, y, [*key, (shading, theme.MUTED)])
        self._name_ends(land)

    def _name_ends(self, land: Landscape) -> None:
        """Each name goes on the side that the paths do not come from, if the plot has room."""
        sizes, start = np.ptp(land.limits, axis=1), land.paths[0][0]
        pixel, away = sizes / self.chart.plot_size, 1 if land.optimum[1] >= start[1] else -1
        is_apart = (np.abs(start - land.optimum) > 0.15 * sizes).any()
        ends = (("optimum", land.optimum, away), ("start" if is_apart else "", start, -away))
        for mark, (name, place, side) in zip(self.labels, ends, strict=True):
            room = np.array([text_width(name) / 2, LINE / 2]) * pixel
            low, high = land.limits[:, 0] + room, land.limits[:, 1] - room
            if not low[1] <= place[1] + side * LINE * pixel[1] <= high[1]:
                side = -side
            x, y = np.clip(place + (0, side * LINE) * pixel, low, high)
            set_labels(mark, [(x, y, name)] if name else [])
