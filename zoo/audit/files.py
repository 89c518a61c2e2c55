"""From a file's bytes, or from pasted text, to a table of cells as they were written.

The table's index is the row number in the file, so that a message can point at a row.
"""

import itertools
import statistics
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from courtyard.checks import InputError
from courtyard.files import as_text
from courtyard.pacing import checkpoint
from zoo.audit.cells import label, quoted, read_numbers, simplified
from zoo.audit.packed import parquet_sheet, workbook_sheets
from zoo.audit.prose import counted, listed
from zoo.audit.sheets import MOST_BYTES, Row, Sheet, check_size
from zoo.audit.texts import text_sheets

OPENING_ROWS = 200  # the header is among these


def read_file(path: str | Path) -> bytes:
    """A file's bytes, or standard input's for "-": enough of them to tell if it is too large."""
    with sys.stdin.buffer if path == "-" else Path(path).open("rb") as file:
        return file.read(MOST_BYTES + 1)


def read_table(
    data: bytes | str,
    *,
    columns: Iterable[str] = (),
    header: int | str | Iterable[int] | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """The table in a file's bytes or in pasted text.

    Args:
        columns: The header is the first row, on any sheet, that holds these names. Without them it
            is the first row as wide as the table.
        header: The header's row or rows, said outright: 3, [1, 2] or "1,2".
        sheet: The workbook's sheet, said outright.

    The table's `attrs` hold its "header" and "sheet", all the "sheets", and "notes" on what was
    skipped.
    """
    top = _row_numbers(header)
    every_sheet = _sheets(data, top)
    names = [one.name for one in every_sheet if one.name]
    sheets = every_sheet if sheet is None else _named(every_sheet, sheet, names)
    chosen = _best_opening(sheets, {simplified(name) for name in columns}, top)
    table = _table(chosen)
    notes = [*table.attrs["notes"], *chosen.sheet.notes]
    if len(sheets) > 1 and names:
        others = listed([quoted(name) for name in names if name != chosen.sheet.name])
        notes.insert(0, f"The sheet {quoted(chosen.sheet.name)} was read, and not {others}.")
    table.attrs = {"separator": chosen.sheet.separator, "sheet": chosen.sheet.name}
    table.attrs |= {"sheets": names, "notes": notes}
    if chosen.top != (0,):  # records and Parquet have no row for a header
        table.attrs["header"] = chosen.top
    return table


@dataclass(frozen=True, eq=False)
class _Opening:
    """A sheet's first rows, and those of them that would be its header."""

    sheet: Sheet
    rows: dict[int, list[str]]
    top: tuple[int, ...]

    @property
    def header(self) -> list[str]:
        stacked = itertools.zip_longest(*(self.rows.get(n, []) for n in self.top), fillvalue="")
        return [label(" ".join(parts)) for parts in stacked]


def _sheets(data: bytes | str, top: tuple[int, ...]) -> list[Sheet]:
    if len(data) > MOST_BYTES:
        raise InputError(f"The file is larger than the limit of {MOST_BYTES // 2**20} MB.")
    if isinstance(data, bytes):
        if data.startswith(b"PK\x03\x04"):
            return workbook_sheets(data)
        if data.startswith(b"PAR1"):
            return [parquet_sheet(data)]
        data = as_text(data)
    if "\0" in data:
        raise InputError(
            "This is not a CSV, TSV, Markdown, JSON, Parquet or xlsx file. Save the table as "
            "xlsx or UTF-8 CSV."
        )
    return text_sheets(data, top)


def _row_numbers(header: int | str | Iterable[int] | None) -> tuple[int, ...]:
    if header is None:
        return ()
    written = str(header) if isinstance(header, int | str) else ",".join(map(str, header))
    parts = written.replace(",", " ").split()
    if not all(part.isdecimal() and len(part) < 9 and int(part) > 0 for part in parts):
        raise InputError(
            f"The header must be a row's number, such as 3, or several, such as 1,2, not "
            f"{quoted(written)}."
        )
    return tuple(sorted(set(map(int, parts))))


def _named(sheets: list[Sheet], name: str, names: list[str]) -> list[Sheet]:
    if not names:
        raise InputError(f"There is no sheet {quoted(name)}: only a workbook has sheets.")
    for plain in (str, simplified):
        if found := [sheet for sheet in sheets if plain(sheet.name) == plain(name)]:
            return found[:1]
    raise InputError(
        f"There is no sheet {quoted(name)}. The sheets are {listed([*map(quoted, names)], 30)}."
    )


def _best_opening(sheets: list[Sheet], wanted: set[str], top: tuple[int, ...]) -> _Opening:
    """Of the sheets, or of the ways to split a text, the first that holds most wanted columns."""
    candidates, problems = [], []
    for sheet in sheets:
        rows: dict[int, list[str]] = {}
        try:
            rows.update(itertools.islice(sheet.filled_rows(), OPENING_ROWS))
        except InputError as problem:  # it may only mean that this is the wrong separator
            problems.append(problem)
        lengths = Counter(len(row) for row in rows.values() if _width(row) > 1)
        if lengths:
            opening = _Opening(sheet, rows, top or (_header_row(rows, wanted, sheet),))
            held = len(wanted.intersection(map(simplified, opening.header)))
            evenness = max(lengths.values()) if sheet.separator else lengths.total() > 1
            candidates.append(((held, evenness), opening))
    if not candidates:
        raise next(iter(problems), None) or InputError(
            "No table was found. It needs a header and at least two columns, separated by "
            "commas, semicolons, tabs or the bars of Markdown."
        )
    best = max(candidates, key=lambda candidate: candidate[0])[1]
    if empty := [number for number in top if number not in best.rows]:
        raise InputError(
            f"Row {empty[0]} cannot be the header: it is empty, or not among the first "
            f"{OPENING_ROWS} rows."
        )
    return best


def _header_row(rows: dict[int, list[str]], wanted: set[str], sheet: Sheet) -> int:
    held = {n: len(wanted.intersection(map(simplified, row))) for n, row in rows.items() if wanted}
    if any(held.values()):
        return max(held, key=held.__getitem__)
    (first, names), *others = rows.items()
    if first == 0:
        return first
    if sheet.separator and others and all(len(row) == len(names) + 1 for _, row in others):
        below = read_numbers(pd.Index(others[0][1], object))
        if np.isfinite(below.values).sum() > 1:  # so this is R's header, and not a title
            return first
    widths = {number: _width(row) for number, row in rows.items()}
    usual = statistics.median_low(width for width in widths.values() if width > 1)
    return next(number for number, width in widths.items() if width >= usual)


def _width(row: list[str]) -> int:
    """How far the filled cells go."""
    return next((place for place in range(len(row), 0, -1) if row[place - 1].strip()), 0)


def _table(opening: _Opening) -> pd.DataFrame:
    header, top, notes = opening.header, opening.top[-1], []
    if skipped := [n for n in opening.rows if n < top and n not in opening.top]:
        first = quoted(" ".join(opening.rows[skipped[0]]))
        notes.append(
            f"Row {top} is the header. Left out above it: {counted(len(skipped), 'row')}, "
            f"beginning with {first}."
        )
    numbers, lengths, cells = _packed(row for row in opening.sheet.filled_rows() if row[0] > top)
    if not len(numbers):
        raise InputError(f"The table has no rows below its header in row {top}.")
    starts = np.cumsum(lengths) - lengths
    if opening.sheet.separator and (lengths == len(header) + 1).all():
        # Either each row ends with a separator, or it begins with its name, as R writes it.
        if any(map(label, cells.take(starts + len(header)).unique().to_pylist())):
            header = ["", *header]
            notes.append(
                "Every row has one more cell than the header, so the first is taken as the "
                "row's name, as R writes it."
            )
        else:
            lengths = lengths - 1
    elif opening.sheet.separator and (uneven := np.flatnonzero(lengths != len(header))).size:
        raise InputError(
            f"Row {numbers[uneven[0]]} has {counted(lengths[uneven[0]], 'cell')}, but the "
            f"header in row {top} has {len(header)}. Give every row a cell for each column, and "
            "put quotation marks around a cell that holds the separator."
        )
    header += [""] * (lengths.max() - len(header))
    check_size(cells=len(numbers) * len(header))
    columns = (cells.take(pa.array(starts + n, mask=lengths <= n)) for n in range(len(header)))
    table = pd.DataFrame(dict(enumerate(map(pd.arrays.ArrowExtensionArray, columns))), numbers)
    table.columns = pd.Index([name or f"column {n}" for n, name in enumerate(header, 1)])
    table.attrs["notes"] = notes
    return table


def _packed(rows: Iterator[Row]) -> tuple[np.ndarray, np.ndarray, pa.Array]:
    """The rows' numbers and lengths, and all their cells in one run. As Python's strings the cells
    would take ten times the file's size, so only a few rows ever are."""
    numbers, lengths, cells = [np.empty(0, int)], [np.empty(0, int)], [pa.array([], pa.string())]
    while batch := list(itertools.islice(rows, 1000)):
        checkpoint()
        numbers.append(np.array([number for number, _ in batch]))
        lengths.append(np.array([len(row) for _, row in batch]))
        try:
            cells.append(pa.array([cell for _, row in batch for cell in row], pa.string()))
        except UnicodeError:
            raise InputError("The table holds half of a character. Save it again.") from None
    return np.concatenate(numbers), np.concatenate(lengths), pa.concat_arrays(cells)
