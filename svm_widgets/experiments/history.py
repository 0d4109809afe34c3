"""The points of an experiment, with every earlier state of them kept for undo."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cache

from svm_widgets.datasets import DATASETS, Dataset, default_dataset
from svm_widgets.datasets.catalogue import Generated
from svm_widgets.experiments import edits
from svm_widgets.experiments.plane import Plane, why_not_drawable
from svm_widgets.variants import Variant


@dataclass(frozen=True, eq=False)
class Revision:
    """One state of the points, and the window that they are drawn in."""

    dataset: Dataset
    plane: Plane
    test: Dataset | None = None
    edited: bool = False
    borrowed: bool = False
    """Whether these are another task's points, with their labels left out."""

    @property
    def is_own(self) -> bool:
        """Whether the points are the user's, and so cannot be had again from the menu."""
        return self.edited or self.dataset.name not in DATASETS


class History:
    def __init__(self, dataset: Dataset, test: Dataset | None = None) -> None:
        self._done = [Revision(dataset, Plane.around(dataset), test)]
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

    def load(self, dataset: Dataset) -> None:
        """Turn to other data, in a window of its own."""
        self._push(Revision(dataset, Plane.around(dataset)))

    def edit(self, dataset: Dataset, gesture: Hashable = None) -> None:
        """Take the edited points. Successive edits of one `gesture` are undone as one."""
        revision = Revision(
            dataset, self.current.plane.holding(dataset), self.current.test, edited=True
        )
        if gesture is not None and gesture == self._gesture:
            self._done[-1] = revision
        else:
            self._push(revision)
        self._gesture = gesture

    def suit(self, variant: Variant) -> None:
        """Turn to points that `variant` can fit, preferring those that the user has worked on."""
        current = self.current
        if current.dataset.task == variant.task:
            return
        last = next((r for r in reversed(self._done) if r.dataset.task == variant.task), None)
        unlabelled = edits.without_target(current.dataset)
        can_borrow = variant.task == unlabelled.task and why_not_drawable(unlabelled) is None
        if can_borrow and current.is_own and (last is None or last.borrowed or not last.is_own):
            self._push(replace(current, dataset=unlabelled, borrowed=True))
        elif last is not None:
            self._push(last)
        else:
            self.load(DATASETS[default_dataset(variant)].make())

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


@cache
def drawable_datasets() -> tuple[str, ...]:
    """The named data sets that a `Plane` can show."""
    return tuple(
        name
        for name, entry in DATASETS.items()
        if isinstance(entry, Generated) and why_not_drawable(entry.make()) is None
    )
