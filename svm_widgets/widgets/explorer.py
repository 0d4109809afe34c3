"""One model, its solve and its views, in one widget."""

from functools import partial
from typing import Any

import ipywidgets as widgets

from svm_widgets import export
from svm_widgets.session.experiment import Experiment
from svm_widgets.traces.frame import Frame
from svm_widgets.traces.trace import Trace
from svm_widgets.variants import VARIANTS
from svm_widgets.widgets.base import BaseExplorer
from svm_widgets.widgets.dashboard import Dashboard
from svm_widgets.widgets.opening import open_study
from svm_widgets.widgets.panels import VIEWS, panel_class
from svm_widgets.widgets.panels.base import Panel
from svm_widgets.widgets.panels.data.panel import DataPanel
from svm_widgets.widgets.saving import view_of
from svm_widgets.widgets.slot import Slot
from svm_widgets.widgets.toolkit.inputs import set_class
from svm_widgets.widgets.toolkit.theme import put

SIDE_VIEWS = [name for name in VIEWS if name != DataPanel.name]


class ExplorerDashboard(Dashboard):
    """The data on the left, and the other views beside it, each under a chooser."""

    def __init__(self, board: BaseExplorer) -> None:
        super().__init__(board)
        self.panels: dict[str, Panel] = {}
        self.slots: list[Slot] = []
        self._arranged: object = None
        self.left = self.kit.column([], "svmw-left")
        self.side = self.kit.column([], "svmw-side")
        self.below = self.kit.row([], "svmw-below")
        self.main = self.kit.row([], "svmw-main")

    def panel(self, name: str) -> Panel:
        if name not in self.panels:
            panel = self.panels[name] = panel_class(name)(self.board.pointer)
            if isinstance(panel, DataPanel):
                self.hands.attach(panel)
        return self.panels[name]

    def arrange(self) -> list[widgets.Widget]:
        display, board = self.displays[0], self.board
        wanted = (board.views, board.variant, self.is_tight)
        if wanted != self._arranged:
            self._place_views()
            self._arranged = wanted
        return [self.main, self.below, display.caption, display.status]

    def _place_views(self) -> None:
        display, views = self.displays[0], self.board.views
        data = self.panel(DataPanel.name) if DataPanel.name in views else None
        display.data = data if isinstance(data, DataPanel) else None
        if display.data is not None:
            display.data.key.width = 295 if self.is_tight else 345
        if data is not None:
            put(self.left, children=(self.hands.widget, data.widget))

        names = [name for name in views if name != DataPanel.name]
        while len(self.slots) < len(names):
            self.slots.append(Slot(self.kit, partial(self._choose, len(self.slots))))
        display.slots = self.slots[: len(names)]
        variant = VARIANTS[self.board.variant]
        usable = [view for view in SIDE_VIEWS if panel_class(view).applies(variant)]
        for slot, name in zip(display.slots, names, strict=True):
            slot.show(self.panel(name), [v for v in SIDE_VIEWS if v == name or v in usable])
        slots = tuple(slot.widget for slot in display.slots)
        put(self.side, children=slots[:2])
        put(self.below, children=slots[2:])
        put(self.main, children=(self.left,) * (data is not None) + (self.side,) * bool(slots))
        set_class(self.below, "svmw-hidden", not slots[2:])

    def columns_to_keep(self) -> list[list[export.View]]:
        display = self.displays[0]
        side = [view_of(panel) for panel in display.side_panels]
        columns = [side[first : first + 2] for first in range(0, len(side), 2)]
        return columns if display.data is None else [[view_of(display.data)], *columns]

    def _choose(self, slot: int, name: str) -> None:
        """Choosing a view that is in another slot makes the two change places."""
        old = [view for view in self.board.views if view != DataPanel.name][slot]
        self.board.views = [{old: name, name: old}.get(view, view) for view in self.board.views]


class Explorer(BaseExplorer):
    """An SVM that refits as you touch it. Make one with `sw.explore`.

    Its settings (`variant`, `kernel`, `C`, `lam`, `nu`, `epsilon`, `gamma`, `views`, `notation`
    and more) are traits: assign, observe or link them, or change several with `update`.
    While the settings cannot be solved, `error` says why and the fit's properties are None.
    """

    dashboard_class = ExplorerDashboard

    def __init__(self, data: Any = None, target: Any = None, model: Any = None, **settings: Any):
        session, shown = open_study(data, target, [model], settings)
        super().__init__(session, **shown)

    @property
    def experiment(self) -> Experiment:
        with self.dispatcher.lock:
            return self.settled().experiments[0]

    @property
    def error(self) -> str | None:
        return self.experiment.error

    @property
    def trace(self) -> Trace | None:
        return self.experiment.trace

    @property
    def model(self) -> Any:
        """The fitted estimator, whichever step is on screen; a Pipeline if it has preprocessing."""
        return self.experiment.model

    @property
    def frame(self) -> Frame | None:
        """The step on screen."""
        with self.dispatcher.lock:
            return self.experiment.frame(self.session.position[0])

    @property
    def caption(self) -> str:
        """The sentence under the charts."""
        self.settled()
        return self.wake().displays[0].words

    def move_pair(self, i: int, j: int | None = None) -> bool:
        """Be the solver: from the step on screen, move the variables of rows `i` and `j`.

        Give one row where the dual has no equality. In regression the step takes whichever of α
        and α* gains most. The solver then carries on from there. Returns whether the step could
        be taken; `caption` says what it gained, or why not.
        """
        return self.move_by_hand([i] if j is None else [i, j])

    def panel(self, name: str) -> Any:
        """The panel of the view `name`, with its marks. It is up to date while it is in `views`."""
        self.settled()
        dashboard = self.wake()
        assert isinstance(dashboard, ExplorerDashboard)
        return dashboard.panel(name)

    def __repr__(self) -> str:
        dataset = self.session.history.dataset
        return (
            f"<Explorer: {VARIANTS[self.variant].title} on {dataset.name}, {len(dataset.X)} points>"
        )


def explore(data: Any = None, target: Any = None, model: Any = None, **settings: Any) -> Explorer:
    """Train an SVM, and show its solve step by step.

    `data` is a name in `sw.DATASETS`, an array or a table, and `target` its values or a column's
    name. `model` is a name in `sw.VARIANTS` or an SVM, alone or ending a Pipeline. With no
    model the target chooses one, and with no data the model does.

    Keywords override the model's parameters (`C=10`, `lam=0.1`, `kernel="linear"`), or shape the
    display: `views`, `controls`, `axes`, `notation`, `speed`, `slow_motion` and `check`.
    `test=(X, y)` or `split=0.25` holds points out, and `standardise=True` evens the scales.
    """
    return Explorer(data, target, model, **settings)
