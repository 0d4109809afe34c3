"""The primal and the dual closing in on each other, and the gap between them."""

import numpy as np

from svm_widgets.session.race import is_race
from svm_widgets.session.scene import Scene
from svm_widgets.traces.notation import number
from svm_widgets.traces.shown import Shown
from svm_widgets.viewdata.convergence import Convergence, curve_labels
from svm_widgets.viewdata.status import model_names
from svm_widgets.widgets.panels.side import SideView
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.chart import (
    LINE,
    AxisSpec,
    set_labels,
    set_paths,
    set_points,
    text_width,
)
from svm_widgets.widgets.toolkit.gap_chart import STROKES, GapChart, StepChart


class ConvergencePanel(SideView):
    """With room for two charts, the second has the gap on a log scale.

    A comparison has only that one, with a curve for each model.
    """

    name = "convergence"
    title = "Convergence"
    is_shared = True

    def build(self) -> None:
        self.chart, self.gap = StepChart(), GapChart()
        scales = self.chart.scales
        self.between = theme.area(scales, theme.CHECK, 0.1)
        self.objectives = theme.line(scales, colors=[theme.CHECK, theme.INK], stroke_width=2.5)
        self.names = theme.text(scales, colors=[theme.CHECK, theme.INK, theme.MUTED])
        self.chart.build(self.between, self.objectives, self.names, self.chart.cursor)
        self.assemble()

    def draw(self, scene: Scene) -> None:
        if self.setups:
            self._draw_race(scene)
            return
        frame, shown = scene.current, Shown(scene.current, scene.notation)
        charts = [self.chart, self.gap] if self.is_roomy else [self.chart]
        if self.is_new("curves", frame.trace, scene.notation):
            size = self.arrange(*charts)
            self._draw_objectives(scene, size)
            if self.is_roomy:
                self.gap.draw([frame.trace], scene.notation, size)
        for chart in charts:
            chart.draw_cursor(frame.step)
        if frame.is_last and frame.trace.converged:
            self.headline = f"primal and dual meet at {number(shown.dual_objective, 4)}"
        else:
            primal, dual = number(shown.primal_objective), number(shown.dual_objective)
            self.headline = f"gap {number(shown.gap)} = {primal} − {dual}".replace("− −", "+ ")

    def _draw_race(self, scene: Scene) -> None:
        experiments = [setup.experiment for setup in self.setups]
        traces = [each.trace for each in experiments]
        models = [each.settings for each in experiments]
        if self.is_new("gaps", traces, scene.notation):
            named = zip(STROKES, model_names(models), strict=False)
            key = [(f"{dash} {name}", color) for (color, _, dash), name in named]
            self.gap.draw(traces, scene.notation, self.arrange(self.gap), key, is_race(models))
        frames = [setup.frame for setup in self.setups if isinstance(setup, Scene)]
        work = max(frame.work for frame in frames)
        self.gap.draw_cursor(work if self.gap.work else max(frame.step for frame in frames))
        self.headline = f"Up to {work:,.0f} multiplications each" if is_race(models) else ""

    def _draw_objectives(self, scene: Scene, size: tuple[float, float]) -> None:
        chart, found = self.chart, Convergence.of(scene.frame.trace, scene.notation)
        low, high = found.limits
        chart.lay_out(
            size, chart.along([scene.frame.trace], size), AxisSpec((low, high), "objective")
        )
        # A browser gives up on a path with huge coordinates.
        primal = np.minimum(chart.steps.path(found.primal), [np.inf, high + 20 * (high - low)])
        dual = chart.steps.path(found.dual)
        set_paths(self.objectives, primal, dual)
        # Before the primal is finite, the gap reaches the top of the chart.
        top = [(x, high) for x in (*primal[:1, 0], 0.0)] if 0 not in primal[:1, 0] else []
        set_points(self.between, [*dual, *primal[::-1], *top])
        text = (text_width("primal") / chart.plot_size[0], LINE / chart.plot_size[1])
        set_labels(self.names, curve_labels(primal, dual, (low, high), text))
