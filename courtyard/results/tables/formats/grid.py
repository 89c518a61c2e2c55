"""From rows of cells to a table: which sheet, which separator, and which row is the header."""

import itertools
import re
import statistics
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from courtyard.checks import InputError
from courtyard.formatting import counted, listed
from courtyard.pacing import checkpoint
from courtyard.results.tables.formats.sheet import BATCH_ROWS, Selection, Sheet, TableBuilder
from courtyard.results.tables.spelling import column_key, label, quote

FIRST_ROWS = 200  # the header is among these

_NUMBER = re.compile(r"\s*[-+]?[\d.,]*\d(e[-+]?\d+)?\s*%?\s*", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class _Head:
    """A sheet's first rows, and those of them that would be its header."""

    sheet: Sheet
    rows: dict[int, list[str]]
    header_rows: tuple[int, ...]

    @property
    def header(self) -> list[str]:
        rows = (self.rows.get(number, []) for number in self.header_rows)
        return [label(" ".join(parts)) for parts in itertools.zip_longest(*rows, fillvalue="")]

    @property
    def body(self) -> list[list[str]]:
        return [row for number, row in self.rows.items() if number > self.header_rows[-1]]


def grid_table(
    sheets: list[Sheet], selection: Selection, header_rows: tuple[int, ...], name: str | None
) -> pd.DataFrame:
    names = [sheet.name for sheet in sheets if sheet.name]
    head = _best_head(sheets if name is None else [_named(sheets, name)], selection, header_rows)
    table, chosen = _table(head, selection), head.sheet
    notes = [*table.attrs["notes"], *chosen.notes]
    if name is None and len(names) > 1:
        others = listed([quote(name) for name in names if name != chosen.name])
        notes.insert(0, f"The sheet {quote(chosen.name)} was read, and not {others}.")
    table.attrs |= {"separator": chosen.separator, "header": head.header_rows}
    table.attrs |= {"sheet": chosen.name, "sheets": names, "notes": notes}
    return table


def _named(sheets: list[Sheet], name: str) -> Sheet:
    for plain in (str, column_key):
        if found := [sheet for sheet in sheets if plain(sheet.name) == plain(name)]:
            return found[0]
    names = listed([quote(sheet.name) for sheet in sheets], 30)
    raise InputError(f"There is no sheet {quote(name)}. The sheets are {names}.")


def _best_head(sheets: list[Sheet], selection: Selection, header_rows: tuple[int, ...]) -> _Head:
    """Of the sheets, or of the ways to split a text, the first that holds most named columns."""
    candidates, problems = [], []
    for sheet in sheets:
        rows: dict[int, list[str]] = {}
        try:
            rows.update(itertools.islice(sheet.filled_rows(), FIRST_ROWS))
        except InputError as problem:  # it may only mean that this is the wrong separator
            problems.append(problem)
        lengths = Counter(len(row) for row in rows.values() if _width(row) > 1)
        if lengths or any(map(selection.count_in, rows.values())):
            head = _Head(sheet, rows, header_rows or (_header_row(rows, selection, sheet),))
            evenness = max(lengths.values(), default=0) / len(rows)
            evenness = evenness if sheet.separator else lengths.total() > 1
            candidates.append(((selection.count_in(head.header), evenness), head))
    if not candidates:
        raise next(iter(problems), None) or InputError(
            "No table was found. It needs a header and at least two columns, separated by "
            "commas, semicolons, tabs or the bars of Markdown."
        )
    best = max(candidates, key=lambda candidate: candidate[0])[1]
    if empty := [number for number in header_rows if number not in best.rows]:
        raise InputError(
            f"Row {empty[0]} cannot be the header: it is empty, or not among the first "
            f"{FIRST_ROWS} rows."
        )
    return best


def _header_row(rows: dict[int, list[str]], selection: Selection, sheet: Sheet) -> int:
    matches = {number: selection.count_in(row) for number, row in rows.items()}
    if any(matches.values()):
        return max(matches, key=matches.__getitem__)
    (first, names), *others = rows.items()
    one_short = others and all(len(row) == len(names) + 1 for _, row in others)
    if sheet.separator and one_short and sum(map(_is_number, others[0][1])) > 1:
        return first  # R's header, and not a title
    widths = {number: _width(row) for number, row in rows.items()}
    usual = statistics.median_low(width for width in widths.values() if width > 1)
    return next(number for number, width in widths.items() if width >= usual)


def _width(row: list[str]) -> int:
    """How far the filled cells go."""
    return next((place for place in range(len(row), 0, -1) if row[place - 1].strip()), 0)


def _is_number(cell: str) -> bool:
    return len(cell) < 40 and bool(_NUMBER.fullmatch(cell))


def _table(head: _Head, selection: Selection) -> pd.DataFrame:
    sheet, top, notes = head.sheet, head.header_rows[-1], []
    if skipped := [n for n in head.rows if n < top and n not in head.header_rows]:
        notes.append(
            f"Row {top} is the header. Left out above it: {counted(len(skipped), 'row')}, "
            f"beginning with {quote(' '.join(head.rows[skipped[0]]))}."
        )
    header, written = head.header, head.rows[top]
    width = len(header) if sheet.separator else max(map(len, [header, *head.body]))
    if sheet.separator and head.body and all(len(row) == width + 1 for row in head.body):
        width += 1
        if _has_row_names(head):
            header = ["", *header]
            notes.append(
                "Every row has one more cell than the header, so the first is taken as the "
                "row's name, as R writes it."
            )
    if not sheet.separator:
        header += [""] * (width - len(header))
    names = [name or f"column {number}" for number, name in enumerate(header, 1)]
    kept = [place for place, name in enumerate(names) if selection.keeps(name)]
    selection.limits.check(columns=len(kept))

    builder, rows = TableBuilder(selection.limits), sheet.filled_rows(top)
    numbers = [np.empty(0, np.int32)]
    while batch := list(itertools.islice(rows, BATCH_ROWS)):
        checkpoint()
        for number, row in batch:
            if row == written:
                raise InputError(
                    f"Row {number} repeats the header. If two files were joined there, and they "
                    "are one table, delete that row."
                )
            if not sheet.separator:
                row += [""] * (width - len(row))
            elif len(row) != width or (width > len(names) and row[-1].strip()):
                raise InputError(
                    f"Row {number} has {counted(len(row), 'cell')}, but the header in row {top} "
                    f"has {len(head.header)}. Give every row a cell for each column, and put "
                    "quotation marks around a cell that holds the separator."
                )
        numbers.append(np.array([number for number, _ in batch], np.int32))
        builder.add(len(batch), {n: [row[at] for _, row in batch] for n, at in enumerate(kept)})
    table = builder.table([names[place] for place in kept], np.concatenate(numbers))
    table.attrs = {"columns": names, "notes": notes}
    return table


def _has_row_names(head: _Head) -> bool:
    """Rows that are one cell longer than the header begin with a name, as R writes them, or else
    end with a separator."""
    body = head.body
    if any(row[-1].strip() for row in body):
        return True
    firsts = {row[0] for row in body}
    begin_with_a_name = not any(map(_is_number, firsts)) and any(_is_number(r[1]) for r in body)
    if len(firsts) < len(body) or begin_with_a_name:
        return False
    raise InputError(
        "Every row has one more cell than the header, and the last is always empty. If the rows "
        "begin with R's row names, begin the header with a separator. If they only end with a "
        "separator, end the header with one too."
    )
