"""Values as Python source. All text goes through `repr`, so it stays text."""

from __future__ import annotations

import inspect
import keyword
import math
import sys
from collections.abc import Iterable, Mapping
from itertools import count
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from svm_widgets.estimators import KernelMachine

WIDTH = 96
INDENT = "    "


class Writer:
    """Gathers the `imports` that its source needs, and the `borrowed` variables of the user's.

    `namespace` holds those variables. An object that has no name there is given one.
    """

    def __init__(self, namespace: Mapping[str, Any]) -> None:
        self.namespace = namespace
        self.imports = {"import svm_widgets as sw"}
        self.borrowed: dict[str, Any] = {}

    def variable_of(self, value: Any) -> str | None:
        """The user's name for this very object, if there is one."""
        known = (*self.borrowed.items(), *self.namespace.items())
        return next((name for name, each in known if each is value and _is_plain(name)), None)

    def unused(self, name: str) -> str:
        """`name`, numbered if need be, so that assigning it harms none of the user's variables."""
        names = (name + str(number or "") for number in count())
        return next(n for n in names if n not in self.namespace and n not in self.borrowed)

    def borrow(self, value: Any, otherwise: str) -> str:
        name = self.variable_of(value) or self.unused(otherwise)
        self.borrowed[name] = value
        return name

    def literal(self, value: Any) -> str:
        if isinstance(value, np.ndarray | np.generic):
            value = value.tolist()
        if isinstance(value, float):
            return repr(value) if math.isfinite(value) else f'float("{value}")'
        if value is None or type(value) in (bool, int, str, bytes):
            return repr(value)
        if isinstance(value, list):
            return f"[{', '.join(map(self.literal, value))}]"
        if isinstance(value, tuple):
            return f"({', '.join(map(self.literal, value))}{',' * (len(value) == 1)})"
        if isinstance(value, dict):
            pairs = (f"{self.literal(key)}: {self.literal(each)}" for key, each in value.items())
            return f"{{{', '.join(pairs)}}}"
        if isinstance(value, BaseEstimator):
            arguments = self.keywords(changed_parameters(value))
            return f"{self._defined(type(value))}({', '.join(arguments)})"
        return self._defined(value)

    def keywords(self, values: Mapping[str, Any]) -> list[str]:
        return [f"{name}={self.literal(value)}" for name, value in values.items()]

    def _defined(self, value: Any) -> str:
        """A class or function, by way of a public module if one has it, or else a variable."""
        name = getattr(value, "__name__", "")
        if isinstance(value, type) and issubclass(value, KernelMachine):
            return f"sw.{name}"
        module = (getattr(value, "__module__", None) or "__main__").split("._")[0]
        if module != "__main__" and getattr(sys.modules.get(module), name, None) is value:
            self.imports.add(f"from {module} import {name}")
            return name
        return self.borrow(value, name if _is_plain(name) else "my_object")


def changed_parameters(estimator: BaseEstimator) -> dict[str, Any]:
    signature = inspect.signature(type(estimator)).parameters
    return {
        name: value
        for name, value in estimator.get_params(deep=False).items()
        if repr(value) != repr(signature[name].default)
    }


def wrapped(opening: str, items: Iterable[str], closing: str) -> str:
    """The items between brackets, on one line if they fit, or else filling several."""
    items = list(items)
    if len(line := f"{opening}{', '.join(items)}{closing}") <= WIDTH:
        return line
    lines: list[str] = []
    for item in items:
        if lines and len(lines[-1]) + len(item) + 2 <= WIDTH:
            lines[-1] += f" {item},"
        else:
            lines.append(f"{INDENT}{item},")
    return "\n".join([opening, *lines, closing])


def _is_plain(name: str) -> bool:
    """IPython's names for earlier outputs, such as _3, will not be there tomorrow."""
    return name.isidentifier() and not keyword.iskeyword(name) and not name.startswith("_")
