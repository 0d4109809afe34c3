"""What only the browser knows: the size of the window and of a slot, and the host's theme."""

from importlib.resources import files

import anywidget
import traitlets

UNAVAILABLE = "(does not apply)"
"""A menu entry that ends in this cannot be chosen."""


def source(name: str) -> str:
    """The text of a script or style sheet in this folder."""
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


class Viewport(anywidget.AnyWidget):
    """A hidden child that fits its root to the window and the theme, and takes it full screen."""

    _esm = source("viewport.js")


class SizeSensor(anywidget.AnyWidget):
    """Reports the width and height of its parent in pixels; `size` is empty until it is shown."""

    _esm = source("size_sensor.js")
    size = traitlets.Tuple().tag(sync=True)
