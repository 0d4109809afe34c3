"""The views and the words of one model."""

from __future__ import annotations

import html
from typing import TYPE_CHECKING

from svm_widgets.experiments.captions import caption
from svm_widgets.experiments.experiment import Experiment
from svm_widgets.experiments.notation import NOTATIONS
from svm_widgets.experiments.scene import Scene
from svm_widgets.experiments.status import check_status, point_status, status
from svm_widgets.widgets.inputs import Kit
from svm_widgets.widgets.panels.base import Panel
from svm_widgets.widgets.panels.data import DataPanel
from svm_widgets.widgets.slot import Slot
from svm_widgets.widgets.theme import put

if TYPE_CHECKING:
    from svm_widgets.widgets.board import Board


class ModelDisplay:
    def __init__(self, kit: Kit) -> None:
        self.data: DataPanel | None = None
        self.slots: list[Slot] = []
        self.caption = kit.text("svmw-caption")
        self.status = kit.text("svmw-status")
        self.scene: Scene | None = None
        self.words = ""
        self.is_brief = False
        """Whether the status line speaks only of a lit point and of the check."""
        self._notes: list[str] = []
        self._showing: list[Panel] = []

    @property
    def side_panels(self) -> list[Panel]:
        return [slot.panel for slot in self.slots if slot.panel is not None and slot.is_showing]

    def draw(self, board: Board, experiment: Experiment, fleeting: bool) -> None:
        study = board.study
        scene = study.scene(experiment, NOTATIONS[board.notation], board.check, fleeting)
        self.scene = scene
        if self.data is not None:
            self.data.shows_terms = any(getattr(s.panel, "shows_terms", False) for s in self.slots)
            self.data.draw_points(experiment.dataset, study.history.current.plane)
            if scene is None:
                self.data.hide_fit()
            else:
                self.data.draw(scene)
        self.keep_showing([slot.panel for slot in self.slots if slot.panel is not None])
        for slot in self.slots:
            if slot.panel is not None:
                slot.panel.host = board.host
            slot.draw(scene, board.playing, experiment, NOTATIONS[board.notation])
        self._light(board.pointer.point)

    def keep_showing(self, panels: list[Panel]) -> None:
        """Tell the other panels that were on screen that they no longer are."""
        gone, self._showing = [panel for panel in self._showing if panel not in panels], panels
        for panel in gone:
            panel.hidden()

    def write(self, board: Board, experiment: Experiment, remark: str | None) -> None:
        """Put the scene last drawn into words."""
        self._write_caption(experiment, remark, board.check)
        self._write_status(board.pointer.point)

    def say(self, words: str, alarm: bool = False) -> None:
        self.words = words
        role = "alert" if alarm else "status"
        put(self.caption, value=f'<div role="{role}">{html.escape(words, quote=False)}</div>')

    def highlight(self, point: int | None) -> None:
        self._light(point)
        self._write_status(point)

    def _known(self, point: int | None) -> int | None:
        """None for a point that has gone while its hover was on the way."""
        if self.scene is not None:
            return point if point in range(len(self.scene.frame.trace.rows)) else None
        return point if self.data and point in range(len(self.data.points.rows)) else None

    def _light(self, point: int | None) -> None:
        for view in filter(None, (self.data, *self.slots)):
            view.highlight(self._known(point))

    def _write_caption(self, experiment: Experiment, remark: str | None, checking: bool) -> None:
        scene, self._notes = self.scene, [*experiment.dataset.notes]
        if scene is None:
            self.say(" ".join(filter(None, dict.fromkeys([experiment.error, remark]))), alarm=True)
            return
        self.say(remark or caption(scene.frame, scene.notation, scene.phase))
        self._notes += scene.frame.trace.warnings
        if checking and scene.check is None:
            self._notes.append(f"cvxopt cannot check this: {experiment.check.error}")

    def _write_status(self, point: int | None) -> None:
        for slot in self.slots:
            slot.write_headline()
        scene, point = self.scene, self._known(point)
        facts: list[str] = []
        checks: list[str] = []
        if scene is not None and point is not None:
            facts = point_status(scene.standing, scene.notation, point)
        elif scene is not None:
            checks = check_status(scene)
            room = 0 if self.is_brief else 2 if checks else None
            facts = status(scene.standing, scene.notation)[:room]
        parts = [*map(html.escape, facts), *(f"<em>{html.escape(fact)}</em>" for fact in checks)]
        notes = "".join(f"<p>{html.escape(note)}</p>" for note in self._notes)
        put(self.status, value=" · ".join(parts) + notes)
