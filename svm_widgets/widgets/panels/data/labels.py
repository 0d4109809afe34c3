"""The words of the data view: its key, and remarks on what the picture leaves out."""

import numpy as np

from svm_widgets.session.plane import Plane
from svm_widgets.session.preparation import is_defined
from svm_widgets.session.scene import Scene
from svm_widgets.traces.notation import number
from svm_widgets.viewdata.axes import sample_note
from svm_widgets.viewdata.points import DrawnPoints
from svm_widgets.widgets.panels.data.palette import shades_target
from svm_widgets.widgets.panels.data.points import Points
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.legend import Legend

Entries = list[tuple[str, str]]


class DataWords:
    def __init__(self, points: Points, compact: bool) -> None:
        self.points, self.compact = points, compact
        self.key = Legend(190 if compact else 360)
        self.remarks = theme.text(self.key.mark.scales, theme.LABEL, default_size=13, x_offset=6)

    def draw(
        self, cast: DrawnPoints, plane: Plane, of_fit: Entries, has_ties: bool = False
    ) -> None:
        """`of_fit` is the fit's part of the key, and empty if there is no fit."""
        if shades_target(cast.data.dataset, plane):
            self.key.draw(_target_key(cast))
        else:
            self.key.draw(([] if self.compact and of_fit else self.points.key()) + of_fit)
        above = self._on_surface(cast, plane) if of_fit and not plane.is_exact else []
        lines = [
            *zip((0.97, 0.91), above, strict=False),
            *zip((0.03, 0.09), self._on_points(cast, plane, has_ties), strict=False),
        ]
        if lines or len(self.remarks.x):
            y, text = np.array([y for y, _ in lines]), np.array([text for _, text in lines], str)
            theme.put(self.remarks, x=np.zeros(len(y)), y=y, text=text)

    def _on_surface(self, cast: DrawnPoints, plane: Plane) -> list[str]:
        remarks = []
        if plane.is_slice:
            within = f" of f in {len(plane.projection.origin):,} dimensions"
            remarks.append("A slice" + within * (not self.compact))
        if not is_defined(cast.data, plane):
            remarks.append("Outside the data's range, f is as at its edge")
        return remarks

    def _on_points(self, cast: DrawnPoints, plane: Plane, has_ties: bool) -> list[str]:
        points = self.points
        in_all = len(points.rows if plane.is_exact else cast.data.train_rows)
        tie = "▓ tie" if cast.classes and len(cast.classes) == 2 else "▓ no class or several"
        outside = plane.count_outside(points.places)
        facts = [
            f"{outside:,} off the chart" * (outside > 0),
            "◇ held out" * (len(points.held_out.x) > 0),
            tie * has_ties,
        ]
        lines = [sample_note(points.count, in_all), " · ".join(filter(None, facts))]
        return [line for line in lines if line]


def _target_key(cast: DrawnPoints) -> Entries:
    """The shades of f and of the targets, with the level between each two."""
    entries = [("■", theme.TARGET_COLORS[0])]
    for level, color in zip(cast.target_levels, theme.TARGET_COLORS[1:], strict=False):
        text = f"{number(level / 1000)}k" if 1e4 <= abs(level) < 1e6 else number(level)
        entries += [(text, theme.INK), ("■", color)]
    return entries


def fit_key(scene: Scene, has_margins: bool) -> Entries:
    frame, notation = scene.frame, scene.notation
    symbol = notation.symbols(frame.variant).multipliers[0][0]
    if np.isfinite(frame.trace.dual.upper[0]):
        cap = notation.cap(frame).removeprefix("the ")
        entries = [f"○ 0<{symbol}<{cap}", f"□ {symbol}={cap}"]
    else:
        entries = [f"○ {symbol}>0"]
    is_learnt = notation.unit_box and frame.variant.learns == "rho"
    edge = "┅ f±ε" if frame.variant.task == "regression" else "┅ f=±ρ" if is_learnt else "┅ f=±1"
    return [(text, theme.INK) for text in entries + [edge] * has_margins]
