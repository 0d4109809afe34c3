"""Keeps the screen in step with the study, whichever thread or gesture changes it."""

import logging
import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from svm_widgets.datasets import Dataset
from svm_widgets.session.session import Session
from svm_widgets.session.settings import SETTING_NAMES, Settings
from svm_widgets.widgets.dashboard import Dashboard
from svm_widgets.widgets.toolkit.dispatcher import Dispatcher
from svm_widgets.widgets.toolkit.pointer import Pointer
from svm_widgets.widgets.traits import SettingTraits

WATCH_INTERVAL = 0.05
# The settings that say which rows of the data are points of the problem.
CHOOSE_ROWS = ("split", "classes", "multiclass")


class Changeable(SettingTraits):
    """Every change is made inside `changing()`, which solves and redraws once at its end."""

    def _attach(self, session: Session) -> None:
        self.session = session
        self.dashboard: Dashboard | None = None
        self.dispatcher = Dispatcher(self._report)
        self.pointer = Pointer(self.dispatcher.post)
        self.pointer.on_change = self._pointer_changed
        self._is_watching = False
        self._depth = 0
        session.solving.may_defer = self.dispatcher.is_live

    def settled(self) -> Session:
        """The study, once every waiting gesture has been applied and its solve has ended."""
        with self.dispatcher.lock:
            self.dispatcher.drain()
            if self.session.experiments[0].is_pending:
                with self.solved():
                    pass
            return self.session

    @contextmanager
    def solved(self) -> Iterator[Session]:
        """`changing`, for a change that needs the solve and so waits for it."""
        with self.changing() as session:
            session.collect(None)
            yield session

    @contextmanager
    def changing(self) -> Iterator[Session]:
        with self.dispatcher.lock, self._stopping_on_interrupt():
            session = self.session
            before = (session.history.dataset, session.settings)
            self._depth += 1
            try:
                yield session
                session.follow_data()
                if before != (session.history.dataset, session.settings):
                    self._forget_solve(before[0], before[1][0])
                if self._depth == 1:
                    self._mirror_settings()
            finally:
                self._depth -= 1
            if not self._depth and self.dashboard is not None:
                self._draw(self.dashboard)

    @contextmanager
    def _stopping_on_interrupt(self) -> Iterator[None]:
        """An interrupt stops the solve, as Stop does, and the screen then catches up."""
        try:
            yield
        except KeyboardInterrupt:
            self.session.solving.stop()
            self.dispatcher.post_later(0, self._catch_up)
            raise

    def _catch_up(self) -> None:
        with self.changing():
            pass

    def _draw(self, dashboard: Dashboard) -> None:
        dashboard.draw()
        if self.session.solving.job is not None and not self._is_watching:
            self._is_watching = True
            self.dispatcher.post_later(WATCH_INTERVAL, self._watch)

    def _watch(self) -> None:
        """Follow a background solve: move its bar, and draw it when it ends."""
        job, dashboard = self.session.solving.job, self.dashboard
        self._is_watching = job is not None and dashboard is not None and not job.future.done()
        if self._is_watching:
            self.dispatcher.post_later(WATCH_INTERVAL, self._watch)
            if dashboard is not None and dashboard.progress is not None:
                dashboard.progress.draw()
        elif job is not None:
            try:
                self.session.collect()
            finally:
                if dashboard is not None:
                    self._draw(dashboard)

    def _forget_solve(self, old: Dataset, settings: Settings) -> None:
        if self.dashboard is not None:
            self.dashboard.playback.stop()
        if not _numbers_alike(
            old, settings, self.session.history.dataset, self.session.settings[0]
        ):
            self.pointer.hovered = self.pointer.pinned = None

    def _mirror_settings(self) -> None:
        if self.axes != self.session.axes:
            self.axes = self.session.axes
        for name in SETTING_NAMES:
            if not same_setting(
                getattr(self, name), value := getattr(self.session.settings[0], name)
            ):
                setattr(self, name, value)

    def _pointer_changed(self) -> None:
        if self.dashboard is not None:
            self.dashboard.highlight()
            self.dashboard.hands.draw_form()

    def _report(self, error: Exception) -> None:
        logging.getLogger(__name__).debug("A gesture failed", exc_info=error)
        if self.dashboard is not None:
            known = isinstance(error, ValueError)
            words = str(error) if known else f"That did not work: {error!r}. The points are safe."
            self.dashboard.displays[0].say(words, alarm=True)


def _numbers_alike(old: Dataset, before: Settings, new: Dataset, after: Settings) -> bool:
    """Whether each point's number in the old problem means the same point in the new one."""
    if any(getattr(before, name) != getattr(after, name) for name in CHOOSE_ROWS):
        return False
    if old is new:
        return True
    if old.name != new.name or not np.array_equal(old.index, new.index[: len(old.index)]):
        return False
    takes_all_rows = not before.split and (new.classes is None or len(new.classes) <= 2)
    return takes_all_rows or np.array_equal(np.asarray(old.y), np.asarray(new.y))


def same_setting(first: Any, second: Any) -> bool:
    """Equal, but for the rounding in 1 / (1 / lam)."""
    if isinstance(first, float | int) and isinstance(second, float):
        return math.isclose(first, second, rel_tol=1e-15)
    return bool(first == second)
