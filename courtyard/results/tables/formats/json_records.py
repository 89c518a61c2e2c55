"""JSON and JSON Lines, in the layouts that scripts and pandas write."""

import itertools
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd

from courtyard.checks import InputError
from courtyard.pacing import checkpoint
from courtyard.results.tables.formats.sheet import (
    BATCH_ROWS,
    NAMES_LISTED,
    Selection,
    Sheet,
    TableBuilder,
)
from courtyard.results.tables.spelling import column_key, label

Record = dict[str, Any]

_START = re.compile(r'\s*+(\[\s*+[{\[]|\{\s*+")')


def is_json(text: str) -> bool:
    return bool(_START.match(text))


def json_table(text: str, selection: Selection) -> pd.DataFrame | list[Sheet]:
    """A list of lists comes back as a sheet, since one of its rows is the header."""
    try:
        values = _values(text)
        first = list(itertools.islice(values, 2))
        if len(first) > 1:
            return _table(itertools.chain(first, values), selection)
        if _all(first[0], list):
            return [Sheet(lambda: enumerate(([*map(_text, row)] for row in first[0]), 1))]
        return _table(_records(first[0], selection), selection)
    except json.JSONDecodeError as problem:
        rest, what = text[problem.pos :].rstrip(), problem.msg.removesuffix(" at")
        cause = f"is not valid JSON: {what} at character {problem.colno}"
        if not rest or ("\n" not in rest and what.startswith(("Unterminated", "Invalid control"))):
            cause = "was cut short. If the log stops there, delete that line"
        line = min(problem.lineno, text.rstrip().count("\n") + 1)
        raise InputError(f"Line {line} {cause}.") from None
    except RecursionError:
        raise InputError("The JSON is nested too deeply.") from None


def _values(text: str) -> Iterator[Any]:
    """Numbers stay as they were written, since their last digit says how they were rounded."""
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)
    blank, end = re.compile(r"\S"), 0
    while start := blank.search(text, end):
        value, end = decoder.raw_decode(text, start.start())
        yield value


def _records(value: Any, selection: Selection) -> Iterable[Any]:
    """The rows of a file that holds one value."""
    if isinstance(value, list):
        return value
    members = list(value.values())
    if isinstance(value.get("columns"), list) and _all(value.get("data"), list):  # orient="split"
        names = [*map(_text, value["columns"])]
        rows = [dict(itertools.zip_longest(names, row[: len(names)])) for row in value["data"]]
        index = value.get("index")
        return (
            _keyed(zip(map(_text, index), rows, strict=False)) if isinstance(index, list) else rows
        )
    lists = [member for member in members if _all(member, dict)]
    if len(lists) == len(members) > 1:
        return _keyed((key, row) for key, rows in value.items() for row in rows)
    if lists:  # the rows, and what is said of them all
        rows = max(lists, key=lambda rows: selection.count_in(dict(_flattened(rows[0]))))
        if len(lists) > 1 and not selection.count_in(dict(_flattened(rows[0]))):
            raise InputError("The JSON holds several lists of records. Save one of them alone.")
        common = {key: one for key, one in value.items() if isinstance(one, str)}
        return (row | {key: one for key, one in common.items() if key not in row} for row in rows)
    if _all(members, list) and len(members) > 1:
        return (dict(zip(value, row, strict=True)) for row in itertools.zip_longest(*members))
    if _all(members, dict):
        leaves = [leaf for member in members for leaf in member.values()]
        if _all(leaves, dict) and selection.count_in(leaves[0]):  # by model, and then by task
            return _keyed(
                (key, {"task": task, **leaf})
                for key, one in value.items()
                for task, leaf in one.items()
            )
        inner = list(dict.fromkeys(key for member in members for key in member))
        if selection.count_in(value) > selection.count_in(inner) or all(map(str.isdecimal, inner)):
            selection.limits.check(cells=len(inner) * len(value))
            return _keyed(
                (key, {name: one.get(key) for name, one in value.items()}) for key in inner
            )
        return _keyed(value.items())
    return [value]


def _keyed(rows: Iterable[tuple[str, Record]]) -> Iterator[Record]:
    """The keys become a column: "model", unless they are row numbers or the rows have one."""
    pairs = list(rows)
    is_taken = any("model" in map(column_key, row) for _, row in pairs[:1])
    name = "index" if is_taken or all(key.isdecimal() for key, _ in pairs) else "model"
    return ({name: key, **row} for key, row in pairs)


def _table(records: Iterable[Any], selection: Selection) -> pd.DataFrame:
    builder, remaining = TableBuilder(selection.limits), iter(records)
    places: dict[str, int] = {}
    unread: dict[str, None] = {}
    while True:
        checkpoint()
        columns: dict[int, list[str | None]] = {}
        rows = 0
        for rows, record in enumerate(itertools.islice(remaining, BATCH_ROWS), 1):
            if not isinstance(record, dict):
                raise InputError(
                    f"Entry {builder.rows + rows} of the JSON is not a record, such as "
                    '{"model": "a", "score": 0.4}.'
                )
            for key, value in _flattened(record):
                if selection.keeps(key):
                    if (place := places.setdefault(key, len(places))) not in columns:
                        selection.limits.check(columns=len(places))
                        columns[place] = [None] * BATCH_ROWS
                    columns[place][rows - 1] = _text(value)
                elif len(unread) < NAMES_LISTED:
                    unread[key] = None
        if not rows:
            break
        builder.add(rows, {place: cells[:rows] for place, cells in columns.items()})
    table = builder.table([*map(label, places)])
    table.attrs["columns"] = [*table.columns, *map(label, unread)]
    return table


def _all(values: Any, kind: type) -> bool:
    return isinstance(values, list) and bool(values) and all(isinstance(v, kind) for v in values)


def _flattened(record: Record, path: str = "") -> Iterator[tuple[str, Any]]:
    """{"eval": {"loss": 2}} has the column "eval.loss"."""
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{path[:200]}{key}.")
        else:
            yield path + key, value


def _text(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(_text(item) or 'null' for item in value)}]"
    return "" if value is None else str(value)
