"""`audit`: the call that the command and a notebook make."""

from courtyard.results.audit.auditor import Auditor
from courtyard.results.audit.output.audit import Audit
from courtyard.results.tables import (
    Header,
    Layout,
    OneOrMore,
    Question,
    Sources,
    Where,
    distinct,
    read,
)


def audit(
    table: Sources,
    *,
    model: OneOrMore = None,
    real: str | None = None,
    higher: OneOrMore = None,
    lower: OneOrMore = None,
    successes: str | None = None,
    trials: str | int | None = None,
    trial_id: str | None = None,
    by: OneOrMore = None,
    run: str | None = None,
    step: str | None = None,
    simulated: str | None = None,
    real_lower: bool = False,
    gap: float | None = None,
    wide: bool = False,
    task: OneOrMore = None,
    counts: bool = False,
    series: str | None = None,
    join: Sources | None = None,
    where: Where | None = None,
    all_rows: bool = False,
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
        real_lower: Whether the real outcome is better when lower, as a ↓ in its name also says.
        gap: The gap for which to work out the trials needed, in the outcome's units. It is a tenth
            of their scale, or what an affordable batch can tell.
        wide: Each column is a model, and `model` picks some. The rows are trials or groups or, if
            `real` names one, measures.
        task: In place of `real`, the columns that each hold one task's outcomes.
        counts: The outcomes count successes out of `trials`. This is for `wide` and `task`.
        series: "trials" or "ends": whether a list or a wide column holds trials, or a learning
            curve whose last point counts. With `step`, "ends" compares the last steps.
        join: Tables that hold proxies or simulated trials, matched to the first by name.
        where: The rows to keep, as in {"task": ["cup", "lid"]}, or to leave out: {"task!": "all"}.
        all_rows: Take no row for a summary of others.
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
    question = Question(
        distinct(model),
        real,
        successes,
        None if trials is None else str(trials),
        trial_id,
        distinct(higher),
        distinct(lower),
        distinct(by),
        run,
        step,
        simulated,
        real_lower,
        all_rows,
    )
    layout = Layout(wide, where or {}, header, sheet, distinct(task), counts, series, join)
    frame, question = read(table, question, layout)
    return Auditor(frame).ask(question, gap)
