"""One model, its solve and its views, in one widget."""

from collections.abc import Callable
from functools import partial
from typing import Any

from svm_widgets.session.experiment import Experiment
from svm_widgets.traces.frame import Frame
from svm_widgets.traces.trace import Trace
from svm_widgets.variants import VARIANTS
from svm_widgets.widgets.base import BaseExplorer
from svm_widgets.widgets.controller import Controller
from svm_widgets.widgets.dashboard import Dashboard
from svm_widgets.widgets.opening import open_session
from svm_widgets.widgets.panels import VIEWS, panel_class
from svm_widgets.widgets.panels.base import View
from svm_widgets.widgets.slot import Slot
from svm_widgets.widgets.toolkit.inputs import set_class
from svm_widgets.widgets.toolkit.theme import put

BESIDE = 2
"""How many views fit beside the data, and one more in its place; the rest go further down."""


class ExplorerDashboard(Dashboard):
    """The data on the left, and the other views beside it, each under a chooser."""

    def __init__(self, controller: Controller, on_draw: Callable[[], None]) -> None:
        super().__init__(controller, on_draw)
        (display,) = self.displays
        self.data = Slot(controller, self.kit, "svmw-data", has_heading=False)
        self.slots: list[Slot] = []
        self.left = self.kit.row([self.tools.widget, self.data.widget], "svmw-left")
        self.side = self.kit.column([], "svmw-side")
        self.words.children = (display.caption, display.figures, self.notes.widget)
        self._own_views: dict[Any, None] = {}
        self._arranged: object = None

    def arrange(self) -> None:
        display, variant = self.session.display, VARIANTS[self.session.settings[0].variant]
        wanted = (display.views, display.enlarged, display.hides_fit, variant)
        if self._arranged == wanted:
            return
        self._own_views |= dict.fromkeys(view for view in display.views if view not in VIEWS)
        offered = [view for view in (*VIEWS, *self._own_views) if view != "data"]
        usable = [view for view in offered if panel_class(view).applies(variant)]
        views = [view for view in display.views_on_screen if view != "data"]
        for at in range(len(self.slots), len(views)):
            self.slots.append(Slot(self.controller, self.kit, choose=partial(self._choose, at)))
        slots = self.slots[: len(views)]
        for slot, view in zip(slots, views, strict=True):
            slot.show(view, self.panel(view), [v for v in offered if v == view or v in usable])
        has_data = "data" in display.views_on_screen
        if has_data:
            self.data.show("data", self.panel("data"))
        self.displays[0].slots = [self.data, *slots] if has_data else slots
        on_stage = BESIDE if has_data else BESIDE + 1
        put(self.side, children=tuple(slot.widget for slot in slots[:on_stage]))
        put(self.below, children=tuple(slot.widget for slot in slots[on_stage:]))
        # A chart that is only hidden would go on drawing, at no size.
        boxes = ((self.left, has_data), (self.side, slots))
        put(self.main, children=tuple(box for box, is_used in boxes if is_used))
        set_class(self.side, "svmw-alone", not has_data)
        self._arranged = wanted

    def columns_to_keep(self) -> list[list[View]]:
        (panels,) = self.panels()
        data = [[panel] for panel in panels if panel is self.data.panel]
        side = [panel for panel in panels if panel is not self.data.panel]
        each = BESIDE if data or len(side) > BESIDE + 1 else 1
        return data + [side[first : first + each] for first in range(0, len(side), each)]

    def _choose(self, slot: int, view: Any) -> None:
        """Choosing a view that is in another slot makes the two change places."""
        display, old = self.session.display, self.slots[slot].view
        views = tuple({old: view, view: old}.get(each, each) for each in display.views)
        self.controller.update(views=views, enlarged=view if display.enlarged == old else None)


class Explorer(BaseExplorer):
    """An SVM that refits as you touch it. Make one with `sw.explore`.

    Its settings (`variant`, `kernel`, `C`, `lam`, `nu`, `epsilon`, `gamma`, `views`, `notation`
    and more) are traits: assign, observe or link them, or change several with `update`.
    While the settings cannot be solved, `error` says why and the fit's properties are None.
    """

    _dashboard_class = ExplorerDashboard

    def __init__(self, data: Any = None, target: Any = None, model: Any = None, **settings: Any):
        session, shown = open_session(data, target, [model], settings)
        super().__init__(session, shown)

    @property
    def _experiment(self) -> Experiment:
        return self._controller.settled().experiments[0]

    @property
    def error(self) -> str | None:
        return self._experiment.error

    @property
    def trace(self) -> Trace | None:
        return self._experiment.trace

    @property
    def model(self) -> Any:
        """The fitted estimator, whichever step is on screen; a Pipeline if it has preprocessing."""
        return self._experiment.model

    @property
    def held_out(self) -> tuple[Any, Any] | None:
        """The held-out rows, if any, and their targets, in the form that `model` takes."""
        return self._experiment.data.held_out_as_given()

    @property
    def frame(self) -> Frame | None:
        """The step on screen."""
        with self._controller.dispatcher.lock:
            return self._experiment.frame(self._controller.session.position[0])

    @property
    def caption(self) -> str:
        """The sentence under the charts."""
        return self._dashboard().displays[0].words

    def move_pair(self, i: int, j: int | None = None) -> bool:
        """Be the solver: from the step on screen, move the variables of rows `i` and `j`.

        Give one row where the dual has no equality. In regression the step takes whichever of α
        and α* gains most. The solver then carries on from there. Returns whether the step could
        be taken; `caption` says what it gained, or why not.
        """
        return self.move_by_hand([i] if j is None else [i, j])

    def panel(self, name: Any) -> Any:
        """The panel of a view, with its marks. It is up to date while the view is in `views`."""
        return self._dashboard().panel(name)

    def __repr__(self) -> str:
        dataset = self._controller.session.history.dataset
        return (
            f"<Explorer: {VARIANTS[self.variant].title} on {dataset.name}, {len(dataset.X)} points>"
        )


def explore(data: Any = None, target: Any = None, model: Any = None, **settings: Any) -> Explorer:
    """Train an SVM, and show its solve step by step.

    `data` is a name in `sw.DATASETS`, an array or a table, and `target` its values or a column's
    name. `model` is a name in `sw.VARIANTS` or an SVM, alone or ending a Pipeline. With no
    model the target chooses one, and with no data the model does.

    Keywords override the model's parameters (`C=10`, `lam=0.1`, `kernel="linear"`), or shape the
    display: `views`, `controls`, `layers`, `guess`, `reference`, `axes`, `notation` and more.
    `test=(X, y)` or `split=0.25` holds points out, and `standardise=True` evens the scales.
    """
    return Explorer(data, target, model, **settings)
