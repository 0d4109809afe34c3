"""One draw of the data view: all that its layers share, each part worked out at most once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svm_widgets.arrays import Floats, Indices, Mask
from svm_widgets.session.plane import Plane
from svm_widgets.session.preparation import grid_inputs
from svm_widgets.session.projection import AUTO
from svm_widgets.session.scene import Scene, Setup
from svm_widgets.traces.frame import Frame
from svm_widgets.viewdata import data, exact_axis
from svm_widgets.viewdata.exact_axis import Window
from svm_widgets.viewdata.margin import LinearSpace, linear_space
from svm_widgets.viewdata.outlines import Contours
from svm_widgets.viewdata.points import DrawnPoints, places_on

FIT_LAYERS = ("regions", "boundary", "margins", "support")
# "auto" numbers the points, and draws slack lines, up to this many.
MOST_NUMBERED, MOST_SLACK_LINES = 10, 20
# A view of less than this many pixels across gets a shorter key and lighter marks.
COMPACT = 300


def layers_on(setup: Setup) -> frozenset[str]:
    """The `layers` setting with "auto" spelt out. That goes by the solved model, not the step."""
    display, experiment = setup.display, setup.experiment
    if AUTO not in (names := display.layer_names):
        return names
    solved = experiment.frame(experiment.last_step)
    has_probability = experiment.settings.others.get("probability") is True
    suits = {
        **dict.fromkeys(FIT_LAYERS, True),
        "slack": solved is not None and data.has_slack(solved).sum() <= MOST_SLACK_LINES,
        "numbers": len(experiment.rows) <= MOST_NUMBERED,
        "guess": display.guess is not None,
        "probability": has_probability and experiment.dataset.classes is not None,
    }
    return names - {AUTO} | {name for name in suits if suits[name]}


@dataclass(frozen=True, eq=False)
class Canvas:
    """Places are in the units of the axes."""

    setup: Setup
    points: DrawnPoints
    layers: frozenset[str]
    size: tuple[float, float]
    """That of the whole view, in pixels."""
    plane: Plane
    plot_size: tuple[float, float]
    edge_by_hand: float | None = None
    is_dragging: bool = False

    @property
    def has_fit(self) -> bool:
        return isinstance(self.setup, Scene)

    @property
    def shows_fit(self) -> bool:
        return self.has_fit and not self.setup.display.hides_fit

    @property
    def scene(self) -> Scene:
        assert isinstance(self.setup, Scene)
        return self.setup

    @property
    def frame(self) -> Frame:
        return self.scene.current

    @property
    def solved(self) -> Frame:
        assert self.points.solved is not None
        return self.points.solved

    @property
    def is_compact(self) -> bool:
        return self.size[0] < COMPACT

    @property
    def shades_target(self) -> bool:
        """Whether no axis is left for a regression's target, so that colour has to show it."""
        return self.setup.dataset.task == "regression" and self.plane.upwards == "feature"

    @cached_property
    def pixel(self) -> Floats:
        """The width and height of one pixel."""
        return self.plane.size / self.plot_size

    @cached_property
    def marker_area(self) -> int:
        """That of a support vector's marker, in square pixels. It shrinks in a crowd."""
        room = self.size[0] * self.size[1] / max(len(self.points.rows), 1)
        return 2 * round(np.clip(76 * (room / 5000) ** 0.4, 14, 150) / 2)

    @property
    def halo(self) -> float:
        """The radius, in pixels, of a ring that goes round all of a point's other marks."""
        return 6 + 1.25 * self.marker_area**0.5

    def inset(self, place: Floats, width: float) -> Floats:
        """The nearest centre at which a line of text, `width` pixels wide, is all on the plot."""
        room = self.plane.size / 2 - np.array([width / 2 + 3, 11]) * self.pixel
        return place.clip(self.plane.middle - room, self.plane.middle + room)

    @property
    def space(self) -> LinearSpace:
        """For the layers that need a linear fit."""
        space = linear_space(self.points.data, self.plane)
        assert space is not None
        return space

    @cached_property
    def places(self) -> Floats:
        """Where each row of the data is; NaN for one that has no place."""
        if isinstance(self.plane, Window):
            return exact_axis.places(self.frame, self.plane, self.points)
        return places_on(self.plane, self.points.data.dataset)

    @cached_property
    def held_out_places(self) -> Floats | None:
        if isinstance(self.plane, Window):
            return exact_axis.held_out_places(self.frame, self.plane, self.points)
        held_out = self.points.held_out
        return None if held_out is None else self.plane.places(held_out)

    @cached_property
    def rows(self) -> Indices:
        """The rows that are on screen."""
        rows = self.points.rows
        return (
            rows[np.isfinite(self.plane.across[rows])] if isinstance(self.plane, Window) else rows
        )

    @cached_property
    def spots(self) -> Floats:
        """Where each point of the problem is."""
        return self.places[self.setup.experiment.rows]

    @cached_property
    def is_drawn(self) -> Mask:
        """Which points of the problem are on screen."""
        return self.points.is_drawn[self.setup.experiment.rows]

    @property
    def inputs(self) -> Floats:
        """The nodes of the plane's grid, as the SVM sees them."""
        return grid_inputs(self.points.data, self.plane)

    @cached_property
    def values(self) -> Floats:
        """f at `inputs`."""
        return self.frame.f_at(self.inputs)

    @cached_property
    def paths(self) -> data.FitPaths:
        if self.shades_target:
            return data.relief(self.plane, self.values, self.points.target_levels)
        level = data.edge_level(self.frame, self.setup.notation, self.edge_by_hand)
        if isinstance(self.plane, Window):
            return exact_axis.picture(self.frame, self.plane, level)
        return data.picture(self.frame, self.plane, self.values, level)

    def outline(self, values: Floats) -> Floats:
        """The boundary, curve or level lines of another model, whose f at `inputs` is given."""
        if self.shades_target:
            return data.relief(self.plane, values, self.points.target_levels).margins[0]
        if self.plane.shows_target:
            return data.graph(self.plane, values)
        return Contours(self.plane, values).line(0.0)
