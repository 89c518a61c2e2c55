"""A table's columns as names and numbers. A cell that is neither is refused by row and column."""

import copy
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from courtyard.arrays import Floats
from courtyard.checks import InputError
from courtyard.formatting import listed
from courtyard.results.tables.labels import Labels, factorized
from courtyard.results.tables.numbers import (
    BOTH,
    EITHER,
    NO_NUMBER,
    Readings,
    are_binary,
    read_numbers,
)
from courtyard.results.tables.question import MODEL, OUTCOME
from courtyard.results.tables.spelling import column_key, label, quote

_LARGEST = 1e100  # sums and squares of anything smaller stay finite
SMALL_ROWS = 20_000  # up to here, columns that were given no part are looked at too
_MOST_UNNAMED = 30
_TWO_ROWS = "If the header stands elsewhere or takes two rows, say so, as in --header 1,2."

_WHY_NO_NUMBER = {
    r"=.*": "is a formula with no saved value. Open the workbook, and save it again",
    r"[\d., ]+[(\[][\d., ]+%[)\]]": (
        "could mean the count or the percentage. Keep the one that is meant, or write the count "
        "out of its trials, as in 25/50"
    ),
    r".*(±|\+/?-).*\d\)? ?(e[-+−]?\d+|[×x].*|[a-zµ]+)": (
        "ends in an exponent or a unit that may belong to the value too. Write the value in full"
    ),
    r"\d\d?[-. ]+[a-z]{3,4}|[a-z]{3}-\d\d|\d{4}-\d\d-\d\d.*": (
        "is not a number. A spreadsheet may have made a date of a fraction such as 9/10: give the "
        "count and the trials in two columns"
    ),
    r".*": "is not a number",
}


@dataclass(frozen=True, eq=False)
class Numbers:
    """A column, row by row."""

    values: Floats  # NaN for an empty cell, and 0.45 for "45 %" or "9/20"
    step: Floats  # the worth of the last printed digit
    is_share: np.ndarray
    out_of: Floats  # the 20 of "9/20"


