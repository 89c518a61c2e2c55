"""What was understood of the table, which every answer says first."""

from collections.abc import Iterator, Sequence

import numpy as np

from courtyard.results.audit.analyse.across import Across
from courtyard.results.audit.tidy.results import Results
from courtyard.results.tables import Question, Table, arrow, distinct, quote


def understood(table: Table, groups: Sequence[Results]) -> str:
    question, first = table.question, groups[0]
    names = [group.group for group in groups if group.group is not None]
    if question.step:
        sizes = [len(group.names) for group in groups]
        return table.reading.opening(names, (), ("run", "", "checkpoint"), sizes)
    trials = np.concatenate([group.trials for group in groups])
    models = distinct(name for group in groups for name in group.names)
    sizes = np.unique(trials[~np.isnan(trials)]).astype(int).tolist()
    return table.reading.opening(models, names, ("model", question.group_noun, first.unit), sizes)


def on_proxies_arrows(table: Table) -> Iterator[str]:
    for name in table.question.proxies:
        header = table.columns.header(name)
        asked = "lower" if name in table.question.lower else "higher"
        if arrow(header) not in (None, asked):
            yield f"{quote(header)} is taken as better when {asked}, against its arrow."


def on_coverage(question: Question, across: Across | None) -> Iterator[str]:
    if across and not across.sat_the_same:
        noun = question.group_noun
        yield (
            f"The models sat different {noun}s, so their overall scores are not like for like. "
            f"Their order, and any letters, come from the {noun}s that they share."
        )
