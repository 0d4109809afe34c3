"""A ring round each free support vector, and a box round each one at its cap.

They are loud while they are rare, and left out where they would bury the points.
"""

import numpy as np

from svm_widgets.traces.shown import Shown
from svm_widgets.viewdata import outlines
from svm_widgets.viewdata.canvas import Canvas
from svm_widgets.viewdata.data import has_slack
from svm_widgets.widgets.panels.data.layer import Depth, Layer
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.chart import Entries, set_paths

# The least room, in square pixels, for each ring if it is to be loud or drawn at all, and a box.
LOUD_RING, QUIET_RING, BOX = 7000, 2000, 9000
# So few are always loud, and more boxes than so many are never drawn.
RARE, MOST_BOXES = 5, 30
# Where a free and a bounded support vector are, at the optimum.
PLACES = {
    "classification": ("on the margin", "past the margin"),
    "regression": ("on the tube's edge", "outside the tube"),
    "novelty": ("on the boundary", "outside it"),
}


class Support(Layer):
    name = "support"

    def build(self) -> None:
        self.rings = self.add(Depth.RINGS, theme.line(self.scales, colors=[theme.INK, theme.MUTED]))

    def _measure(self, canvas: Canvas) -> None:
        """The solved model decides, so that the look holds still during play."""
        is_exact = canvas.plane.is_exact
        if self.is_new(canvas.points, canvas.setup.notation, is_exact):
            roles, area = canvas.solved.role[canvas.is_drawn], canvas.size[0] * canvas.size[1]
            free, bounded = (np.count_nonzero(roles == role) for role in ("free", "bounded"))
            # An exact picture has the free ones in a row, where rings run together sooner.
            room = area / 3 if is_exact else area
            self._is_loud = free <= max(room / LOUD_RING, RARE)
            self._most_rings = max(room / QUIET_RING, RARE)
            self._has_rings = free <= self._most_rings
            self._has_boxes = bounded <= np.clip(area / BOX, RARE, MOST_BOXES)
            self._is_absent = not free, not bounded
            self._tallest = np.abs(Shown(canvas.solved, canvas.setup.notation).heights).max() or 1.0

    def key(self, canvas: Canvas) -> Entries:
        self._measure(canvas)
        ring, box = _meanings(canvas)
        if canvas.frame.is_last:
            ring, box = ("" if self._is_absent[0] else ring), ("" if self._is_absent[1] else box)
        entries = [(f"○ {ring}", theme.INK)] if self._has_rings and ring else []
        if self._has_boxes and box:
            entries.append((f"□ {box}", theme.MUTED))
        elif not self._has_rings or box:
            entries.append(("solid: support vector", theme.MUTED))
        return () if canvas.is_compact else entries

    def draw(self, canvas: Canvas) -> None:
        self._measure(canvas)
        frame, marker = canvas.frame, (canvas.marker_area / np.pi) ** 0.5
        shares = np.abs(Shown(frame, canvas.setup.notation).heights) / self._tallest
        least = (
            max(1.7 * marker, 5.5 if canvas.is_compact else 8) if self._is_loud else 1.6 * marker
        )
        radii = least * np.sqrt(1 + np.minimum(shares, 1.0) * (0.9 if self._is_loud else 0.4))
        free = canvas.is_drawn & (frame.role == "free") & self._has_rings
        # On the way, a solver that moves every variable makes nearly all of them free.
        free &= np.count_nonzero(free) <= 2 * self._most_rings
        bounded = canvas.is_drawn & (frame.role == "bounded") & self._has_boxes
        rings = outlines.stamps(outlines.CIRCLE, canvas.spots[free], radii[free], canvas.pixel)
        boxes = outlines.stamps(outlines.SQUARE, canvas.spots[bounded], 2.1 * marker, canvas.pixel)
        width = 1.8 if self._is_loud and not canvas.is_compact else 1.1
        set_paths(self.rings, rings, boxes, compact=True, stroke_width=width, opacities=[1, 0.7])


def _meanings(canvas: Canvas) -> tuple[str, str]:
    """Of a ring and of a box. Short of the optimum they say nothing of where a point is."""
    frame, notation = canvas.frame, canvas.setup.notation
    variant, has_caps = frame.variant, frame.has_caps
    symbol = notation.symbols(variant).multipliers[0][0]
    if frame.is_last and not frame.trace.dual.squared:
        has_no_tube = variant.task == "regression" and not frame.epsilon
        ring, box = ("on the curve", "off it") if has_no_tube else PLACES[variant.task]
        if (~has_slack(frame) & (frame.role == "bounded")).any():
            box = f"on or {box}"
    elif has_caps:
        cap = notation.cap(frame).removeprefix("the ")
        equals = "=" if frame.has_exact_roles else "≈"
        ring, box = f"0 < {symbol} < {cap}", f"{symbol} {equals} {cap}"
    else:
        ring, box = "support vector" if frame.is_last else f"{symbol} > 0", ""
    return ring, box if has_caps else ""
