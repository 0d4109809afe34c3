"""The views and the words of one model."""

from __future__ import annotations

import html
from collections.abc import Callable
from typing import TYPE_CHECKING

from svm_widgets.session.class_problems import problem_title
from svm_widgets.session.experiment import Experiment
from svm_widgets.session.scene import Scene
from svm_widgets.traces.captions import caption
from svm_widgets.traces.frame import Frame
from svm_widgets.traces.notation import NOTATIONS, Notation
from svm_widgets.viewdata import hints
from svm_widgets.viewdata.status import check_status, point_status, status
from svm_widgets.widgets.panels.base import Panel
from svm_widgets.widgets.panels.data.panel import DataPanel
from svm_widgets.widgets.slot import Slot
from svm_widgets.widgets.toolkit.inputs import Kit, paragraphs
from svm_widgets.widgets.toolkit.theme import put

if TYPE_CHECKING:
    from svm_widgets.widgets.base import BaseExplorer


class ModelDisplay:
    def __init__(self, kit: Kit) -> None:
        self.data: DataPanel | None = None
        self.slots: list[Slot] = []
        self.caption = kit.text("svmw-caption")
        self.status = kit.text("svmw-status")
        self.scene: Scene | None = None
        self.words = ""
        self.describe: Callable[[Frame, Notation, str | None], str] = caption
        self.is_brief = False
        """Whether the status line speaks only of a lit point and of the check."""
        self.shared_notes: list[str] = []
        """Notes that are shown once for all models, and so not here."""
        self.notes: list[str] = []
        self._showing: list[Panel] = []

    @property
    def side_panels(self) -> list[Panel]:
        return [slot.panel for slot in self.slots if slot.panel is not None and slot.is_showing]

    def draw(self, board: BaseExplorer, experiment: Experiment, fleeting: bool) -> None:
        session = board.session
        scene = session.scene(experiment, NOTATIONS[board.notation], board.check, fleeting)
        self.scene = scene
        if self.data is not None:
            self.data.shows_terms = any(getattr(s.panel, "shows_terms", False) for s in self.slots)
            if scene is None:
                self.data.draw_without_fit(experiment, session.plane)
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

    def write(self, board: BaseExplorer, experiment: Experiment, remark: str | None) -> None:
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
        scene, self.notes = self.scene, hints.notes(experiment)
        if scene is None:
            words = " ".join(filter(None, dict.fromkeys([experiment.error, remark])))
            self.say(words, alarm=not experiment.is_pending)
            return
        problem = f"{problem_title(experiment.classes)}. " if experiment.classes else ""
        self.say(remark or problem + self.describe(scene.frame, scene.notation, scene.phase))
        if checking and not experiment.is_checked:
            self.notes.append("cvxopt is still solving; its solution will appear here.")
        elif checking and scene.check is None:
            self.notes.append(f"cvxopt cannot check this: {experiment.check.error}")

    def _write_status(self, point: int | None) -> None:
        for slot in self.slots:
            slot.write_headline()
        scene, point = self.scene, self._known(point)
        facts: list[str] = []
        checks: list[str] = []
        if scene is not None and point is not None:
            facts = point_status(scene.standing, scene.notation, point, scene.dataset)
        elif scene is not None:
            checks = check_status(scene)
            room = 0 if self.is_brief else 2 if checks else None
            facts = status(scene.standing, scene.notation)[:room]
            if scene.frame.is_last and scene.experiment is not None and not checks:
                facts += filter(None, [scene.experiment.score])
        parts = [*map(html.escape, facts), *(f"<em>{html.escape(fact)}</em>" for fact in checks)]
        notes = paragraphs(note for note in self.notes if note not in self.shared_notes)
        put(self.status, value=" · ".join(parts) + notes)
