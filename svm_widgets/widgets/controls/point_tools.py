"""The tools that say what a click on the data does, with undo and redo."""

from functools import partial
from typing import Any

import ipywidgets as widgets

from svm_widgets.session import edits
from svm_widgets.session.projection import AUTO, COMPONENTS
from svm_widgets.viewdata.canvas import FIT_LAYERS, layers_on
from svm_widgets.viewdata.points import DrawnPoints
from svm_widgets.widgets.controller import Controller
from svm_widgets.widgets.controls.control import POINTS, Extra
from svm_widgets.widgets.controls.point_form import PointForm
from svm_widgets.widgets.panels.data import DataPanel
from svm_widgets.widgets.toolkit.inputs import Kit, show_if
from svm_widgets.widgets.toolkit.surface import Drag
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
PIN = ("Pin", "Click a point to keep it lit in every view")


class PointTools:
    def __init__(self, controller: Controller, kit: Kit) -> None:
        self.controller, self.kit, history = controller, kit, controller.session.history
        self.tool = "move"
        self.form: PointForm | None = None
        self.shows_form = False
        self._picked: tuple[int, str] | None = None
        """The first row of a pair, and the caption that asks for its partner."""
        self._panels: list[DataPanel] = []
        self.chooser = kit.input(widgets.ToggleButtons, self._choose, "svmw-tools")
        self.undo = kit.button("Undo", partial(controller.change, history.undo), description="Undo")
        self.redo = kit.button("Redo", partial(controller.change, history.redo), description="Redo")
        slice_tip = "Show a plane of the features, on which points can be dragged and added"
        self.slice = kit.button(slice_tip, self._show_slice, description="Slice")
        self.reveal = kit.button("Show or hide the SVM's fit", self._toggle_fit)
        buttons = [self.slice, self.reveal, self.undo, self.redo]
        self.widget = kit.column([self.chooser.widget, *buttons], "svmw-tool-strip")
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
        panel.gestures.on_click = partial(self._clicked, panel)
        panel.gestures.on_drag = self._drag
        self._panels.append(panel)

    def draw(self) -> None:
        session = self.controller.session
        history, is_exact, names = session.history, session.plane.is_exact, self._offered()
        has_tools = session.display.shows("tools")
        if self.tool not in names or not has_tools:
            self.tool = "move"
        tools = TOOLS | {"move": PIN} if is_exact else TOOLS
        self.chooser.show(
            self.tool,
            options=tuple((tools[name][0], name) for name in names),
            tooltips=tuple(tools[name][1] for name in names),
        )
        layers = layers_on(session.scene(session.experiments[0]))
        put(self.reveal, description="Hide" if "boundary" in layers else "Reveal")
        show_if(self.reveal, "guess" in layers)
        show_if(self.chooser.widget, has_tools)
        show_if(self.slice, has_tools and is_exact)
        show_if(self.undo, has_tools and history.can_undo)
        show_if(self.redo, has_tools and history.can_redo)
        has_canvas = "data" in session.display.views_on_screen
        show_if(self.widget, has_canvas and (has_tools or "guess" in layers))
        put(self.form_row, children=(self.form.widget,) if self.form and self.shows_form else ())
        for panel in self._panels:
            # A click with a tremor in it would count as a drag, and miss the other tools.
            can_move = self.tool == "move" or self.tool.startswith("add")
            panel.gestures.allow(can_move, adding=self.tool.startswith("add"))
        self.draw_form()

    def _offered(self) -> list[str]:
        session = self.controller.session
        is_labelled = session.history.dataset.classes is not None
        absent = {"add"} if is_labelled else {"add-positive", "add-negative", "relabel"}
        if session.plane.is_exact:
            absent |= {"add", "add-positive", "add-negative"}
        is_wanted = session.is_stepping or session.display.controls or self.tool == "pick"
        if len(session.settings) > 1 or not is_wanted:
            absent.add("pick")
        return [name for name in TOOLS if name not in absent]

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

    def _show_slice(self) -> None:
        has_many = len(self.controller.session.history.dataset.feature_names) > 2
        self.controller.update(axes=COMPONENTS if has_many else AUTO)

    def _toggle_fit(self) -> None:
        session = self.controller.session
        if "boundary" in layers_on(session.scene(session.experiments[0])):
            self.controller.update(layers=("guess",))
        else:
            others = sorted(session.display.layer_names - {*FIT_LAYERS})
            self.controller.update(layers=(AUTO, *others))

    def _clicked(self, panel: DataPanel, row: int | None, x: float, y: float) -> None:
        """Adding takes no notice of a point nearby, or nothing could be added to a crowd."""
        pointer = self.controller.pointer
        if self.tool.startswith("add"):
            self._add(x, y)
        elif row is None:
            if self.tool == "move":
                pointer.pin(None)
        elif self.tool == "delete":
            self.controller.edit(edits.remove_point, row)
        elif self.tool == "relabel":
            self.controller.edit(edits.relabel, row)
        elif (point := panel.gestures.point_of(row)) is not None:
            self._point_clicked(point)

    def _add(self, x: float, y: float) -> None:
        session = self.controller.session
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

    def _point_clicked(self, point: int) -> None:
        controller = self.controller
        trace = controller.session.experiments[0].trace
        if self.tool != "pick" or trace is None:
            controller.pointer.toggle_pin(point)
            return
        row, first = int(trace.rows[point]), None
        if self._picked is not None and self._picked[1] == controller.session.remark:
            first = self._picked[0]
        if first is None and trace.dual.moves_in_pairs:
            with controller.changing() as session:
                controller.player.pause()
                session.remark = f"You picked point {row}. Now click its partner."
                controller.pointer.pinned, self._picked = point, (row, session.remark)
        else:
            controller.pointer.pinned = None
            controller.player.move_by_hand([row] if first is None else [first, row])

    def _drag(self, row: int, drag: Drag) -> None:
        dataset, plane = self.controller.session.history.dataset, self.controller.session.plane
        if not plane.is_exact:
            features, target = plane.point_at(
                *drag.place, dataset.X[edits.checked_row(dataset, row)]
            )
            self.controller.edit(edits.move_point, row, features, target, gesture=drag)
