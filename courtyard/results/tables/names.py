"""What each row is: its group, model, run, step and trial."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from courtyard.arrays import Floats
from courtyard.checks import InputError
from courtyard.formatting import listed
from courtyard.results.tables.columns import SMALL_ROWS, Columns
from courtyard.results.tables.labels import Labels, combined
from courtyard.results.tables.question import OWN_TRIAL, ROW, Question
from courtyard.results.tables.spelling import name_key, quote

Names = Mapping[str, Labels]  # for each naming column, every row's name

_BEFORE_A_STEP = re.compile(r"^[^\W\d]+[-=: ]*(?=\d)")  # as in checkpoint-500
_THOUSANDS, _POWERS = re.compile(r"(?<=\d)[kKmMbB]$"), {"k": "e3", "m": "e6", "b": "e9"}


def filled_names(columns: Columns, question: Question) -> tuple[Names, list[str]]:
    """The names, with those filled in that a pivot table writes only once."""
    names = {column: columns.labels(column) for column in question.naming if columns.has(column)}
    notes = []
    has_blocks = len(question.model) == 1 and question.repeats
    for column in filter(columns.has, (*question.by, *(question.model if has_blocks else ()))):
        if (filled := _filled_down(names[column])) is not names[column]:
            names[column] = filled
            notes.append(f"An empty cell of {quote(column)} is taken to repeat the one above it.")
    return names, notes


def _filled_down(labels: Labels) -> Labels:
    """With each name repeated below itself, if it is written only at the head of its block."""
    written = labels.codes != 0
    heads = labels.codes[written]
    if written.all() or not written[0] or (heads[1:] == heads[:-1]).any():
        return labels
    return Labels(heads[np.cumsum(written) - 1], labels.names)


def check_names(
    columns: Columns, question: Question, names: Names, measured: np.ndarray, is_race: bool = False
) -> None:
    """Refuses `measured` rows that are unnamed or repeated."""
    for parts in (question.model, *((column,) for column in (*question.by, *question.repeats))):
        unnamed = measured & np.all([names[column].codes == 0 for column in parts], axis=0)
        columns.refuse(unnamed, parts[0], "is empty, so the row has no name")
    if len(repeats := _repeats(names, measured)):
        keys = row_keys(names)
        first = int((measured & (keys == keys[repeats[0]])).argmax())
        rows = f"Rows {columns.row(first)} and {columns.row(repeats[0])}"
        cure = _cure_for_repeats(question, is_race)
        unnamed = columns.unnamed(question.columns)
        # A name that several rows share, as a metric's is. A measurement would not be.
        shared = (c for c, one in unnamed.items() if len(one.names) <= 1 + len(one.codes) / 2)
        if apart := [c for c in shared if unnamed[c].codes[first] != unnamed[c].codes[repeats[0]]]:
            cure = f"They differ in {listed([*map(quote, apart)], 3)}. {cure}"
        elif _are_copies(columns, repeats):
            cure = "They are identical, so delete one."
        raise InputError(f"{rows} both hold {_described(question, names, first)}. {cure}")


def merged_names(question: Question, names: Names, measured: np.ndarray) -> tuple[Names, list[str]]:
    """The names of groups and models in one spelling each."""
    notes: list[str] = []
    for column in (*question.by, *question.model):
        alike, note = _in_one_spelling(names[column], column)
        # If that makes two rows one, their case is what tells them apart.
        if note and not len(_repeats({**names, column: alike}, measured)):
            names, notes = {**names, column: alike}, notes + note
    return names, notes


def joined_names(names: Names, columns: Sequence[str]) -> Labels:
    return Labels.joined([names[column] for column in columns], _count(names))


def row_keys(names: Names) -> np.ndarray:
    """A number that two rows share only if all their names are the same."""
    return combined([labels.codes for labels in names.values()], _count(names))


def step_numbers(columns: Columns, column: str, rows: np.ndarray) -> Floats:
    """The steps of these rows, also where they are written as "checkpoint-500" or "10k"."""
    labels = columns.labels(column)
    plain = (_THOUSANDS.sub(lambda m: _POWERS[m[0].lower()], n) for n in labels.names.to_pylist())
    bare = np.array([_BEFORE_A_STEP.sub("", name) for name in plain], object)[labels.codes]
    return (
        Columns(pd.DataFrame({column: bare}, columns.table.index)).given([], rows).numbers(column)
    )


def _count(names: Names) -> int:
    return len(next(iter(names.values())).codes)


def _repeats(names: Names, measured: np.ndarray) -> np.ndarray:
    """The rows that have all the names of an earlier one."""
    rows = np.flatnonzero(measured)
    keys = row_keys(names)[rows]
    order = np.argsort(keys, kind="stable")
    return rows[np.sort(order[1:][np.diff(keys[order]) == 0])]


def _are_copies(columns: Columns, repeats: np.ndarray) -> bool:
    """Whether a few rows were pasted twice. Many rows that are alike are trials with no ids."""
    table = columns.table
    is_whole = len(table.attrs.get("columns", ())) <= table.shape[1] and len(table) <= SMALL_ROWS
    if not is_whole or 2 * len(repeats) >= len(table):
        return False
    return bool(
        table.astype(str).set_axis(range(table.shape[1]), axis=1).duplicated().iloc[repeats].all()
    )


def _described(question: Question, names: Names, row: int) -> str:
    what = f"the model {quote(joined_names(names, question.model).name(row))}"
    for kind, column in {
        "run": question.run,
        "step": question.step,
        "trial": question.trial_id,
    }.items():
        if column and column not in (OWN_TRIAL, ROW):
            what = f"{kind} {quote(names[column].name(row))} of {what}"
    return what


def _cure_for_repeats(question: Question, is_race: bool) -> str:
    cures = ["If they are tasks, name that column with --by, or choose rows with --where."]
    if is_race:
        return f"{cures[0]} If not, number the trials apart."
    if not question.run:
        cures.append(
            "If they are seeds, add a column that numbers the runs, and name it with --run."
        )
    if question.step:
        cures.insert(
            0, "A run that was resumed repeats steps: delete the rows that it went back over."
        )
    else:
        cures.append("If they are checkpoints, name their column with --step.")
    if not question.trial_id:
        cures.append("If they are trials, name their ids with --trial-id.")
    return " ".join(cures)


def _in_one_spelling(labels: Labels, column: str) -> tuple[Labels, list[str]]:
    """Names that differ only by case take their commonest spelling."""
    names, counts = labels.names.to_pylist(), np.bincount(labels.codes, minlength=len(labels.names))
    usual = {name_key(names[code]): names[code] for code in np.argsort(counts, kind="stable")}
    alike = [name and (usual[name_key(name)] or name) for name in names]
    changed = [
        f"{quote(old)} as {quote(new)}" for old, new in zip(names, alike, strict=True) if old != new
    ]
    if not changed:
        return labels, []
    note = f"Two spellings are taken as one name in {quote(column)}: {listed(changed)}."
    return Labels.coded(labels.codes, alike), [note]
