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


@dataclass(frozen=True)
class Exercise:
    """A function to write. It is named after its `solution`, and takes the same arguments."""

    solution: Callable
    cases: Callable[[], Sequence[Case]]
    """The arguments to try, the easiest to follow by hand first."""
    hint: str
    """What to say about a wrong answer that is none of the `mistakes`."""
    mistakes: Mapping[str, Any] = field(default_factory=dict)
    """What to say about an answer that agrees with one of these functions on every case."""
    judge: Callable[..., str | None] | None = None
    """Where many results are right: the fault in `(result, *case)`, or None if it has none."""

    @property
    def name(self) -> str:
        return self.solution.__name__

    def mark(self, answer: Callable) -> Verdict:
        cases, results = self.cases(), []
        for case in cases:
            given = copy.deepcopy(case)
            try:
                results.append(answer(*given))
            except Exception as error:
                return Verdict("wrong", _crash(self.name, error), self._inputs(case))
            for name, before, after in zip(self._parameters, case, given, strict=True):
                if isinstance(before, np.ndarray) and not np.array_equal(before, after):
                    advice = f"It changes its argument {name}; work on {name}.copy()."
                    return Verdict("wrong", advice)
        if all(result is None for result in results):
            return Verdict("unsolved", f"{self.name} returns None. Fill it in and run this again.")
        for case, result in zip(cases, results, strict=True):
            if fault := self._fault(result, case):
                evidence = [self._inputs(case), _line("yours", result)]
                if self.judge is None:
                    evidence.append(_line("expected", self.solution(*case)))
                return Verdict("wrong", self._known(cases, results) or fault, "\n".join(evidence))
        return Verdict("right", f"{self.name} passes all {len(cases)} cases.")

    def _fault(self, result: Any, case: Case) -> str | None:
        if result is None:
            return "It returns None for this case; every branch needs a return."
        if (numbers := _numbers(result)) is None:
            return f"It returns a {type(result).__name__} that is not a number or an array of them."
        if not np.isfinite(numbers).all():
            return (
                f"The result is not finite: look for a division by 0 or an empty mean. {self.hint}"
            )
        if self.judge is not None:
            return self.judge(numbers, *case)
        expected = np.asarray(self.solution(*case))
        if numbers.shape != expected.shape:
            return f"It returns {_size(numbers)}, and should return {_size(expected)}. {self.hint}"
        return None if agree(numbers, expected) else self.hint

    def _known(self, cases: Sequence[Case], results: Sequence[Any]) -> str | None:
        for advice, mistake in self.mistakes.items():
            if all(agree(got, mistake(*case)) for case, got in zip(cases, results, strict=True)):
                return advice
        return None

    @property
    def _parameters(self) -> list[str]:
        return list(inspect.signature(self.solution).parameters)

    def _inputs(self, case: Case) -> str:
        return "\n".join(map(_line, self._parameters, case))


def agree(first: Any, second: Any) -> bool:
    """Whether two results have the same shape and, but for rounding, the same numbers."""
    first, second = _numbers(first), _numbers(second)
    if first is None or second is None or first.shape != second.shape:
        return False
    return bool(np.allclose(first, second, rtol=1e-7, atol=1e-9))


def floats(*rows: Any) -> np.ndarray:
    return np.array(rows, dtype=float)


def _numbers(value: Any) -> np.ndarray | None:
    try:
        return np.asarray(value, dtype=float)
    except (TypeError, ValueError):
        return None


def _size(array: np.ndarray) -> str:
    return f"shape {array.shape}" if array.ndim else "one number"


def _line(name: str, value: Any) -> str:
    start = f"{name:>10} = "
    if hasattr(value, "can_go_up"):
        return "\n".join(_line(k, getattr(value, k)) for k in ("v", "can_go_up", "can_go_down"))
    if isinstance(value, np.ndarray | np.generic | float):
        return start + np.array2string(
            np.asarray(value), precision=4, suppress_small=True, threshold=40, prefix=start
        )
    return start + repr(value)


def _crash(name: str, error: Exception) -> str:
    # The first frame is the marker's own, and the second the answer's.
    frames = traceback.extract_tb(error.__traceback__)[1:]
    where = f" The line is: {frames[0].line}" if frames and frames[0].line else ""
    return f"{name} raised {type(error).__name__}: {str(error).strip().rstrip('.')}.{where}"
