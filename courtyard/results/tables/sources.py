"""From a user's files or DataFrames to one table."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from courtyard.checks import InputError
from courtyard.results.tables import shapes
from courtyard.results.tables.columns import Columns
from courtyard.results.tables.formats.table import Header, read_file, read_table
from courtyard.results.tables.join import joined
from courtyard.results.tables.limits import LOCAL, Limits
from courtyard.results.tables.question import Question
from courtyard.stats.race import Rules

Source: TypeAlias = pd.DataFrame | bytes | str | os.PathLike[str]
Sources: TypeAlias = Source | Sequence[str | os.PathLike[str]] | Mapping[str, Source]


def load(
    source: Sources,
    columns: Sequence[str],
    *,
    only: bool = True,
    header: Header = None,
    sheet: str | None = None,
    model: str = shapes.FILE,
) -> pd.DataFrame:
    """A table from a DataFrame, a file or several. Of a file, only the named columns are read,
    and a race's rules.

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
        return shapes.one_model_each(tables, model, LOCAL)
    if isinstance(source, str | os.PathLike):
        source = read_file(os.fspath(source))
    if isinstance(source, bytes):
        named = [*filter(None, columns), *Rules.COLUMNS]
        return read_table(
            source, columns=named, only=only, header=header, sheet=sheet, limits=LOCAL
        )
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


def reshaped(
    table: pd.DataFrame,
    question: Question,
    limits: Limits,
    stacked: Sequence[str] | None = None,
    tasks: Sequence[str] = (),
    proxies: pd.DataFrame | None = None,
) -> tuple[pd.DataFrame, Question]:
    """The table with a row for each model or trial, and the question as it then reads.

    `stacked` are the columns that each hold one model's outcomes: if it is empty, all that could.
    `tasks` are those that each hold one task's.
    """
    if stacked is not None:
        table, question = shapes.stacked(table, stacked, question, limits)
    elif tasks:
        table, question = shapes.stacked_tasks(table, tasks, question, limits)
    if proxies is not None:
        if not Columns(table).has(question.outcome) and Columns(proxies).has(question.outcome):
            table, proxies = proxies, table
        first, second = Columns(table), Columns(proxies)
        wanted = [name for name in question.proxies if second.has(name) or not first.has(name)]
        keys = [*question.model, *question.by, *question.repeats]
        table = joined(table, proxies, keys, wanted)
    return shapes.one_row_per_trial(table, question, limits)
