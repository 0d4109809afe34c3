"""What one column of a table holds: numbers, numbers left as text, or something else."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.api import types

# What people and spreadsheets write in a cell that has no value.
_BLANKS = ("", "-", "--", "–", "—", "?", ".", "na", "n/a", "#n/a", "nan", "null", "none")
_TRUTH = {"true": 1.0, "false": 0.0}
_ID_NAME = re.compile(r"(?i:^(.*[\W_])?(id|uuid)$|^(index|row|unnamed: 0|#)$)|[a-z]I[dD]$")
_DATE = r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}\b.*|\d{1,2}:\d\d\b.*"
_CURRENCY = "[$€£¥₹]|USD|EUR|GBP|CHF"
# Only a currency may stand before the number: other words there make a name, as in "Item 3".
_AMOUNT = (
    rf"^(?P<sign>[+-]?)\s*(?P<before>{_CURRENCY})?\s*(?P<number>[+-]?[\d.,'’ ]*\d)\s*"
    rf"(?P<after>{_CURRENCY}|%|°?[^\W\d_]{{1,8}}[23]?(?:/[^\W\d_]{{1,3}}[23]?)?)?$"
)


@dataclass(frozen=True)
class _Spelling:
    """One way to write numbers: its decimal mark, and the marks between thousands."""

    decimal: str
    grouping: str

    def read(self, text: pd.Series) -> pd.Series:
        """The cells as floats, with NaN where a cell is not a number in this spelling."""
        whole = rf"(?:\d*|[1-9]\d{{0,2}}(?:[{self.grouping}]\d{{3}})+)"
        pattern = rf"[+-]?(?:{whole}(?:[{self.decimal}]\d*)?(?:e[+-]?\d+)?|inf|infinity)"
        plain = text.where(text.str.fullmatch(pattern, case=False, na=False))
        plain = plain.str.replace(f"[{self.grouping}]", "", regex=True)
        return pd.to_numeric(plain.str.replace(self.decimal, "."), errors="coerce").astype(float)


_POINT = _Spelling(".", ", '’")
_COMMA = _Spelling(",", ". '’")


def quote(value: object) -> str:
    """A name or a cell as a message shows it: `'age'` or `3`, never `np.int64(3)`."""
    if isinstance(value, tuple):
        return f"({', '.join(map(quote, value))})"
    return repr(value.item() if isinstance(value, np.generic) else value)


def listing(values: Iterable[object], limit: int = 5) -> str:
    """The first few values, quoted, and a count of the rest."""
    items = list(values)
    rest = f" and {len(items) - limit} more" if len(items) > limit else ""
    return ", ".join(map(quote, items[:limit])) + rest


def folded(name: object) -> str:
    """A name without the differences that nobody means: letter case, spaces, a byte-order mark."""
    return " ".join(str(name).replace("\ufeff", "").split()).casefold()


def holds_numbers(column: pd.Series) -> bool:
    return types.is_any_real_numeric_dtype(column.dtype)


def holds_dates(column: pd.Series) -> bool:
    return types.infer_dtype(column).startswith(("date", "time", "period"))


def as_text(column: pd.Series) -> pd.Series:
    """The cells as trimmed text, missing ones left missing."""
    return column.astype("string").str.strip()


def is_blank(column: pd.Series) -> pd.Series:
    """Which cells are missing or hold only spaces."""
    if holds_numbers(column):
        return column.isna()
    return as_text(column).fillna("").eq("").astype(bool)


def read_numbers(column: pd.Series, notes: list[str]) -> pd.Series | None:
    """The column as float64 with NaN in its empty cells, or None if it is not one of numbers.

    A column that is mostly numbers but not wholly, or that can be read in two ways, is an error.
    """
    name = quote(column.name)
    if holds_numbers(column):
        return column.astype(float)
    if types.is_complex_dtype(column.dtype):
        raise ValueError(f"Column {name} holds complex numbers; pass their real and imag parts.")
    text = as_text(column).str.normalize("NFKC").str.replace("−", "-")
    filled = ~(text.isna() | text.str.lower().isin(_BLANKS))
    if not filled.any():
        return None
    if text[filled].str.lower().isin(_TRUTH).all():
        notes.append(f"Read column {name} as 1 for true and 0 for false.")
        return text.str.lower().map(_TRUTH).astype(float)

    text, unit = _without_unit(text.where(filled))
    with_point, with_comma = _POINT.read(text), _COMMA.read(text)
    numbers = with_comma if with_comma.count() > with_point.count() else with_point
    if 2 * (with_point.notna() | with_comma.notna()).sum() <= filled.sum():
        return None
    if numbers.count() < filled.sum():
        raise ValueError(
            f"Column {name} holds numbers, but {first_cell(column, filled & numbers.isna())}. "
            "Correct or empty that cell, or drop the column."
        )
    if with_comma.count() == with_point.count():
        _refuse_unclear(column, text.where(with_point != with_comma), unit)
    if types.infer_dtype(column) not in ("integer", "floating", "mixed-integer-float", "decimal"):
        how = " with a decimal comma" if numbers is with_comma else ""
        how += f", without the {unit!r}" if unit else ""
        notes.append(f"Read the text in column {name} as numbers{how}.")
    return numbers


def _refuse_unclear(column: pd.Series, unclear: pd.Series, unit: str) -> None:
    """`unclear` has the cells with a lone mark before three digits, which can be read in two ways.

    A point is read as Python reads it, and in money a comma marks thousands. But where euros are
    used, so may a point.
    """
    is_money = re.fullmatch(_CURRENCY, unit) is not None
    marks = {"comma": ","} if not is_money else {"point": "."} if unit in ("€", "EUR") else {}
    for word, mark in marks.items():
        if (cells := unclear.str.contains(mark, regex=False, na=False)).any():
            cure = f"Remove the {unit!r} from the file, and say" if unit else "Say"
            raise ValueError(
                f"In column {quote(column.name)}, {first_cell(column, cells)}, whose {word} may "
                f"mark decimals or thousands. {cure} which when reading the file: "
                f"pandas.read_csv(path, decimal={mark!r}) or "
                f"pandas.read_csv(path, thousands={mark!r})."
            )


def _amounts(text: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Each cell's number and its unit, which is missing where it has none."""
    parts = text.str.extract(_AMOUNT)
    return parts["sign"] + parts["number"], parts["before"].fillna(parts["after"])


