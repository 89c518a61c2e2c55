"""From a file's bytes, or from pasted text, to a table of cells as they were written.

The table's index is the row number in the file, so that a message can point at a row.
"""

import re
import sys
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from courtyard.checks import InputError
from courtyard.files import as_text
from courtyard.results.tables.formats.delimited import delimited_sheets
from courtyard.results.tables.formats.grid import grid_table
from courtyard.results.tables.formats.json_records import is_json, json_table
from courtyard.results.tables.formats.markdown import is_markdown, markdown_sheets
from courtyard.results.tables.formats.parquet import parquet_table
from courtyard.results.tables.formats.sheet import NAMES_LISTED, Selection, Sheet
from courtyard.results.tables.formats.workbook import workbook_sheets
from courtyard.results.tables.limits import LOCAL, SERVER, Limits
from courtyard.results.tables.spelling import quote

Header = int | str | Iterable[int] | None

_PACKED = (b"\x1f\x8b", b"BZh9", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf")
_FENCE = re.compile(r"\A\s*```\w*$|^```\s*\Z", re.MULTILINE)  # of a table copied from a document


def read_file(path: str | Path) -> bytes:
    """A file's bytes, or standard input's for "-"."""
    if path == "-":
        return sys.stdin.buffer.read(LOCAL.file_bytes + 1)
    LOCAL.check_file(Path(path).stat().st_size)
    with Path(path).open("rb") as file:
        return file.read(LOCAL.file_bytes + 1)  # a pipe does not tell its size


def read_table(
    data: bytes | str,
    *,
    columns: Iterable[str] = (),
    only: bool = False,
    header: Header = None,
    sheet: str | None = None,
    limits: Limits = SERVER,
) -> pd.DataFrame:
    """The table in a file's bytes or in pasted text.

    Args:
        columns: The header is the first row, on any sheet, that holds these names. Without them it
            is the first row as wide as the table.
        only: Whether to read no other column.
        header: The header's row or rows, said outright: 3, [1, 2] or "1,2".
        sheet: The workbook's sheet, said outright.
        limits: How large the table may be.

    Returns:
        The cells as text. Its `attrs` hold the "header" and "sheet" read, all its "sheets", its
        first "columns", and "notes" on what was skipped.
    """
    limits.check_file(len(data))
    rows, selection = _row_numbers(header), Selection(columns, only, limits)
    found = _parsed(data, rows, selection)
    if sheet is not None and not (isinstance(found, list) and any(one.name for one in found)):
        raise InputError(f"There is no sheet {quote(sheet)}: only a workbook has sheets.")
    table = grid_table(found, selection, rows, sheet) if isinstance(found, list) else found
    if not len(table):
        raise InputError("The table has no rows below its header.")
    table.attrs = {"sheet": "", "sheets": [], "notes": []} | table.attrs
    del table.attrs["columns"][NAMES_LISTED:]  # pandas copies attrs at every step
    return table


def _parsed(
    data: bytes | str, header: tuple[int, ...], selection: Selection
) -> pd.DataFrame | list[Sheet]:
    """A table if the format names its columns, and otherwise rows among which the header is."""
    if isinstance(data, bytes):
        if data.startswith(b"PK\x03\x04"):
            return workbook_sheets(data, selection.limits)
        if data.startswith(b"PAR1"):
            return parquet_table(data, selection)
        if data.startswith(_PACKED):
            raise InputError("The file is compressed. Unpack it first, and give the table inside.")
        data = as_text(data)
    if "\0" in data:
        raise InputError(
            "This is not a CSV, TSV, Markdown, JSON, Parquet or xlsx file. Save the table as "
            "xlsx or UTF-8 CSV."
        )
    text = data.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if text[:100].lstrip().startswith("```"):
        text = _FENCE.sub("", text)
    if is_json(text):
        return json_table(text, selection)
    return markdown_sheets(text, header) if is_markdown(text) else delimited_sheets(text)


def _row_numbers(header: Header) -> tuple[int, ...]:
    if header is None:
        return ()
    written = str(header) if isinstance(header, int | str) else ",".join(map(str, header))
    parts = written.replace(",", " ").split()
    if not all(part.isdecimal() and len(part) < 9 and int(part) > 0 for part in parts):
        raise InputError(
            f"The header must be a row's number, such as 3, or several, such as 1,2, not "
            f"{quote(written)}."
        )
    return tuple(sorted(set(map(int, parts))))
