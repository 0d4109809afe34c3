"""A Matplotlib figure that is drawn on in CSS pixels, from the top left, as a browser does."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Bbox, IdentityTransform, TransformedBbox

from svm_widgets.export.paint import DASHES, SYMBOLS

PIXELS_PER_INCH = 96
POINTS_PER_PIXEL = 72 / PIXELS_PER_INCH
INK, MUTED, FAINT = "#1c1e21", "#697079", "#dfe2e6"
FONT_SIZE = 14
# Matplotlib's DejaVu Sans is this much wider than the fonts for which the charts are laid out.
_FONT_WIDTH = 1.1
# Far enough outside any page to be clipped, and near enough for every renderer.
_FAR = 1e6


def text_width(words: str) -> float:
    """In pixels, at the usual size."""
    font = FontProperties(size=FONT_SIZE / _FONT_WIDTH)
    return text_to_path.get_text_width_height_descent(words, font, ismath=False)[0]


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def x(self, share: Any) -> Any:
        return np.clip(self.left + share * self.width, -_FAR, _FAR)

    def y(self, share: Any) -> Any:
        return np.clip(self.bottom - share * self.height, -_FAR, _FAR)

    def inset(self, top: float = 0, right: float = 0, bottom: float = 0, left: float = 0) -> "Box":
        width, height = self.width - left - right, self.height - top - bottom
        return Box(self.left + left, self.top + top, max(width, 1), max(height, 1))


class Paper:
    """What is drawn later lies on top. While `clip` is set, drawing stays inside that box."""

    def __init__(self, width: float, height: float) -> None:
        self.box = Box(0, 0, width, height)
        self.clip: Box | None = None
        inches = (width / PIXELS_PER_INCH, height / PIXELS_PER_INCH)
        self.figure = Figure(inches, dpi=PIXELS_PER_INCH, facecolor="white")
        self.canvas = FigureCanvasAgg(self.figure)
        to_inches = (
            Affine2D().translate(0, -height).scale(1 / PIXELS_PER_INCH, -1 / PIXELS_PER_INCH)
        )
        self.transform = to_inches + self.figure.dpi_scale_trans

    def bbox(self, box: Box) -> TransformedBbox:
        return TransformedBbox(Bbox([[box.left, box.top], [box.right, box.bottom]]), self.transform)

    def add(self, artist: Artist) -> None:
        artist.set_zorder(1)
        if self.clip is not None:
            artist.set_clip_box(self.bbox(self.clip))
        self.figure.add_artist(artist)

    def text(
        self,
        x: float,
        y: float,
        words: str,
        color: Any = INK,
        size: float = FONT_SIZE,
        **style: Any,
    ) -> Text:
        """Text as typed, by default with its middle at height `y`."""
        style = {"va": "center_baseline", "rotation_mode": "anchor"} | style
        points = size * POINTS_PER_PIXEL / _FONT_WIDTH
        text = Text(x, y, words, color=color, size=points, transform=self.transform, **style)
        text.set_parse_math(False)
        self.add(text)
        return text

    def width_of(self, text: Text) -> float:
        pixels = text.get_window_extent(self.canvas.get_renderer()).width
        return pixels * PIXELS_PER_INCH / self.figure.dpi

    def path(
        self,
        x: Any,
        y: Any,
        stroke: Any = "none",
        width: float = 1,
        fill: Any = "none",
        dashes: str = "solid",
    ) -> None:
        """A line or an outline, broken wherever a coordinate is NaN."""
        points = np.column_stack([x, y])
        present = np.isfinite(points).all(axis=1)
        if present.sum() < 2:
            return
        codes = np.where(np.r_[False, present[:-1]], Path.LINETO, Path.MOVETO)
        pattern = DASHES[dashes]
        patch = PathPatch(
            Path(points[present], codes[present]),
            transform=self.transform,
            facecolor=fill,
            edgecolor=stroke,
            linewidth=width * POINTS_PER_PIXEL,
            # Matplotlib measures dashes in line widths.
            linestyle=(0, [part / width for part in pattern]) if pattern and width else "solid",
            joinstyle="round",
        )
        self.add(patch)

    def shapes(self, paths: Sequence[Path], fill: Any, stroke: Any, width: Any) -> None:
        style = {"facecolors": fill, "edgecolors": stroke, "linewidths": width * POINTS_PER_PIXEL}
        self.add(PathCollection(paths, transform=self.transform, **style))

    def markers(
        self,
        x: Any,
        y: Any,
        symbol: str,
        areas: Any,
        fill: Any,
        stroke: Any,
        width: Any,
        degrees: Any = None,
    ) -> None:
        paths = [SYMBOLS[symbol]]
        if degrees is not None:
            paths = [paths[0].transformed(Affine2D().rotate_deg(-turn)) for turn in degrees]
        markers = PathCollection(
            paths,
            sizes=np.atleast_1d(areas) * POINTS_PER_PIXEL**2,
            offsets=np.column_stack([x, y]),
            offset_transform=self.transform,
            transform=IdentityTransform(),
            facecolors=fill,
            edgecolors=stroke,
            linewidths=width * POINTS_PER_PIXEL,
        )
        markers.set_snap(False)  # Snapping to pixels turns a ring into a polygon.
        self.add(markers)
