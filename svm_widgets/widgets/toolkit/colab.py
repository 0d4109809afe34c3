"""Google Colab: its older ipywidgets and bqplot, and a kernel that may only speak when spoken to.

Importing this file teaches ipywidgets 7 the parts of version 8 that the explorer uses.
"""

import sys
import time
from collections.abc import Callable
from functools import cache
from typing import Any
from weakref import WeakSet

import ipywidgets as widgets
import traitlets
from IPython import get_ipython

from svm_widgets.solvers.jobs import any_job_runs
from svm_widgets.widgets.toolkit.dispatcher import Dispatcher

# The seconds between looks at what threads in the background have posted.
POLL_INTERVAL = 0.2


def if_known(kind: type[widgets.Widget], **traits: Any) -> dict[str, Any]:
    """Those of the traits that the installed version of a widget has."""
    return {name: value for name, value in traits.items() if name in kind.class_traits()}


@cache
def with_tooltip(kind: type) -> type:
    """ipywidgets 7 has tooltips on buttons only, though Colab's front end shows them on all."""
    if hasattr(kind, "tooltip"):
        return kind
    tooltip = traitlets.Unicode(None, allow_none=True).tag(sync=True)
    return type(kind.__name__, (kind,), {"tooltip": tooltip})


def _modernise() -> None:
    validate = widgets.Color.validate

    def allow_variables(trait: Any, owner: Any, value: Any) -> Any:
        is_variable = isinstance(value, str) and value.startswith("var(--")
        return value if is_variable else validate(trait, owner, value)

    def bundle(widget: widgets.Widget, **_: Any) -> dict[str, Any]:
        view = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
        return {"text/plain": repr(widget), "application/vnd.jupyter.widget-view+json": view}

    widgets.Color.validate = allow_variables
    widgets.Box._repr_mimebundle_ = bundle


if widgets.__version__.startswith("7."):
    _modernise()


class PromptedDispatcher(Dispatcher):
    """Acts only at the end of a cell or of a message from the browser.

    Colab is reported to lose updates sent at any other time (colabtools issue 3373). So the
    browser keeps the clock: while anything is waiting, it is asked to send a message when due.
    """

    def __init__(self, report: Callable[[Exception], None]) -> None:
        super().__init__(report)
        self._timers: dict[object, tuple[float, Callable[[], object]]] = {}
        _prompted().add(self)

    def post_later(self, seconds: float, action: Callable[[], object]) -> None:
        self._timers[object()] = (time.monotonic() + seconds, action)

    def take_turn(self) -> None:
        """Run what is due, and ask the browser for the next turn."""
        now = time.monotonic()
        for key, (due, action) in list(self._timers.items()):
            if due <= now:
                del self._timers[key]
                self.post(action)
        if self._queue and now >= self._rested_at:
            self._drain_and_rest()
        now = time.monotonic()
        # Jobs first: one that has ended by now has left its last action in the queue.
        turns = [now + POLL_INTERVAL] if any_job_runs() else []
        turns += [due for due, _ in list(self._timers.values())]
        turns += [now] if self._queue else []
        if turns and self.echo is not None:
            self.echo.ask(max(min(turns), self._rested_at, now) - now)

    def _drain_soon(self) -> None:
        """The event loop would run it between messages."""


@cache
def _prompted() -> WeakSet[PromptedDispatcher]:
    dispatchers: WeakSet[PromptedDispatcher] = WeakSet()

    def take_turns() -> None:
        for dispatcher in list(dispatchers):
            dispatcher.take_turn()

    # The kernel raises this after each cell and each widget message, as part of handling it.
    get_ipython().events.register("post_execute", take_turns)
    return dispatchers


def dispatcher_class() -> type[Dispatcher]:
    """By the same sign, anywidget turns on Colab's manager for custom widgets."""
    is_colab = "google.colab.output" in sys.modules and hasattr(get_ipython(), "kernel")
    return PromptedDispatcher if is_colab else Dispatcher
