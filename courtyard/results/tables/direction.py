"""Is a higher outcome better, or a lower one? An option, an arrow or a race's log may say."""

from collections.abc import Iterator

import numpy as np

from courtyard.checks import InputError
from courtyard.results.tables.columns import Columns
from courtyard.results.tables.labels import combined
from courtyard.results.tables.names import Names
from courtyard.results.tables.question import Question
from courtyard.results.tables.spelling import arrow, quote
from courtyard.results.tables.summaries.by_name import SUGGESTIVE

_MOST_NAMES = 1000  # more than this are ids, and not the names of measures


def direction(
    columns: Columns, question: Question, names: Names, unnamed: Names
) -> tuple[bool, str]:
    """Whether lower is better, and why, to follow "since". Signs that disagree are refused."""
    signs = {"lower": "--real-lower says so"} if question.real_lower else {}
    if columns.has("race_lower"):
        for value in np.unique(columns.numbers("race_lower")):
            if not np.isnan(value):
                signs["lower" if value else "higher"] = f"the log has race_lower {value:g}"
    unmarked = []
    for measures in (
        *_measures(columns, question, names),
        *_marks_beside(columns, question, names, unnamed),
    ):
        if marked := {better: name for name in reversed(measures) if (better := arrow(name))}:
            signs |= {better: f"the table says {quote(name)}" for better, name in marked.items()}
            unmarked += [name for name in measures if not arrow(name)]
    apart = "audit each kind by itself, choosing its rows with --where or its columns with --task"
    if len(signs) > 1:
        is_option = signs["lower"].startswith("--")
        raise InputError(
            f"The outcomes point both ways: lower is better since {signs['lower']}, and higher "
            f"since {signs['higher']}. "
            + ("Leave out --real-lower, or mend the table." if is_option else f"Please {apart}.")
        )
    if "lower" in signs and unmarked and not question.real_lower:
        raise InputError(
            f"Lower is better since {signs['lower']}, but {quote(unmarked[0])} has no arrow. If "
            f"lower is better there too, add --real-lower. If not, {apart}."
        )
    if not signs and (total := _lower_summary(columns, question, names, unnamed)):
        raise InputError(
            f"Lower is better in {quote(total)}, which seems to sum up the outcomes. If so, add "
            "--real-lower. If not, put ↑ in the name of one of their columns or groups."
        )
    return "lower" in signs, next(iter(signs.values()), "nothing says otherwise (see --real-lower)")


def _measures(columns: Columns, question: Question, names: Names) -> Iterator[list[str]]:
    """Each list of names that could be those of what was measured."""
    yield [columns.header(question.outcome)]
    for column, labels in names.items():
        if len(labels.names) <= _MOST_NAMES:
            used = np.bincount(labels.codes[columns.listed], minlength=1).nonzero()[0]
            found = [name for name in labels.names.take(used).to_pylist() if name]
            # One model's name may have an arrow of its own, as in "ours, lr ↓".
            if column not in question.model or (columns.was_wide and all(map(arrow, found))):
                yield found
    yield from columns.table.attrs.get("chosen", {}).values()


def _marks_beside(
    columns: Columns, question: Question, names: Names, unnamed: Names
) -> Iterator[list[str]]:
    """The cells of a column that was given no part, if it marks most rows, and all of a group's
    alike. One that marks models, as a leaderboard's change of rank does, says nothing."""
    groups = combined([names[column].codes for column in question.by], len(columns.listed))
    for labels in unnamed.values():
        cells = labels.at(columns.listed) if len(labels.names) <= _MOST_NAMES else ()
        arrows = {cell: arrow(cell) for cell in cells}
        pairs = {
            (group, arrows[cell])
            for group, cell in zip(groups[columns.listed], cells, strict=False)
        }
        is_common = 2 * sum(bool(arrows[cell]) for cell in cells) > len(cells)
        if is_common and len(pairs) == len(dict(pairs)):
            yield [cell for cell in arrows if cell]


def _lower_summary(
    columns: Columns, question: Question, names: Names, unnamed: Names
) -> str | None:
    """A name such as "Average WER ↓", of a group that was left out or beside the tasks' columns."""
    left_out = (name for column in question.by for name in names[column].at(~columns.listed))
    beside = filter(SUGGESTIVE.search, unnamed if "stacked" in columns.table.attrs else ())
    return next((name for name in (*left_out, *beside) if arrow(name) == "lower"), None)
