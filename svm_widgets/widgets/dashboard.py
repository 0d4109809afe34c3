"""What an explorer and a comparison both have on screen."""

from __future__ import annotations

import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import ipywidgets as widgets

from svm_widgets import export
from svm_widgets.widgets.controls.code_box import CodeBox
from svm_widgets.widgets.controls.data import DataControls
from svm_widgets.widgets.controls.point_tools import PointTools
from svm_widgets.widgets.controls.progress_row import ProgressRow
from svm_widgets.widgets.controls.settings import Controls
from svm_widgets.widgets.controls.transport import Transport
from svm_widgets.widgets.model_display import ModelDisplay
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.inputs import NOTE_LINES, Kit, set_class
from svm_widgets.widgets.toolkit.playback import Playback

if TYPE_CHECKING:
    from svm_widgets.widgets.base import BaseExplorer

# Nobody reads text that changes more often than this in a second.
READING_RATE = 10


class Dashboard:
    """All the widgets inside a board. It holds no state worth keeping, so it can be thrown away.

    A subclass fills `displays`, one for each model, and lays them out in `arrange`.
    """

    def __init__(self, board: BaseExplorer) -> None:
        self.board = board
        self.kit = Kit(board.dispatcher)
        self.playback = Playback(board.dispatcher, board.advance, board.rate, board.pause)
        self.code = CodeBox(board, self.kit)
        self.hands = PointTools(board, self.kit)
        switches = (self.code.switch.widget, self.hands.form_switch.widget)
        self.transport = Transport(board, self.kit, *switches)
        # The browser builds anew all that follows a changed child, which would take the focus
        # and any drag from the controls. So the rows that come and go have a box of their own.
        self.top = self.kit.column([], "svmw-top")
        self.controls = Controls(board, self.kit)
        self.data_controls = DataControls(board, self.kit)
        self.progress: ProgressRow | None = None
        self.style = theme.style_sheet()
        self.displays = [ModelDisplay(self.kit) for _ in board.session.settings]
        self.is_tight = False
        """Whether further rows of controls may leave the charts less room."""
        self._written_at = 0.0

    def arrange(self) -> list[widgets.Widget]:
        """Put the board's views in place, and return the rows that go under the controls."""
        raise NotImplementedError

    def draw(self) -> None:
        """Bring everything up to date."""
        self.is_tight = bool(self.data_controls.shown()) or self.hands.shows_form
        rows = self.arrange()
        # The charts go first: they are what the hand is waiting for.
        self.draw_step()
        self.transport.draw()
        self.controls.draw()
        self.data_controls.draw()
        lines = min(len(self.displays[0].notes), NOTE_LINES)
        for count in range(1, NOTE_LINES + 1):
            set_class(self.board, f"svmw-notes-{count}", lines == count)
        self.hands.draw()
        set_class(self.hands.widget, "svmw-hidden", not self.board.shows("tools"))
        form = [self.hands.form.widget] if self.hands.form and self.hands.shows_form else []
        theme.put(self.top, children=(self._top_row(), *form))
        if self.code.is_open:
            self.code.draw()
            rows.append(self.code.widget)
        controls = [self.controls.menus, self.controls.sliders, self.data_controls.widget]
        theme.put(self.board, children=(self.style, self.top, *controls, *rows))

    def _top_row(self) -> widgets.Widget:
        solving = self.board.session.solving
        if not solving.is_pending and not solving.is_stopped:
            return self.transport.widget
        self.progress = self.progress or ProgressRow(self.board, self.kit)
        self.progress.draw()
        return self.progress.widget

    def draw_step(self) -> None:
        """Bring up to date all that depends on the step."""
        board, session = self.board, self.board.session
        fleeting = board.playing and board.rate() > READING_RATE
        self.draw_charts(fleeting)
        if not fleeting or time.monotonic() - self._written_at >= 1 / READING_RATE:
            self._written_at = time.monotonic()
            for display, experiment in zip(self.displays, session.experiments, strict=True):
                display.write(
                    board, experiment, session.remark if display is self.displays[0] else None
                )
            self.transport.draw_position()
        board.keeping.still.refresh()

    def draw_charts(self, fleeting: bool) -> None:
        experiments = self.board.session.experiments
        with theme.together():
            for display, experiment in zip(self.displays, experiments, strict=True):
                display.draw(self.board, experiment, fleeting)

    def highlight(self) -> None:
        for display in self.displays:
            display.highlight(self.board.pointer.point)

    def columns_to_keep(self) -> list[list[export.View]]:
        """The charts on screen, as the columns of a saved picture."""
        raise NotImplementedError

    def close(self) -> None:
        """Close every widget; closing a container leaves its parts alive in kernel and browser."""
        self.playback.stop()
        for display in self.displays:
            display.keep_showing([])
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
