"""Runs a Pipeline's preprocessing one step at a time, and says which steps need the table."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.utils import get_tags

from svm_widgets.errors import Unsolvable
from svm_widgets.estimators.adopt import Step

# These take a table's columns by name, or its text or its gaps, and no points between its rows.
_TABLE_MODULES = (
    "sklearn.compose",
    "sklearn.impute",
    "sklearn.feature_extraction",
    "sklearn.preprocessing._encoders",
    "sklearn.preprocessing._target_encoder",
)


class Fitted(NamedTuple):
    """Fitted copies of some steps, and the training rows that they pass on."""

    steps: list[Step]
    X: Any
    y: Any


def fit_in_turn(steps: Iterable[Step], X: Any, y: Any) -> Iterator[Fitted]:
    """Fit as a Pipeline does, yielding before the first step and after each."""
    yield (fitted := Fitted([], X, y))
    for name, unfitted in steps:
        if y is None and any(map(_needs_target, _parts(unfitted))):
            raise Unsolvable(
                f"The Pipeline's step {name!r} learns from the target, and this model has none. "
                "Choose a model that has one, or leave that step out."
            )
        step = clone(unfitted)
        X, y = step.fit_resample(X, y) if is_sampler(step) else (step.fit_transform(X, y), y)
        yield (fitted := Fitted([*fitted.steps, (name, step)], X, y))


def fit(steps: Iterable[Step], X: Any, y: Any) -> Fitted:
    *_, last = fit_in_turn(steps, X, y)
    return last


def transform(steps: Iterable[Step], X: Any) -> Any:
    """What fitted steps make of new rows. Samplers act on training rows only."""
    for _, step in steps:
        X = X if is_sampler(step) else step.transform(X)
    return X


@contextmanager
def refusing(message: str) -> Iterator[None]:
    """Turn any failure of the user's own steps into a refusal, with its cause at the {}."""
    try:
        with np.errstate(all="ignore"):
            yield
    except Unsolvable:
        raise
    except Exception as failure:
        cause = str(failure) if isinstance(failure, ValueError) else repr(failure)
        raise Unsolvable(message.format(f"{cause.rstrip('.')}.")) from failure


def is_sampler(step: Any) -> bool:
    """Whether the step adds or drops training rows, as imbalanced-learn's do."""
    return hasattr(step, "fit_resample")


def has_sampler(steps: Iterable[Step]) -> bool:
    return any(is_sampler(step) for _, step in steps)


def count_needing_table(steps: Sequence[Step]) -> int:
    """The number of steps up to the last that selects columns, fills gaps or encodes text."""
    needs = [any(home.startswith(_TABLE_MODULES) for home in _homes(step)) for _, step in steps]
    return max((place for place, is_needed in enumerate(needs, 1) if is_needed), default=0)


def may_read_table(steps: Sequence[Step]) -> bool:
    """Whether the first transformer runs code of which we cannot say that it takes only numbers."""
    first = next((step for _, step in steps if not is_sampler(step)), None)
    return first is not None and any(
        not home.startswith("sklearn.") or home.endswith("_function_transformer")
        for home in _homes(first)
    )


def _needs_target(part: Any) -> bool:
    is_tagged = isinstance(part, BaseEstimator)
    return is_sampler(part) or (is_tagged and get_tags(part).target_tags.required)


def _parts(step: Any) -> list[Any]:
    """The step, and every estimator inside it."""
    return [part for part in (step, *step.get_params().values()) if hasattr(part, "fit")]


def _homes(step: Any) -> list[str]:
    return [type(part).__module__ for part in _parts(step)]
