"""When a board's output has gone, so that it can stop and free its widgets."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from IPython import get_ipython

if TYPE_CHECKING:
    from svm_widgets.widgets.base import BaseExplorer

# An output that is moved or shown again loses its view just before it gets the next.
GRACE = 1.0


class Lifetime:
    """Frees the charts when the last view goes, and rebuilds them when one comes.

    The empty root stays open, because a notebook that is closed and reopened asks for it again.
    It is closed too once every cell that displayed it has been run again.
    """

    def __init__(self, board: BaseExplorer) -> None:
        self.board = board
        self._cells: set[str | None] = set()
        self._replaced = False
        self._epoch = 0
        board.observe(self._counted, "_view_count")

    def displayed(self) -> None:
        self._epoch += 1
        self._replaced = False
        shell = get_ipython()
        if hasattr(shell, "kernel"):
            if not self._cells:
                shell.events.register("pre_run_cell", self._before_cell)
            self._cells.add(shell.kernel.get_parent().get("metadata", {}).get("cellId"))

    def end(self) -> None:
        if self._cells:
            self._cells.clear()
            get_ipython().events.unregister("pre_run_cell", self._before_cell)

    def _before_cell(self, info: Any) -> None:
        # A page reload leaves the count of views too high, so a re-run is recognised by its cell.
        if info.cell_id is not None and self._cells == {info.cell_id}:
            self.end()
            self._replaced = True
            self._free_soon()
        elif info.cell_id is not None:
            self._cells.discard(info.cell_id)

    def _counted(self, _: object) -> None:
        # The count is reset while the root is closed, and no view goes then.
        if self.board.comm is not None:
            self.board.dispatcher.post(self._views_changed)

    def _views_changed(self) -> None:
        if self._replaced:
            return
        if self.board._view_count:
            self._epoch += 1
            self.board.wake()
        else:
            self._free_soon()

    def _free_soon(self) -> None:
        self._epoch += 1
        self.board.pause()
        if self.board.dispatcher.is_live:
            self.board.dispatcher.post_later(GRACE, partial(self._free, self._epoch))
        else:
            self._free(self._epoch)

    def _free(self, epoch: int) -> None:
        if epoch == self._epoch and self._replaced:
            self.board.close()
        elif epoch == self._epoch:
            self.board.sleep()
