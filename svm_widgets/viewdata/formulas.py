"""The numbers that go with the formulas: settings, objective terms and optimality conditions."""

from dataclasses import dataclass

import numpy as np

from svm_widgets.kernels import KERNELS
from svm_widgets.kernels.linear import Linear
from svm_widgets.traces.frame import Frame
from svm_widgets.traces.notation import Notation, number, subscript
from svm_widgets.traces.optimality import edges_of, tolerance
from svm_widgets.traces.shown import Shown
from svm_widgets.variants.formulas import Formulas
from svm_widgets.viewdata.kernel import MAX_WRITTEN, kernel_block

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
        notation.symbols(frame.variant),
        unit_box=notation.unit_box,
        intercept=trace.dual.balanced,
        weighted=bool(np.any(trace.weight != 1)),
        kernel="affine" if Shown(frame, notation).constant else _kernel_name(frame),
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
        value = trace.problem.parameters[name]
        if name == "C" and notation.unit_box:
            name, value = "lam", 1 / value
        values[notation.label(name)] = value
    for name, letter in _kernel_symbols(frame, notation).items():
        values[letter] = getattr(trace.kernel, name)
    if constant := Shown(frame, notation).constant:
        values["s"] = constant
    return ", ".join(f"{name} = {number(value)}" for name, value in values.items())


def primal_terms(frame: Frame, notation: Notation) -> str:
    """The primal objective, split into the regulariser and the rest."""
    shown, geometry = Shown(frame, notation), frame.variant.geometry
    total = shown.primal_objective
    if not shown.slacks or geometry.squares_w:
        return f"Objective {number(total, 4)}"
    norm = shown.units.objective * frame.readout.w_squared / 2
    name = "(λ/2)‖w‖²" if notation.unit_box and "C" in frame.variant.parameters else "½‖w‖²"
    rest = total - norm if abs(total - norm) > 1e-11 * norm else 0.0
    return (
        f"Objective {number(total, 4)} = {number(norm, 4)} from {name} {'−' if rest < 0 else '+'} "
        f"{number(abs(rest), 4)} from {'the rest' if geometry.learnt else 'slack'}"
    )


def saddle(frame: Frame, notation: Notation) -> str:
    shown = Shown(frame, notation)
    low, high = number(shown.dual_objective, 4), number(shown.primal_objective, 4)
    where = f"at {low}" if low == high else f"between {low} (dual) and {high} (primal)"
    return f"The saddle point lies {where}"


def dual_value(frame: Frame, notation: Notation) -> str:
    shown = Shown(frame, notation)
    return (
        f"Dual objective −D = {number(shown.dual_objective, 4)}; "
        f"the gap to the primal is {number(shown.gap)}"
    )


def dual_numbers(frame: Frame, notation: Notation) -> list[list[str]]:
    """Of few points: the dual's matrix in row order, with each row's y and multipliers."""
    trace, shown = frame.trace, Shown(frame, notation)
    if len(trace.y) > MAX_WRITTEN:
        return []
    name, matrix = "K", kernel_block(trace, np.arange(len(trace.y)))
    if frame.variant.task == "classification" and not trace.dual.paired:
        name, matrix = "Q", matrix * np.outer(trace.y, trace.y)
    columns = {} if frame.variant.task == "novelty" else {"y": trace.y}
    columns |= shown.multipliers
    values = np.column_stack([matrix, *columns.values()])
    rows = (
        [str(row), *(number(v, 4) for v in line)]
        for row, line in zip(trace.rows, values, strict=True)
    )
    return [[name, *map(str, trace.rows), *columns], *rows]


def expansion(frame: Frame, notation: Notation) -> str:
    """Of few points: f written out, with a term for each support vector."""
    trace, shown = frame.trace, Shown(frame, notation)
    decision = frame.variant.decision(frame.readout)
    if len(trace.y) > MAX_WRITTEN:
        return ""
    coefficients = shown.level * decision.gain * frame.iterate.beta
    K = kernel_block(trace, np.arange(len(trace.y)))
    terms = {
        f" k({subscript('x', row)},x)": c for row, c in zip(trace.rows, coefficients, strict=True)
    }
    terms[" k(x,x)"] = -1.0 if decision.spherical else 0.0
    terms[""] = shown.tidy(shown.f - K @ coefficients - terms[" k(x,x)"] * K.diagonal())[0]
    # A line may break between terms, but not within one.
    parts = (
        f"{'−' if size < 0 else '+'} {number(abs(size))}{name}".replace(" ", "\xa0")
        for name, size in terms.items()
        if size
    )
    return "f(x) = " + (" ".join(parts).removeprefix("+\xa0") or "0")


