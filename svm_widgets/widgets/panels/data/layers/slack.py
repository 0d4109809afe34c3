"""A line from each point that has slack to the edge that it has crossed."""

from svm_widgets.arrays import Floats, Mask
from svm_widgets.viewdata import data, exact_axis, outlines
from svm_widgets.viewdata.canvas import Canvas
from svm_widgets.widgets.panels.data.layer import Depth, Layer
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.chart import set_paths
from svm_widgets.widgets.toolkit.theme import SIGNS

# As a share of the plot's shorter side.
LONGEST_EARLY = 0.2


class Slack(Layer):
    name = "slack"

    @classmethod
    def is_on(cls, canvas: Canvas) -> bool:
        # In a slice, a point's way to the margin does not run along the plane.
        is_true = not (canvas.plane.is_slice or canvas.shades_target)
        return super().is_on(canvas) and is_true and canvas.edge_by_hand is None

    def build(self) -> None:
        lines = theme.line(self.scales, colors=SIGNS, opacities=[0.6, 0.6], stroke_width=1.5)
        self.lines = self.add(Depth.LINES, lines)

    def draw(self, canvas: Canvas) -> None:
        frame = canvas.frame
        chosen, pulls_up = canvas.is_drawn & data.has_slack(frame), data.pulls(frame) > 0
        if not frame.is_last:
            # At the start every point has slack. Those that the solver has taken up are few.
            chosen &= frame.role != "inactive"
        lines = (_lines(canvas, chosen & up, side) for side, up in enumerate((pulls_up, ~pulls_up)))
        set_paths(self.lines, *lines)


def _lines(canvas: Canvas, chosen: Mask, side: int) -> Floats:
    frame, plane, spots = canvas.frame, canvas.plane, canvas.spots[chosen]
    x, y = spots.T
    if isinstance(plane, exact_axis.Window):
        feet = exact_axis.slack_feet(frame, plane, canvas.spots[:, 0])[chosen]
        return outlines.segments(x, y, x, feet)
    if plane.shows_target:
        feet = frame.decision[chosen] + (1, -1)[side] * (frame.epsilon or 0.0)
        return outlines.segments(x, y, x, feet)
    edge = canvas.paths.boundary if frame.variant.task == "novelty" else canvas.paths.margins[side]
    # Early in a solve a curved margin is a few islands, on which all lines would converge.
    is_early = frame.trace.model.kernel != "linear" and not frame.is_last
    longest = LONGEST_EARLY * min(canvas.plot_size) if is_early else float("inf")
    return outlines.spokes(spots, edge, canvas.pixel, longest)
