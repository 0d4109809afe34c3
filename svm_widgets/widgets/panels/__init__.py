"""The views, one per file. Each is imported when it is first needed."""

from importlib import import_module
from typing import Any

from svm_widgets.errors import choose
from svm_widgets.widgets.panels.base import View

# Under the heading that it has in a chooser: each view's name, which is its module's, and class.
GROUPS = {
    "The model": {
        "data": "DataPanel",
        "duals": "DualsPanel",
        "lift": "LiftPanel",
        "vote": "VotePanel",
        "kernel": "KernelPanel",
        "loss": "LossPanel",
        "nu": "NuPanel",
        "probability": "ProbabilityPanel",
        "problems": "ProblemsPanel",
        "formulas": "FormulasPanel",
        "table": "TablePanel",
    },
    "The solver": {
        "convergence": "ConvergencePanel",
        "step": "StepPanel",
        "landscape": "LandscapePanel",
        "kkt": "KKTPanel",
        "offset": "OffsetPanel",
    },
    "The choice of settings": {
        "score": "ScorePanel",
        "curve": "CurvePanel",
        "path": "PathPanel",
        "search": "SearchPanel",
    },
}
_CLASSES = {view: name for group in GROUPS.values() for view, name in group.items()}
VIEWS = tuple(_CLASSES)


def panel_class(view: Any) -> type[View]:
    """The class of a view that is given by its name, or is a class of the user's own."""
    if isinstance(view, type) and issubclass(view, View):
        return view
    if isinstance(view, type):
        raise ValueError(f"{view.__name__} is no view; make it a subclass of sw.View.")
    module = import_module(f"{__name__}.{choose('view', view, VIEWS)}")
    return getattr(module, _CLASSES[view])
