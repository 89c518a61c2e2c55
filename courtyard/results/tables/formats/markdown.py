"""Markdown's tables, with each cell as it looks once it is rendered."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from courtyard.checks import InputError
from courtyard.results.tables.formats.sheet import Row, Sheet

MOST_CHARACTERS = 500_000  # its parser is slow, and such a table is written for the eye

_RULE = re.compile(r"^(?=.*\|)(?=.*-)[-:| \t]++$", re.MULTILINE)
_LOOKS = re.compile(r"</?(a|b|i|u|em|strong|span|font|mark|code|ins)\b[^>]*>", re.IGNORECASE)
_BREAK = re.compile(r"<br\s*/?>", re.IGNORECASE)
_SMALL = re.compile(r"<(sub|sup|small)>(.*?)</\1>", re.IGNORECASE)
_SMALL_DIGITS = {"sup": "⁰¹²³⁴⁵⁶⁷⁸⁹", "sub": "₀₁₂₃₄₅₆₇₈₉"}


def is_markdown(text: str) -> bool:
    """Whether it has a table's rule, and not inside a quoted cell of a CSV, as an answer may."""
    head = text[:MOST_CHARACTERS]
    if not (rule := "|" in head and _RULE.search(head)):
        return False
    before = head[: rule.start()]
    return not (before.count('"') % 2 and re.search(r'[,;\t]"', before))


def markdown_sheets(text: str, header: tuple[int, ...]) -> list[Sheet]:
    if len(text) > MOST_CHARACTERS:
        raise InputError(
            f"A Markdown table may have {MOST_CHARACTERS:,} characters at most. Save it as CSV."
        )
    lines = [line.strip() for line in text.split("\n")]
    tables: list[list[Row]] = []
    row: list[str] | None = None
    parser = MarkdownIt().enable("table")
    for token in parser.parse("\n".join("" if one.startswith("```") else one for one in lines)):
        if token.type == "table_open":
            tables.append([])
        elif token.type == "tr_open" and token.map:
            tables[-1].append((token.map[0] + 1, row := []))
        elif token.type == "inline" and row is not None:
            row.append(_SMALL.sub(_small, "".join(_pieces(token.children or []))))
        elif token.type == "tr_close":
            row = None
    tables = [table for table in tables if table[0][0] in header] or tables
    if len(tables) > 1:
        raise InputError(
            f"A second table starts in row {tables[1][0][0]}. Join the two, or choose one by the "
            f"row of its header, as in --header {tables[0][0][0]} for the first."
        )
    for number, cells in tables[0] if tables else ():
        # The parser pads or cuts every row to the header's width, and says nothing.
        written = len(re.split(r"(?<!\\)\|", re.sub(r"^\||(?<!\\)\|$", "", lines[number - 1])))
        if written != len(cells):
            raise InputError(f"Row {number} has {written} cells, but the header has {len(cells)}.")
    return [Sheet(table.copy, separator="|") for table in tables]


def _pieces(tokens: list[Token]) -> Iterator[str]:
    """What stands apart on the screen stays apart, so that it never becomes a digit more."""
    begun, closing = False, ""
    for token in tokens:
        if token.type == "link_open" and begun:  # a footnote
            closing = "]"
            yield "["
        elif token.type == "link_close":
            yield closing
            closing = ""
        elif token.type == "html_inline":
            yield _BREAK.sub("\n", _LOOKS.sub("", token.content))
        else:
            begun = begun or bool(token.content)
            yield token.content


def _small(found: re.Match[str]) -> str:
    tag, text = found[1].lower(), found[2].strip()
    if tag in _SMALL_DIGITS and text.isascii() and text.isdecimal():
        return text.translate(str.maketrans("0123456789", _SMALL_DIGITS[tag]))
    if text.startswith(("(", "[", "±", "*", "†", "‡")):
        return f" {text}"
    return f"^{text}" if tag == "sup" else f" ({text})"
