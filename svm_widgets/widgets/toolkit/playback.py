"""Plays a solve no faster than the browser can paint it."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import ipywidgets as widgets

from svm_widgets.widgets.toolkit.dispatcher import Dispatcher

FRAME_RATE = 30
LARGEST_BATCH = 4
# The seconds without a receipt after which the page is taken to be gone.
PATIENCE = 10


class Playback:
    """Calls `advance(count)` at `rate()` counts a second, for as long as it returns True.

    Frames go out in small batches, each followed by a number that the browser copies back. Waiting
    for that receipt keeps frames from queueing up, which would make Pause take seconds.
    """

    def __init__(
        self,
        dispatcher: Dispatcher,
        advance: Callable[[int], bool],
        rate: Callable[[], float],
        on_stop: Callable[[], None],
    ) -> None:
        self._dispatcher, self._advance = dispatcher, advance
        self._rate, self._on_stop = rate, on_stop
        self._run: object = None
        self._receipt = asyncio.Event()
        self._ping: widgets.IntText | None = None
        self.link: widgets.Widget | None = None

    @property
    def playing(self) -> bool:
        return self._run is not None

    def start(self) -> None:
        loop = self._dispatcher.loop
        if self.playing or loop is None:
            return
        if self._ping is None:
            self._ping, pong = widgets.IntText(), widgets.IntText()
            self.link = widgets.jsdlink((self._ping, "value"), (pong, "value"))
            pong.observe(lambda _: loop.call_soon_threadsafe(self._receipt.set), "value")
        self._run = object()
        self._task = asyncio.run_coroutine_threadsafe(self._play(self._run, self._ping), loop)

    def stop(self) -> None:
        if self.playing:
            self._run = None
            self._task.cancel()

    def close(self) -> None:
        """Stop, and free the widgets that carry the receipts."""
        self.stop()
        if self.link is not None:
            (ping, _), (pong, _) = self.link.source, self.link.target
            for widget in (self.link, ping.layout, ping.style, ping, pong.layout, pong.style, pong):
                widget.close()
            self.link = self._ping = None

    async def _play(self, run: object, ping: widgets.IntText) -> None:
        clock = asyncio.get_running_loop().time
        batch, owed, due = 2, 0.0, clock()
        self._receipt.set()
        while self._run is run:
            for _ in range(batch):
                rate = self._rate()
                interval = 1 / min(rate, FRAME_RATE)
                # Timed from the last deadline, so that a late wake-up is made good.
                due = max(due + interval, clock() + 0.001)
                await asyncio.sleep(due - clock())
                count, owed = divmod(owed + max(rate / FRAME_RATE, 1), 1)
                self._frame(run, int(count))
            batch = min(batch + 1, LARGEST_BATCH) if self._receipt.is_set() else max(batch // 2, 1)
            if not await self._is_received():
                self._dispatcher.guarded(self._finish)
            self._receipt.clear()
            ping.value += 1

    async def _is_received(self) -> bool:
        # Second by second, so that a long cell, which holds up the receipt, counts as one.
        for _ in range(PATIENCE):
            with suppress(TimeoutError):
                async with asyncio.timeout(1):
                    return await self._receipt.wait()
        return False

    def _frame(self, run: object, count: int) -> None:
        def draw() -> None:
            more = False
            try:
                more = self._advance(count)
            finally:
                if not more:
                    self._finish()

        with self._dispatcher.lock:
            if self._run is run:
                self._dispatcher.guarded(draw)

    def _finish(self) -> None:
        self.stop()
        self._on_stop()
