"""One row per training point, in one notation's symbols and units."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from svm_widgets.traces.notation import Notation
from svm_widgets.traces.optimality import solver_units, standing
from svm_widgets.viewdata.loss import prices

if TYPE_CHECKING:
    from svm_widgets.datasets import Dataset
    from svm_widgets.traces.frame import Frame
    from svm_widgets.variants.symbols import Symbols


def exact_symbols(frame: Frame, notation: Notation) -> Symbols:
    """The notation's symbols, with a slack per side where the sides cannot share one."""
    symbols = notation.symbols(frame.variant)
    is_even = len(set(prices(frame))) == 1 and not frame.trace.dual.squared
    return symbols if is_even else symbols.with_slack_per_side()


def slack_multipliers(frame: Frame, notation: Notation) -> dict[str, np.ndarray]:
    """The multipliers of ξ ≥ 0, by name: what the dual variables leave of their caps."""
    dual = frame.trace.dual
    if np.isinf(dual.upper[0]):
        return {}
    symbols, factor = exact_symbols(frame, notation), notation.factor(frame)
    spare = factor * (dual.upper - _net(frame)).reshape(-1, dual.n_points)
    if symbols.shares_slack:
        return {symbols.slack_multipliers[0]: spare.min(axis=0)}
    return dict(zip(symbols.slack_multipliers, spare, strict=False))


def columns(frame: Frame, notation: Notation, dataset: Dataset) -> dict[str, np.ndarray]:
    """The table, by heading. `f` is in the units of ξ, so ν-SVC's is not divided by ρ."""
    trace, variant = frame.trace, frame.variant
    state, units = standing(frame, notation), solver_units(frame, notation)
    table: dict[str, np.ndarray] = {"point": trace.rows}
    if variant.task == "classification" and dataset.y is not None:
        table["class"] = dataset.y[trace.rows].astype(object)
    elif variant.task == "regression":
        table["y"] = trace.y
    gain = variant.coefficient_scale(frame.readout)
    table["f"] = frame.decision * units.level / gain
    multipliers = units.multiplier * _net(frame).reshape(-1, trace.dual.n_points)
    table |= zip(notation.symbols(variant).multipliers, multipliers, strict=False)
    table |= slack_multipliers(frame, notation)
    # Rounding leaves a point on its edge with a slack like 1e-16.
    rounding = 1e-11 * np.abs(state.position).max()
    if not variant.loss.hard:
        table["ξ"] = state.slack * (state.slack > rounding)
    table["role"] = frame.role
    table["violation"] = state.violation * (state.violation > rounding)
    return table


def sorted_points(column: np.ndarray, descending: bool) -> np.ndarray:
    """The points sorted by one column; ties stay in the order of their rows."""
    ranks = np.unique(column.astype(str) if column.dtype == object else column, return_inverse=True)
    return np.argsort(-ranks[1] if descending else ranks[1], kind="stable")


def _net(frame: Frame) -> np.ndarray:
    """The dual variables, less what the two of a point have in common when ε is 0."""
    dual, iterate = frame.trace.dual, frame.iterate
    return np.maximum(dual.sign * dual.per_variable(iterate.beta), 0.0)
