"""The explorer and its views."""

from svm_widgets.widgets.panels import VIEWS

__all__ = ["VIEWS"]
