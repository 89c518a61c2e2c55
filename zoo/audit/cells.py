"""What a cell says: a name, a number however it was spelled, or nothing."""

import math
import re
import unicodedata
from collections.abc import Iterable
from numbers import Real
from typing import Any, NamedTuple

import pandas as pd

_MISSING = {"", "-", "--", "–", "—", "na", "n/a", "#n/a", "nan", "none", "null"}
_YES_OR_NO = {
    **dict.fromkeys(["true", "yes", "y", "success", "pass"], 1.0),
    **dict.fromkeys(["false", "no", "n", "failure", "fail"], 0.0),
}
_NOT_PRINTED = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u200b\ufeff]+")
_LONGEST_NUMBER = 100
_SPELLINGS = {
    mark: re.compile(
        rf"(?P<digits>[+-]?(?:\d+|[1-9]\d{{0,2}}(?:[{other} '’]\d{{3}})+|(?=[{mark}]\d))"
        rf"(?:[{mark}]\d*)?)(?:e(?P<exponent>[+-]?\d+))? ?(?P<percent>%)?",
        re.ASCII,
    )
    for mark, other in (".,", ",.")
}
_GROUPING = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}


class Reading(NamedTuple):
    """A cell's value if the decimal mark is a point, and if it is a comma; None where it has none.

    "0,5" has only the second, "7" has the same for both, and "1,234" has two different values.
    """

    with_point: float | None
    with_comma: float | None
    percent: bool = False


def label(cell: Any) -> str:
    """A cell as a name on one line. A spreadsheet's 224.0 is the text file's 224."""
    if not isinstance(cell, str):
        if pd.isna(cell) is True:
            return ""
        cell = str(cell).removesuffix(".0")
    return unicodedata.normalize("NFC", _NOT_PRINTED.sub(" ", cell).strip())


def reading(cell: Any, *, words: bool = False) -> Reading:
    """The number in a cell, with NaN for an empty one. With `words`, yes is 1 and no is 0."""
    if isinstance(cell, Real):
        return Reading(float(cell), float(cell))
    text = label(cell).lower().replace("−", "-")
    if text in _MISSING:
        return Reading(math.nan, math.nan)
    if words and text in _YES_OR_NO:
        return Reading(_YES_OR_NO[text], _YES_OR_NO[text])
    return Reading(_spelled(text, "."), _spelled(text, ","), text.endswith("%"))


def is_value(cell: Any) -> bool:
    """Whether a cell belongs in a table's body rather than in its header."""
    text = label(cell).lower()
    if text in ("", "n", "y", "success", "failure", "pass", "fail"):  # these also name columns
        return False
    return reading(text, words=True)[:2] != (None, None)


def decimal_marks(readings: Iterable[Reading]) -> set[str]:
    """The decimal marks that these cells use beyond doubt."""
    return {
        "." if with_comma is None else ","
        for with_point, with_comma, _ in readings
        if (with_point is None) != (with_comma is None)
    }


def quoted(cell: Any) -> str:
    """A cell as a message shows it: short, and on one line."""
    text = label(cell)
    return f"'{text if len(text) <= 60 else text[:57] + '...'}'"


def _spelled(text: str, mark: str) -> float | None:
    match = len(text) <= _LONGEST_NUMBER and _SPELLINGS[mark].fullmatch(text)
    if not match:
        return None
    # Moving the exponent makes "45.3 %" the very float that "0.453" is, which dividing does not.
    exponent = int(match["exponent"] or 0) - (2 if match["percent"] else 0)
    return float(f"{match['digits'].translate(_GROUPING[mark])}e{exponent}")
