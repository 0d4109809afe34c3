"""What every view has in common."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, ClassVar

import bqplot as bq
import ipywidgets as widgets

from svm_widgets.widgets.selection import Selection

if TYPE_CHECKING:
    from svm_widgets.experiments.scene import Scene
    from svm_widgets.variants import Variant


class Panel:
    """One view. It builds its marks once, and then only draws the scenes that it is given.

    A subclass sets `widget` in its constructor; a chart does so with `show`. The widget fills
    its slot, which is about 510 by 195 pixels beside the data and may be larger.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    #: The most draws a second during play, for a view that is slow to paint.
    refresh_limit: ClassVar[float | None] = None

    widget: widgets.DOMWidget
    #: The bqplot figures that hold all that a chart shows, from left to right.
    figures: Sequence[bq.Figure] = ()
    #: Plain text of up to about 45 characters, set by `draw` and shown beside the title.
    headline: str = ""

    def __init__(self, selection: Selection) -> None:
        self.selection = selection

    @classmethod
    def applies(cls, variant: Variant) -> bool:
        return True

    def draw(self, scene: Scene) -> None:
        raise NotImplementedError

    def highlight(self, point: int | None) -> None:
        """Light up a point of the scene last drawn, or none.

        Called when the selection changes, and after each draw while a point is lit.
        """

    def show(self, *figures: bq.Figure) -> None:
        """Make these figures, side by side, the panel's widget."""
        self.figures = figures
        self.widget = figures[0] if len(figures) == 1 else widgets.HBox(figures)

    def report_pointer(self, mark: bq.Scatter, point_of: Callable[[int], int] = int) -> None:
        """Share hovers and clicks on `mark`; `point_of` maps its elements to points."""

        def hover(change: dict) -> None:
            element = change["new"]
            self.selection.hover(None if element is None else int(point_of(element)))

        mark.observe(hover, "hovered_point")
        mark.on_element_click(
            lambda _, event: self.selection.click(int(point_of(event["data"]["index"])))
        )
