"""Each kind of bqplot mark, drawn on paper as bqplot draws it in a browser."""

from collections.abc import Callable
from io import BytesIO

import numpy as np
from matplotlib.cbook import pts_to_midstep, pts_to_poststep, pts_to_prestep
from matplotlib.image import BboxImage
from matplotlib.path import Path
from PIL import Image

from svm_widgets.export import paint
from svm_widgets.export.paper import Box, Paper
from svm_widgets.export.sheet import Part

# Text of this colour lies over other marks, and the style sheet backs it with paper.
_OVER_MARKS = "--svmw-label"
_STEPS = {"step": pts_to_midstep, "step-before": pts_to_prestep, "step-after": pts_to_poststep}
_ALIGN = {"start": "left", "middle": "center", "end": "right"}


def draw_mark(paper: Paper, mark: Part, box: Box) -> None:
    if mark.kind not in _TRANSLATORS:
        raise ValueError(
            f"A bqplot {mark.kind} cannot be exported; draw it with {', '.join(_TRANSLATORS)}."
        )
    paper.clip = box if mark.apply_clip else None
    _TRANSLATORS[mark.kind](paper, mark, box)
    paper.clip = None


def _places(mark: Part, box: Box) -> tuple[np.ndarray, np.ndarray]:
    """The mark's points in pixels. Like bqplot, it stops where the shorter of x and y does."""
    x, y = box.x(mark.scales["x"].share(mark.x)), box.y(mark.scales["y"].share(mark.y))
    count = min(x.shape[-1], y.shape[-1])
    return x[..., :count], y[..., :count]


def _mapped(mark: Part, name: str, low: float, high: float, count: int) -> np.ndarray | None:
    """A trait that goes through a scale of its own, such as size, or None if it has none."""
    if name not in mark.scales or getattr(mark, name) is None:
        return None
    shares = np.resize(mark.scales[name].share(getattr(mark, name)), count)
    return low + (high - low) * shares


def _colors(mark: Part, count: int) -> np.ndarray:
    if "color" in mark.scales and mark.color is not None:
        return np.resize(paint.scaled(mark.scales["color"], mark.color), (count, 4))
    return paint.cycled(mark.colors, count)


def _opacities(values: np.ndarray | list[float], count: int) -> np.ndarray:
    return np.resize(np.array(values if len(values) else [1], dtype=float), count)


def _faded(colors: np.ndarray, opacities: np.ndarray) -> np.ndarray:
    return np.column_stack([colors[:, :3], colors[:, 3] * np.clip(opacities, 0, 1)])


