"""`audit`: the call that the command and a notebook make, and its steps, which the page takes."""

from collections.abc import Iterable, Mapping
from typing import TypeAlias

from courtyard.checks import InputError
from courtyard.results.audit.auditor import Auditor
from courtyard.results.audit.output.audit import Audit
from courtyard.results.tables import (
    FILE,
    LOCAL,
    MODEL,
    OUTCOME,
    Header,
    Question,
    Source,
    Sources,
    load,
    reshaped,
    turned,
)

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
        (MODEL,) if wide else models or (FILE,) * is_several,
        OUTCOME if is_stacked or tasks else real,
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
        frame = turned(frame, LOCAL)
    proxies = None if join is None else load(join, question.columns, only=not (wide or is_several))
    stacked = models if is_stacked else None
    frame, question = reshaped(frame, question, LOCAL, stacked, tasks, proxies)
    return Auditor(frame).ask(question)


def _names(columns: Names) -> tuple[str, ...]:
    return tuple(dict.fromkeys([columns] if isinstance(columns, str) else columns or ()))
