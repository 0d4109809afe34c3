"""The settings as traits, which can be assigned, observed and linked."""

from collections.abc import Callable, Iterable
from typing import Any

import traitlets

from svm_widgets.datasets import SAMPLE_OPTIONS
from svm_widgets.errors import choose
from svm_widgets.session import display
from svm_widgets.session.session import DISPLAY_NAMES
from svm_widgets.session.settings import SETTING_NAMES
from svm_widgets.widgets.controls.settings import CONTROL_NAMES
from svm_widgets.widgets.panels import VIEWS, panel_class

# An explorer's `caption` is the sentence itself, so the switch of that name is no trait.
TRAIT_NAMES = tuple(
    name for name in (*SETTING_NAMES, *SAMPLE_OPTIONS, *DISPLAY_NAMES) if name != "caption"
)


class SessionTrait(traitlets.TraitType):
    """A trait with no value of its own: it reads the session, and assigns through `update`."""

    def get(self, obj: Any, cls: type | None = None) -> Any:
        return obj._controller.session.value_of(self.name)

    def set(self, obj: Any, value: Any) -> None:
        obj.update(**{str(self.name): value})


SettingTraits: Any = type(
    "SettingTraits", (traitlets.HasTraits,), {name: SessionTrait() for name in TRAIT_NAMES}
)


def _several(given: Any, check: Callable[[Any], Any]) -> tuple[Any, ...]:
    items = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return tuple(dict.fromkeys(map(check, items)))


def _view(given: Any) -> Any:
    panel_class(given)
    return given


def _views(given: Any) -> tuple[Any, ...]:
    if not (views := _several(given, _view)):
        raise ValueError(f"views={given!r} leaves nothing to see; name one or more of {VIEWS}.")
    return views


def _controls(given: Any) -> tuple[str, ...] | None:
    if given is None:
        return None
    return _several(given, lambda name: choose("control", name, CONTROL_NAMES))


DISPLAY_CHECKS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(DISPLAY_NAMES, lambda given: given),
    **display.CHECKS,
    "views": _views,
    "enlarged": lambda given: None if given is None else _view(given),
    "controls": _controls,
}


def checked_display(settings: dict[str, Any]) -> dict[str, Any]:
    """`settings`, with those of the display checked and in their standard form."""
    shown = {
        name: check(settings[name]) for name, check in DISPLAY_CHECKS.items() if name in settings
    }
    return settings | shown
