"""The scikit-learn steps that a careful user would write for a table, and an account of them."""

from collections.abc import Hashable, Sequence
from typing import Any, Literal, NamedTuple

import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from svm_widgets.datasets import columns
from svm_widgets.datasets.columns import Spelling, listing, quote
from svm_widgets.datasets.readers import MISSING, CategoryReader, NumberReader
from svm_widgets.datasets.record import Dataset
from svm_widgets.datasets.steps import Step
from svm_widgets.errors import count

# A column gets at most this many features; its rarest categories share the last.
MOST_CATEGORIES = 100


class Treatment(NamedTuple):
    """What the default steps do with one column of a table, and what they have to know of it."""

    column: Hashable
    role: Literal["numbers", "categories", "left out"]
    details: tuple[str, ...] = ()
    gaps: int = 0
    spelling: Spelling | None = None
    """Of numbers that are written as text."""
    is_capped: bool = False


def default_step(table: pd.DataFrame, is_named: bool, careful: bool) -> tuple[Step, Sequence[Any]]:
    """The step that makes finite numbers of the table, and each column's `Treatment`.

    Unless it is `careful`, it keeps every column of numbers, be it an id or mostly empty.
    """
    treatments = [_treatment(column, careful) for _, column in table.items()]
    by_name = is_named and all(isinstance(label, str) for label in table.columns)
    branches = []
    for role in ("numbers", "categories"):
        places = [place for place, each in enumerate(treatments) if each.role == role]
        if not (treated := [treatments[place] for place in places]):
            continue
        steps = _number_steps(treated, is_named) if role == "numbers" else _category_steps(treated)
        chosen: Any = list(table.columns[places]) if by_name else places
        if role == "numbers" and len(places) == len(treatments):
            chosen = slice(None)  # Without names, the model takes arrays too.
        branches.append((role, Pipeline(steps) if len(steps) > 1 else steps[0][1], chosen))
    if not branches:
        reasons = "; ".join(f"{quote(each.column)} {each.details[0]}" for each in treatments[:5])
        raise ValueError(f"The data has no column to learn from: {reasons}.")
    return ("prepare", ColumnTransformer(branches)), treatments


def _number_steps(treated: list[Treatment], is_named: bool) -> list[Step]:
    # A column's few values may all be held out, and the later steps count on every column.
    has_gaps = any(each.gaps for each in treated)
    fill = "fill", SimpleImputer(strategy="median", keep_empty_features=has_gaps)
    # Cells of an array have no type of their own, so they are always read.
    if is_named and not any(each.spelling for each in treated):
        return [fill]
    spellings = list(enumerate(each.spelling or Spelling() for each in treated))
    decimal = {place: "," for place, each in spellings if each.decimal == ","}
    unit = {place: each.unit for place, each in spellings if each.unit}
    return [("read", NumberReader(decimal or None, unit or None)), fill]


def _category_steps(treated: list[Treatment]) -> list[Step]:
    most = MOST_CATEGORIES if any(each.is_capped for each in treated) else None
    encode = OneHotEncoder(handle_unknown="ignore", sparse_output=False, max_categories=most)
    return [("read", CategoryReader()), ("encode", encode)]


def _treatment(column: pd.Series, careful: bool) -> Treatment:
    if columns.holds_dates(column):
        cure = "to use it, pass numbers such as pandas.to_datetime(column).dt.year"
        return _left_out(column, f"holds dates or times; {cure}")
    is_category = isinstance(column.dtype, pd.CategoricalDtype)
    if is_category or (spelling := columns.spelling_of(column)) is None:
        return _as_categories(column, "is text that seldom repeats, such as {}")
    columns.require_finite(numbers := spelling.numbers(column))
    if not (filled := numbers.count()):
        return _left_out(column, "is empty")
    if careful and 2 * filled < len(column):
        return _left_out(column, f"has a value in only {filled:,} of {len(column):,} rows")
    if careful and columns.is_id(numbers):
        return _as_categories(column, "is an id; rename it to use it as a number")
    details = []
    if not columns.holds_numbers(column.infer_objects()):
        is_truth = columns.as_text(column.dropna().head(1)).str.isalpha().all()
        details.append("1 for true and 0 for false" if is_truth else str(spelling))
    if gaps := len(column) - filled:
        details.append(f"{count(gaps, 'gap')} filled with the median")
    written = None if columns.holds_numbers(column) else spelling
    return Treatment(column.name, "numbers", tuple(details), gaps, written)


