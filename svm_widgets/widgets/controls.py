"""The menus and sliders. Each is built when it first applies."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import ipywidgets as widgets
import numpy as np

from svm_widgets.datasets import DATASETS
from svm_widgets.experiments.history import drawable_datasets
from svm_widgets.experiments.notation import NOTATIONS
from svm_widgets.experiments.settings import SETTING_NAMES
from svm_widgets.experiments.status import differences, option_title
from svm_widgets.kernels import KERNELS
from svm_widgets.solvers import SELECTION_RULES, SOLVERS
from svm_widgets.variants import VARIANTS
from svm_widgets.widgets.inputs import Input, Kit, set_class
from svm_widgets.widgets.theme import put

if TYPE_CHECKING:
    from svm_widgets.widgets.board import Board


@dataclass(frozen=True)
class Slider:
    """A slider's usual range, which widens to hold any value set in code."""

    kind: type
    low: float
    high: float
    step: float

    def holding(self, value: float, unit: float) -> dict[str, float]:
        if self.kind is not widgets.FloatLogSlider:
            low, high = min(self.low * unit, value), max(self.high * unit, value)
            return {"min": low, "max": high, "step": self.step * unit}
        exponent, shift = math.log10(value), round(math.log10(unit))
        low = min(self.low + shift, math.floor(exponent))
        return {"min": low, "max": max(self.high + shift, math.ceil(exponent)), "step": self.step}


SLIDERS = {
    "C": Slider(widgets.FloatLogSlider, -2, 3, 0.05),
    "lam": Slider(widgets.FloatLogSlider, -3, 2, 0.05),
    "nu": Slider(widgets.FloatSlider, 0.01, 1, 0.01),
    "epsilon": Slider(widgets.FloatSlider, 0, 1, 0.005),
    "gamma": Slider(widgets.FloatLogSlider, -2, 2, 0.05),
    "degree": Slider(widgets.IntSlider, 1, 8, 1),
    "coef0": Slider(widgets.FloatSlider, -2, 2, 0.1),
}
# A menu's tooltip, its choices, and how a choice is worded so that it needs no label beside it.
MENUS: dict[str, tuple[str, Iterable[str], Callable[[Any], str]]] = {
    "variant": ("Variant", VARIANTS, lambda name: VARIANTS[name].title),
    "kernel": ("Kernel", KERNELS, lambda name: f"{option_title(name)} kernel"),
    "selection": ("Selection rule", SELECTION_RULES, lambda name: f"{option_title(name)} rule"),
    "solver": ("Solver", SOLVERS, lambda name: f"{name} solver"),
    "notation": ("Notation", NOTATIONS, lambda name: NOTATIONS[name].title),
}
MENU_ROW = ("dataset", "variant", "kernel", "selection", "solver", "notation")
SLIDER_ROW = (*SLIDERS, "fit_intercept", "check")
CONTROLS = (*MENU_ROW, *SLIDER_ROW, "tools")


