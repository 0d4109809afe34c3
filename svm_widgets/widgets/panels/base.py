"""What every view has in common: `sw.View`."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Protocol

import bqplot as bq
import ipywidgets as widgets

if TYPE_CHECKING:
    from svm_widgets.export import Block
    from svm_widgets.session.scene import Scene, Setup
    from svm_widgets.variants import Variant
    from svm_widgets.widgets.toolkit.playback import Playback
    from svm_widgets.widgets.toolkit.pointer import Pointer


class Host(Protocol):
    """What a view may ask of the explorer that shows it."""

    pointer: Pointer

    @property
    def is_live(self) -> bool:
        """Whether work may finish later. If not, as in a script or an export, finish it now."""

    def post(self, action: Callable[..., object], *args: Any, key: Hashable = None) -> None:
        """From any thread, run `action` where views are drawn. It replaces one with its `key`."""

    def update(self, **settings: Any) -> None:
        """Change settings, refit and draw. From a widget's callback, `post` the call."""

    def wait(self) -> None:
        """Return once all that was posted has run, and the fit is on screen."""

    def refresh(self) -> None:
        """After a view has redrawn itself, rewrite its headline, the code and the still."""

    def playback(
        self, advance: Callable[[int], bool], rate: Callable[[], float], on_stop: Callable[[], None]
    ) -> Playback:
        """A clock for an animation of the view's own."""


class View:
    """One view. It builds its marks once, and then only draws the scenes that it is given.

    A subclass makes its marks in `build` and passes its figures to `show`, or sets `widget`.
    The widget fills its slot, whose `size` can be anything from 250 by 150 pixels to a screen.
    """

    #: Both default to the name of the class.
    name: ClassVar[str]
    title: ClassVar[str]
    #: The most draws a second during play, for a view that is slow to paint.
    refresh_limit: ClassVar[float | None] = None
    #: If False, the view stays on screen while there is no fit, and gets `draw_unsolved`.
    needs_fit: ClassVar[bool] = True

    #: If True, a comparison has one such view for all its models, and sets `setups` before a draw.
    is_shared: ClassVar[bool] = False
    setups: Sequence[Setup] = ()

    widget: widgets.DOMWidget
    #: The bqplot figures that hold all that a chart shows, from left to right.
    figures: Sequence[bq.Figure] = ()
    #: Plain text of up to about 45 characters, set by `draw` and shown beside the title.
    headline: str = ""
    #: The parameters for which the view has found the best values; no hint contradicts it.
    tuned: Sequence[str] = ()
    #: The slot's width and height in pixels. A `draw` follows each change.
    size: tuple[float, float] = (380, 200)

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.name = vars(cls).get("name", cls.__name__)
        cls.title = vars(cls).get("title", cls.name)

    def __init__(self, host: Host) -> None:
        self.host, self.pointer = host, host.pointer
        self._keys: dict[str, tuple[object, ...]] = {}
        self.build()

    def build(self) -> None:
        """Make the marks and figures."""

    @classmethod
    def applies(cls, variant: Variant) -> bool:
        return True

    def draw(self, scene: Scene) -> None:
        raise NotImplementedError(f"{self.name} needs a method draw(self, scene).")

    def draw_unsolved(self, setup: Setup) -> None:
        """Draw settings that cannot be solved, or whose solve `is_pending`."""

    def highlight(self, point: int | None) -> None:
        """Light up a point of the scene last drawn, or none.

        Called when the pointer changes, and after each draw while a point is lit.
        """

    def blocks(self) -> Sequence[Block]:
        """What a view without `figures` shows now, for a saved picture."""
        return ()

    def wait(self) -> None:
        """Finish any work in hand, and draw it."""

    def hidden(self) -> None:
        """Stop any work in hand: the view has left the screen or is closed. `draw` may follow."""

    def show(self, *figures: bq.Figure) -> None:
        """Make these figures, side by side, the view's widget."""
        self.figures = figures
        self.widget = figures[0] if len(figures) == 1 else widgets.HBox(figures)

    def link(self, mark: bq.Scatter, points: Callable[..., Any] | None = None) -> None:
        """Share hovers and clicks on `mark` with the other views.

        Its markers stand for `points()`; by default, for all points of the frame in order.
        """

        def point_of(marker: int | None) -> int | None:
            shown = range(len(mark.x)) if points is None else points()
            # A marker can have gone while its event was on the way.
            return None if marker is None or marker >= len(shown) else int(shown[marker])

        def click(_: bq.Scatter, event: dict) -> None:
            if (point := point_of(event["data"]["index"])) is not None:
                self.pointer.click(point)

        mark.observe(lambda change: self.pointer.hover(point_of(change["new"])), "hovered_point")
        mark.on_element_click(click)

    def is_new(self, part: str, *key: object) -> bool:
        """Whether `key` or the size has changed since the last call for this `part` of the view."""
        key = (*key, self.size)
        old, self._keys[part] = self._keys.get(part), key
        return old != key
