"""Moved to parameters.py."""

from svm_widgets.variants.parameters import STOPS, rounded, stops

__all__ = ["STOPS", "rounded", "stops"]
