"""What a variant declares, and how a solution of its dual becomes the textbook's model."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.dual import Dual, Readout
from svm_widgets.errors import Unsolvable
from svm_widgets.variants.geometry import Geometry, radius_squared, rho
from svm_widgets.variants.measures import Measure

Task = Literal["classification", "regression", "novelty"]

# How far a one-class edge is moved outwards, relative to the terms of the decision function.
ROUNDING_ROOM = 1e-13


class Sample(NamedTuple):
    """All that a dual needs to know of the training points."""

    y: Floats
    """±1 for classes, the targets for regression, and 1 where there are no labels."""
    weight: Floats
    diagonal: Floats
    """k(x, x) of each point."""
    intercept: bool


class Loss(NamedTuple):
    """How the primal prices a point's slack."""

    name: str
    power: int = 1
    two_sided: bool = False
    hard: bool = False
    tilt: str = ""
    """The parameter, if any, that prices slack above the fit; 1 less it prices slack below."""

    def cost(self, slack: Floats) -> Floats:
        """Of each slack, at a price of 1."""
        return np.where(slack > 0, np.inf, 0.0) if self.hard else slack**self.power


class Decision(NamedTuple):
    """The decision function, gain · g(x) + offset, less k(x, x) where it is `spherical`."""

    gain: float
    offset: Any  # A number, or a column of them for several problems.
    spherical: bool = False

    def __call__(self, g: Floats, diagonal: Callable[[], Floats]) -> Floats:
        values = self.gain * g + self.offset
        return values - diagonal() if self.spherical else values


@dataclass(frozen=True, eq=False)
class Variant:
    name: str
    title: str
    task: Task
    estimator: str
    """The name of the estimator class that fits it."""
    parameters: tuple[str, ...]
    """Names in `PARAMETERS`."""
    loss: Loss
    geometry: Geometry
    measure: Measure
    """What scores, searches and the status line judge its fit by."""
    dual: Callable[..., Dual]
    """Takes a `Sample` and the `parameters` by name."""
    fixed: Mapping[str, object] = field(default_factory=dict)
    """The estimator's settings that pick this variant among those that it fits."""
    divides_by_rho: bool = False
    """Whether f is reported in units of ρ, which puts the margins at ±1."""
    no_margin: Callable[..., Unsolvable] | None = None
    """Why w = 0 has come out, where that is no answer. It takes what `dual` takes."""
    without_slack: str = ""
    """The variant that this one becomes at C = ∞, if there is one."""
    example: str = ""
    """A named data set that it can solve, if its task's first one may not do."""

    def __repr__(self) -> str:
        return f"<Variant {self.name}>"

    @property
    def optional_intercept(self) -> bool:
        return self.task != "novelty"

    @property
    def learnt_names(self) -> tuple[str, ...]:
        """The keys of `learnt`."""
        return (self.geometry.learnt.name,) if self.geometry.learnt else ()

    def ignores_origin(self, intercept: bool) -> bool:
        """Whether moving the origin of the feature space leaves the fit unchanged."""
        return intercept or self.geometry.squares_w

    def decision(self, readout: Readout) -> Decision:
        if self.task == "novelty":
            gain, is_ball = self.geometry.stretch, self.geometry.squares_w
            edge = radius_squared(readout) if is_ball else rho(readout)
            # Free support vectors lie on the edge. Rounding must not decide that they are outside.
            room = ROUNDING_ROOM * (gain * abs(readout.mu) + abs(edge))
            return Decision(gain, gain * readout.mu + room, is_ball)
        gain = -1 / readout.mu if self.divides_by_rho and readout.mu < 0 else 1.0
        return Decision(gain, gain * readout.b)

    def alpha_scale(self, readout: Readout) -> float:
        """The factor from the canonical variables to the textbook's α.

        The hard margin is solved with Σα held at 2, which stays bounded if the classes overlap.
        """
        return self.decision(readout).gain if self.geometry.by_hulls else 1.0

    def coefficient_scale(self, readout: Readout) -> float:
        """The factor from the canonical β to the reported coefficients."""
        return self.decision(readout).gain if self.divides_by_rho else 1.0

    def objectives(self, readout: Readout) -> tuple[float, float, float]:
        """The textbook's primal objective, dual objective, and the gap between them."""
        if not self.geometry.by_hulls:
            return readout.primal, 0.0 - readout.objective, readout.gap
        w_squared, rho = readout.w_squared, -readout.mu
        primal = w_squared / (2 * rho**2) if rho > 0 else np.inf
        dual = 2 / w_squared if w_squared > 0 else np.inf
        return primal, dual, max(primal - dual, 0.0)

    def learnt(self, readout: Readout) -> dict[str, float]:
        """The parameter that the solve chooses, by name; empty if there is none."""
        learnt = self.geometry.learnt
        return {learnt.name: learnt.value(readout)} if learnt else {}


def linear_price(cap: Floats) -> tuple[Floats, Floats]:
    """The caps and ridge for slack that costs `cap` per unit."""
    return cap, np.zeros(len(cap))


def squared_price(price: Floats) -> tuple[Floats, Floats]:
    """The caps and ridge for slack that costs `price` per unit squared."""
    return np.full(len(price), np.inf), 1 / (2 * price)
