"""What the commands' options share."""

import math
import re
from argparse import Action, ArgumentError, ArgumentParser, ArgumentTypeError, Namespace
from decimal import Decimal
from typing import Any

from courtyard.checks import parsed, ungrouped


class Once(Action):
    """Left to argparse, the last of two would silently win."""

    def __call__(self, parser: ArgumentParser, given: Namespace, value: Any, _: Any = None) -> None:
        if getattr(given, self.dest) is not None:
            raise ArgumentError(self, "is given twice. Keep one, or run the command once for each")
        setattr(given, self.dest, value)


def share(text: str) -> float | str:
    """The number in "0.55", "0,55" or "55%", or else the text, to be refused with its range."""
    try:
        number = Decimal(text.replace(",", ".").strip().removesuffix("%"))
        value = float(number / 100 if "%" in text else number)
    except (ArithmeticError, ValueError):
        return text
    return value if math.isfinite(value) else text


def gap(text: str) -> float | str:
    """A `share`, or an amount in the outcome's own units, which may be "1,000"."""
    return share(ungrouped(text))


def rate(text: str) -> float | str:
    """A `share`, but a percentage that lacks its sign is told how to write it."""
    value = share(text)
    if isinstance(value, float) and 1 < value <= 100:
        raise ArgumentTypeError(
            f"must be a number from 0 to 1. For {value:g} %, write {value / 100:g} or {value:g}%"
        )
    return value


def count(text: str) -> int | str:
    """The number in "1000", "1,000" or "1e3", or else the text, to be refused with its range."""
    if re.fullmatch(r"\d{1,3}\.000", text):
        raise ArgumentTypeError(f"write {text[:-4]} or {text[:-4]}000, whichever you mean")
    return parsed(text)


def add_table_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files",
        metavar="FILE",
        nargs="+",
        help="a CSV, TSV, Markdown, JSON, JSON Lines, Parquet or xlsx table, or - to read a pipe; "
        "several files are one model each",
    )
    option = parser.add_argument_group("reading the table").add_argument
    option("--real-lower", action="store_true", help="a lower outcome is better, as a ↓ also says")
    option("--wide", action="store_true", help="each column is a model; --model picks some")
    option(
        "--where",
        metavar="COL=VALUE",
        action="append",
        default=[],
        help="read only these rows or, with COL!=VALUE, all but these; repeatable",
    )
    option("--all-rows", action="store_true", help="take no row for a summary of others")
    option("--header", metavar="ROW", action=Once, help="the header's row: 3, or 1,2")
    option("--sheet", metavar="NAME", action=Once, help="the workbook's sheet")


def table_options(arguments: Namespace) -> dict[str, Any]:
    from courtyard.results.tables import parse_where

    names = ("real_lower", "wide", "all_rows", "header", "sheet")
    return {name: getattr(arguments, name) for name in names} | {
        "where": parse_where(arguments.where)
    }
