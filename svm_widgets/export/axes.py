"""A bqplot axis on paper: its line, ticks, grid and label."""

import re
from typing import Any

import numpy as np
from matplotlib.ticker import LogLocator, MaxNLocator

from svm_widgets.export.layout import Box
from svm_widgets.export.paper import FAINT, FONT_SIZE, INK, MUTED, Paper, text_width
from svm_widgets.export.sheet import Part

_TICK_LENGTH = 6
_TICK_GAP = 9
_LABEL_GAP = 5
_LABEL_PLACES = {"start": (0, "left"), "middle": (0.5, "center"), "end": (1, "right")}


def draw_axis(paper: Paper, axis: Part, box: Box) -> None:
    vertical, base = axis.side in ("left", "right"), getattr(box, axis.side)
    outward = -1 if axis.side in ("left", "top") else 1
    along, across = (box.y, box.x) if vertical else (box.x, box.y)
    named = ticks(axis)
    places = along(axis.scale.share(list(named)))

    def line(u: Any, v: Any, color: str, dashes: str = "solid") -> None:
        x, y = (v, u) if vertical else (u, v)
        paper.line(x, y, color, dashes=dashes)

    def rules(start: float, end: float, dashes: str = "solid") -> None:
        line(np.repeat(places, 3), np.tile([start, end, np.nan], len(places)), FAINT, dashes)

    if axis.grid_lines != "none":
        rules(across(0), across(1), axis.grid_lines)
    rules(base, base + outward * _TICK_LENGTH)
    line([along(0), along(1)], [base, base], MUTED)

    offset = _pixels(axis.label_offset or "2.5em")
    for place, words in zip(places, named.values(), strict=True):
        if vertical:
            ha = "right" if outward < 0 else "left"
            paper.text(base + outward * _TICK_GAP, place, words, MUTED, ha=ha)
            offset = max(offset, _TICK_GAP + text_width(words) + _LABEL_GAP)
        else:
            middle = base + outward * (_TICK_GAP + FONT_SIZE / 2)
            paper.text(place, middle, words, MUTED, ha="center")

    share, ha = _LABEL_PLACES[axis.label_location]
    level = base + outward * offset
    x, y = (level, along(share)) if vertical else (along(share), level)
    paper.text(x, y, axis.label, INK, ha=ha, va="baseline", rotation=90 * vertical)


def _pixels(length: str) -> float:
    unit = {"em": FONT_SIZE, "ex": FONT_SIZE / 2, "px": 1}[length[-2:]]
    return float(length[:-2]) * unit


def ticks(axis: Part) -> dict[float, str]:
    """Each visible tick's value, and its label."""
    scale = axis.scale
    if axis.tick_values is not None and len(axis.tick_values):
        values = axis.tick_values
    elif axis.num_ticks is not None:
        spread = np.geomspace if scale.log else np.linspace
        values = spread(scale.start, scale.end, axis.num_ticks)
    else:
        locator = LogLocator(numticks=6) if scale.log else MaxNLocator(6, steps=[1, 2, 5, 10])
        values = np.asarray(locator.tick_values(*sorted([scale.start, scale.end])))
    named = axis.tick_labels or {}
    return {
        value: named[value] if value in named else _formatted(value, axis.tick_format)
        for value, share in zip(values.tolist(), scale.share(values), strict=True)
        if -1e-6 <= share <= 1 + 1e-6
    }


def _formatted(value: float, specifier: str | None) -> str:
    """`value` as d3-format writes it. Its language is Python's, plus ~ to drop trailing zeros."""
    specifier = specifier or "g"
    plain = re.sub(r"[rs]$", "g", specifier.replace("~", ""))
    words = format(round(value) if plain.endswith("d") else value, plain)
    if "~" in specifier:
        words = re.sub(r"(\.\d*[1-9])0+(?!\d)|\.0+(?!\d)", r"\1", words)
    return re.sub(r"(e[+-])0", r"\1", words).replace("-", "−")
