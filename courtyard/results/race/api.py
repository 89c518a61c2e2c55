"""The public function."""

from collections.abc import Mapping

from courtyard.results.race.comparison import Comparison
from courtyard.results.race.reading import read_log
from courtyard.results.tables import Sources, load
from courtyard.stats.disk_cache import saved_rule


def compare(
    table: Sources,
    *,
    model: str,
    real: str,
    trial_id: str,
    by: str | None = None,
    range: tuple[float, float] | None = None,
    real_lower: bool = False,
    limit: int | None = None,
    alpha: float | None = None,
    where: Mapping[str, str] | None = None,
    header: int | str | None = None,
    sheet: str | None = None,
) -> Comparison:
    """Race two to twelve policies on their trials so far. It is safe to ask after every trial.

    Choose the policies, the tasks, `range`, `limit` and `alpha` before the first trial. A log that
    has the columns race_alpha, race_limit, race_low or race_high gives them itself.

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
        where: Keep only the rows that have these values in these columns.
        header: The header's row in a file, if it is not found.
        sheet: A workbook's sheet.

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
    named = [model, real, trial_id, *filter(None, [by]), *(where or ())]
    log = read_log(
        load(table, named, header=header, sheet=sheet, model=model),
        model=model,
        real=real,
        trial_id=trial_id,
        by=by,
        where=where or {},
        given={"alpha": alpha, "limit": limit, "range": range, "lower_is_better": real_lower},
    )
    if log.is_exact and log.rules.limit:
        saved_rule(log.rules.limit, log.rules.alpha)
    return Comparison.of(log)
