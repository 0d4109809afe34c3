"""The regions of more than two classes, each named where its points are, and the ties."""

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.experiments.class_problems import label_text
from svm_widgets.experiments.plane import Plane, class_codes
from svm_widgets.experiments.points_shown import Cast
from svm_widgets.experiments.regions import Regions
from svm_widgets.experiments.trace import Trace
from svm_widgets.widgets import theme
from svm_widgets.widgets.key import shortened
from svm_widgets.widgets.palette import class_colors
from svm_widgets.widgets.theme import paths, put

MOST_NAMED = 20


class ClassMap:
    """It shows the fitted model; only the problem that is stepped through moves during play."""

    def __init__(self, scales: theme.Scales) -> None:
        self.areas = theme.area(scales, theme.INK)
        self.names = theme.text(scales, theme.LABEL, font_weight="bold", align="middle")
        self.regions: Regions | None = None
        self._drawn: object = None

    @property
    def has_ties(self) -> bool:
        return self.regions is not None and len(self.regions.ties) > 0

    def draw(self, trace: Trace, cast: Cast, plane: Plane, inputs: Floats) -> None:
        if self._drawn == (drawn := (trace, cast, plane)):
            return
        self._drawn, dataset = drawn, cast.data.dataset
        self.regions = regions = Regions.of(trace.model, plane, inputs)
        labels = np.asarray(dataset.classes).tolist()
        colors = dict(zip(labels, class_colors(cast), strict=True))
        put(
            self.areas,
            **paths(*regions.areas.values(), regions.ties),
            fill_colors=[*(colors[label] for label in regions.areas), theme.INK],
            fill_opacities=[0.17] * len(regions.areas) + [0.22],
        )
        places, codes = plane.places(dataset), class_codes(dataset)
        named = np.unique(codes)[: MOST_NAMED * (len(labels) <= MOST_NAMED)]
        x, y = np.reshape([np.median(places[codes == code], axis=0) for code in named], (-1, 2)).T
        texts = np.array([shortened(label_text(labels[code])) for code in named], str)
        put(self.names, x=x, y=y, text=texts)

    def clear(self) -> None:
        if self._drawn is not None:
            self._drawn = self.regions = None
            theme.clear(self.areas, self.names)
