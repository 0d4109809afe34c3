"""Copy what bqplot figures show at this moment into plain values."""

from collections import defaultdict
from collections.abc import Iterable
from copy import copy
from typing import Any

import numpy as np

from svm_widgets.export.sheet import Chart, Part, Scale, View

# These traits hold other widgets, and are copied separately or play no part in a picture.
_LINKS = ("scales", "scale", "offset", "tooltip", "image", "scales_metadata")


def capture(
    figures: Iterable[Any], title: str = "", headline: str = "", square: bool = False
) -> View:
    """The figures as they are now. Later changes to them leave the `View` as it is."""
    return View(tuple(_chart(figure, square) for figure in figures), title, headline)


def _chart(figure: Any, square: bool) -> Chart:
    marks = [mark for mark in figure.marks if mark.visible]
    shown = defaultdict(list)
    for mark in marks:
        for dimension, scale in mark.scales.items():
            values = getattr(mark, dimension, None)
            if values is not None:
                shown[scale].append(np.ravel(values))

    def settled(scale: Any) -> Scale:
        return _scale(scale, shown[scale])

    def mark_part(mark: Any) -> Part:
        scales = {"x": figure.scale_x, "y": figure.scale_y} | mark.scales
        part = _part(mark, scales={name: settled(scale) for name, scale in scales.items()})
        if part.kind == "Image":
            part.image = bytes(mark.image.value)
        return part

    def axis_part(axis: Any) -> Part:
        crossing = None
        if "value" in axis.offset:
            other = settled(axis.offset["scale"]) if "scale" in axis.offset else Scale()
            crossing = float(other.share([axis.offset["value"]])[0])
        return _part(axis, scale=settled(axis.scale), crossing=crossing)

    return Chart(
        marks=tuple(map(mark_part, marks)),
        axes=tuple(axis_part(axis) for axis in figure.axes if axis.visible),
        margin=dict(figure.fig_margin),
        title=figure.title,
        legend_location=figure.legend_location,
        square=square or figure.min_aspect_ratio == figure.max_aspect_ratio == 1,
    )


def _kind(widget: Any) -> str:
    """The name of the bqplot class that `widget` is an instance of."""
    classes = type(widget).__mro__
    return next(each.__name__ for each in classes if each.__module__.startswith("bq"))


def _part(widget: Any, **extra: Any) -> Part:
    names = (name for name in widget.keys if not name.startswith("_") and name not in _LINKS)
    return Part(
        kind=_kind(widget), **{name: copy(getattr(widget, name)) for name in names}, **extra
    )


def _scale(scale: Any, shown: list[np.ndarray]) -> Scale:
    """Where a scale leaves its range open, it takes that of the values shown, as bqplot does."""
    common = {
        "reverse": scale.reverse,
        "colors": tuple(getattr(scale, "colors", ())),
        "scheme": getattr(scale, "scheme", Scale.scheme),
    }
    if hasattr(scale, "domain"):
        seen = (value for values in shown for value in values.tolist())
        domain = tuple(dict.fromkeys(scale.domain or seen))
        return Scale(-0.5, len(domain) - 0.5, domain=domain, **common)
    low, high, log = scale.min, scale.max, _kind(scale) == "LogScale"
    if low is None or high is None:
        values = np.concatenate([[], *shown])
        values = values[np.isfinite(values) & ((values > 0) | (not log))]
        low = float(min(values, default=log)) if low is None else low
        high = float(max(values, default=low + 1)) if high is None else high
    return Scale(low, high, log, mid=getattr(scale, "mid", None), **common)
