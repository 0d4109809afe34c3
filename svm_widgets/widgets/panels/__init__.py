"""The views, one per file. Each is imported when it is first needed."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from svm_widgets.errors import choose

if TYPE_CHECKING:
    from svm_widgets.widgets.panels.base import Panel

# View name, which is also its module's name, to class name; in the order of the choosers.
_CLASSES = {
    "data": "DataPanel",
    "duals": "DualsPanel",
    "convergence": "ConvergencePanel",
    "step": "StepPanel",
    "kkt": "KKTPanel",
    "offset": "OffsetPanel",
    "loss": "LossPanel",
    "nu": "NuPanel",
    "kernel": "KernelPanel",
    "formulas": "FormulasPanel",
    "table": "TablePanel",
    "path": "PathPanel",
    "search": "SearchPanel",
    "score": "ScorePanel",
    "problems": "ProblemsPanel",
}
VIEWS = tuple(_CLASSES)


def panel_class(name: str) -> type[Panel]:
    module = import_module(f"{__name__}.{choose('view', name, VIEWS)}")
    return getattr(module, _CLASSES[name])
