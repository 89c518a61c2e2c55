"""Proxies from a second table, matched to the outcomes by name."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from courtyard.checks import InputError
from courtyard.formatting import listed
from courtyard.results.tables.columns import Columns
from courtyard.results.tables.labels import Labels
from courtyard.results.tables.shapes import FILE, MODEL, noted
from courtyard.results.tables.spelling import name_key, quote


def joined(
    table: pd.DataFrame, other: pd.DataFrame, keys: Sequence[str], wanted: Sequence[str]
) -> pd.DataFrame:
    """`table` with the `wanted` columns of `other`, matched by the `keys` that both have.

    The first key names the models. If reshaping made it, the other table's first column serves.
    """
    first, second = Columns(table), Columns(other, wanted)
    if not second.has(keys[0]):
        if keys[0] not in (MODEL, FILE) or second.headers[0] in wanted:
            raise InputError(
                f"The table of proxies has no column {quote(keys[0])}. Give the models' names the "
                "same header in both tables."
            )
        second = Columns(other.set_axis([keys[0], *second.headers[1:]], axis=1), wanted)
    try:
        values = {second.headers[second.place(name)]: second.numbers(name) for name in wanted}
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
    for where, alone in (
        ("outcomes, and so without proxies", ours[np.unique(labels.codes[match < 0])]),
        ("proxies, and so left out", np.delete(theirs, match[match >= 0])),
    ):
        if names := sorted(set(map(quote, alone))):
            notes.append(f"Only in the table of {where}: {listed(names, len(names))}.")
    result = table.copy(deep=False)
    for name, column in values.items():
        result[name] = np.append(column, np.nan)[match]
    return noted(result, table, *notes)
