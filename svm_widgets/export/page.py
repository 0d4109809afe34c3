"""A `Sheet` as a Matplotlib figure: its title, pictures and caption."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from typing import Any

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.transforms import Affine2D

from svm_widgets.export import layout
from svm_widgets.export.axes import draw_axis
from svm_widgets.export.blocks import draw_blocks
from svm_widgets.export.layout import CAPTION_SIZE, EDGE, PIXELS_PER_INCH, TITLE_SIZE, Box
from svm_widgets.export.marks import draw_mark
from svm_widgets.export.paper import FONT_SIZE, INK, MUTED, Paper, text_width
from svm_widgets.export.sheet import Picture, Sheet


@contextmanager
def house_style() -> Iterator[None]:
    """Matplotlib's defaults with the user's fonts, which may hold a script that ours lacks."""
    fonts = {name: matplotlib.rcParams[name] for name in ("font.family", "font.sans-serif")}
    keep_text = {"svg.fonttype": "none", "pdf.fonttype": 42, "svg.hashsalt": "svm-widgets"}
    with matplotlib.style.context(["default", fonts | keep_text]):
        yield


def encoded(sheet: Sheet, kind: str, zoom: float = 2) -> bytes:
    """The sheet as a "png", "svg" or "pdf" file. Dots come 96 times `zoom` to the inch."""
    file = BytesIO()
    with house_style():
        figure_of(sheet).savefig(file, format=kind, dpi=zoom * PIXELS_PER_INCH)
    return file.getvalue()


def paper_on(figure: Figure, page: Box, take: Callable[[Artist], Any]) -> Paper:
    """Paper on which `page` covers the figure."""
    to_shares = Affine2D().translate(0, -page.height).scale(1 / page.width, -1 / page.height)
    return Paper(to_shares, figure.transFigure, 72 * figure.get_figwidth() / page.width, take)


def figure_of(sheet: Sheet) -> Figure:
    page, caption_top, places = layout.arrange(sheet)
    inches = sheet.inches or (page.width / PIXELS_PER_INCH, page.height / PIXELS_PER_INCH)
    figure = Figure(inches, dpi=PIXELS_PER_INCH, facecolor="white")
    paper, width = paper_on(figure, page, figure.add_artist), page.width - 2 * EDGE
    for top, words, size, weight, most in (
        (EDGE, sheet.title, TITLE_SIZE, "bold", 0),
        (caption_top, sheet.caption, CAPTION_SIZE, "normal", sheet.caption_lines),
    ):
        for number, line in enumerate(layout.wrapped(words, width + 1e-6, size, most)):
            middle = top + (number + 0.5) * size * layout.LEADING
            _line(paper, Box(EDGE, middle, width, 0), line, INK, size, weight)
    for picture, box in places:
        for draw in layers(picture, box):
            draw(paper)
    return figure


def layers(picture: Picture, box: Box) -> Iterator[partial[None]]:
    """The functions of a `Paper` that draw `picture` in `box`, from the back to the front."""
    if picture.title:
        top = Box(box.left, box.top + 14, box.width, 0)
        yield partial(_line, box=top, words=picture.title, weight="bold")
        yield partial(_line, box=top.inset(top=18), words=picture.headline, color=MUTED, size=13)
    if picture.blocks:
        body = layout.body_of(picture, box).inset(top=2, bottom=8)
        yield partial(draw_blocks, blocks=picture.blocks, box=body)
    for plot, area in layout.plot_areas(picture, box):
        yield from (partial(draw_axis, axis=axis, box=area) for axis in plot.axes)
        yield from (partial(draw_mark, mark=mark, box=area) for mark in plot.marks)
        if plot.title:
            yield partial(_line, box=area.inset(top=-11), words=plot.title)


def _line(
    paper: Paper,
    box: Box,
    words: str,
    color: str = INK,
    size: float = FONT_SIZE,
    weight: str = "normal",
) -> None:
    """Text along the top of `box`, made smaller if it would be wider."""
    size *= min(1, box.width / max(text_width(words, size, weight), 1))
    paper.text(box.left, box.top, words, color, size, weight=weight)
