"""What every solver is given, what it returns, and what it declares about itself."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any, NamedTuple

from svm_widgets.arrays import Floats, Indices, support_of
from svm_widgets.dual import Dual, Iterate, Readout, read_out
from svm_widgets.errors import Advice, Unsolvable
from svm_widgets.kernels import Gram
from svm_widgets.solvers.log import StepLog

USE_AUTO = Advice("Use solver='auto'.", {"solver": "auto"})


class SolverOptions(NamedTuple):
    """The solver's settings. Estimators and explorers take their defaults from here."""

    solver: str | Callable[[Iterate], Iterable[Any]] = "auto"
    selection: str | Callable[[Iterate], Any] = "second_order"
    tol: float = 1e-3
    max_steps: int | None = None
    seed: int = 0
    cache_bytes: float = 200 * 2**20


class Start(NamedTuple):
    """Where a solve begins. By default that is the cold start."""

    alpha: Floats | None = None
    """A feasible point."""
    g: Floats | None = None
    """Kβ there, if it is known."""
    travel: float = 0.0
    rounding: float = 0.0
    """The errors in that g, as a `Solution` has them."""
    is_near: bool = False
    """Whether `alpha` comes from the solution of a neighbouring problem."""
    first_step: Sequence[int] | None = None
    """Variables to move by an SMO step before the solver takes over."""


class Ending(Enum):
    CONVERGED = auto()
    """The KKT violation is within `tol`."""
    GAP_CLOSED = auto()
    """The relative duality gap is within `tol`."""
    CAP = auto()
    STALLED = auto()
    """The user's selection rule or generator has stopped making steps."""
    ROUNDING = auto()
    """float64 cannot resolve the solution."""
    NO_MARGIN = auto()
    """The dual needs a margin, and w = 0 is proven to be optimal."""


class Solution(NamedTuple):
    readout: Readout
    n_steps: int
    ending: Ending
    shortfall: str | None = None
    """After a cap or a stall: a sentence on where the solver stopped."""
    rounding: float = 0.0
    """A bound on the float64 error in g."""
    travel: float = 0.0
    """How much float32 work went into g; a solve that goes on from here must allow for it."""
    rough_error: float = 0.0
    """A bound on the float32 error that is left in g near the margin."""
    cures: tuple[Advice, ...] = ()
    """For a shortfall. `Problem.solve` adds them, since it knows the variant and the kernel."""

    @property
    def is_solved(self) -> bool:
        return self.ending in (Ending.CONVERGED, Ending.GAP_CLOSED)

    def in_float64(self, points: Indices) -> Readout:
        """The same model, with no float32 error left in g at `points`."""
        fitted, old = self.readout, self.readout.iterate
        if not self.travel:
            return fitted
        g, support = old.g.copy(), support_of(old.beta)
        g[points] = old.gram.product(points, support, old.beta[support])
        return replace(read_out(replace(old, g=g)), b=fitted.b, mu=fitted.mu)


@dataclass(frozen=True)
class Solver:
    name: str
    title: str
    caption: str
    """What one of its steps does, in a sentence."""
    run: Callable[[Dual, Gram, SolverOptions, Start, StepLog | None], Solution]
    refusal: Callable[[Dual], Unsolvable | None] = lambda _: None
    """Why it does not apply to a dual, with the cures."""
    takes_smo_steps: bool = False
    """Whether `selection` applies, and steps can be chosen by hand."""
    finds_support: bool = True
    """Whether α > 0 marks the support vectors at its end. If not, α only tends to 0 for others."""
    aim: Callable[[Callable[[int], Iterate], int], Floats] | None = None
    """The α that a step heads for, given the iterate at each step and that step's number."""
    target: str = ""
    """What the step's picture calls that α."""
