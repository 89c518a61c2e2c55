"""What each row is: its group, model, run, step and trial."""

from collections.abc import Mapping, Sequence

import numpy as np

from courtyard.checks import InputError
from courtyard.results.tables.columns import Columns, in_one_spelling
from courtyard.results.tables.labels import Labels, combined
from courtyard.results.tables.question import OWN_TRIAL, Question
from courtyard.results.tables.spelling import quote

Names = Mapping[str, Labels]  # for each naming column, every row's name


def filled_names(columns: Columns, question: Question) -> tuple[Names, list[str]]:
    """The names, with those filled in that a pivot table writes only once."""
    names, notes = {column: columns.labels(column) for column in question.naming}, []
    has_blocks = len(question.model) == 1 and question.repeats
    for column in (*question.by, *(question.model if has_blocks else ())):
        written = names[column].codes != 0
        heads = names[column].codes[written]
        if not written.all() and written[0] and (heads[1:] != heads[:-1]).all():
            names[column] = Labels(heads[np.cumsum(written) - 1], names[column].names)
            notes.append(f"An empty cell of {quote(column)} is taken to repeat the one above it.")
    return names, notes


def checked_names(
    columns: Columns, question: Question, names: Names, measured: np.ndarray
) -> tuple[Names, list[str]]:
    """The names in one spelling each. Refuses `measured` rows that are unnamed or repeated."""
    for parts in (question.model, *((column,) for column in (*question.by, *question.repeats))):
        unnamed = measured & np.all([names[column].codes == 0 for column in parts], axis=0)
        columns.refuse(unnamed, parts[0], "is empty, so the row has no name")
    if repeated := _repeated(names, measured):
        raise InputError(_on_repeats(columns, question, names, *repeated))
    notes: list[str] = []
    for column in (*question.by, *question.model):
        alike, note = in_one_spelling(names[column], column)
        if note and not _repeated({**names, column: alike}, measured):  # or case tells two apart
            names, notes = {**names, column: alike}, notes + note
    return names, notes


def joined_names(names: Names, columns: Sequence[str]) -> Labels:
    return Labels.joined([names[column] for column in columns], _count(names))


def row_keys(names: Names) -> np.ndarray:
    """A number that two rows share only if all their names are the same."""
    return combined([labels.codes for labels in names.values()], _count(names))


def _count(names: Names) -> int:
    return len(next(iter(names.values())).codes)


def _repeated(names: Names, measured: np.ndarray) -> tuple[int, int] | None:
    """The first two rows that have all the same names."""
    rows = np.flatnonzero(measured)
    keys = row_keys(names)[rows]
    order = np.argsort(keys, kind="stable")
    repeats = order[1:][np.diff(keys[order]) == 0]
    if not len(repeats):
        return None
    return int(rows[(keys == keys[repeats.min()]).argmax()]), int(rows[repeats.min()])


def _on_repeats(columns: Columns, question: Question, names: Names, first: int, again: int) -> str:
    what = f"the model {quote(joined_names(names, question.model).name(again))}"
    for kind, column in (
        ("run", question.run),
        ("step", question.step),
        ("trial", question.trial_id),
    ):
        if column and column != OWN_TRIAL:
            what = f"{kind} {quote(names[column].name(again))} of {what}"
    cures = [
        "If they are runs with other seeds, add a column that numbers the runs, and name it with "
        "--run." * (not question.run),
        "If they are tasks, name that column with --by",
    ]
    others = {
        "checkpoints, with --step": question.step,
        "trials, with --trial-id": question.trial_id,
    }
    cures[1] += "".join(f"; if {cure}" for cure, column in others.items() if not column) + "."
    rows = f"Rows {columns.row(first)} and {columns.row(again)}"
    return " ".join(filter(None, [f"{rows} both hold {what}.", *cures]))
