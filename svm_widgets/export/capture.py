"""Copy what a bqplot figure shows at this moment into plain values."""

from collections import defaultdict
from copy import copy
from functools import cache
from typing import Any

import numpy as np

from svm_widgets.export.sheet import Part, Plot, Scale

_COMMON = ("x", "y", "apply_clip")
_PAINTED = (*_COMMON, "colors", "opacities")
# The traits that the translator reads.
_TRAITS = {
    "Lines": (
        *(*_PAINTED, "stroke_width", "line_style", "close_path", "marker", "marker_size"),
        *("fill", "fill_colors", "fill_opacities"),
    ),
    "Scatter": (*_PAINTED, "fill", "stroke", "stroke_width", "marker", "default_size"),
    "Bars": (*_PAINTED, "fill", "stroke", "stroke_width", "base", "padding", "align"),
    "Label": (
        *(*_PAINTED, "text", "default_size", "font_weight", "align"),
        *("x_offset", "y_offset", "rotate_angle"),
    ),
    "Image": (*_COMMON, "pixelated"),
    "Axis": (
        *("label", "label_offset", "label_location", "grid_lines"),
        *("tick_values", "tick_labels", "tick_format", "num_ticks"),
    ),
}
# Any other value of these would change what a mark says, and so is refused rather than ignored.
_PLAIN = {"interpolation": "linear", "orientation": "vertical", "display_legend": False}
_PADDING = 0.03


def capture(figure: Any) -> Plot:
    """The figure as it is now. Later changes to it leave the `Plot` as it is."""
    marks = [mark for mark in figure.marks if mark.visible and _is_drawn(mark)]
    shown = defaultdict(list)
    for mark in marks:
        _require_plain(mark)
        for name, scale in mark.scales.items():
            shown[scale].append(_reach(mark, name))

    @cache
    def settled(scale: Any) -> Scale:
        return _scale(scale, shown[scale])

    def mark_part(mark: Any) -> Part:
        scales = {"x": figure.scale_x, "y": figure.scale_y} | mark.scales
        part = _part(mark, scales={name: settled(scales[name]) for name in "xy"})
        if part.kind == "Image":
            part.image = bytes(mark.image.value)
        return part

    def axis_part(axis: Any) -> Part:
        side = axis.side or ("left" if axis.orientation == "vertical" else "bottom")
        return _part(axis, scale=settled(axis.scale), side=side, visible=axis.visible)

    parts, axes = tuple(map(mark_part, marks)), tuple(map(axis_part, figure.axes))
    own = dict(parts[0].scales) if parts else {"x": Scale(), "y": Scale()}
    own |= {"y" if axis.side in ("left", "right") else "x": axis.scale for axis in axes[::-1]}
    visible = tuple(axis for axis in axes if axis.visible)
    return Plot(parts, visible, dict(figure.fig_margin), own["x"], own["y"], figure.title)


def _kind(widget: Any) -> str:
    """The name of the bqplot class that `widget` is an instance of."""
    classes = type(widget).__mro__
    return next(each.__name__ for each in classes if each.__module__.startswith("bq"))


def _refusal(what: str) -> ValueError:
    return ValueError(
        f"{what} cannot be exported; draw it with plain Lines, Scatter, Bars, Label or Image "
        "marks, whose x and y are on a LinearScale or a LogScale."
    )


def _part(widget: Any, **extra: Any) -> Part:
    if (kind := _kind(widget)) not in _TRAITS:
        raise _refusal(f"A bqplot {kind}")
    return Part(kind=kind, **{name: copy(getattr(widget, name)) for name in _TRAITS[kind]}, **extra)


def _is_drawn(mark: Any) -> bool:
    """Many marks are empty, or are clear and only there to take the pointer."""
    if _kind(mark) not in _TRAITS:
        raise _refusal(f"A bqplot {_kind(mark)}")
    is_clear = _kind(mark) in ("Scatter", "Bars") and np.array_equal(mark.opacities, [0])
    return bool(np.size(mark.x) and np.size(mark.y)) and not is_clear


def _require_plain(mark: Any) -> None:
    for name, plain in _PLAIN.items():
        if (value := getattr(mark, name, plain)) != plain:
            raise _refusal(f"A mark with {name}={value!r}")
    if others := sorted(set(mark.scales) - {"x", "y"}):
        raise _refusal(f"A mark with a {others[0]} scale")
    if _kind(mark) == "Bars" and np.ndim(mark.y) > 1:
        raise _refusal("More than one series of bars")


def _reach(mark: Any, name: str) -> np.ndarray:
    """The values that a mark needs to have on its scale."""
    values = np.ravel(getattr(mark, name))
    if _kind(mark) != "Bars" or values.dtype.kind not in "iuf":
        return values
    half = np.abs(np.diff(values)).min() / 2 if len(values) > 1 else 0.5
    return np.r_[values, mark.base] if name == "y" else np.r_[values - half, values + half]


def _scale(scale: Any, shown: list[np.ndarray]) -> Scale:
    """Where a scale leaves its range open, it takes that of the values shown, as bqplot does."""
    if _kind(scale) not in ("LinearScale", "LogScale"):
        raise _refusal(f"A bqplot {_kind(scale)}")
    low, high, log = scale.min, scale.max, _kind(scale) == "LogScale"
    if low is None or high is None:
        values = np.concatenate([[], *shown])
        values = values[np.isfinite(values) & ((values > 0) | (not log))]
        values = np.log(values) if log else values
        least, most = min(values, default=0.0), max(values, default=0.0)
        padding = _PADDING * (most - least) or 0.5
        ends = np.array([least - padding, most + padding])
        least, most = (np.exp(ends) if log else ends).tolist()
        low, high = least if low is None else low, most if high is None else high
    return Scale(high, low, log) if scale.reverse else Scale(low, high, log)
