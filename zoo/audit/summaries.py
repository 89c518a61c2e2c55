"""Rows that sum up the others, as spreadsheets often end with. They are not models."""

import numpy as np
import pandas as pd

from zoo.audit.cells import quoted
from zoo.audit.columns import Columns
from zoo.audit.prose import listed
from zoo.audit.question import Question

_TOTALS = {"total", "totals", "sum", "subtotal", "grand total"}
_AVERAGES = {"mean", "average", "avg", "median", "overall", "all"}  # a baseline may be so named


def without_summaries(table: pd.DataFrame, question: Question) -> tuple[pd.DataFrame, list[str]]:
    """An average is left out only if its outcome is the others' mean or median, or their sum."""
    columns = Columns(table, [question.outcome], words=bool(question.trial_id))
    names = columns.names(question.model[0])
    words = pd.Series(names, dtype=object).str.casefold().str.strip(" .:")
    totals, averages = words.isin(_TOTALS).to_numpy(), words.isin(_AVERAGES).to_numpy()
    summary = totals.copy()
    if averages.any() and not question.trial_id:
        real = pd.Series(columns.numbers(question.outcome))
        groups = columns.names(question.by) if question.by else np.zeros(len(real))
        others = real.mask(totals | averages).groupby(groups)
        rounding = 0.02 * (others.transform("max") - others.transform("min"))
        for how in ("mean", "median", "sum"):
            summary |= averages & (abs(real - others.transform(how)) <= rounding).to_numpy()
    notes = [
        sentence.format(listed(sorted({quoted(name) for name in names[rows]})))
        for rows, sentence in (
            (summary, "Left out as a summary of the other rows: {}. If it is a model, rename it."),
            (averages & ~summary, "Counted as a model: {}. If it sums up the others, delete it."),
        )
        if rows.any()
    ]
    return table[~summary], notes
