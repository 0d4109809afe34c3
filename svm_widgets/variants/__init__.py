"""Each SVM variant as a declaration of its dual."""

from svm_widgets.variants import classification, novelty, regression
from svm_widgets.variants.parameters import PARAMETERS, TUNABLE
from svm_widgets.variants.variant import Decision, Loss, Sample, Task, Variant

VARIANTS: dict[str, Variant] = {
    variant.name: variant
    for family in (classification, regression, novelty)
    for variant in family.VARIANTS
}
DEFAULT_VARIANTS: dict[str, str] = {
    "classification": "c-svc",
    "regression": "epsilon-svr",
    "novelty": "one-class",
}

__all__ = [
    "DEFAULT_VARIANTS",
    "PARAMETERS",
    "TUNABLE",
    "VARIANTS",
    "Decision",
    "Loss",
    "Sample",
    "Task",
    "Variant",
]
