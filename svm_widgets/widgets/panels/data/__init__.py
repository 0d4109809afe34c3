"""The data view: the points, with the fit drawn over them."""

from svm_widgets.widgets.panels.data.panel import DataPanel

__all__ = ["DataPanel"]
