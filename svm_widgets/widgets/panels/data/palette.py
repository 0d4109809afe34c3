"""The colour of each point and region of the data view."""

from svm_widgets.datasets import Dataset
from svm_widgets.session.plane import Plane, class_codes
from svm_widgets.viewdata.points import DrawnPoints
from svm_widgets.widgets.toolkit import theme


def class_colors(cast: DrawnPoints) -> list[str]:
    """The two sides of the problem on screen are blue and orange, as in every other view."""
    classes = cast.data.dataset.classes
    count = 0 if classes is None else len(classes)
    colors = [theme.CLASS_COLORS[code % len(theme.CLASS_COLORS)] for code in range(count)]
    for code, color in zip(cast.sides, (theme.POSITIVE, theme.NEGATIVE), strict=True):
        if code is not None:
            colors[code] = color
    return colors


def shades_target(dataset: Dataset, plane: Plane) -> bool:
    """Whether no axis is left for a regression's target, so that colour has to show it."""
    return dataset.task == "regression" and plane.upwards == "feature"


def point_colors(cast: DrawnPoints, plane: Plane, points: Dataset) -> list[str]:
    """A colour for each of `points`, or a single one for all."""
    if points.classes is not None:
        palette, codes = class_colors(cast), class_codes(points)
    elif shades_target(points, plane) and points.y is not None:
        palette, codes = theme.TARGET_COLORS, cast.target_levels.searchsorted(points.y)
    else:
        return [theme.MUTED]
    return [palette[code] for code in (codes[:1] if len(set(codes.tolist())) == 1 else codes)]
