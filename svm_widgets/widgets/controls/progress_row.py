"""The bar and the stop button of a solve that runs in the background."""

from __future__ import annotations

from typing import TYPE_CHECKING

import ipywidgets as widgets

from svm_widgets.widgets.toolkit.inputs import Kit, write
from svm_widgets.widgets.toolkit.theme import put

if TYPE_CHECKING:
    from svm_widgets.widgets.base import BaseExplorer


class ProgressRow:
    """It stands in for the transport, which has no steps to move through meanwhile."""

    def __init__(self, board: BaseExplorer, kit: Kit) -> None:
        self.board = board
        self.button = kit.button("Stop", self._toggle).add_class("svmw-play")
        self.bar = kit.make(widgets.FloatProgress, "svmw-scrubber", max=1.0)
        self.words = kit.text("svmw-total")
        self.widget = kit.row([self.button, self.bar, self.words], "svmw-row", "svmw-transport")

    def draw(self) -> None:
        job = self.board.session.solving.job
        action, icon = ("Solve", "play") if job is None else ("Stop", "stop")
        put(self.button, description=action, tooltip=action, icon=icon)
        progress = None if job is None else job.progress
        put(self.bar, value=0.0 if progress is None else round(progress.share, 2))
        steps = "starting" if progress is None else f"step {progress.steps:,}"
        write(self.words, "stopped" if job is None else steps)

    def _toggle(self) -> None:
        if self.board.session.solving.is_stopped:
            self.board.solve()
        else:
            self.board.stop()
