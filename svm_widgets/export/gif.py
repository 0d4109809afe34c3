"""A run of sheets as a looping GIF."""

from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import chain, islice

from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from svm_widgets.export.page import figure_of, house_style
from svm_widgets.export.sheet import Sheet

_PAUSE_AT_END_MS = 2500
# Browsers slow down a GIF whose frames are any shorter.
_SHORTEST_FRAME_MS = 20
_WHITE = (255, 255, 255)


def gif(sheets: Iterable[Sheet], last: Sheet, speed: float) -> bytes:
    """`sheets` at `speed` a second, for ever. `last` is drawn early, for the colours it has."""
    with house_style():
        frames = list(_in_one_palette(map(_pixels, sheets), _pixels(last)))
    durations = [max(round(1000 / speed), _SHORTEST_FRAME_MS)] * len(frames)
    durations[-1] += _PAUSE_AT_END_MS
    file = BytesIO()
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    return file.getvalue()


def _pixels(sheet: Sheet) -> Image.Image:
    canvas = FigureCanvasAgg(figure_of(sheet))
    canvas.draw()
    return Image.frombytes("RGBA", canvas.get_width_height(), canvas.buffer_rgba()).convert("RGB")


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
