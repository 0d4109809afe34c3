"""A chart whose ticks, margins and key suit the room that it has."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import bqplot as bq
import ipywidgets as widgets
import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.viewdata.axes import Limits, tick_text
from svm_widgets.widgets.toolkit import theme

Size = tuple[float, float]
Entries = Sequence[tuple[str, str]]
"""Pieces of text, each with its colour."""

# In pixels. A chart narrower than NARROW or lower than LOW saves the room of an axis's label.
NARROW, LOW = 230, 230
LINE = 17
NOTE_SIZE, NOTE_LINES = 13, 3
# On an axis up to this many of its lengths from 0, float32 is right to a tenth of a pixel.
FLOAT32_OFFSET = 500
# Narrow and wide letters, as shares of the font's size.
WIDTHS = dict.fromkeys(" .,:;fijlrt", 0.33) | dict.fromkeys("mw○□◇", 0.97)


def text_width(text: str, size: float = theme.FONT_SIZE) -> float:
    """A generous guess in pixels, since the browser's text cannot be measured from here."""
    return size * sum(
        WIDTHS.get(char, 0.63 if char.islower() or char.isdigit() else 0.8) for char in text
    )


def wrapped(text: str, width: float, size: float) -> list[str]:
    """The words of `text` in lines of up to `width` pixels."""
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}", size) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def set_labels(mark: bq.Label, labels: Iterable[tuple[float, float, str]]) -> None:
    """Show these (x, y, text) on a label mark."""
    x, y, text = list(zip(*labels, strict=True)) or ((), (), ())
    theme.put(mark, x=np.array(x, float), y=np.array(y, float), text=np.array(text, str))


def set_points(mark: bq.Mark, points: Any) -> None:
    """Give a mark these (x, y) rows."""
    x, y = np.reshape(np.asarray(points, float), (-1, 2)).T
    theme.put(mark, x=x, y=y)


def set_paths(mark: bq.Lines, *paths: Floats, compact: bool = False, **traits: Any) -> None:
    """Give a line mark a curve for each path of shape (n, 2).

    If `compact` they are sent in float32, unless its rounding would show on the mark's axes.
    """
    places = theme.paths(*paths)
    for name, scale in mark.scales.items() if compact else ():
        if max(-scale.min, scale.max) < FLOAT32_OFFSET * (scale.max - scale.min):
            places[name] = places[name].astype(np.float32)
    theme.put(mark, **places, **traits)


