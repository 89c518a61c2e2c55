"""`audit`: the call that the command and a notebook make, and its steps, which the page takes."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from courtyard.checks import InputError
from courtyard.results.audit.auditor import Auditor
from courtyard.results.audit.output.audit import Audit
from courtyard.results.audit.question import Question
from courtyard.results.audit.read.limits import LOCAL, Limits
from courtyard.results.audit.read.table import Header, read_file, read_table
from courtyard.results.audit.tidy import shapes
from courtyard.results.audit.tidy.columns import Columns
from courtyard.results.audit.tidy.join import joined
from courtyard.stats.race import Rules

Source: TypeAlias = pd.DataFrame | bytes | str | os.PathLike[str]
Sources: TypeAlias = Source | Sequence[str | os.PathLike[str]] | Mapping[str, Source]
Names: TypeAlias = str | Iterable[str] | None


def audit(
    table: Sources,
    *,
    model: Names = (),
    real: str | None = None,
    higher: Names = (),
    lower: Names = (),
    successes: str | None = None,
    trials: str | int | None = None,
    trial_id: str | None = None,
    by: Names = None,
    run: str | None = None,
    step: str | None = None,
    simulated: str | None = None,
    real_lower: bool = False,
    gap: float | None = None,
    wide: bool = False,
    task: Names = None,
    join: Source | None = None,
    header: Header = None,
    sheet: str | None = None,
) -> Audit:
    """Which model is the best, and does each proxy rank them as the real outcome does?

    Args:
        table: A DataFrame, a file's path or its bytes: a row for each model, run, checkpoint or
            trial. Several paths, or a mapping from names to tables, are one model each.
        model: The column that names a model, or the columns that do so together.
        real: The real outcome. Beside `trials` it is a rate. A list in a cell is that many trials.
        higher: The proxies that are better when higher.
        lower: The proxies that are better when lower.
        successes: In place of `real`, the count of successes out of `trials`.
        trials: The column that counts the real trials behind each outcome, or one number for all.
        trial_id: The column that names each trial. Models with the same trials are paired.
        by: A column, such as the task, whose groups are audited one by one and then overall.
            Several are crossed.
        run: The column that tells a model's runs apart, such as the seed. The run is then the unit.
        step: The column that numbers a run's checkpoints, which are then ranked within each run.
        simulated: Each trial's outcome in a simulator, also where none was run for real.
        real_lower: Whether the real outcome is better when lower.
        gap: The gap for which to work out the trials needed, in the outcome's units. It is 0.1 for
            rates, and otherwise a tenth of the range of the models' means.
        wide: Each column is a model, and `model` picks some. The rows are trials or groups or, if
            `real` names one, measures.
        task: In place of `real`, the columns that each hold one task's outcomes.
        join: A second table that holds proxies, matched to the first by the models' names.
        header: In a file, the header's row or rows, if they are not found by the names above.
        sheet: The same for a workbook's sheet.

    Returns:
        The answer. It prints its findings, and has `to_dict`, `to_frame`, `to_latex` and `methods`.

    Raises:
        InputError: A ValueError, in one line that names the row, column or choice at fault.

    >>> table = b"task,policy,real\\ncup,new,45/50\\ncup,old,30/50\\nlid,new,28/50\\nlid,old,19/50"
    >>> audit(table, model="policy", real="real", by="task").across.could_be_best
    ('new',)
    """
    models, tasks = _names(model), _names(task)
    if tasks and (wide or real or successes):
        raise InputError("With a column for each task, leave out --real, --successes and --wide.")
    is_stacked = wide and bool(trial_id or not (real or successes))
    is_several = isinstance(table, Mapping | list | tuple) and len(table) > 1
    question = Question(
        (shapes.MODEL,) if wide else models or (shapes.FILE,) * is_several,
        shapes.OUTCOME if is_stacked or tasks else real,
        successes,
        None if trials is None else str(trials),
        trial_id,
        _names(higher),
        _names(lower),
        _names(by),
        run,
        step,
        simulated,
        real_lower,
        gap,
    )
    if wide and is_several:
        raise InputError("With --wide each column is a model, so give one file.")
    only = not wide or (is_stacked and bool(models))
    named = [*question.columns, *tasks]
    if wide:  # the other names are those of rows, or of columns that reshaping makes
        named = [*models, *question.by, *question.repeats, *[question.trials or ""] * is_stacked]
    frame = load(table, named, only=only, header=header, sheet=sheet, model=question.model[0])
    if wide and not is_stacked:
        frame = shapes.turned(frame, LOCAL)
    proxies = None if join is None else load(join, question.columns, only=not (wide or is_several))
    stacked = models if is_stacked else None
    frame, question = reshaped(frame, question, LOCAL, stacked, tasks, proxies)
    return Auditor(frame).ask(question)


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


def _names(columns: Names) -> tuple[str, ...]:
    return tuple(dict.fromkeys([columns] if isinstance(columns, str) else columns or ()))
