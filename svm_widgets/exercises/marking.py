"""How an answer is tried, and how the verdict is worded."""

import copy
import inspect
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Any

import numpy as np

Case = tuple[Any, ...]

# Loose enough for a numerical minimiser, a fine scan, float32, or 1.414 for √2.
TOLERANCE = 1e-3

# A heading and a colour that reads on both themes.
_LOOKS = {
    "right": ("✓ Right.", "#1a9e55"),
    "wrong": ("✗ Not yet.", "#d9480f"),
    "unsolved": ("○ Not solved yet.", "#868e96"),
}


@dataclass(frozen=True, repr=False)
class Verdict:
    """`state` is "right", "wrong" or "unsolved". Only a right verdict is true."""

    state: str
    message: str
    evidence: str = ""

    def __bool__(self) -> bool:
        return self.state == "right"

    def __repr__(self) -> str:
        return f"{_LOOKS[self.state][0]} {self.message}\n{self.evidence}".strip()

    def _repr_html_(self) -> str:
        heading, color = _LOOKS[self.state]
        evidence = self.evidence and f"<pre style='margin: 6px 0 0'>{escape(self.evidence)}</pre>"
        return (
            f"<div class='mathjax_ignore' style='border-left: 4px solid {color}; "
            f"padding: 4px 12px'><b>{heading}</b> {escape(self.message)}{evidence}</div>"
        )


@dataclass
class Exercise:
    """A function to write. It takes the same arguments as its `solution`.

    Results are numbers, arrays or tuples of them.
    """

    solution: Callable
    cases: Sequence[Case] | Callable[[], Sequence[Case]]
    """A tuple of arguments for each try, the easiest first; or a function that makes them."""
    hint: str = "The result is not the expected one."
    """What to say about a wrong answer that is none of the `mistakes`."""
    mistakes: Mapping[str, Any] = field(default_factory=dict)
    """What to say about an answer that agrees on every case with a function, or one of a list."""
    judge: Callable[..., str | None] | None = None
    """Where many results are right: the fault in `(result, *case)`, or None if it has none."""
    tolerance: float = TOLERANCE
    """The relative difference that counts as rounding."""
    unchanged: Sequence[str] = ()
    """The arrays among the arguments that an answer must leave as they are."""
    name: str = ""
    """By default, that of the solution."""

    def __post_init__(self) -> None:
        self.name = self.name or getattr(self.solution, "__name__", "The answer")

    def check(self, answer: Callable) -> Verdict:
        """Try `answer` on every case. The verdict is true if it is right; it raises nothing."""
        require_function(answer)
        cases, results = self._checked_cases(), []
        for case in cases:
            given = copy.deepcopy(case)
            try:
                results.append(answer(*given))
            except Exception as error:
                return Verdict("wrong", crash_report(self.name, error), self._inputs(case))
            for name, before, after in zip(self._parameters, case, given, strict=False):
                if name in self.unchanged and not np.array_equal(before, after):
                    advice = f"It changes its argument {name}; work on {name}.copy()."
                    return Verdict(
                        "wrong", advice, f"{_line(name, before)}\n{_line('after', after)}"
                    )
        if all(result is None for result in results):
            return Verdict("unsolved", f"{self.name} returns None. Fill it in and run this again.")
        for case, result in zip(cases, results, strict=True):
            if fault := self.fault(result, case):
                known = self._known(cases, results)
                return Verdict("wrong", known or fault, self._evidence(result, case, known))
        return Verdict("right", f"{self.name} passes all {len(cases)} cases.")

    def fault(self, result: Any, case: Case) -> str | None:
        """What is wrong with `result` as the answer to `case`, if anything."""
        if result is None:
            return "It returns None for this case; every branch needs a return."
        if (numbers := _numbers(result)) is None:
            return f"It returns a {type(result).__name__} that is not a number or an array of them."
        expected = None if self.judge else self._expected(case)
        if expected is not None and agree(numbers, expected, self.tolerance):
            return None
        if not np.isfinite(numbers).all():
            return (
                f"The result is not finite: look for a division by 0 or an empty mean. {self.hint}"
            )
        if self.judge is not None:
            return self.judge(numbers, *case)
        if expected is not None and numbers.squeeze().shape != expected.squeeze().shape:
            return f"It returns {_size(numbers)}, and should return {_size(expected)}. {self.hint}"
        return self.hint

    def _checked_cases(self) -> Sequence[Case]:
        cases = list(self.cases() if callable(self.cases) else self.cases)
        if not cases or not all(isinstance(case, tuple) for case in cases):
            raise ValueError(
                f"The exercise {self.name} needs a list of cases, each a tuple of arguments, "
                "such as [(w, 1.0), (w, 2.0)], or [(w,)] for one argument."
            )
        return cases

    def _expected(self, case: Case) -> np.ndarray:
        result = _on_copy(self.solution, case)
        if result is None or (numbers := _numbers(result)) is None:
            raise ValueError(
                f"The solution of {self.name} returns {result!r}; let it return a number, an array "
                "or a tuple of them."
            )
        return numbers

    def _known(self, cases: Sequence[Case], results: Sequence[Any]) -> str | None:
        for advice, forms in self.mistakes.items():
            for mistake in [forms] if callable(forms) else forms:
                pairs = zip(cases, results, strict=True)
                if all(agree(got, _on_copy(mistake, case), self.tolerance) for case, got in pairs):
                    return advice
        return None

    def _evidence(self, result: Any, case: Case, known: str | None) -> str:
        lines = [self._inputs(case), _line("yours", result)]
        if self.judge is None:
            lines.append(_line("expected", _on_copy(self.solution, case)))
            lines.append(_first_difference(result, self._expected(case), self.tolerance))
        elif known:  # Otherwise the judge's own words show the difference.
            lines.append(_line("one answer", _on_copy(self.solution, case)))
        return "\n".join(filter(None, lines))

    @property
    def _parameters(self) -> list[str]:
        return list(inspect.signature(self.solution).parameters)

    def _inputs(self, case: Case) -> str:
        return "\n".join(map(_line, self._parameters, case))


