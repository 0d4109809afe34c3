"""What only the widgets know of an explorer's state, for the cell that rebuilds it."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from typing import Any

import ipywidgets as widgets

from svm_widgets.session.to_code import PanelControl, write_cell
from svm_widgets.widgets.controller import Controller
from svm_widgets.widgets.panels.base import View


def to_code(controller: Controller, panels: Sequence[Sequence[View]]) -> str:
    """`panels` has each model's panels that are on screen."""
    with controller.dispatcher.lock:
        session = controller.settled()
        display = {
            field.name: list(value) if field.name in ("views", "controls") else value
            for field in fields(session.display)
            if (value := getattr(session.display, field.name)) != field.default
        }
        controls = [
            PanelControl((panel.name, model) if len(panels) > 1 else (panel.name,), name, value)
            for model, shown in enumerate(panels)
            for panel in shown
            for name, value in _touched_controls(panel)
        ]
        pinned = controller.pinned_row
        return write_cell(session, display, controls, {} if pinned is None else {"pinned": pinned})


def _touched_controls(panel: View) -> Iterator[tuple[str, Any]]:
    """Controls are a panel's attributes.

    Each starts as the panel's `defaults` say, or else unticked, disabled or at its first value.
    """
    defaults = getattr(panel, "defaults", {})
    for name, control in vars(panel).items():
        if name in getattr(panel, "mirrors", ()):
            continue  # It only shows a setting, which the cell has anyway.
        if name in defaults:
            is_touched = control.value != defaults[name]
        elif isinstance(control, widgets.Checkbox):
            is_touched = control.value
        elif isinstance(control, widgets.Dropdown | widgets.ToggleButtons):
            is_touched = bool(control.index)
        elif isinstance(control, widgets.BoundedIntText):
            is_touched = control.value != control.min
        else:
            is_touched = isinstance(control, widgets.FloatSlider) and not control.disabled
        if is_touched:
            yield name, control.value
