"""Training against held-out error along the steps, and a closer look at the step on screen."""

import ipywidgets as widgets
import numpy as np

from svm_widgets.session.class_problems import label_text
from svm_widgets.session.scene import Scene
from svm_widgets.traces.notation import error_text
from svm_widgets.viewdata.axes import sample, sample_note, span
from svm_widgets.viewdata.score import Predictions, Scores
from svm_widgets.widgets.panels.side import SideView
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.chart import AxisSpec, Chart, Entries, Size, set_points
from svm_widgets.widgets.toolkit.gap_chart import StepChart
from svm_widgets.widgets.toolkit.heat_map import HeatMap

SIDES = ("training", "held out")
COLORS = (theme.INK, theme.CHECK)
CHARTS = {
    "classification": [("Counts", "confusion"), ("ROC", "roc"), ("By step", "steps")],
    "regression": [("Residuals", "residuals"), ("By step", "steps")],
    "novelty": [("By step", "steps")],
}
Sides = tuple[Predictions, Predictions]


def _key(texts: list[str]) -> Entries:
    return list(zip(texts, COLORS, strict=False))


class ScorePanel(SideView):
    """`chart` chooses one of `CHARTS`. With room for two, the errors by step stand beside it."""

    name = "score"
    title = "Score"
    refresh_limit = 10
    scores: Scores

    def build(self) -> None:
        self.errors, self.plot, self.confusion = StepChart(), Chart(), HeatMap(True)
        scales = self.errors.scales
        self.curves = [theme.line(scales, color, stroke_width=2.5) for color in COLORS]
        self.here = theme.dots(scales, size=50, colors=list(COLORS), apply_clip=False)
        self.errors.build(*self.curves, self.errors.cursor, self.here)

        scales = self.plot.scales
        self.guide = theme.line(scales, theme.MUTED, line_style="dashed", stroke_width=1)
        self.rocs = [theme.line(scales, color, stroke_width=2.5) for color in COLORS]
        self.residuals = [theme.dots(scales, color, 24, opacities=[0.7]) for color in COLORS]
        self.selected = theme.rings(scales, theme.SELECTED, 200, apply_clip=False)
        self.plot.build(self.guide, *self.rocs, *self.residuals[::-1], self.selected)
        self._xy = np.empty((0, 2))
        self.surface = self.listen(self.plot)
        self.chart = widgets.ToggleButtons(options=CHARTS["classification"])
        self.assemble(self.chart)

    def draw(self, scene: Scene) -> None:
        self.scene, frame, variant = scene, scene.current, scene.frame.variant
        if self.is_new("scores", scene.experiment):
            self.scores = Scores(scene.experiment, frame.trace)
        self.offer(self.chart, CHARTS[variant.task])
        self.show_control(self.chart, len(self.chart.options) > 1)
        chosen, sides = self.chart.value, self.scores.at(frame)
        closer = {"steps": [], "confusion": [self.confusion]}.get(chosen, [self.plot])
        charts = [self.errors, *closer] if self.is_roomy or not closer else closer
        size, self._xy = self.arrange(*charts), np.empty((0, 2))
        errors = [side.error for side in sides if len(side.y)]
        if self.errors in charts:
            self._draw_errors(size, frame.step, errors)
        if chosen == "confusion":
            self._draw_confusion(size, *self.scores.confusions(sides))
        elif chosen == "roc":
            self._draw_rocs(size, sides)
        elif chosen == "residuals":
            self._draw_residuals(size, sides, self.scores.at(frame.trace[-1]))

        drawn = sample(len(self._xy))
        self.surface.set_targets(self._xy[drawn], keys=drawn)
        name = variant.measure.name
        if self.scores.is_one_of_many:
            name = "total error"
            errors = [1 - table.trace() / table.sum() for table in self.scores.confusions(sides)[1]]
        texts = (error_text(variant.measure, error) for error in errors)
        self.headline = f"{name}: " + ", ".join(map("{} {}".format, texts, SIDES))

    def _draw_errors(self, size: Size, step: int, errors: list[float]) -> None:
        chart, scores, measure = self.errors, self.scores, self.scores.trace.variant.measure
        unit = 100 if measure.is_share else 1
        if self.is_new("errors", scores, size):
            top = 1.08 * unit * max(path[:, 1].max(initial=0) for path in scores.curves) or 1.0
            y = AxisSpec((0, top), f"{measure.name}, %" if measure.is_share else measure.name)
            key = _key(
                [f"━ {side}" for side, path in zip(SIDES, scores.curves, strict=True) if len(path)]
            )
            problem = scores.title if scores.is_one_of_many else ""
            chart.lay_out(
                size, chart.along([scores.trace], size), y, [*key, (problem, theme.MUTED)]
            )
            for mark, path in zip(self.curves, scores.curves, strict=True):
                set_points(mark, chart.steps.path(path) * [1, unit])
        chart.draw_cursor(step)
        heights = np.minimum(unit * np.array(errors), chart.scales["y"].max)
        theme.put(self.here, x=chart.steps.place([step] * len(errors)), y=heights)

    def _draw_confusion(self, size: Size, labels: list, tables: list[np.ndarray]) -> None:
        counts, names, side = tables[-1], list(map(label_text, labels)), len(tables) - 1
        names = ["−1", "+1"] if names == ["-1", "1"] else names
        axes = (f"predicted ({SIDES[side]})", "true")
        self.confusion.name_cells(size, names, names, axes, are_classes=True)
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        is_told = (counts > 0) | (len(labels) <= 5)
        self.confusion.shade(np.where(is_told, shares**0.5, np.nan))

        def text(row: int, column: int) -> str:
            return f"{counts[row, column]:,}" if is_told[row, column] else ""

        # If the large counts have no room, the mistakes, which are small numbers, may have.
        self.confusion.write_cells(text, lambda r, c: "" if r == c else text(r, c))

    def _draw_rocs(self, size: Size, sides: Sides) -> None:
        theme.clear(*self.residuals, self.selected)
        set_points(self.guide, [(0, 0), (1, 1)])
        rocs = [side.roc() for side in sides]
        for mark, (path, _) in zip(self.rocs, rocs, strict=True):
            set_points(mark, path)
        areas = zip(SIDES, rocs, strict=True)
        key = _key([f"{side} AUC {area:.3f}" if len(path) else "" for side, (path, area) in areas])
        self.plot.lay_out(
            size,
            AxisSpec((-0.02, 1), "false positive rate"),
            AxisSpec((0, 1.02), "true pos. rate"),
            key,
        )

    def _draw_residuals(self, size: Size, now: Sides, solved: Sides) -> None:
        theme.clear(*self.rocs)
        everything = np.concatenate([side.residuals for side in solved])
        reach = np.abs(everything[:, 1]).max()
        (left, right), (low, high) = span(everything[:, 0]), span(np.array([-reach, reach]))
        set_points(self.guide, [(left, 0), (right, 0)])
        places = [np.clip(side.residuals, (left, low), (right, high)) for side in now]
        for mark, xy in zip(self.residuals, places, strict=True):
            set_points(mark, xy[sample(len(xy))])
        self._xy = places[0]
        key = _key([f"● {side}" for side in SIDES]) if len(places[1]) else []
        thinned = sample_note(sum(len(mark.x) for mark in self.residuals), len(everything))
        x, y = AxisSpec((left, right), "predicted f"), AxisSpec((low, high), "y − f")
        self.plot.lay_out(size, x, y, [*key, (thinned, theme.MUTED)])

    def highlight(self, point: int | None) -> None:
        set_points(self.selected, [] if point is None else self._xy[point : point + 1])
