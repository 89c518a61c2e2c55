"""Tables that must be reshaped before each row is a model or a trial."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from courtyard.checks import InputError
from courtyard.formatting import listed
from courtyard.results.tables.columns import SMALL_ROWS, Columns
from courtyard.results.tables.labels import factorized
from courtyard.results.tables.limits import Limits
from courtyard.results.tables.names import row_keys
from courtyard.results.tables.question import MODEL, OUTCOME, RACE_COLUMNS, ROW, TASK, Question
from courtyard.results.tables.spelling import column_key, label, quote

_UNNAMED = re.compile(r"column \d+|Unnamed: \d+|index")


def noted(table: pd.DataFrame, source: pd.DataFrame, *notes: str) -> pd.DataFrame:
    """`table`, with all that is known of the `source` that it was made from."""
    known = {key: value for key, value in source.attrs.items() if key != "columns"}
    table.attrs = known | table.attrs | {"notes": [*source.attrs.get("notes", ()), *notes]}
    return table


def turned(table: pd.DataFrame, limits: Limits) -> pd.DataFrame:
    """From a column for each model, and a row for each measure that the first column names."""
    limits.check(columns=len(table))
    measures = [label(name) or f"row {row}" for row, name in table.iloc[:, 0].items()]
    result = table.iloc[:, 1:].astype(object).T.set_axis(measures, axis=1)
    result.insert(0, MODEL, result.index, allow_duplicates=True)
    result.attrs = {"piece": "column"}
    return noted(result, table)


def stacked(
    table: pd.DataFrame, models: Sequence[str], question: Question, limits: Limits
) -> tuple[pd.DataFrame, Question]:
    """From a column of outcomes for each model. With no `models`, every column is one that the
    question does not name and that does not number the rows."""
    columns = Columns(table)
    keys = [*question.by, *question.repeats]
    fixed = [name for name, values in table.attrs.get("chosen", {}).items() if len(values) == 1]
    parts = [question.trials, *question.proxies, *RACE_COLUMNS, *fixed]
    beside = [name for name in parts if name and columns.has(name)]
    if set(beside) & set(question.proxies):
        raise InputError(
            "With a column for each model, a row has no place for a model's proxy. Give the "
            "proxies in a second table, with --join."
        )
    places, notes = [*map(columns.place, keys + beside)], []
    if not models:
        others = [name for place, name in enumerate(columns.headers) if place not in places]
        indexes = {name for name in others if _numbers_the_rows(columns, name)}
        models = [name for name in others if name not in indexes]
        if indexes:
            notes.append(f"Left out as numbers of rows: {listed(sorted(map(quote, indexes)))}.")
    if not models:
        raise InputError("The table has no column left that could be a model's.")
    result = _melted(columns, models, MODEL, places, limits)
    if not (question.trial_id or question.trials or has_lists(result[OUTCOME])):
        try:
            counts = not np.isnan(Columns(result).glance(OUTCOME).out_of).all()
        except InputError as problem:
            raise InputError(
                f"{problem} Pick the models' columns with --model or, if that column names tasks, "
                "say so with --by. If it names the models, drop --wide and name each task's column "
                "with --task."
            ) from None
        names = {key: columns.labels(key) for key in keys}
        if not (counts or (names and pd.Index(row_keys(names)).is_unique)):
            result[ROW] = np.arange(len(result)) % len(table)
            question = replace(question, trial_id=ROW)
    return noted(result, table, *notes), question


def stacked_tasks(
    table: pd.DataFrame, tasks: Sequence[str], question: Question, limits: Limits
) -> tuple[pd.DataFrame, Question]:
    """From a column of outcomes for each task, as papers print them."""
    columns = Columns(table)
    others = [name for name in question.columns if name != OUTCOME and columns.has(name)]
    result = _melted(columns, tasks, TASK, [*map(columns.place, others)], limits)
    return noted(result, table), replace(question, by=(*question.by, TASK))


def _melted(
    columns: Columns, names: Sequence[str], key: str, beside: list[int], limits: Limits
) -> pd.DataFrame:
    """The named columns one below the other as outcomes, with their headers in the column `key`."""
    table, own = columns.table, list(dict.fromkeys(map(columns.place, names)))
    if any(column_key(columns.headers[place]) == key for place in beside):
        raise InputError(f"Each {key} has a column, so {quote(key)} cannot play a part too.")
    limits.check(rows=len(table) * len(own))
    if len(table) * len(own) <= SMALL_ROWS:
        others = columns.unnamed(names)
        beside = beside + [
            columns.headers.index(c) for c in others if column_key(c) not in (key, OUTCOME)
        ]
    rows = np.tile(np.arange(len(table)), len(own))
    result = table.iloc[rows, list(dict.fromkeys(beside))].copy(deep=False)
    result[key] = pd.Categorical([columns.headers[place] for place in own]).repeat(len(table))
    result[OUTCOME] = pd.concat([table.iloc[:, place] for place in own], ignore_index=True).array
    result.attrs = {"stacked": {OUTCOME: key}, "piece": "cell"}
    return result


def has_lists(cells: pd.Series) -> bool:
    if pd.api.types.is_numeric_dtype(cells.dtype):
        return False
    first = factorized(cells.dropna()[:1000])[1]
    return any(isinstance(cell, str) and cell.lstrip().startswith("[") for cell in first)


def _numbers_the_rows(columns: Columns, name: str) -> bool:
    """Whether it has no name, as pandas' index has none, or counts up in ones, perhaps anew."""
    cells = columns.table.iloc[:1000, columns.place(name)].astype(object)
    values = pd.to_numeric(cells, errors="coerce").to_numpy(float)
    if _UNNAMED.fullmatch(name):
        if np.isnan(values).all() and any(map(label, cells)):
            option = shlex.quote(name)
            raise InputError(
                f"The column {quote(name)} names the rows. If they are tasks, add --by {option}. "
                f"If they are trials, add --trial-id {option}."
            )
        return True
    counts_on = (np.diff(values) == 1) | (values[1:] == values[0])
    return bool(counts_on.all() and np.ptp(values) >= 2)
