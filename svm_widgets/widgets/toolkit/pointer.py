"""The one hover and the one pinned point that all panels share."""

from collections.abc import Callable


def _at_once(action: Callable[..., None], *args: object) -> None:
    action(*args)


class Pointer:
    """Panels report the pointer here; points are indices into a frame's per-point arrays.

    Reports may come from any thread. `post` carries each to the thread that draws.
    """

    def __init__(self, post: Callable[..., None] = _at_once) -> None:
        self.hovered: int | None = None
        self.pinned: int | None = None
        self.edge: float | None = None
        """A learnt ρ, ε or R² that the hand has slid to another value, in the units on screen."""
        self.post = post
        self.on_change: Callable[[], None] = lambda: None
        self.on_click: Callable[[int], None] = self.toggle_pin

    @property
    def point(self) -> int | None:
        """The point to light up: the hovered one, or else the pinned one."""
        return self.pinned if self.hovered is None else self.hovered

    def among(self, count: int) -> int | None:
        """`point`, or None if it has gone from these `count` while its hover was on the way."""
        return None if self.point is None or self.point >= count else self.point

    def hover(self, point: int | None) -> None:
        self.post(self._set_hovered, point)

    def click(self, point: int) -> None:
        self.post(self.on_click, point)

    def pin(self, point: int | None) -> None:
        self.pinned = point
        self.on_change()

    def toggle_pin(self, point: int) -> None:
        self.pin(None if point == self.pinned else point)

    def _set_hovered(self, point: int | None) -> None:
        if point != self.hovered:
            self.hovered = point
            self.on_change()
