"""The public function."""

from courtyard.results.race.comparison import Comparison
from courtyard.results.race.reading import read_log
from courtyard.results.tables import (
    Columns,
    Header,
    Layout,
    OneOrMore,
    Question,
    Sources,
    Where,
    distinct,
    read,
    tidy,
)
from courtyard.stats.disk_cache import saved_rule


def compare(
    table: Sources,
    *,
    model: OneOrMore = None,
    real: str | None = None,
    trial_id: str | None = None,
    by: OneOrMore = None,
    range: tuple[float, float] | None = None,
    real_lower: bool = False,
    limit: int | None = None,
    alpha: float | None = None,
    wide: bool = False,
    where: Where | None = None,
    header: Header = None,
    sheet: str | None = None,
    all_rows: bool = False,
) -> Comparison:
    """Race two to twelve policies on their trials so far. It is safe to ask after every trial.

    Choose the policies, the tasks, `range`, `limit` and `alpha` before the first trial. A log may
    carry them in columns such as race_alpha, and a tally's CSV needs no argument at all.

    Args:
        table: A DataFrame, a file's path or a list of them, with one row per trial in the order of
            running. Several files may hold one policy each, which is then named after its file.
        model: The column that names the policy.
        real: The column of outcomes: successes, or scores within `range`.
        trial_id: The column that is the same for the trials of one round.
        by: The column that names the task. A round is then one trial on each task.
        range: The lowest and the highest possible score; 0 and 1 by default.
        real_lower: Whether a lower score is better.
        limit: The most rounds, if any. Two policies' successes then get a stronger, exact rule.
        alpha: The chance of naming a winner among equal policies; 0.05 by default.
        wide, where, header, sheet, all_rows: How to read the table, as for `audit`.

    Returns:
        Who has left, who is still in and what to run next. It prints as advice.

    >>> import pandas as pd
    >>> trials = [(n, name, score) for n in range(1, 13)
    ...           for name, score in (("old", n % 2), ("new", 4), ("big", 3 + n % 2))]
    >>> log = pd.DataFrame(trials, columns=["trial", "policy", "score"])
    >>> answer = compare(log, model="policy", real="score", trial_id="trial", range=(0, 4))
    >>> answer.decision, answer.still_in, answer.dropped
    ('go on', ('new', 'big'), {'old': 9})
    """
    question = Question(
        distinct(model),
        real,
        trial_id=trial_id,
        by=distinct(by),
        real_lower=real_lower,
        all_rows=all_rows,
    )
    frame, question = read(
        table, question, Layout(wide, where or {}, header, sheet, series="trials")
    )
    log = read_log(tidy(Columns(frame), question), {"alpha": alpha, "limit": limit, "range": range})
    if log.is_exact and log.rules.limit:
        saved_rule(log.rules.limit, log.rules.alpha)
    return Comparison.of(log)
