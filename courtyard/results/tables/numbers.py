"""Cells as numbers. A cell is read only if the whole of it has one of the forms listed here."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from courtyard.arrays import Floats
from courtyard.results.tables.spelling import label

_EMPTY = ["", "-", "--", "–", "—", "na", "n/a", "#n/a", "nan", "none", "null"]
_YES = ["true", "yes", "y", "success", "pass", "✓", "✔", "✅"]
_NO = ["false", "no", "n", "failure", "fail", "✗", "✘", "❌"]
_WORDS = {
    **dict.fromkeys(_YES, 1.0),
    **dict.fromkeys(_NO, 0.0),
    **dict.fromkeys(_EMPTY, np.nan),
    **dict.fromkeys(["inf", "+inf", "infinity", "∞"], np.inf),
    **dict.fromkeys(["-inf", "-infinity", "-∞"], -np.inf),
}

_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}  # NFKC would make 10³ into 103
# One spelling of spaces, line breaks and signs.
_SPELLINGS = (
    (r"[\s\pZ]*[\n\x{2028}][\s\pZ]*", "\n"),
    (r"[\t\pZ\x{200b}\x{feff}]+", " "),
    ("−", "-"),
    (r"\+/?-", "±"),
    (r"(\d) (?:out )?of (\d)", r"\1/\2"),
)
_PLAIN = r"[-+]?(?:\d[\d.,'’ ]*\d|\d|[.,]\d+|\d+\.)"
_NUMBER = rf"{_PLAIN}(?:e[-+]?\d+)?"
_MARKS = r"(?:[*_`†‡§¶ᵃᵇᶜᵈ¹²³⁴₀-₉↑↓\x{fe0f}\s]|\[(?:\d+|[a-d])\]|\^[a-d])*"  # bold, or a footnote's
_FRACTION = r"\d+ ?/ ?\d+"
_ASIDE = "|".join(  # what brackets may say of any value
    [
        rf"{_NUMBER} ?%?(?: ?[,;–-] ?| to ){_NUMBER} ?%?",  # an interval
        rf"[±+-] ?{_NUMBER} ?%?",  # a spread, or a change
        rf"(?:(?:n|sd|se|std) ?[=:]? ?)?{_NUMBER}",
        _FRACTION,
    ]
)
# The groups of each form spell the value. An exponent or a unit after the spread may belong to the
# value too, and 25 (50%) may mean either number, so no form takes those.
_FORMS = (
    rf"({_NUMBER}){_MARKS}(%?)",  # 85, 85 %
    rf"({_PLAIN}){_MARKS}±\s*{_PLAIN} ?(%?)",  # 85 ± 2, 85 ± 2 %
    rf"({_PLAIN}e[-+]?\d+)(){_MARKS}±\s*{_NUMBER}",  # 9e-4 ± 1e-5
    rf"({_NUMBER}) ?(%){_MARKS}±\s*{_NUMBER} ?%?",  # 85 % ± 2
    rf"({_NUMBER}) ?(%?){_MARKS}[(\[](?:{_ASIDE})[)\]]",  # 81.2 (1.1)
    rf"({_NUMBER} ?%|{_FRACTION})(){_MARKS}(?:[(\[]{_NUMBER} ?%?[)\]])?",  # 17/20 (85 %)
    rf"({'|'.join(word.replace('+', '[+]') for word in _WORDS if word)})()",
)
_COUNT_OUT_OF = r"^(?P<count>\d{1,15}) ?/ ?(?P<out_of>[1-9]\d{0,14})$"
_POWER_OF_TEN = r"(^|[^\d.,])10[¹²³⁴]"  # and not a footnote
_BARE = r"^(-?\d+(\.\d+)?(e[-+]?\d+)?|true|false)$"  # as programs write, and quick to find


# Which decimal marks make a number of a cell. "7" is the same with both; "1,234" is not.
NO_NUMBER, POINT, COMMA, BOTH, EITHER = range(5)


@dataclass(frozen=True, eq=False)
class Readings:
    """Cells as numbers, with NaN for an empty one and 0.45 for "45 %" or "9/20"."""

    kind: np.ndarray
    values: Floats  # by the decimal point, where either mark would do
    step: np.ndarray  # the worth of the last printed digit
    is_share: np.ndarray  # written with a percent sign, or as a fraction
    is_yes_or_no: np.ndarray
    out_of: Floats  # a fraction's denominator
    by_comma: Floats  # (2, cells): the values and steps of those that read either way

    @property
    def marks(self) -> set[str]:
        """The decimal marks that these cells use beyond doubt."""
        return {mark for mark, kind in ((".", POINT), (",", COMMA)) if kind in self.kind}


def are_binary(values: Floats) -> bool:
    """Whether all that are known are 0 or 1."""
    return bool(np.isin(values[~np.isnan(values)], (0, 1)).all())


def read_numbers(cells: pd.Index) -> Readings:
    """Read these cells, and then one empty cell more, which is where pandas' code -1 points."""
    if pd.api.types.is_numeric_dtype(cells.dtype):
        return _typed(np.append(cells.to_numpy(float), np.nan))
    written = cells
    if not isinstance(cells.dtype, pd.ArrowDtype | pd.StringDtype):
        written = [cell if isinstance(cell, str) else label(cell) for cell in cells]
    text = pa.chunked_array([pa.array(written)]).cast(pa.string()).combine_chunks()
    text = pc.utf8_lower(pa.concat_arrays([text, pa.array([""])]))
    dressed = pc.invert(pc.match_substring_regex(text, _BARE))
    text = pc.replace_with_mask(text, dressed, _values_in(text.filter(dressed)))
    word = _floats(pc.index_in(text, pa.array(_WORDS)))
    count, out_of = map(_floats, pc.extract_regex(text, _COUNT_OUT_OF).flatten())
    worded, exact = ~np.isnan(word), count / out_of
    exact[worded] = np.array(list(_WORDS.values()))[word[worded].astype(int)]
    is_exact = worded | ~np.isnan(out_of)
    point, comma = (
        np.where(is_exact, [exact, np.zeros(len(exact))], _by_mark(text, *marks))
        for marks in (".,", ",.")
    )
    by_point, by_comma = (is_exact | ~np.isnan(values) for values in (point[0], comma[0]))
    either = (point[0] < comma[0]) | (point[0] > comma[0])
    values, step = np.where(by_point, point, comma)
    return Readings(
        np.where(either, EITHER, POINT * by_point + COMMA * by_comma).astype(np.int8),
        values.copy(),
        step.astype(np.float32),
        pc.ends_with(text, "%").to_numpy(zero_copy_only=False) | ~np.isnan(out_of),
        word < len(_YES) + len(_NO),
        np.broadcast_to(np.nan, len(out_of)) if np.isnan(out_of).all() else out_of,
        comma[:, either],
    )


