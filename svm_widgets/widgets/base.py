"""The traits and methods that an explorer and a comparison both have."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, ClassVar

import ipywidgets as widgets
import numpy as np
import traitlets
from IPython.display import display

from svm_widgets.datasets import Dataset
from svm_widgets.errors import Advice
from svm_widgets.session import edits
from svm_widgets.session.loading import turn_to
from svm_widgets.session.session import Session
from svm_widgets.widgets.controller import Controller
from svm_widgets.widgets.dashboard import Dashboard
from svm_widgets.widgets.lifetime import Lifetime
from svm_widgets.widgets.recipe import to_code
from svm_widgets.widgets.saving import Request, Saver, plot
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.traits import TRAIT_NAMES, SettingTraits, checked_display


class BaseExplorer(SettingTraits, widgets.VBox):
    """The root widget. Its state is in the controller's session, and its charts in a dashboard."""

    _dashboard_class: ClassVar[type[Dashboard]]

    def __init__(self, session: Session, display_settings: dict[str, Any]) -> None:
        session.change(**checked_display(display_settings))
        self._controller = controller = Controller(session, self._announce_changes)
        self._notified = {name: session.value_of(name) for name in TRAIT_NAMES}
        super().__init__(_view_count=0, _dom_classes=[theme.ROOT_CLASS])
        self._lifetime = Lifetime(self, controller, self._dashboard_class)
        try:
            self._lifetime.wake()
        except BaseException:
            self.close()  # Nobody else holds it, and ipywidgets would keep it for ever.
            raise

    # Settings

    def update(self, **settings: Any) -> None:
        """Change several settings with one refit. If any value is bad, none is taken."""
        self._controller.update(**checked_display(settings))

    def _announce_changes(self) -> None:
        for name in TRAIT_NAMES:
            old, new = self._notified[name], self._controller.session.value_of(name)
            if old is not new and old != new:
                self._notified[name] = new
                change = traitlets.Bunch(name=name, old=old, new=new, owner=self, type="change")
                self.notify_change(change)

    @property
    def notes(self) -> list[Advice]:
        """The notes under the charts: each has its `text`, and the `settings` that it proposes."""
        with self._controller.dispatcher.lock:
            return self._dashboard().notes.complete()

    # Points

    @property
    def X(self) -> np.ndarray:
        """A copy of the points as they are now."""
        return self._dataset().X.copy()

    @property
    def y(self) -> np.ndarray | None:
        y = self._dataset().y
        return None if y is None else y.copy()

    @property
    def pinned(self) -> int | None:
        """The row of the point that stays lit in every view, or None. It can be assigned."""
        return self._controller.pinned_row

    @pinned.setter
    def pinned(self, row: int | None) -> None:
        self._controller.pin_row(row)

    def add_point(self, features: Any, target: Any = None) -> None:
        """Add a point as the last row."""
        self._controller.edit(edits.add_point, features, target)

    def move_point(self, i: int, features: Any) -> None:
        self._controller.edit(edits.move_point, i, features)

    def set_target(self, i: int, target: Any) -> None:
        self._controller.edit(edits.set_target, i, target)

    def remove_point(self, i: int) -> None:
        """Delete row `i`; the later rows move up by one."""
        self._controller.edit(edits.remove_point, i)

    def clear(self) -> None:
        """Delete every point, to start from an empty canvas."""
        self._controller.edit(edits.remove_all)

    def load(self, data: Any, target: Any = None, test: Any = None) -> None:
        """Turn to other data, given as to `sw.explore`. Undo brings the present points back."""
        self._controller.change(turn_to, self._controller.session, data, target, test)

    def undo(self) -> None:
        self._controller.change(self._controller.session.history.undo)

    def redo(self) -> None:
        self._controller.change(self._controller.session.history.redo)

    # The solve

    @property
    def playing(self) -> bool:
        return self._controller.player.playing

    def play(self) -> None:
        """Play on from the current step, or from the start if the solve is at its end.

        Frames are drawn by the notebook's event loop, between cells.
        """
        self._controller.player.play()

    def pause(self) -> None:
        self._controller.player.pause()

    def step(self, n: int = 1) -> None:
        """Go `n` steps on, or back if it is negative; in slow motion, `n` phases."""
        self._controller.player.step(n)

    def seek(self, t: int) -> None:
        """Show step `t`: 0 is the cold start and -1 the fitted model."""
        self._controller.player.seek(t)

    def move_by_hand(self, rows: list[int]) -> bool:
        """Take a step on these rows in the first model, and say whether that was possible."""
        return self._controller.player.move_by_hand(rows)

    def stop(self) -> None:
        """Stop a solve that is running in the background."""
        self._controller.player.stop_solve()

    def solve(self) -> None:
        """Start a stopped solve again."""
        self._controller.player.restart_solve()

    # Keeping and closing

    def save(
        self,
        path: str | os.PathLike[str],
        steps: Iterable[int] | None = None,
        speed: float = 8,
        *,
        title: str | bool | None = None,
        size: tuple[float, float] | None = None,
        caption: str | bool | None = None,
        sliders: Iterable[str] | Mapping[str, Iterable[float] | None] | None = None,
    ) -> Path:
        """Save the charts on screen as .png, .svg or .pdf, or the solve as .gif or .html.

        `title` states the settings and `caption` the scores, unless given as text or as False.
        `size` is a width and a height in inches. An animation shows `steps` at `speed` a second;
        by default all, or an even sample of many. With `sliders`, such as ["C", "gamma"], an .html
        page has one or two sliders that move the fitted picture, and needs no Python.
        """
        request = Request(steps, speed, title, size, caption, sliders)
        return Saver(self._dashboard(), path, request).save()

    def plot(self, view: Any = "data", ax: Any = None) -> Any:
        """Draw a view, on screen or not, into a Matplotlib Axes, by default of a new figure.

        Returns the Axes, which is in the chart's own units, or an array for several charts.
        """
        return plot(self._dashboard(), view, ax)

    def to_code(self) -> str:
        """A notebook cell that rebuilds this state: points, settings, views and steps."""
        dashboard = self._lifetime.dashboard
        return to_code(self._controller, [] if dashboard is None else dashboard.panels())

    def close(self) -> None:
        """Remove the output and free every widget. Displaying the explorer again rebuilds them."""
        if self.comm is not None:
            self._lifetime.end()
            super().close()
            self.layout.close()

    def _ipython_display_(self) -> None:
        self._lifetime.displayed()
        display(super()._repr_mimebundle_(), raw=True)
        self._lifetime.still.display()

    def _dataset(self) -> Dataset:
        self._controller.dispatcher.drain()
        return self._controller.session.history.dataset

    def _dashboard(self) -> Dashboard:
        """The dashboard, showing the result of all that has been asked for."""
        self._controller.settled()
        return self._lifetime.wake()
