"""Proxies from a second table, matched to the outcomes by name."""

import numpy as np
import pandas as pd

from courtyard.checks import InputError
from courtyard.formatting import listed
from courtyard.results.tables.columns import Columns
from courtyard.results.tables.labels import Labels
from courtyard.results.tables.question import FILE, MODEL, Question
from courtyard.results.tables.shapes import noted
from courtyard.results.tables.spelling import name_key, quote


def joined(table: pd.DataFrame, other: pd.DataFrame, question: Question) -> pd.DataFrame:
    """The outcomes' table with the other's proxies and simulated trials, matched by the names that
    both have. If reshaping made the column of models, the other table's first column serves."""
    if not Columns(table).has(question.outcome) and Columns(other).has(question.outcome):
        table, other = other, table
    keys = [*question.model, *question.by, *question.repeats]
    cheap = *question.proxies, question.simulated
    wanted = [c for c in cheap if c and (Columns(other).has(c) or not Columns(table).has(c))]
    first, second = Columns(table), Columns(other, wanted)
    if not second.has(keys[0]):
        is_made = keys[0] in (MODEL, FILE) or "files" in other.attrs
        if not is_made or second.headers[0] in wanted:
            raise InputError(
                f"The table of proxies has no column {quote(keys[0])}. Give the models' names the "
                "same header in both tables."
            )
        second = Columns(other.set_axis([keys[0], *second.headers[1:]], axis=1), wanted)
    try:
        values = {second.header(name): second.numbers(name) for name in wanted}
    except InputError as problem:
        raise InputError(f"In the table of proxies: {problem}") from None
    shared = [key for key in keys if first.has(key) and second.has(key)] or keys
    labels, their_labels = (
        Labels.joined([one.labels(key) for key in shared], len(one.table))
        for one in (first, second)
    )
    ours, theirs = labels.names.to_numpy(zero_copy_only=False), their_labels.at(slice(None))
    our_keys, index = (pd.Index([name_key(name) for name in one]) for one in (ours, theirs))
    if not index.is_unique:  # case may be all that tells two models apart
        our_keys, index = pd.Index(ours), pd.Index(theirs)
    if not index.is_unique:
        again = int(index.duplicated().argmax())
        raise InputError(
            f"In the table of proxies, row {second.row(again)} repeats {quote(theirs[again])}. "
            "Give both tables the column that tells such rows apart."
        )
    match = index.get_indexer(our_keys)[labels.codes]
    if (match < 0).all():
        raise InputError(
            f"No name is in both tables. One has {quote(labels.name(0))}, the other "
            f"{quote(theirs[0])}."
        )
    notes = [f"In the table of proxies: {note}" for note in other.attrs.get("notes", ())]
    result, spare = table.copy(deep=False), np.setdiff1d(np.arange(len(other)), match)
    for name, column in values.items():
        result[first.header(name) if first.has(name) else name] = np.append(column, np.nan)[match]
    if question.simulated in wanted and shared == keys:  # trials that were not run for real
        names = {first.header(key): second.labels(key).at(spare) for key in keys}
        only_simulated = pd.DataFrame(
            names | {k: v[spare] for k, v in values.items()}, other.index[spare]
        )
        result, spare = pd.concat([result, only_simulated]), spare[:0]
    for where, alone in (
        ("outcomes, and so without proxies", ours[np.unique(labels.codes[match < 0])]),
        ("proxies, and so left out", theirs[spare]),
    ):
        if len(alone):
            notes.append(f"Only in the table of {where}: {listed(sorted(map(quote, alone)), 30)}.")
    return noted(result, table, *notes)
