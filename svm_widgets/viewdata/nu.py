"""What ν promises: share of margin errors ≤ ν ≤ share of support vectors."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dpstrf
from scipy.optimize import linprog

from svm_widgets.dual import Dual
from svm_widgets.estimators.problems import Problem
from svm_widgets.session.experiment import Experiment
from svm_widgets.traces.frame import Frame
from svm_widgets.traces.notation import Notation, number
from svm_widgets.traces.optimality import tolerance
from svm_widgets.traces.shown import Shown
from svm_widgets.variants import Sample
from svm_widgets.variants.classification import largest_nu

# Past these the linear programme for the smallest ν would hold up a drag.
MAX_POINTS = 500
MAX_RANK = 30


@dataclass(frozen=True)
class Shares:
    """Shares of the total sample weight."""

    errors: float
    bounded: float
    support: float
    equivalent: str
    """The setting that gives the same fit without the ν trick, or else the learnt value."""


def feasible_range(problem: Problem) -> tuple[float | None, float]:
    """The least and the largest ν with a solution, whatever the problem's own ν is.

    The least is None where it would take too long to find.
    """
    if not problem.variant.geometry.scale_free:  # Only a margin can shrink to nothing.
        return 0.0, 1.0
    y, gram = problem.split.y, problem.gram
    largest = largest_nu(Sample(y, problem.weight, gram.diagonal, problem.intercept))
    if len(y) > MAX_POINTS:
        return None, largest
    dual = problem.with_parameter("nu", largest).dual
    return smallest_nu(gram.block(np.arange(len(y))), dual), largest


def range_text(least: float | None, largest: float) -> str:
    """Both ends are rounded inwards, so that each can be used."""
    high = f"{math.floor(100 * largest + 1e-9) / 100:g}" if largest >= 0.01 else number(largest)
    if least is None:
        return f"feasible ν: up to {high}"
    if least >= largest - 1e-9:
        return "no ν is feasible"
    return f"feasible ν: {math.floor(100 * least + 1e-6) / 100 + 0.01 if least else 0:g} to {high}"


def posed(experiment: Experiment) -> Problem | None:
    """The problem on screen, even if it has no solution; None if its points make none."""
    if experiment.trace is not None:
        return experiment.trace.problem
    try:
        data = experiment.data
        _, problems = experiment.settings.model().pose(data.X, experiment.dataset.y, data.weight)
        return problems.set_up(problems.splits[problems.position_of(experiment.classes)])
    except ValueError:
        return None


def shares(frame: Frame, notation: Notation) -> Shares:
    dual, weight = frame.trace.dual, frame.trace.weight
    is_error = dual.per_point(frame.readout.slack) > tolerance(frame)
    errors, bounded, support = (
        float(weight[members].sum() / weight.sum())
        for members in (is_error, frame.role == "bounded", frame.role != "inactive")
    )
    return Shares(errors, bounded, support, _equivalent(frame, notation))


def _equivalent(frame: Frame, notation: Notation) -> str:
    (value,) = frame.variant.learnt(frame.readout).values()
    *_, (symbol, size) = Shown(frame, notation).offsets.items()
    learnt = f"{symbol} = {number(size)}"
    if not frame.is_last:
        return f"{learnt} so far"
    if frame.epsilon is not None:
        return f"As ε-SVR with {learnt}"
    if frame.variant.divides_by_rho and value > 0:
        setting = (
            f"λ = nρ = {number(value)}" if notation.unit_box else f"C = 1/ρ = {number(1 / value)}"
        )
        return f"As C-SVC with {setting}"
    return f"The solve chose {learnt}"


def smallest_nu(K: np.ndarray, dual: Dual) -> float | None:
    """The ν at and below which w = 0, or None where it would take too long to find.

    It is the largest share of weight that can be spread over the points so that w cancels.
    """
    factor, pivots, rank, _ = dpstrf(K, tol=1e-12 * np.abs(K.diagonal()).max())
    if rank == dual.n_points:
        return 0.0
    features = np.triu(factor[:rank])[:, np.argsort(pivots)]
    # An indefinite kernel has no features, and its factor does not reproduce it.
    if rank > MAX_RANK or np.abs(features.T @ features - K).max() > 1e-8 * np.abs(K).max():
        return None
    features /= np.abs(features).max(axis=1, keepdims=True)
    equalities = np.vstack([features, np.ones((int(dual.balanced), dual.n_points))]) * dual.sign
    result = linprog(
        -np.ones(dual.n_points),
        A_eq=equalities,
        b_eq=np.zeros(len(equalities)),
        bounds=np.column_stack([np.zeros(dual.n_points), dual.upper]),
    )
    return abs(float(result.fun / dual.upper.sum())) if result.success else None
