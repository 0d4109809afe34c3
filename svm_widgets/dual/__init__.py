"""The one quadratic programme behind every variant, and what can be read off any point of it."""

from svm_widgets.dual.feasible_set import best_corner
from svm_widgets.dual.iterate import Iterate
from svm_widgets.dual.problem import Dual
from svm_widgets.dual.readout import Readout, read_out
from svm_widgets.dual.starts import cold_start, growth, repair, warm_start

__all__ = [
    "Dual",
    "Iterate",
    "Readout",
    "best_corner",
    "cold_start",
    "growth",
    "read_out",
    "repair",
    "warm_start",
]
