"""A bar for each point's dual variable."""

import bqplot as bq
import numpy as np

from svm_widgets.session.scene import Scene
from svm_widgets.viewdata import duals as bars
from svm_widgets.viewdata import outlines
from svm_widgets.widgets.panels.side import SideView
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.chart import Chart, Ruling, round_ticks, trace_out, write

HEADROOM = 1.06


class DualsPanel(SideView):
    """The bars are one filled path per sign, which a browser redraws far faster than `Bars`."""

    name = "duals"
    title = "Dual variables"

    def build(self) -> None:
        self._bins, self._heights = bars.Bins.of(np.empty(0, dtype=int)), np.empty(0)
        self._limits = (0.0, 1.0)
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

        # Invisible columns of full height take the pointer, so that a bar of height 0 has one too.
        upright = {"x": scales["x"], "y": self.chart.shares["y"]}
        self.columns = bq.Bars(scales=upright, opacities=[0.0], padding=0.0)
        self.columns.on_hover(lambda _, event: self.pointer.hover(self._point(event)))
        self.columns.on_element_click(self._clicked)
        # Bars report no leaving, so the surroundings report the pointer's arrival instead.
        self.surroundings = theme.dots(
            self.chart.shares, size=3000**2, x=[0.5], y=[0.5], opacities=[0.0], apply_clip=False
        )
        self.surroundings.on_hover(lambda *_: self.pointer.hover(None))
        drawn = (self.lit, self.bars, self.cap, self.check, self.names)
        self.chart.build(*drawn, self.surroundings, self.columns)
        self.assemble()

    def draw(self, scene: Scene) -> None:
        frame, notation, rows = scene.current, scene.notation, scene.frame.trace.rows
        if self.is_new("axes", frame.trace, notation):
            self._draw_axes(scene)
        # Held near the axis, since a browser gives up on a path with huge coordinates.
        top = self._limits[1]
        self._heights = np.clip(bars.heights(frame, notation), -2 * top, 2 * top)
        sides = (bars.outline(*side) for side in self._bins.bars(self._heights, frame.iterate.beta))
        moved = np.sort(rows[scene.spotlight])
        theme.put(self.bars, **theme.paths(self._strips(moved), *sides))

        names = [] if scene.fleeting else [(row, top, str(row)) for row in moved]
        if len(names) == 2 and np.ptp(moved) * self.chart.plot_size[0] < 40 * np.ptp(rows):
            names = [(moved.mean(), top, f"{moved[0]}, {moved[1]}")]
        write(self.names, names)

        checked = []
        if scene.check is not None:
            checked = self._bins.bars(bars.heights(scene.check, notation), scene.check.iterate.beta)
        trace_out(self.check, outlines.join([bars.tops(*side) for side in checked]))
        free, bounded = (np.count_nonzero(frame.role == role) for role in ("free", "bounded"))
        at = "at" if frame.has_exact_roles else "near"
        self.headline = f"{len(rows) - free - bounded:,} {at} 0 · {free:,} free"
        if np.isfinite(frame.trace.dual.upper[0]):
            self.headline += f" · {bounded:,} {at} {notation.cap(frame)}"

    def highlight(self, point: int | None) -> None:
        trace_out(self.lit, self._strips(self._bins.rows[[] if point is None else [point]]))

    def _point(self, event: dict) -> int | None:
        """None for a bar that has gone while its event was on the way."""
        bar, bins = event["data"]["index"], self._bins
        return bins.tallest_point(self._heights, bar) if bar < len(bins.starts) else None

    def _clicked(self, _: object, event: dict) -> None:
        if (point := self._point(event)) is not None:
            self.pointer.click(point)

    def _strips(self, rows: np.ndarray) -> np.ndarray:
        """Strips of the plot's full height, wide enough to see among many bars."""
        low, high = self._limits
        half_width = max(0.5, 0.006 * (np.ptp(self._bins.rows) + 1))
        return bars.outline(rows, np.full(len(rows), high - low), half_width) + np.array([0, low])

    def _draw_axes(self, scene: Scene) -> None:
        trace, notation, size = scene.frame.trace, scene.notation, self.arrange(self.chart)
        solved, rows = trace[-1], trace.rows
        reach = bars.Reach.of(solved, notation)
        self._bins = bins = bars.Bins.of(rows)
        high = HEADROOM * reach.tallest
        self._limits = (-high if trace.dual.paired else 0.0, high)
        theme.put(self.columns, x=bins.centres, y=np.ones(len(bins.starts)))

        caps = reach.caps_in_sight()
        trace_out(self.cap, outlines.join([bars.ceiling(rows, side) for side in caps.values()]))
        ticks = round_ticks(self._limits, int(np.clip(size[1] // 60, 3, 7)))
        # Where ticks crowd, those that come first stay.
        ticks = (named := bars.cap_ticks(solved, notation, caps)) | ticks | named
        label = " − ".join(dict.fromkeys(notation.symbols(trace.variant).multipliers))
        points = round_ticks((rows[0], rows[-1]), int(np.clip(size[0] // 65, 2, 10)))
        points = {at: name for at, name in points.items() if at % 1 == 0}
        self.chart.lay_out(
            size,
            Ruling((rows[0] - 0.7, rows[-1] + 0.7), "point", points, joiner=" "),
            Ruling(self._limits, label, ticks),
            f"Each bar: the tallest of {bins.size:,}" if bins.size > 1 else "",
            top=32 if bins.size > 1 else 16,
        )
