"""The real outcome of each row, and the trials behind it."""

import re
from dataclasses import dataclass

import numpy as np

from courtyard.arrays import Floats
from courtyard.checks import InputError
from courtyard.results.tables import Columns, Question, quote

MOST_TRIALS = 10**9

_SAYS_PERCENT = re.compile(r"%|percent|\bpct\b|_pct", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Arrays run over the table's rows, with NaN for what a row does not say."""

    values: Floats
    trials: Floats
    is_rate: bool
    is_count: np.ndarray  # whether the value is a whole number of successes out of the trials
    notes: tuple[str, ...] = ()

    def bounds(self, header: str, lower_is_better: bool) -> tuple[float, float]:
        """From 0 to 1 or to 100 if all values are, and nothing suggests that they could be more."""
        low, high = np.nanmin(self.values), np.nanmax(self.values)
        if low < 0:
            return -np.inf, np.inf
        if lower_is_better and not self.is_rate:  # a loss has no ceiling
            return 0.0, np.inf
        is_percent = high == 100 or (high < 100 and _SAYS_PERCENT.search(header))
        return 0.0, 1.0 if high <= 1 else 100.0 if is_percent else np.inf


def read_outcomes(columns: Columns, question: Question) -> Outcomes:
    column = question.outcome
    if question.trial_id:
        return _single_trials(columns, column)
    trials = _trial_counts(columns, question.trials)
    cells = columns.read(column, counts=bool(question.successes))
    if (fractions := ~np.isnan(cells.out_of)).any():
        other = fractions & ~np.isnan(trials) & (trials != cells.out_of)
        columns.refuse(other, column, "is out of another number than the trials given for its row")
        trials = np.where(fractions, cells.out_of, trials)
        columns.refuse(trials > MOST_TRIALS, column, f"has more than {MOST_TRIALS:,} trials")
    elif not question.trials:
        if question.successes:
            raise InputError("Successes need their trials. Name their column with --trials.")
        is_rate = bool(cells.is_share.any())
        return Outcomes(plain_values(columns, column), trials, is_rate, fractions)
    elif question.successes:
        successes = _counts(columns, column, least=0)
        columns.refuse(successes > trials, column, "is more successes than trials")
        return Outcomes(successes / trials, trials, True, ~np.isnan(trials))
    return _rates(columns, column, trials)


def _trial_counts(columns: Columns, trials: str | None) -> Floats:
    """Each row's trials: from a column or, if none has that name, the one number given."""
    if not trials:
        return np.full(len(columns.table), np.nan)
    if columns.has(trials) or not trials.isdecimal():
        return _counts(columns, trials, least=1)
    if not (len(trials) < 20 and 1 <= int(trials) <= MOST_TRIALS):
        raise InputError(f"The trials must number from 1 to {MOST_TRIALS:,}, not {quote(trials)}.")
    return np.full(len(columns.table), float(trials))


def plain_values(columns: Columns, column: str) -> Floats:
    cells = columns.read(column)
    if cells.is_share.any():
        columns.refuse(
            ~cells.is_share & np.isfinite(cells.values) & (np.abs(cells.values) > 1),
            column,
            "has no percent sign, though other cells of the column are shares. Give it to all or "
            "none",
        )
    return cells.values


def _single_trials(columns: Columns, column: str) -> Outcomes:
    values, notes = plain_values(columns, column), []
    columns.refuse(np.isinf(values), column, "cannot be averaged with the other trials")
    if (graded := ~np.isnan(values) & (values != 0) & (values != 1)).any():
        notes.append(
            f"{columns.cell(int(graded.argmax()), column)} is neither a success nor a failure, so "
            "the trials are taken as graded, and compared by their means."
        )
    is_rate = not graded.any() or bool(columns.read(column).is_share.any())
    is_count = np.full(len(values), not graded.any())
    return Outcomes(values, np.broadcast_to(1.0, len(values)), is_rate, is_count, tuple(notes))


def _rates(columns: Columns, column: str, trials: Floats) -> Outcomes:
    cells, notes = columns.read(column), []
    rates, bare = cells.values, ~cells.is_share & ~np.isnan(cells.values)
    says_percent = _SAYS_PERCENT.search(columns.header(column))
    # One slip of the finger must not shrink the whole column.
    mostly_above_one = 2 * (rates[bare] > 1).sum() > np.count_nonzero(rates[bare])
    scale = np.where(bare & bool(says_percent or mostly_above_one), 100, 1)
    if (scale > 1).any():
        why = "its name says so" if says_percent else "most of its values exceed 1"
        notes.append(f"{quote(column)} was read as a percentage, since {why}.")
    rates = np.where(scale > 1, np.round(rates / 100, 15), rates)
    columns.refuse(
        (rates < 0) | (rates > 1),
        column,
        "is not a rate from 0 to 1, or from 0 to 100 in a column of percentages. If it is a mean "
        "score, leave out --trials, or give a row for each trial",
    )
    rounding = np.maximum(cells.step / scale * 0.50001, 1e-7)  # the last is float32's
    is_count = np.abs(np.round(rates * trials) / trials - rates) <= rounding
    written = cells.values[bare]
    could_count = ((cells.step[bare] >= 1) & (written % 1 == 0) & (written <= trials[bare])).all()
    if mostly_above_one and not says_percent and could_count:
        # Out of 100 the two readings agree. Out of 200 or more, counts would seldom all be so low.
        columns.refuse(
            bare & (rates > 0) & (~is_count | ((trials != 100) & (trials < 200))),
            column,
            "could be a count or a percentage. If the column counts successes, say so with "
            "--counts; if it holds percentages, put % in its name",
        )
    return Outcomes(rates, trials, True, is_count, tuple(notes))


def _counts(columns: Columns, column: str, least: int) -> Floats:
    cells = columns.read(column, counts=True)
    counts = cells.values
    wrong = (counts < least) | (counts > MOST_TRIALS) | (np.floor(counts) < counts) | cells.is_share
    columns.refuse(wrong, column, f"is not a whole number from {least} to {MOST_TRIALS:,}")
    return counts
