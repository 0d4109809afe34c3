"""Plays a solve no faster than the browser can paint it."""

import time
from collections.abc import Callable, Generator, Iterator
from functools import partial

from svm_widgets.widgets.toolkit.browser import Echo
from svm_widgets.widgets.toolkit.dispatcher import SHORTEST_TURN, Dispatcher

FRAME_RATE = 30
LARGEST_BATCH = 4
# The seconds without a receipt after which the page is taken to be gone.
PATIENCE = 10


class Playback:
    """Calls `advance(count)` at `rate()` counts a second, for as long as it returns True.

    Frames go out in small batches, each followed by a number that the browser sends back. Waiting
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
        self._run: Iterator[float] | None = None

    @property
    def playing(self) -> bool:
        return self._run is not None

    def start(self) -> None:
        echo = self._dispatcher.echo
        if not self.playing and self._dispatcher.is_live and echo is not None:
            self._run = self._play(echo)
            self._resume(self._run)

    def stop(self) -> None:
        self._run = None

    def _resume(self, run: Iterator[float]) -> None:
        if self._run is not run:
            return
        pause = None
        try:
            pause = next(run, None)
        finally:
            if pause is not None:
                self._dispatcher.post_later(pause, partial(self._resume, run))
            elif self._run is run:
                self.stop()
                self._on_stop()

    def _play(self, echo: Echo) -> Iterator[float]:
        """Draws the frames, and yields the seconds to wait between them."""
        batch, owed, due, receipt = 2, 0.0, time.monotonic(), 0
        while True:
            for _ in range(batch):
                rate, now = self._rate(), time.monotonic()
                # Timed from the last deadline, so that a late wake-up is made good.
                due = max(due + 1 / min(rate, FRAME_RATE), now)
                yield due - now
                count, owed = divmod(owed + max(rate / FRAME_RATE, 1), 1)
                if not self._advance(int(count)):
                    return
            keeps_up = echo.answered >= receipt
            batch = min(batch + 1, LARGEST_BATCH) if keeps_up else max(batch // 2, 1)
            if not (yield from _wait_for(echo, receipt)):
                return
            receipt = echo.ask()


def _wait_for(echo: Echo, receipt: int) -> Generator[float, None, bool]:
    # Counted in turns, so that a long cell, which holds up the receipt, counts as one.
    for _ in range(round(PATIENCE / SHORTEST_TURN)):
        if echo.answered >= receipt:
            return True
        yield SHORTEST_TURN
    return False
