"""Where the title, the pictures and the caption go on a page, in pixels from its top left."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from svm_widgets.export.sheet import Picture, Plot, Sheet, Size

PIXELS_PER_INCH = 96
SLIDE = (1088 / PIXELS_PER_INCH, 612 / PIXELS_PER_INCH)
# The data view needs room for its key and its remarks too.
SMALLEST_VIEW, SMALLEST_DATA = (250, 150), (250, 290)
MOST_WORDS = 0.25  # Of a page's height.
EDGE, GAP, HEADING = 12, 12, 42
TITLE_SIZE, CAPTION_SIZE, LEADING = 17, 15, 1.4
_LETTER_WIDTH = 0.53  # On average, as a share of the font's size.
# Far enough outside any page to be clipped, and near enough for every renderer.
_FAR = 1e6


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def x(self, share: Any) -> Any:
        return np.clip(self.left + share * self.width, -_FAR, _FAR)

    def y(self, share: Any) -> Any:
        return np.clip(self.bottom - share * self.height, -_FAR, _FAR)

    def inset(self, top: float = 0, right: float = 0, bottom: float = 0, left: float = 0) -> "Box":
        width, height = self.width - left - right, self.height - top - bottom
        return Box(self.left + left, self.top + top, max(width, 1), max(height, 1))


class Claim(NamedTuple):
    """A view's weights when a page is shared out, its least size, and whether it has a heading."""

    across: float
    down: float
    least: Size
    has_heading: bool


def wrapped(words: str, width: float, size: float, most: int = 0) -> list[str]:
    """`words` in lines that fill `width`, cut short after `most` lines if that is given."""
    letters = max(int(width / (_LETTER_WIDTH * size)), 8)
    # A name stays on one line with its value.
    joined = words.replace(" = ", "\0=\0")
    lines = [line for part in joined.splitlines() for line in textwrap.wrap(part, letters)]
    if 0 < most < len(lines):
        lines = [*lines[: most - 1], lines[most - 1] + " …"]
    return [line.replace("\0", " ") for line in lines]


def _bands(sheet: Sheet, width: float) -> tuple[float, float]:
    """The heights of the title and of the caption, with their gaps, on a page this wide."""
    titles = len(wrapped(sheet.title, width - 2 * EDGE, TITLE_SIZE))
    lines = sheet.caption_lines or len(wrapped(sheet.caption, width - 2 * EDGE, CAPTION_SIZE))
    return (
        titles and titles * TITLE_SIZE * LEADING + GAP / 2,
        lines and lines * CAPTION_SIZE * LEADING + GAP / 2,
    )


def share_out(words: Sheet, columns: Sequence[Sequence[Claim]]) -> list[list[Size]]:
    """The size at which to draw each view, so that with these `words` they fill their page.

    Where a view would be too small to draw, all are drawn larger, and the page scales them down.
    """
    width, height = PIXELS_PER_INCH * np.array(words.inches or SLIDE)
    weights = [max(claim.across for claim in column) for column in columns]
    while True:
        across = (width - 2 * EDGE - GAP * (len(columns) - 1)) / sum(weights)
        bands, sizes = sum(_bands(words, width)), []
        for column, weight in zip(columns, weights, strict=True):
            room = height - 2 * EDGE - bands - HEADING * sum(claim.has_heading for claim in column)
            down = room / sum(claim.down for claim in column)
            sizes.append([(float(across * weight), float(down * c.down)) for c in column])
        least = [claim.least for column in columns for claim in column]
        if (np.concatenate(sizes) >= least).all() and bands <= MOST_WORDS * height:
            return sizes
        width, height = 1.04 * width, 1.04 * height


def outer_size(picture: Picture) -> Size:
    return picture.size[0], picture.size[1] + (HEADING if picture.title else 0)


class Arrangement(NamedTuple):
    page: Box
    caption_top: float
    places: list[tuple[Picture, Box]]


def arrange(sheet: Sheet) -> Arrangement:
    """The page is as large as its pictures and words need."""
    widths = [max(picture.size[0] for picture in column) for column in sheet.columns]
    width = 2 * EDGE + sum(widths) + GAP * (len(widths) - 1)
    header, footer = _bands(sheet, width + 1e-6)
    places, left = [], float(EDGE)
    for column, column_width in zip(sheet.columns, widths, strict=True):
        top = EDGE + header
        for picture in column:
            places.append((picture, box := Box(left, top, *outer_size(picture))))
            top = box.bottom
        left += column_width + GAP
    bottom = max(box.bottom for _, box in places)
    return Arrangement(Box(0, 0, width, bottom + footer + EDGE), bottom + GAP / 2, places)


def body_of(picture: Picture, box: Box) -> Box:
    return box.inset(top=HEADING if picture.title else 0)


def plot_areas(picture: Picture, box: Box) -> Iterator[tuple[Plot, Box]]:
    """Each plot of a picture that fills `box`, with the area inside its axes."""
    body, count = body_of(picture, box), len(picture.plots)
    for at, plot in enumerate(picture.plots):
        if picture.is_stacked:
            own = Box(body.left, body.y(1 - at / count), body.width, body.height / count)
        else:
            own = Box(body.x(at / count), body.top, body.width / count, body.height)
        yield plot, own.inset(**plot.margin)
