"""More than two classes: each one's region and name. The two of the problem stand out."""

import numpy as np

from svm_widgets.session.plane import class_codes
from svm_widgets.viewdata.canvas import Canvas
from svm_widgets.viewdata.regions import ClassRegions, ProblemDecisions
from svm_widgets.widgets.panels.data.layer import Depth, Layer
from svm_widgets.widgets.panels.data.layers.probability import Probability
from svm_widgets.widgets.panels.data.palette import class_colors, short_class_names
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.chart import LINE, set_labels, set_paths, text_width

IN_PROBLEM, OUT_OF_PROBLEM, TIE = 0.18, 0.06, 0.14
MOST_NAMED, NAME_SIZE = 20, 12
# A name may hide this many points of the problem's classes.
MOST_COVERED = 4


class ClassMap(Layer):
    """The problem that is stepped through votes as it stands, and the others as they end."""

    name = "regions"

    @classmethod
    def is_on(cls, canvas: Canvas) -> bool:
        has_map = canvas.setup.experiment.classes is not None and not canvas.plane.is_exact
        return has_map and super().is_on(canvas) and not Probability.is_on(canvas)

    def build(self) -> None:
        self.areas = self.add(Depth.AREAS, theme.area(self.scales, theme.INK))

    def draw(self, canvas: Canvas) -> None:
        experiment, model = canvas.setup.experiment, canvas.frame.trace.model
        if self.is_new(model, canvas.plane):
            self._decisions = ProblemDecisions(experiment, canvas.inputs)
        self.regions = ClassRegions.of(model, canvas.plane, self._decisions.with_one(canvas.values))
        labels = np.asarray(experiment.dataset.classes).tolist()
        colors = class_colors(canvas.points)
        codes = [labels.index(label) for label in self.regions.areas]
        opacities = [IN_PROBLEM if k in canvas.points.sides else OUT_OF_PROBLEM for k in codes]
        set_paths(
            self.areas,
            *self.regions.areas.values(),
            self.regions.ties,
            compact=True,
            fill_colors=[*(colors[code] for code in codes), theme.INK],
            fill_opacities=[*opacities, TIE],
        )
        tie = "a tie" if model.multiclass == "ovo" else "no class, or several"
        self.remarks = [(f"grey: {tie}", theme.MUTED)] if len(self.regions.ties) else []


class ClassNames(Layer):
    """Each class that the key does not name is named amid its points, if there is room."""

    needs_fit = False

    @classmethod
    def is_on(cls, canvas: Canvas) -> bool:
        classes = canvas.setup.dataset.classes
        has_room = not (canvas.is_compact or canvas.plane.is_exact)
        return has_room and classes is not None and 2 < len(classes) <= MOST_NAMED

    def build(self) -> None:
        names = theme.text(self.scales, default_size=NAME_SIZE, align="middle", font_weight="bold")
        self.names = self.add(Depth.WORDS, names)

    def draw(self, canvas: Canvas) -> None:
        points, rows = canvas.points, canvas.rows
        if not self.is_new(points, canvas.plane):
            return
        codes, names = class_codes(points.data.dataset, rows), short_class_names(canvas)
        placed: dict[int, tuple[np.ndarray, np.ndarray]] = {}
        in_problem = canvas.places[rows[np.isin(codes, [k for k in points.sides if k is not None])]]
        for code in sorted(set(codes.tolist()) - set(points.sides)):
            width = text_width(names[code], NAME_SIZE)
            centre = np.median(canvas.places[rows[codes == code]], axis=0)
            for lines in (0, 1, -1, 2, -2):
                place = canvas.inset(centre + (0, lines * LINE) * canvas.pixel, width)
                reach = np.array([width / 2, LINE / 2]) * canvas.pixel
                covered = (np.abs(in_problem - place) < reach).all(axis=1).sum()
                if covered <= MOST_COVERED and all(
                    (np.abs(place - other) >= reach + its_reach).any()
                    for other, its_reach in placed.values()
                ):
                    placed[code] = place, reach
                    break
        set_labels(self.names, [(x, y, names[code]) for code, ((x, y), _) in placed.items()])
        colors = [class_colors(points)[code] for code in placed]
        is_one_side = points.sides[1] is None
        theme.put(self.names, colors=colors if colors and not is_one_side else [theme.MUTED])
