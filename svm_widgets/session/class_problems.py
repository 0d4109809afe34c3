"""The two-class problems that a fit to more classes is made of."""

from collections import Counter
from typing import Any

import numpy as np

from svm_widgets.datasets import Dataset
from svm_widgets.estimators.multiclass import class_problems


def problems_of(dataset: Dataset, multiclass: str) -> list[tuple[Any, ...]]:
    """Each pair of labels, negative first, or each label alone; none for two classes or fewer."""
    if dataset.classes is None or len(dataset.classes) <= 2:
        return []
    present = [label for label in dataset.classes.tolist() if (dataset.y == label).any()]
    return class_problems(present, multiclass) if len(present) > 2 else []


def largest_problem(dataset: Dataset, multiclass: str) -> tuple[Any, ...] | None:
    """That of the commonest classes, or None if it is the first. A rare one often has no region."""
    if not (problems := problems_of(dataset, multiclass)):
        return None
    counts = Counter(np.asarray(dataset.y).tolist())
    largest = max(problems, key=lambda labels: sum(counts[label] for label in labels))
    return None if largest == problems[0] else largest


def problem_title(classes: tuple[Any, ...]) -> str:
    return " vs ".join([*map(label_text, classes), "the rest"][:2])


def label_text(label: object) -> str:
    return f"{label:.15g}" if isinstance(label, float) else str(label)


def require_problem(dataset: Dataset, multiclass: str, classes: tuple[Any, ...] | None) -> None:
    labels = [] if dataset.classes is None else dataset.classes.tolist()
    count = 1 if multiclass == "ovr" and len(labels) > 2 else 2
    if classes is None or len(classes) == sum(label in classes for label in labels) == count:
        return
    cure = f"give {'one' if count == 1 else 'two'} of {labels}" if labels else "leave it None"
    raise ValueError(f"classes={classes!r} names no problem of this fit; {cure}.")
