"""The button that shows the cell which rebuilds a board, and the box to copy it from."""

from __future__ import annotations

import html
from typing import TYPE_CHECKING

import ipywidgets as widgets

from svm_widgets.widgets.toolkit.inputs import Kit
from svm_widgets.widgets.toolkit.theme import put

if TYPE_CHECKING:
    from svm_widgets.widgets.base import BaseExplorer


class CodeBox:
    def __init__(self, board: BaseExplorer, kit: Kit) -> None:
        self.board = board
        self.is_open = False
        self.switch = kit.input(
            widgets.ToggleButton, self._open, icon="code", tooltip="Code that rebuilds this state"
        )
        self.widget = kit.text("svmw-code")

    def draw(self) -> None:
        """The cell names the step on screen, so it waits for a solve, and for play, to end."""
        board = self.board
        if self.is_open and not board.playing and not board.session.solving.is_pending:
            put(self.widget, value=f'<pre tabindex="0">{html.escape(board.to_code())}</pre>')

    def _open(self, is_open: bool) -> None:
        with self.board.changing():
            self.is_open = is_open
