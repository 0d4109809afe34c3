"""The menus and sliders. Each is built when it first applies."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

import ipywidgets as widgets

from svm_widgets.datasets import DATASETS
from svm_widgets.kernels import KERNELS
from svm_widgets.session.settings import SETTING_NAMES
from svm_widgets.solvers import SELECTION_RULES, SOLVERS
from svm_widgets.traces.notation import NOTATIONS, number
from svm_widgets.variants import VARIANTS
from svm_widgets.variants.slider_stops import STOPS, rounded, stops
from svm_widgets.viewdata.status import differences, option_title
from svm_widgets.widgets.controls.data import DATA_ROW
from svm_widgets.widgets.toolkit.inputs import Input, Kit, set_class
from svm_widgets.widgets.toolkit.theme import put

if TYPE_CHECKING:
    from svm_widgets.widgets.base import BaseExplorer


# A menu's tooltip, its choices, and how a choice is worded so that it needs no label beside it.
MENUS: dict[str, tuple[str, Iterable[str], Callable[[Any], str]]] = {
    "variant": ("Variant", VARIANTS, lambda name: VARIANTS[name].title),
    "kernel": ("Kernel", KERNELS, lambda name: f"{option_title(name)} kernel"),
    "selection": ("Selection rule", SELECTION_RULES, lambda name: f"{option_title(name)} rule"),
    "solver": ("Solver", SOLVERS, lambda name: f"{name} solver"),
    "notation": ("Notation", NOTATIONS, lambda name: NOTATIONS[name].title),
}
# A menu comes before those that it can remove, or the browser would rebuild it under the focus.
MENU_ROW = ("dataset", "variant", "kernel", "solver", "selection", "notation")
SLIDER_ROW = (*STOPS, "fit_intercept", "check")
CONTROLS = (*MENU_ROW, *SLIDER_ROW, *DATA_ROW, "tools")


class Controls:
    def __init__(self, board: BaseExplorer, kit: Kit) -> None:
        self.board, self.kit = board, kit
        self.inputs: dict[str, Input] = {}
        self.menus = kit.row([], "svmw-row", "svmw-menus")
        self.sliders = kit.row([], "svmw-row", "svmw-sliders")
        self._stops: dict[str, tuple[float, ...]] = {}
        self._gamma = 1.0

    def draw(self) -> None:
        shown = self._shown()
        for row, names in ((self.menus, MENU_ROW), (self.sliders, SLIDER_ROW)):
            children = tuple(self._draw_one(name) for name in names if name in shown)
            put(row, children=children)
            set_class(row, "svmw-hidden", not children)

    def _shown(self) -> set[str]:
        """The controls asked for that apply, less those on which compared models differ."""
        board, models = self.board, self.board.session.settings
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
        elif name in STOPS:
            self._draw_slider(name, control, label)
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
        elif name in STOPS:
            control = make(widgets.SelectionSlider, options=[("", -math.inf)])
        elif name == "check":
            control = make(widgets.ToggleButton, tooltip="Lay cvxopt's solution over this one")
        else:
            control = make(widgets.Checkbox, indent=False)
        control.widget.add_class(f"svmw-control-{name}")
        return control

    def _value(self, name: str) -> Any:
        if name not in SETTING_NAMES:
            return getattr(self.board, name)
        experiment = next(e for e in self.board.session.experiments if e.settings.applies(name))
        value = getattr(experiment.settings, name)
        if name == "gamma" and isinstance(value, str):
            self._gamma = getattr(
                experiment.trace and experiment.trace.kernel, "gamma", self._gamma
            )
            return self._gamma
        return value

    def _draw_slider(self, name: str, control: Input, label: str) -> None:
        """It picks from a list, because a float slider rounds our value and sends it back."""
        value = rounded(self._value(name))
        usual = stops(name, self.board.session.sizes)
        # A value set in code becomes an extra stop, and stays one while the hand moves on.
        if self._stops.get(name) is not usual or value not in dict(control.widget.options).values():
            self._stops[name] = usual
            options = tuple((number(stop), stop) for stop in sorted({*usual, value}))
            control.show(value, options=options)
        control.show(value, description=label)

    def _draw_datasets(self, control: Input) -> None:
        session = self.board.session
        current = session.history.current
        names = [
            name
            for name in DATASETS
            if len(session.settings) == 1 or DATASETS[name].task == current.dataset.task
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
