"""The regions of more than two classes, each named where its points are, and the ties."""

from typing import Any

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.datasets import Dataset
from svm_widgets.session.class_problems import label_text
from svm_widgets.session.plane import Plane, class_codes
from svm_widgets.session.preparation import grid_inputs
from svm_widgets.viewdata.points import DrawnPoints
from svm_widgets.viewdata.regions import Duels, Regions
from svm_widgets.widgets.panels.data.palette import class_colors
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.legend import shortened
from svm_widgets.widgets.toolkit.theme import paths, put

MOST_NAMED = 20


class ClassMap:
    """The problem that is stepped through votes as it stands, and the others as they end."""

    def __init__(self, scales: theme.Scales) -> None:
        self.areas = theme.area(scales, theme.INK)
        self.names = theme.text(scales, theme.LABEL, font_weight="bold", align="middle")
        self.regions: Regions | None = None
        self._drawn: object = None

    @property
    def has_ties(self) -> bool:
        return self.regions is not None and len(self.regions.ties) > 0

    def draw(
        self, model: Any, cast: DrawnPoints, plane: Plane, position: int, values: Floats
    ) -> None:
        """`values` is f over the plane for the model's problem at `position`."""
        labels = np.asarray(cast.data.dataset.classes).tolist()
        if self._drawn != (drawn := (model, cast, plane)):
            self._drawn, self._duels = drawn, Duels(model, grid_inputs(cast.data, plane))
            self._draw_names(cast.data.dataset, plane, labels)
        self.regions = regions = Regions.of(model, plane, self._duels.with_one(position, values))
        colors = dict(zip(labels, class_colors(cast), strict=True))
        put(
            self.areas,
            **paths(*regions.areas.values(), regions.ties),
            fill_colors=[*(colors[label] for label in regions.areas), theme.INK],
            fill_opacities=[0.17] * len(regions.areas) + [0.22],
        )

    def _draw_names(self, dataset: Dataset, plane: Plane, labels: list[Any]) -> None:
        places, codes = plane.places(dataset), class_codes(dataset)
        named = np.unique(codes)[: MOST_NAMED * (len(labels) <= MOST_NAMED)]
        x, y = np.reshape([np.median(places[codes == code], axis=0) for code in named], (-1, 2)).T
        texts = np.array([shortened(label_text(labels[code])) for code in named], str)
        put(self.names, x=x, y=y, text=texts)

    def clear(self) -> None:
        if self._drawn is not None:
            self._drawn = self.regions = None
            theme.clear(self.areas, self.names)
