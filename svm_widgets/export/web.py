"""Sheets as one HTML file, in which sliders or a player choose the one on show, offline."""

import base64
import gzip
import html
import json
import pickle
import re
from collections.abc import Iterable, Sequence
from functools import partial
from hashlib import sha256
from importlib.resources import files
from io import StringIO
from string import Template
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure

from svm_widgets.export import layout
from svm_widgets.export.layout import Box
from svm_widgets.export.page import house_style, layers, paper_on
from svm_widgets.export.sheet import Picture, Sheet

_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))


class Dial(NamedTuple):
    """A slider of a page: the words at each of its stops, and the one at which it starts."""

    name: str
    stops: Sequence[str]
    start: int


class Pieces:
    """Texts by number. Most of a picture is the same in many frames, and is kept only once."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self._drawn: dict[bytes, int] = {}

    def number(self, text: str) -> int:
        return self.numbers.setdefault(text, len(self.numbers))

    def drawn(self, layer: partial[None], page: Box) -> int:
        """The number of a layer's SVG, which is drawn unless an equal layer has been."""
        key = sha256(pickle.dumps((layer, page))).digest()
        if key not in self._drawn:
            self._drawn[key] = self.number(_svg(layer, page))
        return self._drawn[key]


def web_page(sheets: Iterable[Sheet], dials: Sequence[Dial], speed: float | None = None) -> bytes:
    """`sheets` has one for each setting of the dials, of which the last turns fastest.

    With a `speed`, in sheets a second, the one dial is a player.
    """
    pieces, frames = Pieces(), []
    with house_style():
        for sheet in sheets:
            views = [_view(picture, pieces) for column in sheet.columns for picture in column]
            frames.append({"title": sheet.title, "caption": sheet.caption, "views": views})
    content = {
        "dials": [dial._asdict() for dial in dials],
        "speed": speed and float(speed),
        "columns": [list(map(layout.outer_size, column)) for column in sheet.columns],
        "frames": frames,
        "pieces": list(pieces.numbers),
    }
    packed = gzip.compress(json.dumps(content, ensure_ascii=False).encode(), 6, mtime=0)
    parts = {
        kind: files(__package__).joinpath(f"web.{kind}").read_text(encoding="utf-8")
        for kind in ("html", "css", "js")
    }
    title = html.escape(sheet.title.partition(", ")[0] or "SVM")
    page = Template(parts.pop("html"))
    return page.substitute(parts, title=title, content=base64.b64encode(packed).decode()).encode()


def _view(picture: Picture, pieces: Pieces) -> dict[str, Any]:
    page = Box(0, 0, *layout.outer_size(picture))
    view: dict[str, Any] = {"svg": [pieces.drawn(layer, page) for layer in layers(picture, page)]}
    if picture.tips is not None:
        plot, area = next(layout.plot_areas(picture, page))
        x, y = plot.x.share(picture.tips.places[:, 0]), plot.y.share(picture.tips.places[:, 1])
        is_inside = (np.abs(x - 0.5) <= 0.5) & (np.abs(y - 0.5) <= 0.5)
        places = np.column_stack([area.x(x), area.y(y)])[is_inside].round(1)
        names, *rows = picture.tips.table.rows
        columns = np.array(rows, dtype=object).reshape(-1, len(names))[is_inside].T
        view["places"] = pieces.number(json.dumps(places.tolist()))
        view["tips"] = [
            pieces.number(json.dumps([name, *column], ensure_ascii=False))
            for name, column in zip(names, columns, strict=True)
        ]
    return view


def _svg(layer: partial[None], page: Box) -> str:
    """The elements that draw a layer, in pixels."""
    figure, file = Figure((page.width / 72, page.height / 72), dpi=72), StringIO()
    artists: list[Artist] = []
    layer(paper_on(figure, page, artists.append))
    renderer = RendererSVG(page.width, page.height, file, metadata=_NO_METADATA)
    for artist in artists:
        artist.set_figure(figure)
        artist.draw(renderer)
    renderer.finalize()
    elements = file.getvalue().partition("</defs>")[2].rpartition("</svg>")[0]
    return re.sub(r"\s*<[^>]*>", _shortened, elements)


def _shortened(tag: re.Match[str]) -> str:
    """Matplotlib writes six decimals, and names for groups that nothing refers to."""
    text = re.sub(r'(?<=<g) id="[^"]*"', "", " ".join(tag[0].split()))
    digits = 2 if " C " in text else 1  # A small circle needs more.
    return re.sub(r' (?:d|x|y)="[^"]*"', partial(_rounded, digits), text)


def _rounded(digits: int, attribute: re.Match[str]) -> str:
    return re.sub(r"\d+\.\d+", lambda number: f"{float(number[0]):.{digits}f}", attribute[0])
