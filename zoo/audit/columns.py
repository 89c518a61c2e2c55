"""A table's columns as names and numbers. A cell that is neither is refused by row and column."""

import copy
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from courtyard.arrays import Floats
from courtyard.checks import InputError
from zoo.audit.cells import (
    BOTH,
    EITHER,
    NO_NUMBER,
    Readings,
    label,
    quoted,
    read_numbers,
    simplified,
)
from zoo.audit.prose import listed

_LARGEST = 1e100  # sums and squares of anything smaller stay finite
_TWO_ROWS = "If the header stands elsewhere or takes two rows, say so, as in --header 1,2."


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
        self._names: dict[int, np.ndarray] = {}
        self._readings: dict[int, tuple[np.ndarray, Readings]] = {}

    def given(self, numeric: Iterable[str], rows: np.ndarray | None = None) -> "Columns":
        """The same table for another question, which shares all that was read already."""
        other = copy.copy(self)
        other._numeric, other.listed = tuple(numeric), self.listed if rows is None else rows
        return other

    def keep_only(self, columns: Iterable[str]) -> None:
        """Forget what was read of the other columns."""
        places = set(map(self.place, columns))
        for read in (self._names, self._readings):
            for place in read.keys() - places:
                del read[place]

    def names(self, column: str) -> np.ndarray:
        if (place := self.place(column)) not in self._names:
            codes, distinct = pd.factorize(self.table.iloc[:, place])
            self._names[place] = np.array([*map(label, distinct.tolist()), ""], object)[codes]
        return self._names[place]

    def numbers(self, column: str, *, counts: bool = False) -> Floats:
        return self.read(column, counts=counts).values

    def read(self, column: str, *, counts: bool = False) -> Numbers:
        codes, cells = self._cells(column)
        codes = np.where(self.listed, codes, -1)
        if (wrong := cells.kind[codes] == NO_NUMBER).any():
            problem = "is not a number"
            if self.names(column)[wrong.argmax()].startswith("="):
                problem = "is a formula with no saved value. Open the workbook, and save it again"
            self.refuse(wrong, column, problem)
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
        values, step = read[0, codes], read[1, codes]
        too_large = np.isfinite(values) & (np.abs(values) > _LARGEST)
        self.refuse(too_large, column, f"is beyond the limit of {_LARGEST:g}")
        return Numbers(values, step, cells.is_share[codes], cells.out_of[codes])

    def refuse(self, wrong: np.ndarray, column: str, problem: str) -> None:
        """Raises for the first row that is `wrong`, if there is one."""
        if wrong.any():
            raise InputError(f"{self.cell(int(wrong.argmax()), column)} {problem}.")

    def cell(self, place: int, column: str) -> str:
        """Where a cell is and what it holds, to begin a sentence."""
        cell = self.table.iloc[place, self.place(column)]
        shown = quoted(cell) if label(cell) else "the cell"
        return f"Row {self.row(place)}, column {quoted(column)}: {shown}"

    def row(self, place: int) -> str:
        return label(self.table.index[place])

    def has(self, column: str) -> bool:
        return simplified(column) in map(simplified, self.headers)

    def place(self, column: str) -> int:
        """Where a column stands, whatever its case, spaces and dashes."""
        advice = f" {_TWO_ROWS}" * ("header" in self.table.attrs)
        for plain in (str, simplified):
            wanted = plain(label(column))
            places = [place for place, name in enumerate(self.headers) if plain(name) == wanted]
            if len(places) > 1:
                raise InputError(f"{len(places)} columns are named {quoted(column)}.{advice}")
            if places:
                return places[0]
        raise InputError(
            f"There is no column {quoted(column)}. "
            f"The columns are {listed([quoted(name) for name in self.headers], 30)}.{advice}"
        )

    def _cells(self, column: str) -> tuple[np.ndarray, Readings]:
        """Every distinct cell is read once: each row's code, and what the codes stand for."""
        if (place := self.place(column)) not in self._readings:
            codes, distinct = pd.factorize(self.table.iloc[:, place])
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
