"""A board's points: reading, pinning, editing and replacing them, with undo."""

from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

from svm_widgets import datasets
from svm_widgets.session import edits
from svm_widgets.widgets.controller import Changeable
from svm_widgets.widgets.opening import turn_to


class Editable(Changeable):
    @property
    def X(self) -> np.ndarray:
        """A copy of the points as they are now."""
        return self._dataset().X.copy()

    @property
    def y(self) -> np.ndarray | None:
        y = self._dataset().y
        return None if y is None else y.copy()

    def _dataset(self) -> datasets.Dataset:
        self.dispatcher.drain()
        return self.session.history.dataset

    @property
    def pinned(self) -> int | None:
        """The row of the point that stays lit in every view, or None. It can be assigned."""
        point = self.pointer.pinned
        return None if point is None else int(self.session.rows[point])

    @pinned.setter
    def pinned(self, row: int | None) -> None:
        with self.solved() as session:
            if row is not None:
                row = edits.checked_row(session.history.dataset, row)
            self.pointer.pinned = next(iter(np.flatnonzero(session.rows == row).tolist()), None)

    def add_point(self, features: Any, target: Any = None) -> None:
        """Add a point as the last row."""
        self.edit(edits.add_point, features, target)

    def move_point(self, i: int, features: Any) -> None:
        self.edit(edits.move_point, i, features)

    def set_target(self, i: int, target: Any) -> None:
        self.edit(edits.set_target, i, target)

    def remove_point(self, i: int) -> None:
        """Delete row `i`; the later rows move up by one."""
        self.edit(edits.remove_point, i)

    def clear(self) -> None:
        """Delete every point, to start from an empty canvas."""
        self.edit(edits.remove_all)

    def edit(self, change: Callable[..., Any], *args: Any, gesture: Hashable = None) -> None:
        """Replace the data by `change(dataset, *args)`, as one step of undo per `gesture`."""
        with self.changing() as session:
            session.history.edit(change(session.history.dataset, *args), gesture)

    def load(self, data: Any, target: Any = None, test: Any = None) -> None:
        """Turn to other data, given as to `sw.explore`. Undo brings the present points back."""
        with self.changing() as session:
            turn_to(session, data, target, test)

    def undo(self) -> None:
        with self.changing() as session:
            session.history.undo()

    def redo(self) -> None:
        with self.changing() as session:
            session.history.redo()
