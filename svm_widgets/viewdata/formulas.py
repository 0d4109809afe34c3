"""The numbers that go with the formulas: settings, objective terms and optimality conditions."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from svm_widgets.kernels import KERNELS
from svm_widgets.traces.notation import Notation, number, subscript
from svm_widgets.traces.optimality import solver_units, standing, tolerance
from svm_widgets.variants.formulas import Formulas
from svm_widgets.viewdata.table import exact_symbols, slack_multipliers

if TYPE_CHECKING:
    from svm_widgets.traces.frame import Frame

MAX_SHOWN_WEIGHTS = 6


@dataclass(frozen=True)
class Condition:
    """One optimality condition, and the number that tests it at this iterate."""

    source: str
    statement: str
    reading: str
    holds: bool


def formulas(frame: Frame, notation: Notation) -> Formulas:
    trace = frame.trace
    return Formulas(
        frame.variant,
        exact_symbols(frame, notation),
        unit_box=notation.unit_box,
        intercept=trace.dual.balanced,
        weighted=bool(np.any(trace.weight != 1)),
        kernel=_kernel_name(frame),
        kernel_gamma=notation.kernel_gamma,
    )


def _kernel_name(frame: Frame) -> str:
    kernel = frame.trace.model.kernel
    return kernel if isinstance(kernel, str) else ""


def _kernel_symbols(frame: Frame, notation: Notation) -> dict[str, str]:
    """The letter of each parameter that the kernel has."""
    letters = {"gamma": notation.kernel_gamma, "degree": "d", "coef0": "c₀"}
    return {name: letters[name] for name in KERNELS.get(_kernel_name(frame), ())}


def settings(frame: Frame, notation: Notation) -> str:
    """The values of the letters in the formulas."""
    trace = frame.trace
    values = {"n": float(trace.dual.n_points)}
    if np.any(trace.weight != 1):
        values["M = Σmᵢ"] = trace.weight.sum()
    for name in frame.variant.parameters:
        value = getattr(trace.model, name)
        if name == "C" and notation.unit_box:
            name, value = "lam", 1 / value
        values[notation.label(name)] = value
    for name, letter in _kernel_symbols(frame, notation).items():
        values[letter] = getattr(trace.kernel, name)
    return ", ".join(f"{name} = {number(value)}" for name, value in values.items())


def primal_terms(frame: Frame, notation: Notation) -> str:
    """The primal objective, split into the regulariser and the rest."""
    scale = notation.units(frame).objective
    total = scale * frame.primal_objective
    if frame.variant.loss.hard or frame.variant.learns == "radius":
        return f"Objective {number(total, 4)}"
    norm = scale * frame.readout.w_squared / 2
    rest = "the rest" if frame.variant.learns else "slack"
    sign = "−" if total < norm * (1 - 1e-12) else "+"
    return (
        f"Objective {number(total, 4)} = {number(norm, 4)} from ‖w‖² "
        f"{sign} {number(abs(round(total - norm, 12)), 4)} from {rest}"
    )


def saddle(frame: Frame, notation: Notation) -> str:
    scale = notation.units(frame).objective
    low, high = (number(scale * end, 4) for end in (frame.dual_objective, frame.primal_objective))
    where = f"at {low}" if low == high else f"between {low} (dual) and {high} (primal)"
    return f"The saddle point lies {where}"


def dual_value(frame: Frame, notation: Notation) -> str:
    scale = notation.units(frame).objective
    return (
        f"Dual objective −D = {number(scale * frame.dual_objective, 4)}; "
        f"the gap to the primal is {number(scale * frame.gap, 2)}"
    )


def solution(frame: Frame, notation: Notation) -> str:
    """w where it can be written out, and the offsets."""
    level, readout = solver_units(frame, notation).level, frame.readout
    parts = [_w(frame, notation)]
    if frame.trace.dual.balanced:
        b = frame.intercept / frame.variant.coefficient_scale(readout)
        parts.append(f"b = {number(level * b)}")
    for name, value in frame.variant.learnt(readout).items():
        parts.append(f"{notation.label(name)} = {number(level * value)}")
    return ", ".join(parts)


def _w(frame: Frame, notation: Notation) -> str:
    level, trace = solver_units(frame, notation).level, frame.trace
    norm = f"‖w‖ = {number(level * np.sqrt(max(frame.readout.w_squared, 0)))}"
    if trace.model.kernel != "linear":
        return norm
    w = level * frame.iterate.beta @ trace.X
    more = ", …" if len(w) > MAX_SHOWN_WEIGHTS else ""
    return f"w = ({', '.join(map(number, w[:MAX_SHOWN_WEIGHTS]))}{more})"


def conditions(frame: Frame, notation: Notation) -> list[Condition]:
    """Stationarity and complementary slackness.

    Where slack has a linear price, the two slackness sums add up to the duality gap.
    """
    dual, readout, alpha = frame.trace.dual, frame.readout, frame.iterate.alpha
    variant, units, accepted = frame.variant, solver_units(frame, notation), tolerance(frame)
    symbols = exact_symbols(frame, notation)
    each = [subscript(symbol, "i") for symbol in dict.fromkeys(symbols.multipliers)]
    a, xi = each[0], subscript(symbols.slacks[0], "i")
    label = "yᵢ" if variant.task == "classification" else ""
    signed = f"({each[0]} − {each[1]})" if dual.paired else label + a
    both = f"({each[0]} + {each[1]})" if dual.paired else a
    divisor = "/λ" if notation.unit_box and "C" in variant.parameters else ""
    size = units.multiplier * alpha.sum()

    found = [
        Condition("∂L/∂w", f"w = Σ {signed} {_image(frame)}{divisor}", _w(frame, notation), True)
    ]
    if dual.balanced:
        balance = units.multiplier * (dual.sign * alpha).sum()
        holds = abs(balance) <= 1e-9 * size + 1e-15 * units.multiplier
        found.append(Condition("∂L/∂b", f"Σ {signed} = 0", number(balance, 2), holds))
    edge = standing(frame, notation).edges[0]
    if variant.learns and dual.total is not None:
        total = units.multiplier * dual.total
        holds = abs(size - total) <= 1e-9 * total
        statement = f"Σ {both} = {number(total)}"
        found.append(Condition(f"∂L/∂{edge.name}", statement, number(size), holds))

    spare = slack_multipliers(frame, notation)
    beta = subscript(next(iter(spare)), "i") if spare else ""
    if spare:
        least = min(values.min() for values in spare.values())
        used = f"{each[0]} + {each[1]}" if symbols.shares_slack else a
        statement = f"{used} + {beta} = {notation.cap(frame, slice(dual.n_points))}"
        found.append(Condition("∂L/∂ξ", statement, f"least {beta} = {number(least)}", least >= 0))
    elif dual.squared:
        miss = np.abs(readout.slack - dual.ridge * alpha)
        weight = "mᵢ" if np.any(frame.trace.weight != 1) else ""
        statement = f"{a} = {number(edge.stiffness)} {weight}{xi}"
        reading = f"off by {number(units.multiplier * (miss / dual.ridge).max(), 2)} at most"
        found.append(Condition("∂L/∂ξ", statement, reading, bool(miss.max() <= accepted)))

    def slackness(statement: str, multiplier: np.ndarray, room: np.ndarray) -> Condition:
        reading = f"sum = {number(units.objective * (multiplier * room).sum(), 2)}"
        holds = not np.any((multiplier > 0) & (room > accepted))
        return Condition("slackness", statement, reading, holds)

    room = readout.slack - readout.shortfall
    found.append(slackness(f"{a} {_room(frame, edge.name, xi)} = 0", alpha, room))
    if spare:
        found.append(slackness(f"{beta} {xi} = 0", dual.upper - alpha, readout.slack))
    return found


def _image(frame: Frame) -> str:
    """A point in feature space."""
    return "xᵢ" if frame.trace.model.kernel == "linear" else "φ(xᵢ)"


def _room(frame: Frame, edge: str, slack: str) -> str:
    """By how much a point's first constraint is met."""
    variant = frame.variant
    if frame.trace.dual.paired:
        return f"({f'{edge} + ' if edge else ''}{slack} − yᵢ + fᵢ)"
    if variant.learns == "radius":
        return f"({edge} + {slack} − ‖{_image(frame)} − w‖²)/2"
    value = "yᵢfᵢ" if variant.task == "classification" else f"w·{_image(frame)}"
    return f"({value} − {edge}{'' if variant.loss.hard else f' + {slack}'})"


