"""Colours, the style sheet, and the chart parts that all panels share.

Each colour has one meaning. It is a CSS variable, so that it follows a switch of theme, and its
fallback is its value on white paper.
"""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from importlib.resources import files
from typing import Any

import bqplot as bq
import ipywidgets as widgets
import numpy as np

from svm_widgets.widgets.toolkit.colab import if_known

POSITIVE = "var(--svmw-positive, #1f6fc4)"  # labels, coefficients and f above zero
NEGATIVE = "var(--svmw-negative, #e07400)"  # and below zero
INK = "var(--svmw-ink, #1c1e21)"  # the model: boundary, curve, support vectors, the dual
MUTED = "var(--svmw-muted, #697079)"  # guides, caps and notes
FAINT = "var(--svmw-faint, #dfe2e6)"  # grids and shading
PAPER = "var(--svmw-paper, #ffffff)"
MOVED = "var(--svmw-moved, #c2188f)"  # the variables of the current step
SELECTED = "var(--svmw-selected, #00936c)"  # the hovered or pinned point
CHECK = "var(--svmw-check, #7a4fd6)"  # a second opinion: cvxopt, or the primal beside the dual
LABEL = "var(--svmw-label, #1c1e21)"  # words over a chart, which get an outline of paper
# Classes outside the problem on screen, and a regression's targets from low to high. Both are of
# middle lightness, to suit either theme.
CLASS_COLORS = ["#8d6e63", "#d6455d", "#4c9f38", "#9467bd", "#17a9b8"]
CLASS_COLORS += ["#b5a800", "#e377c2", "#7f8c9a", "#2f7f6f", "#b0683c"]
TARGET_COLORS = ["#7b4fb0", "#3f7fb5", "#21a39a", "#6cbf4a", "#e0c000"]

SIGNS = [POSITIVE, NEGATIVE]
POSITIVE_MARKER = "circle"
NEGATIVE_MARKER = "triangle-up"
FONT_SIZE = 14
ROOT_CLASS = "svmw"
STYLE_SHEETS = ("toolkit/theme.css", "layout.css", "panels/panels.css", "panels/data/data.css")

Scales = dict[str, bq.Scale]
# Not a context variable, which a callback scheduled meanwhile would inherit.
_thread = threading.local()


def style_sheet() -> widgets.HTML:
    """A hidden child that styles its root, which must have the class `ROOT_CLASS`."""
    sheets = (files("svm_widgets.widgets").joinpath(name) for name in STYLE_SHEETS)
    css = "".join(sheet.read_text(encoding="utf-8") for sheet in sheets)
    return styled(widgets.HTML(f"<style>{css}</style>"), "svmw-hidden")


def styled(widget: Any, *classes: str) -> Any:
    for name in classes:
        widget.add_class(name)
    return widget


def scale() -> bq.LinearScale:
    """A scale that stays where `set_range` puts it; at first from 0 to 1."""
    return bq.LinearScale(min=0.0, max=1.0, allow_padding=False)


def scales() -> Scales:
    return {"x": scale(), "y": scale()}


def set_range(scale: bq.Scale, low: float, high: float) -> None:
    put(scale, min=float(low), max=float(high))


def axis(scale: bq.Scale, side: str = "bottom") -> bq.Axis:
    defaults = {
        "grid_lines": "none",
        "tick_format": "~g",
        **if_known(bq.Axis, orientation="horizontal" if side in ("bottom", "top") else "vertical"),
    }
    return bq.Axis(scale=scale, side=side, **defaults)


def figure(marks: Sequence[bq.Mark], axes: Sequence[bq.Axis]) -> bq.Figure:
    """A figure that fills its slot."""
    # Unused by our marks, but a figure that is given none builds two scales of its own.
    shared = {f"scale_{name}": marks[0].scales[name] for name in "xy" if name in marks[0].scales}
    return bq.Figure(
        marks=list(marks),
        axes=list(axes),
        fig_margin={"top": 8, "right": 14, "bottom": 40, "left": 58},
        padding_y=0,
        **if_known(bq.Figure, display_toolbar=False),
        **shared,
    )


def line(scales: Scales, color: str = INK, **traits: Any) -> bq.Lines:
    return bq.Lines(scales=scales, **({"colors": [color], "enable_hover": False} | traits))


