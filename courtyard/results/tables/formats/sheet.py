"""What the readers of all formats share: rows of text, and the columns that are wanted."""

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa

from courtyard.checks import InputError
from courtyard.results.tables.limits import Limits
from courtyard.results.tables.spelling import column_key

Row = tuple[int, list[str]]  # its number, as its author's program shows it, and its cells
NAMES_LISTED = 100  # of a file's columns, for the message that one is missing
BATCH_ROWS = 1000  # as Python's strings cells take ten times their size, so only this many ever are


@dataclass(frozen=True, eq=False)
class Sheet:
    """A workbook's sheet, or one way to split a text. `rows` starts afresh with each call."""

    rows: Callable[[], Iterable[Row]]
    name: str = ""
    separator: str = ""  # only in text, where a missing cell shifts those after it
    notes: list[str] = field(default_factory=list)
    # Given the header's row, the rows with every merged cell below it filled in.
    unmerged: Callable[[int], Iterable[Row]] | None = None

    def filled_rows(self, below: int = 0) -> Iterator[Row]:
        rows = self.unmerged(below) if below and self.unmerged else self.rows()
        return ((n, row) for n, row in rows if n > below and any(map(str.strip, row)))


class Selection:
    """The columns that a caller named. With `only`, no other is read."""

    def __init__(self, names: Iterable[str], only: bool, limits: Limits) -> None:
        self.keys, self.only, self.limits = set(map(column_key, names)), only, limits
        self.keeps = functools.cache(lambda name: not only or column_key(name) in self.keys)

    def count_in(self, names: Iterable[str]) -> int:
        return len(self.keys.intersection(map(column_key, names))) if self.keys else 0


class TableBuilder:
    """Gathers batches of columns as Arrow's text, and stops at the first limit."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._batches: list[dict[int, pa.Array]] = []
        self._lengths: list[int] = []
        self.rows = self._bytes = self._columns = 0

    def add(self, rows: int, columns: dict[int, Sequence[str | None] | pa.Array]) -> None:
        """`columns` are by their place in the table. A batch may lack some."""
        try:
            batch = {place: pa.array(cells, pa.string()) for place, cells in columns.items()}
        except UnicodeError:
            raise InputError("The table holds half of a character. Save it again.") from None
        self._batches.append(batch)
        self._lengths.append(rows)
        self.rows += rows
        self._bytes += sum(cells.nbytes - 4 * rows for cells in batch.values())
        self._columns = max(self._columns, 1 + max(batch, default=-1))
        self._limits.check(self.rows, self._columns, self.rows * self._columns, self._bytes)

    def table(self, names: Sequence[str], index: np.ndarray | None = None) -> pd.DataFrame:
        batches = list(zip(self._batches, self._lengths, strict=True))
        columns = (
            pa.chunked_array(
                [one[n] if n in one else pa.nulls(rows, pa.string()) for one, rows in batches],
                pa.string(),
            )
            for n in range(len(names))
        )
        table = pd.DataFrame(
            dict(enumerate(map(pd.arrays.ArrowExtensionArray, columns))),
            pd.RangeIndex(1, self.rows + 1) if index is None else pd.Index(index),
        )
        table.columns = pd.Index(names, object)
        return table
