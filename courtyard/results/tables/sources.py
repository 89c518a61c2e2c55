"""From a user's files or DataFrames to one table."""

import contextlib
import functools
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

import pandas as pd
import pyarrow as pa

from courtyard.checks import InputError
from courtyard.results.tables.columns import SMALL_ROWS, Columns
from courtyard.results.tables.formats.table import Header, read_file, read_table
from courtyard.results.tables.limits import LOCAL, Limits
from courtyard.results.tables.question import FILE
from courtyard.results.tables.spelling import column_key

Source: TypeAlias = pd.DataFrame | bytes | str | os.PathLike[str]
Sources: TypeAlias = Source | Sequence[str | os.PathLike[str]] | Mapping[str, Source]

_SMALL_BYTES = 500_000


def is_several(source: Sources) -> bool:
    return isinstance(source, Mapping | list | tuple) and len(source) > 1


def load(
    source: Sources,
    columns: Sequence[str],
    *,
    only: bool = True,
    header: Header = None,
    sheet: str | None = None,
    model: str = FILE,
) -> pd.DataFrame:
    """A table from a DataFrame, a file or several. With `only`, a large file's other columns
    are not read. A small one's are, since they can show a row to be a summary, or a copy.

    Where one of several files lacks the column `model`, the file's name fills it.
    """
    if isinstance(source, list | tuple):
        source = dict(zip(model_names(source), source, strict=True))
    if isinstance(source, Mapping):
        tables = {}
        for name, one in source.items():
            try:
                tables[str(name)] = load(one, columns, only=only, header=header, sheet=sheet)
            except InputError as problem:
                raise InputError(f"In {name}: {problem}" if len(source) > 1 else problem) from None
        if len(tables) == 1:
            return tables.popitem()[1]
        return one_model_each(tables, model, LOCAL)
    if isinstance(source, str | os.PathLike):
        source = read_file(os.fspath(source))
    if isinstance(source, bytes):
        read = functools.partial(
            read_table, source, columns=columns, header=header, sheet=sheet, limits=LOCAL
        )
        table = read(only=only)
        lacks_some = len(table.attrs["columns"]) > table.shape[1]
        if lacks_some and len(source) <= _SMALL_BYTES and len(table) <= SMALL_ROWS:
            with contextlib.suppress(InputError):  # a column that has no part must never matter
                whole = read(only=False)
                return whole if whole.columns.map(column_key).is_unique else table
        return table
    if not isinstance(source, pd.DataFrame):
        raise TypeError(
            "The table must be a DataFrame, a file's path or bytes, or several of those."
        )
    if levels := [name for name in source.index.names if name and name not in source.columns]:
        return source.reset_index(levels).set_axis(source.index.to_flat_index())
    return source


def model_names(paths: Sequence[str | os.PathLike[str]]) -> list[str]:
    """What sets these files apart: a.csv is "a", and so is a/log.csv beside b/log.csv."""
    if not paths:
        raise InputError("Give at least one file.")
    parts = [(*Path(path).absolute().parent.parts, Path(path).stem) for path in paths]
    if len(set(parts)) < len(parts):
        raise InputError("Two of the files have the same name, which would be their model's.")
    if len({own[-1] for own in parts}) == len(parts):
        return [own[-1] for own in parts]
    shared = next(
        (n for n, alike in enumerate(zip(*parts, strict=False)) if len(set(alike)) > 1), 0
    )
    end = -1 if len({own[-1] for own in parts}) == 1 else None
    return ["/".join(own[shared:end]) or own[-1] for own in parts]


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
