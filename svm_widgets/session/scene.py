"""All that the views show at one moment."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from svm_widgets.datasets import Dataset
    from svm_widgets.session.experiment import Experiment
    from svm_widgets.session.plane import Plane
    from svm_widgets.traces.frame import Frame
    from svm_widgets.traces.notation import Notation

PHASES = ("choose", "solve", "clip", "update")


@dataclass(frozen=True)
class Scene:
    """A frame, with the data that it was fitted to and the words to describe it in.

    In slow motion `frame` is the step being taken and `phase` is one of `PHASES`.
    `check` is the last frame of cvxopt's solve of the same problem, while that is asked for.
    A `fleeting` scene is replaced too soon for anyone to read text in it.
    """

    frame: Frame
    notation: Notation
    dataset: Dataset
    phase: str | None = None
    check: Frame | None = None
    plane: Plane | None = None
    fleeting: bool = False
    experiment: Experiment | None = None
    """What the frame is a step of. Every scene that a board draws has it."""

    @cached_property
    def standing(self) -> Frame:
        """The iterate that the solver stands on: the previous one until the update phase."""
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
