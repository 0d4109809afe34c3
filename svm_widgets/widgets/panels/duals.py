"""A bar for each point's dual variable."""

import numpy as np

from svm_widgets.session.scene import Scene
from svm_widgets.traces.frame import Frame
from svm_widgets.traces.notation import Notation
from svm_widgets.traces.shown import Shown
from svm_widgets.viewdata import duals as bars
from svm_widgets.viewdata import outlines
from svm_widgets.widgets.panels.side import SideView
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.chart import (
    AxisSpec,
    Chart,
    round_ticks,
    set_labels,
    set_paths,
    set_points,
    whole_ticks,
)

HEADROOM = 1.06
# In pixels. Nearer names of stretches would read as one phrase, such as "free at 0".
NAME_ROOM = 48


class DualsPanel(SideView):
    """The bars are one filled path per sign, which a browser redraws far faster than `Bars`."""

    name = "duals"
    title = "Dual variables"

    def build(self) -> None:
        self.chart = Chart()
        scales = self.chart.scales
        # Strips behind the bars that have moved, and then the bars by sign.
        colors = [theme.MOVED, theme.POSITIVE, theme.NEGATIVE]
        self.bars = theme.area(scales, theme.INK, fill_colors=colors, fill_opacities=[0.22, 1, 1])
        self.names = theme.text(
            scales, theme.MOVED, align="middle", font_weight="bold", y_offset=-7
        )
        self.lit = theme.area(scales, theme.SELECTED, 0.2, stroke_width=2)
        self.cap = theme.line(scales, theme.MUTED, line_style="dashed", stroke_width=1.5)
        self.check = theme.line(scales, theme.CHECK, stroke_width=3)

        self.chart.build(self.lit, self.bars, self.cap, self.check, self.names)
        self.surface = self.listen(self.chart)
        self.assemble()

    def draw(self, scene: Scene) -> None:
        frame, notation, rows = scene.current, scene.notation, scene.frame.trace.rows
        if self.is_new("axes", frame.trace, notation):
            self._draw_axes(scene)
        layout, top = self.layout, self._limits[1]
        # Held near the axis, since a browser gives up on a path with huge coordinates.
        heights = np.clip(Shown(frame, notation).heights, -2 * top, 2 * top)
        moved = sorted(scene.spotlight, key=lambda point: layout.places[point])
        set_paths(self.bars, self._strips(moved), *layout.outlines(frame, heights))

        at = layout.places[moved]
        names = [] if scene.fleeting else [(layout.places[k], top, str(rows[k])) for k in moved]
        if len(names) == 2 and np.ptp(at) * self.chart.plot_size[0] < 40 * np.ptp(layout.places):
            names = [(at.mean(), top, f"{rows[moved[0]]}, {rows[moved[1]]}")]
        set_labels(self.names, names)

        check = scene.check
        set_points(self.check, [] if check is None else layout.tops(Shown(check, notation).heights))
        counts = (f"{frame.count(role):,} {name}" for role, name in _roles(frame, notation).items())
        self.headline = " · ".join(counts)

    def highlight(self, point: int | None) -> None:
        set_points(self.lit, self._strips([] if point is None else [point]))

    def _strips(self, points: list[int]) -> np.ndarray:
        """Strips of the plot's full height, wide enough to see among many bars."""
        at, half_width = self.layout.places[points], max(0.5, 0.006 * np.ptp(self.layout.places))
        return outlines.boxes(at - half_width, at + half_width, *self._limits)

    def _draw_axes(self, scene: Scene) -> None:
        trace, notation, size = scene.frame.trace, scene.notation, self.arrange(self.chart)
        solved = trace[-1]
        reach = bars.BarLimits.of(solved, notation)
        self.layout = layout = bars.BarLayout.of(solved, notation)
        high, caps = HEADROOM * reach.tallest, reach.caps_in_sight()
        self._limits = (-high if trace.dual.paired else 0.0, high)
        set_points(self.cap, outlines.join([layout.ceiling(side) for side in caps.values()]))

        ticks = round_ticks(self._limits, int(np.clip(size[1] // 60, 3, 7)))
        # Where ticks crowd, those that come first stay.
        ticks = (named := bars.cap_ticks(solved, notation, caps)) | ticks | named
        y = AxisSpec(self._limits, notation.symbols(trace.variant).difference, ticks)
        first, last = layout.places.min(), layout.places.max()
        points = whole_ticks((first, last), int(np.clip(size[0] // 65, 2, 10)))
        x = AxisSpec((first - 0.7, last + 0.7), "point", points, joiner=" ")
        if layout.stretches:
            names = _roles(solved, notation)
            by = "class and " if trace.variant.task == "classification" else ""
            ticks, apart = {}, (last - first) * NAME_ROOM / (size[0] - 80)
            for middle, role in layout.stretches:
                if all(abs(middle - other) >= apart for other in ticks):
                    ticks[middle] = names[role]
            x = AxisSpec(x.limits, f"points, by {by}final {y.label}", ticks)
        self.chart.lay_out(size, x, y, top=16)

        columns = np.column_stack([layout.centres, np.full(len(layout.points), np.nan)])
        pixels = layout.half_widths * self.chart.plot_size[0] / (last - first + 1.4)
        self.surface.set_targets(columns, radii=pixels, keys=layout.points)


def _roles(frame: Frame, notation: Notation) -> dict[str, str]:
    """The words for each role that a point can have."""
    at = "at" if frame.has_exact_roles else "near"
    capped = {"bounded": f"{at} {notation.cap(frame)}"} if frame.has_caps else {}
    return {"inactive": f"{at} 0", "free": "free", **capped}
