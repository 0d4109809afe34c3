"""The layout of a `Sheet` on paper: headings, charts, legends and the caption."""

import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import cycle

import matplotlib.style
from matplotlib.text import Text

from svm_widgets.export import paint
from svm_widgets.export.axes import draw_axis
from svm_widgets.export.blocks import draw_blocks
from svm_widgets.export.marks import draw_mark
from svm_widgets.export.paper import INK, MUTED, PIXELS_PER_INCH, Box, Paper
from svm_widgets.export.sheet import Chart, Sheet, View

# A 16:9 slide, on which two side views get about the pixels that they have in a notebook.
_WIDTH, _HEIGHT = 1088, 612
_EDGE, _GAP, _LINE = 16, 14, 22
_HEADER, _FOOTER = 36, 62
_SMALLEST_VIEW = 220
_CAPTION_COLUMNS = 142


@contextmanager
def house_style() -> Iterator[None]:
    """Matplotlib's defaults with the user's fonts, which may hold a script that ours lacks."""
    fonts = {name: matplotlib.rcParams[name] for name in ("font.family", "font.sans-serif")}
    keep_text = {"svg.fonttype": "none", "pdf.fonttype": 42, "svg.hashsalt": "svm-widgets"}
    with matplotlib.style.context(["default", fonts | keep_text]):
        yield


def paper_for(sheet: Sheet) -> Paper:
    """A slide, or a taller page if a column has more views than a slide can hold."""
    if not _filled_columns(sheet):
        raise ValueError("There is nothing to save. Show a view, such as 'data', first.")
    rows = max(map(len, sheet.columns))
    return Paper(_WIDTH, max(_HEIGHT, 2 * _EDGE + _HEADER + _FOOTER + rows * _SMALLEST_VIEW))


def picture(sheet: Sheet, kind: str, zoom: float = 2) -> bytes:
    """The sheet as a "png", "svg" or "pdf" file, with `zoom` dots to a pixel where it has dots."""
    with house_style():
        paper = paper_for(sheet)
        draw_sheet(paper, sheet)
        return encode(paper, kind, zoom)


def encode(paper: Paper, kind: str, zoom: float) -> bytes:
    file = BytesIO()
    paper.figure.savefig(file, format=kind, dpi=zoom * PIXELS_PER_INCH)
    return file.getvalue()


def draw_sheet(paper: Paper, sheet: Sheet) -> None:
    """Draw `sheet` in place of whatever is on the paper."""
    paper.figure.clear()
    page = paper.box.inset(_EDGE, _EDGE, _EDGE, _EDGE)
    _heading(paper, page, sheet.title, sheet.status, size=17)
    lines = textwrap.wrap(sheet.caption, _CAPTION_COLUMNS, max_lines=3, placeholder=" …")
    for number, line in enumerate(lines):
        paper.text(page.left, page.bottom - _FOOTER + 18 + 19 * number, line, size=15)

    body = page.inset(top=_HEADER, bottom=_FOOTER if sheet.caption else 0)
    columns = _filled_columns(sheet)
    charts = [[chart for view in column for chart in view.charts] for column in columns]
    squares = [bool(own) and all(chart.square for chart in own) for own in charts]
    for column, strip in zip(columns, _side_by_side(body, squares, _GAP), strict=True):
        height = body.height / len(column)
        for row, view in enumerate(column):
            _view(paper, view, Box(strip.left, strip.top + row * height, strip.width, height))


def _filled_columns(sheet: Sheet) -> list[list[View]]:
    columns = [[view for view in column if view.charts or view.blocks] for column in sheet.columns]
    return [column for column in columns if column]


def _side_by_side(box: Box, squares: list[bool], gap: float) -> Iterator[Box]:
    """Equal shares of `box`, but a square beside others takes only the width that it can fill."""
    room = box.width - gap * (len(squares) - 1)
    narrow = wide = room / len(squares)
    if not all(squares):
        narrow = min(narrow, box.height)
        wide = (room - narrow * sum(squares)) / squares.count(False)
    left = box.left
    for is_square in squares:
        width = narrow if is_square else wide
        yield Box(left, box.top, width, box.height)
        left += width + gap


def _heading(paper: Paper, box: Box, title: str, aside: str, size: float = 14) -> None:
    middle = box.top + _LINE / 2
    taken = _fit(paper, paper.text(box.left, middle, title, INK, size, weight="bold"), box.width)
    aside_text = paper.text(box.right, middle, aside, MUTED, ha="right")
    _fit(paper, aside_text, box.width - taken - _GAP)


def _fit(paper: Paper, text: Text, room: float) -> float:
    """Shrink `text` until it is no wider than `room`, and return its width."""
    width = paper.width_of(text)
    if width > room:
        text.set_fontsize(float(text.get_fontsize()) * max(room, 1) / width)
    return min(width, room)


def _view(paper: Paper, view: View, box: Box) -> None:
    if view.title or view.headline:
        _heading(paper, box, view.title, view.headline)
        box = box.inset(top=_LINE + 2)
    if view.blocks:
        draw_blocks(paper, view.blocks, box.inset(top=2, right=_GAP, bottom=8))
        return
    slots = _side_by_side(box.inset(bottom=4), [chart.square for chart in view.charts], gap=0)
    for chart, slot in zip(view.charts, slots, strict=True):
        area = slot.inset(**chart.margin)
        if chart.square:
            side = min(area.width, area.height)
            area = Box(area.left + (area.width - side) / 2, area.top, side, side)
        _chart(paper, chart, area)


def _chart(paper: Paper, chart: Chart, area: Box) -> None:
    for axis in chart.axes:
        draw_axis(paper, axis, area)
    for mark in chart.marks:
        draw_mark(paper, mark, area)
    if chart.title:
        paper.text(area.x(0.5), area.top - _LINE / 2, chart.title, ha="center")
    _legend(paper, chart, area)


def _legend(paper: Paper, chart: Chart, area: Box) -> None:
    entries = [
        (mark, paint.color(color), paper.text(0, 0, label))
        for mark in chart.marks
        if mark.display_legend
        for label, color in zip(mark.labels, cycle(mark.colors))
    ]
    widest = max((paper.width_of(text) for *_, text in entries), default=0)
    top = area.bottom - _LINE * len(entries) if "bottom" in chart.legend_location else area.top
    left = area.left + 8 if "left" in chart.legend_location else area.right - widest - 42
    for row, (mark, color, text) in enumerate(entries):
        middle = top + (row + 0.5) * _LINE
        text.set_position((left + 34, middle))
        if mark.kind == "Lines":
            paper.path([left, left + 28], [middle, middle], color, 2, dashes=mark.line_style)
        else:
            symbol, fill = getattr(mark, "marker", "square"), color if mark.fill else "none"
            paper.markers([left + 14], [middle], symbol, 70, [fill], [color], 2)
