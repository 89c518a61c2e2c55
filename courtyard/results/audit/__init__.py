"""An audit of any results table: which model is the best, and can a cheap metric be trusted?

Data runs one way through four stages, and none of it is written to disk or shared between callers:
`tidy` (a table to results), `analyse` (results to an answer), `words` and `output`.
Code outside this package uses only the names below.
"""

from courtyard.results.audit.analyse.answer import Answer, Group
from courtyard.results.audit.analyse.size import Size
from courtyard.results.audit.analyse.standing import LEADERS
from courtyard.results.audit.analyse.verdicts import Judgement
from courtyard.results.audit.api import audit
from courtyard.results.audit.auditor import Auditor
from courtyard.results.audit.output.audit import Audit
from courtyard.results.audit.words import sentences, tables

__all__ = [
    "LEADERS",
    "Answer",
    "Audit",
    "Auditor",
    "Group",
    "Judgement",
    "Size",
    "audit",
    "sentences",
    "tables",
]
