"""Tables that must be reshaped before each row is a model or a trial."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from courtyard.checks import InputError
from courtyard.formatting import listed
from courtyard.results.tables.columns import Columns
from courtyard.results.tables.labels import factorized
from courtyard.results.tables.limits import Limits
from courtyard.results.tables.names import row_keys
from courtyard.results.tables.question import OWN_TRIAL, Question
from courtyard.results.tables.spelling import column_key, label, quote

# The columns that reshaping makes.
MODEL, TASK, OUTCOME, FILE, ROW = "model", "task", "outcome", "file", "(row)"

_UNNAMED = re.compile(r"column \d+|Unnamed: \d+|index")
_LIST = r"^\s*\[.*\]\s*$"


def noted(table: pd.DataFrame, source: pd.DataFrame, *notes: str) -> pd.DataFrame:
    """`table`, with all that is known of the `source` that it was made from."""
    known = {key: value for key, value in source.attrs.items() if key != "columns"}
    table.attrs = known | table.attrs | {"notes": [*source.attrs.get("notes", ()), *notes]}
    return table


def one_model_each(tables: Mapping[str, pd.DataFrame], column: str, limits: Limits) -> pd.DataFrame:
    """Several files as one table. Where a file has no `column`, its name is the model's."""
    limits.check(rows=sum(map(len, tables.values())))
    spellings, parts, notes = dict[str, str](), {}, list[str]()
    for name, table in tables.items():
        headers = [spellings.setdefault(column_key(one), one) for one in Columns(table).headers]
        part = table.set_axis(headers, axis=1)
        if not part.columns.is_unique:
            Columns(part).place(part.columns[part.columns.duplicated()][0])  # refuses it
        if not Columns(table).has(column):
            own = spellings.setdefault(column_key(column), column)
            part.insert(0, own, pd.array(pa.repeat(name, len(part)), pd.ArrowDtype(pa.string())))
        notes += [f"In {name}: {note}" for note in table.attrs.get("notes", ())]
        parts[name], part.attrs = part, {}
    result = pd.concat(parts)
    separators = {table.attrs.get("separator") for table in tables.values()}
    result.attrs = {"files": list(tables), "notes": notes, "sheet": "", "sheets": []}
    result.attrs["separator"] = separators.pop() if len(separators) == 1 else None
    every = (one for table in tables.values() for one in table.attrs.get("columns", table.columns))
    result.attrs["columns"] = list(dict.fromkeys(every))
    return result


def turned(table: pd.DataFrame, limits: Limits) -> pd.DataFrame:
    """From a column for each model, and a row for each measure that the first column names."""
    limits.check(columns=len(table))
    measures = [label(name) or f"row {row}" for row, name in table.iloc[:, 0].items()]
    result = table.iloc[:, 1:].astype(object).T.set_axis(measures, axis=1)
    result.insert(0, MODEL, result.index, allow_duplicates=True)
    result.attrs = {}
    return noted(result, table)


def stacked(
    table: pd.DataFrame, models: Sequence[str], question: Question, limits: Limits
) -> tuple[pd.DataFrame, Question]:
    """From a column of outcomes for each model. With no `models`, every column is one that the
    question does not name and that does not number the rows."""
    columns = Columns(table)
    keys = [*question.by, *question.repeats]
    beside = [one for one in (question.trials, *question.proxies) if one and columns.has(one)]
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
    notes.append(f"Each of these columns is a model: {listed([*map(quote, models)], 30)}.")
    if not (question.trial_id or question.trials or _has_lists(result[OUTCOME])):
        try:
            counts = not np.isnan(Columns(result).glance(OUTCOME).out_of).all()
        except InputError as problem:
            raise InputError(
                f"{problem} If that column names tasks, say so with --by. If it names the models, "
                "drop --wide and name each task's column with --task."
            ) from None
        names = {key: columns.labels(key) for key in keys}
        if not (counts or (names and pd.Index(row_keys(names)).is_unique)):
            result[ROW], question = (
                np.arange(len(result)) % len(table),
                replace(question, trial_id=ROW),
            )
            notes.append("Each row is taken as one trial.")
    return noted(result, table, *notes), question


def stacked_tasks(
    table: pd.DataFrame, tasks: Sequence[str], question: Question, limits: Limits
) -> tuple[pd.DataFrame, Question]:
    """From a column of outcomes for each task, as papers print them."""
    columns = Columns(table)
    others = [name for name in question.columns if name != OUTCOME and columns.has(name)]
    if any(column_key(name) == TASK for name in others):
        raise InputError(f"Each task has a column, so {quote(TASK)} cannot play a part too.")
    result = _melted(columns, tasks, TASK, [*map(columns.place, others)], limits)
    return noted(result, table), replace(question, by=(*question.by, TASK))


