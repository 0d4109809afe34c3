"""Values as Python source. All text goes through `repr`, so it stays text."""

from __future__ import annotations

import ast
import datetime
import decimal
import inspect
import keyword
import math
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix, issparse
from sklearn.base import BaseEstimator

from svm_widgets.estimators import KernelMachine

WIDTH = 96
INDENT = "    "
_PANDAS_CELLS = (pd.Timestamp, pd.Timedelta, pd.Period, pd.Interval)


class Code(str):
    """Text that is Python source already, and is written as it is."""


class Brackets(NamedTuple):
    """A list, a call or the like: each item is a prefix, such as "C=", and a value."""

    opening: str
    items: list[tuple[str, Any]]
    closing: str


class Writer:
    """Gathers the imports that its source needs, and the `borrowed` variables of the user's.

    `namespace` holds those variables. An object that cannot be written and has no name there is
    given one, which is then `undefined`.
    """

    def __init__(self, namespace: Mapping[str, Any]) -> None:
        self.namespace = dict(namespace)
        self._imports = {"import svm_widgets as sw"}
        self.borrowed: dict[str, Any] = {}
        self.undefined: dict[str, str] = {}
        self._imported: dict[str, Any] = {}
        self._names_from: dict[str, set[str]] = defaultdict(set)

    def import_lines(self) -> list[str]:
        homes = sorted(self._names_from.items())
        lines = [f"from {module} import {', '.join(sorted(names))}" for module, names in homes]
        return [*sorted(self._imports), *lines]

    def variable_of(self, value: Any) -> str | None:
        """The user's name for this very object, if there is one."""
        known = (*self.borrowed.items(), *self.namespace.items())
        return next((name for name, each in known if each is value and _is_plain(name)), None)

    def unused(self, name: str) -> str:
        """`name`, numbered if need be, so that assigning it harms none of the user's variables."""
        taken = (self.namespace, self.borrowed, self._imported)
        names = (name + str(number or "") for number in count())
        return next(each for each in names if not any(each in known for known in taken))

    def has(self, value: Any) -> bool:
        """Whether `borrow` can find it among the user's variables."""
        return self.variable_of(value) is not None or self._part_of(value) is not None

    def borrow(self, value: Any, otherwise: str, what: str) -> Code:
        """Code for an object of the user's. Failing that, the name `otherwise`, for `what`."""
        name, suffix = self.variable_of(value), ""
        if name is None and (found := self._part_of(value)) is not None:
            name, suffix = found
        if name is None:
            name = self.unused(otherwise)
            self.undefined[name] = what
        self.borrowed[name] = self.namespace.get(name, value)
        return Code(name + suffix)

    def _part_of(self, value: Any) -> tuple[str, str] | None:
        """A variable, and what to write after it, for a model's parameter or a table's columns."""
        is_table = isinstance(value, pd.Series | pd.DataFrame)
        for name, whole in ((k, v) for k, v in self.namespace.items() if _is_plain(k)):
            if isinstance(whole, BaseEstimator):
                for key, parameter in whole.get_params().items():
                    if parameter is value:
                        return name, f".get_params()[{key!r}]"
            elif is_table and isinstance(whole, pd.DataFrame) and len(value) == len(whole):
                labels = value.name if value.ndim == 1 else list(value.columns)
                with suppress(KeyError):
                    if value.equals(whole[labels]):
                        return name, f"[{self.literal(labels)}]"
        return None

    def literal(self, value: Any) -> str:
        """The value on one line."""
        parts = self._parts(value)
        if isinstance(parts, str):
            return parts
        items = ", ".join(prefix + self.literal(each) for prefix, each in parts.items)
        return f"{parts.opening}{items}{parts.closing}"

    def block(self, prefix: str, value: Any, depth: int = 0) -> str:
        """`prefix` and the value, on one line if they fit, and else with the items indented."""
        margin, parts = INDENT * depth, self._parts(value)
        line = f"{margin}{prefix}{self.literal(parts)}"
        if len(line) < WIDTH or isinstance(parts, str) or not parts.items:
            return line
        *leading, (key, last) = parts.items
        is_step = isinstance(value, tuple) and [type(each) for _, each in leading] == [str]
        if is_step or (not leading and isinstance(last, list | dict)):
            # Brackets around one long item stay on its first and last lines.
            before = "".join(f"{self.literal(each)}, " for _, each in leading)
            return self.block(f"{prefix}{parts.opening}{before}{key}", last, depth) + parts.closing
        items = [f"{self.block(key, each, depth + 1)}," for key, each in parts.items]
        if not any(isinstance(each, tuple | BaseEstimator) for _, each in parts.items):
            items = _filled(items)
        closing = parts.closing.removeprefix(",")
        return "\n".join([f"{margin}{prefix}{parts.opening}", *items, margin + closing])

    def call(self, function: Any, /, *arguments: Any, **keywords: Any) -> Brackets:
        """`function` is a class or a function, or its source."""
        items = [("", each) for each in arguments] + [(f"{k}=", v) for k, v in keywords.items()]
        return Brackets(f"{self.literal(function)}(", items, ")")

    def container(self, data: Any) -> Any:
        """What to write for rows of data that must come back in the same kind of container."""
        if issparse(data):
            return self.call(csr_matrix, data.toarray())
        if isinstance(data, np.ndarray):
            self._imports.add("import numpy as np")
            return self.call(Code("np.array"), data, dtype=str(data.dtype))
        if isinstance(data, pd.DataFrame | pd.Series):
            is_counted = data.index.equals(pd.RangeIndex(len(data)))
            index = {} if is_counted else {"index": data.index.tolist()}
            if isinstance(data, pd.Series):
                return self.call(self._pandas("Series"), self._cells(data), name=data.name, **index)
            cells = {name: self._cells(column) for name, column in data.items()}
            return self.call(self._pandas("DataFrame"), cells, **index)
        if hasattr(data, "columns"):  # A Polars table.
            self._imports.add("import polars as pl")
            return self.call(Code("pl.DataFrame"), data.to_dict(as_series=False))
        return list(data)

    def _cells(self, column: pd.Series) -> Any:
        cells, dtype = column.tolist(), column.dtype
        if isinstance(dtype, pd.CategoricalDtype):
            categories = dtype.categories.tolist()
            return self.call(self._pandas("Categorical"), cells, categories, bool(dtype.ordered))
        if pd.Series(cells).dtype == dtype:
            return cells
        return self.call(self._pandas("array"), cells, str(dtype))

    def _pandas(self, source: str) -> Code:
        self._imports.add("import pandas as pd")
        return Code(f"pd.{source}")

    def _parts(self, value: Any) -> Code | Brackets:
        if isinstance(value, Code | Brackets):
            return value
        if isinstance(value, np.ndarray | np.generic | pd.Index | pd.Series):
            value = value.tolist()
        if isinstance(value, float):
            return Code(repr(value) if math.isfinite(value) else f'float("{value}")')
        if value is None or type(value) in (bool, int, str, bytes, range):
            return Code(repr(value))
        if isinstance(value, slice):
            is_short = value.start is None and value.step is None
            return self.call(slice, value.stop) if is_short else Code(repr(value))
        if isinstance(value, list | tuple):
            marks = ("[", "]") if isinstance(value, list) else ("(", ")" if value[1:] else ",)")
            items = [("", each) for each in value]
            return Brackets(marks[0], items, marks[1] if items else marks[1][-1])
        if isinstance(value, dict):
            return Brackets("{", [(f"{self.literal(k)}: ", v) for k, v in value.items()], "}")
        if value is pd.NA or value is pd.NaT or isinstance(value, _PANDAS_CELLS):
            return self._pandas("NA" if value is pd.NA else repr(value))
        if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
            self._imports.add("import datetime")
            return Code(repr(value))
        if isinstance(value, decimal.Decimal):
            return self.call(decimal.Decimal, str(value))
        if isinstance(value, BaseEstimator) or _holds_only_its_arguments(value):
            given, signature = changed_parameters(value), _signature(value)
            first = next(iter(signature.values()), None)
            is_positional = (
                first and first.default is first.empty and first.kind < first.KEYWORD_ONLY
            )
            leading = [given.pop(first.name)] if first and is_positional else []
            made = self.call(type(value), *leading, **given)
            # What `set_output` chose is no parameter, and scikit-learn has no public way to it.
            if output := getattr(value, "_sklearn_output_config", {}).get("transform"):
                return made._replace(closing=f").set_output(transform={output!r})")
            return made
        return self._defined(value)

    def _defined(self, value: Any) -> Code:
        """A class or function: from a public module, the user's variables or its own source."""
        name = getattr(value, "__name__", "")
        if isinstance(value, type) and issubclass(value, KernelMachine):
            return Code(f"sw.{name}")
        if (module := _public_module(value)) == "builtins":
            return Code(name)
        if module is not None:
            alias = next((key for key, each in self._imported.items() if each is value), name)
            if {**self.namespace, **self._imported}.get(alias, value) is not value:
                alias = self.unused(name)
            self._imported[alias] = value
            self._names_from[module].add(name if alias == name else f"{name} as {alias}")
            return Code(alias)
        if not self.has(value) and (source := _lambda_source(value)) is not None:
            return Code(source)
        what = f"your {name}" if _is_plain(name) else f"your {type(value).__name__}"
        return self.borrow(value, name if _is_plain(name) else "my_object", what)


