"""Each multiplier against a parameter."""

from collections.abc import Iterator

import ipywidgets as widgets
import numpy as np

from svm_widgets.session.experiment import Experiment
from svm_widgets.tuning.paths import ROLES
from svm_widgets.variants import VARIANTS
from svm_widgets.viewdata.axes import decade_ticks, sample_note
from svm_widgets.viewdata.path import Curves, Heights, SharedPath
from svm_widgets.widgets.panels.background import ViewJob
from svm_widgets.widgets.panels.sweep import SweepPanel
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.chart import AxisSpec, set_points

ROLE_COLORS = (theme.MUTED, theme.INK, theme.CHECK)
ROLE_OPACITIES = (0.35, 0.8, 0.6)
ROLE_MARKERS = (("circle", 16), ("circle", 48), ("square", 48))
ROLE_SIGNS = "·●■"


class PathPanel(SweepPanel[Curves]):
    """`absolute` shows α itself along C, in place of α/C."""

    name = "path"
    title = "Path"

    def build(self) -> None:
        super().build()
        scales = self.chart.scales
        self.lines = theme.line(scales, stroke_width=1.3)
        self.lit = theme.line(scales, theme.SELECTED, stroke_width=3)
        self.markers = [
            theme.dots(scales, color, size, marker=marker, apply_clip=False)
            for color, (marker, size) in zip(ROLE_COLORS, ROLE_MARKERS, strict=True)
        ]
        self.absolute = widgets.Checkbox(description="α itself", indent=False)
        self.assemble_chart([self.lines], [self.lit, *self.markers], self.absolute)

    @staticmethod
    def results(experiment: Experiment, shared: SharedPath, job: ViewJob) -> Iterator[Curves]:
        yield Curves.of(shared.solve(job.report))

    def render(self) -> None:
        super().render()
        self.show_control(self.absolute, self.param.value == self.notation.regulariser)

    def fade(self) -> None:
        theme.put(self.lines, colors=[theme.FAINT], opacities=[1.0])
        theme.clear(self.lit, *self.markers)

    def draw_sweep(self, sweep: Curves) -> None:
        variant = VARIANTS[self.experiment.settings.variant]
        self.heights = heights = Heights(sweep, variant, self.notation, self.absolute.value)
        if len(solved := sweep.solved):
            x = self.ruler.place(sweep.values[solved])
            theme.put(self.lines, x=x, y=heights.along[solved][:, sweep.points].T)
        else:
            theme.clear(self.lines)
        entries = zip(ROLE_SIGNS, ROLES, ROLE_COLORS, strict=True)
        key = [(f"{sign} {role}", color) for sign, role, color in entries][::-1]
        key.append((sample_note(len(sweep.points), len(sweep.rows)), theme.MUTED))
        most = max(int(self.room[1] // 45), 3)
        ticks = decade_ticks(*heights.limits, most) if heights.is_log else None
        self.lay_out(sweep, AxisSpec(heights.limits, heights.label, ticks), key)

    def draw_here(self, sweep: Curves, place: float) -> str:
        nearest = self.ruler.nearest(sweep.values, place)
        here, roles = self.heights.at(self.experiment.trace, nearest)
        theme.put(
            self.lines,
            colors=[ROLE_COLORS[role] for role in roles[sweep.points]],
            opacities=[ROLE_OPACITIES[role] for role in roles[sweep.points]],
        )
        marked = sweep.points[np.isfinite(here[sweep.points])]
        places = np.column_stack([np.full(len(marked), place), here[marked]])
        for role, mark in enumerate(self.markers):
            set_points(mark, places[roles[marked] == role])
        self.surface.set_targets(places, keys=marked)
        _, free, bounded = np.bincount(roles, minlength=len(ROLES))
        value = self.value_of(sweep.param)
        where = "" if value is None else f" at {self.setting_at(value)}"
        return f"{free:,} free · {bounded:,} bounded{where}"

    def highlight(self, point: int | None) -> None:
        if (sweep := self.sweep) is None or point is None or point >= len(sweep.rows):
            theme.clear(self.lit)
            return
        places = self.ruler.place(sweep.values)
        set_points(self.lit, np.column_stack([places, self.heights.along[:, point]])[sweep.solved])
