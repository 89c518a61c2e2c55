"""CSV that is safe to open in a spreadsheet."""

import csv
import io
from typing import Any

import pandas as pd

from courtyard.results.tables.spelling import FORMULA_START


def safe_csv(table: pd.DataFrame) -> str:
    """Text that begins like a formula is marked as text with an apostrophe."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for row in (table.columns, *table.itertuples(index=False)):
        writer.writerow(map(_cell, row))
    return text.getvalue()


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return FORMULA_START.sub(r"\1'", value)
    return "" if pd.isna(value) else value
