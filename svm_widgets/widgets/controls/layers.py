"""A tick box for each layer of the data view."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import ipywidgets as widgets
import traitlets

from svm_widgets.session.display import LAYERS
from svm_widgets.session.projection import AUTO
from svm_widgets.session.session import Session
from svm_widgets.viewdata.canvas import layers_on
from svm_widgets.viewdata.margin import unmet_need
from svm_widgets.widgets.controls.control import Control
from svm_widgets.widgets.toolkit.inputs import Input, Kit
from svm_widgets.widgets.toolkit.theme import put

if TYPE_CHECKING:
    from svm_widgets.widgets.controller import Controller

TOOLTIPS = {
    AUTO: "The layers that suit the data",
    "regions": "Shade what the model predicts",
    "boundary": "The boundary, or a regression's curve",
    "margins": "The margins, or the tube's edges",
    "support": "Mark the support vectors",
    "slack": "A line from each point to the edge that it has crossed",
    "numbers": "Number the points",
    "w": "The direction of w, and the margin's width",
    "guess": "Draw a line of your own, and compare it with the best",
    "hulls": "The convex hulls, and their nearest points",
    "probability": "Shade by the probability of each class",
}


class TickBoxes(widgets.HBox, widgets.ValueWidget):
    """Its value is the set of the descriptions of the boxes that are ticked."""

    value = traitlets.Instance(frozenset, args=())

    def __init__(self, **traits: Any) -> None:
        super().__init__(**traits)
        for box in self.children:
            box.observe(partial(self._ticked, box.description), "value")

    def _ticked(self, name: str, change: dict) -> None:
        self.value = self.value | {name} if change["new"] else self.value - {name}

    @traitlets.observe("value")
    def _show(self, _: dict) -> None:
        for box in self.children:
            box.value = box.description in self.value


def _ticked(session: Session) -> frozenset[str]:
    setup = session.scene(session.experiments[0])
    return layers_on(setup) | ({AUTO} & session.display.layer_names)


def _change(controller: Controller, ticked: frozenset[str]) -> None:
    """The box "auto" stays ticked for as long as all of its layers are."""
    session = controller.session
    setup = session.scene(session.experiments[0])
    automatic = layers_on(replace(setup, display=replace(setup.display, layers=AUTO)))
    is_new = AUTO not in session.display.layer_names
    if AUTO in ticked and (is_new or automatic <= ticked):
        ticked -= automatic - (set() if is_new else session.display.layer_names)
    else:
        ticked -= {AUTO}
    names = tuple(name for name in (AUTO, *LAYERS) if name in ticked)
    controller.update(layers=AUTO if names == (AUTO,) else names)


@dataclass(frozen=True, kw_only=True)
class LayerSwitches(Control):
    def build(self, name: str, controller: Controller, kit: Kit) -> Input:
        boxes = [kit.make(widgets.Checkbox, description=each, indent=False) for each in TOOLTIPS]
        return kit.input(TickBoxes, partial(_change, controller), "svmw-layers", children=boxes)

    def draw(self, name: str, shown: Input, session: Session, is_labelled: bool) -> None:
        setup, ticked = session.scene(session.experiments[0]), _ticked(session)
        for box, (layer, tooltip) in zip(shown.widget.children, TOOLTIPS.items(), strict=True):
            need = unmet_need(layer, setup)
            tooltip = f"{tooltip}. It needs {need}" if need else tooltip
            put(box, tooltip=tooltip, disabled=bool(need) and layer not in ticked)
        shown.show(ticked)
