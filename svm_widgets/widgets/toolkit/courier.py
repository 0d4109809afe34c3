"""Takes all changes of one frame to the browser in one message.

On its way through the kernel, the server and the page, a message costs more than drawing a mark.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets

from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.browser import script


class Courier(anywidget.AnyWidget):
    _esm = script("courier.js")
    is_ready = traitlets.Bool(False).tag(sync=True)
    """Set by the browser when `asked` changes, if it can hand a change to another widget."""
    asked = traitlets.Int(0).tag(sync=True)
    parcels = traitlets.Any(()).tag(sync=True)
    """The last frame: each widget's id with its new state."""

    def __init__(self, **traits: Any) -> None:
        super().__init__(**traits)
        self._carried: defaultdict[widgets.Widget, set[str]] = defaultdict(set)

    @contextmanager
    def frame(self, is_moving: bool) -> Iterator[None]:
        """`theme.together`, and in one message while the picture `is_moving`."""
        if not (is_moving and self.is_ready):
            self.asked += is_moving
            self._confirm()
            with theme.together():
                yield
            return
        parcels: list[tuple[str, dict[str, Any]]] = []
        try:
            with theme.together(partial(self._pack, parcels)):
                yield
        finally:
            if parcels:
                self.parcels = parcels

    def _pack(self, parcels: list[Any], widget: widgets.Widget, names: Iterable[str]) -> None:
        self._carried[widget].update(names)
        parcels.append((widget.model_id, widget.get_state(names)))

    def _confirm(self) -> None:
        """Send what was carried again, the usual way: a page that was loading has missed it."""
        carried, self._carried = self._carried, defaultdict(set)
        for widget, names in carried.items():
            widget.send_state(names)
        self.parcels = ()
