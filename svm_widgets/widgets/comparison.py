"""Several models side by side, on shared points and under one transport."""

from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets as widgets

from svm_widgets.errors import choose
from svm_widgets.session.scene import first_solved
from svm_widgets.traces.frame import Frame
from svm_widgets.traces.notation import NOTATIONS
from svm_widgets.traces.trace import Trace
from svm_widgets.viewdata.status import LETTERS, differences, model_title
from svm_widgets.widgets.base import BaseExplorer
from svm_widgets.widgets.controller import Controller
from svm_widgets.widgets.dashboard import Dashboard
from svm_widgets.widgets.opening import open_session
from svm_widgets.widgets.panels import panel_class
from svm_widgets.widgets.panels.base import View
from svm_widgets.widgets.slot import Slot
from svm_widgets.widgets.toolkit.inputs import set_class, show_if, write
from svm_widgets.widgets.toolkit.theme import put


class Column:
    """One model's heading, views and words."""

    def __init__(self, dashboard: Dashboard, model: int) -> None:
        self.dashboard, self.model = dashboard, model
        self.heading = dashboard.kit.text("svmw-title")
        self.slots: dict[Any, Slot] = {}
        self.widget = dashboard.kit.column([], "svmw-column")

    def arrange(self, views: Sequence[Any]) -> None:
        dashboard, display = self.dashboard, self.dashboard.displays[self.model]
        models, notation = dashboard.session.experiments, dashboard.session.display.notation
        own = models[self.model].settings_in_use
        title = model_title(own, differences(models), NOTATIONS[notation])
        write(self.heading, f"{LETTERS[self.model]}: {title}")
        for view in views:
            if view not in self.slots:
                classes = ["svmw-data"] if view == "data" else []
                slot = Slot(dashboard.controller, dashboard.kit, *classes, has_heading=False)
                self.slots[view] = slot
            self.slots[view].show(view, dashboard.panel(view, self.model))
        display.slots = [self.slots[view] for view in views]
        charts = [slot.widget for slot in display.slots]
        put(self.widget, children=(self.heading, *charts, display.caption, display.figures))


class ComparisonDashboard(Dashboard):
    """A column for each model, over the views that they share."""

    def __init__(self, controller: Controller, on_draw: Callable[[], None]) -> None:
        super().__init__(controller, on_draw)
        self.columns = [Column(self, model) for model in range(len(self.displays))]
        self.row = self.kit.row([column.widget for column in self.columns], "svmw-columns")
        self.row.layout = widgets.Layout()
        self.shared: list[Slot] = []
        """The slots of shared views that are on screen."""
        self._shared_slots: dict[Any, Slot] = {}
        self.shared_row = self.kit.row([], "svmw-race")
        charts = self.kit.column([self.row, self.shared_row], "svmw-compared")
        self.main.children = (self.tools.widget, charts)
        self.words.children = (self.notes.widget,)
        self.stage.add_class(f"svmw-models-{len(self.columns)}")

    def arrange(self) -> None:
        on_screen = self.session.display.views_on_screen
        shared = [view for view in on_screen if panel_class(view).is_shared]
        views = sorted((v for v in on_screen if v not in shared), key=lambda view: view != "data")
        for column in self.columns:
            column.arrange(views)
        # The columns share their rows, so that a title that wraps makes no chart smaller alone.
        heights = (f"minmax(0, {2 if view == 'data' else 1}fr)" for view in views)
        self.row.layout.grid_template_rows = " ".join(["auto", *heights, "auto", "auto"])
        for view in shared:
            if view not in self._shared_slots:
                self._shared_slots[view] = Slot(self.controller, self.kit)
            self._shared_slots[view].show(view, self.panel(view))
        self.shared = [self._shared_slots[view] for view in shared]
        put(self.shared_row, children=tuple(slot.widget for slot in self.shared))
        show_if(self.shared_row, shared)
        set_class(self.shared_row, "svmw-tall", len(shared) > 1 or "landscape" in shared)
        set_class(self.row, "svmw-words-only", not views)
        set_class(self.stage, "svmw-no-captions", not self.session.display.caption)

    def draw_charts(self, fleeting: bool) -> None:
        super().draw_charts(fleeting)
        setups = [each.setup for each in self.displays if each.setup is not None]
        for slot in self.shared:
            assert slot.panel is not None
            slot.panel.setups = setups
            slot.draw(first_solved(setups))
            slot.write_headline()

    def columns_to_keep(self) -> list[list[View]]:
        shared = [slot.panel for slot in self.shared if slot.panel and slot.is_showing]
        return [*self.panels(), shared]


class Comparison(BaseExplorer):
    """Two to four SVMs on the same points. Make one with `sw.compare`.

    It has an explorer's transport, edits and traits. A trait holds the first model's value, and
    assigning it sets every model. A model whose solve is over waits at its last step. If the
    solvers differ, the transport gives each the same work, and so not the same number of steps.
    """

    _dashboard_class = ComparisonDashboard

    def __init__(self, data: Any, target: Any, models: Sequence[Any], **settings: Any) -> None:
        if not isinstance(models, list | tuple) or not 2 <= len(models) <= len(LETTERS):
            raise ValueError(
                f"models={models!r} is not a list of two to four models; "
                "pass one such as ['c-svc', sw.NuSVC(nu=0.3)]."
            )
        session, shown = open_session(data, target, models, settings)
        super().__init__(session, shown)

    @property
    def traces(self) -> list[Trace | None]:
        """Each model's solve, or None where `errors` has the reason."""
        return [experiment.trace for experiment in self._controller.settled().experiments]

    @property
    def errors(self) -> list[str | None]:
        return [experiment.error for experiment in self._controller.settled().experiments]

    @property
    def models(self) -> list[Any]:
        return [experiment.model for experiment in self._controller.settled().experiments]

    @property
    def held_out(self) -> tuple[Any, Any] | None:
        """The held-out rows, if any, and their targets, in the form that the models take."""
        return self._controller.settled().experiments[0].data.held_out_as_given()

    @property
    def frames(self) -> list[Frame | None]:
        session = self._controller.settled()
        return [session.frame(experiment) for experiment in session.experiments]

    def panel(self, name: Any, model: int = 0) -> Any:
        """One model's panel of a view that is in `views`; the models count from 0.

        For a view that the models share, each gives the same panel.
        """
        dashboard = self._dashboard()
        model = choose("model", model, range(len(dashboard.displays)))
        first = dashboard.panel(name)
        return first if first.is_shared else dashboard.panel(name, model)

    def __repr__(self) -> str:
        session = self._controller.session
        variants = ", ".join(settings.variant for settings in session.settings)
        return f"<Comparison: {variants} on {session.history.dataset.name}>"


def compare(
    data: Any = None, target: Any = None, *, models: Sequence[Any], **settings: Any
) -> Comparison:
    """Put two to four models side by side on the same data.

    The arguments are those of `sw.explore`; a keyword that sets a parameter sets it in every
    model. Each model gets its own copy of each view, but they share `convergence` and `landscape`.
    """
    return Comparison(data, target, models, **settings)
