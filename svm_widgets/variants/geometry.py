"""What a variant's points should keep to: a margin, a tube, a half-space or a ball."""

from collections.abc import Callable
from typing import NamedTuple

from svm_widgets.dual import Readout


def rho(readout: Readout) -> float:
    return 0.0 - readout.mu


def radius_squared(readout: Readout) -> float:
    return 2 * readout.mu + readout.w_squared


class Learnt(NamedTuple):
    """A size that the solve chooses. It comes from μ, the multiplier of the dual's Σa = total."""

    name: str
    """Frames have it under this name, and fitted estimators with a trailing underscore."""
    symbol: str
    value: Callable[[Readout], float]


class Geometry(NamedTuple):
    """Each point has a position along one axis, and slack where that is past an edge."""

    axis: str
    edge: str
    """The symbol for the first edge's position; empty if that is 0."""
    outward: tuple[float, ...]
    """For each edge: +1 if slack grows towards larger positions, −1 if towards smaller."""
    room: str
    """By how much a point meets its first constraint, with fields for its image and slack."""
    learnt: Learnt | None = None
    stretch: float = 1.0
    """The unit of the dual's slack along the axis."""
    squares_w: bool = False
    """Whether positions and the edge include ‖w‖², as a distance from w does."""
    scale_free: bool = False
    """Whether nothing fixes the scale of f, so that a notation may shrink w, b and ρ together."""
    by_hulls: bool = False
    """Whether the solver finds hull weights, which become α only once they are divided by ρ."""


UNIT_MARGIN = Geometry("y·f", "1", (-1.0,), "(yᵢfᵢ − 1 + {slack})")
HARD_MARGIN = UNIT_MARGIN._replace(room="(yᵢfᵢ − 1)", by_hulls=True)
LEARNT_MARGIN = Geometry(
    "y·f", "ρ", (-1.0,), "(yᵢfᵢ − ρ + {slack})", Learnt("rho", "ρ", rho), scale_free=True
)
HALF_SPACE = LEARNT_MARGIN._replace(axis="w·φ(x)", room="(w·{image} − ρ + {slack})")
BALL = Geometry(
    "squared distance from the centre",
    "R²",
    (1.0,),
    "(R² + {slack} − ‖{image} − w‖²)/2",
    Learnt("radius", "R", lambda readout: max(radius_squared(readout), 0.0) ** 0.5),
    stretch=2.0,
    squares_w=True,
)
TUBE = Geometry("residual y − f", "ε", (1.0, -1.0), "(ε + {slack} − yᵢ + fᵢ)")
LEARNT_TUBE = TUBE._replace(learnt=Learnt("epsilon", "ε", lambda readout: max(readout.mu, 0.0)))
NO_TUBE = TUBE._replace(edge="", room="({slack} − yᵢ + fᵢ)")
