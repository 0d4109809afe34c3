"""Runs gestures one at a time on the kernel's event loop."""

import asyncio
import threading
import time
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

from svm_widgets.widgets.toolkit.browser import Echo

SHORTEST_TURN = 1 / 60


def running_loop() -> asyncio.AbstractEventLoop | None:
    try:
        return asyncio.get_running_loop()
    except RuntimeError:
        return None


class Dispatcher:
    """Widget callbacks arrive on any thread, and faster than a refit; they only `post` here.

    With no event loop, as in a script, an action runs at once. Hold `lock` to touch the state.
    """

    def __init__(self, report: Callable[[Exception], None]) -> None:
        self.loop = running_loop()
        self.lock = threading.RLock()
        self.echo: Echo | None = None
        """The line to the browser, while there is something on screen."""
        self._report = report
        self._queue: dict[Hashable, Callable[[], object]] = {}
        self._queue_lock = threading.Lock()
        self._rested_at = 0.0

    @property
    def is_live(self) -> bool:
        """Whether there is an event loop to come back to."""
        return self.loop is not None and not self.loop.is_closed()

    def post(self, action: Callable[..., object], *args: Any, key: Hashable = None) -> None:
        """Run `action` soon. It replaces a waiting action with the same `key`."""
        with self._queue_lock:
            idle = not self._queue
            self._queue.pop(key, None)
            self._queue[object() if key is None else key] = partial(action, *args)
        if not self.is_live:
            self.drain()
        elif idle:
            self._drain_soon()

    def post_later(self, seconds: float, action: Callable[[], object]) -> None:
        if (loop := self.loop) is not None and not loop.is_closed():
            loop.call_soon_threadsafe(loop.call_later, seconds, self.post, action)

    def drain(self) -> None:
        """Run all that is waiting."""
        with self.lock:
            with self._queue_lock:
                actions, self._queue = self._queue, {}
            try:
                while actions:
                    self.guarded(actions.pop(next(iter(actions))))
            finally:
                # A cell that asks for the state runs the gestures itself, and can be interrupted.
                with self._queue_lock:
                    self._queue = actions | self._queue
                if actions:
                    self._drain_soon()

    def guarded(self, action: Callable[[], object]) -> None:
        """An error in a callback or a task would appear nowhere, so it goes to the screen."""
        with self.lock:
            try:
                action()
            except Exception as error:
                self._report(error)

    def _drain_soon(self) -> None:
        if (loop := self.loop) is not None and not loop.is_closed():
            loop.call_soon_threadsafe(self._drain_when_rested, loop)

    def _drain_when_rested(self, loop: asyncio.AbstractEventLoop) -> None:
        if (rest := self._rested_at - time.monotonic()) > 0:
            loop.call_later(rest, self._drain_when_rested, loop)
        else:
            self._drain_and_rest()

    def _drain_and_rest(self) -> None:
        started = time.monotonic()
        self.drain()
        # The pause lets the kernel read the gestures that came meanwhile; only the newest is run.
        finished = time.monotonic()
        self._rested_at = max(
            started + SHORTEST_TURN, finished + min((finished - started) / 4, 0.1)
        )
