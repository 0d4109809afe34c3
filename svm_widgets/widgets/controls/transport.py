"""The row that moves through a solve, or shows the progress of one that is still running."""

from functools import partial

import ipywidgets as widgets

from svm_widgets.widgets.controller import Controller
from svm_widgets.widgets.controls.control import PLAY, Extra
from svm_widgets.widgets.toolkit.inputs import Kit, set_class, show_if, write
from svm_widgets.widgets.toolkit.theme import put


class Transport:
    def __init__(self, controller: Controller, kit: Kit) -> None:
        self.session, self.player = session, player = controller.session, controller.player
        self.play = kit.button("Play", self._toggle, "svmw-play")
        self.back = kit.button("Step back", partial(player.step, -1), "svmw-icon", "svmw-back")
        self.forward = kit.button("Step", player.step, "svmw-icon", "svmw-forward")
        self.scrubber = kit.input(
            widgets.IntSlider, self._scrub, "svmw-scrubber", tooltip="Step", readout_format=",d"
        )
        self.bar = kit.make(widgets.FloatProgress, "svmw-progress", max=1.0)
        self.total = kit.text("svmw-total")
        parts = [self.play, self.back, self.forward, self.scrubber.widget, self.bar, self.total]
        self.widget = kit.row(parts, "svmw-transport")
        ends = [
            kit.button("Go to the cold start", partial(player.seek, 0), description="Restart"),
            kit.button("Go to the fitted model", partial(player.seek, -1), description="End"),
        ]
        self.ends = kit.row(ends, "svmw-buttons")
        self.extras = [Extra(PLAY, self.ends, lambda: session.display.shows_transport)]

    @property
    def _is_waiting(self) -> bool:
        return self.session.fitter.is_pending or self.session.fitter.is_stopped

    def draw(self) -> None:
        fitter, last = self.session.fitter, self.session.last_step
        if self._is_waiting:
            action = "Solve" if fitter.is_stopped else "Stop"
            progress = fitter.job and fitter.job.progress
            put(self.bar, value=round(progress.share, 2) if progress else 0.0)
            steps = f"step {progress.steps:,}" if progress else "starting"
            write(self.total, "stopped" if fitter.is_stopped else steps)
        else:
            action = "Pause" if self.player.playing else "Play"
        put(self.play, description=action, tooltip=action, disabled=not (last or self._is_waiting))
        for button in (self.back, self.forward):
            put(button, disabled=not last)
        set_class(self.widget, "svmw-waiting", self._is_waiting)
        show_if(self.widget, self.session.display.shows_transport or self._is_waiting)

    def draw_position(self) -> None:
        (step, phase), last = self.session.position, self.session.last_step
        self.scrubber.show(step, max=max(last, 1), disabled=not last)
        if not self._is_waiting:
            note = f" · <b>{phase}</b>" if phase else " · equal work" if self.session.clock else ""
            put(self.total, value=f"of {last:,}{note}")

    def _toggle(self) -> None:
        if self.session.fitter.is_stopped:
            self.player.restart_solve()
        elif self.session.fitter.is_pending:
            self.player.stop_solve()
        elif self.player.playing:
            self.player.pause()
        else:
            self.player.play()

    def _scrub(self, step: int) -> None:
        self.player.seek(step if step < self.session.last_step else -1)
