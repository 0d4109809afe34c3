"""The widget that explorers and comparisons both are: a study, and a dashboard that shows it."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from numbers import Integral
from pathlib import Path
from typing import Any, ClassVar

import ipywidgets as widgets
import numpy as np
import traitlets
from IPython.display import display

from svm_widgets import datasets
from svm_widgets.experiments import edits
from svm_widgets.experiments.projection import checked_axes
from svm_widgets.experiments.scene import PHASES
from svm_widgets.experiments.settings import SETTING_NAMES, Settings, checked_number
from svm_widgets.experiments.study import Study
from svm_widgets.widgets import recipe, theme
from svm_widgets.widgets.dashboard import Dashboard
from svm_widgets.widgets.dispatcher import Dispatcher, running_loop
from svm_widgets.widgets.host import Host
from svm_widgets.widgets.keeping import Keeping
from svm_widgets.widgets.lifetime import Lifetime
from svm_widgets.widgets.opening import turn_to
from svm_widgets.widgets.selection import Selection
from svm_widgets.widgets.traits import DISPLAY_CHECKS, SettingTraits

WATCH_INTERVAL = 0.05


class Board(SettingTraits, widgets.VBox):
    """Every change is made inside `changing()`, which solves and redraws once at its end."""

    dashboard_class: ClassVar[type[Dashboard]]

    def __init__(self, study: Study, **display_settings: Any) -> None:
        self.study = study
        self.dashboard: Dashboard | None = None
        self.dispatcher = Dispatcher(self._report)
        self.pointer = Selection(self.dispatcher.post)
        self.pointer.on_change = self._pointer_changed
        self.keeping = Keeping(self)
        self.host = Host(self)
        self._is_watching = False
        study.solving.may_defer = self.dispatcher.is_live
        self._depth = 0
        checked = self._checked_display(display_settings)
        widgets.VBox.__init__(self, _view_count=0)
        self._lifetime = Lifetime(self)
        self.add_class(theme.ROOT_CLASS)
        with self.changing():
            for name, value in checked.items():
                setattr(self, name, value)
        self.wake()

    # Settings

    def update(self, **settings: Any) -> None:
        """Change several settings with one refit. If any value is bad, none is taken."""
        shown = self._checked_display({k: v for k, v in settings.items() if k in DISPLAY_CHECKS})
        with self.changing() as study:
            study.change(**{k: v for k, v in settings.items() if k not in shown})
            for name, value in shown.items():
                setattr(self, name, value)

    def shows(self, control: str) -> bool:
        return self.controls is None or control in self.controls

    @traitlets.validate(*SETTING_NAMES, *DISPLAY_CHECKS)
    def _checked(self, proposal: dict) -> Any:
        name, value = proposal["trait"].name, proposal["value"]
        if name in DISPLAY_CHECKS:
            return self._checked_display({name: value})[name]
        changed = self.study.checked(**{name: value})[0]
        return changed.classes if name == "classes" else value

    def _checked_display(self, given: dict[str, Any]) -> dict[str, Any]:
        checks = DISPLAY_CHECKS | {"axes": partial(checked_axes, self.study.history.dataset)}
        return {name: checks[name](value) for name, value in given.items()}

    @traitlets.observe(*SETTING_NAMES, *DISPLAY_CHECKS)
    def _assigned(self, change: dict) -> None:
        name, value = change["name"], change["new"]
        with self.changing() as study:
            if name in SETTING_NAMES and not _same(value, getattr(study.settings[0], name)):
                study.change(**{name: value})
            elif name == "axes":
                study.axes = value

    # Transport

    @property
    def playing(self) -> bool:
        return self.dashboard is not None and self.dashboard.playback.playing

    def play(self) -> None:
        """Play on from the current step, or from the start if the solve is at its end.

        Frames are drawn by the notebook's event loop, between cells.
        """
        self.dispatcher.loop = running_loop() or self.dispatcher.loop
        with self.solved() as study:
            if study.at_end:
                study.seek(0)
            if self.dashboard is not None and study.last_step:
                self.dashboard.playback.start()

    def pause(self) -> None:
        with self.changing():
            if self.dashboard is not None:
                self.dashboard.playback.stop()

    def step(self, n: int = 1) -> None:
        """Go `n` steps on, or back if it is negative; in slow motion, `n` phases."""
        n = checked_number("n", n, math.isfinite, "a whole number of steps", Integral)
        with self.solved() as study:
            self.pause()
            study.advance(n, self.slow_motion)

    def seek(self, t: int) -> None:
        """Show step `t`: 0 is the cold start and -1 the fitted model."""
        with self.solved() as study:
            count = study.last_step + 1
            wanted = f"a whole number from 0 to {count - 1}, or -1 for the end"
            t = checked_number("t", t, lambda step: -count <= step < count, wanted, Integral)
            self.pause()
            study.seek(t % count)

    def move_by_hand(self, rows: list[int]) -> bool:
        with self.solved() as study:
            self.pause()
            return study.move_by_hand(rows)

    def stop(self) -> None:
        """Stop a solve that is running in the background."""
        with self.changing() as study:
            if study.experiments[0].is_pending:
                study.solving.stop()

    def solve(self) -> None:
        """Start a stopped solve again."""
        with self.changing() as study:
            if study.solving.is_stopped:
                study.solving.start_again()

    def rate(self) -> float:
        """Steps a second, or in slow motion phases a second."""
        return self.speed / len(PHASES) if self.slow_motion else self.speed

    def advance(self, count: int) -> bool:
        """Draw one frame of play, `count` steps on, and say whether any are left."""
        self.study.advance(count, self.slow_motion)
        if self.dashboard is not None:
            self.dashboard.draw_step()
        return not self.study.at_end

    # Points

    @property
    def X(self) -> np.ndarray:
        """A copy of the points as they are now."""
        return self._dataset().X.copy()

    @property
    def y(self) -> np.ndarray | None:
        y = self._dataset().y
        return None if y is None else y.copy()

    def _dataset(self) -> datasets.Dataset:
        self.dispatcher.drain()
        return self.study.history.dataset

    @property
    def pinned(self) -> int | None:
        """The row of the point that stays lit in every view, or None. It can be assigned."""
        point = self.pointer.pinned
        return None if point is None else int(self.study.rows[point])

    @pinned.setter
    def pinned(self, row: int | None) -> None:
        with self.solved() as study:
            if row is not None:
                row = edits.checked_row(study.history.dataset, row)
            self.pointer.pinned = next(iter(np.flatnonzero(study.rows == row).tolist()), None)

    def add_point(self, features: Any, target: Any = None) -> None:
        """Add a point as the last row."""
        self.edit(edits.add_point, features, target)

    def move_point(self, i: int, features: Any) -> None:
        self.edit(edits.move_point, i, features)

    def set_target(self, i: int, target: Any) -> None:
        self.edit(edits.set_target, i, target)

    def remove_point(self, i: int) -> None:
        """Delete row `i`; the later rows move up by one."""
        self.edit(edits.remove_point, i)

    def clear(self) -> None:
        """Delete every point, to start from an empty canvas."""
        self.edit(edits.remove_all)

    def edit(self, change: Callable[..., Any], *args: Any, gesture: Hashable = None) -> None:
        """Replace the data by `change(dataset, *args)`, as one step of undo per `gesture`."""
        with self.changing() as study:
            study.history.edit(change(study.history.dataset, *args), gesture)

    def load(self, data: Any, target: Any = None, test: Any = None) -> None:
        """Turn to other data, given as to `sw.explore`. Undo brings the present points back."""
        with self.changing() as study:
            turn_to(study, data, target, test)

    def undo(self) -> None:
        with self.changing() as study:
            study.history.undo()

    def redo(self) -> None:
        with self.changing() as study:
            study.history.redo()

    def save(
        self, path: str | os.PathLike[str], steps: Iterable[int] | None = None, speed: float = 8
    ) -> Path:
        """Save the charts on screen as .png, .svg or .pdf, or the solve as .gif or .html.

        An animation shows `steps` at `speed` a second; by default all, or an even sample of many.
        """
        return self.keeping.save(path, steps, speed)

    def to_code(self) -> str:
        """A notebook cell that rebuilds this state: points, settings, views and steps."""
        return recipe.to_code(self)

    # Keeping the screen in step with the study

    def settled(self) -> Study:
        """The study, once every waiting gesture has been applied and its solve has ended."""
        with self.dispatcher.lock:
            self.dispatcher.drain()
            if self.study.experiments[0].is_pending:
                with self.solved():
                    pass
            return self.study

    @contextmanager
    def solved(self) -> Iterator[Study]:
        """`changing`, for a change that needs the solve and so waits for it."""
        with self.changing() as study:
            study.collect(None)
            yield study

    @contextmanager
    def changing(self) -> Iterator[Study]:
        with self.dispatcher.lock:
            study = self.study
            before = (study.history.dataset, study.settings)
            self._depth += 1
            try:
                yield study
                study.follow_data()
                if before != (study.history.dataset, study.settings):
                    self._forget_solve(before[0], before[1][0])
                if self._depth == 1:
                    self._mirror_settings()
            finally:
                self._depth -= 1
            if not self._depth and self.dashboard is not None:
                self._draw(self.dashboard)

    def _draw(self, dashboard: Dashboard) -> None:
        dashboard.draw()
        if self.study.solving.job is not None and not self._is_watching:
            self._is_watching = True
            self.dispatcher.post_later(WATCH_INTERVAL, self._watch)

    def _watch(self) -> None:
        """Follow a background solve: move its bar, and draw it when it ends."""
        job, dashboard = self.study.solving.job, self.dashboard
        self._is_watching = job is not None and dashboard is not None and not job.future.done()
        if self._is_watching:
            self.dispatcher.post_later(WATCH_INTERVAL, self._watch)
            if dashboard is not None and dashboard.progress is not None:
                dashboard.progress.draw()
        elif job is not None:
            try:
                self.study.collect()
            finally:
                if dashboard is not None:
                    self._draw(dashboard)

    def _forget_solve(self, old: datasets.Dataset, settings: Settings) -> None:
        if self.dashboard is not None:
            self.dashboard.playback.stop()
        new = self.study.history.dataset
        picks_rows = ("split", "classes", "multiclass")
        same = all(getattr(settings, k) == getattr(self.study.settings[0], k) for k in picks_rows)
        if same and old is not new:
            same = old.name == new.name and np.array_equal(old.index, new.index[: len(old.index)])
            is_whole = not settings.split and (new.classes is None or len(new.classes) <= 2)
            same = same and (is_whole or np.array_equal(old.y, new.y))  # type: ignore[arg-type]
        if not same:
            # The same number would now mean another point.
            self.pointer.hovered = self.pointer.pinned = None

    def _mirror_settings(self) -> None:
        if self.axes != self.study.axes:
            self.axes = self.study.axes
        for name in SETTING_NAMES:
            if not _same(getattr(self, name), value := getattr(self.study.settings[0], name)):
                setattr(self, name, value)

    def _pointer_changed(self) -> None:
        if self.dashboard is not None:
            self.dashboard.highlight()
            self.dashboard.hands.draw_form()

    def _report(self, error: Exception) -> None:
        self.log.debug("A gesture failed", exc_info=error)
        if self.dashboard is not None:
            known = isinstance(error, ValueError)
            words = str(error) if known else f"That did not work: {error!r}. The points are safe."
            self.dashboard.displays[0].say(words, alarm=True)

    # Coming and going

    def wake(self) -> Dashboard:
        """The dashboard, built anew if it has been freed."""
        with self.dispatcher.lock:
            if self.comm is None:
                self.layout = widgets.Layout()
                self._view_count = 0
                self.open()
                del self._repr_mimebundle_  # Closing had hidden the method behind a None.
            if self.dashboard is None:
                self.dashboard = self.dashboard_class(self)
                self._draw(self.dashboard)
            return self.dashboard

    def sleep(self) -> None:
        """Free the dashboard and keep the study."""
        with self.dispatcher.lock:
            dashboard, self.dashboard = self.dashboard, None
            if dashboard is not None:
                dashboard.close()
            if self.study.solving.job is not None:
                self.study.solving.stop()
                self.study.solving.start_again()

    def close(self) -> None:
        """Remove the output and free every widget. Displaying the board again rebuilds them."""
        if self.comm is not None:
            self.sleep()
            self._lifetime.end()
            self.keeping.still.close()
            super().close()
            self.layout.close()

    def _ipython_display_(self) -> None:
        self.wake()
        self._lifetime.displayed()
        display(self._repr_mimebundle_(), raw=True)
        self.keeping.still.display()


def _same(first: Any, second: Any) -> bool:
    """Equal, but for the rounding in 1 / (1 / lam)."""
    if isinstance(first, float | int) and isinstance(second, float):
        return math.isclose(first, second, rel_tol=1e-15)
    return bool(first == second)
