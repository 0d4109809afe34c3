"""What only the widgets know of a board's state, for the cell that rebuilds it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import ipywidgets as widgets
from IPython import get_ipython

from svm_widgets.session.to_code import Control, cell
from svm_widgets.widgets.opening import NAMED_DATA_GAMMA
from svm_widgets.widgets.traits import DISPLAY_CHECKS

if TYPE_CHECKING:
    from svm_widgets.widgets.base import BaseExplorer
    from svm_widgets.widgets.panels.base import Panel


def to_code(board: BaseExplorer) -> str:
    with board.dispatcher.lock:
        session = board.settled()
        display = {
            name: list(value) if name in ("views", "controls") else value
            for name in DISPLAY_CHECKS
            if (value := getattr(board, name)) != board.trait_defaults(name)
        }
        shown = [] if board.dashboard is None else board.dashboard.displays
        controls = [
            Control((panel.name, model)[: 1 + (len(shown) > 1)], name, value)
            for model, each in enumerate(shown)
            for panel in each.side_panels
            for name, value in _touched_controls(panel)
        ]
        namespace = getattr(get_ipython(), "user_ns", {})
        named = {"gamma": NAMED_DATA_GAMMA} if session.history.current.is_made_up else {}
        return cell(session, display, controls, board.pinned, named, namespace)


def _touched_controls(panel: Panel) -> Iterator[tuple[str, Any]]:
    """Controls are a panel's attributes. Each starts unticked, disabled or at its first value."""
    for name, control in vars(panel).items():
        if name in getattr(panel, "mirrors", ()):
            continue  # It only shows a setting, which the cell has anyway.
        if isinstance(control, widgets.Checkbox):
            is_touched = control.value
        elif isinstance(control, widgets.Dropdown | widgets.ToggleButtons):
            is_touched = bool(control.index)
        elif isinstance(control, widgets.BoundedIntText):
            is_touched = control.value != control.min
        else:
            is_touched = isinstance(control, widgets.FloatSlider) and not control.disabled
        if is_touched:
            yield name, control.value
