"""xlsx workbooks. Calamine reads the values, and the sheet's XML tells what it leaves out."""

import contextlib
import functools
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from xml.etree.ElementTree import iterparse
from zipfile import ZipFile

from python_calamine import CalamineWorkbook

from courtyard.checks import InputError
from courtyard.formatting import listed
from courtyard.pacing import checkpoint
from courtyard.results.tables.formats.sheet import Row, Sheet
from courtyard.results.tables.limits import Limits

Place = tuple[int, int]  # row and column, from 0


def workbook_sheets(data: bytes, limits: Limits) -> list[Sheet]:
    """The visible sheets."""
    from openpyxl.reader.workbook import WorkbookParser  # it is slow to import

    with _reading():
        archive = ZipFile(io.BytesIO(data))
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(
                "The file is a zip archive, and no xlsx workbook. Unpack it first or, if it is "
                "another kind of spreadsheet, save it as xlsx or CSV."
            )
        limits.check(unpacked=sum(part.file_size for part in archive.filelist))
        parser = WorkbookParser(archive, "xl/workbook.xml")
        parser.parse()
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [
            _Worksheet(book, archive, one.name, part.target, limits)
            for one, part in parser.find_sheets()
            if one.state == "visible" and part.Type.endswith("worksheet")
        ]
    return [Sheet(one.rows, one.name, notes=one.notes, unmerged=one.rows) for one in sheets]


@dataclass
class _Worksheet:
    """It is read when its rows are first asked for."""

    book: CalamineWorkbook
    archive: ZipFile
    name: str
    path: str
    limits: Limits
    notes: list[str] = field(default_factory=list)

    def rows(self, header: int | None = None) -> Iterator[Row]:
        """Below the `header`, a merged cell fills its range, unless it is a heading across all."""
        with _reading():
            cells, merged = self._grid
            width, filled = len(cells[0]) if cells else 0, 0
            for (top, left), (bottom, right) in merged:
                span = min(right + 1, width) - left
                if header and header <= top < len(cells) and 0 < span < width:
                    for row in cells[top : bottom + 1]:
                        row[left : left + span] = [cells[top][left]] * span
                        self.limits.check(cells=(filled := filled + span))
            for number, values in enumerate(cells, 1):
                row = [
                    one if isinstance(one, str) else str(one).removesuffix(".0") for one in values
                ]
                while row and not row[-1]:
                    row.pop()
                yield number, row

    @functools.cached_property
    def _grid(self) -> tuple[list[list[Any]], list[tuple[Place, Place]]]:
        marks = _Marks(self.archive, self.path, self.limits)
        sheet = self.book.get_sheet_by_name(self.name, load_merged_cells=True)
        cells: list[list[Any]] = sheet.to_python(skip_empty_area=False)
        cells += [[] for _ in range(marks.height - len(cells))]
        for values in cells:
            values += [""] * (marks.width - len(values))
        for row, column in marks.percentages:
            if type(value := cells[row][column]) in (int, float):
                cells[row][column] = f"{100 * value:.15g}%"
        for (row, column), text in marks.texts.items():
            cells[row][column] = text
        if marks.hidden:
            rows = listed(marks.hidden)
            self.notes.append(f"Hidden rows count like any other, and the sheet has some: {rows}.")
        return cells, sheet.merged_cell_ranges or []


class _Marks:
    """Percentages, hidden rows, errors, and formulas with no saved value. Calamine takes memory
    for every cell up to the farthest, so the sheet's size is checked here first."""

    def __init__(self, archive: ZipFile, path: str, limits: Limits) -> None:
        percent_styles = _percent_styles(archive)
        # A program that cannot calculate asks Excel to, and may save 0 as every formula's result.
        is_uncalculated = re.search(rb'fullCalcOnLoad="(1|true)"', archive.read("xl/workbook.xml"))
        self.percentages: list[Place] = []
        self.texts: dict[Place, str] = {}
        self.hidden: list[str] = []
        self.height = self.width = number = 0
        for _, row in iterparse(archive.open(path)):
            space, _, tag = row.tag.rpartition("}")
            if tag != "row":
                continue
            checkpoint()
            number, column = int(row.get("r", number + 1)), 0
            for cell in row:
                letters = (address := cell.get("r", "")).rstrip("0123456789")
                column = _column(letters) if letters else column + 1
                if len(cell):
                    place = int(address[len(letters) :] or number) - 1, column - 1
                    self.height, self.width = (
                        max(self.height, place[0] + 1),
                        max(self.width, column),
                    )
                    if cell.get("s") in percent_styles:
                        self.percentages.append(place)
                    kind, value = cell.get("t"), cell.findtext(f"{space}}}v")
                    if kind == "e":
                        self.texts[place] = value or ""
                    elif cell[0].tag.endswith("f") and (
                        (not value and kind != "str") or (is_uncalculated and value == "0")
                    ):
                        self.texts[place] = f"={cell[0].text or ''}"
            if row.get("hidden") in ("1", "true") and any(map(len, row)):
                self.hidden.append(str(number))
            row.clear()
        limits.check(self.height, self.width, self.height * self.width)


@functools.lru_cache(maxsize=1024)
def _column(letters: str) -> int:
    """A is 1, and AA is 27."""
    return functools.reduce(lambda number, letter: 26 * number + ord(letter) % 32, letters[:9], 0)


def _percent_styles(archive: ZipFile) -> set[str]:
    from openpyxl.styles.numbers import BUILTIN_FORMATS
    from openpyxl.styles.stylesheet import Stylesheet
    from openpyxl.xml.functions import fromstring

    if "xl/styles.xml" not in archive.namelist():
        return set()
    styles = Stylesheet.from_tree(fromstring(archive.read("xl/styles.xml")))
    formats = BUILTIN_FORMATS | styles.custom_formats
    # A percent sign that is quoted, escaped or only a width of padding (_%) scales nothing.
    return {
        str(number)
        for number, style in enumerate(styles.cellXfs.xf)
        if "%" in re.sub(r'"[^"]*"|[\\_*].', "", formats.get(style.numFmtId, ""))
    }


@contextlib.contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception:  # a damaged file can fail anywhere in the libraries that unpack it
        raise InputError(
            "The file cannot be read as an xlsx workbook. Save it again, or as CSV."
        ) from None