def area(scales: Scales, color: str, opacity: float = 0.15, **traits: Any) -> bq.Lines:
    """A filled polygon with no outline."""
    fill = {"fill": "inside", "fill_colors": [color], "fill_opacities": [opacity]}
    return line(scales, color, **(fill | {"stroke_width": 0} | traits))


def dots(scales: Scales, color: str = INK, size: int = 64, **traits: Any) -> bq.Scatter:
    """Filled markers, which take the pointer; `size` is an area in square pixels."""
    return bq.Scatter(scales=scales, default_size=size, **({"colors": [color]} | traits))


def rings(scales: Scales, color: str, size: int = 300, **traits: Any) -> bq.Scatter:
    """Hollow markers, which let the pointer through to what lies under them."""
    return dots(scales, color, size, **({"fill": False, "stroke_width": 2.5} | traits))


def text(scales: Scales, color: str = INK, **traits: Any) -> bq.Label:
    defaults = {"colors": [color], "default_size": FONT_SIZE, "font_weight": "normal"}
    return bq.Label(scales=scales, **(defaults | {"apply_clip": False} | traits))


def paths(*rows: np.ndarray) -> dict[str, np.ndarray]:
    """The `x` and `y` of a line mark with one curve for each path of shape (n, 2).

    bqplot logs errors for a curve that ends in NaN or has nothing else, so short paths are padded
    at the front, and an empty one is a single spot, which draws nothing.
    """
    longest = max(rows, key=len)
    if not len(longest):
        return {"x": np.empty(0), "y": np.empty(0)}
    padded = np.full((2, len(rows), len(longest)), np.nan)
    for index, row in enumerate(rows):
        path = row if len(row) else longest[[-1, -1]]
        padded[:, index, -len(path) :] = path.T
    x, y = padded[:, 0] if len(rows) == 1 else padded
    return {"x": x, "y": y}


def put(widget: widgets.Widget, **traits: Any) -> None:
    """Send the traits that differ, in one message, so that x and y arrive together.

    Arrays are copied, because a mark keeps the array that it is given.
    """
    changed = {}
    for name, value in traits.items():
        old = getattr(widget, name)
        if isinstance(old, np.ndarray) or isinstance(value, np.ndarray):
            value = np.array(value)
            if not _same_array(old, value):
                changed[name] = value
        elif old != value:
            changed[name] = value
    if not changed:
        return
    with ExitStack() as hold:
        hold.enter_context(widget.hold_sync())
        for name, value in changed.items():
            setattr(widget, name, value)
        if (held := getattr(_thread, "held", None)) is not None:
            held.append((widget, hold.pop_all().close))


def put_first(widget: widgets.Widget, name: str, value: Any) -> None:
    """As `put`, but the trait reaches the browser before all else that is sent `together`."""
    if getattr(widget, name) != value:
        put(widget, **{name: value})
        if (held := getattr(_thread, "held", None)) is not None:
            held.insert(0, (widget, lambda: widget.send_state([name])))


@contextmanager
def together(
    send: Callable[[widgets.Widget, Iterable[str]], None] | None = None,
) -> Iterator[None]:
    """Keep back what `put` sends until the block ends, and then send it in order, or to `send`.

    Each message wakes the kernel's sending thread, which then competes with the drawing for the
    interpreter. A burst at the end avoids that, and the browser paints it as one picture.
    """
    held: list[tuple[widgets.Widget, Callable[[], None]]] = []
    outer, _thread.held = getattr(_thread, "held", None), held
    try:
        yield
    finally:
        _thread.held = outer
        for widget, release in held:
            if send is not None:
                widget.send_state = partial(send, widget)
            try:
                release()
            finally:
                vars(widget).pop("send_state", None)


def clear(*marks: bq.Mark) -> None:
    for mark in marks:
        if mark.x.size or mark.y.size:
            put(mark, x=[], y=[])


def _same_array(old: np.ndarray | None, new: np.ndarray) -> bool:
    # Bytes, because NaN separates the pieces of a line and is not equal to itself.
    return old is not None and old.shape == new.shape and old.tobytes() == new.tobytes()
