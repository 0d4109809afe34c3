"""The fit itself: its shaded regions, its margins, its boundary, and cvxopt's beside that."""

from svm_widgets.traces.notation import number
from svm_widgets.viewdata import outlines
from svm_widgets.viewdata.canvas import Canvas
from svm_widgets.widgets.panels.data.layer import Depth, Layer
from svm_widgets.widgets.panels.data.layers.class_map import ClassMap
from svm_widgets.widgets.panels.data.layers.probability import Probability
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.chart import Entries, set_paths
from svm_widgets.widgets.toolkit.theme import SIGNS

BEYOND, STREET, TUBE, TARGET = 0.16, 0.06, 0.13, 0.25


class Regions(Layer):
    name = "regions"

    @classmethod
    def is_on(cls, canvas: Canvas) -> bool:
        return super().is_on(canvas) and not (ClassMap.is_on(canvas) or Probability.is_on(canvas))

    def build(self) -> None:
        self.areas = self.add(Depth.AREAS, theme.area(self.scales, theme.INK))

    def key(self, canvas: Canvas) -> Entries:
        """The shades of f and of the targets, with the level between each two."""
        if not canvas.shades_target:
            return ()
        levels, colors = [number(each) for each in canvas.points.target_levels], theme.TARGET_COLORS
        names = [f"{canvas.setup.dataset.target_name}: under {levels[0]}"]
        names += [f"from {level}" for level in levels]
        return [(f"■ {name}", color) for name, color in zip(names, colors, strict=False)]

    def draw(self, canvas: Canvas) -> None:
        fit = canvas.paths
        if fit.shades:
            areas, colors, opacities = fit.shades, theme.TARGET_COLORS, [TARGET] * len(fit.shades)
        elif canvas.setup.dataset.task == "regression":
            areas, colors, opacities = fit.street, SIGNS, [TUBE] * 2
        else:
            areas, colors = (*fit.regions, *fit.street), SIGNS * 2
            opacities = [BEYOND, BEYOND, STREET, STREET]
        set_paths(self.areas, *areas, compact=True, fill_colors=colors, fill_opacities=opacities)


class Margins(Layer):
    name = "margins"

    def build(self) -> None:
        dashed = theme.line(self.scales, theme.MUTED, line_style="dashed", stroke_width=1.25)
        self.lines = self.add(Depth.LINES, dashed)

    def key(self, canvas: Canvas) -> Entries:
        solved = canvas.solved
        if canvas.is_compact or canvas.shades_target or not (solved.epsilon or solved.margin):
            return ()
        edge = "ε" if solved.epsilon else solved.variant.geometry.edge or "1"
        return [(f"┅ f ± {edge}" if solved.epsilon else f"┅ f = ±{edge}", theme.MUTED)]

    def draw(self, canvas: Canvas) -> None:
        set_paths(self.lines, outlines.join(canvas.paths.margins), compact=True)


class Boundary(Layer):
    name = "boundary"

    def build(self) -> None:
        self.line = self.add(Depth.BOUNDARY, theme.line(self.scales))

    def draw(self, canvas: Canvas) -> None:
        width = 2 if canvas.is_compact else 3
        set_paths(self.line, canvas.paths.boundary, stroke_width=width)


class Check(Layer):
    """cvxopt's boundary, curve or level lines. Those of an exact picture are any fit's."""

    @classmethod
    def is_on(cls, canvas: Canvas) -> bool:
        return canvas.shows_fit and canvas.scene.check is not None and not canvas.plane.is_exact

    def build(self) -> None:
        dashed = theme.line(self.scales, theme.CHECK, line_style="dashed", stroke_width=4)
        self.line = self.add(Depth.BOUNDARY, dashed)

    def key(self, canvas: Canvas) -> Entries:
        return [("┅ cvxopt", theme.CHECK)]

    def draw(self, canvas: Canvas) -> None:
        check = canvas.scene.check
        if check is not None and self.is_new(check.trace, canvas.plane):
            set_paths(self.line, canvas.outline(check.f_at(canvas.inputs)))
