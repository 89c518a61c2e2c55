"""From files in any layout to a row for each outcome."""

from dataclasses import dataclass, field, replace

import pandas as pd

from courtyard.checks import InputError, one_of
from courtyard.results.tables import series, shapes
from courtyard.results.tables.columns import Columns
from courtyard.results.tables.formats.table import Header
from courtyard.results.tables.join import joined
from courtyard.results.tables.limits import LOCAL, Limits
from courtyard.results.tables.question import FILE, MODEL, OUTCOME, RACE_COLUMNS, Question
from courtyard.results.tables.sources import Sources, is_several, load
from courtyard.results.tables.where import Where, chosen_rows, column_of

_TALLY_COLUMNS = ("trial", "policy", "task", "score", "success")


@dataclass(frozen=True)
class Layout:
    """The fields are the arguments of `courtyard.audit`, which describes them."""

    wide: bool = False
    where: Where = field(default_factory=dict)
    header: Header = None
    sheet: str | None = None
    tasks: tuple[str, ...] = ()
    counts: bool = False
    series: str | None = None
    join: Sources | None = None


def read(
    source: Sources, question: Question, layout: Layout, limits: Limits = LOCAL
) -> tuple[pd.DataFrame, Question]:
    """The table with a row for each outcome, and the question as it reads of that table."""
    if layout.tasks and (layout.wide or question.outcome):
        raise InputError(
            "With a column for each task, leave out --real, --successes and --wide. If the columns "
            "count successes, say so with --counts."
        )
    if layout.wide and is_several(source):
        raise InputError("With --wide each column is a model, so give one file.")
    if layout.series is not None:
        one_of("--series", layout.series, series.KINDS)
    models, has_outcome = question.model, bool(question.outcome or layout.tasks or layout.wide)
    is_stacked = layout.wide and bool(question.trial_id or not question.outcome)
    if is_stacked or layout.tasks:
        question = replace(question, real=OUTCOME, successes=None)
    if layout.wide:
        question = replace(question, model=(MODEL,))
    elif not models and is_several(source):
        question = replace(question, model=(FILE,))

    named = [*question.columns, *layout.tasks, *(() if has_outcome else _TALLY_COLUMNS)]
    if layout.wide:  # the other names are those of rows, or of columns that reshaping makes
        trials = question.trials if is_stacked else None
        named = [*models, *question.by, *question.repeats, *filter(None, [trials])]
    table = load(
        source,
        [*named, *map(column_of, layout.where), *RACE_COLUMNS],
        only=not layout.wide or (is_stacked and bool(models)),
        header=layout.header,
        sheet=layout.sheet,
        model=(*question.model, FILE)[0],
    )
    if not (has_outcome or question.naming):
        question = tally_roles(Columns(table), question)
    if layout.counts:
        question = replace(question, real=None, successes=question.outcome)
    question.check()

    # A condition may also be on a column that reshaping makes.
    later = {
        key: one for key, one in layout.where.items() if not Columns(table).has(column_of(key))
    }
    table = chosen_rows(table, question, {k: v for k, v in layout.where.items() if k not in later})
    if is_stacked:
        table, question = shapes.stacked(table, models, question, limits)
    elif layout.wide:
        table = shapes.turned(table, limits)
    elif layout.tasks:
        table, question = shapes.stacked_tasks(table, layout.tasks, question, limits)
    table = chosen_rows(table, question, later)
    if layout.join is not None:
        is_made = layout.wide or is_several(source)  # then any first column may name the models
        other = load(layout.join, question.columns, only=not is_made, model=question.model[0])
        table = joined(table, other, question)
    return series.resolved(table, question, layout.series, limits)


def tally_roles(columns: Columns, question: Question) -> Question:
    """The question with the parts that a tally's columns play, if the table has those."""
    outcomes = [name for name in ("score", "success") if columns.has(name)]
    if not (outcomes and columns.has("policy") and columns.has("trial")):
        return question
    by = ("task",) if columns.has("task") else ()
    return replace(question, model=("policy",), real=outcomes[0], trial_id="trial", by=by)
