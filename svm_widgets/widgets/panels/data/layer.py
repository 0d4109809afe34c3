"""What every layer of the data view has in common."""

from collections.abc import Callable
from enum import IntEnum, auto
from typing import ClassVar, TypeVar

import bqplot as bq

from svm_widgets.arrays import Floats
from svm_widgets.viewdata.canvas import Canvas
from svm_widgets.viewdata.margin import unmet_need
from svm_widgets.viewdata.outlines import NO_PATH
from svm_widgets.widgets.panels.background import BackgroundWork
from svm_widgets.widgets.panels.base import View
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.chart import Entries, set_labels

Mark = TypeVar("Mark", bound=bq.Mark)


class Depth(IntEnum):
    """From the back to the front."""

    AREAS = auto()
    LINES = auto()
    POINTS = auto()
    BOUNDARY = auto()
    RINGS = auto()
    WORDS = auto()
    HANDLES = auto()


class Layer:
    """One thing that is drawn on the data view.

    Each mark that changes is a message, and messages are most of what a frame costs.
    """

    #: Its name in the `layers` setting; empty if that does not switch it.
    name: ClassVar[str] = ""
    needs_fit: ClassVar[bool] = True
    #: The places at which the user can take hold of it, set by `draw`.
    handles: Floats = NO_PATH
    #: Sentences to write on the plot, set by `draw`.
    remarks: Entries = ()

    def __init__(self, view: View, scales: theme.Scales, redraw: Callable[[], None]) -> None:
        self.view, self.scales = view, scales
        self.work = BackgroundWork(view.host, redraw)
        """For what is too slow to hold up a draw. Another draw follows its result."""
        self.marks: list[tuple[Depth, bq.Mark]] = []
        self.build()

    @classmethod
    def is_on(cls, canvas: Canvas) -> bool:
        is_wanted = not cls.name or (
            cls.name in canvas.layers and not unmet_need(cls.name, canvas.setup)
        )
        return is_wanted and (canvas.has_fit or not cls.needs_fit)

    def build(self) -> None:
        """Make the marks, and `add` each."""

    def key(self, canvas: Canvas) -> Entries:
        """Its part of the key. That sets the plot's size, so it may not depend on any place."""
        return ()

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def highlight(self, canvas: Canvas, point: int | None) -> None:
        """Show the hovered or pinned point of the problem, or none."""

    def drag(self, canvas: Canvas, handle: int, place: tuple[float, float]) -> None:
        """Follow the user's move of one of `handles`."""

    def clear(self) -> None:
        self.is_new()
        self.work.cancel()
        self.handles, self.remarks = NO_PATH, ()
        for _, mark in self.marks:
            if isinstance(mark, bq.Label):
                set_labels(mark, [])
            else:
                theme.clear(mark)

    def add(self, depth: Depth, mark: Mark) -> Mark:
        self.marks.append((depth, mark))
        return mark

    def is_new(self, *key: object) -> bool:
        """Whether `key` or the view's size has changed since the last call, or a `clear`."""
        return self.view.is_new(type(self).__name__, *key)
