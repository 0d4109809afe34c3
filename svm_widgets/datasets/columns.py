"""What one column of a table holds: numbers, numbers left as text, or something else."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.api import types

# What people and spreadsheets write in a cell that has no value.
_BLANKS = ("", "-", "--", "–", "—", "?", ".", "na", "n/a", "#n/a", "nan", "null", "none")
_TRUTH = {"true": "1", "false": "0"}
_ID_NAME = re.compile(
    r"(?i:^(.*[\W_])?(id|uuid|zip|(zip|post|postal)[\W_]?code)$"
    r"|^(index|unnamed: 0[.\d]*|#|(row|id|serial)[\W_]?(no\.?|number)?)$)|[a-z]I[dD]$"
)
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)"
)
_DATE = (
    r"(?i)\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}(?:\b|T).*|\d{4}[-/.]\d\d?[-/.]\d\b.*|\d{8}T\d.*"
    rf"|\d{{1,2}}:\d\d\b.*|(?:[a-z]+,? )?(?:\d\w*\W)?{_MONTH}\W+(?:\w+\W+)?\d\d(?:\d\d)?\b.*"
)
_CURRENCY = "[$€£¥₹]|USD|EUR|GBP|CHF"
# Only a currency may stand before the number: other words there make a name, as in "Item 3".
_UNIT = (
    rf"[+-]?\s*({_CURRENCY})\s*[+-]?[\d.,'’ ]*\d|[+-]?[\d.,'’ ]*\d\s*"
    rf"({_CURRENCY}|%|°?[^\W\d_]{{1,8}}[23]?(?:/[^\W\d_]{{1,3}}[23]?)?)"
)
# Up to this many different values may be labels, even where they are written as numbers.
FEW_VALUES = 20
_MOST_STRAY_WORDS, _SAMPLE = 3, 1000


class Spelling(NamedTuple):
    """How a column writes its numbers: the decimal mark, and a unit or currency beside them."""

    decimal: str = "."
    unit: str = ""

    def read(self, text: pd.Series) -> np.ndarray:
        """Each cell of `plain_text` as a float, or NaN if it is no number in this spelling."""
        grouping = ", '’" if self.decimal == "." else ". '’"
        whole = rf"(?:\d*|[1-9]\d{{0,2}}(?:[{grouping}]\d{{3}})+)"
        number = re.compile(rf"[+-]?(?:{whole}(?:[{self.decimal}]\d*)?(?:e[+-]?\d+)?|inf)", re.I)
        plain = str.maketrans(self.decimal, ".", grouping)
        cells = (cell.replace(self.unit, "", 1).strip() for cell in text.fillna("").tolist())
        numbers = [cell.translate(plain) if number.fullmatch(cell) else "" for cell in cells]
        return np.array(pd.to_numeric(numbers, errors="coerce"), float)

    def numbers(self, column: pd.Series) -> pd.Series:
        """The column as float64, with NaN in its empty cells. Any other text is an error."""
        if holds_numbers(column):
            return column.astype(float)
        values = np.full(len(column), np.nan)
        if self == Spelling():  # pandas reads plain numbers far faster.
            values[:] = pd.to_numeric(column.astype("string").astype(object), errors="coerce")
        rest = np.isnan(values)
        values[rest] = self.read(text := plain_text(column[rest]))
        if (is_stray := text.notna() & np.isnan(values[rest])).any():
            raise ValueError(
                f"Column {quote(column.name)} holds numbers, but "
                f"{first_cell(column[rest], is_stray)}. Correct or empty that cell; "
                "pandas.read_csv(path, na_values=[...]) empties all such cells. If the column "
                "holds categories, give it the dtype 'category'."
            )
        return pd.Series(values, column.index, name=column.name)

    def __str__(self) -> str:
        words = "read from text" + (" with a decimal comma" if self.decimal == "," else "")
        return f"{words}, without the {self.unit!r}" if self.unit else words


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
    text = unicodedata.normalize("NFKC", str(name)).replace("\ufeff", "")
    return " ".join(text.split()).casefold()


def holds_numbers(column: pd.Series) -> bool:
    return types.is_any_real_numeric_dtype(column.dtype)


def holds_dates(column: pd.Series) -> bool:
    if types.infer_dtype(column).startswith(("date", "time", "period")):
        return True
    if holds_numbers(column):
        return False
    first = as_text(column.dropna().head(FEW_VALUES))
    return bool(2 * first.str.fullmatch(_DATE).sum() > len(first))


def as_text(column: pd.Series) -> pd.Series:
    """The cells as trimmed text, missing ones left missing."""
    codes, distinct = pd.factorize(column.astype("string"))  # Most columns have few values.
    cells = distinct.str.strip().array.take(codes, allow_fill=True)
    return pd.Series(cells, column.index, name=column.name)


def as_labels(column: pd.Series) -> pd.Series:
    """The cells as text, with "" for a gap. One gap makes floats of whole numbers, so 7.0 is 7."""
    if types.is_float_dtype(column.dtype):
        column = column.convert_dtypes()
    return column.astype("string").fillna("")


def is_blank(column: pd.Series) -> pd.Series:
    """Which cells are missing or hold only spaces."""
    if holds_numbers(column):
        return column.isna()
    return as_text(column).isin(["", pd.NA])


def plain_text(column: pd.Series) -> pd.Series:
    """The cells with ordinary digits and signs, 1 for true, and missing where they say so."""
    text = as_text(column).str.normalize("NFKC").str.replace("−", "-")
    lower = text.str.lower()
    return text.mask(lower.isin(_TRUTH), lower.map(_TRUTH)).mask(lower.isin(_BLANKS))


def spelling_of(column: pd.Series) -> Spelling | None:
    """How the column writes its numbers; None if it holds words or codes, such as "3+" or "A/5".

    A column that can be read in two ways is an error. A stray word does not make it one of words.
    """
    if holds_numbers(column):
        return Spelling()
    if types.is_complex_dtype(column.dtype):
        name = quote(column.name)
        raise ValueError(f"Column {name} holds complex numbers; pass their real and imag parts.")
    # An even sample decides. A cell outside it that does not agree is refused when it is read.
    cells = column.astype("string").drop_duplicates()
    text = plain_text(cells.iloc[:: 1 + len(cells) // _SAMPLE]).dropna()
    unit = _shared_unit(text)
    with_point, with_comma = (Spelling(mark, unit).read(text) for mark in ".,")
    words = text[np.isnan(with_point) & np.isnan(with_comma)]
    if 2 * len(words) >= len(text) or len(words) > _MOST_STRAY_WORDS:
        return None
    if len(words) and len(text) <= FEW_VALUES and as_text(column).isin(words).sum() > 1:
        return None
    unread = np.isnan(with_point).sum() - np.isnan(with_comma).sum()
    if not unread and not len(words):
        _refuse_unclear(text[with_point != with_comma], unit)
    return Spelling("," if unread > 0 else ".", unit)


def _shared_unit(text: pd.Series) -> str:
    """The unit, currency or percent sign that every number but 0 has, or else ""."""
    amounts = text[text != "0"]
    found = re.fullmatch(_UNIT, amounts.iloc[0]) if len(amounts) else None
    unit = "" if found is None else found[1] or found[2]
    has_digit = amounts.str.contains(r"\d") if unit else []
    return unit if amounts[has_digit].str.contains(unit, regex=False).all() else ""


def _refuse_unclear(unclear: pd.Series, unit: str) -> None:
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
                f"In column {quote(unclear.name)}, {first_cell(unclear, cells)}, whose {word} may "
                f"mark decimals or thousands. {cure} which when reading the file: "
                f"pandas.read_csv(path, decimal={mark!r}) or "
                f"pandas.read_csv(path, thousands={mark!r})."
            )


def first_cell(column: pd.Series, where: pd.Series | np.ndarray) -> str:
    """Words such as "row 3 has 'abc'", for the first of the cells marked in `where`."""
    position = int(np.argmax(np.asarray(where, dtype=bool)))
    return f"row {quote(column.index[position])} has {quote(column.iloc[position])}"


def require_finite(numbers: pd.Series) -> None:
    if (is_infinite := np.isinf(numbers)).any():
        raise ValueError(
            f"In column {quote(numbers.name)}, {first_cell(numbers, is_infinite)}, and an SVM "
            "needs finite numbers. Replace infinity by a number, or by NaN for a gap."
        )


def is_id(numbers: pd.Series) -> bool:
    """Whether the numbers are names: they are whole, and the column is called an id or a code."""
    name, values = str(numbers.name).strip(), numbers.dropna()
    # "paid" and "passengerid" end alike, but only one of them counts the rows.
    may_count = name.lower().endswith(("id", "no", "no.", "number"))
    counts_rows = may_count and (np.diff(np.sort(values)) == 1).all()
    return bool((counts_rows or _ID_NAME.search(name)) and (values % 1 == 0).all())


def label_key(label: str) -> str:
    """What the spellings of one label share. "a" and "A" stay apart, as classes in handwriting."""
    label = label.strip()
    return label if len(label) == 1 else re.sub(r"(?<=\d)\.0$|\.$", "", folded(label))


def tidy_spellings(labels: pd.Series) -> dict[str, str]:
    """For each of these texts, commonest first, the way that its label is most often written."""
    written = labels.value_counts().index
    commonest = {label_key(label): label.strip() for label in written[::-1]}
    return {label: commonest[label_key(label)] for label in written}


def respelling(tidy: dict[str, str]) -> str | None:
    """Words such as "read 'Cat ' as 'cat'", if `tidy_spellings` changes any."""
    changed = [label for label in tidy if tidy[label] not in (label, "")]
    return f"read {listing(changed)} as {listing(map(tidy.get, changed))}" if changed else None