def _as_categories(column: pd.Series, if_unrepeated: str) -> Treatment:
    labels = columns.as_labels(column)
    counts = written = labels.value_counts()
    if len(written) < 10 * MOST_CATEGORIES:  # With more, spellings make no odds.
        counts = written.groupby(written.index.map(columns.label_key)).sum()
    gaps, counts = int(counts.get("", 0)), counts.drop("", errors="ignore")
    filled, covered = counts.sum(), counts.nlargest(MOST_CATEGORIES).sum()
    if len(counts) + bool(gaps) < 2:
        return _left_out(column, "is the same in every row" if filled else "is empty")
    if 2 * len(counts) > filled or 2 * covered < filled:
        commonest = written.index[:MOST_CATEGORIES]
        example = max(commonest, key=lambda label: bool(label.strip("0123456789. ")))
        return _left_out(column, if_unrepeated.format(quote(example[:40])))
    tidy = columns.tidy_spellings(labels)
    details = [f"one-hot encoded: {listing(filter(None, dict.fromkeys(tidy.values())))}"]
    if is_capped := len(counts) + bool(gaps) >= MOST_CATEGORIES:
        details.append(f"all but the commonest {MOST_CATEGORIES - 1} share one feature")
    if respelt := columns.respelling(tidy):
        details.append(respelt)
    if gaps:
        details.append(f"{count(gaps, 'gap')} filled with {MISSING!r}")
    return Treatment(column.name, "categories", tuple(details), gaps, is_capped=is_capped)


def _left_out(column: pd.Series, reason: str) -> Treatment:
    return Treatment(column.name, "left out", (reason,))


def scaler_for(data: Dataset) -> Any:
    """The step of the standardise switch, or None if there is nothing to scale.

    It leaves one-hot features at 0 and 1, since scaling would make a rare category far from all.
    """
    roles = [each.role for each in data.treatments]
    if "categories" not in roles:
        return StandardScaler(with_mean=not (data.encoding and data.encoding.is_sparse))
    return _scaler_of_first(roles.count("numbers")) if "numbers" in roles else None


def _scaler_of_first(n: int) -> ColumnTransformer:
    return ColumnTransformer([("numbers", StandardScaler(), slice(n))], remainder="passthrough")


def ends_in_scaler(steps: Sequence[Step]) -> bool:
    """Whether the last step is one that the standardise switch would make."""
    last: Any = steps[-1][1] if steps else None
    if type(last) is StandardScaler:
        return bool(last.with_std)
    if len(steps) < 2 or type(last) is not ColumnTransformer:
        return False
    chosen = last.transformers[0][2]
    return isinstance(chosen, slice) and repr(last) == repr(_scaler_of_first(chosen.stop))


class Report(NamedTuple):
    """What was done to a table, in plain text: one line, and (column, words) for each column."""

    line: str
    rows: list[tuple[str, str]]


def report(data: Dataset, is_standardised: bool) -> Report | None:
    """None unless the default steps made the features."""
    if not data.treatments:
        return None
    named: dict[str, list[Hashable]] = {"numbers": [], "categories": [], "left out": []}
    rows = []
    for column, role, details, *_ in data.treatments:
        named[role].append(column)
        if role == "numbers":
            details = (*details, "standardised") if is_standardised else details or ("as it is",)
        words = f"left out: it {details[0]}" if role == "left out" else "; ".join(details)
        rows.append((str(column).strip(), words))
    if data.is_prepared and data.task == "regression":
        rows.append((str(data.target_name), "the target; C and ε start in its units"))
    numbers, categories, left_out = named.values()
    gaps = sum(each.gaps for each in data.treatments)
    done = {
        f"standardised {count(len(numbers), 'column')}": numbers and is_standardised,
        f"kept {count(len(numbers), 'column')} of numbers": numbers and not is_standardised,
        f"encoded {count(len(categories), 'column')}": categories,
        f"filled {count(gaps, 'gap')}": gaps,
        f"left out {listing(left_out, 2 if len(left_out) == 2 else 1)}": left_out,
    }
    return Report(f"Prepared the table: {', '.join(k for k in done if done[k])}.", rows)
