"""A bar for each point's dual variable."""

import re

import bqplot as bq
import numpy as np

from svm_widgets.session.scene import Scene
from svm_widgets.viewdata import duals as bars
from svm_widgets.viewdata import outlines
from svm_widgets.viewdata.outlines import NO_PATH
from svm_widgets.widgets.panels.base import View
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.theme import paths, put

HEADROOM = 1.08


class DualsPanel(View):
    """The bars are one filled path per sign, which a browser redraws far faster than `Bars`."""

    name = "duals"
    title = "Dual variables"

    def build(self) -> None:
        self._drawn: tuple[object, object] = (None, None)
        self._rows = np.empty(0, dtype=int)
        self._bins, self._heights = bars.Bins.of(self._rows), np.empty(0)
        self._limits = (0.0, 1.0)
        self._is_compact = False

        scales = theme.scales()
        # Heights as shares of the plot, which need no update when the axis changes.
        shares = {"x": scales["x"], "y": theme.scale()}
        # Strips behind the bars that have moved, and then the bars by sign.
        colors = [theme.MOVED, theme.POSITIVE, theme.NEGATIVE]
        self.bars = theme.area(scales, theme.INK, fill_colors=colors, fill_opacities=[0.22, 1, 1])
        self.names = theme.text(
            scales, theme.MOVED, align="middle", font_weight="bold", y_offset=-8
        )
        self.lit = theme.area(scales, theme.SELECTED, 0.2, stroke_width=2)
        self.cap = theme.line(scales, theme.MUTED, line_style="dashed")
        self.notes = theme.text(shares, theme.MUTED, x_offset=5)
        self.check = theme.line(scales, theme.CHECK, stroke_width=3)
        self.axes = [
            theme.axis(scales["x"], tick_format="d"),
            theme.axis(scales["y"], side="left", label_offset="50px"),
        ]

        # Invisible columns of full height take the pointer, so that a bar of height 0 has one too.
        self.columns = bq.Bars(scales=shares, opacities=[0.0], padding=0.0)
        self.columns.on_hover(lambda _, event: self.pointer.hover(self._point(event)))
        self.columns.on_element_click(self._clicked)
        # Bars report no leaving, so the surroundings report the pointer's arrival instead.
        self.surroundings = theme.dots(
            theme.scales(), size=2000**2, x=[0.5], y=[0.5], opacities=[0.0], apply_clip=False
        )
        self.surroundings.on_hover(lambda *_: self.pointer.hover(None))

        drawn = [self.lit, self.bars, self.cap, self.check, self.notes, self.names]
        self.show(
            theme.figure(
                [*drawn, self.surroundings, self.columns], self.axes, right=34, top=17, left=66
            )
        )

    def draw(self, scene: Scene) -> None:
        frame, notation = scene.current, scene.notation
        if self._drawn[0] is not frame.trace or self._drawn[1] is not notation:
            self._drawn = (frame.trace, notation)
            self._draw_axes(scene)
        heights, beta, rows = bars.heights(frame, notation), frame.iterate.beta, self._rows
        # Held near the axis, since a browser gives up on a path with huge coordinates.
        reach = 2 * self._limits[1] * self._bins.size
        heights = np.clip(heights, -reach, reach)
        self._heights, bins = heights, self._bins
        sides = (
            bars.outline(bins.centres[side != 0], side[side != 0], bins.half_width)
            for side in bins.by_sign(heights, beta, frame.trace.dual.paired)
        )
        moved = np.sort(rows[scene.spotlight])
        put(self.bars, **paths(self._columns(moved), *sides))

        moved = moved[:0] if scene.fleeting else moved
        names = moved.astype(str)
        if len(moved) == 2 and np.ptp(moved) < 0.07 * np.ptp(rows):
            moved, names = moved.mean(keepdims=True), np.array([", ".join(names)])
        put(self.names, x=moved, y=np.full(len(moved), self._limits[1]), text=names)

        checked = NO_PATH
        if scene.check is not None:
            theirs = bins.means(bars.heights(scene.check, notation))
            checked = bars.tops(bins.centres, theirs, bins.half_width)
        put(self.check, **paths(checked))
        free, bounded = (np.count_nonzero(frame.role == role) for role in ("free", "bounded"))
        self.headline = f"{len(rows) - free - bounded:,} at 0, {free:,} free"
        if np.isfinite(frame.trace.dual.upper[0]):
            self.headline += f", {bounded:,} at {notation.cap(frame)}"
            self.headline += "" if len(self.cap.x) else " (off the scale)"

    def highlight(self, point: int | None) -> None:
        put(self.lit, **paths(self._columns(self._rows[[] if point is None else [point]])))

    def make_compact(self) -> None:
        self._is_compact = True
        put(self.widget, fig_margin=self.widget.fig_margin | {"bottom": 22, "right": 28})

    def _point(self, event: dict) -> int | None:
        """None for a bar that has gone while its event was on the way."""
        bar, bins = event["data"]["index"], self._bins
        return bins.tallest_point(self._heights, bar) if bar < len(bins.starts) else None

    def _clicked(self, _: object, event: dict) -> None:
        if (point := self._point(event)) is not None:
            self.pointer.click(point)

    def _columns(self, rows: np.ndarray) -> np.ndarray:
        """Strips of the plot's full height, wide enough to see among many bars."""
        low, high = self._limits
        half_width = max(0.5, 0.006 * (self._rows[-1] - self._rows[0] + 1))
        return bars.outline(rows, np.full(len(rows), high - low), half_width) + np.array([0, low])

    def _draw_axes(self, scene: Scene) -> None:
        trace, notation = scene.frame.trace, scene.notation
        solved, paired = trace[-1], trace.dual.paired
        reach = bars.Reach.of(solved, notation)
        self._bins = bins = bars.Bins.of(trace.rows)
        if bins.size > 1:
            means = bins.by_sign(bars.heights(solved, notation), solved.iterate.beta, paired)
            tallest = bars.round_up(1.1 * float(np.abs(means).max())) or reach.tallest
            reach = bars.Reach(min(tallest, reach.tallest), reach.caps)
        high = HEADROOM * reach.tallest
        low = -high if paired else 0.0
        rows, left, right = trace.rows, trace.rows[0] - 0.7, trace.rows[-1] + 0.7
        self._rows, self._limits = rows, (low, high)

        up, down = notation.symbols(solved.variant).multipliers
        most = 4 if len(theme.round_ticks(low, high, 4)) > 1 else 5
        theme.set_axis(self.axes[1], low, high, f"{up} − {down}" if paired else up, ticks=most)
        theme.set_range(self.axes[0].scale, left, right)
        ticks = theme.round_ticks(rows[0], rows[-1], 4 if self._is_compact else 6)
        label = "point" if bins.size == 1 else f"point (each bar is the mean of {bins.size:,})"
        put(
            self.axes[0], label="" if self._is_compact else label, tick_values=ticks[ticks % 1 == 0]
        )
        put(self.columns, x=bins.centres, y=np.ones(len(bins.starts)))

        ceilings, levels, labels = [], [], []
        if reach.caps is not None and reach.shows_caps:
            for side, caps in enumerate(reach.caps):
                if caps.min() > reach.tallest:
                    continue
                sign, n = (-1 if side else 1), len(caps)
                cap = notation.cap(solved, slice(side * n, (side + 1) * n))
                ceilings.append(bars.ceiling(rows, sign * caps))
                levels.append(round((sign * caps[-1] - low) / (high - low), 6))
                labels.append(self._cap_label(cap, sign))
        longest = max((len(label) for label in labels if label != "cap"), default=0)
        right_margin = max(28 if self._is_compact else 34, 10 * longest)
        put(self.widget, fig_margin=self.widget.fig_margin | {"right": right_margin})
        put(self.cap, **paths(outlines.join(ceilings)))
        put(self.notes, x=np.full(len(levels), right), y=np.array(levels), text=np.array(labels))

    def _cap_label(self, cap: str, sign: int) -> str:
        """A cap's name with its sign, if it has a name and there is room for it."""
        is_name = len(cap) == 1 or not (cap[-1].isdigit() or " " in cap)
        if not is_name or (self._is_compact and len(cap) > 1):
            return "" if is_name else "cap"
        if sign > 0:
            return cap
        turned = re.sub(r"\(1−(.)\)", r"(\1−1)", cap)  # Shorter than −(1−τ).
        return "−" + cap if turned == cap else turned
