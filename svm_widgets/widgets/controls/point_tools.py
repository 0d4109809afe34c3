"""The tools that say what a click on the data does, with undo and redo."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import ipywidgets as widgets

from svm_widgets.session import edits
from svm_widgets.viewdata.points import DrawnPoints
from svm_widgets.widgets.controls.point_form import PointForm
from svm_widgets.widgets.panels.data.points import Grab
from svm_widgets.widgets.toolkit.inputs import Kit
from svm_widgets.widgets.toolkit.theme import put

if TYPE_CHECKING:
    from svm_widgets.widgets.base import BaseExplorer
    from svm_widgets.widgets.panels.data.panel import DataPanel

# Each tool's label and tooltip.
TOOLS = {
    "move": ("Move", "Drag a point to move it; click it to pin it"),
    "add": ("Add", "Click on the canvas to add a point"),
    "add-positive": ("+ ●", "Click on the canvas to add a point of the positive class"),
    "add-negative": ("+ ▲", "Click on the canvas to add a point of the negative class"),
    "relabel": ("Flip", "Click a point to give it the next class"),
    "delete": ("Delete", "Click a point to delete it"),
    "pick": ("Pick", "Be the solver: click the points of the next step"),
}


class PointTools:
    def __init__(self, board: BaseExplorer, kit: Kit) -> None:
        self.board, self.kit = board, kit
        self.tool = "move"
        self.form: PointForm | None = None
        self.shows_form = False
        self._picked: int | None = None
        self._panels: list[DataPanel] = []
        self.chooser = kit.input(widgets.ToggleButtons, self._choose, "svmw-tools")
        self.undo = kit.button("Undo", board.undo, "undo")
        self.redo = kit.button("Redo", board.redo, "repeat")
        self.clear = kit.button("Empty the canvas", board.clear, "trash")
        self.form_switch = kit.input(
            widgets.ToggleButton, self._show_form, icon="keyboard-o", tooltip="Edit by keyboard"
        )
        buttons = [self.undo, self.redo, self.clear]
        self.widget = kit.row([self.chooser.widget, *buttons], "svmw-row", "svmw-hands")
        board.pointer.on_click = self._point_clicked

    def attach(self, panel: DataPanel) -> None:
        post = self.board.dispatcher.post
        panel.on_canvas_click = partial(post, self._canvas_clicked)
        panel.points.on_click = partial(self._marker_clicked, panel)
        panel.points.on_drag = lambda grab, x, y: post(self._drag, grab, x, y, key=grab)
        self._panels.append(panel)

    def draw(self) -> None:
        history = self.board.session.history
        labelled = history.dataset.classes is not None
        absent = {"add"} if labelled else {"add-positive", "add-negative", "relabel"}
        plane = self.board.session.plane
        if plane.is_exact:
            absent |= {"add", "add-positive", "add-negative"}
        if len(self.board.session.settings) > 1:
            absent.add("pick")
        names = [name for name in TOOLS if name not in absent]
        if self.tool not in names or not self.board.shows("tools"):
            self.tool = "move"
        self._picked = None
        self.chooser.show(
            self.tool,
            options=tuple((TOOLS[name][0], name) for name in names),
            tooltips=tuple(TOOLS[name][1] for name in names),
        )
        put(self.undo, disabled=not history.can_undo)
        put(self.redo, disabled=not history.can_redo)
        for panel in self._panels:
            for mark in panel.points.marks:
                # A click with a tremor in it would count as a drag, and miss the other tools.
                can_move = self.tool == "move" or self.tool.startswith("add")
                put(mark, enable_move=can_move and not plane.is_exact)
        self.draw_form()

    def draw_form(self) -> None:
        if self.form is not None and self.shows_form:
            self.form.draw()

    def _choose(self, tool: str) -> None:
        with self.board.changing() as session:
            self.tool = tool
            if tool == "pick" and session.at_end:
                # At the optimum no pair can move.
                self.board.seek(0)
            session.remark = None if tool == "move" else f"{TOOLS[tool][1]}."

    def _show_form(self, shown: bool) -> None:
        with self.board.changing():
            self.form = self.form or PointForm(self.board, self.kit)
            self.shows_form = shown

    def _canvas_clicked(self, x: float, y: float) -> None:
        session = self.board.session
        if not self.tool.startswith("add"):
            self._picked = None
            self.board.pointer.pin(None)
            return
        target: Any
        features, target = session.plane.point_at(x, y)
        dataset, first = session.history.dataset, session.experiments[0]
        if (classes := dataset.classes) is not None:
            positive, negative = DrawnPoints(first.data, first.classes).sides
            # Against the rest, the negative class is the one after the positive.
            negative = ((positive or 0) + 1) % len(classes) if negative is None else negative
            target = classes[positive if self.tool == "add-positive" else negative]
        elif dataset.y is not None and target is None:
            target = float(dataset.y.mean()) if len(dataset.y) else 0.0
        self.board.add_point(features, target)

    def _marker_clicked(self, panel: DataPanel, row: int) -> None:
        if self.tool == "delete":
            self.board.remove_point(row)
        elif self.tool == "relabel":
            self.board.edit(edits.relabel, row)
        else:
            panel.points.click(row)

    def _point_clicked(self, point: int) -> None:
        board = self.board
        trace = board.session.experiments[0].trace
        if self.tool != "pick" or trace is None:
            board.pointer.toggle_pin(point)
            return
        row, first = int(trace.rows[point]), self._picked
        if first is None and trace.dual.moves_in_pairs:
            with board.changing() as session:
                board.pause()
                session.remark = f"You picked point {row}. Now click its partner."
                board.pointer.pinned = point
            self._picked = row
        else:
            board.pointer.pinned = None
            board.move_by_hand([row] if first is None else [first, row])

    def _drag(self, grab: Grab, x: float, y: float) -> None:
        dataset, plane = self.board.session.history.dataset, self.board.session.plane
        if grab.row is not None and not plane.is_exact:
            features, target = plane.point_at(x, y, dataset.X[edits.checked_row(dataset, grab.row)])
            self.board.edit(edits.move_point, grab.row, features, target, gesture=grab)
