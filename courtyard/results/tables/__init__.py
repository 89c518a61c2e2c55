"""The one reader of a researcher's tables, for the audit and the race.

`read` takes files of any format and layout to a DataFrame with a row for each outcome. `tidy` then
settles its names, its summary rows and its direction, and gives a `Table` that can say what it
understood. Code outside this package uses only the names below.
"""

from courtyard.results.tables.columns import Columns
from courtyard.results.tables.formats.table import Header, read_table
from courtyard.results.tables.labels import combined
from courtyard.results.tables.limits import LOCAL, SERVER
from courtyard.results.tables.names import check_names, joined_names, row_keys, step_numbers
from courtyard.results.tables.question import (
    FILE,
    MODEL,
    OUTCOME,
    OWN_TRIAL,
    RACE_COLUMNS,
    OneOrMore,
    Question,
    distinct,
)
from courtyard.results.tables.reader import Layout, read, tally_roles
from courtyard.results.tables.shapes import turned
from courtyard.results.tables.sources import Sources, load, model_names, one_model_each
from courtyard.results.tables.spelling import FORMULA_START, arrow, label, quote
from courtyard.results.tables.table import Reading, Table, is_race_log, tidy, with_notes
from courtyard.results.tables.where import Where, parse_where
from courtyard.results.tables.writing import safe_csv

__all__ = [
    "FILE",
    "FORMULA_START",
    "LOCAL",
    "MODEL",
    "OUTCOME",
    "OWN_TRIAL",
    "RACE_COLUMNS",
    "SERVER",
    "Columns",
    "Header",
    "Layout",
    "OneOrMore",
    "Question",
    "Reading",
    "Sources",
    "Table",
    "Where",
    "arrow",
    "check_names",
    "combined",
    "distinct",
    "is_race_log",
    "joined_names",
    "label",
    "load",
    "model_names",
    "one_model_each",
    "parse_where",
    "quote",
    "read",
    "read_table",
    "row_keys",
    "safe_csv",
    "step_numbers",
    "tally_roles",
    "tidy",
    "turned",
    "with_notes",
]
