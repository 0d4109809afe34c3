"""The target column: which task it implies, and its cells as labels or as numbers."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from pandas.api import types

from svm_widgets.datasets.columns import (
    FEW_VALUES,
    as_text,
    first_cell,
    folded,
    holds_dates,
    holds_numbers,
    is_blank,
    listing,
    quote,
    require_finite,
    respelling,
    spelling_of,
    tidy_spellings,
)

MAX_CLASSES = 100
# Unlike "none" or "-", these are seldom meant as the name of a class.
_UNKNOWN = ("?", "na", "n/a", "#n/a", "nan", "null")


class TaskNote(str):
    """A note on how the target was taken, which is untrue after a change of task."""


def read_target(column: pd.Series, task: str | None, notes: list[str]) -> tuple[pd.Series, str]:
    """The target with its empty cells missing, and the task: the given one, or else its own."""
    name = quote(column.name)
    if is_blank(column).all():
        raise ValueError(f"The target {name} is empty; choose a column that has values.")
    if holds_dates(column) and not (types.is_string_dtype(column) and _is_labels(column)):
        raise ValueError(f"The target {name} holds dates or times; convert it to numbers first.")
    if task == "regression":
        numbers = _as_numbers(column, notes)
        if numbers is None:
            raise ValueError(
                f"Regression needs numbers, but in the target {name} "
                f"{first_cell(column, ~is_blank(column))}. Choose a classifier, such as 'c-svc'."
            )
        return numbers, task

    numbers = None if _is_labels(column) else _as_numbers(column, notes)
    if numbers is None:
        return _tidy_labels(column, notes), "classification"
    if (task or _task_of(numbers, notes)) == "regression":
        return numbers, "regression"
    fractional = numbers.notna() & (numbers != numbers.round())
    if fractional.any() and numbers.nunique() > 2:
        raise ValueError(
            f"A classifier needs classes, but the target {name} is continuous: "
            f"{first_cell(numbers, fractional)}. Choose a regression, such as 'epsilon-svr'."
        )
    return (column if holds_numbers(column) else numbers.convert_dtypes()), "classification"


def _as_numbers(column: pd.Series, notes: list[str]) -> pd.Series | None:
    if (spelling := spelling_of(column)) is None:
        return None
    require_finite(numbers := spelling.numbers(column))
    if not holds_numbers(column.infer_objects()):
        notes.append(f"The numbers in the target {quote(column.name)} are {spelling}.")
    return numbers


def _is_labels(column: pd.Series) -> bool:
    """Whether the column holds names, even if some of them are digits, as in "1", "2", "3+"."""
    if holds_numbers(column):
        return False
    if isinstance(column.dtype, pd.CategoricalDtype) or types.infer_dtype(column) == "boolean":
        return True
    distinct = column.astype("string").drop_duplicates()
    # Among numbers, a dash or a question mark is a gap and not a class.
    distinct = as_text(distinct[distinct.str.contains(r"\w", na=False)]).drop_duplicates()
    numeric = distinct.str.fullmatch(r"[-+−]?[\d.,]*\d(?:[eE][-+]?\d+)?")
    if not distinct.str.contains(r"\d").any():
        return True
    return not numeric.all() and _are_few(len(distinct), len(column))


def _are_few(distinct: int, rows: int) -> bool:
    return distinct <= min(FEW_VALUES, rows / 2)


def _task_of(numbers: pd.Series, notes: list[str]) -> str:
    """Whole numbers are classes if they are few and repeat; the note says how to overrule that."""
    values = numbers.dropna()
    distinct = values.nunique()
    if (values != values.round()).any():
        return "regression"
    if distinct <= 2:
        return "classification"
    few = _are_few(distinct, len(values))
    taken = "classes. For regression, pass model='epsilon-svr'." if few else "amounts."
    if not few and distinct <= MAX_CLASSES:
        taken += " For classes, pass model='c-svc'."
    counted = f"The target {quote(numbers.name)} has {distinct} different whole numbers"
    notes.append(TaskNote(f"{counted}, taken as {taken}"))
    return "classification" if few else "regression"


def _tidy_labels(column: pd.Series, notes: list[str]) -> pd.Series:
    """Labels that differ only in letter case or spaces are one class, in its commonest spelling."""
    name, labels = quote(column.name), column.astype(object).where(~is_blank(column))
    kind = types.infer_dtype(labels)
    if kind in ("boolean", "integer", "floating", "mixed-integer-float"):
        return labels
    if kind != "string":
        why = "; they are of mixed types" if kind.startswith("mixed") else ""
        notes.append(f"Read the labels in {name} as text{why}.")
    tidy = tidy_spellings(labels := labels.astype("string"))
    if words := respelling(tidy):
        notes.append(f"In {name}, {words}.")
    if unknown := [label for label in tidy if folded(label) in _UNKNOWN]:
        notes.append(
            f"In {name}, kept {listing(unknown)} among the classes. If that means unknown, leave "
            f"those rows out with pandas.read_csv(path, na_values={unknown})."
        )
    if len(set(tidy.values())) == len(column) > FEW_VALUES / 2:
        notes.append(f"Every row of {name} is a class of its own; is it the right target?")
    return labels.map(tidy)


def lasting(notes: Iterable[str]) -> list[str]:
    return [note for note in notes if not isinstance(note, TaskNote)]


def classes_of(y: np.ndarray, name: str) -> np.ndarray:
    classes = np.unique(y)
    if len(classes) > MAX_CLASSES:
        raise ValueError(
            f"The target {name!r} has {len(classes)} classes, and the limit is {MAX_CLASSES}. "
            "Choose another target, merge rare classes, or use a regression."
        )
    return classes
