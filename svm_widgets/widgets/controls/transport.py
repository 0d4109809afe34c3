"""The row of buttons that moves through a solve."""

from __future__ import annotations

from typing import TYPE_CHECKING

import ipywidgets as widgets

from svm_widgets.widgets.toolkit.inputs import Kit
from svm_widgets.widgets.toolkit.playback import FRAME_RATE
from svm_widgets.widgets.toolkit.theme import put

if TYPE_CHECKING:
    from svm_widgets.widgets.base import BaseExplorer

SPEEDS = (1, 2, 5, 10, FRAME_RATE, 100, 1000, 10_000)


class Transport:
    def __init__(self, board: BaseExplorer, kit: Kit, *extras: widgets.Widget) -> None:
        self.board = board
        self.restart = kit.button("Restart", lambda: board.seek(0), "fast-backward")
        self.back = kit.button("Step back", lambda: board.step(-1), "step-backward")
        self.play = kit.button("Play", self._toggle, "play", "Play").add_class("svmw-play")
        self.forward = kit.button("Step", board.step, "step-forward")
        self.end = kit.button("End", lambda: board.seek(-1), "fast-forward")
        self.scrubber = kit.input(
            widgets.IntSlider, self._scrub, "svmw-scrubber", description="step", readout=True
        )
        self.total = kit.text("svmw-total")
        self.speed = kit.input(
            widgets.Dropdown, lambda speed: board.update(speed=speed), tooltip="Speed"
        )
        self.slow_motion = kit.input(
            widgets.ToggleButton,
            lambda on: board.update(slow_motion=on),
            description="Slow motion",
            tooltip="Take each step in four phases: choose, solve, clip, update",
        )
        buttons = [self.restart, self.back, self.play, self.forward, self.end]
        rest = [self.scrubber.widget, self.total, self.speed.widget, self.slow_motion.widget]
        self.widget = kit.row([*buttons, *rest, *extras], "svmw-row", "svmw-transport")

    def draw_position(self) -> None:
        session = self.board.session
        (step, phase), last = session.position, session.last_step
        self.scrubber.show(step, max=max(last, 1), disabled=not last)
        put(self.total, value=f"of {last}" + (f" · <b>{phase}</b>" if phase else ""))

    def draw(self) -> None:
        board, last = self.board, self.board.session.last_step
        action = "Pause" if board.playing else "Play"
        put(self.play, description=action, tooltip=action, icon=action.lower(), disabled=not last)
        for button in (self.restart, self.back, self.forward, self.end):
            put(button, disabled=not last)
        # A speed that would be over in under two seconds is not worth offering.
        speeds = {speed for speed in SPEEDS if speed <= max(FRAME_RATE, last / 2)} | {board.speed}
        options = tuple(
            (f"{speed:,g} step{'s' * (speed != 1)}/s", speed) for speed in sorted(speeds)
        )
        self.speed.show(board.speed, options=options)
        self.slow_motion.show(board.slow_motion)

    def _toggle(self) -> None:
        if self.board.playing:
            self.board.pause()
        else:
            self.board.play()

    def _scrub(self, step: int) -> None:
        self.board.seek(min(step, self.board.session.last_step))
