"""Input widgets that report the user's changes, and stay silent about our own."""

import html
import threading
from collections.abc import Callable, Iterable
from typing import Any

import ipywidgets as widgets

from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.colab import with_tooltip
from svm_widgets.widgets.toolkit.dispatcher import Dispatcher


class Input:
    """Ties a widget's `value` to an action."""

    def __init__(
        self, widget: widgets.ValueWidget, dispatcher: Dispatcher, action: Callable[[Any], object]
    ) -> None:
        self.widget = widget
        self._action = action
        self._applied = widget.value
        self._writer: int | None = None

        def changed(change: dict) -> None:
            if self._writer != threading.get_ident():
                dispatcher.post(self._apply, change["new"], key=self)

        widget.observe(changed, "value")

    def show(self, value: Any, **traits: Any) -> None:
        """Set the widget. A value that came from it is not sent back, as the hand has moved on."""
        self._writer = threading.get_ident()
        try:
            widget = self.widget
            traits = {name: new for name, new in traits.items() if getattr(widget, name) != new}
            if "options" in traits:
                traits["index"] = min(widget.index or 0, len(traits["options"]) - 1)
            if traits:
                with widget.hold_sync():
                    for name, new in traits.items():
                        setattr(widget, name, new)
            # In a message of its own: a browser that takes the value before the new range cuts
            # it to the old one, and sends that back as if the user had chosen it.
            if value != self._applied or traits.keys() & {"options", "max"}:
                self._applied = widget.value = value
        finally:
            self._writer = None

    def _apply(self, value: Any) -> None:
        self._applied = value
        self._action(value)


class Kit:
    """Builds small widgets that share one layout and one style each, to keep their number down."""

    def __init__(self, dispatcher: Dispatcher) -> None:
        self.dispatcher = dispatcher
        self.layout = widgets.Layout()
        self._styles: dict[type, widgets.Widget] = {}

    def make(self, kind: type, *classes: str, **traits: Any) -> Any:
        if kind in self._styles:
            traits["style"] = self._styles[kind]
        widget = with_tooltip(kind)(layout=self.layout, **traits)
        if widget.has_trait("style"):
            self._styles[kind] = widget.style
        return theme.styled(widget, *classes)

    def row(self, children: Iterable[widgets.Widget], *classes: str) -> widgets.HBox:
        return self.make(widgets.HBox, *classes, children=list(children))

    def column(self, children: Iterable[widgets.Widget], *classes: str) -> widgets.VBox:
        return self.make(widgets.VBox, *classes, children=list(children))

    def text(self, *classes: str) -> widgets.HTML:
        return self.make(widgets.HTML, *classes)

    def button(
        self, tooltip: str, action: Callable[[], object], *classes: str, description: str = ""
    ) -> widgets.Button:
        button = self.make(widgets.Button, *classes, tooltip=tooltip, description=description)
        button.on_click(lambda _: self.dispatcher.post(action))
        return button

    def input(
        self, kind: type, action: Callable[[Any], object], *classes: str, **traits: Any
    ) -> Input:
        return Input(self.make(kind, *classes, **traits), self.dispatcher, action)

    def switch(self, label: str, action: Callable[[bool], object]) -> Input:
        return self.input(widgets.Checkbox, action, description=label, indent=False)


def write(widget: widgets.HTML, text: str) -> None:
    """Show `text` as typed."""
    theme.put(widget, value=html.escape(text, quote=False))


def set_class(widget: widgets.DOMWidget, name: str, present: bool) -> None:
    (widget.add_class if present else widget.remove_class)(name)


def show_if(widget: widgets.DOMWidget, condition: object) -> None:
    set_class(widget, "svmw-hidden", not condition)
