"""Several models side by side, on shared points and under one transport."""

from collections.abc import Sequence
from typing import Any

import ipywidgets as widgets

from svm_widgets import export
from svm_widgets.errors import choose
from svm_widgets.traces.captions import brief_caption
from svm_widgets.traces.frame import Frame
from svm_widgets.traces.notation import NOTATIONS
from svm_widgets.traces.trace import Trace
from svm_widgets.viewdata import hints
from svm_widgets.viewdata.convergence import Convergence
from svm_widgets.viewdata.outlines import NO_PATH
from svm_widgets.viewdata.status import differences, model_title
from svm_widgets.widgets.base import BaseExplorer
from svm_widgets.widgets.dashboard import Dashboard
from svm_widgets.widgets.model_display import ModelDisplay
from svm_widgets.widgets.opening import open_study
from svm_widgets.widgets.panels import panel_class
from svm_widgets.widgets.panels.data.panel import DataPanel
from svm_widgets.widgets.saving import view_of
from svm_widgets.widgets.slot import Slot
from svm_widgets.widgets.toolkit.gap_chart import STROKES, GapChart
from svm_widgets.widgets.toolkit.inputs import Kit, paragraphs, set_class, write
from svm_widgets.widgets.toolkit.legend import Legend
from svm_widgets.widgets.toolkit.theme import MUTED, put

LETTERS = "ABCD"
SHARED_VIEW = "convergence"


class Column:
    """One model's heading, views and words."""

    def __init__(self, dashboard: Dashboard, display: ModelDisplay) -> None:
        self.dashboard, self.display = dashboard, display
        display.is_brief = True
        if len(dashboard.displays) == len(LETTERS):
            display.describe = brief_caption
        self.title = ""
        self.heading = dashboard.kit.text("svmw-heading")
        self.data = DataPanel(dashboard.board.pointer, compact=True)
        dashboard.hands.attach(self.data)
        self.slots: dict[str, Slot] = {}
        self.widget = dashboard.kit.column([], "svmw-column")

    def arrange(self, views: Sequence[str]) -> None:
        display = self.display
        names = [name for name in views if name not in (DataPanel.name, SHARED_VIEW)]
        for name in set(names) - set(self.slots):
            self.slots[name] = Slot(self.dashboard.kit)
            panel = panel_class(name)(self.dashboard.board.pointer)
            panel.make_compact()
            self.slots[name].show(panel)
            self.slots[name].widget.add_class(f"svmw-slot-{name}")
        display.data = self.data if DataPanel.name in views else None
        display.slots = [self.slots[name] for name in names]
        charts = [each.widget for each in (display.data, *display.slots) if each is not None]
        put(self.widget, children=(self.heading, *charts, display.caption, display.status))

    def views_to_keep(self) -> list[export.View]:
        panels = [panel for panel in (self.display.data, *self.display.side_panels) if panel]
        return [view_of(panel, "" if at else self.title) for at, panel in enumerate(panels)]


class Race:
    """Every model's gap on one chart."""

    def __init__(self, kit: Kit, count: int) -> None:
        # Under four columns the chart is a low strip, and the key names the axis of steps.
        is_strip = count == len(LETTERS)
        self.chart = GapChart(count, top=22, bottom=22 if is_strip else 40)
        self.chart.step_axis.label = "" if is_strip else "step"
        self.key = Legend(860 if is_strip else 190)
        self.chart.figure.marks = [*self.chart.figure.marks, self.key.mark]
        entries = zip(STROKES[:count], LETTERS, strict=False)
        key = [(f"{dash} {letter}", color) for (color, _, dash), letter in entries]
        self.key.draw(key + [("gap by step", MUTED)] * is_strip)
        self.widget = kit.row([self.chart.figure], "svmw-body", "svmw-race")
        self._drawn: object = None

    def draw(self, board: BaseExplorer) -> None:
        session, notation = board.session, NOTATIONS[board.notation]
        if self._drawn != (drawn := (session.experiments, notation.name)):
            self._drawn = drawn
            traces = [experiment.trace for experiment in session.experiments]
            gaps = [NO_PATH if t is None else Convergence.of(t, notation).gap for t in traces]
            self.chart.draw(gaps, session.last_step)
        self.chart.draw_cursor(session.position[0])


