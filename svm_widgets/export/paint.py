"""CSS colours, d3 symbols and dashes, as Matplotlib wants them."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np
from matplotlib.colors import to_rgba
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

RGBA = tuple[float, float, float, float]

DASHES = {"solid": None, "dashed": (7, 5), "dotted": (2, 4), "dash_dotted": (10, 5, 2, 5)}


@cache
def color(css: str | None) -> RGBA:
    """A CSS colour on white paper: a variable stands for its fallback, `var(--name, fallback)`."""
    css = (css or "none").strip()
    if variable := re.fullmatch(r"var\([^,]*(?:,(.*))?\)", css):
        if variable[1] is None:
            raise ValueError(f"{css} has no value on paper; write it as var(--name, #rrggbb).")
        return color(variable[1])
    if channels := re.fullmatch(r"rgba?\((.*)\)", css):
        red, green, blue, opacity, *_ = *map(float, re.split(r"[\s,/]+", channels[1].strip())), 1.0
        return red / 255, green / 255, blue / 255, opacity
    return to_rgba("none" if css == "transparent" else css)


def cycled(colors: Sequence[str], opacities: Sequence[float], count: int) -> np.ndarray:
    """`count` rows of RGBA; bqplot repeats a list of colours or opacities that is too short."""
    rows = np.resize([color(css) for css in colors] or [color(None)], (count, 4))
    rows[:, 3] *= np.resize(np.clip(opacities, 0, 1) if len(opacities) else [1.0], count)
    return rows


def _polygon(*corners: tuple[float, float]) -> Path:
    """A closed outline of area 1, since a d3 symbol's size is its area."""
    x, y = np.array(corners, dtype=float).T
    area = abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2
    return Path(np.array([*corners, corners[0]]) / np.sqrt(area), closed=True)


def _cross(arm: float) -> Path:
    quarter = np.array([1 - 1j, arm - 1j, arm + 1j])
    corners = np.concatenate([quarter * 1j**turn for turn in range(4)])
    return _polygon(*zip(corners.real, corners.imag, strict=True))


_CIRCLE = Path.circle(radius=np.pi**-0.5)
_HEIGHT = np.sqrt(3) / 2
SYMBOLS = {
    "circle": _CIRCLE,
    "point": Path.circle(radius=0.1),
    "ellipse": _CIRCLE.transformed(Affine2D().scale(0.75, 1 / 0.75)),
    "square": _polygon((-1, -1), (1, -1), (1, 1), (-1, 1)),
    "rectangle": _polygon((-1, -3), (1, -3), (1, 3), (-1, 3)),
    "diamond": _polygon((0, -3), (np.sqrt(3), 0), (0, 3), (-np.sqrt(3), 0)),
    "triangle-up": _polygon((-1, -_HEIGHT), (1, -_HEIGHT), (0, _HEIGHT)),
    "triangle-down": _polygon((-1, _HEIGHT), (0, -_HEIGHT), (1, _HEIGHT)),
    "arrow": _polygon((-1, -3), (1, -3), (0, 3)),
    "cross": _cross(3),
    "plus": _cross(9),
    "crosshair": _cross(15),
}
