"""Fields and buttons for all that the pointer can do to a point."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import ipywidgets as widgets

from svm_widgets.experiments import edits
from svm_widgets.widgets.inputs import Kit
from svm_widgets.widgets.theme import put

if TYPE_CHECKING:
    from svm_widgets.widgets.board import Board


class PointForm:
    def __init__(self, board: Board, kit: Kit) -> None:
        self.board = board
        self.row = kit.input(widgets.BoundedIntText, self._pin, description="point")
        self.place = [kit.make(widgets.FloatText, step=0.1) for _ in range(2)]
        self.partner = kit.make(widgets.BoundedIntText, description="with point", value=1)
        self.move = kit.button("Move the point to this place", self._move, description="Move")
        self.add = kit.button("Add a point here, of the same class", self._add, description="Add")
        self.relabel = kit.button("Give the point the other class", self._flip, description="Flip")
        self.delete = kit.button("Delete the point", self._delete, description="Delete")
        self.step = kit.button("Take this step of the solver", self._step, description="Take step")
        self.widget = kit.row([], "svmw-row", "svmw-form")
        self._filled: tuple[object, int] | None = None

    def draw(self) -> None:
        study = self.board.study
        dataset, plane = study.history.dataset, study.history.current.plane
        last = max(len(dataset.X) - 1, 0)
        pinned = self.board.pinned
        row = min(self.row.widget.value, last) if pinned is None else pinned
        self.row.show(row, max=last)
        put(self.partner, max=last)
        for field, label in zip(self.place, (plane.x_label, plane.y_label), strict=True):
            put(field, description=label)
        if len(dataset.X) and self._filled != (dataset, row):
            self._filled = (dataset, row)
            for field, value in zip(self.place, plane.places(dataset)[row], strict=True):
                put(field, value=float(f"{value:.10g}"))

        children = [self.row.widget, *self.place, self.move, self.add]
        children += [self.relabel] * (dataset.classes is not None) + [self.delete]
        if len(study.settings) == 1:
            children += [self.step] + [self.partner] * self._needs_partner
        put(self.widget, children=tuple(children))

    @property
    def _needs_partner(self) -> bool:
        trace = self.board.study.experiments[0].trace
        return trace is not None and trace.dual.moves_in_pairs

    def _typed(self) -> tuple[list[float], Any]:
        """The features in the fields, and the target if it is one of them."""
        x, y = (field.value for field in self.place)
        return ([x], y) if self.board.study.history.current.plane.shows_target else ([x, y], None)

    def _pin(self, row: int) -> None:
        self.board.pinned = row

    def _move(self) -> None:
        self.board.edit(edits.move_point, self.row.widget.value, *self._typed())

    def _add(self) -> None:
        dataset = self.board.study.history.dataset
        features, target = self._typed()
        if dataset.classes is not None and dataset.y is not None:
            target = dataset.y[self.row.widget.value] if len(dataset.y) else dataset.classes[-1]
        with self.board.changing():
            self.board.add_point(features, target)
            self.board.pinned = -1

    def _flip(self) -> None:
        self.board.edit(edits.relabel, self.row.widget.value)

    def _delete(self) -> None:
        self.board.remove_point(self.row.widget.value)

    def _step(self) -> None:
        self.board.move_by_hand(
            [self.row.widget.value] + [self.partner.value] * self._needs_partner
        )
