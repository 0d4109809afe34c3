"""Part of a Matplotlib figure that is drawn on in CSS pixels, from the top left."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import PathCollection
from matplotlib.font_manager import FontProperties
from matplotlib.image import BboxImage
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Bbox, IdentityTransform, Transform, TransformedBbox

from svm_widgets.export.layout import Box
from svm_widgets.export.paint import DASHES, SYMBOLS

INK, MUTED, FAINT = "#1c1e21", "#697079", "#dfe2e6"
FONT_SIZE = 14
# Matplotlib's DejaVu Sans is this much wider than the fonts for which the charts are laid out.
FONT_WIDTH = 1.1


@lru_cache(maxsize=1024)
def text_width(words: str, size: float = FONT_SIZE, weight: str = "normal") -> float:
    """In pixels."""
    font = FontProperties(size=size / FONT_WIDTH, weight=weight)
    return text_to_path.get_text_width_height_descent(words, font, ismath=False)[0]


class Paper:
    """What is drawn later lies on top. While `clip` is set, drawing stays inside that box.

    `locate` turns pixels into the coordinates that the artists keep, and `transform` turns those
    into the figure's. A pixel is `points` printer's points, and `take` gets each artist.
    """

    def __init__(
        self, locate: Transform, transform: Transform, points: float, take: Callable[[Artist], Any]
    ) -> None:
        self.locate, self.transform, self.points, self._take = locate, transform, points, take
        self.clip: Box | None = None

    def font_points(self, size: float) -> float:
        return size * self.points / FONT_WIDTH

    def text(
        self,
        x: float,
        y: float,
        words: str,
        color: Any = INK,
        size: float = FONT_SIZE,
        **style: Any,
    ) -> None:
        """Text as typed, by default with its middle at height `y`."""
        if words:
            style = {"va": "center_baseline", "rotation_mode": "anchor"} | style
            style |= {"size": self.font_points(size), "parse_math": False, "usetex": False}
            ((x, y),) = self._located([x], [y])
            self._add(Text(x, y, words, color=color, transform=self.transform, **style))

    def line(self, x: Any, y: Any, color: Any, width: float = 1, dashes: str = "solid") -> None:
        """It is broken wherever a coordinate is NaN."""
        pattern = DASHES[dashes]
        line = Line2D(
            *self._located(x, y).T,
            transform=self.transform,
            color=color,
            linewidth=width * self.points,
            # Matplotlib measures dashes in line widths.
            linestyle=(0, [part / width for part in pattern]) if pattern else "solid",
            solid_capstyle="butt",
        )
        self._add(line)

    def area(self, x: Any, y: Any, color: Any) -> None:
        """Polygons, with NaN between each two."""
        points = self._located(x, y)
        present = np.isfinite(points).all(axis=1)
        if present.sum() > 2:
            codes = np.where(np.r_[False, present[:-1]], Path.LINETO, Path.MOVETO)
            path = Path(points[present], codes[present])
            self._add(PathPatch(path, transform=self.transform, facecolor=color, linewidth=0))

    def shapes(self, paths: Sequence[Path], fill: Any, stroke: Any, width: float) -> None:
        style = {"facecolors": fill, "edgecolors": stroke, "linewidths": width * self.points}
        located = [self.locate.transform_path(path) for path in paths]
        self._add(PathCollection(located, transform=self.transform, **style))

    def markers(
        self, x: Any, y: Any, symbol: str, area: float, fill: Any, stroke: Any, width: float
    ) -> None:
        markers = PathCollection(
            [SYMBOLS[symbol]],
            sizes=[area * self.points**2],
            offsets=self._located(x, y),
            offset_transform=self.transform,
            transform=IdentityTransform(),
            facecolors=fill,
            edgecolors=stroke,
            linewidths=width * self.points,
        )
        markers.set_snap(False)  # Snapping to pixels turns a ring into a polygon.
        self._add(markers)

    def image(self, pixels: np.ndarray, box: Box, is_sharp: bool) -> None:
        """`pixels` has its top row first."""
        smoothing = "nearest" if is_sharp else "bilinear"
        image = BboxImage(self._bbox(box), interpolation=smoothing, origin="upper")
        image.set_data(pixels)
        self._add(image)

    def _located(self, x: Any, y: Any) -> np.ndarray:
        return self.locate.transform(np.column_stack([x, y]))

    def _bbox(self, box: Box) -> TransformedBbox:
        corners = self._located([box.left, box.right], [box.bottom, box.top])
        return TransformedBbox(Bbox(np.sort(corners, axis=0)), self.transform)

    def _add(self, artist: Artist) -> None:
        artist.set_zorder(1)
        self._take(artist)
        artist.set_clip_on(self.clip is not None)
        if self.clip is not None:
            artist.set_clip_box(self._bbox(self.clip))
