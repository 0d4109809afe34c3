"""The variant's loss with the points on it; a learnt ρ, ε or R² can also be slid by hand."""

from __future__ import annotations

from typing import TYPE_CHECKING

import ipywidgets as widgets
import numpy as np

from svm_widgets.traces.notation import number
from svm_widgets.viewdata.loss import LossCurve
from svm_widgets.widgets.panels.point_chart import PointChart, trace_out, write
from svm_widgets.widgets.toolkit import theme

if TYPE_CHECKING:
    from svm_widgets.session.scene import Scene


class LossPanel(PointChart):
    """`by_hand` and `slider` are the controls that move the learnt edge, with f held fixed."""

    name = "loss"
    title = "Loss"

    def build(self) -> None:
        super().build()
        self.curve = theme.line(self.scales)
        self.reference = theme.line(self.scales, theme.MUTED, line_style="dashed")
        self.edges = theme.line(self.scales, theme.MUTED, line_style="dotted")
        self.cost = theme.line(self.scales, theme.CHECK)
        self.cost_here = theme.rings(self.scales, theme.CHECK, 90)
        self.labels.y_offset = 9
        figure = self.make_figure(
            *(self.edges, self.reference, self.cost, self.curve, self.cost_here),
        )
        self.by_hand = widgets.Checkbox(indent=False)
        self.slider = widgets.FloatSlider(readout=False, tooltip="Move the edge; f stays as it is")
        self.controls = theme.styled(widgets.HBox([self.by_hand, self.slider]), "svmw-view-tools")
        self.figures = [figure]
        self.widget = theme.styled(widgets.VBox([figure, self.controls]), "svmw-view-stack")
        self.redraw_on(self.by_hand, self.slider)

    def draw(self, scene: Scene) -> None:
        self.scene, frame, notation = scene, scene.current, scene.notation
        is_learnt = frame.variant.learns is not None
        by_hand = is_learnt and self.by_hand.value
        self.hold_limits(scene, lambda last: LossCurve.of(last, notation).limits(by_hand), by_hand)
        loss = LossCurve.of(frame, notation)
        name = loss.edge.name
        theme.put(self.controls.layout, display=None if is_learnt else "none")
        theme.put(self.by_hand, description=f"slide {name} by hand")
        self._follow(loss.edge.position, by_hand)
        self.headline = loss.headline()
        if by_hand:
            loss = loss.with_edge(self.slider.value)

        x_limits, (_, top) = self.limits
        self.loss, self.rows = loss, frame.trace.rows
        self.name_axes(loss.state.axis, "loss")
        trace_out(self.curve, np.transpose(loss.curve(x_limits, top)))
        shown = [e for e in loss.state.edges if e.name and x_limits[0] < e.position < x_limits[1]]
        at = np.array([edge.position for edge in shown])
        theme.put(self.edges, **theme.segments(at, 0.0, at, 0.75 * top))
        write(
            self.labels,
            [
                (e.position, top, f"{e.name} = {number(e.position)}")
                for e in shown[:1]
                if e.name != "1"
            ],
        )
        note = self._draw_costs(loss) if by_hand else self._draw_reference(loss)
        self.place(scene, loss.state.position, loss.values, note)

    def _draw_reference(self, loss: LossCurve) -> str:
        name, curve = loss.reference(self.limits[0], self.limits[1][1])
        trace_out(self.reference, np.transpose(curve))
        theme.clear(self.cost, self.cost_here)
        declared = loss.frame.variant.loss
        own = "∞ inside the margin" if declared.hard else f"{declared.name} loss"
        return f"━ {own}   ┅ {name}"

    def _draw_costs(self, loss: LossCurve) -> str:
        edge, (_, right) = loss.edge, self.limits[0]
        grid = np.linspace(0, right, 41)
        alone, with_nu = loss.cost(grid)
        here = np.ravel(loss.cost(np.array([edge.position])))
        theme.put(self.reference, x=grid, y=alone)
        theme.put(self.cost, x=grid, y=with_nu)
        theme.put(self.cost_here, x=np.full(2, edge.position), y=here)
        term = f"{'+' if edge.outward > 0 else '−'}ν{edge.name}"
        return f"Mean loss {number(here[0])} (dashed), with {term} {number(here[1])} (violet)"

    def _follow(self, learnt: float, by_hand: bool) -> None:
        """Keep the slider's range on the axis, and its handle on the learnt value until taken."""
        right = max(self.limits[0][1], 1e-12)
        with self.adjusting():
            theme.put(self.slider, max=right, step=right / 400, disabled=not by_hand)
            if not by_hand:
                self.slider.value = learnt

    def on_control(self, control: widgets.ValueWidget) -> None:
        # The browser rounds a value that it is sent to the slider's step, and reports that back.
        if control is self.by_hand or self.by_hand.value:
            super().on_control(control)

    def describe(self, elements: np.ndarray) -> str:
        point = elements[0]
        return (
            f"Point {self.rows[point]} at {number(self.loss.state.position[point])} "
            f"has a loss of {number(self.loss.values[point])}"
        )