class Controls:
    def __init__(self, board: Board, kit: Kit) -> None:
        self.board, self.kit = board, kit
        self.inputs: dict[str, Input] = {}
        self.menus = kit.row([], "svmw-row", "svmw-menus")
        self.sliders = kit.row([], "svmw-row", "svmw-sliders")
        self._ranges: dict[str, tuple[object, dict[str, float]]] = {}

    def draw(self) -> None:
        shown = self._shown()
        for row, names in ((self.menus, MENU_ROW), (self.sliders, SLIDER_ROW)):
            children = tuple(self._draw_one(name) for name in names if name in shown)
            put(row, children=children)
            set_class(row, "svmw-hidden", not children)

    def _shown(self) -> set[str]:
        """The controls asked for that apply, less those on which compared models differ."""
        board, models = self.board, self.board.study.settings
        wanted = set(CONTROLS if board.controls is None else board.controls)
        if wanted & {"C", "lam"} and (board.controls is None or "notation" in wanted):
            wanted = wanted - {"C", "lam"} | {NOTATIONS[board.notation].regulariser}
        idle = {name for name in SETTING_NAMES if not any(m.applies(name) for m in models)}
        apart = {"variant", *differences(models)} if len(models) > 1 else set()
        return wanted - idle - apart

    def _draw_one(self, name: str) -> widgets.Widget:
        if name not in self.inputs:
            self.inputs[name] = self._build(name)
        control, board = self.inputs[name], self.board
        label = NOTATIONS[board.notation].label(name)
        if name == "dataset":
            self._draw_datasets(control)
        elif name in MENUS:
            value, (_, choices, title) = self._value(name), MENUS[name]
            choices = dict.fromkeys([*choices, value])
            control.show(value, options=tuple((title(choice), choice) for choice in choices))
        elif name in SLIDERS:
            value = self._value(name)
            control.show(value, description=label, **self._range(name, value, control))
        else:
            control.show(
                bool(self._value(name)), description="Check it" if name == "check" else label
            )
        return control.widget

    def _build(self, name: str) -> Input:
        make = partial(self.kit.input, action=lambda value: self.board.update(**{name: value}))
        if name == "dataset":
            control = make(widgets.Dropdown, action=self._load, tooltip="Data set")
        elif name in MENUS:
            control = make(widgets.Dropdown, tooltip=MENUS[name][0])
        elif name in SLIDERS:
            control = make(SLIDERS[name].kind, readout_format=".3g")
        elif name == "check":
            control = make(widgets.ToggleButton, tooltip="Lay cvxopt's solution over this one")
        else:
            control = make(widgets.Checkbox, indent=False)
        control.widget.add_class(f"svmw-control-{name}")
        return control

    def _value(self, name: str) -> Any:
        if name not in SETTING_NAMES:
            return getattr(self.board, name)
        experiment = next(e for e in self.board.study.experiments if e.settings.applies(name))
        value = getattr(experiment.settings, name)
        if name != "gamma":
            return value
        if isinstance(value, str):
            value = getattr(experiment.trace and experiment.trace.kernel, "gamma", 1.0)
        return value or 1e-12  # A log slider has no place for 0.

    def _range(self, name: str, value: float, control: Input) -> dict[str, float]:
        """The range stays while it holds the value, so that it never moves under a drag."""
        history = self.board.study.history
        plane, limits = self._ranges.get(name, (None, {}))
        place = math.log10(value) if SLIDERS[name].kind is widgets.FloatLogSlider else value
        if plane is not history.current.plane or not limits["min"] <= place <= limits["max"]:
            limits = SLIDERS[name].holding(value, self._unit(name))
            self._ranges[name] = (history.current.plane, limits)
        # A slider refuses a minimum above its maximum, even for a moment.
        order = ("max", "min", "step") if limits["min"] > control.widget.max else limits
        return {key: limits[key] for key in order}

    def _unit(self, name: str) -> float:
        """ε is in the target's units, and the kernel's gamma in those of 1/x²."""
        plane = self.board.study.history.current.plane
        if name == "epsilon":
            return float(f"{plane.size[1] / 2.5:.1g}")
        if name == "gamma":
            return float(np.clip(25 / plane.size[: 2 - plane.shows_target].max() ** 2, 1e-99, 1e99))
        return 1

    def _draw_datasets(self, control: Input) -> None:
        study = self.board.study
        current = study.history.current
        names = [
            name
            for name in drawable_datasets()
            if len(study.settings) == 1 or DATASETS[name].task == current.dataset.task
        ]
        options = [(DATASETS[name].title, name) for name in names]
        name = current.dataset.name
        if current.is_own or name not in names:
            title = DATASETS[name].title if name in DATASETS else name.capitalize()
            name = ""
            options.insert(0, (f"{title}, edited" if current.edited else title, name))
        control.show(name, options=tuple(options))

    def _load(self, name: str) -> None:
        if name:
            self.board.load(name)
