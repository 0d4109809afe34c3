"""Sentences, formulas and tables on paper, one under another and scaled to fit their box."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

from svm_widgets.export.layout import Box
from svm_widgets.export.paper import FAINT, FONT_SIZE, INK, Paper, text_width
from svm_widgets.export.sheet import Block, Heading, Maths, TextTable

_LINE, _COLUMN_GAP, _SECTION_GAP = 20, 14, 30
_BOLD = 1.15  # How much wider bold text is.
_MATHS_SIZE, _MATHS_GAP = 17, 7
_SMALLEST_LIST, _LARGEST = 0.85, 1.5


class _Piece(NamedTuple):
    """A block's natural size, and a function of (left, top, zoom) that draws it."""

    width: float
    height: float
    draw: Callable[[float, float, float], object]


def draw_blocks(paper: Paper, blocks: Sequence[Block], box: Box) -> None:
    """In as many columns as lets them be largest."""
    sections: list[list[_Piece]] = []
    for block in blocks:
        if isinstance(block, Heading) or not sections:
            sections.append([])
        sections[-1].append(_piece(paper, block, box))

    def zoom_of(columns: list[list[_Piece]]) -> float:
        width = sum(map(_width, columns)) + _SECTION_GAP * (len(columns) - 1)
        height = max(sum(piece.height for piece in column) for column in columns)
        return min(box.width / width, box.height / height, _LARGEST)

    layouts = [_in_columns(sections, count) for count in range(len(sections), 0, -1)]
    columns = max(layouts, key=zoom_of)
    left, zoom = box.left, zoom_of(columns)
    for column in columns:
        top = box.top
        for piece in column:
            piece.draw(left, top, zoom)
            top += zoom * piece.height
        left += zoom * (_width(column) + _SECTION_GAP)


def _in_columns(sections: list[list[_Piece]], each: int) -> list[list[_Piece]]:
    return [list(chain(*sections[at : at + each])) for at in range(0, len(sections), each)]


def _width(column: list[_Piece]) -> float:
    return max(piece.width for piece in column)


def _piece(paper: Paper, block: Block, box: Box) -> _Piece:
    if isinstance(block, Heading):
        return _heading(paper, block.words)
    if isinstance(block, Maths):
        return _maths(paper, block.latex)
    if isinstance(block, str):
        return _table(paper, TextTable([[block]]))
    return _table(paper, _legible(block, box))


def _heading(paper: Paper, words: str) -> _Piece:
    def draw(left: float, top: float, zoom: float) -> None:
        paper.text(left, top + zoom * _LINE, words, size=zoom * FONT_SIZE, weight="bold")

    return _Piece(_BOLD * text_width(words), 1.5 * _LINE, draw)


def _legible(table: TextTable, box: Box) -> TextTable:
    """A long list loses its last rows, and says so, before it becomes too small to read."""
    kept = int(box.height / (_LINE * _SMALLEST_LIST)) - 1
    if not table.is_list or len(table.rows) <= kept + 1:
        return table
    return TextTable([*table.rows[:kept], ["⋮"] * len(table.rows[0])], is_list=True)


def _table(paper: Paper, table: TextTable) -> _Piece:
    room = _BOLD if table.is_list else 1.0
    widths = [room * max(map(text_width, column)) for column in zip(*table.rows, strict=True)]
    starts = [0.0, *accumulate(width + _COLUMN_GAP for width in widths)]
    width, align = starts[-1] - _COLUMN_GAP, "right" if table.is_list else "left"

    def draw(left: float, top: float, zoom: float) -> None:
        for line, row in enumerate(table.rows):
            y = top + zoom * _LINE * (line + 0.5)
            weight = "bold" if table.is_list and not line else "normal"
            for start, size, cell in zip(starts, widths, row, strict=False):
                x = left + zoom * (start + size * table.is_list)
                paper.text(x, y, cell, size=zoom * FONT_SIZE, ha=align, weight=weight)
        if table.is_list:
            paper.line([left, left + zoom * width], [top + zoom * _LINE] * 2, FAINT)

    return _Piece(width, _LINE * len(table.rows), draw)


def _maths(paper: Paper, latex: str) -> _Piece:
    outline = _outline(latex)
    (_, low), (right, high) = np.min(outline.vertices, 0), np.max(outline.vertices, 0)

    def draw(left: float, top: float, zoom: float) -> None:
        place = Affine2D().translate(0, -high - _MATHS_GAP / 2).scale(zoom, -zoom)
        paper.shapes([outline.transformed(place.translate(left, top))], INK, "none", 0)

    return _Piece(right, high - low + _MATHS_GAP, draw)


@lru_cache(maxsize=64)
def _outline(latex: str) -> Path:
    """Outlines look the same everywhere, while text would need TeX's fonts in the viewer."""
    font = FontProperties(family="serif", math_fontfamily="cm")
    # Matplotlib pads an operator even in a superscript.
    tight = re.sub(r"\^([*+-]|\\top)", r"^{\\!\1\\!}", latex)
    glyphs = TextPath((0, 0), f"${tight}$", size=_MATHS_SIZE, prop=font)
    return Path(glyphs.vertices, glyphs.codes)