class Columns:
    """Reads the columns of one table, each once. `numeric` names those that hold numbers."""

    def __init__(self, table: pd.DataFrame, numeric: Iterable[str] = ()) -> None:
        self.table, self._numeric = table, tuple(numeric)
        self.headers = [label(header) for header in table.columns]
        self.listed = np.ones(len(table), bool)  # the other rows read as empty
        self._places: dict[tuple[bool, str], list[int]] = defaultdict(list)
        for place, header in enumerate(self.headers):
            self._places[True, header].append(place)
            self._places[False, column_key(header)].append(place)
        self._labels: dict[int, Labels] = {}
        self._readings: dict[int, tuple[np.ndarray, Readings]] = {}

    def given(self, numeric: Iterable[str], rows: np.ndarray | None = None) -> "Columns":
        """The same table for another question, which shares all that was read already."""
        other = copy.copy(self)
        other._numeric, other.listed = tuple(numeric), self.listed if rows is None else rows
        return other

    def without(self, rows: np.ndarray) -> "Columns":
        return self.given(self._numeric, self.listed & ~rows)

    def keep_only(self, columns: Iterable[str]) -> None:
        """Forget what was read of the other columns."""
        places = set(map(self.place, columns))
        for read in (self._labels, self._readings):
            for place in read.keys() - places:
                del read[place]

    def labels(self, column: str) -> Labels:
        if (place := self.place(column)) not in self._labels:
            self._labels[place] = Labels.of(self.table.iloc[:, place])
        return self._labels[place]

    def numbers(self, column: str, *, counts: bool = False) -> Floats:
        return self.read(column, counts=counts).values

    def read(self, column: str, *, counts: bool = False) -> Numbers:
        """Yes and no are numbers only among successes: a failed run's loss is not 0."""
        numbers, (codes, cells) = self.glance(column, counts=counts), self._cells(column)
        values = numbers.values
        if cells.is_yes_or_no.any() and not are_binary(values):
            self.refuse(
                cells.is_yes_or_no[codes] & self.listed,
                column,
                "is a word in a column of numbers. Write the number that it stands for, or leave "
                "the cell empty",
            )
        return numbers

    def glance(self, column: str, *, counts: bool = False) -> Numbers:
        """As `read`, for a column that may still hold a total of its yeses."""
        codes, cells = self._cells(column)
        codes = np.where(self.listed, codes, -1)
        if (wrong := cells.kind[codes] == NO_NUMBER).any():
            text = self._text(int(wrong.argmax()), column)[:100].lower()
            why = next(why for form, why in _WHY_NO_NUMBER.items() if re.fullmatch(form, text))
            self.refuse(wrong, column, why)
        either = cells.kind == EITHER
        mark = self._decimal_mark(column, counts) if either.any() else "."
        self.refuse(
            either[codes] & (mark is None),
            column,
            "could hold a decimal mark or a thousands separator. Remove the thousands separators, "
            "or show another number of decimals",
        )
        read = np.array([cells.values, cells.step])
        if mark == ",":
            read[:, either] = cells.by_comma
        values, step = read[0, codes], read[1].astype(np.float32)[codes]
        too_large = np.isfinite(values) & (np.abs(values) > _LARGEST)
        self.refuse(too_large, column, f"is beyond the limit of {_LARGEST:g}")
        out_of = np.broadcast_to(np.nan, len(codes))
        if not np.isnan(cells.out_of).all():
            out_of = cells.out_of[codes]
        return Numbers(values, step, cells.is_share[codes], out_of)

    def refuse(self, wrong: np.ndarray, column: str, problem: str) -> None:
        """Raises for the first row that is `wrong`, if there is one."""
        if wrong.any():
            raise InputError(f"{self.cell(int(wrong.argmax()), column)} {problem}.")

    def cell(self, place: int, column: str) -> str:
        """Where a cell is and what it holds, to begin a sentence."""
        text = self._text(place, column)
        header = self.table.attrs.get("stacked", {}).get(column)  # where it stood before
        column = self._text(place, header) if header else column
        return (
            f"Row {self.row(place)}, column {quote(column)}: {quote(text) if text else 'the cell'}"
        )

    def row(self, place: int) -> str:
        if isinstance(row := self.table.index[place], tuple) and "files" in self.table.attrs:
            return f"{row[1]} of {row[0]}"
        return str(row) if isinstance(row, tuple) else label(row)

    def unnamed(self, named: Iterable[str]) -> dict[str, Labels]:
        """Some of the other columns, which in a small table can show what its rows are."""
        taken = {self.place(name) for name in named if self.has(name)}
        places = [place for place in range(len(self.headers)) if place not in taken]
        if len(self.table) > SMALL_ROWS:
            return {}
        return {self.headers[n]: Labels.of(self.table.iloc[:, n]) for n in places[:_MOST_UNNAMED]}

    @property
    def was_wide(self) -> bool:
        """Whether each model's outcomes stood in a column of their own."""
        return self.table.attrs.get("stacked", {}).get(OUTCOME) == MODEL

    def header(self, column: str) -> str:
        """The column's name as the table writes it."""
        return self.headers[self.place(column)]

    def has(self, column: str) -> bool:
        return (False, column_key(column)) in self._places

    def place(self, column: str) -> int:
        """Where a column stands, whatever its case, spaces and dashes."""
        places = self._places.get((True, label(column))) or self._places.get(
            (False, column_key(column)), []
        )
        if len(places) == 1:
            return places[0]
        advice = f" {_TWO_ROWS}" if "header" in self.table.attrs else ""
        if places:
            raise InputError(f"{len(places)} columns are named {quote(column)}.{advice}")
        every = listed([*map(quote, self.table.attrs.get("columns", self.headers))], 30)
        raise InputError(f"There is no column {quote(column)}. The columns are {every}.{advice}")

    def _text(self, place: int, column: str) -> str:
        return Labels.of(self.table.iloc[place : place + 1, self.place(column)]).name(0)

    def _cells(self, column: str) -> tuple[np.ndarray, Readings]:
        """Every distinct cell is read once: each row's code, and what the codes stand for."""
        if (place := self.place(column)) not in self._readings:
            codes, distinct = factorized(self.table.iloc[:, place])
            self._readings[place] = codes.astype(np.int32), read_numbers(distinct)
        return self._readings[place]

    def _decimal_mark(self, column: str, counts: bool) -> str | None:
        """What settles "1,234": the column's other cells, the other columns, or the separator."""
        cells, separator = self._cells(column)[1], self.table.attrs.get("separator")
        points, commas = cells.values[cells.kind == EITHER], cells.by_comma[0]
        written, other = (",", ".") if (np.abs(points) > np.abs(commas)).any() else (".", ",")
        if written == "." and not separator:  # outside text, 1.234 may well have been a number
            return None if "," in cells.marks else "."
        everywhere = set[str]().union(*(self._cells(name)[1].marks for name in self._numeric))
        for marks in (cells.marks, everywhere):
            if len(marks) == 1:
                return min(marks)
        if written == "." and separator != ";":
            return "."
        if counts:
            return other  # a count's only mark groups its thousands
        beside_hundreds = ((cells.kind == BOTH) & (np.abs(cells.values) > 100)).any()
        return written if separator == ";" and not beside_hundreds else None
