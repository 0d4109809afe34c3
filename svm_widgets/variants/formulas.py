"""A variant's primal, Lagrangian, dual and decision function in LaTeX, from its declaration.

They become MathML on screen and Matplotlib sets them in pictures, so they keep to what both know.
"""

from __future__ import annotations

from dataclasses import dataclass

from svm_widgets.variants.symbols import Symbols, price_symbols
from svm_widgets.variants.variant import Variant

_LETTERS = {
    "α": r"\alpha",
    "β": r"\beta",
    "γ": r"\gamma",
    "η": r"\eta",
    "ξ": r"\xi",
    "κ": r"\kappa",
    "τ": r"\tau",
    "ρ": r"\rho",
    "ε": r"\varepsilon",
}
# "#" stands for the kernel's gamma, whose letter depends on the notation.
_KERNELS = {
    "linear": r"x^\top z",
    "affine": r"x^\top z + s^2",
    "poly": r"(# x^\top z + c_0)^d",
    "rbf": r"\exp(-# \|x - z\|^2)",
    "laplacian": r"\exp(-# \|x - z\|_1)",
    "sigmoid": r"\tanh(# x^\top z + c_0)",
}
_MARKS = {"": "", "*": "^*", "⁺": "^+", "⁻": "^-"}
_NORM = r"\|w\|^2"
# A space at which a line that is too long may be broken.
BREAK = r"\ \ "
_AND, _SUBJECT_TO = "," + BREAK, r"\text{subject to}" + BREAK


def tex(symbol: str, index: str = "_i") -> str:
    """ "α*" gives \\alpha_i^*."""
    return _LETTERS[symbol[0]] + index + _MARKS[symbol[1:]]