def require_function(answer: object) -> None:
    if not callable(answer):
        raise ValueError(
            f"An answer is a function, and this is a {type(answer).__name__}; "
            "pass the function's name with no brackets after it."
        )


def agree(result: Any, expected: Any, tolerance: float = TOLERANCE) -> bool:
    """Whether two results hold the same numbers, but for rounding and axes of length 1."""
    off = differing(result, expected, tolerance)
    return off is not None and not off.any()


def differing(result: Any, expected: Any, tolerance: float = TOLERANCE) -> np.ndarray | None:
    """Marks the entries that differ by more than rounding; None if the shapes do not match."""
    result, expected = _numbers(result), _numbers(expected)
    if result is None or expected is None or result.squeeze().shape != expected.squeeze().shape:
        return None
    # Terms that cancel leave an error in proportion to the largest entries, not to their sum.
    largest = np.abs(expected[np.isfinite(expected)]).max(initial=0) or 1.0
    return ~np.isclose(result.reshape(expected.shape), expected, tolerance, tolerance * largest / 5)


def _first_difference(result: Any, expected: np.ndarray, tolerance: float) -> str:
    """Printed arrays are rounded and cut short, so they alone may not show it."""
    off, numbers = differing(result, expected, tolerance), _numbers(result)
    if off is None or numbers is None or not np.isfinite(numbers).all():
        return ""
    at = np.unravel_index(off.argmax(), off.shape)
    where = f"Entry {list(map(int, at))}" if at else "Yours"
    return f"{where} is off by {numbers.reshape(off.shape)[at] - expected[at]:+.3g}."


def floats(*rows: Any) -> np.ndarray:
    return np.array(rows, dtype=float)


def _on_copy(function: Callable, case: Case) -> Any:
    return function(*copy.deepcopy(case))


def _numbers(value: Any) -> np.ndarray | None:
    """As an array. The parts of a tuple such as (w, b) differ in shape, so they go end to end."""
    try:
        if isinstance(value, tuple) and len({np.shape(part) for part in value}) > 1:
            value = np.concatenate([np.ravel(part) for part in value])
        return np.asarray(value, dtype=float)
    except (TypeError, ValueError):
        return None


def _size(array: np.ndarray) -> str:
    return f"shape {array.shape}" if array.ndim else "one number"


def _line(name: str, value: Any) -> str:
    start = f"{name:>11} = "
    if hasattr(value, "can_go_up"):
        return "\n".join(_line(k, getattr(value, k)) for k in ("v", "can_go_up", "can_go_down"))
    if isinstance(value, np.ndarray):
        return start + np.array2string(
            value, precision=4, suppress_small=True, threshold=40, prefix=start
        )
    if isinstance(value, tuple):
        value = tuple(part.item() if isinstance(part, np.generic) else part for part in value)
    if isinstance(value, np.number | float):
        return f"{start}{value:.6g}"
    return start + repr(value)


def crash_report(name: str, error: Exception) -> str:
    # The first frame is the marker's own, and the second the answer's.
    frames = traceback.extract_tb(error.__traceback__)[1:]
    where = f" The line is: {frames[0].line}" if frames and frames[0].line else ""
    cause = ": ".join(filter(None, [type(error).__name__, str(error).strip().rstrip(".")]))
    return f"{name} raised {cause}.{where}"
