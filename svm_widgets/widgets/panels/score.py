"""Training against held-out error along the steps, beside a closer look at the step on screen."""

from __future__ import annotations

from typing import TYPE_CHECKING

import ipywidgets as widgets
import numpy as np

from svm_widgets.session.class_problems import label_text
from svm_widgets.traces.notation import number
from svm_widgets.viewdata.axes import sample, span
from svm_widgets.viewdata.score import Scores, Verdict
from svm_widgets.viewdata.search import yardstick_of
from svm_widgets.widgets.panels.point_chart import (
    NOTE_MARGIN,
    ControlledPanel,
    say,
    trace_out,
)
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.heat_map import HeatMap, notes
from svm_widgets.widgets.toolkit.inputs import set_class
from svm_widgets.widgets.toolkit.legend import shortened

if TYPE_CHECKING:
    import bqplot as bq

    from svm_widgets.session.scene import Scene

SIDES = ("training", "held out")
COLORS = (theme.INK, theme.CHECK)
MOST_COUNTED_CLASSES = 10


class ScorePanel(ControlledPanel):
    """For a classifier, `chart` chooses the right half: "confusion" or "roc"."""

    name = "score"
    title = "Score"
    refresh_limit = 10

    def build(self) -> None:
        self.errors_figure, self.plot_figure = self._build_errors(), self._build_plot()
        self.confusion = HeatMap(True, left=84, top=NOTE_MARGIN + 2)
        self.confusion.note.x_offset = -70
        self.chart = widgets.ToggleButtons(
            options=[("Counts", "confusion"), ("ROC", "roc")],
            tooltips=["The confusion matrix", "The ROC curve"],
        )
        self.tools = theme.styled(widgets.HBox([self.chart]), "svmw-view-tools", "svmw-in-corner")
        self.widget = theme.styled(widgets.HBox(), "svmw-score")
        self.redraw_on(self.chart)
        self.scores: Scores | None = None

    def _build_errors(self) -> bq.Figure:
        scales = theme.scales()
        self.step_axis = theme.axis(scales["x"], "step")
        self.error_axis = theme.axis(scales["y"], side="left")
        self.curves = [theme.line(scales, color, stroke_width=2.5) for color in COLORS]
        self.here = theme.dots(scales, size=50, colors=list(COLORS), apply_clip=False)
        self.cursor = theme.line({"x": scales["x"], "y": theme.scale()}, theme.MOVED)
        self.key = notes(-50, 38)
        marks = [*self.curves, self.cursor, self.here, *self.key]
        return theme.figure(marks, [self.step_axis, self.error_axis], top=NOTE_MARGIN + 2)

    def _build_plot(self) -> bq.Figure:
        scales = theme.scales()
        self.x_axis, self.y_axis = theme.axis(scales["x"]), theme.axis(scales["y"], side="left")
        self.guide = theme.line(scales, theme.MUTED, line_style="dashed", stroke_width=1)
        self.rocs = [theme.line(scales, color, stroke_width=2.5) for color in COLORS]
        self.residuals = [theme.dots(scales, color, 24, opacities=[0.7]) for color in COLORS]
        self.selected = theme.rings(scales, theme.SELECTED, 200, apply_clip=False)
        self._xy, self._shown = np.empty((0, 2)), np.empty(0, int)
        self.link(self.residuals[0], lambda: self._shown)
        [self.note] = notes(-50)
        marks = [self.guide, *self.rocs, *self.residuals[::-1], self.selected, self.note]
        return theme.figure(marks, [self.x_axis, self.y_axis], top=NOTE_MARGIN + 2)

    def draw(self, scene: Scene) -> None:
        self.scene, frame, task = scene, scene.current, scene.frame.variant.task
        if self.scores is None or self.scores.experiment is not scene.experiment:
            self.scores = Scores(scene.experiment, frame.trace)
            self._draw_curves(self.scores)
        scores, verdicts = self.scores, self.scores.at(frame)
        errors = np.array([side.error for side in verdicts if len(side.y)])
        heights = np.minimum(self._unit * errors, self.error_axis.scale.max)
        theme.put(self.here, x=np.full(len(errors), frame.step), y=heights)
        theme.put(self.cursor, x=np.full(2, frame.step), y=np.array([0.0, 1.0]))

        self._xy, self.figures = np.empty((0, 2)), [self.errors_figure]
        if task == "classification":
            labels, tables = scores.confusions(verdicts)
            is_roc = self.chart.value == "roc"
            if is_roc:
                self._draw_rocs(verdicts)
            else:
                self._draw_confusion(labels, tables)
            self.figures = [
                self.errors_figure,
                self.plot_figure if is_roc else self.confusion.figure,
            ]
            title = "Final fit:" if scores.is_one_of_many and not frame.is_last else "Accuracy"
            figures = [f"{table.trace() / table.sum():.1%}" for table in tables]
        elif task == "regression":
            self._draw_residuals(verdicts, scores.at(frame.trace[-1]))
            self.figures = [self.errors_figure, self.plot_figure]
            name = frame.variant.measure.name.split()[-1]  # The axis has it in full.
            title, figures = name[0].upper() + name[1:], [number(error) for error in errors]
        else:
            title, figures = "Outside", [f"{error:.1%}" for error in errors]
        sides = [f"{figure} {side}" for figure, side in zip(figures, SIDES, strict=False)]
        self.headline = f"{title} {', '.join(sides)}" + "; none held out" * (len(sides) == 1)
        set_class(self.tools, "svmw-hidden", task != "classification")
        theme.put(self.widget, children=(*self.figures, self.tools))

    def _draw_curves(self, scores: Scores) -> None:
        yardstick = yardstick_of(scores.trace.variant)
        self._unit = 100 if yardstick.is_share else 1
        for mark, path in zip(self.curves, scores.curves, strict=True):
            trace_out(mark, path * [1, self._unit])
        top = 1.08 * self._unit * max(path[:, 1].max(initial=0) for path in scores.curves) or 1.0
        last = max(len(scores.trace) - 1, 1)
        label = f"step, {scores.title}" if scores.is_one_of_many else "step"
        theme.set_axis(self.step_axis, 0, last, shortened(label, 30), ticks=min(4, last + 1))
        theme.set_axis(self.error_axis, 0, top, yardstick.name + " in %" * yardstick.is_share, 4)
        for mark, side, color, path in zip(self.key, SIDES, COLORS, scores.curves, strict=True):
            say(mark, f"━ {side}" if len(path) else "", color)

    def _draw_confusion(self, labels: list, tables: list[np.ndarray]) -> None:
        counts, texts = tables[-1], list(map(label_text, labels))
        self.confusion.name_axes(
            "predicted",
            [shortened(text, max(13 // len(texts), 2)) for text in texts],
            "true",
            [shortened(text, 7) for text in texts],
        )
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        is_few = len(labels) <= 5

        def text(row: int, column: int) -> str:
            # Among many classes there is room only for the mistakes, which are small numbers.
            is_told = is_few or (counts[row, column] and row != column)
            return f"{counts[row, column]:,}" if is_told else ""

        self.confusion.draw(
            np.where((counts > 0) | is_few, shares**0.5, np.nan),
            text if len(labels) <= MOST_COUNTED_CLASSES else None,
            size=14 if is_few else 11,
        )
        say(
            self.confusion.note,
            SIDES[len(tables) - 1].capitalize(),
            COLORS[len(tables) - 1],
        )

    def _draw_rocs(self, verdicts: tuple[Verdict, Verdict]) -> None:
        theme.clear(*self.residuals, self.selected)
        theme.set_axis(self.x_axis, -0.02, 1, "false positive rate", ticks=3)
        theme.set_axis(self.y_axis, 0, 1.02, "true positive rate", ticks=3)
        trace_out(self.guide, [(0, 0), (1, 1)])
        rocs = [side.roc() for side in verdicts]
        for mark, (path, _) in zip(self.rocs, rocs, strict=True):
            trace_out(mark, path)
        side = int(len(rocs[1][0]) > 0)
        say(self.note, f"Area {rocs[side][1]:.3f}", COLORS[side])

    def _draw_residuals(
        self, now: tuple[Verdict, Verdict], solved: tuple[Verdict, Verdict]
    ) -> None:
        theme.clear(*self.rocs)
        everything = np.concatenate([side.residuals for side in solved])
        reach = np.abs(everything[:, 1]).max()
        (left, right), (low, high) = span(everything[:, 0]), span(np.array([-reach, reach]))
        theme.set_axis(self.x_axis, left, right, "predicted f", ticks=4)
        theme.set_axis(self.y_axis, low, high, "residual y − f", ticks=5)
        trace_out(self.guide, [(left, 0), (right, 0)])
        places = [np.clip(side.residuals, (left, low), (right, high)) for side in now]
        drawn = [sample(len(xy)) for xy in places]
        for mark, xy, points in zip(self.residuals, places, drawn, strict=True):
            trace_out(mark, xy[points])
        self._xy, self._shown = places[0], drawn[0]
        n_drawn, n_rows = sum(map(len, drawn)), sum(map(len, places))
        say(self.note, "Residuals" + f" of {n_drawn} of {n_rows:,} rows" * (n_drawn < n_rows))

    def highlight(self, point: int | None) -> None:
        trace_out(self.selected, [] if point is None else self._xy[point : point + 1])
