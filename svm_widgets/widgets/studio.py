"""Draws an explorer's views for a saved picture: at any size, at any step and for any settings."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from copy import copy
from dataclasses import replace
from typing import Any

from ipywidgets import Image

from svm_widgets.export import Picture, TextTable, capture
from svm_widgets.export.sheet import Size, Tips
from svm_widgets.session.class_problems import label_text
from svm_widgets.session.fitter import Fitter
from svm_widgets.session.scene import Scene, Setup
from svm_widgets.traces.notation import number
from svm_widgets.traces.shown import Shown
from svm_widgets.variants import TUNABLE
from svm_widgets.viewdata import status
from svm_widgets.viewdata.canvas import Canvas
from svm_widgets.viewdata.points import row_name
from svm_widgets.widgets.dashboard import Dashboard
from svm_widgets.widgets.panels.base import View
from svm_widgets.widgets.panels.data import DataPanel
from svm_widgets.widgets.panels.side import SideView

IN_TITLE = ("kernel", "lam", *TUNABLE, "degree", "coef0", "standardise")


class Studio:
    """It borrows the panels themselves, since they hold their own controls and finished work."""

    def __init__(self, dashboard: Dashboard) -> None:
        self.dashboard, self.session = dashboard, dashboard.session
        self._sizes: dict[View, Size] = {}

    @contextmanager
    def open(self) -> Iterator[None]:
        """Draw in this block. The browser hears nothing until the screen is as it was."""
        dashboard, controller = self.dashboard, self.dashboard.controller
        with controller.dispatcher.lock, ExitStack() as held:
            controller.settled()
            if controller.player.playing:
                controller.player.pause()
            on_screen = [panel for column in dashboard.columns_to_keep() for panel in column]
            # Images are released first, since a mark reads its image only as it is given it.
            for widget in sorted(dashboard.all_widgets(), key=lambda w: isinstance(w, Image)):
                held.enter_context(widget.hold_sync())
            controller.is_saving = True
            try:
                yield
            finally:
                controller.is_saving = False
                for panel, size in self._sizes.items():
                    panel.size = size
                    if panel not in on_screen:
                        panel.hidden()
                dashboard.draw_charts(fleeting=False)

    def setups(self, step: int | None = None) -> list[Setup]:
        """Each model as it is on screen, or at another `step` of the transport."""
        session = copy(self.session)
        if step is not None:
            session.move_to(step)
        return [session.scene(experiment) for experiment in session.experiments]

    def refitted(self, **settings: Any) -> list[Setup]:
        """Each model solved with other settings, which the explorer does not take."""
        session = copy(self.session)
        session.settings, session.fitter = session.checked(**settings), Fitter()
        session.refit()
        return [session.scene(experiment) for experiment in session.experiments]

    def model_of(self, panel: View) -> int | None:
        """None for a panel that the models share."""
        if panel.is_shared:
            return None
        owners = enumerate(self.dashboard.displays)
        return next((at for at, display in owners if panel in display.panels.values()), None)

    def heading(self, panel: View, setups: Sequence[Setup]) -> tuple[str, str]:
        """A title and a headline. A compared model's first view has those of the model."""
        model = self.model_of(panel)
        if len(setups) == 1 or model is None or self.dashboard.panels()[model][:1] != [panel]:
            return ("", "") if isinstance(panel, DataPanel) else (panel.title, panel.headline)
        return model_heading(setups, model)

    def picture(self, panel: View, setups: Sequence[Setup]) -> Picture:
        """What the panel shows now."""
        blocks = panel.blocks()
        return Picture(
            (panel.size[0], panel.size[1] - _tools_height(panel)),
            () if blocks else tuple(map(capture, panel.figures)),
            blocks,
            *self.heading(panel, setups),
            is_stacked=isinstance(panel, SideView) and panel.is_stacked,
        )

    def draw(self, panel: View, setups: Sequence[Setup], size: Size, tips: bool = False) -> Picture:
        """The panel's picture of its own one of `setups`, at `size`."""
        model, solved = self.model_of(panel), (each for each in setups if isinstance(each, Scene))
        setup = next(solved, setups[0]) if model is None else setups[model]
        if panel.needs_fit and not isinstance(setup, Scene):
            title, _ = self.heading(panel, setups)
            return Picture(size, title=title, headline="No fit to show")
        if panel.is_shared and len(setups) > 1:
            panel.setups = setups
        self._sizes.setdefault(panel, panel.size)
        # A picture has no row of controls, and the view has one or not according to its size.
        for _ in range(2):
            panel.size = (size[0], size[1] + (tools := _tools_height(panel)))
            if isinstance(setup, Scene):
                panel.draw(setup)
            else:
                panel.draw_unsolved(setup)
            if tools == _tools_height(panel):
                break
        point = panel.pointer.point
        panel.highlight(None if point is None or point >= len(setup.experiment.rows) else point)
        picture = replace(self.picture(panel, setups), size=size)
        if tips and isinstance(panel, DataPanel) and isinstance(setup, Scene):
            return replace(picture, tips=_tips(panel.canvas))
        return picture


def _tools_height(panel: View) -> int:
    return panel.tools_height if isinstance(panel, SideView) else 0


def _tips(canvas: Canvas) -> Tips:
    """The numbers of each point of the problem that is drawn."""
    frame, dataset = canvas.frame, canvas.setup.dataset
    shown, points = Shown(frame, canvas.setup.notation), canvas.is_drawn.nonzero()[0]
    rows, numbers = frame.trace.rows[points], shown.multipliers | {"f": shown.f} | shown.slacks
    columns = [["", *(row_name(dataset, row) for row in rows)]]
    columns.append(["", *(status.ROLES[role] for role in frame.role[points])])
    if dataset.y is not None:
        text = number if dataset.classes is None else label_text
        columns.append([str(dataset.target_name), *map(text, dataset.y[rows])])
    columns += [[name, *map(number, values[points].tolist())] for name, values in numbers.items()]
    return Tips(canvas.spots[points], TextTable(list(zip(*columns, strict=True))))


def settings_title(setups: Sequence[Setup], model: int, names: Sequence[str]) -> str:
    """A model's variant and these settings, with a rule such as gamma="scale" as its number."""
    experiment = setups[model].experiment
    settings = experiment.settings.changed(gamma=experiment.value_of("gamma"))
    title, kernel = status.model_title(settings, names, setups[model].notation), settings.kernel
    return title.replace(f", {kernel}", f", {kernel} kernel") if isinstance(kernel, str) else title


def shared_settings(setups: Sequence[Setup]) -> list[str]:
    """Those of `IN_TITLE` that every model has, with one value."""
    models = [setup.experiment.settings for setup in setups]
    differing = status.differences(models)
    differing += ["lam"] if "C" in differing else []
    return [n for n in IN_TITLE if n not in differing and all(each.applies(n) for each in models)]


def model_heading(setups: Sequence[Setup], model: int, is_whole: bool = False) -> tuple[str, str]:
    """A compared model's settings, by default only those that are not shared, and its scores."""
    setup, left_out = setups[model], [] if is_whole else shared_settings(setups)
    names = [name for name in IN_TITLE if name not in left_out]
    names += status.differences([each.experiment.settings for each in setups])
    scores = status.summary(setup) if isinstance(setup, Scene) else "No fit to show"
    return f"{status.LETTERS[model]}: {settings_title(setups, model, names)}", scores