def scikit_learn_names(frame: Frame, notation: Notation) -> list[tuple[str, str]]:
    """Each symbol of the formulas, and where a fitted estimator keeps it."""
    variant = frame.variant
    names = [
        ("λ", "1 / C") if name == "C" and notation.unit_box else (notation.label(name), name)
        for name in variant.parameters
    ]
    names += [(letter, name) for name, letter in _kernel_symbols(frame, notation).items()]
    shrunk = notation.units(frame).level != 1
    scaled = "{} / ρ" if variant.learns == "rho" and variant.divides_by_rho else "{}"
    scaled = "n {}" if shrunk and scaled == "{}" else scaled
    symbols = notation.symbols(variant)
    coefficient = symbols.multiplier if variant.task == "novelty" else symbols.coefficient
    names.append((scaled.format(coefficient), "dual_coef_"))
    if frame.trace.dual.balanced:
        names.append((scaled.format("b"), "intercept_"))
    elif variant.task == "novelty" and variant.learns == "rho":
        names.append((scaled.format("ρ"), "offset_"))
    if frame.trace.model.kernel == "linear":
        names.append((scaled.format("w"), "coef_"))
    method = "predict" if variant.task == "regression" else "decision_function"
    return [*names, (scaled.format("f"), method), ("support vectors", "support_")]
