"""The settings that say what is shown, and never change a fit."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from svm_widgets.errors import checked_number, checked_switch, choose
from svm_widgets.session.projection import AUTO, Axes
from svm_widgets.traces.notation import NOTATIONS


@dataclass(frozen=True)
class Display:
    """Each field is a keyword of `explore`, a trait, and part of what `to_code` writes."""

    views: tuple[Any, ...] = ("data", "duals", "convergence")
    """Names in `sw.VIEWS`, or subclasses of `sw.View`."""
    enlarged: Any = None
    """The one of `views` that has the screen to itself."""
    controls: tuple[str, ...] | None = None
    transport: bool = True
    caption: bool = True
    axes: Axes = AUTO
    notation: str = "alpha"
    check: bool = False
    speed: float = 5.0
    slow_motion: bool = False

    def shows(self, control: str) -> bool:
        return self.controls is None or control in self.controls

    @property
    def views_on_screen(self) -> tuple[Any, ...]:
        return (self.enlarged,) if self.enlarged in self.views else self.views


# The session checks `axes` against its data, and the widgets check the names that only they know.
CHECKS: dict[str, Callable[[Any], Any]] = {
    "notation": lambda name: choose("notation", name, NOTATIONS),
    "speed": lambda speed: checked_number(
        "speed", speed, lambda rate: 0 < rate < math.inf, "a number of steps a second above 0"
    ),
    **{n: partial(checked_switch, n) for n in ("transport", "caption", "check", "slow_motion")},
}
