"""What a picture shows, as plain values that can be pickled and drawn without any widget."""

from collections.abc import Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

Size = tuple[float, float]


@dataclass(frozen=True)
class Scale:
    """A linear or logarithmic bqplot scale, with the values at the start and end of its axis."""

    start: float = 0.0
    end: float = 1.0
    log: bool = False

    def share(self, values: Any) -> np.ndarray:
        """How far along the scale each value lies, from 0 to 1; NaN where it has no place."""
        warp = np.log if self.log else np.positive
        with np.errstate(all="ignore"):
            start, end = warp(self.start), warp(self.end)
            shares = (warp(np.asarray(values, dtype=float)) - start) / ((end - start) or 1.0)
        return np.where(np.isfinite(shares), shares, np.nan)


class Part(SimpleNamespace):
    """A mark or an axis: its bqplot class's name as `kind`, and its traits by name."""


@dataclass(frozen=True)
class Plot:
    """One bqplot figure. `margin` is in pixels, and `x` and `y` are the scales of its axes."""

    marks: tuple[Part, ...]
    axes: tuple[Part, ...]
    margin: dict[str, float]
    x: Scale
    y: Scale
    title: str = ""


@dataclass(frozen=True)
class Heading:
    """It starts a section, which stays together if the blocks need several columns."""

    words: str


@dataclass(frozen=True)
class Maths:
    """One line of LaTeX, in the part of it that Matplotlib can set."""

    latex: str


@dataclass(frozen=True)
class TextTable:
    """Rows of plain text. A list has its headings in the first, and may lose its last ones."""

    rows: Sequence[Sequence[str]]
    is_list: bool = False


Block = str | Heading | Maths | TextTable


class Tips(NamedTuple):
    """What a page tells of the points of a plot: a row of `table` for each (x, y) of `places`."""

    places: np.ndarray
    table: TextTable


@dataclass(frozen=True)
class Picture:
    """One view: plots that share `size` equally, or else `blocks`, one under another.

    `size` is in pixels, and leaves out the heading that a picture with a `title` has.
    """

    size: Size
    plots: tuple[Plot, ...] = ()
    blocks: Sequence[Block] = ()
    title: str = ""
    headline: str = ""
    is_stacked: bool = False
    tips: Tips | None = None


@dataclass(frozen=True)
class Sheet:
    """A page: `columns` of pictures from left to right, each from top to bottom."""

    columns: Sequence[Sequence[Picture]]
    title: str = ""
    caption: str = ""
    caption_lines: int = 0
    """If given, the room for the caption, which then is the same for all frames of a solve."""
    inches: Size | None = None
    """By default, 96 of its pixels make an inch."""
