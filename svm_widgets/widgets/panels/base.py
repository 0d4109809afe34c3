"""What every view has in common."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

import bqplot as bq
import ipywidgets as widgets

from svm_widgets.widgets.host import Host
from svm_widgets.widgets.toolkit.pointer import Pointer

if TYPE_CHECKING:
    from svm_widgets.export import Block
    from svm_widgets.session.experiment import Experiment
    from svm_widgets.session.scene import Scene
    from svm_widgets.traces.notation import Notation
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
    #: If False, the view stays on screen while there is no fit, and gets `draw_unsolved`.
    needs_fit: ClassVar[bool] = True

    #: The way to ask for other settings, or to come back from a thread. It is set before any draw.
    host: Host = Host()
    widget: widgets.DOMWidget
    #: The bqplot figures that hold all that a chart shows, from left to right.
    figures: Sequence[bq.Figure] = ()
    #: Plain text of up to about 45 characters, set by `draw` and shown beside the title.
    headline: str = ""

    def __init__(self, selection: Pointer) -> None:
        self.selection = selection

    @classmethod
    def applies(cls, variant: Variant) -> bool:
        return True

    def draw(self, scene: Scene) -> None:
        raise NotImplementedError

    def draw_unsolved(self, experiment: Experiment, notation: Notation) -> None:
        """Draw settings that cannot be solved, or whose solve `is_pending`."""

    def blocks(self) -> Sequence[Block]:
        """What a view without `figures` shows now, for a saved picture."""
        return ()

    def wait(self) -> None:
        """Finish any work in hand, and draw it."""

    def make_compact(self) -> None:
        """Leave out what does not fit in a column of a comparison."""

    def hidden(self) -> None:
        """Stop any work in hand: the view has left the screen or is closed. `draw` may follow."""

    def highlight(self, point: int | None) -> None:
        """Light up a point of the scene last drawn, or none.

        Called when the selection changes, and after each draw while a point is lit.
        """

    def show(self, *figures: bq.Figure) -> None:
        """Make these figures, side by side, the panel's widget."""
        self.figures = figures
        self.widget = figures[0] if len(figures) == 1 else widgets.HBox(figures)
