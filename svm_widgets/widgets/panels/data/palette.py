"""The colour and the name of each class, and the colour of each point."""

import numpy as np

from svm_widgets.datasets import Dataset
from svm_widgets.session.plane import class_codes
from svm_widgets.viewdata.canvas import Canvas
from svm_widgets.viewdata.points import DrawnPoints, class_names
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.theme import SIGNS


def class_colors(points: DrawnPoints) -> list[str]:
    """The two sides of the problem on screen are blue and orange, as in every other view."""
    classes = points.data.dataset.classes
    count = 0 if classes is None else len(classes)
    colors = [theme.CLASS_COLORS[code % len(theme.CLASS_COLORS)] for code in range(count)]
    for code, color in zip(points.sides, SIGNS, strict=True):
        if code is not None:
            colors[code] = color
    return colors


def short_class_names(canvas: Canvas) -> list[str]:
    return class_names(canvas.setup.dataset, int(np.clip(canvas.size[0] / 24, 8, 24)))


def point_colors(canvas: Canvas, dataset: Dataset, rows: np.ndarray | slice) -> list[str]:
    """A colour for each of these rows, or a single one for all."""
    if dataset.classes is not None:
        return picked(class_colors(canvas.points), class_codes(dataset, rows))
    if canvas.shades_target and dataset.y is not None:
        bands = canvas.points.target_levels.searchsorted(dataset.y[rows])
        return picked(theme.TARGET_COLORS, bands)
    return [theme.MUTED]


def picked(palette: list[str], codes: np.ndarray) -> list[str]:
    chosen = codes.tolist() or [0]
    return [palette[code] for code in (chosen[:1] if len(set(chosen)) == 1 else chosen)]
