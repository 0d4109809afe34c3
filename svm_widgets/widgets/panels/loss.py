"""The variant's loss with the points on it; a learnt ρ, ε or R² can also be slid by hand."""

import ipywidgets as widgets
import numpy as np

from svm_widgets.session.scene import Scene
from svm_widgets.traces.notation import number
from svm_widgets.viewdata.loss import OTHER_LOSSES, LossCurve
from svm_widgets.viewdata.outlines import segments
from svm_widgets.widgets.panels.point_chart import PointChart
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.chart import Entries, set_labels, set_points


class LossPanel(PointChart):
    """`other` chooses the loss that a classifier's is compared with.

    `by_hand` and `slider` move the learnt edge, with f held fixed.
    """

    name = "loss"
    title = "Loss"

    def build(self) -> None:
        super().build()
        self.curve = theme.line(self.scales)
        self.reference = theme.line(self.scales, theme.MUTED, line_style="dashed")
        self.edges = theme.line(self.scales, theme.MUTED, line_style="dotted")
        self.cost = theme.line(self.scales, theme.CHECK)
        self.cost_here = theme.rings(self.scales, theme.CHECK, 90)
        self.labels.y_offset = 6
        options = [(f"vs {name}", name) for name in ("0-1", *OTHER_LOSSES)]
        self.other = widgets.Dropdown(options=options, tooltip="The loss to compare with")
        self.by_hand = widgets.Checkbox(indent=False)
        self.slider = widgets.FloatSlider(readout=False, tooltip="Move the edge; f stays as it is")
        under = [self.edges, self.reference, self.cost, self.curve, self.cost_here]
        self.assemble_chart(under, self.by_hand, self.slider, self.other)
        self._level, self._holds_edge = 1.0, False

    def draw(self, scene: Scene) -> None:
        self.scene, frame, notation = scene, scene.current, scene.notation
        is_learnt = frame.variant.geometry.learnt is not None
        by_hand = is_learnt and self.by_hand.value
        self.hold_limits(scene, lambda last: LossCurve.of(last, notation).limits(by_hand), by_hand)
        loss = LossCurve.of(frame, notation)
        self.show_control(self.by_hand, is_learnt)
        self.show_control(self.slider, by_hand)
        self.show_control(self.other, frame.variant.task == "classification" and not by_hand)
        theme.put(self.by_hand, description=f"slide {loss.edge.name} by hand")
        self._follow(loss.edge.position, by_hand, notation.units(frame).level)
        self._share_edge(self.slider.value if by_hand else None)
        self.loss = loss = loss.with_edge(self.slider.value) if by_hand else loss
        self.rows = frame.trace.rows
        self.headline = loss.headline() + (" by hand" if by_hand else "")
        x_limits, (_, top) = self.limits
        set_points(self.curve, np.transpose(loss.curve(x_limits, top)))
        shown = [e for e in loss.state.edges if e.name and x_limits[0] < e.position < x_limits[1]]
        at = np.array([edge.position for edge in shown])
        set_points(self.edges, segments(at, 0.0, at, 0.8 * top))
        set_labels(self.labels, [(e.position, top, e.name) for e in shown[:1] if e.name != "1"])
        self.lay_out(loss.state.axis, "loss", self._draw_costs() if by_hand else self._draw_other())
        self.place(scene, loss.state.position, loss.values)

    def _draw_other(self) -> Entries:
        name, curve = self.loss.reference(self.limits[0], self.limits[1][1], self.other.value)
        set_points(self.reference, np.transpose(curve))
        theme.clear(self.cost, self.cost_here)
        return [(f"━ {self.loss.frame.variant.loss.name}", theme.INK), (f"┅ {name}", theme.MUTED)]

    def _draw_costs(self) -> Entries:
        edge, grid = self.loss.edge, np.linspace(0, self.limits[0][1], 41)
        alone, with_nu = self.loss.cost(grid)
        here = np.ravel(self.loss.cost(np.array([edge.position])))
        theme.put(self.reference, x=grid, y=alone)
        theme.put(self.cost, x=grid, y=with_nu)
        theme.put(self.cost_here, x=np.full(2, edge.position), y=here)
        term = f"{'+' if edge.outward > 0 else '−'}ν{edge.name}"
        return [
            (f"┅ mean {number(here[0])}", theme.MUTED),
            (f"━ with {term} {number(here[1])}", theme.CHECK),
        ]

    def _follow(self, learnt: float, by_hand: bool, level: float) -> None:
        """Keep the slider's range on the axis, and its handle on the learnt value until taken.

        `level` is the notation's unit, so that a held edge stays in place when that changes.
        """
        value = self.slider.value * level / self._level if by_hand else learnt
        self._level, right = level, max(self.limits[0][1], 1e-12)
        with self.adjusting(), self.slider.hold_sync():
            theme.put(self.slider, max=right, step=right / 1000, disabled=not by_hand)
            self.slider.value = value

    def _share_edge(self, edge: float | None) -> None:
        """The data view draws a held edge too. One that another view holds is left alone."""
        if edge is not None or self._holds_edge:
            self.pointer.edge, self._holds_edge = edge, edge is not None

    def hidden(self) -> None:
        self._share_edge(None)

    def on_control(self, control: widgets.ValueWidget) -> None:
        # The browser rounds a value that it is sent to the slider's step, and reports that back.
        if control is not self.slider or self.by_hand.value:
            super().on_control(control)
            self.host.update()  # The data view follows the hand.

    def describe(self, elements: np.ndarray) -> str:
        point, loss = elements[0], self.loss
        place = number(loss.state.position[point])
        return f"Point {self.rows[point]} at {place}: loss {number(loss.values[point])}"
