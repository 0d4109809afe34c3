"""Solves that leave the event loop free, and that can be stopped."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

from sklearn import config_context, get_config

from svm_widgets.solvers import Progress, watching

Result = TypeVar("Result")
THREAD_NAME = "svm-widgets-job"


class Stopped(BaseException):
    """It is no Exception, so that nothing on the way takes it for a failure of the fit."""


@dataclass
class StopFlag:
    """A watcher that ends a solve once the flag is set.

    Unlike an Event, it can be pickled. On another machine a running solve just finishes.
    """

    is_set: bool = False

    def __call__(self, _: Progress | None = None) -> None:
        if self.is_set:
            raise Stopped


class Job(Generic[Result]):
    """`work`, running in a thread of its own. `progress` is that of its latest solve."""

    def __init__(self, work: Callable[[], Result]) -> None:
        self.future: Future[Result] = Future()
        self.progress: Progress | None = None
        self._stop = StopFlag()
        # A daemon, unlike a pool's thread, does not keep a kernel from shutting down.
        threading.Thread(None, self._run, THREAD_NAME, (as_configured(work),), daemon=True).start()

    def stop(self) -> None:
        self._stop.is_set = True

    def _run(self, work: Callable[[], Result]) -> None:
        try:
            with watching(self._watch):
                self.future.set_result(work())
        except Stopped:
            # A new one: the traceback of the first holds the solver's matrices, in a cycle.
            self.future.set_exception(Stopped())
        except BaseException as failure:
            self.future.set_exception(failure)

    def _watch(self, progress: Progress) -> None:
        self._stop()
        self.progress = progress


def any_job_runs() -> bool:
    return any(thread.name == THREAD_NAME for thread in threading.enumerate())


def as_configured(work: Callable[..., Result]) -> Callable[..., Result]:
    """`work`, for another thread or process, under this thread's `sklearn.set_config`.

    scikit-learn's own `Parallel` does this too, but resets the warning filters of all threads.
    """
    return partial(_under, get_config(), work)


def _under(config: dict[str, Any], work: Callable[..., Result], *args: Any) -> Result:
    with config_context(**config):
        return work(*args)


def within(seconds: float, work: Callable[[], Result]) -> Result | None:
    """The result of `work`, or None if its solves are still going after `seconds`."""
    deadline = time.monotonic() + seconds

    def watch(_: Progress) -> None:
        if time.monotonic() > deadline:
            raise Stopped

    try:
        with watching(watch):
            return work()
    except Stopped:
        return None
