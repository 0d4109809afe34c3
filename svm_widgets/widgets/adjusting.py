"""A board's settings: assigned as traits, or several at once."""

from functools import partial
from typing import Any

import traitlets

from svm_widgets.session.projection import checked_axes
from svm_widgets.session.settings import SETTING_NAMES
from svm_widgets.widgets.controller import Changeable, same_setting
from svm_widgets.widgets.traits import DISPLAY_CHECKS


class Adjustable(Changeable):
    def update(self, **settings: Any) -> None:
        """Change several settings with one refit. If any value is bad, none is taken."""
        shown = self._checked_display({k: v for k, v in settings.items() if k in DISPLAY_CHECKS})
        with self.changing() as session:
            session.change(**{k: v for k, v in settings.items() if k not in shown})
            for name, value in shown.items():
                setattr(self, name, value)

    def shows(self, control: str) -> bool:
        return self.controls is None or control in self.controls

    @traitlets.validate(*SETTING_NAMES, *DISPLAY_CHECKS)
    def _checked(self, proposal: dict) -> Any:
        name, value = proposal["trait"].name, proposal["value"]
        if name in DISPLAY_CHECKS:
            return self._checked_display({name: value})[name]
        changed = self.session.checked(**{name: value})[0]
        return changed.classes if name == "classes" else value

    def _checked_display(self, given: dict[str, Any]) -> dict[str, Any]:
        checks = DISPLAY_CHECKS | {"axes": partial(checked_axes, self.session.history.dataset)}
        return {name: checks[name](value) for name, value in given.items()}

    @traitlets.observe(*SETTING_NAMES, *DISPLAY_CHECKS)
    def _assigned(self, change: dict) -> None:
        name, value = change["name"], change["new"]
        with self.changing() as session:
            if name in SETTING_NAMES and not same_setting(
                value, getattr(session.settings[0], name)
            ):
                session.change(**{name: value})
            elif name == "axes":
                session.axes = value
