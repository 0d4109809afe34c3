"""Hovers, clicks and drags on a chart, by mouse, pen or finger. The nearest target takes each."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import anywidget
import bqplot as bq
import ipywidgets as widgets
import numpy as np
import traitlets
from numpy.typing import ArrayLike

from svm_widgets.arrays import Floats
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.browser import script, source


@dataclass(eq=False)
class Drag:
    """One drag, from start to end, so that it can serve as the key of a step of undo."""

    target: int | None = None
    """None for a drag of the background."""
    place: tuple[float, float] = (0.0, 0.0)
    """Where the target now belongs, in the units of the axes and within their limits."""
    shift: tuple[float, float] = (0.0, 0.0)
    """The way from the start, as shares of the plot's width and height, upwards positive."""
    is_over: bool = False
    is_lost: bool = False
    """Whether its target had gone by the time that the drag arrived."""


class PointerSurface(anywidget.AnyWidget):
    """Listens on a figure, and finds the target within 22 pixels in the browser.

    Show `widget` in place of the figure, and set the three `on_` functions. They are called
    through `post`, with a target's position in the last `set_targets`.
    """

    _esm = script("surface.js")
    _css = source("surface.css")
    limits = traitlets.List([0.0, 1.0, 0.0, 1.0]).tag(sync=True)
    targets = traitlets.Bytes().tag(sync=True)
    tip: "traitlets.List[Any]" = traitlets.List().tag(sync=True)
    #: Whether a drag that starts away from every movable target is reported too.
    drags_background = traitlets.Bool(False).tag(sync=True)
    #: The CSS cursor away from every target.
    cursor = traitlets.Unicode("").tag(sync=True)

    def __init__(self, figure: bq.Figure, post: Callable[..., None]) -> None:
        super().__init__()
        self.widget = theme.styled(widgets.HBox([figure, self], layout=self.layout), "svmw-surface")
        self.on_hover: Callable[[int | None], str | None] = lambda target: None
        """It may return HTML, which is shown beside the target for as long as the hover lasts."""
        self.on_click: Callable[[int | None, float, float], object] = lambda target, x, y: None
        self.on_drag: Callable[[Drag], object] = lambda drag: None
        self._scales, self._post = (figure.scale_x, figure.scale_y), post
        self.target_keys = np.empty(0)
        self._drag = Drag(is_lost=True)
        self.on_msg(lambda _, message, buffers: self.receive(message))

    def set_targets(
        self,
        places: Floats,
        movable: ArrayLike = False,
        radii: ArrayLike = 0.0,
        keys: ArrayLike | None = None,
    ) -> None:
        """Call it after a change of the places, shape (n, 2), or of the figure's limits.

        A place whose x is NaN is a whole row of the plot, and one whose y is NaN a column.
        Distance is measured from a target's edge, `radii` pixels from its centre. `keys` are
        numbers that stay with their targets: a gesture that has waited behind a busy kernel goes
        to the target with its key, wherever that now is in the list.
        """
        self.target_keys = (
            np.arange(len(places), dtype=float) if keys is None else np.asarray(keys, float)
        )
        columns = np.broadcast_arrays(
            *np.reshape(places, (-1, 2)).T, movable, radii, self.target_keys
        )
        limits = [end for s in self._scales for end in (s.min, s.max)[:: -1 if s.reverse else 1]]
        theme.put(self, targets=np.column_stack(columns).astype("<f8").tobytes(), limits=limits)

    def receive(self, message: dict[str, Any]) -> None:
        """Take a gesture from the browser, on any thread."""
        match message["event"]:
            case "hover":
                self._post(self._hovered, message["target"], key=self)
            case "click":
                self._post(self._clicked, message["target"], *message["place"])
            case "grab":
                self._drag = Drag()
                self._post(self._grabbed, self._drag, message["target"])
            case "drag" | "drop":
                self._post(self._dragged, self._drag, message, key=self._drag)

    def _find(self, target: list[float] | None) -> int | None:
        """`target` is the position and the key that the browser saw."""
        if target is None:
            return None
        found = np.flatnonzero(self.target_keys == target[1]).tolist()
        return int(target[0]) if target[0] in found else next(iter(found), None)

    def _hovered(self, target: list[float] | None) -> None:
        html = self.on_hover(self._find(target))
        self.tip = [target[1], html] if target and html else []

    def _clicked(self, target: list[float] | None, x: float, y: float) -> None:
        self.on_click(self._find(target), x, y)

    def _grabbed(self, drag: Drag, target: list[float] | None) -> None:
        drag.target = self._find(target)
        drag.is_lost = target is not None and drag.target is None

    def _dragged(self, drag: Drag, message: dict[str, Any]) -> None:
        drag.place, drag.shift = tuple(message["place"]), tuple(message["shift"])
        drag.is_over = message["event"] == "drop"
        if not drag.is_lost:
            self.on_drag(drag)
