"""The shares of margin errors and of support vectors, on either side of ν."""

import numpy as np

from svm_widgets.session.scene import Scene, Setup
from svm_widgets.traces.notation import number
from svm_widgets.variants import Variant
from svm_widgets.viewdata.nu import feasible_range, posed, range_text, shares
from svm_widgets.viewdata.outlines import boxes, segments
from svm_widgets.widgets.panels.side import SideView
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.chart import LINE, AxisSpec, Chart, set_labels, set_points

# Each row has its words above its bar.
_ROWS = np.array([0.8, 0.56, 0.32, 0.08])
_HALF_BAR = 0.04


class NuPanel(SideView):
    """With no fit it still shows the range of ν that has one."""

    name = "nu"
    title = "What ν bounds"
    needs_fit = False

    @classmethod
    def applies(cls, variant: Variant) -> bool:
        return "nu" in variant.parameters

    def build(self) -> None:
        self.chart = Chart()
        scales = self.chart.scales
        self.bars = theme.area(scales, theme.MUTED, 0.55)
        self.feasible = theme.area(scales, theme.CHECK, 0.8)
        self.nu = theme.line(scales, apply_clip=False)
        self.nu_label = theme.text(scales, align="middle", y_offset=-10, font_weight="bold")
        self.names = theme.text(scales, theme.LABEL, y_offset=-9)
        self.chart.build(self.bars, self.feasible, self.nu, self.nu_label, self.names)
        self.assemble()
        self._range: tuple[float | None, float] | None = None

    def draw(self, scene: Scene) -> None:
        found = shares(scene.current, scene.notation)
        outside = "margin errors" if scene.frame.variant.task == "classification" else "outside"
        names = (outside, "at the cap", "support vectors")
        self._draw(
            scene, dict(zip(names, (found.errors, found.bounded, found.support), strict=True))
        )
        self.headline = found.equivalent

    def draw_unsolved(self, setup: Setup) -> None:
        self._draw(setup, {})
        self.headline = "Solving…" if setup.experiment.is_pending else "No fit at these settings"

    def _draw(self, setup: Setup, bars: dict[str, float]) -> None:
        experiment = setup.experiment
        nu = (experiment.trace.model if experiment.trace else experiment.settings).nu
        if self.is_new("range", experiment.dataset, experiment.settings.changed(nu=1.0)):
            problem = posed(experiment)
            self._range = None if problem is None else feasible_range(problem)
            x, y = AxisSpec((0, 1), "share of the points"), AxisSpec((0, 1), ticks={})
            self.chart.lay_out(self.arrange(self.chart), x, y, top=20, left=28, right=28)
        bottoms, tops, count = _ROWS - _HALF_BAR, _ROWS + _HALF_BAR, len(bars)
        set_points(self.bars, boxes(0, [*bars.values()], bottoms[:count], tops[:count]))
        words = [
            (y, f"{name}: {number(share)}")
            for y, (name, share) in zip(_ROWS, bars.items(), strict=False)
        ]
        theme.clear(self.feasible)
        if self._range is not None:
            least, largest = self._range
            set_points(self.feasible, boxes(least or 0.0, largest, bottoms[-1], tops[-1]))
            words.append((_ROWS[-1], range_text(*self._range)))
        set_labels(self.names, [(0.0, y + _HALF_BAR, text) for y, text in words])
        # The line at ν crosses each bar, and leaves the words clear.
        starts = np.append(tops + (LINE + 2) / self.chart.plot_size[1], 0.0)
        set_points(self.nu, segments(nu, starts.clip(max=1), nu, np.append(1.0, tops)))
        set_labels(self.nu_label, [(nu, 1.0, f"ν = {number(nu)}")])
