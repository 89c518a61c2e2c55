"""Choosing rows by their names."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from courtyard.checks import InputError
from courtyard.formatting import counted, listed
from courtyard.results.tables.columns import Columns
from courtyard.results.tables.names import filled_names
from courtyard.results.tables.question import RACE_COLUMNS, Question
from courtyard.results.tables.shapes import noted
from courtyard.results.tables.spelling import column_key, label, quote

# For a column, the value or values to keep. With "!" after the column's name, those to leave out.
Where: TypeAlias = Mapping[str, Any]


def parse_where(conditions: Iterable[str]) -> Where:
    """From texts such as "task=fold" and "model!=Total"."""
    where: dict[str, list[str]] = {}
    for condition in conditions:
        column, equals, value = condition.partition("=")
        if not equals:
            raise InputError(
                f"Write --where as task=fold or model!=Total, not as {quote(condition)}."
            )
        where.setdefault(column.strip(), []).append(value)
    return where


def column_of(key: str) -> str:
    return key.removesuffix("!")


def chosen_rows(table: pd.DataFrame, question: Question, where: Where) -> pd.DataFrame:
    """The rows that meet every condition. `attrs["chosen"]` keeps what they all have in common."""
    if not where:
        return table
    # A name that is written once, at the head of its block, could be in a row that is left out.
    filled, notes = filled_names(Columns(table), question)
    for column, labels in filled.items() if notes else ():
        table = table.assign(**{Columns(table).header(column): labels.at(slice(None))})
    columns, kept = Columns(table), np.ones(len(table), bool)
    chosen, conditions = dict(table.attrs.get("chosen", {})), []
    for key, values in where.items():
        column, labels = column_of(key), columns.labels(column_of(key))
        names = labels.names.to_pylist()
        values = values if isinstance(values, list | tuple | set) else [values]
        codes = [code for value in values for code in _codes(names, label(value), column)]
        kept &= np.isin(labels.codes, codes, invert=key != column)
        if key == column:
            chosen[columns.header(column)] = [names[code] for code in codes]
        shown = " or ".join(quote(names[code]) for code in codes)
        conditions.append(f"{quote(column)} is {'not ' if key == column else ''}{shown}")
    if not kept.any():
        raise InputError("No row meets all the conditions of --where.")
    result = table[kept]
    rules = {
        columns.header(name): columns.labels(name) for name in RACE_COLUMNS if columns.has(name)
    }
    if not any(one.codes[kept].any() for one in rules.values()):  # one row may hold them for all
        result = result.assign(
            **{k: " or ".join(v.names.to_pylist()[1:]) for k, v in rules.items()}
        )
    result.attrs = table.attrs | {"chosen": chosen}
    note = (
        f"Left out as asked: {counted(int((~kept).sum()), 'row')} where {', or '.join(conditions)}."
    )
    return noted(result, table, *notes, note)


def _codes(names: list[str], value: str, column: str) -> list[int]:
    """The names that are the value or, failing that, differ from it only in case or the like."""
    for plain in (str, lambda name: column_key(name).removesuffix(".0")):
        if codes := [code for code, name in enumerate(names) if plain(name) == plain(value)]:
            return codes
    raise InputError(
        f"No row has {quote(value)} in the column {quote(column)}. It holds "
        f"{listed([*map(quote, names[1:])], 10) or 'nothing'}."
    )
