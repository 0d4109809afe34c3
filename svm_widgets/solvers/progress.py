"""Lets a caller follow the solves that it starts, and stop them, without touching the estimator."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple


class Progress(NamedTuple):
    steps: int
    violation: float
    first_violation: float
    threshold: float

    @property
    def share(self) -> float:
        """How far the violation has come towards the threshold, on a log scale from 0 to 1."""
        if self.violation <= self.threshold:
            return 1.0
        if self.violation >= self.first_violation:
            return 0.0
        whole_way = math.log(self.first_violation / max(self.threshold, 1e-300))
        return math.log(self.first_violation / self.violation) / whole_way


Watcher = Callable[[Progress], None]
WATCHERS: ContextVar[tuple[Watcher, ...]] = ContextVar("watchers", default=())


def announce(progress: Progress) -> None:
    for watcher in WATCHERS.get():
        watcher(progress)


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    """Call `watcher` every few milliseconds of any solve in this block. It may raise to stop it."""
    token = WATCHERS.set((*WATCHERS.get(), watcher))
    try:
        yield
    finally:
        WATCHERS.reset(token)


@contextmanager
def progress_bar(title: str) -> Iterator[None]:
    """Show the violation falling, in a notebook or a terminal."""
    from tqdm import tqdm  # As text, since a widget would not outlast its kernel.

    layout = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}{postfix}"
    with tqdm(desc=title, total=1.0, bar_format=layout, miniters=0) as bar:

        def show(progress: Progress) -> None:
            text = f"step {progress.steps:,}, violation {progress.violation:.1e}"
            bar.set_postfix_str(text, refresh=False)
            bar.n = progress.share
            bar.update(0)

        with watching(show):
            yield
