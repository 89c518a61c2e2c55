"""Rows that sum up others, and so are no model, task, run or trial."""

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
    # The arithmetic has the last word on a name, and a proof the last word on a doubt.
    found = sorted(
        [*named, *computed], key=lambda one: ("name only", "doubtful", "summary").index(one.fate)
    )
    return list({(one.column, one.name): one for one in found}.values())
