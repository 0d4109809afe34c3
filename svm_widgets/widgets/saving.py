"""Pictures of an explorer that outlive the kernel: saved files, and the still in the notebook."""

import os
from collections.abc import Iterable
from pathlib import Path

from svm_widgets import export
from svm_widgets.traces.notation import NOTATIONS
from svm_widgets.variants import PARAMETERS
from svm_widgets.viewdata.status import model_title
from svm_widgets.widgets.controller import Controller
from svm_widgets.widgets.dashboard import Dashboard
from svm_widgets.widgets.panels.base import View
from svm_widgets.widgets.panels.data import DataPanel

IN_TITLE = ("kernel", "lam", *PARAMETERS, "degree", "standardise")


class Saver:
    def __init__(self, controller: Controller) -> None:
        self.controller = controller
        self._last: export.Sheet | str = ""

    def save(
        self,
        dashboard: Dashboard,
        path: str | os.PathLike[str],
        steps: Iterable[int] | None,
        speed: float,
    ) -> Path:
        controller = self.controller
        with controller.changing() as session:
            controller.player.pause()
            if (error := self._error()) is not None:
                raise ValueError(f"There is no fit to save. {error}")
            position, remark, is_stepping = session.position, session.remark, session.is_stepping

            def sheet_at(step: int) -> export.Sheet:
                session.move_to(*(position if step == position[0] and is_still else (step, None)))
                session.is_stepping = is_stepping or not is_still
                dashboard.draw_step()
                return self._sheet(dashboard)

            is_still = Path(path).suffix.lower() not in (".gif", ".html")
            controller.is_saving = True
            try:
                return export.save(path, sheet_at, position[0], session.last_step, steps, speed)
            finally:
                controller.is_saving = False
                session.move_to(*position)
                session.remark, session.is_stepping = remark, is_stepping

    def latest(self, dashboard: Dashboard | None, may_follow: bool) -> export.Sheet | str:
        """What the still shows. Unless another `may_follow`, it waits for all work to end."""
        with self.controller.dispatcher.lock:
            if dashboard is not None:
                if not may_follow:
                    self.controller.settled()
                    for panel in (panel for shown in dashboard.panels() for panel in shown):
                        panel.wait()
                self._last = self._error() or self._sheet(dashboard)
            return self._last

    def _error(self) -> str | None:
        """Why there is no fit at all."""
        errors = [experiment.error for experiment in self.controller.session.experiments]
        return errors[0] if all(errors) else None

    def _sheet(self, dashboard: Dashboard) -> export.Sheet:
        session, notation = dashboard.session, NOTATIONS[dashboard.session.display.notation]
        alone = len(session.settings) == 1
        return export.Sheet(
            dashboard.columns_to_keep(),
            title=model_title(session.settings[0], IN_TITLE, notation) if alone else "",
            status=f"step {session.position[0]:,} of {session.last_step:,}",
            caption=dashboard.displays[0].words if alone else "",
        )


def view_of(panel: View, title: str | None = None) -> export.View:
    """What `panel` shows now, under its own title unless it is given another."""
    if isinstance(panel, DataPanel):
        return export.capture(panel.figures, title or "")
    heading = (panel.title, panel.headline) if title is None else (title, "")
    if blocks := panel.blocks():
        return export.View((), *heading, blocks)
    return export.capture(panel.figures, *heading)
