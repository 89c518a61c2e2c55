"""Summaries whose name says what they are, such as "Mean", and whose numbers agree.

A name alone proves nothing: "max" may well be a kind of pooling.
"""

import functools
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from courtyard.arrays import Floats
from courtyard.results.tables.columns import Columns, Numbers
from courtyard.results.tables.labels import combined
from courtyard.results.tables.names import Names
from courtyard.results.tables.question import Question
from courtyard.results.tables.spelling import column_key

_Summarise = Callable[[Floats, Floats], list[float]]  # from values and their trials
_MOST_NAMES = 100  # more such names than this are a family of models
_SUMS = (
    "total|sum|mean|average|avg|overall|all|summe|gesamt|mittelwert|durchschnitt|moyenne|somme"
    "|promedio|media|média|suma|soma|totale|somma|gemiddelde|totaal|среднее|итого|всего|平均|平均值"
    "|合计|合計|总计|평균|합계|aggregate|agg|combined|pooled"
)
SUGGESTIVE = re.compile(rf"(?<![a-z])(sub)?({_SUMS}|macro|micro)[sd]?(?![a-z])", re.IGNORECASE)
_STANDINGS = "rank|wins"  # these sum up a table of tasks, but are in no task's units
_KINDS: dict[str, _Summarise] = {
    _SUMS: lambda values, trials: [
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
    _STANDINGS: lambda *_: [np.nan],
}
_NAME = re.compile(
    r"(?:(?:grand|sub|overall|macro|micro|weighted|.+(?= total$)) ?)?"
    rf"(?P<word>{'|'.join(_KINDS)})s?"
    r"[ .:]*(?:[(±].*| (?:of|over|across|models|tasks|score|ranks?|win rate)\b.*)?"
)
_ALSO_CHECKPOINTS = ("best", "worst")  # a summary only beside another, since "best" may tie "last"

_Scope = Callable[[int], np.ndarray]  # the rows that a row would sum up


class Summary(NamedTuple):
    column: str
    name: str
    rows: np.ndarray
    fate: str  # "summary", "doubtful" or "name only"


def by_name(
    columns: Columns, question: Question, names: Names, numbers: list[Numbers], trials: Floats
) -> list[Summary]:
    """Every name that a summary could have, and whether its `numbers` make it one."""
    kinds = {}
    for column, labels in names.items():
        hits = pc.match_substring_regex(labels.names, "|".join(_KINDS), ignore_case=True)
        for code in pc.indices_nonzero(hits).to_pylist():
            if kind := _kind(name := labels.names[code].as_py()):
                kinds[column, code, name] = kind
    if not 0 < len(kinds) <= _MOST_NAMES:
        return []
    suspects = {c: np.isin(names[c].codes, [k[1] for k in kinds if k[0] == c]) for c in names}
    suspect = np.any(list(suspects.values()), axis=0)
    found: list[Summary] = []
    for column, code, name in sorted(kinds, key=lambda k: column_key(k[2]) in _ALSO_CHECKPOINTS):
        own, has_any = names[column].codes == code, any(one.fate == "summary" for one in found)
        if (has_any or column_key(name) not in _ALSO_CHECKPOINTS) and any(
            _sums_up(own, scope, kinds[column, code, name], numbers, trials)
            for others in (~suspect, ~own)  # a model may have such a name too
            for scope in _scopes(columns, question, names, suspects, own, others)
        ):
            fate = "summary"
        else:  # a task called "Average" may have weights that the table does not show
            is_task = column in question.by and len(names[column].names) > 3
            is_suggestive = SUGGESTIVE.search(name) or re.match(_STANDINGS, column_key(name))
            fate = "doubtful" if is_task and is_suggestive else "name only"
        found.append(Summary(column, name, own, fate))
    return found


def _kind(name: str) -> _Summarise | None:
    match = len(name) < 100 and _NAME.fullmatch(column_key(name).strip())
    if not match:
        return None
    return next(kind for words, kind in _KINDS.items() if match["word"] in words.split("|"))


def _scopes(
    columns: Columns,
    question: Question,
    names: Names,
    suspects: dict[str, np.ndarray],
    own: np.ndarray,
    others: np.ndarray,
) -> Iterator[_Scope]:
    """Ways to find the rows that one row sums up: those of `others` that share its ordinary names,
    with its empty cells filled in or left open."""
    rows = np.flatnonzero(others)

    @functools.cache
    def index(shared: tuple[str, ...]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        keys = combined([names[column].codes for column in shared], len(others))
        order = rows[np.argsort(keys[rows], kind="stable")]
        return keys, order, keys[order]

    @functools.cache
    def members(shared: tuple[str, ...], key: int) -> np.ndarray:
        _, order, keys = index(shared)
        return order[slice(*np.searchsorted(keys, [key, key + 1]))]

    def scope(written: Names, row: int) -> np.ndarray:
        shared = tuple(c for c, one in written.items() if one.codes[row] and not suspects[c][row])
        return members(shared, int(index(shared)[0][row]))

    yield functools.partial(scope, names)
    yield functools.partial(scope, {column: columns.labels(column) for column in names})
    # A lone "Total" may hold the number of trials where the other rows have their ids.
    groups = {column: names[column] for column in names if column not in question.repeats}
    keys = combined([labels.codes[own] for labels in groups.values()], int(own.sum()))
    if question.repeats and len(np.unique(keys)) == len(keys):
        yield functools.partial(scope, groups)


def _sums_up(
    own: np.ndarray,
    scope: _Scope,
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
