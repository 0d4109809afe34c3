"""Pictures on Matplotlib's own axes, in data units, so that a user can draw on them."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Affine2D

from svm_widgets.export import layout
from svm_widgets.export.axes import ticks
from svm_widgets.export.blocks import draw_blocks
from svm_widgets.export.layout import PIXELS_PER_INCH, SMALLEST_DATA, Box
from svm_widgets.export.marks import draw_mark
from svm_widgets.export.paper import FAINT, FONT_SIZE, INK, MUTED, Paper
from svm_widgets.export.sheet import Picture, Plot, Scale, Size

Painter = Callable[[Size], Picture]
"""Draws one view at a size."""

# A chart's usual margins across and down, in pixels.
_MARGINS = np.array([72, 44])
_WHOLE_FIGURE = (7.0, 5.0)


def plot(painters: Sequence[Painter], ax: Any) -> Any:
    """Draw the views into `ax`, which is None, an Axes or several; return those with a chart."""
    if ax is None:
        ax = _new_axes(len(painters))
    given = list(np.ravel(np.array(ax, dtype=object)))
    if not given or not all(isinstance(each, Axes) for each in given):
        raise ValueError(f"ax={ax!r} is no Matplotlib Axes; make one with plt.subplots().")
    if len(painters) == 1:
        used = _draw_view(painters[0], given)
    else:
        places = zip(painters, _one_each(given, len(painters)), strict=True)
        used = [each for painter, own in places for each in _draw_view(painter, [own])]
    return used[0] if len(used) == 1 else np.array(used, dtype=object)


def _new_axes(count: int) -> Any:
    from matplotlib import pyplot

    width, height = _WHOLE_FIGURE[0] * max(1, 0.6 * count), _WHOLE_FIGURE[1]
    edges = {"left": 0.9 / width, "right": 1 - 0.2 / width, "bottom": 0.11, "top": 0.88}
    return pyplot.subplots(1, count, figsize=(width, height), gridspec_kw=edges)[1]


def _pixels(ax: Axes) -> np.ndarray:
    """The size of the room that `ax` has been given."""
    figure = ax.figure
    dots = np.multiply(ax.get_position(original=True).size, figure.bbox.size)
    return dots * PIXELS_PER_INCH / figure.dpi


def _one_each(given: list[Axes], count: int, is_stacked: bool = False) -> list[Axes]:
    """`count` axes: those given, or new ones that take the place of the only one."""
    if len(given) == count:
        return given
    if len(given) > 1:
        raise ValueError(
            f"ax has {len(given)} Axes, and this view has {count} "
            f"chart{'s' if count > 1 else ''}; give {f'{count}, or ' if count > 1 else ''}one."
        )
    (ax,) = given
    gap = min((_MARGINS[int(is_stacked)] + 12) / _pixels(ax)[int(is_stacked)], 0.5 / count)
    share = (1 - gap * (count - 1)) / count
    starts = [at * (share + gap) for at in range(count)]
    places = [(0, 1 - share - at, 1, share) if is_stacked else (at, 0, share, 1) for at in starts]
    ax.set_axis_off()
    return [ax.inset_axes(place) for place in places]


def _draw_view(painter: Painter, given: list[Axes]) -> list[Axes]:
    """The view is drawn so large that its charts, less their margins, are the axes' size."""
    room = _pixels(given[0])
    zoom = min(1.0, *(room / (SMALLEST_DATA - _MARGINS)))
    size = room / zoom + _MARGINS
    if len(given) > 1:
        size[0] = max(size[0], 350) * len(given)  # Wide enough for a view to show all its charts.
    picture = painter((size[0], size[1]))
    if len(picture.plots) == len(given) == 1:
        margin = picture.plots[0].margin
        size = room / zoom + (margin["left"] + margin["right"], margin["bottom"])
        picture = painter((size[0], size[1]))
    axes = _one_each(given, len(picture.plots) or 1, picture.is_stacked)
    if not picture.plots:
        box = Box(0, 0, *(room / zoom))
        axes[0].set(xlim=(0, 1), ylim=(0, 1))
        axes[0].set_axis_off()
        paper = _paper(axes[0], box)
        draw_blocks(paper, picture.blocks, box)
    whole = Box(0, -layout.HEADING if picture.title else 0, *layout.outer_size(picture))
    for ax, (chart, area) in zip(axes, layout.plot_areas(picture, whole), strict=False):
        paper = _draw_plot(ax, chart, area)
    width = room[0] * 0.75 / paper.points + _MARGINS[0] / 2
    lines = layout.wrapped(f"{picture.title}\n{picture.headline}", width, FONT_SIZE)
    size_in_points = paper.font_points(FONT_SIZE)
    given[0].set_title("\n".join(lines), size=size_in_points, parse_math=False, usetex=False)
    return axes


def _paper(ax: Axes, box: Box) -> Paper:
    """Paper on which `box` covers the axes. They keep its shape, and so a chart's equal units."""
    ax.set_box_aspect(box.height / box.width)
    points = 0.75 * min(_pixels(ax) / (box.width, box.height))
    shares = Affine2D().translate(-box.left, -box.bottom).scale(1 / box.width, -1 / box.height)
    to_data: Any = (ax.transScale + ax.transLimits).inverted().frozen()
    return Paper(shares + to_data, ax.transData, points, ax.add_artist)


def _value_at(scale: Scale, share: float) -> float:
    if scale.log:
        return scale.start * (scale.end / scale.start) ** share
    return scale.start + (scale.end - scale.start) * share


def _draw_plot(ax: Axes, chart: Plot, area: Box) -> Paper:
    """The axes reach up over the chart's key, so that a title goes above that."""
    box, x, y = area.inset(top=-chart.margin["top"]), chart.x, chart.y
    ax.set(xscale="log" if x.log else "linear", yscale="log" if y.log else "linear")
    ax.set(xlim=(x.start, x.end), ylim=(y.start, _value_at(y, box.height / area.height)))
    paper = _paper(ax, box)
    font = paper.font_points(FONT_SIZE)
    words: dict[str, Any] = {"size": font, "parse_math": False, "usetex": False}
    ax.tick_params(color=FAINT, labelcolor=MUTED, labelsize=font)
    ax.minorticks_off()
    ax.grid(False)
    ax.spines[:].set_visible(False)
    ax.spines[:].set_color(MUTED)
    ax.spines[["left", "right"]].set_bounds(y.start, y.end)
    ax.xaxis.set_ticks([])
    ax.yaxis.set_ticks([])
    for part in chart.axes:
        axis = ax.yaxis if part.side in ("left", "right") else ax.xaxis
        named = ticks(part)
        axis.set_ticks(list(named), list(named.values()), **words)
        axis.set_label_text(part.label, color=INK, **words)
        ax.spines["left" if axis is ax.yaxis else "bottom"].set_visible(True)
        if part.grid_lines != "none":
            axis.grid(True, color=FAINT)
    ax.set_axisbelow(True)
    for mark in chart.marks:
        draw_mark(paper, mark, area)
    return paper
