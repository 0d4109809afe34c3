"""Pictures of a board that outlive the kernel: saved files, and the still in the notebook."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from svm_widgets import export
from svm_widgets.traces.notation import NOTATIONS
from svm_widgets.variants import PARAMETERS
from svm_widgets.viewdata.status import model_title
from svm_widgets.widgets.panels.data.panel import DataPanel

if TYPE_CHECKING:
    from svm_widgets.widgets.base import BaseExplorer
    from svm_widgets.widgets.dashboard import Dashboard
    from svm_widgets.widgets.panels.base import Panel

IN_TITLE = ("kernel", "lam", *PARAMETERS, "degree", "standardise")


class Saver:
    def __init__(self, board: BaseExplorer) -> None:
        self.board = board
        self.still = export.Still(self._latest)
        self.is_saving = False
        self._last: export.Sheet | str = ""

    def save(self, path: str | os.PathLike[str], steps: Iterable[int] | None, speed: float) -> Path:
        board = self.board
        board.settled()
        dashboard = board.wake()
        with board.changing() as session:
            board.pause()
            if (error := self._error()) is not None:
                raise ValueError(f"There is no fit to save. {error}")
            position, remark = session.position, session.remark

            def sheet_at(step: int) -> export.Sheet:
                session.move_to(*(position if step == position[0] and is_still else (step, None)))
                dashboard.draw_step()
                return self._sheet(dashboard)

            is_still = Path(path).suffix.lower() not in (".gif", ".html")
            self.is_saving = True
            try:
                return export.save(path, sheet_at, position[0], session.last_step, steps, speed)
            finally:
                self.is_saving = False
                session.move_to(*position)
                session.remark = remark

    def _latest(self) -> export.Sheet | str:
        with self.board.dispatcher.lock:
            if (dashboard := self.board.dashboard) is not None:
                if not self.still.is_following:
                    self.board.settled()
                    for panel in (p for each in dashboard.displays for p in each.side_panels):
                        panel.wait()
                self._last = self._error() or self._sheet(dashboard)
            return self._last

    def _error(self) -> str | None:
        """Why there is no fit at all."""
        errors = [experiment.error for experiment in self.board.session.experiments]
        return errors[0] if all(errors) else None

    def _sheet(self, dashboard: Dashboard) -> export.Sheet:
        session, notation = self.board.session, NOTATIONS[self.board.notation]
        alone = len(session.settings) == 1
        return export.Sheet(
            dashboard.columns_to_keep(),
            title=model_title(session.settings[0], IN_TITLE, notation) if alone else "",
            status=f"step {session.position[0]:,} of {session.last_step:,}",
            caption=dashboard.displays[0].words if alone else "",
        )


def view_of(panel: Panel, title: str | None = None) -> export.View:
    """What `panel` shows now, under its own title unless it is given another."""
    if isinstance(panel, DataPanel):
        return export.capture(panel.figures, title or "", square=True)
    heading = (panel.title, panel.headline) if title is None else (title, "")
    if blocks := panel.blocks():
        return export.View((), *heading, blocks)
    return export.capture(panel.figures, *heading)
