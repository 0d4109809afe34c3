"""Kernels: blocks of K and products K·β, for fitting, predicting and drawing alike."""

from svm_widgets.kernels.builtin import Formula
from svm_widgets.kernels.custom import Function, Precomputed
from svm_widgets.kernels.gram import Gram
from svm_widgets.kernels.kernel import Kernel
from svm_widgets.kernels.linear import Linear

KERNELS: dict[str, tuple[str, ...]] = {
    "rbf": ("gamma",),
    "linear": (),
    "poly": ("gamma", "degree", "coef0"),
    "sigmoid": ("gamma", "coef0"),
    "laplacian": ("gamma",),
}
"""The kernels that have a formula, and the parameters of each."""

__all__ = ["KERNELS", "Formula", "Function", "Gram", "Kernel", "Linear", "Precomputed"]
