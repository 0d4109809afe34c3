"""The kinds of control: each says where it belongs, builds its widget, and shows its setting."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import ipywidgets as widgets

from svm_widgets.session.session import Session
from svm_widgets.traces.notation import NOTATIONS, number
from svm_widgets.variants.parameters import rounded
from svm_widgets.widgets.toolkit.inputs import Input, Kit
from svm_widgets.widgets.toolkit.theme import put

if TYPE_CHECKING:
    from svm_widgets.widgets.controller import Controller

BAR = "bar"
GROUPS = ("Picture", "Data", "Model", "Solver", "Play", "Points and code")
"""The headings under More."""
PICTURE, DATA, MODEL, SOLVER, PLAY, POINTS = GROUPS

Options = Iterable[tuple[str, Any]]


class Extra(NamedTuple):
    """A widget under More that sets no setting."""

    group: str
    widget: widgets.Widget
    applies: Callable[[], bool] = lambda: True


@dataclass(frozen=True, kw_only=True)
class Control:
    """By default a control shows the setting that has its name, and changes it."""

    kind: ClassVar[type]
    label: str = ""
    """By default, the setting's name in the notation on screen."""
    tooltip: str = ""
    group: str = BAR
    is_prominent: Callable[[Session], bool] = lambda _: False
    """Whether it leaves its group for the bar."""
    applies: Callable[[Session], bool] = lambda _: True
    part_of: str = ""
    """Its name in `controls=`, if that is not its own."""
    is_optional: bool = True
    """Whether a `controls=` that does not name it removes it."""
    read: Callable[[Session], Any] | None = None
    change: Callable[[Controller, Any], object] | None = None

    def goes_by(self, name: str) -> set[str]:
        return {name, self.part_of or name}

    def place(self, session: Session) -> str:
        return BAR if self.is_prominent(session) else self.group

    def build(self, name: str, controller: Controller, kit: Kit) -> Input:
        def act(value: Any) -> None:
            if self.change is None:
                controller.update(**{name: value})
            else:
                self.change(controller, value)

        tooltip = self.tooltip or self.label or None
        return kit.input(self.kind, act, f"svmw-control-{name}", tooltip=tooltip, **self._traits())

    def draw(self, name: str, shown: Input, session: Session, is_labelled: bool) -> None:
        value = session.value_in_use(name) if self.read is None else self.read(session)
        label = self.label or NOTATIONS[session.display.notation].label(name)
        self._show(shown, session, value, label, is_labelled)

    def _traits(self) -> dict[str, Any]:
        return {}

    def _show(
        self, shown: Input, session: Session, value: Any, label: str, is_labelled: bool
    ) -> None:
        shown.show(value, description=label)


@dataclass(frozen=True, kw_only=True)
class Switch(Control):
    kind = widgets.Checkbox

    def _traits(self) -> dict[str, Any]:
        return {"indent": False}


class ValueButton(widgets.Button, widgets.ValueWidget):
    """A button whose value counts its clicks, so that it is an input like any other."""

    def __init__(self, **traits: Any) -> None:
        super().__init__(value=0, **traits)
        self.on_click(lambda _: setattr(self, "value", self.value + 1))


@dataclass(frozen=True, kw_only=True)
class Action(Control):
    kind = ValueButton

    def _show(
        self, shown: Input, session: Session, value: Any, label: str, is_labelled: bool
    ) -> None:
        put(shown.widget, description=label)


@dataclass(frozen=True, kw_only=True)
class Menu(Control):
    """In the bar it has no label, so its options are worded to need none."""

    kind = widgets.Dropdown
    options: Callable[[Session], Options]

    def _show(
        self, shown: Input, session: Session, value: Any, label: str, is_labelled: bool
    ) -> None:
        options = tuple(self.options(session))
        shown.show(value, options=options, description=label if is_labelled else "")


@dataclass(frozen=True, kw_only=True)
class Slider(Control):
    """It picks from a list, because a float slider rounds our value and sends it back."""

    kind = widgets.SelectionSlider
    stops: Callable[[Session], tuple[float, ...]]

    def _traits(self) -> dict[str, Any]:
        return {"options": [("", -math.inf)]}

    def _show(
        self, shown: Input, session: Session, value: Any, label: str, is_labelled: bool
    ) -> None:
        usual, offered = self.stops(session), [stop for _, stop in shown.widget.options]
        value = rounded(value)
        # A value set in code becomes an extra stop, and stays one while the hand moves on.
        if value not in offered or len(offered) > len(usual) + 1 or not set(usual) <= set(offered):
            stops = sorted({*usual, value})
            shown.show(value, options=tuple((_stop_text(stop), stop) for stop in stops))
        shown.show(value, description=label)


def _stop_text(stop: float) -> str:
    return f"{stop:,.0f}" if 1000 <= stop < 1e6 else number(stop)