def _without_unit(text: pd.Series) -> tuple[pd.Series, str]:
    """Strip a unit, currency or percent sign that every number but 0 has."""
    if pd.isna(_amounts(text[text != "0"].dropna().head(1))[1]).all():
        return text, ""  # Most text is settled by its first cell.
    numbers, units = _amounts(text)
    if units.nunique() > 1 or (units.isna() & (numbers.fillna("0") != "0")).any():
        return text, ""
    return numbers.fillna(text), units.dropna().iloc[0]


def first_cell(column: pd.Series, where: pd.Series) -> str:
    """Words such as "row 3 has 'abc'", for the first of the cells marked in `where`."""
    position = int(np.argmax(where.to_numpy(dtype=bool)))
    return f"row {quote(column.index[position])} has {quote(column.iloc[position])}"


def is_row_id(numbers: pd.Series) -> bool:
    """Whether a column names its rows: it is called an id, and holds distinct whole numbers."""
    values = numbers.dropna()
    named_so = _ID_NAME.search(str(numbers.name).strip()) is not None
    return named_so and values.is_unique and bool((values == values.round()).all())


def why_not_numbers(column: pd.Series) -> str:
    """What a column holds instead of numbers, and how to make a feature of it."""
    if holds_dates(column) or as_text(column).dropna().str.fullmatch(_DATE).all():
        return "it holds dates or times; convert them to numbers, such as days, to use it"
    numbers, units = _amounts(as_text(column).dropna())
    if numbers.notna().all() and units.notna().any():
        return "its numbers are not all in one unit; convert them to use it"
    if as_text(column).dropna().is_unique:
        return "it holds different text in every row, like a name or an id"
    return "it holds text; pandas.get_dummies turns categories into numbers"
