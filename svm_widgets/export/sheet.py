"""What a picture shows, as plain values that can be pickled and drawn without any widget."""

from collections.abc import Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Scale:
    """A bqplot scale with its range settled. An ordinal one has a `domain` and counts along it."""

    low: float = 0.0
    high: float = 1.0
    log: bool = False
    reverse: bool = False
    domain: tuple[Any, ...] = ()
    mid: float | None = None
    colors: tuple[str, ...] = ()
    scheme: str = "viridis"

    def share(self, values: Any) -> np.ndarray:
        """How far along the scale each value lies, from 0 to 1; NaN where it has no place."""
        if self.domain:
            place = {name: at for at, name in enumerate(self.domain)}
            values = [place.get(value, np.nan) for value in np.ravel(values).tolist()]
        warp = np.log if self.log else np.positive
        with np.errstate(all="ignore"):
            low, high = warp(self.low), warp(self.high)
            shares = (warp(np.asarray(values, dtype=float)) - low) / ((high - low) or 1.0)
        shares = np.where(np.isfinite(shares), shares, np.nan)
        return 1 - shares if self.reverse else shares


class Part(SimpleNamespace):
    """A mark or an axis: its bqplot class's name as `kind`, and its traits by name."""


@dataclass(frozen=True)
class Chart:
    """One bqplot figure. `margin` is in pixels; a `square` one has a square plotting area."""

    marks: tuple[Part, ...]
    axes: tuple[Part, ...]
    margin: dict[str, float]
    title: str = ""
    legend_location: str = "top-right"
    square: bool = False


@dataclass(frozen=True)
class Heading:
    """It starts a section, which stays together if the blocks need several columns."""

    words: str


@dataclass(frozen=True)
class Maths:
    """One line of LaTeX, in the part of it that both MathJax and Matplotlib can set."""

    latex: str


@dataclass(frozen=True)
class Table:
    """Rows of plain text. A list has its headings in the first, and may lose its last ones."""

    rows: Sequence[Sequence[str]]
    is_list: bool = False


Block = str | Heading | Maths | Table


@dataclass(frozen=True)
class View:
    """Charts side by side under one heading, or else `blocks`, one under another."""

    charts: tuple[Chart, ...]
    title: str = ""
    headline: str = ""
    blocks: Sequence[Block] = ()


@dataclass(frozen=True)
class Sheet:
    """A page: `columns` of views from left to right, each from top to bottom.

    `title` stands at the top left, `status` at the top right and `caption` at the foot.
    """

    columns: Sequence[Sequence[View]]
    title: str = ""
    status: str = ""
    caption: str = ""
