"""Draws an explorer's views for a saved picture: at any size, at any step and for any settings."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from copy import copy
from dataclasses import replace
from typing import Any

from ipywidgets import Image

from svm_widgets.export import Picture, Sheet, TextTable, capture
from svm_widgets.export.sheet import Size, Tips
from svm_widgets.session.class_problems import label_text
from svm_widgets.session.fitter import Fitter
from svm_widgets.session.scene import Scene, Setup, first_solved
from svm_widgets.traces.notation import number
from svm_widgets.traces.shown import Shown
from svm_widgets.viewdata import status, titles
from svm_widgets.viewdata.canvas import Canvas
from svm_widgets.viewdata.points import row_name
from svm_widgets.widgets.dashboard import Dashboard
from svm_widgets.widgets.panels.base import View
from svm_widgets.widgets.panels.data import DataPanel
from svm_widgets.widgets.panels.side import SideView


class Studio:
    """It borrows the panels themselves, since they hold their own controls and finished work."""

    def __init__(self, dashboard: Dashboard) -> None:
        self.dashboard, self.session = dashboard, dashboard.session
        self.columns = [column for column in dashboard.columns_to_keep() if column]
        self._sizes: dict[View, Size] = {}

    @property
    def error(self) -> str | None:
        """Why there is no fit at all."""
        errors = [experiment.error for experiment in self.session.experiments]
        return errors[0] if all(errors) else None

    @contextmanager
    def open(self) -> Iterator[None]:
        """Draw in this block. The browser hears nothing until the screen is as it was."""
        dashboard, controller = self.dashboard, self.dashboard.controller
        with controller.dispatcher.lock, ExitStack() as held:
            controller.settled()
            if controller.player.playing:
                controller.player.pause()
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
                    if not any(panel in column for column in self.columns):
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
        return titles.model_heading(setups, model), titles.scores(setups[model])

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

    def screen(self) -> Sheet | str:
        """All that is on screen now, or a sentence if that is no chart."""
        if self.error is not None:
            return self.error
        setups, is_stepping = self.setups(), self.session.is_stepping
        title, caption = titles.title(setups, is_stepping), titles.caption(setups, is_stepping)
        columns = [[self.picture(panel, setups) for panel in each] for each in self.columns]
        return Sheet(columns, title, caption) if columns else f"{title}. {caption}"

    def draw(self, panel: View, setups: Sequence[Setup], size: Size, tips: bool = False) -> Picture:
        """The panel's picture of its own one of `setups`, at `size`."""
        model = self.model_of(panel)
        setup = first_solved(setups) if model is None else setups[model]
        if panel.needs_fit and not isinstance(setup, Scene):
            title, _ = self.heading(panel, setups)
            return Picture(size, title=title, headline=titles.NO_FIT)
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
        panel.highlight(panel.pointer.among(len(setup.experiment.rows)))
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
