"""The options that say how a table is read, which `audit` and `compare` share."""

from argparse import ArgumentParser, Namespace
from typing import Any

from app.cli._options import Once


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
