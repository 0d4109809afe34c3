"""The switch that shows the cell which rebuilds an explorer, and the box to copy it from."""

import html
from collections.abc import Callable

from svm_widgets.widgets.controller import Controller
from svm_widgets.widgets.controls.control import POINTS, Extra
from svm_widgets.widgets.toolkit.inputs import Kit, show_if
from svm_widgets.widgets.toolkit.theme import put


class CodeBox:
    def __init__(self, controller: Controller, kit: Kit, cell: Callable[[], str]) -> None:
        self.controller, self._cell = controller, cell
        self.switch = kit.switch("code that rebuilds this", lambda _: self.draw())
        self.extras = [Extra(POINTS, self.switch.widget)]
        self.widget = kit.text("svmw-code")

    def draw(self) -> None:
        """The cell names the step on screen, so it waits for a solve, and for play, to end."""
        is_open = self.switch.widget.value
        show_if(self.widget, is_open)
        if is_open and not self.controller.player.playing and self.controller.session.is_fitted:
            put(self.widget, value=f'<pre tabindex="0">{html.escape(self._cell())}</pre>')
