"""An audit of any results table: which model is the best, and can a cheap metric be trusted?

Data runs one way through five stages, and none of it is written to disk or shared between callers:
`read` (bytes to cells), `tidy` (cells to results), `analyse` (results to an answer), `words` and
`output`. Code outside this package uses only the names below.
"""

from courtyard.results.audit.analyse.across import Across
from courtyard.results.audit.analyse.answer import Answer, Group
from courtyard.results.audit.analyse.standing import LEADERS
from courtyard.results.audit.analyse.trials import Trials
from courtyard.results.audit.analyse.verdicts import Judgement
from courtyard.results.audit.api import Sources, audit, load, model_names, reshaped
from courtyard.results.audit.auditor import Auditor
from courtyard.results.audit.output.audit import Audit
from courtyard.results.audit.output.safe_csv import safe_csv
from courtyard.results.audit.question import Question
from courtyard.results.audit.read.limits import LOCAL, SERVER
from courtyard.results.audit.read.table import read_table
from courtyard.results.audit.spelling import FORMULA_START, label
from courtyard.results.audit.tidy.columns import Columns
from courtyard.results.audit.tidy.race_rules import race_settings
from courtyard.results.audit.tidy.shapes import FILE, MODEL, OUTCOME, one_model_each, turned
from courtyard.results.audit.words import sentences, tables
from courtyard.results.audit.words.advice import next_race

__all__ = [
    "FILE",
    "FORMULA_START",
    "LEADERS",
    "LOCAL",
    "MODEL",
    "OUTCOME",
    "SERVER",
    "Across",
    "Answer",
    "Audit",
    "Auditor",
    "Columns",
    "Group",
    "Judgement",
    "Question",
    "Sources",
    "Trials",
    "audit",
    "label",
    "load",
    "model_names",
    "next_race",
    "one_model_each",
    "race_settings",
    "read_table",
    "reshaped",
    "safe_csv",
    "sentences",
    "tables",
    "turned",
]
