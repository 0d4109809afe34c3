"""Each kind of bqplot mark, drawn on paper as bqplot draws it in a browser."""

from collections.abc import Callable
from io import BytesIO

import numpy as np
from matplotlib.path import Path
from PIL import Image

from svm_widgets.export import paint
from svm_widgets.export.layout import Box
from svm_widgets.export.paper import Paper
from svm_widgets.export.sheet import Part

# Text of this colour lies over other marks, and the style sheet backs it with paper.
_OVER_MARKS = "--svmw-label"
_BACKING = {"facecolor": "white", "alpha": 0.75, "linewidth": 0, "boxstyle": "round,pad=0.1"}
_ALIGN = {"start": "left", "middle": "center", "end": "right"}


def draw_mark(paper: Paper, mark: Part, box: Box) -> None:
    x, y = box.x(mark.scales["x"].share(mark.x)), box.y(mark.scales["y"].share(mark.y))
    count = min(x.shape[-1], y.shape[-1])  # bqplot stops where the shorter of the two does.
    paper.clip = box if mark.apply_clip else None
    _TRANSLATORS[mark.kind](paper, mark, box, x[..., :count], y[..., :count])
    paper.clip = None


def _lines(paper: Paper, mark: Part, box: Box, xs: np.ndarray, ys: np.ndarray) -> None:
    xs, ys = np.broadcast_arrays(np.atleast_2d(xs), np.atleast_2d(ys))
    strokes = paint.cycled(mark.colors, mark.opacities, len(xs))
    fills = paint.cycled(mark.fill_colors or mark.colors, mark.fill_opacities, len(xs))
    for row, (x, y) in enumerate(zip(xs, ys, strict=True)):
        if mark.fill == "inside":
            paper.area(x, y, fills[row])
        elif mark.fill == "between" and row + 1 < len(xs):
            paper.area(np.r_[x, xs[row + 1][::-1]], np.r_[y, ys[row + 1][::-1]], fills[row])
        elif mark.fill in ("bottom", "top"):
            edge = getattr(box, mark.fill)
            paper.area(np.r_[x[0], x, x[-1]], np.r_[edge, y, edge], fills[row])
        if mark.stroke_width:
            u, v = (np.r_[x, x[0]], np.r_[y, y[0]]) if mark.close_path else (x, y)
            paper.line(u, v, strokes[row], mark.stroke_width, mark.line_style)
        if mark.marker:
            paper.markers(x, y, mark.marker, mark.marker_size, strokes[row], "none", 0)


def _fill_and_stroke(mark: Part, count: int) -> tuple[np.ndarray, np.ndarray]:
    fill, stroke = mark.colors if mark.fill else [], [mark.stroke] if mark.stroke else mark.colors
    return paint.cycled(fill, mark.opacities, count), paint.cycled(stroke, mark.opacities, count)


def _scatter(paper: Paper, mark: Part, box: Box, x: np.ndarray, y: np.ndarray) -> None:
    colors = _fill_and_stroke(mark, len(x))
    paper.markers(x, y, mark.marker, mark.default_size, *colors, mark.stroke_width)


def _bars(paper: Paper, mark: Part, box: Box, x: np.ndarray, y: np.ndarray) -> None:
    width = (np.abs(np.diff(x)).min() if len(x) > 1 else box.width / 2) * (1 - mark.padding)
    left = x - width * {"left": 1, "center": 0.5, "right": 0}[mark.align]
    base = box.y(np.nan_to_num(mark.scales["y"].share(mark.base)))
    paths = [
        Path([(u, base), (u + width, base), (u + width, v), (u, v), (u, base)], closed=True)
        for u, v in zip(left, np.where(np.isnan(y), base, y), strict=True)
    ]
    outline = mark.stroke_width if mark.stroke or not mark.fill else 0
    paper.shapes(paths, *_fill_and_stroke(mark, len(x)), outline)


def _label(paper: Paper, mark: Part, box: Box, x: np.ndarray, y: np.ndarray) -> None:
    colors = paint.cycled(mark.colors, mark.opacities, len(x))
    style = {"ha": _ALIGN[mark.align], "weight": mark.font_weight, "rotation": -mark.rotate_angle}
    if any(_OVER_MARKS in color for color in mark.colors):
        style["bbox"] = _BACKING
    texts = () if mark.text is None else mark.text
    for u, v, words, color in zip(
        x + mark.x_offset, y + mark.y_offset, texts, colors, strict=False
    ):
        if np.isfinite(u + v):
            paper.text(u, v, str(words), color, mark.default_size, **style)


def _image(paper: Paper, mark: Part, box: Box, x: np.ndarray, y: np.ndarray) -> None:
    area = Box(x.min(), y.min(), np.ptp(x), np.ptp(y))
    if mark.image and area.width > 0 and area.height > 0:
        pixels = np.asarray(Image.open(BytesIO(mark.image)).convert("RGBA"))
        if pixels[..., 3].any():
            paper.image(pixels, area, mark.pixelated)


_TRANSLATORS: dict[str, Callable[[Paper, Part, Box, np.ndarray, np.ndarray], None]] = {
    "Lines": _lines,
    "Scatter": _scatter,
    "Bars": _bars,
    "Label": _label,
    "Image": _image,
}