def solution(frame: Frame, notation: Notation) -> str:
    """w where it can be written out, and the offsets."""
    offsets = Shown(frame, notation).offsets.items()
    return ", ".join([_w(frame, notation), *(f"{name} = {number(v)}" for name, v in offsets)])


def _w(frame: Frame, notation: Notation) -> str:
    level, trace = Shown(frame, notation).units.level, frame.trace
    norm = f"‖w‖ = {number(level * np.sqrt(max(frame.readout.w_squared, 0)))}"
    if not isinstance(trace.kernel, Linear):
        return norm
    iterate = frame.iterate
    w = trace.kernel.weights(trace.X, iterate.beta[None]) if iterate.w is None else iterate.w
    w = level * np.ravel(w) * (np.abs(np.ravel(w)) > 1e-13 * np.abs(w).max())
    w = w[: trace.X.shape[1]]  # The weight of a constant feature is shown as b.
    more = ", …" if len(w) > MAX_SHOWN_WEIGHTS else ""
    return f"w = ({', '.join(map(number, w[:MAX_SHOWN_WEIGHTS]))}{more})"


def conditions(frame: Frame, notation: Notation) -> list[Condition]:
    """Stationarity and complementary slackness.

    Where slack has a linear price, the two slackness sums add up to the duality gap.
    """
    dual, readout, alpha = frame.trace.dual, frame.readout, frame.iterate.alpha
    variant, shown, accepted = frame.variant, Shown(frame, notation), tolerance(frame)
    units, symbols = shown.units, shown.symbols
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
        found.append(
            Condition("∂L/∂b", f"Σ {signed} = 0", "0" if holds else number(balance, 2), holds)
        )
    edge = edges_of(shown)[0]
    if variant.geometry.learnt and dual.total is not None:
        total = units.multiplier * dual.total
        holds = abs(size - total) <= 1e-9 * total
        statement = f"Σ {both} = {number(total)}"
        found.append(Condition(f"∂L/∂{edge.name}", statement, number(size), holds))

    spare = shown.slack_multipliers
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
        total = float(multiplier @ shown.tidy(units.level * room))
        reading = f"sum = {number(units.multiplier * total, 2)}"
        holds = not np.any((multiplier > 0) & (room > accepted))
        return Condition("slackness", statement, reading, holds)

    room = readout.slack - readout.shortfall
    written = variant.geometry.room.format(image=_image(frame), slack=xi)
    found.append(slackness(f"{a} {written} = 0", alpha, room))
    if spare:
        found.append(slackness(f"{beta} {xi} = 0", dual.upper - alpha, readout.slack))
    return found


def _image(frame: Frame) -> str:
    """A point in feature space."""
    return "xᵢ" if frame.trace.model.kernel == "linear" else "φ(xᵢ)"


def scikit_learn_names(frame: Frame, notation: Notation) -> list[tuple[str, str]]:
    """Each symbol of the formulas, and where a fitted estimator keeps it."""
    variant = frame.variant
    names = [
        ("λ", "1 / C") if name == "C" and notation.unit_box else (notation.label(name), name)
        for name in variant.parameters
    ]
    names += [(letter, name) for name, letter in _kernel_symbols(frame, notation).items()]
    shrunk = notation.units(frame).level != 1
    scaled = "{} / ρ" if variant.geometry.scale_free and variant.divides_by_rho else "{}"
    scaled = "n {}" if shrunk and scaled == "{}" else scaled
    symbols = notation.symbols(variant)
    coefficient = symbols.multiplier if variant.task == "novelty" else symbols.coefficient
    names.append((scaled.format(coefficient), "dual_coef_"))
    if "b" in Shown(frame, notation).offsets:
        names.append((scaled.format("b"), "intercept_"))
    elif variant.task == "novelty" and variant.geometry.scale_free:
        names.append((scaled.format("ρ"), "offset_"))
    if frame.trace.model.kernel == "linear":
        names.append((scaled.format("w"), "coef_"))
    method = "predict" if variant.task == "regression" else "decision_function"
    return [*names, (scaled.format("f"), method), ("support vectors", "support_")]