def round_ticks(limits: Limits, most: int) -> dict[float, str]:
    """Multiples of 1, 2 or 5 times a power of ten, by name: up to `most`, but at least two."""
    low, high = limits
    power = 10.0 ** math.floor(math.log10((high - low or 1.0) / most))
    values = np.empty(0)
    for step in power * np.array([20, 10, 5, 2, 1, 0.5]):
        finer = step * np.arange(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
        if len(finer) > most and len(values) > 1:
            break
        values = finer
    return {float(f"{value:.12g}"): tick_text(value) for value in values}


def whole_ticks(limits: Limits, most: int) -> dict[float, str]:
    return {at: name for at, name in round_ticks(limits, most).items() if at % 1 == 0}


class AxisSpec(NamedTuple):
    """What an axis shows. With no `ticks` it gets round values, and with an empty table none."""

    limits: Limits
    label: str = ""
    ticks: Mapping[float, str] | None = None
    joiner: str = ""
    """If given, a low chart writes its label, this and a tick as one, such as "step 10".
    A colon goes on the first tick, since "C = 16" would read as the setting in use."""


def _with_room(
    ticks: Mapping[float, str],
    limits: Limits,
    pixels: tuple[float, float, float],
    extent: Callable[[str], float],
    first: float | None,
) -> dict[float, str]:
    """The ticks whose names fit, `first` before all. `pixels` are margin, axis and margin."""
    before, length, after = pixels
    taken = [(-math.inf, -before - 2), (length + after + 2, math.inf)]
    kept = {}
    for at in sorted(ticks, key=lambda at: at != first):
        centre = length * (at - limits[0]) / (limits[1] - limits[0])
        half = extent(ticks[at]) / 2 + 2
        if all(centre + half <= start or end <= centre - half for start, end in taken):
            taken.append((centre - half, centre + half))
            kept[at] = ticks[at]
    return dict(sorted(kept.items()))


def _set_axis(axis: bq.Axis, spec: AxisSpec, ticks: Mapping[float, str], **traits: Any) -> None:
    # An axis that is given no ticks makes up its own, even while it is hidden.
    is_shown, ticks = bool(ticks or spec.label), ticks or {spec.limits[0]: ""}
    # The browser looks a name up under JavaScript's spelling of the value; an export, by value.
    names: dict[Any, str] = {int(at) if at % 1 == 0 else at: name for at, name in ticks.items()}
    for at in (at for at in ticks if 0 < abs(at) < 1e-4):
        spell = np.format_float_positional if abs(at) >= 1e-6 else np.format_float_scientific
        names[spell(at, trim="-").replace("e-0", "e-")] = ticks[at]
    # The names go first: moving the ticks starts a transition that would restore the old ones.
    theme.put_first(axis, "tick_labels", names)
    theme.set_range(axis.scale, *spec.limits)
    theme.put(axis, tick_values=np.array(list(ticks), float), visible=is_shown, **traits)


class Chart:
    """Two axes, and a note above them that wraps. Make marks on `scales`, and then `build`."""

    figure: bq.Figure
    widget: widgets.DOMWidget
    """The figure, or a box that holds it and listens for gestures."""

    def __init__(self, corner: float = 0.0) -> None:
        """The note leaves `corner` pixels free at its right, for a button."""
        self._corner = corner
        self.scales, self.shares = theme.scales(), theme.scales()
        """Those of the axes, and a pair that runs from 0 to 1 across the plot."""
        self.x_axis = theme.axis(self.scales["x"])
        self.y_axis = theme.axis(self.scales["y"], side="left")
        self.notes = [theme.text(self.shares, default_size=NOTE_SIZE) for _ in range(NOTE_LINES)]
        self.plot_size: Size = (1.0, 1.0)
        """That of the area inside the axes."""
        self._note: Entries = ()
        self._width = 1.0

    def build(self, *marks: bq.Mark) -> bq.Figure:
        self.widget = self.figure = theme.figure([*marks, *self.notes], [self.x_axis, self.y_axis])
        return self.figure

    @property
    def note(self) -> str:
        """The words above the plot."""
        return " ".join(text for mark in self.notes for text in mark.text)

    def lay_out(
        self, size: Size, x: AxisSpec, y: AxisSpec, note: str | Entries = "", **least: int
    ) -> None:
        """Set the axes and the note. Keywords give margins that must be at least so wide."""
        width, height = size
        y_ticks = y.ticks
        if y_ticks is None:
            y_ticks = round_ticks(y.limits, int(np.clip(height // 42, 3, 8)))
        self._width, self._note = width, _entries(note)
        if width < NARROW and y.label:
            self._note, y = [(f"↑ {y.label}", theme.INK), *self._note], y._replace(label="")
        y_ticks = {at: name for at, name in y_ticks.items() if text_width(name) < 0.36 * width}
        names = max(map(text_width, y_ticks.values()), default=0.0)
        # In steps of 8 pixels, since a change of margin lays the whole figure out again.
        left = max(8 * math.ceil(names / 8) + (32 if y.label else 12), least.get("left", 0))
        right = least.get("right", 20)
        across = max(width - left - right, 1)
        x_ticks = x.ticks
        if x_ticks is None:
            each = 24 + max(map(text_width, round_ticks(x.limits, 5).values()))
            x_ticks = round_ticks(x.limits, int(np.clip((width - left) // each, 2, 8)))
        first = None
        if height < LOW and x.label and x.joiner and x_ticks:
            is_heading = x.joiner == ": " or len(x_ticks) <= 2
            first = sorted(x_ticks)[0 if is_heading else len(x_ticks) // 2]
            x_ticks = {**x_ticks, first: x.label + x.joiner + x_ticks[first]}
            x = x._replace(label="")
        bottom = 44 if x.label else 24 if x_ticks else 8
        top = max(LINE * len(self._wrapped(self._note)) + 10, least.get("top", 0))
        self.plot_size = (across, max(height - top - bottom, 1))
        margin = {"top": top, "bottom": bottom, "left": left, "right": right}
        theme.put(self.figure, fig_margin=margin)
        x_ticks = _with_room(x_ticks, x.limits, (left, across, right), text_width, first)
        y_ticks = _with_room(y_ticks, y.limits, (LINE, self.plot_size[1], LINE), lambda _: 12, 0)
        place = "middle" if text_width(x.label) < across + 2 * right else "end"
        _set_axis(self.x_axis, x, x_ticks, label=x.label, label_offset="36px", label_location=place)
        _set_axis(self.y_axis, y, y_ticks, label=y.label, label_offset=f"{left - 14}px")
        self.say()

    def blank(self, size: Size, note: str = "") -> None:
        """Show nothing but a note."""
        theme.clear(
            *(mark for mark in self.figure.marks if isinstance(mark, bq.Lines | bq.Scatter))
        )
        for mark in (mark for mark in self.figure.marks if isinstance(mark, bq.Label)):
            set_labels(mark, [])
        self.lay_out(size, AxisSpec((0, 1), ticks={}), AxisSpec((0, 1), ticks={}), note)

    def say(self, note: str | Entries = "", color: str = theme.MUTED) -> None:
        """Put other words in the note's place; with none, bring the note back."""
        lines, margin = self._wrapped(_entries(note, color) or self._note), self.figure.fig_margin
        for number, mark in enumerate(self.notes):
            line = lines[number] if number < len(lines) else []
            set_labels(mark, [(start / self.plot_size[0], 1.0, text) for start, text, _ in line])
            if line:
                colors, down = [color for *_, color in line], 10 + LINE * number - margin["top"]
                theme.put(mark, colors=colors, x_offset=2 - margin["left"], y_offset=down)

    def _wrapped(self, entries: Entries) -> list[list[tuple[float, str, str]]]:
        """Lines of (start in pixels, text, colour). An entry is split only if no line holds it."""
        lines: list[list[tuple[float, str, str]]] = []
        start, room = math.inf, self._width - self._corner - 4
        for entry, color in entries:
            for text in wrapped(entry, room, NOTE_SIZE):
                if start + text_width(text, NOTE_SIZE) > room:
                    lines.append([])
                    start = 0.0
                lines[-1].append((start, text, color))
                start += text_width(text, NOTE_SIZE) + 12
        return lines[:NOTE_LINES]


def _entries(note: str | Entries, color: str = theme.MUTED) -> Entries:
    return [entry for entry in ([(note, color)] if isinstance(note, str) else note) if entry[0]]
