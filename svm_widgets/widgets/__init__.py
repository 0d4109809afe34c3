"""The explorer and its views."""

from svm_widgets.widgets.comparison import Comparison, compare
from svm_widgets.widgets.explorer import Explorer, explore
from svm_widgets.widgets.panels import VIEWS
from svm_widgets.widgets.panels.base import View

__all__ = ["VIEWS", "Comparison", "Explorer", "View", "compare", "explore"]
