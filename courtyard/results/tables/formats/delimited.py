"""CSV and its kin."""

import csv
import functools
import itertools
import re
from collections.abc import Iterator

from courtyard.checks import InputError
from courtyard.results.tables.formats.sheet import Row, Sheet
from courtyard.results.tables.limits import LOCAL

_SEPARATORS = "\t;|,"  # the comma is last because it also turns up inside names and numbers
_LINE = re.compile(r".*\n|.+")  # io.StringIO would copy the text, at four bytes to a character

csv.field_size_limit(max(csv.field_size_limit(), LOCAL.file_bytes))  # a cell may hold a prompt


def delimited_sheets(text: str) -> list[Sheet]:
    return [
        Sheet(functools.partial(_split, text, separator), separator=separator)
        for separator in _SEPARATORS
    ]


def _split(text: str, separator: str) -> Iterator[Row]:
    # The empty line added at the end comes back as a row unless an open quotation swallows it.
    lines = itertools.chain(map(re.Match.group, _LINE.finditer(text)), ["\n"])
    number, row = 0, list[str]()
    for following in csv.reader(lines, delimiter=separator, skipinitialspace=True):
        if number:
            yield number, row
        number, row = number + 1, following
    if row:
        raise InputError(f"Row {number} opens a quotation mark that is never closed.")
