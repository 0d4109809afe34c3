"""A run of sheets as a GIF, or as one HTML file that plays and scrubs it offline."""

import base64
import gzip
import html
import json
from collections.abc import Iterable, Iterator
from importlib.resources import files
from io import BytesIO
from itertools import chain, islice
from string import Template

from PIL import Image

from svm_widgets.export.page import draw_sheet, encode, house_style, paper_for
from svm_widgets.export.paper import Paper
from svm_widgets.export.sheet import Sheet

_PAUSE_AT_END_MS = 2500
# Browsers slow down a GIF whose frames are any shorter.
_SHORTEST_FRAME_MS = 20
_WHITE = (255, 255, 255)


def gif(sheets: Iterable[Sheet], last: Sheet, speed: float) -> bytes:
    """`sheets` at `speed` a second, for ever. `last` is drawn early, for the colours it has."""
    with house_style():
        paper = paper_for(last)
        frames = list(_in_one_palette((_pixels(paper, s) for s in sheets), _pixels(paper, last)))
    durations = [max(round(1000 / speed), _SHORTEST_FRAME_MS)] * len(frames)
    durations[-1] += _PAUSE_AT_END_MS
    file = BytesIO()
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    return file.getvalue()


def _pixels(paper: Paper, sheet: Sheet) -> Image.Image:
    draw_sheet(paper, sheet)
    paper.canvas.draw()
    size = paper.canvas.get_width_height()
    return Image.frombytes("RGBA", size, paper.canvas.buffer_rgba()).convert("RGB")


def _in_one_palette(frames: Iterator[Image.Image], last: Image.Image) -> Iterator[Image.Image]:
    """One palette for all frames keeps still areas from flickering, and so out of the file."""
    # The first step shows the colours of a move, which the start and the end may both lack.
    early = list(islice(frames, 2))
    sample = Image.new("RGB", (last.width, 3 * last.height), _WHITE)
    for row, frame in enumerate([*early, last]):
        sample.paste(frame, (0, row * last.height))
    palette = sample.quantize(255, Image.Quantize.FASTOCTREE)
    # Pillow matches colours coarsely, so the entry that white lands on is made truly white.
    colors = palette.getpalette() or []
    white = 3 * Image.new("RGB", (1, 1), _WHITE).quantize(palette=palette).tobytes()[0]
    colors[white : white + 3] = _WHITE
    for frame in chain(early, frames):
        indexed = frame.quantize(palette=palette, dither=Image.Dither.NONE)
        indexed.putpalette(colors)
        yield indexed


def player(sheets: Iterable[Sheet], last: Sheet, speed: float) -> bytes:
    """A page with its frames inside it as compressed SVG, which stays sharp on any projector."""
    frames = []
    with house_style():
        paper = paper_for(last)
        for sheet in sheets:
            draw_sheet(paper, sheet)
            svg = encode(paper, "svg", zoom=1).decode()
            frames.append({"svg": svg[svg.index("<svg") :], "caption": sheet.caption})
    page = Template(files(__package__).joinpath("player.html").read_text(encoding="utf-8"))
    return page.substitute(
        title=html.escape(last.title or "SVM"),
        speed=float(speed),
        frames=base64.b64encode(gzip.compress(json.dumps(frames).encode(), 6)).decode(),
    ).encode()
