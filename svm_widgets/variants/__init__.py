"""Each SVM variant as a declaration of its dual."""

from svm_widgets.variants import classification, novelty, regression
from svm_widgets.variants.parameters import PARAMETERS
from svm_widgets.variants.variant import Decision, Loss, Sample, Task, Variant

VARIANTS: dict[str, Variant] = {
    variant.name: variant
    for family in (classification, regression, novelty)
    for variant in family.VARIANTS
}

__all__ = ["PARAMETERS", "VARIANTS", "Decision", "Loss", "Sample", "Task", "Variant"]
