"""Keeps a set of experiments solved: at once where that is quick, and else in the background."""

from collections.abc import Sequence
from concurrent.futures import wait
from dataclasses import replace
from functools import cache

from svm_widgets import solvers
from svm_widgets.datasets import Dataset
from svm_widgets.session.experiment import Experiment
from svm_widgets.session.settings import Settings
from svm_widgets.solvers.block.methods import ONE_BLOCK
from svm_widgets.solvers.jobs import Job, within

# The seconds for which a small solve may hold the event loop.
PATIENCE = 0.25
# A large solve that ends within this is drawn with no progress bar flashing up before it.
GRACE = 0.08
STOPPED = "The solve was stopped. Choose Solve to start it again, or change a setting."
COMPILING = "Compiling the solver for this machine. This happens once, and takes a few seconds…"


@cache
def _warming_up() -> Job[None]:
    """Compiles or loads all that small problems need, so that no later gesture waits for it.

    It is a job of its own, since a solve that is replaced must not stop it or start another.
    """
    return Job(solvers.warm_up)


class Fitter:
    """While a `job` runs, `experiments` holds placeholders that are `is_pending`."""

    def __init__(self) -> None:
        self.experiments: list[Experiment] = []
        self.job: Job[list[Experiment]] | None = None
        self.may_defer = False
        """Whether a solve may go to the background: someone will come back to `collect` it."""
        self._asked: object = None

    @property
    def is_pending(self) -> bool:
        return any(experiment.is_pending for experiment in self.experiments)

    @property
    def has_answer(self) -> bool:
        return self._asked is not None and not self.is_pending

    @property
    def is_stopped(self) -> bool:
        return any(experiment.error == STOPPED for experiment in self.experiments)

    def fit(self, dataset: Dataset, test: Dataset | None, models: Sequence[Settings]) -> bool:
        """Solve these, in place of any older solve. Says whether they are new."""
        models = tuple(models)
        if (asked := (dataset, test, models)) == self._asked:
            return False
        self.stop()
        self._asked = None

        def run() -> list[Experiment]:
            wait([_warming_up().future])
            return [Experiment.run(dataset, settings, test) for settings in models]

        solved, waiting = None, f"Solving on {len(dataset.X):,} rows…"
        if not self.may_defer:
            solved = run()
        elif not solvers.is_compiled():
            waiting = COMPILING
        elif len(dataset.X) <= ONE_BLOCK:
            wait([_warming_up().future])  # Loading from disk is no part of the solve's time.
            solved = within(PATIENCE, run)
        self.experiments = solved or [
            Experiment(dataset, settings, None, waiting, test, is_pending=True)
            for settings in models
        ]
        self._asked = asked
        if solved is None:
            self.job = Job(lambda: [experiment.made_ready() for experiment in run()])
            self.collect(GRACE)
        return True

    def collect(self, seconds: float | None = 0) -> bool:
        """Take the job's result if it comes within `seconds`. Says whether a new solve came."""
        if (job := self.job) is None or not wait([job.future], seconds).done:
            return False
        was_pending = self.is_pending
        self.stop()  # If the job has failed, its placeholders must not wait for ever.
        solved = job.future.result()
        if was_pending:
            self.experiments = solved
        return was_pending

    def stop(self) -> None:
        if self.job is not None:
            self.job.stop()
            self.job = None
            self.experiments = [
                replace(each, error=STOPPED, is_pending=False) if each.is_pending else each
                for each in self.experiments
            ]

    def start_again(self) -> None:
        self._asked = None

    def check(self) -> None:
        """Solve the same problems with cvxopt: now if they are small, else in the background."""
        waiting = [each for each in self.experiments if each.trace and not each.is_checked]

        def run() -> list[Experiment]:
            return [each.check for each in waiting]

        if not waiting or not self.may_defer or len(waiting[0].dataset.X) <= ONE_BLOCK:
            run()
        elif self.job is None:
            self.job = Job(run)
