"""The overfitting curve: errors and the share of support vectors against a parameter."""

from collections.abc import Iterator
from dataclasses import replace
from html import escape

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.session.experiment import Experiment
from svm_widgets.traces.notation import error_text
from svm_widgets.viewdata.curve import (
    FOLDS,
    HELD_OUT,
    LEFT_OUT,
    TRAINING,
    Errors,
    can_leave_out,
    leave_one_out,
)
from svm_widgets.viewdata.first_look import FIRST_LOOK, first_look
from svm_widgets.viewdata.outlines import NO_PATH, segments
from svm_widgets.viewdata.path import SharedPath, path_of
from svm_widgets.viewdata.search import SearchMap, open_search
from svm_widgets.widgets.panels.background import ViewJob
from svm_widgets.widgets.panels.sweep import SweepPanel
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.chart import LOW, AxisSpec, set_labels, set_paths, set_points
from svm_widgets.widgets.toolkit.theme import CHECK, INK, MUTED

SUPPORT = "support vectors"
# Shares go on a square-root axis, so that an error of 5% is clear beside a share of 90%.
SHARE_TICKS, FEW_SHARE_TICKS = (0, 0.01, 0.05, 0.1, 0.25, 0.5, 1), (0, 0.1, 0.5, 1)
HEADROOM = 1.06
# Each line's sign in the key, its colour, and its name where room is short.
STYLES = {
    TRAINING: ("━", INK, TRAINING),
    HELD_OUT: ("━", CHECK, HELD_OUT),
    FOLDS: ("━", CHECK, "cross-val."),
    LEFT_OUT: ("┅", CHECK, LEFT_OUT),
}