def changed_parameters(value: Any) -> dict[str, Any]:
    """The arguments of an estimator, or of an object like one, that are not their defaults."""
    given = value.get_params(deep=False) if isinstance(value, BaseEstimator) else vars(value)
    signature = _signature(value)
    return {name: each for name, each in given.items() if not _is(each, signature[name].default)}


def _is(value: Any, default: Any) -> bool:
    return type(value) is type(default) and repr(value) == repr(default)


def _signature(value: Any) -> Mapping[str, inspect.Parameter]:
    return inspect.signature(type(value)).parameters


def _holds_only_its_arguments(value: Any) -> bool:
    """True of a column selector or a splitter, which a call of its class can make again."""
    with suppress(TypeError, ValueError):
        return bool(_public_module(type(value))) and vars(value).keys() == _signature(value).keys()
    return False


def _public_module(value: Any) -> str | None:
    """The shortest module path that has this class or function under its own name."""
    parts = (getattr(value, "__module__", None) or "numpy").split(".")
    paths = (".".join(parts[:length]) for length in range(1, len(parts) + 1))
    name = getattr(value, "__name__", "")
    homes = (path for path in paths if vars(sys.modules.get(path, sys)).get(name) is value)
    return next((home for home in homes if home != "__main__"), None)


def _lambda_source(function: Any) -> str | None:
    """The source of a lambda that is alone on its line and takes no variable from a function."""
    if getattr(function, "__name__", "") != "<lambda>" or function.__closure__:
        return None
    with suppress(OSError, SyntaxError):
        nodes = ast.walk(ast.parse("".join(inspect.findsource(function)[0])))
        line = function.__code__.co_firstlineno
        found = [node for node in nodes if isinstance(node, ast.Lambda) and node.lineno == line]
        if len(found) == 1:
            return ast.unparse(found[0])
    return None


def _filled(items: Iterable[str]) -> list[str]:
    """Indented items, with as many on each line as fit."""
    lines: list[str] = []
    for item in items:
        if lines and "\n" not in lines[-1] + item and len(lines[-1] + item.lstrip()) < WIDTH:
            lines[-1] += f" {item.lstrip()}"
        else:
            lines.append(item)
    return lines


def _is_plain(name: str) -> bool:
    """IPython's names for earlier outputs, such as _3, will not be there tomorrow."""
    return name.isidentifier() and not keyword.iskeyword(name) and not name.startswith("_")
