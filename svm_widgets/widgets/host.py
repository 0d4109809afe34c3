"""What a view may ask of the board that shows it."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from svm_widgets.widgets.base import BaseExplorer


class Host:
    """With no board, as for a panel on its own, an action runs at once and settings stay."""

    def __init__(self, board: BaseExplorer | None = None) -> None:
        self.board = board

    @property
    def is_live(self) -> bool:
        """Whether work may finish later. If not, as in a script or an export, finish it now."""
        board = self.board
        return board is not None and board.dispatcher.is_live and not board.keeping.is_saving

    def post(self, action: Callable[..., object], *args: Any, key: Hashable = None) -> None:
        """From any thread, run `action` where views are drawn. It replaces one with its `key`."""
        if self.board is None:
            action(*args)
        else:
            self.board.dispatcher.post(action, *args, key=key)

    def update(self, **settings: Any) -> None:
        """From any thread, ask for other settings. Of a burst of requests the last is taken."""
        if (board := self.board) is not None:
            self.post(lambda: board.update(**settings), key=(self, *settings))

    def refresh(self) -> None:
        """After a view has redrawn itself, rewrite its headline, the code and the still."""
        if self.board is not None and self.board.dashboard is not None:
            self.board.dashboard.highlight()
            self.board.dashboard.code.draw()
            self.board.keeping.still.refresh()