class CurvePanel(SweepPanel[Errors]):
    name = "curve"
    title = "Error curve"

    def build(self) -> None:
        super().build()
        scales = self.chart.scales
        self.support = theme.area(scales, MUTED, 0.2)
        self.training = theme.line(scales, stroke_width=2.5)
        self.validation = theme.line(scales, CHECK, stroke_width=2.5)
        self.left_out = theme.line(scales, CHECK, stroke_width=1.5, line_style="dashed")
        self.lines = {TRAINING: self.training, LEFT_OUT: self.left_out}
        self.lines |= {HELD_OUT: self.validation, FOLDS: self.validation}
        self.best = theme.rings(scales, CHECK, 130, apply_clip=False)
        self.lit = theme.line(self.upright, theme.SELECTED, stroke_width=5)
        self.share_ticks = theme.text(self.chart.shares, MUTED, default_size=13, x_offset=5)
        under = [self.support, self.left_out, self.training, self.validation]
        self.assemble_chart(under, [self.best, self.lit, self.share_ticks])
        self.surface.on_hover = self._numbers
        self.surface.on_click = lambda target, x, y: self.on_background_click(x, y)

    @staticmethod
    def results(experiment: Experiment, shared: SharedPath, job: ViewJob) -> Iterator[Errors]:
        if (small := first_look(experiment)) is not None:
            solved = path_of(small, shared.param, shared.values, small.classes)
            yield replace(Errors.of(small, solved), is_first_look=True)
        solved = shared.solve(job.report)
        yield (found := Errors.of(experiment, solved))
        if HELD_OUT not in found.lines:
            search = open_search(experiment, {found.param: found.values.tolist()})
            job.interrupt = search.stop
            for _ in search.fill():
                if job.is_cancelled:
                    return
            errors = SearchMap.of(search, solved.variant).tables["validation"][0]
            yield (found := found.with_line(FOLDS, errors))
        if can_leave_out(experiment):
            yield found.with_line(LEFT_OUT, leave_one_out(experiment, found, solved, job.report))

    def fade(self) -> None:
        for mark in self.lines.values():
            theme.put(mark, colors=[theme.FAINT])
        theme.clear(self.support, self.best, self.lit)

    def draw_sweep(self, sweep: Errors) -> None:
        places, is_narrow = self.ruler.place(sweep.values), self.room[0] < 460
        if sweep.measure.is_share:
            top, heights = 1.0, {name: np.sqrt(line) for name, line in sweep.lines.items()}
            support = np.sqrt(sweep.support)
            ticks = FEW_SHARE_TICKS if self.room[1] < LOW else SHARE_TICKS
            label = "" if is_narrow else f"{sweep.measure.name}, and share of the points"
            y = AxisSpec((0, HEADROOM), label, {share**0.5: f"{share:.0%}" for share in ticks})
        else:
            heights = sweep.lines
            top = np.nan_to_num(list(heights.values())).max() or 1.0
            support, y = top * sweep.support, AxisSpec((0, HEADROOM * top), sweep.measure.name)
        shares = () if sweep.measure.is_share else (0.5, 1.0)
        set_labels(self.share_ticks, [(1.0, share / HEADROOM, f"{share:.0%}") for share in shares])

        theme.clear(*(set(self.lines.values()) - {self.lines[name] for name in heights}))
        key = []
        for name, line in heights.items():
            sign, color, short = STYLES[name]
            set_paths(self.lines[name], _curve(places, line), colors=[color])
            key.append((f"{sign} {short if is_narrow else name}", color))
        under = _curve(places, np.nan_to_num(support))[sweep.solved]
        feet = under[[-1, 0]] * (1, 0) if len(under) else NO_PATH
        set_points(self.support, np.vstack([under, feet]))
        best = None if sweep.is_first_look else sweep.best
        set_points(self.best, [] if best is None else [places[best[1]], heights[best[0]][best[1]]])
        key.append((f"▒ {SUPPORT if self.room[0] >= 270 else 'SVs'}", MUTED))
        self.lay_out(sweep, y, key, right=44 if shares else 26)
        targets = [np.column_stack([places, line]) for line in (support, *heights.values())]
        self.surface.set_targets(np.vstack(targets))

    def draw_here(self, sweep: Errors, place: float) -> str:
        assert self.job is not None
        if sweep.is_first_look:
            return self.job.error or f"{FIRST_LOOK} {self.job.count} of {len(sweep.values)} done"
        if (best := sweep.best) is not None:
            name, at = best
            error = error_text(sweep.measure, sweep.lines[name][at])
            where, rows = self.setting_at(sweep.values[at]), STYLES[name][2].replace(" ", "-")
            return f"least {rows} {sweep.measure.name} {error}, at {where}"
        return self.job.error or (sweep.measure.name if self.job.is_done else "Cross-validating…")

    def highlight(self, point: int | None) -> None:
        """A point's values as a support vector are marked along the axis."""
        rows = self.experiment.rows
        sweep = self.sweep
        if sweep is None or sweep.is_first_look or point is None or point >= len(rows):
            theme.clear(self.lit)
            self.chart.say()
            return
        edges = self.ruler.edges(sweep.values)
        at = np.flatnonzero(sweep.is_support[:, rows[point]])
        set_points(self.lit, segments(edges[at], 0.03, edges[at + 1], 0.03))
        words = "a support vector along this line" if len(at) else "never a support vector"
        self.chart.say(f"Point {rows[point]} is {words}", theme.SELECTED)

    def _numbers(self, target: int | None) -> str | None:
        if (sweep := self.sweep) is None or target is None:
            return None
        at = target % len(sweep.values)
        cells = {name: error_text(sweep.measure, line[at]) for name, line in sweep.lines.items()}
        cells[SUPPORT] = f"{sweep.support[at]:.0%}"
        table = "".join(f"<tr><td>{name}</td><td>{text}</td></tr>" for name, text in cells.items())
        return f"<b>{escape(self.setting_at(sweep.values[at]))}</b><table>{table}</table>"


def _curve(x: Floats, y: Floats) -> Floats:
    """A path that does not end in NaN, which bqplot cannot draw."""
    known = np.flatnonzero(np.isfinite(y))
    return np.column_stack([x, y])[: known[-1] + 1 if len(known) else 0]
