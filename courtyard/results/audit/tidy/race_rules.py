"""The rules that a race's log carries in its columns."""

from dataclasses import replace

from courtyard.results.race import race_settings
from courtyard.results.tables import Columns, Question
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
