"""Rows that sum up others, and so are no model, task, run or trial."""

import numpy as np

from courtyard.results.tables.columns import Columns
from courtyard.results.tables.names import Names
from courtyard.results.tables.question import Question
from courtyard.results.tables.summaries.by_arithmetic import by_arithmetic
from courtyard.results.tables.summaries.by_name import Summary, by_name


def summaries(columns: Columns, question: Question, names: Names, unnamed: Names) -> list[Summary]:
    numbers = [
        columns.glance(column, counts=column == question.successes)
        for column in (question.outcome, *question.proxies)
    ]
    trials = numbers[0].out_of
    if question.trials and columns.has(question.trials):
        trials = columns.numbers(question.trials, counts=True)
    named = by_name(columns, question, names, numbers, trials)
    sure = [one for one in named if one.fate == "summary"]
    computed = by_arithmetic(question, names, unnamed, numbers, trials, sure)
    sure += [one for one in computed if one.fate == "summary"]
    left_out = np.any([one.rows for one in sure], axis=0)
    # For a row that both know, the arithmetic has the last word.
    kept = {one.rows.tobytes(): one for one in (*named, *computed) if (one.rows & ~left_out).any()}
    return [*sure, *kept.values()]
