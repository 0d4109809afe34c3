"""All that the views show at one moment."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from svm_widgets.datasets import Dataset
from svm_widgets.session.display import Display
from svm_widgets.session.experiment import Experiment
from svm_widgets.session.fitter import STOPPED
from svm_widgets.session.plane import Plane
from svm_widgets.traces.frame import Frame
from svm_widgets.traces.notation import NOTATIONS, Notation
from svm_widgets.traces.steps import PHASES


@dataclass(frozen=True)
class Setup:
    """One model's points and settings, which can be drawn whether or not it has a fit."""

    experiment: Experiment
    plane: Plane
    display: Display

    @property
    def dataset(self) -> Dataset:
        return self.experiment.dataset

    @property
    def is_stopped(self) -> bool:
        """Whether the user has stopped the solve, and with it all other work."""
        return self.experiment.error == STOPPED

    @property
    def notation(self) -> Notation:
        return NOTATIONS[self.display.notation]


@dataclass(frozen=True)
class Scene(Setup):
    """A setup that has a fit, at one step of its solve.

    In slow motion `frame` is the step being taken and `phase` is one of `PHASES`.
    `check` is the last frame of cvxopt's solve of the same problem, while that is asked for.
    A `fleeting` scene is replaced too soon for anyone to read text in it.
    """

    frame: Frame
    phase: str | None = None
    check: Frame | None = None
    fleeting: bool = False

    @cached_property
    def current(self) -> Frame:
        """The iterate to draw: in slow motion, the previous one until the update phase."""
        if self.phase in (None, PHASES[-1]):
            return self.frame
        return self.frame.trace[self.frame.step - 1]

    @property
    def spotlight(self) -> list[int]:
        """The points of the SMO step on screen. The solved model is shown without any."""
        frame = self.frame
        if frame.kind not in ("pair", "single") or (
            frame.is_last and not frame.by_hand and self.phase is None
        ):
            return []
        return list(dict.fromkeys(int(point) for point in frame.moved_points))


def first_solved(setups: Sequence[Setup]) -> Setup:
    """What a view that compared models share is given to draw."""
    return next((each for each in setups if isinstance(each, Scene)), setups[0])
