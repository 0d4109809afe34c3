"""What an explorer and a comparison both have on screen."""

from __future__ import annotations

import html
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import ipywidgets as widgets

from svm_widgets import export
from svm_widgets.experiments.captions import caption
from svm_widgets.experiments.experiment import Experiment
from svm_widgets.experiments.notation import NOTATIONS
from svm_widgets.experiments.scene import Scene
from svm_widgets.experiments.status import check_status, point_status, status
from svm_widgets.widgets import theme
from svm_widgets.widgets.controls import Controls
from svm_widgets.widgets.hands import Hands
from svm_widgets.widgets.inputs import Kit, set_class
from svm_widgets.widgets.panels.base import Panel
from svm_widgets.widgets.panels.data import DataPanel
from svm_widgets.widgets.playback import Playback
from svm_widgets.widgets.slot import Slot
from svm_widgets.widgets.transport import Transport

if TYPE_CHECKING:
    from svm_widgets.widgets.board import Board


class ModelDisplay:
    """The views and the words of one model."""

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

    def draw(self, board: Board, experiment: Experiment, remark: str | None) -> None:
        study = board.study
        scene = self.scene = study.scene(experiment, NOTATIONS[board.notation], board.check)
        if self.data is not None:
            self.data.shows_terms = any(getattr(s.panel, "shows_terms", False) for s in self.slots)
            self.data.draw_points(experiment.dataset, study.history.current.plane)
            if scene is None:
                self.data.hide_fit()
            else:
                self.data.draw(scene)
        for slot in self.slots:
            slot.draw(scene, board.playing)

        self._notes = [*experiment.dataset.notes]
        if scene is None:
            self.say(" ".join(filter(None, dict.fromkeys([experiment.error, remark]))), alarm=True)
            return
        self.say(remark or caption(scene.frame, scene.notation, scene.phase))
        self._notes += scene.frame.trace.warnings
        if board.check and scene.check is None:
            self._notes.append(f"cvxopt cannot check this: {experiment.check.error}")

    def say(self, words: str, alarm: bool = False) -> None:
        self.words = words
        role = "alert" if alarm else "status"
        theme.put(self.caption, value=f'<div role="{role}">{html.escape(words, quote=False)}</div>')

    def highlight(self, point: int | None) -> None:
        scene, facts = self.scene, []
        if scene is not None:
            frame = scene.standing
            point = point if point is not None and point < len(frame.trace.rows) else None
            if point is not None:
                facts = point_status(frame, scene.notation, point)
            elif not self.is_brief:
                facts = status(frame, scene.notation)[: None if scene.check is None else 2]
            facts = [html.escape(fact) for fact in facts]
            facts += [
                f"<em>{html.escape(fact)}</em>" for fact in check_status(scene) if point is None
            ]
        notes = "".join(f"<p>{html.escape(note)}</p>" for note in self._notes)
        theme.put(self.status, value=" · ".join(facts) + notes)
        if self.data is not None:
            self.data.highlight(point if point in range(len(self.data.points.rows)) else None)
        for slot in self.slots:
            slot.highlight(point)

    @property
    def side_panels(self) -> list[Panel]:
        return [slot.panel for slot in self.slots if slot.panel is not None and slot.is_showing]


class Dashboard:
    """All the widgets inside a board. It holds no state worth keeping, so it can be thrown away.

    A subclass fills `displays`, one for each model, and lays them out in `arrange`.
    """

    def __init__(self, board: Board) -> None:
        self.board = board
        self.kit = Kit(board.dispatcher)
        self.playback = Playback(board.dispatcher, board.advance, board.rate, board.pause)
        self.transport = Transport(board, self.kit)
        self.controls = Controls(board, self.kit)
        self.hands = Hands(board, self.kit)
        self.style = theme.style_sheet()
        self.displays = [ModelDisplay(self.kit) for _ in board.study.settings]

    def arrange(self) -> list[widgets.Widget]:
        """Put the board's views in place, and return the rows that go under the controls."""
        raise NotImplementedError

    def draw(self) -> None:
        """Bring everything up to date."""
        rows = self.arrange()
        # The charts go first: they are what the hand is waiting for.
        self.draw_step()
        self.controls.draw()
        self.hands.draw()
        set_class(self.hands.widget, "svmw-hidden", not self.board.shows("tools"))
        if self.hands.form is not None and self.hands.shows_form:
            rows.append(self.hands.form.widget)
        top = [self.style, self.transport.widget, self.controls.menus, self.controls.sliders]
        theme.put(self.board, children=(*top, *rows))

    def draw_step(self) -> None:
        """Bring up to date all that depends on the step."""
        study = self.board.study
        for display, experiment in zip(self.displays, study.experiments, strict=True):
            display.draw(
                self.board, experiment, study.remark if display is self.displays[0] else None
            )
        self.highlight()
        self.transport.draw()
        self.board.keeping.still.refresh()

    def highlight(self) -> None:
        for display in self.displays:
            display.highlight(self.board.pointer.point)

    def columns_to_keep(self) -> list[list[export.View]]:
        """The charts on screen, as the columns of a saved picture."""
        raise NotImplementedError

    def close(self) -> None:
        """Close every widget; closing a container leaves its parts alive in kernel and browser."""
        self.playback.stop()
        self.board.children = ()
        for widget in list(_widgets_under(self, {id(self.board)})):
            widget.close()


def _widgets_under(value: Any, seen: set[int]) -> Iterator[widgets.Widget]:
    """Every widget that `value` holds, on screen or not, each before its own parts."""
    if id(value) in seen:
        return
    if isinstance(value, widgets.Widget):
        parts = [getattr(value, key) for key in value.keys]
    elif isinstance(value, dict):
        parts = list(value.values())
    elif isinstance(value, list | tuple):
        parts = list(value)
    elif type(value).__module__.startswith(__package__) and hasattr(value, "__dict__"):
        parts = list(vars(value).values())
    else:
        return
    seen.add(id(value))
    if isinstance(value, widgets.Widget):
        yield value
    for part in parts:
        yield from _widgets_under(part, seen)
