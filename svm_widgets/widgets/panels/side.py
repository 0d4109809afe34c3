"""What the side views share: charts that divide the slot, over a row of the view's own controls."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import ipywidgets as widgets

from svm_widgets.session.scene import Scene
from svm_widgets.widgets.panels.base import View
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.chart import Chart, Size
from svm_widgets.widgets.toolkit.inputs import set_class
from svm_widgets.widgets.toolkit.surface import PointerSurface

TOOLS_HEIGHT = 26


class SideView(View):
    """Its controls redraw it from the `scene` that `draw` has kept."""

    scene: Scene | None = None
    is_stacked = False
    _is_adjusting = False

    def assemble(self, *controls: widgets.Widget, body: widgets.Box | None = None) -> None:
        """Make the widget. Without a `body` of its own, `arrange` fills it with charts."""
        self.body = body or theme.styled(widgets.HBox(), "svmw-charts")
        self.tools = theme.styled(widgets.HBox(controls), "svmw-view-tools")
        self.widget = theme.styled(widgets.VBox([self.body, self.tools]), "svmw-view-stack")
        self._shown = set(controls)
        for control in controls:
            if isinstance(control, widgets.ValueWidget):
                control.observe(self._on_control, "value")

    def listen(self, chart: Chart) -> PointerSurface:
        """Take the gestures on a built chart. A target stands for the point that is its key."""
        surface = PointerSurface(chart.figure, self.host.post)
        chart.widget = surface.widget

        def point(target: int | None) -> int | None:
            return None if target is None else int(surface.target_keys[target])

        def click(target: int | None, x: float, y: float) -> None:
            if (at := point(target)) is None:
                self.on_background_click(x, y)
            else:
                self.pointer.click(at)

        surface.on_hover, surface.on_click = lambda target: self.pointer.hover(point(target)), click
        return surface

    def on_background_click(self, x: float, y: float) -> None:
        """A click away from every target, in the units of the axes."""

    def show_control(self, control: widgets.Widget, is_shown: bool) -> None:
        (self._shown.add if is_shown else self._shown.discard)(control)
        set_class(control, "svmw-hidden", not is_shown)

    def arrange(self, *charts: Chart) -> Size:
        """Show these charts side by side, or stacked in a tall slot, and return their size."""
        width, height = self.size[0], self.size[1] - self.tools_height
        is_tall = self.is_stacked = height > 0.85 * width
        self.figures = tuple(chart.figure for chart in charts)
        theme.put(self.body, children=tuple(chart.widget for chart in charts))
        set_class(self.body, "svmw-stacked", is_tall)
        return (width, height / len(charts)) if is_tall else (width / len(charts), height)

    @property
    def tools_height(self) -> int:
        return TOOLS_HEIGHT if self._shown else 0

    @property
    def is_roomy(self) -> bool:
        """Whether the slot holds two charts with ease."""
        return self.size[0] >= 700 or self.size[1] >= 400

    @contextmanager
    def adjusting(self) -> Iterator[None]:
        """Change the controls without setting off a redraw."""
        self._is_adjusting = True
        try:
            yield
        finally:
            self._is_adjusting = False

    def offer(self, menu: widgets.ValueWidget, options: Iterable[tuple[str, Any]]) -> None:
        """Give a menu these (label, value) options, and keep its choice if that is among them."""
        if (options := tuple(options)) != menu.options:
            values, chosen = [value for _, value in options], menu.value
            with self.adjusting(), menu.hold_sync():
                menu.options = options
                menu.value = chosen if chosen in values else next(iter(values), None)

    def _on_control(self, change: dict) -> None:
        if not self._is_adjusting:
            self.host.post(self.on_control, change["owner"])

    def on_control(self, control: widgets.ValueWidget) -> None:
        if self.scene is not None:
            self.draw(self.scene)
            self.highlight(self.pointer.point)
            self.host.refresh()
