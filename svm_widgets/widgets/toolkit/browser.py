"""What only the browser knows: the size of the window and of a slot, and the host's theme."""

from importlib.resources import files

import anywidget
import traitlets

UNAVAILABLE, HEADING = "(does not apply)", "──"
"""A menu entry that ends in one of these cannot be chosen."""


def source(name: str) -> str:
    """The text of a script or style sheet in this folder."""
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def script(name: str) -> str:
    """A widget's script, which works however long it takes to load."""
    return source("late_start.js") + source(name)


class Viewport(anywidget.AnyWidget):
    """A hidden child that fits its root to the window and the theme, and takes it full screen."""

    _esm = script("viewport.js")


class SizeSensor(anywidget.AnyWidget):
    """Reports the width and height of its parent in pixels; `size` is empty until it is shown."""

    _esm = script("size_sensor.js")
    size = traitlets.Tuple().tag(sync=True)


class Echo(anywidget.AnyWidget):
    """The browser sends a number back once it has taken in all that came before it."""

    _esm = script("echo.js")
    asked = traitlets.Tuple((0, 0.0)).tag(sync=True)
    answered = traitlets.Int(0).tag(sync=True)

    def ask(self, seconds: float = 0.0) -> int:
        """The number that `answered` will reach, `seconds` after the browser has got this far."""
        self.asked = (self.asked[0] + 1, seconds)
        return self.asked[0]
