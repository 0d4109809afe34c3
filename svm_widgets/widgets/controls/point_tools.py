"""The tools that say what a click on the data does, with undo and redo."""

from functools import partial
from typing import Any

import ipywidgets as widgets

from svm_widgets.session import edits
from svm_widgets.viewdata.points import DrawnPoints
from svm_widgets.widgets.controller import Controller
from svm_widgets.widgets.controls.control import POINTS, Extra
from svm_widgets.widgets.controls.point_form import PointForm
from svm_widgets.widgets.panels.data import DataPanel
from svm_widgets.widgets.panels.data.points import Grab
from svm_widgets.widgets.toolkit.inputs import Kit, show_if
from svm_widgets.widgets.toolkit.theme import put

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
    def __init__(self, controller: Controller, kit: Kit) -> None:
        self.controller, self.kit, history = controller, kit, controller.session.history
        self.tool = "move"
        self.form: PointForm | None = None
        self.shows_form = False
        self._picked: int | None = None
        self._panels: list[DataPanel] = []
        self.chooser = kit.input(widgets.ToggleButtons, self._choose, "svmw-tools")
        self.undo = kit.button("Undo", partial(controller.change, history.undo), description="Undo")
        self.redo = kit.button("Redo", partial(controller.change, history.redo), description="Redo")
        self.widget = kit.column([self.chooser.widget, self.undo, self.redo], "svmw-tool-strip")
        self.form_switch = kit.switch("edit by keyboard", self._show_form)
        self.form_row = kit.row([], "svmw-form-row")
        clear = partial(controller.edit, edits.remove_all)
        self.clear = kit.button("Delete every point", clear, description="Empty the canvas")
        self.extras = [
            Extra(POINTS, self.clear, lambda: controller.session.display.shows("tools")),
            Extra(POINTS, self.form_switch.widget),
        ]
        controller.pointer.on_click = self._point_clicked

    def detach(self) -> None:
        """Let go of the pointer, whose handler would keep the charts alive."""
        self.controller.pointer.on_click = self.controller.pointer.toggle_pin

    def attach(self, panel: DataPanel) -> None:
        post = self.controller.dispatcher.post
        panel.on_canvas_click = partial(post, self._canvas_clicked)
        panel.points.on_click = partial(self._marker_clicked, panel)
        panel.points.on_drag = lambda grab, x, y: post(self._drag, grab, x, y, key=grab)
        self._panels.append(panel)

    def draw(self) -> None:
        history = self.controller.session.history
        labelled = history.dataset.classes is not None
        absent = {"add"} if labelled else {"add-positive", "add-negative", "relabel"}
        plane = self.controller.session.plane
        if plane.is_exact:
            absent |= {"add", "add-positive", "add-negative"}
        session = self.controller.session
        is_wanted = session.is_stepping or session.display.controls or self.tool == "pick"
        if len(session.settings) > 1 or not is_wanted:
            absent.add("pick")
        names = [name for name in TOOLS if name not in absent]
        if self.tool not in names or not self.controller.session.display.shows("tools"):
            self.tool = "move"
        self._picked = None
        self.chooser.show(
            self.tool,
            options=tuple((TOOLS[name][0], name) for name in names),
            tooltips=tuple(TOOLS[name][1] for name in names),
        )
        show_if(self.undo, history.can_undo)
        show_if(self.redo, history.can_redo)
        show_if(self.widget, session.display.shows("tools"))
        form = (self.form.widget,) if self.form and self.shows_form else ()
        put(self.form_row, children=form)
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
        with self.controller.changing() as session:
            self.tool = tool
            if tool == "pick" and session.at_end:
                # At the optimum no pair can move.
                self.controller.player.seek(0)
            session.remark = None if tool == "move" else f"{TOOLS[tool][1]}."

    def _show_form(self, shown: bool) -> None:
        with self.controller.changing():
            self.form = self.form or PointForm(self.controller, self.kit)
            self.shows_form = shown

    def _canvas_clicked(self, x: float, y: float) -> None:
        session = self.controller.session
        if not self.tool.startswith("add"):
            self._picked = None
            self.controller.pointer.pin(None)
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
        self.controller.edit(edits.add_point, features, target)

    def _marker_clicked(self, panel: DataPanel, row: int) -> None:
        if self.tool == "delete":
            self.controller.edit(edits.remove_point, row)
        elif self.tool == "relabel":
            self.controller.edit(edits.relabel, row)
        else:
            panel.points.click(row)

    def _point_clicked(self, point: int) -> None:
        controller = self.controller
        trace = controller.session.experiments[0].trace
        if self.tool != "pick" or trace is None:
            controller.pointer.toggle_pin(point)
            return
        row, first = int(trace.rows[point]), self._picked
        if first is None and trace.dual.moves_in_pairs:
            with controller.changing() as session:
                controller.player.pause()
                session.remark = f"You picked point {row}. Now click its partner."
                controller.pointer.pinned = point
            self._picked = row
        else:
            controller.pointer.pinned = None
            controller.player.move_by_hand([row] if first is None else [first, row])

    def _drag(self, grab: Grab, x: float, y: float) -> None:
        dataset, plane = self.controller.session.history.dataset, self.controller.session.plane
        if grab.row is not None and not plane.is_exact:
            features, target = plane.point_at(x, y, dataset.X[edits.checked_row(dataset, grab.row)])
            self.controller.edit(edits.move_point, grab.row, features, target, gesture=grab)