def _melted(
    columns: Columns, names: Sequence[str], key: str, beside: list[int], limits: Limits
) -> pd.DataFrame:
    """The named columns one below the other as outcomes, with their headers in the column `key`."""
    table, own = columns.table, list(dict.fromkeys(map(columns.place, names)))
    limits.check(rows=len(table) * len(own))
    result = table.iloc[np.tile(np.arange(len(table)), len(own)), beside].copy(deep=False)
    result[key] = pd.Categorical([columns.headers[place] for place in own]).repeat(len(table))
    result[OUTCOME] = pd.concat([table.iloc[:, place] for place in own], ignore_index=True).array
    result.attrs = {"stacked": {OUTCOME: key}}
    return result


def one_row_per_trial(
    table: pd.DataFrame, question: Question, limits: Limits
) -> tuple[pd.DataFrame, Question]:
    """An outcome that is a list is that many trials. Other lists are read beside it, item by item.

    So are the rows of several files that hold nothing but successes and failures.
    """
    columns = Columns(table)
    if not _has_lists(table.iloc[:, columns.place(question.outcome)]):
        if "files" in table.attrs and not (question.repeats or question.trials):
            values = columns.glance(question.outcome).values
            repeats = not pd.Index(
                row_keys({c: columns.labels(c) for c in question.naming})
            ).is_unique
            if repeats and np.isin(values[~np.isnan(values)], (0, 1)).all():
                result = table.assign(**{OWN_TRIAL: np.arange(len(table))})
                note = "Each row is taken as one trial."
                return noted(result, table, note), replace(question, trial_id=OWN_TRIAL)
        return table, question
    items = {
        place: _items(columns, place)
        for place in map(columns.place, filter(columns.has, question.columns))
        if _has_lists(table.iloc[:, place])
    }
    lengths = pc.list_value_length(items[columns.place(question.outcome)]).to_numpy()
    limits.check(rows=int(lengths.sum()))
    rows = np.repeat(np.arange(len(table)), lengths)
    parts = {}
    for place in sorted(map(columns.place, filter(columns.has, question.columns))):
        if place in items:
            other = pc.list_value_length(items[place]).to_numpy() != lengths
            columns.refuse(other, columns.headers[place], "is not as long as the list of outcomes")
            cells = pc.utf8_trim(items[place].flatten(), " '\"")
            parts[columns.headers[place]] = pd.arrays.ArrowExtensionArray(cells)
        else:  # codes, so that a long name is not copied for every trial
            codes, distinct = factorized(table.iloc[:, place])
            parts[columns.headers[place]] = pd.Categorical.from_codes(codes[rows], distinct)
    result = pd.DataFrame(parts, table.index[rows])
    result.attrs = {"columns": table.attrs.get("columns", columns.headers), "separator": ","}
    if not (question.trial_id and columns.place(question.trial_id) in items):
        if question.trial_id or question.trials:
            raise InputError(
                f"{quote(question.outcome)} holds lists, in which each item is a trial. Leave "
                f"{'--trials' if question.trials else '--trial-id'} out."
            )
        result[OWN_TRIAL] = np.arange(len(rows)) - np.repeat(np.cumsum(lengths) - lengths, lengths)
        question = replace(question, trial_id=OWN_TRIAL)
    note = f"Each item of the lists in {quote(question.outcome)} is taken as one trial."
    return noted(result, table, note), replace(question, real=question.outcome, successes=None)


def _has_lists(cells: pd.Series) -> bool:
    if pd.api.types.is_numeric_dtype(cells.dtype):
        return False
    first = factorized(cells.dropna()[:1000])[1]
    return any(isinstance(cell, str) and cell.lstrip().startswith("[") for cell in first)


def _items(columns: Columns, place: int) -> pa.Array:
    """Each row's items. An empty cell or list is one empty item, so that the notes tell of it."""
    labels = columns.labels(name := columns.headers[place])
    is_list = pc.match_substring_regex(labels.names, _LIST).to_numpy(zero_copy_only=False)
    columns.refuse(
        ~is_list[labels.codes] & (labels.codes > 0), name, "is no list, though other cells are"
    )
    inside = pc.replace_substring_regex(labels.names, r"^\[ ?| ?\]$", "")
    return pc.split_pattern_regex(inside, r" ?, ?| ").take(labels.codes)


def _numbers_the_rows(columns: Columns, name: str) -> bool:
    """Whether it has no name, as pandas' index has none, or counts up in ones, perhaps anew."""
    if _UNNAMED.fullmatch(name):
        return True
    cells = columns.table.iloc[:1000, columns.place(name)].astype(object)
    values = pd.to_numeric(cells, errors="coerce").to_numpy(float)
    counts_on = (np.diff(values) == 1) | (values[1:] == values[0])
    return bool(counts_on.all() and np.ptp(values) >= 2)
