"""A bqplot axis on paper: its line, ticks, grid and label."""

import re

import numpy as np
from matplotlib.ticker import LogLocator, MaxNLocator

from svm_widgets.export import paint
from svm_widgets.export.paper import FAINT, FONT_SIZE, INK, MUTED, Box, Paper
from svm_widgets.export.sheet import Part

_TICK_LENGTH = 6
_TICK_GAP = 9
_LABEL_GAP = 5
_LABEL_PLACES = {"start": (0, "left"), "middle": (0.5, "center"), "end": (1, "right")}


def draw_axis(paper: Paper, axis: Part, box: Box) -> None:
    if axis.kind != "Axis":
        raise ValueError(f"A bqplot {axis.kind} cannot be exported; draw it with marks.")
    vertical = axis.side in ("left", "right") if axis.side else axis.orientation == "vertical"
    side = axis.side or ("left" if vertical else "bottom")
    outward = -1 if side in ("left", "top") else 1
    along, across = (box.y, box.x) if vertical else (box.x, box.y)
    base = getattr(box, side) if axis.crossing is None else across(axis.crossing)

    def rules(places: np.ndarray, start: float, end: float, color: str, dashes: str) -> None:
        points = np.repeat(places, 3), np.tile([start, end, np.nan], len(places))
        x, y = points[::-1] if vertical else points
        paper.path(x, y, paint.color(color), dashes=dashes)

    ticks = _ticks(axis)
    places = along(np.array([share for share, _ in ticks]))
    if axis.grid_lines != "none":
        rules(places, across(0), across(1), axis.grid_color or FAINT, axis.grid_lines)
    rules(places, base, base + outward * _TICK_LENGTH, FAINT, "solid")
    spine = [along(0), along(1)], [base, base]
    x, y = spine[::-1] if vertical else spine
    paper.path(x, y, paint.color(axis.color or MUTED))

    ink = paint.color(axis.color or MUTED)
    offset = _pixels(axis.label_offset or "2.5em")
    for place, (_, words) in zip(places, ticks, strict=True):
        if vertical:
            ha = "right" if outward < 0 else "left"
            tick = paper.text(base + outward * _TICK_GAP, place, words, ink, ha=ha)
            offset = max(offset, _TICK_GAP + paper.width_of(tick) + _LABEL_GAP)
        else:
            paper.text(place, base + outward * (_TICK_GAP + FONT_SIZE / 2), words, ink, ha="center")

    share, ha = _LABEL_PLACES[axis.label_location]
    level = base + outward * offset
    x, y = (level, along(share)) if vertical else (along(share), level)
    ink = paint.color(axis.label_color or INK)
    paper.text(x, y, axis.label, ink, ha=ha, va="baseline", rotation=90 * vertical)


def _pixels(length: str) -> float:
    unit = {"em": FONT_SIZE, "ex": FONT_SIZE / 2, "px": 1}[length[-2:]]
    return float(length[:-2]) * unit


def _ticks(axis: Part) -> list[tuple[float, str]]:
    """Each visible tick's share of the axis, and its label."""
    scale = axis.scale
    if axis.tick_values is not None and len(axis.tick_values):
        values = axis.tick_values
    elif scale.domain:
        values = np.array(scale.domain)
    elif axis.num_ticks is not None:
        values = (np.geomspace if scale.log else np.linspace)(scale.low, scale.high, axis.num_ticks)
    else:
        locator = LogLocator(numticks=6) if scale.log else MaxNLocator(6, steps=[1, 2, 5, 10])
        values = np.asarray(locator.tick_values(scale.low, scale.high))
    named = axis.tick_labels or {}
    return [
        (share, named[value] if value in named else _formatted(value, axis.tick_format))
        for value, share in zip(values.tolist(), scale.share(values), strict=True)
        if -1e-6 <= share <= 1 + 1e-6
    ]


def _formatted(value: float | str, specifier: str | None) -> str:
    """`value` as d3-format writes it. Its language is Python's, plus ~ to drop trailing zeros."""
    if isinstance(value, str):
        return value
    specifier = specifier or "g"
    plain = re.sub(r"[rs]$", "g", specifier.replace("~", ""))
    words = format(round(value) if plain.endswith("d") else value, plain)
    if "~" in specifier:
        words = re.sub(r"(\.\d*[1-9])0+(?!\d)|\.0+(?!\d)", r"\1", words)
    return re.sub(r"(e[+-])0", r"\1", words).replace("-", "−")
