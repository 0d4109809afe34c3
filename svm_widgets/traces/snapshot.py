"""Moved to frame.py."""

from svm_widgets.traces.frame import Snapshot

__all__ = ["Snapshot"]
