"""Work for a view, off the event loop, and the views that solve many models in that way."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import ipywidgets as widgets

from svm_widgets.session.experiment import Experiment
from svm_widgets.session.scene import Scene, Setup
from svm_widgets.solvers.jobs import Job
from svm_widgets.traces.notation import Notation
from svm_widgets.widgets.panels.base import Host
from svm_widgets.widgets.panels.side import SideView

# While a point is dragged each job is replaced within this time, and so never begins.
DELAY = 0.12
SECONDS_BETWEEN_DRAWS = 0.1
# Work that takes less than this many seconds can be done in each frame of a drag.
QUICK = 0.03

Work = Callable[["ViewJob"], Iterable[Any]]


class ViewJob:
    """Runs `work`, and keeps the last thing that it has yielded as `result`.

    With `notify` it runs in a thread, which calls that after each result and at the end.
    It begins once the `earlier` job has ended, so that threads slow to stop do not pile up.
    """

    def __init__(
        self, work: Work, notify: Callable[[], None] | None, earlier: ViewJob | None
    ) -> None:
        self.result: Any = None
        self.error: str | None = None
        self.seconds = math.inf
        """How long the work took, once it is complete."""
        self.interrupt: Callable[[], None] = lambda: None
        """For `work` to set, if it solves on other threads, which `cancel` cannot reach."""
        self._cancelled, self._done = threading.Event(), threading.Event()
        self.count = 0
        """How many parts of the work are done, if it tells `report`."""
        self._notify, self._reported_at = notify or (lambda: None), time.monotonic() + DELAY
        self._thread = None
        if notify is None:
            self._run(work, 0.0, earlier)
        else:
            self._thread = Job(lambda: self._run(work, DELAY, earlier))

    @property
    def is_done(self) -> bool:
        return self._done.is_set()

    @property
    def is_cancelled(self) -> bool:
        return self._cancelled.is_set()

    def cancel(self) -> None:
        if self._thread is not None and not self.is_done:
            self._cancelled.set()
            self._thread.stop()
            self.interrupt()

    def wait(self) -> None:
        self._done.wait()

    def report(self, count: int) -> None:
        self.count = count
        if time.monotonic() - self._reported_at > SECONDS_BETWEEN_DRAWS:
            self._reported_at = time.monotonic()
            self._notify()

    def _run(self, work: Work, delay: float, earlier: ViewJob | None) -> None:
        try:
            self._cancelled.wait(delay)
            if earlier is not None:
                earlier.wait()
            started = time.monotonic()
            for result in () if self.is_cancelled else work(self):
                self.result = result
                if self.is_cancelled:
                    break
                self._notify()
            if not self.is_cancelled:
                self.seconds = time.monotonic() - started
        except Exception as failure:  # In a thread it would appear nowhere.
            self.error = str(failure) if isinstance(failure, ValueError) else repr(failure)
        finally:
            self._done.set()
        if not self.is_cancelled:
            self._notify()


class BackgroundWork:
    """One job at a time, which is kept for as long as its key is the one asked for."""

    def __init__(self, host: Host, notify: Callable[[], None]) -> None:
        self.host, self._notify = host, notify
        self.job: ViewJob | None = None
        self._key: object = None
        self._latest: ViewJob | None = None

    def turn_to(self, key: object) -> bool:
        """Drop any job for another key, and say whether this one is new."""
        if is_new := key != self._key:
            self.cancel()
            self._key, self.job = key, None
        return is_new

    def ask(self, key: object, work: Work, at_once: bool = False) -> ViewJob:
        """The job for `key`, begun if need be. Where nothing can be drawn later, it is done."""
        self.turn_to(key)
        if self.job is None or self.job.is_cancelled:
            notify = self._notify if self.host.is_live and not at_once else None
            self.job = self._latest = ViewJob(work, notify, self._latest)
        if not self.host.is_live:
            self.job.wait()
        return self.job

    def is_quick(self, spent: float = 0.0) -> bool:
        """Whether the last job, and `spent` seconds more, would keep up with a drag."""
        return self.job is not None and self.job.seconds + spent < QUICK

    def cancel(self) -> None:
        if self.job is not None:
            self.job.cancel()

    def wait(self) -> None:
        """Return once the job is done and drawn."""
        self.host.wait()
        if self.job is not None:
            self.job.wait()
            self._notify()
            self.host.wait()


class BackgroundPanel(SideView):
    """It shows other models than the one that is fitted, so it needs neither a fit nor a step."""

    needs_fit = False
    experiment: Experiment
    notation: Notation
    _is_on_screen = False

    def __init__(self, host: Host) -> None:
        self.work = BackgroundWork(host, self.render_soon)
        super().__init__(host)

    @property
    def job(self) -> ViewJob | None:
        return self.work.job

    def render(self) -> None:
        """Draw `experiment`, with what the job has found so far."""
        raise NotImplementedError

    def draw(self, scene: Scene) -> None:
        self.draw_unsolved(scene)

    def draw_unsolved(self, setup: Setup) -> None:
        if setup.is_stopped:
            self.hidden()
            self.headline = "Stopped"
            return
        experiment, notation = setup.experiment, setup.notation
        is_drawn = not self.is_new("all", experiment, notation) and self._is_on_screen
        self.experiment, self.notation, self._is_on_screen = experiment, notation, True
        if not is_drawn or not self.host.is_live:
            self.render()

    def hidden(self) -> None:
        self._is_on_screen = False
        self.work.cancel()

    def wait(self) -> None:
        self.work.wait()

    def render_soon(self) -> None:
        self.host.post(self._render_again, key=self)

    def on_control(self, control: widgets.ValueWidget) -> None:
        self._render_again()

    def _render_again(self) -> None:
        if self._is_on_screen:
            self.render()
            self.host.refresh()

    def all_but(self, *names: str) -> object:
        """What stays equal for as long as only these settings change."""
        blanks: dict[str, Any] = dict.fromkeys(names)
        experiment = self.experiment
        return experiment.dataset, experiment.test, replace(experiment.settings, **blanks)

    def value_of(self, param: str) -> float | None:
        """The model's own value of a parameter; None for a gamma that only a fit can tell."""
        value = getattr(self.experiment.settings, param)
        if isinstance(value, str):
            return getattr(self.experiment.trace and self.experiment.trace.kernel, param, None)
        return float(value)
