"""Rows that sum up the others, as tables often end with. They are not models.

A summary's name says so, and its numbers are that summary of the other rows. A name alone is a
model: "max" may well be a kind of pooling.
"""

import functools
import re
from collections import defaultdict
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from courtyard.arrays import Floats
from zoo.audit.cells import quoted, simplified
from zoo.audit.columns import Columns, Numbers
from zoo.audit.naming import Names
from zoo.audit.prose import listed

_Summarise = Callable[[Floats, Floats], list[float]]  # from values and their trials
_MOST_NAMES = 100  # more such names than this are a family of models
_KINDS: dict[str, _Summarise] = {
    "total|sum|mean|average|avg|overall|all|summe|gesamt|mittelwert|durchschnitt|moyenne|somme"
    "|promedio|media|média|suma|soma|totale|somma|gemiddelde|totaal|среднее|итого|всего|平均|平均值"
    "|合计|合計|总计|평균|합계": lambda values, trials: [
        values.mean(),
        values.sum(),
        np.average(values, weights=trials),
    ],
    "median": lambda values, _: [float(np.median(values))],
    "max|maximum|min|minimum|best|worst": lambda values, _: [values.max(), values.min()],
    "std|sd|stdev|std dev|standard deviation": lambda values, _: [
        values.std(),
        values.std(ddof=min(1, len(values) - 1)),
    ],
    "count": lambda values, _: [len(values)],
}
_NAME = re.compile(
    r"(?:(?:grand|sub|overall|macro|micro|weighted|.+(?= total$)) ?)?"
    rf"(?P<word>{'|'.join(_KINDS)})s?"
    r"[ .:]*(?:[(±].*| (?:of|over|across|models|tasks|score)\b.*)?"
)
_ANY_WORD = re.compile("|".join(_KINDS), re.IGNORECASE)


def summary_rows(
    columns: Columns, names: Names, numbers: list[Numbers], trials: Floats
) -> tuple[np.ndarray, list[str]]:
    """Which rows are summaries of `numbers`, and the notes."""
    kinds = {
        (column, name): kind
        for column, cells in names.items()
        for name in pd.unique(cells)
        if (kind := _kind(name))
    }
    summary = np.zeros(len(trials), bool)
    if not 0 < len(kinds) <= _MOST_NAMES:
        return summary, []
    rows_named = {(column, name): names[column] == name for column, name in kinds}
    suspect = np.any(list(rows_named.values()), axis=0)
    fates: dict[bool, set[str]] = defaultdict(set)
    for (column, name), own in rows_named.items():
        found = any(
            _sums_up(own, scopes, kinds[column, name], numbers, trials)
            for others in (~suspect, ~own)  # a model may have such a name too
            for scopes in _scopes(columns, names, others)
        )
        summary |= own & found
        fates[found].add(quoted(name))
    sentences = {
        True: "Left out as a summary of the other rows: {}.",
        False: "Kept, since the numbers are not that summary of the other rows: {}.",
    }
    return summary, [sentences[fate].format(listed(sorted(fates[fate]))) for fate in sorted(fates)]


def _kind(name: str) -> _Summarise | None:
    match = len(name) < 100 and _ANY_WORD.search(name) and _NAME.fullmatch(simplified(name).strip())
    if not match:
        return None
    return next(kind for words, kind in _KINDS.items() if match["word"] in words.split("|"))


def _scopes(
    columns: Columns, names: Names, others: np.ndarray
) -> Iterator[Callable[[int], np.ndarray]]:
    """Ways to find the rows that one row sums up: those of `others` that share its ordinary names,
    with its empty cells filled in or left open."""
    rows = np.flatnonzero(others)

    @functools.cache
    def index(shared: tuple[str, ...]) -> dict[tuple[str, ...], np.ndarray]:
        found = defaultdict(list)
        for row, *key in zip(rows, *(names[column][rows] for column in shared), strict=True):
            found[tuple(key)].append(row)
        return {key: np.array(members) for key, members in found.items()}

    def scope(written: Names, row: int) -> np.ndarray:
        shared = tuple(c for c, cells in written.items() if cells[row] and not _kind(cells[row]))
        return index(shared).get(tuple(names[column][row] for column in shared), rows[:0])

    yield functools.partial(scope, names)
    yield functools.partial(scope, {column: columns.names(column) for column in names})


def _sums_up(
    own: np.ndarray,
    scope: Callable[[int], np.ndarray],
    summarise: _Summarise,
    numbers: list[Numbers],
    trials: Floats,
) -> bool:
    """Whether every number in the rows `own` is the summary, to the digits printed."""
    widest, seen = 0, set()
    for row in np.flatnonzero(own).tolist():
        rows = scope(row)
        if id(rows) in seen and len(rows) > 1000:  # checking each of many twins would take for ever
            continue
        seen.add(id(rows))
        for column in numbers:
            known = rows[np.isfinite(column.values[rows])]
            if np.isnan(value := column.values[row]):
                continue
            if not len(known):
                return False
            # The others were rounded too, unless they are whole numbers.
            finest = column.step[known].min()
            rounding = (column.step[row] + finest * (finest < 1)) * 0.50001 + 1e-9 * abs(value)
            summaries = summarise(column.values[known], np.fmax(trials[known], 1))
            if not (np.isfinite(value) and np.abs(np.subtract(summaries, value)).min() <= rounding):
                return False
            widest = max(widest, len(known))
    return widest > 1