def _values_in(cells: pa.Array) -> pa.Array:
    """The value that each cell's form holds, or "?" for a cell of no known form."""
    if pc.any(pc.match_substring_regex(cells, r"[\x{ff01}-\x{ff5e}]")).as_py():
        cells = pa.array([cell.translate(_FULL_WIDTH) for cell in cells.to_pylist()])
    for pattern, usual in _SPELLINGS:
        cells = pc.replace_substring_regex(cells, pattern, usual)
    cells = pc.utf8_trim_whitespace(cells)
    values = pc.if_else(pc.equal(cells, ""), "", "?")
    known = pc.invert(pc.match_substring_regex(cells, _POWER_OF_TEN))
    for form in _FORMS:
        whole = rf"^[*_`]*{form}{_MARKS}$"
        fits = pc.and_(known, pc.match_substring_regex(cells, whole))
        found = pc.replace_substring_regex(cells.filter(fits), whole, r"\1\2")
        values, known = pc.replace_with_mask(values, fits, found), pc.and_not(known, fits)
    return values


def _by_mark(text: pa.Array, mark: str, other: str) -> tuple[Floats, Floats]:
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
    return Readings(kind, values, step, is_share, is_share, out_of, np.empty((2, 0)))


def _or_null(text: pa.Array) -> pa.Array:
    return pc.if_else(pc.equal(text, ""), None, text)


def _floats(column: pa.Array) -> Floats:
    return pc.cast(column, pa.float64()).to_numpy(zero_copy_only=False, writable=True)
