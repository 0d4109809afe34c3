"""The errors that users see. Each names the value, the cause and the cure."""

from collections.abc import Callable, Iterable, Mapping
from difflib import get_close_matches
from numbers import Integral, Real
from typing import Any, NamedTuple, TypeVar

import numpy as np

Option = TypeVar("Option")


class Advice(NamedTuple):
    """A sentence for the user, and the settings that it proposes, if any."""

    text: str
    settings: Mapping[str, Any] = {}


class Unsolvable(ValueError):
    """The settings are each valid, but on this data they define no model or no step.

    `cures` are the changes that may help, the likeliest first. The message ends with their texts.
    """

    def __init__(self, cause: str | None, *cures: Advice) -> None:
        super().__init__(cause, *cures)
        self.cause, self.cures = str(cause), cures

    def __str__(self) -> str:
        return " ".join([self.cause, *(cure.text for cure in self.cures)])


def count(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def choose(what: str, value: Option, options: Iterable[object]) -> Option:
    """Return `value` if it is one of `options`; otherwise raise, suggesting the nearest."""
    options = list(options)
    if isinstance(value, str | int | None) and value in options:
        return value
    by_name = {str(option).lower(): option for option in options}
    nearest = get_close_matches(str(value).strip().lower(), by_name, n=1)
    hint = f" Did you mean {by_name[nearest[0]]!r}?" if nearest else ""
    raise ValueError(
        f"Unknown {what} {value!r}.{hint} Choose from {', '.join(map(repr, options))}."
    )


def checked_number(
    name: str, value: Any, allows: Callable[[Any], bool], wanted: str, kind: type = Real
) -> Any:
    """Return `value` if it is a number that `allows` accepts; otherwise say what is `wanted`."""
    if isinstance(value, bool) or not isinstance(value, kind) or not allows(value):
        raise ValueError(f"{name}={value!r} is not valid; use {wanted}.")
    return value


def checked_switch(name: str, value: Any) -> bool:
    if not isinstance(value, Integral | np.bool_):
        raise ValueError(f"{name}={value!r} is not valid; use True or False.")
    return bool(value)