class ComparisonDashboard(Dashboard):
    def __init__(self, board: BaseExplorer) -> None:
        super().__init__(board)
        self.columns = [Column(self, display) for display in self.displays]
        self.race = Race(self.kit, len(self.columns))
        self.notes = self.kit.text("svmw-status")
        self.main = self.kit.row([], "svmw-columns", f"svmw-columns-{len(self.columns)}")

    def arrange(self) -> list[widgets.Widget]:
        board, models = self.board, self.board.session.settings
        for letter, column, model in zip(LETTERS, self.columns, models, strict=False):
            column.arrange(board.views)
            title = model_title(model, differences(models), NOTATIONS[board.notation])
            column.title = f"{letter}: {title}"
            write(column.heading, column.title)
        race = [self.race.widget] * (SHARED_VIEW in board.views)
        put(self.main, children=(*(column.widget for column in self.columns), *race))
        set_class(self.main, "svmw-no-race", not race)
        first, *others = map(hints.notes, board.session.experiments)
        shared = [note for note in first if all(note in notes for notes in others)]
        for display in self.displays:
            display.shared_notes = shared
        put(self.notes, value=paragraphs(shared))
        return [self.hands.widget, self.main, *[self.notes] * bool(shared)]

    def draw_charts(self, fleeting: bool) -> None:
        super().draw_charts(fleeting)
        if SHARED_VIEW in self.board.views:
            self.race.draw(self.board)

    def columns_to_keep(self) -> list[list[export.View]]:
        columns = [column.views_to_keep() for column in self.columns]
        if SHARED_VIEW in self.board.views:
            columns.append([export.capture([self.race.chart.figure], "Duality gap")])
        return columns


class Comparison(BaseExplorer):
    """Two to four SVMs on the same points. Make one with `sw.compare`.

    It has an explorer's transport, edits and traits. A trait holds the first model's value, and
    assigning it sets every model. A model whose solve is over waits at its last step.
    """

    dashboard_class = ComparisonDashboard

    def __init__(self, data: Any, target: Any, models: Sequence[Any], **settings: Any) -> None:
        if not isinstance(models, list | tuple) or not 2 <= len(models) <= len(LETTERS):
            raise ValueError(
                f"models={models!r} is not a list of two to four models; "
                "pass one such as ['c-svc', sw.NuSVC(nu=0.3)]."
            )
        session, shown = open_study(data, target, models, settings)
        super().__init__(session, **shown)

    @property
    def traces(self) -> list[Trace | None]:
        """Each model's solve, or None where `errors` has the reason."""
        return [experiment.trace for experiment in self.settled().experiments]

    @property
    def errors(self) -> list[str | None]:
        return [experiment.error for experiment in self.settled().experiments]

    @property
    def models(self) -> list[Any]:
        return [experiment.model for experiment in self.settled().experiments]

    @property
    def frames(self) -> list[Frame | None]:
        session = self.settled()
        return [experiment.frame(session.position[0]) for experiment in session.experiments]

    def panel(self, name: str, model: int = 0) -> Any:
        """One model's panel of a view that is in `views`; the models count from 0."""
        self.settled()
        dashboard = self.wake()
        assert isinstance(dashboard, ComparisonDashboard)
        column = dashboard.columns[choose("model", model, range(len(dashboard.columns)))]
        choose("view", name, [view for view in self.views if view != SHARED_VIEW])
        return column.data if name == DataPanel.name else column.slots[name].panel

    def __repr__(self) -> str:
        variants = ", ".join(settings.variant for settings in self.session.settings)
        return f"<Comparison: {variants} on {self.session.history.dataset.name}>"


def compare(
    data: Any = None, target: Any = None, *, models: Sequence[Any], **settings: Any
) -> Comparison:
    """Put two to four models side by side on the same data.

    The arguments are those of `sw.explore`; a keyword that sets a parameter sets it in every
    model. Each model gets its own copy of each view, but for `convergence`, which is one chart.
    """
    return Comparison(data, target, models, **settings)
