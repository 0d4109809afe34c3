"""The points of an experiment, with every earlier state of them kept for undo."""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from svm_widgets.datasets import DATASETS, Dataset, default_dataset, load
from svm_widgets.datasets.catalogue import Generated
from svm_widgets.session import edits
from svm_widgets.session.plane import Plane
from svm_widgets.session.projection import Axes
from svm_widgets.session.source import Source
from svm_widgets.variants import Variant


@dataclass(frozen=True, eq=False)
class Revision:
    """One state of the points, with their test data and the window that they are drawn in."""

    source: Source
    dataset: Dataset
    test: Dataset | None = None
    edited: bool = False
    borrowed: bool = False
    """Whether these are another task's points, with their labels left out or read anew."""
    windows: dict[tuple[Axes, bool], Plane] = field(default_factory=dict)

    @classmethod
    def loaded(cls, source: Source, test: Dataset | None = None) -> "Revision":
        return cls(source, source.dataset, test)

    @property
    def is_own(self) -> bool:
        """Whether the points are the user's, and so cannot be had again from the menu."""
        return self.edited or self.dataset.name not in DATASETS

    @property
    def is_made_up(self) -> bool:
        return is_made_up(self.dataset.name)

    def plane(self, axes: Axes, scaled: bool) -> Plane:
        if (axes, scaled) not in self.windows:
            self.windows.clear()
            self.windows[axes, scaled] = Plane.around(self.dataset, axes, scaled)
        return self.windows[axes, scaled]

    def for_task(self, task: str) -> "Revision | None":
        """The same points for another task, if they are worth keeping and make sense for it."""
        dataset, test = self.dataset, self.test
        if task == "novelty" and (not self.is_made_up or (self.edited and dataset.X.shape[1] > 1)):
            unlabelled = edits.without_target(dataset), test and edits.without_target(test)
            windows = {k: each for k, each in self.windows.items() if each.upwards == "feature"}
            return Revision(self.source, *unlabelled, self.edited, True, windows)
        if dataset.name not in DATASETS:
            with suppress(ValueError):
                read_anew = load(dataset, task=task), test and load(test, task=task)
                return Revision(self.source, *read_anew, self.edited, borrowed=True)
        return None


def is_made_up(name: str) -> bool:
    """Whether the name is that of a small shape drawn for teaching, rather than of real data."""
    return isinstance(DATASETS.get(name), Generated)


class History:
    def __init__(self, start: Revision) -> None:
        self._done = [start]
        self._undone: list[Revision] = []
        self._gesture: Hashable = None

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

    def load(self, revision: Revision) -> None:
        """Turn to other data, in a window of its own."""
        self._push(revision)

    def edit(self, dataset: Dataset, gesture: Hashable = None) -> None:
        """Take the edited points. Successive edits of one `gesture` are undone as one."""
        windows = {key: plane.holding(dataset) for key, plane in self.current.windows.items()}
        revision = replace(
            self.current, dataset=dataset, edited=True, borrowed=False, windows=windows
        )
        if gesture is not None and gesture == self._gesture:
            self._done[-1] = revision
        else:
            self._push(revision)
        self._gesture = gesture

    def amend(self, dataset: Dataset, test: Dataset | None) -> None:
        """Take the same points in other numbers, which is no step of undo."""
        self._done[-1] = replace(self.current, dataset=dataset, test=test, windows={})

    def suit(self, variant: Variant) -> None:
        """Turn to points that `variant` can fit, preferring those that the user has worked on."""
        current = self.current
        if current.dataset.task == variant.task:
            return
        last = next((r for r in reversed(self._done) if r.dataset.task == variant.task), None)
        has_better = last is not None and not last.borrowed and (last.is_own or current.borrowed)
        if not has_better and (borrowed := current.for_task(variant.task)) is not None:
            self._push(borrowed)
        elif last is not None:
            self._push(last)
        else:
            self.load(Revision.loaded(Source(DATASETS[default_dataset(variant)].make())))

    def undo(self) -> None:
        if self.can_undo:
            self._undone.append(self._done.pop())
        self._gesture = None

    def redo(self) -> None:
        if self.can_redo:
            self._done.append(self._undone.pop())
        self._gesture = None

    def _push(self, revision: Revision) -> None:
        self._done.append(revision)
        self._undone.clear()
        self._gesture = None
