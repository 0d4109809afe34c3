"""A board's transport: playing a solve, moving through its steps, and stopping it."""

import math
from numbers import Integral

from svm_widgets.errors import checked_number
from svm_widgets.session.scene import PHASES
from svm_widgets.widgets.controller import Changeable
from svm_widgets.widgets.toolkit.dispatcher import running_loop


class Steppable(Changeable):
    @property
    def playing(self) -> bool:
        return self.dashboard is not None and self.dashboard.playback.playing

    def play(self) -> None:
        """Play on from the current step, or from the start if the solve is at its end.

        Frames are drawn by the notebook's event loop, between cells.
        """
        self.dispatcher.loop = running_loop() or self.dispatcher.loop
        with self.solved() as session:
            if session.at_end:
                session.seek(0)
            if self.dashboard is not None and session.last_step:
                self.dashboard.playback.start()

    def pause(self) -> None:
        with self.changing():
            if self.dashboard is not None:
                self.dashboard.playback.stop()

    def step(self, n: int = 1) -> None:
        """Go `n` steps on, or back if it is negative; in slow motion, `n` phases."""
        n = checked_number("n", n, math.isfinite, "a whole number of steps", Integral)
        with self.solved() as session:
            self.pause()
            session.advance(n, self.slow_motion)

    def seek(self, t: int) -> None:
        """Show step `t`: 0 is the cold start and -1 the fitted model."""
        with self.solved() as session:
            count = session.last_step + 1
            wanted = f"a whole number from 0 to {count - 1}, or -1 for the end"
            t = checked_number("t", t, lambda step: -count <= step < count, wanted, Integral)
            self.pause()
            session.seek(t % count)

    def move_by_hand(self, rows: list[int]) -> bool:
        with self.solved() as session:
            self.pause()
            return session.move_by_hand(rows)

    def stop(self) -> None:
        """Stop a solve that is running in the background."""
        with self.changing() as session:
            if session.experiments[0].is_pending:
                session.solving.stop()

    def solve(self) -> None:
        """Start a stopped solve again."""
        with self.changing() as session:
            if session.solving.is_stopped:
                session.solving.start_again()

    def rate(self) -> float:
        """Steps a second, or in slow motion phases a second."""
        return self.speed / len(PHASES) if self.slow_motion else self.speed

    def advance(self, count: int) -> bool:
        """Draw one frame of play, `count` steps on, and say whether any are left."""
        self.session.advance(count, self.slow_motion)
        if self.dashboard is not None:
            self.dashboard.draw_step()
        return not self.session.at_end