def _element_styles(
    mark: Part, fill: np.ndarray, stroke: np.ndarray, opacity: np.ndarray, element: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The fill, stroke and stroke width of each element, with the mark's selection applied."""
    fill, stroke, width = fill.copy(), stroke.copy(), np.full(len(fill), float(mark.stroke_width))
    if mark.selected is not None:
        chosen = np.isin(element, mark.selected)
        for which, style in ((chosen, mark.selected_style), (~chosen, mark.unselected_style)):
            for name, colors in (("fill", fill), ("stroke", stroke)):
                if name in style:
                    colors[which] = paint.color(style[name])
            for name, numbers in (("opacity", opacity), ("stroke-width", width)):
                if name in style:
                    numbers[which] = float(str(style[name]).removesuffix("px"))
    return _faded(fill, opacity), _faded(stroke, opacity), width


def _lines(paper: Paper, mark: Part, box: Box) -> None:
    xs, ys = np.broadcast_arrays(*map(np.atleast_2d, _places(mark, box)))
    count = len(xs)
    opacities = _opacities(mark.opacities, count)
    strokes = _faded(_colors(mark, count), opacities)
    fills = paint.cycled(mark.fill_colors or mark.colors, count)
    fills = _faded(fills, _opacities(mark.fill_opacities, count))
    for row, (x, y) in enumerate(zip(xs, ys, strict=True)):
        if not len(x) or (len(mark.curves_subset) and row not in mark.curves_subset):
            continue
        u, v = _STEPS[mark.interpolation](x, y) if mark.interpolation in _STEPS else (x, y)
        if mark.fill == "inside":
            paper.path(u, v, fill=fills[row])
        elif mark.fill == "between" and row + 1 < count:
            paper.path(np.r_[x, xs[row + 1][::-1]], np.r_[y, ys[row + 1][::-1]], fill=fills[row])
        elif mark.fill in ("bottom", "top"):
            edge = getattr(box, mark.fill)
            paper.path(np.r_[u[0], u, u[-1]], np.r_[edge, v, edge], fill=fills[row])
        if mark.close_path:
            u, v = np.r_[u, u[0]], np.r_[v, v[0]]
        if mark.stroke_width:
            paper.path(u, v, strokes[row], mark.stroke_width, dashes=mark.line_style)
        if mark.marker:
            paper.markers(x, y, mark.marker, mark.marker_size, strokes[row], "none", 0)


def _scatter(paper: Paper, mark: Part, box: Box) -> None:
    x, y = _places(mark, box)
    if not (count := len(x)):
        return
    colors = _colors(mark, count)
    opacity = _mapped(mark, "opacity", 0.2, 1, count)
    style = _element_styles(
        mark,
        fill=colors if mark.fill else paint.cycled([None], count),
        stroke=paint.cycled([mark.stroke], count) if mark.stroke else colors,
        opacity=_opacities(mark.opacities, count) if opacity is None else opacity,
        element=np.arange(count),
    )
    sizes = _mapped(mark, "size", mark.default_size / 10, mark.default_size, count)
    sizes = mark.default_size if sizes is None else np.fmax(sizes, 0)
    paper.markers(x, y, mark.marker, sizes, *style, _mapped(mark, "rotation", 0, 180, count))
    if mark.display_names and mark.names is not None:
        gap = np.sqrt(mark.default_size) / 2
        for place in zip(x + gap, y - gap, map(str, mark.names), strict=False):
            paper.text(*place, va="baseline")


def _bars(paper: Paper, mark: Part, box: Box) -> None:
    if not (count := min(len(mark.x), np.shape(mark.y)[-1])):
        return
    heights = np.nan_to_num(np.atleast_2d(mark.y)[:, :count] - mark.base)
    series, element = np.indices(heights.shape)
    centres = mark.scales["x"].share(mark.x[:count])
    slot = np.abs(np.diff(centres)).min() if count > 1 else 0.5
    width = slot * (1 - mark.padding)
    left = centres[element] - width * {"left": 1, "center": 0.5, "right": 0}[mark.align]
    if mark.type == "grouped":
        width /= len(heights)
        left, ends = left + width * series, heights
    else:
        up, down = np.cumsum(heights.clip(min=0), axis=0), np.cumsum(heights.clip(max=0), axis=0)
        ends = np.where(heights < 0, down, up)
    start, end = (mark.scales["y"].share(mark.base + at) for at in (ends - heights, ends))
    along = np.stack([left, left + width, left + width, left, left], axis=-1)
    across = np.nan_to_num(np.stack([start, start, end, end, start], axis=-1))
    if mark.orientation == "horizontal":
        along, across = across, along
    corners = np.stack([box.x(along), box.y(across)], axis=-1).reshape(-1, 5, 2)

    def owner(mode: str) -> np.ndarray:
        by_series = mode == "element" or (mode == "auto" and len(heights) > 1)
        return (series if by_series else element).ravel()

    most = max(heights.shape)
    colors = _colors(mark, most)[owner(mark.color_mode)]
    outline = paint.cycled([mark.stroke], len(colors)) if mark.stroke or mark.fill else colors
    style = _element_styles(
        mark,
        fill=colors if mark.fill else paint.cycled([None], len(colors)),
        stroke=outline,
        opacity=_opacities(mark.opacities, most)[owner(mark.opacity_mode)],
        element=element.ravel(),
    )
    shown = heights.ravel() != 0
    paths = [Path(bar, closed=True) for bar in corners[shown]]
    paper.shapes(paths, *(values[shown] for values in style))


def _label(paper: Paper, mark: Part, box: Box) -> None:
    if mark.text is None:
        return
    x, y = _places(mark, box)
    colors = _faded(_colors(mark, len(x)), _opacities(mark.opacities, len(x)))
    style = {"ha": _ALIGN[mark.align], "weight": mark.font_weight, "rotation": -mark.rotate_angle}
    if any(_OVER_MARKS in color for color in mark.colors):
        style["bbox"] = {"facecolor": "white", "alpha": 0.7, "linewidth": 0, "pad": 1}
    for *place, words, color in zip(
        x + mark.x_offset, y + mark.y_offset, mark.text, colors, strict=False
    ):
        if np.isfinite(place).all():
            paper.text(place[0], place[1], str(words), color, mark.default_size, **style)


def _picture(paper: Paper, pixels: np.ndarray, x: np.ndarray, y: np.ndarray, sharp: bool) -> None:
    """`pixels`, the top row first, stretched over the range of `x` and `y`."""
    area = Box(x.min(), y.min(), np.ptp(x), np.ptp(y))
    if pixels[..., 3].any() and area.width > 0 and area.height > 0:
        image = BboxImage(paper.bbox(area), interpolation="nearest" if sharp else "bilinear")
        image.set_data(pixels)
        paper.add(image)


def _image(paper: Paper, mark: Part, box: Box) -> None:
    x, y = _places(mark, box)
    if mark.image and len(x):
        pixels = np.asarray(Image.open(BytesIO(mark.image)).convert("RGBA"))
        _picture(paper, pixels, x, y, mark.pixelated)


_TRANSLATORS: dict[str, Callable[[Paper, Part, Box], None]] = {
    "Lines": _lines,
    "Scatter": _scatter,
    "Bars": _bars,
    "Label": _label,
    "Image": _image,
}
