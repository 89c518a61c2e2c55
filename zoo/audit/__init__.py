"""Does a cheap metric rank models as the real outcome does? An audit of any results table.

Data runs one way: bytes (`files`) -> cells (`cells`, `columns`) -> results (`shapes`) ->
`verdicts` and `trials` -> the `answer` and its `exports`. Nothing is cached or written to disk.
"""

from zoo.audit.answer import Audit, audit
from zoo.audit.files import read_table

__all__ = ["Audit", "audit", "read_table"]
