"""The points of an experiment, with every earlier state of them kept for undo."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from svm_widgets.datasets import DATASETS, Dataset, default_dataset, is_made_up, load
from svm_widgets.session import edits
from svm_widgets.session.plane import Plane
from svm_widgets.session.projection import Axes
from svm_widgets.session.source import Source
from svm_widgets.variants import Variant

FEWEST_STEPS, MOST_STEPS, MOST_BYTES = 3, 1000, 200 * 2**20
MOST_SETS = 20


@dataclass(frozen=True, eq=False)
class Revision:
    """One state of the points, with their test data and the window that they are drawn in."""

    source: Source
    dataset: Dataset
    test: Dataset | None = None
    version: int = 0
    """How many edits have been made to the points since they were loaded."""
    borrowed: bool = False
    """Whether these are another task's points, with their labels left out or read anew."""
    labelled: tuple[Dataset, Dataset | None] | None = None
    """The points and test data with their targets, while a one-class model does without them."""
    windows: dict[tuple[Axes, bool], Plane] = field(default_factory=dict)

    @property
    def edited(self) -> bool:
        return self.version > 0

    @property
    def is_own(self) -> bool:
        """Whether the points are the user's, and so cannot be had again from the menu."""
        return self.edited or self.dataset.name not in DATASETS

    @cached_property
    def sizes(self) -> dict[int, int]:
        """The bytes of each array that it holds, by the array's id."""
        sets = [data for data in (self.dataset, self.test, *(self.labelled or ())) if data]
        owners = [*sets, *(data.encoding for data in sets if data.encoding)]
        parts = (part for owner in owners for part in vars(owner).values())
        return {id(part): part.nbytes for part in parts if isinstance(part, np.ndarray)}

    def plane(self, axes: Axes, scaled: bool) -> Plane:
        if (axes, scaled) not in self.windows:
            self.windows.clear()
            self.windows[axes, scaled] = Plane.around(self.dataset, axes, scaled)
        return self.windows[axes, scaled]

    def for_task(self, task: str) -> "Revision | None":
        """The same points for another task, if they are worth keeping and make sense for it."""
        dataset, test = self.dataset, self.test
        if dataset.task == task:
            return self
        if self.labelled is not None:
            back = Revision(self.source, *self.labelled, self.version, windows=dict(self.windows))
            return back.for_task(task)
        is_worth_keeping = not is_made_up(dataset.name) or (self.edited and dataset.X.shape[1] > 1)
        if task == "novelty" and is_worth_keeping:
            unlabelled = edits.without_target(dataset), test and edits.without_target(test)
            windows = {k: each for k, each in self.windows.items() if each.upwards == "feature"}
            return Revision(self.source, *unlabelled, self.version, True, (dataset, test), windows)
        if dataset.name not in DATASETS:
            with suppress(ValueError):
                read_anew = load(dataset, task=task), test and load(test, task=task)
                return Revision(self.source, *read_anew, self.version, borrowed=True)
        return None


class History:
    """The oldest steps of undo are dropped past `MOST_STEPS` or `MOST_BYTES`."""

    def __init__(self, start: Revision) -> None:
        self._done = [start]
        self._undone: list[Revision] = []
        self._gesture: Hashable = None
        # The last state of each set of points under each task, with the most recent at the end.
        self._latest: dict[tuple[Source, str], Revision] = {}
        self._take(start)

    @property
    def current(self) -> Revision:
        return self._done[-1]

    @property
    def dataset(self) -> Dataset:
        return self.current.dataset

    @property
    def can_undo(self) -> bool:
        return len(self._done) > 1

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    @property
    def own(self) -> list[Revision]:
        """The last state of each set of points that is the user's own, or that they have edited."""
        by_source = {revision.source: revision for revision in self._latest.values()}
        return [revision for revision in by_source.values() if revision.is_own]

    def load(self, revision: Revision) -> None:
        """Turn to other data, in a window of its own."""
        self._done.append(revision)
        self._undone.clear()
        self._take(revision)
        del self._done[: -self._steps_to_keep() - 1]

    def _steps_to_keep(self) -> int:
        """Revisions share the arrays that an edit leaves alone, and those count once."""
        counted, total = set(self.current.sizes), 0
        for steps, revision in enumerate(self._done[-2::-1]):
            total += sum(size for key, size in revision.sizes.items() if key not in counted)
            counted.update(revision.sizes)
            if total > MOST_BYTES:
                return max(steps, FEWEST_STEPS)
        return MOST_STEPS

    def edit(self, change: Callable[..., Dataset], *args: Any, gesture: Hashable = None) -> None:
        """Take `change(dataset, *args)`. Successive edits of one `gesture` are undone as one."""
        current = self.current
        dataset, labelled = change(current.dataset, *args), current.labelled
        if labelled is not None:
            if change is edits.add_point:
                args = (args[0], edits.nearest_target(labelled[0], args[0]))
            labelled = (change(labelled[0], *args), labelled[1])
        windows = {key: plane.holding(dataset) for key, plane in current.windows.items()}
        edited = Revision(
            current.source, dataset, current.test, current.version + 1, False, labelled, windows
        )
        if gesture is not None and gesture == self._gesture:
            self._take(edited)
        else:
            self.load(edited)
        self._gesture = gesture

    def amend(self, dataset: Dataset, test: Dataset | None) -> None:
        """Take the same points in other numbers, which is no step of undo."""
        labelled: Any = self.current.labelled
        if labelled is not None:
            pairs = zip((dataset, test), labelled, strict=True)
            labelled = tuple(new and new.with_target_of(old) for new, old in pairs)
        self._take(replace(self.current, dataset=dataset, test=test, labelled=labelled, windows={}))

    def suit(self, variant: Variant) -> None:
        """Turn to points that `variant` can fit, preferring those that the user has worked on."""
        current, task = self.current, variant.task
        if current.dataset.task == task:
            return
        last = self._last_for(task)
        has_better = last is not None and not last.borrowed and (last.is_own or current.borrowed)
        chosen = last if has_better else current.for_task(task) or last
        if chosen is None:
            example = DATASETS[default_dataset(variant)].make()
            chosen = Revision(Source(example), example)
        self.load(chosen)

    def _last_for(self, task: str) -> Revision | None:
        """The points last used for `task`, with the edits made to them since under other tasks."""
        recent = list(reversed(self._latest.values()))
        if (last := next((r for r in recent if r.dataset.task == task), None)) is None:
            return None
        newest = next(r for r in recent if r.source is last.source)
        return last if newest.version == last.version else newest.for_task(task) or last

    def undo(self) -> None:
        if self.can_undo:
            self._undone.append(self._done.pop())
        self._take(self.current)

    def redo(self) -> None:
        if self.can_redo:
            self._done.append(self._undone.pop())
        self._take(self.current)

    def _take(self, revision: Revision) -> None:
        """Make `revision` the current one."""
        self._done[-1], self._gesture = revision, None
        key = (revision.source, revision.dataset.task)
        self._latest.pop(key, None)
        self._latest[key] = revision
        if len(self._latest) > MOST_SETS:
            oldest = min(self._latest, key=lambda key: self._latest[key].is_own)
            del self._latest[oldest]
