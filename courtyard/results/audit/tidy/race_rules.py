"""The rules that a race's log carries in its columns."""

from dataclasses import replace

import numpy as np

from courtyard.results.audit.question import Question
from courtyard.results.audit.tidy.columns import Columns
from courtyard.stats.race import Rules


def race_rules(columns: Columns, question: Question) -> Rules | None:
    """None unless the table is a race's log, and is asked about trial by trial."""
    alpha, limit, low, high = race_settings(columns)
    if not (any((alpha, limit, high)) and question.trial_id) or question.run or question.step:
        return None
    rules = Rules(
        limit=None if limit is None else int(limit),
        range=None if low is None or high is None else (low, high),
        lower_is_better=question.real_lower,
    )
    outcomes = columns.numbers(question.outcome)
    outside = (outcomes < rules.ends[0]) | (outcomes > rules.ends[1])
    columns.refuse(outside, question.outcome, "is outside the range of the race's scores")
    return rules if alpha is None else replace(rules, alpha=alpha)


def race_settings(columns: Columns) -> tuple[float | None, ...]:
    """The log's alpha, limit, lowest score and highest, each None if it does not say."""
    return tuple(_setting(columns, name) for name in Rules.COLUMNS)


def _setting(columns: Columns, name: str) -> float | None:
    values = columns.numbers(name) if columns.has(name) else np.empty(0)
    if not (given := np.isfinite(values)).any():
        return None
    first = float(values[given][0])
    problem = (
        f"differs from the {first:g} above it, but a race keeps its rules from the first trial"
    )
    columns.refuse(given & (values != first), name, problem)
    return int(first) if first.is_integer() else first
