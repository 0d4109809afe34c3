"""Moving through a solve: playing it, stepping by hand, and stopping it."""

from __future__ import annotations

import math
from numbers import Integral
from typing import TYPE_CHECKING

from svm_widgets.errors import checked_number
from svm_widgets.traces.steps import PHASES
from svm_widgets.widgets.toolkit.dispatcher import running_loop
from svm_widgets.widgets.toolkit.playback import Playback

if TYPE_CHECKING:
    from svm_widgets.widgets.controller import Controller


class Player:
    def __init__(self, controller: Controller) -> None:
        self.controller = controller
        self.playback = Playback(controller.dispatcher, self._advance, self.rate, self.pause)

    @property
    def playing(self) -> bool:
        return self.playback.playing

    def rate(self) -> float:
        """Steps a second, or in slow motion phases a second."""
        display = self.controller.session.display
        return display.speed / len(PHASES) if display.slow_motion else display.speed

    def play(self) -> None:
        controller = self.controller
        controller.dispatcher.loop = running_loop() or controller.dispatcher.loop
        with controller.solved() as session:
            if session.at_end:
                session.seek(0)
            if controller.screen is not None and session.last_step:
                self.playback.start()

    def pause(self) -> None:
        self.controller.change(self.playback.stop)

    def step(self, n: int = 1) -> None:
        n = checked_number("n", n, math.isfinite, "a whole number of steps", Integral)
        with self.controller.solved() as session:
            self.pause()
            session.advance(n)

    def seek(self, t: int) -> None:
        with self.controller.solved() as session:
            count = session.last_step + 1
            wanted = f"a whole number from 0 to {count - 1}, or -1 for the end"
            t = checked_number("t", t, lambda step: -count <= step < count, wanted, Integral)
            self.pause()
            if t == -1:
                session.seek_end()
            else:
                session.seek(t % count)

    def move_by_hand(self, rows: list[int]) -> bool:
        with self.controller.solved() as session:
            self.pause()
            return session.move_by_hand(rows)

    def stop_solve(self) -> None:
        with self.controller.changing() as session:
            if session.fitter.is_pending:
                session.fitter.stop()

    def restart_solve(self) -> None:
        with self.controller.changing() as session:
            if session.fitter.is_stopped:
                session.fitter.start_again()

    def _advance(self, count: int) -> bool:
        """Draw one frame of play, `count` steps on, and say whether any are left."""
        session, screen = self.controller.session, self.controller.screen
        session.advance(count)
        if screen is not None:
            screen.draw_step()
        return not session.at_end
