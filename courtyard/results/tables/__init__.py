"""The one reader of a researcher's tables, for the audit and the race. Use only the names below."""

from courtyard.results.tables.columns import Columns
from courtyard.results.tables.formats.table import Header, read_table
from courtyard.results.tables.labels import combined
from courtyard.results.tables.limits import LOCAL, SERVER
from courtyard.results.tables.named_summaries import summary_rows
from courtyard.results.tables.names import (
    Names,
    checked_names,
    filled_names,
    joined_names,
    row_keys,
)
from courtyard.results.tables.question import OWN_TRIAL, Question
from courtyard.results.tables.shapes import FILE, MODEL, OUTCOME, one_model_each, turned
from courtyard.results.tables.sources import Source, Sources, load, model_names, reshaped
from courtyard.results.tables.spelling import FORMULA_START, label, quote
from courtyard.results.tables.writing import safe_csv

__all__ = [
    "FILE",
    "FORMULA_START",
    "LOCAL",
    "MODEL",
    "OUTCOME",
    "OWN_TRIAL",
    "SERVER",
    "Columns",
    "Header",
    "Names",
    "Question",
    "Source",
    "Sources",
    "checked_names",
    "combined",
    "filled_names",
    "joined_names",
    "label",
    "load",
    "model_names",
    "one_model_each",
    "quote",
    "read_table",
    "reshaped",
    "row_keys",
    "safe_csv",
    "summary_rows",
    "turned",
]
