"""What a cell says: a name, a number however it was spelled, or nothing."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from courtyard.arrays import Floats

_WORDS = {
    **dict.fromkeys(["", "-", "--", "–", "—", "na", "n/a", "#n/a", "nan", "none", "null"], np.nan),
    **dict.fromkeys(["true", "yes", "y", "success", "pass", "✓", "✔", "✅"], 1.0),
    **dict.fromkeys(["false", "no", "n", "failure", "fail", "✗", "✘", "❌"], 0.0),
    **dict.fromkeys(["inf", "+inf", "infinity", "∞"], np.inf),
    **dict.fromkeys(["-inf", "-infinity", "-∞"], -np.inf),
}
_NOT_PRINTED = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u200b\ufeff]+")
_MARKS = r"[*_`†‡§¶ᵃᵇᶜᵈ¹²³⁴\x{fe0f} ]*"  # bold, or a footnote's
# What papers put around a number, taken off in this order.
_DRESSING = (
    (r"[\s\pZ\x{200b}\x{feff}]+", " "),
    ("−", "-"),
    (r"10[¹²³⁴]", "?"),  # a power, not a footnote
    (rf"^[*_` ]*(.+?){_MARKS}(?:[(\[][^()]*[)\]]{_MARKS})?$", r"\1"),  # 81.2 (1.1)
    (rf"{_MARKS}%? ?(?:±|\+/?-)[^%]*%$", "%"),  # 85 ± 2 %
    (rf"(.){_MARKS}(?:±|\+/?-).*$", r"\1"),
    (r"^ $", ""),
)
_FRACTION = r"^(?P<count>\d{1,15}) ?/ ?(?P<out_of>[1-9]\d{0,14})$"


# Which decimal marks make a number of a cell. "7" is the same with both; "1,234" is not.
NO_NUMBER, POINT, COMMA, BOTH, EITHER = range(5)


@dataclass(frozen=True, eq=False)
class Readings:
    """Cells as numbers, with NaN for an empty one and 0.45 for "45 %" or "9/20"."""

    kind: np.ndarray
    values: Floats  # by the decimal point, where either mark would do
    step: np.ndarray  # the worth of the last printed digit
    is_share: np.ndarray  # written with a percent sign, or as a fraction
    out_of: Floats  # a fraction's denominator
    by_comma: Floats  # (2, cells): the values and steps of those that read either way

    @property
    def marks(self) -> set[str]:
        """The decimal marks that these cells use beyond doubt."""
        return {mark for mark, kind in ((".", POINT), (",", COMMA)) if kind in self.kind}


def label(cell: Any) -> str:
    """A cell as a name on one line. A spreadsheet's 224.0 is the text file's 224."""
    if not isinstance(cell, str):
        if pd.isna(cell) is True:
            return ""
        cell = str(cell).removesuffix(".0")
    return unicodedata.normalize("NFC", _NOT_PRINTED.sub(" ", cell).strip())


def folded(name: str) -> str:
    """A model's or a group's name, whatever its case, its letters' width or a full stop."""
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")


def simplified(name: str) -> str:
    """A name without what people vary: its case, its spaces and dashes, bold and arrows."""
    return re.sub(r"[ _-]+", " ", label(name).casefold().strip("*↑↓ "))


def quoted(cell: Any) -> str:
    """A cell as a message shows it: short, and on one line."""
    text = label(cell)
    return f"'{text if len(text) <= 60 else text[:57] + '...'}'"


def read_numbers(cells: pd.Index) -> Readings:
    """Read these cells, and then one empty cell more, which is where pandas' code -1 points."""
    if pd.api.types.is_numeric_dtype(cells.dtype):
        return _typed(np.append(cells.to_numpy(float), np.nan))
    written = cells if isinstance(cells.dtype, pd.ArrowDtype) else [label(cell) for cell in cells]
    text = pc.utf8_lower(pa.chunked_array([pa.array(written, pa.string()), [""]]))
    for pattern, bare in _DRESSING:
        text = pc.replace_substring_regex(text, pattern, bare)
    word = _floats(pc.index_in(text, pa.array(_WORDS)))
    count, out_of = map(_floats, pc.extract_regex(text, _FRACTION).flatten())
    worded, exact = ~np.isnan(word), count / out_of
    exact[worded] = np.array(list(_WORDS.values()))[word[worded].astype(int)]
    is_exact = worded | ~np.isnan(out_of)
    point, comma = (
        np.where(is_exact, [exact, np.zeros(len(exact))], _spelled(text, *marks))
        for marks in (".,", ",.")
    )
    by_point, by_comma = (is_exact | ~np.isnan(values) for values in (point[0], comma[0]))
    either = (point[0] < comma[0]) | (point[0] > comma[0])
    values, step = np.where(by_point, point, comma)
    return Readings(
        np.where(either, EITHER, POINT * by_point + COMMA * by_comma).astype(np.int8),
        values.copy(),
        step.astype(np.float32),
        pc.ends_with(text, "%").to_numpy() | ~np.isnan(out_of),
        np.broadcast_to(np.nan, len(out_of)) if np.isnan(out_of).all() else out_of,
        comma[:, either],
    )


def _spelled(text: pa.ChunkedArray, mark: str, other: str) -> tuple[Floats, Floats]:
    """Values and steps, with NaN where a cell is no number under this decimal mark."""
    pattern = (
        rf"^\+?(?P<sign>-?)(?P<whole>\d*|[1-9]\d{{0,2}}(?:[{other} '’]\d{{3}})+)"
        rf"(?:[{mark}](?P<part>\d*))?(?:e\+?(?P<power>-?\d{{1,3}}))? ?(?P<percent>%?)$"
    )
    sign, whole, part, power, percent = pc.extract_regex(text, pattern).flatten()
    digits = pc.binary_join_element_wise(pc.replace_substring_regex(whole, r"\D", ""), part, "")
    # Moving the exponent makes "45.3 %" the very float that "0.453" is, which dividing does not.
    shift = pc.add(pc.utf8_length(part), pc.multiply(pc.utf8_length(percent), 2))
    exponent = pc.subtract(pc.cast(_or_null(power), pa.int32()).fill_null(0), shift)
    number = pc.binary_join_element_wise(
        sign, _or_null(digits), "e", pc.cast(exponent, pa.string()), ""
    )
    return _floats(number), 10.0 ** np.minimum(_floats(exponent), 30)


def _typed(values: Floats) -> Readings:
    """Numbers that were never text print the fewest decimals that spell them."""
    step, small = np.zeros(len(values)), np.where(np.abs(values) < 1e15, values, 0)
    for decimals in range(8, -1, -1):
        step[np.round(small, decimals) == values] = 10.0**-decimals
    kind, is_share, out_of = (np.broadcast_to(same, len(values)) for same in (BOTH, False, np.nan))
    return Readings(kind, values, step, is_share, out_of, np.empty((2, 0)))


def _or_null(text: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.if_else(pc.equal(text, ""), None, text)


def _floats(column: pa.ChunkedArray) -> Floats:
    return pc.cast(column, pa.float64()).to_numpy()
