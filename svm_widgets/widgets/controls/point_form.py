"""Fields and buttons for all that the pointer can do to a point."""

from typing import Any

import ipywidgets as widgets
import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.session import edits
from svm_widgets.widgets.controller import Controller
from svm_widgets.widgets.toolkit.inputs import Kit, write
from svm_widgets.widgets.toolkit.theme import put


class PointForm:
    def __init__(self, controller: Controller, kit: Kit) -> None:
        self.controller = controller
        self.row = kit.input(widgets.BoundedIntText, controller.pin_row, description="point")
        self.pin = kit.button("Light this point in every view", self._toggle_pin, description="Pin")
        self.place = [kit.make(widgets.FloatText, step=0.1) for _ in range(2)]
        # A description would be typeset as LaTeX, and these are the user's column names.
        self.names = [kit.text("svmw-field-name") for _ in self.place]
        self.partner = kit.make(widgets.BoundedIntText, description="with point", value=1)
        self.move = kit.button("Move the point to this place", self._move, description="Move")
        self.add = kit.button("Add a point here, of the same class", self._add, description="Add")
        self.relabel = kit.button("Give the point the next class", self._flip, description="Flip")
        self.delete = kit.button("Delete the point", self._delete, description="Delete")
        self.step = kit.button("Take this step of the solver", self._step, description="Take step")
        self.widget = kit.row([], "svmw-row", "svmw-form")
        self._filled: object = None

    def draw(self) -> None:
        session = self.controller.session
        dataset, plane = session.history.dataset, session.plane
        last = max(len(dataset.X) - 1, 0)
        pinned = self.controller.pinned_row
        row = min(self.row.widget.value, last) if pinned is None else pinned
        self.row.show(row, max=last)
        put(self.partner, max=last)
        labels = (plane.x_label, plane.y_label)
        for field, name, label in zip(self.place, self.names, labels, strict=True):
            write(name, label)
            put(field, tooltip=label)
        if len(dataset.X) and self._filled != (dataset, plane, row):
            self._filled = (dataset, plane, row)
            for field, value in zip(self.place, plane.places(dataset)[row], strict=True):
                put(field, value=float(f"{value:.10g}"))

        put(self.pin, description="Pin" if pinned is None else "Unpin")
        tools = self._tools() if self.controller.session.display.shows("tools") else []
        put(self.widget, children=(self.row.widget, *tools, self.pin))

    def _tools(self) -> list[widgets.Widget]:
        """The step comes first, since it is taken again and again."""
        session = self.controller.session
        dataset, plane = session.history.dataset, session.plane
        children = []
        if len(session.settings) == 1:
            children += [self.partner, self.step] if self._needs_partner else [self.step]
        if not plane.is_exact:
            fields = [self.names[0], self.place[0], self.names[1], self.place[1]]
            children += [*fields[: 2 if plane.upwards == "class" else 4], self.move, self.add]
        if dataset.classes is not None:
            children.append(self.relabel)
        return [*children, self.delete]

    @property
    def _needs_partner(self) -> bool:
        """With no fit it stays as it was, so that the row is not rebuilt under the focus."""
        trace = self.controller.session.experiments[0].trace
        return self.partner in self.widget.children if trace is None else trace.dual.moves_in_pairs

    def _typed(self) -> tuple[Floats, Any]:
        """The features and the target: those in the fields, and the rest as the point has them."""
        session, row = self.controller.session, self.row.widget.value
        dataset, plane = session.history.dataset, session.plane
        typed, has_row = np.array([field.value for field in self.place]), row < len(dataset.X)
        start = dataset.X[row] if has_row else None
        features = plane.projection.features(typed[: len(plane.projection.labels)], start)
        if dataset.y is None or plane.shows_target:
            return features, typed[1] if plane.shows_target else None
        first_target = 0.0 if dataset.classes is None else dataset.classes[-1]
        return features, dataset.y[row] if has_row else first_target

    def _toggle_pin(self) -> None:
        self.controller.pin_row(
            self.row.widget.value if self.controller.pinned_row is None else None
        )

    def _move(self) -> None:
        self.controller.edit(edits.move_point, self.row.widget.value, *self._typed())

    def _add(self) -> None:
        with self.controller.changing():
            self.controller.edit(edits.add_point, *self._typed())
            self.controller.pin_row(-1)

    def _flip(self) -> None:
        self.controller.edit(edits.relabel, self.row.widget.value)

    def _delete(self) -> None:
        self.controller.edit(edits.remove_point, self.row.widget.value)

    def _step(self) -> None:
        pair = [self.row.widget.value, self.partner.value]
        self.controller.player.move_by_hand(pair if self._needs_partner else pair[:1])
