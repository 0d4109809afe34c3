"""The values at which the sliders of a saved page stop."""

import math
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

import numpy as np

from svm_widgets.errors import choose
from svm_widgets.export.files import MAX_FRAMES
from svm_widgets.session.session import Session
from svm_widgets.variants.parameters import STOPS, rounded, stops
from svm_widgets.viewdata.status import differences

# For one slider, and for each of two.
DEFAULT_STOPS = {1: 41, 2: 15}


def slider_grid(session: Session, sliders: Any) -> dict[str, list[float]]:
    """Each slider's values. `sliders` is a name, a list of names, or a dictionary of values."""
    if not isinstance(sliders, Mapping):
        is_list = isinstance(sliders, Iterable) and not isinstance(sliders, str)
        sliders = dict.fromkeys(sliders if is_list else [sliders])
    if len(sliders) not in DEFAULT_STOPS:
        raise ValueError(
            f"A page has one or two sliders, not {len(sliders)}; "
            "name them as in sliders=['C', 'gamma']."
        )
    models = session.settings
    differing = differences(session.experiments)
    usable = [n for n in STOPS if n not in differing and any(each.applies(n) for each in models)]
    grid = {}
    for name, values in sliders.items():
        if choose("slider", name, STOPS) not in usable:
            cause = "differs between the models" if name in differing else "has no effect here"
            cure = f"choose from {', '.join(usable)}" if usable else "leave out sliders="
            raise ValueError(f"{name} {cause}, so it can have no slider; {cure}.")
        if values is None:
            values = _default_values(session, name, DEFAULT_STOPS[len(sliders)])
        grid[name] = list(islice(values, MAX_FRAMES + 1)) if isinstance(values, Iterable) else []
        if not grid[name] or any(isinstance(value, str) for value in grid[name]):
            raise ValueError(f"The slider for {name} needs a list of numbers, not {values!r}.")
    if math.prod(map(len, grid.values())) > MAX_FRAMES:
        raise ValueError(f"A page holds up to {MAX_FRAMES:,} fits; give the sliders fewer values.")
    for name, values in grid.items():
        for value in values:
            session.checked(**{other: grid[other][0] for other in grid} | {name: value})
    return {name: sorted(set(values)) for name, values in grid.items()}


def _default_values(session: Session, name: str, count: int) -> list[float]:
    """An even sample of the explorer's own stops, in which the present value replaces one."""
    offered, present = np.array(stops(name, session.sizes)), session.value_in_use(name)
    values = offered[
        np.unique(np.linspace(0, len(offered) - 1, count).round().astype(int))
    ].tolist()
    at = nearest(values, present)
    if values[0] <= present <= values[-1] or rounded(present) == values[at]:
        del values[at]
    return [*values, present]


def nearest(values: list[float], value: float) -> int:
    return int(np.abs(np.subtract(values, value)).argmin())
