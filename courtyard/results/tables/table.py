"""A table as it was understood, and the sentences that say so."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from courtyard.formatting import counted, listed
from courtyard.results.tables.columns import Columns
from courtyard.results.tables.direction import direction
from courtyard.results.tables.names import Names, filled_names, merged_names
from courtyard.results.tables.question import OUTCOME, RACE_COLUMNS, Question
from courtyard.results.tables.spelling import quote
from courtyard.results.tables.summaries import Summary, summaries

_FEW = 12  # names, which are all shown


@dataclass(frozen=True)
class Reading:
    """What one outcome is, and which way is better. The defaults suit a tally."""

    piece: str = "row is one trial"
    better: str = "A higher score is better"

    def opening(
        self,
        models: Sequence[str],
        groups: Sequence[str],
        nouns: Sequence[str],
        sizes: Collection[int],
    ) -> str:
        """`nouns` name a model, a group, and what each model has `sizes` of in a group."""
        model, group, unit = nouns
        what, each = _named(models, model), f"no {unit}s given"
        if sizes:
            least = "" if min(sizes) == max(sizes) else f"{min(sizes):,} to "
            each = f"{least}{counted(max(sizes), unit)} per {model}"
        if groups:
            what += f" on {_named(groups, group)}"
            each += f" and {group}" if sizes else ""
        return f"Read as {what}: each {self.piece}, with {each}. {self.better}."


@dataclass(frozen=True, eq=False)
class Table:
    columns: Columns  # in which summary rows read as empty
    question: Question  # with its direction settled
    names: Names
    reading: Reading
    doubtful: Sequence[Summary]  # rows that were kept, but may be summaries
    notes: tuple[str, ...]


def with_notes(opening: str, notes: Sequence[str]) -> list[str]:
    """The lines that every answer begins with."""
    return (
        [opening, *(f"Note: {note}" for note in notes)]
        if notes
        else [f"{opening} No row was left out."]
    )


def is_race_log(columns: Columns) -> bool:
    return any(columns.labels(name).codes.any() for name in RACE_COLUMNS if columns.has(name))


def tidy(columns: Columns, question: Question) -> Table:
    """From the columns of a table that `read` gave."""
    named = (question.outcome, *question.proxies, question.simulated)
    numeric = [*filter(None, named), *filter(columns.has, filter(None, [question.trials]))]
    columns.keep_only([*question.naming, *numeric])
    columns = columns.given(numeric)
    names, notes = filled_names(columns, question)
    measured = ~np.isnan(columns.glance(question.outcome, counts=bool(question.successes)).values)
    names, on_spellings = merged_names(question, names, measured)
    unnamed = columns.unnamed(question.columns)
    found = (
        []
        if question.all_rows or is_race_log(columns)
        else summaries(columns, question, names, unnamed)
    )
    for fate, sentence in (
        ("summary", "Left out as a summary of the other rows: {}."),
        ("doubtful", "Kept, though it may be a summary of the other rows: {}."),
        ("name only", "Kept, since nothing but the name shows it to be a summary: {}."),
    ):
        if alike := sorted({quote(one.name) for one in found if one.fate == fate}):
            notes.append(sentence.format(listed(alike, _FEW)))
    if left_out := [one.rows for one in found if one.fate == "summary"]:
        columns = columns.without(np.any(left_out, axis=0))
    if is_race_log(columns):  # a tally's task may be called "press ↓", and has never turned it
        is_lower, why = direction(columns, replace(question, by=()), {}, {})
    else:
        is_lower, why = direction(columns, question, names, unnamed)
    outcome = "outcome" if question.outcome == OUTCOME else quote(question.outcome)
    better = f"A {'lower' if is_lower else 'higher'} {outcome} is better, since {why}"
    return Table(
        columns,
        replace(question, real_lower=is_lower),
        names,
        Reading(_piece(columns, question), better),
        [one for one in found if one.fate == "doubtful"],
        (*columns.table.attrs.get("notes", ()), *notes, *on_spellings),
    )


def _piece(columns: Columns, question: Question) -> str:
    units = {"trial": question.trial_id, "checkpoint": question.step, "run": question.run}
    whole = f"model on one {question.group_noun}" if question.by else "model"
    unit = next((unit for unit, column in units.items() if column), whole)
    return f"{columns.table.attrs.get('piece', 'row')} is one {unit}"


def _named(names: Sequence[str], noun: str) -> str:
    shown = listed([*map(quote, names[:_FEW]), *names[_FEW:]], _FEW if len(names) <= _FEW else 3)
    return f"{counted(len(names), noun)} ({shown})"
