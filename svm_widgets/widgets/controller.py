"""Change, refit, draw: every gesture and every call from code takes these steps, in this order."""

import logging
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol

import numpy as np

from svm_widgets.datasets import SAMPLE_OPTIONS, Dataset
from svm_widgets.session import edits
from svm_widgets.session.experiment import Experiment
from svm_widgets.session.loading import resample
from svm_widgets.session.session import DISPLAY_NAMES, Session
from svm_widgets.widgets.player import Player
from svm_widgets.widgets.toolkit.colab import dispatcher_class
from svm_widgets.widgets.toolkit.playback import Playback
from svm_widgets.widgets.toolkit.pointer import Pointer

WATCH_INTERVAL = 0.05
# The settings that say which rows of the data are points of the problem.
CHOOSE_ROWS = ("split", "classes", "multiclass")


class Screen(Protocol):
    """What the controller draws on. See `Dashboard`."""

    def draw(self) -> None: ...
    def draw_step(self) -> None: ...
    def draw_progress(self) -> None: ...
    def draw_words(self) -> None: ...
    def highlight(self) -> None: ...
    def alarm(self, words: str) -> None: ...


class Controller:
    """Owns the session. It is also the `Host` of every view."""

    def __init__(self, session: Session, on_change: Callable[[], None]) -> None:
        """`on_change` is called after each change has been drawn."""
        self.session = session
        self.screen: Screen | None = None
        self.dispatcher = dispatcher_class()(self._report)
        self.pointer = Pointer(self.dispatcher.post)
        self.pointer.on_change = self._pointer_changed
        self.player = Player(self)
        self.is_saving = False
        self._on_change = on_change
        self._is_watching = False
        self._depth = 0
        session.fitter.may_defer = self.dispatcher.is_live

    @contextmanager
    def changing(self) -> Iterator[Session]:
        """Change the session in this block. The outermost ends with one refit and one draw."""
        with self.dispatcher.lock, self._stopping_on_interrupt():
            self._depth += 1
            try:
                yield self.session
            finally:
                self._depth -= 1
            if not self._depth:
                self._refit()
                self._draw()
                self._on_change()

    @contextmanager
    def solved(self) -> Iterator[Session]:
        """`changing`, for a change that needs the fit and so waits for it."""
        with self.changing() as session:
            self._refit()
            session.collect(None)
            yield session

    def settled(self) -> Session:
        """The session, once every waiting gesture has been applied and its solve has ended."""
        with self.dispatcher.lock:
            self.dispatcher.drain()
            if not self.session.is_fitted:
                with self.solved():
                    pass
            return self.session

    def change(self, action: Callable[..., object] = lambda: None, *args: Any) -> None:
        """`changing`, for one call."""
        with self.changing():
            action(*args)

    def _refit(self) -> None:
        old = self.session.experiments
        self.session.refit()
        if old and old is not self.session.experiments:
            self.player.playback.stop()
            if not _numbers_alike(old[0], self.session.experiments[0]):
                self.pointer.hovered = self.pointer.pinned = None

    def _draw(self) -> None:
        if self.screen is not None:
            self.screen.draw()
            if self.session.fitter.job is not None and not self._is_watching:
                self._is_watching = True
                self.dispatcher.post_later(WATCH_INTERVAL, self._watch)

    def _watch(self) -> None:
        """Follow a background solve: move its bar, and draw it when it ends."""
        job, screen = self.session.fitter.job, self.screen
        if job is not None and screen is not None and not job.future.done():
            self.dispatcher.post_later(WATCH_INTERVAL, self._watch)
            screen.draw_progress()
            return
        self._is_watching = False
        if job is not None:
            self.change(self.dispatcher.guarded, self.session.collect)

    @contextmanager
    def _stopping_on_interrupt(self) -> Iterator[None]:
        """An interrupt stops the solve, as Stop does, and the screen then catches up."""
        try:
            yield
        except KeyboardInterrupt:
            self.session.fitter.stop()
            self.dispatcher.post_later(0, self.change)
            raise

    def _pointer_changed(self) -> None:
        if self.screen is not None:
            self.screen.highlight()

    def _report(self, error: Exception) -> None:
        logging.getLogger(__name__).debug("A gesture failed", exc_info=error)
        if self.screen is not None:
            unexpected = f"That did not work: {error!r}. The points are safe."
            self.screen.alarm(str(error) if isinstance(error, ValueError) else unexpected)

    # Changes that both code and gestures make.

    def update(self, **settings: Any) -> None:
        sample = {name: settings.pop(name) for name in SAMPLE_OPTIONS if name in settings}
        with self.changing() as session:
            if any(value != session.value_of(name) for name, value in sample.items()):
                session.checked(**{k: v for k, v in settings.items() if k not in DISPLAY_NAMES})
                resample(session, **sample)
            session.change(**settings)

    def edit(self, change: Callable[..., Dataset], *args: Any, gesture: Hashable = None) -> None:
        """Replace the data by `change(dataset, *args)`, as one step of undo per `gesture`."""
        with self.changing() as session:
            session.history.edit(change, *args, gesture=gesture)

    @property
    def pinned_row(self) -> int | None:
        point = self.pointer.pinned
        return None if point is None else int(self.session.rows[point])

    def pin_row(self, row: int | None) -> None:
        with self.solved() as session:
            if row is not None:
                row = edits.checked_row(session.history.dataset, row)
            self.pointer.pinned = next(iter(np.flatnonzero(session.rows == row).tolist()), None)

    # The rest of a view's `Host`.

    @property
    def is_live(self) -> bool:
        return self.dispatcher.is_live and not self.is_saving

    def post(self, action: Callable[..., object], *args: Any, key: Hashable = None) -> None:
        self.dispatcher.post(action, *args, key=key)

    def wait(self) -> None:
        self.settled()

    def refresh(self) -> None:
        if self.screen is not None:
            self.screen.draw_words()

    def playback(
        self, advance: Callable[[int], bool], rate: Callable[[], float], on_stop: Callable[[], None]
    ) -> Playback:
        return Playback(self.dispatcher, advance, rate, on_stop)


def _numbers_alike(before: Experiment, after: Experiment) -> bool:
    """Whether each point's number in the old problem means the same point in the new one."""
    if any(getattr(before.settings, n) != getattr(after.settings, n) for n in CHOOSE_ROWS):
        return False
    old, new = before.dataset, after.dataset
    if old is new:
        return True
    if old.name != new.name or not np.array_equal(old.index, new.index[: len(old.index)]):
        return False
    takes_all_rows = not before.settings.split and (new.classes is None or len(new.classes) <= 2)
    return takes_all_rows or np.array_equal(np.asarray(old.y), np.asarray(new.y))
