"""The settings that say what is shown, and never change a fit."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from svm_widgets.datasets import Dataset
from svm_widgets.errors import checked_number, checked_switch, choose
from svm_widgets.session.projection import AUTO, Axes
from svm_widgets.traces.notation import NOTATIONS

LAYERS = (
    *("regions", "boundary", "margins", "support", "slack", "numbers"),
    *("w", "guess", "hulls", "probability"),
)


@dataclass(frozen=True)
class Display:
    """Each field is a keyword of `explore`, a trait, and part of what `to_code` writes."""

    views: tuple[Any, ...] = ("data", "duals", "convergence")
    """Names in `sw.VIEWS`, or subclasses of `sw.View`."""
    enlarged: Any = None
    """The one of `views` that has the screen to itself."""
    controls: tuple[str, ...] | None = None
    transport: bool = True
    caption: bool = True
    axes: Axes = AUTO
    layers: str | tuple[str, ...] = AUTO
    """Names in `LAYERS`. "auto", alone or among them, stands for those that suit the data."""
    guess: tuple[tuple[float, ...], float] | None = None
    """The w and b of the user's own line, in the units of `coef_` and `intercept_`."""
    reference: tuple[Any, ...] = ()
    """Estimators and functions to draw beside the fit, each alone or as (name, model)."""
    probe: tuple[float, ...] | None = None
    """The features at which the view `vote` takes f apart."""
    notation: str = "alpha"
    check: bool = False
    speed: float = 5.0
    slow_motion: bool = False

    def shows(self, control: str) -> bool:
        return self.controls is None or control in self.controls

    @property
    def views_on_screen(self) -> tuple[Any, ...]:
        alone = "data" if self.hides_fit else self.enlarged
        return (alone,) if alone in self.views else self.views

    @property
    def layer_names(self) -> frozenset[str]:
        return frozenset([self.layers] if isinstance(self.layers, str) else self.layers)

    @property
    def hides_fit(self) -> bool:
        """Whether the user is still to guess the line, so that nothing may give it away."""
        names = self.layer_names
        return "data" in self.views and "guess" in names and not names & {AUTO, "boundary"}

    @property
    def shows_transport(self) -> bool:
        return self.transport and not self.hides_fit

    def unsuited(self, dataset: Dataset) -> dict[str, str]:
        """The settings that are for another number of features, each with a message."""
        count = len(dataset.feature_names)
        given = {"guess": self.guess and self.guess[0], "probe": self.probe}
        return {
            name: f"{name}={getattr(self, name)!r} does not suit this data; give one number for "
            f"each feature, of which there {'is' if count == 1 else 'are'} {count}."
            for name, numbers in given.items()
            if numbers is not None and len(numbers) != count
        }


def _layers(given: Any) -> str | tuple[str, ...]:
    names = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    chosen = tuple(dict.fromkeys(choose("layer", name, (AUTO, *LAYERS)) for name in names))
    return AUTO if chosen == (AUTO,) else chosen


def _numbers(given: Any) -> tuple[float, ...]:
    numbers = np.ravel(np.asarray(given, dtype=float))
    if not len(numbers) or not np.isfinite(numbers).all():
        raise ValueError(given)
    return tuple(numbers.tolist())


def _guess(given: Any) -> tuple[tuple[float, ...], float] | None:
    if given is None:
        return None
    try:
        w, (b,) = map(_numbers, given)
    except (TypeError, ValueError):
        raise ValueError(
            f"guess={given!r} is not a line; give finite numbers (w, b), such as ([1, -1], 0.5)."
        ) from None
    return w, b


def _probe(given: Any) -> tuple[float, ...] | None:
    try:
        return None if given is None else _numbers(given)
    except (TypeError, ValueError):
        raise ValueError(
            f"probe={given!r} is not a point; give a finite number for each feature."
        ) from None


def _references(given: Any) -> tuple[Any, ...]:
    if isinstance(given, Mapping):
        given = list(given.items())
    if not isinstance(given, list | tuple) or _is_named(given):
        given = [] if given is None else [given]
    for each in given:
        model = each[1] if _is_named(each) else each
        if isinstance(model, type):
            name = model.__name__
            raise ValueError(f"reference={name} is a class; give an instance, {name}().")
        if not (callable(model) or all(hasattr(model, each) for each in ("fit", "predict"))):
            raise ValueError(
                f"reference={model!r} predicts nothing; give a scikit-learn estimator or a "
                "function of X, or a list or dictionary of them."
            )
    return tuple(tuple(each) if _is_named(each) else each for each in given)


def _is_named(given: Any) -> bool:
    return isinstance(given, list | tuple) and len(given) == 2 and isinstance(given[0], str)


# The session checks `axes` against its data, and the widgets check the names that only they know.
CHECKS: dict[str, Callable[[Any], Any]] = {
    "layers": _layers,
    "guess": _guess,
    "reference": _references,
    "probe": _probe,
    "notation": lambda name: choose("notation", name, NOTATIONS),
    "speed": lambda speed: checked_number(
        "speed", speed, lambda rate: 0 < rate < math.inf, "a number of steps a second above 0"
    ),
    **{n: partial(checked_switch, n) for n in ("transport", "caption", "check", "slow_motion")},
}