@dataclass(frozen=True)
class Formulas:
    """Each formula is a list of lines. Nothing that a user typed goes into them."""

    variant: Variant
    symbols: Symbols
    unit_box: bool
    """Whether the objective is divided by C, or in the ν forms uses the mean slack."""
    intercept: bool
    weighted: bool
    kernel: str = ""
    kernel_gamma: str = "γ"

    def primal(self) -> list[str]:
        slack = "" if self.variant.loss.hard else tex("ξ", "")
        unknowns = filter(None, ["w", "b" if self.intercept else "", slack, self._learnt])
        has_margin = not (self.variant.loss.two_sided or self._is_ball)
        constraints = [
            rf"{right} \geq {left}" if has_margin else rf"{left} \leq {right}"
            for left, right in self._constraints()
        ]
        if self._capped:
            constraints.append(rf"{', '.join(map(tex, self._slacks))} \geq 0")
        lines = [
            rf"\min_{{{','.join(unknowns)}}}\ {self._objective()}",
            _SUBJECT_TO + _AND.join(constraints),
        ]
        if self.variant.task != "novelty":
            lines.append(rf"f_i = w^\top {self._phi()}{self._plus_b}")
        return lines

    def lagrangian(self) -> list[str]:
        half = r"\frac{1}{2} " if self._is_ball else ""
        lines = [f"L = {self._objective()}"]
        for multiplier, (left, right) in zip(self._multipliers, self._constraints(), strict=True):
            room = (
                f"{right} - ({left})"
                if " - " in left and not self._is_ball
                else f"{right} - {left}"
            )
            lines.append(rf"\quad - {half}\sum {tex(multiplier)} \,[{room}]")
        if self._capped:
            pairs = dict(zip(self.symbols.slack_multipliers, self.symbols.slacks, strict=True))
            terms = [f"{tex(multiplier)} {tex(slack)}" for multiplier, slack in pairs.items()]
            lines[-1] += rf" - {half}\sum {_bracket(terms)}"
        return lines

    def dual(self) -> list[str]:
        vectors = [tex(symbol, "") for symbol in self._multipliers]
        each = [tex(symbol) for symbol in self._multipliers]
        signed = _bracket(vectors, "-")
        labelled = len(each) == 1 and self.variant.task == "classification"
        front = r"\frac{1}{2\lambda}" if self._uses_lambda else r"\frac{1}{2}"
        objective = rf"{front} {signed}^\top {'Q' if labelled else 'K'} {signed}"
        extra = []
        if len(each) == 2:
            objective += rf" - \sum y_i {_bracket(each, '-')}"
        elif self._is_ball:
            objective += rf" - \frac{{1}}{{2}} \sum {each[0]} K_{{ii}}"
        elif not self._learnt:
            objective += rf" - \sum {each[0]}"
        if "epsilon" in self.variant.parameters:
            extra.append(rf" + \varepsilon \sum {_bracket(each)}")
        if self.variant.loss.power == 2:
            squares = _bracket([_squared(term) for term in each])
            extra.append(rf" + \sum {squares} / {_bracket_product('4', self._C, self._m)}")
        lines = [rf"\min\ D = {objective}"]
        if extra and len(each) == 2:
            lines.append(r"\quad")
        lines[-1] += "".join(extra)

        constraints = self._box(each)
        if self.intercept:
            constraints.append(rf"\sum {self._signed} = 0")
        if self._learnt:
            constraints.append(rf"\sum {_bracket(each)} = {self._total}")
        lines.append(_SUBJECT_TO + _AND.join(constraints[:2]))
        matrix = r"Q_{ij} = y_i y_j k(x_i, x_j)" if labelled else r"K_{ij} = k(x_i, x_j)"
        return [*lines, _AND.join([*constraints[2:], matrix])]

    def solution(self) -> list[str]:
        if self.kernel not in _KERNELS:
            return self._model()
        gamma = _LETTERS[self.kernel_gamma] + " "
        return [*self._model(), "k(x, z) = " + _KERNELS[self.kernel].replace("#", gamma)]

    def _model(self) -> list[str]:
        front = r"\frac{1}{\lambda} " if self._uses_lambda else ""
        total = rf"{front}\sum {self._signed}\,"
        w = rf"w = {total}{self._phi()}"
        if self._is_ball:
            return [w, rf"f(x) = R^2 - {self._distance('x')}{_AND}\text{{inside if }} f(x) \geq 0"]
        if self.variant.task == "novelty":
            return [w, rf"f(x) = {total}k(x_i, x) - \rho{_AND}\text{{inside if }} f(x) \geq 0"]
        f = rf"f(x) = {total}k(x_i, x){self._plus_b}"
        if self.variant.task == "regression":
            return [w, f]
        scaled = (
            rf"{_AND}\text{{reported as }} f / \rho" if self.variant.geometry.scale_free else ""
        )
        return [rf"{w}{_AND}\text{{class}} = \operatorname{{sign}} f", f + scaled]

    def _objective(self) -> str:
        if self.variant.loss.hard:
            return rf"\frac{{1}}{{2}} {_NORM}"
        power = _squared if self.variant.loss.power == 2 else str
        terms = [
            price + power(tex(slack))
            for price, slack in zip(self._prices, self._slacks, strict=False)
        ]
        loss = rf"\sum {self._m}{_bracket(terms)}"
        n = self._n
        if self._is_ball:
            return rf"\frac{{1}}{{2}} (R^2 + \frac{{1}}{{\nu {n}}} {loss})"
        if self.variant.geometry.scale_free:
            rest = rf"\nu\rho + \frac{{1}}{{{n}}} " if self.unit_box else rf"\nu {n} \rho + "
            return rf"\frac{{1}}{{2}} {_NORM} - {rest}{loss}"
        if self._learnt:
            loss = rf"\nu {n} \varepsilon + {loss}"
            loss = loss if self.unit_box else rf"({loss})"
        if self.unit_box:
            return rf"{loss} + \frac{{\lambda}}{{2}} {_NORM}"
        return rf"\frac{{1}}{{2}} {_NORM} + C {loss}"

    def _constraints(self) -> list[tuple[str, str]]:
        """Each as (left, right), for left ≤ right; one for each dual variable of a point."""
        up, down = map(tex, self.symbols.slacks)
        if self.variant.loss.two_sided:
            tube = r"\varepsilon + " if self.variant.geometry.edge else ""
            return [("y_i - f_i", tube + up), ("f_i - y_i", tube + down)]
        if self._is_ball:
            return [(self._distance(), f"R^2 + {up}")]
        margin = self._learnt or "1"
        value = "y_i f_i" if self.variant.task == "classification" else rf"w^\top {self._phi()}"
        return [(margin if self.variant.loss.hard else f"{margin} - {up}", value)]

    def _phi(self, point: str = "x_i") -> str:
        """A point in feature space, which for the linear kernel is the point itself."""
        return point if self.kernel == "linear" else rf"\phi({point})"

    def _distance(self, point: str = "x_i") -> str:
        return rf"\|{self._phi(point)} - w\|^2"

    def _box(self, each: list[str]) -> list[str]:
        if not self._capped:
            return [rf"{', '.join(each)} \geq 0"]
        if self._is_ball:
            cap = rf"{self._m or 1} / (\nu {self._n})"
        elif self.variant.geometry.scale_free and self.unit_box:
            cap = f"{self._m or 1} / {self._n}"
        else:
            cap = f"{self._C}{self._m}"
        caps = [(price + cap) or "1" for price in self._prices[: len(each)]]
        if len(set(caps)) == 1:
            return [rf"0 \leq {', '.join(each)} \leq {caps[0]}"]
        return [rf"0 \leq {term} \leq {cap}" for term, cap in zip(each, caps, strict=True)]

    @property
    def _total(self) -> str:
        if self._is_ball:
            return "1"
        if self.variant.geometry.scale_free and self.unit_box:
            return r"\nu"
        return rf"{self._C}\nu {self._n}"

    @property
    def _signed(self) -> str:
        """A point's multipliers with their signs, as they enter w."""
        label = (
            "y_i "
            if self.variant.task == "classification" and not self.variant.loss.two_sided
            else ""
        )
        return label + _bracket([tex(symbol) for symbol in self._multipliers], "-")

    @property
    def _multipliers(self) -> list[str]:
        return list(dict.fromkeys(self.symbols.multipliers))

    @property
    def _slacks(self) -> list[str]:
        return list(dict.fromkeys(self.symbols.slacks))

    @property
    def _prices(self) -> list[str]:
        plain = {"−": "-"} | {letter: f"{name} " for letter, name in _LETTERS.items()}
        return [price.translate(str.maketrans(plain)) for price in price_symbols(self.variant)]

    @property
    def _capped(self) -> bool:
        return self.variant.loss.power == 1 and not self.variant.loss.hard

    @property
    def _learnt(self) -> str:
        learnt = self.variant.geometry.learnt
        return _LETTERS.get(learnt.symbol, learnt.symbol) if learnt else ""

    @property
    def _is_ball(self) -> bool:
        return self.variant.geometry.squares_w

    @property
    def _uses_lambda(self) -> bool:
        return self.unit_box and "C" in self.variant.parameters

    @property
    def _C(self) -> str:
        return "C " if "C" in self.variant.parameters and not self.unit_box else ""

    @property
    def _m(self) -> str:
        return "m_i " if self.weighted else ""

    @property
    def _n(self) -> str:
        return "M" if self.weighted else "n"

    @property
    def _plus_b(self) -> str:
        return " + b" if self.intercept else ""


def _bracket(terms: list[str], operator: str = "+") -> str:
    return terms[0] if len(terms) == 1 else f"({f' {operator} '.join(terms)})"


def _bracket_product(*factors: str) -> str:
    present = [factor for factor in factors if factor]
    return present[0] if len(present) == 1 else f"({' '.join(present).strip()})"


def _squared(term: str) -> str:
    return f"({term})^2" if "^" in term else f"{term}^2"
