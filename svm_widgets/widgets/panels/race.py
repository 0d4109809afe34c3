"""The duality gaps of compared models on one chart."""

from collections.abc import Sequence

from svm_widgets.session.scene import Scene, Setup
from svm_widgets.widgets.panels.base import Host, View
from svm_widgets.widgets.toolkit.gap_chart import STROKES, GapChart


class RacePanel(View):
    """It draws `setups`, one for each model, whichever of them it is given."""

    title = "Duality gap"
    needs_fit = False

    def __init__(self, host: Host, names: Sequence[str]) -> None:
        self.names = names
        self.setups: Sequence[Setup] = ()
        super().__init__(host)

    def build(self) -> None:
        self.chart = GapChart(len(self.names))
        self.show(self.chart.figure)

    def draw(self, scene: Scene) -> None:
        self.draw_unsolved(scene)

    def draw_unsolved(self, setup: Setup) -> None:
        traces, notation = [each.experiment.trace for each in self.setups], setup.notation
        if self.is_new("gaps", traces, notation):
            strokes = zip(STROKES, self.names, strict=False)
            key = [(f"{dash} {name}", color) for (color, _, dash), name in strokes]
            self.chart.draw(traces, notation, self.size, key)
        steps = [each.frame.step for each in self.setups if isinstance(each, Scene)]
        self.chart.draw_cursor(max(steps, default=0))
